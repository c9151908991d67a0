/* What the context menu of an event does to the document. */
#pragma once

#include "views/base/document.h"
#include "views/events/page.h"

/* These two add a condition to the document's filter. */
void tl_event_row_narrow_by_type (const TlEventRow *row, TlDocument *document, gboolean keeps);
void tl_event_row_keep_thread (const TlEventRow *row, TlDocument *document);

void tl_event_row_show_thread (const TlEventRow *row, TlDocument *document);
