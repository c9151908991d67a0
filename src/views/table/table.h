/* A list or tree of figures, with percentage bars, sorting, a row filter, copy and CSV export.
 *
 * Signals, which pass a nullable TlTableRow:
 *   row-selected      The user moved to it. New rows that keep the selection do not emit it.
 *   row-activated     A double click, or Enter.
 *   row-clicked       A single click.
 *   children-wanted   A TL_TABLE_ROW_LAZY was expanded: set new rows in which it has its children.
 *   sorted            Without a row: the user chose another order. */
#pragma once

#include "views/base/view.h"
#include "views/table/table-layout.h"

#define TL_TYPE_TABLE (tl_table_get_type ())
G_DECLARE_FINAL_TYPE (TlTable, tl_table, TL, TABLE, GtkScrolledWindow)

/* Copy and Export, for a TlViewInfo. They act on the view's table that last had the focus. */
extern const TlCommand tl_table_commands[];

TlTable *tl_table_new (TlView *view, const TlTableLayout *layout);
const TlTableLayout *tl_table_get_layout (TlTable *self);
const TlTableColumn *tl_table_get_column (TlTable *self, guint index);

/* Takes @root over. The order, the filter, the selection and what is expanded stay. Rows of another
 * TlTableDef bring their own layout, with all its columns shown. */
void tl_table_set_rows (TlTable *self, TlTableRow *root);
/* Returns: (transfer none) */
const TlTableRow *tl_table_get_rows (TlTable *self);

/* The row with the cursor, if it is selected. Returns: (nullable) */
const TlTableRow *tl_table_get_selected (TlTable *self);
/* Expands its ancestors and scrolls to it, or with NULL selects nothing. It emits no signal. */
void tl_table_select (TlTable *self, const TlTableRow *row);

/* Returns: (transfer full): the keys of the rows that have been expanded, for a TlTableCursor. */
GHashTable *tl_table_dup_expanded (TlTable *self);

/* Goes to the row's thread in Control Flow, or else to its CPU in Resources.
 * Returns: whether that selected a range. */
gboolean tl_table_reveal_row (TlTable *self, const TlTableRow *row);

guint tl_table_get_sort_column (TlTable *self);
void tl_table_show_column (TlTable *self, guint column, gboolean is_shown);
/* The width in which no column is cut off. */
int tl_table_get_least_width (TlTable *self);

/* Keeps the rows with a text that contains @text, their ancestors and their descendants. */
void tl_table_set_filter (TlTable *self, const char *text);
/* Adds an entry for that to the view's toolbar. */
void tl_table_add_filter_entry (TlTable *self, const char *placeholder);

/* Adds a dim label to the end of the view's toolbar, for a remark on what the figures cover. */
GtkLabel *tl_view_add_remark (TlView *view, const char *name);

/* The rows that pass the filter, or only the selected ones, with the shown columns. */
char *tl_table_to_csv (TlTable *self, gboolean only_selected);
