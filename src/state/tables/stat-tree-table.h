/* The tree of statistics: the traceset, its traces, and beneath every node its branches, such as
 * its CPUs or its modes. It has the figures of the whole trace beside those of a selection. */
#pragma once

#include "state/analyses/statistics/statistics.h"
#include "state/tables/definition.h"

/* The four columns for the TlMeasures that are @measures in the struct @Row. @key and @title come
 * before their keys and titles. @cpu_key and @cpu_doc are for the CPU time, which one table has
 * with idle time and the other without. The other arguments set more members of each column. */
/* clang-format off */
#define TL_MEASURES_COLUMNS(Row, measures, key, title, cpu_key, cpu_doc, ...)                      \
  { key "events", title "Events", TL_COLUMN_INTEGER,                                               \
    N_ ("Counted under the thread and mode that apply after them"),                                \
    TL_MEMBER (Row, measures.events), .short_title = N_ ("Events"), __VA_ARGS__ },                 \
  { key cpu_key, title "CPU time", TL_COLUMN_DURATION, cpu_doc, .is_optional = TRUE,               \
    TL_MEMBER (Row, measures.cpu_ns), .short_title = N_ ("CPU time"), __VA_ARGS__ },               \
  { key "cumulative_ns", title "Cumulative", TL_COLUMN_DURATION,                                   \
    N_ ("The CPU time of finished calls and handlers, with all that is nested in them"),           \
    TL_MEMBER (Row, measures.cumulative_ns), .is_optional = TRUE,                                  \
    .short_title = N_ ("Cumulative"), __VA_ARGS__ },                                               \
  { key "elapsed_ns", title "Elapsed", TL_COLUMN_DURATION,                                         \
    N_ ("Finished calls and handlers from entry to exit, waits included"), .is_optional = TRUE,    \
    TL_MEMBER (Row, measures.elapsed_ns), .short_title = N_ ("Elapsed"), __VA_ARGS__ }
/* clang-format on */

typedef enum
{
  TL_STAT_MEASURE_EVENTS,
  TL_STAT_MEASURE_CPU,
  TL_STAT_MEASURE_CUMULATIVE,
  TL_STAT_MEASURE_ELAPSED,
  TL_STAT_N_MEASURES,
} TlStatMeasure;

/* The first columns of the table. */
enum
{
  TL_STAT_COLUMN_NAME,
  TL_STAT_COLUMN_TID,
  TL_STAT_COLUMN_WHOLE, /* This and the next are the first of TL_STAT_N_MEASURES. */
  TL_STAT_COLUMN_SELECTION = TL_STAT_COLUMN_WHOLE + TL_STAT_N_MEASURES,
  TL_STAT_COLUMN_WHOLE_IDLE = TL_STAT_COLUMN_SELECTION + TL_STAT_N_MEASURES,
  TL_STAT_COLUMN_SELECTION_IDLE,
};

/* A node, or a branch, which is a heading and has the path of the node above it. */
typedef struct
{
  TlNesting nesting;
  TlStatPath path;
  TlStatLevel level; /* Of a node, or of the nodes that a branch lists. */
  const char *level_name;
  char *name;
  gint64 tid;
  TlMeasures whole, selection; /* Their @cpu_ns is without @idle_ns. */
} TlStatRow;

typedef struct
{
  TlTally *whole;
  TlTally *selection;   /* Nullable. */
  GHashTable *expanded; /* Nullable: the keys of the lazy rows that are to have their children. */
} TlStatSources;

extern const TlTableDef tl_stat_tree_table;

/* Makes the tallies that @sources lacks, so that the caller can keep them for the next call. An
 * empty @selected is no selection. Returns: (transfer full) (nullable): NULL if cancelled. */
GArray *tl_stat_tree_table_list (TlModel *model, TlRange selected, TlStatSources *sources,
                                 GCancellable *cancellable, GError **error);
void tl_stat_sources_clear (TlStatSources *self);
