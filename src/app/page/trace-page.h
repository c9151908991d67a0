/* The page of one entry in the window's list of traces. It shows that the trace is being opened,
 * why that failed, or its document. A reload replaces the document.
 *
 * Signal "changed": its source or its document has been replaced. Destroying it closes the
 * trace. It owns the actions under "trace". */
#pragma once

#include "app/open/application.h"
#include "app/page/workspace.h"

#define TL_TYPE_TRACE_PAGE (tl_trace_page_get_type ())
G_DECLARE_FINAL_TYPE (TlTracePage, tl_trace_page, TL, TRACE_PAGE, GtkBox)

/* It begins to open @source at once. */
TlTracePage *tl_trace_page_new (TlApplication *application, TlSource *source);

/* Replaces the traceset. The user's notes on it, such as bookmarks, are kept. */
void tl_trace_page_open (TlTracePage *self, TlSource *source);

TlSource *tl_trace_page_get_source (TlTracePage *self);
/* What the trace holds or, until that is known, where it is. It changes as the document grows. */
char *tl_trace_page_dup_subtitle (TlTracePage *self);
gboolean tl_trace_page_is_opening (TlTracePage *self);

/* Both return NULL while it opens, and if that failed. */
TlDocument *tl_trace_page_get_document (TlTracePage *self);
TlWorkspace *tl_trace_page_get_workspace (TlTracePage *self);

/* When two pages are side by side, each shows its title, and the current one's is highlighted. */
void tl_trace_page_set_caption (TlTracePage *self, gboolean is_shown, gboolean is_current);
