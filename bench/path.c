/* Times the critical path of one second for many threads and times, and the findings. */
#include "model.h"
#include "state/analyses/findings/findings.h"
#include "state/analyses/timelines/catalog.h"
#include "state/analyses/waits/critical-path.h"

#define N_PATHS 300

/* Whoever runs then, so that the busy threads are the ones that are asked about. */
static TlThreadId
pick_thread (TlModel *model, GRand *random, TlTime time)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlCpuInfo *cpu =
      tl_catalog_get_cpu (catalog, g_rand_int (random) % MAX (1, catalog->n_cpus));
  TlInterval interval = { 0 };

  tl_history_find (tl_model_get_history (model), cpu ? cpu->thread_row : TL_ROW_NONE, time,
                   &interval);
  return interval.payload.detail;
}

int
main (int argc, char **argv)
{
  g_autoptr (TlModel) model = tl_bench_load (argv);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TlBenchTimer paths = { 0 }, findings = { 0 };

  for (guint i = 0; i < N_PATHS; i++)
    {
      TlTime time = tl_bench_pick_segment (model, random).begin;
      TlThreadId thread = pick_thread (model, random, time);

      tl_bench_start (&paths);
      g_array_unref (
          tl_critical_path_find (model, thread, (TlRange){ time, time + TL_SECOND }, NULL, NULL));
      tl_bench_stop (&paths);
    }
  tl_bench_report (&paths, "Critical path of one second");

  tl_bench_start (&findings);
  g_array_unref (tl_findings_find (model, TL_RANGE_ALL, NULL, NULL));
  tl_bench_stop (&findings);
  tl_bench_report (&findings, "Findings");
  return 0;
}
