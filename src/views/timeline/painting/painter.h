/* What the parts of the renderer share while they draw one frame. */
#pragma once

#include "views/timeline/painting/scene.h"

/* A run of pixel columns that lie in @gap, or in other gaps of the same CPU and kind. */
typedef struct
{
  const TlGap *gap;
  guint first, end;
} TlGapSpan;

typedef struct
{
  TlScene *scene;
  TlCanvas *canvas;
  const TlPalette *palette;
  TlRange visible;
  TlBox area;      /* The time area. */
  guint n_columns; /* One for each device pixel. */
  double column_width;
  GArray *gap_spans; /* TlGapSpan */
  GArray *flags;     /* A TlBox for each label that the marks have put on the ruler. */

  /* Of the row that is being drawn. */
  GArray *slices;      /* TlSlice */
  gboolean is_crowded; /* It has too many intervals for bars, and is all area chart. */
  TlColour backdrop;
  guint8 *emphases; /* A TlEmphasis for each column. */
  GString *text;
} TlPainter;

static inline TlBox
tl_painter_get_columns_box (const TlPainter *self, guint first, guint n_columns, TlBox row_box)
{
  return (TlBox){ self->area.x + first * self->column_width, row_box.y,
                  n_columns * self->column_width, row_box.height };
}

/* Fills the painter's slices. */
void tl_painter_sample_row (TlPainter *self, const TlRow *row);

/* Each draws the painter's slices in @box. */
void tl_paint_bars (TlPainter *self, const TlRow *row, TlBox box);
void tl_paint_plot (TlPainter *self, const TlRow *row, TlBox box);

/* Fills the painter's emphases, from its slices. */
void tl_painter_find_emphases (TlPainter *self, const TlRow *row);
/* Tints the intervals that match, before their bars are drawn. */
void tl_paint_match_backdrop (TlPainter *self, TlBox box);
/* Marks the intervals and the events that match, over the bars in @box. */
void tl_paint_matches (TlPainter *self, const TlRow *row, TlBox box);

void tl_painter_find_gap_spans (TlPainter *self);
void tl_paint_row_gaps (TlPainter *self, const TlRow *row, TlBox box);

/* The row's name and cells, in a band of the gutter. */
void tl_paint_row_names (TlPainter *self, const TlRow *row, TlBox band);
void tl_paint_column_titles (TlPainter *self);

/* It leaves out the labels that a flag would cover, so it comes after the marks. */
void tl_paint_ruler (TlPainter *self);
void tl_paint_grid (TlPainter *self);

/* The selection, bookmarks and the region that is not loaded, over the rows and the ruler. */
void tl_paint_marks (TlPainter *self);
