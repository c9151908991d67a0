/* A row with exactly two children, one at each end. If the second cannot shrink into the room that
 * the first leaves, it moves to a row of its own. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_WRAP_ROW (tl_wrap_row_get_type ())
G_DECLARE_FINAL_TYPE (TlWrapRow, tl_wrap_row, TL, WRAP_ROW, GtkFixed)
