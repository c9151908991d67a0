/* Times seeks to many times of a trace, each with the kernel state that holds there. */
#include "model.h"
#include "state/model/replay.h"

#define N_SEEKS 300

int
main (int argc, char **argv)
{
  g_autoptr (TlModel) model = tl_bench_load (argv);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TlBenchTimer timer = { 0 };

  for (guint i = 0; i < N_SEEKS; i++)
    {
      /* The end of a segment is the farthest from a checkpoint. */
      TlTime time = tl_bench_pick_segment (model, random).end - 1;

      tl_bench_start (&timer);
      tl_replay_seek_time (replay, time);
      tl_bench_stop (&timer);
    }

  tl_bench_report (&timer, "Seek");
  return 0;
}
