/* The work that the Latency view does off the main loop. */
#pragma once

#include "state/tables/latency-table.h"
#include "views/charts/scatter-chart.h"
#include "views/table/table-layout.h"

extern const TlTableLayout tl_latency_group_layout, tl_latency_case_layout;

/* The columns of those two. */
enum
{
  TL_GROUP_COLUMN_NAME,
  TL_GROUP_COLUMN_TID,
  TL_GROUP_COLUMN_COUNT,
  TL_GROUP_COLUMN_MINIMUM = 4,
  TL_GROUP_COLUMN_ERRORS = 10,
  TL_GROUP_COLUMN_PRIORITY,

  TL_CASE_COLUMN_RESULT = 2,
  TL_CASE_COLUMN_THREAD,
  TL_CASE_COLUMN_ERROR = 6,
  TL_CASE_COLUMN_PRIORITY,
};

/* The request and the result of any of the view's queries. It is a g_atomic_rc_box. */
typedef struct
{
  TlLatencyKind kinds;
  TlLatencyGrouping grouping;
  TlScatterSource source; /* Its latencies are owned, and made from @kinds if it has none. */
  char *title;
  TlRange durations;
  TlTime after;

  TlTableRow *rows;
  GArray *all; /* A TlLatencyGroup, unless there is no case. */
  GPtrArray *charts;
  TlLatencyCase found;
} TlLatencyJob;

void tl_latency_job_unref (TlLatencyJob *job);

/* Returns: (nullable): the group in @all. */
const TlLatencyGroup *tl_latency_job_get_all (const TlLatencyJob *job);

/* Queries, which return another reference to their job. */

/* Fills @all, and @rows by @grouping. */
gpointer tl_latency_job_find_groups (TlModel *model, gpointer request, GCancellable *cancellable,
                                     GError **error);
/* Fills @all for the filter, and @rows with the longest cases. */
gpointer tl_latency_job_find_cases (TlModel *model, gpointer request, GCancellable *cancellable,
                                    GError **error);
/* Fills @charts with a scatter plot called @title. */
gpointer tl_latency_job_find_points (TlModel *model, gpointer request, GCancellable *cancellable,
                                     GError **error);
/* Fills @found with the next case of @durations, wrapping around at the end. */
gpointer tl_latency_job_find_next (TlModel *model, gpointer request, GCancellable *cancellable,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLatencyJob, tl_latency_job_unref)
