/* The table of how busy threads, processes and CPUs were. */
#include "state/tables/cpu-usage-table.h"

#include "state/analyses/statistics/statistics.h"
#include "state/analyses/timelines/cpu-usage.h"
#include "state/analyses/timelines/load-format.h"
#include "state/store/cache/record-table.h"
#include "state/tables/cursor.h"

#include <math.h>

typedef enum
{
  BY_THREAD,
  BY_PROCESS,
  BY_CPU,
  BY_NOTHING,
} Grouping;

typedef struct
{
  TlThreadId thread; /* Of a process, its busiest. */
  TlThreadId named;  /* Whose name it has. */
  gint32 pid;
  TlCpuId cpu;
  TlCpuTimes times;

  /* Derived from @times. */
  double percent;
  TlTime cpu_ns;
  TlTime unknown_ns;
} Row;

static char *
format_load (gconstpointer row)
{
  const TlCpuTimes *times = &((const Row *) row)->times;

  return tl_load_format (times->busy_ns, times->unknown_ns, times->total_ns);
}

static const TlTableColumn columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_THREAD_NAME, N_ ("A process has its first thread's name"),
    TL_MEMBER (Row, named) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread"), TL_MEMBER (Row, thread) },
  { "pid", N_ ("PID"), TL_COLUMN_ID, N_ ("The process"), TL_MEMBER (Row, pid) },
  { "cpu", N_ ("CPU"), TL_COLUMN_CPU, N_ ("The CPU"), TL_MEMBER (Row, cpu) },
  { "percent", N_ ("Load"), TL_COLUMN_PERCENT,
    N_ ("Of one CPU; a lower bound, ≥, where the trace does not cover all CPUs"),
    TL_MEMBER (Row, percent), .format = format_load, .sample = "≥ 0.00 CPUs" },
  { "cpu_ns", N_ ("CPU time"), TL_COLUMN_DURATION, N_ ("Interrupts included"),
    TL_MEMBER (Row, cpu_ns) },
  { "unknown_ns", NULL, TL_COLUMN_DURATION,
    "Time that the trace does not cover; for a thread, on any CPU of its host",
    TL_MEMBER (Row, unknown_ns) },
  TL_HOST_COLUMN,
  { NULL },
};

/* The times of many CPUs can add up to more than a TlTime holds. */
static TlTime
to_time (double nanoseconds)
{
  return nanoseconds < (double) TL_TIME_MAX ? (TlTime) nanoseconds : TL_TIME_NONE;
}

static void
append_row (GArray *rows, Row row)
{
  gboolean is_unknown = row.times.busy_ns == 0 && row.times.unknown_ns >= row.times.total_ns;

  row.percent = is_unknown ? NAN : 100 * row.times.busy_ns / row.times.total_ns;
  row.cpu_ns = to_time (row.times.busy_ns);
  row.unknown_ns = to_time (row.times.unknown_ns);
  g_array_append_val (rows, row);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  double first = ((const Row *) a)->times.busy_ns, second = ((const Row *) b)->times.busy_ns;

  return (first < second) - (first > second);
}

static gint32
get_pid (const TlThreadIdentity *thread)
{
  return thread->pid != TL_TID_NONE ? thread->pid : thread->tid;
}

static TlRecordKey
get_process_key (const TlThreadIdentity *thread, TlThreadId leader)
{
  if (leader != TL_THREAD_NONE || get_pid (thread) == thread->tid)
    return (TlRecordKey){ leader != TL_THREAD_NONE ? leader : thread->id };
  return (TlRecordKey){ TL_THREAD_NONE, TL_STAT_ON_HOST (thread->host, thread->pid) };
}

GArray *
tl_cpu_usage_list_threads (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  const TlStatLevel level = TL_STAT_PROCESS;

  range = tl_range_intersect (range, tl_model_get_range (model));

  g_autoptr (TlTally) tally = tl_tally_new (model, range, cancellable, error);
  g_autoptr (GArray) nodes =
      tally ? tl_tally_group (tally, NULL, &level, 1, cancellable, error) : NULL;

  if (nodes == NULL)
    return NULL;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree double *unknown_ns = g_new0 (double, catalog->n_hosts);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint cpu = 0; cpu < catalog->n_cpus; cpu++)
    unknown_ns[catalog->cpus[cpu].host] += tl_cpu_usage_measure (model, cpu, range).unknown_ns;

  for (guint i = 1; i < nodes->len; i++)
    {
      const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);
      const TlThreadInfo *info =
          node->value <= G_MAXUINT32 ? tl_catalog_get_thread (catalog, node->value) : NULL;

      if (node->measures.cpu_ns == 0 || info == NULL || info->identity.tid <= 0)
        continue;

      const TlThreadIdentity *thread = &info->identity;
      TlCpuTimes times = { (double) node->measures.cpu_ns, unknown_ns[thread->host],
                           (double) tl_range_length (range) };

      append_row (rows, (Row){ thread->id, thread->id, thread->pid, TL_CPU_ID_NONE, times });
    }

  g_array_sort (rows, compare_rows);
  return rows;
}

typedef struct
{
  TlRecordKey key; /* Its leader; or, if the trace shows none, its host and its PID. */
  Row row;
} Process;

GArray *
tl_cpu_usage_list_processes (TlModel *model, GArray *threads)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree TlThreadId *leaders = tl_catalog_find_leaders (catalog);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_auto (TlRecordTable) processes;

  tl_record_table_init (&processes, sizeof (Process));
  for (guint i = 0; i < threads->len; i++)
    {
      const Row *thread = &g_array_index (threads, Row, i);
      const TlThreadIdentity *identity = &catalog->threads[thread->thread].identity;
      Process *process =
          tl_record_table_lookup (&processes, get_process_key (identity, leaders[identity->id]));

      /* The busiest thread comes first. */
      if (process->row.thread == TL_THREAD_NONE)
        process->row = *thread;
      else
        process->row.times.busy_ns += thread->times.busy_ns;
    }

  for (guint i = 0; i < processes.n_records; i++)
    {
      Process *process = tl_record_table_get (&processes, i);

      /* A process has its leader's name, even if the leader slept throughout. */
      if (process->key.high != TL_THREAD_NONE)
        process->row.named = process->key.high;
      process->row.pid = get_pid (&catalog->threads[process->row.named].identity);
      append_row (rows, process->row);
    }

  g_array_sort (rows, compare_rows);
  return rows;
}

static int
compare_cpus (gconstpointer a, gconstpointer b, gpointer catalog)
{
  const TlCpuInfo *first = tl_catalog_get_cpu (catalog, ((const Row *) a)->cpu);
  const TlCpuInfo *second = tl_catalog_get_cpu (catalog, ((const Row *) b)->cpu);

  return first->host != second->host
             ? first->host - second->host
             : (first->number > second->number) - (first->number < second->number);
}

static GArray *
list_usage (TlTableCursor *cursor, GError **error)
{
  Grouping grouping = tl_table_cursor_get_number (cursor, "by");

  tl_table_cursor_keep_if (cursor, "name", grouping <= BY_PROCESS);
  tl_table_cursor_keep_if (cursor, "tid", grouping == BY_THREAD);
  tl_table_cursor_keep_if (cursor, "pid", grouping <= BY_PROCESS);
  tl_table_cursor_keep_if (cursor, "cpu", grouping == BY_CPU);
  tl_table_cursor_keep_if (cursor, "host", grouping != BY_NOTHING);
  if (grouping <= BY_PROCESS)
    {
      g_autoptr (GArray) threads =
          tl_cpu_usage_list_threads (cursor->model, cursor->range, cursor->cancellable, error);

      return threads && grouping == BY_PROCESS
                 ? tl_cpu_usage_list_processes (cursor->model, threads)
                 : g_steal_pointer (&threads);
    }

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  if (grouping == BY_NOTHING)
    append_row (rows, (Row){ .cpu = TL_CPU_ID_NONE,
                             .times = tl_cpu_usage_measure_all (cursor->model, cursor->range) });
  for (guint cpu = 0; grouping == BY_CPU && cpu < cursor->catalog->n_cpus; cpu++)
    append_row (rows, (Row){ .cpu = cpu,
                             .times = tl_cpu_usage_measure (cursor->model, cpu, cursor->range) });
  g_array_sort_with_data (rows, compare_cpus, cursor->catalog);
  return rows;
}

static const TlTableParameter parameters[] = {
  { "by", TL_PARAMETER_CHOICE,
    "Add up by thread (the default), process or cpu, or all CPUs together", "GROUP",
    (const char *const[]){ "thread", "process", "cpu", "all", NULL } },
  { NULL },
};

const TlTableDef tl_cpu_usage_table = {
  .name = "cpu-usage",
  .summary = "Tell how busy the threads, processes or CPUs were",
  .details = "With --by all, the load is of all the CPUs' time. Idle threads are left out.",
  .events = "sched_switch",
  .columns = columns,
  .parameters = parameters,
  .list = list_usage,
};
