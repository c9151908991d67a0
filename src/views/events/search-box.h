/* The search box: it edits a document's filter, and steps through the events that match. It
 * owns the actions under "search". */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_SEARCH_BOX (tl_search_box_get_type ())
G_DECLARE_FINAL_TYPE (TlSearchBox, tl_search_box, TL, SEARCH_BOX, GtkBox)

/* Without a document, the box hides. */
void tl_search_box_set_document (TlSearchBox *self, TlDocument *document);
