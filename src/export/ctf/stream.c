/* CTF records losses in packet headers alone: lost packets lie between two packets, and lost events
 * anywhere in one that is not the first. So a packet ends where a gap begins, and the next ends
 * with the gap. Every CTF reader then sees the gap, and ours reads the rest from the fields of
 * readers/ctf/decode/gap-fields.h. */
#include "export/ctf/stream.h"

#include "export/ctf/fields.h"
#include "export/ctf/records.h"
#include "readers/ctf/decode/gap-fields.h"

#include <errno.h>

#define MAGIC 0xC1FC1FC1
#define FULL_PACKET_BYTES ((gsize) 256 * 1024)

typedef struct
{
  FILE *file;
  int failure; /* An errno, or 0. */
  const TlCtfPart *part;
  const TlTracefile *tracefile;
  guint stream_class;
  TlCtfClasses *classes;

  TlTime now;
  guint64 sequence;
  guint64 n_discarded;

  /* The open packet. */
  GString *events;
  TlTime begin;
  gboolean has_gap;
  TlLoss gap;
} Writer;

void
tl_ctf_stream_class_declare (GString *out, const TlCtfPart *part, guint id,
                             const TlTracefile *tracefile)
{
  g_string_append_printf (out,
                          "\nstream {\n"
                          "\tid = %u;\n"
                          "\tevent.header := " TL_CTF_EVENT_HEADER ";\n"
                          "\tpacket.context := struct {\n"
                          "\t\ttime timestamp_begin;\n"
                          "\t\ttime timestamp_end;\n"
                          "\t\tu64 packet_seq_num;\n"
                          "\t\tu64 events_discarded;\n",
                          id);
  if (tracefile->cpu != TL_CPU_NONE)
    g_string_append (out, "\t\tu32 cpu_id;\n");
  if (part->has_gaps)
    g_string_append (out, "\t\tu32 " TL_CTF_GAP_CAUSE ";\n"
                          "\t\tu32 " TL_CTF_GAP_PACKETS ";\n"
                          "\t\tu64 " TL_CTF_GAP_REST ";\n");
  g_string_append (out, "\t\tu64 content_size;\n"
                        "\t\tu64 packet_size;\n"
                        "\t};\n"
                        "};\n");
}

static guint64
to_cycles (const Writer *self, TlTime time)
{
  return (guint64) time - (guint64) self->part->origin;
}

static void
encode_preamble (const Writer *self, GString *out, TlTime end)
{
  TlTime begin = MIN (self->begin, end);

  tl_ctf_encode_integer (out, MAGIC, sizeof (guint32));
  tl_ctf_encode_integer (out, self->stream_class, sizeof (guint32));
  tl_ctf_encode_integer (out, self->tracefile->index, sizeof (guint32));
  tl_ctf_encode_integer (out, to_cycles (self, begin), sizeof (guint64));
  tl_ctf_encode_integer (out, to_cycles (self, end), sizeof (guint64));
  tl_ctf_encode_integer (out, self->sequence, sizeof (guint64));
  tl_ctf_encode_integer (out, self->n_discarded, sizeof (guint64));
  if (self->tracefile->cpu != TL_CPU_NONE)
    tl_ctf_encode_integer (out, self->tracefile->cpu, sizeof (guint32));
  if (self->part->has_gaps)
    {
      tl_ctf_encode_integer (out, self->has_gap ? 1 + self->gap.cause : 0, sizeof (guint32));
      tl_ctf_encode_integer (out, MIN (self->gap.n_packets, G_MAXUINT32), sizeof (guint32));
      tl_ctf_encode_integer (out, self->has_gap ? self->gap.range.end - begin : 0,
                             sizeof (guint64));
    }

  guint64 n_bits = 8 * (out->len + 2 * sizeof (guint64) + self->events->len);

  tl_ctf_encode_integer (out, n_bits, sizeof n_bits);
  tl_ctf_encode_integer (out, n_bits, sizeof n_bits);
}

static void
put (Writer *self, const GString *bytes)
{
  if (self->failure == 0 && fwrite (bytes->str, 1, bytes->len, self->file) < bytes->len)
    self->failure = errno;
}

/* Writes the open packet, and opens the next at @time. */
static void
cut_packet (Writer *self, TlTime time)
{
  g_autoptr (GString) preamble = g_string_new (NULL);

  encode_preamble (self, preamble, time);
  put (self, preamble);
  put (self, self->events);

  g_string_truncate (self->events, 0);
  self->sequence++;
  self->begin = self->now = time;
  self->has_gap = FALSE;
  self->gap = (TlLoss){ 0 };
}

static void
end_gap_before (Writer *self, TlTime time)
{
  if (self->has_gap && self->gap.range.end < time)
    cut_packet (self, self->gap.range.end);
}

static void
add_gap (Writer *self, TlLoss gap)
{
  TlRange span = self->part->span;

  gap.range.begin = CLAMP (gap.range.begin, self->now, span.end);
  gap.range.end = CLAMP (gap.range.end, gap.range.begin, span.end);
  end_gap_before (self, gap.range.begin);
  cut_packet (self, gap.range.begin);

  self->has_gap = TRUE;
  self->gap = gap;
  self->n_discarded += gap.n_events;

  /* To other readers, a gap that nobody counted is one lost packet. */
  if (gap.n_packets > 0 || gap.n_events == 0)
    {
      self->sequence += MAX (gap.n_packets, 1);
      self->begin = gap.range.end;
    }
}

static void
add_event (Writer *self, const TlEvent *event)
{
  end_gap_before (self, event->time);
  if (self->events->len >= FULL_PACKET_BYTES && self->gap.n_events == 0)
    cut_packet (self, self->now);

  tl_ctf_classes_encode (self->classes, self->events, event, to_cycles (self, event->time));
  self->begin = MIN (self->begin, event->time);
  self->now = event->time;
}

static gboolean
add_record (const TlEvent *record, gpointer data)
{
  Writer *self = data;

  /* A stream's bounds can miss its first record. */
  if (self->sequence == 0 && record->time < self->begin)
    self->begin = self->now = MAX (record->time, self->part->span.begin);

  if (record->klass != NULL)
    add_event (self, record);
  else
    add_gap (self, record->batch->loss);
  return self->failure == 0;
}

/* The last packet reaches to the trace's last event, or the stream would be read as cut short. */
static void
finish (Writer *self, TlRange bounds)
{
  TlTime end = MAX (self->part->last_event, self->now);

  if (!tl_range_is_empty (bounds))
    end = MAX (end, MIN (bounds.end, self->part->span.end) - 1);
  end_gap_before (self, end);
  cut_packet (self, self->has_gap ? self->gap.range.end : end);
}

gboolean
tl_ctf_stream_write (FILE *file, const TlCtfPart *part, TlTracefile *tracefile, guint stream_class,
                     TlCtfClasses *classes)
{
  g_autoptr (GString) events = g_string_new (NULL);
  TlRange bounds = tl_tracefile_get_bounds (tracefile);
  TlRange span = part->span;
  Writer self = { file, 0, part, tracefile, stream_class, classes, .events = events };

  self.begin = self.now =
      tl_range_is_empty (bounds) ? span.begin : CLAMP (bounds.begin, span.begin, span.end - 1);
  tl_tracefile_visit (tracefile, part->range, add_record, &self, part->cancellable);
  finish (&self, bounds);

  errno = self.failure;
  return self.failure == 0;
}
