/* Rows made from intervals or values that come in any order. Each set of intervals gets as many
 * rows, or lanes, as it needs for none to overlap; the outer of two nested ones is above.
 *
 * Any one thread can add to it and finish it. It never changes afterwards. */
#pragma once

#include "views/timeline/rows/row-tree.h"

typedef struct _TlLanes TlLanes;

/* The state of every interval. */
#define TL_LANE_OPEN 1

TlLanes *tl_lanes_new (void);
void tl_lanes_free (TlLanes *self);

/* A @set is any number, and has either intervals or values. An empty @range becomes one
 * nanosecond. @label is nullable. */
void tl_lanes_add_interval (TlLanes *self, guint64 set, TlRange range, const char *label);
/* For rows with a style of their own, which finds out the rest from the payload's @link. */
void tl_lanes_add_link (TlLanes *self, guint64 set, TlRange range, guint32 link);
/* It lasts until the set's next value. */
void tl_lanes_add_value (TlLanes *self, guint64 set, TlTime time, double value);

/* The last values last until @end. */
void tl_lanes_finish (TlLanes *self, TlTime end);

gboolean tl_lanes_has_set (TlLanes *self, guint64 set);

/* Adds the rows of the set @id. The first is like @first, and the others are its parts. If @first
 * has a style, they keep that and its data. Returns: FALSE if the set is empty. */
gboolean tl_lanes_fill (TlLanes *self, guint64 id, TlRowTree *tree, TlRowNode parent,
                        const TlRow *first);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLanes, tl_lanes_free)
