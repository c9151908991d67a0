/* Spans as bars: a row for each track, and more rows where its spans overlap. */
#pragma once

#include "state/analyses/spans/spans.h"
#include "views/charts/chart.h"

/* It works on any thread. Returns: (nullable): the TlCharts of the whole trace, which serve every
 * zoom. */
GPtrArray *tl_span_bars_new (TlModel *model, const TlSpanSource *source, GCancellable *cancellable,
                             GError **error);
