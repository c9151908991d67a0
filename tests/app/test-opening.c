/* The ways to open a trace, and what the window says when that goes wrong. */
#include "support/ui.h"

#include <glib/gstdio.h>

static void
assert_title (TlWindow *window, const char *title)
{
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, title);
}

static guint64
count_events (TlDocument *document)
{
  return tl_model_get_n_events (tl_document_get_model (document));
}

static char *
copy_fixture (const char *name, const char *copy_name)
{
  g_autofree char *fixture = tl_test_fixture_path (name);
  char *copy = tl_test_scratch_path (copy_name);
  const char *argv[] = { "cp", "-R", "--no-preserve=mode", "-T", fixture, copy, NULL };
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return copy;
}

static void
test_sample_and_recent (void)
{
  TlWindow *window = tl_ui_new_window ();

  assert_title (window, "Tracelight");
  g_assert_null (tl_ui_lookup ("Recent"));

  tl_ui_click ("Try the Sample");
  g_assert_cmpuint (count_events (tl_ui_wait_for_document (window)), >, 0);
  assert_title (window, "server");
  TL_UI_WAIT (tl_ui_shows (window, " events in "));

  tl_ui_key ("<Control>w");
  assert_title (window, "Tracelight");
  tl_ui_click ("server");
  tl_ui_wait_for_document (window);
  assert_title (window, "server");

  tl_ui_key ("F9");
  tl_ui_click ("Close Trace");
  tl_ui_click ("Remove from the List");
  g_assert_null (tl_ui_lookup ("server"));
  g_assert_null (tl_window_get_page (window));
}

static void
test_dialogs (void)
{
  TlWindow *window = tl_ui_new_window ();
  g_autofree char *folder = tl_test_fixture_path ("oddities");
  g_autofree char *file = tl_test_scratch_path ("spans.json");

  tl_ui_key ("<Control>o");
  tl_ui_choose_file (folder);
  tl_ui_wait_for_document (window);
  assert_title (window, "oddities");

  g_file_set_contents (
      file, "[{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":5}]", -1, NULL);
  tl_ui_click ("Open a Trace");
  tl_ui_click ("File or Archive…");
  tl_ui_choose_file (file);
  g_assert_cmpuint (count_events (tl_ui_wait_for_document (window)), >, 0);
  assert_title (window, "spans.json");
}

static void
give_uri (GtkWidget *source, GdkDragContext *context, GtkSelectionData *data, guint info,
          guint time, char *uri)
{
  gtk_selection_data_set_uris (data, (char *[]){ uri, NULL });
}

static void
test_drop (void)
{
  const int size = 40;
  TlWindow *window = tl_ui_new_window ();
  g_autofree char *path = tl_test_fixture_path ("oddities");
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  GtkWidget *source = gtk_window_new (GTK_WINDOW_POPUP);

  gtk_window_set_default_size (GTK_WINDOW (source), size, size);
  gtk_drag_source_set (source, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets (source);
  g_signal_connect (source, "drag-data-get", G_CALLBACK (give_uri), uri);
  gtk_widget_show (source);
  tl_ui_flush ();

  tl_ui_move (source, 1, 1);
  tl_ui_press_button (GDK_BUTTON_PRIMARY);
  for (int step = 1; step <= 4; step++)
    tl_ui_move (source, step * size * 3, step * size * 3);
  tl_ui_release_button (GDK_BUTTON_PRIMARY);

  tl_ui_wait_for_document (window);
  assert_title (window, "oddities");
  gtk_widget_destroy (source);
}

static void
test_failure (void)
{
  TlWindow *window = tl_ui_new_window ();
  g_autofree char *path = tl_test_scratch_path ("<b>later");

  tl_window_open (window, (const char *[]){ path, NULL });
  tl_ui_find ("Cannot open <b>later");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (window, GTK_TYPE_INFO_BAR), path));
  TL_UI_WAIT (tl_ui_shows (window, "No such file"));

  g_free (copy_fixture ("oddities", "<b>later"));
  tl_ui_click ("Try Again");
  tl_ui_wait_for_document (window);
  g_assert_false (tl_ui_shows (window, "No such file"));
}

static void
test_ticks_and_times_do_not_mix (void)
{
  g_autofree char *ticks = tl_test_scratch_path ("ticks.txt");
  g_autofree char *times = tl_test_fixture_path ("oddities");

  g_file_set_contents (ticks, "a-1 [000] 300000000: e:\na-1 [000] 348000000: e:\n", -1, NULL);

  TlWindow *window = tl_ui_open (ticks);

  TL_UI_WAIT (tl_ui_shows (window, "2 events in 48.0 Mticks"));
  tl_window_open (window, (const char *[]){ times, NULL });
  TL_UI_WAIT (tl_ui_shows (window, "the open ones count ticks"));

  tl_ui_key ("<Alt>Page_Up");
  assert_title (window, "ticks.txt");
  tl_ui_key ("<Control>w");
  tl_ui_click ("Try Again");
  tl_ui_wait_for_document (window);
  TL_UI_WAIT (tl_ui_shows (window, " events in "));
  g_assert_false (tl_ui_shows (window, "ticks"));
}

static void
test_warnings_and_reload (void)
{
  g_autofree char *path = copy_fixture ("oddities", "damaged");
  g_autofree char *first = g_build_filename (path, "kernel", "kernel_0", NULL);
  g_autofree char *second = g_build_filename (path, "kernel", "kernel_1", NULL);

  g_assert_no_errno (truncate (first, 1000));
  g_assert_no_errno (truncate (second, 1000));

  TlWindow *window = tl_ui_open (path);
  TlDocument *document = tl_window_get_document (window);
  guint64 n_damaged = count_events (document);

  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (window, GTK_TYPE_INFO_BAR), "kernel_0"));
  tl_ui_click ("Show All");
  TL_UI_WAIT (tl_ui_shows (window, "kernel_1"));

  tl_document_set_filter (document, "tid == 1");
  g_free (copy_fixture ("oddities", "damaged"));
  tl_ui_key ("F5");
  document = tl_ui_wait_for_document (window);
  g_assert_cmpuint (count_events (document), >, n_damaged);
  g_assert_cmpstr (tl_document_get_filter (document), ==, "tid == 1");
  g_assert_null (tl_ui_lookup ("Show All"));
}

static void
test_file_shrinks_later (void)
{
  g_autofree char *path = copy_fixture ("oddities", "shrinking");
  g_autofree char *stream = g_build_filename (path, "kernel", "kernel_0", NULL);
  TlWindow *window = tl_ui_open (path);

  g_assert_false (tl_ui_shows (window, "kernel_0"));
  g_assert_no_errno (truncate (stream, 1000));

  /* It makes the event list read the files again. */
  tl_document_set_filter (tl_window_get_document (window), "tid == 1");
  TL_UI_WAIT (tl_ui_shows (tl_ui_find_type (window, GTK_TYPE_INFO_BAR), "kernel_0"));
}

/* Loading waits for whoever holds the model's lock. */
static void
pause_loading (TlWindow *window, TlModelLock **lock)
{
  if (tl_window_get_document (window) != NULL)
    *lock = tl_model_lock (tl_document_get_model (tl_window_get_document (window)));
}

static void
test_cancel (void)
{
  TlWindow *window = tl_ui_new_window ();
  TlModelLock *lock = NULL;
  gulong handler = g_signal_connect (window, "document-changed", G_CALLBACK (pause_loading), &lock);

  tl_ui_click ("Try the Sample");
  TL_UI_WAIT (g_atomic_pointer_get (&lock) != NULL);
  g_signal_handler_disconnect (window, handler);

  tl_ui_find ("Loading");
  TL_UI_WAIT (tl_ui_shows (window, "Reading events"));
  tl_ui_click ("Cancel");
  tl_model_unlock (lock);

  g_assert_false (tl_model_is_loaded (tl_document_get_model (tl_ui_wait_for_document (window))));
  TL_UI_WAIT (tl_ui_shows (window, "Reading was stopped"));
  g_assert_null (tl_ui_lookup ("Loading"));

  tl_ui_click ("Reload");
  g_assert_true (tl_model_is_loaded (tl_document_get_model (tl_ui_wait_for_document (window))));
}

int
main (int argc, char **argv)
{
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/opening/sample-and-recent", test_sample_and_recent);
  tl_ui_add ("/opening/dialogs", test_dialogs);
  tl_ui_add ("/opening/drop", test_drop);
  tl_ui_add ("/opening/failure", test_failure);
  tl_ui_add ("/opening/ticks-and-times-do-not-mix", test_ticks_and_times_do_not_mix);
  tl_ui_add ("/opening/file-shrinks-later", test_file_shrinks_later);
  tl_ui_add ("/opening/warnings-and-reload", test_warnings_and_reload);
  tl_ui_add ("/opening/cancel", test_cancel);
  return tl_ui_run ();
}
