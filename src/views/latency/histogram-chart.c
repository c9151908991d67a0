#include "views/latency/histogram-chart.h"

#include "core/text/count-format.h"
#include "views/charts/scatter-chart.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 8
#define TICK_LENGTH 3
#define MIN_HEIGHT 96
#define COUNT_SAMPLE "100k"
#define MIN_BAR_WIDTH 7
#define MIN_BAR_HEIGHT 3
#define FONT_SCALE 0.86
#define NO_BAR (-1)

struct _TlHistogramChart
{
  GtkDrawingArea parent_instance;

  TlHistogram histogram;
  guint lowest, highest; /* The buckets at the two ends of the scale. */
  int current;           /* The bar under the pointer, or with the keyboard's focus. */
};

G_DEFINE_FINAL_TYPE (TlHistogramChart, tl_histogram_chart, GTK_TYPE_DRAWING_AREA)

/* How the buckets are gathered into bars at the widget's size. */
typedef struct
{
  TlBox box;
  int line_height;
  guint first_bucket;
  guint buckets_per_bar;
  int n_bars;
} Layout;

static PangoLayout *
create_text (TlHistogramChart *self, const char *text)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (FONT_SCALE));
  pango_layout_set_attributes (layout, attributes);
  return layout;
}

static int
measure_text (TlHistogramChart *self, const char *text)
{
  g_autoptr (PangoLayout) layout = create_text (self, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static Layout
lay_out (TlHistogramChart *self)
{
  g_autoptr (PangoLayout) text = create_text (self, COUNT_SAMPLE);
  int count_width, line;

  pango_layout_get_pixel_size (text, &count_width, &line);

  int left = count_width + MARGIN + TICK_LENGTH, top = line + MARGIN;
  Layout layout = {
    .box = { left, top,
             MAX (gtk_widget_get_allocated_width (GTK_WIDGET (self)) - left - MARGIN,
                  MIN_BAR_WIDTH),
             gtk_widget_get_allocated_height (GTK_WIDGET (self)) - top - 2 * (line + TICK_LENGTH) },
    .line_height = line,
    .buckets_per_bar = 2,
  };

  while ((double) (self->highest - self->lowest) / layout.buckets_per_bar * MIN_BAR_WIDTH >
         layout.box.width)
    layout.buckets_per_bar *= 2;

  layout.first_bucket = self->lowest - self->lowest % layout.buckets_per_bar;
  layout.n_bars = self->histogram.length
                      ? (self->highest - layout.first_bucket) / layout.buckets_per_bar + 1
                      : 0;
  return layout;
}

static guint
get_first_bucket (const Layout *layout, int bar)
{
  return layout->first_bucket + bar * layout->buckets_per_bar;
}

static guint64
count_bar (TlHistogramChart *self, const Layout *layout, int bar)
{
  if (bar < 0 || bar >= layout->n_bars)
    return 0;
  return tl_histogram_count (&self->histogram, get_first_bucket (layout, bar),
                             get_first_bucket (layout, bar + 1));
}

static TlRange
get_durations (const Layout *layout, int bar)
{
  return (TlRange){ tl_histogram_get_floor (get_first_bucket (layout, bar)),
                    tl_histogram_get_floor (get_first_bucket (layout, bar + 1)) };
}

static double
get_x (const Layout *layout, double bar)
{
  return round (layout->box.x + bar * layout->box.width / layout->n_bars);
}

static int
find_bar (TlHistogramChart *self, double x)
{
  Layout layout = lay_out (self);
  int bar = floor ((x - layout.box.x) / layout.box.width * layout.n_bars);

  return count_bar (self, &layout, bar) > 0 ? bar : NO_BAR;
}

/* Keeps the text within the widget. Returns: its right edge, or @min_x if it would begin before. */
static double
draw_text (TlHistogramChart *self, cairo_t *cr, const char *text, TlPoint centre_top, double min_x)
{
  g_autoptr (PangoLayout) layout = create_text (self, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);

  double right = gtk_widget_get_allocated_width (GTK_WIDGET (self)) - TICK_LENGTH;
  double x = MAX (MIN (round (centre_top.x - width / 2.0), right - width), TICK_LENGTH);

  if (x < min_x)
    return min_x;

  cairo_move_to (cr, x, centre_top.y);
  pango_cairo_show_layout (cr, layout);
  return x + width + MARGIN;
}

static void
draw_durations (TlHistogramChart *self, cairo_t *cr, const Layout *layout)
{
  double bottom = layout->box.y + layout->box.height;
  double free_x = 0;

  cairo_rectangle (cr, layout->box.x, bottom, layout->box.width, 1);
  cairo_fill (cr);

  for (int power = 0; pow (10, power) < (double) TL_TIME_MAX; power++)
    {
      guint bucket = tl_histogram_find_bucket (llround (pow (10, power)));

      if (bucket < self->lowest || bucket > self->highest)
        continue;

      g_autofree char *label = tl_format_power_of_ten (power);
      double x = get_x (layout, (double) (bucket - layout->first_bucket) / layout->buckets_per_bar);

      cairo_rectangle (cr, x, bottom, 1, TICK_LENGTH + 1);
      cairo_fill (cr);
      free_x = draw_text (self, cr, label, (TlPoint){ x, bottom + TICK_LENGTH }, free_x);
    }
  draw_text (self, cr, _ ("Duration"),
             (TlPoint){ layout->box.x + layout->box.width / 2,
                        bottom + TICK_LENGTH + layout->line_height },
             0);
}

static double
get_height (const Layout *layout, guint64 count, guint64 most)
{
  return round (layout->box.height * log1p (count) / log1p (most));
}

/* A line for each power of ten that has room for its label. */
static void
draw_counts (TlHistogramChart *self, cairo_t *cr, const Layout *layout, const TlPalette *palette,
             guint64 most)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
  double free_y = G_MAXDOUBLE;

  for (int power = 0; pow (10, power) <= (double) most; power++)
    {
      double y = layout->box.y + layout->box.height - get_height (layout, pow (10, power), most);
      g_autofree char *label = g_strdup_printf ("%.0f%s", pow (10, power % 3), prefixes[power / 3]);

      if (y > free_y)
        continue;

      free_y = y - layout->line_height;
      tl_colour_set_source (cr, palette->line, 1);
      cairo_rectangle (cr, layout->box.x - TICK_LENGTH, y, layout->box.width + TICK_LENGTH, 1);
      cairo_fill (cr);
      tl_colour_set_source (cr, palette->dim_text, 1);
      draw_text (self, cr, label,
                 (TlPoint){ layout->box.x - 2 * TICK_LENGTH - measure_text (self, label) / 2.0,
                            y - floor (layout->line_height / 2.0) },
                 0);
    }
}

static char *
describe_bar (TlHistogramChart *self, const Layout *layout, int bar)
{
  g_autofree char *count = tl_count_format ((gint64) count_bar (self, layout, bar));
  g_autofree char *from = tl_duration_format (get_durations (layout, bar).begin);
  g_autofree char *to = tl_duration_format (get_durations (layout, bar).end);

  return g_strdup_printf (_ ("%s from %s to %s"), count, from, to);
}

static int
find_tallest (TlHistogramChart *self, const Layout *layout)
{
  int tallest = 0;

  for (int bar = 0; bar < layout->n_bars; bar++)
    if (count_bar (self, layout, bar) > count_bar (self, layout, tallest))
      tallest = bar;
  return tallest;
}

static void
draw_bars (TlHistogramChart *self, cairo_t *cr, const Layout *layout, const TlPalette *palette,
           guint64 most)
{
  for (int bar = 0; bar < layout->n_bars; bar++)
    {
      guint64 count = count_bar (self, layout, bar);
      double height = MAX (get_height (layout, count, most), MIN_BAR_HEIGHT);

      if (count == 0)
        continue;

      tl_colour_set_source (cr,
                            bar == self->current
                                ? palette->text
                                : tl_state_look_get_colour (&tl_scatter_looks[0], palette),
                            1);
      cairo_rectangle (cr, get_x (layout, bar), layout->box.y + layout->box.height - height,
                       get_x (layout, bar + 1) - get_x (layout, bar) - 1, height);
      cairo_fill (cr);
    }
}

static gboolean
tl_histogram_chart_draw (GtkWidget *widget, cairo_t *cr)
{
  TlHistogramChart *self = TL_HISTOGRAM_CHART (widget);
  TlPalette palette = tl_palette_get_for_widget (widget);
  Layout layout = lay_out (self);

  tl_colour_set_source (cr, palette.background, 1);
  cairo_paint (cr);

  if (layout.n_bars > 0)
    {
      int tallest = find_tallest (self, &layout);
      int bar = count_bar (self, &layout, self->current) > 0 ? self->current : tallest;
      g_autofree char *label = describe_bar (self, &layout, bar);

      draw_counts (self, cr, &layout, &palette, count_bar (self, &layout, tallest));
      draw_bars (self, cr, &layout, &palette, count_bar (self, &layout, tallest));
      tl_colour_set_source (cr, palette.dim_text, 1);
      draw_durations (self, cr, &layout);

      double free_x = draw_text (self, cr, _ ("Cases"), (TlPoint){ 0, 1 }, 0);

      tl_colour_set_source (cr, palette.text, 1);
      draw_text (
          self, cr, label,
          (TlPoint){ MAX (get_x (&layout, bar + 0.5), free_x + measure_text (self, label) / 2.0),
                     1 },
          0);
    }

  if (gtk_widget_has_visible_focus (widget))
    gtk_render_focus (gtk_widget_get_style_context (widget), cr, 0, 0,
                      gtk_widget_get_allocated_width (widget),
                      gtk_widget_get_allocated_height (widget));
  return GDK_EVENT_STOP;
}

static void
set_current (TlHistogramChart *self, int bar)
{
  if (bar == self->current)
    return;

  Layout layout = lay_out (self);
  g_autofree char *text = bar != NO_BAR ? describe_bar (self, &layout, bar) : NULL;

  self->current = bar;
  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), text ? text : "");
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
activate_current (TlHistogramChart *self)
{
  Layout layout = lay_out (self);

  if (count_bar (self, &layout, self->current) == 0)
    return GDK_EVENT_PROPAGATE;

  TlRange durations = get_durations (&layout, self->current);

  g_signal_emit_by_name (self, "bar-activated", &durations);
  return GDK_EVENT_STOP;
}

static gboolean
step_current (TlHistogramChart *self, int direction)
{
  Layout layout = lay_out (self);
  int bar = self->current == NO_BAR && direction < 0 ? layout.n_bars : self->current;

  for (bar += direction; bar >= 0 && bar < layout.n_bars; bar += direction)
    if (count_bar (self, &layout, bar) > 0)
      {
        set_current (self, bar);
        break;
      }

  return GDK_EVENT_STOP;
}

static gboolean
tl_histogram_chart_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  if (event->state & gtk_accelerator_get_default_mod_mask ())
    return GDK_EVENT_PROPAGATE;

  switch (event->keyval)
    {
    case GDK_KEY_Left:
      return step_current (TL_HISTOGRAM_CHART (widget), -1);
    case GDK_KEY_Right:
      return step_current (TL_HISTOGRAM_CHART (widget), 1);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      return activate_current (TL_HISTOGRAM_CHART (widget));
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static gboolean
tl_histogram_chart_motion_notify_event (GtkWidget *widget, GdkEventMotion *event)
{
  set_current (TL_HISTOGRAM_CHART (widget), find_bar (TL_HISTOGRAM_CHART (widget), event->x));
  return GDK_EVENT_PROPAGATE;
}

static gboolean
tl_histogram_chart_leave_notify_event (GtkWidget *widget, GdkEventCrossing *event)
{
  set_current (TL_HISTOGRAM_CHART (widget), NO_BAR);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
tl_histogram_chart_button_press_event (GtkWidget *widget, GdkEventButton *event)
{
  TlHistogramChart *self = TL_HISTOGRAM_CHART (widget);

  if (event->button != GDK_BUTTON_PRIMARY || event->type != GDK_BUTTON_PRESS)
    return GDK_EVENT_PROPAGATE;

  set_current (self, find_bar (self, event->x));
  return activate_current (self);
}

static void
tl_histogram_chart_finalize (GObject *object)
{
  tl_histogram_clear (&TL_HISTOGRAM_CHART (object)->histogram);
  G_OBJECT_CLASS (tl_histogram_chart_parent_class)->finalize (object);
}

static void
tl_histogram_chart_class_init (TlHistogramChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_histogram_chart_finalize;
  widget_class->draw = tl_histogram_chart_draw;
  widget_class->key_press_event = tl_histogram_chart_key_press_event;
  widget_class->motion_notify_event = tl_histogram_chart_motion_notify_event;
  widget_class->leave_notify_event = tl_histogram_chart_leave_notify_event;
  widget_class->button_press_event = tl_histogram_chart_button_press_event;
  g_signal_new ("bar-activated", TL_TYPE_HISTOGRAM_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tl_histogram_chart_init (TlHistogramChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->current = NO_BAR;
  gtk_widget_add_events (widget,
                         GDK_BUTTON_PRESS_MASK | GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK);
  g_object_set (self, "can-focus", TRUE, "height-request", MIN_HEIGHT, NULL);
  tl_widget_set_accessible_name (widget, _ ("Histogram"));
  gtk_widget_set_tooltip_text (
      widget, _ ("Cases by duration, on logarithmic scales. Click a bar to go to its next case."));
}

void
tl_histogram_chart_set (TlHistogramChart *self, const TlLatencyGroup *group)
{
  tl_histogram_clear (&self->histogram);
  set_current (self, NO_BAR);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (group == NULL)
    return;

  /* The scale runs between powers of ten, so that it always has labels. */
  double low = pow (10, floor (log10 (MAX (group->minimum, 1))));
  double high = pow (10, floor (log10 (MAX (group->maximum, 1))) + 1);

  self->lowest = tl_histogram_find_bucket (MIN ((TlTime) low, group->minimum));
  self->highest =
      tl_histogram_find_bucket (high < (double) TL_TIME_MAX ? (TlTime) high : group->maximum);
  self->histogram = group->histogram;
  self->histogram.counts =
      g_memdup2 (group->histogram.counts, group->histogram.length * sizeof (guint32));
}
