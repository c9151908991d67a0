#include "state/analyses/statistics/functions.h"

#include "state/analyses/calls/profile/call-tree.h"

static TlTime
get_cpu_ns (const TlTask *task, const TlCallStats *stats)
{
  return task->has_cpu_time ? stats->running_ns + stats->syscall_ns : stats->width_ns;
}

static TlMeasures
measure_node (TlCallTree *tree, const TlCallNode *node, const TlTask *task)
{
  TlMeasures measures = {
    .events = node->stats.n_entries - MIN (node->stats.n_clipped, node->stats.n_entries),
    .cpu_ns = get_cpu_ns (task, &node->stats),
    .cumulative_ns = get_cpu_ns (task, &node->stats),
    .elapsed_ns = node->stats.width_ns,
  };

  for (TlCallNodeId id = node->first_child; id != 0;)
    {
      const TlCallNode *callee = tl_call_tree_get_node (tree, id);

      measures.events += callee->stats.duration.count - callee->stats.n_cut;
      measures.cpu_ns -= get_cpu_ns (task, &callee->stats);
      id = callee->next_sibling;
    }

  return measures;
}

TlStringId
tl_stat_intern_task (TlStringTable *strings, const TlTask *task)
{
  return tl_stranger_intern (strings, (TlStrangerIds){ task->tid, task->pid, task->pid_ns });
}

void
tl_stat_foreach_function (TlCallProfile *profile, TlStatFunc func, gpointer data)
{
  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_BY_THREAD);
  const TlCallCatalog *catalog = profile->catalog;
  TlStringTable *strings = tl_model_get_strings (profile->model);

  for (TlCallNodeId id = TL_CALL_ROOT + 1; id < tree->nodes->len; id++)
    {
      const TlCallNode *node = tl_call_tree_get_node (tree, id);

      if (node->depth < 0)
        continue;

      const TlTask *task = tl_call_catalog_get_task (catalog, node->task);
      guint host = tl_call_catalog_get_function (catalog, node->function)->host;
      gboolean is_stranger = task->thread == TL_THREAD_NONE && task->tid != TL_ID_NONE;
      TlMeasures measures = measure_node (tree, node, task);
      TlStatPath path = { 0 };

      if (measures.events == 0 && measures.elapsed_ns == 0)
        continue;

      tl_stat_path_set (&path, TL_STAT_TRACE, task->trace);
      tl_stat_path_set (&path, TL_STAT_PROCESS,
                        is_stranger ? TL_STAT_ON_HOST (host, tl_stat_intern_task (strings, task))
                                    : task->thread);
      tl_stat_path_set (&path, TL_STAT_FUNCTION, tl_string_table_intern (strings, node->name, -1));
      func (&path, &measures, data);
    }
}
