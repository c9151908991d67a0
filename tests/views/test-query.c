/* The Query view, in the real window. */
#include "support/ui.h"
#include "views/query/editor.h"
#include "views/query/library.h"
#include "views/timeline/widget/timeline-view.h"

#include <glib/gstdio.h>

static TlView *
open_view (TlWindow **window)
{
  *window = tl_ui_open_sample ();
  return tl_ui_show_view (*window, "query");
}

static TlSqlEditor *
set_text (TlView *view, const char *text)
{
  TlSqlEditor *editor = tl_ui_find_type (view, TL_TYPE_SQL_EDITOR);

  tl_sql_editor_set_text (editor, text);
  gtk_widget_grab_focus (GTK_WIDGET (editor));
  return editor;
}

static void
run (TlView *view, const char *text)
{
  set_text (view, text);
  tl_ui_key ("<Control>Return");
  tl_ui_settle ();
}

static void
click_cell (const char *tree_name, int row, int column)
{
  GtkTreeView *tree = GTK_TREE_VIEW (tl_ui_find (tree_name));
  g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices (row, -1);
  GdkRectangle cell;

  gtk_tree_view_get_cell_area (tree, path, gtk_tree_view_get_column (tree, column), &cell);
  gtk_tree_view_convert_bin_window_to_widget_coords (tree, cell.x, cell.y, &cell.x, &cell.y);
  tl_ui_click_at (tree, cell.x + cell.width / 2, cell.y + cell.height / 2, GDK_BUTTON_PRIMARY);
  tl_ui_settle ();
}

static void
test_editing (void)
{
  TlWindow *window;
  TlView *view = open_view (&window);

  run (view, "SELECT 1,\n  nope FROM events");
  g_assert_true (tl_ui_shows (view, "At line 2, column 3: no such column: nope"));

  TlSqlEditor *editor = set_text (view, "SELECT count(*) FROM ");

  tl_ui_type ("sched_sw");
  TL_UI_WAIT (tl_ui_shows (NULL, "sched_switch"));
  tl_ui_key ("Return");

  g_autofree char *text = tl_sql_editor_dup_text (editor);

  g_assert_cmpstr (text, ==, "SELECT count(*) FROM sched_switch");
}

static void
test_links (void)
{
  TlWindow *window;
  TlView *view = open_view (&window);
  TlDocument *document = tl_window_get_document (window);

  run (view, "SELECT thread, start_ns, duration_ns FROM syscalls WHERE name = 'pwrite64' "
             "ORDER BY duration_ns DESC");
  g_assert_true (tl_ui_shows (view, "240 rows"));
  g_assert_true (tl_ui_shows (view, "8.43 ms"));
  click_cell ("Result", 0, 1);
  g_assert_cmpint (tl_range_length (tl_axis_get_selection (tl_document_get_axis (document))), ==,
                   8427320);
  g_assert_cmpuint (tl_document_get_thread (document), !=, TL_THREAD_NONE);
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (view)));
}

static void
test_cancel (void)
{
  TlWindow *window;
  TlView *view = open_view (&window);

  set_text (view, "SELECT count(*) FROM events a, events b, events c");
  tl_ui_key ("<Control>Return");
  tl_ui_click ("Cancel");
  tl_ui_settle ();
  g_assert_true (tl_ui_shows (view, "No result"));
}

static gboolean
has_pinned_row (TlRowTree *rows, const char *name, TlRowKind kind)
{
  for (int i = 0; i < tl_row_tree_get_n_pinned (rows); i++)
    {
      TlRow row = tl_row_tree_get (rows, i);

      if (g_str_equal (row.name, name) && row.style != NULL && row.style->kind == kind)
        return TRUE;
    }
  return FALSE;
}

static void
test_timeline (void)
{
  TlWindow *window;
  TlView *view = open_view (&window);

  run (view, "SELECT name, start_ns, duration_ns FROM syscalls WHERE name = 'pwrite64'");
  tl_ui_click ("Add as Row");
  run (tl_ui_show_view (window, "query"),
       "SELECT end_ns, ret AS bytes FROM syscalls WHERE name = 'pwrite64'");
  g_assert_false (gtk_widget_is_sensitive (tl_ui_find ("Add as Row")));
  tl_ui_click ("Add as Counter");

  TlTimelineView *timeline = TL_TIMELINE_VIEW (tl_ui_show_view (window, "control-flow"));
  TlRowTree *rows = tl_timeline_view_get_scene (timeline)->rows;

  TL_UI_WAIT (has_pinned_row (rows, "Query 1", TL_ROW_STATES));
  TL_UI_WAIT (has_pinned_row (rows, "bytes", TL_ROW_COUNTER));
  tl_ui_flush ();

  /* The trace's notes bring them back. */
  tl_ui_close (window);
  timeline = TL_TIMELINE_VIEW (tl_ui_show_view (tl_ui_open_sample (), "control-flow"));
  rows = tl_timeline_view_get_scene (timeline)->rows;
  TL_UI_WAIT (has_pinned_row (rows, "Query 1", TL_ROW_STATES));
  TL_UI_WAIT (has_pinned_row (rows, "bytes", TL_ROW_COUNTER));
}

static char *
write_library (const char *content)
{
  g_autofree char *folder = g_build_filename (g_get_user_config_dir (), "tracelight", NULL);
  char *path = g_build_filename (folder, "queries.ini", NULL);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
  return path;
}

static void
test_saved (void)
{
  g_autofree char *fixture = tl_test_fixture_path ("queries-v1.ini");
  g_autofree char *content = NULL;

  g_assert_true (g_file_get_contents (fixture, &content, NULL, NULL));

  g_autofree char *path = write_library (content);
  TlWindow *window;
  TlView *view = open_view (&window);

  g_assert_true (tl_ui_shows (view, "from the history"));
  click_cell ("List of queries", 1, 0);
  g_assert_true (tl_ui_shows (tl_ui_find ("Result"), "240"));

  run (view, "SELECT 7");
  tl_ui_click ("Save…");
  gtk_widget_grab_focus (tl_ui_find ("Name of the query"));
  tl_ui_type ("Seven");
  tl_ui_key ("Return");

  g_autoptr (GArray) stored = tl_query_library_read (NULL);

  g_assert_cmpuint (stored->len, ==, 4);
  g_assert_cmpstr (g_array_index (stored, TlStoredQuery, 0).name, ==, "Seven");
  g_assert_cmpstr (g_array_index (stored, TlStoredQuery, 1).text, ==, "SELECT 7");
  g_unlink (path);
}

static void
test_later_version (void)
{
  static const char later[] = "[Tracelight]\nversion=2\n";
  g_autofree char *path = write_library (later);
  g_autofree char *content = NULL;

  g_assert_false (tl_query_library_add ("Name", "SELECT 1", NULL));
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, later);
  g_unlink (path);
}

static void
test_export (void)
{
  g_autofree char *path = tl_test_scratch_path ("rows.csv");
  g_autofree char *content = NULL;
  TlWindow *window;

  run (open_view (&window), "SELECT 'a,b' AS name, NULL AS n, 18446744073709551615 AS huge");
  tl_ui_click ("Export as CSV…");
  tl_ui_choose_file (path);
  TL_UI_WAIT (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "name,n,huge\n\"a,b\",,18446744073709551615\n");
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/query-view/editing", test_editing);
  tl_ui_add ("/query-view/links", test_links);
  tl_ui_add ("/query-view/cancel", test_cancel);
  tl_ui_add ("/query-view/timeline", test_timeline);
  tl_ui_add ("/query-view/saved", test_saved);
  tl_ui_add ("/query-view/later-version", test_later_version);
  tl_ui_add ("/query-view/export", test_export);
  return tl_ui_run ();
}
