/* Times the statistics and the latencies of many selections, and prints the worst and the mean. */
#include "model.h"
#include "state/analyses/latency/cells.h"
#include "state/analyses/latency/latency.h"
#include "state/analyses/statistics/meters.h"
#include "state/analyses/statistics/statistics.h"

#define N_SELECTIONS 100
#define SEED 1

static void
find_statistics (TlModel *model, TlRange range)
{
  static const TlStatLevel levels[] = {
    TL_STAT_TRACE, TL_STAT_PROCESS, TL_STAT_CPU, TL_STAT_MODE, TL_STAT_SUBMODE, TL_STAT_EVENT,
  };
  g_autoptr (TlTally) tally = tl_tally_new (model, range, NULL, NULL);

  g_array_unref (tl_tally_group (tally, NULL, levels, G_N_ELEMENTS (levels), NULL, NULL));
}

static void
find_latencies (TlModel *model, TlRange range)
{
  g_autoptr (TlLatencies) latencies =
      tl_latencies_new (model, TL_LATENCY_SYSCALL, range, NULL, NULL);

  g_array_unref (
      tl_latencies_group (latencies, NULL, TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD, NULL, NULL));
}

static TlTime
pick_time (TlModel *model, GRand *random)
{
  TlRange segment = tl_bench_pick_segment (model, random);

  return segment.begin + (TlTime) (g_rand_double (random) * tl_range_length (segment));
}

static void
time_selections (TlModel *model, const char *label, void (*find) (TlModel *, TlRange))
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  TlRange whole = tl_model_get_range (model);
  TlBenchTimer timer = { 0 };

  for (guint i = 0; i < N_SELECTIONS; i++)
    {
      TlTime a = pick_time (model, random), b = pick_time (model, random);
      /* The first has the most summaries to add, and the longest ends to replay. */
      TlRange range =
          i == 0 ? (TlRange){ whole.begin + 1, whole.end } : (TlRange){ MIN (a, b), MAX (a, b) };

      tl_bench_start (&timer);
      find (model, range);
      tl_bench_stop (&timer);
    }

  tl_bench_report (&timer, label);
}

static gsize
measure_summaries (TlModel *model, const TlCollectorFuncs *collector)
{
  g_autoptr (GArray) digests = tl_summarizer_cover (model, collector, TL_RANGE_ALL, NULL, NULL);
  gsize size = 0;

  for (guint i = 0; i < digests->len; i++)
    size += g_bytes_get_size (g_array_index (digests, TlDigest, i).bytes);
  return size;
}

int
main (int argc, char **argv)
{
  g_autoptr (TlModel) model = tl_bench_load (argv);

  time_selections (model, "Statistics of a selection", find_statistics);
  time_selections (model, "Latencies of a selection", find_latencies);
  printf ("Stored summaries of both\t%.2f\tMB\n",
          (measure_summaries (model, &tl_stat_leaf_collector) +
           measure_summaries (model, &tl_cell_collector)) /
              1e6);
  return 0;
}
