/* Control Flow: what each thread was doing. */
#include "views/control-flow/activity.h"
#include "views/control-flow/added-rows.h"
#include "views/control-flow/control-flow-private.h"
#include "views/control-flow/cpu-strip.h"
#include "views/control-flow/event-rows.h"
#include "views/control-flow/row-keys.h"
#include "views/control-flow/switches.h"
#include "views/control-flow/wakers.h"
#include "views/flame-chart/stack-rows.h"
#include "views/kernel/dimming.h"
#include "views/kernel/missing.h"

#include <glib/gi18n.h>

#define GUTTER_FRACTION 0.27
#define MIN_GUTTER 265
#define MAX_GUTTER 430

G_DEFINE_FINAL_TYPE (TlControlFlowView, tl_control_flow_view, TL_TYPE_TIMELINE_VIEW)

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
    /* A search keeps all that is under a match, so it needs the whole tree. */
    .asleep = tl_row_tree_is_searched (tree) ? NULL : tl_sleepers_get (self->sleepers),
    .parts = self->parts,
  };

  if (self->catalog == NULL)
    return;

  tl_fold_sums_reset (self->sums, self->catalog, self->events);
  tl_added_rows_fill (tl_added_rows_get (tl_view_get_document (TL_VIEW (self))), tree);
  scene->empty_columns = tl_thread_rows_find_empty_columns (self->rows);
  if (self->catalog->n_cpus > 0)
    {
      tl_timeline_view_set_legend (base, TL_TIMELINE_VIEW_GET_CLASS (base)->legend);
      tl_cpu_strip_fill (self->catalog, tree);
      tl_thread_rows_fill (self->rows, tree, &layout);
    }
  else if (self->events != NULL)
    tl_event_rows_fill (self->events, self->catalog, tree, &layout);
  tl_thread_parts_read (self->parts);
  tl_control_flow_enable_kernel_commands (TL_VIEW (self),
                                          self->catalog->n_cpus > 0 || self->events == NULL);

  if (tl_row_tree_get_n_nodes (tree) > 0)
    return;
  if (tl_query_is_running (self->events_query))
    tl_view_show_empty (TL_VIEW (self), _ ("Sorting the events by thread…"), "", NULL);
  else
    tl_show_missing_kernel_events (TL_VIEW (self), _ ("No threads"));
}

static void
draw_overlay (TlScene *scene, TlCanvas *canvas, gpointer data)
{
  TlControlFlowView *self = data;

  tl_guests_draw_scales (self->guests, canvas);
  if (self->rows == NULL)
    return;
  if (tl_view_get_toggle (data, "migrations"))
    tl_draw_migrations (scene, canvas, self->catalog);
  if (tl_view_get_toggle (data, "arrows"))
    tl_draw_switches (scene, canvas, self->rows);
  tl_draw_waker (scene, canvas, self->rows, tl_view_get_document (data));
}

/* Without a kernel trace */

static gpointer
list_events (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_thread_events_new (model, cancellable, error);
}

static void
take_events (TlView *view, gpointer events)
{
  static const TlRowStyle *const legend[] = { &tl_event_row_style, NULL };
  g_autoptr (TlThreadEvents) before G_GNUC_UNUSED = TL_CONTROL_FLOW_VIEW (view)->events;

  TL_CONTROL_FLOW_VIEW (view)->events = events;
  if (TL_CONTROL_FLOW_VIEW (view)->catalog->n_cpus == 0)
    tl_timeline_view_set_legend (TL_TIMELINE_VIEW (view), legend);
  tl_timeline_view_refill (TL_TIMELINE_VIEW (view));
}

/* Until a trace is loaded, it may yet show a CPU. */
static void
read_events (TlControlFlowView *self)
{
  TlModel *model = self->catalog->model;
  gboolean is_due = tl_traceset_is_live (tl_model_get_traceset (model))
                        ? !tl_query_postpone (self->events_query)
                        : self->events == NULL && !tl_query_is_running (self->events_query) &&
                              !tl_document_is_loading (tl_view_get_document (TL_VIEW (self)));

  if (is_due && self->catalog->n_cpus == 0 && tl_model_get_n_events (model) > 0)
    tl_query_start (self->events_query, NULL);
}

/* The view */

static void
follow_selected_thread (TlView *view)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);
  TlThreadId thread = tl_document_get_thread (tl_view_get_document (view));
  TlRow row = { 0 };

  tl_timeline_get_selected (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)), &row);
  if (row.thread == thread || (row.style == &tl_occupant_style && row.flags & TL_ROW_IS_PINNED))
    return;

  tl_sleepers_wake (self->sleepers, thread);
  if (tl_thread_rows_get_index (self->rows, thread) == TL_ROW_INDEX_NONE)
    tl_row_tree_expose (
        tl_timeline_get_scene (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)))->rows,
        thread);
  tl_timeline_select (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)),
                      tl_thread_rows_get_index (self->rows, thread));
}

/* Returns: (transfer none) (nullable): what the rows of calls are made from. */
static TlStacks *
find_stacks (TlControlFlowView *self)
{
  TlStacks *stacks = tl_thread_parts_get_stacks (self->parts);

  return stacks ? stacks : tl_guests_find_stacks (self->guests);
}

static void
apply_filter (TlControlFlowView *self)
{
  TlHighlight *highlight = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self))->highlight;
  g_autoptr (TlFilter) filter =
      tl_document_dup_parsed_filter (tl_view_get_document (TL_VIEW (self)));
  TlStacks *stacks = find_stacks (self);
  TlSpanLanes *lanes = tl_thread_parts_get_span_lanes (self->parts);

  self->marked_stacks = stacks;
  self->marked_lanes = lanes;
  tl_dim_kernel_rows (highlight, self->catalog, filter, TL_THREAD_NONE);
  if (stacks != NULL && tl_highlight_has_filter (highlight))
    tl_highlight_add_matcher (highlight, &tl_call_matcher, tl_stacks_ref (stacks));
  if (lanes != NULL && tl_highlight_has_filter (highlight))
    tl_highlight_add_matcher (highlight, &tl_span_matcher, tl_span_lanes_ref (lanes));
}

static void
on_rows_changed (TlControlFlowView *self)
{
  if (self->catalog != NULL && (find_stacks (self) != self->marked_stacks ||
                                tl_thread_parts_get_span_lanes (self->parts) != self->marked_lanes))
    apply_filter (self);
}

static void
tl_control_flow_view_refresh (TlView *view, TlChanges changes)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (view);

  if (changes & TL_CHANGE_RANGE)
    tl_sleepers_follow_range (self->sleepers, FALSE);
  if (changes & TL_CHANGE_MODEL)
    {
      g_clear_pointer (&self->rows, tl_thread_rows_free);
      g_clear_pointer (&self->catalog, tl_catalog_unref);
      self->catalog = tl_model_ref_catalog (tl_view_get_model (view));
      self->rows = tl_thread_rows_new (self->catalog);
      tl_sleepers_set_catalog (self->sleepers, self->catalog);
      tl_thread_parts_expire (self->parts);
      read_events (self);
    }
  TL_VIEW_CLASS (tl_control_flow_view_parent_class)->refresh (view, changes);

  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_RANGE))
    tl_control_flow_find_dull_threads (view, TRUE);
  if (changes & TL_CHANGE_THREAD)
    follow_selected_thread (view);
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_FILTER))
    apply_filter (self);
}

static void
tl_control_flow_view_reveal (TlView *view, const TlTarget *target)
{
  TlTimelineView *base = TL_TIMELINE_VIEW (view);

  if (target->thread != TL_THREAD_NONE)
    tl_control_flow_show_thread (TL_CONTROL_FLOW_VIEW (view), target->thread);
  else if (target->cpu != TL_CPU_ID_NONE)
    tl_timeline_view_show_row (base, tl_control_flow_key (TL_KEY_CPU, target->cpu));
  else if (target->text != NULL)
    tl_timeline_view_show_row (base, tl_added_row_get_key (target->text));

  /* With a thread, the text is a function that it was in. */
  if (target->thread != TL_THREAD_NONE && target->text != NULL)
    tl_row_tree_set_folded (tl_timeline_view_get_scene (base)->rows, target->thread, FALSE);
  if (tl_target_has_range (target))
    tl_sleepers_follow_range (TL_CONTROL_FLOW_VIEW (view)->sleepers, TRUE);
}

static void
tl_control_flow_view_pick (TlTimelineView *base, const TlRow *row, const TlInterval *interval)
{
  tl_guests_pick (TL_CONTROL_FLOW_VIEW (base)->guests, row, interval);
}

static gboolean
fit_gutter (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (widget);
  TlAxis *axis = tl_view_get_axis (TL_VIEW (self));
  int gutter =
      CLAMP (gtk_widget_get_allocated_width (widget) * GUTTER_FRACTION, MIN_GUTTER, MAX_GUTTER);

  if (tl_axis_get_gutter (axis) == self->gutter && gutter != self->gutter)
    {
      self->gutter = gutter;
      tl_axis_set_gutter (axis, gutter);
    }
  return G_SOURCE_REMOVE;
}

/* The gutter resizes the overview, which GTK would overlook during an allocation. */
static void
on_allocated (GtkWidget *widget)
{
  gtk_widget_add_tick_callback (widget, fit_gutter, NULL, NULL);
}

static void
tl_control_flow_view_constructed (GObject *object)
{
  static const TlQueryFuncs dull_funcs = {
    tl_find_dull_threads,
    tl_control_flow_take_dull_threads,
    tl_dull_request_free,
    (GDestroyNotify) g_bytes_unref,
  };
  static const TlQueryFuncs events_funcs = { list_events, take_events, NULL,
                                             (GDestroyNotify) tl_thread_events_unref };
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (object);

  G_OBJECT_CLASS (tl_control_flow_view_parent_class)->constructed (object);

  TlScene *scene = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self));

  scene->sorted_column = TL_THREAD_COLUMN_BUSIEST;
  scene->overlay = draw_overlay;
  scene->overlay_data = self;
  g_signal_connect_object (tl_added_rows_get (tl_view_get_document (TL_VIEW (self))), "changed",
                           G_CALLBACK (tl_timeline_view_refill), self, G_CONNECT_SWAPPED);
  self->dull_query = tl_query_new (TL_VIEW (self), &dull_funcs);
  self->events_query = tl_query_new (TL_VIEW (self), &events_funcs);
  self->parts = tl_thread_parts_new (TL_TIMELINE_VIEW (self));
  self->sleepers = tl_sleepers_new (TL_TIMELINE_VIEW (self));
  self->sums = tl_fold_sums_new (TL_TIMELINE_VIEW (self));
  self->guests = tl_guests_new (TL_TIMELINE_VIEW (self));
  g_signal_connect_object (scene->rows, "changed", G_CALLBACK (on_rows_changed), self,
                           G_CONNECT_SWAPPED);
  self->gutter = tl_axis_get_gutter (scene->axis);
  g_signal_connect (self, "size-allocate", G_CALLBACK (on_allocated), NULL);
}

static void
tl_control_flow_view_finalize (GObject *object)
{
  TlControlFlowView *self = TL_CONTROL_FLOW_VIEW (object);

  g_clear_pointer (&self->rows, tl_thread_rows_free);
  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_clear_pointer (&self->events, tl_thread_events_unref);
  g_clear_pointer (&self->unchosen, g_bytes_unref);
  g_clear_pointer (&self->dull, g_bytes_unref);
  g_array_unref (self->waker_trail);
  G_OBJECT_CLASS (tl_control_flow_view_parent_class)->finalize (object);
}

static void
tl_control_flow_view_class_init (TlControlFlowViewClass *klass)
{
  static const TlRowStyle *const legend[] = { &tl_thread_style, &tl_cpu_style, NULL };

  G_OBJECT_CLASS (klass)->constructed = tl_control_flow_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_control_flow_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_control_flow_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_control_flow_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = tl_thread_columns;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->marks = tl_switch_marks;
  TL_TIMELINE_VIEW_CLASS (klass)->pick = tl_control_flow_view_pick;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_control_flow_view_fill;
}

static void
tl_control_flow_view_init (TlControlFlowView *self)
{
  self->waker_trail = g_array_new (FALSE, FALSE, sizeof (TlTarget));
}

/* A trace of calls alone opens on the Flame Chart. */
static gboolean
has_data (TlModel *model)
{
  return tl_model_has_cpus (model) ||
         (tl_model_get_n_events (model) > 0 && tl_calls_get_n_tasks (model) == 0);
}

const TlViewInfo tl_control_flow_view_info = {
  .id = "control-flow",
  .title = N_ ("Control Flow"),
  .summary = N_ ("What each thread was doing"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_control_flow_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands, tl_control_flow_commands },
  .events = TL_KERNEL_VIEW_EVENTS,
  .has_data = has_data,
};
