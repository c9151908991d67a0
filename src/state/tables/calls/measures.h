/* The figures of calls as columns, which users choose with --columns and sort by with --sort. */
#pragma once

#include "state/analyses/calls/profile/call-report.h"
#include "state/tables/calls/call-arguments.h"

/* The rows of tl_report_table, tl_graph_table and tl_diff_table begin with this. In a difference,
 * it is the new side. */
typedef struct
{
  TlNesting nesting;
  const char *name;
  TlCallStats stats;
  gint64 figures[TL_N_MEASURES];
  TlTime whole; /* What its bars are shares of. */
} TlFunctionRow;

/* Returns: TL_TIME_NONE if it is unknown. */
gint64 tl_call_stats_get_figure (const TlCallStats *stats, TlMeasure measure);
void tl_function_row_set_figures (TlFunctionRow *self, const TlCallStats *stats);
gint64 tl_function_row_get_whole (gconstpointer row);

/* clang-format off */

/* In the order of TlMeasure: the measure, its key and the key's unit, its type, its title, its group
 * and short title in the window, and what it is. */
#define TL_MEASURES(X)                                                                             \
  X (TOTAL, "total", "_ns", DURATION, "Total", NULL, N_ ("Total"),                                 \
     N_ ("In the function and all that it calls"))                                                 \
  X (TOTAL_MEAN, "total_mean", "_ns", DURATION, "Mean", N_ ("Total"), N_ ("Mean"),                 \
     N_ ("The mean of one call"))                                                                  \
  X (TOTAL_MIN, "total_min", "_ns", DURATION, "Min", N_ ("Total"), N_ ("Min"),                     \
     N_ ("The shortest call"))                                                                     \
  X (TOTAL_MAX, "total_max", "_ns", DURATION, "Max", N_ ("Total"), N_ ("Max"),                     \
     N_ ("The longest call"))                                                                      \
  X (TOTAL_DEVIATION, "total_stddev", "_ns", DURATION, "Deviation", N_ ("Total"), N_ ("Deviation"),\
     N_ ("The standard deviation of the calls"))                                                   \
  X (SELF, "self", "_ns", DURATION, "Self", NULL, N_ ("Self"), N_ ("In the function itself"))      \
  X (SELF_MEAN, "self_mean", "_ns", DURATION, "Self mean", N_ ("Self"), N_ ("Mean"),               \
     N_ ("The mean self time of one call"))                                                        \
  X (SELF_MIN, "self_min", "_ns", DURATION, "Self min", N_ ("Self"), N_ ("Min"),                   \
     N_ ("The shortest self time"))                                                                \
  X (SELF_MAX, "self_max", "_ns", DURATION, "Self max", N_ ("Self"), N_ ("Max"),                   \
     N_ ("The longest self time"))                                                                 \
  X (SELF_DEVIATION, "self_stddev", "_ns", DURATION, "Self deviation", N_ ("Self"),                \
     N_ ("Deviation"), N_ ("The standard deviation of the self times"))                            \
  X (CPU, "cpu", "_ns", DURATION, "CPU time", NULL, N_ ("CPU"),                                    \
     N_ ("The part of the total spent on a CPU"))                                                  \
  X (CALLS, "calls", "", INTEGER, "Calls", NULL, N_ ("Calls"), N_ ("How often it was called"))

#define TL_MEASURE_SAMPLE(id, of_time) (TL_MEASURE_##id == TL_MEASURE_CALLS ? "0,000,000" : (of_time))

/* For TL_MEASURES(): a column of a TlFunctionRow. The sums of time have bars. */
#define TL_MEASURE_COLUMN(id, key, unit, type, title, group, brief, doc)                           \
  { key unit, title, TL_COLUMN_##type, doc, group, brief, TL_MEASURE_SAMPLE (id, NULL),            \
    .is_optional = TL_MEASURE_##id == TL_MEASURE_CPU,                                              \
    .get_whole = TL_MEASURE_##id == TL_MEASURE_TOTAL || TL_MEASURE_##id == TL_MEASURE_SELF ||      \
                 TL_MEASURE_##id == TL_MEASURE_CPU ? tl_function_row_get_whole : NULL,             \
    TL_MEMBER (TlFunctionRow, figures[TL_MEASURE_##id]) },

/* clang-format on */

#define TL_MEASURES_HELP                                                                           \
  "The columns are total, self, cpu and calls, and for single calls total-avg, total-min,\n"       \
  "total-max, total-stddev, self-avg, self-min, self-max and self-stddev."

/* Reads the argument for @parameter, or else @usual: the words for measures, with commas between
 * them. The words of @extras, which can be NULL, stand for TL_N_MEASURES and the numbers after it.
 * Returns: (transfer full) (nullable): ints. */
GArray *tl_measures_parse (TlTableCursor *cursor, const char *parameter, const char *usual,
                           const char *const *extras, GError **error);

/* Leaves the cursor its first @n_fixed columns, and @n_each for each of @measures. */
void tl_measures_keep_columns (TlTableCursor *cursor, guint n_fixed, guint n_each,
                               GArray *measures);

/* Applies --columns to a table that has a column for each measure after its first @n_fixed. Without
 * it, people get @usual, and programs get every measure. */
gboolean tl_measures_choose_columns (TlTableCursor *cursor, guint n_fixed, const char *usual,
                                     const char *const *extras, GError **error);

/* An order of rows that begin with their name: by each key in turn, figures descending and names
 * ascending. */
typedef struct
{
  GArray *keys; /* From tl_measures_parse_sort(). */
  gboolean is_reversed;
  /* NULL for rows that begin with a TlReportRow. */
  double (*get_figure) (gconstpointer row, TlMeasure measure, gconstpointer data);
  gconstpointer data;
} TlRowOrder;

GArray *tl_measures_parse_sort (TlTableCursor *cursor, const char *usual, GError **error);
void tl_row_order_sort (const TlRowOrder *self, GArray *rows);
