#include "readers/ftrace/text-pairs.h"

#include "readers/common/lexer.h"
#include "readers/spool/values.h"

#define UNIT_SUFFIX " [ns]"

/* Returns: (nullable): the equals sign, if @text begins with `KEY=`. */
static char *
find_equals (char *text)
{
  char *end = (char *) tl_lex_find_word_end (text);

  return end > text && *end == '=' ? end : NULL;
}

/* Returns: the blank before the next key, or the line's end. */
static char *
find_value_end (char *text)
{
  while (*text != '\0' && !(*text == ' ' && find_equals (text + 1 + (text[1] == '['))))
    text++;
  return text;
}

char *
tl_ftrace_find_pair (char *text)
{
  if (find_equals (text) != NULL)
    return text;

  text = find_value_end (text);
  return *text != '\0' ? text + 1 : NULL;
}

/* A thread can be called "123". */
static gboolean
is_always_text (const char *key)
{
  return g_str_has_suffix (key, "comm") || g_str_has_suffix (key, "name");
}

/* The kernel prints an address without 0x, padded with zeros to its full width. */
static gboolean
is_address (const char *text)
{
  gsize length = strspn (text, "0123456789abcdef");

  return (length == 8 || length == 16) && (*text == '0' || strspn (text, "0123456789") < length);
}

static gboolean
is_end_of_number (const char *text)
{
  return *text == '\0' || g_str_equal (text, ",") || g_str_equal (text, UNIT_SUFFIX);
}

/* Returns: FALSE if @text is not a number. */
static gboolean
scan_number (const char *text, TlValue *value)
{
  if (g_str_has_prefix (text, "0x") || is_address (text))
    {
      if (!tl_lex_hex (&text, &value->u))
        return FALSE;

      /* tracefs's option `fields` prints `0xff (255)`. */
      if (tl_lex_literal (&text, " ("))
        {
          if (!tl_lex_int (&text, &value->i))
            return FALSE;
          return g_str_equal (text, ")");
        }

      value->type = TL_VALUE_UNSIGNED;
      value->base = 16;
    }
  else if (!tl_lex_int (&text, &value->i))
    {
      value->type = TL_VALUE_UNSIGNED;
      if (!tl_lex_digits (&text, 10, &value->u))
        return FALSE;
    }
  return is_end_of_number (text);
}

static void
add_value (const char *key, const char *text, TlValueList *values)
{
  if (!is_always_text (key))
    {
      if (scan_number (text, tl_values_add_int (values, key, 0)))
        return;
      values->length--;
    }
  tl_values_add_string (values, key, text);
}

void
tl_ftrace_parse_pairs (char *text, TlValueList *values)
{
  for (gboolean is_last = FALSE; !is_last;)
    {
      gboolean is_bracketed = *text == '[';
      char *key = text + is_bracketed;
      char *equals = find_equals (key);
      char *end = find_value_end (equals + 1);

      is_last = *end == '\0';
      *equals = *end = '\0';
      if (is_bracketed && end[-1] == ']')
        end[-1] = '\0';
      add_value (key, equals + 1, values);
      text = end + 1;
    }
}
