#include "state/analyses/calls/shared-tids.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/timelines/catalog.h"

void
tl_call_filter_choose_host (TlCallFilter *filter, TlModel *model, guint host)
{
  g_autoptr (TlCatalog) kernel = tl_model_ref_catalog (model);

  for (guint i = 0; i < tl_traceset_get_n_traces (tl_model_get_traceset (model)); i++)
    if (tl_catalog_get_trace_host (kernel, i) == host)
      g_array_append_val (filter->traces, i);
}

guint
tl_call_filter_count_holders (const TlCallFilter *filter, TlModel *model, gint64 tid,
                              gboolean *spans_hosts)
{
  g_autoptr (TlCatalog) kernel = tl_model_ref_catalog (model);
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (model);
  guint n_threads = 0, first_host = 0;

  *spans_hosts = FALSE;
  for (TlTaskId id = 0; id < catalog->tasks->len; id++)
    {
      const TlTask *task = tl_call_catalog_get_task (catalog, id);

      if (task->tid != tid || task->track != 0 || task->n_levels == 0 ||
          !tl_call_filter_wants_thread (filter, task->trace, tid))
        continue;

      guint host = tl_catalog_get_trace_host (kernel, task->trace);

      first_host = n_threads++ == 0 ? host : first_host;
      *spans_hosts |= host != first_host;
    }

  return n_threads;
}
