/* Flame Chart: each thread's calls over time. */
#include "views/calls/describe.h"
#include "views/calls/missing.h"
#include "views/calls/symbols-bar.h"
#include "views/flame-chart/call-inquiry.h"
#include "views/flame-chart/stack-rows.h"
#include "views/kernel/explain.h"
#include "views/kernel/styles.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TL_TYPE_FLAME_CHART_VIEW (tl_flame_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (TlFlameChartView, tl_flame_chart_view, TL, FLAME_CHART_VIEW, TlTimelineView)

struct _TlFlameChartView
{
  TlTimelineView parent_instance;

  TlStacks *stacks;
  TlQuery *query;
  TlQuery *inquiry;

  TlTarget awaited; /* To reveal once the query ends. */
  char *awaited_text;
  gboolean is_awaiting;
};

G_DEFINE_FINAL_TYPE (TlFlameChartView, tl_flame_chart_view, TL_TYPE_TIMELINE_VIEW)

static void
tl_flame_chart_view_fill (TlTimelineView *base, TlRowTree *tree)
{
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (base);

  if (self->stacks != NULL)
    tl_stack_rows_fill (self->stacks, tree);
  else
    tl_show_reading_calls (TL_VIEW (self));
  if (self->stacks != NULL && tl_row_tree_get_n_nodes (tree) == 0)
    tl_show_missing_calls (TL_VIEW (self));
}

static void
update_dimming (TlFlameChartView *self)
{
  TlTimelineView *base = TL_TIMELINE_VIEW (self);
  g_autoptr (TlFilter) filter =
      tl_document_dup_parsed_filter (tl_view_get_document (TL_VIEW (self)));

  if (self->stacks != NULL)
    tl_stack_rows_dim (self->stacks, tl_timeline_view_get_scene (base)->highlight, filter);
}

/* Selecting calls */

static void
inquire_about (TlFlameChartView *self, TlTime time)
{
  TlTimeline *timeline = tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (self));
  TlInterval call;
  TlRow row;

  if (tl_timeline_get_selected (timeline, &row) != TL_ROW_INDEX_NONE &&
      row.style == &tl_call_style && tl_row_find (&row, time, &call))
    tl_call_inquiry_start (self->inquiry, TL_VIEW (self), &row, &call);
}

/* An answer must not replace details that are newer than its question. */
static void
on_details_changed (TlFlameChartView *self)
{
  tl_query_cancel (self->inquiry);
}

static void
show_thread (TlFlameChartView *self, TlThreadId thread)
{
  for (TlTaskId id = 0; thread != TL_THREAD_NONE && id < self->stacks->calls->tasks->len; id++)
    if (tl_call_catalog_get_task (self->stacks->calls, id)->thread == thread &&
        tl_timeline_view_show_row (TL_TIMELINE_VIEW (self), tl_stack_rows_get_key (id, 0)))
      return;
}

static void
show_target (TlFlameChartView *self, const TlTarget *target)
{
  TlTaskId task = 0;
  const char *name = tl_call_target_parse (target, &task);
  guint depth = 0;

  if (name == NULL)
    {
      show_thread (self, target->thread);
      return;
    }

  gboolean is_found = tl_stacks_find_call (self->stacks, task, name, target->range, &depth);

  if (tl_timeline_view_show_row (TL_TIMELINE_VIEW (self), tl_stack_rows_get_key (task, depth)) &&
      is_found)
    inquire_about (self, target->range.begin);
}

static void
tl_flame_chart_view_reveal (TlView *view, const TlTarget *target)
{
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (view);

  self->is_awaiting = tl_query_is_running (self->query);
  if (!self->is_awaiting)
    {
      show_target (self, target);
      return;
    }
  g_free (self->awaited_text);
  self->awaited = *target;
  self->awaited.view = NULL;
  self->awaited.text = self->awaited_text = g_strdup (target->text);
}

static void
tl_flame_chart_view_pick (TlTimelineView *base, const TlRow *row, const TlInterval *interval)
{
  if (row->style == &tl_call_style && interval != NULL)
    tl_call_inquiry_start (TL_FLAME_CHART_VIEW (base)->inquiry, TL_VIEW (base), row, interval);
}

/* At a selected time, Why? is about the whole call there, not only about what the kernel did. */
static void
explain (TlView *view)
{
  TlDocument *document = tl_view_get_document (view);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));
  TlRow row;

  if (tl_timeline_get_selected (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)), &row) ==
      TL_ROW_INDEX_NONE)
    {
      tl_explain_thread (document, catalog, tl_document_get_thread (document));
      return;
    }

  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, row.thread);

  if (thread == NULL || thread->row == TL_ROW_NONE)
    {
      tl_document_inform (document, "%s", _ ("Why? needs a thread that a kernel trace shows too"));
      return;
    }

  tl_stack_rows_select_call (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)));
  tl_explain_thread (document, catalog, row.thread);
}

/* Keeping up with the model */

static gpointer
copy_stacks (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_stacks_new (model);
}

/* A tracer can start long before its program, whose calls would then be a sliver at one end. */
static void
frame_calls (TlFlameChartView *self)
{
  TlAxis *axis = tl_view_get_axis (TL_VIEW (self));
  TlRange extent = tl_stacks_get_extent (self->stacks);

  if (self->stacks->kernel->n_cpus == 0 && tl_axis_shows_all (axis) &&
      !tl_range_is_empty (extent) &&
      tl_range_length (extent) < tl_range_length (tl_axis_get_bounds (axis)) / 2)
    tl_axis_set_visible (axis, extent);
}

static void
take_stacks (TlView *view, gpointer result)
{
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (view);
  g_autoptr (TlStacks) before = self->stacks; /* The old rows point to it. */

  self->stacks = result;
  update_dimming (self);
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  if (self->stacks->kernel->is_complete && (before == NULL || !before->kernel->is_complete))
    frame_calls (self);
  tl_symbols_bar_update (view);
  if (self->is_awaiting)
    show_target (self, &self->awaited);
  self->is_awaiting = FALSE;
}

static void
tl_flame_chart_view_refresh (TlView *view, TlChanges changes)
{
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (view);

  if (changes & TL_CHANGE_FILTER)
    update_dimming (self);
  if (changes & TL_CHANGE_MODEL && !tl_query_postpone (self->query))
    tl_query_start (self->query, NULL);
  TL_VIEW_CLASS (tl_flame_chart_view_parent_class)->refresh (view, changes);
}

static void
tl_flame_chart_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { copy_stacks, take_stacks, NULL,
                                      (GDestroyNotify) tl_stacks_unref };
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_flame_chart_view_parent_class)->constructed (object);
  self->query = tl_query_new (view, &funcs);
  self->inquiry = tl_call_inquiry_new (view);
  tl_symbols_bar_add (view);
  tl_connect_swapped (tl_view_get_document (view), "details-changed", on_details_changed, self);
}

static void
tl_flame_chart_view_finalize (GObject *object)
{
  TlFlameChartView *self = TL_FLAME_CHART_VIEW (object);

  g_clear_pointer (&self->stacks, tl_stacks_unref);
  g_free (self->awaited_text);
  G_OBJECT_CLASS (tl_flame_chart_view_parent_class)->finalize (object);
}

static void
tl_flame_chart_view_class_init (TlFlameChartViewClass *klass)
{
  static const TlRowStyle *const legend[] = { &tl_call_style, &tl_thread_style, NULL };

  G_OBJECT_CLASS (klass)->constructed = tl_flame_chart_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_flame_chart_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_flame_chart_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_flame_chart_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = tl_stack_columns;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_flame_chart_view_fill;
  TL_TIMELINE_VIEW_CLASS (klass)->pick = tl_flame_chart_view_pick;
}

static void
tl_flame_chart_view_init (TlFlameChartView *self)
{
}

/* A trace of calls can also have only marks or counters. */
static gboolean
has_data (TlModel *model)
{
  return tl_calls_get_n_tasks (model) > 0;
}

static const TlCommand commands[] = { TL_WHY_COMMAND (explain), TL_SYMBOLS_COMMAND, { NULL } };

const TlViewInfo tl_flame_chart_view_info = {
  .id = "flame-chart",
  .title = N_ ("Flame Chart"),
  .summary = N_ ("Which functions each thread was in, over time"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_flame_chart_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands, commands },
  .has_data = has_data,
};
