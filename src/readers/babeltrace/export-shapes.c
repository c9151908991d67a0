#include "readers/babeltrace/export-shapes.h"

struct _TlBtShapes
{
  bt_trace_class *trace_class;
  GHashTable *classes; /* From a signature to a bt_event_class. */
  GString *signature;
};

static void
free_signature (gpointer signature)
{
  g_string_free (signature, TRUE);
}

TlBtShapes *
tl_bt_shapes_new (bt_trace_class *trace_class)
{
  TlBtShapes *self = g_new0 (TlBtShapes, 1);

  self->trace_class = trace_class;
  self->classes = g_hash_table_new_full ((GHashFunc) g_string_hash, (GEqualFunc) g_string_equal,
                                         free_signature, (GDestroyNotify) bt_event_class_put_ref);
  self->signature = g_string_new (NULL);
  return self;
}

void
tl_bt_shapes_free (TlBtShapes *self)
{
  g_hash_table_unref (self->classes);
  g_string_free (self->signature, TRUE);
  g_free (self);
}

char *
tl_bt_to_identifier (const char *name)
{
  char *identifier = g_strconcat (g_ascii_isalpha (*name) || *name == '_' ? "" : "_", name, NULL);

  return g_strcanon (identifier, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* Shapes */

/* All that matters of a value but its name and its members. It has no padding. */
typedef struct
{
  const TlLabels *labels;
  guint32 length;
  guint16 type;
  guint16 base;
} Shape;

static Shape
get_shape (const TlValue *value)
{
  return (Shape){ value->labels, value->type == TL_VALUE_STRING ? 0 : value->length, value->type,
                  value->base };
}

static gboolean
have_same_shape (const TlValue *a, const TlValue *b)
{
  for (guint i = 0; i < MIN (a->span, b->span); i++)
    {
      Shape first = get_shape (a + i), second = get_shape (b + i);

      if (memcmp (&first, &second, sizeof first) != 0 || g_strcmp0 (a[i].name, b[i].name) != 0)
        return FALSE;
    }
  return a->span == b->span;
}

static gboolean
is_uniform (const TlValue *array)
{
  for (const TlValue *item = array + 1; item < tl_value_next (array); item = tl_value_next (item))
    if (!have_same_shape (array + 1, item))
      return FALSE;
  return TRUE;
}

static void
sign_value (GString *signature, const TlValue *value)
{
  for (guint i = 0; i < value->span; i++)
    {
      Shape shape = get_shape (value + i);

      g_string_append_len (signature, (const char *) &shape, sizeof shape);
      if (i > 0 && value[i].name != NULL)
        g_string_append_len (signature, value[i].name, strlen (value[i].name) + 1);
    }
}

/* Classes */

static void
add_label (bt_field_class *enumeration, const TlLabels *labels, guint first, gboolean is_signed)
{
  const char *name = labels->items[first].name;
  bt_integer_range_set_signed *signed_set = bt_integer_range_set_signed_create ();
  bt_integer_range_set_unsigned *unsigned_set = bt_integer_range_set_unsigned_create ();

  for (const TlLabel *label = labels->items + first; label < labels->items + labels->n_items;
       label++)
    if (g_str_equal (label->name, name) && is_signed)
      bt_integer_range_set_signed_add_range (signed_set, label->low, label->high);
    else if (g_str_equal (label->name, name))
      bt_integer_range_set_unsigned_add_range (unsigned_set, label->low, label->high);

  if (is_signed)
    bt_field_class_enumeration_signed_add_mapping (enumeration, name, signed_set);
  else
    bt_field_class_enumeration_unsigned_add_mapping (enumeration, name, unsigned_set);
  bt_integer_range_set_signed_put_ref (signed_set);
  bt_integer_range_set_unsigned_put_ref (unsigned_set);
}

static bt_field_class *
describe_enumeration (TlBtShapes *self, const TlLabels *labels, gboolean is_signed)
{
  bt_field_class *enumeration =
      is_signed ? bt_field_class_enumeration_signed_create (self->trace_class)
                : bt_field_class_enumeration_unsigned_create (self->trace_class);
  g_autoptr (GHashTable) added = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < labels->n_items; i++)
    if (g_hash_table_add (added, (gpointer) labels->items[i].name))
      add_label (enumeration, labels, i, is_signed);
  return enumeration;
}

/* @size is in bytes, or 0 if it is unknown. */
static bt_field_class *
describe_integer (TlBtShapes *self, const TlValue *value, guint size)
{
  gboolean is_signed = value->type == TL_VALUE_SIGNED;
  bt_field_class *integer;

  if (value->labels != NULL && value->labels->n_items > 0 && !value->labels->are_flags)
    integer = describe_enumeration (self, value->labels, is_signed);
  else
    {
      integer = is_signed ? bt_field_class_integer_signed_create (self->trace_class)
                          : bt_field_class_integer_unsigned_create (self->trace_class);
      if (size > 0)
        bt_field_class_integer_set_field_value_range (integer, 8 * size);
    }

  bt_field_class_integer_set_preferred_display_base (integer, value->base);
  return integer;
}

static bt_field_class *describe_value (TlBtShapes *self, const TlValue *value, guint size);

static void
append_member (TlBtShapes *self, bt_field_class *structure, const TlValue *value, guint size)
{
  g_autoptr (bt_field_class) member = describe_value (self, value, size);
  g_autofree char *name = tl_bt_to_identifier (value->name ? value->name : "item");
  g_autoptr (GString) unique = g_string_new (name);
  guint64 n = bt_field_class_structure_get_member_count (structure);

  while (bt_field_class_structure_borrow_member_by_name (structure, unique->str) != NULL)
    g_string_printf (unique, "%s_%" G_GUINT64_FORMAT, name, n++);
  bt_field_class_structure_append_member (structure, unique->str, member);
}

static bt_field_class *
describe_array (TlBtShapes *self, const TlValue *array)
{
  static const TlValue byte = { .type = TL_VALUE_UNSIGNED, .base = 16, .span = 1 };
  g_autoptr (bt_field_class) element =
      array->span > 1 ? describe_value (self, array + 1, 0) : describe_value (self, &byte, 1);

  return bt_field_class_array_static_create (self->trace_class, element, array->length);
}

static bt_field_class *
describe_value (TlBtShapes *self, const TlValue *value, guint size)
{
  switch (value->type)
    {
    case TL_VALUE_UNSIGNED:
    case TL_VALUE_SIGNED:
    case TL_VALUE_BOOLEAN:
      return describe_integer (self, value, size);

    case TL_VALUE_FLOAT:
      return bt_field_class_real_double_precision_create (self->trace_class);

    case TL_VALUE_STRING:
      return bt_field_class_string_create (self->trace_class);

    default:
      break;
    }

  if (value->type == TL_VALUE_BLOB || (value->type == TL_VALUE_ARRAY && is_uniform (value)))
    return describe_array (self, value);

  /* Also for an absent value, and for an array whose elements differ. */
  bt_field_class *structure = bt_field_class_structure_create (self->trace_class);

  for (const TlValue *member = value + 1; member < tl_value_next (value);
       member = tl_value_next (member))
    append_member (self, structure, member, 0);
  return structure;
}

static bt_event_class *
describe_event (TlBtShapes *self, bt_stream_class *stream_class, const TlEvent *event)
{
  bt_event_class *event_class = bt_event_class_create (stream_class);
  g_autoptr (bt_field_class) context = bt_field_class_structure_create (self->trace_class);
  g_autoptr (bt_field_class) payload = bt_field_class_structure_create (self->trace_class);
  const TlValue *value = tl_event_get_values (event);

  for (guint i = 0; i < event->klass->fields->len; i++, value = tl_value_next (value))
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);

      append_member (self, field->scope == TL_SCOPE_CONTEXT ? context : payload, value,
                     field->access == TL_ACCESS_INTEGER ? field->size : 0);
    }

  bt_event_class_set_name (event_class, event->klass->name);
  bt_event_class_set_payload_field_class (event_class, payload);
  if (bt_field_class_structure_get_member_count (context) > 0)
    bt_event_class_set_specific_context_field_class (event_class, context);
  return event_class;
}

const bt_event_class *
tl_bt_shapes_get_class (TlBtShapes *self, bt_stream_class *stream_class, const TlEvent *event)
{
  gconstpointer owners[] = { stream_class, event->klass };
  const TlValue *value = tl_event_get_values (event);
  GString *signature = g_string_truncate (self->signature, 0);

  g_string_append_len (signature, (const char *) owners, sizeof owners);
  for (guint i = 0; i < event->klass->fields->len; i++, value = tl_value_next (value))
    sign_value (signature, value);

  bt_event_class *event_class = g_hash_table_lookup (self->classes, signature);

  if (event_class == NULL)
    {
      event_class = describe_event (self, stream_class, event);
      g_hash_table_insert (self->classes, g_string_new_len (signature->str, signature->len),
                           event_class);
    }
  return event_class;
}

/* Values */

static void fill_field (bt_field *field, const TlValue *value);

static void
fill_container (bt_field *field, const TlValue *container)
{
  gboolean is_structure = bt_field_get_class_type (field) == BT_FIELD_CLASS_TYPE_STRUCTURE;
  const TlValue *member = container + 1;

  for (guint i = 0; i < container->length; i++, member = tl_value_next (member))
    fill_field (is_structure ? bt_field_structure_borrow_member_field_by_index (field, i)
                             : bt_field_array_borrow_element_field_by_index (field, i),
                member);
}

static void
fill_field (bt_field *field, const TlValue *value)
{
  switch (value->type)
    {
    case TL_VALUE_UNSIGNED:
    case TL_VALUE_BOOLEAN:
      bt_field_integer_unsigned_set_value (field, value->u);
      break;

    case TL_VALUE_SIGNED:
      bt_field_integer_signed_set_value (field, value->i);
      break;

    case TL_VALUE_FLOAT:
      bt_field_real_double_precision_set_value (field, value->f);
      break;

    case TL_VALUE_STRING:
      bt_field_string_set_value (field, "");
      if (value->length > 0)
        bt_field_string_append_with_length (field, value->bytes,
                                            strnlen (value->bytes, value->length));
      break;

    case TL_VALUE_BLOB:
      for (guint i = 0; i < value->length; i++)
        bt_field_integer_unsigned_set_value (
            bt_field_array_borrow_element_field_by_index (field, i), (guint8) value->bytes[i]);
      break;

    default:
      fill_container (field, value);
      break;
    }
}

void
tl_bt_fill_event (bt_event *out, const TlEvent *event)
{
  bt_field *scopes[] = {
    [TL_SCOPE_CONTEXT] = bt_event_borrow_specific_context_field (out),
    [TL_SCOPE_PAYLOAD] = bt_event_borrow_payload_field (out),
  };
  guint n_filled[G_N_ELEMENTS (scopes)] = { 0 };
  const TlValue *value = tl_event_get_values (event);

  for (guint i = 0; i < event->klass->fields->len; i++, value = tl_value_next (value))
    {
      TlScope scope = tl_event_class_get_field (event->klass, i)->scope;

      fill_field (
          bt_field_structure_borrow_member_field_by_index (scopes[scope], n_filled[scope]++),
          value);
    }
}
