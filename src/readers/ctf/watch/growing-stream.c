#include "readers/ctf/watch/growing-stream.h"

#include "readers/ctf/decode/window.h"
#include "readers/ctf/packets/packet-order.h"
#include "readers/ctf/packets/stream.h"

/* The packets from one chunk. Marks number the packets through all parts. */
typedef struct
{
  TlTracefile *stream; /* A TlCtfStream. */
  const TlCtfLayout *layout;
  guint64 first_packet;
  TlTime end;
} Part;

struct _TlCtfGrowingStream
{
  TlTracefile tracefile;

  /* For the thread that appends. */
  GPtrArray *files;
  gboolean has_begun;
  TlCtfEntry last_entry;

  GMutex mutex;
  GArray *parts;
  guint64 n_packets;
};

/* Copies out the first part that has @packet or a later one, and does not end before @time. */
static gboolean
find_part (TlCtfGrowingStream *self, guint64 packet, TlTime time, Part *found)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  const Part *parts = (const Part *) (gpointer) self->parts->data;
  guint low = 0, high = self->parts->len;

  if (packet >= self->n_packets)
    return FALSE;

  while (low + 1 < high)
    {
      guint middle = low + (high - low) / 2;

      if (parts[middle].first_packet <= packet || parts[middle - 1].end < time)
        low = middle;
      else
        high = middle;
    }

  *found = parts[low];
  return TRUE;
}

static gboolean
tl_ctf_growing_stream_read (TlTracefile *tracefile, TlBatch *batch)
{
  const TlCtfWindow *window = batch->reader_data;
  Part part;

  if (!find_part ((TlCtfGrowingStream *) tracefile, batch->mark.packet, TL_TIME_MIN, &part))
    return FALSE;

  /* A window is made for one layout, and the layout changes when the metadata grows. */
  if (window != NULL && window->preamble.layout != part.layout)
    batch->reader_data_free (g_steal_pointer (&batch->reader_data));

  batch->mark.packet -= part.first_packet;
  part.stream->klass->read (part.stream, batch);
  batch->mark.packet += part.first_packet;
  batch->next.packet += part.first_packet;
  return TRUE;
}

static TlMark
tl_ctf_growing_stream_find (TlTracefile *tracefile, TlTime time)
{
  Part part;

  if (!find_part ((TlCtfGrowingStream *) tracefile, 0, time, &part))
    return (TlMark){ 0 };

  return (TlMark){ part.first_packet + part.stream->klass->find (part.stream, time).packet };
}

static gint64
tl_ctf_growing_stream_locate (TlTracefile *tracefile, const TlEvent *event, const char **file)
{
  Part part;

  if (!find_part ((TlCtfGrowingStream *) tracefile, event->batch->mark.packet, TL_TIME_MIN, &part))
    return TL_OFFSET_NONE;

  return part.stream->klass->locate (part.stream, event, file);
}

static void
tl_ctf_growing_stream_clear (TlTracefile *tracefile)
{
  TlCtfGrowingStream *self = (TlCtfGrowingStream *) tracefile;

  for (guint i = 0; i < self->parts->len; i++)
    tl_tracefile_free (g_array_index (self->parts, Part, i).stream);
  g_array_unref (self->parts);
  g_ptr_array_unref (self->files);
  g_mutex_clear (&self->mutex);
}

TlCtfGrowingStream *
tl_ctf_growing_stream_new (TlTrace *trace, const TlTracefile *model)
{
  static const TlTracefileClass klass = { sizeof (TlCtfGrowingStream), tl_ctf_growing_stream_read,
                                          tl_ctf_growing_stream_find, tl_ctf_growing_stream_locate,
                                          tl_ctf_growing_stream_clear };
  TlCtfGrowingStream *self =
      tl_tracefile_new (&klass, model->name, model->channel_name, model->channel, model->cpu);

  g_mutex_init (&self->mutex);
  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_pooled_file_free);
  tl_trace_add_tracefile (trace, &self->tracefile);
  return self;
}

static gboolean
has_records (GArray *order, const TlCtfPacketList *list)
{
  for (guint i = 0; i < order->len; i++)
    {
      const TlCtfEntry *entry = &g_array_index (order, TlCtfEntry, i);

      if (entry->has_loss || entry->packet.content_end != list->preamble_end)
        return TRUE;
    }

  return FALSE;
}

gboolean
tl_ctf_growing_stream_append (TlCtfGrowingStream *self, TlTracefile *part,
                              const TlCtfLayout *layout, GArray *lists)
{
  const TlCtfPacketList *list = &g_array_index (lists, TlCtfPacketList, 0);
  TlCtfStream *stream = (TlCtfStream *) part;
  GArray *order = stream->order;
  const TlCtfEntry *first = tl_ctf_packet_order_get_first (order);
  gboolean starts_late =
      !self->has_begun && first->packet.sequence > 0 && first->begin != TL_TIME_NONE;
  guint n_files = self->files->len;

  if (self->has_begun)
    tl_ctf_packet_order_continue (order, &list->roles, &self->last_entry);
  stream->starts_late = starts_late;
  stream->missing_start = (TlRange){ first->begin, first->begin };

  self->has_begun = TRUE;
  self->last_entry = *tl_ctf_packet_order_get_last (order);
  self->last_entry.packet.file = NULL;

  for (guint i = 0; i < lists->len; i++)
    g_ptr_array_add (self->files, g_array_index (list[i].packets, TlCtfPacket, 0).file);

  /* An idle CPU gives an empty packet for each chunk, which is not worth its memory. */
  if (!starts_late && !has_records (order, list))
    {
      tl_tracefile_free (part);
      g_ptr_array_set_size (self->files, n_files);
      return FALSE;
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  TlTime end = tl_range_is_empty (part->bounds) ? TL_TIME_MAX : part->bounds.end;

  part->trace = self->tracefile.trace;
  g_array_append_val (self->parts, ((Part){ part, layout, self->n_packets, end }));
  self->n_packets += order->len;
  return TRUE;
}
