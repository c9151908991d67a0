/* Control Flow: what each thread was doing. */
#include "views/base/query.h"
#include "views/control-flow/activity.h"
#include "views/control-flow/added-rows.h"
#include "views/control-flow/switches.h"
#include "views/control-flow/thread-chooser.h"
#include "views/control-flow/wakers.h"
#include "views/events/cursor.h"
#include "views/kernel/dimming.h"
#include "views/kernel/explain.h"
#include "views/kernel/missing.h"
#include "views/timeline/widget/timeline-view.h"

#include <glib/gi18n.h>

#define TL_TYPE_CONTROL_FLOW_VIEW (tl_control_flow_view_get_type ())
G_DECLARE_FINAL_TYPE (TlControlFlowView, tl_control_flow_view, TL, CONTROL_FLOW_VIEW,
                      TlTimelineView)

struct _TlControlFlowView
{
  TlTimelineView parent_instance;

  TlCatalog *catalog;
  TlThreadRows *rows;
  GBytes *unchosen;
  GBytes *dull;
  TlQuery *dull_query;
  GArray *waker_trail;
};

G_DEFINE_FINAL_TYPE (TlControlFlowView, tl_control_flow_view, TL_TYPE_TIMELINE_VIEW)

static TlTimeline *
get_timeline (TlView *view)
{
  return tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view));
}

static void
tl_control_flow_view_fill (TlTimelineView *base, TlRowTree *tree)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (base);
  TlScene *scene = tl_timeline_view_get_scene (base);
  TlThreadLayout layout = {
    .sorted_column = scene->sorted_column,
    .is_descending = scene->is_descending,
    .is_flat = tl_view_get_toggle (TL_VIEW (self), "flat"),
    .has_priorities = tl_view_get_toggle (TL_VIEW (self), "priorities"),
    .is_growing = tl_document_is_loading (tl_view_get_document (TL_VIEW (self))),
    .unchosen = self->unchosen,
    .out_of_range = self->dull,
  };

  if (self->rows != NULL)
    tl_thread_rows_fill (self->rows, tree, &layout);
  tl_added_rows_fill (tl_added_rows_get (tl_view_get_document (TL_VIEW (self))), tree);
  if (tl_row_tree_get_n_nodes (tree) == 0)
    tl_show_missing_kernel_events (TL_VIEW (self), _ ("No threads"));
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

static void
draw_overlay (TlScene *scene, TlCanvas *canvas, gpointer data)
{
  TlControlFlowView *self = data;

  if (self->rows == NULL)
    return;
  if (tl_view_get_toggle (data, "migrations"))
    tl_draw_migrations (scene, canvas, self->catalog);
  if (tl_view_get_toggle (data, "arrows"))
    tl_draw_switches (scene, canvas, self->rows);
  tl_draw_waker (scene, canvas, self->rows, tl_view_get_document (data));
}

/* Hiding threads */

static void
take_dull_threads (TlView *view, gpointer dull)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  g_autoptr (GBytes) before = self->dull;

  self->dull = dull;
  if (before != dull && (before == NULL || dull == NULL || !g_bytes_equal (before, dull)))
    tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
}

static void
find_dull_threads (TlView *view, gboolean is_on)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  gboolean only_active = tl_view_get_toggle (view, "only-active");

  if (self->catalog == NULL || (!only_active && !tl_view_get_toggle (view, "hide-empty")))
    {
      tl_query_cancel (self->dull_query);
      take_dull_threads (view, NULL);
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
static void
show_thread (TlControlFlowView *self, TlThreadId thread)
{
  TlView *view = TL_VIEW (self);

  if (tl_thread_set_has (self->unchosen, thread))
    {
      gsize size;
      guint8 *bytes = g_bytes_unref_to_data (self->unchosen, &size);

      bytes[thread] = FALSE;
      self->unchosen = g_bytes_new_take (bytes, size);
      tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
    }
  if (tl_thread_set_has (self->dull, thread))
    {
      tl_view_set_toggle (view, "only-active", FALSE);
      tl_view_set_toggle (view, "hide-empty", FALSE);
    }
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
      show_thread (self, stay.payload.detail);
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

  show_thread (TL_CONTROL_FLOW_VIEW (view), target.thread);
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

  tl_explain_thread (document, TL_CONTROL_FLOW_VIEW (view)->catalog,
                     tl_document_get_thread (document));
}

static void
sort_by (TlView *view, int column)
{
  tl_timeline_sort_by (get_timeline (view), column);
}

/* The view */

static void
follow_selected_thread (TlView *view)
{
  TlThreadId thread = tl_document_get_thread (tl_view_get_document (view));
  TlRow row = { 0 };

  tl_timeline_get_selected (get_timeline (view), &row);
  if (row.thread != thread)
    tl_timeline_select (get_timeline (view),
                        tl_thread_rows_get_index (TL_CONTROL_FLOW_VIEW (view)->rows, thread));
}

static void
tl_control_flow_view_refresh (TlView *view, TlChanges changes)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  TlTimelineView *base = TL_TIMELINE_VIEW (view);

  if (changes & TL_CHANGE_MODEL)
    {
      g_clear_pointer (&self->rows, tl_thread_rows_free);
      g_clear_pointer (&self->catalog, tl_catalog_unref);
      self->catalog = tl_model_ref_catalog (tl_view_get_model (view));
      self->rows = tl_thread_rows_new (self->catalog);
    }
  TL_VIEW_CLASS (tl_control_flow_view_parent_class)->refresh (view, changes);

  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    find_dull_threads (view, TRUE);
  if (changes & TL_CHANGE_THREAD)
    follow_selected_thread (view);
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_FILTER))
    {
      g_autoptr (TlFilter) filter = tl_document_dup_parsed_filter (tl_view_get_document (view));

      tl_dim_kernel_rows (tl_timeline_view_get_scene (base)->highlight, self->catalog, filter,
                          TL_THREAD_NONE);
    }
}

static void
tl_control_flow_view_reveal (TlView *view, const TlTarget *target)
{
  if (target->thread != TL_THREAD_NONE)
    show_thread (TL_CONTROL_FLOW_VIEW (view), target->thread);
}

static void
tl_control_flow_view_constructed (GObject *object)
{
  static const TlQueryFuncs dull_funcs = {
    tl_find_dull_threads,
    take_dull_threads,
    tl_dull_request_free,
    (GDestroyNotify) g_bytes_unref,
  };
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (object);

  G_OBJECT_CLASS (tl_control_flow_view_parent_class)->constructed (object);

  TlScene *scene = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self));

  scene->sorted_column = TL_THREAD_COLUMN_BUSIEST;
  scene->overlay = draw_overlay;
  scene->overlay_data = self;
  g_signal_connect_object (tl_added_rows_get (tl_view_get_document (TL_VIEW (self))), "changed",
                           G_CALLBACK (tl_timeline_view_refill), self, G_CONNECT_SWAPPED);
  self->dull_query = tl_query_new (TL_VIEW (self), &dull_funcs);
}

static void
tl_control_flow_view_finalize (GObject *object)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (object);

  g_clear_pointer (&self->rows, tl_thread_rows_free);
  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_clear_pointer (&self->unchosen, g_bytes_unref);
  g_clear_pointer (&self->dull, g_bytes_unref);
  g_array_unref (self->waker_trail);
  G_OBJECT_CLASS (tl_control_flow_view_parent_class)->finalize (object);
}

static void
tl_control_flow_view_class_init (TlControlFlowViewClass *klass)
{
  static const TlRowStyle *const legend[] = { &tl_thread_style, NULL };

  G_OBJECT_CLASS (klass)->constructed = tl_control_flow_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_control_flow_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_control_flow_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_control_flow_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = tl_thread_columns;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->marks = tl_switch_marks;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_control_flow_view_fill;
}

static void
tl_control_flow_view_init (TlControlFlowView *self)
{
  self->waker_trail = g_array_new (FALSE, FALSE, sizeof (TlTarget));
}

#define GROUP TL_COMMAND_STARTS_GROUP
#define MENU TL_COMMAND_IN_MENU
#define ON TL_COMMAND_STARTS_ON
#define SORT N_ ("Sort")

static const TlCommand commands[] = {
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
    "o", NULL, find_dull_threads },
  { "hide-empty", NULL, N_ ("Hide Empty Rows"), NULL, "h", NULL, find_dull_threads, MENU },
  { "flat", NULL, N_ ("Flat List by Process"), NULL, NULL, NULL, refill, MENU },
  { "priorities", NULL, N_ ("Priority Rows"), NULL, NULL, NULL, refill, MENU },
  { "migrations", NULL, N_ ("Migration Marks"), NULL, "m", NULL, redraw, MENU | ON },

  TL_WHY_COMMAND (explain),
  { "go-to-waker", NULL, N_ ("Go to Waker"), NULL, "k", go_to_waker, NULL, MENU },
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

const TlViewInfo tl_control_flow_view_info = {
  .id = "control-flow",
  .title = N_ ("Control Flow"),
  .summary = N_ ("What each thread was doing"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_control_flow_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands, commands },
  .events = TL_KERNEL_VIEW_EVENTS,
  .has_data = tl_model_has_cpus,
};
