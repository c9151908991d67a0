/* One run of a SELECT statement over a model. It belongs to one thread, which it blocks.
 *
 *   g_autoptr (TlSqlStatement) statement = tl_sql_statement_new (model, range, cancellable);
 *
 *   if (tl_sql_statement_prepare (statement, text, error))
 *     while (tl_sql_statement_next (statement, error))
 *       use (tl_sql_statement_get_cell (statement, 0));
 *
 * A mistake in the text is a TL_ERROR_USAGE from either function. */
#pragma once

#include "state/sql/scan/table.h"
#include "state/sql/scan/value.h"
#include "state/sql/text.h"

typedef struct _TlSqlStatement TlSqlStatement;

/* The tables have only what is in @range. Preparing needs no loaded model. */
TlSqlStatement *tl_sql_statement_new (TlModel *model, TlRange range, GCancellable *cancellable);
void tl_sql_statement_free (TlSqlStatement *self);

/* Before preparing: the values of :begin and :end. By default they are the ends of the range, or of
 * the trace. */
void tl_sql_statement_set_focus (TlSqlStatement *self, TlRange focus);

gboolean tl_sql_statement_prepare (TlSqlStatement *self, const char *text, GError **error);
/* Returns: FALSE at the end, and on an error. */
gboolean tl_sql_statement_next (TlSqlStatement *self, GError **error);

/* After a TL_ERROR_USAGE. Returns: FALSE if the mistake has no one place. */
gboolean tl_sql_statement_get_mistake (TlSqlStatement *self, TlSqlSpan *span);
/* Whether the mistake is the name of a table, which another trace may have. */
gboolean tl_sql_statement_lacks_table (TlSqlStatement *self);

/* Returns: (transfer none): TlColumns with distinct keys. The type is as a TlSqlColumn's meaning,
 * from the table's column or else from the name, and TL_COLUMN_INTEGER where neither tells. A cell
 * can be of any type all the same. */
GArray *tl_sql_statement_get_columns (TlSqlStatement *self);
/* Text is terminated, and lasts until the next row. */
TlSqlValue tl_sql_statement_get_cell (TlSqlStatement *self, guint column);

/* Returns: (transfer full): remarks on the tables that have been read. */
GStrv tl_sql_statement_dup_warnings (TlSqlStatement *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSqlStatement, tl_sql_statement_free)
