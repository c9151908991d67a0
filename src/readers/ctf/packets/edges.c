#include "readers/ctf/packets/edges.h"

#include "core/trace/traceset.h"
#include "readers/common/missing-stream.h"
#include "readers/ctf/packets/packet-order.h"
#include "readers/ctf/packets/stream.h"

/* Far more than LTTng takes to stop all the streams of a channel. */
#define STOP_TOLERANCE (100 * TL_MILLISECOND)

/* Packets of all streams that end as close together as this were flushed, and did not fill up. */
#define FLUSH_SPREAD TL_MILLISECOND

/* A CPU number beyond this is damage, not a sign of so many missing files. */
#define MAX_MISSING_CPU 1024

#define EDGES_KEY "ctf-edges"

typedef struct
{
  TlTrace *trace;
  guint n_streams; /* The stand-ins for missing ones come after these. */
  TlRange bounds;
  TlTime earliest_end;

  gsize knows_last_event;
  TlTime last_event;
} Edges;

static TlCtfStream *
get_stream (const Edges *self, guint index)
{
  return (TlCtfStream *) tl_trace_get_tracefile (self->trace, index);
}

static void
measure (Edges *self)
{
  for (guint i = 0; i < self->n_streams; i++)
    {
      TlRange bounds = tl_trace_get_tracefile (self->trace, i)->bounds;

      self->bounds = tl_range_union (self->bounds, bounds);
      if (!tl_range_is_empty (bounds))
        self->earliest_end = MIN (self->earliest_end, bounds.end - 1);
    }
}

/* Late starts */

static TlTime
find_first_event (const Edges *self)
{
  TlTime first = TL_TIME_MAX;

  for (guint i = 0; i < self->n_streams; i++)
    first = MIN (first, tl_ctf_stream_find_event (get_stream (self, i),
                                                  (TlRange){ TL_TIME_MIN, first }, TRUE));
  return first;
}

/* A stream has lost its start if its first packet is not number 0. Before LTTng 2.8 packets have no
 * numbers, but all buffers are made before the first event. */
static void
find_late_starts (const Edges *self, gboolean is_lttng)
{
  TlTime first_event = TL_TIME_NONE;

  for (guint i = 0; i < self->n_streams; i++)
    {
      TlCtfStream *stream = get_stream (self, i);
      const TlCtfEntry *first = tl_ctf_packet_order_get_first (stream->order);
      gboolean is_late = first->packet.sequence > 0;

      if (tl_range_is_empty (stream->tracefile.bounds) || first->begin == TL_TIME_NONE)
        continue;

      if (is_lttng && !stream->numbers_packets)
        {
          first_event = first_event != TL_TIME_NONE ? first_event : find_first_event (self);
          is_late = first->begin > first_event;
        }
      stream->starts_late = is_late;
      stream->missing_start = (TlRange){ self->bounds.begin, first->begin };
    }
}

/* Pauses */

/* LTTng flushes all streams when it stops, and adds a packet to each when the session is destroyed.
 * The pause between the two hides nothing, even if a flushed packet happens to look full. */
static gboolean
pause_together_at_end (const Edges *self, guint first, guint end)
{
  TlTime earliest = TL_TIME_MAX, latest = TL_TIME_MIN;

  for (guint i = first; i < end; i++)
    {
      GArray *order = get_stream (self, i)->order;
      const TlCtfEntry *last = tl_ctf_packet_order_get_last (order);

      if (order->len < 2 || last[-1].end == TL_TIME_NONE || last->begin <= last[-1].end)
        return FALSE;
      earliest = MIN (earliest, last[-1].end);
      latest = MAX (latest, last[-1].end);
    }
  return end - first > 1 && latest <= tl_time_shift (earliest, FLUSH_SPREAD);
}

static void
mark_pauses (const Edges *self, guint first, guint end, guint64 largest_packet)
{
  guint n_after_stop = pause_together_at_end (self, first, end) ? 1 : 0;

  for (guint i = first; i < end; i++)
    {
      GArray *order = get_stream (self, i)->order;

      if (!get_stream (self, i)->numbers_packets)
        tl_ctf_packet_order_mark_pauses (order, order->len - n_after_stop, largest_packet);
    }
}

/* Early ends */

/* This decodes a packet of each stream, so it is put off until a reader reaches a stream's end. */
static TlTime
get_last_event (TlTrace *trace)
{
  Edges *self = g_object_get_data (G_OBJECT (trace), EDGES_KEY);

  if (g_once_init_enter (&self->knows_last_event))
    {
      TlTime last = self->earliest_end;

      for (guint i = 0; i < self->n_streams; i++)
        {
          TlTime found = tl_ctf_stream_find_event (get_stream (self, i),
                                                   (TlRange){ last, TL_TIME_MAX }, FALSE);

          last = found != TL_TIME_MAX ? MAX (last, found) : last;
        }
      self->last_event = last;
      g_once_init_leave (&self->knows_last_event, TRUE);
    }
  return self->last_event;
}

static void
warn_of_cut (TlCtfStream *stream, const TlCtfPacket *last)
{
  /* Any other size is damage that has a warning of its own. */
  if (last->offset + last->size == last->file->size)
    tl_trace_warn (stream->tracefile.trace, last->file->path, last->file->size,
                   "the stream ends before the others of its channel, so it is cut short or still "
                   "being written; the rest of its time is unknown");
}

/* When it stops or takes a snapshot, LTTng 2.8 and later closes a packet in every stream, even an
 * empty one. In older traces a quiet stream can end early and yet be whole. */
static void
watch_end (TlCtfStream *stream, TlTime channel_end, guint64 largest_packet)
{
  const TlCtfEntry *last = tl_ctf_packet_order_get_last (stream->order);
  gboolean ends_full = tl_ctf_packet_is_full (&last->packet, largest_packet);
  gboolean is_cut = ends_full && channel_end > last->end + STOP_TOLERANCE;

  if (last->end == TL_TIME_NONE || tl_ctf_packet_is_converted (&last->packet))
    return;

  if (is_cut)
    warn_of_cut (stream, &last->packet);
  if (ends_full || stream->numbers_packets)
    stream->get_last_event = get_last_event;
  stream->n_missing_at_end = is_cut ? 1 : 0;
}

/* Missing streams */

static void
add_missing_stream (const Edges *self, const TlTracefile *sibling, gint32 cpu)
{
  g_autofree char *name = g_strdup_printf ("%s_%d", sibling->channel_name, cpu);
  g_autofree char *path = g_build_filename (tl_trace_get_path (self->trace), name, NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    tl_trace_warn (self->trace, path, TL_OFFSET_NONE,
                   "the file is missing, so what happened on CPU %d is unknown", cpu);
  tl_missing_stream_add (self->trace, name, sibling->channel_name, sibling->channel, cpu,
                         (TlRange){ self->bounds.begin, get_last_event (self->trace) + 1 });
}

static gboolean
names_stream (gconstpointer path, gconstpointer suffix)
{
  return g_str_has_suffix (path, suffix);
}

/* LTTng gives a channel a stream for each CPU, and in user space for every possible CPU. A kernel
 * trace can skip a CPU that was offline, so there a stream counts as missing only if
 * it is among @absent_files. */
static void
find_missing_streams (const Edges *self, guint first, guint end, GPtrArray *absent_files)
{
  const TlTracefile *sibling = tl_trace_get_tracefile (self->trace, first);
  const TlCtfEntry *entry = tl_ctf_packet_order_get_first (get_stream (self, first)->order);
  gboolean has_all_cpus = g_strcmp0 (tl_trace_get_env (self->trace, "domain"), "ust") == 0;
  g_autoptr (GHashTable) present = g_hash_table_new (NULL, NULL);
  gint32 highest = TL_CPU_NONE;

  if (sibling->cpu == TL_CPU_NONE || !get_stream (self, first)->numbers_packets ||
      tl_ctf_packet_is_converted (&entry->packet))
    return;

  for (guint i = first; i < end; i++)
    {
      gint32 cpu = tl_trace_get_tracefile (self->trace, i)->cpu;

      g_hash_table_add (present, GINT_TO_POINTER (cpu));
      highest = MAX (highest, cpu);
    }

  for (gint32 cpu = 0; cpu <= MIN (highest, MAX_MISSING_CPU) + (gint32) absent_files->len; cpu++)
    {
      g_autofree char *suffix = g_strdup_printf ("/%s_%d", sibling->channel_name, cpu);

      if (!g_hash_table_contains (present, GINT_TO_POINTER (cpu)) &&
          ((has_all_cpus && cpu < highest) ||
           g_ptr_array_find_with_equal_func (absent_files, suffix, names_stream, NULL)))
        add_missing_stream (self, sibling, cpu);
    }
}

/* The streams are in order of channel. */
static void
compare_within_channels (const Edges *self, GPtrArray *absent_files)
{
  for (guint first = 0, next = 0; first < self->n_streams; first = next)
    {
      guint64 channel = tl_trace_get_tracefile (self->trace, first)->channel;
      TlTime channel_end = TL_TIME_MIN;
      guint64 largest_packet = 0;

      for (;
           next < self->n_streams && tl_trace_get_tracefile (self->trace, next)->channel == channel;
           next++)
        {
          TlCtfStream *stream = get_stream (self, next);

          channel_end = MAX (channel_end, stream->tracefile.bounds.end - 1);
          largest_packet = MAX (largest_packet, tl_ctf_packet_order_find_largest (stream->order));
        }

      mark_pauses (self, first, next, largest_packet);
      for (guint i = first; i < next; i++)
        watch_end (get_stream (self, i), channel_end, largest_packet);
      find_missing_streams (self, first, next, absent_files);
    }
}

void
tl_ctf_find_edges (TlTrace *trace, gboolean is_lttng, GPtrArray *absent_files)
{
  Edges *self = g_new (Edges, 1);

  *self = (Edges){ trace, tl_trace_get_n_tracefiles (trace), TL_RANGE_NONE, TL_TIME_MAX };
  g_object_set_data_full (G_OBJECT (trace), EDGES_KEY, self, g_free);

  measure (self);
  if (tl_range_is_empty (self->bounds))
    return;

  find_late_starts (self, is_lttng);
  if (is_lttng)
    compare_within_channels (self, absent_files);
}
