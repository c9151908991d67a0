#include "views/latency/latency-job.h"

#include "state/tables/registry.h"

#define N_LONGEST 50
/* With more stretches than this, a replay is slow enough for a preview to be worth showing. */
#define MAX_STRETCHES_WITHOUT_PREVIEW 8

const TlTableLayout tl_latency_group_layout = {
  &tl_latency_table,
  N_ ("Latencies"),
  NULL,
  { "name", "tid", "count", "total_ns", "min_ns", "mean_ns", "p50_ns", "p99_ns", "max_ns",
    "stddev_ns", "errors", "priority" },
  "total_ns",
};

const TlTableLayout tl_latency_case_layout = {
  &tl_latency_case_table,
  N_ ("Longest cases"),
  N_ ("Longest"),
  { "name", "duration_ns", "ret", "thread", "tid", "start_ns", "errno", "priority" },
  "duration_ns",
};

static void
clear_job (gpointer data)
{
  TlLatencyJob *job = data;

  g_clear_pointer (&job->source.latencies, tl_latencies_unref);
  g_clear_pointer (&job->rows, tl_table_row_free);
  g_clear_pointer (&job->all, g_array_unref);
  g_clear_pointer (&job->charts, g_ptr_array_unref);
  g_free (job->title);
}

void
tl_latency_job_unref (TlLatencyJob *job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

static gboolean
prepare (TlLatencyJob *job, TlModel *model, GCancellable *cancellable, GError **error)
{
  if (job->source.latencies == NULL)
    job->source.latencies =
        tl_latencies_new (model, job->kinds, job->source.range, cancellable, error);
  return job->source.latencies != NULL;
}

const TlLatencyGroup *
tl_latency_job_get_all (const TlLatencyJob *job)
{
  return job->all->len > 0 ? &g_array_index (job->all, TlLatencyGroup, 0) : NULL;
}

gpointer
tl_latency_job_find_groups (TlModel *model, gpointer request, GCancellable *cancellable,
                            GError **error)
{
  TlLatencyJob *job = request;

  if (prepare (job, model, cancellable, error))
    job->all =
        tl_latencies_group (job->source.latencies, NULL, TL_LATENCY_TOGETHER, cancellable, error);

  g_autoptr (GArray) groups =
      job->all ? tl_latencies_group (job->source.latencies, NULL, job->grouping, cancellable, error)
               : NULL;

  if (groups == NULL)
    return NULL;

  /* A thread unfolds into its names. All the waits of a thread have one name, its own. */
  g_autoptr (GArray) names = NULL;

  if (job->grouping == TL_LATENCY_BY_THREAD && job->kinds != TL_LATENCY_SCHED)
    {
      names = tl_latencies_group (job->source.latencies, NULL,
                                  TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD, cancellable, error);
      if (names == NULL)
        return NULL;
    }

  const TlLatencyGroup *all = tl_latency_job_get_all (job);
  g_autoptr (GArray) rows = names
                                ? tl_latency_table_list_tree (model, all, groups, names)
                                : tl_latency_table_list_groups (model, all, groups, job->grouping);

  job->rows = tl_table_layout_read_rows (&tl_latency_group_layout, model, rows);
  return g_atomic_rc_box_acquire (job);
}

gpointer
tl_latency_job_find_cases (TlModel *model, gpointer request, GCancellable *cancellable,
                           GError **error)
{
  TlLatencyJob *job = request;
  TlScatterSource *source = &job->source;

  job->all = tl_latencies_group (source->latencies, &source->filter, TL_LATENCY_TOGETHER,
                                 cancellable, error);

  g_autoptr (GArray) cases = job->all
                                 ? tl_latencies_find_longest (source->latencies, &source->filter,
                                                              N_LONGEST, cancellable, error)
                                 : NULL;

  if (cases == NULL)
    return NULL;

  g_autoptr (GArray) rows = tl_latency_table_list_cases (model, cases);

  job->rows = tl_table_layout_read_rows (&tl_latency_case_layout, model, rows);
  return g_atomic_rc_box_acquire (job);
}

gpointer
tl_latency_job_find_points (TlModel *model, gpointer request, GCancellable *cancellable,
                            GError **error)
{
  TlLatencyJob *job = request;

  if (!prepare (job, model, cancellable, error))
    return NULL;

  if (tl_latencies_get_n_stretches (job->source.latencies) <= MAX_STRETCHES_WITHOUT_PREVIEW)
    job->source.is_preview = FALSE;

  TlChart *chart = tl_scatter_chart_new (1, job->title, model, &job->source, cancellable, error);

  if (chart == NULL)
    return NULL;

  job->charts = tl_charts_new ();
  g_ptr_array_add (job->charts, chart);
  return g_atomic_rc_box_acquire (job);
}

gpointer
tl_latency_job_find_next (TlModel *model, gpointer request, GCancellable *cancellable,
                          GError **error)
{
  TlLatencyJob *job = request;
  const TlTime starts[] = { job->after, TL_TIME_MIN };

  for (guint i = 0; i < G_N_ELEMENTS (starts) && job->found.kind == 0; i++)
    if (!tl_latencies_find_next (job->source.latencies, &job->source.filter, job->durations,
                                 starts[i], &job->found, cancellable, error))
      return NULL;

  return g_atomic_rc_box_acquire (job);
}
