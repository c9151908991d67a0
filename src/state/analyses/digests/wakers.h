/* What usually ends a thread's sleeps. */
#pragma once

#include "state/model/model.h"

typedef struct
{
  TlWaker waker;
  guint64 count;
  TlRange longest; /* The longest sleep that it ended. */
} TlWakerCount;

/* Counts the wake-ups in @range whose cause is known. If it is cancelled, it counts only some.
 * Returns: (transfer full): TlWakerCounts, the most frequent first. */
GArray *tl_wakers_count (TlModel *model, TlThreadId thread, TlRange range,
                         GCancellable *cancellable);
