#include "state/findings/finder.h"

static void (*const rules[]) (TlFinder *finder) = {
  tl_find_lost_events,          tl_find_lock_convoys,   tl_find_priority_inversions,
  tl_find_scheduling_latencies, tl_find_slow_syscalls,  tl_find_slow_functions,
  tl_find_long_handlers,        tl_find_saturated_cpus,
};

/* Lost events go first, as they bear on all the rest. */
static int
compare_weightiest_first (gconstpointer left, gconstpointer right)
{
  const TlFinding *a = left, *b = right;
  int by_loss =
      g_str_equal (b->rule, TL_LOST_EVENTS_RULE) - g_str_equal (a->rule, TL_LOST_EVENTS_RULE);

  return by_loss != 0 ? by_loss : (a->cost < b->cost) - (a->cost > b->cost);
}

static void
finding_clear (gpointer data)
{
  g_free (((TlFinding *) data)->sentence);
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
  g_autoptr (GArray) all = findings_new ();

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (GArray) found = findings_new ();
      g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

      rules[i](&(TlFinder){ model, range, cancellable, found, texts });
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      g_array_sort (found, compare_weightiest_first);
      for (guint j = 0; j < MIN (found->len, TL_MAX_FINDINGS_PER_RULE); j++)
        {
          g_array_append_val (all, g_array_index (found, TlFinding, j));
          g_array_index (found, TlFinding, j).sentence = NULL;
        }
    }

  g_array_sort (all, compare_weightiest_first);
  return g_steal_pointer (&all);
}
