/* What the files of TlTable share. */
#pragma once

#include "views/table/table.h"

#define TL_TABLE_CELL_PADDING 6
#define TL_TABLE_CELL_MARGINS (2 * TL_TABLE_CELL_PADDING + 4)

struct _TlTable
{
  GtkScrolledWindow parent_instance;

  TlView *view;
  GtkTreeView *tree; /* Its store has one column: the TlTableRow, or NULL for a placeholder. */
  TlTableLayout layout;
  TlTableColumn *columns;
  guint n_columns;
  guint64 hidden_columns; /* A bit for each that the view does not want. */
  guint64 absent_columns; /* A bit for each that the rows lack. */
  guint64 empty_columns;  /* A bit for each optional column that is empty. */

  TlTableRow *root;
  GHashTable *expansions; /* By a row's key: whether the user left it expanded. */
  char *filter;           /* Case-folded, or NULL. */
  GHashTable *leads;      /* With a filter: the rows that have a match beneath them. */
  guint sort_column;
  GtkSortType sort_order;
  gboolean is_updating;
};

/* Brings @leads up to date with the rows and the filter. */
void tl_table_find_leads (TlTable *self);

/* Returns: (transfer container): the children of @parent that pass the filter, in order. */
GPtrArray *tl_table_list_children (TlTable *self, const TlTableRow *parent);

/* Returns: (nullable) */
const TlTableRow *tl_table_get_row_at (TlTable *self, GtkTreePath *path);

int tl_table_measure_text (TlTable *self, const char *text);

void tl_table_set_up_columns (TlTable *self);
/* Replaces the tree view's columns, which must have no rows. */
void tl_table_set_layout (TlTable *self, const TlTableLayout *layout);

void tl_table_sort (TlTable *self, guint column, GtkSortType order);

/* Brings @absent_columns and @empty_columns up to date with the rows. */
void tl_table_find_empty_columns (TlTable *self);

/* Finds the width that each column of text needs for the rows. */
void tl_table_find_text_widths (TlTable *self);

/* Shows the sorting's arrow. */
void tl_table_mark_sort_column (TlTable *self);
/* Shows as many of the columns that may be hidden for lack of room as fit in @width. */
void tl_table_fit_columns (TlTable *self, int width);

static inline gboolean
tl_table_wants_column (TlTable *self, guint column)
{
  return ((self->hidden_columns | self->absent_columns) >> column & 1) == 0;
}

/* Makes it the table that the view's tl_table_commands act on, if it is the first or is focused. */
void tl_table_offer_commands (TlTable *self);
