/* The control panel, the Record button and live sessions: a real window on a real daemon. */
#include "control-driver.h"
#include "control/lttng/operations.h"
#include "control/transport/hosts.h"
#include "readers/babeltrace/live-worker.h"

static void
assert_answer_has (const char *key, const char *part)
{
  g_autofree char *value = tl_editor_dup_answer (find_editor (key));

  g_assert_nonnull (strstr (value, part));
}

/* For the selected session. */
static void
enable_and_start (TlWindow *window)
{
  press ("Enable Events");
  answer ("which", "names");
  answer ("events", PROVIDER);
  press ("Enable");
  TL_UI_WAIT (has_row (PROVIDER));
  press ("Start");
  TL_UI_WAIT (tl_ui_shows (window, "Active"));
}

static void
destroy_session (const char *name)
{
  click_row (name, GDK_BUTTON_PRIMARY);
  press ("Destroy");
  TL_UI_WAIT (tl_ui_shows (NULL, "Recording stops"));
  press ("Destroy");
  TL_UI_WAIT (!has_row (name));
}

static void
test_snapshots (void)
{
  TlWindow *window = open_connected ();

  press ("New Session");
  answer ("session", "my <b>flight & co");
  answer ("mode", "snapshot");
  tl_ui_key ("Return");
  TL_UI_WAIT (tl_ui_shows (window, "Snapshot path"));
  enable_and_start (window);

  tl_test_emit (3);
  press ("Record Snapshot");
  TL_UI_WAIT (has_row ("Snapshot 1"));
  tl_test_emit (4);
  click_row ("my <b>flight & co", GDK_BUTTON_SECONDARY);
  press ("Record Snapshot");

  open_row ("Snapshot 2");
  g_assert_cmpuint (EMITTED_COUNT (tl_ui_wait_for_document (window)), ==, 7);

  destroy_session ("my <b>flight & co");
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);

  press ("More Commands");
  press ("Command Log");
  TL_UI_WAIT (tl_ui_lookup ("Command log") != NULL);

  g_autofree char *log = NULL;

  g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (tl_ui_find ("Command log"))), "text", &log,
                NULL);
  g_assert_nonnull (strstr (log, "destroy -- 'my <b>flight & co'"));
}

static void
test_remote (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  TlWindow *window = tl_ui_new_window ();
  static const char *const keys[] = { "host", "address", "port", "ssh_config", "timeout" };

  tl_test_daemon_start ();
  press ("More Commands");
  press ("Add Host…");
  unfold_options ();
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    answer (keys[i], tl_params_get (host, keys[i]));
  press ("Save");

  click_row ("Sessions", GDK_BUTTON_PRIMARY);
  press ("New Session");
  press ("Create");
  TL_UI_WAIT (tl_ui_shows (window, "Inactive"));
  enable_and_start (window);
  tl_test_emit (5);
  press ("Stop");

  open_row ("Trace");
  g_assert_cmpuint (EVENT_COUNT (tl_ui_wait_for_document (window)), ==, 5);
  destroy_session ("session-1");

  tl_ui_close (window);
  tl_ui_new_window ();
  click_row (tl_params_get (host, "host"), GDK_BUTTON_PRIMARY);
  tl_ui_key ("Delete");
  press ("Delete");
  g_assert_false (has_row (tl_params_get (host, "host")));
}

static gboolean
shows_end (TlAxis *axis)
{
  return tl_axis_get_visible (axis).end == tl_axis_get_bounds (axis).end;
}

/* What was sent before the viewer had found the stream is skipped, so it goes on emitting. */
static void
wait_for_growth (TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);
  TlTime end = tl_axis_get_bounds (axis).end;

  TL_UI_WAIT ((tl_test_emit (1), tl_axis_get_bounds (axis).end != end));
}

static void
test_live (void)
{
  const TlTestRelay *relay = tl_test_relay_start ();
  TlWindow *window = open_connected ();

  press ("New Session");
  answer ("mode", "live");
  unfold_options ();
  answer ("destination", "relay");
  answer ("url", relay->url);
  answer ("live_timer", "50000");
  press ("Create");
  TL_UI_WAIT (tl_ui_shows (window, "Inactive"));
  enable_and_start (window);

  press ("Attach and Watch");
  answer ("live_port", relay->live_port);
  press ("Attach");
  TL_UI_WAIT (tl_window_get_document (window) != NULL);

  TlDocument *document = tl_window_get_document (window);
  TlAxis *axis = tl_document_get_axis (document);

  wait_for_growth (document);
  wait_for_growth (document);
  g_assert_true (shows_end (axis));

  press ("Follow");
  TlRange paused = tl_axis_get_visible (axis);

  wait_for_growth (document);
  g_assert_cmpint (tl_axis_get_visible (axis).end, ==, paused.end);
  g_assert_false (shows_end (axis));

  press ("Follow");
  g_assert_true (shows_end (axis));

  GPid worker;

  TL_UI_WAIT ((worker = tl_test_find_live_worker (getpid ())) != 0);
  kill (worker, SIGKILL);
  TL_UI_WAIT ((tl_test_emit (1), tl_ui_shows (window, "libbabeltrace2's process has died")));
  wait_for_growth (document);

  press ("Disconnect");
  TL_UI_WAIT (tl_test_find_live_worker (getpid ()) == 0);
  g_assert_cmpuint (EVENT_COUNT (document), >=, 4);
  press ("Attach Afresh");
  TL_UI_WAIT (tl_window_get_document (window) != NULL);
  document = tl_window_get_document (window);
  TL_UI_WAIT ((tl_test_emit (50), EVENT_COUNT (document) > 0));
  tl_ui_show_view (window, "events");
  tl_test_emit (500);
  TL_UI_WAIT (tl_ui_shows (window, "step 499"));

  destroy_session ("session-1");
  TL_UI_WAIT (!tl_document_is_loading (document));
  g_assert_null (tl_ui_lookup ("Follow"));
}

static void
test_record (void)
{
  TlWindow *window = tl_ui_new_window ();
  g_autofree char *command = tl_quote_command (TL_ARGV (tl_test_traced_path (), "1"));

  tl_test_daemon_start ();
  tl_ui_key ("<Control>r");
  press ("Record");
  press ("Try Again…");

  answer ("preset", "functions");
  answer ("program", command);
  press ("Record");
  g_assert_cmpuint (EVENT_COUNT (tl_ui_wait_for_document (window)), >, 4);

  press ("Ways to record");
  press ("Again, with These Events…");
  assert_answer_has ("program", command);
  answer ("program", "sleep 1000");
  press ("Record");
  TL_UI_WAIT (tl_ui_shows (window, "Recording until sleep ends"));

  tl_ui_close (window);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static void
test_offers (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");

  for (gboolean from_cache = FALSE; from_cache <= TRUE; from_cache++)
    {
      TlWindow *window = tl_ui_open (path);

      g_assert_cmpint (
          tl_model_is_from_cache (tl_document_get_model (tl_window_get_document (window))), ==,
          from_cache);
      TL_UI_WAIT (tl_ui_shows (window, "56,713 events were lost"));
      press ("Record Again with Larger Buffers…");
      assert_answer_has ("events", "sched_switch");
      assert_answer_has ("buffer_mib", "64");
      press ("Cancel");

      g_action_group_activate_action (G_ACTION_GROUP (window), "record-events",
                                      g_variant_new_string ("net_dev_*"));
      assert_answer_has ("events", "net_dev_*");
      press ("Cancel");
      tl_ui_close (window);
    }
}

static void
test_daemon_gone (void)
{
  TlWindow *window = open_connected ();

  tl_test_daemon_stop ();
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "No LTTng session daemon"));
  g_assert_false (has_row ("Sessions"));
  g_assert_true (gtk_widget_is_sensitive (tl_ui_find ("Start a Session Daemon")));
}

int
main (int argc, char **argv)
{
  tl_live_worker_main (argc, argv);
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/recording/snapshots", test_snapshots);
  tl_ui_add ("/recording/remote", test_remote);
  tl_ui_add ("/recording/live", test_live);
  tl_ui_add ("/recording/record", test_record);
  tl_ui_add ("/recording/offers", test_offers);
  tl_ui_add ("/recording/daemon-gone", test_daemon_gone);
  return tl_test_lttng_run ();
}
