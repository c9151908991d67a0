/* The table of function calls. */
#include "state/analyses/calls/call-walk.h"
#include "state/sql/sources/sources.h"
#include "state/tables/call-scope.h"

#define EVENTS_PER_CALL 2

#define LACKS_START (TL_CALL_INHERITED | TL_CALL_CLIPPED)
#define LACKS_END (TL_CALL_UNFINISHED | TL_CALL_ABANDONED | TL_CALL_CUT | TL_CALL_INTERRUPTED)

enum
{
  THREAD,
  TID,
  PID,
  FUNCTION,
  DEPTH,
  START,
  END,
  DURATION,
  SELF,
  HOST,
};

static const TlSqlColumn columns[] = {
  TL_SQL_THREAD_COLUMN,
  { "tid", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_ID,
    N_ ("The thread, as the function tracer gives it") },
  { "pid", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_ID, N_ ("Its process") },
  { "function", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("The function's name") },
  { "depth", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_INTEGER, N_ ("0 for an outermost call") },
  { "start_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_TIME, N_ ("Its entry, if that was seen") },
  { "end_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_TIME, N_ ("Its return, if that was seen") },
  { "duration_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_DURATION, N_ ("From start to end") },
  { "self_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_DURATION, N_ ("In the function itself") },
  { "host", TL_SQL_HOLDS_TEXT, TL_COLUMN_HOST, N_ ("The machine") },
  { NULL },
};

typedef struct
{
  TlSqlSink sink;
  TlCallWalk *walk;
  TlRange starts; /* Those that the conditions admit. */
  guint n_open;   /* Of the calls with such a start. */
  const TlTask *task;
  const TlCall *call;
} Row;

static TlSqlValue
get_time (const TlCall *call, TlCallFlags hidden_by, TlTime time)
{
  return call->flags & hidden_by ? TL_SQL_UNKNOWN : tl_sql_integer (time);
}

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const Row *row = data;
  const TlCall *call = row->call;
  const TlCatalog *catalog = row->sink.scan->scope->catalog;

  switch (column)
    {
    case THREAD:
      return tl_sql_integer_unless (row->task->thread, TL_THREAD_NONE);
    case TID:
      return tl_sql_integer_unless (row->task->tid, TL_ID_NONE);
    case PID:
      return tl_sql_integer_unless (row->task->pid, TL_ID_NONE);
    case FUNCTION:
      return tl_sql_name (tl_call_walk_get_name (row->walk, call->function));
    case DEPTH:
      return tl_sql_integer (call->depth);
    case START:
      return get_time (call, LACKS_START, call->range.begin);
    case END:
      return get_time (call, LACKS_END, call->range.end);
    case DURATION:
      return get_time (call, LACKS_START | LACKS_END, tl_range_length (call->range));
    case SELF:
      return get_time (call, LACKS_START | LACKS_END | TL_CALL_SELF_UNKNOWN, call->self_ns);
    default:
      return tl_sql_name (tl_catalog_get_host_name (
          catalog, tl_catalog_get_trace_host (catalog, row->task->trace)));
    }
}

static void
note_entry (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Row *row = data;

  row->n_open += tl_range_contains (row->starts, call->range.begin);
  if (row->n_open == 0 && call->range.begin >= row->starts.end)
    tl_call_walk_stop (row->walk);
}

static void
add_call (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Row *row = data;

  /* A forked process inherits calls with their ordinals, so there the task is part of the ID. */
  guint64 id = call->ordinal | (call->flags & TL_CALL_INHERITED ? (task->id + 1ULL) << 40 : 0);

  if (call->flags & TL_CALL_RESUMED)
    return;

  row->task = task;
  row->call = call;
  row->n_open -= tl_range_contains (row->starts, call->range.begin);
  tl_sql_sink_add (&row->sink, id, get_cell, row);
}

/* A walk hides the start of the calls that are open where it begins, and the end of those that are
 * open where it ends. So only a lower bound on starts and an upper one on ends can narrow it. */
static TlRange
find_range (const TlSqlScan *scan)
{
  TlTime first_start = tl_sql_conditions_get_bounds (scan->conditions, START).low;
  TlTime last_end = tl_sql_conditions_get_bounds (scan->conditions, END).high;
  TlRange range = { first_start > G_MININT64 ? first_start - 1 : TL_TIME_MIN,
                    last_end < G_MAXINT64 ? last_end + 1 : TL_TIME_MAX };

  return tl_range_intersect (range, scan->scope->range);
}

static gboolean
scan_calls (TlSqlScan *scan, GError **error)
{
  static const TlCallObserver observer = { note_entry, add_call };
  TlRange range = find_range (scan);

  if (!tl_model_has_calls (scan->scope->model))
    {
      tl_sql_scope_warn (scan->scope, _ ("no function calls were recorded"));
      return TRUE;
    }
  if (tl_range_is_empty (range))
    return TRUE;

  g_autoptr (TlCallWalk) walk = tl_call_walk_new (scan->scope->model, NULL, range);
  Row row = { tl_sql_sink (scan), walk,
              tl_sql_bounds_to_range (tl_sql_conditions_get_bounds (scan->conditions, START)) };
  gboolean is_read = tl_call_walk_run (walk, &observer, &row, scan->cancellable, error);

  tl_sql_sink_clear (&row.sink);
  tl_sql_scan_add_replay_cost (scan, range);
  return is_read;
}

void
tl_sql_add_calls_table (GPtrArray *tables, guint64 n_events)
{
  TlSqlTable *table = tl_sql_table_new ("calls", N_ ("Each function call"), columns, scan_calls);

  table->n_rows = n_events / EVENTS_PER_CALL;
  g_ptr_array_add (tables, table);
}
