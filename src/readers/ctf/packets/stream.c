#include "readers/ctf/packets/stream.h"

#include "core/base/errors.h"
#include "readers/common/time-jumps.h"
#include "readers/ctf/decode/window.h"
#include "readers/ctf/packets/packet-order.h"

/* What a mark keeps, so that reading can resume there. */
enum
{
  RESUME_POSITION, /* Bits into the packet; 0 before its preamble. */
  RESUME_CLOCK,
  RESUME_FLOOR, /* The time of the previous record, counted from the earliest possible. */
};

/* Set in the position once the packet's loss has had its record. */
#define LOSS_IS_TOLD ((guint64) 1 << 63)
/* Likewise while events are shifted, after time jumped back. */
#define IS_SHIFTED ((guint64) 1 << 62)

static const TlCtfEntry *
get_entry (TlCtfStream *self, guint index)
{
  return &g_array_index (self->order, TlCtfEntry, index);
}

static void
free_window (gpointer data)
{
  TlCtfWindow *window = data;

  tl_ctf_preamble_clear (&window->preamble);
  g_free (window);
}

/* Returns: the batch's window, as it was at the batch's mark. */
static TlCtfWindow *
resume (TlCtfStream *self, TlBatch *batch)
{
  TlCtfWindow *window = batch->reader_data;

  if (window == NULL)
    {
      window = batch->reader_data = g_new0 (TlCtfWindow, 1);
      batch->reader_data_free = free_window;
      tl_ctf_preamble_init (&window->preamble, self->layout);
      window->cursor.slots = window->preamble.cursor.slots;
    }
  window->cursor.position = batch->mark.resume[RESUME_POSITION] & ~(LOSS_IS_TOLD | IS_SHIFTED);
  window->is_shifted = (batch->mark.resume[RESUME_POSITION] & IS_SHIFTED) != 0;
  window->loss_is_told = (batch->mark.resume[RESUME_POSITION] & LOSS_IS_TOLD) != 0;
  window->cursor.clock = batch->mark.resume[RESUME_CLOCK];
  window->floor = batch->mark.resume[RESUME_FLOOR] - TL_CTF_TIME_LIMIT;
  window->time_went_back = FALSE;
  return window;
}

static void
set_next_mark (TlBatch *batch, const TlCtfWindow *window, gboolean ends_packet)
{
  guint64 position = window->cursor.position | (window->loss_is_told ? LOSS_IS_TOLD : 0);

  batch->next = (TlMark){
    .packet = batch->mark.packet + ends_packet,
    .record = ends_packet ? 0 : batch->mark.record + batch->n_records,
    .resume = {
      [RESUME_POSITION] = (ends_packet ? 0 : position) | (window->is_shifted ? IS_SHIFTED : 0),
      [RESUME_CLOCK] = window->cursor.clock,
      [RESUME_FLOOR] = (guint64) window->floor + TL_CTF_TIME_LIMIT,
    },
  };
}

/* Appends @loss, from no earlier than the previous record. */
static void
append_loss (TlCtfStream *self, TlBatch *batch, TlCtfWindow *window, TlLoss loss)
{
  const TlCtfClock *clock = self->stream->clock;

  if (loss.range.begin == TL_TIME_NONE && window->floor == -TL_CTF_TIME_LIMIT)
    loss.range.begin = clock != NULL ? tl_ctf_clock_to_time (clock, window->cursor.clock) : 0;

  loss.range.end = tl_time_shift (loss.range.end, tl_ctf_window_get_shift (window, clock));
  window->floor = MAX (window->floor, MIN (loss.range.begin, TL_CTF_TIME_LIMIT));
  loss.range = (TlRange){ window->floor, MAX (window->floor, loss.range.end) };
  window->loss_is_told = TRUE;
  tl_batch_append_loss (batch, &loss);
}

/* A full timestamp can jump back within a packet, which then ends before some of its events. That
 * is believed where no later packet contradicts it, for steps no longer than the packet itself. */
static TlTime
get_step_past_limit (TlCtfStream *self, const TlCtfEntry *entry)
{
  gboolean may_jump =
      self->stream->timestamp_size == 64 && !tl_ctf_metadata_is_lttng (self->layout->metadata);

  return may_jump && entry == get_entry (self, self->order->len - 1) &&
                 entry->limit < TL_CTF_TIME_LIMIT
             ? entry->limit - entry->begin
             : 0;
}

static gboolean
load_preamble (TlCtfStream *self, TlCtfWindow *window, const TlCtfEntry *entry, GError **error)
{
  const TlCtfPacket *packet = &entry->packet;
  TlCtfPreamble *preamble = &window->preamble;

  if (window->entry == entry)
    return TRUE;

  window->entry = NULL;
  if (!tl_ctf_preamble_read (preamble, packet->file, packet->offset, self->stream, error))
    return FALSE;

  window->entry = entry;
  window->content_end = MIN (preamble->content_end, 8 * packet->size);
  window->cpu = tl_ctf_preamble_get_cpu (preamble);
  window->limit = entry->limit;
  window->step_past_limit = get_step_past_limit (self, entry);
  window->ceiling = self->can_seek && entry != get_entry (self, self->order->len - 1)
                        ? entry[1].begin
                        : TL_CTF_TIME_LIMIT;
  tl_ctf_warn_of_cpu (self->tracefile.trace,
                      tl_ctf_roles_get (&preamble->cursor.roles, TL_CTF_ROLE_CPU, 0));
  return TRUE;
}

/* A narrow beginning holds only the clock's low bits, and a wrong one leaves the clock running. */
static void
begin_packet (TlCtfWindow *window, const TlCtfEntry *entry)
{
  const TlCtfRoles *roles = &window->preamble.cursor.roles;
  TlCtfCursor *cursor = &window->cursor;

  cursor->position = window->preamble.cursor.position;
  if (tl_ctf_roles_have (roles, TL_CTF_ROLE_TIME) &&
      (entry->begin != TL_TIME_NONE || !tl_ctf_has_full_time (roles, TL_CTF_ROLE_TIME)))
    tl_ctf_window_set_clock (window,
                             tl_ctf_clock_advance (cursor->clock, roles->values[TL_CTF_ROLE_TIME],
                                                   tl_ctf_mask (roles->sizes[TL_CTF_ROLE_TIME])));
}

/* The next batch reads the event after the jump again, by a clock that has made the jump. */
static void
append_jump (TlCtfWindow *window, TlBatch *batch)
{
  tl_batch_append_loss (batch,
                        &(TlLoss){ { window->floor, window->floor }, .cause = TL_GAP_DAMAGED });
  window->cursor.clock = window->jump_cycles;
  window->is_shifted = TRUE;
}

static gboolean
fail_at_stop (const TlCtfWindow *window, TlCtfStop stop, GError **error)
{
  static const char *const causes[] = {
    [TL_CTF_STOP_ZEROS] = "there are zeros in place of an event",
    [TL_CTF_STOP_BAD_TIME] = "an event's time is far past the end of its packet",
    [TL_CTF_STOP_EMPTY_EVENT] = "an event takes no room, and would repeat for ever",
  };

  if (stop == TL_CTF_STOP_UNKNOWN_ID)
    return tl_fail (error, TL_ERROR_DAMAGED,
                    "the event id %" G_GUINT64_FORMAT " is not in the metadata",
                    window->unknown_id);
  return tl_fail (error, TL_ERROR_DAMAGED, "%s",
                  stop == TL_CTF_STOP_FAULT ? tl_ctf_fault_describe (window->cursor.fault)
                                            : causes[stop]);
}

/* Reads up to @size bytes of the packet, from the cursor to the bit @end. Returns: how many, or -1.
 */
static gssize
fill_window (TlCtfWindow *window, TlBatch *batch, const TlCtfPacket *packet, gsize size,
             guint64 end, GError **error)
{
  TlCtfCursor *cursor = &window->cursor;
  guint64 first_byte = cursor->position / 8;
  gsize wanted = MIN (size, (end + 7) / 8 - first_byte);
  guint8 *bytes = tl_batch_reserve (batch, wanted);
  gssize count =
      tl_pooled_file_read (packet->file, bytes, wanted, packet->offset + first_byte, error);

  cursor->bytes = bytes;
  cursor->start = 8 * first_byte;
  cursor->end = MIN (end, cursor->start + 8 * MAX (count, 0));
  return count;
}

/* Appends at least one event, unless none is left before the bit @end. Damage after an event is
 * left for the next batch to meet. */
static gboolean
read_events (TlCtfWindow *window, TlBatch *batch, const TlCtfPacket *packet, guint64 end,
             GError **error)
{
  if (window->cursor.position >= end)
    return TRUE;

  for (gsize size = TL_BATCH_BYTES; size <= TL_CTF_MAX_EVENT_MIB * TL_MIB; size *= 2)
    {
      gssize count = fill_window (window, batch, packet, size, end, error);

      if (count < 0)
        return FALSE;

      TlCtfStop stop = tl_ctf_window_read (window, batch);

      if (stop == TL_CTF_STOP_JUMP && batch->n_records == 0)
        append_jump (window, batch);
      if (batch->n_records > 0 || stop == TL_CTF_STOP_JUMP || stop == TL_CTF_STOP_END ||
          (stop == TL_CTF_STOP_SHORT && window->cursor.end == end))
        return TRUE;
      if (stop != TL_CTF_STOP_SHORT)
        return fail_at_stop (window, stop, error);
      if ((gsize) count < size)
        return tl_fail (error, TL_ERROR_DAMAGED, "the file is cut short inside a packet");
    }
  return tl_fail (error, TL_ERROR_LIMIT, "an event is past the limit of %d MiB",
                  TL_CTF_MAX_EVENT_MIB);
}

static gboolean
read_packet (TlCtfStream *self, TlBatch *batch, TlCtfWindow *window, GError **error)
{
  const TlCtfEntry *entry = get_entry (self, batch->mark.packet);
  const TlCtfPacket *packet = &entry->packet;

  if (!load_preamble (self, window, entry, error))
    return FALSE;

  if (window->cursor.position == 0)
    begin_packet (window, entry);

  gboolean owes_loss = entry->has_loss && !window->loss_is_told;
  guint64 end = MIN (window->content_end, owes_loss ? entry->loss_position : G_MAXUINT64);

  if (!read_events (window, batch, packet, end, error))
    return FALSE;
  if (owes_loss && batch->n_records == 0)
    append_loss (self, batch, window, entry->loss);

  if (window->time_went_back)
    tl_trace_warn (batch->tracefile->trace, packet->file->path, packet->offset,
                   "time goes back in this packet; " TL_TIME_JUMP_OUTCOME);
  set_next_mark (batch, window,
                 window->cursor.position >= window->content_end &&
                     window->loss_is_told == entry->has_loss);
  return TRUE;
}

static void
give_up_packet (TlCtfStream *self, TlBatch *batch, TlCtfWindow *window, const GError *error)
{
  const TlCtfEntry *entry = get_entry (self, batch->mark.packet);
  const char *path = entry->packet.file->path;
  TlTrace *trace = batch->tracefile->trace;
  TlLoss loss = { { entry->begin, entry->end }, .n_packets = 1, .cause = TL_GAP_DAMAGED };

  if (entry->has_loss && !window->loss_is_told)
    {
      loss.range.begin = entry->loss.range.begin;
      loss.n_events = entry->loss.n_events;
      loss.n_packets += entry->loss.n_packets;
    }

  if (error->domain == G_FILE_ERROR)
    tl_trace_warn (trace, path, TL_OFFSET_NONE, "cannot be read any more: %s", error->message);
  else
    tl_trace_warn (trace, path, entry->packet.offset + window->cursor.position / 8,
                   "%s; the rest of the packet was not read", error->message);

  append_loss (self, batch, window, loss);
  set_next_mark (batch, window, TRUE);
}

static void
read_within_packets (TlCtfStream *self, TlBatch *batch)
{
  TlCtfWindow *window = resume (self, batch);
  g_autoptr (GError) error = NULL;

  if (!read_packet (self, batch, window, &error))
    give_up_packet (self, batch, window, error);
}

static void
read_missing_start (TlCtfStream *self, TlBatch *batch)
{
  TlCtfWindow *window = resume (self, batch);

  append_loss (self, batch, window, (TlLoss){ self->missing_start, .cause = TL_GAP_OVERWRITTEN });
  /* The first packet can have a loss of its own. */
  window->loss_is_told = FALSE;
  set_next_mark (batch, window, FALSE);
}

static gboolean
read_missing_end (TlCtfStream *self, TlBatch *batch)
{
  TlTime end = tl_ctf_packet_order_get_last (self->order)->end;
  TlTime last_event = self->get_last_event ? self->get_last_event (batch->tracefile->trace) : end;

  /* A stream that was cut can hold the last event that is left, and still hides what came next. */
  if (last_event <= end && self->n_missing_at_end == 0)
    return FALSE;

  TlCtfWindow *window = resume (self, batch);

  append_loss (
      self, batch, window,
      (TlLoss){ { end, MAX (last_event + 1, end) }, 0, self->n_missing_at_end, TL_GAP_ENDED });
  set_next_mark (batch, window, TRUE);
  return TRUE;
}

static gboolean
tl_ctf_stream_read (TlTracefile *tracefile, TlBatch *batch)
{
  TlCtfStream *self = (TlCtfStream *) tracefile;

  if (batch->mark.packet >= self->order->len)
    return batch->mark.packet == self->order->len && read_missing_end (self, batch);

  if (self->starts_late && batch->mark.packet == 0 && batch->mark.record == 0)
    read_missing_start (self, batch);
  else
    read_within_packets (self, batch);
  return TRUE;
}

static TlMark
tl_ctf_stream_find (TlTracefile *tracefile, TlTime time)
{
  TlCtfStream *self = (TlCtfStream *) tracefile;
  guint low = 0;
  guint high = self->can_seek ? self->order->len : 0;

  while (high > low + 1)
    {
      guint middle = low + (high - low) / 2;

      if (get_entry (self, middle)->begin < time)
        low = middle;
      else
        high = middle;
    }

  /* Where two packets overlap, the earlier can hold events from after the later has begun. */
  while (low > 0 && tl_ctf_clock_to_time (self->stream->clock,
                                          get_entry (self, low - 1)->packet.end_cycles) >= time)
    low--;

  return (TlMark){ .packet = low };
}

static gint64
tl_ctf_stream_locate (TlTracefile *tracefile, const TlEvent *event, const char **file)
{
  const TlCtfWindow *window = event->batch->reader_data;
  const TlCtfPacket *packet = &((const TlCtfEntry *) window->entry)->packet;

  *file = packet->file->path;
  return packet->offset + (window->cursor.start + event->locator) / 8;
}

static void
tl_ctf_stream_clear (TlTracefile *tracefile)
{
  g_array_unref (((TlCtfStream *) tracefile)->order);
}

/* LTTng calls a file CHANNEL_CPU, or CHANNEL_CPU_N if it rotates them. */
static void
choose_names (TlTracefile *tracefile, const char *path, gint32 cpu)
{
  g_autofree char *suffix = g_strdup_printf ("_%d", cpu);
  char *name = g_path_get_basename (path);
  char *last = strrchr (name, '_');

  if (last != NULL && g_ascii_isdigit (last[1]))
    {
      *last = '\0';
      if (!g_str_has_suffix (name, suffix))
        *last = '_';
    }
  tracefile->name = name;
  tracefile->channel_name =
      g_strndup (name, strlen (name) - (g_str_has_suffix (name, suffix) ? strlen (suffix) : 0));
}

static void
survey_packets (TlCtfStream *self)
{
  /* Only reading the events tells how far they are shifted from the times of their packets. */
  if (tl_ctf_packet_order_jumps_back (self->order, self->layout->metadata))
    return;

  self->can_seek = TRUE;
  for (guint i = 0; i < self->order->len; i++)
    {
      const TlCtfEntry *entry = get_entry (self, i);
      const TlCtfPacket *packet = &entry->packet;

      self->can_seek &= entry->begin != TL_TIME_NONE && (i == 0 || entry[-1].begin <= entry->begin);
      if (entry->begin != TL_TIME_NONE && (packet->begin_cycles != 0 || packet->end_cycles != 0))
        self->tracefile.bounds = tl_range_union (
            self->tracefile.bounds, (TlRange){ entry->begin, MAX (entry->begin, entry->end) + 1 });
    }
}

TlTracefile *
tl_ctf_stream_new (const TlCtfLayout *layout, GArray *lists, TlTraceset *traceset)
{
  const TlCtfPacketList *first = &g_array_index (lists, TlCtfPacketList, 0);
  static const TlTracefileClass klass = { sizeof (TlCtfStream), tl_ctf_stream_read,
                                          tl_ctf_stream_find, tl_ctf_stream_locate,
                                          tl_ctf_stream_clear };
  gint32 cpu = first->stream->has_cpu_fields ? TL_CPU_NONE : first->cpu;
  TlCtfStream *self = tl_tracefile_new (&klass, NULL, NULL, first->stream->id, cpu);

  self->layout = layout;
  self->stream = first->stream;
  self->order = tl_ctf_packet_order_new (layout->metadata, lists, traceset);
  self->numbers_packets = tl_ctf_roles_have (&first->roles, TL_CTF_ROLE_SEQUENCE);
  choose_names (&self->tracefile, get_entry (self, 0)->packet.file->path, first->cpu);
  survey_packets (self);
  return &self->tracefile;
}

TlTime
tl_ctf_stream_find_event (TlCtfStream *self, TlRange range, gboolean first)
{
  g_autoptr (TlBatch) batch = tl_batch_new (&self->tracefile);
  TlTime found = TL_TIME_MAX;

  batch->next = tl_ctf_stream_find (&self->tracefile, range.begin);
  while (batch->next.packet < self->order->len &&
         get_entry (self, batch->next.packet)->begin < range.end)
    {
      batch->mark = batch->next;
      batch->n_records = 0;
      read_within_packets (self, batch);

      /* A loss has a batch of its own. */
      if (batch->n_records == 0 || batch->records[0].klass == NULL)
        continue;
      if (first)
        return batch->records[0].time;
      found = batch->records[batch->n_records - 1].time;
    }
  return found;
}
