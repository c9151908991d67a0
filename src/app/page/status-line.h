/* The line under a trace's views: T1, T2 and their difference, temporary messages, and the progress
 * of loading or else the trace's size. */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_STATUS_LINE (tl_status_line_get_type ())
G_DECLARE_FINAL_TYPE (TlStatusLine, tl_status_line, TL, STATUS_LINE, GtkBox)

/* Call it once, before it is shown. @document must outlive it. */
void tl_status_line_set_document (TlStatusLine *self, TlDocument *document);
