#include "state/analyses/findings/needs.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/census/census.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/spans/user-spans.h"
#include "state/analyses/waits/locks.h"
#include "state/kernel/rules.h"

#include <glib/gi18n.h>

/* The events are those of the essential rules. */
static const struct
{
  TlNeeds need;
  const TlRule *rules;
  const char *lack;
} event_needs[] = {
  { TL_NEEDS_SWITCHES, tl_scheduler_rules, N_ ("The trace has no sched_switch events.") },
  { TL_NEEDS_WAKEUPS, tl_wakeup_rules,
    N_ ("The trace has no sched_waking or sched_wakeup events.") },
  { TL_NEEDS_SYSCALLS, tl_syscall_rules, N_ ("The trace has no system calls.") },
  { TL_NEEDS_FUTEXES, tl_futex_rules, N_ ("The trace has no futex system calls.") },
  { TL_NEEDS_HANDLERS, tl_interrupt_rules, N_ ("The trace has no irq_handler or softirq events.") },
};

const char *
tl_needs_explain_unmet (TlNeeds needs, TlModel *model, TlRange range)
{
  for (guint i = 0; i < G_N_ELEMENTS (event_needs); i++)
    if (needs & event_needs[i].need &&
        !tl_census_has_essential_events (model, event_needs[i].rules))
      return _ (event_needs[i].lack);

  if (needs & TL_NEEDS_CALLS && tl_calls_get_n_functions (model) == 0)
    return _ ("The trace has no function calls.");
  if (needs & TL_NEEDS_SPANS && !tl_model_has_user_spans (model))
    return _ ("The trace has no spans of your own events.");
  if (needs & TL_NEEDS_SECONDS && tl_traceset_counts_ticks (tl_model_get_traceset (model)))
    return _ ("The trace's clock counts ticks of an unknown length.");
  if (needs & TL_NEEDS_ALL_CPUS && tl_coverage_hides_all_waits (model, range))
    return _ ("Gaps in the recording hide what every thread waited for.");
  return NULL;
}
