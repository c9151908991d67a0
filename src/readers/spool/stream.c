#include "readers/spool/stream.h"

#include "core/base/hints.h"
#include "core/trace/traceset.h"
#include "readers/common/time-jumps.h"
#include "readers/spool/record.h"

/* The records of one batch. A mark's packet is an index into the chunks. */
typedef struct
{
  TlSpoolExtent extent;
  TlTime last_time; /* With the losses so far, so that a search finds those that it falls in. */
  gboolean ends_in_loss;
  TlLoss loss;
} Chunk;

struct _TlSpoolStream
{
  TlTracefile tracefile;

  TlSpool *spool;
  GMutex lock;
  GArray *chunks; /* Under the lock. */

  /* The writer's own. */
  GByteArray *pending;
  TlTime first_time;
  TlTime last_time;
  TlTime loss_end;
  TlTime shift; /* Since time jumped back. */
  gint64 source_offset;
  gboolean has_jumped_back;
};

/* Reading */

static gboolean
get_chunk (TlSpoolStream *self, guint64 index, Chunk *chunk)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (index >= self->chunks->len)
    return FALSE;
  *chunk = g_array_index (self->chunks, Chunk, index);
  return TRUE;
}

static void
append_records (TlBatch *batch, const guint8 *bytes, gsize size)
{
  for (gsize offset = 0; offset < size;)
    {
      TlSpoolHeader header = tl_spool_record_get_header (bytes + offset);
      TlEvent *event = tl_batch_append (batch);

      event->time = header.time;
      event->klass = header.klass;
      event->payload = bytes + offset + sizeof header;
      event->locator = 0;
      event->cpu = header.cpu;
      offset += header.size;
    }
}

static gboolean
tl_spool_stream_read (TlTracefile *tracefile, TlBatch *batch)
{
  TlSpoolStream *self = (TlSpoolStream *) tracefile;
  Chunk chunk;

  if (!get_chunk (self, batch->mark.packet, &chunk))
    return FALSE;

  guint8 *bytes = tl_batch_reserve (batch, chunk.extent.size);
  g_autoptr (GError) error = NULL;

  if (tl_spool_store_load (tl_spool_get_store (self->spool), &chunk.extent, bytes, &error))
    append_records (batch, bytes, chunk.extent.size);
  else
    tl_trace_warn (tracefile->trace, NULL, TL_OFFSET_NONE, "events are missing. %s",
                   error->message);

  if (chunk.ends_in_loss)
    tl_batch_append_loss (batch, &chunk.loss);
  batch->next = (TlMark){ .packet = batch->mark.packet + 1 };
  return TRUE;
}

static TlMark
tl_spool_stream_find (TlTracefile *tracefile, TlTime time)
{
  TlSpoolStream *self = (TlSpoolStream *) tracefile;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint low = 0, high = self->chunks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->chunks, Chunk, middle).last_time < time)
        low = middle + 1;
      else
        high = middle;
    }
  return (TlMark){ .packet = low };
}

static gint64
tl_spool_stream_locate (TlTracefile *tracefile, const TlEvent *event, const char **file)
{
  return tl_spool_record_get_header (event->payload - sizeof (TlSpoolHeader)).source_offset;
}

/* Writing */

void
tl_spool_stream_set_source_offset (TlSpoolStream *self, gint64 offset)
{
  self->source_offset = offset;
}

static void
end_chunk (TlSpoolStream *self, const TlLoss *loss)
{
  Chunk chunk = {
    .extent = tl_spool_store_append (tl_spool_get_store (self->spool), self->pending->data,
                                     self->pending->len),
    .last_time = MAX (self->last_time, self->loss_end),
    .ends_in_loss = loss != NULL,
  };

  if (loss != NULL)
    chunk.loss = *loss;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_array_append_val (self->chunks, chunk);
  g_byte_array_set_size (self->pending, 0);
}

static void
advance (TlSpoolStream *self, TlTime time)
{
  self->last_time = MAX (self->last_time, time);
  if (self->first_time == TL_TIME_NONE)
    self->first_time = self->last_time;
}

static void
add_placed_loss (TlSpoolStream *self, TlLoss loss)
{
  advance (self, loss.range.begin);
  loss.range = (TlRange){ self->last_time, MAX (self->last_time, loss.range.end) };
  self->loss_end = MAX (self->loss_end, loss.range.end);
  end_chunk (self, &loss);
}

TL_RARELY_CALLED static void
report_jump (TlSpoolStream *self, TlTime jump)
{
  if (!self->has_jumped_back)
    tl_trace_warn (self->tracefile.trace, NULL, self->source_offset,
                   "time jumps back in %s; " TL_TIME_JUMP_OUTCOME, self->tracefile.name);
  self->has_jumped_back = TRUE;

  if (tl_time_jump_is_gap (jump))
    add_placed_loss (self,
                     (TlLoss){ { self->last_time, self->last_time }, .cause = TL_GAP_DAMAGED });
}

void
tl_spool_stream_add_event (TlSpoolStream *self, const TlEventClass *klass, TlTime time, gint32 cpu,
                           const TlValueList *values)
{
  TlTime jump = tl_time_follow_jumps (time, self->last_time, &self->shift);

  if (TL_UNLIKELY (jump > 0))
    report_jump (self, jump);

  advance (self, tl_time_shift (time, self->shift));
  tl_spool_record_encode (
      self->pending, (TlSpoolHeader){ self->last_time, klass, self->source_offset, cpu }, values);
  if (self->pending->len >= TL_BATCH_BYTES)
    end_chunk (self, NULL);
}

void
tl_spool_stream_add_loss (TlSpoolStream *self, TlLoss loss)
{
  if (self->shift > 0)
    loss.range.end = tl_time_shift (loss.range.end, self->shift);
  add_placed_loss (self, loss);
}

void
tl_spool_stream_prepend_loss (TlSpoolStream *self, TlLoss loss)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Chunk chunk = { .last_time = loss.range.end, .ends_in_loss = TRUE, .loss = loss };

  g_array_prepend_val (self->chunks, chunk);
  if (self->last_time == TL_TIME_NONE)
    self->last_time = loss.range.begin;
  self->first_time = loss.range.begin;
}

gboolean
tl_spool_stream_count_uncounted_loss (TlSpoolStream *self, guint64 n_events)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->chunks->len; i++)
    {
      Chunk *chunk = &g_array_index (self->chunks, Chunk, i);

      if (chunk->ends_in_loss && chunk->loss.cause == TL_GAP_LOST && chunk->loss.n_events == 0)
        {
          chunk->loss.n_events = n_events;
          return TRUE;
        }
    }
  return FALSE;
}

TlTime
tl_spool_stream_get_last_time (TlSpoolStream *self)
{
  return self->last_time;
}

void
tl_spool_stream_flush (TlSpoolStream *self)
{
  if (self->pending->len > 0)
    end_chunk (self, NULL);
}

void
tl_spool_stream_finish (TlSpoolStream *self)
{
  tl_spool_stream_flush (self);
  g_byte_array_unref (self->pending);
  self->pending = g_byte_array_new ();

  if (self->first_time != TL_TIME_NONE)
    self->tracefile.bounds =
        (TlRange){ self->first_time, MIN (self->last_time, TL_TIME_MAX - 1) + 1 };
}

/* Creating */

static void
tl_spool_stream_clear (TlTracefile *tracefile)
{
  TlSpoolStream *self = (TlSpoolStream *) tracefile;

  g_byte_array_unref (self->pending);
  g_array_unref (self->chunks);
  g_mutex_clear (&self->lock);
  tl_spool_unref (self->spool);
}

TlSpoolStream *
tl_spool_stream_new (TlSpool *spool, TlTrace *trace, const char *name, const char *channel_name,
                     guint64 channel, gint32 cpu)
{
  static const TlTracefileClass klass = { sizeof (TlSpoolStream), tl_spool_stream_read,
                                          tl_spool_stream_find, tl_spool_stream_locate,
                                          tl_spool_stream_clear };
  TlSpoolStream *self = tl_tracefile_new (&klass, name, channel_name, channel, cpu);

  self->spool = tl_spool_ref (spool);
  g_mutex_init (&self->lock);
  self->chunks = g_array_new (FALSE, FALSE, sizeof (Chunk));
  self->pending = g_byte_array_new ();
  self->first_time = self->last_time = self->loss_end = TL_TIME_NONE;
  self->source_offset = TL_OFFSET_NONE;
  tl_trace_add_tracefile (trace, &self->tracefile);
  return self;
}
