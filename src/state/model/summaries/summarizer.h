/* The type of the analyses that answer for any range of time without reading all its events.
 *
 * Each has a collector as its variant, which turns a stretch of events into a summary. The loading
 * pass stores one summary for every few segments. A range is then covered by the stored summaries
 * inside it, and by two more that the same collector makes from a replay of its ends. */
#pragma once

#include "state/model/replay.h"

typedef struct
{
  /* Adds its hooks and observers. Neither is run again once the collector is freed. */
  gpointer (*create) (TlTracesetContext *context, TlKernelState *state);
  /* Optional. The context has moved to @begin without running the collector's hooks. */
  void (*resume) (gpointer collector, TlTime begin);
  /* Appends the summary of the events up to @end, and starts the next summary. */
  void (*flush) (gpointer collector, TlTime end, GByteArray *out);
  GDestroyNotify free;
} TlCollectorFuncs;

extern const TlAnalysisType tl_summarizer_analysis;

/* The summary of one stretch. */
typedef struct
{
  TlRange range;
  GBytes *bytes;
} TlDigest;

/* Returns: an empty array of TlDigest, which owns their bytes. */
GArray *tl_digests_new (void);

/* Returns: (transfer full) (nullable): consecutive TlDigests that cover the loaded part of @range;
 * NULL if cancelled. They last no longer than the model. It reads events, so keep it off the main
 * loop. */
GArray *tl_summarizer_cover (TlModel *model, const TlCollectorFuncs *funcs, TlRange range,
                             GCancellable *cancellable, GError **error);
