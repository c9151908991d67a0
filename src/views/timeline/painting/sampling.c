/* Cuts the row that is being drawn into slices. */
#include "views/timeline/painting/painter.h"

/* Wider columns read more calmly, and bound the cost of a frame. */
#define CROWDED_COLUMN_WIDTH 3
#define LONE_COLUMN_WIDTH 2

static guint
get_quiet_states (const TlRowStyle *style)
{
  guint states = 0;

  for (guint state = 0; state < TL_N_STATES; state++)
    if (style->states[state].flags & TL_LOOK_QUIET)
      states |= 1 << state;
  return states;
}

static void
widen (TlPainter *self, guint n_wide)
{
  for (guint i = 0; i < self->slices->len; i++)
    {
      TlSlice *slice = &g_array_index (self->slices, TlSlice, i);
      guint end = (slice->column + slice->n_columns) * self->n_columns / n_wide;

      slice->column = slice->column * self->n_columns / n_wide;
      slice->n_columns = end - slice->column;
    }
}

/* The share of @edge that is in the state of @bar, which is nullable. */
static float
get_share (const TlSlice *edge, const TlSlice *bar)
{
  return bar != NULL ? edge->share[bar->interval.payload.state] : 0;
}

/* Whether @slice holds only the ends of the bars beside it, which are nullable. */
static gboolean
is_edge (const TlSlice *slice, const TlSlice *before, const TlSlice *after)
{
  if (slice->is_exact || slice->count > (guint) (before != NULL) + (after != NULL))
    return FALSE;

  for (guint state = TL_STATE_NONE + 1; state < TL_N_STATES; state++)
    if (slice->share[state] > 0 && !(before && before->interval.payload.state == state) &&
        !(after && after->interval.payload.state == state))
      return FALSE;
  return TRUE;
}

/* The end of a half-height bar would otherwise stand taller than the bar. @bar is nullable. */
static void
level_with (TlSlice *slice, const TlSlice *bar, const TlRowStyle *style)
{
  if (bar == NULL || slice->is_exact)
    return;

  guint state = bar->interval.payload.state;

  if (!(style->states[state].flags & TL_LOOK_QUIET))
    slice->share[state] *= style->states[state].height;
}

/* Gives the column in which a bar ends to the side that has most of it, so that bars are square. */
static void
square_edges (GArray *array, const TlRowStyle *style)
{
  TlSlice *slices = (TlSlice *) array->data;
  guint n_kept = 0;

  for (guint i = 0; i < array->len; i++)
    {
      TlSlice slice = slices[i];
      TlSlice *before = n_kept > 0 ? &slices[n_kept - 1] : NULL;
      TlSlice *after = i + 1 < array->len ? &slices[i + 1] : NULL;

      if (before && !(before->is_exact && before->column + before->n_columns == slice.column))
        before = NULL;
      if (after && !(after->is_exact && after->column == slice.column + slice.n_columns))
        after = NULL;

      if (!is_edge (&slice, before, after))
        {
          level_with (&slice, before, style);
          if (!before || !after || before->interval.payload.state != after->interval.payload.state)
            level_with (&slice, after, style);
          slices[n_kept++] = slice;
        }
      else if (before != NULL && get_share (&slice, before) >= 0.5f)
        before->n_columns += slice.n_columns;
      else if (after != NULL && (before != NULL || get_share (&slice, after) >= 0.5f))
        {
          after->column = slice.column;
          after->n_columns += slice.n_columns;
        }
    }
  g_array_set_size (array, n_kept);
}

static gboolean
is_quiet_bar (const TlSlice *slice, guint quiet_states)
{
  return slice->is_exact && quiet_states >> slice->interval.payload.state & 1;
}

/* One pixel of brief activity amid sleep is hard to see. It gets wider, and lower to match. */
static void
widen_lone_columns (TlPainter *self, guint quiet_states)
{
  TlSlice *slices = (TlSlice *) self->slices->data;
  guint width = LONE_COLUMN_WIDTH * self->canvas->scale;

  for (guint i = 0; i < self->slices->len; i++)
    {
      const TlSlice *before = i > 0 ? &slices[i - 1] : NULL;
      TlSlice *after = i + 1 < self->slices->len ? &slices[i + 1] : NULL;
      guint end = slices[i].column + width;

      if (slices[i].is_exact || end > self->n_columns ||
          (before != NULL && before->column + before->n_columns == slices[i].column &&
           !is_quiet_bar (before, quiet_states)))
        continue;
      if (after != NULL && after->column < end)
        {
          if (!is_quiet_bar (after, quiet_states) || after->column + after->n_columns <= end)
            continue;
          after->n_columns -= end - after->column;
          after->column = end;
        }

      slices[i].n_columns = width;
      for (guint state = 0; state < TL_N_STATES; state++)
        if (!(quiet_states >> state & 1))
          slices[i].share[state] /= width;
    }
}

void
tl_painter_sample_row (TlPainter *self, const TlRow *row)
{
  guint n_wide = MAX (1, self->area.width / CROWDED_COLUMN_WIDTH);
  TlSummary summary;

  g_array_set_size (self->slices, 0);
  if (row->id == TL_ROW_NONE)
    return;

  tl_history_summarize (row->history, row->id, self->visible, &summary);
  self->is_crowded = summary.count > n_wide;
  tl_history_sample_activity (row->history, row->id, self->visible,
                              self->is_crowded ? n_wide : self->n_columns,
                              get_quiet_states (row->style), self->slices);
  if (self->is_crowded)
    widen (self, n_wide);
  else if (row->style->kind == TL_ROW_STATES)
    {
      square_edges (self->slices, row->style);
      widen_lone_columns (self, get_quiet_states (row->style));
    }
}
