/* What becomes of recordings, and what the window says when a daemon dies: a real window on a real
 * daemon. */
#include "control-driver.h"
#include "control/lttng/operations.h"

static void
create_flight_recorder (const char *name, gboolean is_started)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autofree char *folder = tl_test_scratch_path (name);
  g_autoptr (TlParams) params =
      tl_params_new ("session", name, "mode", "snapshot", "folder", folder, "domain", "userspace",
                     "events", PROVIDER, NULL);

  tl_test_daemon_start ();
  g_assert_true (tl_create_session (client, params, NULL, NULL));
  g_assert_true (tl_enable_events (client, params, NULL, NULL));
  g_assert_true (!is_started || tl_start_session (client, params, NULL, NULL));
}

static gboolean
has_title (TlWindow *window, const char *pattern)
{
  GtkWidget *bar = gtk_window_get_titlebar (GTK_WINDOW (window));

  return g_pattern_match_simple (pattern, gtk_header_bar_get_title (GTK_HEADER_BAR (bar)));
}

static void
destroy_session (const char *name)
{
  click_row (name, GDK_BUTTON_PRIMARY);
  press ("Destroy");
  tl_ui_find ("Record a last snapshot first");
  press ("Destroy");
  TL_UI_WAIT (!has_row (name));
}

static void
test_life_of_a_snapshot (void)
{
  create_flight_recorder ("flight", TRUE);
  create_flight_recorder ("unused", FALSE);
  tl_test_emit (3);

  TlWindow *window = open_connected ();

  click_row ("flight", GDK_BUTTON_PRIMARY);
  press ("Record Snapshot");
  open_row ("Snapshot 1");
  tl_ui_wait_for_document (window);
  g_assert_true (has_title (window, "*-flight-snapshot-1-20*"));

  click_row ("Snapshot 1", GDK_BUTTON_SECONDARY);
  press ("Rename…");
  answer ("new_label", "<b>slow");
  press ("Rename");
  TL_UI_WAIT (has_row ("<b>slow") && has_title (window, "*-flight-<b>slow-1-20*"));

  click_row ("<b>slow", GDK_BUTTON_SECONDARY);
  press ("Save a Copy…");
  answer ("copy_folder", "~/kept");
  press ("Save");
  TL_UI_WAIT (tl_ui_shows (window, "The copy is in"));

  g_assert_null (tl_ui_lookup ("Destroy"));
  press ("Delete");
  TL_UI_WAIT (tl_ui_shows (NULL, "cannot be undone"));
  press ("Delete");
  TL_UI_WAIT (!has_row ("<b>slow") && tl_window_get_page (window) == NULL);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 2);

  g_autofree char *kept = tl_test_scratch_path ("kept");

  g_assert_cmpuint (tl_test_count_events (kept, TL_TEST_EVENT), ==, 3);

  tl_test_emit (2);
  destroy_session ("unused");
  destroy_session ("flight");
  tl_ui_close (window);

  window = tl_ui_new_window ();
  open_row ("flight: Snapshot 2");
  g_assert_cmpuint (tl_test_count_emitted (tl_model_get_traceset (
                        tl_document_get_model (tl_ui_wait_for_document (window)))),
                    ==, 5);
}

static void
test_daemon_dies (void)
{
  create_flight_recorder ("first", TRUE);
  create_flight_recorder ("destroyed elsewhere", TRUE);
  tl_test_emit (3);

  TlWindow *window = open_connected ();
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) elsewhere = tl_params_new ("session", "destroyed elsewhere", NULL);

  click_row ("first", GDK_BUTTON_PRIMARY);
  g_assert_true (tl_destroy_session (client, elsewhere, NULL, NULL));
  press ("Record Snapshot");
  TL_UI_WAIT (has_row ("Snapshot 1"));
  g_assert_false (tl_ui_shows (window, "ended while"));

  /* As a service manager would restart it. */
  tl_test_daemon_stop ();
  create_flight_recorder ("second", TRUE);
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "ended while it was recording “first”.") && has_row ("second"));

  tl_test_daemon_stop ();
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "ended while it was recording “second”."));
  open_row ("first: Snapshot 1");
  g_assert_cmpuint (EVENT_COUNT (tl_ui_wait_for_document (window)), >=, 3);
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/recordings/life-of-a-snapshot", test_life_of_a_snapshot);
  tl_ui_add ("/recordings/daemon-dies", test_daemon_dies);
  return tl_test_lttng_run ();
}
