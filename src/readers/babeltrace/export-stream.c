/* CTF records losses in packet headers alone, so the sink accepts them only where packets bound
 * them exactly: lost packets between two, and lost events over the whole of one that is not the
 * first. Packets are therefore cut to fit, which also serves a range that begins within a loss. */
#include "readers/babeltrace/export-stream.h"

#define EVENTS_PER_PACKET 4096

struct _TlBtStream
{
  TlBatch *batch;
  guint index; /* Of the next record in the batch. */
  TlRange range;
  TlTime first_time;

  TlBtShapes *shapes;
  TlTime origin;
  bt_stream *stream;
  bt_self_message_iterator *iterator;
  GQueue messages;
  gboolean has_ended;

  bt_packet *packet;
  guint n_events; /* In the packet. */
  TlTime now;
  TlTime packet_end; /* If a loss has fixed it; else TL_TIME_NONE. */

  TlLoss loss; /* Not yet written. */
  gboolean has_loss;
};

/* Returns: (nullable): the next record in the range, without passing it. */
static const TlEvent *
peek_record (TlBtStream *self)
{
  TlBatch *batch = self->batch;

  for (;; self->index++)
    {
      if (self->index == batch->n_records)
        {
          self->index = 0;
          if (!tl_tracefile_read (batch->tracefile, batch->next, batch))
            return NULL;
        }

      const TlEvent *record = &batch->records[self->index];

      if (record->time >= self->range.end)
        return NULL;
      if (record->time >= self->range.begin ||
          (record->klass == NULL && batch->loss.range.end > self->range.begin))
        return record;
    }
}

TlBtStream *
tl_bt_stream_new (TlTracefile *tracefile, TlRange range)
{
  TlBtStream *self = g_new0 (TlBtStream, 1);

  self->batch = tl_batch_new (tracefile);
  self->batch->next = tl_tracefile_find (tracefile, range.begin);
  self->range = range;
  self->packet_end = TL_TIME_NONE;

  const TlEvent *first = peek_record (self);

  if (first == NULL)
    g_clear_pointer (&self, tl_bt_stream_free);
  else
    self->now = self->first_time = MAX (first->time, range.begin);
  return self;
}

void
tl_bt_stream_free (TlBtStream *self)
{
  g_queue_clear_full (&self->messages, (GDestroyNotify) bt_message_put_ref);
  bt_packet_put_ref (self->packet);
  bt_stream_put_ref (self->stream);
  tl_batch_free (self->batch);
  g_free (self);
}

TlTracefile *
tl_bt_stream_get_tracefile (TlBtStream *self)
{
  return self->batch->tracefile;
}

TlTime
tl_bt_stream_get_first_time (TlBtStream *self)
{
  return self->first_time;
}

void
tl_bt_stream_bind (TlBtStream *self, bt_trace *trace, bt_stream_class *stream_class,
                   TlBtShapes *shapes, TlTime origin)
{
  self->shapes = shapes;
  self->origin = origin;
  self->stream = bt_stream_create (stream_class, trace);
  bt_stream_set_name (self->stream, self->batch->tracefile->name);
}

static guint64
to_cycles (TlBtStream *self, TlTime time)
{
  return (guint64) time - (guint64) self->origin;
}

static bt_message *
push (TlBtStream *self, bt_message *message)
{
  g_queue_push_tail (&self->messages, message);
  return message;
}

static void
begin_packet (TlBtStream *self, TlTime time)
{
  gint32 cpu = self->batch->tracefile->cpu;

  self->packet = bt_packet_create (self->stream);
  self->n_events = 0;
  self->now = time;
  if (cpu != TL_CPU_NONE)
    bt_field_integer_unsigned_set_value (bt_field_structure_borrow_member_field_by_index (
                                             bt_packet_borrow_context_field (self->packet), 0),
                                         cpu);
  push (self, bt_message_packet_beginning_create_with_default_clock_snapshot (
                  self->iterator, self->packet, to_cycles (self, time)));
}

static void
end_packet (TlBtStream *self, TlTime time)
{
  push (self, bt_message_packet_end_create_with_default_clock_snapshot (
                  self->iterator, self->packet, to_cycles (self, time)));
  g_clear_pointer (&self->packet, bt_packet_put_ref);
  self->packet_end = TL_TIME_NONE;
}

static void
cut_packet (TlBtStream *self, TlTime time)
{
  end_packet (self, time);
  begin_packet (self, time);
}

/* A loss that nobody counted is written as one packet. */
static void
write_loss (TlBtStream *self, TlTime next_time)
{
  TlTime begin = MAX (self->loss.range.begin, self->now);
  TlTime end = MAX (MIN (self->loss.range.end, self->range.end), begin);

  if (self->loss.n_packets > 0 || self->loss.n_events == 0)
    {
      TlTime resumption = MIN (end, next_time);

      end_packet (self, begin);
      bt_message_discarded_packets_set_count (
          push (self, bt_message_discarded_packets_create_with_default_clock_snapshots (
                          self->iterator, self->stream, to_cycles (self, begin),
                          to_cycles (self, resumption))),
          MAX (self->loss.n_packets, 1));
      begin_packet (self, resumption);
      begin = resumption;
    }

  if (self->loss.n_events > 0)
    {
      end_packet (self, begin);
      bt_message_discarded_events_set_count (
          push (self,
                bt_message_discarded_events_create_with_default_clock_snapshots (
                    self->iterator, self->stream, to_cycles (self, begin), to_cycles (self, end))),
          self->loss.n_events);
      begin_packet (self, begin);
      self->packet_end = end;
    }
  self->has_loss = FALSE;
}

/* Writes what has to come before an event at @time. */
static void
catch_up (TlBtStream *self, TlTime time)
{
  while (self->packet_end != TL_TIME_NONE ? time > self->packet_end : self->has_loss)
    if (self->packet_end != TL_TIME_NONE)
      cut_packet (self, self->packet_end);
    else
      write_loss (self, time);

  if (self->packet_end == TL_TIME_NONE && self->n_events >= EVENTS_PER_PACKET)
    cut_packet (self, self->now);
}

static void
add_loss (TlBtStream *self, const TlLoss *loss)
{
  catch_up (self, MAX (loss->range.begin, self->now));
  self->loss = self->has_loss ? tl_loss_merge (&self->loss, loss) : *loss;
  self->has_loss = TRUE;
}

static void
add_event (TlBtStream *self, const TlEvent *event)
{
  const bt_event_class *event_class =
      tl_bt_shapes_get_class (self->shapes, bt_stream_borrow_class (self->stream), event);

  catch_up (self, event->time);

  bt_message *message = bt_message_event_create_with_packet_and_default_clock_snapshot (
      self->iterator, event_class, self->packet, to_cycles (self, event->time));

  tl_bt_fill_event (bt_message_event_borrow_event (push (self, message)), event);
  self->now = event->time;
  self->n_events++;
}

static void
play_record (TlBtStream *self)
{
  const TlEvent *record = peek_record (self);

  if (record == NULL)
    {
      catch_up (self, TL_TIME_MAX);
      end_packet (self, self->now);
      push (self, bt_message_stream_end_create (self->iterator, self->stream));
      self->has_ended = TRUE;
      return;
    }

  if (record->klass != NULL)
    add_event (self, record);
  else
    add_loss (self, &self->batch->loss);
  self->index++;
}

const bt_message *
tl_bt_stream_next (TlBtStream *self, bt_self_message_iterator *iterator)
{
  if (self->iterator == NULL)
    {
      self->iterator = iterator;
      push (self, bt_message_stream_beginning_create (iterator, self->stream));
      begin_packet (self, self->first_time);
    }

  while (g_queue_is_empty (&self->messages) && !self->has_ended)
    play_record (self);
  return g_queue_pop_head (&self->messages);
}
