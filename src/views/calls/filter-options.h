/* uftrace's filters in the window. A document's state holds them as on a command line: "-F main".
 */
#pragma once

#include "state/calls/call-filter.h"
#include "views/view.h"

#define TL_FILTER_OPTIONS_KEY "calls.filter"

/* Returns: (transfer full): a filter of those options that are valid. */
TlCallFilter *tl_filter_options_parse (TlDocument *document);
/* Empty without any. */
char *tl_filter_options_describe (TlDocument *document);

/* Opens the dialog. */
void tl_filter_options_edit (TlView *view);
