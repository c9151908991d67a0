/* The tables of how long system calls, waits, handlers and spans take: in groups, or case by case.
 */
#include "state/tables/latency-table.h"
#include "core/trace/excerpt.h"

#include "state/analyses/timelines/names.h"
#include "state/rules/dialect.h"
#include "state/tables/arguments.h"
#include "state/tables/span-arguments.h"

/* Those of the sources of spans follow the ones in kernel_kinds. */
static const char *const kind_words[] = {
  "syscall", "sched", "irq", "hardirq", "softirq", "span", "function",
#define TL_SPAN_SOURCE(name) #name,
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
  NULL,
};

typedef struct
{
  TlLatencyKind kinds;
  const char *enabled_by; /* For “lttng enable-event --kernel”. */
} Kind;

static const Kind kernel_kinds[] = {
  { TL_LATENCY_SYSCALL, "--syscall --all" },
  { TL_LATENCY_SCHED, "'sched_*'" },
  { TL_LATENCY_HANDLERS, "'irq_*'" },
  { TL_LATENCY_IRQ, "'irq_handler_*'" },
  { TL_LATENCY_SOFTIRQ, "'irq_softirq_*'" },
  { TL_LATENCY_SPAN },
  { TL_LATENCY_FUNCTION },
};

static Kind
get_kind (guint word)
{
  if (word < G_N_ELEMENTS (kernel_kinds))
    return kernel_kinds[word];

  const TlSpanSource *source = tl_span_sources[word - G_N_ELEMENTS (kernel_kinds)];

  return (Kind){ tl_latency_kind_of_spans (source), source->enabled_by };
}

static const char *const grouping_words[] = { "name", "thread", "name,thread", "thread,name",
                                              NULL };
static const TlLatencyGrouping groupings[] = {
  TL_LATENCY_BY_NAME,
  TL_LATENCY_BY_THREAD,
  TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD,
  TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD,
};

static Kind
get_chosen_kind (TlTableCursor *cursor)
{
  return get_kind (tl_table_cursor_get_number (cursor, "kind"));
}

static TlLatencies *
measure_user_spans (TlTableCursor *cursor, GError **error)
{
  const TlSpanSource *source = tl_span_arguments_get_source (cursor, error);

  if (source == NULL || !tl_span_arguments_warn_of_unmatched (cursor, source, error))
    return NULL;
  return tl_latencies_new_for_spans (cursor->model, source, TL_TRACK_ANY, cursor->range,
                                     cursor->cancellable, error);
}

/* Sets @thread to the one that --thread names, or to 0 without that. */
static gboolean
find_thread (TlTableCursor *cursor, TlThreadId *thread, GError **error)
{
  int tid = tl_table_cursor_get_number (cursor, "thread");
  guint host;

  if (tl_table_cursor_get_text (cursor, "thread") == NULL)
    return TRUE;
  if (!tl_table_cursor_find_host (cursor, &host, error))
    return FALSE;

  g_autoptr (GPtrArray) holders =
      tl_catalog_list_holders (cursor->catalog, host, tid, cursor->range);
  g_autofree char *choices = tl_model_tell_threads_apart (cursor->model, holders);

  if (holders->len > 1)
    return tl_usage_error (error, "%u threads have the TID %d. Choose %s", holders->len, tid,
                           choices);

  *thread = holders->len > 0 ? ((const TlThreadInfo *) holders->pdata[0])->identity.id
                             : tl_latency_find_task (cursor->catalog, host, tid);
  return *thread != TL_THREAD_NONE ||
         tl_usage_error (error,
                         "No single thread of a kernel or function trace has the TID %d then; "
                         "“--by thread” lists them",
                         tid);
}

/* Returns: the longest TlLatencyCases if --longest is given, and otherwise the TlLatencyGroups. */
static GArray *
find (TlTableCursor *cursor, TlLatencyGrouping grouping, GError **error)
{
  const char *name = tl_table_cursor_get_text (cursor, "name");
  int n_longest = tl_table_cursor_get_number (cursor, "longest");
  Kind kind = get_chosen_kind (cursor);
  TlLatencyFilter filter = {
    .name = name ? tl_string_table_intern (cursor->catalog->strings, name, -1) : 0
  };

  if (!find_thread (cursor, &filter.thread, error))
    return NULL;

  g_autoptr (TlLatencies) latencies =
      kind.kinds == TL_LATENCY_SPAN
          ? measure_user_spans (cursor, error)
          : tl_latencies_new (cursor->model, kind.kinds, cursor->range, cursor->cancellable, error);

  if (latencies == NULL)
    return NULL;

  GArray *found =
      n_longest > 0
          ? tl_latencies_find_longest (latencies, &filter, n_longest, cursor->cancellable, error)
          : tl_latencies_group (latencies, &filter, grouping, cursor->cancellable, error);
  gboolean is_whole = cursor->range.begin == TL_TIME_MIN && cursor->range.end == TL_TIME_MAX &&
                      !tl_traceset_is_one_excerpt (tl_model_get_traceset (cursor->model));

  if (found == NULL || found->len > 0 || name != NULL || filter.thread != 0 || !is_whole)
    return found;

  if (kind.kinds == TL_LATENCY_FUNCTION)
    tl_table_cursor_warn (cursor, "no function calls were recorded from entry to return");
  else if (kind.enabled_by != NULL)
    tl_table_cursor_warn (cursor,
                          "no %s latencies: “lttng enable-event --kernel %s” records their events",
                          kind_words[tl_table_cursor_get_number (cursor, "kind")], kind.enabled_by);
  return found;
}

/* Single cases */

char *
tl_latency_case_format_result (const TlLatencyCase *self)
{
  const char *error = tl_latency_case_get_error (self);

  if (error != NULL)
    return g_strdup_printf ("%" G_GINT64_FORMAT " (%s)", self->result, error);
  if (self->kind != TL_LATENCY_SYSCALL)
    return NULL;

  /* So large a result is an address, as from mmap(). */
  if (self->result > G_MAXUINT32 || self->result < G_MININT32)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->result);
  return g_strdup_printf ("%" G_GINT64_FORMAT, self->result);
}

static char *
label_result (TlTableCursor *cursor)
{
  char *result = tl_latency_case_format_result (cursor->row);

  return result ? result : g_strdup ("");
}

/* The window lists IRQs and softirqs together, without a column for the kind. */
static char *
label_softirq (TlTableCursor *cursor, const TlLatencyCase *latency)
{
  if (latency->kind != TL_LATENCY_SOFTIRQ)
    return NULL;
  return g_strdup_printf (_ ("%s (softirq)"),
                          tl_string_table_get (cursor->catalog->strings, latency->name));
}

static char *
label_case (TlTableCursor *cursor)
{
  return label_softirq (cursor, cursor->row);
}

static char *
format_priority (gint64 priority)
{
  return priority != TL_ID_NONE ? tl_priority_describe ((int) priority) : NULL;
}

static char *
format_case_priority (gconstpointer row)
{
  return format_priority (((const TlLatencyCaseRow *) row)->thread.priority);
}

#define CASE(member) TL_MEMBER (TlLatencyCaseRow, member)

static const TlTableColumn case_columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT,
    N_ ("The call, the handler, the span, or the thread that waits"), CASE (latency.name),
    .label = label_case, .sample = "rt_sigtimedwait" },
  { "kind", NULL, TL_COLUMN_TEXT, "As in --kind", CASE (kind) },
  { "thread", N_ ("Thread"), TL_COLUMN_THREAD_NAME, N_ ("The thread's name"), CASE (thread.id),
    .stand_in = G_STRUCT_OFFSET (TlLatencyCaseRow, thread.name), .sample = "lttng-consumerd",
    .gives_way = TRUE },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread that called, waited or was interrupted"),
    CASE (thread.id), .stand_in = G_STRUCT_OFFSET (TlLatencyCaseRow, thread.tid),
    .gives_way = TRUE },
  { "priority", N_ ("Priority"), TL_COLUMN_ID,
    N_ ("Its priority at the end. As a number, 20 is nice 0, and real time is negative"),
    CASE (thread.priority), .format = format_case_priority, .sample = "real time 99",
    .gives_way = TRUE },
  { "cpu", N_ ("CPU"), TL_COLUMN_CPU, N_ ("Where it ended"), CASE (latency.cpu) },
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("When it began"), CASE (latency.range.begin),
    .gives_way = TRUE },
  { "end_ns", NULL, TL_COLUMN_TIME, "When it ended", CASE (latency.range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From start to end"),
    CASE (latency.range), .bars = TL_BARS_OF_LARGEST },
  { "ret", N_ ("Result"), TL_COLUMN_INTEGER, N_ ("What it returned, if its kind can fail"),
    CASE (latency.result), .label = label_result, .sample = "-11 (EAGAIN)", .gives_way = TRUE },
  { "errno", N_ ("Error"), TL_COLUMN_TEXT, N_ ("The name of the error"), CASE (error),
    .gives_way = TRUE },
  TL_HOST_COLUMN,
  { NULL },
};

GArray *
tl_latency_table_list_cases (TlModel *model, GArray *cases)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlLatencyCaseRow));

  for (guint i = 0; i < cases->len; i++)
    {
      const TlLatencyCase *latency = &g_array_index (cases, TlLatencyCase, i);
      TlLatencyCaseRow row = { *latency, tl_latency_kind_to_string (latency->kind),
                               tl_latency_case_get_error (latency),
                               tl_latency_case_describe_thread (latency, catalog) };

      g_array_append_val (rows, row);
    }
  return rows;
}

static GArray *
list_cases (TlTableCursor *cursor, GError **error)
{
  TlLatencyKind kinds = get_chosen_kind (cursor).kinds;
  g_autoptr (GArray) cases = find (cursor, TL_LATENCY_TOGETHER, error);

  tl_table_cursor_show_if (cursor, "thread", kinds != TL_LATENCY_SCHED);
  tl_table_cursor_show_if (cursor, "priority", tl_model_has_cpus (cursor->model));
  tl_table_cursor_keep_if (cursor, "ret", tl_latency_kind_can_fail (kinds));
  tl_table_cursor_keep_if (cursor, "errno", tl_latency_kind_can_fail (kinds));
  return cases ? tl_latency_table_list_cases (cursor->model, cases) : NULL;
}

const TlTableDef tl_latency_case_table = { "latency-cases", .columns = case_columns,
                                           .list = list_cases };

/* Groups */

static char *
label_group (TlTableCursor *cursor)
{
  const TlLatencyGroupRow *row = cursor->row;
  const TlThreadInfo *thread = tl_catalog_get_thread (cursor->catalog, row->thread.id);

  if (row->nesting.flags & TL_TABLE_ROW_TOTAL)
    return g_strdup (_ ("All"));
  if (row->kind != NULL)
    return label_softirq (cursor, &row->group.longest);
  return thread ? tl_catalog_dup_name_on_host (cursor->catalog, thread->identity.name,
                                               thread->identity.host)
                : NULL;
}

static char *
format_group_priority (gconstpointer row)
{
  TlPriorities priorities = ((const TlLatencyGroupRow *) row)->priorities;
  g_autofree char *highest = format_priority (priorities.highest);

  if (highest == NULL || priorities.highest == priorities.lowest)
    return g_steal_pointer (&highest);
  return g_strdup_printf (_ ("up to %s"), highest);
}

#define GROUP(member) TL_MEMBER (TlLatencyGroupRow, member)

static const TlTableColumn group_columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT,
    N_ ("The cases' name; when grouping by thread alone, the thread's"), GROUP (name),
    .label = label_group, .sample = "rt_sigtimedwait" },
  { "kind", N_ ("Kind"), TL_COLUMN_TEXT, N_ ("Their kind, when grouping by name"), GROUP (kind) },
  { "thread", N_ ("Thread"), TL_COLUMN_THREAD_NAME,
    N_ ("The thread's name, when grouping by thread"), GROUP (thread.id),
    .stand_in = G_STRUCT_OFFSET (TlLatencyGroupRow, thread.name) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread"), GROUP (thread.id),
    .stand_in = G_STRUCT_OFFSET (TlLatencyGroupRow, thread.tid) },
  { "priority", N_ ("Priority"), TL_COLUMN_ID,
    N_ ("The highest in the trace. As a number, 20 is nice 0, and real time is negative"),
    GROUP (priorities.highest), .format = format_group_priority, .sample = "up to real time 99" },
  { "count", N_ ("Count"), TL_COLUMN_INTEGER, N_ ("How many ended"), GROUP (group.count),
    .bars = TL_BARS_OF_SUM, .sample = "0,000,000" },
  TL_DURATION_COLUMNS (TlLatencyGroupRow, group),
  { "total_ns", N_ ("Total"), TL_COLUMN_DURATION, N_ ("The sum of the durations"),
    GROUP (group.total), .bars = TL_BARS_OF_SUM },
  { "errors", N_ ("Errors"), TL_COLUMN_INTEGER, N_ ("How many returned an error"),
    GROUP (group.failures), .sample = "000,000" },
  { "max_start_ns", NULL, TL_COLUMN_TIME, "When the longest began",
    GROUP (group.longest.range.begin) },
  TL_HOST_COLUMN,
  { NULL },
};

/* @parent is NULL for a top row. */
static TlLatencyGroupRow
make_row (const TlCatalog *catalog, const TlLatencyGroup *group, TlLatencyGrouping grouping,
          const TlNesting *parent)
{
  const TlLatencyCase *member = &group->longest;
  TlCaseThread thread = tl_latency_case_describe_thread (member, catalog);
  TlLatencyGroupRow row = { .group = *group,
                            .thread = { .tid = TL_ID_NONE, }, .priorities = TL_PRIORITIES_NONE,
                            .is_of_thread = (grouping & TL_LATENCY_BY_THREAD) != 0 };

  row.group.histogram = (TlHistogram){ 0 };
  if (row.is_of_thread)
    {
      row.thread = thread;
      tl_priorities_add (&row.priorities, catalog, thread.id);
      row.name = tl_string_table_intern (catalog->strings,
                                         thread.name ? thread.name : _ ("(unknown)"), -1);
    }
  if (grouping & TL_LATENCY_BY_NAME)
    {
      row.name = member->name;
      row.kind = tl_latency_kind_to_string (member->kind);
    }

  guint64 id = row.kind ? (guint64) row.name << 32 | member->kind : row.name;
  guint64 owner = row.is_of_thread ? member->thread : 0;

  row.nesting = tl_nesting_below (parent, id ^ owner << 40, 0);
  return row;
}

static GArray *
group_rows_new (const TlCatalog *catalog, const TlLatencyGroup *all)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlLatencyGroupRow));

  if (all != NULL)
    {
      TlLatencyGroupRow row = make_row (catalog, all, TL_LATENCY_TOGETHER, NULL);

      row.nesting = tl_nesting_below (NULL, G_MAXUINT64, TL_TABLE_ROW_TOTAL);
      g_array_append_val (rows, row);
    }
  return rows;
}

/* Waits for a CPU are named after their threads, and several threads can have one name. */
static void
add_priorities_by_name (GArray *rows, const TlCatalog *catalog)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < rows->len; i++)
    {
      TlLatencyGroupRow *row = &g_array_index (rows, TlLatencyGroupRow, i);

      if (row->kind != NULL && !row->is_of_thread && row->group.longest.kind == TL_LATENCY_SCHED)
        g_hash_table_insert (by_name, (gpointer) tl_string_table_get (catalog->strings, row->name),
                             &row->priorities);
    }

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      TlPriorities *priorities = g_hash_table_lookup (by_name, catalog->threads[id].identity.name);

      if (priorities != NULL)
        tl_priorities_add (priorities, catalog, id);
    }
}

GArray *
tl_latency_table_list_groups (TlModel *model, const TlLatencyGroup *all, GArray *groups,
                              TlLatencyGrouping grouping)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  GArray *rows = group_rows_new (catalog, all);

  for (guint i = 0; i < groups->len; i++)
    {
      TlLatencyGroupRow row =
          make_row (catalog, &g_array_index (groups, TlLatencyGroup, i), grouping, NULL);

      g_array_append_val (rows, row);
    }
  add_priorities_by_name (rows, catalog);
  return rows;
}

GArray *
tl_latency_table_list_tree (TlModel *model, const TlLatencyGroup *all, GArray *threads,
                            GArray *names)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GHashTable) by_thread = g_hash_table_new (NULL, NULL);
  GArray *rows = group_rows_new (catalog, all);

  for (guint i = names->len; i-- > 0;)
    {
      TlLatencyGroup *group = &g_array_index (names, TlLatencyGroup, i);
      gpointer key = GUINT_TO_POINTER (group->longest.thread);

      g_hash_table_insert (by_thread, key,
                           g_slist_prepend (g_hash_table_lookup (by_thread, key), group));
    }

  for (guint i = 0; i < threads->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (threads, TlLatencyGroup, i);
      TlLatencyGroupRow parent = make_row (catalog, group, TL_LATENCY_BY_THREAD, NULL);
      g_autoptr (GSList) children =
          g_hash_table_lookup (by_thread, GUINT_TO_POINTER (group->longest.thread));

      g_array_append_val (rows, parent);
      for (const GSList *child = children; child != NULL; child = child->next)
        {
          TlLatencyGroupRow row = make_row (
              catalog, child->data, TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD, &parent.nesting);

          g_array_append_val (rows, row);
        }
    }
  return rows;
}

static GArray *
list_groups (TlTableCursor *cursor, GError **error)
{
  TlLatencyKind kinds = get_chosen_kind (cursor).kinds;
  TlLatencyGrouping grouping = groupings[tl_table_cursor_get_number (cursor, "by")];
  gboolean by_name = (grouping & TL_LATENCY_BY_NAME) != 0;
  gboolean by_thread = (grouping & TL_LATENCY_BY_THREAD) != 0;
  g_autoptr (GArray) groups = find (cursor, grouping, error);

  if (!by_name)
    tl_table_cursor_get_column (cursor, 0)->title = N_ ("Thread");
  tl_table_cursor_keep_if (cursor, "kind", by_name);
  tl_table_cursor_keep_if (cursor, "thread", by_thread);
  tl_table_cursor_keep_if (cursor, "tid", by_thread);
  tl_table_cursor_keep_if (cursor, "priority", by_thread || kinds == TL_LATENCY_SCHED);
  tl_table_cursor_show_if (cursor, "priority", tl_model_has_cpus (cursor->model));
  tl_table_cursor_keep_if (cursor, "host", by_thread);
  tl_table_cursor_show_if (cursor, "kind", kinds == TL_LATENCY_HANDLERS);
  tl_table_cursor_show_if (cursor, "thread", by_name);
  tl_table_cursor_show_if (cursor, "errors", tl_latency_kind_can_fail (kinds));
  return groups ? tl_latency_table_list_groups (cursor->model, NULL, groups, grouping) : NULL;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  int n_longest = tl_table_cursor_get_number (cursor, "longest");

  if (n_longest < 0)
    return tl_usage_error (error, "--longest needs a number of cases, not %d", n_longest);
  if (n_longest > 0 && tl_table_cursor_get_text (cursor, "by") != NULL)
    return tl_usage_error (error, "--longest lists single cases, so it does not go with --by");
  if (tl_table_cursor_get_text (cursor, "host") && !tl_table_cursor_get_text (cursor, "thread"))
    return tl_usage_error (error, "--host tells whose TID is meant, so it needs --thread");
  if (get_chosen_kind (cursor).kinds != TL_LATENCY_SPAN && tl_span_arguments_are_given (cursor))
    return tl_usage_error (error, "the options that choose spans need --kind span");
  return tl_span_arguments_check (cursor, error);
}

static const TlTableParameter parameters[] = {
  { "kind", TL_PARAMETER_CHOICE,
    "syscall (the default), sched, irq (which is hardirq and softirq), span, function"
#define TL_SPAN_SOURCE(name) ", " #name
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
    ,
    "KIND", kind_words },
  { "by", TL_PARAMETER_CHOICE, "Group by name (the default), thread or name,thread", "GROUP",
    grouping_words },
  { "name", TL_PARAMETER_TEXT, "Only the cases of that name, such as read", "NAME" },
  { "thread", TL_PARAMETER_INTEGER, "Only the cases of the thread that has this TID", "TID" },
  TL_HOST_PARAMETER,
  { "longest", TL_PARAMETER_INTEGER, "List the N longest cases instead", "N",
    .variant = &tl_latency_case_table },
  TL_SPAN_PARAMETERS,
  { NULL },
};

const TlTableDef tl_latency_table = {
  .name = "latency",
  .summary = "Tell how long system calls, functions, waits, handlers or spans take",
  .details = "A case counts whole, in the range where it ends. The median and the 99th percentile\n"
             "are within 1.6% of the true ones; the other figures are exact.\n"
             "\n"
             "Example: tracelight-cli latency --kind sched --longest 10 TRACE",
  .columns = group_columns,
  .is_nested = TRUE,
  .parameters = parameters,
  .check = check,
  .list = list_groups,
};
