#include "state/analyses/findings/needs.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/events/census.h"

#include <glib/gi18n.h>

#define MAX_PATTERNS 4

/* Any one of the patterns will do. */
static const struct
{
  TlNeeds need;
  const char *patterns[MAX_PATTERNS];
  const char *lack;
} event_needs[] = {
  { TL_NEEDS_SWITCHES, { "*sched_switch" }, N_ ("The trace has no sched_switch events.") },
  { TL_NEEDS_WAKEUPS,
    { "*sched_waking", "*sched_wakeup" },
    N_ ("The trace has no sched_waking or sched_wakeup events.") },
  { TL_NEEDS_SYSCALLS,
    { "*syscall_exit_*", "exit_syscall", "*sys_exit*" },
    N_ ("The trace has no system calls.") },
  { TL_NEEDS_FUTEXES,
    { "*sys*_futex*", "sys_enter", "raw_syscalls:sys_enter" },
    N_ ("The trace has no futex system calls.") },
  { TL_NEEDS_HANDLERS,
    { "*irq_handler_exit", "*softirq_exit", "*irq_vectors*_exit", "local_timer_exit" },
    N_ ("The trace has no irq_handler or softirq events.") },
};

static gboolean
has_any (TlModel *model, const char *const *patterns)
{
  for (guint i = 0; i < MAX_PATTERNS && patterns[i] != NULL; i++)
    if (tl_census_has_events (tl_model_get_analysis (model, TL_TYPE_CENSUS), patterns[i]))
      return TRUE;

  return FALSE;
}

const char *
tl_needs_explain_unmet (TlNeeds needs, TlModel *model, TlRange range)
{
  for (guint i = 0; i < G_N_ELEMENTS (event_needs); i++)
    if (needs & event_needs[i].need && !has_any (model, event_needs[i].patterns))
      return _ (event_needs[i].lack);

  if (needs & TL_NEEDS_CALLS &&
      tl_calls_get_n_functions (tl_model_get_analysis (model, TL_TYPE_CALLS)) == 0)
    return _ ("The trace has no function calls.");
  if (needs & TL_NEEDS_SECONDS && tl_traceset_counts_ticks (tl_model_get_traceset (model)))
    return _ ("The trace's clock counts ticks of an unknown length.");
  if (needs & TL_NEEDS_ALL_CPUS && tl_coverage_hides_all_waits (model, range))
    return _ ("Gaps in the recording hide what every thread waited for.");
  return NULL;
}
