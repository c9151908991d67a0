/* The tables of the states of all threads and of all CPUs, straight from the history. */
#include "state/sql/sources/cursor-rows.h"
#include "state/sql/sources/sources.h"
#include "state/tables/intervals-table.h"
#include "state/tables/registry.h"

#define INTERVALS_PER_CANCEL_CHECK 4096

/* In thread_states, these come before the columns of `intervals`. */
enum
{
  THREAD,
  TID,
};

static const TlSqlColumn thread_columns[] = {
  TL_SQL_THREAD_COLUMN,
  { "tid", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_ID, N_ ("The thread") },
  { NULL },
};

typedef struct
{
  GArray *origins;
  guint n_own_columns;
  guint start, end, duration, cpu, host;
} Layout;

static void
free_layout (gpointer layout)
{
  g_array_unref (((Layout *) layout)->origins);
  g_free (layout);
}

typedef struct
{
  TlSqlSink sink;
  const Layout *layout;
  TlTableCursor *cursor;
  TlRange window; /* Every interval that is wanted overlaps it. */
  TlTime min_duration;
  TlRange events;
  guint n_visited;

  TlIntervalOwner owner;
  gint32 tid;
} Reader;

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const Reader *self = data;

  if (column < self->layout->n_own_columns)
    return tl_sql_integer (column == THREAD ? (gint64) self->owner.thread : self->tid);
  return tl_sql_cursor_get_cell (self->cursor, self->layout->origins,
                                 column - self->layout->n_own_columns);
}

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  Reader *self = data;
  const TlSqlScan *scan = self->sink.scan;
  TlIntervalRow row =
      tl_interval_row (scan->scope->catalog, &self->owner, interval, scan->scope->range);
  /* Its place if all the history's rows were laid end to end. */
  guint64 id = (guint64) self->owner.row * (tl_range_length (self->events) + 1) +
               ((guint64) interval->range.begin - self->events.begin);

  if (interval->payload.state != TL_STATE_NONE && !tl_range_is_empty (row.range))
    {
      tl_table_cursor_set_row (self->cursor, &row);
      tl_sql_sink_add (&self->sink, id, get_cell, self);
    }
  return ++self->n_visited % INTERVALS_PER_CANCEL_CHECK != 0 ||
         !g_cancellable_is_cancelled (scan->cancellable);
}

static void
add_owner (Reader *self, TlIntervalOwner owner)
{
  const TlSqlScan *scan = self->sink.scan;
  const TlCatalog *catalog = scan->scope->catalog;

  self->owner = owner;
  if (tl_sql_conditions_admit (scan->conditions, self->layout->host,
                               tl_sql_name (tl_catalog_get_host_name (catalog, owner.host))) &&
      !g_cancellable_is_cancelled (scan->cancellable))
    tl_history_foreach (catalog->history, owner.row, self->window, self->min_duration, add_interval,
                        self);
}

static void
add_threads (Reader *self, TlSqlScan *scan)
{
  const TlCatalog *catalog = scan->scope->catalog;
  TlSqlBounds ids = tl_sql_conditions_get_bounds (scan->conditions, THREAD);

  for (gint64 id = MAX (ids.low, 1); id <= MIN (ids.high, catalog->n_threads); id++)
    {
      const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);

      self->tid = thread->identity.tid;
      tl_sql_scan_add_cost (scan, 1);
      if (tl_sql_conditions_admit (scan->conditions, THREAD, tl_sql_integer (id)) &&
          tl_sql_conditions_admit (scan->conditions, TID, tl_sql_integer (self->tid)))
        add_owner (self, (TlIntervalOwner){ thread->row, thread->identity.host, id });
    }
}

static void
add_cpus (Reader *self, TlSqlScan *scan)
{
  const TlCatalog *catalog = scan->scope->catalog;

  for (const TlCpuInfo *cpu = catalog->cpus; cpu < catalog->cpus + catalog->n_cpus; cpu++)
    if (tl_sql_conditions_admit (scan->conditions, self->layout->cpu, tl_sql_integer (cpu->number)))
      add_owner (self, (TlIntervalOwner){ cpu->row, cpu->host, TL_THREAD_NONE, cpu->id });
}

static TlRange
find_window (const TlSqlScan *scan, const Layout *layout)
{
  TlSqlBounds starts = tl_sql_conditions_get_bounds (scan->conditions, layout->start);
  TlSqlBounds ends = tl_sql_conditions_get_bounds (scan->conditions, layout->end);
  TlTime begin = MAX (MAX (starts.low, tl_time_shift (ends.low, -1)), scan->scope->range.begin);
  TlTime last = MIN (MIN (starts.high, ends.high), scan->scope->range.end);

  /* One that starts before @last and ends after a later @begin has that instant. */
  return (TlRange){ begin, tl_time_shift (MAX (begin, last), 1) };
}

static gboolean
scan_states (TlSqlScan *scan, GError **error)
{
  const Layout *layout = scan->table->data;
  g_autoptr (TlTableCursor) cursor =
      tl_table_cursor_new_for_rows (&tl_intervals_table, scan->scope->model, NULL);
  Reader self = {
    tl_sql_sink (scan),
    layout,
    cursor,
    find_window (scan, layout),
    MAX (tl_sql_conditions_get_bounds (scan->conditions, layout->duration).low, 0),
    tl_model_get_range (scan->scope->model),
  };

  if (scan->scope->catalog->n_cpus == 0)
    tl_sql_scope_warn (scan->scope, _ ("no states: they need kernel events, which “lttng "
                                       "enable-event --kernel 'sched_*'” records"));
  else if (layout->n_own_columns > 0)
    add_threads (&self, scan);
  else
    add_cpus (&self, scan);
  tl_sql_sink_clear (&self.sink);
  return !g_cancellable_set_error_if_cancelled (scan->cancellable, error);
}

static TlSqlTable *
make_table (guint64 n_events, const char *name, const char *doc, gboolean is_of_threads)
{
  TlSqlTable *table =
      tl_sql_table_new (name, doc, is_of_threads ? thread_columns : NULL, scan_states);
  Layout *layout = g_new (Layout, 1);

  layout->n_own_columns = table->columns->len;
  layout->origins = tl_sql_table_add_def_columns (table, &tl_intervals_table);
  layout->start = tl_sql_table_find_column (table, "start_ns");
  layout->end = tl_sql_table_find_column (table, "end_ns");
  layout->duration = tl_sql_table_find_column (table, "duration_ns");
  layout->cpu = tl_sql_table_find_column (table, "cpu");
  layout->host = tl_sql_table_find_column (table, "host");
  table->data = layout;
  table->free_data = free_layout;
  table->n_rows = n_events;
  table->seek_column = is_of_threads ? THREAD : layout->cpu;
  return table;
}

void
tl_sql_add_state_tables (GPtrArray *tables, guint64 n_events)
{
  g_ptr_array_add (
      tables, make_table (n_events, "thread_states", N_ ("What each thread did over time"), TRUE));
  g_ptr_array_add (tables,
                   make_table (n_events, "cpu_states", N_ ("What each CPU did over time"), FALSE));
}
