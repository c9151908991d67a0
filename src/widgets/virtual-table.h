/* A table of any number of rows. A GtkTreeView costs memory for each row, so this one holds only
 * those that fit, beside a scrollbar of its own, and keeps the selection itself.
 *
 * Signals, all without arguments:
 *   scrolled    Other rows are in sight. The owner answers, now or later, with _show_rows().
 *   selected    By the user.
 *   activated   By a double click or Enter.
 * A right click emits "popup-menu". */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_VIRTUAL_TABLE (tl_virtual_table_get_type ())
G_DECLARE_FINAL_TYPE (TlVirtualTable, tl_virtual_table, TL, VIRTUAL_TABLE, GtkBox)

typedef struct
{
  guint64 first;
  guint64 count;
} TlRowSpan;

static inline gboolean
tl_row_span_contains (TlRowSpan rows, guint64 row)
{
  return row >= rows.first && row - rows.first < rows.count;
}

/* It takes over @store, whose rows it adds and removes. */
TlVirtualTable *tl_virtual_table_new (GtkListStore *store);

GtkTreeView *tl_virtual_table_get_tree (TlVirtualTable *self);

void tl_virtual_table_set_n_rows (TlVirtualTable *self, guint64 n_rows);
/* Scrolls to the last row. New rows then keep it there, except while the user has scrolled away. */
void tl_virtual_table_set_tailing (TlVirtualTable *self, gboolean is_tailing);
TlRowSpan tl_virtual_table_get_visible (TlVirtualTable *self);
void tl_virtual_table_scroll_to (TlVirtualTable *self, guint64 first);

typedef void (*TlFillRowFunc) (GtkListStore *store, GtkTreeIter *iter, guint64 row, gpointer data);

/* Replaces what is shown with @rows, which are no more than are visible. */
void tl_virtual_table_show_rows (TlVirtualTable *self, TlRowSpan rows, TlFillRowFunc fill,
                                 gpointer data);

/* The count is 0 if nothing is selected. */
TlRowSpan tl_virtual_table_get_selection (TlVirtualTable *self);
/* The anchor is the row where the selection began. The focus is its other end, which keys move. */
guint64 tl_virtual_table_get_anchor (TlVirtualTable *self);
guint64 tl_virtual_table_get_focus (TlVirtualTable *self);

/* Selects @rows, and scrolls to @rows.first even if the count is 0. */
void tl_virtual_table_select (TlVirtualTable *self, TlRowSpan rows);
void tl_virtual_table_unselect (TlVirtualTable *self);
