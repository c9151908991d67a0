#include "core/text/text.h"

#include "core/text/digits.h"

typedef enum
{
  SYNTAX_PLAIN,
  SYNTAX_QUOTED,
  SYNTAX_JSON,
} Syntax;

static gsize
resolve_length (const char *text, gssize length)
{
  return length < 0 ? strlen (text) : (gsize) length;
}

/* Controls, line breaks, what reorders the text around it, and what XML forbids. */
static gboolean
is_disruptive (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
         c == 0xfffe || c == 0xffff;
}

static void
append_stray_byte (GString *out, guchar byte, Syntax syntax)
{
  g_string_append_printf (out, syntax == SYNTAX_JSON ? "\\\\x%02x" : "\\x%02x", byte);
}

/* Appends a character that is not plain ASCII. Returns: how many bytes it took. */
static gsize
append_special (GString *out, const char *text, gsize length, Syntax syntax)
{
  gunichar c = *text ? g_utf8_get_char_validated (text, length) : 0;

  if (!g_unichar_validate (c))
    {
      append_stray_byte (out, *text, syntax);
      return 1;
    }

  gsize size = g_utf8_next_char (text) - text;

  if (c == '\t' || c == '\n')
    g_string_append (out, c == '\t' ? "\\t" : "\\n");
  else if ((c == '"' || c == '\\') && syntax != SYNTAX_PLAIN)
    g_string_append_c (g_string_append_c (out, '\\'), c);
  else if (!is_disruptive (c))
    g_string_append_len (out, text, size);
  else if (syntax == SYNTAX_JSON)
    g_string_append_printf (out, "\\u%04x", c);
  else
    for (gsize i = 0; i < size; i++)
      append_stray_byte (out, text[i], syntax);
  return size;
}

static void
append_escaped (GString *out, const char *text, gssize length, Syntax syntax)
{
  for (gsize left = resolve_length (text, length); left > 0;)
    {
      char *copy = tl_string_reserve (out, left);
      gsize done = 0;

      for (; done < left && tl_char_is_plain (text[done]); done++)
        copy[done] = text[done];
      tl_string_commit (out, copy + done);
      if (done < left)
        done += append_special (out, text + done, left - done, syntax);
      text += done;
      left -= done;
    }
}

static void
append_in_quotes (GString *out, const char *text, gssize length, Syntax syntax)
{
  g_string_append_c (out, '"');
  append_escaped (out, text, length, syntax);
  g_string_append_c (out, '"');
}

void
tl_text_append_printable (GString *out, const char *text, gssize length)
{
  append_escaped (out, text, length, SYNTAX_PLAIN);
}

char *
tl_text_to_printable (const char *text, gssize length)
{
  GString *out = g_string_new (NULL);

  tl_text_append_printable (out, text, length);
  return g_string_free (out, FALSE);
}

void
tl_text_append_quoted (GString *out, const char *text, gssize length)
{
  append_in_quotes (out, text, length, SYNTAX_QUOTED);
}

void
tl_text_append_json (GString *out, const char *text, gssize length)
{
  append_in_quotes (out, text, length, SYNTAX_JSON);
}

/* Puts the text from @start on in quotes, in place, and doubles its own. */
static void
quote_csv_cell (GString *out, gsize start)
{
  gsize old_length = out->len;
  gsize n_quotes = 2;

  for (gsize i = start; i < old_length; i++)
    n_quotes += out->str[i] == '"';
  g_string_set_size (out, old_length + n_quotes);

  char *to = out->str + out->len;

  *--to = '"';
  for (gsize i = old_length; i-- > start;)
    {
      *--to = out->str[i];
      if (*to == '"')
        *--to = '"';
    }
  *--to = '"';
}

void
tl_text_append_csv (GString *out, const char *text, gssize length)
{
  gsize start = out->len, n_plain = 0;

  /* Most cells are one word, which needs neither escapes nor quotes. */
  while (length < 0 && (g_ascii_isalnum (text[n_plain]) || text[n_plain] == '_'))
    n_plain++;
  if (length < 0 && text[n_plain] == '\0')
    {
      tl_string_append_len (out, text, n_plain);
      return;
    }

  tl_text_append_printable (out, text, length);

  char first = out->str[start + strspn (out->str + start, " ")];

  if (first != '\0' && strchr ("=+-@", first))
    g_string_insert_c (out, start, '\'');
  /* In many locales a spreadsheet splits at semicolons too. */
  if (strpbrk (out->str + start, ",;\""))
    quote_csv_cell (out, start);
}

guint
tl_text_get_width (const char *text, gssize length)
{
  const char *end = text + resolve_length (text, length);
  guint width = 0;

  for (; text < end; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
    }
  return width;
}

static gboolean
is_space (gunichar c)
{
  const gunichar zero_width_space = 0x200b, word_joiner = 0x2060, byte_order_mark = 0xfeff;

  return g_unichar_validate (c) && (g_unichar_isspace (c) || c == zero_width_space ||
                                    c == word_joiner || c == byte_order_mark);
}

guint
tl_text_count_spaces (const char *text)
{
  const char *next = text;

  while (is_space (g_utf8_get_char_validated (next, -1)))
    next = g_utf8_next_char (next);
  return next - text;
}
