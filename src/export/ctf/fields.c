#include "export/ctf/fields.h"

#include "export/ctf/tsdl-text.h"

#include <string.h>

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

void
tl_ctf_field_sign (GString *signature, const TlValue *value)
{
  for (guint i = 0; i < value->span; i++)
    {
      Shape shape = get_shape (value + i);

      g_string_append_len (signature, (const char *) &shape, sizeof shape);
      if (i > 0 && value[i].name != NULL)
        g_string_append_len (signature, value[i].name, strlen (value[i].name) + 1);
    }
}

static gboolean
is_enumeration (const TlValue *value)
{
  return value->labels != NULL && value->labels->n_items > 0 && !value->labels->are_flags;
}

/* An enumeration is as wide as its labels' bounds can be. */
static guint
choose_size (const TlValue *integer, guint size)
{
  return size > 0 && !is_enumeration (integer) ? size : sizeof (guint64);
}

/* Declaring */

static void
declare_labels (GString *out, const TlLabels *labels, gboolean is_signed)
{
  g_string_append (out, " {");
  for (guint i = 0; i < labels->n_items; i++)
    {
      const TlLabel *label = &labels->items[i];

      g_string_append (out, i > 0 ? ", " : " ");
      tl_tsdl_append_string (out, label->name);
      if (is_signed)
        g_string_append_printf (out, " = %" G_GINT64_FORMAT " ... %" G_GINT64_FORMAT,
                                (gint64) label->low, (gint64) label->high);
      else
        g_string_append_printf (out, " = %" G_GUINT64_FORMAT " ... %" G_GUINT64_FORMAT, label->low,
                                label->high);
    }
  g_string_append (out, " }");
}

static void
declare_integer (GString *out, const TlValue *value, guint size)
{
  gboolean is_signed = value->type == TL_VALUE_SIGNED;

  g_string_append_printf (out, "%sinteger { size = %u; align = 8; signed = %s; base = %u; }",
                          is_enumeration (value) ? "enum : " : "", 8 * choose_size (value, size),
                          is_signed ? "true" : "false", value->base);
  if (is_enumeration (value))
    declare_labels (out, value->labels, is_signed);
}

static void
declare_structure (GString *out, const TlValue *value)
{
  g_autoptr (GHashTable) names = tl_ctf_field_new_names ();

  g_string_append (out, "struct { ");
  for (const TlValue *member = value + 1; member < tl_value_next (value);
       member = tl_value_next (member))
    {
      tl_ctf_field_declare (out, names, member, 0);
      g_string_append_c (out, ' ');
    }
  g_string_append_c (out, '}');
}

/* The lengths of arrays go to @lengths, since they follow the field's name. */
static void
declare_type (GString *out, GString *lengths, const TlValue *value, guint size)
{
  static const TlValue byte = { .type = TL_VALUE_UNSIGNED, .base = 16, .span = 1 };

  if (tl_value_type_is_integer (value->type))
    declare_integer (out, value, size);
  else if (value->type == TL_VALUE_FLOAT)
    g_string_append (out, "floating_point { exp_dig = 11; mant_dig = 53; align = 8; }");
  else if (value->type == TL_VALUE_STRING)
    g_string_append (out, "string");
  else if (value->type == TL_VALUE_BLOB || (value->type == TL_VALUE_ARRAY && is_uniform (value)))
    {
      g_string_append_printf (lengths, "[%u]", value->length);
      if (value->span > 1)
        declare_type (out, lengths, value + 1, 0);
      else
        declare_integer (out, &byte, 1);
    }
  else /* Also for an absent value, and for an array whose elements differ. */
    declare_structure (out, value);
}

GHashTable *
tl_ctf_field_new_names (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

void
tl_ctf_field_declare (GString *out, GHashTable *names, const TlValue *value, guint size)
{
  g_autofree char *name = tl_tsdl_to_identifier (value->name ? value->name : "item");
  g_autoptr (GString) unique = g_string_new (name);
  g_autoptr (GString) lengths = g_string_new (NULL);

  for (guint n = g_hash_table_size (names); g_hash_table_contains (names, unique->str); n++)
    g_string_printf (unique, "%s_%u", name, n);
  g_hash_table_add (names, g_strdup (unique->str));

  /* Readers drop one leading underscore. It lets a field have the name of a keyword. */
  declare_type (out, lengths, value, size);
  g_string_append_printf (out, " _%s%s;", unique->str, lengths->str);
}

/* Encoding */

void
tl_ctf_field_encode (GString *out, const TlValue *value, guint size)
{
  for (const TlValue *part = value; part < tl_value_next (value); part++)
    switch (part->type)
      {
      case TL_VALUE_UNSIGNED:
      case TL_VALUE_SIGNED:
      case TL_VALUE_BOOLEAN:
        tl_ctf_encode_integer (out, part->u, choose_size (part, part == value ? size : 0));
        break;

      case TL_VALUE_FLOAT:
        tl_ctf_encode_integer (out, part->u, sizeof part->f);
        break;

      case TL_VALUE_STRING:
        if (part->length > 0)
          g_string_append_len (out, part->bytes, strnlen (part->bytes, part->length));
        g_string_append_c (out, '\0');
        break;

      case TL_VALUE_BLOB:
        g_string_append_len (out, part->bytes, part->length);
        break;

      default: /* A container is only its members, which follow. */
        break;
      }
}
