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
