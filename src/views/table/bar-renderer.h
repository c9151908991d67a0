/* A text cell with a percentage bar behind it. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_BAR_RENDERER (tl_bar_renderer_get_type ())
G_DECLARE_FINAL_TYPE (TlBarRenderer, tl_bar_renderer, TL, BAR_RENDERER, GtkCellRendererText)

/* From 0 to 1; below 0 for no bar. */
void tl_bar_renderer_set_share (TlBarRenderer *self, double share);
