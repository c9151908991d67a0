/* The client against versions of LTTng other than the one installed, whose replies a script gives.
 */
#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/lttng/triggers.h"
#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "support/paths.h"

typedef struct
{
  TlCommandLog *log;
  TlClient *client;
  GError *error;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer minor)
{
  g_autoptr (TlParams) host = tl_host_new_local ();

  tl_params_set (host, "timeout", "120");
  g_setenv ("TL_LTTNG_MINOR", minor, TRUE);
  fixture->log = tl_command_log_new ();
  fixture->client = tl_client_connect (host, fixture->log, NULL, &fixture->error);
}

static void
tear_down (Fixture *fixture, gconstpointer minor)
{
  g_clear_object (&fixture->client);
  g_clear_object (&fixture->log);
  g_clear_error (&fixture->error);
}

static gboolean
attempt (Fixture *fixture, TlOperation *operation, TlParams *params)
{
  g_autoptr (TlParams) owned = params;

  g_clear_error (&fixture->error);
  return operation (fixture->client, owned, NULL, &fixture->error);
}

#define TRY(operation, ...) attempt (fixture, operation, tl_params_new (__VA_ARGS__, NULL))
#define CREATE_LIVE                                                                                \
  TRY (tl_create_session, "session", "s", "mode", "live", "url", "net://127.0.0.1")
#define TRACK(attribute)                                                                           \
  TRY (tl_track_processes, "session", "s", "domain", "kernel", "change", "track", "attribute",     \
       attribute, "ids", "1")
#define assert_value(node, key, value) g_assert_cmpstr (tl_node_get (node, key), ==, value)
#define assert_advice(part) g_assert_nonnull (strstr (fixture->error->message, part))

static gboolean
has_run (Fixture *fixture, const char *part)
{
  g_autoptr (GPtrArray) entries = tl_command_log_list (fixture->log);

  for (guint i = 0; i < entries->len; i++)
    if (strstr (((TlLogEntry *) entries->pdata[i])->command, part) != NULL)
      return TRUE;

  return FALSE;
}

static void
test_tree_of_2_15 (Fixture *fixture, gconstpointer minor)
{
  g_autoptr (TlNode) host = tl_list_host (fixture->client, NULL, NULL, &fixture->error);

  g_assert_no_error (fixture->error);

  TlNode *normal = tl_node_find (host, TL_NODE_SESSION, "normal");
  TlNode *snap = tl_node_find (host, TL_NODE_SESSION, "snap");
  TlNode *kernel = tl_node_find (normal, TL_NODE_DOMAIN, "kernel");
  TlNode *channel = tl_node_find (kernel, TL_NODE_CHANNEL, "kernel");

  assert_value (host, "version", "2.15.1");
  assert_value (normal, "path", "/tmp/normal");
  assert_value (normal, "trace_format", "CTF_2");
  assert_value (kernel, "buffer_type", "GLOBAL");
  assert_value (channel, "subbuffer_size", "131072");
  assert_value (channel, "discarded_events", "0");
  g_assert_cmpuint (channel->children->len, ==, 11);
  assert_value (tl_node_find (channel, TL_NODE_RULE, "*"), "type", "syscall");
  g_assert_cmpstr (tl_node_pick_channel (normal, "userspace"), ==, "channel0");

  assert_value (snap, "mode", "snapshot");
  assert_value (snap, "path", NULL);
  assert_value (snap, "snapshot_id", "1");
  assert_value (snap, "snapshot_name", "snapshot-1");
  assert_value (snap, "snapshot_path", "/tmp/snap");
  assert_value (tl_node_find (snap, TL_NODE_CHANNEL, "kernel"), "overwrite_mode", "OVERWRITE");

  assert_value (tl_node_find (host, TL_NODE_SOURCE, "9p_client_req"), "type", "tracepoint");
  g_assert_true (has_run (fixture, "list --log4j2"));
}

static void
test_operations_of_2_15 (Fixture *fixture, gconstpointer minor)
{
  g_assert_true (TRY (tl_rotate_session, "session", "normal"));
  g_assert_true (TRY (tl_record_snapshot, "session", "snap"));
  g_assert_true (TRY (tl_add_trigger, "session", "snap", "condition", "buffer-high",
                      "watched_session", "normal", "domain", "kernel", "channel", "kernel",
                      "percent", "5"));
  g_assert_true (has_run (fixture, "--condition=channel-buffer-usage-ge --session=normal "
                                   "--channel=kernel --domain=kernel --threshold-ratio=0.05"));
  g_assert_true (CREATE_LIVE);
  g_assert_true (has_run (fixture, "--trace-format=ctf-1.8"));

  g_assert_false (TRY (tl_locate_live_session, "session", "s", "trace_format", "CTF_2", "path",
                       "tcp4://127.0.0.1:5342/ [data: 5343]"));
  assert_advice ("--trace-format=ctf-1.8");
}

static void
test_2_12 (Fixture *fixture, gconstpointer minor)
{
  g_autoptr (TlNode) host = tl_list_host (fixture->client, NULL, NULL, NULL);

  g_assert_nonnull (host);
  g_assert_true (TRY (tl_clear_session, "session", "s"));
  g_assert_true (TRACK ("vuid"));
  g_assert_true (CREATE_LIVE);
  g_assert_false (has_run (fixture, "--trace-format"));
  g_assert_false (has_run (fixture, "--log4j2"));
  g_assert_null (tl_node_find (host, TL_NODE_TRIGGERS, NULL));
  g_assert_false (TRY (tl_add_trigger, "session", "s", "condition", "crash"));
  assert_advice ("need LTTng 2.13");
}

static void
test_2_11 (Fixture *fixture, gconstpointer minor)
{
  g_assert_true (TRY (tl_rotate_session, "session", "clear"));
  g_assert_true (TRACK ("pid"));
  g_assert_false (TRACK ("vuid"));
  g_assert_false (TRY (tl_clear_session, "session", "s"));
  assert_advice ("needs LTTng 2.12 or later, and this computer has 2.11.1");
}

static void
test_2_10 (Fixture *fixture, gconstpointer minor)
{
  g_assert_true (TRY (tl_record_snapshot, "session", "snap"));
  g_assert_false (TRY (tl_schedule_rotation, "session", "s", "period", "1s"));
  g_assert_false (
      TRY (tl_add_contexts, "session", "s", "domain", "kernel", "contexts", "pid,callstack-user"));
  g_assert_false (TRY (tl_rotate_session, "session", "s"));
  assert_advice ("needs LTTng 2.11");
}

static void
test_2_9 (Fixture *fixture, gconstpointer minor)
{
  g_assert_error (fixture->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NOT_INSTALLED);
  assert_advice ("Install 2.10 or later");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);

  g_autofree char *folder = tl_test_fixture_path ("control/2.15");
  g_autofree char *path = g_strjoin (":", folder, g_getenv ("PATH"), NULL);

  g_setenv ("PATH", path, TRUE);
  g_test_add ("/versions/2.15/tree", Fixture, "15", set_up, test_tree_of_2_15, tear_down);
  g_test_add ("/versions/2.15/operations", Fixture, "15", set_up, test_operations_of_2_15,
              tear_down);
  g_test_add ("/versions/2.12", Fixture, "12", set_up, test_2_12, tear_down);
  g_test_add ("/versions/2.11", Fixture, "11", set_up, test_2_11, tear_down);
  g_test_add ("/versions/2.10", Fixture, "10", set_up, test_2_10, tear_down);
  g_test_add ("/versions/2.9", Fixture, "9", set_up, test_2_9, tear_down);
  return g_test_run ();
}
