/* Times what the flame views ask of a function trace, without their painting. */
#include "state/calls/calls.h"
#include "readers/open.h"
#include "state/calls/flame.h"

#include <stdio.h>
#include <stdlib.h>

#define N_COLUMNS 1920
#define N_ZOOMS 24

static double
milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND;
}

static void
time_flame (TlModel *model, const char *label, TlRange range)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (TlCallProfile) profile =
      tl_call_profile_new (model, &(TlCallQuery){ range }, NULL, NULL);
  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_BY_THREAD);

  tl_flame_free (tl_flame_new (tree));
  printf ("Flame graph of %s, laid out\t%.1f\tms\n", label, milliseconds_since (start));
}

/* Zooms in on the middle, and samples every depth of every task each time. */
static void
time_chart (TlModel *model)
{
  TlCalls *calls = tl_model_get_analysis (model, TL_TYPE_CALLS);
  const TlCallCatalog *catalog = tl_calls_get_catalog (calls);
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  TlRange range = tl_model_get_range (model);
  double slowest = 0;

  for (guint zoom = 0; zoom < N_ZOOMS; zoom++)
    {
      gint64 start = g_get_monotonic_time ();
      TlTime quarter = tl_range_length (range) / 4;

      for (TlTaskId task = 0; task < catalog->tasks->len; task++)
        for (guint depth = 0; depth < tl_call_catalog_get_task (catalog, task)->n_levels; depth++)
          tl_history_sample (tl_model_get_history (model), tl_calls_get_row (calls, task, depth),
                             range, N_COLUMNS, slices);

      double elapsed = milliseconds_since (start);

      slowest = MAX (slowest, elapsed);
      range = (TlRange){ range.begin + quarter, range.end - quarter };
    }
  printf ("Flame chart, queries of the slowest frame\t%.1f\tms\n", slowest);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) traceset =
      argc > 1 ? tl_open_traceset ((const char *const *) argv + 1, NULL, NULL, &error) : NULL;

  if (traceset == NULL)
    {
      fprintf (stderr, "%s\n", error ? error->message : "usage: bench-calls TRACE");
      return EXIT_FAILURE;
    }

  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_DEFAULT);

  tl_model_load (model, NULL, NULL);

  TlRange whole = tl_model_get_range (model);

  time_flame (model, "the whole trace", TL_RANGE_ALL);
  time_flame (model, "its second half",
              (TlRange){ whole.begin + tl_range_length (whole) / 2, whole.end });
  time_chart (model);
  return EXIT_SUCCESS;
}
