/* A user's spans as rows under the threads that began them: lanes for each kind, and marks for the
 * begins and ends without a partner. It never changes, so threads can share it. */
#pragma once

#include "state/analyses/spans/user-spans.h"
#include "views/timeline/rows/highlight.h"
#include "views/timeline/widget/timeline.h"

typedef struct _TlSpanLanes TlSpanLanes;

/* Whose spans they are: a thread that a kernel trace shows, or else whoever has the TID. */
static inline guint64
tl_span_owner (TlThreadId thread, guint host, gint64 tid)
{
  return thread != TL_THREAD_NONE ? thread : tl_row_key_derive (host, tid);
}

/* For a TlQuery. @owners is a GHashTable of pointers to guint64, or NULL for all threads. */
gpointer tl_span_lanes_new (TlModel *model, gpointer owners, GCancellable *cancellable,
                            GError **error);
TlSpanLanes *tl_span_lanes_ref (TlSpanLanes *self);
void tl_span_lanes_unref (TlSpanLanes *self);

const TlSpanSource *tl_span_lanes_get_source (TlSpanLanes *self);

/* Adds the owner's rows as parts of its row, at @node. */
void tl_span_lanes_fill (TlSpanLanes *self, guint64 owner, TlRowTree *tree, TlRowNode node);
/* Adds a heading for each thread that has spans, with its rows beneath. */
void tl_span_lanes_fill_all (TlSpanLanes *self, TlRowTree *tree);

/* Applies a filter to the rows. Its data is a reference to the lanes. */
extern const TlMatcher tl_span_matcher;

/* If the cursor of @timeline is on a span, selects the whole of it.
 * Returns: the thread whose critical path explains that span, which is the one that ends it; or
 * else @otherwise. */
TlThreadId tl_span_lanes_select (TlTimeline *timeline, TlThreadId otherwise);
/* Returns: (nullable): the definition of the spans in the selected row. */
const TlSpanDefinition *tl_span_lanes_get_selected_definition (TlTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanLanes, tl_span_lanes_unref)
