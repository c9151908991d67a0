/* The gutter: the rows' names and cells, and the titles above them. */
#include "views/timeline/painting/painter.h"

#include <glib/gi18n.h>
#include <math.h>

#define ARROW_RADIUS 4.0
#define SORT_ARROW_WIDTH 11
#define PIN_WIDTH 12

/* @towards is a unit vector. */
static void
paint_pointer (TlPainter *self, TlBox box, TlPoint towards, TlColour colour)
{
  TlPoint centre = { box.x + box.width / 2, box.y + box.height / 2 };
  TlPoint along = { towards.x * ARROW_RADIUS * 0.6, towards.y * ARROW_RADIUS * 0.6 };
  TlPoint across = { towards.y * ARROW_RADIUS, towards.x * ARROW_RADIUS };
  TlPoint corners[] = {
    { centre.x + along.x, centre.y + along.y },
    { centre.x - along.x + across.x, centre.y - along.y + across.y },
    { centre.x - along.x - across.x, centre.y - along.y - across.y },
  };

  tl_canvas_triangle (self->canvas, corners, colour);
}

static void
paint_pin (TlPainter *self, TlBox box)
{
  double x = box.x + floor (box.width / 2), y = box.y + floor (box.height / 2);
  TlColour colour = self->palette->accent;

  tl_canvas_fill (self->canvas, (TlBox){ x - 2, y - 5, 5, 5 }, colour);
  tl_canvas_fill (self->canvas, (TlBox){ x - 3, y, 7, 1 }, colour);
  tl_canvas_fill (self->canvas, (TlBox){ x, y, 1, 5 }, colour);
}

static TlBox
get_cell_box (const TlScene *scene, guint column, TlBox band)
{
  TlBox box = tl_scene_get_column_box (scene, column);

  return (TlBox){ box.x, band.y, box.width - TL_TEXT_PADDING, band.height };
}

/* A heading that has no cells, such as that of a process, has its number in the first. */
static void
fill_cell (TlPainter *self, const TlRow *row, guint column)
{
  g_string_truncate (self->text, 0);
  if (row->style != NULL && row->style->cell != NULL)
    row->style->cell (row, column, self->scene, self->text);
  else if (column == 1 && row->flags & TL_ROW_IS_HEADING && row->number > 0)
    g_string_printf (self->text, "%" G_GINT64_FORMAT, row->number);
}

/* Returns: where the first cell with any text begins, since a name can use the room before it. */
static double
paint_cells (TlPainter *self, const TlRow *row, TlBox band)
{
  TlScene *scene = self->scene;
  double left = self->area.x;

  if (row->flags & TL_ROW_IS_GUEST)
    return left;

  for (guint column = 1; scene->columns[column].title != NULL; column++)
    {
      TlBox box = get_cell_box (scene, column, band);

      fill_cell (self, row, column);

      int width = tl_canvas_text (self->canvas, box, 1, self->text->str, self->palette->dim_text);

      if (scene->columns[column].stays && row->style != NULL && row->style->cell != NULL)
        left = MIN (left, box.x);
      else if (width > 0)
        left = MIN (left, box.x + box.width - width);
    }
  return left;
}

/* A row that is too deep to be indented any further has its depth in the margin. */
static void
paint_depth (TlPainter *self, const TlRow *row, TlBox expander)
{
  if (row->depth <= tl_scene_get_deepest_indent (self->scene) || *row->name == '\0')
    return;

  g_string_printf (self->text, "%u", row->depth);
  tl_canvas_text (self->canvas, (TlBox){ 0, expander.y, expander.x, expander.height }, 1,
                  self->text->str, self->palette->dim_text);
}

void
tl_paint_row_names (TlPainter *self, const TlRow *row, TlBox band)
{
  TlScene *scene = self->scene;
  const TlPalette *palette = self->palette;
  TlBox expander = tl_scene_get_expander_box (scene, row);
  double right = paint_cells (self, row, band) - TL_TEXT_PADDING;

  expander.y = band.y;
  expander.height = band.height;
  paint_depth (self, row, expander);
  if (row->flags & TL_ROW_CAN_FOLD)
    paint_pointer (self, expander,
                   row->flags & TL_ROW_IS_FOLDED ? (TlPoint){ 1, 0 } : (TlPoint){ 0, 1 },
                   palette->dim_text);

  TlBox name = { expander.x + expander.width, band.y, 0, band.height };

  if (row->flags & TL_ROW_IS_PINNED)
    {
      expander.x += row->flags & TL_ROW_CAN_FOLD ? PIN_WIDTH : 0;
      paint_pin (self, expander);
      name.x = expander.x + expander.width;
    }

  name.width = right - name.x;
  self->canvas->font = row->flags & TL_ROW_IS_HEADING ? scene->bold_font : scene->font;
  name.x += tl_canvas_text (self->canvas, name, 0, row->name,
                            row->flags & (TL_ROW_IS_PART | TL_ROW_IS_MINOR) ? palette->dim_text
                                                                            : palette->text) +
            TL_TEXT_PADDING;
  self->canvas->font = scene->font;
  name.width = right - name.x;
  if (row->note != NULL && tl_font_measure (scene->font, row->note) <= name.width)
    tl_canvas_text (self->canvas, name, 0, row->note, palette->dim_text);
}

void
tl_paint_column_titles (TlPainter *self)
{
  const TlScene *scene = self->scene;

  for (int column = 0; scene->columns[column].title != NULL; column++)
    {
      TlBox box = get_cell_box (scene, column, tl_scene_get_column_box (scene, column));
      gboolean is_sorted = column == scene->sorted_column;

      if (column == 0)
        box.x += TL_TEXT_PADDING;

      int width = tl_canvas_text (self->canvas, box, column > 0, _ (scene->columns[column].title),
                                  is_sorted ? self->palette->text : self->palette->dim_text);

      if (!is_sorted || width == 0)
        continue;

      box.x += column == 0 ? width + 2 : box.width - width - SORT_ARROW_WIDTH - 1;
      box.width = SORT_ARROW_WIDTH;
      paint_pointer (self, box, (TlPoint){ 0, scene->is_descending ? -1 : 1 }, self->palette->text);
    }
}
