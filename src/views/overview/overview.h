/* The whole trace in one strip, where the visible range is dragged, resized or drawn anew. */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_OVERVIEW (tl_overview_get_type ())
G_DECLARE_FINAL_TYPE (TlOverview, tl_overview, TL, OVERVIEW, GtkDrawingArea)

/* Call it once, before it is shown. @document must outlive it. */
void tl_overview_set_document (TlOverview *self, TlDocument *document);
