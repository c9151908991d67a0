#include "state/sql/scan/scan.h"

#include "core/base/errors.h"
#include "state/model/pass.h"

#define BYTES_PER_CHUNK 65536
/* About as many events as a seek reads, from the checkpoint before its target. */
#define SEEK_COST 50000
/* Each core holds the rows of a whole slice, which this keeps to some ten megabytes. */
#define MAX_PARALLEL_BYTES_PER_EVENT 32

gboolean
tl_sql_fail_for_memory (GError **error)
{
  return tl_fail (
      error, TL_ERROR_LIMIT,
      _ ("The query needs more than 1 GiB to sort, group or join its rows. Select fewer "
         "columns, or narrow it by time, thread or event name."));
}

void
tl_sql_scope_warn (TlSqlScope *self, const char *warning)
{
  g_mutex_lock (&self->mutex);
  if (!g_ptr_array_find_with_equal_func (self->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add (self->warnings, g_strdup (warning));
  g_mutex_unlock (&self->mutex);
}

/* The sink */

TlSqlSink
tl_sql_sink (TlSqlScan *scan)
{
  return (TlSqlSink){ scan, g_string_new (NULL) };
}

static void
flush (TlSqlSink *self)
{
  const guint8 *rows = (const guint8 *) self->rows->str;

  if (self->slice != NULL)
    g_byte_array_append (self->slice, rows, self->rows->len);
  else if (self->rows->len > 0)
    self->scan->take_rows (rows, self->rows->len, self->scan->data);
  g_string_truncate (self->rows, 0);
}

void
tl_sql_sink_clear (TlSqlSink *self)
{
  flush (self);
  tl_sql_scan_add_cost (self->scan, self->n_offered);
  g_string_free (self->rows, TRUE);
}

void
tl_sql_sink_add (TlSqlSink *self, guint64 id, TlSqlCellFunc get_cell, gconstpointer row)
{
  const TlSqlScan *scan = self->scan;
  gsize start = self->rows->len;

  self->n_offered++;
  tl_sql_value_pack (tl_sql_integer ((gint64) id), self->rows);
  for (guint i = 0; i < scan->columns->len; i++)
    {
      guint column = g_array_index (scan->columns, guint, i);
      TlSqlValue cell = get_cell (row, column);

      if (i < scan->n_tested && !tl_sql_conditions_admit (scan->conditions, column, cell))
        {
          self->rows->len = start;
          return;
        }
      tl_sql_value_pack (cell, self->rows);
    }
  if (self->rows->len >= BYTES_PER_CHUNK)
    flush (self);
}

/* The scan */

gboolean
tl_sql_scan_wants (const TlSqlScan *self, guint column)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_array_index (self->columns, guint, i) == column)
      return TRUE;
  return FALSE;
}

void
tl_sql_scan_add_cost (TlSqlScan *self, guint64 cost)
{
  g_atomic_pointer_add (&self->cost, (gssize) cost);
}

void
tl_sql_scan_add_replay_cost (TlSqlScan *self, TlRange range)
{
  TlRange events = tl_model_get_range (self->scope->model);
  double share = (double) tl_range_length (tl_range_intersect (range, events)) /
                 (double) MAX (tl_range_length (events), 1);

  tl_sql_scan_add_cost (
      self, SEEK_COST + (guint64) (share * (double) tl_model_get_n_events (self->scope->model)));
}

typedef struct
{
  TlSqlScan *scan;
  TlSqlAttachFunc attach;
} Reading;

/* Without @out, the rows go straight to the scan. */
static void
read_slice (TlScan *slice, GByteArray *out, gconstpointer data)
{
  const Reading *reading = data;
  g_auto (TlSqlSink) sink = tl_sql_sink (reading->scan);
  TlReplay *replay = tl_replay_new (reading->scan->scope->model);
  g_autofree gpointer hook_data = reading->attach (replay, &sink);

  sink.slice = out;
  tl_scan_run (slice, replay, NULL);
  sink.n_offered = 0; /* The cost of the events includes that of their rows. */
  tl_replay_free (replay);
}

static void
merge_rows (TlByteReader *records, gpointer data)
{
  const TlSqlScan *scan = ((Reading *) data)->scan;

  scan->take_rows (records->next, records->end - records->next, scan->data);
  records->next = records->end;
}

gboolean
tl_sql_scan_replay (TlSqlScan *self, TlRange range, double bytes_per_event, TlSqlAttachFunc attach,
                    GError **error)
{
  Reading reading = { self, attach };

  range = tl_range_intersect (range, self->scope->range);
  if (tl_range_is_empty (range))
    return TRUE;

  tl_sql_scan_add_replay_cost (self, range);
  if (bytes_per_event <= MAX_PARALLEL_BYTES_PER_EVENT)
    return tl_pass_run (&(TlPass){ self->scope->model, range, read_slice, merge_rows, &reading },
                        self->cancellable, error);

  read_slice (&(TlScan){ range, self->cancellable }, NULL, &reading);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
