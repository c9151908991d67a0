/* A private context on a model's traceset, with its own kernel state. After any seek, that state is
 * the same as if the trace had been read from its start. It belongs to one thread. The model can be
 * loaded, loading or not loaded at all; in the last case a seek reads from the start. */
#pragma once

#include "state/model/model.h"

typedef struct
{
  TlModel *model;
  /* Add hooks to this, and run it with tl_traceset_context_middle(). Its ordinal is always known.
   */
  TlTracesetContext *context;
  TlKernelState *state;
} TlReplay;

/* It starts before the first event, with its context begun. @model must outlive it. */
TlReplay *tl_replay_new (TlModel *model);
void tl_replay_free (TlReplay *self);

/* During a seek, none of the caller's hooks or observers run, except class hooks. */

/* To just before the first event at or after @time. */
void tl_replay_seek_time (TlReplay *self, TlTime time);
/* To just before the event that has @ordinal events before it. */
void tl_replay_seek_ordinal (TlReplay *self, guint64 ordinal);

/* For a new replay: goes to the last checkpoint at or before @time that has the open state of
 * @analysis. The caller restores that, and runs its hooks from there to catch up with @time.
 * Returns: (transfer full) (nullable): what save_open() wrote; NULL if it stays at the start. */
GBytes *tl_replay_resume (TlReplay *self, TlAnalysis *analysis, TlTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlReplay, tl_replay_free)
