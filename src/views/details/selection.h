/* What the Details pane is about when no view has described the selection, and where links lead. */
#pragma once

#include "views/base/document.h"

/* Returns: (transfer full) (nullable): the selected thread and time; NULL if there are neither a
 * thread nor a range. */
TlDetails *tl_selection_describe (TlDocument *document);

/* Goes to the target of a link in the pane. */
void tl_selection_follow_link (TlDocument *document, const TlTarget *link);
