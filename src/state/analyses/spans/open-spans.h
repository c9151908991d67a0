/* Tells which of a user's spans are open on a thread, for filters. It keeps the spans of one
 * segment at a time, so it is quick while time moves forward. It belongs to one thread. */
#pragma once

#include "state/model/model.h"

typedef struct _TlOpenSpans TlOpenSpans;

/* It reads the spans, unless that was done before. If it is cancelled, the first question does. */
TlOpenSpans *tl_open_spans_new (TlModel *model, GCancellable *cancellable);
void tl_open_spans_free (TlOpenSpans *self);

/* For the spans that @tid began or ended, and that are open at @time, both ends included.
 * Returns: (transfer none): their keys, or else their labels and kinds, up to a NULL. */
const char *const *tl_open_spans_list (TlOpenSpans *self, guint host, gint64 tid, TlTime time,
                                       gboolean lists_keys);
