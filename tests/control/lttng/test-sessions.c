/* The operations and the tree, against a real daemon, directly and through ssh. */
#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/lttng/profiles.h"
#include "control/lttng/recordings.h"
#include "control/transport/download.h"
#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "support/lttng.h"
#include "support/paths.h"
#include "support/wait.h"

#define AWKWARD_NAME "-it's a \"test\" $(false) é"

typedef struct
{
  TlClient *client;
  TlNode *tree;  /* After the last operation. */
  char *trace;   /* That it left, if any. */
  GError *error; /* That it met, if any. */
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  tl_test_daemon_start ();
  fixture->client = tl_test_client_new (NULL, NULL);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  tl_client_tell (fixture->client, TL_RUN_SLOW, "destroy --all", NULL, NULL, NULL);
  g_clear_object (&fixture->client);
  g_clear_pointer (&fixture->tree, tl_node_free);
  g_clear_error (&fixture->error);
  g_free (fixture->trace);
}

static void
list (Fixture *fixture)
{
  g_autoptr (TlNode) previous = fixture->tree;
  g_autoptr (GError) error = NULL;

  fixture->tree = tl_list_host (fixture->client, previous, NULL, &error);
  g_assert_no_error (error);
}

/* Does what the panel does: acts on a node with a form's answers, then lists again. */
static void
attempt (Fixture *fixture, TlOperation *operation, const TlNode *node, TlParams *answers)
{
  g_autoptr (TlParams) params = node ? tl_node_collect_params (node) : tl_params_new (NULL);

  tl_params_merge (params, answers);
  g_hash_table_unref (answers);
  g_clear_error (&fixture->error);
  operation (fixture->client, params, NULL, &fixture->error);
  g_free (fixture->trace);
  fixture->trace = g_strdup (tl_params_get (params, "trace"));
  list (fixture);
}

#define FIND(kind, name) tl_node_find (fixture->tree, TL_NODE_##kind, name)
#define SESSION FIND (SESSION, NULL)
#define TRY(operation, node, ...)                                                                  \
  attempt (fixture, operation, node, tl_params_new (__VA_ARGS__, NULL))
#define DO(...)                                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    TRY (__VA_ARGS__);                                                                             \
    g_assert_no_error (fixture->error);                                                            \
  }                                                                                                \
  G_STMT_END
#define assert_value(node, key, value) g_assert_cmpstr (tl_node_get (node, key), ==, value)
#define assert_failure(code)                                                                       \
  g_assert_error (fixture->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_##code)

static void
start_snapshot_session (Fixture *fixture)
{
  g_autofree char *folder = tl_test_scratch_path ("the \"user's\" snapshots");

  DO (tl_create_session, NULL, "session", AWKWARD_NAME, "mode", "snapshot", "folder", folder);
  assert_value (SESSION, "snapshot_id", "1");
  assert_value (SESSION, "snapshot_path", folder);
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", TL_TEST_EVENT);
  DO (tl_start_session, SESSION, NULL);
  g_assert_true (tl_node_is_enabled (FIND (SESSION, AWKWARD_NAME)));
}

static void
test_snapshots (Fixture *fixture, gconstpointer data)
{
  start_snapshot_session (fixture);
  TRY (tl_record_snapshot, SESSION, NULL);
  assert_failure (NO_EVENTS);

  tl_test_emit (5);
  DO (tl_record_snapshot, SESSION, "label", "z first", "statedump", "true");
  g_assert_cmpuint (tl_test_count_events (fixture->trace, TL_TEST_EVENT), ==, 5);
  assert_value (tl_node_find (SESSION, TL_NODE_RECORDING, NULL), "own_name", "z first");

  tl_test_emit (2);
  DO (tl_stop_session, SESSION, NULL);
  for (int i = 0; i < 4; i++)
    DO (tl_record_snapshot, SESSION, "max_size", "1G");
  g_assert_cmpuint (tl_test_count_events (fixture->trace, TL_TEST_EVENT), ==, 7);
  assert_value (tl_node_find (SESSION, TL_NODE_RECORDING, NULL), "own_name", "z first");

  DO (tl_destroy_session, SESSION, NULL);
  g_assert_null (SESSION);
}

/* It is started and stopped between two listings, and then replaced by a namesake. */
static void
test_started_unseen (Fixture *fixture, gconstpointer data)
{
  DO (tl_create_session, NULL, "session", "already", "mode", "snapshot");
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", TL_TEST_EVENT);
  assert_value (SESSION, "was_started", NULL);

  g_assert_true (tl_start_session (fixture->client, SESSION->params, NULL, NULL));
  g_assert_true (tl_stop_session (fixture->client, SESSION->params, NULL, NULL));
  list (fixture);
  assert_value (SESSION, "was_started", "true");

  g_assert_true (tl_destroy_session (fixture->client, SESSION->params, NULL, NULL));
  DO (tl_create_session, NULL, "session", "already");
  assert_value (SESSION, "was_started", NULL);
}

static void
test_providers (Fixture *fixture, gconstpointer data)
{
  tl_test_emit (0);
  list (fixture);

  TlNode *source = FIND (SOURCE, TL_TEST_EVENT);

  g_assert_nonnull (tl_node_get (source->parent, "pid"));
  assert_value (tl_node_find (source, TL_NODE_FIELD, "msg"), "field_type", "string");
  g_assert_nonnull (tl_node_get (FIND (PROVIDER, "tracepoint"), "note"));
}

static void
test_channels (Fixture *fixture, gconstpointer data)
{
  DO (tl_create_session, NULL, "session", "s");
  DO (tl_add_channel, SESSION, "domain", "userspace", "channel", "my channel", "subbuffer_size",
      "64k", "subbuffer_count", "2", "when_full", "overwrite", "buffers", "pid", "switch_timer",
      "1000000", "tracefile_size", "1M", "tracefile_count", "3");
  DO (tl_add_contexts, FIND (CHANNEL, NULL), "contexts", "vtid, procname");
  DO (tl_disable_channel, FIND (CHANNEL, NULL), NULL);

  TlNode *channel = FIND (CHANNEL, "my channel");

  assert_value (channel->parent, "buffer_type", "PER_PID");
  assert_value (channel, "enabled", "false");
  assert_value (channel, "subbuffer_size", "65536");
  assert_value (channel, "overwrite_mode", "OVERWRITE");
  assert_value (channel, "tracefile_count", "3");
  assert_value (channel, "discarded_events", "0");
  assert_value (channel, "context_list", "vtid,procname");

  DO (tl_enable_channel, channel, NULL);
  g_assert_true (tl_node_is_enabled (FIND (CHANNEL, NULL)));

  DO (tl_track_processes, FIND (DOMAIN, NULL), "change", "track", "attribute", "vpid", "ids", "7");
  assert_value (FIND (DOMAIN, NULL), "tracked", "VPID 7");
  DO (tl_track_processes, FIND (DOMAIN, NULL), "change", "untrack", "attribute", "vpid");
  assert_value (FIND (DOMAIN, NULL), "tracked", "VPID none");
  DO (tl_track_processes, FIND (DOMAIN, NULL), "change", "track", "attribute", "vpid");
  assert_value (FIND (DOMAIN, NULL), "tracked", NULL);
}

/* Enabling a disabled rule must not make a second one. */
static void
check_toggling (Fixture *fixture, const char *name)
{
  guint n_rules = FIND (RULE, name)->parent->children->len;

  DO (tl_disable_events, FIND (RULE, name), NULL);
  g_assert_false (tl_node_is_enabled (FIND (RULE, name)));
  DO (tl_enable_events, FIND (RULE, name), NULL);
  g_assert_true (tl_node_is_enabled (FIND (RULE, name)));
  g_assert_cmpuint (FIND (RULE, name)->parent->children->len, ==, n_rules);
}

static void
test_rules (Fixture *fixture, gconstpointer data)
{
  DO (tl_create_session, NULL, "session", "s");
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", "a:*, b:c", "level", "TRACE_INFO",
      "exact_level", "true", "filter", "size > 1");
  assert_value (FIND (RULE, "b:c"), "filter", "size > 1");
  check_toggling (fixture, "a:*");

  DO (tl_enable_events, SESSION, "domain", "jul", "events", "my.log", "level", "JUL_INFO", "filter",
      "(a > 1) && (b < 2)");
  assert_value (FIND (RULE, "my.log"), "filter", "(a > 1) && (b < 2)");
  check_toggling (fixture, "my.log");

  DO (tl_enable_events, SESSION, "domain", "python");
  check_toggling (fixture, "*");

  /* From here on, a plain listing would crash the daemon of Debian 12. */
  DO (tl_enable_events, FIND (CHANNEL, "channel0"), "events", "x:*", "exclusions", "x:a", "level",
      "TRACE_ERR");
  assert_value (FIND (RULE, "x:*"), "exclusions", "x:a");
  assert_value (FIND (RULE, "x:*"), "level", "TRACE_ERR");
  assert_value (FIND (RULE, "my.log"), "level", "JUL_INFO");
  check_toggling (fixture, "x:*");
}

static void
test_rotation (Fixture *fixture, gconstpointer data)
{
  DO (tl_create_session, NULL, "session", "s", "folder", "~/rotated");
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", TL_TEST_EVENT);
  DO (tl_schedule_rotation, SESSION, "period", "1h");
  DO (tl_schedule_rotation, SESSION, "size", "1G");
  assert_value (SESSION, "rotation_period", NULL);
  assert_value (SESSION, "rotation_size", "1073741824");

  DO (tl_start_session, SESSION, NULL);
  tl_test_emit (9);
  DO (tl_clear_session, SESSION, NULL);
  tl_test_emit (3);
  DO (tl_rotate_session, SESSION, NULL);
  g_assert_cmpuint (
      tl_test_count_events (tl_node_get (FIND (RECORDING, NULL), "trace"), TL_TEST_EVENT), ==, 3);

  tl_test_emit (1);
  DO (tl_destroy_session, SESSION, NULL);
  g_assert_cmpuint (tl_test_count_events (fixture->trace, TL_TEST_EVENT), ==, 4);
}

static void
test_profiles (Fixture *fixture, gconstpointer data)
{
  DO (tl_create_session, NULL, "session", "s");
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", "a:b");
  DO (tl_save_session, SESSION, "folder", "profiles");
  TRY (tl_save_session, SESSION, "folder", "profiles");
  assert_failure (REFUSED);
  DO (tl_save_session, SESSION, "folder", "profiles", "force", "true");

  /* lttng exits with 0 here. */
  TRY (tl_load_sessions, NULL, "profile", "profiles/s.lttng");
  assert_failure (REFUSED);

  DO (tl_load_sessions, NULL, "profile", "profiles", "only", "s", "new_name", "copy");
  g_assert_nonnull (tl_node_find (FIND (SESSION, "copy"), TL_NODE_RULE, "a:b"));

  DO (tl_save_session, FIND (SESSION, "copy"), NULL);
  DO (tl_destroy_session, FIND (SESSION, "copy"), NULL);
  DO (tl_load_sessions, NULL, NULL);
  g_assert_nonnull (FIND (SESSION, "copy"));
}

static void
test_relay (Fixture *fixture, gconstpointer data)
{
  g_autofree char *url = g_strconcat (tl_test_relay_start ()->url, "/sent", NULL);

  DO (tl_create_session, NULL, "session", "s", "url", url);
  DO (tl_enable_events, SESSION, "domain", "userspace", "events", TL_TEST_EVENT);
  DO (tl_start_session, SESSION, NULL);
  tl_test_emit (6);
  g_assert_null (FIND (RECORDING, NULL));
  DO (tl_stop_session, SESSION, NULL);
  g_assert_cmpuint (
      tl_test_count_events (tl_node_get (FIND (RECORDING, NULL), "trace"), TL_TEST_EVENT), ==, 6);
}

static void
test_refusals (Fixture *fixture, gconstpointer data)
{
  TRY (tl_create_session, NULL, "session", "a\001b");
  assert_failure (INVALID);
  DO (tl_create_session, NULL, "session", "s");
  TRY (tl_create_session, NULL, "session", "s");
  g_assert_nonnull (strstr (fixture->error->message, "Choose another name"));
  TRY (tl_start_session, SESSION, NULL);
  g_assert_nonnull (strstr (fixture->error->message, "Enable some events"));
  TRY (tl_enable_events, SESSION, "domain", "userspace", "filter", "((");
  assert_failure (REFUSED);

  TRY (tl_enable_events, SESSION, "domain", "kernel");
  g_assert_true (fixture->error->code == TL_CONTROL_ERROR_NO_KERNEL_TRACER ||
                 fixture->error->code == TL_CONTROL_ERROR_NO_PERMISSION);
}

static void
test_stuck_daemon (Fixture *fixture, gconstpointer data)
{
  TlParams *host = tl_shell_get_host (tl_client_get_shell (fixture->client));

  tl_params_set (host, "timeout", "1");
  tl_test_daemon_signal (SIGSTOP);
  g_assert_null (tl_list_host (fixture->client, NULL, NULL, &fixture->error));
  tl_test_daemon_signal (SIGCONT);
  tl_params_set (host, "timeout", "120");
  assert_failure (TIMED_OUT);
}

static void
test_no_daemon (Fixture *fixture, gconstpointer data)
{
  tl_test_daemon_stop ();
  g_assert_null (tl_list_host (fixture->client, NULL, NULL, &fixture->error));
  assert_failure (NO_DAEMON);
}

static void
test_not_installed (void)
{
  g_autofree char *saved = g_strdup (g_getenv ("PATH"));
  g_autofree char *env = g_find_program_in_path ("env");
  g_autofree char *link = tl_test_scratch_path ("env");
  g_autoptr (TlParams) host = tl_host_new_local ();
  g_autoptr (TlCommandLog) log = tl_command_log_new ();
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (symlink (env, link));
  g_setenv ("PATH", g_get_home_dir (), TRUE);
  g_assert_null (tl_client_connect (host, log, NULL, &error));
  g_setenv ("PATH", saved, TRUE);
  g_assert_error (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NOT_INSTALLED);

  g_autoptr (GPtrArray) entries = tl_command_log_list (log);
  const TlLogEntry *entry = entries->pdata[0];

  g_assert_cmpstr (entry->command, ==, "lttng --no-sessiond --mi xml version");
  g_assert_true (entry->failed);
}

static void
interrupt (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
check_copying (Fixture *fixture, const char *path)
{
  g_autofree char *copy = tl_test_scratch_path ("copies/copy");
  g_autofree char *parent = g_path_get_dirname (copy);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_false (tl_download (tl_client_get_shell (fixture->client),
                               &(TlDownload){ path, copy, TRUE, interrupt, cancellable },
                               cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_no_errno (rmdir (parent));

  for (int i = 0; i < 2; i++)
    g_assert_true (tl_download (tl_client_get_shell (fixture->client),
                                &(TlDownload){ path, copy, TRUE }, NULL, NULL));
  g_assert_cmpuint (tl_test_count_events (copy, TL_TEST_EVENT), ==, 20000);
}

static void
check_program_ends (TlShell *shell)
{
  TlProcess *program = tl_shell_start (
      shell, TL_ARGV ("sh", "-c", "echo /proc/$$; exec sleep 1000"), TL_PROCESS_DETACHED, NULL);

  g_assert_true (tl_process_wait (program, "\n", TL_NO_TIMEOUT, NULL, NULL));

  g_autofree char *entry = g_strchomp (g_strdup (tl_process_get_output (program)->str));

  g_assert_true (g_file_test (entry, G_FILE_TEST_EXISTS));
  tl_process_free (program);
  TL_TEST_WAIT (!g_file_test (entry, G_FILE_TEST_EXISTS));
}

/* The sshd itself stands in for a relay, since it speaks first. */
static void
check_tunnel (TlShell *shell)
{
  guint port = tl_params_get_number (tl_shell_get_host (shell), "port");
  g_autofree char *entrance = tl_shell_reach (shell, "127.0.0.1", port, NULL, NULL);
  g_autoptr (GSocketClient) client =
      g_object_new (G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE, NULL);
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect_to_host (client, entrance, 0, NULL, NULL);
  char greeting[sizeof "SSH-"] = "";

  g_input_stream_read_all (g_io_stream_get_input_stream (G_IO_STREAM (connection)), greeting,
                           sizeof greeting - 1, NULL, NULL, NULL);
  g_assert_cmpstr (greeting, ==, "SSH-");
}

static void
check_profile_travels (Fixture *fixture)
{
  g_autofree char *path = tl_test_scratch_path ("kept/" AWKWARD_NAME ".lttng");

  DO (tl_save_session, SESSION, "place", "here", "folder", "~/kept");
  TRY (tl_save_session, SESSION, "place", "here", "folder", "~/kept");
  assert_failure (REFUSED);
  DO (tl_destroy_session, SESSION, NULL);

  TRY (tl_load_sessions, NULL, "place", "here", "profile", "~/kept");
  assert_failure (INVALID);
  DO (tl_load_sessions, NULL, "place", "here", "profile", path);
  g_assert_nonnull (tl_node_find (FIND (SESSION, AWKWARD_NAME), TL_NODE_RULE, TL_TEST_EVENT));
  DO (tl_load_sessions, NULL, "place", "here", "profile", path, "only", AWKWARD_NAME, "new_name",
      "copy");
  g_assert_nonnull (FIND (SESSION, "copy"));
}

static void
test_remote (Fixture *fixture, gconstpointer data)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_object_unref (fixture->client);
  fixture->client = tl_test_client_new (host, NULL);

  start_snapshot_session (fixture);
  tl_test_emit (20000);
  DO (tl_record_snapshot, SESSION, "label", "a 'b' \"c\"");
  check_copying (fixture, fixture->trace);
  check_program_ends (tl_client_get_shell (fixture->client));
  check_tunnel (tl_client_get_shell (fixture->client));
  check_profile_travels (fixture);
}

static void
check_unreachable (TlParams *host, const char *setting, TlControlError code, const char *advice)
{
  g_autofree char *config = tl_test_scratch_path ("ssh_config");
  g_autofree char *text =
      g_strdup_printf ("%s\nInclude %s\n", setting, tl_params_get (host, "ssh_config"));
  g_autoptr (TlParams) changed = tl_params_new (NULL);
  g_autoptr (TlCommandLog) log = tl_command_log_new ();
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_set_contents (config, text, -1, NULL));
  tl_params_merge (changed, host);
  tl_params_set (changed, "ssh_config", config);

  g_assert_null (tl_client_connect (changed, log, NULL, &error));
  g_assert_error (error, TL_CONTROL_ERROR, (int) code);
  g_assert_nonnull (strstr (error->message, advice));
}

static void
test_unreachable (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  check_unreachable (host, "UserKnownHostsFile /dev/null", TL_CONTROL_ERROR_UNKNOWN_KEY,
                     "host key is not known");
  check_unreachable (host, "PubkeyAuthentication no", TL_CONTROL_ERROR_UNREACHABLE, "ssh-copy-id");
  check_unreachable (host, "ProxyCommand false", TL_CONTROL_ERROR_UNREACHABLE, "Check the address");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    void (*run) (Fixture *, gconstpointer);
  } cases[] = {
    { "/control/snapshots", test_snapshots },
    { "/control/providers", test_providers },
    { "/control/started-unseen", test_started_unseen },
    { "/control/channels", test_channels },
    { "/control/rules", test_rules },
    { "/control/rotation", test_rotation },
    { "/control/profiles", test_profiles },
    { "/control/relay", test_relay },
    { "/control/refusals", test_refusals },
    { "/control/remote", test_remote },
    { "/control/stuck-daemon", test_stuck_daemon },
    { "/control/no-daemon", test_no_daemon },
  };

  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add (cases[i].path, Fixture, NULL, set_up, cases[i].run, tear_down);
  g_test_add_func ("/control/not-installed", test_not_installed);
  g_test_add_func ("/control/unreachable", test_unreachable);
  return tl_test_lttng_run ();
}
