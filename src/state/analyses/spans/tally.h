/* Counts a source's spans, and its begins and ends without a partner, for each of its kinds. */
#pragma once

#include "state/analyses/spans/spans.h"

typedef struct
{
  const char *kind;
  const char *key; /* Nullable. That of its definition. */
  guint64 count;   /* Of whole spans. */
  TlTime total;
  guint64 lone_begins;
  guint64 lone_ends;
  gboolean lacks_threads; /* The thread of some of those two is not known. */
} TlSpanTally;

/* @source is from user-spans.h.
 * Returns: (transfer full): a TlSpanTally for each kind, in their order; NULL if cancelled. */
GArray *tl_span_tally_kinds (TlModel *model, const TlSpanSource *source, TlRange range,
                             GCancellable *cancellable, GError **error);

/* Whether there are begins and ends, and a key that pairs none of them. */
gboolean tl_span_tally_has_useless_key (const TlSpanTally *self);

/* Returns: (nullable): "2 begins without an end, 1 end without a begin"; NULL if there are none. */
char *tl_span_tally_describe_unmatched (const TlSpanTally *self);
