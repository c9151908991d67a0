/* The functions that Tracelight adds to SQLite's: median, percentile, overlap and signed. */
#pragma once

#include <sqlite3.h>

void tl_sql_add_functions (sqlite3 *connection);
