/* The figures of every call path of every task, for a range and a filter: what trees, reports and
 * flame graphs are made from. It never changes, and keeps its model alive. */
#pragma once

#include "state/analyses/calls/call-filter.h"
#include "state/analyses/calls/tracker/call.h"
#include "state/model/model.h"

typedef struct
{
  TlModel *model;
  TlCallCatalog *catalog;
  GArray *paths;      /* TlCallPath */
  const char **names; /* By TlFunctionId. */
} TlCallProfile;

typedef struct
{
  TlRange range;          /* Calls are clipped to it. TL_RANGE_ALL is the whole traceset. */
  TlCallFilter *filter;   /* Nullable. */
  TlTime sample_ns;       /* The period for counting n_samples, or 0. */
  gboolean counts_events; /* Then a call is included even if only its return is in the range. */
} TlCallQuery;

#define TL_CALL_QUERY_ALL (&(const TlCallQuery){ { TL_TIME_MIN, TL_TIME_MAX }, NULL, 0 })

/* It blocks, so call it from a worker. A loaded model answers at once for
 * the whole traceset; anything else is a TlCallWalk. Functions get the names that the model's
 * TlSymbols gives now. It fails only by being cancelled. */
TlCallProfile *tl_call_profile_new (TlModel *model, const TlCallQuery *query,
                                    GCancellable *cancellable, GError **error);
TlCallProfile *tl_call_profile_ref (TlCallProfile *self);
void tl_call_profile_unref (TlCallProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallProfile, tl_call_profile_unref)
