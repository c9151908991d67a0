#include "views/kernel/describe.h"

#include "state/analyses/timelines/names.h"
#include "state/rules/dialect.h"
#include "views/kernel/links.h"
#include "views/kernel/waits.h"

#include <glib/gi18n.h>

/* Who had the CPU is of interest if waiting for it took more than this fraction of a wait. */
#define NOTABLE_QUEUE_FRACTION 10

static void
add_state (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  tl_details_add (details, _ ("State"), "%s", _ (row->style->states[interval->payload.state].name));
}

static void
add_string (const TlCatalog *catalog, TlDetails *details, const char *key, TlStringId id,
            const TlTarget *link)
{
  if (id != 0)
    tl_details_add_link (details, key, tl_string_table_get (catalog->strings, id), link);
}

static void
add_thread (const TlCatalog *catalog, TlDetails *details, const char *key,
            const TlThreadInfo *thread, TlTime time)
{
  if (thread != NULL)
    tl_details_add_thread (details, key, catalog, thread->identity.id, (TlRange){ time, time });
}

static gboolean
shows_start (const TlCatalog *catalog, const TlWait *wait)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, wait->thread);
  TlInterval before;

  return wait->asleep.begin == thread->identity.birth ||
         (tl_history_find (catalog->history, thread->row, wait->asleep.begin - 1, &before) &&
          before.payload.state != TL_THREAD_ABSENT && before.payload.state != TL_THREAD_UNKNOWN);
}

static void
describe_wait (const TlCatalog *catalog, const TlWait *wait, TlDetails *details)
{
  TlRange range = { wait->asleep.begin, wait->runnable.end };
  TlSubject *subject = &details->subject;

  tl_say_wait (catalog, wait->thread, range.begin, details);
  subject->aspects |= TL_ASPECT_PATH;
  subject->range = range;
  if (tl_range_length (wait->runnable) > tl_range_length (range) / NOTABLE_QUEUE_FRACTION)
    {
      subject->aspects |= TL_ASPECT_CPU;
      subject->cpu = wait->cpu;
      subject->cpu_range = wait->queued;
    }

  /* Without a wake-up, the trace may not show all of the sleep. */
  if (tl_range_is_empty (wait->runnable))
    return;

  g_autofree char *name =
      tl_thread_name_format_short (&tl_catalog_get_thread (catalog, wait->thread)->identity);
  g_autofree char *length = tl_duration_format (tl_range_length (range));
  g_autofree char *title = g_strdup_printf (
      shows_start (catalog, wait) ? _ ("%s waited %s") : _ ("%s waited at least %s"), name, length);

  tl_details_set_title (details, title);
  details->n_tooltip_rows = 0;
}

void
tl_describe_activity (const TlCatalog *catalog, TlThreadId thread, TlTime time, TlDetails *details)
{
  TlWait wait;

  details->subject = (TlSubject){ TL_ASPECT_THREAD | TL_ASPECT_SYSCALL, thread, { time, time } };
  if (tl_wait_find (catalog->model, thread, time, &wait))
    describe_wait (catalog, &wait, details);
}

/* The subject of a bar on a CPU's row. */
static void
set_cpu_subject (const TlRow *row, const TlThreadInfo *thread, TlRange range, TlDetails *details)
{
  details->subject = (TlSubject){ TL_ASPECT_CPU, TL_THREAD_NONE, range, row->cpu, TL_RANGE_ALL };
  if (thread == NULL)
    return;

  details->subject.aspects |= TL_ASPECT_SYSCALL;
  details->subject.thread = thread->identity.id;
}

void
tl_describe_thread (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlCatalog *catalog = row->data;
  const TlThreadIdentity *thread = &tl_catalog_get_thread (catalog, row->thread)->identity;
  TlPayload payload = interval->payload;
  gboolean is_off_cpu = payload.state == TL_THREAD_BLOCKED || payload.state == TL_THREAD_UNKNOWN;
  g_autofree char *name = tl_thread_name_format_long (thread);
  TlTarget itself = tl_target_thread (row->thread, tl_history_get_extent (row->history, row->id));
  TlTarget place = payload.state == TL_THREAD_INTERRUPTED
                       ? tl_target_cpu (payload.cpu, interval->range)
                       : tl_target_thread (row->thread, interval->range);

  tl_describe_activity (catalog, row->thread, interval->range.begin, details);
  tl_details_add_link (details, _ ("Thread"), name, &itself);
  if (catalog->has_several_hosts)
    tl_details_add (details, _ ("Host"), "%s", catalog->hosts[thread->host]);
  add_state (row, interval, details);
  tl_details_add_cpu (details, is_off_cpu ? _ ("Last CPU") : _ ("CPU"), catalog, payload.cpu,
                      interval->range);
  add_string (catalog, details,
              payload.state == TL_THREAD_INTERRUPTED ? _ ("Interrupt") : _ ("System call"),
              payload.detail, &place);
}

static gboolean
is_unseen (const TlRow *row, TlTime time)
{
  const TlCatalog *catalog = row->data;
  TlInterval interval;

  if (!tl_range_contains (tl_model_get_range (catalog->model), time))
    return TRUE;
  if (tl_row_find (row, time, &interval))
    return row->style->states[interval.payload.state].flags & TL_LOOK_DOTTED;

  /* Only a thread's birth and death are seen to border on nothing. */
  const TlThreadInfo *thread = tl_catalog_get_thread (catalog, row->thread);

  return thread == NULL ||
         !((thread->identity.birth != TL_TIME_NONE && time < thread->identity.birth) ||
           (thread->death != TL_TIME_NONE && time >= thread->death));
}

TlOpenEdges
tl_describe_open_edges (const TlRow *row, const TlInterval *interval)
{
  if (row->style->states[interval->payload.state].flags & TL_LOOK_DOTTED)
    return 0;
  return (is_unseen (row, interval->range.begin - 1) ? TL_OPEN_START : 0) |
         (is_unseen (row, interval->range.end) ? TL_OPEN_END : 0);
}

TlOpenEdges
tl_describe_trace_edges (const TlRow *row, const TlInterval *interval)
{
  const TlCatalog *catalog = row->data;
  TlRange trace = tl_model_get_range (catalog->model);

  return (interval->range.begin <= trace.begin ? TL_OPEN_START : 0) |
         (interval->range.end >= trace.end ? TL_OPEN_END : 0);
}

void
tl_describe_priority (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  int priority = interval->payload.number;
  g_autofree char *meaning = tl_priority_describe (priority);

  add_thread (row->data, details, _ ("Thread"), tl_catalog_get_thread (row->data, row->thread),
              interval->range.begin);
  if (meaning != NULL)
    tl_details_add (details, _ ("Priority"), "%d (%s)", priority, meaning);
  else
    tl_details_add (details, _ ("Priority"), "%d", priority);
}

void
tl_describe_cpu (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;
  const TlThreadInfo *thread = tl_catalog_find_occupant (row->data, row->cpu, time);
  TlTarget place = thread != NULL && interval->payload.state == TL_CPU_SYSCALL
                       ? tl_target_thread (thread->identity.id, interval->range)
                       : tl_target_cpu (row->cpu, interval->range);

  add_state (row, interval, details);
  add_string (row->data, details,
              interval->payload.state == TL_CPU_SYSCALL ? _ ("System call") : _ ("Interrupt"),
              interval->payload.detail, &place);
  add_thread (row->data, details, _ ("Thread"), thread, time);
  set_cpu_subject (row, thread, interval->range, details);
}

void
tl_describe_occupant (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;

  if (interval->payload.state == TL_OCCUPANT_THREAD)
    add_thread (row->data, details, _ ("Thread"),
                tl_catalog_get_thread (row->data, interval->payload.detail), time);
  else
    add_state (row, interval, details);
  tl_details_add_cpu (details, _ ("CPU"), row->data, row->cpu, interval->range);
  set_cpu_subject (row, tl_catalog_find_occupant (row->data, row->cpu, time), interval->range,
                   details);
  if (details->subject.thread != TL_THREAD_NONE)
    {
      details->subject.aspects |= TL_ASPECT_THREAD;
      details->subject.cpu_range = interval->range;
    }
}

void
tl_describe_handler (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;
  TlCpuId cpu = interval->payload.cpu;

  add_state (row, interval, details);
  tl_details_add_cpu (details, row->cpu == TL_CPU_ID_NONE ? _ ("First on CPU") : _ ("CPU"),
                      row->data, cpu, interval->range);
  if (interval->payload.state == TL_ACTIVITY_RUNNING)
    add_thread (row->data, details, _ ("Interrupted thread"),
                tl_catalog_find_occupant (row->data, cpu, time), time);
}
