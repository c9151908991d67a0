#include "views/timeline/widget/mouse.h"

#include "views/timeline/widget/row-moves.h"
#include "widgets/widgets.h"

#include <math.h>

#define DRAG_THRESHOLD 3
#define GRIP_RADIUS 3
#define MIN_GUTTER 60
#define ROWS_PER_NOTCH 3
#define PAN_PER_NOTCH 0.08
#define ZOOM_PER_NOTCH 1.25
#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

typedef enum
{
  DRAG_NONE,
  DRAG_SELECT,
  DRAG_PAN,
  DRAG_ZOOM,
  DRAG_GUTTER,
  DRAG_ROW,
  DRAG_ROW_EDGE,
} Drag;

typedef struct
{
  TlTimeline *timeline;
  TlScene *scene;
  GtkWidget *area;
  GtkGesture *pinch;
  double pinch_scale;

  Drag drag;
  guint button;
  gboolean has_moved;
  TlPoint start, last;
  TlTime anchor;   /* The end of the dragged range that stays. */
  guint64 row_key; /* Of the dragged row. */
  int row_index;
  const char *cursor;
} Mouse;

static void
set_cursor (Mouse *self, const char *name)
{
  if (g_strcmp0 (name, self->cursor) == 0)
    return;

  g_autoptr (GdkCursor) cursor =
      name ? gdk_cursor_new_from_name (gtk_widget_get_display (self->area), name) : NULL;

  gdk_window_set_cursor (gtk_widget_get_window (self->area), cursor);
  self->cursor = name;
}

static gboolean
is_over_time (const Mouse *self, double x)
{
  return x >= tl_scene_get_time_area (self->scene).x;
}

static gboolean
is_over_ruler (const Mouse *self, double y)
{
  return y < tl_scene_get_ruler_height (self->scene);
}

static gboolean
is_over_gutter_edge (const Mouse *self, double x)
{
  return !is_over_time (self, x) && is_over_time (self, x + 2 * GRIP_RADIUS);
}

/* Returns: the row whose lower edge is at @point, among the names; or TL_ROW_INDEX_NONE. */
static int
find_gripped_row (const Mouse *self, TlPoint point)
{
  int index = tl_scene_get_row_at (self->scene, point.y);

  if (is_over_time (self, point.x) ||
      index == tl_scene_get_row_at (self->scene, point.y + GRIP_RADIUS))
    return TL_ROW_INDEX_NONE;
  return index;
}

/* Returns: the other end of the selected range if @x grips one, or else TL_TIME_NONE. */
static TlTime
find_gripped_selection (const Mouse *self, double x)
{
  TlRange range;

  if (!is_over_time (self, x) || !tl_axis_get_selected_range (self->scene->axis, &range))
    return TL_TIME_NONE;
  if (fabs (tl_scene_time_to_x (self->scene, range.end) - x) <= GRIP_RADIUS)
    return range.begin;
  if (fabs (tl_scene_time_to_x (self->scene, range.begin) - x) <= GRIP_RADIUS)
    return range.end;
  return TL_TIME_NONE;
}

static TlTime
get_time_at (const Mouse *self, double x)
{
  return is_over_time (self, x) ? tl_scene_x_to_time (self->scene, x) : TL_TIME_NONE;
}

static void
pick_row (Mouse *self, TlPoint point)
{
  int index = tl_scene_get_row_at (self->scene, point.y);

  if (index != TL_ROW_INDEX_NONE)
    tl_timeline_pick (self->timeline, index, get_time_at (self, point.x));
}

/* A click folds on the arrow, and a double click anywhere else. Returns: whether it did. */
static gboolean
toggle_fold (Mouse *self, TlPoint point, gboolean is_double)
{
  int index = tl_scene_get_row_at (self->scene, point.y);

  if (index == TL_ROW_INDEX_NONE)
    return FALSE;

  TlRow row = tl_row_tree_get (self->scene->rows, index);
  TlBox arrow = tl_scene_get_expander_box (self->scene, &row);
  gboolean is_on_arrow = point.x >= arrow.x && point.x < arrow.x + arrow.width;

  if (!(row.flags & TL_ROW_CAN_FOLD) || is_on_arrow == is_double)
    return FALSE;
  tl_timeline_hold_row (self->timeline, index);
  tl_row_tree_set_folded (self->scene->rows, row.key, !(row.flags & TL_ROW_IS_FOLDED));
  return TRUE;
}

static void
begin_row_drag (Mouse *self, Drag drag, int index)
{
  if (index == TL_ROW_INDEX_NONE)
    return;
  self->drag = drag;
  self->row_index = index;
  self->row_key = tl_row_tree_get (self->scene->rows, index).key;
}

/* The rows can change during a drag, while the trace loads. */
static gboolean
find_dragged_row (Mouse *self)
{
  TlRowTree *rows = self->scene->rows;

  if (self->row_index == TL_ROW_INDEX_NONE || self->row_index >= tl_row_tree_get_count (rows) ||
      tl_row_tree_get (rows, self->row_index).key != self->row_key)
    self->row_index = tl_row_tree_find (rows, self->row_key);
  return self->row_index != TL_ROW_INDEX_NONE;
}

static TlRowMove
find_move (Mouse *self, double y)
{
  if (!find_dragged_row (self))
    return (TlRowMove){ .neighbour = TL_ROW_INDEX_NONE };
  return tl_row_move_to (self->scene, self->row_index, y);
}

static void
drag_row (Mouse *self, double y)
{
  TlRowMove move = find_move (self, y);

  set_cursor (self, "grabbing");
  self->scene->drop_line = tl_row_move_get_line (&move, self->scene);
  tl_timeline_redraw (self->timeline);
}

static void
drop_row (Mouse *self, double y)
{
  TlRowMove move = find_move (self, y);

  self->scene->drop_line = (TlBox){ 0 };
  tl_row_move_apply (&move, self->timeline);
  tl_timeline_redraw (self->timeline);
}

static void
drag_row_edge (Mouse *self, double y)
{
  if (!find_dragged_row (self))
    return;

  double height = y - tl_scene_get_row_y (self->scene, self->row_index);

  tl_timeline_hold_row (self->timeline, self->row_index);
  tl_row_tree_set_size (self->scene->rows, self->row_key,
                        height * TL_ROW_SIZE_USUAL / tl_scene_get_row_height (self->scene));
}

static void
click_gutter (Mouse *self, TlPoint point)
{
  int column = tl_scene_get_column_at (self->scene, point.x);

  if (!is_over_ruler (self, point.y))
    {
      if (toggle_fold (self, point, FALSE))
        return;
      begin_row_drag (self, find_gripped_row (self, point) >= 0 ? DRAG_ROW_EDGE : DRAG_ROW,
                      tl_scene_get_row_at (self->scene, point.y));
      pick_row (self, point);
    }
  else if (column != TL_COLUMN_NONE && self->scene->sorted_column != TL_COLUMN_NONE)
    tl_timeline_sort_by (self->timeline, column);
}

static void
double_click (Mouse *self, TlPoint point)
{
  self->drag = DRAG_NONE;
  if (!is_over_time (self, point.x))
    toggle_fold (self, point, TRUE);
  else if (is_over_ruler (self, point.y))
    tl_axis_show_all (self->scene->axis);
  else if (tl_scene_get_row_at (self->scene, point.y) != TL_ROW_INDEX_NONE)
    g_signal_emit_by_name (self->timeline, "activated", get_time_at (self, point.x));
}

static void
begin_selection (Mouse *self, TlPoint point, gboolean extends)
{
  TlAxis *axis = self->scene->axis;
  TlTime time = tl_scene_x_to_time (self->scene, point.x);

  self->drag = DRAG_SELECT;
  if (extends && tl_axis_get_t1 (axis) != TL_TIME_NONE)
    {
      self->anchor = tl_axis_get_t1 (axis);
      self->has_moved = TRUE;
      tl_axis_select (axis, self->anchor, time);
    }
  else if (find_gripped_selection (self, point.x) != TL_TIME_NONE)
    self->anchor = find_gripped_selection (self, point.x);
}

static gboolean
on_press (Mouse *self, GdkEventButton *event)
{
  TlPoint point = { event->x, event->y };

  if (event->type == GDK_2BUTTON_PRESS && event->button == GDK_BUTTON_PRIMARY)
    double_click (self, point);
  if (event->type != GDK_BUTTON_PRESS || (self->drag != DRAG_NONE && event->button != self->button))
    return GDK_EVENT_STOP;

  gtk_widget_grab_focus (self->area);
  self->drag = DRAG_NONE;
  self->button = event->button;
  self->has_moved = FALSE;
  self->start = self->last = point;
  self->anchor = tl_scene_x_to_time (self->scene, point.x);

  /* The window moves the document's axis for these two buttons, wherever the pointer is. */
  if (event->button == BUTTON_BACK || event->button == BUTTON_FORWARD)
    {
      if (tl_axis_has_durations (self->scene->axis))
        tl_axis_retrace (self->scene->axis, event->button == BUTTON_BACK ? -1 : 1);
    }
  else if (event->button == GDK_BUTTON_SECONDARY)
    self->drag = DRAG_ZOOM;
  else if (event->button == GDK_BUTTON_MIDDLE || event->state & GDK_CONTROL_MASK)
    self->drag = DRAG_PAN;
  else if (is_over_gutter_edge (self, point.x))
    self->drag = DRAG_GUTTER;
  else if (is_over_time (self, point.x))
    begin_selection (self, point, event->state & GDK_SHIFT_MASK);
  else
    click_gutter (self, point);
  return GDK_EVENT_STOP;
}

static void
continue_drag (Mouse *self, TlPoint point)
{
  TlScene *scene = self->scene;
  TlTime time = tl_scene_x_to_time (scene, point.x);

  self->has_moved |= hypot (point.x - self->start.x, point.y - self->start.y) > DRAG_THRESHOLD;
  if (!self->has_moved)
    return;

  switch (self->drag)
    {
    case DRAG_SELECT:
      tl_axis_select (scene->axis, self->anchor, time);
      break;
    case DRAG_PAN:
      set_cursor (self, "grabbing");
      tl_axis_pan (scene->axis, (self->last.x - point.x) / tl_scene_get_time_area (scene).width);
      tl_timeline_scroll_by (self->timeline, self->last.y - point.y);
      break;
    case DRAG_ZOOM:
      scene->zoom_band = (TlRange){ MIN (self->anchor, time), MAX (self->anchor, time) };
      tl_timeline_redraw (self->timeline);
      break;
    case DRAG_GUTTER:
      tl_axis_set_gutter (scene->axis, MAX (point.x + GRIP_RADIUS, MIN_GUTTER));
      break;
    case DRAG_ROW:
      drag_row (self, point.y);
      break;
    case DRAG_ROW_EDGE:
      drag_row_edge (self, point.y);
      break;
    case DRAG_NONE:
      break;
    }
  self->last = point;
}

static gboolean
on_motion (Mouse *self, GdkEventMotion *event)
{
  if (self->drag != DRAG_NONE)
    continue_drag (self, (TlPoint){ event->x, event->y });
  else if (is_over_gutter_edge (self, event->x) ||
           find_gripped_selection (self, event->x) != TL_TIME_NONE)
    set_cursor (self, "col-resize");
  else if (find_gripped_row (self, (TlPoint){ event->x, event->y }) != TL_ROW_INDEX_NONE)
    set_cursor (self, "row-resize");
  else
    set_cursor (self, NULL);

  tl_axis_set_pointer (self->scene->axis, get_time_at (self, event->x));
  return GDK_EVENT_PROPAGATE;
}

static void
end_zoom_band (Mouse *self)
{
  if (!tl_range_is_empty (self->scene->zoom_band))
    tl_axis_set_visible (self->scene->axis, self->scene->zoom_band);
  self->scene->zoom_band = (TlRange){ 0, 0 };
  tl_timeline_redraw (self->timeline);
}

static gboolean
on_release (Mouse *self, GdkEventButton *event)
{
  if (event->button != self->button)
    return GDK_EVENT_STOP;

  Drag drag = self->drag;

  continue_drag (self, (TlPoint){ event->x, event->y });
  self->drag = DRAG_NONE;
  set_cursor (self, NULL);

  if (drag == DRAG_SELECT && !self->has_moved)
    {
      TlTime time = tl_scene_x_to_time (self->scene, self->start.x);

      tl_axis_select (self->scene->axis, time, time);
      pick_row (self, self->start);
      g_signal_emit_by_name (self->timeline, "clicked", &self->start);
    }
  else if (drag == DRAG_ROW && self->has_moved)
    drop_row (self, event->y);
  else if (drag == DRAG_ZOOM && self->has_moved)
    end_zoom_band (self);
  else if (drag == DRAG_ZOOM)
    {
      pick_row (self, self->start);
      tl_widget_ask_for_menu (GTK_WIDGET (self->timeline));
    }
  return GDK_EVENT_STOP;
}

static gboolean
on_leave (Mouse *self)
{
  tl_axis_set_pointer (self->scene->axis, TL_TIME_NONE);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
on_scroll (Mouse *self, GdkEventScroll *event)
{
  TlScene *scene = self->scene;
  TlPoint delta;

  tl_scroll_get_notches (event, &delta.x, &delta.y);
  if (event->state & GDK_CONTROL_MASK)
    {
      /* Rounds to the nearest nanosecond, which matters when only a few are in sight. */
      double half_ns = tl_scene_get_time_area (scene).width / 2 /
                       tl_range_length (tl_axis_get_visible (scene->axis));

      tl_axis_zoom (scene->axis, pow (ZOOM_PER_NOTCH, delta.y),
                    tl_scene_x_to_time (scene, event->x + half_ns));
    }
  else if (event->state & GDK_SHIFT_MASK)
    tl_axis_pan (scene->axis, (delta.x + delta.y) * PAN_PER_NOTCH);
  /* Fingers never move quite straight, so only the main direction counts. */
  else if (fabs (delta.x) > fabs (delta.y))
    tl_axis_pan (scene->axis, delta.x * PAN_PER_NOTCH);
  else
    tl_timeline_scroll_by (self->timeline,
                           delta.y * ROWS_PER_NOTCH * tl_scene_get_row_height (scene));

  tl_axis_set_pointer (scene->axis, get_time_at (self, event->x));
  return GDK_EVENT_STOP;
}

static void
on_pinch_begun (Mouse *self)
{
  self->pinch_scale = 1;
  self->drag = DRAG_NONE;
}

static void
on_pinched (Mouse *self, double scale)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (self->pinch, &x, &y))
    {
      tl_axis_zoom (self->scene->axis, self->pinch_scale / scale,
                    tl_scene_x_to_time (self->scene, x));
      self->pinch_scale = scale;
    }
}

static void
free_mouse (gpointer data)
{
  Mouse *self = data;

  g_object_unref (self->pinch);
  g_free (self);
}

void
tl_mouse_attach (TlTimeline *timeline, GtkWidget *area)
{
  Mouse *self = g_new (Mouse, 1);

  *self = (Mouse){ timeline, tl_timeline_get_scene (timeline), area, gtk_gesture_zoom_new (area) };
  g_object_set_data_full (G_OBJECT (area), "tl-mouse", self, free_mouse);
  gtk_widget_add_events (area, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                   GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK |
                                   GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK |
                                   GDK_TOUCHPAD_GESTURE_MASK);

  g_signal_connect_swapped (area, "button-press-event", G_CALLBACK (on_press), self);
  g_signal_connect_swapped (area, "button-release-event", G_CALLBACK (on_release), self);
  g_signal_connect_swapped (area, "motion-notify-event", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (area, "leave-notify-event", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (area, "scroll-event", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (self->pinch, "begin", G_CALLBACK (on_pinch_begun), self);
  g_signal_connect_swapped (self->pinch, "scale-changed", G_CALLBACK (on_pinched), self);
}
