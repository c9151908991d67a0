/* Watching a real session gives exactly the events of its finished trace. With -m thorough, each
 * comparison is made twenty times. */
#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/recording/removal.h"
#include "control/recording/watched-session.h"
#include "control/transport/hosts.h"
#include "core/base/files.h"
#include "readers/open.h"
#include "support/listing.h"
#include "support/lttng.h"
#include "support/paths.h"
#include "support/wait.h"

#define THOROUGH_ROUNDS 20

/* Emits for about two chunks: first from one CPU while the others are idle, and then from several
 * at once. The last program brings event classes that are new to the metadata. */
#define WORKLOAD                                                                                   \
  "feed() { for i in $(seq 40); do echo 25; sleep 0.02; done; }; "                                 \
  "cpu=$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status); "              \
  "feed | taskset -c $cpu \"$1\"; feed | \"$1\" & feed | \"$1\"; wait; "                           \
  "LD_PRELOAD=liblttng-ust-cyg-profile.so.1 \"$1\" 7"
#define WORKLOAD_EVENTS (3 * 40 * 25 + 7)

typedef struct
{
  gboolean is_remote;
  gboolean watches_first;
  const char *buffers;
} Case;

typedef struct
{
  TlClient *client;
  TlParams *session;
  TlTraceset *traceset;
  GString *seen; /* Each stretch is listed as soon as the horizon has passed it. */
  TlTime seen_until;
} Watch;

static void
run (Watch *self, TlOperation *operation)
{
  g_autoptr (GError) error = NULL;

  operation (self->client, self->session, NULL, &error);
  g_assert_no_error (error);
}

static void
watch_init (Watch *self, TlParams *host, const char *buffers)
{
  static guint n_sessions;
  g_autofree char *name = g_strdup_printf ("it's watched %u", ++n_sessions);
  g_autofree char *folder = tl_test_scratch_path (name);

  tl_test_daemon_start ();
  *self = (Watch){
    .client = tl_test_client_new (host, NULL),
    .session = tl_params_new ("session", name, "folder", folder, "domain", "userspace", "channel",
                              "all", "buffers", buffers, "subbuffer_size", "256k", NULL),
    .seen = g_string_new (NULL),
    .seen_until = TL_TIME_MIN,
  };
  run (self, tl_create_session);
  run (self, tl_add_channel);
  run (self, tl_enable_events);
}

static void
watch_clear (Watch *self)
{
  g_clear_object (&self->traceset);
  g_string_free (self->seen, TRUE);
  g_hash_table_unref (self->session);
  g_object_unref (self->client);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

static TlTraceset *
open_url (const char *url, GError **error)
{
  return tl_open_traceset (
      TL_ARGV (url), &(TlOpenOptions){ .open_session = tl_watched_session_open }, NULL, error);
}

static void
begin_watching (Watch *self)
{
  g_autoptr (GError) error = NULL;

  run (self, tl_locate_session);
  self->traceset = open_url (tl_params_get (self->session, "url"), &error);
  g_assert_no_error (error);
}

/* An event that comes after the horizon has passed its time is never listed. */
static void
catch_up (Watch *self)
{
  TlTime horizon = tl_traceset_get_horizon (self->traceset);

  if (horizon == self->seen_until)
    return;

  g_autofree char *more =
      tl_test_list_events (self->traceset, (TlRange){ self->seen_until, horizon });

  g_string_append (self->seen, more);
  self->seen_until = horizon;
}

static gboolean
has_seen (Watch *self, const char *text)
{
  catch_up (self);
  return strstr (self->seen->str, text) != NULL;
}

static void
check_against_finished_trace (Watch *self, guint64 n_emitted)
{
  const char *folder = tl_params_get (self->session, "folder");

  TL_TEST_WAIT ((catch_up (self), self->seen_until == TL_TIME_MAX));

  g_autoptr (TlTraceset) finished = tl_test_open_with (folder, NULL);
  g_autofree char *expected = tl_test_list_events (finished, TL_RANGE_ALL);
  g_autofree char *warnings = tl_test_list_warnings (self->traceset);

  tl_test_assert_same_lines (self->seen->str, expected);
  g_assert_cmpstr (warnings, ==, "");
  g_assert_cmpuint (tl_test_count_events (folder, TL_TEST_EVENT), ==, n_emitted);
}

static void
compare_once (const Case *scenario, TlParams *host)
{
  g_auto (Watch) watch;

  watch_init (&watch, host, scenario->buffers);
  if (scenario->watches_first)
    begin_watching (&watch);
  run (&watch, tl_start_session);

  g_autoptr (TlProcess) workload =
      tl_process_start (TL_ARGV ("sh", "-c", WORKLOAD, "sh", tl_test_traced_path ()),
                        TL_PROCESS_DETACHED, NULL, NULL);

  if (!scenario->watches_first)
    {
      g_assert_true (tl_process_wait (workload, "done", TL_TEST_PATIENCE, NULL, NULL));
      begin_watching (&watch);
    }

  TL_TEST_WAIT ((catch_up (&watch), tl_process_wait (workload, NULL, 1000, NULL, NULL)));
  run (&watch, tl_destroy_session);
  check_against_finished_trace (&watch, WORKLOAD_EVENTS);
}

static void
test_exact (gconstpointer data)
{
  const Case *scenario = data;
  g_autoptr (TlParams) host = scenario->is_remote ? tl_test_sshd_start () : tl_host_new_local ();
  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_autofree char *path = tl_hosts_dup_path ();

  if (host == NULL)
    return;

  g_ptr_array_add (hosts, host);
  g_assert_true (tl_hosts_save (hosts, path, NULL));
  for (guint round = 0; round < (g_test_thorough () ? THOROUGH_ROUNDS : 1); round++)
    compare_once (scenario, host);
}

static void
test_stop_and_start (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "pid");
  run (&watch, tl_start_session);
  tl_test_emit (3);
  run (&watch, tl_stop_session);
  begin_watching (&watch);
  TL_TEST_WAIT (has_seen (&watch, "emitted 3"));

  run (&watch, tl_start_session);
  tl_test_emit (4);
  TL_TEST_WAIT (has_seen (&watch, "emitted 4"));

  tl_test_daemon_stop ();
  check_against_finished_trace (&watch, 7);
}

/* The counter of discarded events runs through all chunks. */
static void
test_losses (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "uid");
  tl_params_set (watch.session, "channel", "tiny");
  tl_params_set (watch.session, "subbuffer_size", "4k");
  tl_params_set (watch.session, "read_timer", "200000");
  run (&watch, tl_add_channel);
  run (&watch, tl_enable_events);
  run (&watch, tl_start_session);
  tl_test_emit (3000);
  begin_watching (&watch);
  tl_test_emit (3001);
  TL_TEST_WAIT (has_seen (&watch, "emitted 3001"));
  run (&watch, tl_destroy_session);
  TL_TEST_WAIT (!tl_traceset_is_growing (watch.traceset));

  g_autoptr (TlTraceset) finished =
      tl_test_open_with (tl_params_get (watch.session, "folder"), NULL);
  g_autofree char *expected = tl_test_list_events (finished, TL_RANGE_ALL);
  g_autofree char *actual = tl_test_list_events (watch.traceset, TL_RANGE_ALL);

  g_assert_nonnull (strstr (expected, " lost "));
  tl_test_assert_same_lines (actual, expected);
}

static void
test_one_recording (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "uid");
  run (&watch, tl_start_session);
  tl_test_emit (3);
  begin_watching (&watch);
  tl_test_emit (4);
  run (&watch, tl_stop_session);

  const char *folder = tl_params_get (watch.session, "folder");
  g_autoptr (TlNode) host = tl_list_host (watch.client, NULL, NULL, NULL);
  const TlNode *recording = tl_node_find (host, TL_NODE_RECORDING, NULL);

  g_assert_cmpstr (tl_node_get (recording, "trace"), ==, folder);
  g_assert_cmpstr (tl_node_get (recording, "recorded_by"), ==,
                   tl_params_get (watch.session, "session"));
  g_assert_cmpuint (tl_params_get_number (recording->params, "disk_size"), >, 0);

  run (&watch, tl_start_session);
  tl_test_emit (1000);
  run (&watch, tl_destroy_session);
  check_against_finished_trace (&watch, 1007);

  /* The second listing takes the size that the first has kept. */
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (TlNode) later = tl_list_host (watch.client, NULL, NULL, NULL);

      g_assert_cmpuint (
          tl_params_get_number (tl_find_recording (later, folder)->params, "disk_size"), >,
          tl_params_get_number (recording->params, "disk_size"));
    }

  g_assert_true (tl_delete_recording (watch.client, recording->params, NULL, NULL));
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
}

static void
check_refusal (const char *url, const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (open_url (url, &error));
  g_assert_nonnull (strstr (error->message, message));
}

static guint
count_chunks (Watch *self)
{
  g_autofree char *path =
      g_build_filename (tl_params_get (self->session, "folder"), "archives", NULL);
  g_autoptr (GPtrArray) chunks = tl_folder_list (path, NULL);

  return chunks != NULL ? chunks->len : 0;
}

static void
test_file_limit (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "uid");
  begin_watching (&watch);
  tl_params_set (watch.session, "channel", "ring");
  tl_params_set (watch.session, "tracefile_size", "1M");
  tl_params_set (watch.session, "tracefile_count", "2");
  run (&watch, tl_add_channel);
  run (&watch, tl_start_session);
  TL_TEST_WAIT (!tl_traceset_is_growing (watch.traceset));
  check_refusal (tl_params_get (watch.session, "url"), "“ring” keeps a limited number of files");

  g_autofree char *warnings = tl_test_list_warnings (watch.traceset);

  g_assert_nonnull (strstr (warnings, "limited number of files"));
  g_assert_cmpuint (count_chunks (&watch), ==, 0);
  run (&watch, tl_destroy_session);
}

static void
test_own_schedule (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "uid");
  tl_params_set (watch.session, "period", "1h");
  run (&watch, tl_schedule_rotation);
  run (&watch, tl_start_session);
  tl_test_emit (3);
  begin_watching (&watch);
  g_assert_cmpuint (count_chunks (&watch), ==, 0);

  run (&watch, tl_rotate_session);
  TL_TEST_WAIT (has_seen (&watch, "emitted 3"));
  g_assert_cmpuint (count_chunks (&watch), ==, 1);

  tl_test_emit (4);
  run (&watch, tl_stop_session);
  TL_TEST_WAIT (has_seen (&watch, "emitted 4"));
  run (&watch, tl_destroy_session);
}

static void
test_command_during_rotation (void)
{
  g_auto (Watch) watch;

  watch_init (&watch, NULL, "uid");
  run (&watch, tl_start_session);
  tl_test_emit (3);
  g_assert_true (tl_client_tell (watch.client, TL_RUN_SLOW, "rotate --no-wait -- {session}",
                                 watch.session, NULL, NULL));
  run (&watch, tl_rotate_session);
  g_assert_cmpuint (count_chunks (&watch), ==, 2);
  run (&watch, tl_destroy_session);
}

static void
test_log (void)
{
  g_auto (Watch) watch;
  guint n_changes = 0;

  watch_init (&watch, NULL, "uid");
  run (&watch, tl_start_session);
  tl_test_emit (3);
  begin_watching (&watch);
  tl_test_emit (4);
  TL_TEST_WAIT (has_seen (&watch, "emitted 4"));
  run (&watch, tl_destroy_session);

  g_autoptr (GPtrArray) entries = tl_command_log_list (tl_command_log_get_default ());
  g_autofree char *rotation =
      tl_quote_command (TL_ARGV ("rotate", "--", tl_params_get (watch.session, "session")));

  for (guint i = 0; i < entries->len; i++)
    {
      const TlLogEntry *entry = entries->pdata[i];

      n_changes += !entry->is_query && g_str_has_suffix (entry->command, rotation);
    }
  g_assert_cmpuint (n_changes, ==, 1);
}

static void
test_refusals (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) flight = tl_params_new ("session", "flight", "mode", "snapshot", NULL);
  g_autoptr (TlParams) live = tl_params_new ("session", "live", "mode", "live", NULL);
  g_autoptr (GError) error = NULL;

  tl_test_daemon_start ();
  g_assert_true (tl_create_session (client, flight, NULL, NULL));
  check_refusal ("lttng:///flight", "does not write to the disk");
  check_refusal ("lttng:///absent", "There is no session “absent”");
  check_refusal ("lttng://flight", "write lttng:///SESSION");
  check_refusal ("lttng:///", "write lttng:///SESSION");
  g_assert_true (tl_destroy_session (client, flight, NULL, NULL));

  g_assert_false (tl_create_session (client, live, NULL, &error));
  g_assert_nonnull (strstr (error->message, "relay"));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/watch/exact/before", &(Case){ FALSE, TRUE, "uid" }, test_exact);
  g_test_add_data_func ("/watch/exact/after", &(Case){ FALSE, FALSE, "pid" }, test_exact);
  g_test_add_data_func ("/watch/exact/remote-before", &(Case){ TRUE, TRUE, "pid" }, test_exact);
  g_test_add_data_func ("/watch/exact/remote-after", &(Case){ TRUE, FALSE, "uid" }, test_exact);
  g_test_add_func ("/watch/stop-and-start", test_stop_and_start);
  g_test_add_func ("/watch/losses", test_losses);
  g_test_add_func ("/watch/one-recording", test_one_recording);
  g_test_add_func ("/watch/file-limit", test_file_limit);
  g_test_add_func ("/watch/own-schedule", test_own_schedule);
  g_test_add_func ("/watch/command-during-rotation", test_command_during_rotation);
  g_test_add_func ("/watch/log", test_log);
  g_test_add_func ("/watch/refusals", test_refusals);
  return tl_test_lttng_run ();
}
