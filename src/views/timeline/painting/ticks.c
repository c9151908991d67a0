#include "views/timeline/painting/ticks.h"

#include "core/base/time-unit.h"

#define MIN_SPACING 90
#define LABEL_MARGINS 24
#define LARGEST_POWER G_GINT64_CONSTANT (1000000000000000000)

static TlTicks
choose_with_spacing (TlAxis *axis, double width, double spacing)
{
  TlRange visible = tl_axis_get_visible (axis);
  double least_step = tl_range_length (visible) * spacing / MAX (width, spacing);
  TlTicks self = { .origin = tl_axis_get_origin (axis),
                   .unit = 1,
                   .has_sign = !tl_axis_has_durations (axis) };
  TlTime power = 1;

  while (5.0 * power < least_step && power < LARGEST_POWER)
    power *= 10;

  guint digit = (double) power >= least_step ? 1 : 2.0 * power >= least_step ? 2 : 5;
  TlTime last = tl_time_shift (visible.end, -self.origin);

  self.step = digit * power;
  self.first = tl_time_shift (visible.begin, -self.origin) / self.step * self.step;
  self.count = (last - self.first) / self.step + 1;
  while (self.unit < TL_SECOND && self.unit * 1000 <= last)
    self.unit *= 1000;
  return self;
}

/* Far into a trace, a closer look has longer labels, which need more room. */
TlTicks
tl_ticks_choose (TlAxis *axis, double width, TlFont *font)
{
  TlTicks self = choose_with_spacing (axis, width, MIN_SPACING);
  g_autofree char *longest = tl_ticks_format_offset (&self, self.count - 1);

  /* With its digits alike, the step stays the same while the view pans. */
  int spacing = tl_font_measure (font, g_strdelimit (longest, "123456789", '0')) + LABEL_MARGINS;

  return spacing > MIN_SPACING ? choose_with_spacing (axis, width, spacing) : self;
}

TlTime
tl_ticks_get_time (const TlTicks *self, guint index)
{
  return tl_time_shift (self->origin, self->first + index * self->step);
}

char *
tl_ticks_format_offset (const TlTicks *self, guint index)
{
  TlTime offset = self->first + index * self->step;
  GString *text = g_string_new (self->has_sign ? "+" : "");
  guint n_decimals = 0, power = 0;

  for (TlTime length = 1; length < self->unit; length *= 1000)
    power++;

  g_string_append_printf (text, "%" G_GINT64_FORMAT, offset / self->unit);
  for (TlTime place = self->unit; place > self->step; place /= 10, n_decimals++)
    {
      if (n_decimals % 3 == 0)
        g_string_append_c (text, n_decimals == 0 ? '.' : ' ');
      g_string_append_c (text, '0' + offset / (place / 10) % 10);
    }

  g_string_append_printf (text, " %s", tl_time_unit_get_name (power));
  return g_string_free (text, FALSE);
}

char *
tl_ticks_format_origin (TlAxis *axis)
{
  if (tl_axis_get_time_style (axis) == TL_TIME_STYLE_RELATIVE)
    return NULL;

  char *text = tl_axis_format_time (axis, tl_axis_get_origin (axis));

  while (g_str_has_suffix (text, " 000") || g_str_has_suffix (text, ".000"))
    text[strlen (text) - strlen (".000")] = '\0';
  return text;
}
