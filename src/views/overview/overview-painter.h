/* Draws the overview: the density of events over the whole trace, its lost events, its bookmarks,
 * the matches of the search, the selection and the visible range. */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

/* Where @time lies across @width pixels that show @bounds, and the reverse. */
double tl_overview_time_to_x (TlRange bounds, int width, TlTime time);
TlTime tl_overview_x_to_time (TlRange bounds, int width, double x);

/* The background, which changes only as the model grows, in the size and colours of @widget. */
void tl_overview_paint_events (GtkWidget *widget, TlDocument *document, cairo_t *cr);
/* The marks that are drawn over that background. */
void tl_overview_paint_marks (GtkWidget *widget, TlDocument *document, cairo_t *cr);
