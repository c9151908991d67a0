/* What the files of TlLatencies share. */
#pragma once

#include "state/analyses/latency/cells.h"
#include "state/analyses/latency/latency.h"

struct _TlLatencies
{
  TlModel *model;
  TlLatencyKind kinds;
  GArray *digests;
  GArray *thread_names; /* TlStringId by TlThreadId, if waits are among the kinds. */
  GArray *span_cases;   /* Nullable. Spans are stored one by one, and need no replay. */
};

static inline TlDigest *
tl_latencies_get_digest (TlLatencies *self, guint index)
{
  return &g_array_index (self->digests, TlDigest, index);
}

/* Goes through the cells of one digest that pass a filter. */
typedef struct
{
  TlLatencies *latencies;
  const TlLatencyFilter *filter;
  TlByteReader reader;
  TlLatencyCell cell;
  TlByteReader histogram;
} TlCellIter;

static inline TlCellIter
tl_latencies_iterate (TlLatencies *self, const TlLatencyFilter *filter, guint digest)
{
  return (TlCellIter){ self, filter,
                       tl_byte_reader_for (tl_latencies_get_digest (self, digest)->bytes) };
}

gboolean tl_cell_iter_next (TlCellIter *iter);

typedef struct
{
  TlLatencies *latencies;
  const TlLatencyFilter *filter;
  TlLatencyFunc func;
  gpointer data;
} TlCaseScan;

/* Visits the cases of the digests from @first to @last inclusive. */
gboolean tl_case_scan_run (TlCaseScan *scan, guint first, guint last, GCancellable *cancellable,
                           GError **error);

static inline int
tl_compare_falling (TlTime a, TlTime b)
{
  return (a < b) - (a > b);
}
