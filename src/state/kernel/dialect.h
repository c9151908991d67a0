/* How tracers and their versions differ in naming and encoding the same kernel events. */
#pragma once

#include "core/trace.h"

/* What a switch says of the thread that leaves. */
typedef enum
{
  TL_LEAVES_RUNNABLE,
  TL_LEAVES_BLOCKED,
  TL_LEAVES_DEAD,
} TlLeaving;

/* The encodings of prev_state. */
typedef enum
{
  TL_STATES_REPORTED,   /* Linux 4.14 and later: one bit for each letter of ps. */
  TL_STATES_RAW_TO_3_8, /* The task's own state word... */
  TL_STATES_RAW_TO_4_13,
  TL_STATES_RAW_FROM_4_14, /* ...which old LTTng went on recording after the bits had moved. */
  TL_STATES_INDEX,         /* Two short-lived kernel bugs: the letter's index... */
  TL_STATES_SHIFTED,       /* ...and its bit, one too high. */
} TlStateEncoding;

TlStateEncoding tl_dialect_get_state_encoding (TlTrace *trace);
TlLeaving tl_dialect_decode_rare_state (TlStateEncoding encoding, gint64 prev_state,
                                        gboolean is_exiting);

static inline TlLeaving
tl_dialect_decode_state (TlStateEncoding encoding, gint64 prev_state, gboolean is_exiting)
{
  /* Running, sleeping, and waiting for the disk. */
  if (TL_LIKELY ((guint64) prev_state <= 2 && encoding != TL_STATES_SHIFTED))
    return prev_state == 0 ? TL_LEAVES_RUNNABLE : TL_LEAVES_BLOCKED;

  return tl_dialect_decode_rare_state (encoding, prev_state, is_exiting);
}

/* What to add to the class's priorities, for nice 0 to be 20. */
int tl_dialect_get_priority_offset (const TlEventClass *klass);

/* The class's name without perf's "subsystem:". */
const char *tl_dialect_get_name (const TlEventClass *klass);

/* Returns: (nullable): the first scheduler class with that name, in any tracer's spelling. */
const TlEventClass *tl_dialect_find_class (TlTrace *trace, const char *name);

/* A payload field by any of its @spellings, which "|" separates. Returns: (nullable) */
const TlField *tl_dialect_find_field (const TlEventClass *klass, const char *spellings);

/* The name of a system call that the trace gives only by number. */
char *tl_dialect_name_syscall (TlTrace *trace, gint64 number);
