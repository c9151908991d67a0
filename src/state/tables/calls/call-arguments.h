/* The arguments that the tables of calls share: uftrace's filters, and the grouping. */
#pragma once

#include "state/tables/cursor.h"

/* The filters. All but --depth, --time-filter and --host can be given more than once. */
extern const TlTableParameter tl_call_parameters[];

#define TL_CALL_PARAMETERS_HELP                                                                    \
  "FUNC is a whole name, or a regular expression if it has punctuation such as ^ or |.\n"          \
  "The options that take one can be repeated."

/* Applies one of those parameters, or replay's "no-merge" or "no-comment". It ignores any other
 * @name, and also "host" if @model is NULL. */
gboolean tl_call_filter_set (TlCallFilter *self, TlModel *model, const char *name,
                             const char *value, GError **error);
/* The same for all @arguments, which are as for tl_table_cursor_new(). Returns: (nullable) */
TlCallFilter *tl_call_filter_parse (const char *const *arguments, TlModel *model, GError **error);

/* For a table's list() */

/* The words of a parameter called "group", in the order of TlCallGrouping. */
extern const char *const tl_call_groupings[];
TlCallGrouping tl_table_cursor_get_grouping (TlTableCursor *self, TlCallGrouping usual);

/* Returns: (nullable): the cursor's calls, which it makes from the arguments if it has none. */
TlCallScope *tl_table_cursor_get_calls (TlTableCursor *self, GError **error);
/* Reads @calls, which can be NULL after an error, and warns if there is none.
 * Returns: (transfer full) (nullable) */
TlCallTree *tl_table_cursor_read_calls (TlTableCursor *self, TlCallScope *calls,
                                        TlCallGrouping grouping, GError **error);
