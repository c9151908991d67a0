/* Reads a table for a view, off the main loop, with the arguments that the user has chosen. */
#pragma once

#include "views/base/query.h"
#include "views/table/table.h"

/* The TlQueryFuncs of such a query. @done gets the root for tl_table_set_rows(). */
#define TL_TABLE_QUERY_FUNCS(done)                                                                 \
  {                                                                                                \
    tl_table_request_run, done, tl_table_request_free, (GDestroyNotify) tl_table_row_free          \
  }

gpointer tl_table_request_run (TlModel *model, gpointer request, GCancellable *cancellable,
                               GError **error);
void tl_table_request_free (gpointer request);

/* Takes over @cursor, which is not open. If it reads a variant of the layout's table, the rows have
 * all of that variant's columns. */
void tl_table_query_start (TlQuery *query, const TlTableLayout *layout, TlTableCursor *cursor,
                           TlRange range);

/* Adds a control for each parameter of @def to the toolbar. @changed is called with @view. */
void tl_table_controls_add (TlView *view, const TlTableDef *def, GCallback changed);
/* Starts @query with the controls' arguments, or reports what is wrong with them. */
void tl_table_controls_apply (TlView *view, TlQuery *query, const TlTableLayout *layout,
                              TlRange range);
