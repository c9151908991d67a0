/* One reading of a table: its arguments, a range of a model, and the current row.
 *
 *   g_autoptr (TlTableCursor) cursor = tl_table_cursor_new (def, arguments, error);
 *
 *   if (cursor != NULL && tl_table_cursor_open (cursor, model, range, cancellable, error))
 *     while (tl_table_cursor_next (cursor, error))
 *       use (cursor->cells);
 */
#pragma once

#include "core/base/errors.h"
#include "state/analyses/timelines/catalog.h"
#include "state/tables/call-scope.h"
#include "state/tables/definition.h"

/* A cell, with threads, CPUs and hosts turned into their numbers and names. */
typedef struct
{
  gboolean is_known;
  const char *text; /* If tl_column_type_is_text(). */
  double real;      /* For a TL_COLUMN_NUMBER or a TL_COLUMN_PERCENT. */
  gint64 number;    /* For the others. */
} TlDatum;

/* Where a row leads. */
typedef struct
{
  TlThreadId thread;
  TlCpuId cpu;
  TlRange range; /* It begins at TL_TIME_NONE if the row has no time. */
} TlRowPlace;

struct _TlTableCursor
{
  const TlTableDef *def; /* The variant, if an argument chose one. */
  TlModel *model;
  TlCatalog *catalog; /* It is replaced after each list(), so rows must not point into it. */
  TlRange range;
  GCancellable *cancellable;

  /* The caller may set these two before opening the cursor, which then owns them. */
  TlCallScope *calls;   /* By default, the calls in the range that pass the arguments' filters. */
  GHashTable *expanded; /* Lets a large tree have lazy rows, except those with these keys. */

  /* A copy of the table's TlTableColumns, final once it is open. A dropped column has no key. */
  GArray *columns;
  GPtrArray *warnings; /* Strings for the user. */

  /* The current row. They last until the next. */
  gconstpointer row;
  TlDatum *cells;

  /* For the table's list(). It sets @has_more to be called again once these rows are read. */
  gboolean has_more;
  guint64 n_batches; /* How often it has been called before. */
  gpointer state;
  GDestroyNotify free_state;

  GStrv arguments;

  /*< private >*/
  const TlTableParameter *parameters;
  GArray *rows;
  guint next_row;
};

/* @arguments, which can be NULL, are the names and values of parameters in turn, up to a NULL. A
 * flag's value is "1". Returns: NULL with a TL_ERROR_USAGE if they are wrong. */
TlTableCursor *tl_table_cursor_new (const TlTableDef *def, const char *const *arguments,
                                    GError **error);
/* An open cursor over @rows, for a caller that has listed them itself. It takes a reference. */
TlTableCursor *tl_table_cursor_new_for_rows (const TlTableDef *def, TlModel *model, GArray *rows);
void tl_table_cursor_free (TlTableCursor *self);

/* These two block, and work on any thread. */
gboolean tl_table_cursor_open (TlTableCursor *self, TlModel *model, TlRange range,
                               GCancellable *cancellable, GError **error);
/* Returns: FALSE at the end, and on an error. */
gboolean tl_table_cursor_next (TlTableCursor *self, GError **error);
/* Makes @row the current one, for a caller that produces the rows one by one. */
void tl_table_cursor_set_row (TlTableCursor *self, gconstpointer row);

static inline TlTableColumn *
tl_table_cursor_get_column (TlTableCursor *self, guint index)
{
  return &g_array_index (self->columns, TlTableColumn, index);
}

/* Returns: the index of the column with @key, or -1. */
int tl_table_cursor_find_column (TlTableCursor *self, const char *key);

/* The size of the struct at @row. */
gsize tl_table_cursor_get_row_size (TlTableCursor *self);

/* @row is a struct of the kind that @def lists. */
TlRowPlace tl_table_def_locate (const TlTableDef *def, gconstpointer row);

/* Whether the table names events, and @model has any of them. */
gboolean tl_table_def_has_events (const TlTableDef *def, TlModel *model);

/* For a table's check() and list() */

/* Returns: (nullable): the argument for the parameter @name. */
const char *tl_table_cursor_get_text (TlTableCursor *self, const char *name);
/* Returns: an integer, a flag's 1, or the index of a choice; 0 if it is not given. */
int tl_table_cursor_get_number (TlTableCursor *self, const char *name);
/* Sets @host to the one that TL_HOST_PARAMETER names, or to TL_HOST_ANY. */
gboolean tl_table_cursor_find_host (TlTableCursor *self, guint *host, GError **error);

/* Unless @is_shown, keeps a column to CSV and JSON. */
void tl_table_cursor_show_if (TlTableCursor *self, const char *key, gboolean is_shown);
/* Unless @is_kept, leaves a column out altogether. */
void tl_table_cursor_keep_if (TlTableCursor *self, const char *key, gboolean is_kept);

void tl_table_cursor_warn (TlTableCursor *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTableCursor, tl_table_cursor_free)
