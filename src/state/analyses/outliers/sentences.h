/* Outliers in words. Each function returns new, printable text, which is not markup. */
#pragma once

#include "state/analyses/outliers/outliers.h"

/* "3 of 100 put requests took about 441 ms, where 1.69 ms is usual: they waited for a lock while
 * flusher was in fsync, waiting for the disk." */
char *tl_outlier_group_describe (const TlOutlierGroup *self, const TlCatalog *catalog);

/* "3 of 100 put requests waited for a lock while flusher was in fsync, waiting for the disk." */
char *tl_outlier_group_describe_briefly (const TlOutlierGroup *self, const TlCatalog *catalog);

/* "This one took 307 ms, where 299 µs is usual: it waited for CPU 1 behind hog." */
char *tl_outlier_describe_alone (const TlOutlier *self, const TlCatalog *catalog);

/* "waited for CPU 1 behind hog", or "cause unknown". */
char *tl_outlier_describe_cause (const TlOutlier *self, const TlCatalog *catalog);

/* Returns: (nullable): what the list leaves out, or why it is empty; NULL if there is nothing to
 * add to it. */
char *tl_outliers_describe_limits (const TlOutliers *self);
