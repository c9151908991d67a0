#include "core/trace/event.h"

#include "core/trace/batch.h"

TlEventClass *
tl_event_class_new (const char *name, TlDecodeFunc decode, gconstpointer layout)
{
  TlEventClass *klass = g_new0 (TlEventClass, 1);

  klass->name = g_strdup (name);
  klass->fields = g_ptr_array_new_with_free_func (g_free);
  klass->decode = decode;
  klass->layout = layout;
  return klass;
}

void
tl_event_class_free (TlEventClass *klass)
{
  g_ptr_array_unref (klass->fields);
  g_free (klass->name);
  g_free (klass);
}

const TlField *
tl_event_class_add_field (TlEventClass *klass, const TlField *field)
{
  gsize name_size = strlen (field->name) + 1;
  TlField *copy = g_malloc (sizeof *copy + name_size);

  *copy = *field;
  copy->name = memcpy (copy + 1, field->name, name_size);
  copy->index = klass->fields->len;
  if (field->access == TL_ACCESS_INTEGER)
    {
      copy->mask = G_MAXUINT64 >> (64 - 8 * field->size);
      copy->sign_bit = field->type == TL_VALUE_SIGNED ? copy->mask - (copy->mask >> 1) : 0;
    }

  g_ptr_array_add (klass->fields, copy);
  return copy;
}

const TlField *
tl_event_class_find_field (const TlEventClass *klass, TlScope scope, const char *name)
{
  for (guint i = 0; i < klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);

      if (field->scope == scope && strcmp (field->name, name) == 0)
        return field;
    }

  return NULL;
}

const TlValue *
tl_event_get_values (const TlEvent *event)
{
  TlBatch *batch = event->batch;

  if (batch->decoded != event)
    {
      tl_value_list_reset (&batch->values);
      event->klass->decode (event, &batch->values);
      batch->decoded = event;
    }

  return batch->values.items;
}

const TlValue *
tl_event_get_value (const TlEvent *event, const TlField *field)
{
  const TlValue *value = tl_event_get_values (event);

  /* With no array or structure among them, there is no need to walk. */
  if (event->batch->values.length == event->klass->fields->len)
    return value + field->index;

  for (guint i = 0; i < field->index; i++)
    value = tl_value_next (value);

  return value;
}

gint64
tl_event_decode_int (const TlEvent *event, const TlField *field)
{
  const TlValue *value = tl_event_get_value (event, field);

  return tl_value_type_is_integer (value->type) ? value->i : 0;
}

const char *
tl_event_decode_text (const TlEvent *event, const TlField *field, gsize *length)
{
  const TlValue *value = tl_event_get_value (event, field);

  *length = value->type == TL_VALUE_STRING ? value->length : 0;
  return *length > 0 ? value->bytes : "";
}

const TlValue *
tl_event_find_value (const TlEvent *event, TlScope scope, const char *name)
{
  const TlField *field = tl_event_class_find_field (event->klass, scope, name);

  return field ? tl_event_get_value (event, field) : NULL;
}
