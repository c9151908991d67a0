#include "views/timeline/widget/timeline.h"

#include "views/timeline/painting/render.h"
#include "views/timeline/painting/tooltip.h"
#include "views/timeline/widget/mouse.h"
#include "widgets/widgets.h"

#include <math.h>

/* Of the theme's font: rows are denser than the rest of the window. */
#define FONT_SCALE 0.86
#define MIN_FONT_SIZE 12
#define DEFAULT_DPI 96.0
#define POINTS_PER_INCH 72.0
#define MIN_WIDTH 200
#define MIN_HEIGHT 70
#define POINTER_ALPHA 0.35

struct _TlTimeline
{
  GtkOverlay parent_instance;

  TlScene *scene;
  GtkWidget *area;
  GtkWidget *scrollbar;
  GtkAdjustment *adjustment;
  cairo_surface_t *frame;
  gboolean is_frame_stale;

  int selected_index;          /* Tells a pinned row from its twin. */
  gboolean must_show_selected; /* Once there is a size to scroll in. */

  /* A row in sight, which keeps its place while others come and go. */
  guint64 anchor_key;
  int anchor_y; /* From the top of the scrolling area. */
};

enum
{
  PICKED,
  ACTIVATED,
  CLICKED,
  SORTED,
  PIN_MOVED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TlTimeline, tl_timeline, GTK_TYPE_OVERLAY)

void
tl_timeline_redraw (TlTimeline *self)
{
  self->is_frame_stale = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The selected row if it is in sight, or else the top one. A list that is not scrolled stays so. */
static void
choose_anchor (TlTimeline *self)
{
  const TlScene *scene = self->scene;
  double top = tl_scene_get_scrolling_area (scene).y, y;
  int index = self->selected_index;

  if (index < tl_row_tree_get_n_pinned (scene->rows) ||
      index >= tl_row_tree_get_count (scene->rows) ||
      tl_row_tree_get (scene->rows, index).key != scene->selected_key ||
      !tl_scene_get_row_anchor (scene, index, &y))
    index = tl_scene_get_row_at (scene, top);
  tl_timeline_hold_row (self, scene->scroll > 0 ? index : TL_ROW_INDEX_NONE);
}

void
tl_timeline_hold_row (TlTimeline *self, int index)
{
  const TlScene *scene = self->scene;

  self->anchor_key = TL_ROW_KEY_NONE;
  if (index < tl_row_tree_get_n_pinned (scene->rows))
    return;
  self->anchor_key = tl_row_tree_get (scene->rows, index).key;
  self->anchor_y = tl_scene_get_row_y (scene, index) - tl_scene_get_scrolling_area (scene).y;
}

static void
on_scrolled (TlTimeline *self)
{
  self->scene->scroll = lround (gtk_adjustment_get_value (self->adjustment));
  choose_anchor (self);
  tl_timeline_redraw (self);
}

/* How far a row's top is from that of the first row that scrolls. */
static int
measure_scrolling_rows (const TlScene *scene, int index)
{
  return tl_scene_measure_rows (scene, index) -
         tl_scene_measure_rows (scene, tl_scene_count_fixed_rows (scene));
}

static void
configure_scrolling (TlTimeline *self, double value)
{
  const TlScene *scene = self->scene;
  double row_height = tl_scene_get_row_height (scene);
  double page = tl_scene_get_scrolling_area (scene).height;
  double total = measure_scrolling_rows (scene, tl_row_tree_get_count (scene->rows));

  gtk_adjustment_configure (self->adjustment, value, 0, MAX (total, page), row_height, page, page);
  gtk_widget_set_child_visible (self->scrollbar, total > page);
  on_scrolled (self);
}

static void
on_rows_changed (TlTimeline *self)
{
  TlScene *scene = self->scene;
  int index = TL_ROW_INDEX_NONE;

  if (self->anchor_key != TL_ROW_KEY_NONE)
    index = tl_row_tree_get_unpinned_index (scene->rows,
                                            tl_row_tree_find_node (scene->rows, self->anchor_key));
  tl_timeline_get_selected (self, NULL);
  configure_scrolling (self, index == TL_ROW_INDEX_NONE
                                 ? scene->scroll
                                 : measure_scrolling_rows (scene, index) - self->anchor_y);
}

static void
scroll_to_selected (TlTimeline *self)
{
  const TlScene *scene = self->scene;
  int index = tl_timeline_get_selected (self, NULL);
  double row_height = tl_scene_get_row_height (scene);
  double page = gtk_adjustment_get_page_size (self->adjustment);

  self->must_show_selected = page < row_height;
  if (index < tl_scene_count_fixed_rows (scene) || self->must_show_selected)
    return;

  double top = measure_scrolling_rows (scene, index);
  double bottom = measure_scrolling_rows (scene, index + 1);

  /* A step keeps its place at the edge; a jump lands in the middle. */
  if (bottom < scene->scroll || top > scene->scroll + page + row_height)
    gtk_adjustment_set_value (self->adjustment, top - floor (page / 2 / row_height) * row_height);
  else
    gtk_adjustment_clamp_page (self->adjustment, top, bottom);
}

static void
on_allocated (TlTimeline *self, GdkRectangle *allocation)
{
  if (allocation->width == self->scene->width && allocation->height == self->scene->height)
    return;

  self->scene->width = allocation->width;
  self->scene->height = allocation->height;
  g_clear_pointer (&self->frame, cairo_surface_destroy);
  configure_scrolling (self, self->scene->scroll);
  if (self->must_show_selected)
    scroll_to_selected (self);
}

static void
update_font (TlTimeline *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  g_autoptr (PangoFontDescription) font =
      pango_font_description_copy (pango_context_get_font_description (context));
  double dpi = pango_cairo_context_get_resolution (context);
  double size = (double) pango_font_description_get_size (font) / PANGO_SCALE;

  if (!pango_font_description_get_size_is_absolute (font))
    size *= (dpi > 0 ? dpi : DEFAULT_DPI) / POINTS_PER_INCH;
  pango_font_description_set_absolute_size (font, MAX (round (size * FONT_SCALE), MIN_FONT_SIZE) *
                                                      PANGO_SCALE);
  if (!pango_font_description_equal (font, tl_font_get_description (self->scene->font)))
    tl_scene_set_font (self->scene, font);
}

static void
on_style_updated (TlTimeline *self)
{
  self->scene->palette = tl_palette_get_for_widget (GTK_WIDGET (self));
  update_font (self);
  gtk_widget_set_margin_top (self->scrollbar, tl_scene_get_ruler_height (self->scene));
  configure_scrolling (self, self->scene->scroll);
}

static void
on_scale_changed (TlTimeline *self)
{
  g_clear_pointer (&self->frame, cairo_surface_destroy);
  tl_timeline_redraw (self);
}

static void
on_focus_changed (TlTimeline *self)
{
  self->scene->has_focus = gtk_widget_is_focus (self->area);
  tl_timeline_redraw (self);
}

static void
update_frame (TlTimeline *self)
{
  if (self->frame == NULL)
    {
      int scale = gtk_widget_get_scale_factor (self->area);

      self->frame = cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->scene->width * scale,
                                                self->scene->height * scale);
      cairo_surface_set_device_scale (self->frame, scale, scale);
      self->is_frame_stale = TRUE;
    }
  if (self->is_frame_stale)
    tl_render_to_image (self->scene, self->frame);
  self->is_frame_stale = FALSE;
}

/* On the ruler of every timeline that shares the axis. */
static void
draw_pointer (TlTimeline *self, cairo_t *cr)
{
  const TlScene *scene = self->scene;
  TlTime time = tl_axis_get_pointer (scene->axis);

  if (!tl_range_contains (tl_axis_get_visible (scene->axis), time))
    return;

  tl_colour_set_source (cr, scene->palette.text, POINTER_ALPHA);
  cairo_rectangle (cr, round (tl_scene_time_to_x (scene, time)), 0, 1,
                   tl_scene_get_ruler_height (scene));
  cairo_fill (cr);
}

static void
on_pointer_changed (TlTimeline *self)
{
  gtk_widget_queue_draw_area (GTK_WIDGET (self), 0, 0, self->scene->width,
                              tl_scene_get_ruler_height (self->scene));
}

static gboolean
on_draw (TlTimeline *self, cairo_t *cr)
{
  update_frame (self);
  cairo_set_source_surface (cr, self->frame, 0, 0);
  cairo_paint (cr);
  draw_pointer (self, cr);
  if (gtk_widget_has_visible_focus (self->area))
    gtk_render_focus (gtk_widget_get_style_context (self->area), cr, 0, 0, self->scene->width,
                      self->scene->height);
  return GDK_EVENT_STOP;
}

static gboolean
on_query_tooltip (TlTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  TlScene *scene = self->scene;
  int index = tl_timeline_get_selected (self, NULL);
  TlTime time = tl_axis_get_t2 (scene->axis);
  TlPoint point = { x, y };

  if (by_keyboard)
    {
      if (index == TL_ROW_INDEX_NONE || !tl_scene_get_row_anchor (scene, index, &point.y))
        return FALSE;
      point.x = time == TL_TIME_NONE ? 0 : ceil (tl_scene_time_to_x (scene, time));
    }

  g_autofree char *markup = tl_tooltip_get_markup (scene, point);

  gtk_tooltip_set_markup (tooltip, markup);
  return markup != NULL;
}

static void
tl_timeline_grab_focus (GtkWidget *widget)
{
  gtk_widget_grab_focus (TL_TIMELINE (widget)->area);
}

/* The scene's sources can outlive the children that the handlers use. */
static void
tl_timeline_destroy (GtkWidget *widget)
{
  TlTimeline *self = TL_TIMELINE (widget);

  g_signal_handlers_disconnect_by_data (self->scene->axis, self);
  g_signal_handlers_disconnect_by_data (self->scene->rows, self);
  g_signal_handlers_disconnect_by_data (self->scene->highlight, self);
  GTK_WIDGET_CLASS (tl_timeline_parent_class)->destroy (widget);
}

static void
tl_timeline_finalize (GObject *object)
{
  TlTimeline *self = TL_TIMELINE (object);

  tl_scene_free (self->scene);
  g_clear_pointer (&self->frame, cairo_surface_destroy);
  G_OBJECT_CLASS (tl_timeline_parent_class)->finalize (object);
}

static guint
add_signal (const char *name, GType argument)
{
  return g_signal_new (name, TL_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       argument != G_TYPE_NONE, argument);
}

static void
tl_timeline_class_init (TlTimelineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_timeline_finalize;
  GTK_WIDGET_CLASS (klass)->destroy = tl_timeline_destroy;
  GTK_WIDGET_CLASS (klass)->grab_focus = tl_timeline_grab_focus;

  signals[PICKED] = add_signal ("picked", G_TYPE_INT64);
  signals[ACTIVATED] = add_signal ("activated", G_TYPE_INT64);
  signals[CLICKED] = add_signal ("clicked", G_TYPE_POINTER);
  signals[SORTED] = add_signal ("sorted", G_TYPE_NONE);
  signals[PIN_MOVED] = add_signal ("pin-moved", G_TYPE_POINTER);
}

static void
tl_timeline_init (TlTimeline *self)
{
  self->selected_index = TL_ROW_INDEX_NONE;
  self->adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "can-focus", TRUE, "has-tooltip", TRUE, "expand", TRUE,
                    "width-request", MIN_WIDTH, "height-request", MIN_HEIGHT, NULL);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_style_context_add_class (gtk_widget_get_style_context (self->scrollbar),
                               "timeline-scrollbar");
  gtk_widget_set_halign (self->scrollbar, GTK_ALIGN_END);
  gtk_container_add (GTK_CONTAINER (self), self->area);
  gtk_overlay_add_overlay (GTK_OVERLAY (self), self->scrollbar);
}

GtkWidget *
tl_timeline_new (TlAxis *axis, TlRowTree *rows, const TlGutterColumn *columns, const char *name)
{
  TlTimeline *self = g_object_new (TL_TYPE_TIMELINE, NULL);

  self->scene = tl_scene_new (axis, rows, columns);
  tl_widget_set_accessible_name (self->area, name);
  tl_mouse_attach (self, self->area);

  tl_connect_swapped (axis, "visible-changed", tl_timeline_redraw, self);
  tl_connect_swapped (axis, "selection-changed", tl_timeline_redraw, self);
  tl_connect_swapped (axis, "style-changed", tl_timeline_redraw, self);
  tl_connect_swapped (axis, "gutter-changed", tl_timeline_redraw, self);
  tl_connect_swapped (axis, "pointer-changed", on_pointer_changed, self);
  tl_connect_swapped (rows, "changed", on_rows_changed, self);
  tl_connect_swapped (self->scene->highlight, "changed", tl_timeline_redraw, self);
  tl_connect_swapped (self->adjustment, "value-changed", on_scrolled, self);
  tl_connect_swapped (self->area, "draw", on_draw, self);
  tl_connect_swapped (self->area, "size-allocate", on_allocated, self);
  tl_connect_swapped (self->area, "style-updated", on_style_updated, self);
  tl_connect_swapped (self->area, "map", on_style_updated, self);
  tl_connect_swapped (self->area, "notify::scale-factor", on_scale_changed, self);
  tl_connect_swapped (self->area, "notify::is-focus", on_focus_changed, self);
  tl_connect_swapped (self->area, "query-tooltip", on_query_tooltip, self);
  return GTK_WIDGET (self);
}

TlScene *
tl_timeline_get_scene (TlTimeline *self)
{
  return self->scene;
}

int
tl_timeline_get_selected (TlTimeline *self, TlRow *row)
{
  TlRowTree *rows = self->scene->rows;
  guint64 key = self->scene->selected_key;
  int index = self->selected_index;

  if (key == TL_ROW_KEY_NONE)
    return TL_ROW_INDEX_NONE;
  if (index < 0 || index >= tl_row_tree_get_count (rows) ||
      tl_row_tree_get (rows, index).key != key)
    index = self->selected_index = tl_row_tree_find (rows, key);
  if (index != TL_ROW_INDEX_NONE && row != NULL)
    *row = tl_row_tree_get (rows, index);
  return index;
}

void
tl_timeline_select (TlTimeline *self, int index)
{
  self->selected_index = index;
  self->scene->selected_key =
      index == TL_ROW_INDEX_NONE ? TL_ROW_KEY_NONE : tl_row_tree_get (self->scene->rows, index).key;
  scroll_to_selected (self);
  choose_anchor (self);
  tl_timeline_redraw (self);
}

void
tl_timeline_pick (TlTimeline *self, int index, TlTime time)
{
  tl_timeline_select (self, index);
  g_signal_emit (self, signals[PICKED], 0, time);
}

void
tl_timeline_lend_width (TlTimeline *self, int width)
{
  self->scene->width = width;
  g_clear_pointer (&self->frame, cairo_surface_destroy);
  gtk_widget_queue_resize (self->area);
}

void
tl_timeline_scroll_by (TlTimeline *self, double pixels)
{
  gtk_adjustment_set_value (self->adjustment, gtk_adjustment_get_value (self->adjustment) + pixels);
}

void
tl_timeline_sort_by (TlTimeline *self, int column)
{
  TlScene *scene = self->scene;

  scene->is_descending = column == scene->sorted_column && !scene->is_descending;
  scene->sorted_column = column;
  gtk_adjustment_set_value (self->adjustment, 0);
  tl_row_tree_forget_order (scene->rows);
  g_signal_emit (self, signals[SORTED], 0);
}
