/* The tables of a thread's critical path, and of its two summaries. */
#include "state/tables/why-table.h"

#include "core/text/time-format.h"
#include "state/analyses/timelines/names.h"
#include "state/tables/arguments.h"
#include "state/tables/cursor.h"

#define INDENT 2

/* Finding the path */

/* Whether --begin falls in the life of the first of @threads, and all are of one host. */
static gboolean
is_first_meant (GPtrArray *threads, TlRange range)
{
  const TlThreadInfo *first = threads->pdata[0];

  for (guint i = 1; i < threads->len; i++)
    if (((const TlThreadInfo *) threads->pdata[i])->identity.host != first->identity.host)
      return FALSE;
  return range.begin != TL_TIME_MIN &&
         tl_range_contains (tl_thread_info_get_life (first), range.begin);
}

static const TlThreadInfo *
find_thread (TlTableCursor *cursor, GError **error)
{
  int tid = tl_table_cursor_get_number (cursor, "thread");
  guint host;

  if (!tl_table_cursor_find_host (cursor, &host, error))
    return NULL;

  g_autoptr (GPtrArray) threads =
      tl_catalog_list_holders (cursor->catalog, host, tid, cursor->range);
  g_autofree char *choices = tl_model_tell_threads_apart (cursor->model, threads);

  if (threads->len == 0)
    tl_usage_error (
        error,
        "No thread of a kernel trace has the TID %d then; “tracelight-cli threads” lists them",
        tid);
  else if (threads->len > 1 && !is_first_meant (threads, cursor->range))
    tl_usage_error (error, "%u threads have the TID %d. Choose %s", threads->len, tid, choices);
  else
    {
      if (threads->len > 1)
        tl_table_cursor_warn (
            cursor, "%u threads have the TID %d in turn, and this is the first. Choose %s",
            threads->len, tid, choices);
      return threads->pdata[0];
    }
  return NULL;
}

/* Sets @lived to the range that the path covers. */
static GArray *
find_path (TlTableCursor *cursor, TlRange *lived, GError **error)
{
  const TlThreadInfo *thread = find_thread (cursor, error);
  TlRange asked = cursor->range;
  TlRange recorded = tl_range_intersect (asked, tl_model_get_range (cursor->model));

  if (thread == NULL)
    return NULL;

  *lived = tl_critical_path_limit_range (cursor->model, thread->identity.id, asked);
  if ((asked.begin != TL_TIME_MIN && recorded.begin < lived->begin) ||
      (asked.end != TL_TIME_MAX && recorded.end > lived->end))
    {
      g_autofree char *duration = tl_duration_format (tl_range_length (*lived));

      tl_table_cursor_warn (cursor,
                            "thread %d lives for only %s of the range, and the path covers that",
                            thread->identity.tid, duration);
    }
  return tl_critical_path_find (cursor->model, thread->identity.id, *lived, cursor->cancellable,
                                error);
}

/* The summaries */

const char tl_path_cause_titles[][32] = {
  [TL_PATH_RUNNING] = N_ ("Running"),
  [TL_PATH_WAIT_CPU] = N_ ("Waiting for a CPU"),
  [TL_PATH_TIMER] = N_ ("Asleep on a timer"),
  [TL_PATH_DISK] = N_ ("Waiting for the disk"),
  [TL_PATH_NETWORK] = N_ ("Waiting for the network"),
  [TL_PATH_INTERRUPT] = N_ ("Waiting for an interrupt"),
  [TL_PATH_UNKNOWN] = N_ ("Unknown"),
};

/* The path's time in one thread, in one state, or in both. */
typedef struct
{
  TlNesting nesting;
  const char *name;
  const char *state;
  TlTime duration;
  double percent;
  TlRange longest;   /* Its longest step. */
  TlThreadId thread; /* Of that step. */
} Share;

#define SHARE(member) TL_MEMBER (Share, member)

static const TlTableColumn summary_columns[] = {
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("A thread on the path"), SHARE (thread) },
  { "name", N_ ("Thread"), TL_COLUMN_THREAD_NAME, N_ ("Its name"), SHARE (thread) },
  { "state", N_ ("State"), TL_COLUMN_TEXT, N_ ("Running, or what it waits for"), SHARE (state) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("Its time on the path in that state"),
    SHARE (duration) },
  { "percent", N_ ("Share"), TL_COLUMN_PERCENT, N_ ("Of the whole path"), SHARE (percent) },
  TL_HOST_COLUMN,
  { NULL },
};

static const TlTableColumn tree_columns[] = {
  { "name", N_ ("Where the time went"), TL_COLUMN_TEXT, N_ ("A thread, or a state"), SHARE (name) },
  { "depth", NULL, TL_COLUMN_INTEGER, "2 for a state of the thread above it, and otherwise 1",
    SHARE (nesting.depth) },
  { "state", NULL, TL_COLUMN_TEXT, "Empty in a thread's own row", SHARE (state) },
  { "duration_ns", N_ ("Time"), TL_COLUMN_DURATION, N_ ("Its time on the path"), SHARE (duration) },
  { "percent", N_ ("Share"), TL_COLUMN_PERCENT, N_ ("Of the whole path"), SHARE (percent) },
  { "start_ns", NULL, TL_COLUMN_TIME, "When its longest step begins", SHARE (longest.begin) },
  { "end_ns", NULL, TL_COLUMN_TIME, "When that step ends", SHARE (longest.end) },
  { "tid", NULL, TL_COLUMN_THREAD, "The thread of that step", SHARE (thread) },
  { "host", NULL, TL_COLUMN_HOST, "The machine" },
  { NULL },
};

static void
add_time (Share *sum, const TlPathShare *thread, TlPathCause cause, TlTime whole)
{
  sum->duration += thread->time[cause];
  sum->percent = 100.0 * (double) sum->duration / (double) whole;
  if (tl_range_length (thread->longest[cause]) > tl_range_length (sum->longest))
    {
      sum->longest = thread->longest[cause];
      sum->thread = thread->thread;
    }
}

/* Appends a row for each state that @threads were in. */
static void
append_states (GArray *rows, TlNesting parent, const TlPathShare *threads, guint n_threads,
               TlTime whole)
{
  for (TlPathCause cause = TL_PATH_RUNNING; cause <= TL_PATH_UNKNOWN; cause++)
    {
      Share row = { tl_nesting_below (&parent, cause, 0), _ (tl_path_cause_titles[cause]),
                    tl_path_cause_to_string (cause) };

      for (guint i = 0; i < n_threads; i++)
        add_time (&row, &threads[i], cause, whole);
      if (row.duration > 0)
        g_array_append_val (rows, row);
    }
}

GArray *
tl_why_tree_table_list (TlModel *model, GArray *path)
{
  const TlTableRowFlags heading = TL_TABLE_ROW_HEADING | TL_TABLE_ROW_EXPANDED;
  Share by_thread = { tl_nesting_below (NULL, 0, heading), _ ("By thread") };
  Share by_cause = { tl_nesting_below (NULL, 1, heading), _ ("By cause") };
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GArray) summary = tl_critical_path_summarize (path);
  const TlPathShare *threads = (const TlPathShare *) summary->data;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Share));
  TlTime whole = 0;

  for (guint i = 0; i < summary->len; i++)
    whole += threads[i].total;

  g_array_append_val (rows, by_thread);
  for (guint i = 0; i < summary->len; i++)
    {
      g_autofree char *name = tl_catalog_dup_thread_name (catalog, threads[i].thread);
      Share row = {
        tl_nesting_below (&by_thread.nesting, threads[i].thread, TL_TABLE_ROW_EXPANDED),
        tl_string_table_get (catalog->strings, tl_string_table_intern (catalog->strings, name, -1)),
      };

      for (TlPathCause cause = TL_PATH_RUNNING; cause <= TL_PATH_UNKNOWN; cause++)
        add_time (&row, &threads[i], cause, whole);
      g_array_append_val (rows, row);
      append_states (rows, row.nesting, &threads[i], 1, whole);
    }
  g_array_append_val (rows, by_cause);
  append_states (rows, by_cause.nesting, threads, summary->len, whole);
  return rows;
}

static GArray *
list_tree (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) path = find_path (cursor, &(TlRange){ 0 }, error);

  return path ? tl_why_tree_table_list (cursor->model, path) : NULL;
}

static GArray *
list_summary (TlTableCursor *cursor, GError **error)
{
  TlRange range;
  g_autoptr (GArray) path = find_path (cursor, &range, error);

  if (path == NULL)
    return NULL;

  g_autoptr (GArray) threads = tl_critical_path_summarize (path);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Share));

  for (guint i = 0; i < threads->len; i++)
    append_states (rows, (TlNesting){ 0 }, &g_array_index (threads, TlPathShare, i), 1,
                   tl_range_length (range));
  return rows;
}

static const TlTableDef summary_table = { "why-summary", .columns = summary_columns,
                                          .list = list_summary };

const TlTableDef tl_why_tree_table = { "why-tree", .columns = tree_columns, .is_nested = TRUE,
                                       .list = list_tree };

/* The path */

typedef struct
{
  TlPathSegment segment;
  const char *state;
  const char *function;
  char name[TL_COMM_SIZE + 1];
} Step;

static char *
indent_name (gconstpointer row)
{
  const Step *step = row;

  return g_strdup_printf ("%*s%s", (int) step->segment.depth * INDENT, "", step->name);
}

static const TlTableColumn columns[] = {
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("When this step of the path begins"),
    TL_MEMBER (Step, segment.range.begin) },
  { "end_ns", NULL, TL_COLUMN_TIME, "When the next begins", TL_MEMBER (Step, segment.range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From start to end"),
    TL_MEMBER (Step, segment.range) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread that the path is on"),
    TL_MEMBER (Step, segment.thread) },
  { "name", N_ ("Thread"), TL_COLUMN_THREAD_NAME, N_ ("Its name"), TL_MEMBER (Step, segment.thread),
    .format = indent_name },
  { "depth", NULL, TL_COLUMN_INTEGER, "How many threads wait behind it",
    TL_MEMBER (Step, segment.depth) },
  { "state", N_ ("State"), TL_COLUMN_TEXT, N_ ("Running, or what it waits for"),
    TL_MEMBER (Step, state) },
  { "syscall", N_ ("System call"), TL_COLUMN_TEXT, N_ ("The system call that it is in"),
    TL_MEMBER (Step, segment.syscall) },
  { "function", N_ ("Function"), TL_COLUMN_TEXT, N_ ("Its innermost traced function"),
    TL_MEMBER (Step, function) },
  TL_HOST_COLUMN,
  { NULL },
};

static GArray *
list_steps (TlTableCursor *cursor, GError **error)
{
  TlRange range;
  g_autoptr (GArray) path = find_path (cursor, &range, error);

  if (path == NULL)
    return NULL;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (cursor->model);
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (Step), path->len);

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);
      const TlThreadInfo *thread = tl_catalog_get_thread (catalog, segment->thread);
      Step step = { *segment, tl_path_cause_to_string (segment->cause),
                    tl_path_segment_get_function (segment, cursor->model) };

      g_strlcpy (step.name, thread ? thread->identity.name : "", sizeof step.name);
      g_array_append_val (rows, step);
    }
  return rows;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  if (tl_table_cursor_get_number (cursor, "summary") && tl_table_cursor_get_number (cursor, "tree"))
    return tl_usage_error (error, "--summary does not go with --tree");
  return tl_table_cursor_get_number (cursor, "thread") > 0 ||
         tl_usage_error (error, "why needs --thread TID");
}

static const TlTableParameter parameters[] = {
  { "thread", TL_PARAMETER_INTEGER, "The thread that has this TID in the range", "TID" },
  TL_HOST_PARAMETER,
  { "summary", TL_PARAMETER_FLAG, "Add the path up by thread and state",
    .variant = &summary_table },
  { "tree", TL_PARAMETER_FLAG, "Add it up as the window does: by thread, and by state",
    .variant = &tl_why_tree_table },
  { NULL },
};

const TlTableDef tl_why_table = {
  .name = "why",
  .summary = "Print what a thread was really waiting for",
  .details = "While the thread sleeps until another wakes it, the path follows that other thread.\n"
             "The rows tile the thread's life, or as much of it as is in the range.",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_steps,
};
