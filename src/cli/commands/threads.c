/* The command that lists threads. */
#include "cli/common/cli.h"
#include "state/timelines/timelines.h"

typedef struct
{
  guint64 switches;
  TlTime cpu_ns;
} Usage;

typedef struct
{
  TlRange range;
  TlTime row_start;
  Usage *usages; /* By TlThreadId. */
} Tally;

static gboolean
count_turn (const TlInterval *interval, gpointer data)
{
  Tally *tally = data;

  if (interval->payload.state == TL_OCCUPANT_THREAD || interval->payload.state == TL_OCCUPANT_IDLE)
    {
      Usage *usage = &tally->usages[interval->payload.detail];
      TlTime start = interval->range.begin;

      usage->cpu_ns += tl_range_length (tl_range_intersect (interval->range, tally->range));
      usage->switches += start >= tally->range.begin && start > tally->row_start;
    }
  return TRUE;
}

/* Returns: what each thread used within @range, by TlThreadId. */
static Usage *
measure_range (TlModel *model, TlKernelTimelines *timelines, TlRange range)
{
  TlHistory *history = tl_model_get_history (model);
  Tally tally = { range, 0, g_new0 (Usage, tl_kernel_timelines_get_n_threads (timelines) + 1) };

  for (guint cpu = 0; cpu < tl_kernel_timelines_get_n_cpus (timelines); cpu++)
    {
      TlRowId row = tl_kernel_timelines_get_cpu (timelines, cpu)->thread_row;

      tally.row_start = tl_history_get_extent (history, row).begin;
      tl_history_foreach (history, row, range, 0, count_turn, &tally);
    }
  return tally.usages;
}

static gboolean
lives_in (const TlThreadInfo *thread, TlRange range)
{
  return thread->identity.birth < range.end &&
         (thread->death == TL_TIME_NONE || thread->death >= range.begin);
}

static void
add_thread (TlTableWriter *table, const TlThreadInfo *thread, Usage usage, const char *host)
{
  const TlThreadIdentity *identity = &thread->identity;

  tl_table_writer_add_int (table, identity->tid);
  tl_table_writer_add_int_unless (table, identity->pid, TL_TID_NONE);
  tl_table_writer_add_int_unless (table, identity->ptid, TL_TID_NONE);
  tl_table_writer_add_text (table, identity->name);
  tl_table_writer_add_int (table, identity->birth == TL_TIME_NONE ? 0 : identity->birth);
  tl_table_writer_add_int_unless (table, identity->birth, TL_TIME_NONE);
  tl_table_writer_add_int (table, (gint64) usage.switches);
  tl_table_writer_add_int (table, usage.cpu_ns);
  tl_table_writer_add_int_unless (table, thread->death, TL_TIME_NONE);
  tl_table_writer_add_text (table, host);
}

static gboolean
run_threads (TlCli *cli, GError **error)
{
  TlModel *model = tl_cli_load_model (cli, error);

  if (model == NULL)
    return FALSE;

  TlKernelTimelines *timelines = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
  gboolean has_hosts = tl_kernel_timelines_get_n_hosts (timelines) > 1;
  const TlColumn columns[] = {
    { "tid", "TID", TL_COLUMN_INTEGER },
    { "pid", "PID", TL_COLUMN_INTEGER },
    { "ptid", "PTID", TL_COLUMN_INTEGER },
    { "name", "Name", TL_COLUMN_TEXT },
    { "birth_ns", NULL, TL_COLUMN_TIME },
    { NULL, "Birth", TL_COLUMN_TIME },
    { "switches", "Switches", TL_COLUMN_INTEGER },
    { "cpu_ns", "CPU time", TL_COLUMN_DURATION },
    { "death_ns", NULL, TL_COLUMN_TIME },
    { "host", has_hosts ? "Host" : NULL, TL_COLUMN_TEXT },
  };
  TlRange range = tl_cli_get_range (cli, model);
  g_autofree Usage *usages =
      tl_cli_has_range (cli) ? measure_range (model, timelines, range) : NULL;
  g_autoptr (TlTableWriter) table = tl_cli_new_table (cli, columns, G_N_ELEMENTS (columns));

  for (TlThreadId id = 1; id <= tl_kernel_timelines_get_n_threads (timelines); id++)
    {
      const TlThreadInfo *thread = tl_kernel_timelines_get_thread (timelines, id);

      if (lives_in (thread, range))
        add_thread (table, thread,
                    usages ? usages[id] : (Usage){ thread->switches, thread->cpu_ns },
                    tl_kernel_timelines_get_host_name (timelines, thread->identity.host));
    }

  if (tl_kernel_timelines_get_n_threads (timelines) == 0)
    tl_cli_warn ("no threads: they need kernel events, which “lttng enable-event --kernel "
                 "'sched_*'” records");
  return TRUE;
}

const TlCliCommand tl_threads_command = {
  .name = "threads",
  .summary = "List the threads, with their switches and CPU time",
  .details = "A TID that the kernel used again has a row for each of its threads, and each CPU\n"
             "has an idle thread with TID 0. birth_ns is 0 if the trace does not show the fork.",
  .run = run_threads,
};
