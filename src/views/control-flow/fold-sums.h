/* Makes a folded row of Control Flow show the sum of what it hides: the most active state of any of
 * its threads, all their events, or the number of busy CPUs. A sum is computed on a thread when its
 * row is first asked for. */
#pragma once

#include "state/analyses/events/thread-events.h"
#include "state/analyses/timelines/catalog.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct _TlFoldSums TlFoldSums;

/* Returns: (transfer none): one that @view owns. */
TlFoldSums *tl_fold_sums_new (TlTimelineView *view);

/* Call it whenever the rows are made again. @events is nullable. */
void tl_fold_sums_reset (TlFoldSums *self, TlCatalog *catalog, TlThreadEvents *events);
