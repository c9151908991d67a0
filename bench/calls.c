/* Times the making of a flame graph, for a whole function trace and for a selection. */
#include "model.h"
#include "state/calls/flame.h"

static void
time_flame (TlModel *model, const char *label, TlRange range)
{
  TlBenchTimer timer = { 0 };

  tl_bench_start (&timer);

  g_autoptr (TlCallProfile) profile =
      tl_call_profile_new (model, &(TlCallQuery){ range }, NULL, NULL);
  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_BY_THREAD);

  tl_flame_free (tl_flame_new (tree));
  tl_bench_stop (&timer);
  tl_bench_report (&timer, label);
}

int
main (int argc, char **argv)
{
  g_autoptr (TlModel) model = tl_bench_load (argv);
  TlRange whole = tl_model_get_range (model);

  time_flame (model, "Flame graph of the whole trace, laid out", TL_RANGE_ALL);
  time_flame (model, "Flame graph of its second half, laid out",
              (TlRange){ whole.begin + tl_range_length (whole) / 2, whole.end });
  return EXIT_SUCCESS;
}
