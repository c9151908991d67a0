/* How many threads work should be spread over. */
#pragma once

#include <glib.h>

/* The cores that this process may run on, or TRACELIGHT_CORES if that is a number from 1 to 1024.
 */
guint tl_count_cores (void);
