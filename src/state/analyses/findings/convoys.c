/* The finding of locks that several threads spend long waiting for. */
#include "state/analyses/findings/finder.h"
#include "state/analyses/waits/locks.h"
#include "state/analyses/waits/wait.h"

#define MIN_THREADS 2
#define MIN_TOTAL (20 * TL_MILLISECOND)

typedef struct
{
  TlLockWaits waits; /* All of them, with the thread of the longest and the lowest address. */
  guint n_threads;
} Lock;

static int
compare_locks_and_threads (gconstpointer left, gconstpointer right)
{
  const TlLockWaits *a = left, *b = right;

  if (a->lock != b->lock)
    return a->lock < b->lock ? -1 : 1;
  return (a->thread > b->thread) - (a->thread < b->thread);
}

static void
merge (Lock *lock, const TlLockWaits *other)
{
  lock->waits.address = MIN (lock->waits.address, other->address);
  lock->waits.count += other->count;
  lock->waits.total += other->total;
  if (tl_range_length (other->longest) > tl_range_length (lock->waits.longest))
    {
      lock->waits.longest = other->longest;
      lock->waits.thread = other->thread;
    }
}

static void
report (TlFinder *finder, const Lock *lock)
{
  const TlLockWaits *waits = &lock->waits;
  TlWait wait = { 0 };

  tl_wait_find_longest (finder->model, waits->thread, waits->longest, &wait);

  TlThreadId waker =
      TL_WAKER_CAUSE (wait.waker) == TL_WAKE_THREAD ? TL_WAKER_THREAD (wait.waker) : TL_THREAD_NONE;

  /* The wait goes on after the range, so the waker did not end the part that is quoted. */
  const char *ending =
      waits->longest.end == finder->range.end && wait.runnable.begin > waits->longest.end
          ? _ ("up to the end of the range")
          : tl_finder_keep (finder, g_strdup_printf (_ ("until %s ended it"),
                                                     tl_finder_say_thread (finder, waker)));

  tl_finder_add (
      finder,
      (TlFinding){ "lock_convoy", NULL, waits->total, waits->longest, waits->thread,
                   TL_CPU_ID_NONE },
      _ ("%u threads waited %s in all for the lock at %s. The longest of those %s waits kept %s "
         "for %s, %s.%s"),
      lock->n_threads, tl_finder_say_duration (finder, waits->total),
      tl_finder_keep (finder, g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", waits->address)),
      tl_finder_keep (finder, tl_count_format (waits->count)),
      tl_finder_say_thread (finder, waits->thread),
      tl_finder_say_duration (finder, tl_range_length (waits->longest)), ending,
      tl_finder_say_why (finder, waits->thread, waits->longest));
  tl_finder_add_brief (finder, _ ("%u threads queue for one lock. %s waits longest, %s."),
                       lock->n_threads, tl_finder_say_thread_briefly (finder, waits->thread),
                       tl_finder_say_duration (finder, tl_range_length (waits->longest)));
}

void
tl_find_lock_convoys (TlFinder *finder)
{
  g_autoptr (GArray) list = tl_locks_list (finder->model, finder->range, finder->cancellable);

  g_array_sort (list, compare_locks_and_threads);

  const TlLockWaits *waits = (const TlLockWaits *) list->data;

  for (guint i = 0; i < list->len;)
    {
      Lock lock = { waits[i++], 1 };

      for (; i < list->len && waits[i].lock == lock.waits.lock; i++)
        {
          lock.n_threads += waits[i].thread != waits[i - 1].thread;
          merge (&lock, &waits[i]);
        }

      if (lock.n_threads >= MIN_THREADS && lock.waits.total >= MIN_TOTAL)
        report (finder, &lock);
    }
}
