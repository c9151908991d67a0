/* The findings in how CPUs are shared: saturation, and real-time threads that are kept waiting. */
#include "state/analyses/findings/finder.h"
#include "state/analyses/waits/locks.h"
#include "state/analyses/waits/wait.h"

#define MIN_WINDOW (50 * TL_MILLISECOND)
#define MAX_WINDOWS 500
#define LONG_SATURATION (500 * TL_MILLISECOND)

#define LONG_INVERSION TL_MILLISECOND

static double
count_waiting (TlHistory *history, const TlCpuInfo *cpu, TlRange range)
{
  TlSummary queue;

  tl_history_summarize (history, cpu->queue_row, range, &queue);
  return queue.area / tl_range_length (range);
}

/* The longest stretch throughout which at least one thread was waiting, on average. */
static TlRange
find_saturation (TlHistory *history, const TlCpuInfo *cpu, TlRange range)
{
  TlTime window = MAX (MIN_WINDOW, tl_range_length (range) / MAX_WINDOWS);
  TlRange longest = { 0, 0 };

  for (TlRange stretch = { range.begin, range.begin }; range.end - stretch.end >= window;)
    {
      stretch.end += window;
      if (count_waiting (history, cpu, (TlRange){ stretch.end - window, stretch.end }) < 1)
        stretch.begin = stretch.end;
      if (tl_range_length (stretch) > tl_range_length (longest))
        longest = stretch;
    }

  return longest;
}

void
tl_find_saturated_cpus (TlFinder *finder)
{
  TlHistory *history = tl_model_get_history (finder->model);
  TlRange range = tl_range_intersect (finder->range, tl_model_get_range (finder->model));
  TlFinding worst = { "saturated_cpu" };
  guint n_saturated = 0;

  for (TlCpuId id = 0; id < finder->catalog->n_cpus && !tl_range_is_empty (range) &&
                       !g_cancellable_is_cancelled (finder->cancellable);
       id++)
    {
      TlRange stretch = find_saturation (history, &finder->catalog->cpus[id], range);

      n_saturated += tl_range_length (stretch) >= LONG_SATURATION;
      if (tl_range_length (stretch) > worst.cost)
        worst = (TlFinding){ worst.rule, NULL, tl_range_length (stretch), stretch, .cpu = id };
    }

  if (n_saturated == 0)
    return;

  tl_finder_add (
      finder, worst,
      _ ("%s was saturated for %s, with %.1f threads waiting on average. That happens on %u of "
         "%u CPUs."),
      tl_finder_say_cpu (finder, worst.cpu), tl_finder_say_duration (finder, worst.cost),
      count_waiting (history, &finder->catalog->cpus[worst.cpu], worst.range), n_saturated,
      finder->catalog->n_cpus);
  tl_finder_add_brief (finder, _ ("Threads queue for %s."), tl_finder_say_cpu (finder, worst.cpu));
}

typedef struct
{
  TlFinder *finder;
  TlThreadId thread;

  TlRange worst;
  TlThreadId culprit;
} InversionSearch;

/* The highest that it had over @range, so that an inherited priority counts. Lower is higher. */
static double
get_priority (TlFinder *finder, TlThreadId thread, TlRange range, double fallback)
{
  TlSummary summary;

  tl_history_summarize (tl_model_get_history (finder->model),
                        tl_finder_get_thread (finder, thread).priority_row, range, &summary);
  return summary.count > 0 ? summary.minimum : fallback;
}

static void
consider (InversionSearch *search, TlRange wait, TlThreadId obstacle)
{
  double own = get_priority (search->finder, search->thread, wait, 0);
  TlRange range = tl_range_intersect (wait, search->finder->range);

  if (own < 0 && tl_range_length (range) >= LONG_INVERSION &&
      tl_range_length (range) > tl_range_length (search->worst) &&
      get_priority (search->finder, obstacle, wait, own) > own)
    {
      search->worst = range;
      search->culprit = obstacle;
    }
}

static gboolean
consider_wait_for_cpu (const TlInterval *interval, gpointer data)
{
  InversionSearch *search = data;
  TlWait wait;

  if (interval->payload.state == TL_THREAD_WAIT_CPU &&
      tl_wait_find (search->finder->model, search->thread, interval->range.begin, &wait))
    consider (search, interval->range, wait.occupant);

  return !g_cancellable_is_cancelled (search->finder->cancellable);
}

static void
consider_waits_for_locks (InversionSearch *search, GArray *locks)
{
  for (guint i = 0; i < locks->len; i++)
    {
      const TlLockWaits *waits = &g_array_index (locks, TlLockWaits, i);
      TlWait wait;

      if (waits->thread == search->thread &&
          tl_wait_find_longest (search->finder->model, search->thread, waits->longest, &wait) &&
          TL_WAKER_CAUSE (wait.waker) == TL_WAKE_THREAD)
        consider (search, wait.asleep, TL_WAKER_THREAD (wait.waker));
    }
}

void
tl_find_priority_inversions (TlFinder *finder)
{
  g_autoptr (GArray) locks = tl_locks_list (finder->model, finder->range, finder->cancellable);

  for (TlThreadId thread = 1; thread <= finder->catalog->n_threads; thread++)
    {
      InversionSearch search = { finder, thread };

      if (get_priority (finder, thread, finder->range, 0) >= 0)
        continue;

      tl_history_foreach (tl_model_get_history (finder->model),
                          tl_thread_get_row (finder->model, thread), finder->range, LONG_INVERSION,
                          consider_wait_for_cpu, &search);
      consider_waits_for_locks (&search, locks);

      if (search.culprit == TL_THREAD_NONE)
        continue;

      tl_finder_add (finder,
                     (TlFinding){ "priority_inversion", NULL, tl_range_length (search.worst),
                                  search.worst, thread, TL_CPU_ID_NONE },
                     _ ("The real-time thread %s waited %s for %s, which has a lower priority."),
                     tl_finder_say_thread (finder, thread),
                     tl_finder_say_duration (finder, tl_range_length (search.worst)),
                     tl_finder_say_thread (finder, search.culprit));
      tl_finder_add_brief (finder, _ ("%s waits for %s, of a lower priority."),
                           tl_finder_say_thread_briefly (finder, thread),
                           tl_finder_say_thread_briefly (finder, search.culprit));
    }
}
