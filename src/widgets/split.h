/* Two panes that keep their proportions at any size, with a divider that the user can move. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_SPLIT (tl_split_get_type ())
G_DECLARE_FINAL_TYPE (TlSplit, tl_split, TL, SPLIT, GtkPaned)

/* @fraction is the share of @first. A layout sets it as a property. */
GtkWidget *tl_split_new (GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                         double fraction);

/* Makes the first pane at least @length pixels long, as long as that leaves room for the second. */
void tl_split_set_least (TlSplit *self, int length);

/* While it is collapsed, the second pane has its least size and the divider does not move. Only the
 * first pane must be packed with "resize". */
void tl_split_set_collapsed (TlSplit *self, gboolean is_collapsed);
