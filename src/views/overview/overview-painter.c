#include "views/overview/overview-painter.h"

#include "state/analyses/coverage/coverage.h"
#include "state/analyses/events/census.h"

#include <math.h>

#define HEADROOM 4
#define MIN_BAR_HEIGHT 1.0
#define LOSS_BAND_HEIGHT 3
#define STRIPE_SPACING 8
#define FLAG_SIZE 7
#define MIN_WINDOW_WIDTH 3
#define GRIP_WIDTH 3
#define GRIP_HEIGHT 14

#define BAR_ALPHA 0.8
#define VEIL_ALPHA 0.55
#define TINT_ALPHA 0.14
#define STRIPE_ALPHA 0.3
#define UNCOVERED_BAND_ALPHA 0.5

typedef struct
{
  cairo_t *cr;
  GtkStyleContext *style;
  TlRange bounds;
  int width;
  int height;
} Canvas;

double
tl_overview_time_to_x (TlRange bounds, int width, TlTime time)
{
  return (double) (CLAMP (time, bounds.begin, bounds.end) - bounds.begin) /
         MAX (tl_range_length (bounds), 1) * width;
}

TlTime
tl_overview_x_to_time (TlRange bounds, int width, double x)
{
  return bounds.begin + (TlTime) (CLAMP (x / width, 0, 1) * tl_range_length (bounds));
}

static Canvas
get_canvas (GtkWidget *widget, TlDocument *document, cairo_t *cr)
{
  return (Canvas){
    cr,
    gtk_widget_get_style_context (widget),
    tl_axis_get_bounds (tl_document_get_axis (document)),
    gtk_widget_get_allocated_width (widget),
    gtk_widget_get_allocated_height (widget),
  };
}

static double
to_x (const Canvas *canvas, TlTime time)
{
  return floor (
      MIN (tl_overview_time_to_x (canvas->bounds, canvas->width, time), canvas->width - 1));
}

/* The style sheet defines the colours. */
static void
set_color (const Canvas *canvas, const char *name, double alpha)
{
  GdkRGBA color = { 0.5, 0.5, 0.5, 1 };

  gtk_style_context_lookup_color (canvas->style, name, &color);
  cairo_set_source_rgba (canvas->cr, color.red, color.green, color.blue, alpha);
}

static void
fill_range (const Canvas *canvas, TlRange range, double y, double height)
{
  double left = to_x (canvas, range.begin);

  cairo_rectangle (canvas->cr, left, y, to_x (canvas, range.end) - left + 1, height);
  cairo_fill (canvas->cr);
}

/* Heights follow the square root, so that a burst does not flatten all the rest. */
static void
paint_density (const Canvas *canvas, TlHistory *history, TlRowId row, int scale)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  double peak = 0;

  tl_history_sample (history, row, canvas->bounds, canvas->width * scale, slices);
  for (guint i = 0; i < slices->len; i++)
    peak = MAX (peak, g_array_index (slices, TlSlice, i).mean);

  for (guint i = 0; i < slices->len && peak > 0; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);
      double height = round (sqrt (slice->mean / peak) * (canvas->height - HEADROOM));

      if (slice->mean > 0)
        cairo_rectangle (canvas->cr, (double) slice->column / scale, canvas->height,
                         (double) slice->n_columns / scale, -MAX (height, MIN_BAR_HEIGHT));
    }
  set_color (canvas, "tl_density_color", BAR_ALPHA);
  cairo_fill (canvas->cr);
}

/* Gaps can be many and overlap, so they are first gathered into columns. */
static void
paint_gaps (const Canvas *canvas, GArray *gaps, gboolean losses)
{
  g_autofree guint8 *is_in_gap = g_new0 (guint8, canvas->width);
  const char *color = losses ? "tl_loss_color" : "theme_fg_color";

  for (guint i = 0; i < gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (gaps, TlGap, i);
      int left = to_x (canvas, gap->loss.range.begin);

      if (tl_gap_is_loss (gap) == losses)
        memset (is_in_gap + left, TRUE, MAX (to_x (canvas, gap->loss.range.end) - left, 0) + 1);
    }

  for (int x = 0; x < canvas->width; x++)
    if (is_in_gap[x])
      cairo_rectangle (canvas->cr, x, 0, 1, canvas->height);

  cairo_save (canvas->cr);
  cairo_clip (canvas->cr);
  set_color (canvas, color, TINT_ALPHA);
  cairo_paint (canvas->cr);
  set_color (canvas, color, losses ? 1 : UNCOVERED_BAND_ALPHA);
  fill_range (canvas, canvas->bounds, canvas->height - LOSS_BAND_HEIGHT, LOSS_BAND_HEIGHT);

  /* Stripes tell it from the selection, which has the same tint. */
  for (int x = -canvas->height; !losses && x < canvas->width; x += STRIPE_SPACING)
    {
      cairo_move_to (canvas->cr, x, canvas->height);
      cairo_rel_line_to (canvas->cr, canvas->height, -canvas->height);
    }
  set_color (canvas, color, STRIPE_ALPHA);
  cairo_set_line_width (canvas->cr, 1);
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}

void
tl_overview_paint_events (GtkWidget *widget, TlDocument *document, cairo_t *cr)
{
  Canvas canvas = get_canvas (widget, document, cr);
  TlModel *model = tl_document_get_model (document);
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);

  if (tl_range_is_empty (canvas.bounds))
    return;

  paint_density (&canvas, tl_model_get_history (model), tl_census_get_density_row (model),
                 gtk_widget_get_scale_factor (widget));
  paint_gaps (&canvas, gaps, FALSE);
  paint_gaps (&canvas, gaps, TRUE);
}

static void
paint_visible_range (const Canvas *canvas, TlRange visible)
{
  double left = MIN (to_x (canvas, visible.begin), canvas->width - MIN_WINDOW_WIDTH);
  double right = MAX (to_x (canvas, visible.end) + 1, left + MIN_WINDOW_WIDTH);
  double grip_top = floor ((canvas->height - GRIP_HEIGHT) / 2.0);
  cairo_t *cr = canvas->cr;

  set_color (canvas, "theme_bg_color", VEIL_ALPHA);
  cairo_rectangle (cr, 0, 0, left, canvas->height);
  cairo_rectangle (cr, right, 0, canvas->width - right, canvas->height);
  cairo_fill (cr);

  set_color (canvas, "tl_accent_color", 1);
  cairo_set_line_width (cr, 1);
  cairo_rectangle (cr, left + 0.5, 0.5, right - left - 1, canvas->height - 1);
  cairo_stroke (cr);
  cairo_rectangle (cr, left - 1, grip_top, GRIP_WIDTH, GRIP_HEIGHT);
  cairo_rectangle (cr, right + 1, grip_top, -GRIP_WIDTH, GRIP_HEIGHT);
  cairo_fill (cr);
}

static void
paint_selection (const Canvas *canvas, TlAxis *axis)
{
  TlTime t1 = tl_axis_get_t1 (axis);

  set_color (canvas, "theme_fg_color", TINT_ALPHA);
  fill_range (canvas, tl_axis_get_selection (axis), 0, canvas->height);
  set_color (canvas, "theme_fg_color", 1);
  fill_range (canvas, (TlRange){ t1, t1 }, 0, canvas->height);
}

static void
paint_bookmark (const Canvas *canvas, TlRange range)
{
  double x = to_x (canvas, range.begin) + 0.5;

  set_color (canvas, "tl_bookmark_color", 1);
  fill_range (canvas, range, 0, FLAG_SIZE / 2.0);
  cairo_move_to (canvas->cr, x - FLAG_SIZE * 0.75, 0);
  cairo_line_to (canvas->cr, x + FLAG_SIZE * 0.75, 0);
  cairo_line_to (canvas->cr, x, FLAG_SIZE * 1.5);
  cairo_fill (canvas->cr);
}

void
tl_overview_paint_marks (GtkWidget *widget, TlDocument *document, cairo_t *cr)
{
  Canvas canvas = get_canvas (widget, document, cr);
  TlAxis *axis = tl_document_get_axis (document);

  if (tl_axis_get_t1 (axis) != TL_TIME_NONE)
    paint_selection (&canvas, axis);
  if (!tl_axis_shows_all (axis))
    paint_visible_range (&canvas, tl_axis_get_visible (axis));
  for (guint i = 0; i < tl_document_get_bookmarks (document)->len; i++)
    paint_bookmark (&canvas, tl_document_get_bookmark (document, i)->range);
}
