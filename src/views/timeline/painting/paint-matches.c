/* What the search has found: a strip above the intervals that match, and a pin at each event. */
#include "views/timeline/painting/painter.h"
#include "views/timeline/painting/render.h"

#include <math.h>

#define STRIP_HEIGHT 2
#define MIN_STRIP_WIDTH 2
#define MATCH_TINT 0.14
#define PIN_RADIUS 3.5
#define PIN_HEIGHT 5
#define BORDER_TINT 0.8
/* With less room for each, pins would hide the row, and become strips. */
#define ROOM_PER_PIN 12
/* Bounds the cost of a frame. */
#define MAX_FOLDED_ROWS 1024

void
tl_render_match (TlCanvas *canvas, TlColour colour, TlBox row_box)
{
  tl_canvas_fill (
      canvas,
      (TlBox){ row_box.x, row_box.y - 1, MAX (row_box.width, MIN_STRIP_WIDTH), STRIP_HEIGHT },
      colour);
}

void
tl_painter_find_emphases (TlPainter *self, const TlRow *row)
{
  TlHighlight *highlight = self->scene->highlight;
  const TlSlice *slices = (TlSlice *) self->slices->data;
  gboolean has_crowds = FALSE;
  guint64 n_intervals = 0;

  memset (self->emphases, TL_EMPHASIS_PLAIN, self->n_columns);
  if (row->style->kind != TL_ROW_STATES || !tl_highlight_applies (highlight, row))
    return;

  for (guint i = 0; i < self->slices->len; i++)
    {
      has_crowds |= !slices[i].is_exact;
      n_intervals += slices[i].count;
    }
  if (has_crowds)
    tl_highlight_get_columns (highlight, row, self->visible, n_intervals, self->emphases,
                              self->n_columns);

  for (guint i = 0; i < self->slices->len; i++)
    if (slices[i].is_exact)
      memset (self->emphases + slices[i].column,
              tl_highlight_judge (highlight, row, &slices[i].interval), slices[i].n_columns);
}

/* Finds the next run of columns from @end on that have @value. */
static gboolean
find_run (const TlPainter *self, const guint8 *columns, guint8 value, guint *first, guint *end)
{
  const guint8 *found = memchr (columns + *end, value, self->n_columns - *end);

  if (found == NULL)
    return FALSE;

  *first = *end = found - columns;
  while (*end < self->n_columns && columns[*end] == value)
    ++*end;
  return TRUE;
}

static void
paint_strips (TlPainter *self, const guint8 *columns, guint8 value, TlColour colour, TlBox box)
{
  for (guint first, end = 0; find_run (self, columns, value, &first, &end);)
    tl_render_match (self->canvas, colour,
                     tl_painter_get_columns_box (self, first, end - first, box));
}

/* Without it, the strip above a sleep would seem to belong to the row above. */
void
tl_paint_match_backdrop (TlPainter *self, TlBox box)
{
  TlColour colour = tl_colour_mix (self->backdrop, self->palette->match, MATCH_TINT);

  if (!tl_highlight_has_filter (self->scene->highlight))
    return;

  for (guint first, end = 0; find_run (self, self->emphases, TL_EMPHASIS_MARKED, &first, &end);)
    tl_canvas_fill (self->canvas, tl_painter_get_columns_box (self, first, end - first, box),
                    colour);
}

static double
get_pin_x (const TlPainter *self, guint column)
{
  return floor (self->area.x + column * self->column_width);
}

static void
paint_pin (TlPainter *self, double x, TlBox box)
{
  double top = box.y - 1;
  const TlPoint head[] = { { x + 0.5 - PIN_RADIUS, top },
                           { x + 0.5 + PIN_RADIUS, top },
                           { x + 0.5, top + PIN_HEIGHT } };

  tl_canvas_fill (self->canvas, (TlBox){ x, box.y, 1, box.height }, self->palette->match);
  tl_canvas_triangle (self->canvas, head, self->palette->match);
}

/* Each has a pale border, or it would be lost on a dark bar. */
static void
paint_pins (TlPainter *self, const guint8 *columns, TlBox box)
{
  for (guint column = 0; column < self->n_columns; column++)
    if (columns[column] == TL_MATCHES_HERE)
      tl_canvas_tint (self->canvas, (TlBox){ get_pin_x (self, column) - 1, box.y, 3, box.height },
                      self->backdrop, BORDER_TINT);
  for (guint column = 0; column < self->n_columns; column++)
    if (columns[column] == TL_MATCHES_HERE)
      paint_pin (self, get_pin_x (self, column), box);
}

static gboolean
mark_place (const TlPainter *self, TlPlace place, guint8 *columns)
{
  return tl_match_map_mark (tl_event_list_get_map (self->scene->matches), place, self->visible,
                            columns, self->n_columns);
}

/* Returns: whether the row has any. */
static gboolean
find_events (const TlPainter *self, const TlRow *row, guint8 *columns)
{
  if (row->style == NULL || row->flags & TL_ROW_IS_PART)
    return FALSE;
  if (row->style->is_of_cpu)
    return mark_place (self, tl_place (TL_PLACE_CPU, row->cpu), columns);

  gboolean has_any = mark_place (self, tl_place (TL_PLACE_THREAD, row->thread), columns);

  if (row->number > 0 && row->number <= G_MAXUINT32)
    has_any |= mark_place (self, tl_place (TL_PLACE_TID, row->number), columns);
  return has_any;
}

/* A folded heading stands for those that it hides. If they are too many, it has no marks, since
 * some would pass for all. */
static gboolean
find_folded_events (const TlPainter *self, const TlRow *row, guint8 *columns)
{
  TlRowTree *tree = self->scene->rows;
  TlRowNode top = row->node;
  gboolean has_any = FALSE;
  guint n_rows = 0;

  if (!(row->flags & TL_ROW_IS_FOLDED) || top == TL_ROW_ROOT)
    return FALSE;

  for (TlRowNode node = top; (node = tl_row_tree_walk (tree, top, node, TRUE));)
    if (++n_rows > MAX_FOLDED_ROWS)
      return FALSE;

  for (TlRowNode node = top; (node = tl_row_tree_walk (tree, top, node, TRUE));)
    {
      TlRow hidden = tl_row_tree_get_row (tree, node);

      has_any |= find_events (self, &hidden, columns);
    }
  return has_any;
}

static void
paint_events (TlPainter *self, const TlRow *row, TlBox box)
{
  g_autofree guint8 *columns = g_malloc0 (self->n_columns);
  gboolean has_own = find_events (self, row, columns);
  gboolean has_folded = row->thread == TL_THREAD_NONE && find_folded_events (self, row, columns);
  guint n_marked = 0;

  if (!has_own && !has_folded)
    return;

  for (guint column = 0; column < self->n_columns; column++)
    n_marked += columns[column] == TL_MATCHES_HERE;

  for (guint first, end = 0; find_run (self, columns, TL_MATCHES_AROUND, &first, &end);)
    tl_canvas_fill (self->canvas,
                    tl_painter_get_columns_box (self, first, end - first,
                                                (TlBox){ .y = box.y - 1, .height = 1 }),
                    self->palette->match);

  if (n_marked * ROOM_PER_PIN > self->area.width)
    paint_strips (self, columns, TL_MATCHES_HERE, self->palette->match, box);
  else
    paint_pins (self, columns, box);
}

void
tl_paint_matches (TlPainter *self, const TlRow *row, TlBox box)
{
  gboolean has_filter = tl_highlight_has_filter (self->scene->highlight);

  paint_strips (self, self->emphases, TL_EMPHASIS_MARKED,
                has_filter ? self->palette->match : self->palette->accent, box);
  if (self->scene->matches != NULL)
    paint_events (self, row, box);
}
