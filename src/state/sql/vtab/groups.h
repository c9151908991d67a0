/* Puts rows in the order that GROUP BY needs. SQLite would sort a copy of every row; this sorts
 * only the groups, and keeps of each row only what is not in its group's key. */
#pragma once

#include "state/sql/vtab/row.h"

typedef struct
{
  guint column;
  gboolean is_descending;
} TlSqlSortKey;

typedef struct _TlSqlGroups TlSqlGroups;

/* @keys, which are TlSqlSortKeys, and @row must outlive it. */
TlSqlGroups *tl_sql_groups_new (GArray *keys, TlSqlRow *row);
void tl_sql_groups_free (TlSqlGroups *self);

/* Adds the row's cells. It fails past TL_SQL_MAX_BYTES. */
gboolean tl_sql_groups_add (TlSqlGroups *self, GError **error);
/* Once all are added: sets the row's cells to the next in order. Returns: FALSE at the end. */
gboolean tl_sql_groups_next (TlSqlGroups *self);
