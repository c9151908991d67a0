/* Triggers, and the snapshots that they record, against a real daemon. */
#include "control/lttng/listing.h"
#include "control/lttng/recordings.h"
#include "control/lttng/trigger-text.h"
#include "control/lttng/triggers.h"
#include "control/recording/presets.h"
#include "support/lttng.h"
#include "support/paths.h"
#include "support/wait.h"

#include <signal.h>

#define SESSION "it's: \"one\""
#define SIGNALLED 128

typedef struct
{
  TlClient *client;
  char *folder;
  const char *mode;
  TlNode *host;
  GError *error;
} Fixture;

static gboolean
attempt (Fixture *fixture, TlOperation *operation, TlParams *params)
{
  g_autoptr (TlParams) request =
      tl_params_new ("session", SESSION, "mode", fixture->mode, "domain", "userspace",
                     "snapshot_path", fixture->folder, NULL);

  tl_params_merge (request, params);
  g_hash_table_unref (params);
  g_clear_error (&fixture->error);
  return operation (fixture->client, request, NULL, &fixture->error);
}

#define TRY(operation, ...) attempt (fixture, operation, tl_params_new (__VA_ARGS__, NULL))
#define DO(operation, ...)                                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    TRY (operation, __VA_ARGS__);                                                                  \
    g_assert_no_error (fixture->error);                                                            \
  }                                                                                                \
  G_STMT_END
#define assert_value(node, key, value) g_assert_cmpstr (tl_node_get (node, key), ==, value)
#define assert_refused(part, ...)                                                                  \
  g_assert_true (!TRY (tl_add_trigger, __VA_ARGS__) && strstr (fixture->error->message, part))

static void
set_up (Fixture *fixture, gconstpointer mode)
{
  tl_test_daemon_start ();
  fixture->client = tl_test_client_new (NULL, NULL);
  fixture->folder = tl_test_scratch_path ("the flight");
  fixture->mode = mode;
  DO (tl_create_session, "folder", fixture->folder);
}

static void
tear_down (Fixture *fixture, gconstpointer mode)
{
  TRY (tl_destroy_session, NULL);

  g_autoptr (TlNode) triggers = tl_list_triggers (fixture->client, NULL, NULL);

  g_assert_cmpuint (triggers->children->len, ==, 0);
  g_clear_pointer (&fixture->host, tl_node_free);
  g_clear_error (&fixture->error);
  g_object_unref (fixture->client);
  g_free (fixture->folder);
}

/* Lists the host again. Returns: (nullable) */
static TlNode *
find (Fixture *fixture, TlNodeKind kind, const char *name)
{
  g_clear_pointer (&fixture->host, tl_node_free);
  fixture->host = tl_list_host (fixture->client, NULL, NULL, NULL);
  return tl_node_find (fixture->host, kind, name);
}

static guint
count_recordings (Fixture *fixture)
{
  g_auto (GStrv) paths = tl_recordings_find (fixture->client, fixture->folder, NULL, NULL);

  return g_strv_length (paths);
}

static gboolean
is_active (Fixture *fixture)
{
  g_autoptr (TlNode) sessions = tl_list_session_names (fixture->client, NULL, NULL);

  return tl_node_is_enabled (tl_node_find (sessions, TL_NODE_SESSION, SESSION));
}

static void
run_lttng (Fixture *fixture, const char *arguments)
{
  g_autoptr (TlParams) params = tl_params_new ("session", SESSION, NULL);
  g_autofree char *output =
      tl_client_ask_for_text (fixture->client, TL_RUN_SLOW, arguments, params, NULL, NULL);

  g_assert_nonnull (output);
}

static void
test_filter_and_rate (Fixture *fixture, gconstpointer mode)
{
  DO (tl_enable_events, "events", TL_TEST_EVENT);
  DO (tl_start_session, NULL);
  DO (tl_add_trigger, "condition", "event", "events", TL_TEST_EVENT, "filter", "msg == \"step 2\"",
      "rate", "every", "count", "2");
  DO (tl_add_trigger, "condition", "event", "events", TL_TEST_EVENT, "filter", "msg == \"step 9\"",
      "action", "stop");

  for (guint i = 0; i < 4; i++)
    tl_test_emit (3);
  TL_TEST_WAIT (count_recordings (fixture) == 2);

  /* The daemon acts in order, so all snapshots are there once it has stopped the session. */
  tl_test_emit (10);
  TL_TEST_WAIT (!is_active (fixture));
  g_assert_cmpuint (count_recordings (fixture), ==, 2);
}

static void
test_start_and_rotate (Fixture *fixture, gconstpointer mode)
{
  DO (tl_enable_events, "events", TL_TEST_EVENT);
  DO (tl_add_trigger, "condition", "event", "events", "lttng_ust_tracelog:*", "action", "start");
  tl_test_emit (1);
  TL_TEST_WAIT (is_active (fixture));

  DO (tl_add_trigger, "condition", "event", "events", TL_TEST_EVENT, "action", "rotate", "rate",
      "once", "count", "3");
  assert_value (find (fixture, TL_NODE_ACTION, "rotate"), "session", SESSION);
  assert_value (find (fixture, TL_NODE_ACTION, "rotate"), "count", "3");
  tl_test_emit (3);
  TL_TEST_WAIT (find (fixture, TL_NODE_RECORDING, NULL) != NULL);
}

static void
test_buffers (Fixture *fixture, gconstpointer mode)
{
  DO (tl_add_channel, "channel", "small", "subbuffer_size", "4k", "monitor_timer", "10000");
  DO (tl_enable_events, "channel", "small", "events", TL_TEST_EVENT);
  DO (tl_start_session, NULL);
  DO (tl_add_trigger, "condition", "buffer-high", "channel", "small", "percent", "5", "action",
      "stop");

  const TlNode *trigger = find (fixture, TL_NODE_TRIGGER, NULL);

  assert_value (trigger, "condition", "buffer-high");
  assert_value (trigger, "channel", "small");
  assert_value (trigger, "percent", "5");
  TL_TEST_WAIT ((tl_test_emit (10), !is_active (fixture)));
}

static void
test_crash (Fixture *fixture, gconstpointer mode)
{
  const guint n_calls = 20000, n_idle_snapshots = 8;

  DO (tl_add_channel, "channel", "small", "subbuffer_size", "4k", "subbuffer_count", "4");
  DO (tl_enable_events, "channel", "small", "events", TL_FUNCTION_EVENTS "," TL_LIBRARY_EVENTS);
  DO (tl_start_session, NULL);
  DO (tl_add_trigger, "condition", "crash");
  assert_value (find (fixture, TL_NODE_TRIGGER, NULL), "condition", "launcher");

  const TlNode *channel = tl_node_find (fixture->host, TL_NODE_CHANNEL, "small");

  assert_value (channel, "context_list", "vpid,vtid,procname");
  g_assert_cmpuint (channel->children->len, ==, 1);

  g_assert_cmpint (tl_test_launch (1, "3"), ==, 3);
  g_assert_cmpint (tl_test_launch (1, "143"), ==, SIGNALLED + SIGTERM);
  g_assert_cmpuint (count_recordings (fixture), ==, 0);
  g_assert_cmpint (tl_test_launch (n_calls, "abort"), ==, SIGNALLED + SIGABRT);
  g_assert_cmpuint (count_recordings (fixture), ==, 1);

  for (guint i = 0; i < n_idle_snapshots; i++)
    DO (tl_record_snapshot, NULL);

  g_auto (GStrv) paths = tl_recordings_find (fixture->client, fixture->folder, NULL, NULL);
  guint64 n_dumps = tl_test_count_events (paths[0], "*statedump:end");

  g_assert_cmpuint (tl_test_count_events (paths[0], "*:func_entry"), <, n_calls / 10);
  g_assert_cmpuint (n_dumps, >=, 3);
  g_assert_cmpuint (tl_test_count_events (paths[n_idle_snapshots], "*statedump:end"), ==, n_dumps);
}

static void
test_first_crash (Fixture *fixture, gconstpointer mode)
{
  DO (tl_enable_events, "events", TL_FUNCTION_EVENTS);
  DO (tl_start_session, NULL);
  DO (tl_add_trigger, "condition", "crash", "rate", "once");
  tl_test_launch (1, "segv");
  tl_test_launch (1, "segv");
  g_assert_cmpuint (count_recordings (fixture), ==, 1);
}

static void
test_triggers_of_others (Fixture *fixture, gconstpointer mode)
{
  run_lttng (fixture, "add-trigger --name=theirs --condition=event-rule-matches"
                      " --type=user:tracepoint --name=a:* --exclude-name=a:b --filter=(x>1)"
                      " --log-level=WARNING.. --action=notify --action=stop-session {session}");
  DO (tl_add_trigger, "condition", "event", "events", "a:b");
  run_lttng (fixture, "destroy {session}");

  const TlNode *trigger = find (fixture, TL_NODE_TRIGGER, NULL);

  g_assert_cmpuint (trigger->parent->children->len, ==, 1);
  assert_value (trigger, "trigger", "theirs");
  assert_value (trigger, "events", "a:*");
  assert_value (trigger, "filter", "(x>1)");
  assert_value (trigger, "level", "WARNING");
  assert_value (trigger, "exclusions", "a:b");
  g_assert_cmpuint (trigger->children->len, ==, 2);
  g_assert_nonnull (tl_node_get (trigger->children->pdata[1], "note"));
  DO (tl_remove_trigger, "trigger", "theirs", "owner", tl_node_get (trigger, "owner"));
}

static void
test_refusals (Fixture *fixture, gconstpointer mode)
{
  DO (tl_add_trigger, "condition", "event", "events", "a:b");
  assert_refused ("already", "condition", "event", "events", "a:b");
  assert_refused ("A filter looks like", "condition", "event", "events", "a:b", "filter", "x >");
  assert_refused ("one event", "condition", "event", "events", "a:b,a:c");
  assert_refused ("kernel", "condition", "event", "events", "sched_switch");
  assert_refused ("kernel", "condition", "syscall", "events", "openat");
  assert_refused ("at least 1", "condition", "event", "events", "a:c", "count", "0");
  assert_refused ("percent", "condition", "buffer-high", "channel", "c", "percent", "101");
  assert_refused ("normal or live", "condition", "buffer-high", "channel", "c", "percent", "1");
  assert_refused ("only record a snapshot", "condition", "crash", "action", "stop");
  assert_refused ("dash", "condition", "event", "events", "a:c", "session", "-x");
}

/* What only a daemon with the kernel tracer prints. */
static void
test_kernel_text (void)
{
  g_autoptr (TlNode) heading = tl_node_new (NULL, TL_NODE_TRIGGERS, NULL);

  tl_parse_triggers (heading, "    notify\n"
                              "- name: call\n"
                              "  condition: event rule matches\n"
                              "    rule: openat (type: kernel:syscall:exit, filter: ret == -2)\n"
                              "  actions:\n"
                              "    snapshot session `a, b`, path: /x, name: y, rate policy: once "
                              "after 3 occurrences\n"
                              "      errors:\n"
                              "        total execution failures: 2\n"
                              "- name: probe\n"
                              "    rule: p (type: kernel:kprobe, location: vfs_read+0x10)\n");

  const TlNode *call = tl_node_find (heading, TL_NODE_TRIGGER, "call");
  const TlNode *action = tl_node_find (call, TL_NODE_ACTION, "snapshot");

  assert_value (call, "condition", "syscall");
  assert_value (call, "filter", "ret == -2");
  assert_value (action, "session", "a, b");
  assert_value (action, "rate", "once");
  assert_value (action, "count", "3");
  assert_value (action, "failures", "2");
  assert_value (tl_node_find (heading, TL_NODE_TRIGGER, "probe"), "location", "vfs_read+0x10");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path, *mode;
    void (*test) (Fixture *, gconstpointer);
  } tests[] = {
    { "/triggers/filter-and-rate", "snapshot", test_filter_and_rate },
    { "/triggers/start-and-rotate", "normal", test_start_and_rotate },
    { "/triggers/buffers", "normal", test_buffers },
    { "/triggers/crash", "snapshot", test_crash },
    { "/triggers/first-crash", "snapshot", test_first_crash },
    { "/triggers/of-others", "snapshot", test_triggers_of_others },
    { "/triggers/refusals", "snapshot", test_refusals },
  };

  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, tests[i].mode, set_up, tests[i].test, tear_down);
  g_test_add_func ("/triggers/kernel-text", test_kernel_text);
  return tl_test_lttng_run ();
}
