/* The two lists beside the editor: queries to start from, and the tables with their columns.
 *
 * Signals:
 *   query-chosen (const char *text, const char *name)   The name is NULL in the history.
 *   name-chosen (const char *name)                      Of a table or a column, in quotes if need
 * be. failed (GError *) */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_QUERY_SIDEBAR (tl_query_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TlQuerySidebar, tl_query_sidebar, TL, QUERY_SIDEBAR, GtkBox)

/* Reads the saved queries and the history again. */
void tl_query_sidebar_reload (TlQuerySidebar *self);
/* @tables are TlSqlTables. */
void tl_query_sidebar_set_tables (TlQuerySidebar *self, GPtrArray *tables);

/* Returns: (transfer full) (nullable): the name of the selected query, if it is a saved one. */
char *tl_query_sidebar_dup_saved_name (TlQuerySidebar *self);
