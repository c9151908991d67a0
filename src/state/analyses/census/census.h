/* The analysis that counts events: by class and over time. */
#pragma once

#include "state/model/model.h"
#include "state/rules/binder.h"

extern const TlAnalysisType tl_census_analysis;

guint64 tl_census_count_class (TlModel *model, const TlEventClass *klass);
guint64 tl_census_count_trace (TlModel *model, TlTrace *trace);

/* Whether any event was read whose name matches the glob @pattern, such as "*sched_switch". */
gboolean tl_census_has_events (TlModel *model, const char *pattern);
/* Whether any event was read that fits an essential one of @rules. */
gboolean tl_census_has_essential_events (TlModel *model, const TlRule *rules);

/* A counter of events per second, averaged over runs of up to a hundred or so events. */
TlRowId tl_census_get_density_row (TlModel *model);
