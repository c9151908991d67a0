#include "views/timeline/canvas/palette.h"

#include <math.h>

#define RED(colour) (((colour) >> 16 & 0xff) / 255.0)
#define GREEN(colour) (((colour) >> 8 & 0xff) / 255.0)
#define BLUE(colour) (((colour) &0xff) / 255.0)

static TlColour
pack (double red, double green, double blue)
{
  return lround (red * 255) << 16 | lround (green * 255) << 8 | lround (blue * 255);
}

static gboolean
is_light (TlColour colour)
{
  return 0.299 * RED (colour) + 0.587 * GREEN (colour) + 0.114 * BLUE (colour) > 0.5;
}

static TlPalette
derive (TlColour background, TlColour text, TlColour accent)
{
  gboolean is_dark = !is_light (background);

  return (TlPalette){
    .is_dark = is_dark,
    .background = background,
    .header = tl_colour_mix (background, text, 0.03),
    .text = text,
    .dim_text = tl_colour_mix (background, text, 0.66),
    .line = tl_colour_mix (background, text, 0.2),
    .faint_line = tl_colour_mix (background, text, 0.07),
    /* A dark theme's selection colour is for backgrounds, and too faint for a line. */
    .accent = is_dark ? tl_colour_mix (accent, 0xffffff, 0.45) : accent,
    .loss = is_dark ? 0xf2665e : 0xc01c28,
    .bookmark = is_dark ? 0xdc8add : 0x813d9c,
    .match = is_dark ? 0xff4fb0 : 0xe5007d,
  };
}

TlPalette
tl_palette_get_default (gboolean is_dark)
{
  return is_dark ? derive (0x2d2d2d, 0xeeeeec, 0x15539e) : derive (0xffffff, 0x2e3436, 0x3584e4);
}

static TlColour
look_up (GtkWidget *widget, const char *name, TlColour fallback)
{
  GdkRGBA rgba;

  if (!gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &rgba))
    return fallback;
  return pack (rgba.red, rgba.green, rgba.blue);
}

TlPalette
tl_palette_get_for_widget (GtkWidget *widget)
{
  TlPalette light = tl_palette_get_default (FALSE);

  return derive (look_up (widget, "theme_base_color", light.background),
                 look_up (widget, "theme_fg_color", light.text),
                 look_up (widget, "theme_selected_bg_color", light.accent));
}

TlColour
tl_palette_pick (const TlPalette *self, guint32 number)
{
  /* Steps of the golden ratio keep the hues of neighbouring numbers far apart. */
  double hue = (guint32) (number * 0x9e3779b9u) / (G_MAXUINT32 + 1.0);
  double shade = number % 3 * 0.05;
  double red, green, blue;

  if (self->is_dark)
    gtk_hsv_to_rgb (hue, 0.52 - shade, 0.52 + shade, &red, &green, &blue);
  else
    gtk_hsv_to_rgb (hue, 0.36 + shade, 0.93 - shade, &red, &green, &blue);
  return pack (red, green, blue);
}

TlColour
tl_palette_pick_for_name (const TlPalette *self, const char *name)
{
  return tl_palette_pick (self, g_str_hash (name));
}

TlColour
tl_colour_get_ink (TlColour background)
{
  return is_light (background) ? 0x1c1c1c : 0xffffff;
}

void
tl_colour_set_source (cairo_t *cr, TlColour colour, double alpha)
{
  cairo_set_source_rgba (cr, RED (colour), GREEN (colour), BLUE (colour), alpha);
}
