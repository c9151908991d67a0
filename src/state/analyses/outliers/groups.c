#include "state/analyses/outliers/groups.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* One stall makes every span or call around it slow. */

static int
compare_outermost_first (gconstpointer left, gconstpointer right)
{
  TlRange a = ((const TlOutlier *) left)->latency.range;
  TlRange b = ((const TlOutlier *) right)->latency.range;

  return a.begin != b.begin ? COMPARE (a.begin, b.begin) : COMPARE (b.end, a.end);
}

/* @outer begins no later than @inner. */
static gboolean
is_part_of (const TlOutlier *inner, const TlOutlier *outer)
{
  gboolean shares_thread =
      (inner->thread.tid == outer->thread.tid && inner->thread.host == outer->thread.host &&
       inner->thread.tid != TL_ID_NONE) ||
      (inner->thread.id == outer->end_thread && inner->thread.id != TL_THREAD_NONE);

  return shares_thread && inner->latency.range.end <= outer->latency.range.end &&
         inner->latency.name != outer->latency.name && inner->cause.state == outer->cause.state &&
         inner->cause.thread == outer->cause.thread &&
         tl_outlier_get_excess (inner) >= tl_outlier_get_excess (outer) / 2;
}

static void
mark_inner (GArray *cases)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();

  g_array_sort (cases, compare_outermost_first);
  for (guint i = 0; i < cases->len; i++)
    {
      TlOutlier *outlier = &g_array_index (cases, TlOutlier, i);

      for (guint j = open->len; j-- > 0 && !outlier->is_inner;)
        if (((const TlOutlier *) open->pdata[j])->latency.range.end <= outlier->latency.range.begin)
          g_ptr_array_remove_index_fast (open, j);
        else
          outlier->is_inner = is_part_of (outlier, open->pdata[j]);
      g_ptr_array_add (open, outlier);
    }
}

/* Causes */

/* The threads of a pool are one culprit, so numbers in names do not count: worker-0 is worker-12.
 */
static int
compare_threads (const TlCatalog *catalog, TlThreadId left, TlThreadId right)
{
  const TlThreadInfo *first = tl_catalog_get_thread (catalog, left);
  const TlThreadInfo *second = tl_catalog_get_thread (catalog, right);

  if (first == NULL || second == NULL)
    return COMPARE (first != NULL, second != NULL);
  if (first->identity.host != second->identity.host)
    return COMPARE (first->identity.host, second->identity.host);

  for (const char *a = first->identity.name, *b = second->identity.name;; a++, b++)
    {
      while (g_ascii_isdigit (*a))
        a++;
      while (g_ascii_isdigit (*b))
        b++;
      if (*a != *b || *a == '\0')
        return COMPARE (*a, *b);
    }
}

static int
compare_causes (const TlOutlier *a, const TlOutlier *b, const TlCatalog *catalog)
{
  const int orders[] = {
    COMPARE (a->population, b->population),
    COMPARE (a->cause.state, b->cause.state),
    COMPARE (a->cause.dependence, b->cause.dependence),
    COMPARE (a->cause.syscall, b->cause.syscall),
    COMPARE (a->cause.function, b->cause.function),
    COMPARE (a->cause.handler, b->cause.handler),
    a->cause.dependence == TL_DEPENDS_ON_ITSELF
        ? 0
        : compare_threads (catalog, a->cause.thread, b->cause.thread),
    compare_threads (catalog, a->cause.occupant, b->cause.occupant),
  };

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (orders[i] != 0)
      return orders[i];
  return 0;
}

static int
compare_by_cause (gconstpointer a, gconstpointer b, gpointer catalog)
{
  int order = compare_causes (a, b, catalog);

  return order != 0 ? order : COMPARE (tl_outlier_get_excess (b), tl_outlier_get_excess (a));
}

static int
compare_weightiest_first (gconstpointer left, gconstpointer right)
{
  const TlOutlierGroup *a = left, *b = right;

  return a->is_inner != b->is_inner ? a->is_inner - b->is_inner : COMPARE (b->excess, a->excess);
}

GArray *
tl_outliers_group (GArray *cases, const TlCatalog *catalog)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (TlOutlierGroup));

  mark_inner (cases);
  g_array_sort_with_data (cases, compare_by_cause, (gpointer) catalog);
  for (guint i = 0; i < cases->len; i++)
    {
      const TlOutlier *outlier = &g_array_index (cases, TlOutlier, i);

      if (i == 0 || compare_causes (outlier - 1, outlier, catalog) != 0)
        g_array_append_vals (groups, &(TlOutlierGroup){ outlier, .is_inner = TRUE }, 1);

      TlOutlierGroup *group = &g_array_index (groups, TlOutlierGroup, groups->len - 1);

      group->n_members++;
      group->excess = tl_time_shift (group->excess, tl_outlier_get_excess (outlier));
      group->is_inner &= outlier->is_inner;
    }

  g_array_sort (groups, compare_weightiest_first);
  return groups;
}
