#include "views/timeline/widget/row-moves.h"

#define LINE_WIDTH 2

static gboolean
is_pinned (const TlScene *scene, int index)
{
  return index < tl_row_tree_get_n_pinned (scene->rows);
}

static guint
get_depth (const TlScene *scene, int index)
{
  return tl_row_tree_get (scene->rows, index).depth;
}

/* The row at @index, or the one that it is under, at no more than @depth. */
static int
find_owner (const TlScene *scene, int index, guint depth)
{
  while (get_depth (scene, index) > depth)
    index--;
  return index;
}

/* The index after a row and those under it. */
static int
find_end (const TlScene *scene, int index)
{
  guint depth = get_depth (scene, index);

  do
    index++;
  while (index < tl_row_tree_get_count (scene->rows) && get_depth (scene, index) > depth);
  return index;
}

static TlRowNode
get_parent (const TlScene *scene, int index)
{
  return tl_row_tree_get_parent (scene->rows, tl_row_tree_get_node (scene->rows, index));
}

static TlRowMove
move_past (const TlScene *scene, int row, int index)
{
  TlRowMove stay = { row, TL_ROW_INDEX_NONE };

  if (index < 0 || index >= tl_row_tree_get_count (scene->rows))
    return stay;
  if (is_pinned (scene, row))
    {
      row = find_owner (scene, row, 0);
      index = MIN (index, tl_row_tree_get_n_pinned (scene->rows) - 1);
    }

  int neighbour = find_owner (scene, index, is_pinned (scene, index) ? 0 : get_depth (scene, row));

  if (neighbour == row ||
      (!is_pinned (scene, index) && get_parent (scene, neighbour) != get_parent (scene, row)))
    return stay;
  return (TlRowMove){ row, neighbour, neighbour > row };
}

TlRowMove
tl_row_move_to (const TlScene *scene, int row, double y)
{
  if (y < tl_scene_get_ruler_height (scene) && tl_row_tree_get_n_pinned (scene->rows) == 0)
    return (TlRowMove){ row, TL_ROW_INDEX_NONE, .is_first_pin = TRUE };

  int index = tl_scene_get_row_at (scene, MAX (y, tl_scene_get_ruler_height (scene)));

  return move_past (scene, row,
                    index == TL_ROW_INDEX_NONE ? tl_row_tree_get_count (scene->rows) - 1 : index);
}

TlRowMove
tl_row_move_by (const TlScene *scene, int row, int direction)
{
  if (is_pinned (scene, row))
    row = find_owner (scene, row, 0);

  int index = direction > 0 ? find_end (scene, row) : row - 1;

  return move_past (scene, row, is_pinned (scene, index) == is_pinned (scene, row) ? index : row);
}

TlBox
tl_row_move_get_line (const TlRowMove *self, const TlScene *scene)
{
  if (self->is_first_pin)
    return (TlBox){ 0, tl_scene_get_ruler_height (scene), scene->width, LINE_WIDTH };
  if (self->neighbour == TL_ROW_INDEX_NONE)
    return (TlBox){ 0 };

  int index = self->is_after ? find_end (scene, self->neighbour) - 1 : self->neighbour;
  TlBox band = tl_scene_get_row_band (scene, index);

  return (TlBox){ 0, band.y + (self->is_after ? band.height - LINE_WIDTH : 0), band.width,
                  LINE_WIDTH };
}

void
tl_row_move_apply (const TlRowMove *self, TlTimeline *timeline)
{
  const TlScene *scene = tl_timeline_get_scene (timeline);

  if (self->neighbour == TL_ROW_INDEX_NONE && !self->is_first_pin)
    return;

  tl_timeline_hold_row (timeline, TL_ROW_INDEX_NONE);
  if (self->is_first_pin || is_pinned (scene, self->neighbour))
    g_signal_emit_by_name (timeline, "pin-moved", self);
  else
    tl_row_tree_move (scene->rows, tl_row_tree_get_node (scene->rows, self->row),
                      tl_row_tree_get_node (scene->rows, self->neighbour), self->is_after);
}
