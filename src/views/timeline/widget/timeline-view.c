#include "views/timeline/widget/timeline-view.h"

#include "views/base/commands.h"
#include "views/timeline/widget/timeline-view-private.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SEARCH_WIDTH_CHARS 16
#define KEY_BASE 16

typedef struct
{
  TlTimeline *timeline;
  TlRowTree *tree; /* The scene's. */
  GtkWidget *search;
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

void
tl_timeline_view_focus_search (TlView *view)
{
  GtkWidget *search = get_private (TL_TIMELINE_VIEW (view))->search;

  gtk_widget_show (search);
  gtk_widget_grab_focus (search);
}

static char *
dup_pins_key (TlTimelineView *self)
{
  return g_strconcat (tl_view_get_info (TL_VIEW (self))->id, ".pins", NULL);
}

static void
save_pins (TlTimelineView *self)
{
  GArray *pins = tl_row_tree_get_pins (get_private (self)->tree);
  g_autofree char *key = dup_pins_key (self);
  g_auto (GStrv) values = g_new0 (char *, pins->len + 1);

  for (guint i = 0; i < pins->len; i++)
    values[i] = g_strdup_printf ("%" G_GINT64_MODIFIER "x", g_array_index (pins, guint64, i));
  tl_document_set_state (get_document (self), key, (const char *const *) values);
}

void
tl_timeline_view_toggle_pin (TlView *view)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (view);
  TlRow row;

  if (!tl_timeline_view_require_row (self, &row))
    return;
  tl_row_tree_set_pinned (get_private (self)->tree, row.key, !(row.flags & TL_ROW_IS_PINNED));
  save_pins (self);
}

static void
restore_pins (TlTimelineView *self)
{
  g_autofree char *key = dup_pins_key (self);

  for (const char *const *pin = tl_document_get_state (get_document (self), key); *pin; pin++)
    tl_row_tree_set_pinned (get_private (self)->tree, g_ascii_strtoull (*pin, NULL, KEY_BASE),
                            TRUE);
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
  if (klass->pick != NULL)
    klass->pick (self, &row, has_interval ? &interval : NULL);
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

  tl_row_tree_search (priv->tree, gtk_entry_get_text (GTK_ENTRY (priv->search)));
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

  priv->tree = tree;
  priv->timeline = TL_TIMELINE (timeline);
  g_signal_connect_swapped (timeline, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (timeline, "activated", G_CALLBACK (tl_timeline_view_activate), self);
  g_signal_connect_swapped (timeline, "sorted", G_CALLBACK (tl_timeline_view_refill), self);
  g_signal_connect_swapped (timeline, "popup-menu", G_CALLBACK (tl_commands_pop_up), self);
  tl_connect_swapped (axis, "visible-changed", update_history_commands, self);

  tl_view_set_content (view, klass->wrap ? klass->wrap (self, timeline) : timeline);
  if (klass->wrap == NULL)
    add_search (self);
  restore_pins (self);
  update_history_commands (self);
}

void
tl_timeline_view_refill (TlTimelineView *self)
{
  TlRowTree *tree = get_private (self)->tree;

  tl_row_tree_clear (tree);
  TL_TIMELINE_VIEW_GET_CLASS (self)->fill (self, tree);
  tl_row_tree_commit (tree);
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
tl_timeline_view_class_init (TlTimelineViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_timeline_view_constructed;
  TL_VIEW_CLASS (klass)->refresh = tl_timeline_view_refresh;
  klass->activate = zoom_to_interval;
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
