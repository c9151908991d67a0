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
  TlTracefile parent_instance;

  /* For the thread that appends. */
  GPtrArray *files;
  gboolean has_begun;
  TlCtfEntry last_entry;

  GMutex mutex;
  GArray *parts;
  guint64 n_packets;
};

G_DEFINE_FINAL_TYPE (TlCtfGrowingStream, tl_ctf_growing_stream, TL_TYPE_TRACEFILE)

static TlTracefileClass *
get_methods (const Part *part)
{
  return G_TYPE_INSTANCE_GET_CLASS (part->stream, TL_TYPE_TRACEFILE, TlTracefileClass);
}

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
  get_methods (&part)->read (part.stream, batch);
  batch->mark.packet += part.first_packet;
  batch->next.packet += part.first_packet;
  return TRUE;
}

static TlMark
tl_ctf_growing_stream_find (TlTracefile *tracefile, TlTime time)
{
  Part part;

  if (!find_part (TL_CTF_GROWING_STREAM (tracefile), 0, time, &part))
    return (TlMark){ 0 };

  return (TlMark){ part.first_packet + get_methods (&part)->find (part.stream, time).packet };
}

static gint64
tl_ctf_growing_stream_locate (TlTracefile *tracefile, const TlEvent *event, const char **file)
{
  Part part;

  if (!find_part (TL_CTF_GROWING_STREAM (tracefile), event->batch->mark.packet, TL_TIME_MIN, &part))
    return TL_OFFSET_NONE;

  return get_methods (&part)->locate (part.stream, event, file);
}

static void
tl_ctf_growing_stream_finalize (GObject *object)
{
  TlCtfGrowingStream *self = TL_CTF_GROWING_STREAM (object);

  for (guint i = 0; i < self->parts->len; i++)
    g_object_unref (g_array_index (self->parts, Part, i).stream);
  g_array_unref (self->parts);
  g_ptr_array_unref (self->files);
  g_mutex_clear (&self->mutex);
  G_OBJECT_CLASS (tl_ctf_growing_stream_parent_class)->finalize (object);
}

static void
tl_ctf_growing_stream_class_init (TlCtfGrowingStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_ctf_growing_stream_finalize;
  TL_TRACEFILE_CLASS (klass)->read = tl_ctf_growing_stream_read;
  TL_TRACEFILE_CLASS (klass)->find = tl_ctf_growing_stream_find;
  TL_TRACEFILE_CLASS (klass)->locate = tl_ctf_growing_stream_locate;
}

static void
tl_ctf_growing_stream_init (TlCtfGrowingStream *self)
{
  g_mutex_init (&self->mutex);
  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_pooled_file_free);
}

TlCtfGrowingStream *
tl_ctf_growing_stream_new (TlTrace *trace, const TlTracefile *model)
{
  TlTracefile *tracefile = g_object_new (TL_TYPE_CTF_GROWING_STREAM, NULL);

  tracefile->name = g_strdup (model->name);
  tracefile->channel_name = g_strdup (model->channel_name);
  tracefile->channel = model->channel;
  tracefile->cpu = model->cpu;
  tl_trace_add_tracefile (trace, tracefile);
  return TL_CTF_GROWING_STREAM (tracefile);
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
  GArray *order = tl_ctf_stream_get_packet_order (TL_CTF_STREAM (part));
  const TlCtfEntry *first = tl_ctf_packet_order_get_first (order);
  gboolean starts_late =
      !self->has_begun && first->packet.sequence > 0 && first->begin != TL_TIME_NONE;
  guint n_files = self->files->len;

  if (self->has_begun)
    tl_ctf_packet_order_continue (order, &list->roles, &self->last_entry);
  if (starts_late)
    tl_ctf_stream_set_missing_start (TL_CTF_STREAM (part), (TlRange){ first->begin, first->begin });

  self->has_begun = TRUE;
  self->last_entry = *tl_ctf_packet_order_get_last (order);
  self->last_entry.packet.file = NULL;

  for (guint i = 0; i < lists->len; i++)
    g_ptr_array_add (self->files, g_array_index (list[i].packets, TlCtfPacket, 0).file);

  /* An idle CPU gives an empty packet for each chunk, which is not worth its memory. */
  if (!starts_late && !has_records (order, list))
    {
      g_object_unref (part);
      g_ptr_array_set_size (self->files, n_files);
      return FALSE;
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  TlTime end = tl_range_is_empty (part->bounds) ? TL_TIME_MAX : part->bounds.end;

  part->trace = TL_TRACEFILE (self)->trace;
  g_array_append_val (self->parts, ((Part){ part, layout, self->n_packets, end }));
  self->n_packets += order->len;
  return TRUE;
}
