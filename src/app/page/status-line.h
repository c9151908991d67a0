/* The line under a trace's views: T1, T2 and their difference, the legend or else a temporary
 * message, and the progress of loading. */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_STATUS_LINE (tl_status_line_get_type ())
G_DECLARE_FINAL_TYPE (TlStatusLine, tl_status_line, TL, STATUS_LINE, GtkBox)

/* Call it once, before it is shown. @document must outlive it. */
void tl_status_line_set_document (TlStatusLine *self, TlDocument *document);

/* Shows the legend of @view. */
void tl_status_line_set_view (TlStatusLine *self, TlView *view);
