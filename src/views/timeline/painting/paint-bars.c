/* Rows of states.
 *
 * An interval that fills whole columns is a bar. Columns that hold several are an area chart: each
 * is stacked from the row's foot, as tall as the share of its time that was not asleep or idle. */
#include "views/timeline/painting/painter.h"
#include "views/timeline/painting/render.h"

#define DIMMING 0.7
#define DIMMED_INK 0.38
#define DOTTED_TINT 0.16
#define MIN_ACTIVITY_HEIGHT 2
#define MAX_LINE_HEIGHT 2
#define MIN_UNKNOWN_SHARE 0.05f
#define MIN_LABEL_WIDTH 24
#define LABEL_PADDING 3
/* Narrower bars would be mostly gap. */
#define MIN_SEPARATED_WIDTH 4

/* A row's style, resolved for the palette. */
typedef struct
{
  TlPainter *painter;
  const TlRow *row;
  TlBox box;
  TlColour colours[TL_N_STATES];
  guint8 quiet[TL_N_STATES], active[TL_N_STATES];
  guint n_quiet, n_active;
} Bars;

TlColour
tl_render_dim (const TlPalette *palette, TlColour colour)
{
  return tl_colour_mix (colour, palette->background, DIMMING);
}

/* For a @length that is not negative. It is several times faster than lround(). */
static inline int
round_to_pixel (double length)
{
  return ((int) (2 * length) + 1) / 2;
}

/* The lowest @height pixels of @box. */
static inline TlBox
get_foot (TlBox box, int height)
{
  return (TlBox){ box.x, box.y + box.height - height, box.width, height };
}

void
tl_render_bar (TlCanvas *canvas, const TlPalette *palette, const TlStateLook *look, TlColour colour,
               TlBox row_box)
{
  int height = MAX (1, round_to_pixel (row_box.height * look->height));
  gboolean is_line = (look->flags & (TL_LOOK_QUIET | TL_LOOK_DOTTED)) == TL_LOOK_QUIET;
  TlBox box = get_foot (row_box, is_line ? MIN (height, MAX_LINE_HEIGHT) : height);

  if (look->flags & TL_LOOK_DOTTED)
    {
      tl_canvas_fill (canvas, box, tl_colour_mix (palette->background, colour, DOTTED_TINT));
      tl_canvas_texture (canvas, box, TL_TEXTURE_DOTS, colour);
    }
  else
    tl_canvas_fill (canvas, box, colour);
}

static inline TlColour
get_colour (const Bars *self, guint state, const TlPayload *payload, gboolean is_lit)
{
  const TlRowStyle *style = self->row->style;
  const TlPalette *palette = self->painter->palette;
  TlColour colour = self->colours[state];

  if (style->states[state].flags & TL_LOOK_PICKED && payload->state == state)
    colour = style->pick_colour (self->row, payload, palette);
  return is_lit ? colour : tl_render_dim (palette, colour);
}

static inline gboolean
is_column_lit (const Bars *self, guint column)
{
  return self->painter->emphases[column] != TL_EMPHASIS_DIMMED;
}

static void
paint_label (const Bars *self, const TlPayload *payload, TlBox box, TlColour ink)
{
  TlPainter *painter = self->painter;

  tl_row_get_label (self->row, payload, painter->text);
  box.x += LABEL_PADDING;
  box.width -= 2 * LABEL_PADDING;
  tl_canvas_text (painter->canvas, box, 0, painter->text->str, ink);
}

static void
paint_interval (const Bars *self, const TlSlice *slice, const TlSlice *next)
{
  TlPainter *painter = self->painter;
  const TlPayload *payload = &slice->interval.payload;
  const TlStateLook *look = &self->row->style->states[payload->state];

  if (look->name == NULL)
    return;

  gboolean is_lit = is_column_lit (self, slice->column);
  TlColour colour = get_colour (self, payload->state, payload, is_lit);
  TlBox box = tl_painter_get_columns_box (painter, slice->column, slice->n_columns, self->box);

  /* Without a gap, neighbours in one state would read as one interval. Calls are parted even
   * where their caller's own time, too brief to see, lies between them. */
  float least_share = look->flags & TL_LOOK_PICKED ? 0.5f : 1;

  if (box.width >= (painter->is_crowded ? MIN_LABEL_WIDTH : MIN_SEPARATED_WIDTH) &&
      !(look->flags & TL_LOOK_QUIET) && next != NULL &&
      next->column == slice->column + slice->n_columns &&
      next->share[payload->state] >= least_share)
    box.width -= painter->column_width;

  /* In an area chart, a lower bar would read as a smaller share. */
  if (painter->is_crowded && !(look->flags & TL_LOOK_QUIET))
    tl_canvas_fill (painter->canvas, box, colour);
  else
    tl_render_bar (painter->canvas, painter->palette, look, colour, box);
  if (box.width >= MIN_LABEL_WIDTH && look->height == 1)
    paint_label (self, payload, box,
                 is_lit ? tl_colour_get_ink (colour)
                        : tl_colour_mix (colour, painter->palette->text, DIMMED_INK));
}

/* Unknown time comes first, or it would pass for sleep. Returns: TL_STATE_NONE without any. */
static guint
find_quiet_state (const Bars *self, const TlSlice *slice)
{
  guint chosen = TL_STATE_NONE;
  float greatest = 0;

  for (guint i = 0; i < self->n_quiet; i++)
    {
      guint state = self->quiet[i];

      if (self->row->style->states[state].flags & TL_LOOK_DOTTED &&
          slice->share[state] >= MIN_UNKNOWN_SHARE)
        return state;
      if (slice->share[state] > greatest)
        {
          chosen = state;
          greatest = slice->share[state];
        }
    }
  return chosen;
}

/* Stacks the active states, whose shares add up to @busy, from the foot of @box, in whole device
 * pixels. */
static void
paint_stack (const Bars *self, const TlSlice *slice, float busy, TlBox box, gboolean is_lit)
{
  TlCanvas *canvas = self->painter->canvas;
  double pixel = self->painter->column_width;
  float stacked = 0;
  int height =
      round_to_pixel (MAX (MIN (busy, 1) * box.height, MIN_ACTIVITY_HEIGHT) * canvas->scale);
  int bottom = 0;

  for (guint i = 0; i < self->n_active; i++)
    {
      guint state = self->active[i];

      stacked += slice->share[state];

      int top = round_to_pixel (stacked / busy * height);

      if (top > bottom)
        tl_canvas_fill (
            canvas,
            (TlBox){ box.x, box.y + box.height - top * pixel, box.width, (top - bottom) * pixel },
            get_colour (self, state, &slice->interval.payload, is_lit));
      bottom = top;
    }
}

static void
paint_crowd (const Bars *self, const TlSlice *slice, guint first, guint n_columns)
{
  TlPainter *painter = self->painter;
  TlBox box = tl_painter_get_columns_box (painter, first, n_columns, self->box);
  gboolean is_lit = is_column_lit (self, first);
  guint quiet = find_quiet_state (self, slice);
  const TlStateLook *look = &self->row->style->states[quiet];
  float busy = 0;

  for (guint i = 0; i < self->n_active; i++)
    busy += slice->share[self->active[i]];

  /* Any activity would cover a line. */
  if (quiet != TL_STATE_NONE && (busy == 0 || look->flags & TL_LOOK_DOTTED))
    tl_render_bar (painter->canvas, painter->palette, look,
                   get_colour (self, quiet, &slice->interval.payload, is_lit), box);
  if (busy > 0)
    paint_stack (self, slice, busy, box, is_lit);
}

/* Columns that look alike can still differ in whether they are lit. */
static void
paint_crowds (const Bars *self, const TlSlice *slice)
{
  guint end = slice->column + slice->n_columns;
  guint first = slice->column;

  for (guint column = first + 1; column <= end; column++)
    if (column == end || is_column_lit (self, column) != is_column_lit (self, first))
      {
        paint_crowd (self, slice, first, column - first);
        first = column;
      }
}

void
tl_paint_bars (TlPainter *self, const TlRow *row, TlBox box)
{
  Bars bars = { self, row, box };
  const TlSlice *slices = (TlSlice *) self->slices->data;

  for (guint state = 0; state < TL_N_STATES; state++)
    {
      const TlStateLook *look = &row->style->states[state];

      bars.colours[state] = tl_state_look_get_colour (look, self->palette);
      if (look->name != NULL && look->flags & TL_LOOK_QUIET)
        bars.quiet[bars.n_quiet++] = state;
      else if (look->name != NULL)
        bars.active[bars.n_active++] = state;
    }

  for (guint i = 0; i < self->slices->len; i++)
    if (slices[i].is_exact)
      paint_interval (&bars, &slices[i], i + 1 < self->slices->len ? &slices[i + 1] : NULL);
    else
      paint_crowds (&bars, &slices[i]);
}
