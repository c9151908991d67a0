#include "state/analyses/timelines/thread-usage.h"

#include "state/analyses/timelines/catalog.h"
#include "state/model/replay.h"

typedef struct
{
  TlRange range;
  TlThreadUsage *usages;
  guint n_threads; /* While the model loads, the history can have more. */
} Tally;

static gboolean
add_turn (const TlInterval *turn, gpointer data)
{
  const Tally *tally = data;

  if ((turn->payload.state == TL_OCCUPANT_THREAD || turn->payload.state == TL_OCCUPANT_IDLE) &&
      turn->payload.detail <= tally->n_threads)
    tally->usages[turn->payload.detail].cpu_ns +=
        tl_range_length (tl_range_intersect (turn->range, tally->range));
  return TRUE;
}

/* Returns: by TlThreadId, the switches before @time. The history cannot tell: it has no interval
 * for a switch amid lost events, or for a turn of no length. So this asks the kernel state. */
static guint64 *
count_switches_before (TlModel *model, TlCatalog *catalog, TlTime time)
{
  guint n_threads = catalog->n_threads;
  guint64 *counts = g_new0 (guint64, n_threads + 1);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  TlKernelState *state = replay->state;

  tl_replay_seek_time (replay, time);
  for (TlThreadId id = 1; id <= n_threads; id++)
    {
      const TlThreadInfo *info = tl_catalog_get_thread (catalog, id);
      const TlThread *living =
          tl_kernel_state_find_thread (state, info->identity.host, info->identity.tid);

      if (living != NULL && living->identity.id == id)
        counts[id] = living->switches;
      else if (info->death != TL_TIME_NONE && info->death < time)
        counts[id] = info->switches;
    }

  for (guint id = 0; id < tl_kernel_state_get_n_cpus (state); id++)
    {
      const TlThread *idle = tl_kernel_state_get_cpu (state, id)->idle;

      if (idle->identity.id <= n_threads)
        counts[idle->identity.id] = idle->switches;
    }

  return counts;
}

TlThreadUsage *
tl_thread_usage_measure (TlModel *model, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  guint n_threads = catalog->n_threads;
  TlThreadUsage *usages = g_new0 (TlThreadUsage, n_threads + 1);

  if (range.begin == TL_TIME_MIN && range.end == TL_TIME_MAX)
    {
      for (TlThreadId id = 1; id <= n_threads; id++)
        {
          const TlThreadInfo *thread = tl_catalog_get_thread (catalog, id);

          usages[id] = (TlThreadUsage){ thread->switches, thread->cpu_ns };
        }
      return usages;
    }

  g_autofree guint64 *at_begin = count_switches_before (model, catalog, range.begin);
  g_autofree guint64 *at_end = count_switches_before (model, catalog, range.end);

  for (TlThreadId id = 1; id <= n_threads; id++)
    usages[id].switches = at_end[id] - at_begin[id];
  for (guint cpu = 0; cpu < catalog->n_cpus; cpu++)
    tl_history_foreach (tl_model_get_history (model), tl_catalog_get_cpu (catalog, cpu)->thread_row,
                        range, 0, add_turn, &(Tally){ range, usages, n_threads });
  return usages;
}
