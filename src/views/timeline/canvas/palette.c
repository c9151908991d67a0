#include "views/timeline/canvas/palette.h"

#include <math.h>

/* The colours that are picked for threads and functions. */
#define N_HUES 64
#define N_SHADES 3
#define SOFT_CHROMA 0.08
#define LIGHT_LIGHTNESS 0.76
#define DARK_LIGHTNESS 0.49
#define SHADE_STEP 0.04

#define BRIGHT_SATURATION 0.58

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

/* A dark theme's selection colour is for backgrounds, and too faint for a line. */
static TlColour
brighten (TlColour colour)
{
  double hue, saturation, value, red, green, blue;

  gtk_rgb_to_hsv (RED (colour), GREEN (colour), BLUE (colour), &hue, &saturation, &value);
  gtk_hsv_to_rgb (hue, MIN (saturation, BRIGHT_SATURATION), 1, &red, &green, &blue);
  return pack (red, green, blue);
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
    .accent = is_dark ? brighten (accent) : accent,
    .loss = is_dark ? 0xf2665e : 0xc01c28,
    .bookmark = is_dark ? 0xb57cf2 : 0x813d9c,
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

static double
to_srgb (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055;
}

/* In Oklab, hues of one lightness look equally light, so none glares and none fades. */
static TlColour
from_oklab (double lightness, double a, double b)
{
  double l = pow (lightness + 0.39634 * a + 0.21580 * b, 3);
  double m = pow (lightness - 0.10556 * a - 0.06385 * b, 3);
  double s = pow (lightness - 0.08948 * a - 1.29149 * b, 3);

  return pack (to_srgb (4.07674 * l - 3.30771 * m + 0.23097 * s),
               to_srgb (-1.26844 * l + 2.60976 * m - 0.34132 * s),
               to_srgb (-0.00420 * l - 0.70342 * m + 1.70761 * s));
}

typedef struct
{
  TlColour light[N_SHADES][N_HUES], dark[N_SHADES][N_HUES];
} SoftColours;

static gpointer
make_soft_colours (gpointer data)
{
  static SoftColours colours;

  for (guint shade = 0; shade < N_SHADES; shade++)
    for (guint hue = 0; hue < N_HUES; hue++)
      {
        double a = SOFT_CHROMA * cos (2 * G_PI * hue / N_HUES);
        double b = SOFT_CHROMA * sin (2 * G_PI * hue / N_HUES);

        colours.light[shade][hue] = from_oklab (LIGHT_LIGHTNESS + shade * SHADE_STEP, a, b);
        colours.dark[shade][hue] = from_oklab (DARK_LIGHTNESS + shade * SHADE_STEP, a, b);
      }
  return &colours;
}

TlColour
tl_palette_pick (const TlPalette *self, guint32 number)
{
  static GOnce once = G_ONCE_INIT;
  const SoftColours *colours = g_once (&once, make_soft_colours, NULL);
  /* Steps of the golden ratio keep the hues of neighbouring numbers far apart. */
  guint hue = (guint64) (guint32) (number * 0x9e3779b9u) * N_HUES >> 32;

  return (self->is_dark ? colours->dark : colours->light)[number % N_SHADES][hue];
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
