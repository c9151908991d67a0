#include "views/overview/overview.h"

#include "core/base/time-unit.h"
#include "core/text/count-format.h"
#include "state/analyses/census/census.h"
#include "state/analyses/coverage/coverage.h"
#include "views/base/event-search.h"
#include "views/overview/overview-painter.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define REACH 5 /* Pixels from an edge or a mark that count as on it. */
#define PAN_STEP 0.25
#define ZOOM_STEP 1.5

typedef enum
{
  PART_OUTSIDE, /* A drag draws a new range, and a click centres the range. */
  PART_INSIDE,
  PART_LEFT_EDGE,
  PART_RIGHT_EDGE,
} Part;

struct _TlOverview
{
  GtkDrawingArea parent_instance;

  TlDocument *document;
  TlAxis *axis;
  cairo_surface_t *events; /* NULL when it is out of date. */

  gboolean is_pressed;
  gboolean has_dragged;
  Part pressed_part;
  double pressed_x;
  TlRange pressed_range;
};

G_DEFINE_FINAL_TYPE (TlOverview, tl_overview, GTK_TYPE_DRAWING_AREA)

static int
get_width (TlOverview *self)
{
  return gtk_widget_get_allocated_width (GTK_WIDGET (self));
}

static double
to_x (TlOverview *self, TlTime time)
{
  return tl_overview_time_to_x (tl_axis_get_bounds (self->axis), get_width (self), time);
}

static TlTime
to_time (TlOverview *self, double x)
{
  return tl_overview_x_to_time (tl_axis_get_bounds (self->axis), get_width (self), x);
}

static void
forget_events (TlOverview *self)
{
  g_clear_pointer (&self->events, cairo_surface_destroy);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
tl_overview_draw (GtkWidget *widget, cairo_t *cr)
{
  TlOverview *self = TL_OVERVIEW (widget);
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  int width = get_width (self);
  int height = gtk_widget_get_allocated_height (widget);

  if (self->events == NULL)
    {
      self->events = gdk_window_create_similar_surface (gtk_widget_get_window (widget),
                                                        CAIRO_CONTENT_COLOR_ALPHA, width, height);
      cairo_t *events_cr = cairo_create (self->events);

      tl_overview_paint_events (widget, self->document, events_cr);
      cairo_destroy (events_cr);
    }

  gtk_render_background (style, cr, 0, 0, width, height);
  cairo_set_source_surface (cr, self->events, 0, 0);
  cairo_paint (cr);
  gtk_render_frame (style, cr, 0, 0, width, height);
  tl_overview_paint_marks (widget, self->document, cr);
  if (gtk_widget_has_visible_focus (widget))
    gtk_render_focus (style, cr, 0, 0, width, height);
  return GDK_EVENT_PROPAGATE;
}

static Part
find_part (TlOverview *self, double x)
{
  TlRange visible = tl_axis_get_visible (self->axis);
  double left = to_x (self, visible.begin);
  double right = to_x (self, visible.end);

  if (tl_axis_shows_all (self->axis) || x < left - REACH || x > right + REACH)
    return PART_OUTSIDE;
  if (right - left < 3 * REACH) /* Too narrow to have edges: it only moves. */
    return PART_INSIDE;
  if (x <= left + REACH)
    return PART_LEFT_EDGE;
  return x >= right - REACH ? PART_RIGHT_EDGE : PART_INSIDE;
}

static TlRange
range_between (TlTime a, TlTime b)
{
  return (TlRange){ MIN (a, b), MAX (a, b) };
}

static TlRange
get_dragged_range (TlOverview *self, double x)
{
  TlRange range = self->pressed_range;
  TlTime from = to_time (self, self->pressed_x);
  TlTime to = to_time (self, x);

  switch (self->pressed_part)
    {
    case PART_INSIDE:
      return (TlRange){ range.begin + (to - from), range.end + (to - from) };
    case PART_LEFT_EDGE:
      return range_between (to, range.end);
    case PART_RIGHT_EDGE:
      return range_between (range.begin, to);
    case PART_OUTSIDE:
    default:
      return range_between (from, to);
    }
}

static void
show_cursor (GtkWidget *widget, Part part)
{
  static const char *const names[] = {
    [PART_OUTSIDE] = "crosshair",
    [PART_INSIDE] = "grab",
    [PART_LEFT_EDGE] = "col-resize",
    [PART_RIGHT_EDGE] = "col-resize",
  };
  g_autoptr (GdkCursor) cursor =
      gdk_cursor_new_from_name (gtk_widget_get_display (widget), names[part]);

  gdk_window_set_cursor (gtk_widget_get_window (widget), cursor);
}

static gboolean
tl_overview_motion_notify_event (GtkWidget *widget, GdkEventMotion *event)
{
  TlOverview *self = TL_OVERVIEW (widget);

  if (!self->is_pressed)
    show_cursor (widget, find_part (self, event->x));
  else if (self->has_dragged || fabs (event->x - self->pressed_x) >= REACH / 2.0)
    {
      self->has_dragged = TRUE;
      tl_axis_slide (self->axis, get_dragged_range (self, event->x));
    }
  return GDK_EVENT_STOP;
}

static gboolean
tl_overview_button_press_event (GtkWidget *widget, GdkEventButton *event)
{
  TlOverview *self = TL_OVERVIEW (widget);

  if (event->button != GDK_BUTTON_PRIMARY)
    return GDK_EVENT_PROPAGATE;

  self->is_pressed = event->type == GDK_BUTTON_PRESS;
  self->has_dragged = FALSE;
  self->pressed_part = find_part (self, event->x);
  self->pressed_x = event->x;
  self->pressed_range = tl_axis_get_visible (self->axis);
  if (event->type == GDK_2BUTTON_PRESS)
    tl_axis_show_all (self->axis);
  return GDK_EVENT_STOP;
}

static gboolean
is_near (TlOverview *self, TlRange range, double x)
{
  return to_x (self, range.begin) - REACH <= x && x <= to_x (self, range.end) + REACH;
}

static gboolean
tl_overview_button_release_event (GtkWidget *widget, GdkEventButton *event)
{
  TlOverview *self = TL_OVERVIEW (widget);

  if (event->button != GDK_BUTTON_PRIMARY || !self->is_pressed)
    return GDK_EVENT_PROPAGATE;

  self->is_pressed = FALSE;
  if (!self->has_dragged && self->pressed_part == PART_OUTSIDE)
    tl_axis_reveal (self->axis, to_time (self, event->x));
  return GDK_EVENT_STOP;
}

static void
zoom (TlOverview *self, double steps)
{
  TlRange visible = tl_axis_get_visible (self->axis);

  tl_axis_zoom (self->axis, pow (ZOOM_STEP, steps), visible.begin + tl_range_length (visible) / 2);
}

static gboolean
tl_overview_scroll_event (GtkWidget *widget, GdkEventScroll *event)
{
  TlOverview *self = TL_OVERVIEW (widget);
  double dx, dy;

  tl_scroll_get_notches (event, &dx, &dy);
  if (event->state & GDK_CONTROL_MASK)
    zoom (self, dy);
  else
    tl_axis_pan (self->axis, (dx + dy) * PAN_STEP);
  return GDK_EVENT_STOP;
}

static gboolean
tl_overview_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  TlOverview *self = TL_OVERVIEW (widget);

  switch (event->keyval)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      tl_axis_pan (self->axis, event->keyval == GDK_KEY_Left ? -PAN_STEP : PAN_STEP);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      zoom (self, event->keyval == GDK_KEY_Up ? -1 : 1);
      return GDK_EVENT_STOP;
    default:
      return GTK_WIDGET_CLASS (tl_overview_parent_class)->key_press_event (widget, event);
    }
}

static void
describe_events (TlOverview *self, double x, GString *text)
{
  TlModel *model = tl_document_get_model (self->document);
  TlRange column = { to_time (self, x), to_time (self, x + 1) + 1 };
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  g_autofree char *uncovered = NULL;
  gboolean is_lossy = FALSE;
  guint64 n_lost = 0;
  TlSummary summary;

  tl_history_summarize (tl_model_get_history (model), tl_census_get_density_row (model), column,
                        &summary);

  for (guint i = 0; i < gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (gaps, TlGap, i);

      if (!tl_gap_is_loss (gap) && uncovered == NULL && tl_gap_touches (gap, column))
        uncovered = tl_gap_describe (gap);
      if (tl_gap_is_loss (gap) && is_near (self, gap->loss.range, x))
        {
          is_lossy = TRUE;
          n_lost += gap->loss.n_events;
        }
    }

  g_autofree char *rate = tl_count_format (llround (summary.area / tl_range_length (column)));
  g_autofree char *lost = tl_count_format (n_lost);

  g_string_append_printf (
      g_string_append_c (text, '\n'),
      tl_time_unit_is_tick () ? _ ("Events a Gtick: %s") : _ ("Events a second: %s"), rate);
  if (uncovered != NULL)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Not covered: %s"), uncovered);
  if (is_lossy)
    g_string_append_c (text, '\n');
  if (n_lost > 0)
    g_string_append_printf (text, _ ("Events lost around here: %s"), lost);
  else if (is_lossy)
    g_string_append (text, _ ("Events were lost around here"));
}

static gboolean
tl_overview_query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard,
                           GtkTooltip *tooltip)
{
  TlOverview *self = TL_OVERVIEW (widget);

  if (self->is_pressed || from_keyboard)
    return FALSE;

  g_autofree char *time = tl_axis_format_time (self->axis, to_time (self, x));
  g_autoptr (GString) text = g_string_new (time);

  describe_events (self, x, text);
  for (guint i = 0; i < tl_document_get_bookmarks (self->document)->len; i++)
    {
      const TlBookmark *bookmark = tl_document_get_bookmark (self->document, i);

      if (is_near (self, bookmark->range, x))
        g_string_append_printf (g_string_append_c (text, '\n'), _ ("Bookmark: %s"), bookmark->note);
    }
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
tl_overview_finalize (GObject *object)
{
  g_clear_pointer (&TL_OVERVIEW (object)->events, cairo_surface_destroy);
  G_OBJECT_CLASS (tl_overview_parent_class)->finalize (object);
}

static void
tl_overview_class_init (TlOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_overview_finalize;
  widget_class->draw = tl_overview_draw;
  widget_class->motion_notify_event = tl_overview_motion_notify_event;
  widget_class->button_press_event = tl_overview_button_press_event;
  widget_class->button_release_event = tl_overview_button_release_event;
  widget_class->scroll_event = tl_overview_scroll_event;
  widget_class->key_press_event = tl_overview_key_press_event;
  widget_class->query_tooltip = tl_overview_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "overview");
}

static void
tl_overview_init (TlOverview *self)
{
  static const char *const signals[] = { "size-allocate", "style-updated", "notify::scale-factor" };

  gtk_widget_add_events (GTK_WIDGET (self), GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                                GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK |
                                                GDK_SMOOTH_SCROLL_MASK);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect (self, signals[i], G_CALLBACK (forget_events), NULL);
}

void
tl_overview_set_document (TlOverview *self, TlDocument *document)
{
  self->document = document;
  self->axis = tl_document_get_axis (document);
  tl_connect_swapped (document, "grown", forget_events, self);
  tl_connect_swapped (document, "bookmarks-changed", gtk_widget_queue_draw, self);
  tl_connect_swapped (tl_event_search_get (document), "changed", gtk_widget_queue_draw, self);
  tl_connect_swapped (self->axis, "visible-changed", gtk_widget_queue_draw, self);
  tl_connect_swapped (self->axis, "selection-changed", gtk_widget_queue_draw, self);
}
