/* Rows of intervals over time, with summaries above them: a query costs log(intervals), and a
 * picture columns × log(intervals).
 *
 * One thread writes, and any number read meanwhile. They see what was written up to the last
 * tl_history_publish(). A row's intervals are contiguous, from its first change to the published
 * time. */
#pragma once

#include "core/base/bytes.h"
#include "state/store/history/block-file.h"
#include "state/store/history/change.h"

typedef struct _TlHistory TlHistory;

/* Every query accepts TL_ROW_NONE, as a row that is empty. */
typedef guint32 TlRowId;
#define TL_ROW_NONE 0

typedef enum
{
  TL_ROW_STATES,
  TL_ROW_COUNTER,
} TlRowKind;

/* @blocks must outlive it. With NULL, it keeps its blocks in memory: for a small, derived history.
 */
TlHistory *tl_history_new (TlBlockFile *blocks);
void tl_history_free (TlHistory *self);

/* Writing */

TlRowId tl_history_add_row (TlHistory *self, TlRowKind kind);

/* The two halves of tl_history_set(), for a writer with several changes at once: up to
 * TL_DEFERRED_MAX_UNCOMMITTED can share one commit. */
static inline void
tl_history_stage (TlHistory *self, TlRowId row, TlTime time, TlPayload payload)
{
  tl_change_append ((TlDeferred *) self, time, payload.bits, tl_pack_cpu_and_state (payload), row);
}

static inline void
tl_history_commit (TlHistory *self)
{
  tl_deferred_commit ((TlDeferred *) self);
}

/* Ends the row's open interval at @time, and opens one with @payload, even an equal one. At or
 * before the open interval's start, it amends that interval's payload instead. */
static inline void
tl_history_set (TlHistory *self, TlRowId row, TlTime time, TlPayload payload)
{
  tl_history_stage (self, row, time, payload);
  tl_history_commit (self);
}

static inline void
tl_history_set_number (TlHistory *self, TlRowId row, TlTime time, double number)
{
  tl_history_set (self, row, time, (TlPayload){ .number = number, .state = TL_STATE_COUNTING });
}

/* Says that the row is unlikely to change again, so that it can leave memory. */
void tl_history_retire_row (TlHistory *self, TlRowId row);

/* Lets readers see all that was written, with open intervals reaching to @end. That happens soon;
 * tl_history_sync() waits for it. */
void tl_history_publish (TlHistory *self, TlTime end);
void tl_history_sync (TlHistory *self);

/* The rows' roots; their blocks are in the block file. */
void tl_history_write (TlHistory *self, GByteArray *out);
void tl_history_read (TlHistory *self, TlByteReader *reader);

/* Reading */

/* From the row's first change to the published time, or to its last change if that was to
 * TL_STATE_NONE. */
TlRange tl_history_get_extent (TlHistory *self, TlRowId row);

/* The interval that holds @time. Its neighbours hold `range.begin - 1` and `range.end`. */
gboolean tl_history_find (TlHistory *self, TlRowId row, TlTime time, TlInterval *interval);

/* Return FALSE to stop. It may query the history. */
typedef gboolean (*TlIntervalFunc) (const TlInterval *interval, gpointer data);

/* Visits in order, unclipped, the intervals that overlap @range and last at least @min_duration.
 * Stretches with only shorter intervals are skipped without being read. If @min_duration is above
 * 0, intervals in TL_STATE_NONE are skipped too. */
void tl_history_foreach (TlHistory *self, TlRowId row, TlRange range, TlTime min_duration,
                         TlIntervalFunc func, gpointer data);

/* Exact, with intervals clipped to @range. */
void tl_history_summarize (TlHistory *self, TlRowId row, TlRange range, TlSummary *summary);

/* Cuts @range into @n_columns equal columns, and replaces the content of @slices with TlSlices,
 * from left to right, leaving out empty columns. Where intervals are dense it uses summaries, so a
 * state can appear up to two columns from its true place. */
void tl_history_sample (TlHistory *self, TlRowId row, TlRange range, guint n_columns,
                        GArray *slices);
/* The same, but a state with a bit in @quiet_states never counts as a column's longest interval.
 * Where a summary knows of no other, the payload is in TL_STATE_NONE. */
void tl_history_sample_activity (TlHistory *self, TlRowId row, TlRange range, guint n_columns,
                                 guint quiet_states, GArray *slices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHistory, tl_history_free)
