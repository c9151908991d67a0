#include "state/analyses/analyses.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/census/census.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/latency/cells.h"
#include "state/analyses/spans/spans.h"
#include "state/analyses/statistics/meters.h"
#include "state/analyses/symbols/mappings.h"
#include "state/analyses/timelines/timelines.h"

TlModel *
tl_model_new (TlTraceset *traceset, TlModelFlags flags)
{
  static const TlAnalysis analyses[] = {
    { &tl_timelines_analysis },
    { &tl_coverage_analysis },
    { &tl_census_analysis },
    { &tl_summarizer_analysis, &tl_stat_leaf_collector },
    { &tl_summarizer_analysis, &tl_cell_collector },
    { &tl_spans_analysis },
    { &tl_calls_analysis },
    { &tl_mappings_analysis },
    { NULL },
  };

  return tl_model_new_with_analyses (traceset, flags, analyses);
}
