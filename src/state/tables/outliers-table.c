/* The tables of unusually slow cases, and of their causes. */
#include "state/tables/outliers-table.h"

#include "state/analyses/latency/latency.h"
#include "state/analyses/outliers/sentences.h"
#include "state/tables/arguments.h"
#include "state/tables/span-arguments.h"

/* Finding them */

/* Those of the sources of spans follow the ones in own_kinds. */
static const char *const kind_words[] = {
  "span", "function", "syscall", "sched",
#define TL_SPAN_SOURCE(name) #name,
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
  NULL,
};

static const TlLatencyKind own_kinds[] = { TL_LATENCY_SPAN, TL_LATENCY_FUNCTION, TL_LATENCY_SYSCALL,
                                           TL_LATENCY_SCHED };

/* Returns: 0 if the arguments leave the choice to the trace. */
static TlLatencyKind
get_given_kind (TlTableCursor *cursor)
{
  guint word = tl_table_cursor_get_number (cursor, "kind");

  if (tl_table_cursor_get_text (cursor, "kind") != NULL)
    return word < G_N_ELEMENTS (own_kinds)
               ? own_kinds[word]
               : tl_latency_kind_of_spans (tl_span_sources[word - G_N_ELEMENTS (own_kinds)]);
  if (tl_table_cursor_get_text (cursor, "function") != NULL)
    return TL_LATENCY_FUNCTION;
  return tl_span_arguments_are_given (cursor) ? TL_LATENCY_SPAN : 0;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  gboolean has_function = tl_table_cursor_get_text (cursor, "function") != NULL;

  if (has_function &&
      (get_given_kind (cursor) != TL_LATENCY_FUNCTION || tl_table_cursor_get_text (cursor, "name")))
    return tl_usage_error (error, "--function NAME stands for --kind function --name NAME, so it "
                                  "does not go with another kind or name");
  if (get_given_kind (cursor) != TL_LATENCY_SPAN && tl_span_arguments_are_given (cursor))
    return tl_usage_error (error, "the options that choose spans need --kind span");
  return tl_span_arguments_check (cursor, error);
}

static TlOutliers *
find (TlTableCursor *cursor, GError **error)
{
  const char *function = tl_table_cursor_get_text (cursor, "function");
  const char *name = function ? function : tl_table_cursor_get_text (cursor, "name");
  TlLatencyKind kind = get_given_kind (cursor);

  if (kind == 0)
    kind = tl_outliers_choose_kind (cursor->model);

  TlOutlierQuery query = { kind, tl_latency_kind_get_source (kind),
                           name ? tl_string_table_intern (cursor->catalog->strings, name, -1) : 0,
                           cursor->range };

  if (kind == TL_LATENCY_SPAN)
    {
      query.source = tl_span_arguments_get_source (cursor, error);
      if (query.source == NULL ||
          !tl_span_arguments_warn_of_unmatched (cursor, query.source, error))
        return NULL;
    }

  TlOutliers *outliers = tl_outliers_find (cursor->model, &query, cursor->cancellable, error);
  g_autofree char *limits = outliers ? tl_outliers_describe_limits (outliers) : NULL;

  if (limits != NULL)
    tl_table_cursor_warn (cursor, "--kind %s%s%s: %s", tl_latency_kind_to_string (kind),
                          name ? " --name " : "", name ? name : "", limits);
  return outliers;
}

static const char *
get_kind_word (const TlOutlier *outlier)
{
  return outlier->span_kind ? outlier->span_kind
                            : tl_latency_kind_to_string (outlier->latency.kind);
}

/* Causes */

typedef struct
{
  TlOutlier worst; /* Without its key. */
  guint32 group;
  guint32 count;
  guint32 is_inner;
  const char *kind;
  const char *cause;
  TlThreadId culprit;
  TlTime excess;
  char *sentence;
} CauseRow;

/* Inner causes come last, so without a mark the list would look unsorted. */
static char *
format_sentence (gconstpointer data)
{
  const CauseRow *row = data;

  return g_strconcat (row->is_inner ? "  Part of the above: " : "", row->sentence, NULL);
}

#define CAUSE(member) TL_MEMBER (CauseRow, member)

static const TlTableColumn cause_columns[] = {
  { "group", NULL, TL_COLUMN_INTEGER, "Its rank, from 1", CAUSE (group) },
  { "kind", NULL, TL_COLUMN_TEXT, "A span's definition, or else as in --kind", CAUSE (kind) },
  { "name", NULL, TL_COLUMN_TEXT, "The span, the function or the call", CAUSE (worst.label) },
  { "count", NULL, TL_COLUMN_INTEGER, "How many had this cause", CAUSE (count) },
  { "among", NULL, TL_COLUMN_INTEGER, "How many they are held against", CAUSE (worst.n_peers) },
  { "usual_ns", NULL, TL_COLUMN_DURATION, "The median of those", CAUSE (worst.usual) },
  { "excess_ns", N_ ("Time lost"), TL_COLUMN_DURATION,
    N_ ("How much longer than usual they took, in all"), CAUSE (excess) },
  { "cause", NULL, TL_COLUMN_TEXT, "A state of “why”", CAUSE (cause) },
  { "culprit_tid", NULL, TL_COLUMN_THREAD, "That of the longest", CAUSE (culprit) },
  { "start_ns", NULL, TL_COLUMN_TIME, "When the longest began", CAUSE (worst.latency.range.begin) },
  { "end_ns", NULL, TL_COLUMN_TIME, "When it ended", CAUSE (worst.latency.range.end) },
  { "inner", NULL, TL_COLUMN_INTEGER, "1 if they are parts of other outliers with this cause",
    CAUSE (is_inner) },
  { "text", N_ ("What happened"), TL_COLUMN_TEXT, N_ ("A sentence"), CAUSE (sentence),
    .format = format_sentence },
  { "host", NULL, TL_COLUMN_HOST, "The machine of the longest", CAUSE (worst.thread.host) },
  { NULL },
};

static void
clear_cause_row (gpointer row)
{
  g_free (((CauseRow *) row)->sentence);
}

static GArray *
list_causes (TlTableCursor *cursor, GError **error)
{
  g_autoptr (TlOutliers) outliers = find (cursor, error);

  if (outliers == NULL)
    return NULL;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (cursor->model);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (CauseRow));

  g_array_set_clear_func (rows, clear_cause_row);
  for (guint i = 0; i < outliers->groups->len; i++)
    {
      const TlOutlierGroup *group = &g_array_index (outliers->groups, TlOutlierGroup, i);
      CauseRow row = {
        *group->members,
        i + 1,
        group->n_members,
        group->is_inner,
        get_kind_word (group->members),
        tl_path_cause_to_string (group->members->cause.state),
        tl_cause_get_culprit (&group->members->cause, catalog),
        group->excess,
        tl_outlier_group_describe (group, catalog),
      };

      row.worst.key = NULL;
      g_array_append_val (rows, row);
    }
  return rows;
}

static const TlTableDef causes_table = { "outlier-causes", .columns = cause_columns,
                                         .list = list_causes };

/* Cases */

static gboolean
has_integer_key (gconstpointer row)
{
  return !((const TlOutlierRow *) row)->outlier.has_text_key;
}

#define ROW(member) TL_MEMBER (TlOutlierRow, member)

static const TlTableColumn columns[] = {
  { "kind", NULL, TL_COLUMN_TEXT, "A span's definition, or else as in --kind", ROW (kind) },
  { "name", N_ ("Name"), TL_COLUMN_TEXT, N_ ("The span, the function or the call"),
    ROW (outlier.label) },
  { "key", N_ ("Key"), TL_COLUMN_TEXT, N_ ("The value that pairs a span's begin with its end"),
    ROW (outlier.key), .is_integer = has_integer_key },
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("When it began"),
    ROW (outlier.latency.range.begin), .gives_way = TRUE },
  { "end_ns", NULL, TL_COLUMN_TIME, "When it ended", ROW (outlier.latency.range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From start to end"),
    ROW (outlier.latency.range), .bars = TL_BARS_OF_LARGEST },
  { "usual_ns", N_ ("Usual"), TL_COLUMN_DURATION, N_ ("The median of its name, within 1.6%"),
    ROW (outlier.usual) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread that began it"), ROW (outlier.thread.id),
    .stand_in = G_STRUCT_OFFSET (TlOutlierRow, outlier.thread.tid) },
  { "end_tid", NULL, TL_COLUMN_THREAD, "The thread whose path was followed, for “why”",
    ROW (outlier.end_thread) },
  { "cause", NULL, TL_COLUMN_TEXT, "The state of “why” with the most time beyond the usual",
    ROW (cause) },
  { "cause_ns", NULL, TL_COLUMN_DURATION, "That time", ROW (outlier.cause.extra) },
  { "culprit_tid", N_ ("Culprit"), TL_COLUMN_THREAD,
    N_ ("The thread that was in that state, or that had the CPU which was waited for"),
    ROW (culprit), .is_optional = TRUE },
  { "reason", N_ ("Why"), TL_COLUMN_TEXT, N_ ("Its own cause, in words"), ROW (reason),
    .is_printed_last = TRUE },
  { "group", NULL, TL_COLUMN_INTEGER, "The rank of its cause, as in --causes", ROW (group) },
  { "text", NULL, TL_COLUMN_TEXT, "A sentence on all that share its cause", ROW (sentence) },
  { "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The machine"), ROW (outlier.thread.host) },
  { NULL },
};

static void
clear_row (gpointer data)
{
  TlOutlierRow *row = data;

  g_free (row->outlier.key);
  g_free (row->reason);
  g_free (row->sentence);
}

GArray *
tl_outliers_table_list (const TlOutliers *outliers, guint first, guint end,
                        const TlCatalog *catalog)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlOutlierRow));

  g_array_set_clear_func (rows, clear_row);
  for (guint i = first; i < end; i++)
    {
      const TlOutlierGroup *group = &g_array_index (outliers->groups, TlOutlierGroup, i);
      g_autofree char *sentence = tl_outlier_group_describe (group, catalog);

      for (guint j = 0; j < group->n_members; j++)
        {
          const TlOutlier *outlier = &group->members[j];
          TlOutlierRow row = {
            *outlier,
            get_kind_word (outlier),
            tl_path_cause_to_string (outlier->cause.state),
            tl_cause_get_culprit (&outlier->cause, catalog),
            i + 1,
            j,
            tl_outlier_describe_cause (outlier, catalog),
            g_strdup (sentence),
          };

          row.outlier.key = g_strdup (outlier->key);
          g_array_append_val (rows, row);
        }
    }
  return rows;
}

static GArray *
list_outliers (TlTableCursor *cursor, GError **error)
{
  g_autoptr (TlOutliers) outliers = find (cursor, error);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (cursor->model);

  if (outliers == NULL)
    return NULL;

  tl_table_cursor_show_if (cursor, "key", outliers->has_keys);
  return tl_outliers_table_list (outliers, 0, outliers->groups->len, catalog);
}

static const TlTableParameter parameters[] = {
  { "kind", TL_PARAMETER_CHOICE,
    "span, function, syscall, sched"
#define TL_SPAN_SOURCE(name) ", " #name
#include "state/analyses/spans/source-list.h"
#undef TL_SPAN_SOURCE
    "; by default the first that the trace has",
    "KIND", kind_words },
  { "name", TL_PARAMETER_TEXT, "Only the cases of that name, such as read", "NAME" },
  { "function", TL_PARAMETER_TEXT, "Only the calls of that function", "NAME" },
  { "causes", TL_PARAMETER_FLAG, "Print a sentence for each cause instead",
    .variant = &causes_table },
  TL_SPAN_PARAMETERS,
  { NULL },
};

const TlTableDef tl_outliers_table = {
  .name = "outliers",
  .summary = "Find the unusually slow spans or calls, and tell why they were slow",
  .details =
      "Causes need a kernel trace of the same run. Cases with one cause are listed together,\n"
      "and the cause that cost the most time comes first.\n"
      "\n"
      "Example: tracelight-cli outliers --causes TRACE",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_outliers,
};
