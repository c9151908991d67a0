/* Times the statistics and the latencies of many selections, and prints the worst and the mean. */
#include "readers/open.h"
#include "state/latency/latency.h"
#include "state/statistics/statistics.h"

#include <stdio.h>
#include <stdlib.h>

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

/* By segment, so that selections end where the events are. */
static TlTime
pick_time (TlModel *model, GRand *random)
{
  TlRange segment =
      tl_model_get_segment (model, g_rand_int_range (random, 0, tl_model_get_n_segments (model)));

  return segment.begin + (TlTime) (g_rand_double (random) * tl_range_length (segment));
}

static void
time_selections (TlModel *model, const char *label, void (*find) (TlModel *, TlRange))
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  TlRange whole = tl_model_get_range (model);
  gint64 worst = 0, total = 0;

  for (guint i = 0; i < N_SELECTIONS; i++)
    {
      TlTime a = pick_time (model, random), b = pick_time (model, random);
      /* The first has the most summaries to add, and the longest ends to replay. */
      TlRange range =
          i == 0 ? (TlRange){ whole.begin + 1, whole.end } : (TlRange){ MIN (a, b), MAX (a, b) };
      gint64 start = g_get_monotonic_time ();

      find (model, range);

      gint64 elapsed = g_get_monotonic_time () - start;

      worst = MAX (worst, elapsed);
      total += elapsed;
    }

  printf ("%s of a selection, at worst\t%.1f\tms\n", label,
          (double) worst / G_TIME_SPAN_MILLISECOND);
  printf ("%s of a selection, on average\t%.1f\tms\n", label,
          (double) total / N_SELECTIONS / G_TIME_SPAN_MILLISECOND);
}

static gsize
measure_summaries (TlModel *model, GType analysis)
{
  g_autoptr (GArray) digests =
      tl_summarizer_cover (tl_model_get_analysis (model, analysis), TL_RANGE_ALL, NULL, NULL);
  gsize size = 0;

  for (guint i = 0; i < digests->len; i++)
    size += g_bytes_get_size (g_array_index (digests, TlDigest, i).bytes);
  return size;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) traceset =
      argc > 1 ? tl_open_traceset ((const char *const *) argv + 1, NULL, NULL, &error) : NULL;

  if (traceset == NULL)
    {
      g_printerr ("%s\n", error ? error->message : "Usage: selection TRACE");
      return EXIT_FAILURE;
    }

  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  tl_model_load (model, NULL, NULL);
  if (tl_model_get_n_events (model) == 0)
    {
      g_printerr ("%s has no events to select\n", argv[1]);
      return EXIT_FAILURE;
    }

  time_selections (model, "Statistics", find_statistics);
  time_selections (model, "Latencies", find_latencies);
  printf ("Stored summaries of both\t%.2f\tMB\n", (measure_summaries (model, TL_TYPE_STATISTICS) +
                                                   measure_summaries (model, TL_TYPE_LATENCY)) /
                                                      1e6);
  return EXIT_SUCCESS;
}
