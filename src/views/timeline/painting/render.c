#include "views/timeline/painting/render.h"

#include "views/timeline/painting/painter.h"

#include <glib/gi18n.h>

#define SELECTED_TINT 0.12
#define HEADING_TINT 0.045

static TlColour
get_backdrop (const TlPainter *self, const TlRow *row)
{
  const TlPalette *palette = self->palette;

  if (row->key != TL_ROW_KEY_NONE && row->key == self->scene->selected_key)
    return tl_colour_mix (palette->background, palette->accent, SELECTED_TINT);
  if (row->flags & TL_ROW_IS_HEADING)
    return tl_colour_mix (palette->background, palette->text, HEADING_TINT);
  return palette->background;
}

static void
paint_band (TlPainter *self, int index)
{
  TlRow row = tl_row_tree_get (self->scene->rows, index);
  TlBox band = tl_scene_get_row_band (self->scene, index);
  TlColour backdrop = get_backdrop (self, &row);

  if (backdrop != self->palette->background)
    tl_canvas_fill (self->canvas, band, backdrop);
  if (row.key != TL_ROW_KEY_NONE && row.key == self->scene->selected_key && self->scene->has_focus)
    tl_canvas_fill (self->canvas, (TlBox){ 0, band.y, 3, band.height }, self->palette->accent);
  if (row.flags & TL_ROW_IS_HEADING || self->scene->row_lines != 1)
    tl_canvas_fill (self->canvas, (TlBox){ 0, band.y, band.width, 1 }, self->palette->faint_line);
  tl_paint_row_names (self, &row, band);
}

static void
paint_content (TlPainter *self, int index)
{
  TlRow row = tl_row_tree_get (self->scene->rows, index);
  TlBox band = tl_scene_get_row_band (self->scene, index);
  TlBox box = tl_scene_get_row_box (self->scene, index);

  if (row.style == NULL)
    return;

  self->backdrop = get_backdrop (self, &row);
  tl_painter_sample_row (self, &row);
  tl_painter_find_emphases (self, &row);
  tl_paint_match_backdrop (self, box);
  if (row.style->kind == TL_ROW_COUNTER)
    tl_paint_plot (self, &row, box);
  else
    tl_paint_bars (self, &row, box);

  tl_paint_row_gaps (self, &row, (TlBox){ box.x, band.y, box.width, band.height });
  if (row.style->decorate != NULL)
    row.style->decorate (&row, self->scene, self->canvas, box);
  tl_paint_matches (self, &row, box);
}

/* Paints the pinned rows and those that are scrolled into sight, between @left and @right. */
static void
paint_rows (TlPainter *self, void (*paint) (TlPainter *, int), double left, double right)
{
  TlScene *scene = self->scene;
  TlBox scrolling = tl_scene_get_scrolling_area (scene);
  int n_fixed = tl_scene_count_fixed_rows (scene);
  int n_rows = tl_row_tree_get_count (scene->rows);

  tl_canvas_clip (self->canvas, (TlBox){ left, self->area.y, right - left, self->area.height });
  for (int index = 0; index < n_fixed; index++)
    paint (self, index);

  tl_canvas_clip (self->canvas, (TlBox){ left, scrolling.y, right - left, scrolling.height });
  for (int index = tl_scene_get_row_at (scene, scrolling.y);
       index != TL_ROW_INDEX_NONE && index < n_rows &&
       tl_scene_get_row_y (scene, index) < scene->height;
       index++)
    paint (self, index);
}

static void
paint_frame_lines (TlPainter *self)
{
  const TlScene *scene = self->scene;
  TlColour line = self->palette->line;

  tl_canvas_fill (self->canvas, (TlBox){ 0, self->area.y - 1, scene->width, 1 }, line);
  tl_canvas_fill (self->canvas, (TlBox){ self->area.x - 1, 0, 1, scene->height }, line);
  if (tl_scene_count_fixed_rows (scene) > 0)
    tl_canvas_fill (self->canvas,
                    (TlBox){ 0, tl_scene_get_scrolling_area (scene).y - 1, scene->width, 1 },
                    self->palette->dim_text);
  if (scene->drop_line.width > 0)
    tl_canvas_fill (self->canvas, scene->drop_line, self->palette->accent);
}

static void
paint (TlPainter *self)
{
  TlScene *scene = self->scene;
  TlCanvas *canvas = self->canvas;
  TlBox area = self->area;

  tl_canvas_fill (canvas, (TlBox){ 0, area.y, scene->width, area.height },
                  self->palette->background);
  paint_rows (self, paint_band, 0, scene->width);
  tl_canvas_clip (canvas, area);
  tl_paint_grid (self);
  paint_rows (self, paint_content, area.x, area.x + area.width);
  tl_canvas_clip (canvas, area);
  if (scene->overlay != NULL)
    scene->overlay (scene, canvas, scene->overlay_data);

  tl_canvas_clip (canvas, (TlBox){ 0, 0, scene->width, scene->height });
  if (tl_row_tree_get_count (scene->rows) == 0)
    tl_canvas_text (canvas, area, 0.5, _ ("No rows match the search and the filters"),
                    self->palette->dim_text);
  tl_canvas_fill (canvas, (TlBox){ 0, 0, scene->width, area.y }, self->palette->header);
  tl_paint_column_titles (self);
  paint_frame_lines (self);
  tl_paint_marks (self);
  tl_paint_ruler (self);
}

void
tl_render (TlScene *scene, TlCanvas *canvas)
{
  TlBox area = tl_scene_get_time_area (scene);
  guint n_columns = area.width * canvas->scale;
  g_autoptr (GArray) gap_spans = g_array_new (FALSE, FALSE, sizeof (TlGapSpan));
  g_autoptr (GArray) slices = g_array_sized_new (FALSE, FALSE, sizeof (TlSlice), n_columns);
  g_autoptr (GArray) flags = g_array_new (FALSE, FALSE, sizeof (TlBox));
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree guint8 *emphases = g_malloc0 (n_columns);
  TlPainter painter = {
    .scene = scene,
    .canvas = canvas,
    .palette = &scene->palette,
    .visible = tl_axis_get_visible (scene->axis),
    .area = area,
    .n_columns = n_columns,
    .column_width = 1.0 / canvas->scale,
    .gap_spans = gap_spans,
    .flags = flags,
    .slices = slices,
    .emphases = emphases,
    .text = text,
  };

  tl_painter_find_gap_spans (&painter);
  paint (&painter);
  tl_highlight_end_frame (scene->highlight);
}

void
tl_render_to_image (TlScene *scene, cairo_surface_t *image)
{
  g_autoptr (TlCanvas) canvas = tl_canvas_new_for_image (image, scene->font);

  tl_render (scene, canvas);
}
