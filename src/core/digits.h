/* Appends numbers and short text to a GString, several times faster than printf does. Printing
 * every event of a trace spends most of its time here. */
#pragma once

#include "core/timestamp.h"

#include <string.h>

/* Makes room for @size more bytes. Returns: where to write them, before tl_string_commit(). */
static inline char *
tl_string_reserve (GString *out, gsize size)
{
  if (G_UNLIKELY (out->len + size >= out->allocated_len))
    {
      gsize length = out->len;

      g_string_set_size (out, length + size);
      out->len = length;
    }
  return out->str + out->len;
}

static inline void
tl_string_commit (GString *out, char *end)
{
  *end = '\0';
  out->len = end - out->str;
}

static inline void
tl_string_append_len (GString *out, const char *text, gsize length)
{
  tl_string_commit (out, mempcpy (tl_string_reserve (out, length), text, length));
}

static inline void
tl_string_append (GString *out, const char *text)
{
  tl_string_append_len (out, text, strlen (text));
}

void tl_string_append_spaces (GString *out, gsize n_spaces);

void tl_string_append_uint (GString *out, guint64 number);
void tl_string_append_int (GString *out, gint64 number);

/* In base 2, 8 or 16, with the prefix that C gives it. */
void tl_string_append_radix (GString *out, guint64 number, guint base);

/* The shortest text that reads back as @number, with a point in every locale. */
void tl_string_append_double (GString *out, double number);

/* With nine decimals: "12.000000500". */
void tl_string_append_seconds (GString *out, TlTime time);
