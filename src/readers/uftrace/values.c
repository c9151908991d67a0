#include "readers/uftrace/values.h"

#include <float.h>
#include <math.h>

#define LENGTH_SIZE 2
#define ITEM_ALIGNMENT 4

/* Integers without a format are shown in hexadecimal beyond this. */
#define LARGEST_DECIMAL 100000
/* Above this, 32 bits are taken for a negative int. */
#define SMALL_NEGATIVE_INTS G_GUINT64_CONSTANT (0xffff0000)

#define X87_SIZE 10
#define X87_SIGN 0x8000
#define X87_BIAS (16383 + 63)

static gboolean
is_string (const TlUftraceItem *item)
{
  return item->format == 's' || item->format == 'S';
}

static gsize
measure_item (const TlUftraceFolder *folder, const TlUftraceItem *item, const guint8 *bytes)
{
  gsize size = is_string (item) ? LENGTH_SIZE + tl_uftrace_get_uint (folder, bytes, LENGTH_SIZE)
                                : item->size;

  return (size + ITEM_ALIGNMENT - 1) / ITEM_ALIGNMENT * ITEM_ALIGNMENT;
}

gsize
tl_uftrace_values_measure (const TlUftraceFolder *folder, GArray *items, const guint8 *bytes,
                           gsize size)
{
  gsize used = 0;

  /* A length at the very end is read from the batch's padding. */
  for (guint i = 0; i < items->len && used <= size; i++)
    used += measure_item (folder, &g_array_index (items, TlUftraceItem, i), bytes + used);
  return used;
}

static void
append_string (GString *out, const TlUftracePlace *place, const TlUftraceItem *item,
               const guint8 *bytes)
{
  gsize length = tl_uftrace_get_uint (place->recording->folder, bytes, LENGTH_SIZE);
  const char *text = (const char *) bytes + LENGTH_SIZE;

  g_string_append_c (out, '"');
  g_string_append_len (out, text, strnlen (text, length));
  g_string_append (out, item->format == 'S' ? "\"s" : "\"");
}

static double
get_float (const TlUftraceFolder *folder, const guint8 *bytes, guint size)
{
  union
  {
    guint64 wide_bits;
    guint32 narrow_bits;
    double wide;
    float narrow;
  } number = { tl_uftrace_get_uint (folder, bytes, MIN (size, sizeof (double))) };

  if (size == X87_SIZE)
    {
      int top = (int) tl_uftrace_get_uint (folder, bytes + sizeof (guint64), 2);

      return ldexp ((double) number.wide_bits, (top & ~X87_SIGN) - X87_BIAS) *
             (top & X87_SIGN ? -1 : 1);
    }
  if (size != sizeof (float))
    return number.wide;

  guint32 narrow_bits = number.wide_bits;

  number.narrow_bits = narrow_bits;
  return number.narrow;
}

static void
append_hexadecimal (GString *out, guint64 bits)
{
  g_string_append_printf (out, "%#" G_GINT64_MODIFIER "x", bits);
}

static void
append_pointer (GString *out, const TlUftracePlace *place, guint64 address)
{
  TlUftraceSymbol symbol = tl_uftrace_sessions_find_symbol (place->recording->sessions, place->pid,
                                                            place->time, address);

  if (symbol.entry != NULL)
    g_string_append_printf (out, "&%s", tl_symbol_entry_get_name (symbol.entry));
  else
    append_hexadecimal (out, address);
}

static void
append_enumerators (GString *out, GArray *enumerators, gint64 value)
{
  gsize start = out->len;
  guint length = enumerators ? enumerators->len : 0;

  for (guint i = 0; i < length; i++)
    {
      const TlUftraceEnumerator *one = &g_array_index (enumerators, TlUftraceEnumerator, i);

      /* An int leaves the top of its register undefined. */
      if (one->value == value || one->value == (gint32) value)
        {
          g_string_append (out, one->name);
          return;
        }
    }

  for (guint i = 0; i < length; i++)
    {
      const TlUftraceEnumerator *flag = &g_array_index (enumerators, TlUftraceEnumerator, i);

      if (flag->value > 0 && (value & flag->value) == flag->value)
        {
          g_string_append_printf (out, "%s%s", out->len > start ? "|" : "", flag->name);
          value &= ~flag->value;
        }
    }

  if (out->len == start)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, value);
  else if (value != 0)
    append_hexadecimal (g_string_append_c (out, '|'), value);
}

static void
append_integer (GString *out, const TlUftracePlace *place, const TlUftraceItem *item, guint64 bits)
{
  guint unused_bits = 64 - 8 * item->size;
  gint64 number = (gint64) (bits << unused_bits) >> unused_bits;
  char format = item->format;

  if (format == 'd' && bits > SMALL_NEGATIVE_INTS && bits <= G_MAXUINT32)
    number = (gint32) bits;
  if ((format == 'd' && (number > LARGEST_DECIMAL || number < -LARGEST_DECIMAL)) ||
      (format == 'u' && bits > LARGEST_DECIMAL))
    format = 'x';

  switch (format)
    {
    case 'c':
      g_string_append_printf (out, "'%s'", (char) bits ? (char[]){ (char) bits, '\0' } : "\\0");
      break;
    case 'e':
      append_enumerators (
          out, tl_uftrace_specs_get_enumeration (place->recording->specs, item->type), number);
      break;
    case 'o':
      g_string_append_printf (out, "%#" G_GINT64_MODIFIER "o", bits);
      break;
    case 'p':
      append_pointer (out, place, bits);
      break;
    case 'u':
      g_string_append_printf (out, "%" G_GUINT64_FORMAT, bits);
      break;
    case 'x':
      append_hexadecimal (out, bits);
      break;
    default:
      g_string_append_printf (out, "%" G_GINT64_FORMAT, number);
    }
}

void
tl_uftrace_values_append (GString *out, const TlUftracePlace *place, GArray *items,
                          const guint8 *bytes)
{
  const TlUftraceFolder *folder = place->recording->folder;

  for (guint i = 0; items != NULL && i < items->len; i++)
    {
      const TlUftraceItem *item = &g_array_index (items, TlUftraceItem, i);
      char digits[DBL_MAX_10_EXP + G_ASCII_DTOSTR_BUF_SIZE];

      if (i > 0)
        g_string_append (out, ", ");

      if (is_string (item))
        append_string (out, place, item, bytes);
      else if (item->format == 't')
        g_string_append_printf (out, "%s{%s}", item->type, item->size > 0 ? "..." : "");
      else if (item->format == 'f')
        g_string_append (out, g_ascii_formatd (digits, sizeof digits, "%f",
                                               get_float (folder, bytes, item->size)));
      else
        append_integer (out, place, item, tl_uftrace_get_uint (folder, bytes, item->size));
      bytes += measure_item (folder, item, bytes);
    }
}
