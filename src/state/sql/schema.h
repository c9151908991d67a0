/* The tables that a statement can name. */
#pragma once

#include "state/sql/scan/table.h"

/* The model need not be loaded, but the tables' sizes are those of what it has read.
 * Returns: (transfer full): TlSqlTables with distinct names. `events` is the first, and those of
 * single events come last. */
GPtrArray *tl_sql_list_tables (TlModel *model);
/* The same, but quicker: without most of the events' tables that @statement does not name. */
GPtrArray *tl_sql_list_tables_for (TlModel *model, const char *statement);
/* The same without the tables of single events, for no trace in particular. */
GPtrArray *tl_sql_list_common_tables (void);

/* Whether to offer it. A trace declares many events that never happen. */
static inline gboolean
tl_sql_table_is_listed (const TlSqlTable *self)
{
  return !self->is_of_one_event || self->n_rows > 0;
}

/* Returns: (transfer full): @name as a statement must spell it, in quotes if need be. */
char *tl_sql_quote_name (const char *name);

/* "integer", "real", "text" or "any". */
const char *tl_sql_content_to_string (TlSqlContent content);
