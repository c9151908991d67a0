/* How long system calls, functions, waits for a CPU, handlers and spans take, in any range. A case
 * counts whole, in the range where it ends.
 *
 * Queries block, and work on any thread. They return NULL or
 * FALSE only when cancelled. */
#pragma once

#include "state/analyses/latency/histogram.h"
#include "state/analyses/spans/spans.h"
#include "state/kernel/latency-case.h"
#include "state/model/summaries/summarizer.h"

TlLatencyKind tl_latency_kind_of_spans (const TlSpanSource *source);
/* Returns: (nullable): the source whose kind it is. */
const TlSpanSource *tl_latency_kind_get_source (TlLatencyKind kind);

gboolean tl_latency_kind_can_fail (TlLatencyKind kind);

/* The word that the command line uses for one kind, such as "sched". */
const char *tl_latency_kind_to_string (TlLatencyKind kind);

/* @kind is that of the span's source. Its thread is its track's, or else who began it. */
TlLatencyCase tl_latency_case_of_span (const TlSpan *span, const TlSpanTrack *track,
                                       TlLatencyKind kind);

/* The cases of some kinds in a range. It never changes, so threads can share it. */
typedef struct _TlLatencies TlLatencies;

/* @kinds is that of functions, that of one source of spans, or any of the others together. */
TlLatencies *tl_latencies_new (TlModel *model, TlLatencyKind kinds, TlRange range,
                               GCancellable *cancellable, GError **error);

#define TL_TRACK_ANY G_MAXUINT

/* The spans whose beginning was seen. */
TlLatencies *tl_latencies_new_for_spans (TlModel *model, const TlSpanSource *source, guint track,
                                         TlRange range, GCancellable *cancellable, GError **error);
TlLatencies *tl_latencies_ref (TlLatencies *self);
void tl_latencies_unref (TlLatencies *self);

/* Narrows a query. Each member that is 0 lets all through, and so does a filter that is NULL. */
typedef struct
{
  TlLatencyKind kinds;
  TlStringId name;
  TlThreadId thread; /* TL_LATENCY_UNKNOWN_THREAD for the cases that have none. */
} TlLatencyFilter;

#define TL_LATENCY_UNKNOWN_THREAD G_MAXUINT32

typedef enum
{
  TL_LATENCY_TOGETHER = 0,
  TL_LATENCY_BY_NAME = 1 << 0, /* And by kind. */
  TL_LATENCY_BY_THREAD = 1 << 1,
} TlLatencyGrouping;

typedef struct
{
  TlLatencyCase longest; /* It also tells the name or the thread that the group has in common. */
  guint64 count;
  guint64 failures;
  TlTime total;
  TlTime minimum;
  TlTime mean; /* Rounded to the nanosecond. */
  TlTime maximum;
  TlTime deviation;
  TlTime median; /* This and @p99 are nearest ranks, as precise as the histogram. */
  TlTime p99;
  TlHistogram histogram;
} TlLatencyGroup;

/* Returns: (transfer full): the TlLatencyGroups that have cases, by falling total. */
GArray *tl_latencies_group (TlLatencies *self, const TlLatencyFilter *filter,
                            TlLatencyGrouping grouping, GCancellable *cancellable, GError **error);

/* Returns: (transfer full): exactly the @limit longest TlLatencyCases, the longest first. Summaries
 * hold most; it replays the stretches where a thread has several of one name. */
GArray *tl_latencies_find_longest (TlLatencies *self, const TlLatencyFilter *filter, guint limit,
                                   GCancellable *cancellable, GError **error);

/* Finds the first case that ends after @after and whose duration is in @durations. If there is
 * none, @found->kind is 0. */
gboolean tl_latencies_find_next (TlLatencies *self, const TlLatencyFilter *filter,
                                 TlRange durations, TlTime after, TlLatencyCase *found,
                                 GCancellable *cancellable, GError **error);

/* Visits every case, in the order that they end, by replaying the whole range. */
gboolean tl_latencies_foreach (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyFunc func,
                               gpointer data, GCancellable *cancellable, GError **error);

/* Visits only the cases that summaries hold, at once: for each name and thread, the longest in
 * every stretch of some hundred thousand events. */
void tl_latencies_foreach_peak (TlLatencies *self, const TlLatencyFilter *filter,
                                TlLatencyFunc func, gpointer data);

/* How many such stretches the range has: a measure of what tl_latencies_foreach() costs. */
guint tl_latencies_get_n_stretches (TlLatencies *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLatencies, tl_latencies_unref)
