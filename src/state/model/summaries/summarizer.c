#include "state/model/summaries/summarizer.h"

#include "state/kernel/snapshot.h"
#include "state/model/scan.h"
#include "state/store/history/long-block.h"

/* More would make the summaries smaller, and the ends of a range longer to replay. */
#define MIN_SEGMENTS 2

/* A summary has records for each thread that was active. With fewer events than this for each, it
 * would be no smaller than the events are, so it goes on for up to MAX_SEGMENTS. */
#define EVENTS_PER_THREAD 32
#define MAX_SEGMENTS 16

typedef struct
{
  TlRange range;
  TlLongBlock bytes;
} StoredSummary;

typedef struct
{
  TlAnalysis analysis;
  GArray *stored; /* StoredSummary. They tile time from the first event. */
  TlTracesetContext *context;
  TlKernelState *state;
  gpointer collector;

  /* Of the open summary. */
  guint64 first_ordinal;
  guint n_segments;
  guint64 n_changed_threads; /* Once for each segment that they changed in. */
} Summarizer;

/* The summary's range ends at @end, and its time at @until. */
static void
store_summary (Summarizer *self, TlTime end, TlTime until)
{
  const TlCollectorFuncs *funcs = self->analysis.variant;
  TlModel *model = self->analysis.model;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  StoredSummary summary = { .range = { tl_model_get_range (model).begin, end } };

  if (self->stored->len > 0)
    summary.range.begin =
        g_array_index (self->stored, StoredSummary, self->stored->len - 1).range.end;

  funcs->flush (self->collector, until, bytes);
  summary.bytes = tl_long_block_store (tl_model_get_blocks (model), bytes);
  g_array_append_val (self->stored, summary);
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Summarizer *self = data;

  self->stored = tl_keeper_add_array (keeper, sizeof (StoredSummary));
}

static void
clear (gpointer data)
{
  Summarizer *self = data;

  g_clear_pointer (&self->collector, ((const TlCollectorFuncs *) self->analysis.variant)->free);
}

static void
subscribe (gpointer data, TlTracesetContext *context, TlKernelState *state)
{
  Summarizer *self = data;

  self->context = context;
  self->state = state;
  self->collector = ((const TlCollectorFuncs *) self->analysis.variant)->create (context, state);
}

static void
end_segment (gpointer data, TlTime end)
{
  Summarizer *self = data;
  guint64 ordinal = tl_traceset_context_get_ordinal (self->context);
  gboolean may_be_last = tl_traceset_context_get_next_time (self->context) == TL_TIME_MAX;

  self->n_segments++;
  self->n_changed_threads += tl_kernel_state_count_threads (self->state, FALSE);

  guint64 n_threads =
      MIN (self->n_changed_threads, tl_kernel_state_count_threads (self->state, TRUE));
  gboolean is_sparse = ordinal - self->first_ordinal < n_threads * EVENTS_PER_THREAD;

  if (may_be_last || self->n_segments < (is_sparse ? MAX_SEGMENTS : MIN_SEGMENTS))
    return;

  store_summary (self, end, end);
  self->first_ordinal = ordinal;
  self->n_segments = 0;
  self->n_changed_threads = 0;
}

/* Time stops at the last event, although a range must reach past that event to include it. */
static void
finish (gpointer self, TlTime end)
{
  store_summary (self, end + 1, end);
}

const TlAnalysisType tl_summarizer_analysis = {
  sizeof (Summarizer), init, clear, subscribe, end_segment, .finish = finish,
};

static void
clear_digest (gpointer digest)
{
  g_bytes_unref (((TlDigest *) digest)->bytes);
}

GArray *
tl_digests_new (void)
{
  GArray *digests = g_array_new (FALSE, FALSE, sizeof (TlDigest));

  g_array_set_clear_func (digests, clear_digest);
  return digests;
}

static GArray *
list_stored_within (TlModel *model, const TlCollectorFuncs *funcs, TlRange range)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  GArray *stored = ((Summarizer *) tl_model_get_analysis (model, funcs))->stored;
  GArray *digests = tl_digests_new ();

  for (guint i = 0; i < stored->len; i++)
    {
      const StoredSummary *summary = &g_array_index (stored, StoredSummary, i);

      if (summary->range.begin < range.begin || summary->range.end > range.end)
        continue;

      TlDigest digest = { summary->range,
                          tl_long_block_fetch (tl_model_get_blocks (model), summary->bytes) };

      g_array_append_val (digests, digest);
    }

  return digests;
}

/* Inserts the digest of @range at @position. */
static gboolean
replay_into (TlModel *model, const TlCollectorFuncs *funcs, TlRange range, TlTime last_event,
             GArray *digests, guint position, GCancellable *cancellable, GError **error)
{
  if (tl_range_is_empty (range))
    return TRUE;

  g_autoptr (TlReplay) replay = tl_replay_new (model);
  gpointer collector = funcs->create (replay->context, replay->state);

  tl_replay_seek_time (replay, range.begin);
  if (funcs->resume != NULL)
    funcs->resume (collector, range.begin);

  gboolean is_complete = tl_scan_run (&(TlScan){ range, cancellable }, replay, error);

  if (is_complete)
    {
      GByteArray *bytes = g_byte_array_new ();

      funcs->flush (collector, MIN (range.end, last_event), bytes);

      TlDigest digest = { range, g_byte_array_free_to_bytes (bytes) };

      g_array_insert_val (digests, position, digest);
    }

  g_clear_pointer (&replay, tl_replay_free);
  funcs->free (collector);
  return is_complete;
}

GArray *
tl_summarizer_cover (TlModel *model, const TlCollectorFuncs *funcs, TlRange range,
                     GCancellable *cancellable, GError **error)
{
  TlRange loaded = tl_model_get_range (model);

  range = tl_range_intersect (range, (TlRange){ loaded.begin, loaded.end + 1 });

  g_autoptr (GArray) digests = list_stored_within (model, funcs, range);
  TlRange head = range;
  TlRange tail = { range.end, range.end };

  if (digests->len > 0)
    {
      head.end = g_array_index (digests, TlDigest, 0).range.begin;
      tail.begin = g_array_index (digests, TlDigest, digests->len - 1).range.end;
    }

  if (!replay_into (model, funcs, head, loaded.end, digests, 0, cancellable, error) ||
      !replay_into (model, funcs, tail, loaded.end, digests, digests->len, cancellable, error))
    return NULL;

  return g_steal_pointer (&digests);
}
