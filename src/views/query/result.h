/* What a statement gave: its rows, or its mistake. It uses no widget, and any thread can make it.
 */
#pragma once

#include "state/sql/statement.h"
#include "views/base/axis.h"
#include "views/base/target.h"

typedef struct
{
  char *text;
  TlRange focus; /* For :begin and :end; TL_RANGE_ALL for the whole trace. */
  char *path;    /* Nullable: where to export it. */
} TlSqlRequest;

TlSqlRequest *tl_sql_request_new (const char *text, TlRange focus);
void tl_sql_request_free (TlSqlRequest *self);

/* The columns that give a row its place. Each can be TL_SQL_NO_COLUMN. */
typedef struct
{
  guint time, end, duration;
  guint thread, tid, cpu, host;
} TlSqlRoles;

TlSqlRoles tl_sql_roles_find (GArray *columns);
/* Returns: an instant without an end or a duration, and TL_TIME_NONE as its start if it has none.
 */
TlRange tl_sql_roles_get_range (const TlSqlRoles *self, const TlSqlValue *row);

typedef struct
{
  TlSqlRequest *request;
  TlCatalog *catalog;
  char *mistake;   /* Nullable. With one, it has no rows. */
  TlSqlSpan place; /* Of the mistake, if @has_place. */
  gboolean has_place;

  GArray *columns; /* TlColumn */
  TlSqlRoles roles;
  GArray *cells; /* TlSqlValue, row by row. */
  guint n_rows;
  gboolean is_cut; /* There are more rows than it keeps. */
  GStrv warnings;
  TlTime elapsed;
  GStringChunk *strings;
} TlSqlResult;

/* It blocks. Returns: (nullable): NULL only if it is cancelled. */
TlSqlResult *tl_sql_result_new (TlModel *model, const TlSqlRequest *request,
                                GCancellable *cancellable, GError **error);
void tl_sql_result_free (TlSqlResult *self);

static inline const TlColumn *
tl_sql_result_get_column (const TlSqlResult *self, guint column)
{
  return &g_array_index (self->columns, TlColumn, column);
}

static inline const TlSqlValue *
tl_sql_result_get_row (const TlSqlResult *self, guint64 row)
{
  return &g_array_index (self->cells, TlSqlValue, row * self->columns->len);
}

/* Returns: (transfer full): printable text, with units and the names of threads. */
char *tl_sql_result_format (const TlSqlResult *self, guint64 row, guint column, TlAxis *axis);

gboolean tl_sql_result_has_links (const TlSqlResult *self, guint column);
/* Where a cell leads or, with TL_SQL_NO_COLUMN, its row. Returns: FALSE if that is nowhere. */
gboolean tl_sql_result_locate (const TlSqlResult *self, guint64 row, guint column,
                               TlTarget *target);

/* Returns: (transfer full) */
char *tl_sql_result_to_csv (const TlSqlResult *self, guint64 first_row, guint64 n_rows);
/* Runs the request again, and writes all its rows to its path as CSV. */
gboolean tl_sql_request_export (const TlSqlRequest *self, TlModel *model, GCancellable *cancellable,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSqlResult, tl_sql_result_free)
