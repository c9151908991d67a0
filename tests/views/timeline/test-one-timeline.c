/* How Control Flow arranges its rows, and what the user can do to them, through the real window. */
#include "views/control-flow/added-rows.h"
#include "views/control-flow/event-rows.h"
#include "views/flame-chart/stack-rows.h"
#include "views/timeline-ui.h"
#include "views/timeline/painting/render.h"
#include "views/timeline/painting/tooltip.h"

#define NAME_X 150

static TlTimelineUi
open_sample (void)
{
  return tl_timeline_ui_show (tl_ui_open_sample (), "control-flow");
}

static TlRow
get_named (const TlTimelineUi *ui, const char *name)
{
  return tl_timeline_ui_get (ui, tl_timeline_ui_find (ui, name));
}

static gboolean
shows (const TlTimelineUi *ui, const char *name)
{
  return tl_timeline_ui_find (ui, name) != TL_ROW_INDEX_NONE;
}

static TlBox
get_band (const TlTimelineUi *ui, const char *name)
{
  g_assert_true (shows (ui, name));
  return tl_scene_get_row_band (ui->scene, tl_timeline_ui_find (ui, name));
}

static void
click_name (const TlTimelineUi *ui, const char *name)
{
  tl_ui_click_at (ui->widget, NAME_X, tl_timeline_ui_get_y (ui, tl_timeline_ui_find (ui, name)),
                  GDK_BUTTON_PRIMARY);
}

static void
drag_name (const TlTimelineUi *ui, const char *name, const char *target)
{
  tl_ui_drag (ui->widget, NAME_X, tl_timeline_ui_get_y (ui, tl_timeline_ui_find (ui, name)), NAME_X,
              tl_timeline_ui_get_y (ui, tl_timeline_ui_find (ui, target)), GDK_BUTTON_PRIMARY);
}

static void
assert_order (const TlTimelineUi *ui, int first, const char *expected)
{
  g_auto (GStrv) names = g_strsplit (expected, ", ", -1);

  for (int i = 0; names[i] != NULL; i++)
    g_assert_cmpstr (tl_timeline_ui_get (ui, first + i).name, ==, names[i]);
}

static TlTime
measure_activity (TlRow row, TlRange range)
{
  TlSummary summary;
  TlTime total = 0;

  tl_history_summarize (row.history, row.id, range, &summary);
  for (guint state = TL_THREAD_USER; state <= TL_THREAD_WAIT_CPU; state++)
    total += summary.time[state];
  return total;
}

static void
test_first_sight (gconstpointer name)
{
  g_autofree char *path =
      *(const char *) name ? tl_test_external_path (name) : tl_test_sample_path ();

  if (path == NULL)
    return;

  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open (path), "control-flow");
  guint n_threads = 0, n_active = 0, n_cpus = 0;
  double y;

  tl_ui_settle ();
  for (int index = 0;
       index < tl_timeline_ui_count (&ui) && tl_scene_get_row_anchor (ui.scene, index, &y); index++)
    {
      TlRow row = tl_timeline_ui_get (&ui, index);

      n_cpus += row.style == &tl_cpu_style;
      n_threads += row.style == &tl_thread_style;
      n_active += row.style == &tl_thread_style &&
                  measure_activity (row, tl_axis_get_visible (ui.axis)) > 0;
    }
  g_test_message ("%u of %u thread rows in sight have activity", n_active, n_threads);
  g_assert_cmpuint (n_threads, >=, 3);
  g_assert_cmpuint (n_active * 5, >=, n_threads * 4);
  g_assert_cmpint (tl_scene_measure_rows (ui.scene, n_cpus + 1), <, ui.scene->height * 2 / 5);
}

static void
test_unfolding (void)
{
  TlTimelineUi ui = open_sample ();
  int index = tl_timeline_ui_find (&ui, "worker-0");

  click_name (&ui, "worker-0");
  tl_ui_key ("space");
  tl_ui_settle ();
  g_assert_true (tl_timeline_ui_get (&ui, index + 1).style == &tl_call_style);
  g_assert_cmpuint (get_named (&ui, "Lock waits").thread, ==, get_named (&ui, "worker-0").thread);

  /* The filter reaches the calls too. */
  TlInterval call = tl_timeline_ui_zoom_to (&ui, index + 1, TL_FUNCTION_USER);
  TlRow calls = tl_timeline_ui_get (&ui, index + 1);

  tl_document_set_filter (ui.document, "duration > 100s");
  tl_ui_settle ();
  g_assert_true (tl_highlight_applies (ui.scene->highlight, &calls));
  g_assert_cmpint (tl_highlight_judge (ui.scene->highlight, &calls, &call), ==, TL_EMPHASIS_DIMMED);
}

static gboolean
assert_is_covered (const TlInterval *interval, gpointer sum)
{
  if (interval->payload.state == TL_THREAD_USER)
    g_assert_cmpint (measure_activity (*(TlRow *) sum, interval->range), ==,
                     tl_range_length (interval->range));
  return TRUE;
}

static void
test_folded_sums (void)
{
  TlTimelineUi ui = open_sample ();
  TlRange all = tl_axis_get_visible (ui.axis);
  TlRow worker = get_named (&ui, "worker-0");
  TlTime busy_ns = 0;
  TlSummary summary;

  for (int index = 1; tl_timeline_ui_get (&ui, index).style == &tl_cpu_style; index++)
    {
      TlRow cpu = tl_timeline_ui_get (&ui, index);

      tl_history_summarize (cpu.history, tl_catalog_get_cpu (cpu.data, cpu.cpu)->thread_row, all,
                            &summary);
      busy_ns += summary.time[TL_OCCUPANT_THREAD];
    }

  click_name (&ui, "workload-instru");
  tl_ui_key ("space <Control>Home space");
  g_assert_false (shows (&ui, "worker-0"));
  TL_UI_WAIT (get_named (&ui, "workload-instru").id != TL_ROW_NONE &&
              get_named (&ui, "4 CPUs").id != TL_ROW_NONE);

  TlRow process = get_named (&ui, "workload-instru"), strip = get_named (&ui, "4 CPUs");

  tl_history_foreach (worker.history, worker.id, all, 0, assert_is_covered, &process);
  g_assert_cmpint (measure_activity (process, all), <, tl_range_length (all));
  tl_history_summarize (strip.history, strip.id, all, &summary);
  g_assert_cmpfloat_with_epsilon (summary.area, busy_ns, 1000);

  tl_document_select_thread (ui.document, worker.thread);
  tl_ui_settle ();
  g_assert_cmpstr (tl_timeline_ui_get_selected (&ui).name, ==, "worker-0");
}

static int
count_active_pixels (const TlTimelineUi *ui, cairo_surface_t *image, TlBox box)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);
  int count = 0;

  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++)
      for (guint state = TL_THREAD_USER; state <= TL_THREAD_WAIT_CPU; state++)
        count += (pixels[y * ui->scene->width + x] & 0xffffff) ==
                 tl_state_look_get_colour (&tl_thread_style.states[state], &ui->scene->palette);
  return count;
}

/* A folded process is as tall as the share of time in which any thread was active. Sampling can
 * move activity by two columns, so the heights are averaged over stretches of twenty. */
static void
test_folded_heights (void)
{
  TlTimelineUi ui = open_sample ();

  click_name (&ui, "workload-instru");
  tl_ui_key ("space <Control>Home");
  TL_UI_WAIT (get_named (&ui, "workload-instru").id != TL_ROW_NONE);

  TlRow fold = get_named (&ui, "workload-instru");
  TlBox row = tl_scene_get_row_box (ui.scene, tl_timeline_ui_find (&ui, "workload-instru"));
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, ui.scene->width, ui.scene->height);
  double tallest = 0;

  tl_render_to_image (ui.scene, image);
  for (TlBox box = { row.x, row.y, 60, row.height }; box.x + box.width <= row.x + row.width;
       box.x += box.width)
    {
      TlRange range = { tl_scene_x_to_time (ui.scene, box.x),
                        tl_scene_x_to_time (ui.scene, box.x + box.width) };
      double height = count_active_pixels (&ui, image, box) / box.width;

      g_assert_cmpfloat_with_epsilon (
          height, box.height * measure_activity (fold, range) / tl_range_length (range), 1);
      tallest = MAX (tallest, height);
    }
  g_assert_cmpfloat (tallest, >, row.height / 2);
  cairo_surface_destroy (image);
}

static char *
read_tooltip (const TlTimelineUi *ui, int index, TlInterval interval)
{
  TlTime middle = interval.range.begin + tl_range_length (interval.range) / 2;

  return tl_tooltip_get_markup (
      ui->scene, (TlPoint){ tl_timeline_ui_get_x (ui, middle), tl_timeline_ui_get_y (ui, index) });
}

/* The last states of a CPU and a fold outlast the recording; the worker's sleep has both ends. */
static void
test_tooltips_of_sleeps (void)
{
  TlTimelineUi ui = open_sample ();
  int worker = tl_timeline_ui_find (&ui, "worker-0");
  TlRow row = get_named (&ui, "CPU 0");
  TlInterval last;

  g_assert_true (tl_row_find (&row, tl_history_get_extent (row.history, row.id).end - 1, &last));
  g_assert_cmpint (row.style->find_open_edges (&row, &last), ==, TL_OPEN_END);

  TL_UI_WAIT (get_named (&ui, "lttng-sessiond").id != TL_ROW_NONE);
  row = get_named (&ui, "lttng-sessiond");
  g_assert_true (tl_row_find (&row, tl_history_get_extent (row.history, row.id).end - 1, &last));
  g_assert_cmpint (row.style->find_open_edges (&row, &last), ==, TL_OPEN_END);

  tl_ui_move (ui.widget, ui.scene->width / 2, ui.scene->height / 2);

  TlInterval sleep = tl_timeline_ui_zoom_to (&ui, worker, TL_THREAD_BLOCKED);
  g_autofree char *tooltip = read_tooltip (&ui, worker, sleep);

  row = tl_timeline_ui_get (&ui, worker);
  g_assert_cmpint (row.style->find_open_edges (&row, &sleep), ==, 0);
  tl_assert_holds (tooltip, "worker-0 waited");
  g_assert_true (strchr (tooltip, '\n') == strrchr (tooltip, '\n'));
}

static void
test_sleepers (void)
{
  TlTimelineUi ui = open_sample ();
  TlRow worker = get_named (&ui, "worker-0");
  TlTime birth = tl_catalog_get_thread (worker.data, worker.thread)->identity.birth;
  int index = tl_timeline_ui_find (&ui, "worker-0");

  tl_ui_move (ui.widget, ui.scene->width / 2, ui.scene->height / 2);
  tl_axis_set_visible (ui.axis, (TlRange){ birth - 2 * TL_MILLISECOND, birth - TL_MILLISECOND });
  tl_ui_settle ();
  g_assert_cmpint (tl_timeline_ui_find (&ui, "worker-0"), ==, index);
  tl_ui_move (ui.window, 1, 1);
  TL_UI_WAIT (!shows (&ui, "worker-0"));

  /* Only the thread comes out of the fold. */
  tl_document_select_thread (ui.document, worker.thread);
  tl_ui_settle ();
  g_assert_cmpstr (tl_timeline_ui_get_selected (&ui).name, ==, "worker-0");
  g_assert_false (shows (&ui, "worker-2"));

  /* A match keeps its threads and children, asleep or not. */
  tl_timeline_ui_search (&ui, "162");
  g_assert_true (shows (&ui, "worker-2") && shows (&ui, "client"));
  g_assert_false (shows (&ui, "lttng-sessiond"));
}

static void
test_arranging (void)
{
  TlTimelineUi ui = open_sample ();
  int first = tl_timeline_ui_find (&ui, "worker-1");

  drag_name (&ui, "worker-0", "worker-1");
  assert_order (&ui, first, "worker-0, worker-1, worker-2");
  tl_ui_key ("<Alt>Down");
  assert_order (&ui, first, "worker-1, worker-0, worker-2");

  TlBox band = get_band (&ui, "worker-0");
  int edge = band.y + band.height - 1;

  tl_ui_drag (ui.widget, NAME_X, edge, NAME_X, edge + 41, GDK_BUTTON_PRIMARY);
  g_assert_cmpfloat_with_epsilon (get_band (&ui, "worker-0").height, band.height + 40, 2);

  tl_ui_drag (ui.widget, NAME_X, tl_timeline_ui_get_y (&ui, tl_timeline_ui_find (&ui, "CPU 2")),
              NAME_X, tl_scene_get_ruler_height (ui.scene) / 2, GDK_BUTTON_PRIMARY);
  drag_name (&ui, "worker-2", "CPU 2");
  assert_order (&ui, 0, "worker-2, CPU 2, 4 CPUs");
  drag_name (&ui, "worker-2", "CPU 2");
  tl_ui_close (ui.window);

  ui = open_sample ();
  assert_order (&ui, 0, "CPU 2, worker-2, 4 CPUs");
  assert_order (&ui, first + 2, "worker-1, worker-0, worker-2");
  g_assert_cmpfloat_with_epsilon (get_band (&ui, "worker-0").height, band.height + 40, 2);
}

static void
test_pins_of_other_views (void)
{
  static const char *const views[] = { "resources", "flame-chart", "cpu-usage", "disk" };
  TlWindow *window = tl_ui_open_sample ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  TlTimelineUi ui;

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      ui = tl_timeline_ui_show (window, views[i]);
      tl_ui_click_at (ui.widget, NAME_X, tl_timeline_ui_get_y (&ui, 0), GDK_BUTTON_PRIMARY);
      tl_ui_key ("p");
      g_assert_true (tl_timeline_ui_get (&ui, 0).flags & TL_ROW_IS_PINNED);
      g_ptr_array_add (names, g_strdup (tl_timeline_ui_get (&ui, 0).name));
    }
  tl_timeline_ui_show (window, "control-flow");
  tl_ui_close (window);

  /* Now those views have not been opened. */
  ui = open_sample ();
  for (guint i = 0; i < names->len; i++)
    TL_UI_WAIT (shows (&ui, names->pdata[i]));

  /* A chart is computed again for a new range. */
  gconstpointer chart = get_named (&ui, names->pdata[2]).data;

  tl_ui_key ("plus");
  TL_UI_WAIT (get_named (&ui, names->pdata[2]).data != chart);

  tl_ui_key ("<Control>Home p");
  g_assert_cmpstr (tl_timeline_ui_get (&ui, 0).name, ==, names->pdata[1]);
  ui = tl_timeline_ui_show (ui.window, "resources");
  g_assert_cmpint (tl_row_tree_get_n_pinned (ui.scene->rows), ==, 0);
}

/* Sets the views' state, and opens the trace again with it. */
static TlTimelineUi
open_with_state (const char *fixture)
{
  g_autofree char *path = tl_test_fixture_path (fixture);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  TlTimelineUi ui = open_sample ();

  g_assert_true (g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL));

  g_auto (GStrv) keys = g_key_file_get_keys (file, "Views", NULL, NULL);

  for (char **key = keys; *key != NULL; key++)
    {
      g_auto (GStrv) values = g_key_file_get_string_list (file, "Views", *key, NULL, NULL);

      if (!g_str_has_prefix (*key, "calls."))
        tl_document_set_state (ui.document, *key, (const char *const *) values);
    }
  tl_ui_close (ui.window);
  return open_sample ();
}

static void
test_old_stack (void)
{
  TlTimelineUi ui = open_with_state ("notes/version-1.ini");

  TL_UI_WAIT (tl_row_tree_get_n_pinned (ui.scene->rows) == 6);
  g_assert_cmpuint (tl_timeline_ui_get (&ui, 0).thread, ==, 0x78);
  assert_order (&ui, 1, "CPU 1: State, CPU 0, CPU 1, CPU 2, CPU 3");
  click_name (&ui, "CPU 2");
  tl_ui_key ("p");
  assert_order (&ui, 2, "CPU 0, CPU 1, CPU 3, 4 CPUs");
}

static void
assert_stored_rows (const TlTimelineUi *ui)
{
  TL_UI_WAIT (shows (ui, "Calls") && tl_row_tree_get_n_pinned (ui->scene->rows) == 2);
  assert_order (ui, 0, "CPU 1, worker-2, 4 CPUs");
  g_assert_true (get_named (ui, "4 CPUs").flags & TL_ROW_IS_FOLDED);
  assert_order (ui, tl_timeline_ui_find (ui, "workload-instru") + 1, "worker-0, Calls");
  g_assert_cmpint (get_band (ui, "worker-0").height, ==, 3 * tl_scene_get_row_height (ui->scene));
}

static void
test_stored_by_name (void)
{
  TlTimelineUi ui = open_with_state ("notes/rows-1.ini");
  g_autoptr (GList) keys = tl_document_list_state_keys (ui.document);

  assert_stored_rows (&ui);
  for (GList *key = keys; key != NULL; key = key->next)
    if (tl_row_lines_are_under (key->data))
      {
        g_autofree char *name = g_strdup (key->data);
        g_auto (GStrv) lines = tl_row_lines_dup_by_name (tl_document_get_state (ui.document, name));

        tl_document_set_state (ui.document, name, (const char *const *) lines);
      }
  assert_stored_rows (&ui);
}

static void
test_added_rows (void)
{
  TlTimelineUi ui = open_sample ();
  TlRange all = tl_axis_get_visible (ui.axis);
  TlLanes *spans = tl_lanes_new (), *counter = tl_lanes_new ();
  TlInterval interval;

  tl_lanes_add_interval (spans, 0, (TlRange){ all.begin + 20, all.begin + 30 }, "inner");
  tl_lanes_add_interval (spans, 0, (TlRange){ all.begin + 10, all.begin + 40 }, "outer");
  tl_lanes_add_value (counter, 0, all.begin, 7);
  tl_lanes_finish (spans, all.end);
  tl_lanes_finish (counter, all.end);
  tl_added_rows_add (tl_added_rows_get (ui.document), "Reads", spans);
  tl_added_rows_add (tl_added_rows_get (ui.document), "Depth", counter);
  assert_order (&ui, 0, "Reads, Reads 2, Depth, 4 CPUs");

  TlRow first = get_named (&ui, "Reads"), depth = get_named (&ui, "Depth");

  g_assert_true (tl_row_find (&first, all.begin + 25, &interval));
  g_assert_cmpint (tl_range_length (interval.range), ==, 30);
  g_assert_true (tl_row_find (&depth, all.end - 1, &interval));
  g_assert_cmpfloat (interval.payload.number, ==, 7);
  click_name (&ui, "Reads");
  tl_ui_key ("Delete");
  assert_order (&ui, 0, "Depth, 4 CPUs");
}

static guint64
count_events (const TlTimelineUi *ui)
{
  guint64 count = 0;

  for (int index = 0; index < tl_timeline_ui_count (ui); index++)
    {
      TlRow row = tl_timeline_ui_get (ui, index);
      TlSummary summary;

      if (row.style != &tl_event_row_style)
        continue;
      tl_history_summarize (row.history, row.id, tl_history_get_extent (row.history, row.id),
                            &summary);
      count += summary.time[TL_THREAD_EVENT];
    }
  return count;
}

static void
test_events_by_thread (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = g_build_filename (sample, "ust", NULL);
  TlTimelineUi ui = tl_timeline_ui_show (tl_ui_open (path), "control-flow");

  TL_UI_WAIT (shows (&ui, "workload-instru"));
  g_assert_cmpuint (count_events (&ui), ==, tl_model_get_n_events (tl_view_get_model (ui.view)));
  g_assert_false (tl_ui_shows (ui.window, "Waiting for a CPU"));
  tl_ui_key ("Down Down space");
  g_assert_cmpint (tl_timeline_ui_get_selected (&ui).number, ==, 167);
  TL_UI_WAIT (shows (&ui, "Calls"));
}

static void
test_opens_on_events (void)
{
  g_autofree char *path = tl_test_external_path ("public/ros2");

  if (path == NULL)
    return;

  TlWindow *window = tl_ui_open (path);
  TlView *view = tl_ui_find_type (window, TL_TYPE_TIMELINE_VIEW);

  g_assert_cmpstr (tl_view_get_info (view)->id, ==, "spans");

  TlTimelineUi ui = tl_timeline_ui_show (window, "control-flow");

  TL_UI_WAIT (shows (&ui, "sink"));
  g_assert_cmpuint (count_events (&ui), ==, tl_model_get_n_events (tl_view_get_model (view)));

  tl_ui_key ("Down Down space");
  TL_UI_WAIT (shows (&ui, "ros2:callback"));
}

#define FIRST_SIGHT(function, name)                                                                \
  static void function (void) { test_first_sight (name); }

FIRST_SIGHT (test_sample, "")
FIRST_SIGHT (test_pacman, "public/pacman")
FIRST_SIGHT (test_many_threads, "public/many-threads")
FIRST_SIGHT (test_cat, "public/cat-kern-ust")
FIRST_SIGHT (test_large, "large")

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/first-sight/sample", test_sample);
  tl_ui_add ("/first-sight/pacman", test_pacman);
  tl_ui_add ("/first-sight/many-threads", test_many_threads);
  tl_ui_add ("/first-sight/cat-kern-ust", test_cat);
  tl_ui_add ("/first-sight/large", test_large);
  tl_ui_add ("/rows/unfolding", test_unfolding);
  tl_ui_add ("/rows/folded-sums", test_folded_sums);
  tl_ui_add ("/rows/folded-heights", test_folded_heights);
  tl_ui_add ("/rows/tooltips-of-sleeps", test_tooltips_of_sleeps);
  tl_ui_add ("/rows/sleepers", test_sleepers);
  tl_ui_add ("/rows/arranging", test_arranging);
  tl_ui_add ("/rows/pins-of-other-views", test_pins_of_other_views);
  tl_ui_add ("/rows/old-stack", test_old_stack);
  tl_ui_add ("/rows/stored-by-name", test_stored_by_name);
  tl_ui_add ("/rows/added", test_added_rows);
  tl_ui_add ("/events/by-thread", test_events_by_thread);
  tl_ui_add ("/events/opening", test_opens_on_events);
  return tl_ui_run ();
}
