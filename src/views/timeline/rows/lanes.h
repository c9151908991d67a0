/* Rows made from intervals or values that come in any order. Each set of intervals gets as many
 * rows, or lanes, as it needs for none to overlap; the outer of two nested ones is above.
 *
 * Any one thread can add to it and finish it. It never changes afterwards. */
#pragma once

#include "views/timeline/rows/row-tree.h"

typedef struct _TlLanes TlLanes;

TlLanes *tl_lanes_new (void);
void tl_lanes_free (TlLanes *self);

/* A @set is any number, and has either intervals or values. An empty @range becomes one
 * nanosecond. @label is nullable. */
void tl_lanes_add_interval (TlLanes *self, guint64 set, TlRange range, const char *label);
/* It lasts until the set's next value. */
void tl_lanes_add_value (TlLanes *self, guint64 set, TlTime time, double value);

/* The last values last until @end. */
void tl_lanes_finish (TlLanes *self, TlTime end);

/* Adds the set's rows. The first is like @first, and the others are its parts.
 * Returns: FALSE if the set is empty. */
gboolean tl_lanes_fill (TlLanes *self, guint64 set, TlRowTree *tree, TlRowNode parent,
                        const TlRow *first);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLanes, tl_lanes_free)
