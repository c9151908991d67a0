#include "state/analyses/findings/finder.h"
#include "state/analyses/findings/needs.h"

#define NEEDS_WAITS (TL_NEEDS_SECONDS | TL_NEEDS_SWITCHES | TL_NEEDS_ALL_CPUS)

static const struct
{
  const char *name;
  const char *title;
  void (*find) (TlFinder *finder);
  TlNeeds needs;
} rules[] = {
  { TL_NOT_COVERED_RULE, N_ ("Not covered"), tl_find_uncovered_ranges },
  { TL_LOST_EVENTS_RULE, N_ ("Lost events"), tl_find_lost_events },
  { "lock_convoy", N_ ("Lock convoy"), tl_find_lock_convoys, NEEDS_WAITS | TL_NEEDS_FUTEXES },
  { "priority_inversion", N_ ("Priority inversion"), tl_find_priority_inversions, NEEDS_WAITS },
  { "scheduling_latency", N_ ("Late to run"), tl_find_scheduling_latencies,
    NEEDS_WAITS | TL_NEEDS_WAKEUPS },
  { "slow_syscall", N_ ("Slow system call"), tl_find_slow_syscalls,
    TL_NEEDS_SECONDS | TL_NEEDS_SWITCHES | TL_NEEDS_SYSCALLS },
  { "slow_function", N_ ("Slow function"), tl_find_slow_functions,
    TL_NEEDS_SECONDS | TL_NEEDS_CALLS },
  { TL_SLOW_SPANS_RULE, N_ ("Outliers"), tl_find_slow_spans, TL_NEEDS_SECONDS | TL_NEEDS_SPANS },
  { "long_handler", N_ ("Long handler"), tl_find_long_handlers,
    TL_NEEDS_SECONDS | TL_NEEDS_HANDLERS },
  { "saturated_cpu", N_ ("Saturated CPU"), tl_find_saturated_cpus, NEEDS_WAITS | TL_NEEDS_WAKEUPS },
};

static gboolean
is_about_gaps (const TlFinding *finding)
{
  return g_str_equal (finding->rule, TL_LOST_EVENTS_RULE) ||
         g_str_equal (finding->rule, TL_NOT_COVERED_RULE);
}

/* Gaps go first, as they bear on all the rest. */
static int
compare_weightiest_first (gconstpointer left, gconstpointer right)
{
  const TlFinding *a = left, *b = right;
  int by_gaps = is_about_gaps (b) - is_about_gaps (a);

  return by_gaps != 0 ? by_gaps : (a->cost < b->cost) - (a->cost > b->cost);
}

static void
finding_clear (gpointer data)
{
  TlFinding *finding = data;

  g_free (finding->sentence);
  g_free (finding->brief);
  g_clear_pointer (&finding->mentions, g_array_unref);
}

static GArray *
findings_new (void)
{
  GArray *findings = g_array_new (FALSE, FALSE, sizeof (TlFinding));

  g_array_set_clear_func (findings, finding_clear);
  return findings;
}

GArray *
tl_findings_find (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GArray) all = findings_new ();

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (GArray) found = findings_new ();
      g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
      TlFinder finder = { model, catalog, range, cancellable, found, texts };

      if (tl_needs_explain_unmet (rules[i].needs, model, range) == NULL)
        rules[i].find (&finder);
      g_clear_pointer (&finder.mentions, g_array_unref);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      g_array_sort (found, compare_weightiest_first);
      for (guint j = 0; j < MIN (found->len, TL_MAX_FINDINGS_PER_RULE); j++)
        {
          g_array_append_val (all, g_array_index (found, TlFinding, j));
          g_array_index (found, TlFinding, j) = (TlFinding){ NULL };
        }
    }

  g_array_sort (all, compare_weightiest_first);
  return g_steal_pointer (&all);
}

GArray *
tl_findings_list_rules (TlModel *model, TlRange range)
{
  GArray *statuses = g_array_new (FALSE, FALSE, sizeof (TlRuleStatus));

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      TlRuleStatus status = { rules[i].name,
                              tl_needs_explain_unmet (rules[i].needs, model, range) };

      g_array_append_val (statuses, status);
    }
  return statuses;
}

const char *
tl_findings_get_title (const char *rule)
{
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    if (g_str_equal (rules[i].name, rule))
      return _ (rules[i].title);

  g_return_val_if_reached (rule);
}
