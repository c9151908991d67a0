#include "state/analyses/timelines/cpu-usage.h"

#include "state/analyses/timelines/catalog.h"

static TlRowId
get_row (TlModel *model, TlCpuId cpu)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  return catalog->cpus[cpu].row;
}

/* Returns: the length of the part of @range that the model has, to which the times add up. */
static TlTime
summarize_cpu (TlModel *model, TlRowId row, TlRange range, TlSummary *summary)
{
  range = tl_range_intersect (range, tl_model_get_range (model));
  *summary = (TlSummary){ 0 };
  if (!tl_range_is_empty (range))
    tl_history_summarize (tl_model_get_history (model), row, range, summary);

  summary->time[TL_CPU_ABSENT] = 0;
  summary->time[TL_CPU_UNKNOWN] = tl_range_length (range);
  for (guint status = TL_CPU_IDLE; status < TL_N_STATES; status++)
    summary->time[TL_CPU_UNKNOWN] -= summary->time[status];
  return tl_range_length (range);
}

TlCpuTimes
tl_cpu_usage_measure (TlModel *model, TlCpuId cpu, TlRange range)
{
  TlSummary summary;
  TlTime total = summarize_cpu (model, get_row (model, cpu), range, &summary);
  TlTime unknown = summary.time[TL_CPU_UNKNOWN];

  return (TlCpuTimes){ total - unknown - summary.time[TL_CPU_IDLE], unknown, total };
}

TlCpuTimes
tl_cpu_usage_measure_all (TlModel *model, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlCpuTimes sum = { 0 };

  for (guint cpu = 0; cpu < catalog->n_cpus; cpu++)
    {
      TlCpuTimes times = tl_cpu_usage_measure (model, cpu, range);

      tl_cpu_times_add (&sum, &times);
    }
  return sum;
}

void
tl_cpu_usage_add_cpu (TlModel *model, TlCpuId cpu, TlBins bins, TlTime (*times)[TL_N_STATES])
{
  TlRowId row = get_row (model, cpu);

  for (guint bin = 0; bin < bins.n_bins; bin++)
    {
      TlSummary summary;

      summarize_cpu (model, row, tl_bins_get (bins, bin), &summary);
      for (guint status = 0; status < TL_N_STATES; status++)
        times[bin][status] += summary.time[status];
    }
}

typedef struct
{
  TlHistory *history;
  TlRowId row;
  TlBins bins;
  guint n_cpus;
  TlTime *times;
} ThreadUsage;

/* @stay is a time for which the thread belongs to one CPU, running or not. */
static gboolean
add_stay (const TlInterval *stay, gpointer data)
{
  const ThreadUsage *usage = data;
  guint last = tl_bins_find (usage->bins, stay->range.end - 1);

  if (stay->payload.cpu >= usage->n_cpus)
    return TRUE;

  for (guint bin = tl_bins_find (usage->bins, stay->range.begin); bin <= last; bin++)
    {
      TlRange part = tl_range_intersect (stay->range, tl_bins_get (usage->bins, bin));
      TlSummary summary;

      tl_history_summarize (usage->history, usage->row, part, &summary);
      usage->times[stay->payload.cpu * usage->bins.n_bins + bin] +=
          summary.time[TL_THREAD_USER] + summary.time[TL_THREAD_SYSCALL] +
          summary.time[TL_THREAD_RUNNING] + summary.time[TL_THREAD_INTERRUPTED];
    }

  return TRUE;
}

void
tl_cpu_usage_add_thread (TlModel *model, TlThreadId thread, TlBins bins, guint n_cpus,
                         TlTime *times)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlThreadInfo info = *tl_catalog_get_thread (catalog, thread);
  ThreadUsage usage = { tl_model_get_history (model), info.row, bins, n_cpus, times };

  tl_history_foreach (usage.history, info.placement_row, bins.range, 0, add_stay, &usage);
}
