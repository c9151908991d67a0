/* The sections about all threads and CPUs: a range's totals, where the time went, and what was
 * recorded. */
#include "core/filter/filter.h"
#include "core/text/count-format.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/profile/call-report.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/digests/range-totals.h"
#include "state/analyses/digests/recorded.h"
#include "state/analyses/findings/findings.h"
#include "state/analyses/timelines/load-format.h"
#include "state/tables/cursor.h"
#include "state/tables/registry.h"
#include "views/calls/describe.h"
#include "views/details/sections.h"
#include "views/kernel/links.h"
#include "views/kernel/styles.h"

#include <glib/gi18n.h>

#define MAX_UTF8_LENGTH 6

static const TlDatum *
get_cell (TlTableCursor *cursor, const char *key)
{
  return &cursor->cells[tl_table_cursor_find_column (cursor, key)];
}

static void
add_busiest_processes (const TlInquiry *inquiry, TlRange range, const char *heading,
                       TlDetails *details)
{
  g_autoptr (TlTableCursor) cursor =
      tl_table_cursor_new (&tl_cpu_usage_table, (const char *[]){ "by", "process", NULL }, NULL);
  gint64 most_ns = 0;

  if (!tl_table_cursor_open (cursor, inquiry->model, range, inquiry->cancellable, NULL))
    return;

  for (guint i = 0; i < TL_SECTION_MAX_SHARES && tl_table_cursor_next (cursor, NULL); i++)
    {
      const TlDatum *name = get_cell (cursor, "name");
      const TlDatum *cpu_ns = get_cell (cursor, "cpu_ns");
      TlTarget busiest_thread = tl_target_thread (
          tl_table_def_locate (cursor->def, cursor->row).thread, TL_KEEP_SELECTION);

      if (!cpu_ns->is_known)
        continue;
      if (most_ns == 0)
        tl_details_add_section (details, heading);
      most_ns = MAX (most_ns, cpu_ns->number);
      tl_section_add_duration (details, cpu_ns->number, most_ns, NULL);
      tl_details_append (details, &busiest_thread, "%s (%" G_GINT64_FORMAT ")",
                         name->is_known ? name->text : "", get_cell (cursor, "pid")->number);
    }
}

static int
compare_self_times (gconstpointer left, gconstpointer right)
{
  TlTime a = ((const TlReportRow *) left)->stats.self.sum;
  TlTime b = ((const TlReportRow *) right)->stats.self.sum;

  return (a < b) - (a > b);
}

static void
add_busiest_functions (const TlInquiry *inquiry, TlRange range, TlDetails *details)
{
  g_autoptr (TlCallProfile) profile =
      tl_calls_get_n_functions (inquiry->model) > 0
          ? tl_call_profile_new (inquiry->model, &(TlCallQuery){ range }, inquiry->cancellable,
                                 NULL)
          : NULL;

  if (profile == NULL)
    return;

  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_ALL);
  g_autoptr (GArray) rows = tl_call_report_new (tree, TL_CALL_ROOT);
  TlTime most_ns = 0;

  g_array_sort (rows, compare_self_times);
  for (guint i = 0, n_shown = 0; i < rows->len && n_shown < TL_SECTION_MAX_SHARES; i++)
    {
      const TlReportRow *row = &g_array_index (rows, TlReportRow, i);

      if (row->stats.self.sum == 0 || !tl_call_stats_has_measure (&row->stats, TL_MEASURE_SELF))
        continue;
      if (n_shown++ == 0)
        tl_details_add_section (details, _ ("Functions with the most self time"));

      TlTarget longest;
      TlCallPlace place = row->stats.longest;
      g_autofree char *text G_GNUC_UNUSED = tl_call_target_init (
          &longest, place.task, row->name,
          (TlRange){ place.begin, tl_time_shift (place.begin, row->stats.duration.maximum) });

      most_ns = MAX (most_ns, row->stats.self.sum);
      tl_section_add_duration (details, row->stats.self.sum, most_ns, NULL);
      tl_details_append (details, &longest, "%s", row->name);
    }
}

static void
add_frequent_events (TlModel *model, TlDetails *details)
{
  g_autoptr (GArray) list = tl_recorded_count_events (model);
  const TlEventCount *counts = (const TlEventCount *) list->data;

  if (list->len > 0)
    tl_details_add_section (details, _ ("Most frequent events"));
  for (guint i = 0; i < MIN (list->len, TL_SECTION_MAX_SHARES); i++)
    {
      g_autofree char *filter = tl_filter_format_equality ("name", counts[i].name);
      TlTarget events = tl_target ("events");

      events.text = filter;
      tl_details_add_share (details, tl_count_format (counts[i].count),
                            (double) counts[i].count / counts[0].count, NULL);
      tl_details_append (details, &events, "%s", counts[i].name);
    }
}

static char *
format_load (TlModel *model, TlRange range)
{
  TlCpuTimes times = tl_cpu_usage_measure_all (model, range);

  return tl_load_format (times.busy_ns, times.unknown_ns, times.total_ns);
}

static void
add_busiest_moment (const TlInquiry *inquiry, TlDetails *details)
{
  TlTarget moment = tl_target ("resources");

  moment.range = tl_range_find_busiest_moment (inquiry->model, TL_RANGE_ALL, inquiry->cancellable);
  if (tl_range_is_empty (moment.range))
    return;

  g_autofree char *load = format_load (inquiry->model, moment.range);
  g_autofree char *usual = format_load (inquiry->model, TL_RANGE_ALL);
  g_autofree char *length = tl_duration_format (tl_range_length (moment.range));

  tl_details_add_note (details, NULL);
  tl_details_append (details, &moment, "%s", _ ("The busiest moment"));
  tl_details_append (details, NULL, _ (" has a CPU load of %s for %s, against %s overall."), load,
                     length, usual);
}

void
tl_section_time (const TlInquiry *inquiry, TlDetails *details)
{
  add_busiest_processes (inquiry, TL_RANGE_ALL, _ ("Where the CPU time went"), details);
  add_busiest_moment (inquiry, details);
  if (inquiry->catalog->n_cpus == 0)
    add_busiest_functions (inquiry, TL_RANGE_ALL, details);
  if (details->rows->len == 0)
    add_frequent_events (inquiry->model, details);
}

void
tl_section_range (const TlInquiry *inquiry, TlDetails *details)
{
  TlRange range = inquiry->subject.range;
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (inquiry->model, range);
  double times[TL_N_STATES];
  gboolean has_cpus = tl_range_add_up_cpus (inquiry->model, range, times) > 0;

  tl_details_add_section (details, _ ("All threads in the range"));
  tl_details_take (details, _ ("Events"),
                   tl_count_format (tl_range_count_events (inquiry->model, range)));
  if (gaps->len > 0)
    tl_details_add (details, _ ("Gaps"), _ ("%u, so these totals may be too low"), gaps->len);
  if (has_cpus)
    {
      tl_details_take (details, _ ("CPU load"), format_load (inquiry->model, range));
      tl_details_add_section (details, _ ("Time of all CPUs"));
      tl_section_add_states (details, &tl_cpu_style, times);
      add_busiest_processes (inquiry, range, _ ("Busiest processes"), details);
    }
  if (inquiry->subject.thread == TL_THREAD_NONE)
    tl_section_add_top_syscalls (inquiry, TL_THREAD_NONE, range, details);
  if (!has_cpus)
    add_busiest_functions (inquiry, range, details);
}

/* "Scheduling, wake-ups, system calls" */
static void
add_recorded_topics (TlModel *model, TlDetails *details)
{
  g_auto (GStrv) topics = tl_recorded_list_topics (model, TRUE);
  g_autofree char *list = g_strjoinv (", ", topics);
  char initial[MAX_UTF8_LENGTH + 1] = "";

  if (*list == '\0')
    return;
  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (list)), initial);
  tl_details_add_note (details, "✓");
  tl_details_append (details, NULL, "%s%s", initial, g_utf8_next_char (list));
}

/* "No function calls, disk requests or network packets" */
static void
add_missing_topics (TlModel *model, TlDetails *details)
{
  g_auto (GStrv) topics = tl_recorded_list_topics (model, FALSE);
  guint count = g_strv_length (topics);

  if (count == 0)
    return;

  g_autofree char *last = g_steal_pointer (&topics[count - 1]);
  g_autofree char *others = g_strjoinv (", ", topics);

  tl_details_add_note (details, "–");
  if (count == 1)
    tl_details_append (details, NULL, _ ("No %s"), last);
  else
    tl_details_append (details, NULL, _ ("No %s or %s"), others, last);
}

static void
add_coverage (TlModel *model, TlDetails *details)
{
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  const TlGap *longest = NULL;

  for (guint i = 0; i < gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (gaps, TlGap, i);

      if (longest == NULL ||
          tl_range_length (gap->loss.range) > tl_range_length (longest->loss.range))
        longest = gap;
    }

  tl_details_add_note (details, longest == NULL && tl_model_is_loaded (model) ? "✓" : "!");
  if (longest != NULL)
    {
      g_autofree char *description = tl_gap_describe (longest);
      TlTarget place = tl_target (tl_model_has_cpus (model) ? "resources" : NULL);

      place.cpu = longest->cpu;
      place.range = tl_range_intersect (longest->loss.range, tl_model_get_range (model));
      tl_details_append (details, NULL, ngettext ("%u gap: ", "%u gaps. The longest: ", gaps->len),
                         gaps->len);
      tl_details_append (details, &place, "%s", description);
    }
  else if (!tl_model_is_loaded (model))
    tl_details_append (details, NULL, "%s", _ ("Not all of the trace has been read"));
  else
    tl_details_append (details, NULL, "%s",
                       tl_model_has_cpus (model) ? _ ("Every CPU, from start to end")
                                                 : _ ("No gaps and no lost events"));
}

static void
add_blocked_rules (TlModel *model, TlDetails *details)
{
  g_autoptr (GArray) rules = tl_findings_list_rules (model, TL_RANGE_ALL);
  TlTarget findings = tl_target ("findings");
  guint count = 0;

  for (guint i = 0; i < rules->len; i++)
    count += g_array_index (rules, TlRuleStatus, i).obstacle != NULL;
  if (count == 0)
    return;

  tl_details_add_note (details, "–");
  tl_details_append (details, &findings,
                     ngettext ("%u check for findings could not run",
                               "%u checks for findings could not run", count),
                     count);
}

void
tl_section_recorded (const TlInquiry *inquiry, TlDetails *details)
{
  tl_details_add_section (details, _ ("Recorded"));
  add_recorded_topics (inquiry->model, details);
  add_coverage (inquiry->model, details);
  add_missing_topics (inquiry->model, details);
  add_blocked_rules (inquiry->model, details);
}
