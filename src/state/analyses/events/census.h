/* The analysis that counts events: by class and over time. */
#pragma once

#include "state/model/analysis.h"
#include "state/store/history/history.h"

#define TL_TYPE_CENSUS (tl_census_get_type ())
G_DECLARE_FINAL_TYPE (TlCensus, tl_census, TL, CENSUS, TlAnalysis)

guint64 tl_census_count_class (TlCensus *self, const TlEventClass *klass);
guint64 tl_census_count_trace (TlCensus *self, TlTrace *trace);

/* Whether any event was read whose name matches the glob @pattern, such as "*sched_switch". */
gboolean tl_census_has_events (TlCensus *self, const char *pattern);

/* A counter of events per second, averaged over runs of up to a hundred or so events. */
TlRowId tl_census_get_density_row (TlCensus *self);
