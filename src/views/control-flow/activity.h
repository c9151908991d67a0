/* Finds the threads that have nothing to show in a range. With many threads, that takes a while. */
#pragma once

#include "state/analyses/timelines/catalog.h"

typedef struct
{
  TlCatalog *catalog;
  TlRange range;
  gboolean needs_activity; /* Being alive is not enough: a thread must run or wait for a CPU. */
} TlDullRequest;

void tl_dull_request_free (gpointer request);

/* For a TlQuery. Returns: a GBytes with a byte for each thread id, 1 if it has nothing to show. */
gpointer tl_find_dull_threads (TlModel *model, gpointer request, GCancellable *cancellable,
                               GError **error);

/* For such a set, which can be NULL. */
static inline gboolean
tl_thread_set_has (GBytes *set, TlThreadId thread)
{
  gsize size = 0;
  const guint8 *bytes = set ? g_bytes_get_data (set, &size) : NULL;

  return thread < size && bytes[thread];
}

/* Returns: whether the thread was in it. */
gboolean tl_thread_set_remove (GBytes **set, TlThreadId thread);
