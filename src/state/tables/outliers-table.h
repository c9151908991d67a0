/* The rows of tl_outliers_table, for a view that keeps the TlOutliers. */
#pragma once

#include "state/analyses/outliers/outliers.h"

typedef struct
{
  TlOutlier outlier; /* Its key is the row's own copy. */
  const char *kind;
  const char *cause;
  TlThreadId culprit;
  guint32 group; /* Its place among the groups, from 1. */
  guint32 member;
  char *reason;
  char *sentence; /* Of its group. */
} TlOutlierRow;

/* Returns: (transfer full): the TlOutlierRows of the groups from @first up to @end. */
GArray *tl_outliers_table_list (const TlOutliers *outliers, guint first, guint end,
                                const TlCatalog *catalog);
