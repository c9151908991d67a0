/* The findings among the latencies: waits for a CPU, system calls and interrupt handlers. */
#include "state/analyses/findings/finder.h"
#include "state/analyses/latency/latency.h"
#include "state/analyses/waits/wait.h"

/* Longer than the time slices that a busy but healthy CPU makes a thread wait for. */
#define LONG_SCHEDULING_LATENCY (10 * TL_MILLISECOND)

#define SLOW_SYSCALL (10 * TL_MILLISECOND)
#define SLOW_SYSCALL_FACTOR 20

#define LONG_IRQ TL_MILLISECOND
/* The kernel means to hand softirqs over to a thread after 2 ms. */
#define LONG_SOFTIRQ (5 * TL_MILLISECOND)

/* Returns: (transfer full): the TlLatencyGroups by name; none if it is cancelled. */
static GArray *
group_by_name (TlFinder *finder, TlLatencies *latencies)
{
  GArray *groups = latencies ? tl_latencies_group (latencies, NULL, TL_LATENCY_BY_NAME,
                                                   finder->cancellable, NULL)
                             : NULL;

  return groups ? groups : g_array_new (FALSE, FALSE, sizeof (TlLatencyGroup));
}

static TlFinding
place_at (const char *rule, const TlLatencyCase *latency)
{
  return (TlFinding){
    rule, NULL, tl_range_length (latency->range), latency->range, latency->thread, latency->cpu
  };
}

/* Returns: a sentence after a space, or "" if @group has too few cases. */
static const char *
say_median (TlFinder *finder, const TlLatencyGroup *group)
{
  if (group->count < TL_MIN_CASES_FOR_A_MEDIAN)
    return "";
  return tl_finder_keep (finder, g_strdup_printf (_ (" Its median is %s."),
                                                  tl_finder_say_duration (finder, group->median)));
}

static const char *
say_occupant (TlFinder *finder, TlThreadId occupant)
{
  if (occupant != TL_THREAD_NONE && tl_finder_get_thread (finder, occupant).identity.tid == 0)
    return _ ("though that CPU mostly ran no thread");
  return tl_finder_keep (
      finder, g_strdup_printf (_ ("mostly behind %s"), tl_finder_say_thread (finder, occupant)));
}

static void
report_late (TlFinder *finder, const TlLatencyGroup *group, const TlWait *wait)
{
  TlFinding finding = place_at ("scheduling_latency", &group->longest);
  const char *thread = tl_finder_say_thread (finder, wait->thread);
  const char *duration = tl_finder_say_duration (finder, group->maximum);
  const char *cpu = tl_finder_say_cpu (finder, wait->cpu);

  finding.cpu = wait->cpu;
  if (tl_range_length (wait->queued) >= group->maximum)
    tl_finder_add (finder, finding, _ ("%s waited %s for %s after it was woken, %s.%s"), thread,
                   duration, cpu, say_occupant (finder, wait->occupant),
                   say_median (finder, group));
  else
    tl_finder_add (finder, finding, _ ("%s waited %s after it was woken, %s of that for %s, %s.%s"),
                   thread, duration,
                   tl_finder_say_duration (finder, tl_range_length (wait->queued)), cpu,
                   say_occupant (finder, wait->occupant), say_median (finder, group));
  tl_finder_add_brief (finder, _ ("%s was woken, and waited for %s."),
                       tl_finder_say_thread_briefly (finder, wait->thread), cpu);
}

void
tl_find_scheduling_latencies (TlFinder *finder)
{
  g_autoptr (TlLatencies) latencies =
      tl_latencies_new (finder->model, TL_LATENCY_SCHED, finder->range, finder->cancellable, NULL);
  g_autoptr (GArray) groups = group_by_name (finder, latencies);

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);
      const TlLatencyCase *worst = &group->longest;
      TlWait wait;

      if (group->maximum < LONG_SCHEDULING_LATENCY ||
          !tl_wait_find (finder->model, worst->thread, worst->range.begin, &wait))
        continue;

      report_late (finder, group, &wait);
    }
}

typedef struct
{
  TlTime asleep;
  TlTime total;
} Effort;

static gboolean
add_effort (const TlInterval *interval, gpointer data)
{
  Effort *effort = data;
  TlThreadStatus status = interval->payload.state;

  if (status == TL_THREAD_SYSCALL)
    effort->total += tl_range_length (interval->range);
  if (status == TL_THREAD_WAIT_CPU && TL_WAKER_CAUSE (interval->payload.link) == TL_WAKE_DISK)
    effort->total += effort->asleep;

  effort->asleep = status == TL_THREAD_BLOCKED ? tl_range_length (interval->range) : 0;
  return TRUE;
}

typedef struct
{
  const TlLatencyGroup *group;
  TlLatencyCase worst;
  TlTime effort;
} Habit;

typedef struct
{
  TlFinder *finder;
  GHashTable *habits; /* By name. */
} SyscallSearch;

/* Only time on a CPU or waiting for the disk counts: any other sleep may be what the caller wants.
 */
static void
consider_syscall (const TlLatencyCase *call, gpointer data)
{
  const SyscallSearch *search = data;
  TlModel *model = search->finder->model;
  Habit *habit = g_hash_table_lookup (search->habits, GUINT_TO_POINTER (call->name));
  Effort effort = { 0 };

  if (habit == NULL || tl_range_length (call->range) <= habit->effort)
    return;

  tl_history_foreach (tl_model_get_history (model), tl_thread_get_row (model, call->thread),
                      call->range, 0, add_effort, &effort);
  if (effort.total > habit->effort && effort.total >= tl_range_length (call->range) / 2)
    *habit = (Habit){ habit->group, *call, effort.total };
}

void
tl_find_slow_syscalls (TlFinder *finder)
{
  g_autoptr (TlLatencies) latencies = tl_latencies_new (finder->model, TL_LATENCY_SYSCALL,
                                                        finder->range, finder->cancellable, NULL);
  g_autoptr (GArray) groups = group_by_name (finder, latencies);
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  g_autofree Habit *habits = g_new0 (Habit, groups->len);

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);

      habits[i] = (Habit){
        group,
        .effort = MAX (SLOW_SYSCALL,
                       SLOW_SYSCALL_FACTOR * MIN (group->median, TL_TIME_MAX / SLOW_SYSCALL_FACTOR))
      };
      if (group->count >= TL_MIN_CASES_FOR_A_MEDIAN)
        g_hash_table_insert (by_name, GUINT_TO_POINTER (group->longest.name), &habits[i]);
    }

  if (groups->len > 0)
    tl_latencies_foreach_peak (latencies, NULL, consider_syscall,
                               &(SyscallSearch){ finder, by_name });

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyCase *worst = &habits[i].worst;

      if (worst->kind == 0)
        continue;

      tl_finder_add (finder, place_at ("slow_syscall", worst),
                     _ ("%s took %s in %s, where its median is %s.%s"),
                     tl_finder_say_string (finder, worst->name),
                     tl_finder_say_duration (finder, tl_range_length (worst->range)),
                     tl_finder_say_thread (finder, worst->thread),
                     tl_finder_say_duration (finder, habits[i].group->median),
                     tl_finder_say_why (finder, worst->thread, worst->range));
      tl_finder_add_brief (finder, _ ("%s in %s, usually %s."),
                           tl_finder_say_string (finder, worst->name),
                           tl_finder_say_thread_briefly (finder, worst->thread),
                           tl_finder_say_duration (finder, habits[i].group->median));
    }
}

void
tl_find_long_handlers (TlFinder *finder)
{
  g_autoptr (TlLatencies) latencies = tl_latencies_new (finder->model, TL_LATENCY_HANDLERS,
                                                        finder->range, finder->cancellable, NULL);
  g_autoptr (GArray) groups = group_by_name (finder, latencies);

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);
      const TlLatencyCase *worst = &group->longest;
      gboolean is_soft = worst->kind == TL_LATENCY_SOFTIRQ;
      TlFinding finding = place_at ("long_handler", worst);

      finding.thread = TL_THREAD_NONE;
      if (group->maximum < (is_soft ? LONG_SOFTIRQ : LONG_IRQ))
        continue;

      tl_finder_add (finder, finding,
                     is_soft ? _ ("The softirq %s held %s for %s.%s")
                             : _ ("The interrupt %s held %s for %s.%s"),
                     tl_finder_say_string (finder, worst->name),
                     tl_finder_say_cpu (finder, worst->cpu),
                     tl_finder_say_duration (finder, group->maximum), say_median (finder, group));
      tl_finder_add_brief (finder, _ ("%s held %s."), tl_finder_say_string (finder, worst->name),
                           tl_finder_say_cpu (finder, worst->cpu));
    }
}
