#include "readers/ftrace/task-state.h"

#include "readers/common/lexer.h"

#include <event-parse.h>

#define STATE(letters, number)                                                                     \
  {                                                                                                \
    letters, number, number                                                                        \
  }

/* "R+" comes before "R", so that it is tried first. Kernels before 4.14 print x for a dead thread,
 * and trace-cmd prints it for a parked one too, so it has the bits of both. */
static TlLabel states[] = {
  STATE ("R+", 256), STATE ("R", 0),   STATE ("S", 1),       STATE ("D", 2),
  STATE ("T", 4),    STATE ("t", 8),   STATE ("X", 16),      STATE ("Z", 32),
  STATE ("P", 64),   STATE ("I", 128), STATE ("x", 16 | 64),
};

/* trace-cmd prints an idle thread as W. Early Linux 4.14 reports the index of X or Z, not its bit.
 */
static const TlLabel aliases[] = { STATE ("W", 128), STATE ("S|T", 16), STATE ("D|T", 32) };

const TlLabels tl_ftrace_task_states = { states, G_N_ELEMENTS (states) };

static gboolean
scan_label (const char **text, const TlLabel *labels, guint n_labels, gint64 *state)
{
  for (guint i = 0; i < n_labels; i++)
    if (tl_lex_literal (text, labels[i].name))
      {
        *state = labels[i].low;
        return TRUE;
      }
  return FALSE;
}

gboolean
tl_ftrace_lex_task_state (const char **text, gint64 *state)
{
  if (!scan_label (text, aliases, G_N_ELEMENTS (aliases), state) &&
      !scan_label (text, states, G_N_ELEMENTS (states), state))
    return FALSE;

  /* What follows the first letter only qualifies it. */
  *text += strcspn (*text, " ");
  return TRUE;
}

/* Returns: (nullable): the first __print_flags() within @argument. */
static const struct tep_print_arg *
find_flags (const struct tep_print_arg *argument)
{
  if (argument == NULL || argument->type == TEP_PRINT_FLAGS)
    return argument;
  if (argument->type != TEP_PRINT_OP)
    return NULL;

  const struct tep_print_arg *found = find_flags (argument->op.left);

  return found ? found : find_flags (argument->op.right);
}

void
tl_ftrace_describe_task_states (struct tep_handle *formats, TlTrace *trace)
{
  const struct tep_event *event = tep_find_event_by_name (formats, "sched", "sched_switch");
  const struct tep_print_arg *flags = NULL;
  g_autoptr (GString) letters = g_string_new (NULL);

  for (const struct tep_print_arg *argument = event ? event->print_fmt.args : NULL;
       argument != NULL && flags == NULL; argument = argument->next)
    flags = find_flags (argument);

  for (const struct tep_print_flag_sym *flag = flags ? flags->flags.flags : NULL; flag != NULL;
       flag = flag->next)
    if (flag->str != NULL && g_ascii_isalpha (flag->str[0]))
      g_string_append_c (letters, flag->str[0]);

  if (letters->len > 0)
    tl_trace_set_env (trace, "task_state_letters", letters->str);
}
