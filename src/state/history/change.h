/* How changes travel from the writer to their rows. It is in a header only so that
 * tl_history_set() can be inlined: the loading pass calls it several times for each event. */
#pragma once

#include "state/history/interval.h"

/* The beginning of an interval, which the row's next change ends. */
typedef struct
{
  TlTime time;
  guint64 bits;
  guint32 cpu_and_state;
  guint32 row;
} TlChange;

static inline guint32
tl_pack_cpu_and_state (TlPayload payload)
{
  return (guint32) payload.cpu * TL_N_STATES + payload.state;
}

static inline TlPayload
tl_change_get_payload (const TlChange *change)
{
  return (TlPayload){ .bits = change->bits,
                      .cpu = change->cpu_and_state / TL_N_STATES,
                      .state = change->cpu_and_state % TL_N_STATES };
}

/* The first member of a history: the room that is left in the writer's log. */
typedef struct
{
  TlChange *next;
  TlChange *end;
} TlLogCursor;

/* Hands the log over to the rows, and begins another. */
void tl_log_cursor_submit (TlLogCursor *cursor);

static inline void
tl_log_cursor_append (TlLogCursor *cursor, TlTime time, guint64 bits, guint32 cpu_and_state,
                      guint32 row)
{
  TlChange *change = cursor->next;

  change->time = time;
  change->bits = bits;
  change->cpu_and_state = cpu_and_state;
  change->row = row;
  cursor->next = change + 1;
  if (G_UNLIKELY (change + 1 == cursor->end))
    tl_log_cursor_submit (cursor);
}
