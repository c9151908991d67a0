/* The Flame Chart and Flame Graph views. */
#include "export/share.h"
#include "state/analyses/timelines/catalog.h"
#include "support/tables.h"
#include "views/call-story.h"

static void
click (TlView *view, const char *row, TlTime time)
{
  GdkPoint point = tl_story_locate (view, row, time);

  tl_ui_click_at (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)), point.x, point.y,
                  GDK_BUTTON_PRIMARY);
  tl_ui_settle ();
}

static const char *
get_details_title (TlWindow *window)
{
  return tl_document_get_details (tl_window_get_document (window))->title;
}

static void
test_chart_opens_first (void)
{
  TlWindow *window = tl_story_open ();

  tl_ui_find ("Flame Chart Timeline");

  TlView *view = tl_ui_show_view (window, "flame-chart");

  tl_story_assert_row (view, "first", "main:100 ");
  tl_story_assert_row (view, "Depth 1", "parse:10 parse:30 write:20 ");
  tl_story_assert_row (view, "second", "main:40 ");
  g_assert_cmpint (tl_story_find_row (view, "heap"), !=, TL_ROW_INDEX_NONE);

  g_autofree char *tooltip = tl_story_read_tooltip (view, "Depth 1", 35 * US);

  tl_assert_holds (tooltip, "parse");
  tl_assert_holds (tooltip, "Self time: 20.0 µs");
  click (view, "Marks", 65 * US + 200);
  g_assert_cmpstr (get_details_title (window), ==, "checkpoint");
}

/* One thread's file is cut within a call, and another's is missing. */
static void
test_chart_gaps (void)
{
  const off_t within_a_record = 100;
  g_autofree char *original = tl_test_fixture_path ("uftrace/threads/data");
  g_autofree char *copy = tl_test_scratch_path ("data");
  g_autofree char *cut = g_build_filename (copy, "11955.dat", NULL);
  g_autofree char *gone = g_build_filename (copy, "11957.dat", NULL);
  const char *command[] = { "cp", "-R", original, copy, NULL };

  g_assert_true (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, NULL, NULL));
  g_assert_no_errno (truncate (cut, within_a_record));
  g_assert_no_errno (unlink (gone));

  TlView *view = tl_ui_show_view (tl_ui_open (copy), "flame-chart");
  TlScene *scene = tl_story_get_scene (view);
  g_autoptr (GString) shaded = g_string_new (NULL);

  for (int i = 0; i < tl_row_tree_get_count (scene->rows); i++)
    {
      TlRow row = tl_row_tree_get (scene->rows, i);
      TlInterval call;

      for (guint j = 0; j < scene->gaps->len && !(row.flags & TL_ROW_IS_PART); j++)
        if (tl_row_suffers_gap (&row, &g_array_index (scene->gaps, TlGap, j)))
          g_string_append_printf (shaded, "%d:%s ", (int) row.number,
                                  g_array_index (scene->gaps, TlGap, j).stream);
      if (row.number != 11955)
        continue;

      g_assert_true (tl_row_find (&row, tl_history_get_extent (row.history, row.id).begin, &call));

      g_autofree char *tooltip = tl_story_read_tooltip (
          view, row.name, call.range.begin + tl_range_length (call.range) / 2);

      tl_assert_holds (tooltip, "Duration: unknown");
      g_assert_null (strstr (tooltip, "Self time"));
    }
  g_assert_cmpstr (shaded->str, ==, "11955:11955.dat 0:11957.dat ");
}

/* The range cuts the start of the second parse, and the end of write. */
static void
test_chart_shared_range (void)
{
  g_autofree char *path = tl_test_scratch_path ("part.tracelight");
  g_autoptr (GKeyFile) notes = g_key_file_new ();
  TlModel *whole = tl_document_get_model (tl_window_get_document (tl_story_open ()));

  g_assert_true (tl_export_share (whole, (TlRange){ 35 * US, 80 * US }, notes, path, NULL, NULL));

  TlView *view = tl_ui_show_view (tl_ui_open (path), "flame-chart");
  g_autofree char *parse = tl_story_read_tooltip (view, "Depth 1", 55 * US);
  g_autofree char *write = tl_story_read_tooltip (view, "Depth 1", 75 * US);
  g_autofree char *lex = tl_story_read_tooltip (view, "Depth 2", 45 * US);

  tl_assert_holds (parse, "Self time: at least 15.0 µs\nDuration: at least 25.000 µs");
  tl_assert_holds (write, "Duration: at least 10.000 µs");
  g_assert_true (g_str_has_suffix (lex, "Self time: 10.0 µs\nDuration: 10.000 µs"));
}

static void
test_chart_values (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/args-explicit/data");
  TlWindow *window = tl_ui_open (path);
  TlView *view = tl_ui_show_view (window, "flame-chart");

  g_assert_cmpint (tl_story_find_row (view, "Depth 1"), ==, 1);
  g_assert_false (tl_axis_shows_all (tl_story_get_axis (window)));
  tl_story_press ("Down Down Right Right Right");
  g_assert_cmpstr (get_details_title (window), ==, "add");
  TL_UI_WAIT (tl_ui_shows (window, "0xfa0, -7") && tl_ui_shows (window, "3993"));
}

static void
test_chart_sample (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "flame-chart");

  g_assert_cmpint (tl_story_find_row (view, "Kernel state"), >, 0);
  g_assert_null (tl_ui_lookup ("Choose Symbols Folder…"));
  tl_story_press ("Down Right");
  TL_UI_WAIT (tl_ui_shows (window, "workload.c:114"));
}

static void
test_graph_layouts (void)
{
  TlWindow *window = tl_story_open ();
  TlView *view = tl_ui_show_view (window, "flame-graph");

  tl_story_assert_row (view, "first", "main:100 ");
  tl_story_assert_row (view, "Depth 1", "write:20 parse:40 ");
  tl_story_choose ("Grouping", 2);
  tl_story_assert_row (view, "All threads", "main:140 ");
  tl_story_press ("i");
  tl_story_assert_row (view, "All threads", "lex:10 write:20 parse:30 main:80 ");
  tl_story_assert_row (view, "Caller 1", "parse:10 main:20 main:30 ");

  tl_story_press ("i r");
  tl_story_select_range (window, 45, 75);
  tl_story_assert_row (view, "Depth 1", "write:5 parse:15 ");
  tl_ui_click ("Reset");
  tl_ui_settle ();
  tl_story_assert_row (view, "Depth 1", "write:20 parse:40 ");
}

static void
test_graph_boxes (void)
{
  TlWindow *window = tl_story_open ();
  TlView *view = tl_ui_show_view (window, "flame-graph");
  g_autofree char *tooltip = tl_story_read_tooltip (view, "Depth 1", 30 * US);

  tl_assert_holds (tooltip, "Calls: 2");
  tl_assert_holds (tooltip,
                   "Duration: 40.0 µs; mean 20.0 µs, min 10.0 µs, max 30.0 µs, deviation 14.1");
  tl_assert_holds (tooltip, "Self time: 30.0 µs; mean 15.0 µs");

  click (view, "Depth 1", 30 * US);
  g_assert_cmpint (tl_axis_get_visible (tl_story_get_scene (view)->axis).begin, ==, 20 * US);
  g_assert_cmpint (tl_axis_get_visible (tl_story_get_scene (view)->axis).end, ==, 60 * US);

  tl_story_press ("bracketright");
  tl_ui_find ("Flame Chart Timeline");
  g_assert_cmpint (tl_axis_get_t1 (tl_story_get_axis (window)), ==, 30 * US);
  g_assert_cmpint (tl_axis_get_t2 (tl_story_get_axis (window)), ==, 60 * US);
  TL_UI_WAIT (tl_ui_shows (window, "first 1"));

  tl_ui_show_view (window, "flame-graph");
  tl_story_press ("bracketleft");
  g_assert_cmpint (tl_axis_get_t1 (tl_story_get_axis (window)), ==, 10 * US);
}

static void
test_graph_search_and_export (void)
{
  TlWindow *window = tl_story_open ();
  TlView *view = tl_ui_show_view (window, "flame-graph");
  g_autofree char *path = tl_test_scratch_path ("graph.svg");
  g_autofree char *svg = NULL;

  /* lex is within parse, and so counts once: 40 of 140. */
  tl_story_press ("n");
  tl_ui_type ("PARSE|lex");
  TL_UI_WAIT (tl_ui_shows (view, "28.6% matches"));

  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "export-svg", NULL);
  tl_ui_choose_file (path);
  TL_UI_WAIT (tl_ui_shows (window, "Saved "));
  g_assert_true (g_file_get_contents (path, &svg, NULL, NULL));
  tl_assert_holds (svg, ">parse</text>");
}

static void
test_graph_sample (void)
{
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "flame-graph");

  tl_story_choose ("Grouping", 2);

  TlTime middle = tl_axis_get_bounds (tl_story_get_scene (view)->axis).end * 2 / 3;
  g_autofree char *status = tl_story_read_tooltip (view, "Kernel state", middle);
  g_autofree char *box = tl_story_read_tooltip (view, "All threads", middle);

  tl_assert_holds (status, "Waiting");
  tl_assert_holds (box, "CPU time");

  tl_story_choose ("What the Graph Shows", 1);

  g_autofree char *wait = tl_story_read_tooltip (
      view, "All threads", tl_axis_get_bounds (tl_story_get_scene (view)->axis).end * 2 / 3);

  tl_assert_holds (wait, "Off CPU");
}

static void
test_busiest_threads_come_first (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");
  TlView *view = tl_ui_show_view (tl_ui_open (path), "flame-graph");
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));
  const TlThreadInfo *busiest = NULL;

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    if (catalog->threads[id].identity.tid != 0 &&
        (busiest == NULL || catalog->threads[id].cpu_ns > busiest->cpu_ns))
      busiest = &catalog->threads[id];

  g_assert_nonnull (busiest);

  g_autofree char *tid = g_strdup_printf ("(%d)", busiest->identity.tid);

  tl_assert_holds (tl_row_tree_get (tl_story_get_scene (view)->rows, 0).name, tid);
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/flame-chart/opens-first", test_chart_opens_first);
  tl_ui_add ("/flame-chart/gaps", test_chart_gaps);
  tl_ui_add ("/flame-chart/shared-range", test_chart_shared_range);
  tl_ui_add ("/flame-chart/values", test_chart_values);
  tl_ui_add ("/flame-chart/sample", test_chart_sample);
  tl_ui_add ("/flame-graph/layouts", test_graph_layouts);
  tl_ui_add ("/flame-graph/boxes", test_graph_boxes);
  tl_ui_add ("/flame-graph/search-and-export", test_graph_search_and_export);
  tl_ui_add ("/flame-graph/sample", test_graph_sample);
  tl_ui_add ("/calls/busiest-threads-come-first", test_busiest_threads_come_first);
  return tl_ui_run ();
}
