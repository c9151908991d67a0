#include "state/analyses/plugins/plugin-fields.h"

#include "core/text/value-format.h"

struct TracelightField
{
  char *name;
  GHashTable *by_class; /* The TlField, or NULL where the class has none. */
  GString *text;
};

TracelightField *
tl_plugin_field_new (const char *name)
{
  TracelightField *self = g_new (TracelightField, 1);

  *self = (TracelightField){ g_strdup (name), g_hash_table_new (NULL, NULL), g_string_new (NULL) };
  return self;
}

void
tl_plugin_field_free (TracelightField *self)
{
  g_free (self->name);
  g_hash_table_unref (self->by_class);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* Returns: (nullable) */
static const TlValue *
read_value (const TracelightEvent *shown, TracelightField *self)
{
  const TlEvent *event = ((const TlPluginEvent *) shown)->event;
  const TlField *field;

  if (!g_hash_table_lookup_extended (self->by_class, event->klass, NULL, (gpointer *) &field))
    {
      field = tl_event_class_find_field (event->klass, TL_SCOPE_PAYLOAD, self->name);
      if (field == NULL)
        field = tl_event_class_find_field (event->klass, TL_SCOPE_CONTEXT, self->name);
      g_hash_table_insert (self->by_class, (gpointer) event->klass, (gpointer) field);
    }
  return field ? tl_event_get_value (event, field) : NULL;
}

bool
tl_plugin_get_integer (const TracelightEvent *event, TracelightField *field, int64_t *value)
{
  const TlValue *found = read_value (event, field);

  if (found == NULL || !tl_value_type_is_integer (found->type))
    return false;

  *value = found->i;
  return true;
}

bool
tl_plugin_get_number (const TracelightEvent *event, TracelightField *field, double *value)
{
  return tl_value_get_number (read_value (event, field), value);
}

const char *
tl_plugin_get_text (const TracelightEvent *event, TracelightField *field)
{
  const TlValue *found = read_value (event, field);

  if (found == NULL || found->type == TL_VALUE_NONE)
    return NULL;

  g_string_truncate (field->text, 0);
  if (found->type == TL_VALUE_STRING)
    g_string_append_len (field->text, found->bytes, found->length);
  else
    tl_value_append_text (field->text, found);
  return field->text->str;
}
