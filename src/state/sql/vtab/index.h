/* The rows of a scan in memory, for the inner table of a join. It finds those with some equal
 * values, and among those the ones in a range or the intervals that overlap one. */
#pragma once

#include "state/sql/scan/scan.h"

typedef struct _TlSqlIndex TlSqlIndex;

/* Runs @scan. @lookup is like the conditions that it will be asked for, apart from their values.
 * The rows that it finds are in the order of @sort_column, unless that is TL_SQL_NO_COLUMN.
 * Returns: (nullable) */
TlSqlIndex *tl_sql_index_new (TlSqlScan *scan, GArray *lookup, guint sort_column, GError **error);
TlSqlIndex *tl_sql_index_ref (TlSqlIndex *self);
void tl_sql_index_unref (TlSqlIndex *self);

typedef struct
{
  gsize first, end;
  gint64 least_reach;
} TlSqlMatches;

/* Finds the rows that @conditions admit, and maybe others. */
TlSqlMatches tl_sql_index_find (const TlSqlIndex *self, GArray *conditions);
/* Removes the first or the last from @matches. Returns: (nullable): that packed row. */
const guint8 *tl_sql_index_take (const TlSqlIndex *self, TlSqlMatches *matches,
                                 gboolean takes_last);
