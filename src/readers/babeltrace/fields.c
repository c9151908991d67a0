#include "readers/babeltrace/fields.h"

struct _TlBtFields
{
  TlSpool *spool;
  GHashTable *labels; /* By bt_field_class. */
  TlValueList values;
};

static void
put_field_class (gpointer field_class)
{
  bt_field_class_put_ref (field_class);
}

TlBtFields *
tl_bt_fields_new (TlSpool *spool)
{
  TlBtFields *self = g_new0 (TlBtFields, 1);

  self->spool = spool;
  self->labels = g_hash_table_new_full (NULL, NULL, put_field_class, NULL);
  return self;
}

void
tl_bt_fields_free (TlBtFields *self)
{
  g_hash_table_unref (self->labels);
  tl_value_list_clear (&self->values);
  g_free (self);
}

static gboolean
is_a (const bt_field_class *field_class, bt_field_class_type type)
{
  return bt_field_class_type_is (bt_field_class_get_type (field_class), type);
}

/* Labels */

static void
append_unsigned_labels (GArray *labels, const bt_field_class *field_class, guint64 index)
{
  const bt_field_class_enumeration_unsigned_mapping *mapping =
      bt_field_class_enumeration_unsigned_borrow_mapping_by_index_const (field_class, index);
  const bt_integer_range_set_unsigned *set =
      bt_field_class_enumeration_unsigned_mapping_borrow_ranges_const (mapping);
  TlLabel label = { bt_field_class_enumeration_mapping_get_label (
      bt_field_class_enumeration_unsigned_mapping_as_mapping_const (mapping)) };

  for (guint64 i = 0; i < bt_integer_range_set_get_range_count (
                              bt_integer_range_set_unsigned_as_range_set_const (set));
       i++)
    {
      const bt_integer_range_unsigned *range =
          bt_integer_range_set_unsigned_borrow_range_by_index_const (set, i);

      label.low = bt_integer_range_unsigned_get_lower (range);
      label.high = bt_integer_range_unsigned_get_upper (range);
      g_array_append_val (labels, label);
    }
}

static void
append_signed_labels (GArray *labels, const bt_field_class *field_class, guint64 index)
{
  const bt_field_class_enumeration_signed_mapping *mapping =
      bt_field_class_enumeration_signed_borrow_mapping_by_index_const (field_class, index);
  const bt_integer_range_set_signed *set =
      bt_field_class_enumeration_signed_mapping_borrow_ranges_const (mapping);
  TlLabel label = { bt_field_class_enumeration_mapping_get_label (
      bt_field_class_enumeration_signed_mapping_as_mapping_const (mapping)) };

  for (guint64 i = 0; i < bt_integer_range_set_get_range_count (
                              bt_integer_range_set_signed_as_range_set_const (set));
       i++)
    {
      const bt_integer_range_signed *range =
          bt_integer_range_set_signed_borrow_range_by_index_const (set, i);

      label.low = bt_integer_range_signed_get_lower (range);
      label.high = bt_integer_range_signed_get_upper (range);
      g_array_append_val (labels, label);
    }
}

/* Returns: (nullable) */
static const TlLabels *
get_labels (TlBtFields *self, const bt_field_class *field_class)
{
  if (!is_a (field_class, BT_FIELD_CLASS_TYPE_ENUMERATION))
    return NULL;

  const TlLabels *kept = g_hash_table_lookup (self->labels, field_class);

  if (kept != NULL)
    return kept;

  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (TlLabel));

  for (guint64 i = 0; i < bt_field_class_enumeration_get_mapping_count (field_class); i++)
    if (is_a (field_class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
      append_signed_labels (labels, field_class, i);
    else
      append_unsigned_labels (labels, field_class, i);

  kept = tl_spool_keep_labels (self->spool, &(TlLabels){ (TlLabel *) labels->data, labels->len });
  bt_field_class_get_ref (field_class);
  g_hash_table_insert (self->labels, (gpointer) field_class, (gpointer) kept);
  return kept;
}

/* Classes */

/* Returns: TL_VALUE_NONE for a variant or an option. */
static TlValueType
get_value_type (const bt_field_class *field_class)
{
  static const struct
  {
    bt_field_class_type theirs;
    TlValueType ours;
  } types[] = {
    { BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER, TL_VALUE_UNSIGNED },
    { BT_FIELD_CLASS_TYPE_SIGNED_INTEGER, TL_VALUE_SIGNED },
    { BT_FIELD_CLASS_TYPE_STRING, TL_VALUE_STRING },
    { BT_FIELD_CLASS_TYPE_ARRAY, TL_VALUE_ARRAY },
    { BT_FIELD_CLASS_TYPE_STRUCTURE, TL_VALUE_STRUCT },
    { BT_FIELD_CLASS_TYPE_REAL, TL_VALUE_FLOAT },
    { BT_FIELD_CLASS_TYPE_BOOL, TL_VALUE_BOOLEAN },
    { BT_FIELD_CLASS_TYPE_BIT_ARRAY, TL_VALUE_UNSIGNED },
  };
  bt_field_class_type type = bt_field_class_get_type (field_class);

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (bt_field_class_type_is (type, types[i].theirs))
      return types[i].ours;
  return TL_VALUE_NONE;
}

static const char *
get_member_name (const bt_field_class *structure, guint64 index)
{
  return bt_field_class_structure_member_get_name (
      bt_field_class_structure_borrow_member_by_index_const (structure, index));
}

/* The member called @hidden, if that is not NULL, is left out. */
static void
describe_scope (TlBtFields *self, const bt_field_class *structure, TlScope scope,
                const char *hidden, GArray *fields)
{
  for (guint64 i = 0; structure && i < bt_field_class_structure_get_member_count (structure); i++)
    {
      const bt_field_class *member = bt_field_class_structure_member_borrow_field_class_const (
          bt_field_class_structure_borrow_member_by_index_const (structure, i));
      TlSpoolField field = { get_member_name (structure, i), scope, get_value_type (member) };

      if (is_a (member, BT_FIELD_CLASS_TYPE_INTEGER))
        {
          field.size = (bt_field_class_integer_get_field_value_range (member) + 7) / 8;
          field.base = bt_field_class_integer_get_preferred_display_base (member);
          field.labels = get_labels (self, member);
        }
      if (g_strcmp0 (field.name, hidden) != 0)
        g_array_append_val (fields, field);
    }
}

const TlEventClass *
tl_bt_fields_add_class (TlBtFields *self, TlTrace *trace, const bt_event_class *event_class)
{
  const bt_stream_class *stream_class = bt_event_class_borrow_stream_class_const (event_class);
  const char *name = bt_event_class_get_name (event_class);
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (TlSpoolField));

  describe_scope (self, bt_stream_class_borrow_packet_context_field_class_const (stream_class),
                  TL_SCOPE_CONTEXT, TL_BT_CPU_FIELD, fields);
  describe_scope (self,
                  bt_stream_class_borrow_event_common_context_field_class_const (stream_class),
                  TL_SCOPE_CONTEXT, NULL, fields);
  describe_scope (self, bt_event_class_borrow_specific_context_field_class_const (event_class),
                  TL_SCOPE_CONTEXT, NULL, fields);
  describe_scope (self, bt_event_class_borrow_payload_field_class_const (event_class),
                  TL_SCOPE_PAYLOAD, NULL, fields);

  return tl_spool_add_class (self->spool, trace, name ? name : "",
                             bt_stream_class_get_id (stream_class), (TlSpoolField *) fields->data,
                             fields->len);
}

/* Values */

static void convert_field (TlBtFields *self, const char *name, const bt_field *wrapped);

/* Returns: how many members it has. */
static guint
convert_members (TlBtFields *self, const bt_field *structure, const char *hidden)
{
  if (structure == NULL)
    return 0;

  const bt_field_class *field_class = bt_field_borrow_class_const (structure);
  guint n_members = bt_field_class_structure_get_member_count (field_class);

  for (guint i = 0; i < n_members; i++)
    {
      const char *name = get_member_name (field_class, i);

      if (hidden == NULL || !g_str_equal (name, hidden))
        convert_field (self, name,
                       bt_field_structure_borrow_member_field_by_index_const (structure, i));
    }
  return n_members;
}

static guint
convert_elements (TlBtFields *self, const bt_field *array)
{
  guint length = bt_field_array_get_length (array);

  for (guint i = 0; i < length; i++)
    convert_field (self, NULL, bt_field_array_borrow_element_field_by_index_const (array, i));
  return length;
}

static void
convert_number (TlBtFields *self, const bt_field *field, TlValue *value)
{
  const bt_field_class *field_class = bt_field_borrow_class_const (field);

  if (is_a (field_class, BT_FIELD_CLASS_TYPE_INTEGER))
    {
      value->u = value->type == TL_VALUE_SIGNED
                     ? (guint64) bt_field_integer_signed_get_value (field)
                     : bt_field_integer_unsigned_get_value (field);
      value->base = bt_field_class_integer_get_preferred_display_base (field_class);
      value->labels = get_labels (self, field_class);
    }
  else if (is_a (field_class, BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL))
    value->f = bt_field_real_single_precision_get_value (field);
  else if (value->type == TL_VALUE_FLOAT)
    value->f = bt_field_real_double_precision_get_value (field);
  else if (value->type == TL_VALUE_BOOLEAN)
    value->u = bt_field_bool_get_value (field);
  else if (value->type == TL_VALUE_UNSIGNED)
    value->u = bt_field_bit_array_get_value_as_integer (field);
}

/* Returns: (nullable): what a variant or an option holds, and any other field as it is. */
static const bt_field *
unwrap (const bt_field *field)
{
  if (field != NULL && is_a (bt_field_borrow_class_const (field), BT_FIELD_CLASS_TYPE_VARIANT))
    return unwrap (bt_field_variant_borrow_selected_option_field_const (field));
  if (field != NULL && is_a (bt_field_borrow_class_const (field), BT_FIELD_CLASS_TYPE_OPTION))
    return unwrap (bt_field_option_borrow_field_const (field));
  return field;
}

static void
convert_field (TlBtFields *self, const char *name, const bt_field *wrapped)
{
  const bt_field *field = unwrap (wrapped);
  TlValueType type = field ? get_value_type (bt_field_borrow_class_const (field)) : TL_VALUE_NONE;
  guint index = self->values.length;
  TlValue *value = tl_value_list_append (&self->values, name, type);

  if (type == TL_VALUE_STRUCT)
    tl_value_list_close (&self->values, index, convert_members (self, field, NULL));
  else if (type == TL_VALUE_ARRAY)
    tl_value_list_close (&self->values, index, convert_elements (self, field));
  else if (type == TL_VALUE_STRING)
    {
      value->bytes = bt_field_string_get_value (field);
      value->length = bt_field_string_get_length (field);
    }
  else if (type != TL_VALUE_NONE)
    convert_number (self, field, value);
}

const TlValueList *
tl_bt_fields_convert (TlBtFields *self, const bt_event *event)
{
  const bt_stream_class *stream_class =
      bt_event_class_borrow_stream_class_const (bt_event_borrow_class_const (event));

  tl_value_list_reset (&self->values);
  if (bt_stream_class_supports_packets (stream_class))
    convert_members (self,
                     bt_packet_borrow_context_field_const (bt_event_borrow_packet_const (event)),
                     TL_BT_CPU_FIELD);
  convert_members (self, bt_event_borrow_common_context_field_const (event), NULL);
  convert_members (self, bt_event_borrow_specific_context_field_const (event), NULL);
  convert_members (self, bt_event_borrow_payload_field_const (event), NULL);
  return &self->values;
}
