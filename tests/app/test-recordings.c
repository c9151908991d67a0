/* What becomes of recordings, and what the window says when a daemon dies or a link breaks: a real
 * window on a real daemon and sshd. */
#include "control-driver.h"
#include "control/lttng/operations.h"
#include "control/lttng/recordings.h"
#include "control/transport/download.h"
#include "control/transport/hosts.h"

#include <signal.h>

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

static guint64
count_emitted (TlDocument *document)
{
  return tl_test_count_emitted (tl_model_get_traceset (tl_document_get_model (document)));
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
  g_assert_cmpuint (count_emitted (tl_ui_wait_for_document (window)), ==, 5);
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

/* Returns: (nullable): a new window, connected to the test's host. The ID of its ssh client is in
 * the file "ssh". */
static TlWindow *
open_remote (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return NULL;

  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_autofree char *hosts_path = tl_hosts_dup_path ();
  g_autofree char *pidfile = tl_test_scratch_path ("ssh");
  g_autofree char *config = tl_test_scratch_path ("ssh_config");
  g_autofree char *text =
      g_strdup_printf ("PermitLocalCommand yes\nLocalCommand echo $PPID >%s\nInclude %s\n", pidfile,
                       tl_params_get (host, "ssh_config"));

  g_assert_true (g_file_set_contents (config, text, -1, NULL));
  tl_params_set (host, "ssh_config", config);
  tl_params_set (host, "host", "board");
  g_ptr_array_add (hosts, host);
  g_assert_true (tl_hosts_save (hosts, hosts_path, NULL));
  return open_connected ();
}

static void
break_link (void)
{
  g_autofree char *pidfile = tl_test_scratch_path ("ssh");
  g_autofree char *text = NULL;
  guint64 pid;

  g_assert_true (g_file_get_contents (pidfile, &text, NULL, NULL));
  g_assert_true (g_ascii_string_to_unsigned (g_strchomp (text), 10, 2, G_MAXINT, &pid, NULL));
  g_assert_no_errno (kill ((pid_t) pid, SIGTERM));
}

static void
test_link_breaks (void)
{
  TlWindow *window = open_remote ();

  if (window == NULL)
    return;

  tl_ui_key ("<Control>r");
  answer ("preset", "tracepoints");
  answer ("until", "stop");
  press ("Record");
  TL_UI_WAIT (tl_ui_shows (window, "so far"));
  tl_test_emit (4);
  break_link ();

  TL_UI_WAIT (tl_ui_shows (window, "its trace stays in /") && tl_ui_shows (window, "Unreachable"));
  press ("Reconnect");
  press ("Fetch and Open");
  g_assert_cmpuint (count_emitted (tl_ui_wait_for_document (window)), ==, 4);
  g_assert_true (has_title (window, "board-tracepoints-20*"));
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);

  click_row ("tracepoints: Trace", GDK_BUTTON_PRIMARY);
  press ("Delete");
  answer ("with_copy", "true");
  press ("Delete");
  TL_UI_WAIT (!has_row ("Recordings") && tl_window_get_page (window) == NULL);
}

/* Version 0.1.0 put a copy in a folder named by a digest, under LTTng's name. */
static void
test_notes_of_earlier_copy (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autofree char *folder = tl_test_scratch_path ("flight");
  g_autoptr (TlParams) session = tl_params_new ("session", "flight", "snapshot_path", folder, NULL);
  g_autofree char *earlier = g_build_filename (
      g_get_user_data_dir (), "tracelight/copies/0123456789ab/snapshot-1-20261231-101714-0", NULL);

  create_flight_recorder ("flight", TRUE);
  tl_test_emit (3);
  g_assert_true (tl_record_snapshot (client, session, NULL, NULL));
  g_assert_true (tl_download (tl_client_get_shell (client),
                              &(TlDownload){ tl_params_get (session, "trace"), earlier, TRUE },
                              NULL, NULL));

  TlWindow *window = tl_ui_open (earlier);
  TlDocument *document = tl_window_get_document (window);

  tl_document_add_bookmark (document, tl_axis_get_bounds (tl_document_get_axis (document)), "here");
  tl_ui_close (window);

  window = open_remote ();
  open_row ("Snapshot 1");
  g_assert_cmpuint (tl_document_get_bookmarks (tl_ui_wait_for_document (window))->len, ==, 1);
  g_assert_true (has_title (window, "board-flight-snapshot-1-20*"));
  g_assert_cmpuint (tl_test_count_events (earlier, TL_TEST_EVENT), ==, 3);

  break_link ();
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "it goes on recording “flight”"));
  press ("Reconnect");
  TL_UI_WAIT (has_row ("Snapshot 1"));
  g_assert_false (tl_ui_shows (window, "daemon"));
  g_assert_true (tl_destroy_session (client, session, NULL, NULL));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/recordings/life-of-a-snapshot", test_life_of_a_snapshot);
  tl_ui_add ("/recordings/daemon-dies", test_daemon_dies);
  tl_ui_add ("/recordings/link-breaks", test_link_breaks);
  tl_ui_add ("/recordings/notes-of-earlier-copy", test_notes_of_earlier_copy);
  return tl_test_lttng_run ();
}
