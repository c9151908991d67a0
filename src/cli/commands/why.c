/* The command that prints a thread's critical path. */
#include "cli/common/cli.h"
#include "state/timelines/timelines.h"
#include "state/waits/critical-path.h"

static int wanted_tid;
static gboolean wants_summary;

static void
add_thread (TlTableWriter *table, TlModel *model, TlThreadId thread, guint depth)
{
  const TlThreadInfo *info = tl_kernel_timelines_get_thread (
      tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES), thread);

  tl_table_writer_add_int (table, info->identity.tid);
  tl_table_writer_add_indented (table, info->identity.name, depth);
}

static void
print_path (TlCli *cli, TlModel *model, GArray *path)
{
  static const TlColumn columns[] = {
    { "start_ns", "Start", TL_COLUMN_TIME },
    { "end_ns", NULL, TL_COLUMN_TIME },
    { "duration_ns", "Duration", TL_COLUMN_DURATION },
    { "tid", "TID", TL_COLUMN_INTEGER },
    { "name", "Thread", TL_COLUMN_TEXT },
    { "depth", NULL, TL_COLUMN_INTEGER },
    { "state", "State", TL_COLUMN_TEXT },
    { "syscall", "System call", TL_COLUMN_TEXT },
    { "function", "Function", TL_COLUMN_TEXT },
  };
  g_autoptr (TlTableWriter) table = tl_cli_new_table (cli, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < path->len && tl_output_drain (tl_cli_get_output (cli)); i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);

      tl_table_writer_add_int (table, segment->range.begin);
      tl_table_writer_add_int (table, segment->range.end);
      tl_table_writer_add_int (table, tl_range_length (segment->range));
      add_thread (table, model, segment->thread, segment->depth);
      tl_table_writer_add_int (table, segment->depth);
      tl_table_writer_add_text (table, tl_path_cause_to_string (segment->cause));
      tl_table_writer_add_text (
          table, tl_string_table_get (tl_model_get_strings (model), segment->syscall));
      tl_table_writer_add_text (table, tl_path_segment_get_function (segment, model));
    }
}

static void
print_summary (TlCli *cli, TlModel *model, GArray *path, TlRange range)
{
  static const TlColumn columns[] = {
    { "tid", "TID", TL_COLUMN_INTEGER },       { "name", "Thread", TL_COLUMN_TEXT },
    { "state", "State", TL_COLUMN_TEXT },      { "duration_ns", "Duration", TL_COLUMN_DURATION },
    { "percent", "Share", TL_COLUMN_PERCENT },
  };
  g_autoptr (TlTableWriter) table = tl_cli_new_table (cli, columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) shares = tl_critical_path_summarize (path);

  for (guint i = 0; i < shares->len; i++)
    for (TlPathCause cause = TL_PATH_RUNNING; cause <= TL_PATH_UNKNOWN; cause++)
      {
        const TlPathShare *share = &g_array_index (shares, TlPathShare, i);

        if (share->time[cause] == 0)
          continue;
        add_thread (table, model, share->thread, 0);
        tl_table_writer_add_text (table, tl_path_cause_to_string (cause));
        tl_table_writer_add_int (table, share->time[cause]);
        tl_table_writer_add_double (table, 100.0 * share->time[cause] / tl_range_length (range));
      }
}

static const TlThreadInfo *
find_thread (TlModel *model, TlTime time)
{
  TlKernelTimelines *timelines = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
  TlThreadId id = TL_THREAD_NONE;

  for (guint host = 0; id == TL_THREAD_NONE && host < tl_kernel_timelines_get_n_hosts (timelines);
       host++)
    id = tl_kernel_timelines_find_thread (timelines, host, wanted_tid, time);

  return tl_kernel_timelines_get_thread (timelines, id);
}

static gboolean
run_why (TlCli *cli, GError **error)
{
  if (wanted_tid <= 0)
    return tl_cli_usage_error (error, "why needs --thread TID");

  TlModel *model = tl_cli_load_model (cli, error);

  if (model == NULL)
    return FALSE;

  TlRange range = tl_cli_get_range (cli, model);
  const TlThreadInfo *thread = find_thread (model, range.begin);

  if (thread == NULL)
    return tl_cli_usage_error (error,
                               "No thread of a kernel trace has the TID %d then; “" TL_CLI_PROGRAM
                               " threads” lists them",
                               wanted_tid);

  TlRange life = tl_history_get_extent (tl_model_get_history (model), thread->row);

  range.begin = range.begin == TL_TIME_MIN ? life.begin : range.begin;
  range.end = range.end == TL_TIME_MAX ? life.end : range.end;
  range = tl_range_intersect (range, tl_model_get_range (model));

  g_autoptr (GArray) path = tl_critical_path_find (model, thread->identity.id, range,
                                                   tl_cli_get_cancellable (cli), error);

  if (path != NULL && wants_summary)
    print_summary (cli, model, path, range);
  else if (path != NULL)
    print_path (cli, model, path);
  return path != NULL;
}

static const GOptionEntry options[] = {
  { "thread", 0, 0, G_OPTION_ARG_INT, &wanted_tid,
    "The thread that has this TID at --begin, or next", "TID" },
  { "summary", 0, 0, G_OPTION_ARG_NONE, &wants_summary, "Add the path up by thread and state" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_why_command = {
  .name = "why",
  .summary = "Print what a thread was really waiting for",
  .details = "While the thread sleeps until another wakes it, the path follows that other thread.\n"
             "The rows tile the range, which is the thread's life unless you give one.",
  .options = options,
  .run = run_why,
};
