/* Pairs each event that begins a span with the one that ends it.
 *
 * This takes a pass of its own over the items, since where a span can be shown depends on its end.
 */
#pragma once

#include "readers/chrome/item.h"

#define TL_PAIR_NONE G_MAXINT64

/* Returns: (nullable): a gint64 for each item that begins or ends a span, in the items' order. For
 * a begin, it is the time of its end or TL_TIME_MAX. For an end, it is the index of its begin in
 * this array, or TL_PAIR_NONE. */
GArray *tl_chrome_pairs_find (TlChromeItems *items, GCancellable *cancellable, GError **error);
