/* The tables that SQL has. Each function appends TlSqlTables to @tables. @n_events, the size of the
 * traceset, lets it estimate theirs. */
#pragma once

#include "state/sql/scan/scan.h"

void tl_sql_add_events_table (GPtrArray *tables, guint64 n_events);
/* Adds a hidden column to that table for `fields ->> 'NAME'`, or for the same of `context`. Unlike
 * that expression, a column can be pushed down, grouped and indexed, and needs no JSON.
 * Returns: (transfer none): its name; NULL unless the field's values are integers or strings. */
const char *tl_sql_events_table_add_field (TlSqlTable *table, TlModel *model, TlScope scope,
                                           const char *name);

void tl_sql_add_state_tables (GPtrArray *tables, guint64 n_events);
void tl_sql_add_syscalls_table (GPtrArray *tables, guint64 n_events);
void tl_sql_add_calls_table (GPtrArray *tables, guint64 n_events);
/* Those of the registry, and their variants. */
void tl_sql_add_registered_tables (GPtrArray *tables, guint n_threads);
/* One for each name of an event. Their names may be taken. Unless @statement is NULL, it leaves out
 * those that the statement cannot refer to. */
void tl_sql_add_event_tables (GPtrArray *tables, TlModel *model, const char *statement);
