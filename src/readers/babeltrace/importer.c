#include "readers/babeltrace/importer.h"

#include "core/base/errors.h"
#include "core/trace/trace.h"
#include "readers/babeltrace/fields.h"
#include "readers/ctf/decode/gap-fields.h"

#define PERF_CPU_FIELD "perf_cpu"

typedef struct
{
  guint number;
  GHashTable *classes; /* Numbers by bt_event_class, which lasts as long as the bt_trace. */
} Trace;

typedef struct
{
  guint number; /* 0 until it is sent. */
  Trace *trace;
  gboolean has_clock;
  gint32 cpu;
  guint64 n_events;

  /* A stream's CPU is known with its first packet, but losses can be reported before that. */
  TlLoss loss;
  gboolean has_loss;

  /* Of the packets that have times. */
  guint64 n_packets;
  TlTime packets_begin;
  TlTime packets_end;
  TlTime last_seen;    /* The time of the last event, or of the packet's beginning. */
  guint64 n_in_packet; /* Events, in the last packet and in the fullest before it. */
  guint64 n_in_fullest;
} Stream;

struct _TlBtImporter
{
  TlBtDeliverFunc deliver;
  gpointer deliver_data;
  GByteArray *messages;
  GByteArray *body;

  TlBtFields *fields;
  GHashTable *traces;  /* By bt_trace. */
  GHashTable *streams; /* By bt_stream. */
  guint n_streams_sent;
  guint n_classes_sent;
};

static void
trace_free (gpointer data)
{
  Trace *trace = data;

  g_hash_table_unref (trace->classes);
  g_free (trace);
}

TlBtImporter *
tl_bt_importer_new (TlBtDeliverFunc deliver, gpointer data)
{
  TlBtImporter *self = g_new0 (TlBtImporter, 1);

  self->deliver = deliver;
  self->deliver_data = data;
  self->messages = g_byte_array_new ();
  self->body = g_byte_array_new ();
  self->fields = tl_bt_fields_new (self->messages, self->body);
  self->traces = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) bt_trace_put_ref, trace_free);
  self->streams = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) bt_stream_put_ref, g_free);
  return self;
}

void
tl_bt_importer_free (TlBtImporter *self)
{
  tl_bt_fields_free (self->fields);
  g_hash_table_unref (self->streams);
  g_hash_table_unref (self->traces);
  g_byte_array_unref (self->body);
  g_byte_array_unref (self->messages);
  g_free (self);
}

/* Traces, streams and classes */

static void
put_environment (GByteArray *body, const bt_trace *theirs)
{
  tl_bytes_put_uint (body, bt_trace_get_environment_entry_count (theirs));
  for (guint64 i = 0; i < bt_trace_get_environment_entry_count (theirs); i++)
    {
      const char *key;
      const bt_value *value;

      bt_trace_borrow_environment_entry_by_index_const (theirs, i, &key, &value);

      g_autofree char *text =
          bt_value_is_string (value)
              ? g_strdup (bt_value_string_get (value))
              : g_strdup_printf ("%" G_GINT64_FORMAT, bt_value_integer_signed_get (value));

      tl_bytes_put_string (body, key);
      tl_bytes_put_string (body, text);
    }
}

static Trace *
get_trace (TlBtImporter *self, const bt_trace *theirs, const bt_clock_class *clock)
{
  Trace *trace = g_hash_table_lookup (self->traces, theirs);

  if (trace != NULL)
    return trace;

  TlClockKind kind = clock == NULL                                 ? TL_CLOCK_NONE
                     : bt_clock_class_origin_is_unix_epoch (clock) ? TL_CLOCK_EPOCH
                                                                   : TL_CLOCK_RELATIVE;

  tl_wire_begin (self->body, TL_WIRE_TRACE);
  tl_bytes_put_uint (self->body, kind);
  put_environment (self->body, theirs);
  tl_wire_send (self->messages, self->body);

  trace = g_new0 (Trace, 1);
  trace->number = g_hash_table_size (self->traces) + 1;
  trace->classes = g_hash_table_new (NULL, NULL);
  bt_trace_get_ref (theirs);
  g_hash_table_insert (self->traces, (gpointer) theirs, trace);
  return trace;
}

static Stream *
get_stream (TlBtImporter *self, const bt_stream *theirs)
{
  Stream *stream = g_hash_table_lookup (self->streams, theirs);

  if (stream != NULL)
    return stream;

  const bt_clock_class *clock =
      bt_stream_class_borrow_default_clock_class_const (bt_stream_borrow_class_const (theirs));

  stream = g_new0 (Stream, 1);
  stream->trace = get_trace (self, bt_stream_borrow_trace_const (theirs), clock);
  stream->has_clock = clock != NULL;
  stream->cpu = TL_CPU_NONE;

  bt_stream_get_ref (theirs);
  g_hash_table_insert (self->streams, (gpointer) theirs, stream);
  return stream;
}

static void
send_stream (TlBtImporter *self, Stream *stream, const bt_stream *theirs)
{
  const char *path = bt_stream_get_name (theirs);
  g_autofree char *name = g_path_get_basename (path ? path : "stream");
  g_autofree char *channel = g_strdup (name);
  char *cpu_suffix = strrchr (channel, '_');

  if (cpu_suffix != NULL && stream->cpu != TL_CPU_NONE)
    *cpu_suffix = '\0';

  tl_wire_begin (self->body, TL_WIRE_STREAM);
  tl_bytes_put_uint (self->body, stream->trace->number);
  tl_bytes_put_string (self->body, name);
  tl_bytes_put_string (self->body, channel);
  tl_bytes_put_uint (self->body, bt_stream_class_get_id (bt_stream_borrow_class_const (theirs)));
  tl_bytes_put_int (self->body, stream->cpu);
  tl_wire_send (self->messages, self->body);
  stream->number = ++self->n_streams_sent;
}

/* Sends @stream if it is new, and the loss that was waiting for that. */
static void
settle_stream (TlBtImporter *self, Stream *stream, const bt_stream *theirs)
{
  if (stream->number == 0)
    send_stream (self, stream, theirs);
  if (!stream->has_loss)
    return;

  tl_wire_begin (self->body, TL_WIRE_LOSS);
  tl_bytes_put_uint (self->body, stream->number);
  tl_bytes_put_int (self->body, stream->loss.range.begin);
  tl_bytes_put_int (self->body, stream->loss.range.end);
  tl_bytes_put_uint (self->body, stream->loss.n_events);
  tl_bytes_put_uint (self->body, stream->loss.n_packets);
  tl_bytes_put_uint (self->body, stream->loss.cause);
  tl_wire_send (self->messages, self->body);
  stream->has_loss = FALSE;
}

static guint
get_class_number (TlBtImporter *self, Trace *trace, const bt_event_class *event_class)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (trace->classes, event_class));

  if (number != 0)
    return number;

  tl_wire_begin (self->body, TL_WIRE_CLASS);
  tl_bytes_put_uint (self->body, trace->number);
  tl_bt_fields_put_class (self->fields, event_class);
  tl_wire_send (self->messages, self->body);

  number = ++self->n_classes_sent;
  g_hash_table_insert (trace->classes, (gpointer) event_class, GUINT_TO_POINTER (number));
  return number;
}

/* Messages */

/* The library's own conversion goes through doubles unless the clock counts nanoseconds. */
static TlTime
get_time (const bt_clock_snapshot *snapshot)
{
  const bt_clock_class *clock = bt_clock_snapshot_borrow_clock_class_const (snapshot);
  gint64 seconds;
  guint64 cycles;

  bt_clock_class_get_offset (clock, &seconds, &cycles);

  __int128 time = (__int128) seconds * TL_SECOND +
                  ((__int128) cycles + bt_clock_snapshot_get_value (snapshot)) * TL_SECOND /
                      bt_clock_class_get_frequency (clock);

  return CLAMP (time, TL_TIME_MIN + 1, TL_TIME_MAX - 1);
}

/* @structure can be NULL. Returns: FALSE if it has no such unsigned integer. */
static gboolean
find_number (const bt_field *structure, const char *name, guint64 *number)
{
  const bt_field *field =
      structure ? bt_field_structure_borrow_member_field_by_name_const (structure, name) : NULL;

  if (field == NULL || !bt_field_class_type_is (bt_field_get_class_type (field),
                                                BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
    return FALSE;

  *number = bt_field_integer_unsigned_get_value (field);
  return TRUE;
}

static gint32
find_cpu (const bt_field *structure, const char *name)
{
  guint64 cpu;

  return find_number (structure, name, &cpu) ? (gint32) MIN (cpu, G_MAXINT32) : TL_CPU_NONE;
}

/* For events whose stream has no CPU. */
static gint32
find_own_cpu (const bt_event *event)
{
  gint32 cpu = find_cpu (bt_event_borrow_common_context_field_const (event), TL_BT_CPU_FIELD);

  if (cpu == TL_CPU_NONE)
    cpu = find_cpu (bt_event_borrow_specific_context_field_const (event), TL_BT_CPU_FIELD);
  if (cpu == TL_CPU_NONE)
    cpu = find_cpu (bt_event_borrow_payload_field_const (event), PERF_CPU_FIELD);
  return cpu;
}

static void
import_event (TlBtImporter *self, const bt_message *message)
{
  const bt_event *event = bt_message_event_borrow_event_const (message);
  Stream *stream = get_stream (self, bt_event_borrow_stream_const (event));
  guint klass = get_class_number (self, stream->trace, bt_event_borrow_class_const (event));
  gint32 cpu = stream->cpu != TL_CPU_NONE ? stream->cpu : find_own_cpu (event);
  TlTime time = stream->has_clock
                    ? get_time (bt_message_event_borrow_default_clock_snapshot_const (message))
                    : (TlTime) stream->n_events++;

  stream->last_seen = time;
  stream->n_in_packet++;
  settle_stream (self, stream, bt_event_borrow_stream_const (event));
  tl_wire_begin (self->body, TL_WIRE_EVENT);
  tl_bytes_put_uint (self->body, stream->number);
  tl_bytes_put_uint (self->body, klass);
  tl_bytes_put_int (self->body, time);
  tl_bytes_put_int (self->body, cpu);
  tl_bt_fields_put_values (self->fields, event);
  tl_wire_send (self->messages, self->body);
}

static void
import_inactivity (TlBtImporter *self, const bt_message *message)
{
  tl_wire_begin (self->body, TL_WIRE_SILENCE);
  tl_bytes_put_int (
      self->body,
      get_time (bt_message_message_iterator_inactivity_borrow_clock_snapshot_const (message)));
  tl_wire_send (self->messages, self->body);
}

static void
restore_exported_gap (TlLoss *loss, const bt_field *context, TlTime packet_begin)
{
  guint64 cause, n_packets, rest;

  if (find_number (context, TL_CTF_GAP_CAUSE, &cause) &&
      find_number (context, TL_CTF_GAP_PACKETS, &n_packets) &&
      find_number (context, TL_CTF_GAP_REST, &rest))
    tl_ctf_gap_restore (loss, packet_begin, cause, n_packets, rest);
}

static void
begin_dated_packet (Stream *stream, const bt_packet *packet, TlTime begin)
{
  TlLoss *loss = &stream->loss;

  /* A loss begins where the packet before it ends, which old tracers put after this one's start.
   * For some, the library moves that end to this start, and so leaves lost packets no time. */
  loss->range.begin = MIN (loss->range.begin, begin);
  if (loss->n_packets > 0 && loss->range.begin == begin && stream->n_packets > 0)
    loss->range.begin = MIN (stream->last_seen, begin);
  restore_exported_gap (loss, bt_packet_borrow_context_field_const (packet), begin);

  if (stream->n_packets++ == 0)
    stream->packets_begin = begin;
  stream->last_seen = begin;
  stream->packets_end = TL_TIME_NONE;
  stream->n_in_fullest = MAX (stream->n_in_fullest, stream->n_in_packet);
  stream->n_in_packet = 0;
}

static void
import_packet (TlBtImporter *self, const bt_message *message)
{
  const bt_packet *packet = bt_message_packet_beginning_borrow_packet_const (message);
  const bt_stream *theirs = bt_packet_borrow_stream_const (packet);
  Stream *stream = get_stream (self, theirs);

  stream->cpu = find_cpu (bt_packet_borrow_context_field_const (packet), TL_BT_CPU_FIELD);
  if (bt_stream_class_packets_have_beginning_default_clock_snapshot (
          bt_stream_borrow_class_const (theirs)))
    begin_dated_packet (
        stream, packet,
        get_time (bt_message_packet_beginning_borrow_default_clock_snapshot_const (message)));
  settle_stream (self, stream, theirs);
}

static void
import_packet_end (TlBtImporter *self, const bt_message *message)
{
  const bt_stream *theirs =
      bt_packet_borrow_stream_const (bt_message_packet_end_borrow_packet_const (message));
  Stream *stream = get_stream (self, theirs);

  if (bt_stream_class_packets_have_end_default_clock_snapshot (
          bt_stream_borrow_class_const (theirs)))
    stream->packets_end =
        MAX (stream->last_seen,
             get_time (bt_message_packet_end_borrow_default_clock_snapshot_const (message)));
}

/* Returns: one loss that covers both. */
static TlLoss
merge_losses (const TlLoss *a, const TlLoss *b)
{
  return (TlLoss){ { MIN (a->range.begin, b->range.begin), MAX (a->range.end, b->range.end) },
                   a->n_events + b->n_events,
                   a->n_packets + b->n_packets,
                   TL_GAP_LOST };
}

/* The snapshots are NULL if the loss has no times. */
static void
import_loss (TlBtImporter *self, const bt_stream *theirs, TlLoss loss,
             const bt_clock_snapshot *begin, const bt_clock_snapshot *end)
{
  Stream *stream = get_stream (self, theirs);

  if (begin != NULL)
    loss.range = (TlRange){ get_time (begin), get_time (end) };

  stream->loss = stream->has_loss ? merge_losses (&stream->loss, &loss) : loss;
  stream->has_loss = TRUE;
}

static void
import_discarded_events (TlBtImporter *self, const bt_message *message)
{
  const bt_stream *stream = bt_message_discarded_events_borrow_stream_const (message);
  TlLoss loss = { 0 };

  if (!bt_message_discarded_events_get_count (message, &loss.n_events))
    loss.n_events = 0;

  if (bt_stream_class_discarded_events_have_default_clock_snapshots (
          bt_stream_borrow_class_const (stream)))
    import_loss (
        self, stream, loss,
        bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const (message),
        bt_message_discarded_events_borrow_end_default_clock_snapshot_const (message));
  else
    import_loss (self, stream, loss, NULL, NULL);
}

static void
import_discarded_packets (TlBtImporter *self, const bt_message *message)
{
  const bt_stream *stream = bt_message_discarded_packets_borrow_stream_const (message);
  TlLoss loss = { 0 };

  if (!bt_message_discarded_packets_get_count (message, &loss.n_packets))
    loss.n_packets = 1;

  if (bt_stream_class_discarded_packets_have_default_clock_snapshots (
          bt_stream_borrow_class_const (stream)))
    import_loss (
        self, stream, loss,
        bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const (message),
        bt_message_discarded_packets_borrow_end_default_clock_snapshot_const (message));
  else
    import_loss (self, stream, loss, NULL, NULL);
}

static void
import_message (TlBtImporter *self, const bt_message *message)
{
  switch (bt_message_get_type (message))
    {
    case BT_MESSAGE_TYPE_EVENT:
      import_event (self, message);
      break;

    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
      import_packet (self, message);
      break;

    case BT_MESSAGE_TYPE_PACKET_END:
      import_packet_end (self, message);
      break;

    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
      import_discarded_events (self, message);
      break;

    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
      import_discarded_packets (self, message);
      break;

    case BT_MESSAGE_TYPE_MESSAGE_ITERATOR_INACTIVITY:
      import_inactivity (self, message);
      break;

    default:
      break;
    }
}

/* The two kinds of status have the same numbers for the same meanings. */
static bt_graph_simple_sink_component_consume_func_status
consume (bt_message_iterator *iterator, void *data)
{
  TlBtImporter *self = data;
  bt_message_array_const messages;
  guint64 n_messages;
  int status = bt_message_iterator_next (iterator, &messages, &n_messages);

  for (guint64 i = 0; status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && i < n_messages; i++)
    {
      import_message (self, messages[i]);
      bt_message_put_ref (messages[i]);
    }
  self->deliver (self->deliver_data, self->messages);
  return status;
}

/* Each port gets a sink of its own. A muxer would do our contexts' work, and aborts on packets
 * whose bounds overlap. */
bt_graph *
tl_bt_importer_new_graph (TlBtImporter *self, const bt_component_class_source *source,
                          const bt_value *parameters, GError **error)
{
  g_autoptr (bt_graph) graph = bt_graph_create (0);
  const bt_component_source *component;
  gboolean is_built = bt_graph_add_source_component (graph, source, "source", parameters,
                                                     BT_LOGGING_LEVEL_NONE, &component) == 0;

  /* Running a graph that has no sink is fatal. */
  if (is_built && bt_component_source_get_output_port_count (component) == 0)
    return tl_fail_null (error, TL_ERROR_NO_TRACE, "it has no streams");

  for (guint i = 0; is_built && i < bt_component_source_get_output_port_count (component); i++)
    {
      g_autofree char *name = g_strdup_printf ("sink-%u", i);
      const bt_component_sink *sink;

      is_built =
          bt_graph_add_simple_sink_component (graph, name, NULL, consume, NULL, self, &sink) == 0 &&
          bt_graph_connect_ports (
              graph, bt_component_source_borrow_output_port_by_index_const (component, i),
              bt_component_sink_borrow_input_port_by_index_const (sink, 0), NULL) == 0;
    }

  if (is_built)
    return g_steal_pointer (&graph);
  tl_bt_fail (error);
  return NULL;
}

/* A packet that the library gave up on ends with its last event, and counts as full. */
static void
send_packets (TlBtImporter *self, const Stream *stream)
{
  gboolean is_full =
      stream->packets_end == TL_TIME_NONE ||
      (stream->n_in_fullest > 0 && 4 * stream->n_in_packet >= 3 * stream->n_in_fullest);

  tl_wire_begin (self->body, TL_WIRE_PACKETS);
  tl_bytes_put_uint (self->body, stream->number);
  tl_bytes_put_int (self->body, stream->packets_begin);
  tl_bytes_put_int (self->body, MAX (stream->packets_end, stream->last_seen));
  tl_bytes_put_uint (self->body, is_full);
  tl_wire_send (self->messages, self->body);
}

void
tl_bt_importer_finish (TlBtImporter *self)
{
  GHashTableIter iter;
  gpointer theirs;
  Stream *stream;

  g_hash_table_iter_init (&iter, self->streams);
  while (g_hash_table_iter_next (&iter, &theirs, (gpointer *) &stream))
    {
      settle_stream (self, stream, theirs);
      if (stream->n_packets > 0)
        send_packets (self, stream);
    }
  self->deliver (self->deliver_data, self->messages);
}
