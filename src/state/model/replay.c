#include "state/model/replay.h"

#include "state/kernel/snapshot.h"
#include "state/model/model-private.h"

TlReplay *
tl_replay_new (TlModel *model)
{
  TlReplay *self = g_new0 (TlReplay, 1);

  self->model = model;
  self->context = tl_traceset_context_new (model->traceset);
  self->state = tl_kernel_state_new (self->context, model->strings);
  tl_traceset_context_begin (self->context);
  return self;
}

void
tl_replay_free (TlReplay *self)
{
  g_object_unref (self->context);
  tl_kernel_state_free (self->state);
  g_free (self);
}

/* Goes to the last checkpoint before the target, unless the context is on its way from there. */
static void
approach (TlReplay *self, TlTime time, guint64 ordinal)
{
  TlCheckpoints *checkpoints = self->model->checkpoints;
  guint n_earlier = tl_checkpoints_count_until (checkpoints, time, ordinal);
  guint64 from = n_earlier > 0 ? tl_checkpoints_get (checkpoints, n_earlier - 1).ordinal : 0;
  guint64 here = tl_traceset_context_get_ordinal (self->context);

  if (from <= here && here <= ordinal && tl_traceset_context_get_passed_time (self->context) < time)
    return;

  if (n_earlier > 0)
    {
      tl_checkpoints_restore (checkpoints, n_earlier - 1, self->context, self->state);
    }
  else
    {
      tl_traceset_context_rewind (self->context);
      tl_kernel_state_reset (self->state);
    }
}

static void
run_quietly (TlReplay *self, TlLimit limit)
{
  tl_traceset_context_set_state_only (self->context, TRUE);
  tl_kernel_state_set_muted (self->state, TRUE);
  tl_traceset_context_middle (self->context, limit);
  tl_kernel_state_set_muted (self->state, FALSE);
  tl_traceset_context_set_state_only (self->context, FALSE);
}

void
tl_replay_seek_time (TlReplay *self, TlTime time)
{
  approach (self, time, G_MAXUINT64);
  run_quietly (self, TL_LIMIT_TIME (time));
}

void
tl_replay_seek_ordinal (TlReplay *self, guint64 ordinal)
{
  approach (self, TL_TIME_MAX, ordinal);
  run_quietly (self, TL_LIMIT_COUNT (ordinal - tl_traceset_context_get_ordinal (self->context)));
}

GBytes *
tl_replay_resume (TlReplay *self, TlAnalysis *analysis, TlTime time)
{
  TlCheckpoints *checkpoints = self->model->checkpoints;
  guint owner = 0, index;

  g_ptr_array_find (self->model->analyses, analysis, &owner);

  /* Not the checkpoint after the last event, which also has the later gaps behind it. */
  time = MIN (time, tl_model_get_range (self->model).end);

  GBytes *open = tl_checkpoints_find_open (checkpoints, owner, time, &index);

  if (open != NULL)
    tl_checkpoints_restore (checkpoints, index, self->context, self->state);
  return open;
}
