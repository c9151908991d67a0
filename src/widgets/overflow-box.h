/* A row that shows as many of its children as fit, from the first. It asks for room for three. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_OVERFLOW_BOX (tl_overflow_box_get_type ())
G_DECLARE_FINAL_TYPE (TlOverflowBox, tl_overflow_box, TL, OVERFLOW_BOX, GtkFixed)
