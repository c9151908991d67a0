/* The table of the system calls whose entry and exit were both seen. */
#include "state/analyses/census/census.h"
#include "state/analyses/latency/latency.h"
#include "state/sql/sources/sources.h"

/* A call takes two events, and a trace has others too. */
#define EVENTS_PER_CALL 3
#define BYTES_PER_CELL 8

enum
{
  THREAD,
  TID,
  NAME,
  START,
  END,
  DURATION,
  RESULT,
  ERROR_NAME,
  CPU,
  HOST,
};

static const TlSqlColumn columns[] = {
  TL_SQL_THREAD_COLUMN,
  { "tid", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_ID, N_ ("The thread") },
  { "name", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("Such as read") },
  { "start_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_TIME, N_ ("When it began") },
  { "end_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_TIME, N_ ("When it ended") },
  { "duration_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_DURATION, N_ ("From start to end") },
  { "ret", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_INTEGER, N_ ("What it returned") },
  { "errno", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("The name of the error") },
  { "cpu", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_CPU, N_ ("Where it ended") },
  { "host", TL_SQL_HOLDS_TEXT, TL_COLUMN_HOST, N_ ("The machine") },
  { NULL },
};

typedef struct
{
  TlSqlSink *sink;
  TlReplay *replay;
  const TlCpu *cpu; /* Its current thread is returning. */
  TlLatencyCase call;
} Row;

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const Row *row = data;
  const TlThread *thread = row->cpu->current;
  const TlCatalog *catalog = row->sink->scan->scope->catalog;

  switch (column)
    {
    case THREAD:
      return tl_sql_integer (thread->identity.id);
    case TID:
      return tl_sql_integer (thread->identity.tid);
    case NAME:
      return tl_sql_name (tl_string_table_get (catalog->strings, thread->syscall));
    case START:
      return tl_sql_integer (row->call.range.begin);
    case END:
      return tl_sql_integer (row->call.range.end);
    case DURATION:
      return tl_sql_integer (tl_range_length (row->call.range));
    case RESULT:
      return tl_sql_integer (row->call.result);
    case ERROR_NAME:
      return tl_sql_name (tl_latency_case_get_error (&row->call));
    case CPU:
      return tl_sql_integer (row->cpu->number);
    default:
      return tl_sql_name (tl_catalog_get_host_name (catalog, thread->identity.host));
    }
}

static void
on_syscall_ended (gpointer data, const TlCpu *cpu, gint64 result, TlTime now)
{
  Row *row = data;

  row->cpu = cpu;
  row->call = (TlLatencyCase){ { cpu->current->syscall_since, now },
                               result,
                               .error_numbering = cpu->error_numbering };
  tl_sql_sink_add (row->sink, tl_traceset_context_get_ordinal (row->replay->context), get_cell,
                   row);
}

static gpointer
attach (TlReplay *replay, TlSqlSink *sink)
{
  static const TlKernelObserver observer = { .syscall_ended = on_syscall_ended };
  Row *row = g_new (Row, 1);

  *row = (Row){ sink, replay };
  tl_kernel_state_add_observer (replay->state, &observer, row);
  return row;
}

static void
extend_past_case (const TlLatencyCase *peak, gpointer data)
{
  TlTime *longest = data;

  *longest = MAX (*longest, tl_range_length (peak->range));
}

/* A replay sees calls when they end, which is at most the longest call after the last start. */
static gboolean
limit_ends (const TlSqlScan *scan, TlTime last_start, TlSqlBounds *ends, GError **error)
{
  TlSqlBounds threads = tl_sql_conditions_get_bounds (scan->conditions, THREAD);
  TlLatencyFilter filter = { .thread = threads.low == threads.high ? threads.low : 0 };
  g_autoptr (TlLatencies) calls = tl_latencies_new (scan->scope->model, TL_LATENCY_SYSCALL,
                                                    TL_RANGE_ALL, scan->cancellable, error);
  TlTime longest = 0;

  if (calls == NULL)
    return FALSE;

  tl_latencies_foreach_peak (calls, &filter, extend_past_case, &longest);
  ends->high = tl_time_shift (last_start, longest);
  return TRUE;
}

static gboolean
scan_syscalls (TlSqlScan *scan, GError **error)
{
  TlModel *model = scan->scope->model;
  TlSqlBounds starts = tl_sql_conditions_get_bounds (scan->conditions, START);
  TlSqlBounds ends = tl_sql_conditions_get_bounds (scan->conditions, END);

  tl_sql_scan_add_replay_cost (scan, TL_RANGE_NONE);
  if (!tl_census_has_events (model, "*sys*_exit*"))
    tl_sql_scope_warn (scan->scope, _ ("no system calls: “lttng enable-event --kernel --syscall "
                                       "--all” records their events"));
  if (starts.high < G_MAXINT64 && ends.high == G_MAXINT64 && tl_model_is_loaded (model) &&
      !limit_ends (scan, starts.high, &ends, error))
    return FALSE;

  ends.low = MAX (ends.low, starts.low);
  return tl_sql_scan_replay (scan, tl_sql_bounds_to_range (ends),
                             (double) scan->columns->len * BYTES_PER_CELL / EVENTS_PER_CALL, attach,
                             error);
}

void
tl_sql_add_syscalls_table (GPtrArray *tables, guint64 n_events)
{
  TlSqlTable *table = tl_sql_table_new (
      "syscalls", N_ ("Each system call whose entry and exit were seen"), columns, scan_syscalls);

  table->n_rows = n_events / EVENTS_PER_CALL;
  table->sorted_column = END;
  g_ptr_array_add (tables, table);
}
