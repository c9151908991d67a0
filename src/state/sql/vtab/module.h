/* Makes TlSqlTables SQLite's virtual tables. */
#pragma once

#include "state/sql/scan/scan.h"

#include <sqlite3.h>

/* What the tables of one connection share. It must outlive the connection. */
typedef struct
{
  TlSqlScope scope;
  GCancellable *cancellable; /* Nullable. */
  GPtrArray *plans;
  GError *error;               /* Why a table failed, if one has. */
  guint n_event_references;    /* To columns of `events`, in what has been compiled. */
  guint n_duration_references; /* To duration_ns where that is end_ns - start_ns. */
} TlSqlSession;

void tl_sql_session_init (TlSqlSession *self, TlModel *model, TlRange range,
                          GCancellable *cancellable);
void tl_sql_session_clear (TlSqlSession *self);

/* @table must outlive the connection. */
void tl_sql_session_add_table (TlSqlSession *self, sqlite3 *connection, const TlSqlTable *table);
