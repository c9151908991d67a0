/* What is particular to Control Flow, Resources and Counters, through the real window. */
#include "state/analyses/timelines/catalog.h"
#include "views/control-flow/switches.h"
#include "views/kernel/styles.h"
#include "views/timeline-ui.h"
#include "views/timeline/painting/render.h"

static TlTimelineUi
open_view (const char *id)
{
  return tl_timeline_ui_show (tl_ui_open_sample (), id);
}

static const TlThreadIdentity *
get_identity (TlRow row)
{
  return &tl_catalog_get_thread (row.data, row.thread)->identity;
}

static int
get_middle_x (const TlTimelineUi *ui, TlInterval interval)
{
  return tl_timeline_ui_get_x (ui, interval.range.begin + tl_range_length (interval.range) / 2);
}

static gboolean
is_before (const TlTimelineUi *ui, const char *first, const char *second)
{
  return tl_timeline_ui_find (ui, first) < tl_timeline_ui_find (ui, second);
}

static void
test_arrangement (void)
{
  TlTimelineUi ui = open_view ("control-flow");
  TlBox tid = tl_scene_get_column_box (ui.scene, TL_THREAD_COLUMN_TID);
  guint n_threads = tl_timeline_ui_count_threads (&ui);

  g_assert_true (is_before (&ui, "worker-1", "worker-0"));
  tl_ui_click_at (ui.widget, tid.x + 20, tid.y + 5, GDK_BUTTON_PRIMARY);
  g_assert_true (is_before (&ui, "worker-0", "worker-1"));
  tl_timeline_ui_choose (&ui, "Sort", "Sort by TID");
  g_assert_true (is_before (&ui, "worker-2", "worker-1"));
  tl_timeline_ui_choose (&ui, "Rows", "Unfold All");
  tl_timeline_ui_choose (&ui, "Sort", "Sort by Name");
  g_assert_true (is_before (&ui, "Action Executor", "Timer"));
  tl_timeline_ui_choose (&ui, "Sort", "Sort by Birth");
  g_assert_true (is_before (&ui, "worker-0", "worker-2"));
  tl_timeline_ui_choose (&ui, "Sort", "Sort by CPU Time");
  g_assert_true (is_before (&ui, "worker-1", "worker-0"));

  tl_timeline_ui_choose (&ui, NULL, "Flat List by Process");
  tl_timeline_ui_choose (&ui, "Sort", "Sort by PTID");
  g_assert_cmpuint (tl_timeline_ui_count_threads (&ui), ==, n_threads);
  g_assert_true (is_before (&ui, "lttng-sessiond", "client"));
  g_assert_cmpuint (tl_timeline_ui_get (&ui, tl_timeline_ui_find (&ui, "client")).depth, ==, 0);
  g_assert_cmpuint (tl_timeline_ui_get (&ui, tl_timeline_ui_find (&ui, "worker-0")).depth, ==, 1);

  int n_rows = tl_timeline_ui_count (&ui);

  tl_timeline_ui_choose (&ui, NULL, "Priority Rows");
  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, n_rows + n_threads);
  tl_timeline_ui_search (&ui, "167");

  int index = tl_timeline_ui_find (&ui, "worker-0") + 1;
  TlInterval priority = tl_timeline_ui_zoom_to (&ui, index, TL_STATE_COUNTING);
  g_autofree char *tooltip = tl_ui_read_tooltip (ui.widget, get_middle_x (&ui, priority),
                                                 tl_timeline_ui_get_y (&ui, index));

  tl_assert_holds (tooltip, "Priority: 20 (nice 0)");
}

static void
test_hiding (void)
{
  TlTimelineUi ui = open_view ("control-flow");
  guint n_threads = tl_timeline_ui_count_threads (&ui);
  TlTime birth =
      get_identity (tl_timeline_ui_get (&ui, tl_timeline_ui_find (&ui, "worker-0")))->birth;

  tl_axis_set_visible (ui.axis, (TlRange){ birth - TL_MILLISECOND, birth });
  tl_timeline_ui_choose (&ui, NULL, "Hide Empty Rows");
  g_assert_cmpuint (tl_timeline_ui_find_thread (&ui, "worker-0"), ==, TL_ROW_ROOT);
  g_assert_cmpuint (tl_timeline_ui_find_thread (&ui, "kthreadd"), !=, TL_ROW_ROOT);
  tl_ui_click ("Active Only");
  tl_ui_settle ();
  g_assert_cmpuint (tl_timeline_ui_find_thread (&ui, "kthreadd"), ==, TL_ROW_ROOT);
  tl_ui_key ("Home");
  tl_ui_settle ();
  g_assert_cmpuint (tl_timeline_ui_find_thread (&ui, "worker-0"), !=, TL_ROW_ROOT);
  tl_ui_key ("o h");
  tl_ui_settle ();
  g_assert_cmpuint (tl_timeline_ui_count_threads (&ui), ==, n_threads);

  tl_ui_click ("Choose Threads…");
  tl_ui_click ("Find Threads");
  tl_ui_key ("Escape");
  TL_UI_WAIT (tl_ui_lookup ("Find Threads") == NULL);
  tl_ui_click ("Choose Threads…");
  tl_ui_click ("None");
  tl_ui_click ("Find Threads");
  tl_ui_type ("worker-");
  tl_ui_click ("All");
  tl_ui_click ("Apply");
  g_assert_cmpuint (tl_timeline_ui_count_threads (&ui), ==, 3);
  tl_ui_click ("Choose Threads…");
  tl_ui_click ("Active");
  tl_ui_click ("Apply");
  g_assert_cmpuint (tl_timeline_ui_find_thread (&ui, "client"), !=, TL_ROW_ROOT);
  g_assert_cmpuint (tl_timeline_ui_count_threads (&ui), <, n_threads);
}

/* Presses the key of a toggle twice. */
static gboolean
changes_picture (const TlTimelineUi *ui, const char *key)
{
  tl_ui_key ("Escape");

  g_autofree char *with = tl_timeline_ui_checksum (ui);

  tl_ui_key (key);

  g_autofree char *without = tl_timeline_ui_checksum (ui);

  tl_ui_key (key);
  return !g_str_equal (with, without);
}

static void
zoom_around (const TlTimelineUi *ui, TlTime time, TlTime reach)
{
  tl_axis_set_visible (ui->axis, (TlRange){ time - reach, time + reach });
}

static void
test_migration_marks (void)
{
  TlTimelineUi ui = open_view ("control-flow");

  tl_timeline_ui_search (&ui, "167");
  g_assert_false (changes_picture (&ui, "m"));

  TlRow worker = tl_timeline_ui_get (&ui, tl_timeline_ui_find (&ui, "worker-0"));
  TlRowId placements = tl_catalog_get_thread (worker.data, worker.thread)->placement_row;
  TlInterval first;

  g_assert_true (tl_history_find (worker.history, placements,
                                  tl_history_get_extent (worker.history, placements).begin,
                                  &first));
  zoom_around (&ui, first.range.end, TL_MILLISECOND);
  g_assert_true (changes_picture (&ui, "m"));
}

static gboolean
is_worker (const TlThreadInfo *thread)
{
  return thread != NULL && g_str_has_prefix (thread->identity.name, "worker-");
}

/* The first time at which one worker leaves a CPU to another. Sets @left to the one that leaves. */
static TlTime
find_handover (const TlCatalog *catalog, const TlThreadInfo **left)
{
  for (TlCpuId cpu = 0; cpu < catalog->n_cpus; cpu++)
    for (TlInterval stay = { 0 }; tl_find_next_stay (catalog, cpu, stay.range.begin, 1, &stay);)
      {
        *left = tl_catalog_find_occupant (catalog, cpu, stay.range.begin - 1);
        if (is_worker (*left) && is_worker (tl_catalog_get_thread (catalog, stay.payload.detail)))
          return stay.range.begin;
      }
  g_assert_not_reached ();
}

static void
test_arrows (void)
{
  TlTimelineUi ui = open_view ("control-flow");
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (ui.document));
  const TlThreadInfo *left;
  TlTime time = find_handover (catalog, &left);

  tl_timeline_ui_search (&ui, "worker-");
  g_assert_false (changes_picture (&ui, "r"));
  zoom_around (&ui, time, 10 * TL_MICROSECOND);
  g_assert_true (changes_picture (&ui, "r"));

  tl_row_tree_search (ui.scene->rows, left->identity.name);
  g_assert_false (changes_picture (&ui, "r"));
}

static void
test_following (void)
{
  TlTimelineUi ui = open_view ("control-flow");

  tl_timeline_ui_search (&ui, "167");

  int index = tl_timeline_ui_find (&ui, "worker-0");
  TlRow worker = tl_timeline_ui_get (&ui, index);
  TlInterval run = tl_timeline_ui_zoom_to (&ui, index, TL_THREAD_USER);

  tl_ui_click_at (ui.widget, get_middle_x (&ui, run), tl_timeline_ui_get_y (&ui, index),
                  GDK_BUTTON_PRIMARY);
  tl_ui_click ("Follow CPU Forward");

  TlTime arrival = tl_axis_get_t1 (ui.axis);

  g_assert_cmpint (arrival, >=, run.range.end);
  g_assert_cmpuint (tl_catalog_find_occupant (worker.data, run.payload.cpu, arrival)->identity.id,
                    ==, tl_timeline_ui_get_selected (&ui).thread);
  tl_ui_click ("Follow CPU Backward");
  g_assert_cmpuint (tl_timeline_ui_get_selected (&ui).thread, ==, worker.thread);
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), <=, run.range.begin);

  TlTime inside = run.range.begin + 1;

  tl_axis_select (ui.axis, inside, inside);
  tl_ui_click ("Next Event of Thread");
  TL_UI_WAIT (tl_axis_get_t1 (ui.axis) > inside);
  g_assert_cmpint (tl_axis_get_t1 (ui.axis), <=, run.range.end);
  tl_ui_click ("Previous Event of Thread");
  TL_UI_WAIT (tl_axis_get_t1 (ui.axis) == run.range.begin);
}

static void
test_dimming (void)
{
  TlTimelineUi ui = open_view ("control-flow");

  tl_timeline_ui_search (&ui, "167");

  int index = tl_timeline_ui_find (&ui, "worker-0");
  int x = get_middle_x (&ui, tl_timeline_ui_zoom_to (&ui, index, TL_THREAD_USER)) + 3;
  int y = tl_timeline_ui_get_y (&ui, index) + 5;
  TlColour green = tl_thread_style.states[TL_THREAD_USER].light;

  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, y), ==, green);
  tl_document_set_filter (ui.document, "duration > 10s");
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, y), ==,
                   tl_render_dim (&ui.scene->palette, green));
  tl_document_set_filter (ui.document,
                          "duration > 10us && comm == \"worker-0\" && mode == \"user\"");
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, y), ==, green);
}

static void
test_resources (void)
{
  TlTimelineUi ui = open_view ("resources");

  g_assert_cmpint (tl_timeline_ui_find (&ui, "CPU 0"), ==, 0);
  g_assert_cmpint (tl_timeline_ui_find (&ui, "CPU 3"), ==, 3);
  tl_ui_key ("Down space");
  g_assert_cmpint (tl_timeline_ui_find (&ui, "State"), ==, 1);
  g_assert_cmpint (tl_timeline_ui_find (&ui, "Waiting threads"), ==, 2);
  g_assert_true (is_before (&ui, "All CPUs", "Softirq 1 TIMER"));

  TlInterval stay = tl_timeline_ui_zoom_to (&ui, 0, TL_OCCUPANT_THREAD);
  TlThreadId thread = stay.payload.detail;
  const TlCatalog *catalog = tl_timeline_ui_get (&ui, 0).data;
  int x = get_middle_x (&ui, stay), y = tl_timeline_ui_get_y (&ui, 0) + 7;
  int top = tl_scene_get_row_box (ui.scene, 0).y;
  TlColour colour = tl_timeline_ui_get_colour (&ui, x, y);
  g_autofree char *tooltip = tl_ui_read_tooltip (ui.widget, x, y);

  tl_assert_holds (tooltip, catalog->threads[thread].identity.name);
  tl_document_select_thread (ui.document, thread + 1);
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, y), ==, colour);
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, top), ==, colour);
  tl_document_select_thread (ui.document, thread);
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, top), ==, ui.scene->palette.accent);
  g_assert_cmphex (tl_timeline_ui_get_colour (&ui, x, y), ==, colour);

  tl_timeline_ui_search (&ui, "timer");

  int index = tl_timeline_ui_find (&ui, "Softirq 1 TIMER");
  TlInterval raised = tl_timeline_ui_zoom_to (&ui, index, TL_ACTIVITY_RAISED);
  g_autofree char *softirq =
      tl_ui_read_tooltip (ui.widget, get_middle_x (&ui, raised), tl_timeline_ui_get_y (&ui, index));

  tl_assert_holds (softirq, "State: Raised");
  tl_timeline_ui_search (&ui, "");
  tl_ui_key ("Escape");
  tl_timeline_ui_zoom_to (&ui, 0, TL_OCCUPANT_THREAD);
  tl_ui_double_click_at (ui.widget, x, y);
  TL_UI_WAIT (!gtk_widget_get_mapped (GTK_WIDGET (ui.view)));
  ui = tl_timeline_ui_show (ui.window, "control-flow");
  g_assert_cmpuint (tl_timeline_ui_get_selected (&ui).thread, ==, thread);
}

static void
test_without_kernel (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = g_build_filename (sample, "ust", NULL);
  TlWindow *window = tl_ui_open (path);

  TL_UI_WAIT (tl_ui_shows (tl_ui_show_view (window, "resources"), "lttng enable-event --kernel"));

  TlTimelineUi ui = tl_timeline_ui_show (window, "counters");

  TL_UI_WAIT (tl_ui_shows (ui.view, "No counters"));
  tl_ui_click ("Add Counter…");
  tl_ui_click ("Find Events");
  tl_ui_type ("func_entry");
  TL_UI_WAIT (tl_ui_shows (NULL, "context.vtid"));
  g_assert_false (tl_ui_shows (NULL, "fields.addr"));
  tl_ui_click ("Plot");
  tl_ui_settle ();
  g_assert_cmpint (tl_timeline_ui_count (&ui), ==, 1);
  tl_assert_holds (tl_timeline_ui_get (&ui, 0).name, "func_entry: addr");
  tl_ui_close (window);

  ui = tl_timeline_ui_show (tl_ui_open (path), "counters");

  TlInterval value = tl_timeline_ui_zoom_to (&ui, 0, TL_STATE_COUNTING);
  int x = get_middle_x (&ui, value), y = tl_timeline_ui_get_y (&ui, 0);
  g_autofree char *tooltip = tl_ui_read_tooltip (ui.widget, x, y);
  g_autofree char *expected = g_strdup_printf ("Value: %.0f", value.payload.number);

  tl_assert_holds (tooltip, expected);
  tl_ui_click_at (ui.widget, x, y, GDK_BUTTON_PRIMARY);
  tl_ui_click ("Remove Counter");
  TL_UI_WAIT (tl_ui_shows (ui.view, "No counters"));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/control-flow/arrangement", test_arrangement);
  tl_ui_add ("/control-flow/hiding", test_hiding);
  tl_ui_add ("/control-flow/following", test_following);
  tl_ui_add ("/control-flow/arrows", test_arrows);
  tl_ui_add ("/control-flow/migration-marks", test_migration_marks);
  tl_ui_add ("/control-flow/dimming", test_dimming);
  tl_ui_add ("/resources/rows", test_resources);
  tl_ui_add ("/counters/without-kernel", test_without_kernel);
  return tl_ui_run ();
}
