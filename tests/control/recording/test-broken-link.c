/* What a recording leaves when we are killed, the link dies or the daemon does: a real daemon and
 * sshd. */
#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/lttng/triggers.h"
#include "control/recording/interrupted.h"
#include "control/recording/recorder.h"
#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "support/cli.h"
#include "support/lttng.h"
#include "support/paths.h"
#include "support/wait.h"

#include <signal.h>

#define N_EVENTS 7

/* Emits its events, writes its ID to the file $2, and stays. */
#define PROGRAM_SCRIPT "\"$1\" " G_STRINGIFY (N_EVENTS) " && echo $$ >\"$2\" && exec sleep 1000"

static GPid
read_pid (const char *path)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? (GPid) g_ascii_strtoll (text, NULL, 10)
                                                       : 0;
}

static GPid
wait_for_pid (const char *path)
{
  TL_TEST_WAIT (read_pid (path) > 0);
  return read_pid (path);
}

/* Returns: (nullable): the test's host behind a proxy, which stands for the network and writes its
 * ID to the file "link". Stopping it makes the link dead, without closing it. */
static TlParams *
create_host (void)
{
  TlParams *host = tl_test_sshd_start ();

  if (host == NULL)
    return NULL;

  const char *direct = tl_params_get (host, "ssh_config");
  g_autofree char *pidfile = tl_test_scratch_path ("link");
  g_autofree char *config = tl_test_scratch_path ("ssh_config");
  g_autofree char *text = g_strdup_printf (
      "ProxyCommand sh -c 'echo $$ >%s; exec ssh -F %s -p %%p -W %%h:%%p %%h'\nInclude %s\n",
      pidfile, direct, direct);

  g_assert_true (g_file_set_contents (config, text, -1, NULL));
  tl_params_set (host, "ssh_config", config);
  tl_test_daemon_start ();
  return host;
}

static GPid
find_link (void)
{
  g_autofree char *pidfile = tl_test_scratch_path ("link");

  return wait_for_pid (pidfile);
}

/* Returns: (nullable): the folder of the trace that waits on the host. */
static char *
dup_unfetched (TlClient *client)
{
  g_autoptr (TlNode) host = tl_node_new (NULL, TL_NODE_HOST, NULL);

  g_assert_true (tl_list_recordings (client, host, NULL, NULL));

  const TlNode *recording = tl_node_find (host, TL_NODE_RECORDING, NULL);

  return recording != NULL && tl_node_get (recording, "unfetched") != NULL
             ? g_strdup (tl_node_get (recording, "trace"))
             : NULL;
}

static char *
wait_for_unfetched (TlClient *client)
{
  char *folder;

  TL_TEST_WAIT ((folder = dup_unfetched (client)) != NULL);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
  return folder;
}

/* Starts `record`, and kills it once its program has emitted its events. */
static void
record_and_kill (const char *host, const char *preset, const char *output)
{
  g_autofree char *pidfile = tl_test_scratch_path ("program");
  g_autoptr (GSubprocess) cli =
      tl_test_cli_start ("record", "--host", host, "--preset", preset, "--events", TL_TEST_EVENT,
                         "--buffer-size", "1", "--output", output, "--", "sh", "-c", PROGRAM_SCRIPT,
                         "sh", tl_test_traced_path (), pidfile, NULL);
  GPid program = wait_for_pid (pidfile);

  g_subprocess_force_exit (cli);
  g_subprocess_wait (cli, NULL, NULL);
  TL_TEST_WAIT (!tl_test_is_running (program));
}

static void
test_killed (gconstpointer preset)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_autofree char *hosts_path = tl_hosts_dup_path ();
  g_autofree char *output = tl_test_scratch_path ("trace");
  const char *name = tl_params_get (host, "host");

  g_ptr_array_add (hosts, host);
  g_assert_true (tl_hosts_save (hosts, hosts_path, NULL));
  tl_test_daemon_start ();
  record_and_kill (name, preset, output);

  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autofree char *folder = wait_for_unfetched (client);
  g_autofree char *reminder = tl_describe_interrupted (client, NULL);

  g_assert_nonnull (strstr (reminder, folder));
  g_free (tl_test_cli_output ("record", "--host", name, "--fetch", "--output", output, NULL));
  g_assert_cmpuint (tl_test_count_events (output, TL_TEST_EVENT), ==, N_EVENTS);
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
  g_assert_null (tl_describe_interrupted (client, NULL));
}

static guint
count_triggers (TlClient *client)
{
  g_autoptr (TlNode) triggers = tl_list_triggers (client, NULL, NULL);

  return triggers->children->len;
}

/* Listing the triggers as XML would abort on the other one. */
static void
test_killed_with_trigger (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) other =
      tl_params_new ("session", "other", "action", "rotate", "events", "other:event", NULL);
  g_autofree char *output = tl_test_scratch_path ("trace");

  tl_test_daemon_start ();
  g_assert_true (tl_add_trigger (client, other, NULL, NULL));

  g_autoptr (GSubprocess) cli =
      tl_test_cli_start ("record", "--preset", "flight", "--trigger", TL_TEST_EVENT,
                         "--buffer-size", "1", "--output", output, NULL);

  TL_TEST_WAIT (count_triggers (client) == 2);
  g_subprocess_force_exit (cli);
  g_subprocess_wait (cli, NULL, NULL);
  TL_TEST_WAIT (count_triggers (client) == 1);
  tl_remove_triggers_of (client, "other");
}

typedef struct
{
  TlRecorder *recorder;
  TlClient *client;
  GError *error;
} Recording;

static gpointer
run_recording (gpointer data)
{
  Recording *recording = data;

  tl_recorder_run (recording->recorder, recording->client, NULL, &recording->error);
  return NULL;
}

static TlRecipe *
new_recipe (void)
{
  TlRecipe *recipe = g_new0 (TlRecipe, 1);

  recipe->events = g_strdupv ((GStrv) TL_ARGV (TL_TEST_EVENT));
  recipe->output = tl_test_scratch_path ("trace");
  recipe->buffer_mib = 1;
  return recipe;
}

static void
test_dead_link (void)
{
  g_autoptr (TlParams) host = create_host ();

  if (host == NULL)
    return;

  g_autofree char *pidfile = tl_test_scratch_path ("program");
  TlRecipe *recipe = new_recipe ();

  recipe->program = g_strdupv (
      (GStrv) TL_ARGV ("sh", "-c", PROGRAM_SCRIPT, "sh", tl_test_traced_path (), pidfile));
  tl_params_set (host, "patience", "2");

  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);
  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  Recording recording = { recorder, client };
  GThread *thread = g_thread_new ("recording", run_recording, &recording);
  GPid program = wait_for_pid (pidfile);
  GPid link = find_link ();

  g_assert_no_errno (kill (link, SIGSTOP));
  TL_TEST_WAIT (!tl_test_is_running (program));

  g_autoptr (TlClient) again = tl_test_client_new (host, NULL);
  g_autofree char *folder = wait_for_unfetched (again);

  g_assert_cmpuint (tl_test_count_events (folder, TL_TEST_EVENT), ==, N_EVENTS);

  /* ssh itself would give up after half a minute. */
  g_assert_no_errno (kill (link, SIGKILL));
  g_thread_join (thread);

  g_autoptr (GError) error = recording.error;

  g_assert_error (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_STRANDED);
  g_assert_nonnull (strstr (error->message, "was lost"));
  g_assert_nonnull (strstr (error->message, folder));
  g_assert_cmpuint (tl_recorder_get_warnings (recorder)->len, ==, 0);
  g_assert_true (tl_fetch_interrupted (again, recipe->output, NULL, NULL));
}

static void
test_daemon_is_not_blamed (void)
{
  g_autoptr (TlParams) host = create_host ();

  if (host == NULL)
    return;

  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autoptr (GError) error = NULL;
  GPid link = find_link ();

  tl_params_set (tl_shell_get_host (tl_client_get_shell (client)), "timeout", "1");
  g_assert_no_errno (kill (link, SIGSTOP));
  g_assert_null (tl_list_host (client, NULL, NULL, &error));
  g_assert_no_errno (kill (link, SIGKILL));
  g_assert_error (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNREACHABLE);
}

static void
end_daemon_when_recording (TlRecorder *recorder)
{
  if (tl_recorder_get_phase (recorder) != TL_RECORDER_RECORDING)
    return;

  /* More than a sub-buffer holds, so that some are on disk. */
  tl_test_emit (10000);
  tl_test_daemon_stop ();
  tl_recorder_stop (recorder);
}

static void
test_daemon_ends (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  TlRecipe *recipe = new_recipe ();
  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);
  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autoptr (GError) error = NULL;

  tl_test_daemon_start ();
  g_signal_connect (recorder, "phase-changed", G_CALLBACK (end_daemon_when_recording), NULL);
  tl_recorder_run (recorder, client, NULL, &error);
  g_assert_no_error (error);
  g_assert_nonnull (strstr (tl_recorder_get_warnings (recorder)->pdata[0], "daemon ended"));
  g_assert_cmpuint (tl_test_count_events (recipe->output, TL_TEST_EVENT), >, 0);
}

static void
end_daemon_under_program (TlRecorder *recorder)
{
  if (tl_recorder_get_phase (recorder) == TL_RECORDER_RECORDING)
    tl_test_daemon_stop ();
}

/* Only the news stops this recording. */
static void
test_daemon_ends_under_program (void)
{
  if (getuid () != 0)
    {
      g_test_skip ("only root's program is recorded by a daemon that the test can stop");
      return;
    }

  TlRecipe *recipe = new_recipe ();
  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (GError) error = NULL;

  recipe->program = g_strdupv ((GStrv) TL_ARGV ("sleep", "infinity"));
  tl_params_set (tl_shell_get_host (tl_client_get_shell (client)), "patience", "1");
  tl_test_daemon_start ();
  g_signal_connect (recorder, "phase-changed", G_CALLBACK (end_daemon_under_program), NULL);
  g_signal_connect (recorder, "news", G_CALLBACK (tl_recorder_stop), NULL);
  g_assert_false (tl_recorder_run (recorder, client, NULL, &error));
  g_assert_true (tl_recorder_has_lost_session (recorder));
  g_assert_nonnull (strstr (error->message, "daemon ended"));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/broken-link/killed", "functions", test_killed);
  g_test_add_data_func ("/broken-link/killed-in-flight", "flight", test_killed);
  g_test_add_func ("/broken-link/killed-with-trigger", test_killed_with_trigger);
  g_test_add_func ("/broken-link/dead-link", test_dead_link);
  g_test_add_func ("/broken-link/daemon-is-not-blamed", test_daemon_is_not_blamed);
  g_test_add_func ("/broken-link/daemon-ends", test_daemon_ends);
  g_test_add_func ("/broken-link/daemon-ends-under-program", test_daemon_ends_under_program);
  return tl_test_lttng_run ();
}
