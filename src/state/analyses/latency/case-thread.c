#include "state/analyses/latency/case-thread.h"

#include "state/analyses/calls/calls.h"

static gint64
find_priority (const TlCatalog *catalog, const TlThreadInfo *thread, TlTime time)
{
  TlInterval interval;

  if (!tl_history_find (catalog->history, thread->priority_row, time, &interval) ||
      interval.payload.state != TL_STATE_COUNTING || interval.payload.number == TL_PRIORITY_UNKNOWN)
    return TL_ID_NONE;
  return (gint64) interval.payload.number;
}

void
tl_priorities_add (TlPriorities *self, const TlCatalog *catalog, TlThreadId thread)
{
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);
  TlSummary summary;

  tl_history_summarize (catalog->history, info ? info->priority_row : TL_ROW_NONE, TL_RANGE_ALL,
                        &summary);
  if (summary.count == 0 || summary.minimum == TL_PRIORITY_UNKNOWN)
    return;

  if (self->highest == TL_ID_NONE || (gint64) summary.minimum < self->highest)
    self->highest = (gint64) summary.minimum;
  self->lowest = MAX (self->lowest, (gint64) summary.maximum);
}

TlCaseThread
tl_latency_case_describe_thread (const TlLatencyCase *self, const TlCatalog *catalog)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, self->thread);

  if (self->thread & TL_LATENCY_TASK)
    {
      TlTask task = tl_calls_get_task (catalog->model, self->thread & ~TL_LATENCY_TASK);

      return (TlCaseThread){ TL_THREAD_NONE, tl_catalog_get_trace_host (catalog, task.trace),
                             task.tid,
                             task.name ? tl_string_table_get (catalog->strings, task.name) : NULL,
                             TL_ID_NONE };
    }
  if (thread == NULL)
    return (TlCaseThread){ TL_THREAD_NONE, TL_HOST_ANY, TL_ID_NONE, NULL, TL_ID_NONE };

  /* The catalog's own copy of the name goes with the snapshot. */
  TlStringId name = tl_string_table_intern (catalog->strings, thread->identity.name, -1);

  return (TlCaseThread){ self->thread, thread->identity.host, thread->identity.tid,
                         tl_string_table_get (catalog->strings, name),
                         find_priority (catalog, thread, self->range.end) };
}

TlThreadId
tl_latency_find_task (const TlCatalog *catalog, guint host, gint64 tid)
{
  TlThreadId found = TL_THREAD_NONE;

  for (TlTaskId id = 0; id < tl_calls_get_n_tasks (catalog->model); id++)
    {
      TlTask task = tl_calls_get_task (catalog->model, id);

      if (task.tid != tid || task.track != 0 || task.n_levels == 0 ||
          task.thread != TL_THREAD_NONE ||
          !tl_host_is_wanted (host, tl_catalog_get_trace_host (catalog, task.trace)))
        continue;
      if (found != TL_THREAD_NONE)
        return TL_THREAD_NONE;
      found = TL_LATENCY_TASK | id;
    }
  return found;
}
