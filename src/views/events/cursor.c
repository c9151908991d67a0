#include "views/events/cursor.h"

#include "views/base/companion.h"
#include "views/base/event-search.h"
#include "views/base/request-runner.h"
#include "views/events/move.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* A key that is held down must not run on for long after it is let go. */
#define MAX_WAITING_STEPS 8

struct _TlEventCursor
{
  GObject parent_instance;

  TlDocument *document;
  guint64 ordinal;
  gboolean is_from_rows;
  gboolean is_selecting; /* The axis's change is our own. */

  GQueue waiting; /* TlMove */
  TlRequestRunner runner;
};

G_DEFINE_FINAL_TYPE (TlEventCursor, tl_event_cursor, G_TYPE_OBJECT)

static guint moved_signal;

static void run_next (TlEventCursor *self);

static void
drop_waiting (TlEventCursor *self)
{
  g_queue_clear_full (&self->waiting, (GDestroyNotify) tl_move_free);
}

static void
abandon_moves (TlEventCursor *self)
{
  drop_waiting (self);
  tl_request_runner_cancel (&self->runner);
}

static void
arrive (TlEventCursor *self, TlMove *move)
{
  TlAxis *axis = tl_document_get_axis (self->document);
  TlTime time = move->place.range.begin;

  self->is_selecting = TRUE;
  if (move->place.thread != TL_THREAD_NONE)
    tl_document_select_thread (self->document, move->place.thread);
  tl_axis_select (axis, move->anchor_time, time);
  tl_axis_reveal (axis, time);
  tl_document_set_details (self->document, g_steal_pointer (&move->details));
  self->is_selecting = FALSE;

  self->ordinal = move->ordinal;
  self->is_from_rows = move->kind == TL_MOVE_TO_ROW;
  g_signal_emit (self, moved_signal, 0);
}

static const char *
describe_outcome (const TlMove *move)
{
  gboolean is_forward = move->direction == TL_FORWARD;

  if (move->outcome == TL_MOVE_WENT_ROUND)
    return is_forward ? _ ("No later match: back at the first")
                      : _ ("No earlier match: at the last");
  if (move->outcome != TL_MOVE_NOT_FOUND)
    return NULL;
  if (move->kind == TL_MOVE_IN_THREAD)
    return is_forward ? _ ("The thread has no later event") : _ ("The thread has no earlier event");
  return move->kind == TL_MOVE_TO_MATCH ? _ ("No event matches") : _ ("The event cannot be read");
}

static void
on_moved (gpointer owner, gpointer request, gboolean is_cancelled)
{
  TlEventCursor *self = owner;
  g_autoptr (TlMove) move = request;

  if (!is_cancelled)
    {
      if (move->details)
        arrive (self, move);
      if (describe_outcome (move))
        tl_document_inform (self->document, "%s", describe_outcome (move));

      if (move->outcome == TL_MOVE_TOO_EARLY)
        {
          TlEventSearch *search = tl_event_search_get (self->document);
          gboolean is_stopped = tl_event_search_is_stopped (search);

          if (!is_stopped)
            g_queue_push_head (&self->waiting, g_steal_pointer (&move));
          /* The search's next change tries it again. */
          if (tl_event_search_is_running (search))
            return;
        }
    }
  run_next (self);
}

static TlTime
choose_start (TlAxis *axis, TlDirection direction)
{
  TlRange visible = tl_axis_get_visible (axis);

  if (tl_axis_get_t1 (axis) != TL_TIME_NONE)
    return tl_axis_get_t1 (axis);
  return direction == TL_FORWARD ? visible.begin - 1 : visible.end + 1;
}

static void
run_next (TlEventCursor *self)
{
  if (self->runner.running || g_queue_is_empty (&self->waiting))
    return;

  TlMove *move = g_queue_pop_head (&self->waiting);

  move->from_ordinal = self->ordinal;
  move->from_time = choose_start (tl_document_get_axis (self->document), move->direction);
  tl_request_runner_start (&self->runner, move);
}

static void
enqueue (TlEventCursor *self, TlMove *move)
{
  if (self->waiting.length < MAX_WAITING_STEPS)
    g_queue_push_tail (&self->waiting, move);
  else
    tl_move_free (move);
  run_next (self);
}

static void
on_selection_changed (TlEventCursor *self)
{
  if (self->is_selecting)
    return;

  abandon_moves (self);
  self->ordinal = TL_ORDINAL_UNKNOWN;
  self->is_from_rows = FALSE;
  g_signal_emit (self, moved_signal, 0);
}

static void
on_search_changed (TlEventCursor *self, TlEventSearch *search)
{
  const TlMove *move =
      self->runner.running ? self->runner.running : g_queue_peek_head (&self->waiting);

  if (move && move->kind == TL_MOVE_TO_MATCH &&
      (move->list != tl_event_search_get_matches (search) || tl_event_search_is_stopped (search)))
    abandon_moves (self);
  run_next (self);
}

static void
tl_event_cursor_dispose (GObject *object)
{
  abandon_moves (TL_EVENT_CURSOR (object));
  G_OBJECT_CLASS (tl_event_cursor_parent_class)->dispose (object);
}

static void
tl_event_cursor_class_init (TlEventCursorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_event_cursor_dispose;
  moved_signal = g_signal_new ("moved", TL_TYPE_EVENT_CURSOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
tl_event_cursor_init (TlEventCursor *self)
{
  static const TlRequestFuncs funcs = { tl_move_run, on_moved, (GDestroyNotify) tl_move_free };

  self->runner = (TlRequestRunner){ self, &funcs };
  self->ordinal = TL_ORDINAL_UNKNOWN;
}

static void
attach (gpointer companion, TlDocument *document)
{
  TlEventCursor *self = companion;

  self->document = document;
  tl_connect_swapped (tl_document_get_axis (document), "selection-changed", on_selection_changed,
                      self);
  tl_connect_swapped (tl_event_search_get (document), "changed", on_search_changed, self);
}

TlEventCursor *
tl_event_cursor_get (TlDocument *document)
{
  return tl_document_get_companion (document, TL_TYPE_EVENT_CURSOR, attach);
}

guint64
tl_event_cursor_get_ordinal (TlEventCursor *self)
{
  return self->ordinal;
}

gboolean
tl_event_cursor_is_from_rows (TlEventCursor *self)
{
  return self->is_from_rows;
}

gboolean
tl_event_cursor_is_moving (TlEventCursor *self)
{
  return self->runner.running || !g_queue_is_empty (&self->waiting);
}

void
tl_event_cursor_select_rows (TlEventCursor *self, TlEventList *list, guint64 anchor_row,
                             guint64 row)
{
  TlMove *move = tl_move_new (TL_MOVE_TO_ROW, tl_document_get_model (self->document), list);

  move->anchor_row = anchor_row;
  move->row = row;

  /* A row that is being read may finish, or a held key would show none until it is let go. */
  drop_waiting (self);
  if (self->runner.running && ((TlMove *) self->runner.running)->kind != TL_MOVE_TO_ROW)
    abandon_moves (self);
  enqueue (self, move);
}

void
tl_event_cursor_step_thread (TlEventCursor *self, TlThreadId thread, TlDirection direction)
{
  if (thread == TL_THREAD_NONE)
    {
      tl_document_inform (self->document, "%s", _ ("Select a thread first"));
      return;
    }

  TlMove *move = tl_move_new (TL_MOVE_IN_THREAD, tl_document_get_model (self->document), NULL);

  move->thread = thread;
  move->direction = direction;
  enqueue (self, move);
}

void
tl_event_cursor_step_match (TlEventCursor *self, TlDirection direction)
{
  TlEventSearch *search = tl_event_search_get (self->document);
  TlEventList *matches = tl_event_search_get_matches (search);

  g_return_if_fail (matches != NULL);

  TlMove *move = tl_move_new (TL_MOVE_TO_MATCH, tl_document_get_model (self->document), matches);

  move->direction = direction;
  tl_event_search_resume (search);
  enqueue (self, move);
}
