#include "views/charts/area-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE_WIDTH 2
#define HALO_ALPHA 0.55
/* A chart lower than so many lines of text has no room for a label in its middle. */
#define MIN_LINES_FOR_MIDDLE 4

static const double *
get_stack (const TlAreaChart *self, guint bin)
{
  return &self->values[bin * self->style->n_layers];
}

/* Returns: FALSE if the bin is out of sight. */
static gboolean
place_bin (const TlAreaChart *self, TlScene *scene, guint bin, TlBox *box)
{
  TlRange range = tl_bins_get (self->bins, bin);
  double left = MAX (round (tl_scene_time_to_x (scene, range.begin)), box->x);
  double right = MIN (round (tl_scene_time_to_x (scene, range.end)), box->x + box->width);

  *box = (TlBox){ left, box->y, right - left, box->height };
  return right > left;
}

static double
get_y (const TlAreaChart *self, TlBox box, double value)
{
  return box.y + box.height - round (MIN (value / self->ceiling, 1) * box.height);
}

static void
draw_stack (const TlAreaChart *self, TlScene *scene, TlCanvas *canvas, guint bin, TlBox box)
{
  const double *stack = get_stack (self, bin);
  double floor_y = box.y + box.height, bottom = floor_y, sum = 0;

  for (guint i = 0; i < self->style->n_layers; i++)
    {
      if (stack[i] <= 0)
        continue;
      sum += stack[i];

      const TlStateLook *look = &self->style->layers[i];
      TlColour colour = tl_state_look_get_colour (look, &scene->palette);
      /* However little there is, it shows. */
      double top = MIN (get_y (self, box, sum), floor_y - 1);
      TlBox layer = { box.x, top, box.width, bottom - top };

      if (look->flags & TL_LOOK_DOTTED)
        tl_canvas_texture (canvas, layer, TL_TEXTURE_DOTS, colour);
      else
        tl_canvas_fill (canvas, layer, colour);
      bottom = top;
    }
}

/* Steps, over a veil that tells what is under the line from the rest. */
static void
draw_line (const TlAreaChart *self, TlScene *scene, TlCanvas *canvas, guint bin, TlBox box)
{
  double y = get_y (self, box, self->line[bin]);
  double previous = bin > 0 ? get_y (self, box, self->line[bin - 1]) : y;

  tl_canvas_tint (canvas, (TlBox){ box.x, box.y, box.width, y - box.y }, scene->palette.background,
                  HALO_ALPHA);
  tl_canvas_fill (canvas, (TlBox){ box.x, MIN (y, previous), 1, fabs (y - previous) },
                  scene->palette.text);
  if (self->line[bin] > 0)
    tl_canvas_fill (
        canvas, (TlBox){ box.x, MIN (y, box.y + box.height - LINE_WIDTH), box.width, LINE_WIDTH },
        scene->palette.text);
}

static void
draw_label (const TlAreaChart *self, TlScene *scene, TlCanvas *canvas, TlBox box, double value)
{
  g_autofree char *text = self->style->format (value);

  tl_chart_draw_label (scene, canvas, box, get_y (self, box, value), text);
}

static void
draw (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  const TlAreaChart *self = row->data;

  tl_chart_draw_rule (scene, canvas, box, get_y (self, box, self->ceiling / 2));
  for (guint bin = 0; bin < self->bins.n_bins; bin++)
    {
      TlBox bin_box = box;

      if (!place_bin (self, scene, bin, &bin_box))
        continue;

      draw_stack (self, scene, canvas, bin, bin_box);
      if (self->line != NULL)
        draw_line (self, scene, canvas, bin, bin_box);
    }
}

static void
draw_scale (const TlChart *chart, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  const TlAreaChart *self = (const TlAreaChart *) chart;

  draw_label (self, scene, canvas, box, self->ceiling);
  if (box.height >= MIN_LINES_FOR_MIDDLE * tl_font_get_height (scene->font))
    draw_label (self, scene, canvas, box, self->ceiling / 2);
}

static TlDetails *
describe_point (const TlRow *row, TlScene *scene, TlBox box, TlPoint point)
{
  const TlAreaChart *self = row->data;
  guint bin = tl_bins_find (self->bins, tl_scene_x_to_time (scene, point.x));
  TlDetails *details = tl_details_new (row->name);

  if (self->line != NULL)
    tl_details_take (details, self->line_name, self->style->format (self->line[bin]));
  for (guint i = self->style->n_layers; i-- > 0;)
    if (get_stack (self, bin)[i] > 0)
      tl_details_take (details, _ (self->style->layers[i].name),
                       self->style->format (get_stack (self, bin)[i]));
  tl_details_add_range (details, tl_bins_get (self->bins, bin));
  return details;
}

static void
clear (TlChart *chart)
{
  TlAreaChart *self = (TlAreaChart *) chart;

  g_free (self->values);
  g_free (self->line);
  g_free (self->line_name);
}

TlAreaChart *
tl_area_chart_new (guint64 key, const char *name, const TlAreaStyle *style, TlBins bins)
{
  static const TlRowStyle row_style = {
    .losses = TL_LOSSES_OF_ROW_CPU,
    .cell = tl_chart_append_summary,
    .decorate = draw,
    .describe_point = describe_point,
  };
  TlAreaChart *self = tl_chart_new (sizeof *self, &row_style, key, name);

  self->chart.clear = clear;
  self->chart.draw_scale = draw_scale;
  self->style = style;
  self->bins = bins;
  self->ceiling = 1;
  self->values = g_new0 (double, (gsize) bins.n_bins * style->n_layers);
  return self;
}

void
tl_area_chart_fit (TlAreaChart *self)
{
  double tallest = 1;

  for (guint bin = 0; bin < self->bins.n_bins; bin++)
    {
      double sum = 0;

      for (guint i = 0; i < self->style->n_layers; i++)
        sum += get_stack (self, bin)[i];
      tallest = MAX (tallest, sum);
    }

  double power = pow (10, floor (log10 (tallest)));

  self->ceiling = ceil (tallest / power) * power;
}
