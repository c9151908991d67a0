/* The table that sums up each function's calls, and the one that compares two such reports. */
#include "state/tables/arguments.h"
#include "state/tables/calls/measures.h"

#include <math.h>

#define USUAL_COLUMNS "total,self,calls"

/* In a difference, each measure has these columns. */
enum
{
  BASE,
  NEW,
  CHANGE,
  CHANGE_PERCENT,
  N_PARTS,
};

typedef struct
{
  TlFunctionRow function;
  TlTime size;
  gint64 base[TL_N_MEASURES], change[TL_N_MEASURES];
  double percent[TL_N_MEASURES];
} DiffRow;

/* clang-format off */

#define FUNCTION_COLUMN                                                                            \
  { "function", N_ ("Function"), TL_COLUMN_TEXT, N_ ("The function's name"),                       \
    TL_MEMBER (TlFunctionRow, name), .is_printed_last = TRUE }

#define DIFF_COLUMNS(id, key, unit, type, title, group, brief, doc)                                \
  { "base_" key unit, title " (base)", TL_COLUMN_##type, doc, brief, N_ ("Base"),                  \
    TL_MEASURE_SAMPLE (id, NULL), TL_MEMBER (DiffRow, base[TL_MEASURE_##id]) },                    \
  { "new_" key unit, title " (new)", TL_COLUMN_##type, doc, brief, N_ ("New"),                     \
    TL_MEASURE_SAMPLE (id, NULL), TL_MEMBER (DiffRow, function.figures[TL_MEASURE_##id]) },        \
  { key unit, "Δ " title, TL_COLUMN_##type, N_ ("The new figure less the base"), brief,            \
    N_ ("Change"), TL_MEASURE_SAMPLE (id, "+000.0 ms"), .is_change = TRUE,                         \
    TL_MEMBER (DiffRow, change[TL_MEASURE_##id]) },                                                \
  { key "_percent", "Δ " title, TL_COLUMN_PERCENT, N_ ("The change, as a share of the base"),      \
    brief, N_ ("Percent"), "+000.0 ms", .gives_way = TL_MEASURE_##id == TL_MEASURE_CALLS,          \
    .is_change = TRUE, TL_MEMBER (DiffRow, percent[TL_MEASURE_##id]) },

static const TlTableColumn report_columns[] = {
  FUNCTION_COLUMN,
  TL_MEASURES (TL_MEASURE_COLUMN)
  { NULL },
};

static const TlTableColumn diff_columns[] = {
  FUNCTION_COLUMN,
  TL_MEASURES (DIFF_COLUMNS)
  { "size_ns", N_ ("Magnitude"), TL_COLUMN_DURATION,
    N_ ("How much the total changed, without its sign"), N_ ("Total"), .gives_way = TRUE,
    .bars = TL_BARS_OF_LARGEST, TL_MEMBER (DiffRow, size) },
  { NULL },
};

/* clang-format on */

/* Returns: (nullable): TlReportRows. */
static GArray *
read_report (TlTableCursor *cursor, TlCallScope *calls, GError **error)
{
  g_autoptr (TlCallTree) tree = tl_table_cursor_read_calls (cursor, calls, TL_GROUP_ALL, error);

  return tree ? tl_call_report_new (tree, TL_CALL_ROOT) : NULL;
}

static gboolean
check_sort (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) keys = tl_measures_parse_sort (cursor, "total", error);

  return keys != NULL;
}

static void
sort (TlTableCursor *cursor, GArray *rows, TlRowOrder order)
{
  g_autoptr (GArray) keys = tl_measures_parse_sort (cursor, "total", NULL);

  order.keys = keys;
  order.is_reversed = tl_table_cursor_get_number (cursor, "reverse");
  tl_row_order_sort (&order, rows);
}

/* The report */

static gboolean
check_report (TlTableCursor *cursor, GError **error)
{
  return tl_measures_choose_columns (cursor, 1, USUAL_COLUMNS, NULL, error) &&
         check_sort (cursor, error);
}

static GArray *
list_report (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) report =
      read_report (cursor, tl_table_cursor_get_calls (cursor, error), error);

  if (report == NULL)
    return NULL;

  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (TlFunctionRow), report->len);
  TlTime whole = 0; /* All the self times, which are all the time. */

  sort (cursor, report, (TlRowOrder){ NULL });
  for (guint i = 0; i < report->len; i++)
    tl_duration_add (&whole, g_array_index (report, TlReportRow, i).stats.self.sum);
  for (guint i = 0; i < report->len; i++)
    {
      const TlReportRow *function = &g_array_index (report, TlReportRow, i);
      TlFunctionRow row = { .name = function->name, .stats = function->stats, .whole = whole };

      tl_function_row_set_figures (&row, &row.stats);
      g_array_append_val (rows, row);
    }
  return rows;
}

static const TlTableParameter report_parameters[] = {
  { "columns", TL_PARAMETER_TEXT, "The columns to show (" USUAL_COLUMNS ")", "LIST",
    .letter = 'f' },
  { "sort", TL_PARAMETER_TEXT, "Sort by these columns, or by function (total)", "LIST",
    .letter = 's' },
  { "reverse", TL_PARAMETER_FLAG, "Turn the order around" },
  { NULL },
};

const TlTableDef tl_report_table = {
  .name = "report",
  .summary = "List each function's total time, self time and calls",
  .details = TL_MEASURES_HELP "\nThe total leaves out a call within another of the same function.",
  .columns = report_columns,
  .parameters = report_parameters,
  .reads_calls = TRUE,
  .check = check_report,
  .list = list_report,
};

/* The difference */

typedef struct
{
  gboolean in_percent, is_signed;
} DiffOrder;

static double
get_change (gconstpointer row, TlMeasure measure, gconstpointer data)
{
  const DiffOrder *order = data;
  double figure = (double) tl_diff_row_get_difference (row, measure);

  if (order->in_percent && measure != TL_MEASURE_CALLS &&
      !tl_diff_row_get_percent (row, measure, &figure))
    return -INFINITY;
  return order->is_signed ? figure : fabs (figure);
}

/* Programs get all the parts of each measure, and people those that the options ask for. */
static gboolean
check_diff (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) measures = tl_measures_parse (cursor, "columns", USUAL_COLUMNS, NULL, error);

  if (measures == NULL)
    return FALSE;

  tl_measures_keep_columns (cursor, 1, N_PARTS, measures);
  for (guint i = 0; i < measures->len; i++)
    {
      TlTableColumn *parts = tl_table_cursor_get_column (cursor, 1 + i * N_PARTS);
      gboolean in_percent = tl_table_cursor_get_number (cursor, "percent") &&
                            g_array_index (measures, int, i) != TL_MEASURE_CALLS;

      parts[in_percent ? CHANGE : CHANGE_PERCENT].title = NULL;
      if (!tl_table_cursor_get_number (cursor, "full"))
        parts[BASE].title = parts[NEW].title = NULL;
    }
  if (tl_table_cursor_get_number (cursor, "magnitude"))
    g_array_append_vals (cursor->columns, &diff_columns[1 + TL_N_MEASURES * N_PARTS], 1);
  return check_sort (cursor, error);
}

static DiffRow
make_diff_row (const TlDiffRow *function)
{
  TlTime change = tl_diff_row_get_difference (function, TL_MEASURE_TOTAL);
  DiffRow row = { { .name = function->name, .stats = function->changed }, ABS (change) };

  tl_function_row_set_figures (&row.function, &function->changed);
  for (TlMeasure measure = 0; measure < TL_N_MEASURES; measure++)
    {
      row.base[measure] = tl_call_stats_get_figure (&function->base, measure);
      row.change[measure] = tl_diff_row_has_measure (function, measure)
                                ? tl_diff_row_get_difference (function, measure)
                                : TL_TIME_NONE;
      if (!tl_diff_row_get_percent (function, measure, &row.percent[measure]))
        row.percent[measure] = NAN;
    }
  return row;
}

static GArray *
list_diff (TlTableCursor *cursor, GError **error)
{
  if (cursor->calls == NULL || cursor->calls->base == NULL)
    {
      tl_usage_error (error, "diff needs another trace or range to compare with");
      return NULL;
    }

  g_autoptr (GArray) base = read_report (cursor, cursor->calls->base, error);
  g_autoptr (GArray) changed = base ? read_report (cursor, cursor->calls, error) : NULL;

  if (changed == NULL)
    return NULL;

  g_autoptr (GArray) diff = tl_call_diff_new (base, changed);
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (DiffRow), diff->len);
  DiffOrder order = { tl_table_cursor_get_number (cursor, "percent"),
                      tl_table_cursor_get_number (cursor, "signed") };

  sort (cursor, diff, (TlRowOrder){ .get_figure = get_change, .data = &order });
  g_array_set_size (rows, diff->len);
  for (guint i = 0; i < diff->len; i++)
    g_array_index (rows, DiffRow, i) = make_diff_row (&g_array_index (diff, TlDiffRow, i));
  return rows;
}

static const TlTableParameter diff_parameters[] = {
  { "percent", TL_PARAMETER_FLAG, "Show times as a percentage of the base" },
  { "full", TL_PARAMETER_FLAG, "Show both sides beside their difference" },
  { "columns", TL_PARAMETER_TEXT, "The columns to compare (" USUAL_COLUMNS ")", "LIST",
    .letter = 'f' },
  { "magnitude", TL_PARAMETER_FLAG, "Add size_ns: the change of the total, without its sign" },
  { "sort", TL_PARAMETER_TEXT, "Sort by the difference in these columns, or by function (total)",
    "LIST", .letter = 's' },
  { "signed", TL_PARAMETER_FLAG, "Sort from growth to shrinkage, not by size" },
  { "reverse", TL_PARAMETER_FLAG, "Turn the order around" },
  { NULL },
};

const TlTableDef tl_diff_table = {
  .name = "diff",
  .summary = "Compare the functions of two traces, or of two ranges",
  .columns = diff_columns,
  .parameters = diff_parameters,
  .reads_calls = TRUE,
  .check = check_diff,
  .list = list_diff,
};
