/* Lost events, hatched on the rows that they affect. */
#include "views/timeline/painter.h"
#include "views/timeline/render.h"

#include <math.h>

#define LOSS_TINT 0.1
/* Stripes need this much room to show; a briefer loss is a plain line. */
#define MIN_STRIPED_WIDTH 3
#define LINE_TINT 0.55

void
tl_render_loss (TlCanvas *canvas, const TlPalette *palette, TlBox box)
{
  tl_canvas_tint (canvas, box, palette->loss,
                  box.width < MIN_STRIPED_WIDTH ? LINE_TINT : LOSS_TINT);
  if (box.width >= MIN_STRIPED_WIDTH)
    tl_canvas_texture (canvas, box, TL_TEXTURE_STRIPES,
                       tl_colour_mix (palette->background, palette->loss, LINE_TINT));
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  const TlLossSpan *first = a, *second = b;

  return first->first != second->first ? (int) first->first - (int) second->first
                                       : first->cpu - second->cpu;
}

/* Merges each CPU's, so that their number is bounded by the columns. */
void
tl_painter_find_loss_spans (TlPainter *self)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (NULL, NULL); /* CPU → index + 1 */
  double columns_per_ns = (double) self->n_columns / tl_range_length (self->visible);

  for (guint i = 0; i < self->scene->losses->len; i++)
    {
      const TlLossInfo *info = &g_array_index (self->scene->losses, TlLossInfo, i);
      TlRange range = tl_range_intersect (info->loss.range, self->visible);

      if (range.end < range.begin || range.begin == self->visible.end)
        continue;

      TlLossSpan span = { info->cpu, (range.begin - self->visible.begin) * columns_per_ns,
                          ceil ((range.end - self->visible.begin) * columns_per_ns) };
      guint known = GPOINTER_TO_UINT (g_hash_table_lookup (latest, GUINT_TO_POINTER (span.cpu)));
      TlLossSpan *last = known ? &g_array_index (self->loss_spans, TlLossSpan, known - 1) : NULL;

      span.end = MAX (span.end, span.first + 1);
      if (last != NULL && span.first <= last->end)
        last->end = MAX (last->end, span.end);
      else
        {
          g_array_append_val (self->loss_spans, span);
          g_hash_table_insert (latest, GUINT_TO_POINTER (span.cpu),
                               GUINT_TO_POINTER (self->loss_spans->len));
        }
    }
  g_array_sort (self->loss_spans, compare_spans);
}

/* Joins the columns that it is given from left to right, so that none is hatched twice. */
typedef struct
{
  TlPainter *painter;
  TlBox box;
  guint first, end;
} Hatcher;

static void
flush (Hatcher *self)
{
  TlPainter *painter = self->painter;

  if (self->end > self->first)
    tl_render_loss (
        painter->canvas, painter->palette,
        tl_painter_get_columns_box (painter, self->first, self->end - self->first, self->box));
}

static void
hatch (Hatcher *self, guint first, guint end)
{
  if (first > self->end)
    {
      flush (self);
      self->first = first;
    }
  self->end = MAX (self->end, end);
}

static void
hatch_by_interval (Hatcher *self, const TlRow *row)
{
  const GArray *spans = self->painter->loss_spans;
  const GArray *slices = self->painter->slices;
  guint n_passed = 0;

  for (guint i = 0; i < slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);
      guint end = slice->column + slice->n_columns;

      for (guint j = n_passed; j < spans->len; j++)
        {
          const TlLossSpan *span = &g_array_index (spans, TlLossSpan, j);

          if (span->first >= end)
            break;
          if (span->end <= slice->column)
            n_passed += j == n_passed;
          else if (tl_row_suffers_loss (row, &slice->interval.payload, span->cpu))
            hatch (self, MAX (span->first, slice->column), MIN (span->end, end));
        }
    }
}

void
tl_paint_row_losses (TlPainter *self, const TlRow *row, TlBox box)
{
  Hatcher hatcher = { self, box };

  if (self->loss_spans->len == 0)
    return;

  if (row->style->losses == TL_LOSSES_OF_INTERVAL_CPU)
    hatch_by_interval (&hatcher, row);
  else
    for (guint i = 0; i < self->loss_spans->len; i++)
      {
        const TlLossSpan *span = &g_array_index (self->loss_spans, TlLossSpan, i);

        if (tl_row_suffers_loss (row, NULL, span->cpu))
          hatch (&hatcher, span->first, span->end);
      }
  flush (&hatcher);
}
