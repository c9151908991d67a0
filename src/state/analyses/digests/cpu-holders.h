/* Who had a CPU during a range, and what they did with it. */
#pragma once

#include "state/model/model.h"

typedef struct
{
  TlCpuStatus status;
  /* The thread that ran, or that a handler interrupted. None if the CPU was idle or unknown. */
  TlThreadId thread;
  TlStringId submode; /* The system call or the handler, or 0. */
  TlTime total;
  TlRange longest;
} TlCpuHolder;

/* If it is cancelled, it adds up only some of @range.
 * Returns: (transfer full): at most @limit TlCpuHolders, the largest first. @rest is set to the
 * time of the others. */
GArray *tl_cpu_list_holders (TlModel *model, TlCpuId cpu, TlRange range, guint limit, TlTime *rest,
                             GCancellable *cancellable);
