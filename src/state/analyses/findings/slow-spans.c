/* The finding of a user's spans that were unusually slow for one cause. */
#include "state/analyses/findings/finder.h"
#include "state/analyses/outliers/sentences.h"
#include "state/analyses/spans/user-spans.h"

#define MIN_EXCESS (10 * TL_MILLISECOND)

/* Makes links of the names that the sentence has. */
static void
mention_cause (TlFinder *finder, const TlCause *cause)
{
  tl_finder_mention_thread (finder, cause->thread);
  tl_finder_mention_thread (finder, cause->occupant);
  tl_finder_say_cpu (finder, cause->cpu);
  if (cause->function != 0)
    tl_finder_say_function (finder, tl_string_table_get (finder->catalog->strings, cause->function),
                            cause->thread, cause->longest);
}

/* Kinds of the kernel's that have no usual length: any work item, a guest's turn on a CPU, a stay
 * in user mode, and a CPU's sleep. */
static const char *const open_ended[] = {
  "workqueue_execute",
  "workqueue:workqueue_execute",
  "kvm",
  "kvm_x86",
  "kvm:kvm",
  "context_tracking:user",
  "power",
  "power:power",
  NULL,
};

static const TlSpanSource *
choose_spans (TlModel *model)
{
  const TlSpanSource *all = tl_user_spans_get (model, NULL);
  g_autoptr (GPtrArray) definitions = g_ptr_array_new ();

  for (guint kind = 0; kind < all->n_kinds; kind++)
    if (!g_strv_contains (open_ended, all->kinds[kind].name))
      g_ptr_array_add (definitions, (gpointer) tl_user_spans_get_definition (all, kind));
  return tl_user_spans_for (definitions);
}

void
tl_find_slow_spans (TlFinder *finder)
{
  TlOutlierQuery query = { TL_LATENCY_SPAN, choose_spans (finder->model), .range = finder->range };
  g_autoptr (TlOutliers) outliers =
      tl_outliers_find (finder->model, &query, finder->cancellable, NULL);

  for (guint i = 0; outliers != NULL && i < MIN (outliers->groups->len, TL_MAX_FINDINGS_PER_RULE);
       i++)
    {
      const TlOutlierGroup *group = &g_array_index (outliers->groups, TlOutlierGroup, i);
      const TlOutlier *worst = group->members;

      if (group->is_inner || group->excess < MIN_EXCESS)
        break;

      mention_cause (finder, &worst->cause);
      tl_finder_add (finder,
                     (TlFinding){ TL_SLOW_SPANS_RULE, NULL, group->excess, worst->latency.range,
                                  worst->end_thread, TL_CPU_ID_NONE },
                     "%s",
                     tl_finder_keep (finder, tl_outlier_group_describe (group, finder->catalog)));
      tl_finder_add_brief (
          finder, "%s",
          tl_finder_keep (finder, tl_outlier_group_describe_briefly (group, finder->catalog)));
    }
}
