#include "readers/uftrace/stream.h"

#include "readers/common/time-jumps.h"

/* A mark's packet is its offset in the file. These are of the record before it. */
#define PREVIOUS_TIME(mark) ((mark).resume[0])
#define PREVIOUS_SHIFT(mark) ((mark).resume[1])

static void
warn (const TlUftraceChunk *chunk, gint64 offset, const char *cause)
{
  tl_trace_warn (chunk->stream->tracefile.trace, chunk->stream->file->path, offset, "%s", cause);
}

static void
add_gap (TlUftraceChunk *chunk, TlLoss loss, guint64 until)
{
  TlRange bounds = chunk->recording->bounds;
  TlTime end = until < (guint64) TL_TIME_MAX ? tl_uftrace_chunk_place (chunk, until) : bounds.end;

  if (chunk->time == 0)
    chunk->time = end > 0 ? MIN (bounds.begin, end) : 0;
  loss.range = (TlRange){ chunk->time, MAX (end, chunk->time) };

  if (chunk->has_gap)
    {
      chunk->batch->loss.range.end = MAX (chunk->batch->loss.range.end, loss.range.end);
      chunk->batch->loss.n_events += loss.n_events;
    }
  else
    tl_batch_append_loss (chunk->batch, &loss);
  chunk->has_gap = TRUE;
}

void
tl_uftrace_chunk_follow_jump (TlUftraceChunk *chunk, TlTime time)
{
  TlTime jump = tl_time_follow_jumps (time, chunk->time, &chunk->shift);

  if (jump > 0 && chunk->stream->file != NULL)
    warn (chunk, TL_OFFSET_NONE, "time jumps back; " TL_TIME_JUMP_OUTCOME);
  if (tl_time_jump_is_gap (jump))
    add_gap (chunk, (TlLoss){ .n_packets = 1, .cause = TL_GAP_DAMAGED }, chunk->time);
}

void
tl_uftrace_chunk_add_loss (TlUftraceChunk *chunk, guint64 n_events, guint64 until)
{
  add_gap (chunk, (TlLoss){ .n_events = n_events, .n_packets = n_events == 0 }, until);
}

void
tl_uftrace_chunk_add_damage (TlUftraceChunk *chunk, gsize position, guint64 until,
                             const char *cause)
{
  warn (chunk, (gint64) (chunk->offset + position), cause);
  add_gap (chunk, (TlLoss){ .n_packets = 1, .cause = TL_GAP_DAMAGED }, until);
}

/* Each change is a batch of its own. */
static gboolean
read_change (TlUftraceChunk *chunk)
{
  GArray *changes = tl_uftrace_sessions_get_changes (chunk->recording->sessions);

  if (chunk->offset >= changes->len)
    return FALSE;

  const TlUftraceChange *change = &g_array_index (changes, TlUftraceChange, chunk->offset);
  gsize path_size = strlen (change->path) + 1;
  guint8 *payload =
      tl_batch_reserve (chunk->batch, TL_UFTRACE_TEXT + TL_UFTRACE_SESSION_SIZE + path_size);
  char *text = (char *) payload + TL_UFTRACE_TEXT;
  static const TlUftraceClass classes[] = {
    [TL_UFTRACE_EXEC] = TL_UFTRACE_CLASS_EXEC,
    [TL_UFTRACE_FORK] = TL_UFTRACE_CLASS_FORK,
    [TL_UFTRACE_LOAD] = TL_UFTRACE_CLASS_LOAD,
  };

  tl_uftrace_put_uint (payload + TL_UFTRACE_NUMBER, change->parent, 8);
  g_strlcpy (text, change->session, TL_UFTRACE_SESSION_SIZE);
  memcpy (text + TL_UFTRACE_SESSION_SIZE, change->path, path_size);
  tl_uftrace_chunk_add (chunk, chunk->recording->classes[classes[change->kind]], change->time,
                        payload, change->pid, change->tid);
  chunk->offset++;
  return TRUE;
}

static gboolean
read_file (TlUftraceChunk *chunk)
{
  TlUftraceStream *self = chunk->stream;
  g_autoptr (GError) error = NULL;

  if (chunk->offset >= self->file->size)
    return FALSE;

  gsize wanted =
      MIN (MAX (TL_BATCH_BYTES, self->kernel.page_size), self->file->size - chunk->offset);

  chunk->bytes = tl_batch_reserve (chunk->batch, wanted);

  gssize size = tl_pooled_file_read (self->file, chunk->bytes, wanted, chunk->offset, &error);

  chunk->size = MAX (size, 0);
  chunk->is_last = chunk->offset + chunk->size == self->file->size || chunk->size < wanted;

  gsize used = self->parse (chunk);

  if (used == 0)
    tl_uftrace_chunk_add_damage (chunk, 0, TL_TIME_MAX,
                                 error ? error->message
                                       : "The file ends within a record, which is left out.");
  chunk->offset = used > 0 ? chunk->offset + used : self->file->size;
  return TRUE;
}

static void
remember (TlUftraceStream *self, TlMark mark)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_array_index (self->marks, TlMark, self->marks->len - 1).packet < mark.packet)
    g_array_append_val (self->marks, mark);
}

static gboolean
tl_uftrace_stream_read (TlTracefile *tracefile, TlBatch *batch)
{
  TlUftraceStream *self = (TlUftraceStream *) tracefile;
  TlUftraceChunk chunk = {
    .stream = self,
    .recording = self->recording,
    .batch = batch,
    .offset = batch->mark.packet,
    .time = PREVIOUS_TIME (batch->mark),
    .shift = PREVIOUS_SHIFT (batch->mark),
  };

  if (!(self->file ? read_file (&chunk) : read_change (&chunk)))
    return FALSE;

  batch->next = (TlMark){ .packet = chunk.offset };
  PREVIOUS_TIME (batch->next) = chunk.time;
  PREVIOUS_SHIFT (batch->next) = chunk.shift;
  remember (self, batch->next);
  return TRUE;
}

/* Records have no fixed size, so only a place that has been read is known to begin one. */
static TlMark
tl_uftrace_stream_find (TlTracefile *tracefile, TlTime time)
{
  TlUftraceStream *self = (TlUftraceStream *) tracefile;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint index = self->marks->len - 1;

  while (index > 0 && (TlTime) PREVIOUS_TIME (g_array_index (self->marks, TlMark, index)) >= time)
    index--;
  return g_array_index (self->marks, TlMark, index);
}

/* Records are rewritten in place. */
static gint64
tl_uftrace_stream_locate (TlTracefile *tracefile, const TlEvent *event, const char **file)
{
  TlUftraceStream *self = (TlUftraceStream *) tracefile;

  if (self->file == NULL)
    return TL_OFFSET_NONE;

  *file = self->file->path;
  return event->batch->mark.packet + (event->payload - event->batch->buffer);
}

static void
tl_uftrace_stream_clear (TlTracefile *tracefile)
{
  TlUftraceStream *self = (TlUftraceStream *) tracefile;

  g_clear_pointer (&self->file, tl_pooled_file_free);
  g_array_unref (self->marks);
  g_mutex_clear (&self->lock);
}

TlUftraceStream *
tl_uftrace_stream_new (TlUftraceRecording *recording, const char *name, TlPooledFile *file,
                       TlUftraceParseFunc parse)
{
  static const TlTracefileClass klass = { sizeof (TlUftraceStream), tl_uftrace_stream_read,
                                          tl_uftrace_stream_find, tl_uftrace_stream_locate,
                                          tl_uftrace_stream_clear };
  TlUftraceStream *self = tl_tracefile_new (&klass, name, TL_UFTRACE_CHANNEL, 0, TL_CPU_NONE);

  g_mutex_init (&self->lock);
  self->marks = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TlMark)), 1);
  self->recording = recording;
  self->file = file;
  self->parse = parse;
  return self;
}
