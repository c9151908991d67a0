#include "views/timeline/widget/timeline-view.h"

#include "views/base/commands.h"
#include "views/base/event-search.h"
#include "views/timeline/widget/pins.h"
#include "views/timeline/widget/timeline-view-private.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SEARCH_WIDTH_CHARS 16
#define INSTANT_REACH 5

typedef struct
{
  TlTimeline *timeline;
  TlRowTree *tree; /* The scene's. */
  GtkWidget *search;
  const TlRowStyle *const *legend;
  TlPins *pins;
  char *choices_key;
  gboolean is_saving;
} TlTimelineViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlTimelineView, tl_timeline_view, TL_TYPE_VIEW)

static TlTimelineViewPrivate *
get_private (TlTimelineView *self)
{
  return tl_timeline_view_get_instance_private (self);
}

static TlDocument *
get_document (TlTimelineView *self)
{
  return tl_view_get_document (TL_VIEW (self));
}

TlTimeline *
tl_timeline_view_get_timeline (TlTimelineView *self)
{
  return get_private (self)->timeline;
}

TlScene *
tl_timeline_view_get_scene (TlTimelineView *self)
{
  return tl_timeline_get_scene (get_private (self)->timeline);
}

const TlRowStyle *const *
tl_timeline_view_get_legend (TlTimelineView *self)
{
  return get_private (self)->legend;
}

void
tl_timeline_view_set_legend (TlTimelineView *self, const TlRowStyle *const *legend)
{
  if (get_private (self)->legend == legend)
    return;
  get_private (self)->legend = legend;
  g_signal_emit_by_name (self, "legend-changed");
}

void
tl_timeline_view_focus_search (TlView *view)
{
  GtkWidget *search = get_private (TL_TIMELINE_VIEW (view))->search;

  gtk_widget_show (search);
  gtk_widget_grab_focus (search);
}

void
tl_timeline_view_toggle_pin (TlView *view)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (view);
  TlTimelineViewPrivate *priv = get_private (self);

  if (tl_timeline_view_require_row (self, NULL))
    tl_pins_toggle (priv->pins, tl_timeline_get_selected (priv->timeline, NULL));
}

static void
add_lacking_children (TlTimelineView *self)
{
  if (tl_row_tree_lacks_children (get_private (self)->tree))
    tl_timeline_view_refill (self);
}

static void
save_choices (TlTimelineView *self)
{
  TlTimelineViewPrivate *priv = get_private (self);
  g_auto (GStrv) lines = tl_row_tree_dup_choices (priv->tree);

  priv->is_saving = TRUE;
  tl_document_set_state (get_document (self), priv->choices_key, (const char *const *) lines);
  priv->is_saving = FALSE;
  add_lacking_children (self);
}

static void
restore_choices (TlTimelineView *self)
{
  TlTimelineViewPrivate *priv = get_private (self);

  if (priv->is_saving)
    return;
  tl_row_tree_set_choices (priv->tree,
                           tl_document_get_state (get_document (self), priv->choices_key));
  add_lacking_children (self);
}

static void
keep_choices (TlTimelineView *self)
{
  TlTimelineViewPrivate *priv = get_private (self);

  priv->choices_key = g_strconcat (tl_view_get_info (TL_VIEW (self))->id, TL_ROWS_KEY_SUFFIX, NULL);

  g_autofree char *signal = g_strconcat ("state-changed::", priv->choices_key, NULL);

  tl_connect_swapped (get_document (self), signal, restore_choices, self);
  tl_connect_swapped (priv->tree, "chosen", save_choices, self);
  restore_choices (self);
}

static TlDetails *
describe_cpu (const TlRow *row)
{
  TlDetails *details = tl_details_new (row->name);

  details->subject = (TlSubject){ TL_ASPECT_CPU, .cpu = row->cpu, .cpu_range = TL_RANGE_ALL };
  return details;
}

static void
on_picked (TlTimelineView *self, TlTime time)
{
  TlTimelineViewClass *klass = TL_TIMELINE_VIEW_GET_CLASS (self);
  TlAxis *axis = tl_timeline_view_get_scene (self)->axis;
  TlInterval interval;
  TlRow row;

  if (tl_timeline_get_selected (get_private (self)->timeline, &row) == TL_ROW_INDEX_NONE)
    return;
  if (time == TL_TIME_NONE)
    time = tl_axis_get_t2 (axis);

  if (row.thread != TL_THREAD_NONE)
    tl_document_select_thread (get_document (self), row.thread);

  gboolean has_interval = time != TL_TIME_NONE && tl_row_find (&row, time, &interval);

  if (has_interval)
    tl_document_set_details (get_document (self), tl_row_describe (&row, &interval, axis));
  else if (row.style != NULL && row.id != TL_ROW_NONE && row.thread == TL_THREAD_NONE &&
           row.style->losses == TL_LOSSES_OF_ROW_CPU && row.cpu != TL_CPU_ID_NONE)
    tl_document_set_details (get_document (self), describe_cpu (&row));
  if (klass->pick != NULL)
    klass->pick (self, &row, has_interval ? &interval : NULL);
}

/* No click can hit a nanosecond, so one nearby will do. */
static void
snap_to_instant (TlTimelineView *self, const TlPoint *point)
{
  TlScene *scene = tl_timeline_view_get_scene (self);
  TlInterval instant;
  TlRow row;

  if (tl_timeline_get_selected (get_private (self)->timeline, &row) == TL_ROW_INDEX_NONE ||
      row.style == NULL || !row.style->has_instants)
    return;

  TlTime time = tl_scene_x_to_time (scene, point->x - INSTANT_REACH);

  if (!tl_row_find (&row, time, &instant))
    time = tl_row_find_change (&row, time, 1);
  if (time != TL_TIME_NONE && time <= tl_scene_x_to_time (scene, point->x + INSTANT_REACH))
    tl_timeline_view_go_to (self, time);
}

static void
zoom_to_interval (TlTimelineView *self, const TlRow *row, const TlInterval *interval)
{
  TlAxis *axis = tl_timeline_view_get_scene (self)->axis;

  if (interval == NULL)
    return;
  tl_axis_select (axis, interval->range.begin, interval->range.end);
  tl_axis_fit_selection (axis);
}

void
tl_timeline_view_activate (TlTimelineView *self, TlTime time)
{
  TlInterval interval;
  TlRow row;

  if (tl_timeline_get_selected (get_private (self)->timeline, &row) != TL_ROW_INDEX_NONE)
    TL_TIMELINE_VIEW_GET_CLASS (self)->activate (
        self, &row, tl_row_find (&row, time, &interval) ? &interval : NULL);
}

static void
on_search_changed (TlTimelineView *self)
{
  TlTimelineViewPrivate *priv = get_private (self);
  const char *text = gtk_entry_get_text (GTK_ENTRY (priv->search));
  gboolean had_selected = tl_timeline_get_selected (priv->timeline, NULL) != TL_ROW_INDEX_NONE;
  gboolean was_searched = tl_row_tree_is_searched (priv->tree);

  tl_row_tree_search (priv->tree, text);
  if (tl_row_tree_is_searched (priv->tree) != was_searched)
    tl_timeline_view_refill (self);

  /* The folds that the search had opened close again, except those above the selected row. */
  if (*text == '\0' && had_selected)
    tl_row_tree_expose (priv->tree, tl_timeline_view_get_scene (self)->selected_key);
}

static void
on_search_stopped (TlTimelineView *self)
{
  gtk_entry_set_text (GTK_ENTRY (get_private (self)->search), "");
  gtk_widget_grab_focus (GTK_WIDGET (get_private (self)->timeline));
  gtk_widget_set_visible (get_private (self)->search,
                          !TL_TIMELINE_VIEW_GET_CLASS (self)->hides_search);
}

static void
add_search (TlTimelineView *self)
{
  TlTimelineViewPrivate *priv = get_private (self);

  priv->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Filter rows"),
                               "width-chars", SEARCH_WIDTH_CHARS, NULL);
  g_signal_connect_swapped (priv->search, "changed", G_CALLBACK (on_search_changed), self);
  g_signal_connect_swapped (priv->search, "stop-search", G_CALLBACK (on_search_stopped), self);
  g_signal_connect_swapped (priv->search, "activate", G_CALLBACK (gtk_widget_grab_focus),
                            priv->timeline);
  tl_view_add_tool (TL_VIEW (self), priv->search, _ ("Filter Rows by Name or Number"),
                    GTK_PACK_START);
  gtk_widget_set_visible (priv->search, !TL_TIMELINE_VIEW_GET_CLASS (self)->hides_search);
}

static void
update_history_commands (TlTimelineView *self)
{
  TlAxis *axis = tl_timeline_view_get_scene (self)->axis;

  tl_view_set_command_enabled (TL_VIEW (self), "back", tl_axis_can_retrace (axis, -1));
  tl_view_set_command_enabled (TL_VIEW (self), "forward", tl_axis_can_retrace (axis, 1));
}

static void
follow_search (TlTimelineView *self)
{
  TlScene *scene = tl_timeline_view_get_scene (self);
  TlEventList *matches = tl_event_search_get_matches (tl_event_search_get (get_document (self)));

  if (matches == NULL && scene->matches == NULL)
    return;

  g_clear_pointer (&scene->matches, tl_event_list_unref);
  scene->matches = matches ? tl_event_list_ref (matches) : NULL;
  tl_timeline_redraw (get_private (self)->timeline);
}

static void
tl_timeline_view_constructed (GObject *object)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (object);
  TlTimelineViewClass *klass = TL_TIMELINE_VIEW_GET_CLASS (self);
  TlTimelineViewPrivate *priv = get_private (self);
  TlView *view = TL_VIEW (self);

  G_OBJECT_CLASS (tl_timeline_view_parent_class)->constructed (object);

  g_autoptr (TlAxis) axis =
      klass->has_own_axis ? tl_axis_new_for_durations () : g_object_ref (tl_view_get_axis (view));
  g_autofree char *name = g_strdup_printf (_ ("%s Timeline"), _ (tl_view_get_info (view)->title));
  g_autoptr (TlRowTree) tree = tl_row_tree_new ();
  GtkWidget *timeline = tl_timeline_new (axis, tree, klass->columns, name);

  priv->legend = klass->legend;
  priv->tree = tree;
  priv->timeline = TL_TIMELINE (timeline);
  g_signal_connect_swapped (timeline, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (timeline, "clicked", G_CALLBACK (snap_to_instant), self);
  g_signal_connect_swapped (timeline, "activated", G_CALLBACK (tl_timeline_view_activate), self);
  g_signal_connect_swapped (timeline, "sorted", G_CALLBACK (tl_timeline_view_refill), self);
  g_signal_connect_swapped (timeline, "popup-menu", G_CALLBACK (tl_commands_pop_up), self);
  tl_connect_swapped (axis, "visible-changed", update_history_commands, self);

  tl_view_set_content (view, klass->wrap ? klass->wrap (self, timeline) : timeline);
  if (klass->wrap == NULL)
    add_search (self);
  priv->pins = tl_pins_new (self);
  keep_choices (self);
  update_history_commands (self);
  if (!klass->has_own_axis)
    {
      tl_connect_swapped (tl_event_search_get (get_document (self)), "changed", follow_search,
                          self);
      follow_search (self);
    }
}

void
tl_timeline_view_refill (TlTimelineView *self)
{
  TlRowTree *tree = get_private (self)->tree;

  /* Only the commit tells which rows are unfolded by name. */
  do
    {
      tl_row_tree_clear (tree);
      TL_TIMELINE_VIEW_GET_CLASS (self)->fill (self, tree);
      tl_row_tree_commit (tree);
    }
  while (tl_row_tree_lacks_children (tree));
  if (tl_row_tree_get_n_nodes (tree) > 0)
    tl_view_show_content (TL_VIEW (self));
}

static void
follow_document (TlScene *scene, TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);

  scene->loaded_until = tl_model_is_loaded (model) ? TL_TIME_MAX : tl_model_get_range (model).end;
  scene->unloaded_note = tl_document_is_loading (document) ? _ ("Loading…") : _ ("Not loaded");
  g_array_unref (scene->gaps);
  scene->gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  g_array_unref (scene->bookmarks);
  scene->bookmarks = g_array_ref (tl_document_get_bookmarks (document));
}

static void
tl_timeline_view_refresh (TlView *view, TlChanges changes)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (view);

  if (changes & TL_CHANGE_MODEL && !TL_TIMELINE_VIEW_GET_CLASS (self)->has_own_axis)
    follow_document (tl_timeline_view_get_scene (self), get_document (self));
  if (changes & TL_CHANGE_MODEL)
    tl_timeline_view_refill (self);
  tl_timeline_redraw (get_private (self)->timeline);
}

static void
tl_timeline_view_destroy (GtkWidget *widget)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (widget);

  g_clear_pointer (&get_private (self)->pins, tl_pins_free);
  g_signal_handlers_disconnect_by_func (get_document (self), restore_choices, self);
  g_clear_pointer (&get_private (self)->choices_key, g_free);
  GTK_WIDGET_CLASS (tl_timeline_view_parent_class)->destroy (widget);
}

static void
tl_timeline_view_class_init (TlTimelineViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_timeline_view_constructed;
  GTK_WIDGET_CLASS (klass)->destroy = tl_timeline_view_destroy;
  TL_VIEW_CLASS (klass)->refresh = tl_timeline_view_refresh;
  klass->activate = zoom_to_interval;
  g_signal_new ("legend-changed", TL_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
tl_timeline_view_init (TlTimelineView *self)
{
}

gboolean
tl_timeline_view_show_row (TlTimelineView *self, guint64 key)
{
  TlTimelineViewPrivate *priv = get_private (self);

  if (tl_row_tree_find (priv->tree, key) == TL_ROW_INDEX_NONE)
    tl_row_tree_expose (priv->tree, key);
  if (tl_row_tree_find (priv->tree, key) == TL_ROW_INDEX_NONE)
    {
      gtk_entry_set_text (GTK_ENTRY (priv->search), "");
      tl_row_tree_expose (priv->tree, key);
    }

  int index = tl_row_tree_find (priv->tree, key);

  tl_timeline_select (priv->timeline, index);
  return index != TL_ROW_INDEX_NONE;
}

TlTimelineView *
tl_timeline_view_get_source (TlTimelineView *self, int index)
{
  return tl_pins_get_source (get_private (self)->pins, index);
}

void
tl_timeline_view_go_to (TlTimelineView *self, TlTime time)
{
  TlAxis *axis = tl_timeline_view_get_scene (self)->axis;

  tl_axis_select (axis, time, time);
  tl_axis_reveal (axis, time);
  on_picked (self, time);
}

TlTime
tl_timeline_view_get_cursor (TlTimelineView *self, int direction)
{
  TlAxis *axis = tl_timeline_view_get_scene (self)->axis;
  TlRange visible = tl_axis_get_visible (axis);

  if (tl_axis_get_t2 (axis) != TL_TIME_NONE)
    return tl_axis_get_t2 (axis);
  return direction > 0 ? visible.begin : visible.end;
}

gboolean
tl_timeline_view_require_row (TlTimelineView *self, TlRow *row)
{
  if (tl_timeline_get_selected (get_private (self)->timeline, row) != TL_ROW_INDEX_NONE)
    return TRUE;

  tl_document_inform (get_document (self), "%s", _ ("Select a row first"));
  return FALSE;
}
