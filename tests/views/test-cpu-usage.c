/* The figures of CPU Usage are those of the selection, and claim nothing of uncovered time. */
#include "state/analyses/timelines/load-format.h"
#include "state/tables/stat-tree-table.h"
#include "support/tables.h"
#include "switches.h"
#include "views/charts/area-chart.h"
#include "views/cpu-usage/load-charts.h"
#include "views/timeline-ui.h"

#define UNKNOWN_LAYER (TL_N_LOAD_LAYERS - 1)

static void
select_ms (const TlTimelineUi *ui, TlTime begin, TlTime end)
{
  tl_axis_select (ui->axis, begin * TL_MILLISECOND, end * TL_MILLISECOND);
  tl_ui_settle ();
}

static const TlAreaChart *
get_chart (const TlTimelineUi *ui, const char *name)
{
  return tl_timeline_ui_get (ui, tl_timeline_ui_find (ui, name)).data;
}

static const char *
get_busy (const TlTimelineUi *ui, const char *name)
{
  return get_chart (ui, name)->chart.summary;
}

static const char *
get_load (const char *table, const char *name)
{
  const guint load_column = 2;
  const TlTableRow *row = tl_ui_find_row (tl_ui_find_table (table), name);

  return row ? row->cells[load_column].text : NULL;
}

static void
test_follows_the_selection (void)
{
  TlWindow *window = open_texts (TURN ("0", "early", "7", "1.000000", "2.000000", "S")
                                     TURN ("0", "late", "8", "4.000000", "5.000000", "S"),
                                 NULL);
  TlTimelineUi ui = tl_timeline_ui_show (window, "cpu-usage");

  g_assert_cmpstr (get_busy (&ui, "CPU 0"), ==, "50.0%");
  g_assert_true (tl_ui_shows (ui.view, "In the visible 4.00 s"));

  select_ms (&ui, 1500, 3500);
  g_assert_cmpstr (get_busy (&ui, "CPU 0"), ==, "25.0%");
  g_assert_cmpstr (get_load ("Busiest threads", "early"), ==, "25.0%");
  g_assert_null (get_load ("Busiest threads", "late"));
  g_assert_true (tl_ui_shows (ui.view, "In the selected 2.00 s"));

  /* Past the trace's end there is no time to be idle in. */
  select_ms (&ui, 4500, 6000);
  g_assert_cmpstr (get_busy (&ui, "CPU 0"), ==, "100.0%");
  g_assert_cmpstr (get_load ("Busiest processes", "late"), ==, "100.0%");

  tl_ui_key ("Escape");
  tl_ui_settle ();
  g_assert_cmpstr (get_busy (&ui, "CPU 0"), ==, "50.0%");
}

static void
test_uncovered_time_is_not_idle (void)
{
  TlWindow *window = open_texts (TURN ("0", "alpha", "7", "1.000000", "5.000000", "S"),
                                 TURN ("0", "beta", "7", "3.000000", "5.000000", "S"));
  TlTimelineUi ui = tl_timeline_ui_show (window, "cpu-usage");

  tl_axis_show_all (ui.axis);
  tl_ui_settle ();
  g_assert_cmpstr (get_busy (&ui, "a CPU 0"), ==, "100.0%");
  g_assert_cmpstr (get_busy (&ui, "b CPU 0"), ==, "≥ 50.0%");
  g_assert_cmpstr (get_busy (&ui, "All CPUs"), ==, "≥ 75.0%");
  g_assert_cmpstr (get_load ("Busiest threads", "alpha on a"), ==, "100.0%");
  g_assert_cmpstr (get_load ("Busiest threads", "beta on b"), ==, "≥ 50.0%");
  g_assert_cmpfloat_with_epsilon (get_chart (&ui, "b CPU 0")->values[UNKNOWN_LAYER], 100, 1e-6);
  g_assert_true (tl_ui_shows (ui.view, "25.0% unknown"));

  select_ms (&ui, 1000, 2000);
  g_assert_cmpstr (get_busy (&ui, "b CPU 0"), ==, "unknown");
  select_ms (&ui, 3000, 4000);
  g_assert_cmpstr (get_busy (&ui, "All CPUs"), ==, "100.0%");

  select_ms (&ui, 1000, 2000);
  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "statistics"),
                           "25.0% of the CPUs’ time, 50.0% in the selection"));
  g_assert_cmpint (tl_ui_get_number (tl_ui_find_table ("Statistics"), "Traceset",
                                     TL_STAT_COLUMN_WHOLE + TL_STAT_MEASURE_CPU),
                   ==, 6 * TL_SECOND);
}

/* CPU 1's ring was overwritten for the first seven seconds. */
static void
test_wrapped_snapshot (void)
{
  g_autofree char *path = tl_test_external_path ("known/wrapped/kernel");

  if (path == NULL)
    return;

  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open (path), "cpu-usage");
  TlTime start = tl_axis_get_origin (ui.axis) / TL_MILLISECOND;

  g_assert_true (g_ascii_isdigit (*get_busy (&ui, "CPU 1")));
  select_ms (&ui, start + 1000, start + 6000);
  g_assert_true (g_ascii_isdigit (*get_busy (&ui, "CPU 0")));
  g_assert_cmpstr (get_busy (&ui, "CPU 1"), ==, "unknown");
  g_assert_true (tl_ui_shows (ui.view, "50.0% unknown"));
}

static void
test_no_percentage_is_above_100 (void)
{
  g_autofree char *barely = tl_load_format (1001, 0, 1000);
  g_autofree char *several = tl_load_format (2500, 0, 1000);

  g_assert_cmpstr (barely, ==, "1.00 CPUs");
  g_assert_cmpstr (several, ==, "2.50 CPUs");

  /* The sample's server has its workers on several CPUs at once. */
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open_sample (), "cpu-usage");

  select_ms (&ui, 1798199011700, 1798199011710);
  g_assert_true (g_str_has_suffix (get_load ("Busiest processes", "workload-instru"), " CPUs"));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/cpu-usage/follows-the-selection", test_follows_the_selection);
  tl_ui_add ("/cpu-usage/uncovered-time-is-not-idle", test_uncovered_time_is_not_idle);
  tl_ui_add ("/cpu-usage/wrapped-snapshot", test_wrapped_snapshot);
  tl_ui_add ("/cpu-usage/no-percentage-is-above-100", test_no_percentage_is_above_100);
  return tl_ui_run ();
}
