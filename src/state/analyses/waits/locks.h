/* Waits for locks in user space, by thread and address. Each wait is a span of tl_lock_spans.
 *
 * Conditions, joins and thread pools sleep on futexes too, and that is no contention. lock-words.c
 * tells them from locks. */
#pragma once

#include "state/model/model.h"
#include "state/rules/binder.h"

extern const TlRule tl_futex_rules[];

#define TL_NO_LOCK G_MAXUINT

/* The waits of one thread on one word of a lock. */
typedef struct
{
  guint64 thread; /* A TlThreadId. */
  guint64 address;
  guint64 count;
  TlTime total;
  TlRange longest; /* From the system call's entry to its exit. */
  guint lock;      /* The same for all threads and words of one lock. */
} TlLockWaits;

/* Works on any thread. Returns: (transfer full): the TlLockWaits within @range, with each wait cut
 * at its ends; only some of them if cancelled. */
GArray *tl_locks_list (TlModel *model, TlRange range, GCancellable *cancellable);
