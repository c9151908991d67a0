/* The strip above a trace's views: the overview, beside the buttons that move through time. It
 * owns the actions under "time". */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_TIME_BAR (tl_time_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlTimeBar, tl_time_bar, TL, TIME_BAR, GtkBox)

/* Call it once, before it is shown. @document must outlive it. */
void tl_time_bar_set_document (TlTimeBar *self, TlDocument *document);
