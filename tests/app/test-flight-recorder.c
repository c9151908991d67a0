/* A flight recorder that snapshots by itself: a real window on a real daemon and sshd. */
#include "control-driver.h"
#include "control/lttng/operations.h"

#include <signal.h>

#define SIGNALLED 128

/* Enough to wrap the buffers of a default channel more than once. */
#define N_CALLS 400000

static void
choose (const char *row, const char *command)
{
  click_row (row, GDK_BUTTON_SECONDARY);
  press (command);
}

static void
add_host (TlParams *host)
{
  static const char *const keys[] = { "host", "address", "port", "ssh_config", "timeout" };

  press ("More Commands");
  press ("Add Host…");
  unfold_options ();
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    answer (keys[i], tl_params_get (host, keys[i]));
  press ("Save");
}

static void
start_flight_recorder (TlWindow *window)
{
  click_row ("Sessions", GDK_BUTTON_PRIMARY);
  press ("New Session");
  answer ("session", "flight");
  answer ("mode", "snapshot");
  press ("Create");
  TL_UI_WAIT (tl_ui_shows (window, "Snapshot path"));

  press ("Enable Events");
  answer ("which", "functions");
  press ("Enable");
  TL_UI_WAIT (has_row ("state-dump"));
  press ("Start");
  TL_UI_WAIT (tl_ui_shows (window, "Active"));
}

static void
destroy_flight_recorder (void)
{
  choose ("flight", "Destroy…");
  TL_UI_WAIT (tl_ui_shows (NULL, "Recording stops"));
  press ("Destroy");
  TL_UI_WAIT (!has_row ("flight"));
}

static void
test_crash (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  TlWindow *window = tl_ui_new_window ();

  tl_test_daemon_start ();
  add_host (host);
  start_flight_recorder (window);

  choose ("flight", "Snapshot When…");
  TL_UI_WAIT (tl_ui_shows (NULL, "A program crashes"));
  press ("Add");
  TL_UI_WAIT (tl_ui_shows (window, "Start your program with: /"));
  g_assert_true (has_row ("A program crashes") && has_row ("Snapshot “flight”"));

  g_assert_cmpint (tl_test_launch (N_CALLS, "segv"), ==, SIGNALLED + SIGSEGV);
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "A snapshot of “flight” has arrived"));
  press ("Open Snapshot");

  g_assert_cmpuint (EVENT_COUNT (tl_ui_wait_for_document (window)), <, N_CALLS * 2);
  TL_UI_WAIT (tl_ui_shows (window, "reaches back"));

  TlView *functions = tl_ui_show_view (window, "functions");

  TL_UI_WAIT (tl_ui_shows (functions, "parse_last_request"));

  destroy_flight_recorder ();
  g_assert_false (has_row ("A program crashes"));
}

static void
test_event (void)
{
  TlWindow *window = open_connected ();

  start_flight_recorder (window);
  choose ("Triggers", "Add Trigger…");
  answer ("condition", "event");
  answer ("events", "sched_switch");
  g_assert_false (gtk_widget_is_sensitive (tl_ui_find ("Add")));
  answer ("events", TL_TEST_EVENT);
  answer ("filter", "msg ==");
  answer ("limit", "first");
  press ("Add");
  TL_UI_WAIT (tl_ui_shows (NULL, "A filter looks like"));
  answer ("filter", "msg == \"step 1\"");
  press ("Add");
  TL_UI_WAIT (has_row ("Event " TL_TEST_EVENT));

  /* Nothing is pressed: the window finds it by itself. */
  tl_test_emit (2);
  TL_UI_WAIT (tl_ui_shows (window, "has arrived on This computer: Snapshot 1."));

  choose ("Event " TL_TEST_EVENT, "Remove Trigger…");
  press ("Remove");
  TL_UI_WAIT (!has_row ("Event " TL_TEST_EVENT));
  destroy_flight_recorder ();
}

static void
test_offered_event (void)
{
  TlWindow *window = open_connected ();

  tl_test_emit (0);
  start_flight_recorder (window);
  choose (TL_TEST_EVENT, "Add Trigger…");
  TL_UI_WAIT (tl_ui_shows (NULL, "This computer · “" TL_TEST_EVENT "”"));
  answer ("limit", "first");
  press ("Add");
  TL_UI_WAIT (has_row ("Event " TL_TEST_EVENT));

  tl_test_emit (1);
  press ("Refresh");
  TL_UI_WAIT (tl_ui_shows (window, "has arrived"));
  destroy_flight_recorder ();
}

static void
test_buffers (void)
{
  tl_test_daemon_start ();

  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) session =
      tl_params_new ("session", "disk", "domain", "userspace", "events", PROVIDER, NULL);

  g_assert_true (tl_create_session (client, session, NULL, NULL));
  g_assert_true (tl_enable_events (client, session, NULL, NULL));

  TlWindow *window = open_connected ();

  choose ("disk", "Add Trigger…");
  answer ("action", "stop");
  answer ("condition", "buffer-high");
  answer ("percent", "90");
  press ("Add");
  TL_UI_WAIT (has_row ("channel0 fills to 90%") && has_row ("Stop “disk”"));
  TL_UI_WAIT (tl_ui_shows (window, "The session is not recording"));
  g_assert_true (tl_destroy_session (client, session, NULL, NULL));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_ui_init (&argc, &argv);
  tl_ui_add ("/flight-recorder/event", test_event);
  tl_ui_add ("/flight-recorder/offered-event", test_offered_event);
  tl_ui_add ("/flight-recorder/buffers", test_buffers);
  tl_ui_add ("/flight-recorder/crash", test_crash);
  return tl_test_lttng_run ();
}
