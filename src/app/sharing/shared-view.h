/* The parts of a view that a shared file has beyond ordinary notes: the selected thread, and the
 * toggles of the main view. */
#pragma once

#include "app/page/trace-page.h"

/* Returns: the notes of the page's document, with those parts. */
GKeyFile *tl_shared_view_capture (TlTracePage *page);

/* For a loaded document. It works once, and then the view is the user's own. */
void tl_shared_view_restore (TlTracePage *page);
