/* A main pane with a second one at its right or, where that would leave the first too narrow,
 * beneath it. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_DOCK (tl_dock_get_type ())
G_DECLARE_FINAL_TYPE (TlDock, tl_dock, TL, DOCK, GtkPaned)
