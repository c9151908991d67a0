/* The editor of a statement, with highlighting and completion. Ctrl+Enter emits "run". */
#pragma once

#include "state/sql/text.h"

#include <gtksourceview/gtksource.h>

#define TL_TYPE_SQL_EDITOR (tl_sql_editor_get_type ())
G_DECLARE_FINAL_TYPE (TlSqlEditor, tl_sql_editor, TL, SQL_EDITOR, GtkSourceView)

/* The TlSqlTables whose names it completes. */
void tl_sql_editor_set_tables (TlSqlEditor *self, GPtrArray *tables);

char *tl_sql_editor_dup_text (TlSqlEditor *self);
/* The user can undo these two. */
void tl_sql_editor_set_text (TlSqlEditor *self, const char *text);
void tl_sql_editor_insert (TlSqlEditor *self, const char *text);

/* Underlines @span until the next edit, and puts the cursor there, unless the editor no longer
 * holds
 * @text. */
void tl_sql_editor_mark_mistake (TlSqlEditor *self, const char *text, TlSqlSpan span);
