/* The line under a trace's title. */
#pragma once

#include "views/base/document.h"

/* "guest · 4 CPUs · 67,039 events in 3.34 s", with any losses.
 * Returns: (nullable): NULL while a stored trace is being read. */
char *tl_trace_facts_format (TlDocument *document);
