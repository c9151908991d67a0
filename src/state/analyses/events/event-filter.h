/* Binds filters to the kernel state, which gives them `tid`, `comm`, `mode` and the like. */
#pragma once

#include "core/filter/event-match.h"
#include "core/filter/vocabulary.h"
#include "state/model/replay.h"

/* Calls @hook on the events of @replay that match @filter, or on all if that is NULL. It runs
 * before an event changes the state, so a switch belongs to the thread that it leaves.
 * For a filter on spans it first reads those, which @cancellable can stop. */
void tl_replay_add_filtered_hook (TlReplay *replay, TlFilter *filter, TlEventHook hook,
                                  gpointer data, GCancellable *cancellable);

/* The names in @model, as far as it is loaded. It must outlive them. */
TlVocabulary *tl_model_build_vocabulary (TlModel *model);
