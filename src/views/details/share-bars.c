#include "views/details/share-bars.h"

#include "views/timeline/canvas/palette.h"
#include "widgets/widgets.h"

#include <math.h>

#define BAR_HEIGHT 12
#define BAR_MARGIN 3
#define SWATCH_SIZE 10
#define SWATCH_MARGIN 4
#define UNDERLINE_HEIGHT 2
#define TRACK_ALPHA 0.1
#define N_SHARES_KEY "tl-n-shares"

static void
fill (GtkWidget *widget, cairo_t *cr, const TlSwatch *swatch, double x, double width)
{
  tl_colour_set_source (cr, tl_widget_is_dark (widget) ? swatch->dark : swatch->light, 1);
  cairo_rectangle (cr, x, 0, width, gtk_widget_get_allocated_height (widget));
  cairo_fill (cr);
}

static gboolean
draw_bar (GtkWidget *bar, cairo_t *cr, const TlDetailsItem *shares)
{
  guint n_shares = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (bar), N_SHARES_KEY));
  int width = gtk_widget_get_allocated_width (bar);
  double done = 0;

  for (guint i = 0; i < n_shares; i++)
    {
      double left = round (done * width);

      done += shares[i].fraction;

      /* A pixel between them tells apart two shares of one colour. */
      fill (bar, cr, &shares[i].swatch, left, MAX (round (done * width) - left - 1, 1));
    }
  return GDK_EVENT_PROPAGATE;
}

GtkWidget *
tl_stacked_bar_new (const TlDetailsItem *shares, guint n_shares)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "height-request", BAR_HEIGHT, "margin-top",
                                 BAR_MARGIN, "margin-bottom", BAR_MARGIN, NULL);

  g_object_set_data (G_OBJECT (bar), N_SHARES_KEY, GUINT_TO_POINTER (n_shares));
  g_signal_connect (bar, "draw", G_CALLBACK (draw_bar), (gpointer) shares);
  return bar;
}

static gboolean
draw_swatch (GtkWidget *swatch, cairo_t *cr, const TlDetailsItem *share)
{
  fill (swatch, cr, &share->swatch, 0, gtk_widget_get_allocated_width (swatch));
  return GDK_EVENT_PROPAGATE;
}

GtkWidget *
tl_swatch_new (const TlDetailsItem *share)
{
  GtkWidget *swatch =
      g_object_new (GTK_TYPE_BOX, "width-request", SWATCH_SIZE, "height-request", SWATCH_SIZE,
                    "valign", GTK_ALIGN_START, "margin-top", SWATCH_MARGIN, NULL);

  g_signal_connect (swatch, "draw", G_CALLBACK (draw_swatch), (gpointer) share);
  return swatch;
}

/* Beneath the words, since a link is hard to read on a bar of its own colour. */
static gboolean
draw_underline (GtkWidget *widget, cairo_t *cr, const TlDetailsItem *share)
{
  TlPalette palette = tl_palette_get_for_widget (widget);
  int width = gtk_widget_get_allocated_width (widget);
  int top = gtk_widget_get_allocated_height (widget) - UNDERLINE_HEIGHT;

  tl_colour_set_source (cr, palette.text, TRACK_ALPHA);
  cairo_rectangle (cr, 0, top, width, UNDERLINE_HEIGHT);
  cairo_fill (cr);
  tl_colour_set_source (cr, palette.accent, 1);
  cairo_rectangle (cr, 0, top, ceil (share->fraction * width), UNDERLINE_HEIGHT);
  cairo_fill (cr);
  return GDK_EVENT_PROPAGATE;
}

void
tl_widget_underline_share (GtkWidget *widget, const TlDetailsItem *share)
{
  g_signal_connect (widget, "draw", G_CALLBACK (draw_underline), (gpointer) share);
}
