#include "views/cpu-usage/busiest.h"

#include "state/statistics/statistics.h"
#include "state/summaries/record-table.h"
#include "state/timelines/timelines.h"

#include <glib/gi18n.h>

#define LOAD_COLUMNS                                                                               \
  { "percent", N_ ("Load"), TL_COLUMN_PERCENT, N_ ("Of one CPU, in the visible range") },          \
  {                                                                                                \
    "cpu_ns", N_ ("CPU time"), TL_COLUMN_DURATION,                                                 \
        N_ ("In the visible range, interrupts included")                                           \
  }

const TlTableColumn tl_busiest_thread_columns[TL_N_BUSIEST_COLUMNS] = {
  { "name", N_ ("Busiest threads"), TL_COLUMN_TEXT },
  { "tid", N_ ("TID"), TL_COLUMN_INTEGER, .is_id = TRUE },
  LOAD_COLUMNS,
};

const TlTableColumn tl_busiest_process_columns[TL_N_BUSIEST_COLUMNS] = {
  { "name", N_ ("Busiest processes"), TL_COLUMN_TEXT },
  { "pid", N_ ("PID"), TL_COLUMN_INTEGER, .is_id = TRUE },
  LOAD_COLUMNS,
};

typedef struct
{
  TlRecordKey key; /* Its host and its PID. */
  TlThreadId leader;
  TlThreadId busiest;
  TlTime busiest_ns;
  TlTime cpu_ns;
} Process;

static void
add_row (TlTableRow *root, TlThreadId thread, const char *name, gint32 number, TlTime cpu_ns,
         TlRange range)
{
  TlTableRow *row = tl_table_row_add (root, thread);

  row->data = g_memdup2 (&thread, sizeof thread);
  tl_table_row_set_text (row, TL_BUSIEST_NAME, name);
  tl_table_row_set_number (row, TL_BUSIEST_NUMBER, number);
  tl_table_row_set_part (row, TL_BUSIEST_LOAD, cpu_ns, tl_range_length (range));
  tl_table_row_set_number (row, TL_BUSIEST_TIME, cpu_ns);
}

static TlRecordKey
get_process_key (const TlThreadIdentity *thread)
{
  return (TlRecordKey){ thread->host, thread->pid != TL_TID_NONE ? thread->pid : thread->tid };
}

/* A process has its leader's name, even if the leader slept throughout. */
static void
add_processes (TlTableRow *root, TlModel *model, TlRecordTable *processes, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlKernelTimelines *timelines = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);

  for (TlThreadId id = 1; id <= tl_kernel_timelines_get_n_threads (timelines); id++)
    {
      const TlThreadIdentity *thread = &tl_kernel_timelines_get_thread (timelines, id)->identity;
      Process *process = tl_record_table_find (processes, get_process_key (thread));

      if (process != NULL && thread->tid == thread->pid && thread->birth < range.end)
        process->leader = id;
    }

  for (guint i = 0; i < processes->n_records; i++)
    {
      const Process *process = tl_record_table_get (processes, i);
      const TlThreadInfo *named = tl_kernel_timelines_get_thread (
          timelines, process->leader ? process->leader : process->busiest);

      add_row (root, process->busiest, named->identity.name, process->key.low, process->cpu_ns,
               range);
    }
}

gpointer
tl_busiest_find (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const TlRange *range = request;
  const TlStatLevel level = TL_STAT_PROCESS;
  g_autoptr (TlTally) tally = tl_tally_new (model, *range, cancellable, error);
  g_autoptr (GArray) nodes =
      tally ? tl_tally_group (tally, NULL, &level, 1, cancellable, error) : NULL;

  if (nodes == NULL)
    return NULL;

  TlBusiest tables = { tl_table_row_new_root (TL_N_BUSIEST_COLUMNS),
                       tl_table_row_new_root (TL_N_BUSIEST_COLUMNS) };
  g_auto (TlRecordTable) processes;

  tl_record_table_init (&processes, sizeof (Process));
  for (guint i = 1; i < nodes->len; i++)
    {
      const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);
      TlTime cpu_ns = node->measures.cpu_ns;
      TlThreadIdentity thread;

      tl_tally_identify (tally, node->value, &thread);
      if (cpu_ns == 0 || thread.tid <= 0)
        continue;

      Process *process = tl_record_table_lookup (&processes, get_process_key (&thread));

      add_row (tables.threads, thread.id, thread.name, thread.tid, cpu_ns, *range);
      process->cpu_ns += cpu_ns;
      if (cpu_ns > process->busiest_ns)
        {
          process->busiest = thread.id;
          process->busiest_ns = cpu_ns;
        }
    }

  add_processes (tables.processes, model, &processes, *range);
  return g_memdup2 (&tables, sizeof tables);
}

void
tl_busiest_free (gpointer data)
{
  TlBusiest *tables = data;

  tl_table_row_free (tables->threads);
  tl_table_row_free (tables->processes);
  g_free (tables);
}
