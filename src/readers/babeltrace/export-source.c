#include "readers/babeltrace/export-source.h"

#include "readers/babeltrace/export-stream.h"
#include "readers/babeltrace/fields.h"

typedef struct
{
  TlTrace *trace;
  TlRange range;
} Request;

typedef struct
{
  GPtrArray *streams;   /* TlBtStream */
  GHashTable *channels; /* From a channel, and whether it has CPUs, to a bt_stream_class. */
  TlBtShapes *shapes;
  bt_trace_class *trace_class;
  bt_clock_class *clock;
  bt_trace *trace;
} Source;

static void
copy_environment (TlTrace *ours, bt_trace *trace)
{
  GPtrArray *keys = tl_trace_get_env_keys (ours);

  for (guint i = 0; i < keys->len; i++)
    {
      const char *text = tl_trace_get_env (ours, keys->pdata[i]);
      g_autofree char *key = tl_bt_to_identifier (keys->pdata[i]);
      gint64 number;

      if (!g_str_has_suffix (key, "name") &&
          g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &number, NULL))
        bt_trace_set_environment_entry_integer (trace, key, number);
      else
        bt_trace_set_environment_entry_string (trace, key, text);
    }
}

static void
add_cpu_context (bt_trace_class *trace_class, bt_stream_class *stream_class)
{
  g_autoptr (bt_field_class) context = bt_field_class_structure_create (trace_class);
  g_autoptr (bt_field_class) cpu = bt_field_class_integer_unsigned_create (trace_class);

  bt_field_class_integer_set_field_value_range (cpu, 8 * sizeof (gint32));
  bt_field_class_structure_append_member (context, TL_BT_CPU_FIELD, cpu);
  bt_stream_class_set_packet_context_field_class (stream_class, context);
}

static bt_stream_class *
get_stream_class (Source *self, const TlTracefile *tracefile)
{
  gboolean has_cpu = tracefile->cpu != TL_CPU_NONE;
  g_autofree char *key = g_strdup_printf ("%" G_GUINT64_FORMAT " %d", tracefile->channel, has_cpu);
  bt_stream_class *stream_class = g_hash_table_lookup (self->channels, key);

  if (stream_class != NULL)
    return stream_class;

  stream_class = bt_stream_class_create (self->trace_class);
  bt_stream_class_set_default_clock_class (stream_class, self->clock);
  bt_stream_class_set_supports_packets (stream_class, BT_TRUE, BT_TRUE, BT_TRUE);
  bt_stream_class_set_supports_discarded_events (stream_class, BT_TRUE, BT_TRUE);
  bt_stream_class_set_supports_discarded_packets (stream_class, BT_TRUE, BT_TRUE);
  if (has_cpu)
    add_cpu_context (self->trace_class, stream_class);

  g_hash_table_insert (self->channels, g_steal_pointer (&key), stream_class);
  return stream_class;
}

/* Returns: the time at which the clock is 0. It cannot count below that. */
static TlTime
find_streams (Source *self, const Request *request)
{
  TlTime first = 0;

  for (guint i = 0; i < tl_trace_get_n_tracefiles (request->trace); i++)
    {
      TlBtStream *stream =
          tl_bt_stream_new (tl_trace_get_tracefile (request->trace, i), request->range);

      if (stream == NULL)
        continue;
      first = MIN (first, tl_bt_stream_get_first_time (stream));
      g_ptr_array_add (self->streams, stream);
    }
  return first < 0 ? tl_time_shift (first, -TL_SECOND) / TL_SECOND * TL_SECOND : 0;
}

static bt_component_class_initialize_method_status
initialize_source (bt_self_component_source *component,
                   bt_self_component_source_configuration *configuration,
                   const bt_value *parameters, void *data)
{
  const Request *request = data;
  bt_self_component *base = bt_self_component_source_as_self_component (component);
  Source *self = g_new0 (Source, 1);

  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_bt_stream_free);
  self->channels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify) bt_stream_class_put_ref);
  self->trace_class = bt_trace_class_create (base);
  self->shapes = tl_bt_shapes_new (self->trace_class);
  self->clock = bt_clock_class_create (base);
  self->trace = bt_trace_create (self->trace_class);
  bt_self_component_set_data (base, self);

  TlTime origin = find_streams (self, request);

  bt_clock_class_set_name (self->clock, "tracelight");
  bt_clock_class_set_offset (self->clock, origin / TL_SECOND, 0);
  bt_clock_class_set_origin_is_unix_epoch (self->clock,
                                           tl_trace_get_clock (request->trace) == TL_CLOCK_EPOCH);
  copy_environment (request->trace, self->trace);

  for (guint i = 0; i < self->streams->len; i++)
    {
      TlBtStream *stream = self->streams->pdata[i];
      g_autofree char *port = g_strdup_printf ("out-%u", i);

      tl_bt_stream_bind (stream, self->trace,
                         get_stream_class (self, tl_bt_stream_get_tracefile (stream)), self->shapes,
                         origin);
      bt_self_component_source_add_output_port (component, port, stream, NULL);
    }
  return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static void
finalize_source (bt_self_component_source *component)
{
  Source *self =
      bt_self_component_get_data (bt_self_component_source_as_self_component (component));

  g_ptr_array_unref (self->streams);
  g_hash_table_unref (self->channels);
  tl_bt_shapes_free (self->shapes);
  bt_trace_put_ref (self->trace);
  bt_clock_class_put_ref (self->clock);
  bt_trace_class_put_ref (self->trace_class);
  g_free (self);
}

static bt_message_iterator_class_next_method_status
next_messages (bt_self_message_iterator *iterator, bt_message_array_const messages,
               uint64_t capacity, uint64_t *count)
{
  TlBtStream *stream =
      bt_self_component_port_get_data (bt_self_component_port_output_as_self_component_port (
          bt_self_message_iterator_borrow_port (iterator)));

  for (*count = 0; *count < capacity; ++*count)
    if ((messages[*count] = tl_bt_stream_next (stream, iterator)) == NULL)
      break;

  return *count > 0 ? BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_OK
                    : BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_END;
}

const bt_component_source *
tl_bt_add_export_source (bt_graph *graph, TlTrace *trace, TlRange range)
{
  bt_message_iterator_class *iterator_class = bt_message_iterator_class_create (next_messages);
  bt_component_class_source *source =
      bt_component_class_source_create ("tracelight", iterator_class);
  const bt_component_source *component = NULL;

  bt_component_class_source_set_initialize_method (source, initialize_source);
  bt_component_class_source_set_finalize_method (source, finalize_source);
  bt_graph_add_source_component_with_initialize_method_data (
      graph, source, "source", NULL, &(Request){ trace, range }, BT_LOGGING_LEVEL_NONE, &component);

  bt_component_class_source_put_ref (source);
  bt_message_iterator_class_put_ref (iterator_class);
  return component;
}
