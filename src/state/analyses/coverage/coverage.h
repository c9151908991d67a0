/* The analysis that keeps a traceset's gaps. It is the one place to ask what a trace does not
 * cover. */
#pragma once

#include "state/model/model.h"

extern const TlAnalysisType tl_coverage_analysis;

#define TL_GAP_NO_TRACEFILE G_MAXUINT

/* A snapshot's streams are never cut at quite the same moment. A difference is worth pointing out
 * if it is more than this fraction of the trace. */
#define TL_NOTABLE_GAP_FRACTION 100

#define TL_N_GAP_CAUSES (TL_GAP_SOME_THREADS + 1)

typedef struct
{
  TlLoss loss;
  guint trace;       /* Indexes in the traceset. */
  guint tracefile;   /* TL_GAP_NO_TRACEFILE if it is no one stream's. */
  gint32 cpu_number; /* Or TL_CPU_NONE. */
  guint16 host;
  TlCpuId cpu; /* The CPU whose state it makes unknown, or TL_CPU_ID_NONE. */
  gboolean hides_kernel_state;
  const char *stream; /* The tracefile's name, or else the trace's. The traceset owns it. */
} TlGap;

/* Returns: (transfer full): the TlGaps that touch @range, in the order that they begin. Those at
 * the start and end of a stream reach to the start and end of their host's recording. */
GArray *tl_coverage_list_gaps (TlModel *model, TlRange range);

guint64 tl_coverage_count_lost_events (TlModel *model);

/* From when the last CPU's recording begins to when the first one's ends, over all hosts. Without a
 * kernel trace, a host's other streams count instead. It is empty if they never overlap. */
TlRange tl_coverage_get_common_range (TlModel *model);

/* That range, if it leaves out enough to be worth opening on; otherwise an empty one. */
TlRange tl_coverage_get_opening_range (TlModel *model);

/* How far back a snapshot reaches: how long before its end no stream was overwritten. It is 0 if
 * none ever was. */
TlTime tl_coverage_get_reach (TlModel *model);

/* Whether gaps hide, throughout @range and on every host, which threads sleep and which wait. */
gboolean tl_coverage_hides_all_waits (TlModel *model, TlRange range);

/* Whether events were recorded and then lost, rather than never covered by the recording. */
static inline gboolean
tl_gap_is_loss (const TlGap *gap)
{
  return gap->loss.cause == TL_GAP_LOST || gap->loss.cause == TL_GAP_DAMAGED;
}

/* A loss that takes no time touches the range that it is in. */
static inline gboolean
tl_gap_touches (const TlGap *gap, TlRange range)
{
  return gap->loss.range.begin < range.end &&
         (gap->loss.range.end > range.begin || gap->loss.range.begin >= range.begin);
}

/* Words for people: "CPU 1", and "CPU 1 ends early". */
char *tl_gap_name_place (const TlGap *gap);
char *tl_gap_describe (const TlGap *gap);
