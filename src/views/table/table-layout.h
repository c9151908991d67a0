/* Turns the rows of a TlTableCursor into TlTableRows, which a TlTable shows. It uses no widget, so
 * it works on any thread. */
#pragma once

#include "state/tables/cursor.h"

#define TL_LAYOUT_MAX_COLUMNS 16
#define TL_NO_SHARE (-1.0f)

/* Which of a table's columns a view shows. Mark the name and the heading with N_(). */
typedef struct
{
  const TlTableDef *def;
  const char *name; /* For screen readers. */

  /* The rest is optional. */
  const char *heading;                     /* Replaces the first column's title. */
  const char *keys[TL_LAYOUT_MAX_COLUMNS]; /* The columns; by default all that have a title. */
  const char *sort_key;                    /* By default the first column. */
  guint max_rows;                          /* Reading stops there, with a warning. */
} TlTableLayout;

/* Empty unless it has a text or a number. With both, the text is shown and the number sorts. */
typedef struct
{
  char *text;
  gint64 number;
  double real; /* Instead of @number, in a column of doubles. */
  float share; /* For its bar, which is full from 1 on; or TL_NO_SHARE. */
  gboolean has_number;
} TlCell;

typedef struct _TlTableRow TlTableRow;

struct _TlTableRow
{
  TlTableRow *parent;
  GPtrArray *children; /* NULL without any. */
  guint64 key;         /* The same for the same row in the next reading. */
  TlTableRowFlags flags;
  gpointer data; /* A shallow copy of the table's struct. The root has a TlTableReading. */
  guint n_cells;
  TlCell cells[];
};

/* What is known of all the rows together. */
typedef struct
{
  TlTableLayout layout;
  guint64 absent_columns; /* A bit for each that the cursor dropped or hid. */
  char warning[];         /* The cursor's first, or empty. */
} TlTableReading;

/* Returns: (transfer full): TlTableColumns, with the titles that the window shows. */
GArray *tl_table_layout_list_columns (const TlTableLayout *layout);

/* Reads an open cursor. Returns: (transfer full): an invisible root row, or NULL on an error. */
TlTableRow *tl_table_layout_read (const TlTableLayout *layout, TlTableCursor *cursor,
                                  GError **error);
/* The same for an array of the table's structs, which the caller has listed itself. */
TlTableRow *tl_table_layout_read_rows (const TlTableLayout *layout, TlModel *model, GArray *rows);

void tl_table_row_free (TlTableRow *root);

static inline guint
tl_table_row_count_children (const TlTableRow *self)
{
  return self->children ? self->children->len : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTableRow, tl_table_row_free)
