/* Adds up the spans of a source: by name, and their bytes over time. It works on any thread. */
#pragma once

#include "state/analyses/latency/latency.h"
#include "state/model/summaries/bins.h"

/* The spans of one name that end in a range. */
typedef struct
{
  TlRecordKey key;
  TlStringId name;
  guint32 host; /* TL_HOST_ANY if they are on several. */
  guint64 count;
  guint64 bytes;
  gint64 bytes_per_second;
  guint64 errors;
  /* Of those whose beginning was seen, without a histogram. If there is none, its times are
   * TL_TIME_NONE. */
  TlLatencyGroup timed;
} TlSpanTotals;

/* Returns: (transfer full): the TlSpanTotals, in the order of their names; NULL if cancelled. */
GArray *tl_span_totals_list (TlModel *model, const TlSpanSource *source, TlRange range,
                             GCancellable *cancellable, GError **error);

/* Adds one track's bytes per second to @rates, at [bin * TL_N_SPAN_DIRECTIONS + type]. A span's
 * bytes are spread over the time that it took.
 * Returns: the bytes per second of the spans that end in the bins' range. */
double tl_span_totals_spread (TlModel *model, const TlSpanSource *source, guint track, TlBins bins,
                              double *rates, GCancellable *cancellable);
