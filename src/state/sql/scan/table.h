/* A table as SQL sees it: documented columns, and a function that scans its rows. */
#pragma once

#include "core/text/table-writer.h"
#include "state/analyses/timelines/catalog.h"

#define TL_SQL_NO_COLUMN G_MAXUINT

typedef struct _TlSqlScan TlSqlScan;

/* Which values, besides NULL, a column holds. */
typedef enum
{
  TL_SQL_HOLDS_INTEGERS,
  TL_SQL_HOLDS_UNSIGNED, /* Integers and huge values. */
  TL_SQL_HOLDS_REALS,
  TL_SQL_HOLDS_TEXT,
  TL_SQL_HOLDS_ANYTHING,
} TlSqlContent;

typedef struct
{
  const char *name;
  TlSqlContent content;
  TlColumnType meaning; /* Here TL_COLUMN_THREAD is a TlThreadId, and a TID is a TL_COLUMN_ID. */
  const char *doc;      /* Static, and marked with N_(). */
  gboolean is_hidden;   /* `SELECT *` leaves it out. */
  gboolean is_untyped;  /* SQLite converts no value to compare it with one of its cells. */
} TlSqlColumn;

#define TL_SQL_THREAD_COLUMN                                                                       \
  {                                                                                                \
    "thread", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_THREAD,                                             \
        N_ ("The thread's number, for joins. Unlike a TID, it is never reused")                    \
  }

/* Appends rows to a TlSqlSink. It runs on any thread. */
typedef gboolean (*TlSqlScanFunc) (TlSqlScan *scan, GError **error);

typedef struct
{
  char *name;
  const char *doc; /* Static, and marked with N_(). */
  GArray *columns; /* TlSqlColumn */
  TlSqlScanFunc scan;

  /* The rest is optional. */
  gpointer data;
  GDestroyNotify free_data;
  guint64 n_rows; /* An estimate, for the order of joins. */
  gboolean is_of_one_event;
  guint sorted_column;  /* Scans are in its order. It holds integers, and never NULL. */
  guint seek_column;    /* A scan for one value of it reads no other rows. */
  guint options_column; /* Takes the argument of `table('…')`. */

  /*< private >*/
  GHashTable *column_names;
} TlSqlTable;

/* @columns, which can be NULL, end with an empty one. */
TlSqlTable *tl_sql_table_new (const char *name, const char *doc, const TlSqlColumn *columns,
                              TlSqlScanFunc scan);
void tl_sql_table_free (TlSqlTable *self);

/* Copies @column, and renames it as tl_sql_claim_name() does. Returns: its index. */
guint tl_sql_table_add_column (TlSqlTable *self, TlSqlColumn column, const char *prefix);
/* Returns: TL_SQL_NO_COLUMN if there is none. */
guint tl_sql_table_find_column (const TlSqlTable *self, const char *name);

static inline const TlSqlColumn *
tl_sql_table_get_column (const TlSqlTable *self, guint index)
{
  return &g_array_index (self->columns, TlSqlColumn, index);
}

/* A set of names, which differ in more than their case. */
GHashTable *tl_sql_names_new (void);
/* Adds @name to @names. If it is taken, it gets @prefix, and if need be a number: "field_cpu_2".
 * Returns: (transfer full): the name that was added, as valid UTF-8. */
char *tl_sql_claim_name (GHashTable *names, const char *name, const char *prefix);
