#include "views/timeline/painting/scene.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEFAULT_FONT "Sans 12px"
#define ROW_PADDING 7
#define BAR_MARGIN 2
#define RULER_PADDING 4
#define MIN_NAME_WIDTH 190
#define INDENT 11
/* Of the column of names. */
#define MAX_INDENT_FRACTION 0.36
#define EXPANDER_WIDTH 16

TlScene *
tl_scene_new (TlAxis *axis, TlRowTree *rows, const TlGutterColumn *columns)
{
  static const TlGutterColumn only_names[] = { { N_ ("Name") }, { NULL } };
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (DEFAULT_FONT);
  TlScene *self = g_new (TlScene, 1);

  *self = (TlScene){
    .axis = g_object_ref (axis),
    .rows = g_object_ref (rows),
    .highlight = tl_highlight_new (),
    .columns = columns ? columns : only_names,
    .sorted_column = TL_COLUMN_NONE,
    .palette = tl_palette_get_default (FALSE),
    .row_lines = 1,
    .loaded_until = TL_TIME_MAX,
    .gaps = g_array_new (FALSE, FALSE, sizeof (TlGap)),
    .bookmarks = g_array_new (FALSE, FALSE, sizeof (TlBookmark)),
  };
  tl_scene_set_font (self, font);
  return self;
}

void
tl_scene_set_font (TlScene *self, const PangoFontDescription *description)
{
  g_autoptr (PangoFontDescription) bold = pango_font_description_copy (description);

  pango_font_description_set_weight (bold, PANGO_WEIGHT_BOLD);
  g_clear_pointer (&self->font, tl_font_free);
  g_clear_pointer (&self->bold_font, tl_font_free);
  self->font = tl_font_new (description);
  self->bold_font = tl_font_new (bold);
}

void
tl_scene_free (TlScene *self)
{
  tl_highlight_clear (self->highlight);
  g_object_unref (self->highlight);
  g_object_unref (self->axis);
  g_object_unref (self->rows);
  tl_font_free (self->font);
  tl_font_free (self->bold_font);
  g_clear_pointer (&self->matches, tl_event_list_unref);
  g_array_unref (self->gaps);
  g_array_unref (self->bookmarks);
  g_free (self);
}

int
tl_scene_get_ruler_height (const TlScene *self)
{
  return tl_font_get_height (self->font) + 2 * RULER_PADDING;
}

int
tl_scene_get_row_height (const TlScene *self)
{
  int height = (int) (tl_font_get_height (self->font) * self->row_lines) + ROW_PADDING;

  if (!self->stretches_rows)
    return height;

  guint total = tl_row_tree_get_offset (self->rows, tl_row_tree_get_count (self->rows));

  return MAX (height, tl_scene_get_time_area (self).height * TL_ROW_SIZE_USUAL /
                          MAX (TL_ROW_SIZE_USUAL, total));
}

int
tl_scene_measure_rows (const TlScene *self, int index)
{
  return (gint64) tl_row_tree_get_offset (self->rows, index) * tl_scene_get_row_height (self) /
         TL_ROW_SIZE_USUAL;
}

/* How many of the first @n_rows fit whole into @height. */
static int
count_fitting_rows (const TlScene *self, int n_rows, double height)
{
  int low = 0, high = n_rows;

  while (low < high)
    {
      int middle = high - (high - low) / 2;

      if (tl_scene_measure_rows (self, middle) <= height)
        low = middle;
      else
        high = middle - 1;
    }
  return low;
}

static int
get_gutter (const TlScene *self)
{
  return tl_axis_fit_gutter (self->axis, self->width);
}

TlBox
tl_scene_get_time_area (const TlScene *self)
{
  int left = get_gutter (self);
  int top = tl_scene_get_ruler_height (self);

  return (TlBox){ left, top, MAX (1, self->width - left - TL_AXIS_END_MARGIN),
                  MAX (0, self->height - top) };
}

double
tl_scene_time_to_x (const TlScene *self, TlTime time)
{
  TlRange visible = tl_axis_get_visible (self->axis);
  TlBox area = tl_scene_get_time_area (self);
  double offset = time >= visible.begin ? (double) ((guint64) time - (guint64) visible.begin)
                                        : -(double) ((guint64) visible.begin - (guint64) time);

  return area.x + offset * area.width / tl_range_length (visible);
}

TlTime
tl_scene_x_to_time (const TlScene *self, double x)
{
  TlRange visible = tl_axis_get_visible (self->axis);
  TlBox area = tl_scene_get_time_area (self);
  double fraction = (x - area.x) / area.width;

  if (fraction >= 1)
    return visible.end;
  return visible.begin + (TlTime) (MAX (fraction, 0) * tl_range_length (visible));
}

int
tl_scene_count_fixed_rows (const TlScene *self)
{
  return count_fitting_rows (self, tl_row_tree_get_n_pinned (self->rows),
                             tl_scene_get_time_area (self).height / 2);
}

TlBox
tl_scene_get_scrolling_area (const TlScene *self)
{
  int top = tl_scene_get_ruler_height (self) +
            tl_scene_measure_rows (self, tl_scene_count_fixed_rows (self));

  return (TlBox){ 0, top, self->width, MAX (0, self->height - top) };
}

double
tl_scene_get_row_y (const TlScene *self, int index)
{
  double y = tl_scene_get_ruler_height (self) + tl_scene_measure_rows (self, index);

  return index < tl_scene_count_fixed_rows (self) ? y : y - self->scroll;
}

TlBox
tl_scene_get_row_band (const TlScene *self, int index)
{
  return (TlBox){ 0, tl_scene_get_row_y (self, index), self->width,
                  tl_scene_measure_rows (self, index + 1) - tl_scene_measure_rows (self, index) };
}

TlBox
tl_scene_get_row_box (const TlScene *self, int index)
{
  TlBox area = tl_scene_get_time_area (self);
  TlBox band = tl_scene_get_row_band (self, index);
  /* The rows of a stack lie closer together. */
  int margin = band.height < tl_scene_get_row_height (self) ? 1 : BAR_MARGIN;

  return (TlBox){ area.x, band.y + margin, area.width, band.height - 2 * margin };
}

gboolean
tl_scene_get_row_anchor (const TlScene *self, int index, double *y)
{
  int row_height = tl_scene_get_row_height (self);
  TlBox band = tl_scene_get_row_band (self, index);

  *y = band.y + band.height / 2;
  if (*y > self->height)
    *y = self->height + row_height;
  else if (index >= tl_scene_count_fixed_rows (self) && *y < tl_scene_get_scrolling_area (self).y)
    *y = tl_scene_get_ruler_height (self) - row_height;
  else
    return TRUE;
  return FALSE;
}

int
tl_scene_get_row_at (const TlScene *self, double y)
{
  double offset = y - tl_scene_get_ruler_height (self);

  if (offset < 0)
    return TL_ROW_INDEX_NONE;
  if (y >= tl_scene_get_scrolling_area (self).y)
    offset += self->scroll;

  int index = count_fitting_rows (self, tl_row_tree_get_count (self->rows), offset);

  return index < tl_row_tree_get_count (self->rows) ? index : TL_ROW_INDEX_NONE;
}

static int
measure_column (const TlScene *self, guint column)
{
  return tl_font_measure (self->font, self->columns[column].sample) + TL_TEXT_PADDING;
}

static gboolean
column_stays (const TlScene *self, guint column)
{
  return self->columns[column].stays || (int) column == self->sorted_column;
}

TlBox
tl_scene_get_column_box (const TlScene *self, guint column)
{
  int name_width = get_gutter (self);
  int spare = name_width - MIN_NAME_WIDTH;
  TlBox box = { .height = tl_scene_get_ruler_height (self) };

  for (guint i = 1; self->columns[i].title != NULL; i++)
    if (column_stays (self, i))
      spare -= measure_column (self, i);

  for (guint i = 1; self->columns[i].title != NULL; i++)
    {
      int width = measure_column (self, i);

      if (!column_stays (self, i))
        {
          if (self->empty_columns & 1 << i)
            continue;
          spare -= width;
          if (spare < 0)
            continue;
        }
      width = MIN (width, name_width);
      name_width -= width;
      if (i < column)
        box.x += width;
      else if (i == column)
        box.width = width;
    }

  if (column == 0)
    box.width = name_width;
  else
    box.x += name_width;
  return box;
}

int
tl_scene_get_column_at (const TlScene *self, double x)
{
  for (int column = 0; self->columns[column].title != NULL; column++)
    {
      TlBox box = tl_scene_get_column_box (self, column);

      if (x >= box.x && x < box.x + box.width)
        return column;
    }
  return TL_COLUMN_NONE;
}

guint
tl_scene_get_deepest_indent (const TlScene *self)
{
  return MAX (0, tl_scene_get_column_box (self, 0).width) * MAX_INDENT_FRACTION / INDENT;
}

TlBox
tl_scene_get_expander_box (const TlScene *self, const TlRow *row)
{
  return (TlBox){ 2 + INDENT * MIN (row->depth, tl_scene_get_deepest_indent (self)), 0,
                  EXPANDER_WIDTH, tl_scene_get_row_height (self) };
}
