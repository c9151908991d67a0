/* Keeps track of the threads that Control Flow folds away, because they neither run nor wait for a
 * CPU in the visible range.
 *
 * A change of that set moves rows. So it waits until the range has come to rest and the pointer has
 * left the timeline. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct _TlSleepers TlSleepers;

/* Returns: (transfer none): one that @view owns. It refills the view when the set changes. */
TlSleepers *tl_sleepers_new (TlTimelineView *view);

/* Call it before the rows of a new catalog are made. */
void tl_sleepers_set_catalog (TlSleepers *self, TlCatalog *catalog);
/* The visible range has changed. After a jump, no row is left to keep in place. */
void tl_sleepers_follow_range (TlSleepers *self, gboolean is_jump);
/* Takes the thread out of the set, where it stays for as long as it is selected. */
void tl_sleepers_wake (TlSleepers *self, TlThreadId thread);

/* Returns: (transfer none) (nullable): a byte for each thread id, 1 if it sleeps. */
GBytes *tl_sleepers_get (TlSleepers *self);
