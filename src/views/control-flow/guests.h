/* Makes the rows that Control Flow has from other timelines behave as they do there: calls, a CPU's
 * threads, and charts. */
#pragma once

#include "views/flame-chart/stacks.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct _TlGuests TlGuests;

/* Returns: (transfer none): one that @view owns. */
TlGuests *tl_guests_new (TlTimelineView *view);

/* Returns: (transfer none) (nullable): what the pinned rows of calls are made from. */
TlStacks *tl_guests_find_stacks (TlGuests *self);

/* For the view's pick() and its overlay. */
void tl_guests_pick (TlGuests *self, const TlRow *row, const TlInterval *interval);
void tl_guests_draw_scales (TlGuests *self, TlCanvas *canvas);
