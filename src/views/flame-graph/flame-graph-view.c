/* Flame Graph: calls merged by their path. */
#include "views/base/query-progress.h"
#include "views/calls/describe.h"
#include "views/calls/missing.h"
#include "views/calls/scope.h"
#include "views/calls/symbols-bar.h"
#include "views/flame-graph/graph-rows.h"
#include "views/flame-graph/search.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define GUTTER 250

G_DECLARE_FINAL_TYPE (TlFlameGraphView, tl_flame_graph_view, TL, FLAME_GRAPH_VIEW, TlTimelineView)

struct _TlFlameGraphView
{
  TlTimelineView parent_instance;

  TlGraph *graph;
  TlCallNodeId picked;
  TlQuery *query;

  GtkWidget *source;
  GPtrArray *sources; /* Those that it offers. */
  GtkWidget *grouping;
  GtkWidget *change_key; /* In its place during a comparison, which merges all threads. */
  GtkWidget *search;
  GtkWidget *share;
};

G_DEFINE_FINAL_TYPE (TlFlameGraphView, tl_flame_graph_view, TL_TYPE_TIMELINE_VIEW)

/* As in flame-graph-tools.ui. */
static const TlCallGrouping groupings[] = { TL_GROUP_BY_THREAD, TL_GROUP_BY_PROCESS, TL_GROUP_ALL };

static TlScene *
get_scene (TlFlameGraphView *self)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (self));
}

static TlTimeline *
get_timeline (TlFlameGraphView *self)
{
  return tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (self));
}

/* Boxes */

static void
set_picked (TlFlameGraphView *self, TlCallNodeId node)
{
  gboolean has_calls = node != TL_CALL_ROOT && self->graph->is_of_calls;

  self->picked = node;
  tl_view_set_command_enabled (TL_VIEW (self), "shortest", has_calls);
  tl_view_set_command_enabled (TL_VIEW (self), "longest", has_calls);
}

static void
tl_flame_graph_view_pick (TlTimelineView *base, const TlRow *row, const TlInterval *box)
{
  set_picked (TL_FLAME_GRAPH_VIEW (base), box ? box->payload.detail : TL_CALL_ROOT);
}

static void
tl_flame_graph_view_activate (TlTimelineView *base, const TlRow *row, const TlInterval *box)
{
  if (box != NULL)
    tl_axis_set_visible (tl_timeline_view_get_scene (base)->axis, box->range);
}

/* A place in a flame graph is no moment, so a click leaves no cursor. */
static void
on_clicked (TlFlameGraphView *self)
{
  TlAxis *axis = get_scene (self)->axis;

  if (self->picked != TL_CALL_ROOT)
    tl_axis_set_visible (axis, tl_flame_get_box (self->graph->flame, self->picked));
  tl_axis_clear_selection (axis);
}

static void
reveal_call (TlView *view, int which)
{
  TlFlameGraphView *self = TL_FLAME_GRAPH_VIEW (view);

  tl_reveal_call (tl_view_get_document (view), tl_graph_get_subject (self->graph, self->picked),
                  &tl_call_tree_get_node (self->graph->tree, self->picked)->stats, which);
}

/* Searching */

static void
update_search (TlFlameGraphView *self)
{
  const char *text = gtk_entry_get_text (GTK_ENTRY (self->search));
  TlHighlight *highlight = get_scene (self)->highlight;
  g_autofree char *share = NULL;

  if (*text == '\0' || self->graph == NULL)
    tl_highlight_clear (highlight);
  else
    share = g_strdup_printf (_ ("%.1f%% matches"),
                             100 * tl_graph_search (self->graph, text, highlight));
  g_object_set (self->share, "label", share ? share : "", "visible", share != NULL, NULL);
  tl_timeline_redraw (get_timeline (self));
}

static void
stop_search (TlFlameGraphView *self)
{
  gtk_entry_set_text (GTK_ENTRY (self->search), "");
  gtk_widget_grab_focus (GTK_WIDGET (get_timeline (self)));
}

static void
start_search (TlView *view)
{
  gtk_widget_grab_focus (TL_FLAME_GRAPH_VIEW (view)->search);
}

/* Making the graph */

static void
tl_flame_graph_view_fill (TlTimelineView *base, TlRowTree *tree)
{
  TlFlameGraphView *self = TL_FLAME_GRAPH_VIEW (base);

  if (self->graph == NULL)
    return;
  tl_graph_rows_fill (self->graph, tree);
  if (tl_row_tree_get_n_nodes (tree) == 0)
    tl_show_empty_scope (TL_VIEW (self));
}

static gpointer
make_graph (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_graph_new (request, cancellable, error);
}

static void
free_request (gpointer data)
{
  tl_call_scope_unref (((TlGraphRequest *) data)->scope);
  g_free (data);
}

static void
update (TlFlameGraphView *self)
{
  TlView *view = TL_VIEW (self);
  TlTraceset *traceset = tl_model_get_traceset (tl_view_get_model (view));
  int source = gtk_combo_box_get_active (GTK_COMBO_BOX (self->source));

  if (source < 0)
    return;

  TlGraphRequest request = {
    .source = self->sources->pdata[source],
    .scope = tl_call_scope_new_for_view (view),
    .grouping = groupings[gtk_combo_box_get_active (GTK_COMBO_BOX (self->grouping))],
    .is_inverted = tl_view_get_toggle (view, "invert"),
  };

  if (self->graph == NULL)
    tl_show_reading_calls (view);
  gtk_widget_set_visible (self->grouping, request.scope->base == NULL);
  gtk_widget_set_visible (self->change_key, request.scope->base != NULL);
  tl_view_set_command_enabled (view, "filter-calls", request.source->read == NULL);
  if (request.source->read != NULL &&
      !tl_call_filter_is_empty (request.scope->query.filter, traceset))
    tl_document_inform (tl_view_get_document (view), "%s",
                        _ ("The filter applies only to Function Calls"));
  tl_query_start (self->query, g_memdup2 (&request, sizeof request));
  tl_query_show_progress (self->query, view, _ ("Reading calls"), TRUE);
}

static void
take_graph (TlView *view, gpointer result)
{
  TlFlameGraphView *self = TL_FLAME_GRAPH_VIEW (view);
  g_autoptr (TlGraph) before = self->graph; /* The old rows point to it. */
  TlAxis *axis = get_scene (self)->axis;

  self->graph = result;
  set_picked (self, TL_CALL_ROOT);
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  tl_axis_set_bounds (axis, (TlRange){ 0, MAX (1, self->graph->flame->width) });
  tl_axis_clear_selection (axis);
  if (before != NULL && !tl_document_is_loading (tl_view_get_document (view)))
    tl_axis_show_all (axis);
  update_search (self);
  tl_symbols_bar_update (view);
}

static void
invert (TlView *view, gboolean is_on)
{
  update (TL_FLAME_GRAPH_VIEW (view));
}

/* Offers the sources with data. More of them can appear as the trace loads. */
static void
update_sources (TlFlameGraphView *self)
{
  TlModel *model = tl_view_get_model (TL_VIEW (self));
  guint n_before = self->sources->len;

  g_ptr_array_set_size (self->sources, 0);
  for (const TlFlameSource *source = tl_flame_sources; source->title != NULL; source++)
    if (source->has_data (model))
      g_ptr_array_add (self->sources, (gpointer) source);
  gtk_widget_set_visible (self->source, self->sources->len > (tl_model_has_calls (model) ? 1 : 0));
  if (self->sources->len == 0)
    tl_show_missing_calls (TL_VIEW (self));
  if (self->sources->len == n_before)
    return;

  gtk_combo_box_text_remove_all (GTK_COMBO_BOX_TEXT (self->source));
  for (guint i = 0; i < self->sources->len; i++)
    gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (self->source),
                                    _ (((const TlFlameSource *) self->sources->pdata[i])->title));
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->source), 0);
}

static void
tl_flame_graph_view_refresh (TlView *view, TlChanges changes)
{
  TlFlameGraphView *self = TL_FLAME_GRAPH_VIEW (view);

  if (!(changes & TL_CHANGE_MODEL))
    return;
  update_sources (self);
  if (!tl_query_postpone (self->query))
    update (self);
}

static void
add_tools (TlFlameGraphView *self)
{
  GtkWidget *tools = tl_layout_load (TL_LAYOUT ("flame-graph-tools"), "search", &self->search,
                                     "share", &self->share, "source", &self->source, "grouping",
                                     &self->grouping, "change_key", &self->change_key, NULL);

  tl_view_add_tool (TL_VIEW (self), tools, _ ("Options"), GTK_PACK_START);
  tl_connect_swapped (self->search, "changed", update_search, self);
  tl_connect_swapped (self->search, "stop-search", stop_search, self);
  tl_connect_swapped (self->source, "changed", update, self);
  tl_connect_swapped (self->grouping, "changed", update, self);
}

static void
tl_flame_graph_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { make_graph, take_graph, free_request,
                                      (GDestroyNotify) tl_graph_unref };
  TlFlameGraphView *self = TL_FLAME_GRAPH_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_flame_graph_view_parent_class)->constructed (object);
  self->query = tl_query_new (view, &funcs);
  tl_symbols_bar_add (view);
  tl_call_scope_attach (view);
  add_tools (self);
  tl_axis_set_gutter (get_scene (self)->axis, GUTTER);
  set_picked (self, TL_CALL_ROOT);
  tl_connect_swapped (get_timeline (self), "clicked", on_clicked, self);
}

static void
tl_flame_graph_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_FLAME_GRAPH_VIEW (object)->graph, tl_graph_unref);
  g_ptr_array_unref (TL_FLAME_GRAPH_VIEW (object)->sources);
  G_OBJECT_CLASS (tl_flame_graph_view_parent_class)->finalize (object);
}

static void
tl_flame_graph_view_class_init (TlFlameGraphViewClass *klass)
{
  TlTimelineViewClass *timeline_class = TL_TIMELINE_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tl_flame_graph_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_flame_graph_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_flame_graph_view_refresh;
  timeline_class->columns = tl_graph_columns;
  timeline_class->legend = tl_graph_legend;
  timeline_class->has_own_axis = TRUE;
  timeline_class->hides_search = TRUE;
  timeline_class->fill = tl_flame_graph_view_fill;
  timeline_class->pick = tl_flame_graph_view_pick;
  timeline_class->activate = tl_flame_graph_view_activate;
}

static void
tl_flame_graph_view_init (TlFlameGraphView *self)
{
  self->sources = g_ptr_array_new ();
}

static gboolean
has_data (TlModel *model)
{
  for (const TlFlameSource *source = tl_flame_sources; source->title != NULL; source++)
    if (source->has_data (model))
      return TRUE;
  return FALSE;
}

static const TlCommand commands[] = {
  { "invert", NULL, N_ ("Invert"), N_ ("Start from Self Times, with the Callers Beneath"), "i",
    NULL, invert },
  { "find", NULL, N_ ("Find Functions"), NULL, "n", start_search, NULL, TL_COMMAND_IN_MENU },
  { "shortest", NULL, N_ ("Go to Shortest Call"), NULL, "bracketleft",
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, .activate_with = reveal_call,
    .argument = TL_SHORTEST_CALL },
  { "longest", NULL, N_ ("Go to Longest Call"), NULL, "bracketright",
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, .activate_with = reveal_call,
    .argument = TL_LONGEST_CALL },
  { NULL },
};

const TlViewInfo tl_flame_graph_view_info = {
  .id = "flame-graph",
  .title = N_ ("Flame Graph"),
  .summary = N_ ("Which call paths took the time"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_flame_graph_view_get_type,
  .commands = { commands, tl_call_scope_commands, tl_axis_commands, tl_timeline_commands },
  .in_menu = tl_timeline_commands,
  .has_data = has_data,
};
