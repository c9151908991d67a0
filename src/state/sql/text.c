#include "state/sql/text.h"

#include "core/text/text.h"

#include <glib/gi18n.h>

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

static const char *
skip_past (const char *text, const char *end)
{
  const char *found = strstr (text, end);

  return found ? found + strlen (end) : text + strlen (text);
}

static const char *
skip_blanks (const char *next)
{
  while (TRUE)
    if (g_ascii_isspace (*next))
      next++;
    else if (g_str_has_prefix (next, "--"))
      next = skip_past (next, "\n");
    else if (g_str_has_prefix (next, "/*"))
      next = skip_past (next + 2, "*/");
    else
      return next;
}

static const char *
skip_token (const char *next)
{
  static const char *const operators[] = { "->>", "->", "<<", ">>", "||", "<=", ">=", "<>" };
  char first = *next;

  if (first == '\0')
    return next;
  if (first == '[')
    return skip_past (next, "]");
  if (strchr ("'\"`", first))
    {
      while (*next == first)
        next = skip_past (next + 1, (char[]){ first, '\0' });
      return next;
    }

  gboolean is_number = g_ascii_isdigit (first) || (first == '.' && g_ascii_isdigit (next[1]));

  for (guint i = 0; i < G_N_ELEMENTS (operators); i++)
    if (g_str_has_prefix (next, operators[i]))
      return next + strlen (operators[i]);

  next++;
  if (is_number || is_in_word (first) || strchr (":@?", first))
    while (is_in_word (*next) || (is_number && *next == '.'))
      next++;
  return next;
}

TlSqlSpan
tl_sql_find_token (const char *text, gsize offset)
{
  const char *start = skip_blanks (text + offset);

  return (TlSqlSpan){ start - text, skip_token (start) - start };
}

TlSqlSpan
tl_sql_find_next_token (const char *text, TlSqlSpan token)
{
  return tl_sql_find_token (text, token.start + token.length);
}

gboolean
tl_sql_token_is (const char *text, TlSqlSpan token, const char *word)
{
  gsize n_quotes = token.length > 0 && strchr ("\"`[", text[token.start]) != NULL;

  return token.length == strlen (word) + 2 * n_quotes &&
         g_ascii_strncasecmp (text + token.start + n_quotes, word, strlen (word)) == 0;
}

TlSqlSpan
tl_sql_find_word (const char *text, const char *word)
{
  TlSqlSpan token = tl_sql_find_token (text, 0);

  while (token.length > 0 && !tl_sql_token_is (text, token, word))
    token = tl_sql_find_next_token (text, token);
  return token;
}

gboolean
tl_sql_is_bit_operator (const char *text, TlSqlSpan token)
{
  const char *start = text + token.start;

  return token.length == 1 ? strchr ("&|~%", *start) != NULL
                           : token.length == 2 && strchr ("<>", *start) && start[1] == *start;
}

/* The AS of `CAST(x AS INTEGER)`, or a call of format() that has %d, %x or the like. */
static gboolean
converts_to_integer (const char *text, TlSqlSpan token)
{
  TlSqlSpan next = tl_sql_find_next_token (text, token);

  if (tl_sql_token_is (text, token, "as"))
    return tl_sql_token_is (text, next, "integer") || tl_sql_token_is (text, next, "int") ||
           tl_sql_token_is (text, next, "bigint");
  if (!tl_sql_token_is (text, token, "format") && !tl_sql_token_is (text, token, "printf"))
    return FALSE;

  TlSqlSpan first = tl_sql_find_next_token (text, next);
  g_autofree char *template = g_strndup (text + first.start, first.length);

  return g_regex_match_simple ("%[-+ #!,.0-9l]*[diuxXop]", template, G_REGEX_RAW, 0);
}

TlSqlSpan
tl_sql_find_signed_operation (const char *text)
{
  TlSqlSpan token = tl_sql_find_token (text, 0);

  while (token.length > 0 && !tl_sql_is_bit_operator (text, token) &&
         !converts_to_integer (text, token))
    token = tl_sql_find_next_token (text, token);
  return token;
}

static gsize
find_line_start (const char *text, gsize offset)
{
  const char *newline = memrchr (text, '\n', offset);

  return newline ? (gsize) (newline + 1 - text) : 0;
}

char *
tl_sql_span_describe (TlSqlSpan span, const char *text)
{
  gsize start = find_line_start (text, span.start);
  guint line = 1;

  for (gsize i = 0; i < start; i++)
    line += text[i] == '\n';
  return g_strdup_printf (_ ("line %u, column %ld"), line,
                          g_utf8_strlen (text + start, (gssize) (span.start - start)) + 1);
}

static guint
measure (const char *text, gsize length)
{
  g_autofree char *printable = tl_text_to_printable (text, (gssize) length);

  return tl_text_get_width (printable, -1);
}

char *
tl_sql_span_point_at (TlSqlSpan span, const char *text)
{
  gsize start = find_line_start (text, span.start), column = span.start - start;
  g_autofree char *line = g_strndup (text + start, strcspn (text + start, "\n"));

  g_strdelimit (line, "\t\r", ' ');

  guint width = measure (line + column, MIN (span.length, strlen (line + column)));
  g_autofree char *carets = g_strnfill (MAX (width, 1), '^');

  return g_strdup_printf ("  %s\n  %*s%s", line, (int) measure (line, column), "", carets);
}
