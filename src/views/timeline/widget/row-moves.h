/* Moves a row among its siblings, or to among the pinned rows. */
#pragma once

#include "views/timeline/widget/timeline.h"

/* Both are indices of rows. */
typedef struct
{
  int row;
  int neighbour; /* TL_ROW_INDEX_NONE if the row would stay where it is. */
  gboolean is_after;
  gboolean is_first_pin; /* It was dragged onto the ruler, with no pinned row for a neighbour. */
} TlRowMove;

/* For a row that is dragged to @y. */
TlRowMove tl_row_move_to (const TlScene *scene, int row, double y);
/* For a step up, or down if @direction is positive. */
TlRowMove tl_row_move_by (const TlScene *scene, int row, int direction);

/* The line where the row would land; without width if it stays. */
TlBox tl_row_move_get_line (const TlRowMove *self, const TlScene *scene);

void tl_row_move_apply (const TlRowMove *self, TlTimeline *timeline);
