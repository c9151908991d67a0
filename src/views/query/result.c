#include "views/query/result.h"

#include "core/text/text.h"
#include "state/analyses/timelines/names.h"
#include "state/sql/output.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_BYTES (64 * 1024 * 1024)
#define MAX_SHOWN_LENGTH 1000

TlSqlRequest *
tl_sql_request_new (const char *text, TlRange focus)
{
  return g_memdup2 (&(TlSqlRequest){ g_strdup (text), focus }, sizeof (TlSqlRequest));
}

void
tl_sql_request_free (TlSqlRequest *self)
{
  g_free (self->text);
  g_free (self->path);
  g_free (self);
}

static TlSqlStatement *
make_statement (const TlSqlRequest *request, TlModel *model, GCancellable *cancellable)
{
  TlSqlStatement *statement = tl_sql_statement_new (model, TL_RANGE_ALL, cancellable);

  if (request->focus.begin != TL_TIME_MIN)
    tl_sql_statement_set_focus (statement, request->focus);
  return statement;
}

/* Places */

static gboolean
holds_tids (const TlColumn *column)
{
  return g_str_equal (column->key, "tid") || g_str_has_suffix (column->key, "_tid");
}

static guint *
find_role (TlSqlRoles *roles, const TlColumn *column)
{
  switch (column->type)
    {
    case TL_COLUMN_TIME:
      return roles->time != TL_SQL_NO_COLUMN && g_str_has_suffix (column->key, "end_ns")
                 ? &roles->end
                 : &roles->time;
    case TL_COLUMN_DURATION:
      return &roles->duration;
    case TL_COLUMN_THREAD:
      return &roles->thread;
    case TL_COLUMN_CPU:
      return &roles->cpu;
    case TL_COLUMN_HOST:
      return &roles->host;
    default:
      return holds_tids (column) ? &roles->tid : NULL;
    }
}

TlSqlRoles
tl_sql_roles_find (GArray *columns)
{
  const guint none = TL_SQL_NO_COLUMN;
  TlSqlRoles roles = { none, none, none, none, none, none, none };

  for (guint i = 0; i < columns->len; i++)
    {
      const TlColumn *column = &g_array_index (columns, TlColumn, i);
      guint *role = find_role (&roles, column);

      if (role != NULL && (*role == none || g_str_equal (column->key, "duration_ns")))
        *role = i;
    }
  return roles;
}

/* Returns: TL_TIME_NONE without a number. */
static gint64
get_integer (const TlSqlValue *row, guint column)
{
  TlSqlValue cell = column != TL_SQL_NO_COLUMN ? row[column] : TL_SQL_UNKNOWN;

  if (cell.type == TL_SQL_REAL && fabs (cell.real) < 0x1p63)
    return llround (cell.real);
  return cell.type == TL_SQL_INTEGER ? cell.integer : TL_TIME_NONE;
}

TlRange
tl_sql_roles_get_range (const TlSqlRoles *self, const TlSqlValue *row)
{
  TlTime time = get_integer (row, self->time), end = get_integer (row, self->end);
  TlTime duration = get_integer (row, self->duration);

  if (time == TL_TIME_NONE || end != TL_TIME_NONE || duration == TL_TIME_NONE)
    return (TlRange){ time, time == TL_TIME_NONE ? time : MAX (time, end) };
  return (TlRange){ time, tl_time_shift (time, MAX (duration, 0)) };
}

static gboolean
is_on_host (const TlSqlResult *self, const TlSqlValue *row, guint host)
{
  guint column = self->roles.host;

  return column == TL_SQL_NO_COLUMN || row[column].type != TL_SQL_TEXT ||
         g_str_equal (row[column].text, tl_catalog_get_host_name (self->catalog, host));
}

/* A TID or a CPU's number leads somewhere only if one thread or CPU fits. */
static TlThreadId
find_thread (const TlSqlResult *self, const TlSqlValue *row, guint column, TlTime time)
{
  gint64 number = get_integer (row, column);

  if (number <= 0)
    return TL_THREAD_NONE;
  if (!holds_tids (tl_sql_result_get_column (self, column)))
    return number <= self->catalog->n_threads ? (TlThreadId) number : TL_THREAD_NONE;

  TlRange range = time != TL_TIME_NONE ? (TlRange){ time, tl_time_shift (time, 1) } : TL_RANGE_ALL;
  g_autoptr (GPtrArray) holders =
      tl_catalog_list_holders (self->catalog, TL_HOST_ANY, number, range);

  for (guint i = holders->len; i-- > 0;)
    if (!is_on_host (self, row, ((const TlThreadInfo *) holders->pdata[i])->identity.host))
      g_ptr_array_remove_index (holders, i);
  return holders->len == 1 ? ((const TlThreadInfo *) holders->pdata[0])->identity.id
                           : TL_THREAD_NONE;
}

static TlCpuId
find_cpu (const TlSqlResult *self, const TlSqlValue *row)
{
  TlCpuId found = TL_CPU_ID_NONE;
  guint n_found = 0;

  for (guint id = 0; id < self->catalog->n_cpus; id++)
    if (self->catalog->cpus[id].number == get_integer (row, self->roles.cpu) &&
        is_on_host (self, row, self->catalog->cpus[id].host) && n_found++ == 0)
      found = id;
  return n_found == 1 ? found : TL_CPU_ID_NONE;
}

gboolean
tl_sql_result_has_links (const TlSqlResult *self, guint column)
{
  const TlColumn *of = tl_sql_result_get_column (self, column);

  return of->type == TL_COLUMN_TIME || of->type == TL_COLUMN_THREAD ||
         (holds_tids (of) && self->catalog->n_threads > 0);
}

gboolean
tl_sql_result_locate (const TlSqlResult *self, guint64 row, guint column, TlTarget *target)
{
  const TlSqlValue *cells = tl_sql_result_get_row (self, row);
  gboolean is_cell = column != TL_SQL_NO_COLUMN;
  gboolean is_time = is_cell && tl_sql_result_get_column (self, column)->type == TL_COLUMN_TIME;
  guint of_row = self->roles.thread != TL_SQL_NO_COLUMN ? self->roles.thread : self->roles.tid;
  TlRange range = tl_sql_roles_get_range (&self->roles, cells);

  if (is_time && column != self->roles.time)
    range.begin = range.end = get_integer (cells, column);

  TlThreadId id = find_thread (self, cells, is_cell && !is_time ? column : of_row, range.begin);
  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, id);
  TlRange events = tl_model_get_range (self->catalog->model);

  /* An idle thread has no row of its own. */
  *target = tl_target (self->catalog->n_cpus > 0 ? "control-flow" : "events");
  target->thread = thread != NULL && thread->row != TL_ROW_NONE ? id : TL_THREAD_NONE;
  target->cpu = find_cpu (self, cells);
  if (range.end >= events.begin && range.begin <= events.end)
    target->range = range;
  if (target->thread == TL_THREAD_NONE && target->cpu != TL_CPU_ID_NONE)
    target->view = "resources";
  return target->thread != TL_THREAD_NONE || tl_target_has_range (target);
}

/* Reading */

static void
copy_columns (TlSqlResult *self, GArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    {
      TlColumn column = g_array_index (columns, TlColumn, i);

      column.key = column.title = g_string_chunk_insert (self->strings, column.key);
      g_array_append_val (self->columns, column);
    }
}

static void
read_rows (TlSqlResult *self, TlSqlStatement *statement, GError **error)
{
  gsize n_bytes = 0;

  copy_columns (self, tl_sql_statement_get_columns (statement));
  while (tl_sql_statement_next (statement, error) && !(self->is_cut = n_bytes > MAX_BYTES))
    {
      for (guint i = 0; i < self->columns->len; i++)
        {
          TlSqlValue cell = tl_sql_statement_get_cell (statement, i);

          if (cell.type == TL_SQL_TEXT)
            cell.text = g_string_chunk_insert_len (self->strings, cell.text, cell.length);
          n_bytes += sizeof cell + cell.length;
          g_array_append_val (self->cells, cell);
        }
      self->n_rows++;
    }
}

TlSqlResult *
tl_sql_result_new (TlModel *model, const TlSqlRequest *request, GCancellable *cancellable,
                   GError **error)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (TlSqlStatement) statement = make_statement (request, model, cancellable);
  g_autoptr (TlSqlResult) self = g_new0 (TlSqlResult, 1);
  g_autoptr (GError) failure = NULL;

  self->request = tl_sql_request_new (request->text, request->focus);
  self->columns = g_array_new (FALSE, FALSE, sizeof (TlColumn));
  self->cells = g_array_new (FALSE, FALSE, sizeof (TlSqlValue));
  self->strings = g_string_chunk_new (4096);
  if (tl_sql_statement_prepare (statement, request->text, &failure))
    read_rows (self, statement, &failure);
  if (failure != NULL)
    {
      self->mistake = g_utf8_make_valid (failure->message, -1);
      self->has_place = tl_sql_statement_get_mistake (statement, &self->place);
      self->n_rows = 0;
    }

  self->catalog = tl_model_ref_catalog (model);
  self->roles = tl_sql_roles_find (self->columns);
  self->warnings = tl_sql_statement_dup_warnings (statement);
  self->elapsed = (g_get_monotonic_time () - start) * TL_MICROSECOND;
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_sql_result_free (TlSqlResult *self)
{
  tl_sql_request_free (self->request);
  tl_catalog_unref (self->catalog);
  g_array_unref (self->columns);
  g_array_unref (self->cells);
  g_string_chunk_free (self->strings);
  g_strfreev (self->warnings);
  g_free (self->mistake);
  g_free (self);
}

/* Text */

char *
tl_sql_result_format (const TlSqlResult *self, guint64 row, guint column, TlAxis *axis)
{
  const TlSqlValue *cells = tl_sql_result_get_row (self, row), *cell = &cells[column];
  TlColumnType type = tl_sql_result_get_column (self, column)->type;
  gint64 number = get_integer (cells, column);

  if (cell->type == TL_SQL_NULL)
    return g_strdup ("");
  if (cell->type == TL_SQL_TEXT)
    return tl_text_to_printable (cell->text, MIN (cell->length, MAX_SHOWN_LENGTH));
  if (cell->type == TL_SQL_HUGE)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, cell->huge);

  /* One from before the trace is a difference of times, which has no time of day. */
  if (type == TL_COLUMN_TIME && number >= tl_axis_get_origin (axis))
    return tl_axis_format_time (axis, number);
  if ((type == TL_COLUMN_TIME || type == TL_COLUMN_DURATION) && number != TL_TIME_NONE)
    return tl_duration_format (number);
  if (cell->type == TL_SQL_REAL)
    return g_strdup_printf (type == TL_COLUMN_PERCENT ? "%.1f%%" : "%.10g", cell->real);
  if (type != TL_COLUMN_THREAD || number <= 0 || number > self->catalog->n_threads)
    return g_strdup_printf ("%" G_GINT64_FORMAT, number);

  g_autofree char *name = tl_catalog_dup_thread_name (self->catalog, number);

  return tl_text_to_printable (name, -1);
}

static TlTableWriter *
start_csv (TlOutput *output, GArray *columns)
{
  return tl_table_writer_new (output, TL_FORMAT_CSV, (const TlColumn *) columns->data,
                              columns->len);
}

char *
tl_sql_result_to_csv (const TlSqlResult *self, guint64 first_row, guint64 n_rows)
{
  g_autoptr (TlOutput) output = tl_output_new_in_memory ();
  TlTableWriter *writer = start_csv (output, self->columns);

  for (guint64 row = first_row; row < first_row + n_rows; row++)
    for (guint i = 0; i < self->columns->len; i++)
      tl_sql_write_cell (writer, TL_FORMAT_CSV, TL_COLUMN_INTEGER,
                         tl_sql_result_get_row (self, row)[i]);
  tl_table_writer_finish (writer);
  return g_strdup (tl_output_get_buffer (output)->str);
}

gboolean
tl_sql_request_export (const TlSqlRequest *self, TlModel *model, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (TlSqlStatement) statement = make_statement (self, model, cancellable);
  g_autoptr (TlOutput) output = tl_output_new_for_file (self->path, error);
  GError *failure = NULL;

  if (output == NULL || !tl_sql_statement_prepare (statement, self->text, error))
    return FALSE;

  GArray *columns = tl_sql_statement_get_columns (statement);
  TlTableWriter *writer = start_csv (output, columns);

  while (tl_output_drain (output) && tl_sql_statement_next (statement, &failure))
    for (guint i = 0; i < columns->len; i++)
      tl_sql_write_cell (writer, TL_FORMAT_CSV, TL_COLUMN_INTEGER,
                         tl_sql_statement_get_cell (statement, i));
  tl_table_writer_finish (writer);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL && tl_output_close (output, error);
}
