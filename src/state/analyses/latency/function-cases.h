/* Turns function calls into latency cases. Loading keeps none, so each query replays its range. */
#pragma once

#include "state/kernel/latency-case.h"
#include "state/model/summaries/summarizer.h"

/* Visits the calls that return in @range and whose entry was seen, in the order of their returns.
 * It fails only by being cancelled. */
gboolean tl_function_cases_foreach (TlModel *model, TlRange range, TlLatencyFunc func,
                                    gpointer data, GCancellable *cancellable, GError **error);

/* Returns: (transfer full): TlDigests of those cases, which tile @range; NULL if cancelled. */
GArray *tl_function_cases_summarize (TlModel *model, TlRange range, GCancellable *cancellable,
                                     GError **error);
