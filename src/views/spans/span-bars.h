/* Spans as bars: a row for each track, and more rows where its spans overlap. */
#pragma once

#include "state/analyses/spans/spans.h"
#include "views/charts/chart.h"

/* Appends to @charts the rows for the spans that overlap @range. It works on any thread. */
void tl_span_bars_add (GPtrArray *charts, TlModel *model, const TlSpanSource *source, TlRange range,
                       GCancellable *cancellable);
