/* Counter rows: a step chart, scaled to the values in sight. Where values crowd, it is filled up to
 * their mean, and a paler band spans their lowest and highest. */
#include "views/timeline/painting/painter.h"

#include <math.h>

#define AREA_TINT 0.3
#define SPREAD_TINT 0.1
#define PLATE_TINT 0.8
#define MIN_LABEL_WIDTH 14
#define LABEL_PADDING 3
/* Values that vary by less than this part of their size would look constant if drawn from zero. */
#define MIN_RELATIVE_SPREAD 0.1

typedef struct
{
  double low, high;
} Scale;

static gboolean
has_value (const TlSlice *slice)
{
  return slice->share[TL_STATE_COUNTING] > 0 && isfinite (slice->minimum) &&
         isfinite (slice->maximum) && isfinite (slice->mean);
}

static Scale
find_extremes (const GArray *slices)
{
  Scale extremes = { INFINITY, -INFINITY };

  for (guint i = 0; i < slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);

      if (has_value (slice))
        extremes =
            (Scale){ MIN (extremes.low, slice->minimum), MAX (extremes.high, slice->maximum) };
    }
  return extremes;
}

static Scale
choose_scale (Scale extremes)
{
  double spread = extremes.high - extremes.low;

  if (spread > 0 && spread < MIN_RELATIVE_SPREAD * fabs (extremes.high))
    return extremes;
  return (Scale){ MIN (extremes.low, 0), MAX (extremes.high, 0) };
}

/* The top of the one-pixel line that stands for @value. */
static inline double
get_y (Scale scale, TlBox box, double value)
{
  double fraction = scale.high > scale.low ? (value - scale.low) / (scale.high - scale.low) : 0;

  return box.y + (int) ((1 - CLAMP (fraction, 0, 1)) * (box.height - 1) + 0.5);
}

static inline TlBox
span (TlBox column, double y, double other_y)
{
  return (TlBox){ column.x, MIN (y, other_y), column.width, fabs (y - other_y) + 1 };
}

static const char *
format_value (TlPainter *self, const TlRow *row, double value)
{
  tl_row_get_label (row, &(TlPayload){ .number = value, .state = TL_STATE_COUNTING }, self->text);
  return self->text->str;
}

/* It ends before @right. */
static void
paint_value (TlPainter *self, const TlRow *row, double value, TlBox box, double right)
{
  const char *text = format_value (self, row, value);

  /* A shortened number would mislead. */
  if (tl_font_measure (self->canvas->font, text) + 2 * LABEL_PADDING >
      MIN (box.width, right - box.x))
    return;
  box.x += LABEL_PADDING;
  tl_canvas_text (self->canvas, box, 0, text, self->palette->text);
}

static char *
format_scale (TlPainter *self, const TlRow *row, Scale scale)
{
  g_autofree char *low = g_strdup (format_value (self, row, scale.low));

  return g_strdup_printf ("%s – %s", low, format_value (self, row, scale.high));
}

/* At the right of @box. It has no width if @text is NULL. */
static TlBox
place_scale (const TlPainter *self, const char *text, TlBox box)
{
  double width = text ? tl_font_measure (self->canvas->font, text) + 2 * LABEL_PADDING : 0;

  return (TlBox){ box.x + box.width - width, box.y, width,
                  tl_font_get_height (self->canvas->font) };
}

void
tl_paint_plot (TlPainter *self, const TlRow *row, TlBox box)
{
  Scale extremes = find_extremes (self->slices);
  Scale scale = choose_scale (extremes);
  TlColour line = tl_state_look_get_colour (&row->style->states[TL_STATE_COUNTING], self->palette);
  TlColour area = tl_colour_mix (self->backdrop, line, AREA_TINT);
  TlColour spread = tl_colour_mix (self->backdrop, line, SPREAD_TINT);
  double zero = get_y (scale, box, 0);
  g_autofree char *range = extremes.high > extremes.low ? format_scale (self, row, scale) : NULL;
  TlBox plate = place_scale (self, range, box);

  for (guint i = 0; i < self->slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (self->slices, TlSlice, i);

      if (!has_value (slice))
        continue;

      TlBox column = tl_painter_get_columns_box (self, slice->column, slice->n_columns, box);
      double y = get_y (scale, box, slice->mean);

      /* A single step is filled up to its foot, or the area would have a hole at each. */
      if (slice->count == 2)
        tl_canvas_fill (
            self->canvas,
            span (column, get_y (scale, box, CLAMP (0, slice->minimum, slice->maximum)), zero),
            area);
      if (slice->maximum > slice->minimum)
        tl_canvas_fill (
            self->canvas,
            span (column, get_y (scale, box, slice->minimum), get_y (scale, box, slice->maximum)),
            slice->count <= 2 ? line : spread);
      if (slice->count != 2)
        tl_canvas_fill (self->canvas, span (column, y, zero), area);
      tl_canvas_fill (self->canvas, span (column, y, y), slice->mean == 0 ? area : line);
      if (slice->is_exact && slice->mean != 0 && column.width >= MIN_LABEL_WIDTH)
        paint_value (self, row, slice->mean, column, plate.x);
    }

  if (range == NULL)
    return;

  tl_canvas_tint (self->canvas, plate, self->backdrop, PLATE_TINT);
  tl_canvas_text (self->canvas, plate, 0.5, range, self->palette->dim_text);
}
