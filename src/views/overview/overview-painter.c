#include "views/overview/overview-painter.h"

#include "state/analyses/census/census.h"
#include "state/analyses/coverage/coverage.h"
#include "views/base/event-search.h"
#include "views/kernel/colours.h"
#include "views/timeline/rows/row.h"

#include <math.h>

#define HEADROOM 5
#define COLUMN_WIDTH 2
#define MATCH_WIDTH 2
#define MATCH_HEIGHT 7
#define SELECTION_HEIGHT 3
#define MIN_BAR_HEIGHT 1.0
#define LOSS_BAND_HEIGHT 3
#define STRIPE_SPACING 8
#define FLAG_SIZE 7
#define MIN_WINDOW_WIDTH 3
#define GRIP_WIDTH 3
#define GRIP_HEIGHT 14

#define BAR_ALPHA 0.85
#define TINT_ALPHA 0.14
#define STRIPE_ALPHA 0.3
#define UNCOVERED_BAND_ALPHA 0.5

typedef struct
{
  cairo_t *cr;
  TlPalette palette;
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
    tl_palette_get_for_widget (widget),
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

static void
fill_range (const Canvas *canvas, TlRange range, double y, double height)
{
  double left = to_x (canvas, range.begin);

  cairo_rectangle (canvas->cr, left, y, to_x (canvas, range.end) - left + 1, height);
  cairo_fill (canvas->cr);
}

/* Heights follow the square root, so that a burst does not flatten all the rest. */
static void
paint_density (const Canvas *canvas, TlHistory *history, TlRowId row)
{
  static const TlStateLook look = { NULL, TL_COLOURS_THREAD };
  guint n_columns = MAX (1, canvas->width / COLUMN_WIDTH);
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  double peak = 0;

  tl_history_sample (history, row, canvas->bounds, n_columns, slices);
  for (guint i = 0; i < slices->len; i++)
    peak = MAX (peak, g_array_index (slices, TlSlice, i).mean);

  for (guint i = 0; i < slices->len && peak > 0; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);
      double height = round (sqrt (slice->mean / peak) * (canvas->height - HEADROOM));
      guint left = slice->column * canvas->width / n_columns;
      guint right = (slice->column + slice->n_columns) * canvas->width / n_columns;

      if (slice->mean > 0)
        cairo_rectangle (canvas->cr, left, canvas->height, right - left,
                         -MAX (height, MIN_BAR_HEIGHT));
    }
  tl_colour_set_source (canvas->cr, tl_state_look_get_colour (&look, &canvas->palette), BAR_ALPHA);
  cairo_fill (canvas->cr);
}

/* Gaps can be many and overlap, so they are first gathered into columns. */
static void
paint_gaps (const Canvas *canvas, GArray *gaps, gboolean losses)
{
  g_autofree guint8 *is_in_gap = g_new0 (guint8, canvas->width);
  TlColour colour = losses ? canvas->palette.loss : canvas->palette.dim_text;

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
  tl_colour_set_source (canvas->cr, colour, TINT_ALPHA);
  cairo_paint (canvas->cr);
  tl_colour_set_source (canvas->cr, colour, losses ? 1 : UNCOVERED_BAND_ALPHA);
  fill_range (canvas, canvas->bounds, canvas->height - LOSS_BAND_HEIGHT, LOSS_BAND_HEIGHT);

  /* Stripes tell it from the selection, which has the same tint. */
  for (int x = -canvas->height; !losses && x < canvas->width; x += STRIPE_SPACING)
    {
      cairo_move_to (canvas->cr, x, canvas->height);
      cairo_rel_line_to (canvas->cr, canvas->height, -canvas->height);
    }
  tl_colour_set_source (canvas->cr, colour, STRIPE_ALPHA);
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

  paint_density (&canvas, tl_model_get_history (model), tl_census_get_density_row (model));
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

  tl_colour_set_source (cr, canvas->palette.accent, TINT_ALPHA);
  cairo_rectangle (cr, left, 0, right - left, canvas->height);
  cairo_fill (cr);

  tl_colour_set_source (cr, canvas->palette.accent, 1);
  cairo_rectangle (cr, left, 0, 1, canvas->height);
  cairo_rectangle (cr, right - 1, 0, 1, canvas->height);
  cairo_rectangle (cr, left - 1, grip_top, GRIP_WIDTH, GRIP_HEIGHT);
  cairo_rectangle (cr, right + 1 - GRIP_WIDTH, grip_top, GRIP_WIDTH, GRIP_HEIGHT);
  cairo_fill (cr);
}

/* A bar along the foot, so that it does not pass for the visible range. */
static void
paint_selection (const Canvas *canvas, TlAxis *axis)
{
  TlTime t1 = tl_axis_get_t1 (axis);

  tl_colour_set_source (canvas->cr, canvas->palette.accent, 1);
  fill_range (canvas, tl_axis_get_selection (axis), canvas->height - SELECTION_HEIGHT,
              SELECTION_HEIGHT);
  fill_range (canvas, (TlRange){ t1, t1 }, 0, canvas->height);
}

static void
paint_matches (const Canvas *canvas, TlEventList *matches)
{
  g_autofree guint8 *columns = g_malloc0 (canvas->width);

  tl_match_map_mark (tl_event_list_get_map (matches), TL_PLACE_ANYWHERE, canvas->bounds, columns,
                     canvas->width);
  for (int x = 0; x < canvas->width; x++)
    if (columns[x] != TL_MATCHES_NONE)
      cairo_rectangle (canvas->cr, MIN (x, canvas->width - MATCH_WIDTH), 0, MATCH_WIDTH,
                       columns[x] == TL_MATCHES_HERE ? MATCH_HEIGHT : 1);
  tl_colour_set_source (canvas->cr, canvas->palette.match, 1);
  cairo_fill (canvas->cr);
}

static void
paint_bookmark (const Canvas *canvas, TlRange range)
{
  double x = to_x (canvas, range.begin) + 0.5;

  tl_colour_set_source (canvas->cr, canvas->palette.bookmark, 1);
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
  TlEventList *matches = tl_event_search_get_matches (tl_event_search_get (document));

  if (matches != NULL)
    paint_matches (&canvas, matches);
  if (tl_axis_get_t1 (axis) != TL_TIME_NONE)
    paint_selection (&canvas, axis);
  if (!tl_axis_shows_all (axis))
    paint_visible_range (&canvas, tl_axis_get_visible (axis));
  for (guint i = 0; i < tl_document_get_bookmarks (document)->len; i++)
    paint_bookmark (&canvas, tl_document_get_bookmark (document, i)->range);
}
