#include "readers/ftrace/text-syscalls.h"

#include "readers/common/lexer.h"
#include "readers/spool/values.h"

#define N_SYSCALL_ARGUMENTS 6

/* Those of the traced kernel, which this machine's headers may be too old for. */
static const struct
{
  const char *name;
  guint bits;
} futex_words[] = {
  { "WAIT", 0 },
  { "WAKE", 1 },
  { "FD", 2 },
  { "REQUEUE", 3 },
  { "CMP_REQUEUE", 4 },
  { "WAKE_OP", 5 },
  { "LOCK_PI", 6 },
  { "UNLOCK_PI", 7 },
  { "TRYLOCK_PI", 8 },
  { "WAIT_BITSET", 9 },
  { "WAKE_BITSET", 10 },
  { "WAIT_REQUEUE_PI", 11 },
  { "CMP_REQUEUE_PI", 12 },
  { "LOCK_PI2", 13 },
  { "PRIVATE_FLAG", 128 },
  { "CLOCK_REALTIME", 256 },
};

/* Arguments as the kernel prints them */

/* Returns: the comma after the argument at @text, or the line's end. */
static char *
find_argument_end (char *text)
{
  for (gboolean is_quoted = FALSE; *text != '\0'; text++)
    if (*text == '"')
      is_quoted = !is_quoted;
    else if (*text == '\\' && text[1] != '\0')
      text++;
    else if (!is_quoted && g_str_has_prefix (text, ", "))
      break;
  return text;
}

/* `KEY: HEX`. The option `verbose` puts a type before it, and newer kernels add what a pointer
 * points to, or print flags by name. Returns: FALSE if it has no key. */
static gboolean
add_argument (char *text, TlValueList *values)
{
  char *colon = strstr (text, ": ");
  char *key = colon;

  while (key != NULL && key > text && (g_ascii_isalnum (key[-1]) || key[-1] == '_'))
    key--;
  if (key == colon)
    return FALSE;

  const char *value = colon + strlen (": ");
  const char *rest = value;
  guint64 number;

  *colon = '\0';
  if (!tl_lex_hex (&rest, &number) || (*rest != '\0' && *rest != ' '))
    {
      tl_values_add_string (values, key, value);
      return TRUE;
    }

  tl_values_add_hex (values, key, number);
  if (*rest != '\0')
    {
      g_autofree char *name = g_strconcat (key, "_text", NULL);

      tl_values_add_string (values, tl_value_list_copy (values, name, strlen (name)), rest + 1);
    }
  return TRUE;
}

void
tl_ftrace_parse_arguments (char *text, TlValueList *values)
{
  if (g_str_has_suffix (text, ")"))
    text[strlen (text) - 1] = '\0';

  while (*text != '\0')
    {
      char *end = find_argument_end (text);
      char separator = *end;

      *end = '\0';
      if (!add_argument (text, values))
        {
          *end = separator;
          tl_values_add_string (values, "text", text);
          return;
        }
      text = separator != '\0' ? end + strlen (", ") : end;
    }
}

/* Values as trace-cmd prints them */

static gboolean
scan_futex_word (const char **text, guint64 *operation)
{
  if (!tl_lex_literal (text, "FUTEX_"))
    return FALSE;

  const char *end = tl_lex_find_word_end (*text);

  for (gsize i = 0; i < G_N_ELEMENTS (futex_words); i++)
    if (strlen (futex_words[i].name) == (gsize) (end - *text) &&
        tl_lex_literal (text, futex_words[i].name))
      {
        *operation |= futex_words[i].bits;
        return TRUE;
      }
  return FALSE;
}

/* `FUTEX_WAIT|FUTEX_PRIVATE_FLAG` */
static void
mend_futex_operation (TlValue *value)
{
  const char *text = value->bytes;
  guint64 operation = 0;

  do
    {
      if (!scan_futex_word (&text, &operation))
        return;
    }
  while (tl_lex_literal (&text, "|"));

  *value = (TlValue){ .name = value->name, .u = operation, .span = 1, .base = 16 };
  value->type = TL_VALUE_UNSIGNED;
}

/* `ARRAY[40, 05, …]`, which is the last value: the bytes of six longs, taken for little-endian. */
static void
mend_argument_array (TlValueList *values)
{
  guint index = values->length - 1;
  const char *text = values->items[index].bytes;
  guint64 bytes[N_SYSCALL_ARGUMENTS * sizeof (guint64)];
  guint n_bytes = 0;

  while (n_bytes < G_N_ELEMENTS (bytes) && tl_lex_literal (&text, n_bytes > 0 ? ", " : "ARRAY[") &&
         tl_lex_hex (&text, &bytes[n_bytes]))
    n_bytes++;
  if (n_bytes == 0 || n_bytes % N_SYSCALL_ARGUMENTS != 0 || !g_str_equal (text, "]"))
    return;

  guint size = n_bytes / N_SYSCALL_ARGUMENTS;

  values->length = index;
  tl_value_list_append (values, "args", TL_VALUE_ARRAY);
  for (guint first = 0; first < n_bytes; first += size)
    {
      guint64 argument = 0;

      for (guint i = 0; i < size; i++)
        argument |= bytes[first + i] << 8 * i;
      tl_values_add_hex (values, NULL, argument);
    }
  tl_value_list_close (values, index, N_SYSCALL_ARGUMENTS);
}

void
tl_ftrace_mend_syscall (const char *name, TlValueList *values, guint first)
{
  gboolean is_futex = g_str_has_prefix (name, "sys_enter_futex");

  for (guint i = first; i < values->length; i += values->items[i].span)
    {
      TlValue *value = &values->items[i];
      gboolean is_text = value->type == TL_VALUE_STRING;

      if (is_futex && is_text && g_str_equal (value->name, "op"))
        mend_futex_operation (value);
      else if (is_futex && g_str_equal (value->name, "val2"))
        value->name = "utime";
      else if (is_text && g_str_equal (value->name, "args") && i + 1 == values->length)
        mend_argument_array (values);
      else if (value->type == TL_VALUE_UNSIGNED && g_str_equal (value->name, "ret"))
        {
          value->type = TL_VALUE_SIGNED;
          value->base = 10;
        }
    }
}
