/* Groups outliers by their names and causes. */
#pragma once

#include "state/analyses/outliers/outliers.h"

/* Sorts @cases, an array of TlOutlier, and marks the inner ones.
 * Returns: (transfer full): TlOutlierGroups, which point into it. */
GArray *tl_outliers_group (GArray *cases, const TlCatalog *catalog);
