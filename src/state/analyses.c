/* The list of analyses. */
#include "state/calls/calls.h"
#include "state/census.h"
#include "state/disk/disk.h"
#include "state/kernel/timelines.h"
#include "state/latency/latency.h"
#include "state/statistics/statistics.h"
#include "state/symbols/mappings.h"
#include "state/waits/locks.h"

GPtrArray *
tl_analyses_new (TlModel *model)
{
  const GType types[] = {
    TL_TYPE_KERNEL_TIMELINES, TL_TYPE_CENSUS, TL_TYPE_STATISTICS,
    TL_TYPE_LATENCY,          TL_TYPE_DISK,   TL_TYPE_CALLS,
    TL_TYPE_MAPPINGS,         TL_TYPE_LOCKS,
  };
  GPtrArray *analyses = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    g_ptr_array_add (analyses, tl_analysis_new (types[i], model));

  return analyses;
}
