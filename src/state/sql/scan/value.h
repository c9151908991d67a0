/* The value of one cell, and the compact form in which rows are buffered. */
#pragma once

#include <glib.h>

/* SQLite's integers are signed, and its floats would round an address. So an unsigned value of 2^63
 * or more, a "huge" one, is text of this many digits there. Such text is exact, and sorts in the
 * right order and after all numbers. */
#define TL_SQL_HUGE_DIGITS 20

typedef enum
{
  TL_SQL_NULL,
  TL_SQL_INTEGER,
  TL_SQL_REAL,
  TL_SQL_HUGE,
  TL_SQL_TEXT,
} TlSqlType;

typedef struct
{
  TlSqlType type;
  guint32 length; /* Of @text, which need not be terminated. */
  union
  {
    gint64 integer;
    guint64 huge;
    double real;
    const char *text;
  };
} TlSqlValue;

#define TL_SQL_UNKNOWN ((TlSqlValue){ TL_SQL_NULL })

static inline TlSqlValue
tl_sql_integer (gint64 number)
{
  return (TlSqlValue){ TL_SQL_INTEGER, .integer = number };
}

static inline TlSqlValue
tl_sql_integer_unless (gint64 number, gint64 unknown)
{
  return number != unknown ? tl_sql_integer (number) : TL_SQL_UNKNOWN;
}

static inline TlSqlValue
tl_sql_unsigned (guint64 number)
{
  return (TlSqlValue){ number > G_MAXINT64 ? TL_SQL_HUGE : TL_SQL_INTEGER, .huge = number };
}

static inline TlSqlValue
tl_sql_text (const char *text, gsize length)
{
  return (TlSqlValue){ TL_SQL_TEXT, length, .text = text };
}

/* Unknown if @name is NULL or empty. */
TlSqlValue tl_sql_name (const char *name);
/* Unknown if @number is not a number. */
TlSqlValue tl_sql_real (double number);

/* For an integer, a real or a huge value. */
static inline double
tl_sql_value_to_double (TlSqlValue value)
{
  return value.type == TL_SQL_REAL   ? value.real
         : value.type == TL_SQL_HUGE ? (double) value.huge
                                     : (double) value.integer;
}

void tl_sql_format_huge (guint64 number, char digits[TL_SQL_HUGE_DIGITS + 1]);
/* Returns: the huge value that @value is the text of, or else @value. */
TlSqlValue tl_sql_value_parse_huge (TlSqlValue value);

/* Values that SQLite can take for equal have one hash, such as 5, 5.0 and '5'. */
guint32 tl_sql_value_hash (TlSqlValue value);
/* -1, 0 or 1. Values of different types are in the order of TlSqlType. */
int tl_sql_value_compare (TlSqlValue a, TlSqlValue b);

void tl_sql_value_pack (TlSqlValue value, GString *out);
/* Advances @packed. Text points into it. */
TlSqlValue tl_sql_value_unpack (const guint8 **packed);
