#include "readers/ftrace/task-state.h"

#include "readers/ftrace/scan.h"

#define STATE(letters, number)                                                                     \
  {                                                                                                \
    letters, number, number                                                                        \
  }

/* "R+" comes before "R", so that it is tried first. */
static TlLabel states[] = {
  STATE ("R+", 256), STATE ("R", 0),  STATE ("S", 1),  STATE ("D", 2),  STATE ("T", 4),
  STATE ("t", 8),    STATE ("X", 16), STATE ("Z", 32), STATE ("P", 64), STATE ("I", 128),
};

/* Older kernels print a dead thread as x, and trace-cmd's plug-in an idle one as W. */
static const TlLabel aliases[] = { STATE ("x", 16), STATE ("W", 128) };

const TlLabels tl_ftrace_task_states = { states, G_N_ELEMENTS (states) };

static gboolean
scan_label (const char **text, const TlLabel *labels, guint n_labels, gint64 *state)
{
  for (guint i = 0; i < n_labels; i++)
    if (tl_scan_literal (text, labels[i].name))
      {
        *state = labels[i].low;
        return TRUE;
      }
  return FALSE;
}

gboolean
tl_ftrace_scan_task_state (const char **text, gint64 *state)
{
  if (!scan_label (text, states, G_N_ELEMENTS (states), state) &&
      !scan_label (text, aliases, G_N_ELEMENTS (aliases), state))
    return FALSE;

  /* What follows the first letter only qualifies it. */
  *text += strcspn (*text, " ");
  return TRUE;
}
