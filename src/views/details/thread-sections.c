/* The sections about a thread: its life, and its totals in the whole trace or in a range. */
#include "core/text/count-format.h"
#include "state/analyses/digests/wakers.h"
#include "state/analyses/timelines/names.h"
#include "state/rules/dialect.h"
#include "views/details/sections.h"
#include "views/kernel/links.h"
#include "views/kernel/styles.h"

#include <glib/gi18n.h>

#define MAX_WAKERS 4

static void
add_priority (const TlCatalog *catalog, const TlThreadInfo *thread, TlDetails *details)
{
  TlSummary summary;

  tl_history_summarize (catalog->history, thread->priority_row, TL_RANGE_ALL, &summary);
  if (summary.count == 0)
    return;

  g_autofree char *highest = tl_priority_describe ((int) summary.minimum);
  g_autofree char *lowest = tl_priority_describe ((int) summary.maximum);

  if (highest != NULL && summary.minimum == summary.maximum)
    tl_details_add (details, _ ("Priority"), "%s", highest);
  else if (highest != NULL && lowest != NULL)
    tl_details_add (details, _ ("Priority"), _ ("between %s and %s"), lowest, highest);
}

static void
add_life (const TlCatalog *catalog, const TlThreadInfo *thread, TlDetails *details)
{
  const TlThreadIdentity *identity = &thread->identity;
  g_autofree TlThreadId *leaders = tl_catalog_find_leaders (catalog);

  if (leaders[identity->id] != TL_THREAD_NONE)
    tl_details_add_thread (details, _ ("Process"), catalog, leaders[identity->id],
                           TL_KEEP_SELECTION);
  else if (identity->pid != TL_TID_NONE)
    tl_details_add (details, _ ("PID"), "%d", identity->pid);
  if (identity->parent != leaders[identity->id])
    tl_details_add_thread (details, _ ("Parent"), catalog, identity->parent, TL_KEEP_SELECTION);

  if (identity->birth != TL_TIME_NONE)
    tl_details_add_time (details, _ ("Born"), identity->birth);
  else
    tl_details_add (details, _ ("Born"), "%s", _ ("not in the trace"));
  if (thread->death != TL_TIME_NONE)
    tl_details_add_time (details, _ ("Ended"), thread->death);
  else
    tl_details_add (details, _ ("Ended"), "%s", _ ("not in the trace"));

  if (identity->birth != TL_TIME_NONE && thread->death != TL_TIME_NONE)
    {
      TlTarget life = tl_target_thread (identity->id, tl_thread_info_get_life (thread));
      g_autofree char *length = tl_duration_format (tl_range_length (life.range));

      tl_details_add_link (details, _ ("Lived"), length, &life);
    }
  add_priority (catalog, thread, details);
}

static void
add_states (const TlCatalog *catalog, const TlThreadInfo *thread, TlRange range, TlDetails *details)
{
  double times[TL_N_STATES];
  TlSummary summary;

  tl_history_summarize (catalog->history, thread->row, range, &summary);
  if (summary.count == 0)
    return;

  for (guint state = 0; state < TL_N_STATES; state++)
    times[state] = summary.time[state];
  tl_details_add_section (details, _ ("Time in each state"));
  tl_section_add_states (details, &tl_thread_style, times);
}

static void
add_wakers (const TlInquiry *inquiry, TlRange range, TlDetails *details)
{
  static const char *const causes[] = {
    [TL_WAKE_TIMER] = N_ ("A timer"),
    [TL_WAKE_DISK] = N_ ("The disk"),
    [TL_WAKE_NETWORK] = N_ ("The network"),
    [TL_WAKE_INTERRUPT] = N_ ("An interrupt"),
  };
  TlThreadId thread = inquiry->subject.thread;
  g_autoptr (GArray) counts = tl_wakers_count (inquiry->model, thread, range, inquiry->cancellable);

  if (counts->len > 0)
    tl_details_add_section (details, _ ("Usually woken by"));
  for (guint i = 0; i < MIN (counts->len, MAX_WAKERS); i++)
    {
      const TlWakerCount *waker = &g_array_index (counts, TlWakerCount, i);
      const char *cause = causes[TL_WAKER_CAUSE (waker->waker)];
      TlTarget longest_sleep = tl_target_thread (thread, waker->longest);
      g_autofree char *count = tl_count_format (waker->count);

      tl_details_add_share (details, g_strconcat ("× ", count, NULL),
                            (double) waker->count / g_array_index (counts, TlWakerCount, 0).count,
                            NULL);
      if (cause != NULL)
        tl_details_append (details, &longest_sleep, "%s", _ (cause));
      else
        tl_details_append_thread (details, inquiry->catalog, TL_WAKER_THREAD (waker->waker),
                                  TL_KEEP_SELECTION);
    }
}

static void
add_totals (const TlInquiry *inquiry, const TlThreadInfo *thread, TlRange range, TlDetails *details)
{
  add_states (inquiry->catalog, thread, range, details);
  tl_section_add_top_syscalls (inquiry, thread->identity.id, range, details);
  add_wakers (inquiry, range, details);
}

void
tl_section_thread (const TlInquiry *inquiry, TlDetails *details)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (inquiry->catalog, inquiry->subject.thread);

  if (thread == NULL || thread->row == TL_ROW_NONE)
    return;

  /* Without a time, the thread is all that the pane is about, and its title names it. */
  if (inquiry->subject.range.begin != TL_TIME_NONE)
    {
      g_autofree char *name = tl_thread_name_format_short (&thread->identity);
      g_autofree char *heading = g_strdup_printf (_ ("%s in the whole trace"), name);

      tl_details_add_section (details, heading);
    }
  add_life (inquiry->catalog, thread, details);
  add_totals (inquiry, thread, TL_RANGE_ALL, details);
}

void
tl_section_thread_range (const TlInquiry *inquiry, TlDetails *details)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (inquiry->catalog, inquiry->subject.thread);

  if (thread != NULL && thread->row != TL_ROW_NONE)
    add_totals (inquiry, thread, inquiry->subject.range, details);
}
