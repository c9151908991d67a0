/* The sections that explain one stretch of time: its critical path, who had its CPU, and its system
 * call. */
#include "state/analyses/digests/cpu-holders.h"
#include "state/analyses/digests/path-parts.h"
#include "state/analyses/digests/syscall-values.h"
#include "state/analyses/timelines/names.h"
#include "views/details/sections.h"
#include "views/kernel/links.h"
#include "views/kernel/styles.h"
#include "views/kernel/waits.h"
#include "views/why/path-rows.h"

#include <glib/gi18n.h>

#define MAX_PATH_PARTS 3

/* A path is held in memory, so one over more of the thread's intervals is found only when asked. */
#define MAX_PATH_INTERVALS 200000

/* There is room for one name. That of a sleep's system call says little more than "a timer". */
static void
append_place (const TlInquiry *inquiry, const TlPathSegment *segment, TlDetails *details)
{
  const char *function = tl_path_segment_get_function (segment, inquiry->model);
  gboolean is_function =
      function != NULL && (segment->syscall == 0 || segment->cause == TL_PATH_TIMER);
  TlTarget link =
      (is_function ? tl_target_calls : tl_target_thread) (segment->thread, segment->range);

  if (!is_function && segment->syscall == 0)
    return;
  tl_details_append (details, NULL, " %s ", _ ("in"));
  tl_details_append (
      details, &link, "%s",
      is_function ? function : tl_string_table_get (inquiry->catalog->strings, segment->syscall));
}

static void
add_path_part (const TlInquiry *inquiry, const TlPathPart *part, TlTime whole, TlDetails *details)
{
  static const char *const doings[] = {
    [TL_PATH_RUNNING] = N_ ("running"),
    [TL_PATH_WAIT_CPU] = N_ ("waiting for a CPU"),
    [TL_PATH_TIMER] = N_ ("asleep on a timer"),
    [TL_PATH_DISK] = N_ ("waiting for the disk"),
    [TL_PATH_NETWORK] = N_ ("waiting for the network"),
    [TL_PATH_INTERRUPT] = N_ ("waiting for an interrupt"),
    [TL_PATH_UNKNOWN] = N_ ("with no known cause"),
  };
  const TlPathSegment *segment = &part->longest;

  tl_section_add_duration (details, part->total, whole, tl_path_segment_get_look (segment));
  tl_details_append_thread (details, inquiry->catalog, segment->thread, segment->range);
  tl_details_append (details, NULL, " %s", _ (doings[segment->cause]));
  if (segment->cause != TL_PATH_WAIT_CPU)
    append_place (inquiry, segment, details);
}

void
tl_section_path (const TlInquiry *inquiry, TlDetails *details)
{
  TlThreadId thread = inquiry->subject.thread;
  TlRowId row = tl_thread_get_row (inquiry->model, thread);
  TlRange range = tl_critical_path_limit_range (inquiry->model, thread, inquiry->subject.range);
  TlSummary summary;

  if (row == TL_ROW_NONE || tl_range_is_empty (range))
    return;

  tl_history_summarize (inquiry->catalog->history, row, range, &summary);

  g_autoptr (GArray) path =
      summary.count <= MAX_PATH_INTERVALS
          ? tl_critical_path_find (inquiry->model, thread, range, inquiry->cancellable, NULL)
          : NULL;
  TlTime rest = 0;
  g_autoptr (GArray) parts = path ? tl_path_list_parts (path, MAX_PATH_PARTS, &rest) : NULL;

  for (guint i = 0; parts != NULL && i < parts->len; i++)
    add_path_part (inquiry, &g_array_index (parts, TlPathPart, i), tl_range_length (range),
                   details);
  tl_section_add_rest (details, rest, tl_range_length (range));
  tl_details_add_button (details, _ ("Show Critical Path"),
                         &(TlTarget){ "critical-path", thread, TL_CPU_ID_NONE, range });
}

static void
append_doing (const TlInquiry *inquiry, const TlCpuHolder *holder, TlDetails *details)
{
  const char *submode = tl_string_table_get (inquiry->catalog->strings, holder->submode);
  TlTarget on_thread = tl_target_thread (holder->thread, holder->longest);
  TlTarget on_cpu = tl_target_cpu (inquiry->subject.cpu, holder->longest);

  if (holder->status == TL_CPU_IDLE || holder->status == TL_CPU_UNKNOWN)
    {
      tl_details_append (details, NULL, "%s", _ (tl_cpu_style.states[holder->status].name));
      return;
    }

  if (holder->status == TL_CPU_IRQ || holder->status == TL_CPU_SOFTIRQ)
    {
      tl_details_append (details, NULL, "%s ",
                         holder->status == TL_CPU_IRQ ? _ ("Interrupt") : _ ("Softirq"));
      tl_details_append (details, &on_cpu, "%s", submode);
      if (holder->thread == TL_THREAD_NONE)
        return;
      tl_details_append (details, NULL, "%s", _ (", interrupting "));
      tl_details_append_thread (details, inquiry->catalog, holder->thread, holder->longest);
      return;
    }

  tl_details_append_thread (details, inquiry->catalog, holder->thread, holder->longest);
  if (holder->status == TL_CPU_SYSCALL && *submode != '\0')
    {
      tl_details_append (details, NULL, " %s ", _ ("in"));
      tl_details_append (details, &on_thread, "%s", submode);
    }
  else
    {
      tl_details_append (details, NULL, " %s",
                         holder->status == TL_CPU_USER ? _ ("in user mode") : _ ("running"));
    }
}

void
tl_section_cpu (const TlInquiry *inquiry, TlDetails *details)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (inquiry->catalog, inquiry->subject.cpu);
  TlRange range = inquiry->subject.cpu_range;
  TlTime whole = tl_range_length (tl_range_intersect (range, tl_model_get_range (inquiry->model)));
  TlTime rest;
  g_autoptr (GArray) holders =
      tl_cpu_list_holders (inquiry->model, inquiry->subject.cpu, range, TL_SECTION_MAX_SHARES,
                           &rest, inquiry->cancellable);

  if (holders->len == 0)
    return;

  g_autofree char *name = tl_catalog_dup_cpu_name (inquiry->catalog, cpu->host, cpu->number);
  g_autofree char *heading = g_strdup_printf (
      range.begin == TL_TIME_MIN ? _ ("Who had %s in the whole trace") : _ ("Who had %s"), name);

  tl_details_add_section (details, heading);
  for (guint i = 0; i < holders->len; i++)
    {
      const TlCpuHolder *holder = &g_array_index (holders, TlCpuHolder, i);

      tl_section_add_duration (details, holder->total, whole, &tl_cpu_style.states[holder->status]);
      append_doing (inquiry, holder, details);
    }
  tl_section_add_rest (details, rest, whole);
}

static gboolean
has_pair (GPtrArray *texts, const char *name, const char *value)
{
  for (guint i = 0; texts != NULL && i < texts->len; i += 2)
    if (g_str_equal (texts->pdata[i], name) && g_str_equal (texts->pdata[i + 1], value))
      return TRUE;
  return FALSE;
}

/* Leaves out those of @shown, which is nullable: an exit repeats the pointers of its entry. */
static void
add_pairs (GPtrArray *texts, GPtrArray *shown, TlDetails *details)
{
  for (guint i = 0; i < texts->len; i += 2)
    if (!has_pair (shown, texts->pdata[i], texts->pdata[i + 1]))
      tl_details_add (details, texts->pdata[i], "%s", (const char *) texts->pdata[i + 1]);
}

static gboolean
lasts_throughout (const TlInquiry *inquiry, const TlSyscallValues *call)
{
  const TlSubject *subject = &inquiry->subject;

  if (call->range.end != TL_TIME_NONE)
    return call->range.end >= subject->range.end;
  return tl_target_why (inquiry->catalog, subject->thread, subject->range.begin).range.end >=
         subject->range.end;
}

void
tl_section_syscall (const TlInquiry *inquiry, TlDetails *details)
{
  const TlSubject *subject = &inquiry->subject;
  g_autoptr (TlSyscallValues) call = tl_syscall_values_read (
      inquiry->model, subject->thread, subject->range.begin, inquiry->cancellable);

  if (call == NULL || !lasts_throughout (inquiry, call))
    return;

  g_autofree char *heading = g_strdup_printf (
      _ ("System call %s"), tl_string_table_get (inquiry->catalog->strings, call->name));

  tl_details_add_section (details, heading);
  if (call->range.begin == TL_TIME_NONE)
    {
      tl_details_add_note (details, NULL);
      tl_details_append (details, NULL, "%s", _ ("The trace does not show its entry."));
      return;
    }

  add_pairs (call->arguments, NULL, details);
  tl_details_add (details, _ ("Result"), "%s",
                  call->result ? call->result : _ ("not in the trace"));
  add_pairs (call->outputs, call->arguments, details);
  if (call->range.end != TL_TIME_NONE)
    {
      g_autofree char *duration = tl_duration_format (tl_range_length (call->range));
      TlTarget whole_call = tl_target_thread (subject->thread, call->range);

      tl_details_add_link (details, _ ("Took"), duration, &whole_call);
    }
}
