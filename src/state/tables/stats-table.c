/* The table that adds up events and time. */
#include "state/tables/arguments.h"
#include "state/tables/cursor.h"
#include "state/tables/stat-tree-table.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct
{
  char *names[TL_STAT_N_LEVELS]; /* The innermost level first. */
  TlStrangerIds ids;
  TlTime birth;
  TlMeasures measures;
  TlTime busy_ns;
  guint host;
} Row;

static const TlTableColumn columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT,
    N_ ("The last level; each outer one has a column named after it"), TL_MEMBER (Row, names[0]) },
  { "tid", N_ ("TID"), TL_COLUMN_ID, N_ ("The thread, when grouping by process"),
    TL_MEMBER (Row, ids.tid) },
  { "pid", NULL, TL_COLUMN_ID, "Its process", TL_MEMBER (Row, ids.pid) },
  { "birth_ns", NULL, TL_COLUMN_TIME, "Its fork; 0 if the trace does not show that",
    TL_MEMBER (Row, birth) },
  TL_MEASURES_COLUMNS (Row, measures, "", "", "cpu_ns",
                       N_ ("Time spent running, with nothing nested on top"), .bars = TL_BARS_NONE),
  { "busy_ns", N_ ("Busy"), TL_COLUMN_DURATION, N_ ("The CPU time that is not idle"),
    TL_MEMBER (Row, busy_ns) },
  { "idle_ns", N_ ("Idle"), TL_COLUMN_DURATION, N_ ("The CPU time with nothing to run"),
    TL_MEMBER (Row, measures.idle_ns) },
  { "unknown_ns", N_ ("Unknown"), TL_COLUMN_DURATION,
    N_ ("Time in which the trace does not show what a CPU did"),
    TL_MEMBER (Row, measures.unknown_ns) },
  { "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The thread's machine"), TL_MEMBER (Row, host) },
  { NULL },
};

static const char *const level_titles[TL_STAT_N_LEVELS] = {
  "Trace", "CPU", "Process", "Function", "Mode", "Submode", "Event",
};

typedef struct
{
  TlStatLevel levels[TL_STAT_N_LEVELS];
  guint n_levels;
  TlStatPath used; /* Only its set of levels counts. */
  TlTally *tally;
  GArray *nodes;
} Report;

static gboolean
parse_levels (TlTableCursor *cursor, Report *report, GError **error)
{
  const char *text = tl_table_cursor_get_text (cursor, "by");
  g_auto (GStrv) words = g_strsplit (text == NULL      ? "event"
                                     : text[0] != '\0' ? text
                                                       : ",",
                                     ",", -1);
  const char *choices[TL_STAT_N_LEVELS + 1] = { NULL };

  for (guint level = 0; level < TL_STAT_N_LEVELS; level++)
    choices[level] = tl_stat_level_to_string (level);

  for (char **word = words; *word != NULL; word++)
    {
      int level = tl_choose ("--by", g_strstrip (*word), choices, error);

      if (level < 0)
        return FALSE;
      if (tl_stat_path_has (&report->used, level))
        return tl_usage_error (error, "--by names “%s” twice", *word);

      tl_stat_path_set (&report->used, level, 0);
      report->levels[report->n_levels++] = level;
    }

  return TRUE;
}

static gboolean
uses (const Report *report, TlStatLevel level)
{
  return tl_stat_path_has (&report->used, level);
}

static void
choose_columns (TlTableCursor *cursor, const Report *report)
{
  static const char *const of_threads[] = { "tid", "pid", "birth_ns", "host" };
  static const char *const of_time[] = { "cpu_ns", "cumulative_ns", "elapsed_ns" };
  static const char *const of_load[] = { "busy_ns", "idle_ns", "unknown_ns" };
  TlStatLevel last = report->levels[report->n_levels - 1];

  for (guint i = 0; i < G_N_ELEMENTS (of_threads); i++)
    tl_table_cursor_keep_if (cursor, of_threads[i], uses (report, TL_STAT_PROCESS));
  for (guint i = 0; i < G_N_ELEMENTS (of_time); i++)
    tl_table_cursor_show_if (cursor, of_time[i], !uses (report, TL_STAT_EVENT));
  for (guint i = 0; i < G_N_ELEMENTS (of_load); i++)
    tl_table_cursor_show_if (cursor, of_load[i],
                             !uses (report, TL_STAT_EVENT) && last == TL_STAT_CPU);

  tl_table_cursor_get_column (cursor, 0)->title = level_titles[last];
  for (guint i = 1; i < report->n_levels; i++)
    {
      TlStatLevel level = report->levels[report->n_levels - 1 - i];
      TlTableColumn column = columns[0];

      column.key = tl_stat_level_to_string (level);
      column.title = level_titles[level];
      column.offset += i * sizeof (char *);
      g_array_prepend_val (cursor->columns, column);
    }
}

static const TlStatNode *
get_node (const Report *report, guint index)
{
  return &g_array_index (report->nodes, TlStatNode, index);
}

static Row
make_row (const Report *report, const TlStatNode *node)
{
  Row row = { .measures = node->measures,
              .busy_ns = node->measures.cpu_ns - node->measures.idle_ns };

  for (guint i = 0; node->depth > 0; node = get_node (report, node->parent))
    {
      TlThreadIdentity identity = { 0 };

      row.names[i++] = tl_tally_dup_name (report->tally, node->level, node->value);
      if (node->level != TL_STAT_PROCESS)
        continue;

      tl_tally_identify (report->tally, node->value, &identity);
      row.ids = tl_tally_get_ids (report->tally, node->value);
      row.birth = identity.birth == TL_TIME_NONE ? 0 : identity.birth;
      row.host = node->value == TL_THREAD_NONE ? TL_HOST_ANY : identity.host;
    }
  return row;
}

static void
clear_row (gpointer row)
{
  for (guint i = 0; i < TL_STAT_N_LEVELS; i++)
    g_free (((Row *) row)->names[i]);
}

/* Orders rows by their outermost groups first. Traces and CPUs go by number, the rest by size. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const TlStatNode *first = *(const TlStatNode *const *) a;
  const TlStatNode *second = *(const TlStatNode *const *) b;

  while (first->parent != second->parent)
    {
      first = get_node (data, first->parent);
      second = get_node (data, second->parent);
    }

  if (first->level != TL_STAT_TRACE && first->level != TL_STAT_CPU)
    {
      if (first->measures.cpu_ns != second->measures.cpu_ns)
        return COMPARE (second->measures.cpu_ns, first->measures.cpu_ns);
      if (first->measures.events != second->measures.events)
        return COMPARE (second->measures.events, first->measures.events);
    }

  return COMPARE (first->value, second->value);
}

static void
warn_of_no_calls (TlTableCursor *cursor, const Report *report)
{
  if (report->used.levels & ~TL_STAT_FUNCTION_LEVELS)
    tl_table_cursor_warn (
        cursor,
        "no function calls with a kernel trace beside them, which it takes to split them by "
        "CPU, mode or event: “tracelight-cli record --preset all” records both");
  else
    tl_table_cursor_warn (
        cursor, "no function calls: “tracelight-cli record --preset functions” records them");
}

static GArray *
list_stats (TlTableCursor *cursor, GError **error)
{
  Report report = { 0 };
  g_autoptr (TlTally) tally =
      parse_levels (cursor, &report, error)
          ? tl_tally_new (cursor->model, cursor->range, cursor->cancellable, error)
          : NULL;
  g_autoptr (GArray) nodes = tally ? tl_tally_group (tally, NULL, report.levels, report.n_levels,
                                                     cursor->cancellable, error)
                                   : NULL;

  if (nodes == NULL)
    return NULL;

  g_autoptr (GPtrArray) leaves = g_ptr_array_new ();
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  report.tally = tally;
  report.nodes = nodes;
  for (guint i = 0; i < nodes->len; i++)
    if (get_node (&report, i)->depth == report.n_levels)
      g_ptr_array_add (leaves, (gpointer) get_node (&report, i));
  g_ptr_array_sort_with_data (leaves, compare_rows, &report);

  g_array_set_clear_func (rows, clear_row);
  g_array_set_size (rows, leaves->len);
  for (guint i = 0; i < leaves->len; i++)
    g_array_index (rows, Row, i) = make_row (&report, leaves->pdata[i]);

  choose_columns (cursor, &report);
  if (rows->len == 0 && uses (&report, TL_STAT_FUNCTION))
    warn_of_no_calls (cursor, &report);
  return rows;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  if (tl_table_cursor_get_number (cursor, "tree") && tl_table_cursor_get_text (cursor, "by"))
    return tl_usage_error (error, "--tree has levels of its own, so it does not go with --by");
  return parse_levels (cursor, &(Report){ 0 }, error);
}

static const TlTableParameter parameters[] = {
  { "by", TL_PARAMETER_TEXT,
    "Group by event (the default), cpu, process, mode, submode, function or trace; commas nest",
    "LEVELS" },
  { "tree", TL_PARAMETER_FLAG, "Print the window's tree: the whole trace, beside any range",
    .variant = &tl_stat_tree_table },
  { NULL },
};

const TlTableDef tl_stats_table = {
  .name = "stats",
  .summary = "Add up events and time by event type, CPU, process, mode or function",
  .details = "Example: tracelight-cli stats --by process,submode --begin +1s --end +2s TRACE",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_stats,
};
