/* What a thread unfolds into: its calls, marks, spans and counters. Nothing is read until a thread
 * is unfolded, and the view is refilled when that has been done. */
#pragma once

#include "views/flame-chart/stacks.h"
#include "views/spans/span-lanes.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct _TlThreadParts TlThreadParts;

/* Returns: (transfer none): one that @view owns. */
TlThreadParts *tl_thread_parts_new (TlTimelineView *view);

/* The model has changed. */
void tl_thread_parts_expire (TlThreadParts *self);

/* Returns: (transfer none) (nullable): what the rows of calls are made from, once it is read. */
TlStacks *tl_thread_parts_get_stacks (TlThreadParts *self);
/* The same for the rows of the user's spans. */
TlSpanLanes *tl_thread_parts_get_span_lanes (TlThreadParts *self);

/* Adds the parts of the thread whose row is at @node. Returns: FALSE if it is known to have none.
 */
gboolean tl_thread_parts_fill (TlThreadParts *self, TlRowTree *tree, TlRowNode node, guint host);
/* Call it after all threads are added. It starts to read what they lack. */
void tl_thread_parts_read (TlThreadParts *self);
