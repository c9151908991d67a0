#include "views/kernel/waits.h"

#include "core/text/time-format.h"
#include "core/trace/excerpt.h"
#include "state/analyses/timelines/names.h"

#include <glib/gi18n.h>

/* A system call of more intervals than this is explained in part. */
#define MAX_CALL_INTERVALS 1000

TlTarget
tl_wait_get_waker (const TlWait *wait)
{
  TlTarget target = tl_target ("control-flow");
  TlTime time = wait->runnable.begin - (TL_WAKER_CAUSE (wait->waker) != TL_WAKE_PREEMPTED);

  target.thread = TL_WAKER_THREAD (wait->waker);
  target.range = (TlRange){ time, time };
  return target;
}

static gboolean
continues_call (const TlInterval *interval, TlStringId syscall)
{
  return interval->payload.state == TL_THREAD_INTERRUPTED || interval->payload.detail == syscall;
}

static TlRange
find_call (TlHistory *history, TlRowId row, TlInterval part)
{
  TlRange call = part.range;
  TlInterval next;

  /* An interrupt at either end may lie outside the call, so only the call's own intervals count. */
  next = part;
  for (guint i = 0;
       i < MAX_CALL_INTERVALS && tl_history_find (history, row, next.range.begin - 1, &next) &&
       continues_call (&next, part.payload.detail);
       i++)
    if (next.payload.state != TL_THREAD_INTERRUPTED)
      call.begin = next.range.begin;

  next = part;
  for (guint i = 0;
       i < MAX_CALL_INTERVALS && tl_history_find (history, row, next.range.end, &next) &&
       continues_call (&next, part.payload.detail);
       i++)
    if (next.payload.state != TL_THREAD_INTERRUPTED)
      call.end = next.range.end;

  return call;
}

TlTarget
tl_target_why (const TlCatalog *catalog, TlThreadId thread, TlTime time)
{
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);
  TlTarget target = tl_target ("critical-path");
  TlInterval interval;
  TlWait wait;

  target.thread = thread;
  if (info == NULL || !tl_history_find (catalog->history, info->row, time, &interval) ||
      interval.payload.state == TL_THREAD_ABSENT)
    return target;

  if (interval.payload.detail != 0 && interval.payload.state != TL_THREAD_INTERRUPTED)
    target.range = find_call (catalog->history, info->row, interval);
  else if (tl_wait_find (catalog->model, thread, time, &wait))
    target.range = (TlRange){ wait.asleep.begin, wait.runnable.end };
  else
    target.range = interval.range;
  return target;
}

/* What reaches an end of an excerpt goes on outside it. */
static char *
format_length (const TlCatalog *catalog, TlRange range)
{
  TlRange extent = tl_traceset_get_excerpt_extent (tl_model_get_traceset (catalog->model));
  g_autofree char *length = tl_duration_format (tl_range_length (range));

  if (range.begin == extent.begin || range.end == extent.end)
    return g_strdup_printf (_ ("at least %s"), length);
  return g_steal_pointer (&length);
}

/* It frees @words. */
static void
say (TlDetails *details, char *words, const TlTarget *link)
{
  tl_details_say (details, words, link);
  g_free (words);
}

static void
say_thread (const TlCatalog *catalog, const TlTarget *target, TlDetails *details)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, target->thread);

  if (thread != NULL && thread->identity.tid == 0)
    tl_details_say (details, _ ("the idle thread"), NULL);
  else if (thread != NULL)
    say (details, tl_thread_name_format_short (&thread->identity), target);
  else
    tl_details_say (details, _ ("an unknown thread"), NULL);
}

static void
say_waker (const TlCatalog *catalog, const TlWait *wait, TlDetails *details)
{
  static const char *const deeds[] = {
    [TL_WAKE_UNKNOWN] = N_ ("the trace does not show what woke it"),
    [TL_WAKE_PREEMPTED] = N_ (" took its CPU"),
    [TL_WAKE_THREAD] = N_ (" woke it"),
    [TL_WAKE_FORK] = N_ (" started it"),
    [TL_WAKE_TIMER] = N_ ("a timer woke it"),
    [TL_WAKE_DISK] = N_ ("the disk woke it"),
    [TL_WAKE_NETWORK] = N_ ("the network woke it"),
    [TL_WAKE_INTERRUPT] = N_ ("an interrupt woke it"),
  };
  TlWakeCause cause = TL_WAKER_CAUSE (wait->waker);
  TlTarget waker = tl_wait_get_waker (wait);

  if (cause == TL_WAKE_PREEMPTED || cause == TL_WAKE_THREAD || cause == TL_WAKE_FORK)
    say_thread (catalog, &waker, details);
  tl_details_say (details, _ (deeds[cause]), NULL);
}

static void
say_queue (const TlCatalog *catalog, const TlWait *wait, TlDetails *details)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, wait->cpu);
  const TlThreadInfo *occupant = tl_catalog_get_thread (catalog, wait->occupant);
  g_autofree char *duration = format_length (catalog, wait->runnable);
  TlTarget place = tl_target ("resources");

  place.cpu = wait->cpu;
  place.range = wait->queued;
  say (details, g_strdup_printf (_ ("; it then waited %s for "), duration), NULL);
  if (cpu != NULL && tl_range_length (wait->queued) < tl_range_length (wait->runnable))
    tl_details_say (details, _ ("a CPU, longest for "), NULL);
  if (cpu != NULL)
    say (details, tl_cpu_name_format (cpu->number), &place);
  else
    tl_details_say (details, _ ("a CPU"), NULL);

  if (occupant != NULL && occupant->identity.tid == 0)
    {
      tl_details_say (details, _ (", which was idle"), NULL);
    }
  else if (occupant != NULL)
    {
      place.view = "control-flow";
      place.thread = wait->occupant;
      tl_details_say (details, _ (", which was running "), NULL);
      say_thread (catalog, &place, details);
    }
}

void
tl_say_wait (const TlCatalog *catalog, TlThreadId thread, TlTime time, TlDetails *details)
{
  TlWait wait;

  if (!tl_wait_find (catalog->model, thread, time, &wait))
    return;

  g_autofree char *duration = format_length (catalog, wait.asleep);
  TlTarget self = tl_target ("control-flow");

  self.thread = thread;
  say_thread (catalog, &self, details);
  if (tl_range_is_empty (wait.asleep))
    tl_details_say (details, _ (" was ready to run; "), NULL);
  else if (wait.syscall != 0)
    say (details,
         g_strdup_printf (_ (" slept for %s in %s; "), duration,
                          tl_string_table_get (catalog->strings, wait.syscall)),
         NULL);
  else
    say (details, g_strdup_printf (_ (" slept for %s; "), duration), NULL);

  say_waker (catalog, &wait, details);
  if (!tl_range_is_empty (wait.runnable))
    say_queue (catalog, &wait, details);
  tl_details_say (details, ".", NULL);
}
