/* For settings that several views share outside their document. */
#pragma once

#include "views/view.h"

/* Has the view catch up with @changes, as if its document had announced them. */
void tl_view_queue_refresh (TlView *self, TlChanges changes);
