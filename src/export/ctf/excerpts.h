/* Gathers what the traces of a range need besides their events, to tell what the whole told: the
 * kernel state and the open calls at its start, and the names of its functions. */
#pragma once

#include "state/model/model.h"

/* @model must be loaded. It fails only by being cancelled.
 * Returns: (nullable): for each trace, the text of its excerpt, or NULL if the range needs nothing
 * of that trace. */
GPtrArray *tl_excerpts_gather (TlModel *model, TlRange range, GCancellable *cancellable,
                               GError **error);
