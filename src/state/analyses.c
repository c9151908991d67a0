/* The list of analyses. */
#include "state/census.h"
#include "state/kernel/timelines.h"

GPtrArray *
tl_analyses_new (TlModel *model)
{
  const GType types[] = {
    TL_TYPE_KERNEL_TIMELINES,
    TL_TYPE_CENSUS,
  };
  GPtrArray *analyses = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    g_ptr_array_add (analyses, tl_analysis_new (types[i], model));

  return analyses;
}
