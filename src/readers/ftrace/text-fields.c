#include "readers/ftrace/text-fields.h"

#include "readers/common/lexer.h"
#include "readers/ftrace/text-pairs.h"
#include "readers/ftrace/text-patterns.h"
#include "readers/ftrace/text-syscalls.h"
#include "readers/spool/values.h"

#define SYSCALL_PREFIX "sys_"
#define SYSCALL_ENTRY_PREFIX "sys_enter_"
#define SYSCALL_EXIT_PREFIX "sys_exit_"

/* The kernel prints system calls as `sys_read(…)` and `sys_read -> 0x1`, the function tracer's
 * events with no name at all, and the others as `NAME:`. */
char *
tl_ftrace_parse_name (char *body, GString *name)
{
  const char *end = tl_lex_find_word_end (body);
  const char *rest = end;
  const char *word = body;

  if (end > body && tl_lex_literal (&rest, ":"))
    g_string_truncate (name, 0);
  else if (tl_lex_literal (&word, SYSCALL_PREFIX) && tl_lex_literal (&rest, "("))
    g_string_assign (name, SYSCALL_ENTRY_PREFIX);
  else if (word > body && tl_lex_literal (&rest, " -> "))
    g_string_assign (name, SYSCALL_EXIT_PREFIX);
  else
    {
      g_string_assign (name, strstr (body, " <-") ? "function" : "message");
      return body;
    }

  g_string_append_len (name, word, end - word);
  return (char *) tl_lex_skip_blanks (rest);
}

/* `trace-cmd report --debug` ends each line with ` [STEP:0xOFFSET:SIZE]`. */
static void
cut_record_position (char *text)
{
  char *bracket = strrchr (text, '[');
  const char *next = bracket;
  guint64 number;

  if (bracket != NULL && bracket > text && bracket[-1] == ' ' && tl_lex_literal (&next, "[") &&
      tl_lex_digits (&next, 10, &number) && tl_lex_literal (&next, ":0x") &&
      tl_lex_hex (&next, &number) && tl_lex_literal (&next, ":") &&
      tl_lex_digits (&next, 10, &number) && g_str_equal (next, "]"))
    bracket[-1] = '\0';
}

/* `trace-cmd report -w` ends a switch with ` Latency: 1.234 usecs`. */
static void
cut_wakeup_latency (const char *name, char *text)
{
  char *latency = g_str_equal (name, "sched_switch") && g_str_has_suffix (text, " usecs")
                      ? g_strrstr (text, " Latency: ")
                      : NULL;

  if (latency != NULL)
    *latency = '\0';
}

void
tl_ftrace_parse_fields (const char *name, char *text, TlValueList *values)
{
  cut_record_position (text);
  cut_wakeup_latency (name, text);
  if (*text == '\0' || tl_ftrace_match_pattern (name, text, values))
    return;

  guint first = values->length;
  char *pairs = tl_ftrace_find_pair (text);

  if (pairs == text)
    tl_ftrace_parse_pairs (text, values);
  else if (g_str_has_prefix (name, SYSCALL_ENTRY_PREFIX))
    tl_ftrace_parse_arguments (text, values);
  else if (pairs == NULL)
    tl_values_add_string (values, "text", text);
  else
    {
      /* What comes before the first key has no name, so the whole text is kept too. */
      tl_values_add_string (values, "text", tl_value_list_copy (values, text, strlen (text)));
      tl_ftrace_parse_pairs (pairs, values);
    }

  if (g_str_has_prefix (name, SYSCALL_PREFIX))
    tl_ftrace_mend_syscall (name, values, first);
}
