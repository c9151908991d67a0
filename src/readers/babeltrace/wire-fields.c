#include "readers/babeltrace/wire-fields.h"

#define MAX_DEPTH 4096
#define MAX_BASE 16

guint
tl_wire_take_up_to (TlByteReader *reader, guint limit)
{
  guint64 number = tl_bytes_take_uint (reader);

  reader->failed |= number > limit;
  return reader->failed ? 0 : number;
}

gpointer
tl_wire_take_item (TlByteReader *reader, GPtrArray *items)
{
  guint number = tl_wire_take_up_to (reader, items->len);

  reader->failed |= number == 0;
  return reader->failed ? NULL : items->pdata[number - 1];
}

static const TlLabels *
take_optional_labels (TlByteReader *reader, GPtrArray *labels)
{
  guint number = tl_wire_take_up_to (reader, labels->len);

  return number == TL_WIRE_NO_LABELS ? NULL : labels->pdata[number - 1];
}

const TlLabels *
tl_wire_take_labels (TlByteReader *reader, TlSpool *spool)
{
  guint n_items = tl_bytes_take_count (reader);
  g_autofree TlLabel *items = g_new (TlLabel, n_items);

  for (guint i = 0; i < n_items; i++)
    {
      items[i].name = tl_bytes_take_string (reader);
      items[i].low = tl_bytes_take_uint (reader);
      items[i].high = tl_bytes_take_uint (reader);
    }
  return reader->failed ? NULL : tl_spool_keep_labels (spool, &(TlLabels){ items, n_items });
}

const TlEventClass *
tl_wire_take_class (TlByteReader *reader, TlSpool *spool, TlTrace *trace, GPtrArray *labels)
{
  const char *name = tl_bytes_take_string (reader);
  guint64 channel = tl_bytes_take_uint (reader);
  guint n_fields = tl_bytes_take_count (reader);
  g_autofree TlSpoolField *fields = g_new (TlSpoolField, n_fields);

  for (guint i = 0; i < n_fields; i++)
    {
      fields[i].name = tl_bytes_take_string (reader);
      fields[i].scope = tl_wire_take_up_to (reader, TL_SCOPE_PAYLOAD);
      fields[i].type = tl_wire_take_up_to (reader, TL_VALUE_ARRAY);
      fields[i].size = tl_wire_take_up_to (reader, sizeof (guint64));
      fields[i].base = tl_wire_take_up_to (reader, MAX_BASE);
      fields[i].labels = take_optional_labels (reader, labels);
    }
  return reader->failed ? NULL : tl_spool_add_class (spool, trace, name, channel, fields, n_fields);
}

static TlValueType take_value (TlByteReader *reader, const char *name, GPtrArray *labels,
                               guint depth, TlValueList *values);

/* The container is the last of @values. */
static void
take_members (TlByteReader *reader, GPtrArray *labels, guint depth, TlValueList *values)
{
  guint index = values->length - 1;
  gboolean have_names = values->items[index].type == TL_VALUE_STRUCT;
  guint n_members = tl_bytes_take_count (reader);

  reader->failed |= depth > MAX_DEPTH;
  for (guint i = 0; i < n_members && !reader->failed; i++)
    take_value (reader, have_names ? tl_bytes_take_string (reader) : NULL, labels, depth, values);
  tl_value_list_close (values, index, n_members);
}

static TlValueType
take_value (TlByteReader *reader, const char *name, GPtrArray *labels, guint depth,
            TlValueList *values)
{
  TlValueType type = tl_wire_take_up_to (reader, TL_VALUE_ARRAY);
  TlValue *value = tl_value_list_append (values, name, type);
  gsize length;

  switch (type)
    {
    case TL_VALUE_NONE:
      break;

    case TL_VALUE_UNSIGNED:
    case TL_VALUE_SIGNED:
    case TL_VALUE_BOOLEAN:
      value->u = tl_bytes_take_uint (reader);
      value->base = tl_wire_take_up_to (reader, MAX_BASE);
      value->labels = take_optional_labels (reader, labels);
      break;

    case TL_VALUE_FLOAT:
      value->f = tl_bytes_take_double (reader);
      break;

    case TL_VALUE_STRING:
    case TL_VALUE_BLOB:
      value->bytes = tl_bytes_take_blob (reader, &length);
      value->length = length;
      break;

    case TL_VALUE_STRUCT:
    case TL_VALUE_ARRAY:
      take_members (reader, labels, depth + 1, values);
      break;
    }
  return type;
}

void
tl_wire_take_values (TlByteReader *reader, const TlEventClass *klass, GPtrArray *labels,
                     TlValueList *values)
{
  tl_value_list_reset (values);
  for (guint i = 0; i < klass->fields->len && !reader->failed; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);
      TlValueType type = take_value (reader, field->name, labels, 0, values);

      reader->failed |= field->type != TL_VALUE_NONE && type != field->type;
    }
}
