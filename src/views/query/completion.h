/* Completes the names of tables, of the columns of the tables that the text names, and keywords. */
#pragma once

#include <gtksourceview/gtksource.h>

#define TL_TYPE_SQL_COMPLETION (tl_sql_completion_get_type ())
G_DECLARE_FINAL_TYPE (TlSqlCompletion, tl_sql_completion, TL, SQL_COMPLETION, GObject)

/* It takes a reference to the TlSqlTables. */
void tl_sql_completion_set_tables (TlSqlCompletion *self, GPtrArray *tables);
