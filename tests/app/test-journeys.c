/* What four kinds of user come to do, from the welcome page on, with the keyboard alone. Only file
 * dialogs are answered in another way. With $TL_SCREENSHOTS set, each step leaves a picture. */
#include "support/lttng.h"
#include "support/ui.h"

/* Waits until the screen says @text. */
static void
expect (const char *text)
{
  static guint n_steps;
  const char *folder = g_getenv ("TL_SCREENSHOTS");

  TL_UI_WAIT (tl_ui_shows (NULL, text));
  tl_ui_settle ();
  if (folder != NULL)
    {
      g_autofree char *path = g_strdup_printf ("%s/step-%02u.png", folder, ++n_steps);

      tl_ui_screenshot (path);
    }
}

static const char *
get_view_id (TlWindow *window)
{
  TlWorkspace *workspace = tl_trace_page_get_workspace (tl_window_get_page (window));

  return tl_view_get_info (tl_workspace_get_view (workspace))->id;
}

static void
step_to_view (TlWindow *window, const char *key, const char *id)
{
  TL_UI_WAIT (g_str_equal (get_view_id (window), id) || (tl_ui_key (key), FALSE));
  tl_ui_settle ();
}

static TlDocument *
open_fixture (TlWindow *window, const char *name)
{
  g_autofree char *path = tl_test_fixture_path (name);

  tl_ui_key ("<Control>o");
  tl_ui_choose_file (path);
  return tl_ui_wait_for_document (window);
}

static void
test_newcomer (void)
{
  TlWindow *window = tl_ui_new_window ();

  expect ("Try the Sample");
  tl_ui_key ("Right Right Right Return");
  tl_ui_wait_for_document (window);
  tl_ui_key ("y");
  expect ("Lock convoy");

  tl_ui_key ("Return");
  expect ("Asleep on a timer");
  g_assert_nonnull (tl_ui_lookup ("Critical Path Timeline"));
  g_assert_false (tl_ui_shows (window, "No thread is selected"));

  step_to_view (window, "<Control>Page_Down", "control-flow");
  tl_ui_key ("k");
  expect ("worker-2 (TID 169");
}

static void
fill_in (const char *mnemonic, const char *text)
{
  tl_ui_key (mnemonic);
  tl_ui_key ("<Control>a");
  tl_ui_type (text);
}

/* From the menu of the control tree's selected node. */
static void
command (const char *mnemonic)
{
  TL_UI_WAIT (tl_ui_lookup ("Cancel") == NULL);
  tl_ui_key ("Menu");
  tl_ui_key (mnemonic);
}

static gboolean
is_selected (const char *title)
{
  GtkTreeView *tree = GTK_TREE_VIEW (tl_ui_find ("Hosts and sessions"));
  g_autoptr (GtkTreePath) path = NULL;
  g_autofree char *text = NULL;
  GtkTreeIter row;

  gtk_tree_view_get_cursor (tree, &path, NULL);
  gtk_tree_model_get_iter (gtk_tree_view_get_model (tree), &row, path);
  gtk_tree_model_get (gtk_tree_view_get_model (tree), &row, gtk_tree_view_get_search_column (tree),
                      &text, -1);
  return g_str_equal (text, title);
}

static void
add_host (TlParams *host)
{
  command ("h");
  fill_in ("<Alt>a", tl_params_get (host, "address"));
  fill_in ("<Alt>n", "board");
  tl_ui_key ("<Alt>m");
  fill_in ("<Alt>p", tl_params_get (host, "port"));
  fill_in ("<Alt>o", tl_params_get (host, "ssh_config"));
  fill_in ("<Alt>t", tl_params_get (host, "timeout"));
  expect ("ssh configuration");
  tl_ui_key ("Return");
  expect ("Sessions");
  g_assert_true (is_selected ("board"));
}

static void
start_flight_recorder (void)
{
  command ("n");
  fill_in ("<Alt>n", "flight");
  tl_ui_key ("Tab Down");
  expect ("Keeps the latest events in memory");
  tl_ui_key ("<Alt>r");
  expect ("Snapshot path");

  command ("e");
  tl_ui_key ("<Alt>w End");
  fill_in ("<Alt>n", "lttng_ust_tracef:*");
  expect ("Which");
  tl_ui_key ("Return");
  TL_UI_WAIT (!tl_ui_shows (NULL, "Which"));
  expect ("lttng_ust_tracef:*");

  command ("s");
  expect ("Active");
}

static guint64
count_emitted (TlWindow *window)
{
  TlModel *model = tl_document_get_model (tl_ui_wait_for_document (window));

  return tl_test_count_emitted (tl_model_get_traceset (model));
}

static void
test_embedded_engineer (void)
{
  const guint n_snapshots = 3, n_events = 5;
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  TlWindow *window = tl_ui_new_window ();

  tl_test_daemon_start ();
  tl_ui_key ("F6");
  add_host (host);
  start_flight_recorder ();

  for (guint i = 1; i <= n_snapshots; i++)
    {
      g_autofree char *name = g_strdup_printf ("Snapshot %u", i);

      tl_test_emit (n_events);
      command ("r");
      expect (name);
    }

  for (guint i = 1; i <= n_snapshots; i++)
    {
      g_autofree char *name = g_strdup_printf ("Snapshot %u", i);

      TL_UI_WAIT (is_selected (name) || (tl_ui_key ("Down"), FALSE));
      tl_ui_key ("Return");
      TL_UI_WAIT (count_emitted (window) == (guint64) i * n_events);
    }

  tl_ui_key ("<Alt>Page_Up");
  TL_UI_WAIT (count_emitted (window) == (guint64) 2 * n_events);
  tl_ui_close (window);
}

static void
test_kernel_engineer (void)
{
  g_autofree char *path = tl_test_scratch_path ("report.png");
  TlWindow *window = tl_ui_new_window ();
  TlDocument *document = open_fixture (window, "lost-events");

  expect ("56,713 events were lost");
  step_to_view (window, "<Control>Page_Down", "latency");
  tl_ui_tab_to ("Kind of Latency");
  tl_ui_key ("Down");
  tl_ui_settle ();
  tl_ui_tab_to ("Longest cases");
  tl_ui_key ("Down Home");
  expect ("Wait for a CPU");
  tl_ui_key ("Return");
  g_assert_cmpstr (get_view_id (window), ==, "control-flow");

  TlThreadId victim = tl_document_get_thread (document);

  tl_ui_key ("<Control>b");
  tl_ui_type ("The worst wait");
  expect ("A note on");
  tl_ui_key ("Return");
  g_assert_cmpuint (tl_document_get_bookmarks (document)->len, ==, 1);

  tl_ui_key ("bracketleft");
  g_assert_cmpuint (tl_document_get_thread (document), !=, victim);

  tl_ui_key ("<Control>e");
  tl_ui_choose_file (path);
  expect ("Saved ");
  g_assert_nonnull (gdk_pixbuf_get_file_info (path, NULL, NULL));
}

static void
test_developer (void)
{
  TlWindow *window = tl_ui_new_window ();

  open_fixture (window, "uftrace/diff-base/data");
  open_fixture (window, "uftrace/diff-new/data");
  step_to_view (window, "<Control>Page_Down", "functions");
  tl_ui_key ("c");
  expect ("diff-base/data");
  tl_ui_key ("<Alt>o");
  expect ("+391 µs");

  tl_ui_key ("<Control>Page_Up c <Alt>o");
  expect ("diff-base/data");
  tl_ui_key ("<Control>backslash");
  expect ("41 events");
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/journeys/newcomer", test_newcomer);
  tl_ui_add ("/journeys/embedded-engineer", test_embedded_engineer);
  tl_ui_add ("/journeys/kernel-engineer", test_kernel_engineer);
  tl_ui_add ("/journeys/developer", test_developer);
  return tl_test_lttng_run ();
}
