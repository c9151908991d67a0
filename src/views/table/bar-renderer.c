#include "views/table/bar-renderer.h"

#include "widgets/widgets.h"

#include <math.h>

#define BAR_MARGIN 2
#define TRACK_ALPHA 0.05
#define BAR_ALPHA 0.35
#define DARK_BAR_ALPHA 0.7
#define SELECTED_BAR_ALPHA 0.2 /* In the colour of the text, which must stay legible. */

struct _TlBarRenderer
{
  GtkCellRendererText parent_instance;
  double share;
};

G_DEFINE_FINAL_TYPE (TlBarRenderer, tl_bar_renderer, GTK_TYPE_CELL_RENDERER_TEXT)

static void
fill_bar (cairo_t *cr, const GdkRectangle *area, double share, GdkRGBA color, double alpha)
{
  color.alpha = alpha;
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_rectangle (cr, area->x + BAR_MARGIN, area->y + BAR_MARGIN,
                   ceil (share * (area->width - 2 * BAR_MARGIN)), area->height - 2 * BAR_MARGIN);
  cairo_fill (cr);
}

static void
tl_bar_renderer_render (GtkCellRenderer *cell, cairo_t *cr, GtkWidget *widget,
                        const GdkRectangle *background, const GdkRectangle *area,
                        GtkCellRendererState state)
{
  TlBarRenderer *self = TL_BAR_RENDERER (cell);

  if (self->share >= 0)
    {
      GtkStyleContext *style = gtk_widget_get_style_context (widget);
      gboolean is_selected = (state & GTK_CELL_RENDERER_SELECTED) != 0;
      GdkRGBA text, accent;

      gtk_style_context_get_color (style, gtk_style_context_get_state (style), &text);
      if (is_selected ||
          !gtk_style_context_lookup_color (style, "theme_selected_bg_color", &accent))
        accent = text;

      fill_bar (cr, area, 1, text, TRACK_ALPHA);
      fill_bar (cr, area, self->share, accent,
                is_selected                  ? SELECTED_BAR_ALPHA
                : tl_widget_is_dark (widget) ? DARK_BAR_ALPHA
                                             : BAR_ALPHA);
    }

  GTK_CELL_RENDERER_CLASS (tl_bar_renderer_parent_class)
      ->render (cell, cr, widget, background, area, state);
}

static void
tl_bar_renderer_class_init (TlBarRendererClass *klass)
{
  GTK_CELL_RENDERER_CLASS (klass)->render = tl_bar_renderer_render;
}

static void
tl_bar_renderer_init (TlBarRenderer *self)
{
  self->share = -1;
}

void
tl_bar_renderer_set_share (TlBarRenderer *self, double share)
{
  self->share = MIN (share, 1);
}
