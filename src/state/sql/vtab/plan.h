/* One way for SQLite to read a table: which conditions it hands over, which columns it wants and in
 * which order the rows come. A plan also remembers its scans, since a join runs it again for each
 * row of the outer table. */
#pragma once

#include "state/sql/vtab/groups.h"
#include "state/sql/vtab/index.h"

#include <sqlite3.h>

typedef struct
{
  guint column;
  TlSqlOperator op;
  gboolean has_varied; /* Its value was not the same in all runs. */
} TlSqlTerm;

typedef struct
{
  const TlSqlTable *table;
  GArray *terms;   /* In the order of xFilter's arguments. */
  GArray *columns; /* These two are as in a TlSqlScan. */
  guint n_tested;

  /* The order: by one column, by groups, or any. */
  TlSqlSortKey sort_key; /* Its column can be TL_SQL_NO_COLUMN. */
  gboolean needs_index;  /* A scan is not in that order. */
  GArray *group_keys;    /* TlSqlSortKey */

  GArray *first_conditions; /* NULL before the first run. */
  guint64 waste;            /* The cost of its scans, less the rows that SQLite took. */
  TlSqlIndex *index;        /* Nullable. */
} TlSqlPlan;

/* Answers xBestIndex. Returns: (nullable): NULL if the table cannot be read in that way. */
TlSqlPlan *tl_sql_plan_new (const TlSqlTable *table, guint n_threads, sqlite3_index_info *info);
void tl_sql_plan_free (TlSqlPlan *self);

/* Turns xFilter's arguments into conditions, and notes which have varied. An index that relied on
 * one of those is dropped. Returns: (transfer full) */
GArray *tl_sql_plan_begin_run (TlSqlPlan *self, sqlite3_value **arguments);

/* Makes the index, if the order needs it or once scans have wasted as much as it costs. @scan is
 * the one that would run otherwise. */
gboolean tl_sql_plan_consider_index (TlSqlPlan *self, const TlSqlScan *scan, GError **error);

/* A blob is taken for text. It lasts as long as @value. */
TlSqlValue tl_sql_value_from_sqlite (sqlite3_value *value);
