/* The Flame Chart, Flame Graph, Functions and Replay views. */
#include "export/share.h"
#include "state/analyses/timelines/catalog.h"
#include "support/tables.h"
#include "views/timeline-ui.h"
#include "views/timeline/painting/tooltip.h"
#include "widgets/virtual-table.h"

#include <unistd.h>

#define US 1000

enum
{
  COLUMN_TOTAL = 1,
  TREE_COLUMN_CALLS = 3,
  REPORT_COLUMN_CALLS = 4,
  DIFF_COLUMN_TOTAL_CHANGE = 4,
  DIFF_COLUMN_CALLS_CHANGE = 12,
};

/* Thread 1: main [0, 100) calls parse [10, 20), parse [30, 60) and write [70, 90); the second parse
 * calls lex [40, 50). Thread 2: main [0, 40). In microseconds. */
static const char story[] =
    "[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'first'}},"
    "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'second'}},"
    "{'ph':'X','name':'main','pid':1,'tid':1,'ts':0,'dur':100},"
    "{'ph':'X','name':'parse','pid':1,'tid':1,'ts':10,'dur':10},"
    "{'ph':'X','name':'parse','pid':1,'tid':1,'ts':30,'dur':30},"
    "{'ph':'X','name':'lex','pid':1,'tid':1,'ts':40,'dur':10},"
    "{'ph':'X','name':'write','pid':1,'tid':1,'ts':70,'dur':20},"
    "{'ph':'X','name':'main','pid':1,'tid':2,'ts':0,'dur':40},"
    "{'ph':'i','name':'checkpoint','pid':1,'tid':1,'ts':65},"
    "{'ph':'C','name':'heap','pid':1,'tid':1,'ts':5,'args':{'bytes':7}}]";

static TlWindow *
open_story (void)
{
  g_autofree char *path = tl_test_scratch_path ("story.json");
  g_autofree char *json = g_strdelimit (g_strdup (story), "'", '"');

  g_assert_true (g_file_set_contents (path, json, -1, NULL));
  return tl_ui_open (path);
}

static TlAxis *
get_axis (TlWindow *window)
{
  return tl_document_get_axis (tl_window_get_document (window));
}

static void
press (const char *keys)
{
  tl_ui_key (keys);
  tl_ui_settle ();
}

static void
select_range (TlWindow *window, TlTime begin_us, TlTime end_us)
{
  tl_axis_select (get_axis (window), begin_us * US, end_us * US);
  tl_ui_settle ();
}

/* Timelines */

static TlScene *
get_scene (TlView *view)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (view));
}

/* Returns: TL_ROW_INDEX_NONE if no row's name begins so. */
static int
find_row (TlView *view, const char *name)
{
  TlRowTree *rows = get_scene (view)->rows;

  for (int i = 0; i < tl_row_tree_get_count (rows); i++)
    if (g_str_has_prefix (tl_row_tree_get (rows, i).name, name))
      return i;
  return TL_ROW_INDEX_NONE;
}

static gboolean
append_label (const TlInterval *interval, gpointer data)
{
  gpointer *row_and_text = data;
  const TlRow *row = row_and_text[0];
  g_autoptr (GString) label = g_string_new (NULL);

  if (row->style->states[interval->payload.state].name == NULL)
    return TRUE;
  tl_row_get_label (row, &interval->payload, label);
  g_string_append_printf (row_and_text[1], "%s:%ld ", label->str,
                          (long) tl_range_length (interval->range) / US);
  return TRUE;
}

/* @expected has each interval as "NAME:MICROSECONDS ". */
static void
assert_row (TlView *view, const char *name, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_cmpint (find_row (view, name), !=, TL_ROW_INDEX_NONE);

  TlRow row = tl_row_tree_get (get_scene (view)->rows, find_row (view, name));

  tl_history_foreach (row.history, row.id, tl_history_get_extent (row.history, row.id), 0,
                      append_label, (gpointer[]){ &row, text });
  g_assert_cmpstr (text->str, ==, expected);
}

static GdkPoint
locate (TlView *view, const char *row, TlTime time)
{
  TlBox box = tl_scene_get_row_box (get_scene (view), find_row (view, row));

  return (GdkPoint){ (int) tl_scene_time_to_x (get_scene (view), time),
                     (int) (box.y + box.height / 2) };
}

static void
click (TlView *view, const char *row, TlTime time)
{
  GdkPoint point = locate (view, row, time);

  tl_ui_click_at (tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view)), point.x, point.y,
                  GDK_BUTTON_PRIMARY);
  tl_ui_settle ();
}

static char *
read_tooltip (TlView *view, const char *row, TlTime time)
{
  GdkPoint point = locate (view, row, time);
  g_autofree char *markup = tl_tooltip_get_markup (get_scene (view), (TlPoint){ point.x, point.y });
  char *text = NULL;

  g_assert_nonnull (markup);
  g_assert_true (pango_parse_markup (markup, -1, 0, NULL, &text, NULL, NULL));
  return text;
}

static const char *
get_details_title (TlWindow *window)
{
  return tl_document_get_details (tl_window_get_document (window))->title;
}

/* Flame Chart */

static void
test_chart_opens_first (void)
{
  TlWindow *window = open_story ();

  tl_ui_find ("Flame Chart Timeline");

  TlView *view = tl_ui_show_view (window, "flame-chart");

  assert_row (view, "first", "main:100 ");
  assert_row (view, "Depth 1", "parse:10 parse:30 write:20 ");
  assert_row (view, "second", "main:40 ");
  g_assert_cmpint (find_row (view, "heap"), !=, TL_ROW_INDEX_NONE);

  g_autofree char *tooltip = read_tooltip (view, "Depth 1", 35 * US);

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
  TlScene *scene = get_scene (view);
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

      g_autofree char *tooltip =
          read_tooltip (view, row.name, call.range.begin + tl_range_length (call.range) / 2);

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
  TlModel *whole = tl_document_get_model (tl_window_get_document (open_story ()));

  g_assert_true (tl_export_share (whole, (TlRange){ 35 * US, 80 * US }, notes, path, NULL, NULL));

  TlView *view = tl_ui_show_view (tl_ui_open (path), "flame-chart");
  g_autofree char *parse = read_tooltip (view, "Depth 1", 55 * US);
  g_autofree char *write = read_tooltip (view, "Depth 1", 75 * US);
  g_autofree char *lex = read_tooltip (view, "Depth 2", 45 * US);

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

  g_assert_cmpint (find_row (view, "Depth 1"), ==, 1);
  g_assert_false (tl_axis_shows_all (get_axis (window)));
  press ("Down Down Right Right Right");
  g_assert_cmpstr (get_details_title (window), ==, "add");
  TL_UI_WAIT (tl_ui_shows (window, "0xfa0, -7") && tl_ui_shows (window, "3993"));
}

static void
test_chart_sample (void)
{
  TlWindow *window = tl_ui_open_sample ();
  TlView *view = tl_ui_show_view (window, "flame-chart");

  g_assert_cmpint (find_row (view, "Kernel state"), >, 0);
  g_assert_null (tl_ui_lookup ("Choose Symbols Folder…"));
  press ("Down Right");
  TL_UI_WAIT (tl_ui_shows (window, "workload.c:114"));
}

static void
test_symbols_folder (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *original = g_build_filename (sample, "ust", NULL);
  g_autofree char *sysroot = g_strconcat (sample, "-sysroot", NULL);
  g_autofree char *copy = tl_test_scratch_path ("moved");
  int status = -1;

  g_spawn_sync (NULL, (char *[]){ "cp", "-R", original, copy, NULL }, NULL, G_SPAWN_SEARCH_PATH,
                NULL, NULL, NULL, NULL, &status, NULL);
  g_assert_cmpint (status, ==, 0);

  TlWindow *window = tl_ui_open (copy);
  TlView *view = tl_ui_show_view (window, "functions");

  g_assert_false (tl_ui_shows (view, "handle_request"));
  tl_ui_click ("Choose Symbols Folder…");
  tl_ui_choose_file (sysroot);
  TL_UI_WAIT (tl_ui_shows (view, "handle_request"));
  g_assert_null (tl_ui_lookup ("Choose Symbols Folder…"));
}

/* Flame Graph */

static void
choose (const char *name, int index)
{
  gtk_combo_box_set_active (GTK_COMBO_BOX (tl_ui_find (name)), index);
  tl_ui_settle ();
}

static void
test_graph_layouts (void)
{
  TlWindow *window = open_story ();
  TlView *view = tl_ui_show_view (window, "flame-graph");

  assert_row (view, "first", "main:100 ");
  assert_row (view, "Depth 1", "write:20 parse:40 ");
  choose ("Grouping", 2);
  assert_row (view, "All threads", "main:140 ");
  press ("i");
  assert_row (view, "All threads", "lex:10 write:20 parse:30 main:80 ");
  assert_row (view, "Caller 1", "parse:10 main:20 main:30 ");

  press ("i r");
  select_range (window, 45, 75);
  assert_row (view, "Depth 1", "write:5 parse:15 ");
  tl_ui_click ("Reset");
  tl_ui_settle ();
  assert_row (view, "Depth 1", "write:20 parse:40 ");
}

static void
test_graph_boxes (void)
{
  TlWindow *window = open_story ();
  TlView *view = tl_ui_show_view (window, "flame-graph");
  g_autofree char *tooltip = read_tooltip (view, "Depth 1", 30 * US);

  tl_assert_holds (tooltip, "Calls: 2");
  tl_assert_holds (tooltip,
                   "Duration: 40.0 µs; mean 20.0 µs, min 10.0 µs, max 30.0 µs, deviation 14.1");
  tl_assert_holds (tooltip, "Self time: 30.0 µs; mean 15.0 µs");

  click (view, "Depth 1", 30 * US);
  g_assert_cmpint (tl_axis_get_visible (get_scene (view)->axis).begin, ==, 20 * US);
  g_assert_cmpint (tl_axis_get_visible (get_scene (view)->axis).end, ==, 60 * US);

  press ("bracketright");
  tl_ui_find ("Flame Chart Timeline");
  g_assert_cmpint (tl_axis_get_t1 (get_axis (window)), ==, 30 * US);
  g_assert_cmpint (tl_axis_get_t2 (get_axis (window)), ==, 60 * US);
  TL_UI_WAIT (tl_ui_shows (window, "first 1"));

  tl_ui_show_view (window, "flame-graph");
  press ("bracketleft");
  g_assert_cmpint (tl_axis_get_t1 (get_axis (window)), ==, 10 * US);
}

static void
test_graph_search_and_export (void)
{
  TlWindow *window = open_story ();
  TlView *view = tl_ui_show_view (window, "flame-graph");
  g_autofree char *path = tl_test_scratch_path ("graph.svg");
  g_autofree char *svg = NULL;

  /* lex is within parse, and so counts once: 40 of 140. */
  press ("n");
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

  choose ("Grouping", 2);

  TlTime middle = tl_axis_get_bounds (get_scene (view)->axis).end * 2 / 3;
  g_autofree char *status = read_tooltip (view, "Kernel state", middle);
  g_autofree char *box = read_tooltip (view, "All threads", middle);

  tl_assert_holds (status, "Waiting");
  tl_assert_holds (box, "CPU time");

  choose ("What the Graph Shows", 1);

  g_autofree char *wait =
      read_tooltip (view, "All threads", tl_axis_get_bounds (get_scene (view)->axis).end * 2 / 3);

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

  tl_assert_holds (tl_row_tree_get (get_scene (view)->rows, 0).name, tid);
}

/* Functions */

static void
test_report_and_tree (void)
{
  TlWindow *window = tl_ui_open_sample ();

  tl_ui_show_view (window, "functions");

  TlTable *report = tl_ui_find_table ("Report");
  TlTable *tree = tl_ui_find_table ("Call Tree");

  g_assert_cmpint (tl_ui_get_number (report, "handle_request", REPORT_COLUMN_CALLS), ==, 240);
  g_assert_cmpint (tl_ui_get_number (report, "search_index", REPORT_COLUMN_CALLS), ==, 600);
  tl_ui_click_row (report, "flush_journal");

  const TlTableRow *program = tl_table_get_rows (tree)->children->pdata[0];
  const TlTableRow *root = program->children->pdata[0];

  g_assert_cmpstr (root->cells[0].text, ==, "flush_journal");
  g_assert_cmpint (root->cells[TREE_COLUMN_CALLS].number, ==, 6);
  TL_UI_WAIT (tl_ui_shows (tree, "Backtraces"));
  TL_UI_WAIT (tl_ui_shows (tree, "← "));
}

static void
test_filters (void)
{
  TlWindow *window = open_story ();
  TlView *view = tl_ui_show_view (window, "functions");
  TlTable *report = tl_ui_find_table ("Report");

  press ("u");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Only these and their callees")), "parse");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Levels")), "many");
  tl_ui_click ("Apply");
  TL_UI_WAIT (tl_ui_shows (NULL, "--depth takes a number from 1 on, not “many”"));
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Levels")), "1");
  tl_ui_click ("Apply");
  tl_ui_settle ();

  TL_UI_WAIT (tl_ui_shows (view, "Filtered by -F parse -D 1"));
  g_assert_cmpuint (tl_table_row_count_children (tl_table_get_rows (report)), ==, 1);
  g_assert_cmpint (tl_ui_get_number (report, "parse", COLUMN_TOTAL), ==, 40 * US);
  assert_row (tl_ui_show_view (window, "flame-graph"), "first", "parse:40 ");
}

static void
compare_with_default (void)
{
  press ("c");
  tl_ui_click ("Compare");
  tl_ui_settle ();
}

static void
test_diff_of_selections (void)
{
  TlWindow *window = open_story ();

  tl_ui_show_view (window, "functions");
  select_range (window, 5, 25);
  compare_with_default ();
  select_range (window, 25, 65);

  TlTable *diff = tl_ui_find_table ("Difference");

  g_assert_cmpint (tl_ui_get_number (diff, "parse", DIFF_COLUMN_TOTAL_CHANGE), ==, 20 * US);
  choose ("How Differences Are Shown", 1);
  TL_UI_WAIT (tl_ui_shows (diff, "+200.0%"));

  g_autofree char *tooltip =
      read_tooltip (tl_ui_show_view (window, "flame-graph"), "Depth 1", 10 * US);

  tl_assert_holds (tooltip, "+20.0 µs (+200.0%), from 10.0 µs");
  g_assert_true (tl_ui_shows (window, "Red grew"));
  g_assert_null (tl_ui_lookup ("Grouping"));
}

static void
test_diff_of_traces (void)
{
  g_autofree char *base = tl_test_fixture_path ("uftrace/diff-base/data");
  g_autofree char *changed = tl_test_fixture_path ("uftrace/diff-new/data");
  TlWindow *window = tl_ui_open (base);

  tl_window_open (window, (const char *[]){ changed, NULL });
  tl_ui_wait_for_document (window);
  tl_ui_show_view (window, "functions");
  compare_with_default ();

  TlTable *diff = tl_ui_find_table ("Difference");

  g_assert_cmpint (tl_ui_get_number (diff, "save", DIFF_COLUMN_TOTAL_CHANGE), ==, 399359 - 8216);
  g_assert_cmpint (tl_ui_get_number (diff, "compare", DIFF_COLUMN_CALLS_CHANGE), ==, 3 - 12);
  g_assert_cmpint (tl_ui_get_number (diff, "slow_sort", DIFF_COLUMN_TOTAL_CHANGE), ==, -97232);
}

/* Replay */

static TlVirtualTable *
get_lines (TlView *view)
{
  return tl_ui_find_type (view, TL_TYPE_VIRTUAL_TABLE);
}

/* As they are copied, but without their durations and TIDs. */
static void
assert_lines (TlView *view, const char *expected)
{
  g_autoptr (GRegex) columns = g_regex_new ("^.*\\] \\| ", G_REGEX_MULTILINE, 0, NULL);

  gtk_widget_grab_focus (GTK_WIDGET (tl_virtual_table_get_tree (get_lines (view))));
  press ("<Control>a <Control>c");

  g_autofree char *copied = tl_ui_read_clipboard ();
  g_autofree char *text = g_regex_replace_literal (columns, copied, -1, 0, "", 0, NULL);

  g_assert_cmpstr (text, ==, expected);
}

static void
assert_answer (TlView *view, const char *name)
{
  g_autofree char *relative = g_build_filename ("uftrace/nested", name, NULL);
  g_autofree char *path = tl_test_fixture_path (relative);
  g_autoptr (GRegex) columns = g_regex_new ("^#.*\\n|^.*\\] \\| ", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *answer = NULL;

  g_assert_true (g_file_get_contents (path, &answer, NULL, NULL));

  g_autofree char *expected = g_regex_replace_literal (columns, answer, -1, 0, "", 0, NULL);

  tl_ui_settle ();
  assert_lines (view, expected);
}

static void
test_replay_options (void)
{
  g_autofree char *path = tl_test_fixture_path ("uftrace/nested/data");
  TlView *view = tl_ui_show_view (tl_ui_open (path), "replay");

  assert_answer (view, "replay.txt");
  tl_ui_click ("Merge");
  assert_answer (view, "replay-no-merge.txt");
  TL_UI_WAIT (tl_ui_shows (view, "Filtered by --no-merge"));

  press ("u");
  tl_ui_click ("In Replay, give every call two lines");
  tl_ui_click ("In Replay, do not repeat the name at an exit");
  tl_ui_click ("Apply");
  assert_answer (view, "replay-no-comment.txt");
  g_assert_true (tl_view_get_toggle (view, "merge"));
  g_assert_false (tl_view_get_toggle (view, "comments"));

  press ("o u");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Only these and their callees")), "heat");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Triggers")), "heat@backtrace");
  tl_ui_click ("Apply");
  assert_answer (view, "replay-backtrace.txt");
}

static void
test_replay_and_timeline (void)
{
  TlWindow *window = open_story ();
  TlView *view = tl_ui_show_view (window, "replay");

  select_range (window, 39, 39);
  press ("t");
  TL_UI_WAIT (tl_ui_shows (view, "Filtered by -T lex@backtrace"));
  TL_UI_WAIT (tl_ui_shows (view, "/* [ 1] parse */"));

  /* The entry of the second parse. */
  select_range (window, 25, 25);
  press ("bracketright");
  tl_ui_find ("Flame Chart Timeline");
  g_assert_cmpint (tl_axis_get_t1 (get_axis (window)), ==, 30 * US);
  g_assert_cmpint (tl_axis_get_t2 (get_axis (window)), ==, 60 * US);

  tl_ui_show_view (window, "replay");
  select_range (window, 65, 95);
  press ("r");
  assert_lines (view, "main() {\n  /* checkpoint */\n  write();\n} /* main */\n");
  g_assert_cmpint (tl_axis_get_t2 (get_axis (window)), ==, 95 * US);
}

static void
test_replay_keeps_place (void)
{
  const guint64 first = 1000, further = 2000;
  TlView *view = tl_ui_show_view (tl_ui_open_sample (), "replay");

  tl_virtual_table_scroll_to (get_lines (view), first);
  tl_view_set_toggle (view, "comments", FALSE);
  /* The refill begins. Its end comes through the main loop, and so after the scrolling. */
  TL_VIEW_GET_CLASS (view)->refresh (view, TL_CHANGE_MODEL);
  tl_virtual_table_scroll_to (get_lines (view), further);
  tl_ui_settle ();

  g_assert_false (tl_ui_shows (view, "/* "));
  g_assert_cmpuint (tl_virtual_table_get_visible (get_lines (view)).first, ==, further);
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
  tl_ui_add ("/functions/report-and-tree", test_report_and_tree);
  tl_ui_add ("/functions/symbols-folder", test_symbols_folder);
  tl_ui_add ("/functions/filters", test_filters);
  tl_ui_add ("/functions/diff-of-selections", test_diff_of_selections);
  tl_ui_add ("/functions/diff-of-traces", test_diff_of_traces);
  tl_ui_add ("/replay/options", test_replay_options);
  tl_ui_add ("/replay/and-timeline", test_replay_and_timeline);
  tl_ui_add ("/replay/keeps-place", test_replay_keeps_place);
  tl_ui_add ("/calls/busiest-threads-come-first", test_busiest_threads_come_first);
  return tl_ui_run ();
}
