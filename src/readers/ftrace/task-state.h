/* The prev_state of sched_switch, as Linux 4.14 and later report it. */
#pragma once

#include "core/value.h"

extern const TlLabels tl_ftrace_task_states;

/* Takes letters such as "R+" or "D|K" from the front of *@text. */
gboolean tl_ftrace_scan_task_state (const char **text, gint64 *state);
