/* Recording in one step, against a real daemon. */
#include "control/lttng/operations.h"
#include "control/lttng/recordings.h"
#include "control/lttng/triggers.h"
#include "control/recording/recorder.h"
#include "control/transport/errors.h"
#include "support/lttng.h"
#include "support/paths.h"

#define ENTRY_EVENT "lttng_ust_cyg_profile:func_entry"

/* The program calls main() and emit(). */
#define N_CALLS 2

static TlRecipe *
new_recipe (const char *preset, const char *const *program)
{
  TlRecipe *recipe = g_new0 (TlRecipe, 1);

  recipe->preset = tl_preset_find (preset);
  recipe->program = g_strdupv ((GStrv) program);
  recipe->output = tl_test_scratch_path ("my trace");
  recipe->buffer_mib = 1;
  return recipe;
}

static TlRecorder *
record (TlParams *host, TlRecipe *recipe, GError **error)
{
  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  TlRecorder *recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);

  tl_recorder_run (recorder, client, NULL, error);
  return recorder;
}

static void
test_own_daemon (void)
{
  TlRecipe *recipe = new_recipe ("functions", TL_ARGV (tl_test_traced_path (), "1"));
  g_autoptr (GError) error = NULL;

  tl_test_daemon_stop ();

  g_autoptr (TlRecorder) recorder = record (NULL, recipe, &error);
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);

  g_assert_no_error (error);
  g_assert_cmpuint (tl_recorder_get_warnings (recorder)->len, ==, 0);
  g_assert_cmpuint (tl_test_count_events (recipe->output, ENTRY_EVENT), ==, N_CALLS);
  g_assert_cmpuint (tl_test_count_events (recipe->output, "lttng_ust_statedump:bin_info"), >, 0);

  g_assert_false (tl_client_tell (client, TL_RUN_QUERY, "list", NULL, NULL, &error));
  g_assert_error (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON);
}

static void
test_no_loss (void)
{
  TlRecipe *recipe = new_recipe (NULL, TL_ARGV (tl_test_traced_path (), "200000"));
  g_autoptr (GError) error = NULL;

  recipe->events = g_strdupv ((GStrv) TL_ARGV ("lttng_ust_tracef:*"));
  tl_test_daemon_start ();

  g_autoptr (TlRecorder) recorder = record (NULL, recipe, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (tl_test_count_events (recipe->output, TL_TEST_EVENT), ==, 200000);
  g_assert_cmpuint (tl_test_count_events (recipe->output, ENTRY_EVENT), ==, 0);
}

static void
test_flight (void)
{
  TlRecipe *recipe = new_recipe ("flight", TL_ARGV (tl_test_traced_path (), "1"));
  g_autoptr (GError) error = NULL;

  tl_test_daemon_start ();

  g_autoptr (TlRecorder) recorder = record (NULL, recipe, &error);

  g_assert_no_error (error);
  g_assert_true (g_str_has_prefix (tl_recorder_get_warnings (recorder)->pdata[0], "The kernel"));
  g_assert_cmpuint (tl_test_count_events (recipe->output, ENTRY_EVENT), ==, N_CALLS);
}

static void
count_news (guint *count)
{
  (*count)++;
}

static void
test_trigger (void)
{
  TlRecipe *recipe = new_recipe ("flight", NULL);

  recipe->trigger = tl_params_new ("condition", "event", "events", TL_TEST_EVENT, "filter",
                                   "msg == \"step 1\"", NULL);
  tl_test_daemon_start ();

  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);
  guint n_news = 0;

  /* The program lasts until the snapshot is there, however slow the daemon is. */
  recipe->program = g_strdupv ((GStrv) TL_ARGV (
      "sh", "-c", "\"$0\" 3; until [ -s \"$1\"/*/ust/*/*/*/metadata ]; do sleep 0.05; done",
      tl_test_traced_path (), recipe->output));
  recipe->duration = 60 * TL_SECOND;
  g_signal_connect_swapped (recorder, "news", G_CALLBACK (count_news), &n_news);
  g_assert_true (tl_recorder_run (recorder, client, NULL, NULL));

  g_auto (GStrv) snapshots = tl_recordings_find (client, recipe->output, NULL, NULL);
  g_autoptr (TlNode) triggers = tl_list_triggers (client, NULL, NULL);

  g_assert_cmpuint (n_news, ==, 1);
  g_assert_cmpuint (g_strv_length (snapshots), ==, 2);
  g_assert_cmpuint (tl_test_count_events (snapshots[0], ENTRY_EVENT), >=, N_CALLS);
  g_assert_cmpuint (triggers->children->len, ==, 0);
}

static void
test_duration (void)
{
  TlRecipe *recipe = new_recipe (NULL, NULL);
  g_autoptr (GError) error = NULL;

  recipe->events = g_strdupv ((GStrv) TL_ARGV (TL_TEST_EVENT));
  recipe->duration = 50 * TL_MILLISECOND;
  tl_test_daemon_start ();
  tl_test_emit (0);

  g_autoptr (TlRecorder) recorder = record (NULL, recipe, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static void
check_failure (TlRecipe *recipe, const char *message)
{
  gboolean existed = g_file_test (recipe->output, G_FILE_TEST_EXISTS);
  g_autoptr (GError) error = NULL;
  g_autoptr (TlRecorder) recorder = record (NULL, recipe, &error);

  g_assert_nonnull (error);
  g_assert_nonnull (strstr (error->message, message));
  g_assert_cmpint (g_file_test (recipe->output, G_FILE_TEST_EXISTS), ==, existed);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 1);
}

static void
test_failures (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) bystander = tl_params_new ("session", "not ours", NULL);
  g_autofree char *file = tl_test_scratch_path ("file");
  TlRecipe *into_home = new_recipe ("functions", TL_ARGV ("true"));

  tl_test_daemon_start ();
  g_assert_true (tl_create_session (client, bystander, NULL, NULL));

  check_failure (new_recipe ("kernel", NULL), "kernel");
  check_failure (new_recipe ("functions", NULL), "Name the program");
  check_failure (new_recipe ("functions", TL_ARGV ("/no/such program")), "There is no program");

  g_free (into_home->output);
  into_home->output = g_strdup (g_get_home_dir ());
  g_assert_true (g_file_set_contents (file, "", 0, NULL));
  check_failure (into_home, "is not empty");

  g_assert_true (tl_destroy_session (client, bystander, NULL, NULL));
}

static void
cancel_when_recording (TlRecorder *recorder, GCancellable *cancellable)
{
  if (tl_recorder_get_phase (recorder) == TL_RECORDER_RECORDING)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (TlRecorder) recorder =
      tl_recorder_new (new_recipe ("functions", TL_ARGV ("sleep", "1000")), TL_PROCESS_DETACHED);
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  tl_test_daemon_start ();
  g_signal_connect (recorder, "phase-changed", G_CALLBACK (cancel_when_recording), cancellable);
  g_assert_false (tl_recorder_run (recorder, client, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static void
test_remote (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();
  g_autoptr (GError) error = NULL;

  if (host == NULL)
    return;

  TlRecipe *recipe = new_recipe ("functions", TL_ARGV (tl_test_traced_path (), "1", "a 'b\""));

  tl_test_daemon_start ();

  g_autoptr (TlRecorder) recorder = record (host, recipe, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (tl_test_count_events (recipe->output, ENTRY_EVENT), ==, N_CALLS);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_func ("/recorder/own-daemon", test_own_daemon);
  g_test_add_func ("/recorder/no-loss", test_no_loss);
  g_test_add_func ("/recorder/flight", test_flight);
  g_test_add_func ("/recorder/trigger", test_trigger);
  g_test_add_func ("/recorder/duration", test_duration);
  g_test_add_func ("/recorder/failures", test_failures);
  g_test_add_func ("/recorder/cancel", test_cancel);
  g_test_add_func ("/recorder/remote", test_remote);
  return tl_test_lttng_run ();
}
