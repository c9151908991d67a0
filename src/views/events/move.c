#include "views/events/move.h"

#include "state/analyses/events/event-filter.h"
#include "views/events/event-details.h"

TlMove *
tl_move_new (TlMoveKind kind, TlModel *model, TlEventList *list)
{
  TlMove *self = g_new0 (TlMove, 1);

  self->kind = kind;
  self->model = g_object_ref (model);
  self->list = list ? tl_event_list_ref (list) : NULL;
  return self;
}

void
tl_move_free (TlMove *self)
{
  g_object_unref (self->model);
  g_clear_pointer (&self->list, tl_event_list_unref);
  g_clear_pointer (&self->details, tl_details_free);
  g_free (self);
}

/* Returns: the ordinal that parts the events before the start from those after it. */
static guint64
find_start (TlMove *self)
{
  gboolean is_forward = self->direction == TL_FORWARD;

  if (self->from_ordinal != TL_ORDINAL_UNKNOWN)
    return self->from_ordinal + is_forward;
  return tl_model_count_events_before (self->model, self->from_time + is_forward);
}

static guint64
find_match (TlMove *self, GCancellable *cancellable)
{
  /* In this order, since the list grows meanwhile. */
  gboolean is_complete = tl_event_list_is_complete (self->list);
  guint64 start = find_start (self);
  gboolean is_reached = tl_event_list_get_n_searched (self->list) >= start;
  guint64 n_before = tl_event_list_count_before (self->list, start, cancellable);
  guint64 n_rows = tl_event_list_get_n_rows (self->list);
  guint64 row = self->direction == TL_FORWARD ? n_before : n_before - 1;

  if (!is_complete && (!is_reached || row >= n_rows))
    {
      self->outcome = TL_MOVE_TOO_EARLY;
      return TL_ORDINAL_UNKNOWN;
    }

  if (row >= n_rows && n_rows > 0)
    {
      self->outcome = TL_MOVE_WENT_ROUND;
      row = self->direction == TL_FORWARD ? 0 : n_rows - 1;
    }
  return row < n_rows ? tl_event_list_get_ordinal (self->list, row, cancellable)
                      : TL_ORDINAL_UNKNOWN;
}

typedef struct
{
  TlMove *move;
  TlKernelState *state;
} Reading;

static TlHookResult
take_event (const TlEvent *event, gpointer data)
{
  Reading *reading = data;
  TlMove *self = reading->move;
  const TlThread *thread = tl_kernel_state_get_event_thread (reading->state, event);

  self->place = tl_target (NULL);
  self->place.range = (TlRange){ event->time, event->time };
  if (thread && !tl_thread_is_idle (thread))
    self->place.thread = thread->identity.id;

  g_clear_pointer (&self->details, tl_details_free);
  self->details = tl_event_describe (event, reading->state);
  return TL_HOOK_CONTINUE;
}

static void
read_event (TlMove *self, guint64 ordinal)
{
  if (ordinal == TL_ORDINAL_UNKNOWN)
    return;

  g_autoptr (TlReplay) replay = tl_replay_new (self->model);
  Reading reading = { self, replay->state };

  tl_replay_seek_ordinal (replay, ordinal);
  tl_replay_add_filtered_hook (replay, NULL, take_event, &reading, NULL);
  tl_traceset_context_middle (replay->context, TL_LIMIT_COUNT (1));
}

static guint64
find_event (TlMove *self, GCancellable *cancellable)
{
  switch (self->kind)
    {
    case TL_MOVE_TO_ROW:
      return tl_event_list_get_ordinal (self->list, self->row, cancellable);
    case TL_MOVE_IN_THREAD:
      return tl_model_find_thread_event (self->model, self->thread, find_start (self),
                                         self->direction, cancellable);
    default:
      return find_match (self, cancellable);
    }
}

void
tl_move_run (gpointer move, GCancellable *cancellable)
{
  TlMove *self = move;
  gboolean has_anchor = self->anchor_row != self->row;

  if (has_anchor)
    read_event (self, tl_event_list_get_ordinal (self->list, self->anchor_row, cancellable));
  self->anchor_time = self->place.range.begin;

  self->outcome = TL_MOVE_FOUND;
  self->ordinal = find_event (self, cancellable);
  read_event (self, self->ordinal);
  if (!has_anchor)
    self->anchor_time = self->place.range.begin;

  if (self->details == NULL && self->outcome != TL_MOVE_TOO_EARLY)
    self->outcome = TL_MOVE_NOT_FOUND;
}
