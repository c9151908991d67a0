#include "state/analyses/waits/wait.h"

#include "state/analyses/timelines/catalog.h"
#include "state/store/cache/record-table.h"

/* Turns on a CPU that are shorter than this fraction of a wait are skipped, which bounds the work.
 */
#define MAX_TURNS 10000

TlRowId
tl_thread_get_row (TlModel *model, TlThreadId thread)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);

  return info ? info->row : TL_ROW_NONE;
}

static gboolean
find_status (TlHistory *history, TlRowId row, TlTime time, TlThreadStatus status,
             TlInterval *interval)
{
  return tl_history_find (history, row, time, interval) && interval->payload.state == status;
}

typedef struct
{
  TlRecordKey key; /* Its TlThreadId. */
  TlTime time;
} Occupant;

typedef struct
{
  TlRange range;
  TlRecordTable threads;
  TlThreadId leader;
  TlTime longest;
} Occupancy;

static gboolean
add_turn (const TlInterval *turn, gpointer data)
{
  Occupancy *occupancy = data;
  Occupant *occupant =
      tl_record_table_lookup (&occupancy->threads, (TlRecordKey){ turn->payload.detail });

  occupant->time += tl_range_length (tl_range_intersect (turn->range, occupancy->range));
  if (occupant->time > occupancy->longest)
    {
      occupancy->longest = occupant->time;
      occupancy->leader = turn->payload.detail;
    }
  return TRUE;
}

static TlThreadId
find_occupant (TlModel *model, TlCpuId id, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);
  Occupancy occupancy = { range };

  tl_record_table_init (&occupancy.threads, sizeof (Occupant));
  tl_history_foreach (catalog->history, cpu ? cpu->thread_row : TL_ROW_NONE, range,
                      tl_range_length (range) / MAX_TURNS, add_turn, &occupancy);
  tl_record_table_clear (&occupancy.threads);
  return occupancy.leader;
}

gboolean
tl_wait_find (TlModel *model, TlThreadId thread, TlTime time, TlWait *wait)
{
  TlHistory *history = tl_model_get_history (model);
  TlRowId row = tl_thread_get_row (model, thread);
  TlInterval interval;

  /* A migration cuts a wait for a CPU in two, so there can be several to go back over. */
  if (find_status (history, row, time, TL_THREAD_BLOCKED, &interval))
    time = interval.range.end;
  else if (!find_status (history, row, time, TL_THREAD_WAIT_CPU, &interval))
    return FALSE;
  else
    do
      time = interval.range.begin;
    while (find_status (history, row, time - 1, TL_THREAD_WAIT_CPU, &interval));

  *wait = (TlWait){ thread, .asleep = { time, time }, .runnable = { time, time },
                    .cpu = TL_CPU_ID_NONE };

  if (find_status (history, row, time - 1, TL_THREAD_BLOCKED, &interval))
    {
      wait->asleep = interval.range;
      wait->syscall = interval.payload.detail;
    }

  wait->queued = wait->runnable;
  while (find_status (history, row, wait->runnable.end, TL_THREAD_WAIT_CPU, &interval))
    {
      wait->syscall = interval.payload.detail;
      wait->waker = interval.payload.link;
      wait->runnable.end = interval.range.end;
      if (tl_range_length (interval.range) >= tl_range_length (wait->queued))
        {
          wait->cpu = interval.payload.cpu;
          wait->queued = interval.range;
        }
    }

  wait->occupant = find_occupant (model, wait->cpu, wait->queued);
  return TRUE;
}

static gboolean
keep_begin (const TlInterval *interval, gpointer begin)
{
  *(TlTime *) begin = interval->range.begin;
  return FALSE;
}

gboolean
tl_wait_find_longest (TlModel *model, TlThreadId thread, TlRange range, TlWait *wait)
{
  TlRowId row = tl_thread_get_row (model, thread);
  TlTime begin = range.begin;
  TlSummary summary;

  tl_history_summarize (tl_model_get_history (model), row, range, &summary);
  tl_history_foreach (tl_model_get_history (model), row, range, summary.longest, keep_begin,
                      &begin);
  return tl_wait_find (model, thread, begin, wait);
}
