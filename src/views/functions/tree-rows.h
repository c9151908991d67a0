/* The table of a call tree, whose rows any thread can build. Those of functions have a
 * TlFunctionRow as their data. */
#pragma once

#include "views/functions/report-rows.h"

TlTable *tl_tree_table_new (TlView *view);

/* With a @root, each group has that function's tree and its backtraces. The deeper rows get their
 * children only once their key is among the guint64s of @opened. */
TlTableRow *tl_tree_rows_new (TlCallTree *tree, const char *root, GArray *opened);
