#include "state/sql/scan/value.h"

#include "core/base/bytes.h"
#include "core/text/digits.h"

#include <math.h>
#include <xxhash.h>

#define MAX_NUMBER_LENGTH 63
#define TYPE_BITS 3

TlSqlValue
tl_sql_name (const char *name)
{
  return name != NULL && *name != '\0' ? tl_sql_text (name, strlen (name)) : TL_SQL_UNKNOWN;
}

TlSqlValue
tl_sql_real (double number)
{
  return isnan (number) ? TL_SQL_UNKNOWN : (TlSqlValue){ TL_SQL_REAL, .real = number };
}

void
tl_sql_format_huge (guint64 number, char digits[TL_SQL_HUGE_DIGITS + 1])
{
  digits[TL_SQL_HUGE_DIGITS] = '\0';
  for (int i = TL_SQL_HUGE_DIGITS - 1; i >= 0; i--, number /= 10)
    digits[i] = (char) ('0' + number % 10);
}

TlSqlValue
tl_sql_value_parse_huge (TlSqlValue value)
{
  guint64 number = 0;

  if (value.type != TL_SQL_TEXT || value.length != TL_SQL_HUGE_DIGITS)
    return value;

  for (guint i = 0; i < TL_SQL_HUGE_DIGITS; i++)
    if (!g_ascii_isdigit (value.text[i]) || !g_uint64_checked_mul (&number, number, 10) ||
        !g_uint64_checked_add (&number, number, value.text[i] - '0'))
      return value;
  return number > G_MAXINT64 ? tl_sql_unsigned (number) : value;
}

/* Returns: the number that the text @value spells, or else @value. */
static TlSqlValue
parse_number (TlSqlValue value)
{
  char copy[MAX_NUMBER_LENGTH + 1], *end;
  gint64 integer;

  if (value.length == 0 || value.length > MAX_NUMBER_LENGTH || g_ascii_isalpha (*value.text))
    return value;

  *(char *) mempcpy (copy, value.text, value.length) = '\0';
  if (g_ascii_string_to_signed (g_strstrip (copy), 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return tl_sql_integer (integer);

  double real = g_ascii_strtod (copy, &end);

  return end != copy && *end == '\0' ? tl_sql_real (real) : value;
}

guint32
tl_sql_value_hash (TlSqlValue value)
{
  value = tl_sql_value_parse_huge (value);
  if (value.type == TL_SQL_TEXT)
    value = parse_number (value);
  if (value.type == TL_SQL_REAL && value.real == floor (value.real) && value.real >= -0x1p63 &&
      value.real < 0x1p63)
    value = tl_sql_integer ((gint64) value.real);

  if (value.type == TL_SQL_TEXT)
    return XXH3_64bits (value.text, value.length);
  return XXH3_64bits (&value.huge, sizeof value.huge);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int
tl_sql_value_compare (TlSqlValue a, TlSqlValue b)
{
  if (a.type != b.type || a.type == TL_SQL_NULL)
    return COMPARE (a.type, b.type);
  if (a.type == TL_SQL_INTEGER)
    return COMPARE (a.integer, b.integer);
  if (a.type == TL_SQL_HUGE)
    return COMPARE (a.huge, b.huge);
  if (a.type == TL_SQL_REAL)
    return COMPARE (a.real, b.real);

  int order = a.length > 0 && b.length > 0 ? memcmp (a.text, b.text, MIN (a.length, b.length)) : 0;

  return order != 0 ? COMPARE (order, 0) : COMPARE (a.length, b.length);
}

/* A varint of the type and the size, and then that many bytes. An integer leaves out its high bytes
 * of zero. */
void
tl_sql_value_pack (TlSqlValue value, GString *out)
{
  guint64 bits = value.type == TL_SQL_INTEGER ? tl_fold_sign (value.integer) : value.huge;
  gsize size = value.type == TL_SQL_TEXT                ? value.length
               : value.type == TL_SQL_NULL || bits == 0 ? 0
                                                        : sizeof bits - __builtin_clzll (bits) / 8;
  guint8 *next = (guint8 *) tl_string_reserve (out, TL_VARINT_MAX + sizeof bits + size);

  next = tl_varint_put (next, (guint64) size << TYPE_BITS | value.type);
  bits = GUINT64_TO_LE (bits);
  if (value.type != TL_SQL_TEXT)
    memcpy (next, &bits, sizeof bits);
  else if (size > 0)
    memcpy (next, value.text, size);
  tl_string_commit (out, (char *) next + size);
}

TlSqlValue
tl_sql_value_unpack (const guint8 **packed)
{
  guint64 header = tl_varint_take (packed), bits = 0;
  TlSqlType type = header & ((1 << TYPE_BITS) - 1);
  gsize size = header >> TYPE_BITS;
  const guint8 *bytes = *packed;

  *packed += size;
  if (type == TL_SQL_TEXT)
    return tl_sql_text ((const char *) bytes, size);

  while (size > 0)
    bits = bits << 8 | bytes[--size];
  return (TlSqlValue){ type, .huge = type == TL_SQL_INTEGER ? bits >> 1 ^ -(bits & 1) : bits };
}
