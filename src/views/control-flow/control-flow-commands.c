/* The commands that only Control Flow has. */
#include "views/control-flow/added-rows.h"
#include "views/control-flow/control-flow-private.h"
#include "views/control-flow/switches.h"
#include "views/control-flow/thread-chooser.h"
#include "views/control-flow/wakers.h"
#include "views/events/cursor.h"
#include "views/flame-chart/stack-rows.h"
#include "views/kernel/explain.h"

#include <glib/gi18n.h>

static TlTimeline *
get_timeline (TlView *view)
{
  return tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view));
}

void
tl_control_flow_enable_kernel_commands (TlView *view, gboolean is_enabled)
{
  static const char *const names[] = {
    "arrows",      "follow-backward", "follow-forward", "previous-event",
    "next-event",  "choose-threads",  "only-active",    "hide-empty",
    "flat",        "priorities",      "migrations",     "explain",
    "go-to-waker", "back-from-waker", "sort-by-ptid",   "sort-by-birth",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    tl_view_set_command_enabled (view, names[i], is_enabled);
}

static void
refill (TlView *view, gboolean is_on)
{
  tl_timeline_view_refill (TL_TIMELINE_VIEW (view));
}

static void
redraw (TlView *view, gboolean is_on)
{
  tl_timeline_redraw (get_timeline (view));
}

/* Hiding threads */

void
tl_control_flow_take_dull_threads (TlView *view, gpointer dull)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  g_autoptr (GBytes) before = self->dull;

  self->dull = dull;
  if (before != dull && (before == NULL || dull == NULL || !g_bytes_equal (before, dull)))
    tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
}

void
tl_control_flow_find_dull_threads (TlView *view, gboolean is_on)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  gboolean only_active = tl_view_get_toggle (view, "only-active");

  if (self->catalog == NULL || (!only_active && !tl_view_get_toggle (view, "hide-empty")))
    {
      tl_query_cancel (self->dull_query);
      tl_control_flow_take_dull_threads (view, NULL);
      return;
    }

  TlDullRequest request = { tl_catalog_ref (self->catalog),
                            tl_axis_get_visible (tl_view_get_axis (view)), only_active };

  tl_query_start (self->dull_query, g_memdup2 (&request, sizeof request));
}

static void
set_unchosen (TlView *view, GBytes *unchosen)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);

  g_clear_pointer (&self->unchosen, g_bytes_unref);
  self->unchosen = g_bytes_ref (unchosen);
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
}

static void
choose_threads (TlView *view)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);

  tl_choose_threads (view, self->catalog, self->unchosen, set_unchosen);
}

/* Undoes whatever hides the thread. */
void
tl_control_flow_show_thread (TlControlFlowView *self, TlThreadId thread)
{
  TlView *view = TL_VIEW (self);

  if (tl_thread_set_remove (&self->unchosen, thread))
    tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  if (tl_thread_set_has (self->dull, thread))
    {
      tl_view_set_toggle (view, "only-active", FALSE);
      tl_view_set_toggle (view, "hide-empty", FALSE);
    }
  tl_sleepers_wake (self->sleepers, thread);
  tl_timeline_view_show_row (TL_TIMELINE_VIEW (self), thread);
}

/* Following */

static void
follow_cpu (TlView *view, int direction)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  TlTimelineView *base = TL_TIMELINE_VIEW (view);
  TlTime time = tl_timeline_view_get_cursor (base, direction);
  TlInterval state, stay;
  TlRow row;

  if (!tl_timeline_view_require_row (base, &row))
    return;

  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, row.thread);

  if (thread == NULL || !tl_history_find (self->catalog->history, thread->row, time, &state) ||
      state.payload.state == TL_THREAD_ABSENT || state.payload.cpu == TL_CPU_ID_NONE)
    tl_document_inform (tl_view_get_document (view), "%s",
                        _ ("This thread has no CPU at that time"));
  else if (!tl_find_next_stay (self->catalog, state.payload.cpu, time, direction, &stay))
    tl_document_inform (tl_view_get_document (view), "%s",
                        direction > 0 ? _ ("No later thread on this CPU")
                                      : _ ("No earlier thread on this CPU"));
  else
    {
      tl_control_flow_show_thread (self, stay.payload.detail);
      tl_timeline_view_go_to (base, stay.range.begin);
    }
}

static void
step_event (TlView *view, int direction)
{
  TlRow row;

  if (tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), &row) && row.thread != TL_THREAD_NONE)
    tl_event_cursor_step_thread (tl_event_cursor_get (tl_view_get_document (view)), row.thread,
                                 direction);
}

static void
go_to (TlView *view, TlTarget target)
{
  if (target.thread == TL_THREAD_NONE)
    return;

  tl_control_flow_show_thread (TL_CONTROL_FLOW_VIEW (view), target.thread);
  tl_timeline_view_go_to (TL_TIMELINE_VIEW (view), target.range.begin);
}

static void
go_to_waker (TlView *view)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);

  go_to (view, tl_step_to_waker (tl_view_get_document (view), self->catalog, self->waker_trail));
}

static void
go_back_from_waker (TlView *view)
{
  go_to (view, tl_step_back_from_waker (tl_view_get_document (view),
                                        TL_CONTROL_FLOW_VIEW (view)->waker_trail));
}

static void
explain (TlView *view)
{
  TlDocument *document = tl_view_get_document (view);

  tl_stack_rows_select_call (get_timeline (view));
  tl_explain_thread (document, TL_CONTROL_FLOW_VIEW (view)->catalog,
                     tl_span_lanes_select (get_timeline (view), tl_document_get_thread (document)));
}

static void
sort_by (TlView *view, int column)
{
  tl_timeline_sort_by (get_timeline (view), column);
}

static void
remove_added_row (TlView *view)
{
  TlDocument *document = tl_view_get_document (view);
  TlRow row;

  if (tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), &row) &&
      !tl_added_rows_remove (tl_added_rows_get (document), row.data))
    tl_document_inform (document, "%s", _ ("Only a row that another view added can be removed"));
}

#define GROUP TL_COMMAND_STARTS_GROUP
#define MENU TL_COMMAND_IN_MENU
#define ON TL_COMMAND_STARTS_ON
#define SORT N_ ("Sort")

const TlCommand tl_control_flow_commands[] = {
  { "arrows", "tl-arrows-symbolic", N_ ("Arrows"), N_ ("Show Each CPU's Way from Thread to Thread"),
    "r", NULL, redraw, GROUP | ON },
  { "follow-backward", "tl-follow-backward-symbolic", N_ ("Follow CPU Backward"), NULL,
    "bracketleft", NULL, NULL, 0, NULL, follow_cpu, -1 },
  { "follow-forward", "tl-follow-forward-symbolic", N_ ("Follow CPU Forward"), NULL, "bracketright",
    NULL, NULL, 0, NULL, follow_cpu, 1 },

  { "previous-event", "tl-previous-event-symbolic", N_ ("Previous Event of Thread"), NULL,
    "<Control>Left", NULL, NULL, 0, NULL, step_event, TL_BACKWARD },
  { "next-event", "tl-next-event-symbolic", N_ ("Next Event of Thread"), NULL, "<Control>Right",
    NULL, NULL, 0, NULL, step_event, TL_FORWARD },

  { "choose-threads", "tl-filter-symbolic", N_ ("Choose Threads…"), NULL, "c", choose_threads, NULL,
    GROUP },
  { "only-active", NULL, N_ ("Active Only"), N_ ("Show Only Threads Active in the Visible Range"),
    "o", NULL, tl_control_flow_find_dull_threads },
  { "hide-empty", NULL, N_ ("Hide Empty Rows"), NULL, "h", NULL, tl_control_flow_find_dull_threads,
    MENU },
  { "flat", NULL, N_ ("Flat List by Process"), NULL, NULL, NULL, refill, MENU },
  { "remove-row", NULL, N_ ("Remove Added Row"), NULL, "Delete", remove_added_row, NULL, MENU },
  { "priorities", NULL, N_ ("Priority Rows"), NULL, NULL, NULL, refill, MENU },
  { "migrations", NULL, N_ ("Migration Marks"), NULL, "m", NULL, redraw, MENU | ON },

  TL_WHY_COMMAND (explain),
  { "go-to-waker", NULL, N_ ("Go to Waker"), NULL, "k", go_to_waker, NULL,
    MENU | TL_COMMAND_IN_CONTEXT },
  { "back-from-waker", NULL, N_ ("Back from Waker"), NULL, "j", go_back_from_waker, NULL, MENU },

  { "sort-by-cpu-time", NULL, N_ ("Sort by CPU Time"), NULL, NULL, NULL, NULL, MENU, SORT, sort_by,
    TL_THREAD_COLUMN_BUSIEST },
  { "sort-by-name", NULL, N_ ("Sort by Name"), NULL, NULL, NULL, NULL, MENU, SORT, sort_by,
    TL_THREAD_COLUMN_NAME },
  { "sort-by-tid", NULL, N_ ("Sort by TID"), NULL, NULL, NULL, NULL, MENU, SORT, sort_by,
    TL_THREAD_COLUMN_TID },
  { "sort-by-ptid", NULL, N_ ("Sort by PTID"), NULL, NULL, NULL, NULL, MENU, SORT, sort_by,
    TL_THREAD_COLUMN_PTID },
  { "sort-by-birth", NULL, N_ ("Sort by Birth"), NULL, NULL, NULL, NULL, MENU, SORT, sort_by,
    TL_THREAD_COLUMN_BIRTH },
  { NULL },
};
