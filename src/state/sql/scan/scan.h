/* One reading of a table, and the sink that its rows go to.
 *
 * A table uses the scan's conditions to read less. It need not test any: the sink does that. */
#pragma once

#include "state/model/replay.h"
#include "state/sql/scan/condition.h"
#include "state/sql/scan/table.h"

#include <glib/gi18n.h>

/* What one query may hold in memory: in SQLite, and again in each index or grouping. */
#define TL_SQL_MAX_BYTES (1024 * 1024 * 1024)

/* Sets a TL_ERROR_LIMIT. Returns: FALSE. */
gboolean tl_sql_fail_for_memory (GError **error);

/* What all the scans of a statement share. */
typedef struct
{
  TlModel *model;
  TlCatalog *catalog;
  TlRange range;
  gint has_huge_values; /* Atomic: a table has given one to SQLite. */
  GMutex mutex;         /* For @warnings. */
  GPtrArray *warnings;
} TlSqlScope;

/* Keeps a repeated warning only once. */
void tl_sql_scope_warn (TlSqlScope *self, const char *warning);

/* Takes whole rows. Each is its ID and then the scan's columns, all packed as TlSqlValues. */
typedef void (*TlSqlRowsFunc) (const guint8 *rows, gsize size, gpointer data);

struct _TlSqlScan
{
  TlSqlScope *scope;
  const TlSqlTable *table;
  GArray *conditions;
  GArray *columns; /* The indexes of those that are wanted. Those with conditions come first. */
  guint n_tested;  /* How many those are. */
  GCancellable *cancellable;
  TlSqlRowsFunc take_rows;
  gpointer data;

  gsize cost; /* Atomic: the rows that it has looked at, and the events that it has passed. */
};

typedef struct
{
  TlSqlScan *scan;

  /*< private >*/
  GString *rows;
  gsize n_offered;
  GByteArray *slice; /* Nullable. It gets the rows instead of the scan. */
} TlSqlSink;

TlSqlSink tl_sql_sink (TlSqlScan *scan);
/* Hands over the last rows. */
void tl_sql_sink_clear (TlSqlSink *self);

/* Text need last only until the next call. */
typedef TlSqlValue (*TlSqlCellFunc) (gconstpointer row, guint column);

/* Asks for the wanted cells of @row, and keeps it if the conditions admit it. @id must be unique in
 * the table and the same in every scan, since SQLite merges the scans of an OR by it. */
void tl_sql_sink_add (TlSqlSink *self, guint64 id, TlSqlCellFunc get_cell, gconstpointer row);

gboolean tl_sql_scan_wants (const TlSqlScan *self, guint column);
void tl_sql_scan_add_cost (TlSqlScan *self, guint64 cost);
/* Adds the cost of reading the events in @range. */
void tl_sql_scan_add_replay_cost (TlSqlScan *self, TlRange range);

/* Adds hooks that fill @sink to @replay. Returns: (transfer full): their data, for g_free(). */
typedef gpointer (*TlSqlAttachFunc) (TlReplay *replay, TlSqlSink *sink);

/* Replays the part of @range that is in the scope. @bytes_per_event estimates the size of the rows:
 * if they are small, it reads on all cores. */
gboolean tl_sql_scan_replay (TlSqlScan *self, TlRange range, double bytes_per_event,
                             TlSqlAttachFunc attach, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlSqlSink, tl_sql_sink_clear)
