#include "views/charts/scatter-chart.h"

#include "core/text/count-format.h"
#include "state/model/summaries/bins.h"
#include "views/charts/case-link.h"
#include "views/kernel/colours.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_LEVELS 96
#define COLUMN_WIDTH 2
#define POINT_SIZE 3
#define LARGE_POINT_SIZE 5
#define MAX_LARGE_POINTS 400
#define REACH 8
#define LONE_ALPHA 0.75
#define CROWD_SHADE 0.9
/* So many cases in one spot make it as dark as it gets. */
#define SATURATING_COUNT 100.0

const TlStateLook tl_scatter_looks[2] = {
  { N_ ("Case"), TL_COLOURS_COUNTER },
  { N_ ("Failed"), TL_COLOURS_TROUBLE },
};

typedef struct
{
  TlLatencyCase longest;
  guint64 count;
} Spot;

struct _TlScatterChart
{
  TlChart chart;
  TlModel *model;
  GArray *spots; /* Those that have cases. */
  gboolean is_preview;
  int lowest, highest; /* The powers of ten at the bottom and at the top. */
};

/* Gathering */

typedef struct
{
  TlBins columns;
  guint first_bucket, n_buckets;
  guint32 *indexes; /* By column and level: 1 more than the index of its spot, or 0. */
  GArray *spots;
} Grid;

static void
plot_case (const TlLatencyCase *latency, gpointer data)
{
  Grid *grid = data;
  TlTime duration = tl_range_length (latency->range);
  guint level =
      (tl_histogram_find_bucket (duration) - grid->first_bucket) * N_LEVELS / grid->n_buckets;
  guint32 *index = &grid->indexes[tl_bins_find (grid->columns, latency->range.end) * N_LEVELS +
                                  MIN (level, N_LEVELS - 1)];

  if (*index == 0)
    *index = g_array_append_vals (grid->spots, &(Spot){ *latency }, 1)->len;

  Spot *spot = &g_array_index (grid->spots, Spot, *index - 1);

  if (duration > tl_range_length (spot->longest.range))
    spot->longest = *latency;
  spot->count++;
}

static gboolean
gather (TlScatterChart *self, const TlScatterSource *source, const TlLatencyGroup *all,
        GCancellable *cancellable, GError **error)
{
  TlBins columns = tl_bins_new (source->range, source->width / COLUMN_WIDTH);
  g_autofree guint32 *indexes = g_new0 (guint32, (gsize) columns.n_bins * N_LEVELS);
  guint first_bucket = tl_histogram_find_bucket (all->minimum);
  Grid grid = { columns, first_bucket, tl_histogram_find_bucket (all->maximum) + 1 - first_bucket,
                indexes, self->spots };

  self->lowest = floor (log10 (MAX (all->minimum, 1)));
  self->highest = MAX (ceil (log10 (MAX (all->maximum, 1))), self->lowest + 1);

  if (!source->is_preview)
    return tl_latencies_foreach (source->latencies, &source->filter, plot_case, &grid, cancellable,
                                 error);

  tl_latencies_foreach_peak (source->latencies, &source->filter, plot_case, &grid);
  return TRUE;
}

/* Drawing */

static double
get_y (const TlScatterChart *self, TlBox box, double power)
{
  double fraction = (power - self->lowest) / (self->highest - self->lowest);

  return box.y + LARGE_POINT_SIZE / 2.0 + (1 - fraction) * (box.height - LARGE_POINT_SIZE);
}

static TlPoint
place_spot (const TlScatterChart *self, TlScene *scene, TlBox box, const Spot *spot)
{
  TlRange range = spot->longest.range;

  return (TlPoint){ tl_scene_time_to_x (scene, range.end),
                    get_y (self, box, log10 (MAX (tl_range_length (range), 1))) };
}

static void
draw_spots (const TlScatterChart *self, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  double size = self->spots->len <= MAX_LARGE_POINTS ? LARGE_POINT_SIZE : POINT_SIZE;

  for (guint i = 0; i < self->spots->len; i++)
    {
      const Spot *spot = &g_array_index (self->spots, Spot, i);
      TlPoint centre = place_spot (self, scene, box, spot);
      const TlStateLook *look = &tl_scatter_looks[tl_latency_case_has_failed (&spot->longest)];
      double crowding = MIN (log (spot->count) / log (SATURATING_COUNT), 1);
      TlColour colour = tl_colour_mix (tl_state_look_get_colour (look, &scene->palette),
                                       scene->palette.text, crowding * CROWD_SHADE);

      if (centre.x >= box.x && centre.x <= box.x + box.width)
        tl_canvas_tint (
            canvas, (TlBox){ round (centre.x - size / 2), round (centre.y - size / 2), size, size },
            colour, LONE_ALPHA + (1 - LONE_ALPHA) * crowding);
    }
}

static void
draw_scale (const TlChart *chart, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  const TlScatterChart *self = (const TlScatterChart *) chart;
  int step =
      ceil (1.5 * tl_font_get_height (scene->font) * (self->highest - self->lowest) / box.height);

  for (int power = self->highest; self->spots->len > 0 && power >= self->lowest; power -= step)
    {
      g_autofree char *text = tl_format_power_of_ten (power);

      tl_chart_draw_label (scene, canvas, box, get_y (self, box, power), text);
    }
}

/* On the background's colour, since points can lie beneath it. */
static void
draw_preview_note (TlScene *scene, TlCanvas *canvas, TlBox box)
{
  int height = tl_font_get_height (scene->font);
  TlBox line = { box.x, box.y + box.height - height, box.width, height };

  tl_canvas_fill (canvas, line, scene->palette.background);
  tl_canvas_text (canvas, line, 0.5, _ ("Only the longest cases so far; reading the others…"),
                  scene->palette.dim_text);
}

static void
draw (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  const TlScatterChart *self = row->data;

  if (self->spots->len == 0)
    {
      tl_canvas_text (canvas, box, 0.5, _ ("None ends in the visible range"),
                      scene->palette.dim_text);
      return;
    }

  for (int power = self->lowest; power <= self->highest; power++)
    tl_chart_draw_rule (scene, canvas, box, get_y (self, box, power));
  draw_spots (self, scene, canvas, box);

  if (self->is_preview)
    draw_preview_note (scene, canvas, box);
}

static const Spot *
find_spot (const TlScatterChart *self, TlScene *scene, TlBox box, TlPoint point)
{
  const Spot *nearest = NULL;
  double least = REACH;

  for (guint i = 0; i < self->spots->len; i++)
    {
      const Spot *spot = &g_array_index (self->spots, Spot, i);
      TlPoint centre = place_spot (self, scene, box, spot);
      double distance = hypot (centre.x - point.x, centre.y - point.y);

      if (distance < least)
        {
          nearest = spot;
          least = distance;
        }
    }

  return nearest;
}

static TlDetails *
describe_point (const TlRow *row, TlScene *scene, TlBox box, TlPoint point)
{
  const TlScatterChart *self = row->data;
  const Spot *spot = find_spot (self, scene, box, point);

  if (spot == NULL)
    return NULL;

  TlDetails *details = tl_latency_case_describe (&spot->longest, self->model);
  g_autofree char *others = tl_count_format ((gint64) spot->count - 1);

  if (spot->count > 1)
    tl_details_add (details, _ ("Others at this point"), "%s", others);
  return details;
}

static const TlRowStyle style = {
  .losses = TL_LOSSES_OF_ROW_CPU,
  .cell = tl_chart_append_summary,
  .decorate = draw,
  .describe_point = describe_point,
};

const TlLatencyCase *
tl_scatter_chart_find (const TlRow *row, TlScene *scene, TlBox box, TlPoint point)
{
  const Spot *spot = row->style == &style ? find_spot (row->data, scene, box, point) : NULL;

  return spot ? &spot->longest : NULL;
}

static void
clear (TlChart *chart)
{
  TlScatterChart *self = (TlScatterChart *) chart;

  g_array_unref (self->spots);
  g_object_unref (self->model);
}

TlChart *
tl_scatter_chart_new (guint64 key, const char *name, TlModel *model, const TlScatterSource *source,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) groups = tl_latencies_group (source->latencies, &source->filter,
                                                  TL_LATENCY_TOGETHER, cancellable, error);

  if (groups == NULL)
    return NULL;

  const TlLatencyGroup *all = groups->len > 0 ? &g_array_index (groups, TlLatencyGroup, 0) : NULL;
  TlScatterChart *self = tl_chart_new (sizeof *self, &style, key, name);

  self->chart.clear = clear;
  self->chart.draw_scale = draw_scale;
  self->chart.summary = tl_count_format (all ? (gint64) all->count : 0);
  self->model = g_object_ref (model);
  self->spots = g_array_new (FALSE, FALSE, sizeof (Spot));
  self->is_preview = source->is_preview;

  if (all == NULL || gather (self, source, all, cancellable, error))
    return &self->chart;

  tl_chart_free (&self->chart);
  return NULL;
}
