/* Takes pieces from the front of a terminated string. Each function moves *@text past what it took,
 * or returns FALSE and leaves it. */
#pragma once

#include <glib.h>
#include <string.h>

static inline gboolean
tl_lex_literal (const char **text, const char *literal)
{
  gsize length = strlen (literal);

  if (strncmp (*text, literal, length) != 0)
    return FALSE;
  *text += length;
  return TRUE;
}

static inline gboolean
tl_lex_digits (const char **text, guint base, guint64 *number)
{
  const char *next = *text;
  guint digit;

  for (*number = 0; (digit = g_ascii_xdigit_value (*next)) < base; next++)
    if (!g_uint64_checked_mul (number, *number, base) ||
        !g_uint64_checked_add (number, *number, digit))
      return FALSE;

  if (next == *text)
    return FALSE;
  *text = next;
  return TRUE;
}

/* With or without 0x. */
static inline gboolean
tl_lex_hex (const char **text, guint64 *number)
{
  const char *next = *text;

  tl_lex_literal (&next, "0x");
  if (!tl_lex_digits (&next, 16, number))
    return FALSE;
  *text = next;
  return TRUE;
}

static inline gboolean
tl_lex_int (const char **text, gint64 *number)
{
  const char *next = *text;
  gboolean is_negative = tl_lex_literal (&next, "-");
  guint64 magnitude;

  if (!tl_lex_digits (&next, 10, &magnitude) || magnitude > G_MAXINT64)
    return FALSE;
  *number = is_negative ? -(gint64) magnitude : (gint64) magnitude;
  *text = next;
  return TRUE;
}

/* Returns: the end of the C identifier at @text, or @text. */
static inline const char *
tl_lex_find_word_end (const char *text)
{
  while (g_ascii_isalnum (*text) || *text == '_')
    text++;
  return text;
}

static inline const char *
tl_lex_skip_blanks (const char *text)
{
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

/* Returns: what follows the first @key in @text, or "" if there is none. */
static inline const char *
tl_lex_find_after (const char *text, const char *key)
{
  const char *found = strstr (text, key);

  return found != NULL ? found + strlen (key) : "";
}
