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
  GArray *stored; /* StoredSummary. They tile time from the first event. */
  TlTracesetContext *context;
  TlKernelState *state;
  gpointer collector;

  /* Of the open summary. */
  guint64 first_ordinal;
  guint n_segments;
  guint64 n_changed_threads; /* Once for each segment that they changed in. */
} TlSummarizerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlSummarizer, tl_summarizer, TL_TYPE_ANALYSIS)

static TlSummarizerPrivate *
get_private (gpointer self)
{
  return tl_summarizer_get_instance_private (TL_SUMMARIZER (self));
}

static const TlCollectorFuncs *
get_funcs (gpointer self)
{
  return TL_SUMMARIZER_GET_CLASS (self)->collector;
}

/* Time stops at the last event, although a range must reach past that event to include it. */
static void
flush (gpointer self, gpointer collector, TlTime end, TlTime last_event, GByteArray *out)
{
  get_funcs (self)->flush (collector, MIN (end, last_event), out);
}

static void
store_summary (TlAnalysis *self, TlTime end, TlTime last_event)
{
  TlSummarizerPrivate *priv = get_private (self);
  TlModel *model = tl_analysis_get_model (self);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  StoredSummary summary = { .range = { tl_model_get_range (model).begin, end } };

  if (priv->stored->len > 0)
    summary.range.begin =
        g_array_index (priv->stored, StoredSummary, priv->stored->len - 1).range.end;

  flush (self, priv->collector, end, last_event, bytes);
  summary.bytes = tl_long_block_store (tl_model_get_blocks (model), bytes);
  g_array_append_val (priv->stored, summary);
}

static void
tl_summarizer_subscribe (TlAnalysis *self, TlTracesetContext *context, TlKernelState *state)
{
  TlSummarizerPrivate *priv = get_private (self);

  priv->context = context;
  priv->state = state;
  priv->collector = get_funcs (self)->create (context, state);
}

static void
tl_summarizer_end_segment (TlAnalysis *self, guint index, TlTime end)
{
  TlSummarizerPrivate *priv = get_private (self);
  guint64 ordinal = tl_traceset_context_get_ordinal (priv->context);
  gboolean may_be_last = tl_traceset_context_get_next_time (priv->context) == TL_TIME_MAX;

  priv->n_segments++;
  priv->n_changed_threads += tl_kernel_state_count_threads (priv->state, FALSE);

  guint64 n_threads =
      MIN (priv->n_changed_threads, tl_kernel_state_count_threads (priv->state, TRUE));
  gboolean is_sparse = ordinal - priv->first_ordinal < n_threads * EVENTS_PER_THREAD;

  if (may_be_last || priv->n_segments < (is_sparse ? MAX_SEGMENTS : MIN_SEGMENTS))
    return;

  store_summary (self, end, TL_TIME_MAX);
  priv->first_ordinal = ordinal;
  priv->n_segments = 0;
  priv->n_changed_threads = 0;
}

static void
tl_summarizer_finish (TlAnalysis *self, TlTime end)
{
  store_summary (self, end + 1, end);
}

static void
tl_summarizer_write (TlAnalysis *self, GByteArray *out)
{
  tl_bytes_put_array (out, get_private (self)->stored);
}

static void
tl_summarizer_read (TlAnalysis *self, TlByteReader *reader)
{
  tl_bytes_take_array (reader, get_private (self)->stored);
}

static void
tl_summarizer_finalize (GObject *object)
{
  TlSummarizerPrivate *priv = get_private (object);

  g_clear_pointer (&priv->collector, get_funcs (object)->free);
  g_array_unref (priv->stored);
  G_OBJECT_CLASS (tl_summarizer_parent_class)->finalize (object);
}

static void
tl_summarizer_class_init (TlSummarizerClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_summarizer_finalize;
  analysis_class->subscribe = tl_summarizer_subscribe;
  analysis_class->end_segment = tl_summarizer_end_segment;
  analysis_class->finish = tl_summarizer_finish;
  analysis_class->write = tl_summarizer_write;
  analysis_class->read = tl_summarizer_read;
}

static void
tl_summarizer_init (TlSummarizer *self)
{
  get_private (self)->stored = g_array_new (FALSE, FALSE, sizeof (StoredSummary));
}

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

TlByteReader
tl_digest_read (const TlDigest *digest)
{
  return tl_byte_reader_for (digest->bytes);
}

static GArray *
list_stored_within (TlSummarizer *self, TlRange range)
{
  TlModel *model = tl_analysis_get_model (TL_ANALYSIS (self));
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  GArray *stored = get_private (self)->stored;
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
replay_into (TlSummarizer *self, TlRange range, TlTime last_event, GArray *digests, guint position,
             GCancellable *cancellable, GError **error)
{
  if (tl_range_is_empty (range))
    return TRUE;

  const TlCollectorFuncs *funcs = get_funcs (self);
  g_autoptr (TlReplay) replay = tl_replay_new (tl_analysis_get_model (TL_ANALYSIS (self)));
  gpointer collector = funcs->create (tl_replay_get_context (replay), tl_replay_get_state (replay));

  tl_replay_seek_time (replay, range.begin);
  if (funcs->resume != NULL)
    funcs->resume (collector, range.begin);

  gboolean is_complete = tl_scan_run (&(TlScan){ range, cancellable }, replay, error);

  if (is_complete)
    {
      GByteArray *bytes = g_byte_array_new ();

      flush (self, collector, range.end, last_event, bytes);

      TlDigest digest = { range, g_byte_array_free_to_bytes (bytes) };

      g_array_insert_val (digests, position, digest);
    }

  g_clear_pointer (&replay, tl_replay_free);
  funcs->free (collector);
  return is_complete;
}

GArray *
tl_summarizer_cover (TlSummarizer *self, TlRange range, GCancellable *cancellable, GError **error)
{
  TlRange loaded = tl_model_get_range (tl_analysis_get_model (TL_ANALYSIS (self)));

  range = tl_range_intersect (range, (TlRange){ loaded.begin, loaded.end + 1 });

  g_autoptr (GArray) digests = list_stored_within (self, range);
  TlRange head = range;
  TlRange tail = { range.end, range.end };

  if (digests->len > 0)
    {
      head.end = g_array_index (digests, TlDigest, 0).range.begin;
      tail.begin = g_array_index (digests, TlDigest, digests->len - 1).range.end;
    }

  if (!replay_into (self, head, loaded.end, digests, 0, cancellable, error) ||
      !replay_into (self, tail, loaded.end, digests, digests->len, cancellable, error))
    return NULL;

  return g_steal_pointer (&digests);
}
