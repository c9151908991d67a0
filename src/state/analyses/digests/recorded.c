#include "state/analyses/digests/recorded.h"

#include "state/analyses/census/census.h"
#include "state/analyses/findings/needs.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name;
  TlNeeds needs;
  const char *patterns[6]; /* Instead of @needs: any event that matches one of these. */
} Topic;

static const Topic topics[] = {
  { N_ ("scheduling"), TL_NEEDS_SWITCHES },
  { N_ ("wake-ups"), TL_NEEDS_WAKEUPS },
  { N_ ("system calls"), TL_NEEDS_SYSCALLS },
  { N_ ("interrupts"), TL_NEEDS_HANDLERS },
  { N_ ("function calls"), TL_NEEDS_CALLS },
  { N_ ("disk requests"), 0, { "*block_rq_*" } },
  { N_ ("network packets"), 0, { "*net_dev_*", "*netif_*", "*net_if_*" } },
  { N_ ("memory allocations"),
    0,
    { "*kmem_*", "kmem:*", "*mm_page_alloc*", "kmalloc", "lttng_ust_libc:*" } },
};

static gboolean
is_recorded (const Topic *topic, TlModel *model)
{
  if (topic->needs != 0)
    return tl_needs_explain_unmet (topic->needs, model, TL_RANGE_ALL) == NULL;

  for (const char *const *pattern = topic->patterns; *pattern != NULL; pattern++)
    if (tl_census_has_events (model, *pattern))
      return TRUE;
  return FALSE;
}

GStrv
tl_recorded_list_topics (TlModel *model, gboolean are_recorded)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < G_N_ELEMENTS (topics); i++)
    if (is_recorded (&topics[i], model) == are_recorded)
      g_strv_builder_add (names, _ (topics[i].name));
  return g_strv_builder_end (names);
}

static int
compare_most_frequent_first (gconstpointer left, gconstpointer right)
{
  const TlEventCount *a = left, *b = right;

  return (a->count < b->count) - (a->count > b->count);
}

/* @numbers has each name's index in @counts, plus 1. */
static void
add_count (GArray *counts, GHashTable *numbers, TlEventCount count)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, count.name));

  if (number > 0)
    {
      g_array_index (counts, TlEventCount, number - 1).count += count.count;
    }
  else if (count.count > 0)
    {
      g_array_append_val (counts, count);
      g_hash_table_insert (numbers, (gpointer) count.name, GUINT_TO_POINTER (counts->len));
    }
}

GArray *
tl_recorded_count_events (TlModel *model)
{
  TlTraceset *traceset = tl_model_get_traceset (model);
  GArray *counts = g_array_new (FALSE, FALSE, sizeof (TlEventCount));
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        {
          const TlEventClass *klass = tl_trace_get_event_class (trace, id);

          add_count (counts, numbers,
                     (TlEventCount){ klass->name, tl_census_count_class (model, klass) });
        }
    }
  g_array_sort (counts, compare_most_frequent_first);
  return counts;
}
