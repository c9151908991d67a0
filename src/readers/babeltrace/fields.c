#include "readers/babeltrace/fields.h"

#include "readers/ctf/decode/gap-fields.h"

#define DECIMAL 10

struct _TlBtFields
{
  GByteArray *messages;
  GByteArray *body;
  GHashTable *labels; /* Numbers by bt_field_class. */
};

static void
release_field_class (gpointer field_class)
{
  bt_field_class_put_ref (field_class);
}

TlBtFields *
tl_bt_fields_new (GByteArray *messages, GByteArray *body)
{
  TlBtFields *self = g_new0 (TlBtFields, 1);

  self->messages = messages;
  self->body = body;
  self->labels = g_hash_table_new_full (NULL, NULL, release_field_class, NULL);
  return self;
}

void
tl_bt_fields_free (TlBtFields *self)
{
  g_hash_table_unref (self->labels);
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

static void
send_labels (TlBtFields *self, const bt_field_class *field_class)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (TlLabel));
  g_autoptr (GByteArray) body = g_byte_array_new ();

  for (guint64 i = 0; i < bt_field_class_enumeration_get_mapping_count (field_class); i++)
    if (is_a (field_class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
      append_signed_labels (labels, field_class, i);
    else
      append_unsigned_labels (labels, field_class, i);

  tl_wire_begin (body, TL_WIRE_LABELS);
  tl_bytes_put_uint (body, labels->len);
  for (guint i = 0; i < labels->len; i++)
    {
      const TlLabel *label = &g_array_index (labels, TlLabel, i);

      tl_bytes_put_string (body, label->name);
      tl_bytes_put_uint (body, label->low);
      tl_bytes_put_uint (body, label->high);
    }
  tl_wire_send (self->messages, body);
}

static guint
get_labels_number (TlBtFields *self, const bt_field_class *field_class)
{
  if (!is_a (field_class, BT_FIELD_CLASS_TYPE_ENUMERATION))
    return TL_WIRE_NO_LABELS;

  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->labels, field_class));

  if (number != TL_WIRE_NO_LABELS)
    return number;

  send_labels (self, field_class);
  number = g_hash_table_size (self->labels) + 1;
  bt_field_class_get_ref (field_class);
  g_hash_table_insert (self->labels, (gpointer) field_class, GUINT_TO_POINTER (number));
  return number;
}

static void
put_base_and_labels (TlBtFields *self, const bt_field_class *field_class)
{
  tl_bytes_put_uint (self->body,
                     is_a (field_class, BT_FIELD_CLASS_TYPE_INTEGER)
                         ? bt_field_class_integer_get_preferred_display_base (field_class)
                         : DECIMAL);
  tl_bytes_put_uint (self->body, get_labels_number (self, field_class));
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

typedef struct
{
  const char *name;
  TlScope scope;
  const bt_field_class *field_class;
} Member;

/* These members of a packet's context describe the stream, and not its events. */
static gboolean
is_about_stream (const char *name)
{
  return g_str_equal (name, TL_BT_CPU_FIELD) || g_str_has_prefix (name, TL_CTF_GAP_CAUSE);
}

static void
list_members (const bt_field_class *structure, TlScope scope, gboolean is_of_packet,
              GArray *members)
{
  for (guint64 i = 0; structure && i < bt_field_class_structure_get_member_count (structure); i++)
    {
      Member member = { get_member_name (structure, i), scope,
                        bt_field_class_structure_member_borrow_field_class_const (
                            bt_field_class_structure_borrow_member_by_index_const (structure, i)) };

      if (!is_of_packet || !is_about_stream (member.name))
        g_array_append_val (members, member);
    }
}

static void
describe_member (TlBtFields *self, const Member *member)
{
  guint64 n_bits = is_a (member->field_class, BT_FIELD_CLASS_TYPE_INTEGER)
                       ? bt_field_class_integer_get_field_value_range (member->field_class)
                       : 0;

  tl_bytes_put_string (self->body, member->name);
  tl_bytes_put_uint (self->body, member->scope);
  tl_bytes_put_uint (self->body, get_value_type (member->field_class));
  tl_bytes_put_uint (self->body, (n_bits + 7) / 8);
  put_base_and_labels (self, member->field_class);
}

void
tl_bt_fields_put_class (TlBtFields *self, const bt_event_class *event_class)
{
  const bt_stream_class *stream_class = bt_event_class_borrow_stream_class_const (event_class);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));

  list_members (bt_stream_class_borrow_packet_context_field_class_const (stream_class),
                TL_SCOPE_CONTEXT, TRUE, members);
  list_members (bt_stream_class_borrow_event_common_context_field_class_const (stream_class),
                TL_SCOPE_CONTEXT, FALSE, members);
  list_members (bt_event_class_borrow_specific_context_field_class_const (event_class),
                TL_SCOPE_CONTEXT, FALSE, members);
  list_members (bt_event_class_borrow_payload_field_class_const (event_class), TL_SCOPE_PAYLOAD,
                FALSE, members);

  tl_bytes_put_string (self->body, bt_event_class_get_name (event_class) ?: "");
  tl_bytes_put_uint (self->body, bt_stream_class_get_id (stream_class));
  tl_bytes_put_uint (self->body, members->len);
  for (guint i = 0; i < members->len; i++)
    describe_member (self, &g_array_index (members, Member, i));
}

/* Values */

static void put_value (TlBtFields *self, const bt_field *wrapped);

static void
put_structure (TlBtFields *self, const bt_field *structure)
{
  const bt_field_class *field_class = bt_field_borrow_class_const (structure);
  guint64 n_members = bt_field_class_structure_get_member_count (field_class);

  tl_bytes_put_uint (self->body, n_members);
  for (guint64 i = 0; i < n_members; i++)
    {
      tl_bytes_put_string (self->body, get_member_name (field_class, i));
      put_value (self, bt_field_structure_borrow_member_field_by_index_const (structure, i));
    }
}

static void
put_array (TlBtFields *self, const bt_field *array)
{
  guint64 length = bt_field_array_get_length (array);

  tl_bytes_put_uint (self->body, length);
  for (guint64 i = 0; i < length; i++)
    put_value (self, bt_field_array_borrow_element_field_by_index_const (array, i));
}

static double
get_real (const bt_field *field)
{
  return bt_field_get_class_type (field) == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL
             ? bt_field_real_single_precision_get_value (field)
             : bt_field_real_double_precision_get_value (field);
}

static guint64
get_bits (const bt_field *field, TlValueType type)
{
  if (type == TL_VALUE_SIGNED)
    return bt_field_integer_signed_get_value (field);
  if (type == TL_VALUE_BOOLEAN)
    return bt_field_bool_get_value (field);
  if (bt_field_get_class_type (field) == BT_FIELD_CLASS_TYPE_BIT_ARRAY)
    return bt_field_bit_array_get_value_as_integer (field);
  return bt_field_integer_unsigned_get_value (field);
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
put_value (TlBtFields *self, const bt_field *wrapped)
{
  const bt_field *field = unwrap (wrapped);
  TlValueType type = field ? get_value_type (bt_field_borrow_class_const (field)) : TL_VALUE_NONE;

  tl_bytes_put_uint (self->body, type);
  if (type == TL_VALUE_STRUCT)
    put_structure (self, field);
  else if (type == TL_VALUE_ARRAY)
    put_array (self, field);
  else if (type == TL_VALUE_STRING)
    tl_bytes_put_blob (self->body, bt_field_string_get_value (field),
                       bt_field_string_get_length (field));
  else if (type == TL_VALUE_FLOAT)
    tl_bytes_put_double (self->body, get_real (field));
  else if (type != TL_VALUE_NONE)
    {
      tl_bytes_put_uint (self->body, get_bits (field, type));
      put_base_and_labels (self, bt_field_borrow_class_const (field));
    }
}

/* @structure can be NULL. */
static void
put_scope (TlBtFields *self, const bt_field *structure, gboolean is_of_packet)
{
  if (structure == NULL)
    return;

  const bt_field_class *field_class = bt_field_borrow_class_const (structure);
  guint64 n_members = bt_field_class_structure_get_member_count (field_class);

  for (guint64 i = 0; i < n_members; i++)
    if (!is_of_packet || !is_about_stream (get_member_name (field_class, i)))
      put_value (self, bt_field_structure_borrow_member_field_by_index_const (structure, i));
}

void
tl_bt_fields_put_values (TlBtFields *self, const bt_event *event)
{
  const bt_stream_class *stream_class =
      bt_event_class_borrow_stream_class_const (bt_event_borrow_class_const (event));

  if (bt_stream_class_supports_packets (stream_class))
    put_scope (self, bt_packet_borrow_context_field_const (bt_event_borrow_packet_const (event)),
               TRUE);
  put_scope (self, bt_event_borrow_common_context_field_const (event), FALSE);
  put_scope (self, bt_event_borrow_specific_context_field_const (event), FALSE);
  put_scope (self, bt_event_borrow_payload_field_const (event), FALSE);
}
