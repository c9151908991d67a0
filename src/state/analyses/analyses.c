#include "state/analyses/analyses.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/events/census.h"
#include "state/analyses/latency/latency.h"
#include "state/analyses/spans/spans.h"
#include "state/analyses/statistics/statistics.h"
#include "state/analyses/symbols/mappings.h"
#include "state/analyses/timelines/timelines.h"

TlModel *
tl_model_new (TlTraceset *traceset, TlModelFlags flags)
{
  const GType types[] = {
    TL_TYPE_KERNEL_TIMELINES, TL_TYPE_COVERAGE, TL_TYPE_CENSUS, TL_TYPE_STATISTICS,
    TL_TYPE_LATENCY,          TL_TYPE_SPANS,    TL_TYPE_CALLS,  TL_TYPE_MAPPINGS,
  };

  return tl_model_new_with_analyses (traceset, flags, types, G_N_ELEMENTS (types));
}
