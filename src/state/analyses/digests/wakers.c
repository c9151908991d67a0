#include "state/analyses/digests/wakers.h"

#include "state/analyses/waits/wait.h"
#include "state/store/cache/record-table.h"

typedef struct
{
  GCancellable *cancellable;
  TlRecordTable keys;
  GArray *counts;
  TlInterval previous;
} Tally;

static void
add_wakeup (Tally *tally, TlWaker waker, TlRange sleep)
{
  guint index = tl_record_table_obtain (&tally->keys, (TlRecordKey){ waker });

  if (index == tally->counts->len)
    g_array_append_vals (tally->counts, &(TlWakerCount){ waker, 0, sleep }, 1);

  TlWakerCount *count = &g_array_index (tally->counts, TlWakerCount, index);

  count->count++;
  if (tl_range_length (sleep) > tl_range_length (count->longest))
    count->longest = sleep;
}

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  Tally *tally = data;
  TlWakeCause cause = TL_WAKER_CAUSE (interval->payload.link);

  if (interval->payload.state == TL_THREAD_WAIT_CPU &&
      tally->previous.payload.state == TL_THREAD_BLOCKED && cause != TL_WAKE_UNKNOWN &&
      cause != TL_WAKE_PREEMPTED)
    add_wakeup (tally, interval->payload.link, tally->previous.range);

  tally->previous = *interval;
  return !g_cancellable_is_cancelled (tally->cancellable);
}

static int
compare_most_frequent_first (gconstpointer left, gconstpointer right)
{
  const TlWakerCount *a = left, *b = right;

  return (a->count < b->count) - (a->count > b->count);
}

GArray *
tl_wakers_count (TlModel *model, TlThreadId thread, TlRange range, GCancellable *cancellable)
{
  Tally tally = { .cancellable = cancellable,
                  .counts = g_array_new (FALSE, FALSE, sizeof (TlWakerCount)) };

  /* A sleep that ends just as the range begins has its wake-up in the range. */
  if (range.begin > TL_TIME_MIN)
    range.begin--;

  tl_record_table_init (&tally.keys, sizeof (TlRecordKey));
  tl_history_foreach (tl_model_get_history (model), tl_thread_get_row (model, thread), range, 0,
                      add_interval, &tally);
  tl_record_table_clear (&tally.keys);
  g_array_sort (tally.counts, compare_most_frequent_first);
  return tally.counts;
}
