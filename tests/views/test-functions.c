/* The Functions and Replay views. */
#include "support/tables.h"
#include "views/call-story.h"
#include "widgets/virtual-table.h"

enum
{
  COLUMN_TOTAL = 1,
  TREE_COLUMN_CALLS = 3,
  REPORT_COLUMN_CALLS = 4,
  DIFF_COLUMN_TOTAL_CHANGE = 4,
  DIFF_COLUMN_CALLS_CHANGE = 12,
};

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
  TlWindow *window = tl_story_open ();
  TlView *view = tl_ui_show_view (window, "functions");
  TlTable *report = tl_ui_find_table ("Report");

  tl_story_press ("u");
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
  tl_story_assert_row (tl_ui_show_view (window, "flame-graph"), "first", "parse:40 ");
}

static void
compare_with_default (void)
{
  tl_story_press ("c");
  tl_ui_click ("Compare");
  tl_ui_settle ();
}

static void
test_diff_of_selections (void)
{
  TlWindow *window = tl_story_open ();

  tl_ui_show_view (window, "functions");
  tl_story_select_range (window, 5, 25);
  compare_with_default ();
  tl_story_select_range (window, 25, 65);

  TlTable *diff = tl_ui_find_table ("Difference");

  g_assert_cmpint (tl_ui_get_number (diff, "parse", DIFF_COLUMN_TOTAL_CHANGE), ==, 20 * US);
  tl_story_choose ("How Differences Are Shown", 1);
  TL_UI_WAIT (tl_ui_shows (diff, "+200.0%"));

  g_autofree char *tooltip =
      tl_story_read_tooltip (tl_ui_show_view (window, "flame-graph"), "Depth 1", 10 * US);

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
  tl_story_press ("<Control>a <Control>c");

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

  tl_story_press ("u");
  tl_ui_click ("In Replay, give every call two lines");
  tl_ui_click ("In Replay, do not repeat the name at an exit");
  tl_ui_click ("Apply");
  assert_answer (view, "replay-no-comment.txt");
  g_assert_true (tl_view_get_toggle (view, "merge"));
  g_assert_false (tl_view_get_toggle (view, "comments"));

  tl_story_press ("o u");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Only these and their callees")), "heat");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Triggers")), "heat@backtrace");
  tl_ui_click ("Apply");
  assert_answer (view, "replay-backtrace.txt");
}

static void
test_replay_and_timeline (void)
{
  TlWindow *window = tl_story_open ();
  TlView *view = tl_ui_show_view (window, "replay");

  tl_story_select_range (window, 39, 39);
  tl_story_press ("t");
  TL_UI_WAIT (tl_ui_shows (view, "Filtered by -T lex@backtrace"));
  TL_UI_WAIT (tl_ui_shows (view, "/* [ 1] parse */"));

  /* The entry of the second parse. */
  tl_story_select_range (window, 25, 25);
  tl_story_press ("bracketright");
  tl_ui_find ("Flame Chart Timeline");
  g_assert_cmpint (tl_axis_get_t1 (tl_story_get_axis (window)), ==, 30 * US);
  g_assert_cmpint (tl_axis_get_t2 (tl_story_get_axis (window)), ==, 60 * US);

  tl_ui_show_view (window, "replay");
  tl_story_select_range (window, 65, 95);
  tl_story_press ("r");
  assert_lines (view, "main() {\n  /* checkpoint */\n  write();\n} /* main */\n");
  g_assert_cmpint (tl_axis_get_t2 (tl_story_get_axis (window)), ==, 95 * US);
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
  tl_ui_add ("/functions/report-and-tree", test_report_and_tree);
  tl_ui_add ("/functions/symbols-folder", test_symbols_folder);
  tl_ui_add ("/functions/filters", test_filters);
  tl_ui_add ("/functions/diff-of-selections", test_diff_of_selections);
  tl_ui_add ("/functions/diff-of-traces", test_diff_of_traces);
  tl_ui_add ("/replay/options", test_replay_options);
  tl_ui_add ("/replay/and-timeline", test_replay_and_timeline);
  tl_ui_add ("/replay/keeps-place", test_replay_keeps_place);
  return tl_ui_run ();
}
