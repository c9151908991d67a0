/* Which process and thread a user-space event comes from. */
#pragma once

#include "state/kernel/kernel-state.h"

/* What the events of one class say about it. */
typedef struct
{
  const TlField *pid; /* Nullable, as is @tid. */
  const TlField *tid;
  gint64 trace_pid; /* Of a trace with buffers for each process, or TL_TID_NONE. */
} TlEventOrigin;

void tl_event_origin_init (TlEventOrigin *self, const TlEventClass *klass);

/* What an event does not say is taken from the thread on its CPU, or else is TL_TID_NONE. */

static inline gint64
tl_event_origin_get_tid (const TlEventOrigin *self, TlKernelState *state, const TlEvent *event)
{
  return self->tid ? tl_event_get_int (event, self->tid)
                   : tl_kernel_state_get_event_tid (state, event);
}

gint64 tl_event_origin_get_pid (const TlEventOrigin *self, TlKernelState *state,
                                const TlEvent *event);
