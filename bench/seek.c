/* Times seeks to many times of a trace, each with the kernel state that holds there. */
#include "readers/open.h"
#include "state/replay.h"

#include <stdio.h>
#include <stdlib.h>

#define N_SEEKS 300

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) traceset =
      argc > 1 ? tl_open_traceset ((const char *const *) argv + 1, NULL, NULL, &error) : NULL;

  if (traceset == NULL)
    {
      g_printerr ("%s\n", error ? error->message : "Usage: bench-seek TRACE");
      return EXIT_FAILURE;
    }

  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_DEFAULT);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  gint64 worst = 0, total = 0;

  tl_model_load (model, NULL, NULL);

  for (guint i = 0; i < N_SEEKS && tl_model_get_n_segments (model) > 0; i++)
    {
      /* The end of a segment is the farthest from a checkpoint. */
      TlRange segment = tl_model_get_segment (
          model, g_rand_int_range (random, 0, tl_model_get_n_segments (model)));
      gint64 start = g_get_monotonic_time ();

      tl_replay_seek_time (replay, segment.end - 1);

      gint64 elapsed = g_get_monotonic_time () - start;

      worst = MAX (worst, elapsed);
      total += elapsed;
    }

  printf ("Seek, on average\t%.1f\tms\n", (double) total / N_SEEKS / G_TIME_SPAN_MILLISECOND);
  printf ("Seek, at worst\t%.1f\tms\n", (double) worst / G_TIME_SPAN_MILLISECOND);
  return EXIT_SUCCESS;
}
