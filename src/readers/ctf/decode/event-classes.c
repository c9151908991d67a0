#include "readers/ctf/decode/event-classes.h"

#include "core/trace/traceset.h"
#include "readers/ctf/decode/short-cuts.h"
#include "readers/ctf/decode/window.h"

static void
decode_members (TlCtfCursor *cursor, const TlCtfStep *plan, TlValueList *values)
{
  if (plan == NULL)
    return;

  cursor->position = MIN (tl_ctf_align (cursor->position, plan->alignment), cursor->end);
  TL_CTF_FOR_EACH_MEMBER (member, plan)
    if (member->roles == 0)
      tl_ctf_cursor_decode (cursor, member, values);
    else
      tl_ctf_cursor_skip (cursor, member);
}

static void
decode_event (const TlEvent *event, TlValueList *values)
{
  const TlCtfEventLayout *layout = event->klass->layout;
  const TlCtfStreamLayout *stream = layout->stream;
  const TlCtfWindow *window = event->batch->reader_data;
  TlCtfCursor cursor;

  if (stream->has_packet_fields)
    {
      cursor = window->preamble.cursor;
      cursor.position = window->preamble.context_position;
      cursor.n_empty_elements = 0;
      decode_members (&cursor, stream->packet_context, values);
    }

  cursor = window->cursor;
  cursor.position = cursor.start + event->locator;
  cursor.n_empty_elements = 0;
  if (stream->header_is_referred_to)
    {
      tl_ctf_cursor_skip (&cursor, stream->event_header);
      cursor.n_empty_elements = 0;
    }
  decode_members (&cursor, stream->common_context, values);
  decode_members (&cursor, layout->specific_context, values);
  decode_members (&cursor, layout->payload, values);

  if (values->length >= TL_CTF_MAX_VALUES)
    tl_trace_warn (event->klass->trace, NULL, TL_OFFSET_NONE,
                   "the arrays of an event %s end early, at the limit of %d values",
                   event->klass->name, TL_CTF_MAX_VALUES);
}

static TlValueType
get_value_type (const TlCtfStep *step)
{
  static const TlValueType types[] = {
    [TL_CTF_FLOAT] = TL_VALUE_FLOAT,   [TL_CTF_STRING] = TL_VALUE_STRING,
    [TL_CTF_TEXT] = TL_VALUE_STRING,   [TL_CTF_BLOB] = TL_VALUE_BLOB,
    [TL_CTF_STRUCT] = TL_VALUE_STRUCT, [TL_CTF_ARRAY] = TL_VALUE_ARRAY,
    [TL_CTF_VARIANT] = TL_VALUE_NONE,  [TL_CTF_OPTIONAL] = TL_VALUE_NONE,
  };

  return step->kind == TL_CTF_INTEGER || step->kind == TL_CTF_VARINT ? step->type->value_type
                                                                     : types[step->kind];
}

static TlAccess
get_access (const TlCtfStep *step)
{
  const TlCtfType *type = step->type;

  if (step->kind == TL_CTF_INTEGER && step->size % 8 == 0 && !type->is_reversed &&
      (!step->is_big_endian || step->size == 8) && type->value_type != TL_VALUE_BOOLEAN)
    return TL_ACCESS_INTEGER;

  gboolean is_fixed_text =
      step->kind == TL_CTF_TEXT && step->size != TL_CTF_SIZE_VARIES && step->size > 0;

  return (is_fixed_text || step->kind == TL_CTF_STRING) && type->size == 8 ? TL_ACCESS_TEXT
                                                                           : TL_ACCESS_DECODE;
}

/* Appends the steps of the fields that @plan shows. */
static void
list_members (GPtrArray *steps, const TlCtfStep *plan)
{
  if (plan == NULL)
    return;

  TL_CTF_FOR_EACH_MEMBER (member, plan)
    if (member->roles == 0)
      g_ptr_array_add (steps, (gpointer) member);
}

static void
add_field (TlEventClass *klass, TlScope scope, const TlCtfStep *step, gboolean is_placed,
           gint64 offset)
{
  TlField field = { .name = step->name, .scope = scope, .type = get_value_type (step) };

  if (is_placed && ABS (offset) <= G_MAXINT32)
    {
      field.access = get_access (step);
      field.offset = offset;
      field.size = step->size != TL_CTF_SIZE_VARIES ? step->size / 8 : 0;
    }
  tl_event_class_add_field (klass, &field);
}

static gboolean
is_packed (const TlCtfStep *plan)
{
  return plan == NULL || plan->alignment <= 8;
}

/* A context is at a known distance before the payload if only whole bytes lie between. */
static void
add_contexts (TlEventClass *klass, const TlCtfEventLayout *event, GPtrArray *steps)
{
  list_members (steps, event->stream->packet_context);

  guint first_of_event = steps->len;

  list_members (steps, event->stream->common_context);
  list_members (steps, event->specific_context);

  guint first_placed = steps->len;
  gint64 offset = 0;

  while (first_placed > first_of_event && is_packed (event->specific_context) &&
         is_packed (event->payload))
    {
      const TlCtfStep *step = g_ptr_array_index (steps, first_placed - 1);

      if (step->size == TL_CTF_SIZE_VARIES || step->size % 8 != 0 || step->alignment != 8)
        break;
      offset -= (gint64) step->size / 8;
      first_placed--;
    }

  for (guint i = 0; i < steps->len; i++)
    {
      const TlCtfStep *step = g_ptr_array_index (steps, i);

      add_field (klass, TL_SCOPE_CONTEXT, step, i >= first_placed, offset);
      if (i >= first_placed)
        offset += step->size / 8;
    }
}

static void
add_payload (TlEventClass *klass, const TlCtfStep *payload)
{
  gboolean is_placed = payload->alignment >= 8;
  guint64 position = 0;

  TL_CTF_FOR_EACH_MEMBER (member, payload)
    {
      position = tl_ctf_align (position, member->alignment);
      add_field (klass, TL_SCOPE_PAYLOAD, member, is_placed && position % 8 == 0, position / 8);
      is_placed &= member->size != TL_CTF_SIZE_VARIES;
      position += is_placed ? member->size : 0;
    }
}

/* Channels that are not per CPU can record it as a context, and perf can with each sample. */
static const TlField *
find_cpu_field (const TlEventClass *klass)
{
  const TlField *field = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "cpu_id");

  if (field == NULL)
    field = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "perf_cpu");

  return field != NULL && (field->type == TL_VALUE_UNSIGNED || field->type == TL_VALUE_SIGNED)
             ? field
             : NULL;
}

static TlEventClass *
create_class (const TlCtfEventLayout *event, GPtrArray *scratch)
{
  const TlCtfEventInfo *declaration = event->declaration;
  g_autofree char *name = declaration->name != NULL && *declaration->name != '\0'
                              ? g_strdup (declaration->name)
                              : g_strdup_printf ("event_%" G_GUINT64_FORMAT, declaration->id);
  TlEventClass *klass = tl_event_class_new (name, decode_event, event);

  klass->channel = event->stream->id;
  g_ptr_array_set_size (scratch, 0);
  add_contexts (klass, event, scratch);
  if (event->payload != NULL)
    add_payload (klass, event->payload);
  return klass;
}

/* Returns: (nullable) */
static const TlEventClass *
find_earlier_class (const TlCtfLayout *earlier, const TlCtfEventLayout *event)
{
  const TlCtfStreamLayout *stream =
      earlier != NULL ? tl_ctf_layout_find_stream (earlier, event->stream->id) : NULL;
  const TlCtfEventLayout *same =
      stream != NULL ? tl_ctf_layout_find_event (stream, event->declaration->id) : NULL;

  return same != NULL ? same->klass : NULL;
}

void
tl_ctf_add_event_classes (TlCtfLayout *layout, const TlCtfLayout *earlier, TlTrace *trace)
{
  g_autoptr (GPtrArray) scratch = g_ptr_array_new ();

  /* An earlier class decodes by its own plans, in the slots of this layout. */
  if (earlier != NULL)
    layout->n_slots = MAX (layout->n_slots, earlier->n_slots);

  for (guint s = 0; s < layout->n_streams; s++)
    {
      TlCtfStreamLayout *stream = &layout->streams[s];

      g_ptr_array_set_size (scratch, 0);
      list_members (scratch, stream->packet_context);
      stream->has_packet_fields = scratch->len > 0;

      for (guint i = 0; i < stream->n_events; i++)
        {
          TlCtfEventLayout *event = &stream->events[i];

          event->klass = find_earlier_class (earlier, event);
          if (event->klass == NULL)
            {
              TlEventClass *klass = create_class (event, scratch);

              tl_trace_add_event_class (trace, klass);
              event->klass = klass;
            }
          event->cpu_field = find_cpu_field (event->klass);
          stream->has_cpu_fields |= event->cpu_field != NULL;
        }
      tl_ctf_find_short_cuts (stream);
    }
}
