/* The analysis of calls and its profiles, as the other analyses see them. */
#pragma once

#include "state/analyses/calls/call-paths.h"
#include "state/analyses/calls/call-profile.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/tracker/tracker.h"
#include "state/model/replay.h"

/* Moves a new @replay and the new @tracker on it to a checkpoint at or before @time, with the calls
 * that were open there. They stay at the start if the model has no such checkpoint. */
void tl_calls_resume (TlModel *model, TlReplay *replay, TlCallTracker *tracker, TlTime time);

/* Returns: (transfer full): the TlCallPaths, and in @catalog a copy of what they refer to. */
GArray *tl_calls_dup_paths (TlModel *model, TlCallCatalog **catalog);

/* Takes over @catalog and @paths, whose figures are complete. */
TlCallProfile *tl_call_profile_new_from_paths (TlModel *model, TlCallCatalog *catalog,
                                               GArray *paths);
