#include "views/charts/chart.h"

#include "core/base/time-unit.h"
#include "views/kernel/colours.h"

#include <glib/gi18n.h>
#include <math.h>

const TlRowStyle tl_counter_style = {
  .title = N_ ("Counters"),
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Value"), TL_COLOURS_COUNTER, 1 },
  .losses = TL_LOSSES_ALL,
};

gpointer
tl_chart_new (gsize size, const TlRowStyle *style, guint64 key, const char *name)
{
  TlChart *self = g_malloc0 (size);

  *self = (TlChart){ .style = style, .key = key, .name = g_strdup (name), .cpu = TL_CPU_ID_NONE };
  return self;
}

void
tl_chart_free (TlChart *self)
{
  self->clear (self);
  g_free (self->name);
  g_free (self->summary);
  g_free (self);
}

GPtrArray *
tl_charts_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) tl_chart_free);
}

void
tl_chart_append_summary (const TlRow *row, guint column, TlScene *scene, GString *text)
{
  const TlChart *self = row->data;

  if (column == 1 && self->summary != NULL)
    g_string_append (text, self->summary);
}

void
tl_chart_draw_rule (TlScene *scene, TlCanvas *canvas, TlBox box, double y)
{
  tl_canvas_fill (canvas, (TlBox){ box.x, floor (y), box.width, 1 }, scene->palette.faint_line);
}

void
tl_chart_draw_label (TlScene *scene, TlCanvas *canvas, TlBox box, double y, const char *text)
{
  int height = tl_font_get_height (scene->font);
  int width = tl_font_measure (scene->font, text);
  double top = floor (MAX (box.y, MIN (y - height / 2.0, box.y + box.height - height)));

  tl_canvas_text (canvas, (TlBox){ box.x - TL_TEXT_PADDING - width, top, width + 1, height }, 0,
                  text, scene->palette.dim_text);
}

char *
tl_format_power_of_ten (int power)
{
  int unit = MIN (power / 3, TL_N_TIME_UNIT_NAMES - 1);

  return g_strdup_printf ("%.0f %s", pow (10, power - 3 * unit), tl_time_unit_get_name (unit));
}
