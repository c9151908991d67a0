#include "views/timeline-ui.h"

#include "views/kernel/styles.h"
#include "views/timeline/painting/render.h"

TlTimelineUi
tl_timeline_ui_show (TlWindow *window, const char *id)
{
  TlView *view = tl_ui_show_view (window, id);
  TlTimeline *widget = tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view));

  return (TlTimelineUi){ window,
                         view,
                         tl_view_get_document (view),
                         widget,
                         tl_timeline_get_scene (widget),
                         tl_view_get_axis (view) };
}

int
tl_timeline_ui_count (const TlTimelineUi *self)
{
  return tl_row_tree_get_count (self->scene->rows);
}

TlRow
tl_timeline_ui_get (const TlTimelineUi *self, int index)
{
  g_assert_cmpint (index, >=, 0);
  g_assert_cmpint (index, <, tl_timeline_ui_count (self));
  return tl_row_tree_get (self->scene->rows, index);
}

TlRow
tl_timeline_ui_get_selected (const TlTimelineUi *self)
{
  return tl_timeline_ui_get (self, tl_timeline_get_selected (self->widget, NULL));
}

int
tl_timeline_ui_find (const TlTimelineUi *self, const char *name)
{
  for (int index = 0; index < tl_timeline_ui_count (self); index++)
    if (g_str_equal (tl_timeline_ui_get (self, index).name, name))
      return index;
  return TL_ROW_INDEX_NONE;
}

static gboolean
is_thread (TlRow row)
{
  return row.style == &tl_thread_style && !(row.flags & TL_ROW_IS_HIDDEN);
}

TlRowNode
tl_timeline_ui_find_thread (const TlTimelineUi *self, const char *name)
{
  for (TlRowNode node = tl_row_tree_get_n_nodes (self->scene->rows); node > 0; node--)
    {
      TlRow row = tl_row_tree_get_row (self->scene->rows, node);

      if (is_thread (row) && g_str_equal (row.name, name))
        return node;
    }
  return TL_ROW_ROOT;
}

guint
tl_timeline_ui_count_threads (const TlTimelineUi *self)
{
  guint count = 0;

  for (TlRowNode node = tl_row_tree_get_n_nodes (self->scene->rows); node > 0; node--)
    count += is_thread (tl_row_tree_get_row (self->scene->rows, node));
  return count;
}

int
tl_timeline_ui_get_x (const TlTimelineUi *self, TlTime time)
{
  return tl_scene_time_to_x (self->scene, time);
}

int
tl_timeline_ui_get_y (const TlTimelineUi *self, int index)
{
  double y;

  g_assert_true (tl_scene_get_row_anchor (self->scene, index, &y));
  return y;
}

static gboolean
keep_longest (const TlInterval *interval, gpointer data)
{
  TlInterval *longest = data;

  if (interval->payload.state == longest->payload.state &&
      tl_range_length (interval->range) > tl_range_length (longest->range))
    *longest = *interval;
  return TRUE;
}

TlInterval
tl_timeline_ui_zoom_to (const TlTimelineUi *self, int index, guint state)
{
  TlRow row = tl_timeline_ui_get (self, index);
  TlInterval longest = { .payload.state = state };

  tl_history_foreach (row.history, row.id, TL_RANGE_ALL, 0, keep_longest, &longest);

  TlTime length = tl_range_length (longest.range);

  g_assert_cmpint (length, >, 0);
  tl_axis_set_visible (self->axis,
                       (TlRange){ longest.range.begin - length, longest.range.end + length });
  tl_ui_settle ();
  return longest;
}

void
tl_timeline_ui_search (const TlTimelineUi *self, const char *text)
{
  tl_ui_key ("slash BackSpace");
  tl_ui_type (text);
  tl_ui_key ("Return");
}

/* By resting on it: on a slow machine, a click could come late and close it again. */
static void
open_submenu (const char *name)
{
  tl_ui_find (name);
  tl_ui_flush ();

  GtkWidget *item = tl_ui_find (name);
  int y = gtk_widget_get_allocated_height (item) / 2;

  tl_ui_move (item, y, y);
  tl_ui_move (item, y + 1, y);
}

void
tl_timeline_ui_choose (const TlTimelineUi *self, const char *submenu, const char *entry)
{
  g_autofree char *menu = g_strdup_printf ("%s Commands", tl_view_get_info (self->view)->title);

  tl_ui_click (menu);
  if (submenu != NULL)
    open_submenu (submenu);
  tl_ui_click (entry);
  tl_ui_settle ();
}

static cairo_surface_t *
render (const TlTimelineUi *self)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->scene->width, self->scene->height);

  tl_ui_settle ();
  TL_UI_WAIT (!tl_highlight_is_busy (self->scene->highlight));
  tl_render_to_image (self->scene, image);
  return image;
}

TlColour
tl_timeline_ui_get_colour (const TlTimelineUi *self, int x, int y)
{
  cairo_surface_t *image = render (self);
  TlColour colour =
      ((const guint32 *) cairo_image_surface_get_data (image))[y * self->scene->width + x];

  cairo_surface_destroy (image);
  return colour;
}

char *
tl_timeline_ui_checksum (const TlTimelineUi *self)
{
  cairo_surface_t *image = render (self);
  char *checksum =
      g_compute_checksum_for_data (G_CHECKSUM_MD5, cairo_image_surface_get_data (image),
                                   cairo_image_surface_get_stride (image) * self->scene->height);

  cairo_surface_destroy (image);
  return checksum;
}
