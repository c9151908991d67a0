/* Watch, and what closing leaves behind: a real window on a real daemon and sshd. */
#include "control-driver.h"
#include "control/lttng/listing.h"
#include "control/transport/hosts.h"
#include "support/paths.h"

#include <glib/gstdio.h>

static void
run_with_functions_traced (const char *program)
{
  g_autoptr (TlProcess) process =
      tl_process_start (TL_ARGV ("env", "LD_PRELOAD=liblttng-ust-cyg-profile.so.1", program, "1"),
                        TL_PROCESS_DETACHED, NULL, NULL);

  g_assert_true (tl_process_wait (process, NULL, TL_NO_TIMEOUT, NULL, NULL));
}

static void
start_session (TlWindow *window)
{
  click_row ("Sessions", GDK_BUTTON_PRIMARY);
  press ("New Session");
  press ("Create");
  TL_UI_WAIT (tl_ui_shows (window, "Inactive"));
  press ("Enable Events");
  answer ("which", "functions");
  press ("Enable");
  TL_UI_WAIT (has_row ("channel0"));
  press ("Start");
  TL_UI_WAIT (tl_ui_shows (window, "Active"));
}

static void
destroy_session (void)
{
  click_row ("session-1", GDK_BUTTON_PRIMARY);
  press ("Destroy");
  TL_UI_WAIT (tl_ui_shows (NULL, "Recording stops"));
  press ("Destroy");
  TL_UI_WAIT (tl_test_count_sessions () == 0);
}

/* The program is gone before its names are asked for, so they come from the copy that was fetched.
 */
static void
test_remote (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_autofree char *hosts_path = tl_hosts_dup_path ();
  g_autofree char *program = tl_test_scratch_path ("server");
  g_autoptr (GFile) original = g_file_new_for_path (tl_test_traced_path ());
  g_autoptr (GFile) copy = g_file_new_for_path (program);

  g_ptr_array_add (hosts, host);
  g_assert_true (tl_hosts_save (hosts, hosts_path, NULL));
  g_assert_true (g_file_copy (original, copy, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
  tl_test_daemon_start ();

  TlWindow *window = tl_ui_new_window ();

  press ("Connect");
  start_session (window);
  run_with_functions_traced (program);
  press ("Watch");
  TL_UI_WAIT (tl_window_get_document (window) != NULL);
  g_assert_no_errno (g_unlink (program));

  TlDocument *document = tl_window_get_document (window);

  TL_UI_WAIT (EVENT_COUNT (document) > 0);

  guint64 n_earlier = EVENT_COUNT (document);
  TlView *functions = tl_ui_show_view (window, "functions");

  TL_UI_WAIT (tl_ui_shows (functions, "emit"));
  run_with_functions_traced (tl_test_traced_path ());
  TL_UI_WAIT (EVENT_COUNT (document) == 2 * n_earlier);

  destroy_session ();
  TL_UI_WAIT (!tl_document_is_loading (document));
}

static void
test_before_program (void)
{
  TlWindow *window = open_connected ();

  start_session (window);
  press ("Watch");
  TL_UI_WAIT (tl_ui_shows (window, "\nLive\n") && tl_ui_shows (window, "0 events"));
  /* The host is connected. */
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (tl_window_get_sidebar (window))));
  run_with_functions_traced (tl_test_traced_path ());
  TL_UI_WAIT (tl_ui_lookup ("Flame Chart") != NULL);

  TlView *functions = tl_ui_show_view (window, "functions");

  TL_UI_WAIT (tl_ui_shows (functions, "emit"));
  press ("Disconnect");
  TL_UI_WAIT (tl_ui_shows (window, "The session itself goes on"));
  destroy_session ();
}

static gboolean
has_daemon (TlClient *client)
{
  g_autoptr (TlNode) sessions = tl_list_session_names (client, NULL, NULL);

  return sessions != NULL;
}

static void
test_closing (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  TlWindow *window = tl_ui_new_window ();

  tl_test_daemon_stop ();
  press ("Connect");
  press ("Start a Session Daemon");
  start_session (window);
  tl_ui_close (window);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 1);

  window = tl_ui_new_window ();
  destroy_session ();
  g_assert_true (has_daemon (client));
  tl_ui_close (window);
  TL_UI_WAIT (!has_daemon (client));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/watching/before-program", test_before_program);
  tl_ui_add ("/watching/remote", test_remote);
  tl_ui_add ("/watching/closing", test_closing);
  return tl_test_lttng_run ();
}
