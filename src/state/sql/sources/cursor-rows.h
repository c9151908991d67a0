/* Shows the columns and rows of a TlTableDef to SQL. */
#pragma once

#include "state/sql/scan/scan.h"
#include "state/tables/cursor.h"

/* Adds a column for each of @def. One that holds a thread gives two: `tid` and `thread`, or
 * `end_tid` and `end_thread`. A thread's name that is called `thread` becomes `thread_name`.
 * Returns: (transfer full): an array for tl_sql_cursor_get_cell(). */
GArray *tl_sql_table_add_def_columns (TlSqlTable *self, const TlTableDef *def);

/* The cell of the cursor's row in the @index-th of those columns. */
TlSqlValue tl_sql_cursor_get_cell (TlTableCursor *cursor, GArray *origins, guint index);
