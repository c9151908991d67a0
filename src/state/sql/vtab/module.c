#include "state/sql/vtab/module.h"

#include "state/sql/vtab/plan.h"
#include "state/sql/vtab/stream.h"

typedef struct
{
  sqlite3_vtab base;
  TlSqlSession *session;
  const TlSqlTable *table;
} Table;

/* Its rows come from an index, from a stream, or from a scan that has been buffered whole. */
typedef struct
{
  sqlite3_vtab_cursor base;
  TlSqlSession *session;
  TlSqlPlan *plan; /* NULL before the first run. */
  TlSqlScan scan;
  TlSqlRow row;
  gboolean has_row;
  gsize n_taken;

  TlSqlIndex *index;
  TlSqlMatches matches;
  TlSqlStream *stream;
  GBytes *chunk;
  const guint8 *next, *end;
  TlSqlGroups *groups; /* Nullable. It reorders any of them. */
} Cursor;

/* Tables */

static int
connect_table (sqlite3 *connection, void *data, int argc, const char *const *argv,
               sqlite3_vtab **vtab, char **message)
{
  /* A column of unsigned values has no type, or SQLite would round huge ones to compare them. */
  static const char *const types[] = { "INTEGER", "", "REAL", "TEXT", "" };
  const TlSqlTable *table = ((Table *) data)->table;
  sqlite3_str *text = sqlite3_str_new (connection);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const TlSqlColumn *column = tl_sql_table_get_column (table, i);

      sqlite3_str_appendf (text, "%s\"%w\" %s%s", i == 0 ? "CREATE TABLE x(" : ",", column->name,
                           column->is_untyped ? "" : types[column->content],
                           column->is_hidden ? " HIDDEN" : "");
    }
  sqlite3_str_appendall (text, ")");

  char *declaration = sqlite3_str_finish (text);
  int status = declaration ? sqlite3_declare_vtab (connection, declaration) : SQLITE_NOMEM;

  sqlite3_free (declaration);
  if (status == SQLITE_OK)
    *vtab = g_memdup2 (data, sizeof (Table));
  return status;
}

static int
disconnect_table (sqlite3_vtab *vtab)
{
  g_free (vtab);
  return SQLITE_OK;
}

static int
make_plan (sqlite3_vtab *vtab, sqlite3_index_info *info)
{
  Table *self = (Table *) vtab;
  TlSqlPlan *plan = tl_sql_plan_new (self->table, self->session->scope.catalog->n_threads, info);

  if (plan == NULL)
    return SQLITE_CONSTRAINT;

  info->idxNum = (int) self->session->plans->len;
  g_ptr_array_add (self->session->plans, plan);
  return SQLITE_OK;
}

/* Cursors */

static int
open_cursor (sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
  Table *table = (Table *) vtab;
  Cursor *self = g_new0 (Cursor, 1);

  self->session = table->session;
  self->row.cells = g_new0 (TlSqlValue, table->table->columns->len);
  *cursor = &self->base;
  return SQLITE_OK;
}

static void
end_run (Cursor *self)
{
  g_clear_pointer (&self->stream, tl_sql_stream_free);
  g_clear_pointer (&self->groups, tl_sql_groups_free);
  g_clear_pointer (&self->index, tl_sql_index_unref);
  g_clear_pointer (&self->chunk, g_bytes_unref);
  g_clear_pointer (&self->scan.conditions, g_array_unref);
  if (self->scan.cost > self->n_taken)
    self->plan->waste += self->scan.cost - self->n_taken;
  self->scan.cost = self->n_taken = 0;
  self->next = self->end = NULL;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;

  end_run (self);
  g_free (self->row.cells);
  g_free (self);
  return SQLITE_OK;
}

/* Takes over @chunk, which can be NULL. Returns: whether it has rows. */
static gboolean
set_chunk (Cursor *self, GBytes *chunk)
{
  gsize size = 0;

  g_clear_pointer (&self->chunk, g_bytes_unref);
  self->chunk = chunk;
  self->next = chunk ? g_bytes_get_data (chunk, &size) : NULL;
  self->end = size > 0 ? self->next + size : self->next;
  return size > 0;
}

/* Returns: FALSE at the end, and on an error. */
static gboolean
read_row (Cursor *self, GError **error)
{
  if (self->index != NULL)
    {
      const guint8 *packed =
          tl_sql_index_take (self->index, &self->matches, self->plan->sort_key.is_descending);

      return packed != NULL && tl_sql_row_unpack (&self->row, packed) != NULL;
    }

  if (self->next == self->end &&
      (self->stream == NULL || !set_chunk (self, tl_sql_stream_read (self->stream, error))))
    return FALSE;

  self->next = tl_sql_row_unpack (&self->row, self->next);
  self->n_taken++;
  return TRUE;
}

static int
advance (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;
  GError **error = &self->session->error;

  self->has_row =
      *error == NULL && (self->groups ? tl_sql_groups_next (self->groups) : read_row (self, error));
  return *error != NULL ? SQLITE_ERROR : SQLITE_OK;
}

static void
buffer_rows (const guint8 *rows, gsize size, gpointer data)
{
  GByteArray *buffer = data;

  if (buffer->len <= TL_SQL_MAX_BYTES)
    g_byte_array_append (buffer, rows, size);
}

/* For the later runs of a plan, which are too many and too short to give each a thread. */
static gboolean
buffer_scan (Cursor *self, GError **error)
{
  GByteArray *buffer = g_byte_array_new ();

  self->scan.take_rows = buffer_rows;
  self->scan.data = buffer;

  gboolean is_read = self->scan.table->scan (&self->scan, error) &&
                     (buffer->len <= TL_SQL_MAX_BYTES || tl_sql_fail_for_memory (error));

  set_chunk (self, g_byte_array_free_to_bytes (buffer));
  return is_read;
}

static gboolean
begin_run (Cursor *self, sqlite3_value **arguments, GError **error)
{
  TlSqlPlan *plan = self->plan;
  gboolean is_first = plan->first_conditions == NULL;

  self->row.columns = plan->columns;
  self->scan = (TlSqlScan){
    .scope = &self->session->scope,
    .table = plan->table,
    .conditions = tl_sql_plan_begin_run (plan, arguments),
    .columns = plan->columns,
    .n_tested = plan->n_tested,
    .cancellable = self->session->cancellable,
  };
  if (!tl_sql_plan_consider_index (plan, &self->scan, error))
    return FALSE;

  if (plan->index != NULL)
    {
      self->index = tl_sql_index_ref (plan->index);
      self->matches = tl_sql_index_find (self->index, self->scan.conditions);
    }
  else if (is_first)
    self->stream = tl_sql_stream_new (&self->scan);
  else
    return buffer_scan (self, error);
  return TRUE;
}

static int
run_plan (sqlite3_vtab_cursor *cursor, int number, const char *name, int argc, sqlite3_value **argv)
{
  Cursor *self = (Cursor *) cursor;
  GError **error = &self->session->error;

  end_run (self);
  self->plan = self->session->plans->pdata[number];
  if (begin_run (self, argv, error) && self->plan->group_keys->len > 0)
    {
      self->groups = tl_sql_groups_new (self->plan->group_keys, &self->row);
      while (read_row (self, error) && tl_sql_groups_add (self->groups, error))
        continue;
    }
  return advance (cursor);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return !((Cursor *) cursor)->has_row;
}

static int
get_cell (sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  Cursor *self = (Cursor *) cursor;
  const TlSqlValue *cell = &self->row.cells[column];
  char digits[TL_SQL_HUGE_DIGITS + 1];

  if (cell->type == TL_SQL_INTEGER)
    sqlite3_result_int64 (context, cell->integer);
  else if (cell->type == TL_SQL_REAL)
    sqlite3_result_double (context, cell->real);
  else if (cell->type == TL_SQL_TEXT)
    sqlite3_result_text (context, cell->text, (int) cell->length, SQLITE_TRANSIENT);
  else if (cell->type == TL_SQL_HUGE)
    {
      g_atomic_int_set (&self->session->scope.has_huge_values, TRUE);
      tl_sql_format_huge (cell->huge, digits);
      sqlite3_result_text (context, digits, TL_SQL_HUGE_DIGITS, SQLITE_TRANSIENT);
    }
  return SQLITE_OK;
}

static int
get_row_id (sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
  *id = (gint64) ((Cursor *) cursor)->row.id;
  return SQLITE_OK;
}

/* The session */

void
tl_sql_session_init (TlSqlSession *self, TlModel *model, TlRange range, GCancellable *cancellable)
{
  *self = (TlSqlSession){
    .scope = { model, tl_model_ref_catalog (model), range,
               .warnings = g_ptr_array_new_with_free_func (g_free) },
    .cancellable = cancellable,
    .plans = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_sql_plan_free),
  };
  g_mutex_init (&self->scope.mutex);
}

void
tl_sql_session_clear (TlSqlSession *self)
{
  g_ptr_array_unref (self->plans);
  g_ptr_array_unref (self->scope.warnings);
  tl_catalog_unref (self->scope.catalog);
  g_mutex_clear (&self->scope.mutex);
  g_clear_error (&self->error);
}

void
tl_sql_session_add_table (TlSqlSession *self, sqlite3 *connection, const TlSqlTable *table)
{
  /* Without xCreate, the module is a table of its own name, which is set up at its first use. */
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = make_plan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = run_plan,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = get_cell,
    .xRowid = get_row_id,
  };
  Table template = { .session = self, .table = table };

  sqlite3_create_module_v2 (connection, table->name, &module,
                            g_memdup2 (&template, sizeof template), g_free);
}
