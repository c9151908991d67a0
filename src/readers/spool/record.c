#include "readers/spool/record.h"

#include "core/base/bytes.h"

typedef enum
{
  FORM_NUMBER,     /* In the fixed part, little-endian. */
  FORM_FIXED_TEXT, /* In the fixed part, padded with NULs. */
  FORM_TEXT,       /* Terminated. */
  FORM_TAGGED,     /* A value and its members, each with a Tag. */
} Form;

typedef struct
{
  Form form;
  guint offset;
  guint size;
  guint8 base;
  const TlLabels *labels;
} Slot;

typedef struct
{
  guint fixed_size;
  Slot slots[];
} Layout;

/* What follows it: a name, a TlLabels pointer, then varints and bytes as the type requires. */
typedef struct
{
  guint8 type : 4;
  guint8 has_name : 1;
  guint8 has_labels : 1;
  guint8 base;
} Tag;

static gboolean
has_bytes (TlValueType type)
{
  return type == TL_VALUE_STRING || type == TL_VALUE_BLOB;
}

/* Writing */

static guint8 *
extend (GByteArray *out, gsize size)
{
  g_byte_array_set_size (out, out->len + size);
  return out->data + out->len - size;
}

static void
put_tagged (GByteArray *out, const TlValue *value, const char *name)
{
  Tag tag = { value->type, name != NULL, value->labels != NULL, value->base };

  memcpy (extend (out, sizeof tag), &tag, sizeof tag);
  if (tag.has_name)
    g_byte_array_append (out, (const guint8 *) name, strlen (name) + 1);
  if (tag.has_labels)
    memcpy (extend (out, sizeof value->labels), &value->labels, sizeof value->labels);

  tl_bytes_put_uint (out, tl_value_type_is_number (value->type) ? value->u : value->length);
  if (has_bytes (value->type))
    g_byte_array_append (out, (const guint8 *) value->bytes, value->length);
  else if (!tl_value_type_is_number (value->type))
    tl_bytes_put_uint (out, value->span);
}

static void
put_field (GByteArray *out, gsize payload, const Slot *slot, const TlValue *value)
{
  switch (slot->form)
    {
    case FORM_NUMBER:
      memcpy (out->data + payload + slot->offset, &(guint64){ GUINT64_TO_LE (value->u) },
              slot->size);
      break;

    case FORM_FIXED_TEXT:
      if (value->length > 0)
        memcpy (out->data + payload + slot->offset, value->bytes, MIN (value->length, slot->size));
      break;

    case FORM_TEXT:
      if (value->length > 0)
        g_byte_array_append (out, (const guint8 *) value->bytes,
                             strnlen (value->bytes, value->length));
      *extend (out, 1) = '\0';
      break;

    case FORM_TAGGED:
      for (guint i = 0; i < value->span; i++)
        put_tagged (out, &value[i], i > 0 ? value[i].name : NULL);
      break;
    }
}

void
tl_spool_record_encode (GByteArray *out, TlSpoolHeader header, const TlValueList *values)
{
  const TlEventClass *klass = header.klass;
  const Layout *layout = klass->layout;
  const TlValue *value = values->items;
  gsize start = out->len;
  gsize fixed_size = sizeof (TlSpoolHeader) + layout->fixed_size;

  memset (extend (out, fixed_size), 0, fixed_size);
  for (guint i = 0; i < klass->fields->len; i++, value = tl_value_next (value))
    put_field (out, start + sizeof (TlSpoolHeader), &layout->slots[i], value);

  header.size = out->len - start;
  memcpy (out->data + start, &header, sizeof header);
}

/* Reading */

static const TlValue *
take_tagged (const guint8 **next, TlValueList *values, const char *name)
{
  Tag tag;

  memcpy (&tag, *next, sizeof tag);
  *next += sizeof tag;
  if (tag.has_name)
    {
      name = (const char *) *next;
      *next += strlen (name) + 1;
    }

  TlValue *value = tl_value_list_append (values, name, tag.type);

  value->base = tag.base;
  if (tag.has_labels)
    {
      memcpy (&value->labels, *next, sizeof value->labels);
      *next += sizeof value->labels;
    }

  if (tl_value_type_is_number (value->type))
    {
      value->u = tl_varint_take (next);
      return value;
    }

  value->length = tl_varint_take (next);
  if (has_bytes (value->type))
    {
      value->bytes = (const char *) *next;
      *next += value->length;
    }
  else
    value->span = tl_varint_take (next);
  return value;
}

static guint64
take_number (const guint8 *bytes, guint size, gboolean is_signed)
{
  guint unused_bits = 64 - 8 * size;
  guint64 bits = 0;

  memcpy (&bits, bytes, size);
  bits = GUINT64_FROM_LE (bits) << unused_bits;
  return is_signed ? (guint64) ((gint64) bits >> unused_bits) : bits >> unused_bits;
}

static void
decode (const TlEvent *event, TlValueList *values)
{
  const Layout *layout = event->klass->layout;
  const guint8 *next = event->payload + layout->fixed_size;

  for (guint i = 0; i < event->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);
      const Slot *slot = &layout->slots[i];

      if (slot->form == FORM_TAGGED)
        {
          for (guint left = take_tagged (&next, values, field->name)->span - 1; left > 0; left--)
            take_tagged (&next, values, NULL);
          continue;
        }

      TlValue *value = tl_value_list_append (values, field->name, field->type);
      const guint8 *fixed = event->payload + slot->offset;

      if (slot->form == FORM_NUMBER)
        {
          value->u = take_number (fixed, slot->size, field->type == TL_VALUE_SIGNED);
          value->base = slot->base;
          value->labels = slot->labels;
        }
      else if (slot->form == FORM_FIXED_TEXT)
        {
          value->bytes = (const char *) fixed;
          value->length = strnlen (value->bytes, slot->size);
        }
      else
        {
          value->bytes = (const char *) next;
          value->length = strlen (value->bytes);
          next += value->length + 1;
        }
    }
}

/* Classes */

static Slot
plan_slot (const TlSpoolField *field, guint offset)
{
  Slot slot = { FORM_TAGGED, offset, 0, field->base ? field->base : 10, field->labels };

  if (tl_value_type_is_number (field->type))
    {
      gboolean is_narrow = field->type != TL_VALUE_FLOAT && field->size > 0;

      slot.form = FORM_NUMBER;
      slot.size = is_narrow ? MIN (field->size, sizeof (guint64)) : sizeof (guint64);
    }
  else if (field->type == TL_VALUE_STRING)
    {
      slot.form = field->size > 0 ? FORM_FIXED_TEXT : FORM_TEXT;
      slot.size = field->size;
    }
  return slot;
}

TlEventClass *
tl_spool_record_new_class (const char *name, const TlSpoolField *fields, guint n_fields)
{
  Layout *layout = g_malloc0 (sizeof (Layout) + n_fields * sizeof (Slot));
  TlEventClass *klass = tl_event_class_new (name, decode, layout);
  gboolean offset_varies = FALSE;

  for (guint i = 0; i < n_fields; i++)
    {
      layout->slots[i] = plan_slot (&fields[i], layout->fixed_size);
      layout->fixed_size += layout->slots[i].size;
    }

  for (guint i = 0; i < n_fields; i++)
    {
      const Slot *slot = &layout->slots[i];
      TlField field = {
        .name = fields[i].name,
        .scope = fields[i].scope,
        .type = fields[i].type,
        .access = TL_ACCESS_DECODE,
        .offset = slot->size > 0 ? slot->offset : layout->fixed_size,
        .size = slot->size,
      };

      if (slot->form == FORM_NUMBER && field.type != TL_VALUE_FLOAT)
        field.access = TL_ACCESS_INTEGER;
      else if (slot->form == FORM_FIXED_TEXT || (slot->form == FORM_TEXT && !offset_varies))
        field.access = TL_ACCESS_TEXT;

      offset_varies |= slot->size == 0;
      tl_event_class_add_field (klass, &field);
    }
  return klass;
}
