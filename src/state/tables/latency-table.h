/* The rows of tl_latency_table and of its variant, for a view that keeps the TlLatencies. */
#pragma once

#include "state/analyses/latency/case-thread.h"
#include "state/analyses/latency/latency.h"
#include "state/tables/definition.h"

/* The columns for the TlLatencyGroup that is @group in the struct @Row. */
/* clang-format off */
#define TL_DURATION_COLUMNS(Row, group)                                                            \
  { "min_ns", "Minimum", TL_COLUMN_DURATION, N_ ("The shortest"),                                  \
    TL_MEMBER (Row, group.minimum), .short_title = N_ ("Min") },                                   \
  { "mean_ns", N_ ("Mean"), TL_COLUMN_DURATION, N_ ("The mean duration"),                          \
    TL_MEMBER (Row, group.mean) },                                                                 \
  { "p50_ns", N_ ("Median"), TL_COLUMN_DURATION, N_ ("Within 1.6% of the true median"),            \
    TL_MEMBER (Row, group.median) },                                                               \
  { "p99_ns", N_ ("99th"), TL_COLUMN_DURATION, N_ ("The 99th percentile, within 1.6%"),            \
    TL_MEMBER (Row, group.p99) },                                                                  \
  { "max_ns", "Maximum", TL_COLUMN_DURATION, N_ ("The longest"),                                   \
    TL_MEMBER (Row, group.maximum), .short_title = N_ ("Max") },                                   \
  { "stddev_ns", "Deviation", TL_COLUMN_DURATION, N_ ("The standard deviation"),                   \
    TL_MEMBER (Row, group.deviation), .short_title = N_ ("Std dev"), .gives_way = TRUE }
/* clang-format on */

typedef struct
{
  TlNesting nesting;
  TlLatencyGroup group; /* Without its histogram. */
  TlStringId name;      /* The cases', or else their thread's. */
  TlCaseThread thread;  /* If they are grouped by it. */
  gboolean is_of_thread;
  TlPriorities priorities; /* Of that thread, or of all that a wait for a CPU is named after. */
  const char *kind;        /* If they are grouped by name. */
} TlLatencyGroupRow;

typedef struct
{
  TlLatencyCase latency;
  const char *kind;
  const char *error;
  TlCaseThread thread;
} TlLatencyCaseRow;

extern const TlTableDef tl_latency_case_table;

/* Returns: (transfer full) (nullable): "4096" or "-11 (EAGAIN)"; NULL for a kind without one. */
char *tl_latency_case_format_result (const TlLatencyCase *self);

/* These turn TlLatencyGroups and TlLatencyCases into rows. @all, which can be NULL, is the sum of
 * the groups, for a row above them. Returns: (transfer full) */
GArray *tl_latency_table_list_groups (TlModel *model, const TlLatencyGroup *all, GArray *groups,
                                      TlLatencyGrouping grouping);
GArray *tl_latency_table_list_cases (TlModel *model, GArray *cases);

/* As the first, with the groups in @names, which are by name and thread, below their @threads. */
GArray *tl_latency_table_list_tree (TlModel *model, const TlLatencyGroup *all, GArray *threads,
                                    GArray *names);
