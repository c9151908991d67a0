/* The Events view and the search box, through the real window. */
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "support/cli.h"
#include "support/tables.h"
#include "support/ui.h"
#include "views/base/event-search.h"
#include "views/events/cursor.h"
#include "widgets/virtual-table.h"

#define N_EVENTS 67039
#define WORKER_SWITCHES "name == \"sched_switch\" && fields.next_comm ~ \"^worker-\""
#define FIRST_WORKER_SWITCH G_GINT64_CONSTANT (1798199011412740305)

static TlDocument *document;
static TlAxis *axis;
static TlView *view;
static TlVirtualTable *table;

static void
settle (void)
{
  tl_ui_flush ();
  TL_UI_WAIT (!tl_event_search_is_running (tl_event_search_get (document)) &&
              !tl_event_cursor_is_moving (tl_event_cursor_get (document)));
  tl_ui_settle ();
}

static void
show_events (TlWindow *window)
{
  document = tl_window_get_document (window);
  axis = tl_document_get_axis (document);
  view = tl_ui_show_view (window, "events");
  table = tl_ui_find_type (view, TL_TYPE_VIRTUAL_TABLE);
  TL_UI_WAIT (tl_virtual_table_get_visible (table).count > 2);
  settle ();
}

static void
press (const char *keys)
{
  tl_ui_key (keys);
  settle ();
}

static GtkEntry *
get_entry (void)
{
  return GTK_ENTRY (tl_ui_find ("Search"));
}

static void
search (const char *text)
{
  tl_ui_key ("<Control>f");
  gtk_entry_set_text (get_entry (), text);
  press ("Return");
}

static void
click_row (guint index, guint button)
{
  GtkTreeView *tree = tl_virtual_table_get_tree (table);
  g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices ((int) index, -1);
  GdkRectangle area;

  gtk_tree_view_get_cell_area (tree, path, gtk_tree_view_get_column (tree, 0), &area);
  gtk_tree_view_convert_bin_window_to_widget_coords (tree, area.x, area.y, &area.x, &area.y);
  tl_ui_click_at (tree, area.x + area.width / 2, area.y + area.height / 2, button);
  settle ();
}

static void
assert_selection (guint64 first, guint64 count)
{
  g_assert_cmpuint (tl_virtual_table_get_selection (table).first, ==, first);
  g_assert_cmpuint (tl_virtual_table_get_selection (table).count, ==, count);
}

static void
assert_shows_t1 (void)
{
  g_autofree char *time = tl_axis_format_time (axis, tl_axis_get_t1 (axis));

  TL_UI_WAIT (tl_ui_shows (table, time));
}

static void
test_browse (void)
{
  show_events (tl_ui_open_sample ());
  TL_UI_WAIT (tl_ui_shows (view, "67,039 events"));

  click_row (1, GDK_BUTTON_PRIMARY);
  assert_selection (1, 1);
  assert_shows_t1 ();

  press ("End");
  assert_selection (N_EVENTS - 1, 1);
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, tl_model_get_range (tl_view_get_model (view)).end);
  assert_shows_t1 ();

  press ("Up <Shift>Up <Shift>Up");
  assert_selection (N_EVENTS - 4, 3);
  g_assert_cmpint (tl_axis_get_t2 (axis), <, tl_axis_get_t1 (axis));

  press ("Home");
  tl_ui_scroll (table, 50, 50, 2);
  g_assert_cmpuint (tl_virtual_table_get_visible (table).first, ==, 6);
}

static void
fill_with_number (GtkListStore *store, GtkTreeIter *iter, guint64 row, gpointer data)
{
  g_autofree char *text = g_strdup_printf ("row %" G_GUINT64_FORMAT, row);

  gtk_list_store_set (store, iter, 0, text, -1);
}

static void
show_numbers (TlVirtualTable *numbers)
{
  tl_virtual_table_show_rows (numbers, tl_virtual_table_get_visible (numbers), fill_with_number,
                              NULL);
}

static void
test_billions_of_rows (void)
{
  GtkWidget *window = gtk_window_new (GTK_WINDOW_TOPLEVEL);
  GtkTreeViewColumn *column = gtk_tree_view_column_new_with_attributes (
      "Row", gtk_cell_renderer_text_new (), "text", 0, NULL);

  table = tl_virtual_table_new (gtk_list_store_new (1, G_TYPE_STRING));
  gtk_tree_view_column_set_sizing (column, GTK_TREE_VIEW_COLUMN_FIXED);
  gtk_tree_view_append_column (tl_virtual_table_get_tree (table), column);
  g_signal_connect (table, "scrolled", G_CALLBACK (show_numbers), NULL);
  tl_virtual_table_set_n_rows (table, G_GUINT64_CONSTANT (5000000000));
  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (table));
  gtk_window_set_default_size (GTK_WINDOW (window), 200, 200);
  gtk_widget_show_all (window);
  TL_UI_WAIT (tl_ui_shows (table, "row 2"));

  tl_ui_key ("End Up");
  assert_selection (G_GUINT64_CONSTANT (4999999998), 1);
  TL_UI_WAIT (tl_ui_shows (table, "row 4999999999"));
  gtk_widget_destroy (window);
}

static void
test_follows_timelines (void)
{
  show_events (tl_ui_open_sample ());

  tl_axis_select (axis, FIRST_WORKER_SWITCH - 1, FIRST_WORKER_SWITCH - 1);
  settle ();
  TL_UI_WAIT (tl_ui_shows (table, "next_comm=\"worker-1\""));
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, FIRST_WORKER_SWITCH - 1);

  guint64 row = tl_virtual_table_get_focus (table);

  tl_axis_select (axis, FIRST_WORKER_SWITCH, tl_axis_get_bounds (axis).begin);
  settle ();
  assert_selection (0, row + 1);
}

static void
test_search (void)
{
  show_events (tl_ui_open_sample ());
  search (WORKER_SWITCHES);
  TL_UI_WAIT (tl_ui_shows (view, "299 of 67,039 events match"));
  g_assert_cmpstr (tl_document_get_filter (document), ==, WORKER_SWITCHES);

  press ("Return");
  g_assert_cmpint (tl_axis_get_t1 (axis), ==, FIRST_WORKER_SWITCH);
  g_assert_cmpstr (tl_document_get_details (document)->title, ==, "sched_switch");
  press ("<Control>g F3");
  assert_selection (2, 1);
  press ("<Shift>Return <Shift>F3 <Control><Shift>g");
  assert_selection (298, 1);
  assert_shows_t1 ();

  /* Among all the events, the same one stays selected. */
  tl_ui_click ("Only Matches");
  settle ();
  assert_selection (tl_event_cursor_get_ordinal (tl_event_cursor_get (document)), 1);
  assert_shows_t1 ();

  press ("<Control>f Escape");
  g_assert_cmpstr (tl_document_get_filter (document), ==, "");
  TL_UI_WAIT (tl_ui_shows (view, "67,039 events"));
}

static void
test_stop (void)
{
  show_events (tl_ui_open_sample ());
  tl_document_set_filter (document, "no-such-word");
  tl_event_search_stop (tl_event_search_get (document));
  settle ();
  press ("<Control>f Return");
  TL_UI_WAIT (tl_ui_shows (view, "0 of 67,039 events match"));
  TL_UI_WAIT (tl_ui_shows (view, "No event matches"));
}

static void
test_mistakes (void)
{
  show_events (tl_ui_open_sample ());
  search ("cpu == <b>");
  TL_UI_WAIT (tl_ui_shows (NULL, "Column 8: Expected a value, not “<”"));
  g_assert_cmpstr (tl_document_get_filter (document), ==, "");

  search ("name == sched_swich");
  TL_UI_WAIT (tl_ui_shows (NULL, "Column 9: No event is called “sched_swich”"));
}

static void
test_completion (void)
{
  show_events (tl_ui_open_sample ());
  tl_ui_key ("<Control>f");
  tl_ui_type ("name == sched_sw");
  tl_ui_key ("Tab");
  tl_ui_type (" && next_");
  tl_ui_key ("Down Return");
  tl_ui_type (" ~ worker- && co");
  tl_ui_click ("comm");
  g_assert_cmpstr (gtk_entry_get_text (get_entry ()), ==,
                   "name == \"sched_switch\" && fields.next_comm ~ worker- && comm");
  g_assert_null (tl_ui_lookup ("Completions"));
  tl_ui_type (" == w");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find ("Completions"), "\"worker-2\""));
}

static void
test_thread_steps (void)
{
  TlTarget target = tl_target ("events");

  show_events (tl_ui_open_sample ());
  target.text = "comm == \"worker-0\"";
  tl_document_reveal (document, &target);
  settle ();
  g_assert_cmpstr (gtk_entry_get_text (get_entry ()), ==, target.text);

  click_row (1, GDK_BUTTON_PRIMARY);
  for (guint i = 0; i < 3; i++)
    tl_event_cursor_step_thread (tl_event_cursor_get (document), tl_document_get_thread (document),
                                 i < 2 ? TL_FORWARD : TL_BACKWARD);
  settle ();
  assert_selection (2, 1);

  click_row (0, GDK_BUTTON_SECONDARY);
  tl_ui_click ("Leave Out This Type");
  g_assert_true (
      g_str_has_prefix (tl_document_get_filter (document), "comm == \"worker-0\" && name != "));
}

static void
assert_exports (const char *command, const char *name, const char *expected)
{
  g_autofree char *path = tl_test_scratch_path (name);
  g_autofree char *text = NULL;

  tl_ui_click ("Events Commands");
  tl_ui_click (command);
  tl_ui_choose_file (path);
  TL_UI_WAIT (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

/* The names in this trace look like markup and a formula, and hold a tab and stray bytes. */
static void
test_copy_and_export (void)
{
  const char *filter = "name == sched_process_exit && tid >= 300 && tid <= 304";
  g_autofree char *path = tl_test_fixture_path ("oddities");
  g_autofree char *csv =
      tl_test_cli_output ("events", "--format=csv", "--filter", filter, path, NULL);
  g_autofree char *two = tl_test_cli_output ("events", "--limit=2", "--filter", filter, path, NULL);

  show_events (tl_ui_open (path));
  search (filter);
  TL_UI_WAIT (tl_ui_shows (table, "<b>&amp; (300)"));
  g_assert_nonnull (strstr (csv, "\"'=1+1,\"\"x\"\"\""));

  click_row (0, GDK_BUTTON_PRIMARY);
  press ("<Shift>Down <Control>c");

  g_autofree char *copied = tl_ui_read_clipboard ();

  g_assert_cmpstr (copied, ==, two);
  assert_exports ("Export the Selection as Text…", "two.txt", two);
  assert_exports ("Export All Matches as CSV…", "all.csv", csv);
}

/* The table is in sight before loading ends, which is when the covered range becomes known. */
static void
test_opens_where_covered (void)
{
  g_autofree char *path = tl_test_fixture_path ("snapshots");
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_NO_CACHE);
  g_autoptr (TlDocument) snapshot = tl_document_new ("snapshot", model);
  GtkWidget *window = gtk_window_new (GTK_WINDOW_TOPLEVEL);
  const TlViewInfo *const *info = tl_view_list ();

  while (!g_str_equal ((*info)->id, "events"))
    info++;

  view = tl_view_new (*info, snapshot);
  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (view));
  gtk_window_set_default_size (GTK_WINDOW (window), 600, 200);
  gtk_widget_show (window);
  tl_ui_settle ();
  tl_document_load (snapshot);
  TL_UI_WAIT (!tl_document_is_loading (snapshot));
  tl_ui_settle ();

  TlRange covered = tl_axis_get_visible (tl_document_get_axis (snapshot));
  guint64 first_covered = tl_model_count_events_before (model, covered.begin);
  TlRowSpan rows = tl_virtual_table_get_visible (tl_ui_find_type (view, TL_TYPE_VIRTUAL_TABLE));

  g_assert_cmpuint (first_covered, >, rows.count);
  g_assert_true (tl_row_span_contains (rows, first_covered));
  gtk_widget_destroy (window);
}

static void
test_field_columns (void)
{
  TlWindow *window = tl_ui_open_sample ();
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "columns.csv", NULL);
  g_autofree char *csv = NULL;

  show_events (window);
  search (WORKER_SWITCHES);
  tl_ui_click_at (gtk_tree_view_column_get_button (
                      gtk_tree_view_get_column (tl_virtual_table_get_tree (table), 0)),
                  10, 10, GDK_BUTTON_SECONDARY);
  tl_ui_click ("next_comm");
  click_row (0, GDK_BUTTON_SECONDARY);
  tl_ui_click ("Show a Field as a Column…");
  tl_ui_click ("Other Field…");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Field")), "next_prio");
  tl_ui_click ("Choose");

  /* Typing a field that is shown already leaves it shown. */
  click_row (0, GDK_BUTTON_SECONDARY);
  tl_ui_click ("Show a Field as a Column…");
  tl_ui_click ("Other Field…");
  gtk_entry_set_text (GTK_ENTRY (tl_ui_find ("Field")), "next_comm");
  tl_ui_click ("Choose");
  tl_ui_close (window);

  show_events (tl_ui_open_sample ());
  g_assert_cmpstrv (tl_document_get_state (document, "events.columns"),
                    ((const char *[]){ "fields.next_comm", "fields.next_prio", NULL }));
  g_assert_nonnull (tl_ui_find ("next_comm"));
  g_mkdir_with_parents (g_get_user_cache_dir (), 0700);
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                  "export-matches-csv", NULL);
  tl_ui_choose_file (path);
  TL_UI_WAIT (g_file_get_contents (path, &csv, NULL, NULL));
  g_assert_true (
      g_regex_match_simple (",fields.next_comm,fields.next_prio\n.*,worker-.,20\n", csv, 0, 0));

  click_row (0, GDK_BUTTON_SECONDARY);
  tl_ui_click ("Show a Field as a Column…");
  tl_ui_click ("next_comm");
  g_assert_cmpstrv (tl_document_get_state (document, "events.columns"),
                    ((const char *[]){ "fields.next_prio", NULL }));
}

static void
test_groups (void)
{
  show_events (tl_ui_open_sample ());
  search (WORKER_SWITCHES);
  tl_ui_click ("Group By…");
  tl_ui_click ("next_comm");
  tl_ui_click ("Sum Of…");
  tl_ui_click ("next_prio");
  settle ();

  TlTable *groups = tl_ui_find_table ("Groups");
  guint n_groups = tl_table_row_count_children (tl_table_get_rows (groups));
  gint64 count = tl_ui_get_number (groups, "worker-1", 1);

  g_assert_cmpfloat (tl_ui_find_row (groups, "worker-1")->cells[2].real, ==, 20.0 * count);
  tl_ui_click_row (groups, "worker-1");
  settle ();
  g_assert_cmpstr (tl_document_get_filter (document), ==,
                   WORKER_SWITCHES " && fields.next_comm == \"worker-1\"");
  g_assert_cmpint (
      tl_event_list_get_n_rows (tl_event_search_get_matches (tl_event_search_get (document))), ==,
      count);
  g_assert_cmpuint (tl_table_row_count_children (tl_table_get_rows (groups)), ==, n_groups);

  search ("name == sched_waking");
  g_assert_cmpuint (tl_table_row_count_children (tl_table_get_rows (groups)), ==, 1);
  g_assert_nonnull (tl_ui_find_row (groups, "(without the field)"));
  tl_ui_click ("Stop Grouping");
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (groups)));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/events/browse", test_browse);
  tl_ui_add ("/events/billions-of-rows", test_billions_of_rows);
  tl_ui_add ("/events/follows-timelines", test_follows_timelines);
  tl_ui_add ("/events/opens-where-covered", test_opens_where_covered);
  tl_ui_add ("/events/search", test_search);
  tl_ui_add ("/events/stop", test_stop);
  tl_ui_add ("/events/mistakes", test_mistakes);
  tl_ui_add ("/events/completion", test_completion);
  tl_ui_add ("/events/thread-steps", test_thread_steps);
  tl_ui_add ("/events/copy-and-export", test_copy_and_export);
  tl_ui_add ("/events/field-columns", test_field_columns);
  tl_ui_add ("/events/groups", test_groups);
  return tl_ui_run ();
}
