#include "readers/ftrace/text-fields.h"

#include "readers/ftrace/scan.h"
#include "readers/ftrace/text-patterns.h"
#include "readers/spool/values.h"

#define SYSCALL_PREFIX "sys_"
#define SYSCALL_ENTRY_PREFIX "sys_enter_"
#define SYSCALL_EXIT_PREFIX "sys_exit_"
#define UNIT_SUFFIX " [ns]"

/* Returns: (nullable): the equals sign, if @text begins with `KEY=`. */
static char *
find_equals (char *text)
{
  char *end = (char *) tl_scan_find_word_end (text);

  return end > text && *end == '=' ? end : NULL;
}

/* Returns: where the value at @text ends: at the blank before the next key, or at the line's end.
 */
static char *
find_value_end (char *text)
{
  while (*text != '\0' && !(*text == ' ' && find_equals (text + 1 + (text[1] == '['))))
    text++;
  return text;
}

/* A thread can be called "123". */
static gboolean
is_always_text (const char *key)
{
  return g_str_has_suffix (key, "comm") || g_str_has_suffix (key, "name");
}

/* Returns: FALSE if @text is not a number. */
static gboolean
add_number (const char *key, const char *text, TlValueList *values)
{
  gboolean is_hex = g_str_has_prefix (text, "0x");
  gint64 number = 0;
  guint64 bits = 0;

  if (!(is_hex ? tl_scan_hex (&text, &bits) : tl_scan_int (&text, &number)) ||
      !(*text == '\0' || g_str_equal (text, ",") || g_str_equal (text, UNIT_SUFFIX)))
    return FALSE;

  if (is_hex)
    tl_values_add_hex (values, key, bits);
  else
    tl_values_add_int (values, key, number);
  return TRUE;
}

/* `KEY=VALUE KEY=VALUE [KEY=VALUE]`, where a value can hold blanks. */
static void
parse_pairs (char *text, TlValueList *values)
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
      if (is_always_text (key) || !add_number (key, equals + 1, values))
        tl_values_add_string (values, key, equals + 1);
      text = end + 1;
    }
}

/* `KEY: HEX, KEY: HEX`. Newer kernels add a description after some numbers. */
static void
parse_syscall_arguments (char *text, TlValueList *values)
{
  while (text != NULL)
    {
      char *colon = (char *) tl_scan_find_word_end (text);
      const char *rest = colon;
      guint64 number;

      if (colon == text || !tl_scan_literal (&rest, ": ") || !tl_scan_hex (&rest, &number))
        return;

      *colon = '\0';
      tl_values_add_hex (values, text, number);
      text = strstr (rest, ", ");
      if (text != NULL)
        text += strlen (", ");
    }
}

/* Returns: the text after the name. The kernel prints system calls as `sys_read(…)` and
 * `sys_read -> 0x1`, the function tracer's events with no name at all, and the others as `NAME:`.
 */
static char *
parse_name (char *body, GString *name)
{
  const char *end = tl_scan_find_word_end (body);
  const char *rest = end;
  const char *word = body;

  if (end > body && tl_scan_literal (&rest, ":"))
    g_string_truncate (name, 0);
  else if (tl_scan_literal (&word, SYSCALL_PREFIX) && tl_scan_literal (&rest, "("))
    g_string_assign (name, SYSCALL_ENTRY_PREFIX);
  else if (word > body && tl_scan_literal (&rest, " -> "))
    g_string_assign (name, SYSCALL_EXIT_PREFIX);
  else
    {
      g_string_assign (name, strstr (body, " <-") ? "function" : "message");
      return body;
    }

  g_string_append_len (name, word, end - word);
  return (char *) tl_scan_skip_blanks (rest);
}

void
tl_ftrace_parse_body (char *body, GString *name, TlValueList *values)
{
  char *text = parse_name (body, name);

  if (*text == '\0' || tl_ftrace_match_pattern (name->str, text, values))
    return;

  if (g_str_has_prefix (name->str, SYSCALL_ENTRY_PREFIX))
    parse_syscall_arguments (text, values);
  else if (find_equals (text) != NULL)
    parse_pairs (text, values);
  else
    tl_values_add_string (values, "text", text);
}
