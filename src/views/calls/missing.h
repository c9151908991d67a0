/* What the views of calls say when a trace lacks calls. */
#pragma once

#include "state/tables/call-scope.h"
#include "views/base/view.h"

/* Until the first rows are ready. */
void tl_show_reading_calls (TlView *view);
void tl_show_missing_calls (TlView *view);
/* The trace has data, but not within the scope. */
void tl_show_empty_scope (TlView *view);
