#include "readers/ctf/decode/layout.h"

#include "core/base/errors.h"
#include "core/base/hints.h"

/* The table of event ids may have this many entries for each class, and never needs fewer. */
#define IDS_PER_CLASS 32

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Where the plans of a stream or event class begin. The steps move until all are compiled. */
typedef struct
{
  guint of[TL_CTF_N_SCOPES];
} Plans;

static int
compare_stream_classes (gconstpointer a, gconstpointer b)
{
  return COMPARE (((const TlCtfStreamInfo *) a)->id, ((const TlCtfStreamInfo *) b)->id);
}

static int
compare_event_classes (gconstpointer a, gconstpointer b)
{
  const TlCtfEventInfo *first = a;
  const TlCtfEventInfo *second = b;

  return first->stream_class != second->stream_class
             ? COMPARE (first->stream_class, second->stream_class)
             : COMPARE (first->id, second->id);
}

/* TSDL need not declare a sole stream class, nor name it in its events. */
static void
sort_classes (TlCtfMetadata *metadata)
{
  GArray *streams = metadata->stream_classes;

  if (streams->len == 0)
    g_array_append_vals (streams, &(TlCtfStreamInfo){ 0 }, 1);
  g_array_sort (streams, compare_stream_classes);

  for (guint i = 0; streams->len == 1 && i < metadata->event_classes->len; i++)
    {
      TlCtfEventInfo *event = &g_array_index (metadata->event_classes, TlCtfEventInfo, i);

      if (!event->names_stream_class)
        event->stream_class = g_array_index (streams, TlCtfStreamInfo, 0).id;
    }
  g_array_sort (metadata->event_classes, compare_event_classes);
}

static void
remember_plans (const TlCtfCompiler *compiler, GArray *plans)
{
  g_array_append_vals (plans, compiler->plans, 1);
}

static guint
count_members (const TlCtfType *type)
{
  return type != NULL ? type->n_members : 0;
}

/* Compiles the next event classes, as long as they are of @stream. */
static gboolean
compile_events (TlCtfLayout *self, TlCtfStreamLayout *stream, TlCtfCompiler *compiler,
                GArray *plans, GError **error)
{
  GArray *classes = self->metadata->event_classes;

  stream->events = self->events + self->n_events;
  for (; self->n_events < classes->len; self->n_events++, stream->n_events++)
    {
      const TlCtfEventInfo *event = &g_array_index (classes, TlCtfEventInfo, self->n_events);

      if (event->stream_class != stream->id)
        break;
      if (stream->n_events > 0 && event[-1].id == event->id)
        return tl_fail (error, TL_ERROR_DAMAGED, "two event classes have the id %" G_GUINT64_FORMAT,
                        event->id);
      if (!tl_ctf_compile (compiler, TL_CTF_SCOPE_SPECIFIC_CONTEXT, event->specific_context,
                           error) ||
          !tl_ctf_compile (compiler, TL_CTF_SCOPE_PAYLOAD, event->payload, error))
        {
          g_prefix_error (error, "in the event \"%.60s\", ", event->name ? event->name : "");
          return FALSE;
        }
      remember_plans (compiler, plans);
      self->events[self->n_events] = (TlCtfEventLayout){ .declaration = event, .stream = stream };
    }
  return TRUE;
}

/* Appends to @plans those of each stream class, followed by those of its event classes. */
static gboolean
compile (TlCtfLayout *self, TlCtfCompiler *compiler, GArray *plans, GError **error)
{
  const TlCtfMetadata *metadata = self->metadata;
  guint64 n_shared_fields = 0;

  if (!tl_ctf_compile (compiler, TL_CTF_SCOPE_PACKET_HEADER, metadata->packet_header, error))
    return FALSE;

  for (guint i = 0; i < self->n_streams; i++)
    {
      const TlCtfStreamInfo *stream = &g_array_index (metadata->stream_classes, TlCtfStreamInfo, i);

      if (i > 0 && stream[-1].id == stream->id)
        return tl_fail (error, TL_ERROR_DAMAGED,
                        "two stream classes have the id %" G_GUINT64_FORMAT, stream->id);
      if (!tl_ctf_compile (compiler, TL_CTF_SCOPE_PACKET_CONTEXT, stream->packet_context, error) ||
          !tl_ctf_compile (compiler, TL_CTF_SCOPE_EVENT_HEADER, stream->event_header, error) ||
          !tl_ctf_compile (compiler, TL_CTF_SCOPE_COMMON_CONTEXT, stream->common_context, error))
        return FALSE;
      remember_plans (compiler, plans);
      self->streams[i].id = stream->id;
      if (!compile_events (self, &self->streams[i], compiler, plans, error))
        return FALSE;
      self->streams[i].header_is_referred_to = compiler->header_is_referred_to;
      n_shared_fields +=
          (guint64) self->streams[i].n_events *
          (count_members (stream->packet_context) + count_members (stream->common_context));
    }

  if (self->n_events < metadata->event_classes->len)
    return tl_fail (
        error, TL_ERROR_DAMAGED,
        "an event class belongs to the undeclared stream class %" G_GUINT64_FORMAT,
        g_array_index (metadata->event_classes, TlCtfEventInfo, self->n_events).stream_class);

  return tl_ctf_compiler_check_limits (compiler, n_shared_fields, error);
}

static const TlCtfStep *
get_plan (const TlCtfLayout *self, const Plans *plans, TlCtfScope scope)
{
  return plans->of[scope] != TL_CTF_NO_PLAN ? self->steps + plans->of[scope] : NULL;
}

/* Returns: (nullable): the narrowest timestamp in @plan. */
static const TlCtfStep *
find_timestamp (const TlCtfStep *plan)
{
  const TlCtfStep *found = NULL;

  for (guint i = 0; plan != NULL && i < plan->span; i++)
    if (plan[i].roles & TL_CTF_ROLE_BIT (TL_CTF_ROLE_TIME) &&
        (found == NULL || plan[i].size < found->size))
      found = &plan[i];

  return found;
}

/* A timestamp that names no clock uses the only one, or else counts nanoseconds. */
static const TlCtfClock *
choose_clock (TlCtfLayout *self, const char *name)
{
  static const TlCtfClock implicit = { .name = "", .frequency = TL_SECOND };
  GHashTable *clocks = self->metadata->clocks;
  gpointer clock = name != NULL ? g_hash_table_lookup (clocks, name) : NULL;

  if (clock == NULL && g_hash_table_size (clocks) == 1)
    {
      GHashTableIter iter;

      g_hash_table_iter_init (&iter, clocks);
      g_hash_table_iter_next (&iter, NULL, &clock);
    }
  if (clock == NULL)
    return &implicit;

  if (!tl_ctf_clock_prepare (clock))
    self->bad_clock = clock;
  return clock;
}

static void
find_clock (TlCtfLayout *self, TlCtfStreamLayout *stream, const char *name)
{
  const TlCtfStep *of_event = find_timestamp (stream->event_header);
  const TlCtfStep *of_packet = find_timestamp (stream->packet_context);

  if (of_event != NULL && of_event->kind == TL_CTF_INTEGER)
    stream->timestamp_size = of_event->size;
  if (name == NULL && of_event != NULL)
    name = of_event->type->clock;
  if (name == NULL && of_packet != NULL)
    name = of_packet->type->clock;
  if (of_event != NULL || of_packet != NULL)
    stream->clock = choose_clock (self, name);
}

static void
index_events (TlCtfStreamLayout *stream)
{
  if (stream->n_events == 0)
    return;

  guint64 last_id = stream->events[stream->n_events - 1].declaration->id;

  stream->n_small_ids = MIN (last_id, (guint64) IDS_PER_CLASS * stream->n_events) + 1;
  stream->by_id = g_new0 (const TlCtfEventLayout *, stream->n_small_ids);
  for (guint i = 0; i < stream->n_events; i++)
    if (stream->events[i].declaration->id < stream->n_small_ids)
      stream->by_id[stream->events[i].declaration->id] = &stream->events[i];
}

static void
link_plans (TlCtfLayout *self, const Plans *plans)
{
  self->packet_header = get_plan (self, plans, TL_CTF_SCOPE_PACKET_HEADER);
  for (guint i = 0; i < self->n_streams; i++)
    {
      TlCtfStreamLayout *stream = &self->streams[i];

      stream->packet_context = get_plan (self, plans, TL_CTF_SCOPE_PACKET_CONTEXT);
      stream->event_header = get_plan (self, plans, TL_CTF_SCOPE_EVENT_HEADER);
      stream->common_context = get_plan (self, plans++, TL_CTF_SCOPE_COMMON_CONTEXT);
      for (guint e = 0; e < stream->n_events; e++)
        {
          TlCtfEventLayout *event = &stream->events[e];

          event->specific_context = get_plan (self, plans, TL_CTF_SCOPE_SPECIFIC_CONTEXT);
          event->payload = get_plan (self, plans++, TL_CTF_SCOPE_PAYLOAD);
        }
      find_clock (self, stream,
                  g_array_index (self->metadata->stream_classes, TlCtfStreamInfo, i).clock);
      index_events (stream);
    }
}

TlCtfLayout *
tl_ctf_layout_new (TlCtfMetadata *metadata, GError **error)
{
  g_autoptr (TlCtfLayout) self = g_new0 (TlCtfLayout, 1);
  g_autoptr (GArray) plans = g_array_new (FALSE, FALSE, sizeof (Plans));
  g_auto (TlCtfCompiler) compiler;

  tl_ctf_compiler_init (&compiler, metadata);
  sort_classes (metadata);
  self->metadata = metadata;
  self->n_streams = metadata->stream_classes->len;
  self->streams = g_new0 (TlCtfStreamLayout, self->n_streams);
  self->events = g_new0 (TlCtfEventLayout, metadata->event_classes->len + 1);
  if (!compile (self, &compiler, plans, error))
    return NULL;

  self->n_slots = compiler.n_slots;
  self->steps = tl_ctf_compiler_finish (&compiler);
  link_plans (self, &g_array_index (plans, Plans, 0));
  return g_steal_pointer (&self);
}

void
tl_ctf_layout_free (TlCtfLayout *self)
{
  for (guint i = 0; i < self->n_streams; i++)
    {
      g_free (self->streams[i].by_id);
      g_free (self->streams[i].short_header.events);
    }
  g_free (self->streams);
  g_free (self->events);
  g_free (self->steps);
  tl_ctf_metadata_free (self->metadata);
  g_free (self);
}

static int
compare_id_to_stream (gconstpointer id, gconstpointer stream)
{
  return COMPARE (*(const guint64 *) id, ((const TlCtfStreamLayout *) stream)->id);
}

static int
compare_id_to_event (gconstpointer id, gconstpointer event)
{
  return COMPARE (*(const guint64 *) id, ((const TlCtfEventLayout *) event)->declaration->id);
}

const TlCtfStreamLayout *
tl_ctf_layout_find_stream (const TlCtfLayout *self, guint64 id)
{
  return bsearch (&id, self->streams, self->n_streams, sizeof *self->streams, compare_id_to_stream);
}

const TlCtfEventLayout *
tl_ctf_layout_find_event (const TlCtfStreamLayout *stream, guint64 id)
{
  if (TL_LIKELY (id < stream->n_small_ids))
    return stream->by_id[id];

  return bsearch (&id, stream->events, stream->n_events, sizeof *stream->events,
                  compare_id_to_event);
}
