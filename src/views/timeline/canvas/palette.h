/* Colours, and those that a timeline takes from the theme. */
#pragma once

#include <gtk/gtk.h>

typedef guint32 TlColour; /* 0xRRGGBB */

typedef struct
{
  gboolean is_dark;
  TlColour background;
  TlColour header; /* Behind the ruler. */
  TlColour text;
  TlColour dim_text;
  TlColour line;
  TlColour faint_line;
  TlColour accent;
  TlColour loss;
  TlColour bookmark;
  TlColour match; /* Of a search. */
} TlPalette;

/* For drawing without a widget. */
TlPalette tl_palette_get_default (gboolean is_dark);
TlPalette tl_palette_get_for_widget (GtkWidget *widget);

/* Picks a colour that is the same in every run, and on which the palette's text is readable. */
TlColour tl_palette_pick (const TlPalette *self, guint32 number);
TlColour tl_palette_pick_for_name (const TlPalette *self, const char *name);

/* Black or white, whichever is easier to read on @background. */
TlColour tl_colour_get_ink (TlColour background);
void tl_colour_set_source (cairo_t *cr, TlColour colour, double alpha);

#define TL_COLOUR_WEIGHT_MAX 256

/* Moves @from towards @to, by a @weight of up to TL_COLOUR_WEIGHT_MAX. */
static inline TlColour
tl_colour_blend (TlColour from, TlColour to, guint weight)
{
  guint rest = TL_COLOUR_WEIGHT_MAX - weight;
  guint32 red_blue = ((from & 0xff00ff) * rest + (to & 0xff00ff) * weight) >> 8;
  guint32 green = ((from & 0x00ff00) * rest + (to & 0x00ff00) * weight) >> 8;

  return (red_blue & 0xff00ff) | (green & 0x00ff00);
}

static inline TlColour
tl_colour_mix (TlColour from, TlColour to, double fraction)
{
  return tl_colour_blend (from, to, (guint) (fraction * TL_COLOUR_WEIGHT_MAX));
}
