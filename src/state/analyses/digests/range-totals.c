#include "state/analyses/digests/range-totals.h"

#include "state/analyses/timelines/catalog.h"
#include "state/model/replay.h"

#define N_MOMENTS 100

guint64
tl_range_count_events (TlModel *model, TlRange range)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);

  tl_replay_seek_time (replay, range.begin);

  guint64 n_before = tl_traceset_context_get_ordinal (replay->context);

  tl_replay_seek_time (replay, range.end);
  return tl_traceset_context_get_ordinal (replay->context) - n_before;
}

double
tl_range_add_up_cpus (TlModel *model, TlRange range, double times[TL_N_STATES])
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  double sum = 0;

  range = tl_range_intersect (range, tl_model_get_range (model));
  memset (times, 0, TL_N_STATES * sizeof *times);
  for (TlCpuId cpu = 0; cpu < catalog->n_cpus && !tl_range_is_empty (range); cpu++)
    {
      TlTime own[TL_N_STATES] = { 0 };

      tl_cpu_usage_add_cpu (model, cpu, tl_bins_new (range, 1), &own);
      for (guint status = TL_CPU_UNKNOWN; status < TL_N_STATES; status++)
        {
          times[status] += own[status];
          sum += own[status];
        }
    }
  return sum;
}

TlRange
tl_range_find_busiest_moment (TlModel *model, TlRange range, GCancellable *cancellable)
{
  TlRange busiest = { 0, 0 };
  double most_ns = 0;

  range = tl_range_intersect (range, tl_model_get_range (model));
  if (tl_range_is_empty (range))
    return busiest;

  TlBins bins = tl_bins_new (range, N_MOMENTS);

  for (guint i = 0; i < bins.n_bins && !g_cancellable_is_cancelled (cancellable); i++)
    {
      double busy_ns = tl_cpu_usage_measure_all (model, tl_bins_get (bins, i)).busy_ns;

      if (busy_ns > most_ns)
        {
          most_ns = busy_ns;
          busiest = tl_bins_get (bins, i);
        }
    }
  return busiest;
}
