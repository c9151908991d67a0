/* The ruler's ticks and labels, and the grid below them. */
#include "views/timeline/painting/painter.h"
#include "views/timeline/painting/ticks.h"

#include <math.h>

#define TICK_HEIGHT 5
#define LABEL_INDENT 4

static double
get_tick_x (const TlPainter *self, const TlTicks *ticks, guint index)
{
  return tl_scene_time_to_x (self->scene, tl_ticks_get_time (ticks, index));
}

void
tl_paint_grid (TlPainter *self)
{
  TlTicks ticks = tl_ticks_choose (self->scene->axis, self->area.width, self->scene->font);

  for (guint i = 0; i < ticks.count; i++)
    tl_canvas_fill (
        self->canvas,
        (TlBox){ floor (get_tick_x (self, &ticks, i)), self->area.y, 1, self->area.height },
        self->palette->faint_line);
}

static gboolean
is_covered (const TlPainter *self, TlBox label)
{
  for (guint i = 0; i < self->flags->len; i++)
    {
      TlBox flag = g_array_index (self->flags, TlBox, i);

      if (label.x - LABEL_INDENT < flag.x + flag.width &&
          flag.x < label.x + label.width + LABEL_INDENT)
        return TRUE;
    }
  return FALSE;
}

void
tl_paint_ruler (TlPainter *self)
{
  TlTicks ticks = tl_ticks_choose (self->scene->axis, self->area.width, self->scene->font);

  for (guint i = 0; i < ticks.count; i++)
    {
      double x = floor (get_tick_x (self, &ticks, i));
      g_autofree char *label = tl_ticks_format_offset (&ticks, i);
      TlBox box = { x + LABEL_INDENT, 0, tl_font_measure (self->canvas->font, label),
                    self->area.y };

      if (x < self->area.x || box.x + box.width > self->scene->width || is_covered (self, box))
        continue;

      tl_canvas_fill (self->canvas, (TlBox){ x, self->area.y - TICK_HEIGHT, 1, TICK_HEIGHT },
                      self->palette->line);
      tl_canvas_text (self->canvas, box, 0, label, self->palette->dim_text);
    }
}
