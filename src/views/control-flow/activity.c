#include "views/control-flow/activity.h"

static gboolean
is_active (TlHistory *history, TlRowId row, TlRange range)
{
  TlSummary summary;

  tl_history_summarize (history, row, range, &summary);
  return summary.time[TL_THREAD_USER] > 0 || summary.time[TL_THREAD_SYSCALL] > 0 ||
         summary.time[TL_THREAD_RUNNING] > 0 || summary.time[TL_THREAD_INTERRUPTED] > 0 ||
         summary.time[TL_THREAD_WAIT_CPU] > 0;
}

void
tl_dull_request_free (gpointer request)
{
  tl_catalog_unref (((TlDullRequest *) request)->catalog);
  g_free (request);
}

gpointer
tl_find_dull_threads (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const TlDullRequest *self = request;
  const TlCatalog *catalog = self->catalog;
  guint8 *is_dull = g_malloc0 (catalog->n_threads + 1);

  for (TlThreadId id = 1; id <= catalog->n_threads && !g_cancellable_is_cancelled (cancellable);
       id++)
    {
      TlRowId row = catalog->threads[id].row;
      TlRange alive =
          tl_range_intersect (tl_history_get_extent (catalog->history, row), self->range);

      is_dull[id] = tl_range_is_empty (alive) ||
                    (self->needs_activity && !is_active (catalog->history, row, alive));
    }
  return g_bytes_new_take (is_dull, catalog->n_threads + 1);
}

gboolean
tl_thread_set_remove (GBytes **set, TlThreadId thread)
{
  if (!tl_thread_set_has (*set, thread))
    return FALSE;

  gsize size;
  guint8 *bytes = g_bytes_unref_to_data (*set, &size);

  bytes[thread] = FALSE;
  *set = g_bytes_new_take (bytes, size);
  return TRUE;
}
