/* A connection to SQLite that can only read the tables that it is given. */
#pragma once

#include "state/sql/vtab/module.h"

/* It has no file, writes no temporary one and loads no extension. The session's cancellable
 * interrupts it. @session and the TlSqlTables must outlive it. Returns: (nullable) */
sqlite3 *tl_sql_connect (TlSqlSession *session, GPtrArray *tables, GError **error);
