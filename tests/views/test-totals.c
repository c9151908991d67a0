/* The Statistics, CPU Usage, Latency and Disk views, on the sample. */
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/tables/stat-tree-table.h"
#include "support/catalog.h"
#include "support/tables.h"
#include "support/ui.h"
#include "views/charts/scatter-chart.h"
#include "views/latency/histogram-chart.h"
#include "views/latency/latency-job.h"
#include "views/statistics/share-chart.h"
#include "views/timeline/widget/timeline-view.h"

#define LONGEST_PWRITE 8427320

static void
press (const char *keys)
{
  tl_ui_key (keys);
  tl_ui_settle ();
}

/* The document */

static void
select_second_second (TlView *view)
{
  TlTime start = tl_model_get_range (tl_view_get_model (view)).begin;

  tl_axis_select (tl_view_get_axis (view), start + TL_SECOND, start + 2 * TL_SECOND);
  tl_ui_settle ();
}

static TlTime
get_selected_length (TlView *view)
{
  TlRange range = { 0 };

  tl_axis_get_selected_range (tl_view_get_axis (view), &range);
  return tl_range_length (range);
}

static const char *
get_selected_thread (TlView *view)
{
  TlCatalog *catalog = tl_test_get_catalog (tl_view_get_model (view));
  const TlThreadInfo *thread =
      tl_catalog_get_thread (catalog, tl_document_get_thread (tl_view_get_document (view)));

  return thread ? thread->identity.name : NULL;
}

static TlView *
get_front_view (TlWindow *window)
{
  return tl_workspace_get_view (tl_trace_page_get_workspace (tl_window_get_page (window)));
}

static void
assert_view_in_front (TlWindow *window, const char *id)
{
  tl_ui_settle ();
  g_assert_cmpstr (tl_view_get_info (get_front_view (window))->id, ==, id);
}

/* Statistics */

#define KERNEL "Traceset / server/kernel / "

static void
test_statistics_side_by_side (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "statistics");
  TlTable *table = tl_ui_find_table ("Statistics");

  g_assert_cmpint (tl_ui_get_number (table, "Traceset", TL_STAT_COLUMN_WHOLE), ==, 67039);
  g_assert_cmpint (
      tl_ui_get_number (table, KERNEL "Event types / syscall_entry_pwrite64", TL_STAT_COLUMN_WHOLE),
      ==, 240);

  select_second_second (view);

  gint64 busy = tl_ui_get_number (table, KERNEL "CPUs / CPU 2",
                                  TL_STAT_COLUMN_SELECTION + TL_STAT_MEASURE_CPU);
  gint64 idle = tl_ui_get_number (table, KERNEL "CPUs / CPU 2", TL_STAT_COLUMN_SELECTION_IDLE);

  /* Idle time is not CPU time. */
  g_assert_cmpint (MIN (busy, idle), >, 0);
  g_assert_cmpint (busy + idle, ==, TL_SECOND);
  g_assert_cmpint (
      tl_ui_get_number (table, KERNEL "Modes / idle", TL_STAT_COLUMN_WHOLE + TL_STAT_MEASURE_CPU),
      ==, 0);
  g_assert_cmpint (tl_ui_get_number (table, "Traceset", TL_STAT_COLUMN_WHOLE), ==, 67039);

  /* The chart's first part is the largest mode. */
  GtkWidget *chart = tl_ui_find_type (view, TL_TYPE_SHARE_CHART);

  tl_ui_click_at (chart, gtk_widget_get_allocated_width (chart) / 4,
                  gtk_widget_get_allocated_height (chart) / 2, GDK_BUTTON_PRIMARY);
  g_assert_true (tl_table_get_selected (table) == tl_ui_find_row (table, KERNEL "Modes / syscall"));
}

static void
test_statistics_lead_on (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "statistics");
  TlTable *table = tl_ui_find_table ("Statistics");

  tl_ui_click_row (table, KERNEL "Threads / worker-1");
  g_assert_null (tl_ui_find_row (table, KERNEL "Threads / worker-1 / Functions"));
  press ("Right");
  g_assert_cmpint (tl_ui_get_number (table, KERNEL "Threads / worker-1 / Functions / render_reply",
                                     TL_STAT_COLUMN_WHOLE),
                   ==, 82);
  g_assert_nonnull (tl_ui_find_row (table, KERNEL "Threads / worker-1 / CPUs"));

  press ("Return");
  assert_view_in_front (window, "control-flow");
  g_assert_cmpstr (get_selected_thread (view), ==, "worker-1");

  tl_ui_show_view (window, "statistics");
  tl_ui_click_row (table, KERNEL "Modes / syscall / pwrite64");
  g_assert_cmpint (tl_table_get_selected (table)->cells[TL_STAT_COLUMN_WHOLE].number, ==, 304);
  press ("e");
  TL_UI_WAIT (tl_ui_shows (window, "304 of"));

  tl_ui_click_row (table, KERNEL "CPUs / CPU 2");
  press ("c");
  assert_view_in_front (window, "resources");

  TlScene *scene = tl_timeline_view_get_scene (TL_TIMELINE_VIEW (get_front_view (window)));

  g_assert_cmpstr (
      tl_row_tree_get (scene->rows, tl_row_tree_find (scene->rows, scene->selected_key)).name, ==,
      "CPU 2");
}

static void
test_filter_sort_copy_export (void)
{
  g_autofree char *path = tl_test_scratch_path ("table.csv");
  g_autofree char *exported = NULL;
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_show_view (window, "statistics");
  tl_ui_click ("Filter rows");
  tl_ui_type ("WORKER-");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_table ("Statistics"), "worker-2") &&
              !tl_ui_shows (tl_ui_find_table ("Statistics"), "Modes"));
  tl_ui_click ("Name");

  tl_ui_click ("Export as CSV…");
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (window, "Exported the table"));
  g_assert_true (g_file_get_contents (path, &exported, NULL, NULL));
  g_assert_true (g_pattern_match_simple ("path,name,tid,events,busy_ns,cumulative_ns,elapsed_ns*"
                                         "Threads,worker-0,167,*worker-1,168,*worker-2,169,*",
                                         exported));
  g_assert_null (strstr (exported, "client"));

  tl_ui_click_row (tl_ui_find_table ("Statistics"), KERNEL "Threads / worker-1");
  press ("<Control>c");

  g_autofree char *copied = tl_ui_read_clipboard ();

  g_assert_nonnull (strstr (copied, KERNEL "Threads,worker-1,168,"));
  g_assert_null (strstr (copied, "worker-2"));
}

/* Charts */

static TlScene *
get_scene (TlView *view)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (view));
}

static char *
read_chart_tooltip (TlView *view, int index, TlTime time)
{
  TlBox box = tl_scene_get_row_box (get_scene (view), index);

  return tl_ui_read_tooltip (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)),
                             tl_scene_time_to_x (get_scene (view), time), box.y + box.height / 2);
}

/* Returns: the duration of the case that it clicked, the highest in the chart. */
static TlTime
click_highest_point (TlView *view, int index)
{
  TlScene *scene = get_scene (view);
  TlRow row = tl_row_tree_get (scene->rows, index);
  TlBox box = tl_scene_get_row_box (scene, index);

  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++)
      {
        const TlLatencyCase *latency = tl_scatter_chart_find (&row, scene, box, (TlPoint){ x, y });

        if (latency != NULL)
          {
            TlTime duration = tl_range_length (latency->range);

            tl_ui_click_at (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)), x, y,
                            GDK_BUTTON_PRIMARY);
            return duration;
          }
      }

  g_assert_not_reached ();
}

static void
test_cpu_usage (void)
{
  const guint time_column = 3;
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "cpu-usage");
  TlTable *threads = tl_ui_find_table ("Busiest threads");
  TlTime whole = tl_ui_get_number (threads, "client", time_column);
  TlTime start = tl_model_get_range (tl_view_get_model (view)).begin;

  g_assert_cmpint (tl_row_tree_get_count (get_scene (view)->rows), ==, 1 + 4);
  g_assert_cmpint (
      tl_ui_get_number (tl_ui_find_table ("Busiest processes"), "workload-instru", time_column), >,
      whole);
  g_assert_null (tl_ui_find_row (threads, "swapper/0"));

  tl_ui_click_row (threads, "client");
  g_assert_cmpstr (get_selected_thread (view), ==, "client");

  g_autofree char *tooltip = read_chart_tooltip (view, 0, start + 2 * TL_SECOND);

  g_assert_true (g_pattern_match_simple ("All CPUs\nclient: *%*", tooltip));

  press ("plus plus plus");
  g_assert_cmpint (tl_ui_get_number (threads, "client", time_column), <, whole);
  g_assert_true (tl_table_get_selected (threads) == tl_ui_find_row (threads, "client"));
}

static void
test_latency_cases (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "latency");
  TlTable *groups = tl_ui_find_table ("Latencies");

  g_assert_cmpint (tl_ui_get_number (groups, "pwrite64", TL_GROUP_COLUMN_COUNT), ==, 240);
  g_assert_cmpint (tl_ui_get_number (groups, "pwrite64", TL_GROUP_COLUMN_MINIMUM), ==, 68470);
  tl_ui_click_row (groups, "futex");
  tl_ui_settle ();

  g_autofree char *cases = tl_table_to_csv (tl_ui_find_table ("Longest cases"), FALSE);

  /* Also the columns that gave way. */
  g_assert_true (g_str_has_prefix (cases, "name,duration_ns,ret,thread,tid,start_ns,errno"));
  g_assert_true (g_regex_match_simple (",-512,.*,ERESTARTSYS", cases, 0, 0));
  g_assert_true (tl_ui_shows (view, "-512 (ERESTARTSYS)"));

  tl_ui_click_row (groups, "pwrite64");
  tl_ui_click_row (tl_ui_find_table ("Longest cases"), "pwrite64");
  assert_view_in_front (window, "control-flow");
  g_assert_cmpint (get_selected_length (view), ==, LONGEST_PWRITE);

  /* Going to a case leaves the figures as they were. */
  tl_ui_show_view (window, "latency");
  g_assert_cmpint (tl_ui_get_number (groups, "pwrite64", TL_GROUP_COLUMN_COUNT), ==, 240);

  tl_axis_show_all (tl_view_get_axis (view));
  tl_ui_settle ();

  TlTime clicked = click_highest_point (view, 0);

  assert_view_in_front (window, "control-flow");
  g_assert_cmpint (get_selected_length (view), ==, clicked);
}

static void
test_case_leads_to_cpu (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "latency");
  TlDocument *document = tl_view_get_document (view);

  tl_ui_click_row (tl_ui_find_table ("Latencies"), "pwrite64");
  tl_ui_settle ();
  tl_ui_click_row (tl_ui_find_table ("Longest cases"), "pwrite64");

  const TlDetailsItem *cpu =
      &g_array_index (tl_document_get_details (document)->rows, TlDetailsItem, 1);

  g_assert_cmpstr (cpu->key, ==, "CPU");
  tl_document_reveal (document, cpu->link);
  assert_view_in_front (window, "resources");
  g_assert_cmpint (get_selected_length (view), ==, LONGEST_PWRITE);
}

static void
test_latency_histogram (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "latency");

  tl_ui_click_row (tl_ui_find_table ("Latencies"), "pwrite64");
  gtk_widget_grab_focus (tl_ui_find_type (view, TL_TYPE_HISTOGRAM_CHART));
  press ("Left Return");
  assert_view_in_front (window, "control-flow");
  g_assert_cmpint (get_selected_length (view), ==, LONGEST_PWRITE);
}

static void
test_latency_kinds_and_selection (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "latency");
  TlTable *groups = tl_ui_find_table ("Latencies");

  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Kind of Latency")), "irq");
  tl_ui_settle ();
  g_assert_cmpint (tl_ui_get_number (groups, "virtio0-requests", TL_GROUP_COLUMN_COUNT), ==, 468);
  g_assert_nonnull (tl_ui_find_row (groups, "TIMER (softirq)"));

  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Kind of Latency")), "sched");
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (tl_ui_find ("Grouping")), "thread");
  tl_ui_settle ();
  g_assert_cmpint (tl_ui_get_number (groups, "worker-1", TL_GROUP_COLUMN_TID), ==, 168);

  gint64 whole = tl_ui_get_number (groups, "All", TL_GROUP_COLUMN_COUNT);

  select_second_second (view);
  TL_UI_WAIT (tl_ui_shows (view, "In the selected 1.00 s"));
  g_assert_cmpint (tl_ui_get_number (groups, "All", TL_GROUP_COLUMN_COUNT), <, whole);
}

static void
test_disk (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "disk");
  g_autofree char *csv = tl_table_to_csv (tl_ui_find_table ("Disk requests"), FALSE);

  g_assert_nonnull (strstr (csv, "vda write,8,983040,"));
  g_assert_cmpstr (tl_row_tree_get (get_scene (view)->rows, 0).name, ==, "vda throughput");

  TlTime clicked = click_highest_point (view, 1);

  /* The longest request is a flush, which no thread submitted. */
  assert_view_in_front (window, "resources");
  g_assert_cmpint (get_selected_length (view), ==, clicked);
}

static void
test_signals (void)
{
  g_autofree char *path = tl_test_scratch_path ("signals.txt");

  g_assert_true (g_file_set_contents (
      path,
      "a-10 [000] 1.0: signal_generate: sig=1 errno=0 code=0 comm=b pid=11 grp=0 res=0\n"
      "a-10 [000] 2.0: signal_generate: sig=2 errno=0 code=0 comm=b pid=11 grp=0 res=0\n"
      "a-10 [000] 3.0: sched_switch: prev_comm=a prev_pid=10 prev_prio=120 prev_state=S ==> "
      "next_comm=b next_pid=11 next_prio=120\n"
      "b-11 [000] 4.0: signal_deliver: sig=1 errno=0 code=0 sa_handler=1 sa_flags=0\n"
      "b-11 [000] 6.0: signal_deliver: sig=2 errno=0 code=0 sa_handler=1 sa_flags=0\n",
      -1, NULL));

  TlView *view = tl_ui_show_view (tl_ui_open (path), "signals");
  g_autofree char *csv = tl_table_to_csv (tl_ui_find_table ("Signal deliveries"), FALSE);
  TlRow second = tl_row_tree_get (get_scene (view)->rows, 1);
  g_autoptr (GString) label = g_string_new (NULL);
  TlInterval bar;

  g_assert_nonnull (strstr (csv, "SIGHUP,1,3000000000,"));

  /* The two overlap, so the receiver has two rows. */
  g_assert_cmpstr (second.name, ==, "b (11)");
  g_assert_true (tl_row_find (&second, 3 * TL_SECOND, &bar));
  g_assert_cmpint (tl_range_length (bar.range), ==, 4 * TL_SECOND);
  tl_row_get_label (&second, &bar.payload, label);
  g_assert_cmpstr (label->str, ==, "SIGINT");

  g_autoptr (TlDetails) details = tl_row_describe (&second, &bar, tl_view_get_axis (view));

  g_assert_cmpstr (g_array_index (details->rows, TlDetailsItem, 1).text, ==, "a (10)");

  /* A row is hidden while none of its bars is in sight. */
  tl_axis_set_visible (tl_view_get_axis (view), (TlRange){ 5 * TL_SECOND, 6 * TL_SECOND });
  tl_ui_settle ();
  g_assert_cmpint (tl_row_tree_get_count (get_scene (view)->rows), ==, 1);
}

static gboolean
announce_growth (gpointer view)
{
  tl_view_queue_refresh (view, TL_CHANGE_MODEL);
  return G_SOURCE_CONTINUE;
}

/* As with a huge trace, the model grows more often than a query can finish. */
static void
test_figures_while_loading (void)
{
  g_autofree char *path = tl_test_sample_path ();
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);

  tl_traceset_set_growing (traceset, TRUE);
  tl_traceset_set_horizon (traceset, TL_TIME_MAX);

  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
  g_autoptr (TlDocument) document = tl_document_new ("growing", model);
  GtkWidget *window = gtk_window_new (GTK_WINDOW_TOPLEVEL);
  const TlViewInfo *const *info = tl_view_list ();

  while (!g_str_equal ((*info)->id, "latency"))
    info++;

  TlView *view = tl_view_new (*info, document);
  guint source = g_timeout_add_full (GTK_PRIORITY_RESIZE - 1, 1, announce_growth, view, NULL);

  tl_document_load (document);
  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (view));
  gtk_widget_show (GTK_WIDGET (view));
  gtk_widget_show (window);
  TL_UI_WAIT (tl_ui_shows (view, "pwrite64"));
  g_assert_true (tl_document_is_loading (document));

  g_source_remove (source);
  tl_document_stop_loading (document);
  TL_UI_WAIT (!tl_document_is_loading (document) && !tl_view_is_busy (view));
  gtk_widget_destroy (window);
}

static void
test_without_the_events (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = g_build_filename (sample, "ust", NULL);
  TlWindow *window = tl_ui_open (path);

  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "cpu-usage"), "sched_switch"));
  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "latency"), "search_index"));
  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "disk"), "block_rq_issue"));
  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "statistics"), "func_entry"));
}

static gboolean
is_column_visible (const char *table, int column)
{
  return gtk_tree_view_column_get_visible (gtk_tree_view_get_column (
      GTK_TREE_VIEW (gtk_bin_get_child (GTK_BIN (tl_ui_find_table (table)))), column));
}

static void
test_empty_columns (void)
{
  const int total = 1, cpu = 3;
  g_autofree char *path = tl_test_fixture_path ("uftrace/diff-new/data");

  tl_ui_show_view (tl_ui_open (path), "functions");
  g_assert_true (is_column_visible ("Report", total));
  g_assert_false (is_column_visible ("Report", cpu));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/statistics/side-by-side", test_statistics_side_by_side);
  tl_ui_add ("/statistics/lead-on", test_statistics_lead_on);
  tl_ui_add ("/statistics/filter-sort-copy-export", test_filter_sort_copy_export);
  tl_ui_add ("/cpu-usage/threads", test_cpu_usage);
  tl_ui_add ("/latency/cases", test_latency_cases);
  tl_ui_add ("/latency/case-leads-to-cpu", test_case_leads_to_cpu);
  tl_ui_add ("/latency/histogram", test_latency_histogram);
  tl_ui_add ("/latency/kinds-and-selection", test_latency_kinds_and_selection);
  tl_ui_add ("/disk/requests", test_disk);
  tl_ui_add ("/signals/rows-and-table", test_signals);
  tl_ui_add ("/totals/figures-while-loading", test_figures_while_loading);
  tl_ui_add ("/totals/without-the-events", test_without_the_events);
  tl_ui_add ("/totals/empty-columns", test_empty_columns);
  return tl_ui_run ();
}
