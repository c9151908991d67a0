/* The bars and swatches of shares in the Details pane. The items must outlive the widgets. */
#pragma once

#include "views/base/details.h"

#include <gtk/gtk.h>

/* One bar for @n_shares adjacent items. */
GtkWidget *tl_stacked_bar_new (const TlDetailsItem *shares, guint n_shares);
GtkWidget *tl_swatch_new (const TlDetailsItem *share);

/* Underlines as much of @widget as the share's fraction. */
void tl_widget_underline_share (GtkWidget *widget, const TlDetailsItem *share);
