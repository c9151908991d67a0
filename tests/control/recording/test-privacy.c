/* A recording has its own program and nothing else, is its user's alone, and leaves nothing
 * running.
 */
#include "control/lttng/daemon.h"
#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/recording/recorder.h"
#include "core/base/files.h"
#include "support/cli.h"
#include "support/lttng.h"
#include "support/paths.h"
#include "support/wait.h"

#include <glib/gstdio.h>
#include <grp.h>

/* Two users that nobody is, in one group as on systems where all are in "users". */
#define FIRST_USER 61801
#define SHARED_GROUP 61800

/* These take the traced program, and a folder for signs. The first emits 1 + 2 + 4 + 8 events once
 * it is told to: in a child, a grandchild, a child in a session of its own, and after exec. */
#define FAMILY_SCRIPT                                                                              \
  "touch \"$2/ready\"; until [ -e \"$2/go\" ]; do sleep 0.02; done; "                              \
  "\"$1\" 1; (\"$1\" 2 & wait); setsid -w \"$1\" 4; exec \"$1\" 8"
#define FAMILY_EVENTS 15

/* Leaves the IDs of a child, of an orphan and of one that ignores SIGTERM. */
#define LINGERING_SCRIPT                                                                           \
  "sleep 1000 & echo $! >\"$2/pids\"; (sleep 1000 & echo $! >>\"$2/pids\"); "                      \
  "(trap '' TERM; exec sleep 1000) & echo $! >>\"$2/pids\"; \"$1\" 1; touch \"$2/ready\"; wait"

static gboolean
has_sign (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static void
give_sign (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
}

static void
assert_private (const char *folder)
{
  GStatBuf status;

  g_assert_no_errno (g_stat (folder, &status));
  g_assert_cmphex (status.st_mode & (S_IRWXG | S_IRWXO), ==, 0);
}

static char *
make_signs (void)
{
  char *signs = tl_test_scratch_path ("signs");

  g_assert_no_errno (g_mkdir (signs, 0700));
  return signs;
}

typedef struct
{
  TlRecipe *recipe;
  TlRecorder *recorder;
  TlClient *client;
  GThread *thread;
} Recording;

static gpointer
record (gpointer data)
{
  Recording *self = data;
  g_autoptr (GError) error = NULL;

  tl_recorder_run (self->recorder, self->client, NULL, &error);
  g_assert_no_error (error);
  return NULL;
}

/* Returns once the script is ready. */
static void
recording_start (Recording *self, TlParams *host, const char *script, const char *signs)
{
  self->recipe = g_new0 (TlRecipe, 1);
  self->recipe->events = g_strdupv ((GStrv) TL_ARGV (TL_TEST_EVENT));
  self->recipe->program =
      g_strdupv ((GStrv) TL_ARGV ("sh", "-c", script, "sh", tl_test_traced_path (), signs));
  self->recipe->output = tl_test_scratch_path ("trace");
  self->recipe->buffer_mib = 1;
  self->recorder = tl_recorder_new (self->recipe, TL_PROCESS_DETACHED);
  self->client = tl_test_client_new (host, NULL);
  self->thread = g_thread_new ("record", record, self);
  TL_TEST_WAIT (has_sign (signs, "ready"));
}

static void
recording_clear (Recording *self)
{
  g_object_unref (self->recorder);
  g_object_unref (self->client);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, recording_clear)

static void
test_own_program (gconstpointer is_remote)
{
  g_autoptr (TlParams) host = is_remote ? tl_test_sshd_start () : NULL;

  if (is_remote && host == NULL)
    return;

  g_autofree char *signs = make_signs ();
  g_auto (Recording) recording;

  tl_test_daemon_start ();
  tl_test_emit (0);
  recording_start (&recording, host, FAMILY_SCRIPT, signs);

  /* One that ran before, and one that starts meanwhile. */
  tl_test_emit (100);
  g_assert_true (g_spawn_sync (NULL, (char **) TL_ARGV (tl_test_traced_path (), "200"), NULL,
                               G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, NULL, NULL));
  give_sign (signs, "go");
  g_thread_join (recording.thread);

  g_assert_cmpuint (tl_recorder_get_warnings (recording.recorder)->len, ==, 0);
  g_assert_cmpuint (tl_test_count_events (recording.recipe->output, TL_TEST_EVENT), ==,
                    FAMILY_EVENTS);
  assert_private (recording.recipe->output);
}

static void
assert_all_ended (const char *signs)
{
  g_autofree char *path = g_build_filename (signs, "pids", NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  g_auto (GStrv) pids = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_cmpuint (g_strv_length (pids), ==, 3);
  for (char **pid = pids; *pid != NULL; pid++)
    TL_TEST_WAIT (!tl_test_is_running ((GPid) g_ascii_strtoll (*pid, NULL, 10)));
}

static void
test_group_ends (gconstpointer is_remote)
{
  g_autoptr (TlParams) host = is_remote ? tl_test_sshd_start () : NULL;

  if (is_remote && host == NULL)
    return;

  g_autofree char *signs = make_signs ();
  g_auto (Recording) recording;

  tl_test_daemon_start ();
  recording_start (&recording, host, LINGERING_SCRIPT, signs);
  tl_recorder_stop (recording.recorder);
  g_thread_join (recording.thread);
  assert_all_ended (signs);
}

/* The program shares the process group of the command line, and of this test. */
static void
test_duration (void)
{
  g_autofree char *signs = make_signs ();
  g_autofree char *output = tl_test_scratch_path ("trace");

  tl_test_daemon_start ();
  g_free (tl_test_cli_output ("record", "--events", TL_TEST_EVENT, "--duration", "2s", "--output",
                              output, "--", "sh", "-c", LINGERING_SCRIPT, "sh",
                              tl_test_traced_path (), signs, NULL));
  assert_all_ended (signs);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static gboolean
has_daemon (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlNode) sessions = tl_list_session_names (client, NULL, NULL);

  return sessions != NULL;
}

/* As a window does that connects, runs @operation, and closes. */
static void
visit (TlOperation *operation, TlParams *params)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);

  tl_daemon_stop_when_unused (client);
  g_assert_true (operation (client, params, NULL, NULL));
}

static gboolean
start_with_session (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  return tl_start_daemon (client, params, cancellable, error) &&
         tl_create_session (client, params, cancellable, error);
}

static void
test_daemon (void)
{
  g_autoptr (TlParams) flight = tl_params_new ("session", "flight", "mode", "snapshot", NULL);

  /* One that somebody else has started stays, even without sessions. */
  tl_test_daemon_start ();
  visit (tl_create_session, flight);
  visit (tl_destroy_session, flight);
  g_assert_true (has_daemon ());
  tl_test_daemon_stop ();

  visit (start_with_session, flight);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 1);
  visit (tl_destroy_session, flight);
  TL_TEST_WAIT (!has_daemon ());
}

static void
test_session_folder (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlParams) session = tl_params_new ("session", "mine", NULL);

  tl_test_daemon_start ();
  g_assert_true (tl_create_session (client, session, NULL, NULL));

  g_autoptr (TlNode) sessions = tl_list_session_names (client, NULL, NULL);

  assert_private (tl_node_get (sessions->children->pdata[0], "path"));
  g_assert_true (tl_destroy_session (client, session, NULL, NULL));
}

typedef struct
{
  uid_t uid;
  char *home, *trace;
  GSubprocess *recorder;
} User;

static void
become (gpointer data)
{
  if (setgroups (0, NULL) != 0 || setgid (SHARED_GROUP) != 0 || setuid (((User *) data)->uid) != 0)
    _exit (EXIT_FAILURE);
  umask (0);
}

static GSubprocess *
start_as (User *user, const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_auto (GStrv) environment = g_environ_setenv (NULL, "PATH", g_getenv ("PATH"), TRUE);

  g_subprocess_launcher_set_environ (launcher, environment);
  g_subprocess_launcher_setenv (launcher, "HOME", user->home, TRUE);
  /* A process that has changed its user cannot be searched for leaks. */
  g_subprocess_launcher_setenv (launcher, "ASAN_OPTIONS", "detect_leaks=0", TRUE);
  g_subprocess_launcher_set_cwd (launcher, user->home);
  g_subprocess_launcher_set_child_setup (launcher, become, user, NULL);
  return g_subprocess_launcher_spawnv (launcher, argv, NULL);
}

static gboolean
succeeds_as (User *user, const char *const *argv)
{
  g_autoptr (GSubprocess) process = start_as (user, argv);

  return process != NULL && g_subprocess_wait_check (process, NULL, NULL);
}

static gboolean
runs_anything (const User *user)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);

  for (const char *name; (name = g_dir_read_name (processes)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("/proc", name, NULL);
      GStatBuf status;

      if (g_stat (path, &status) == 0 && status.st_uid == user->uid &&
          tl_test_is_running ((GPid) g_ascii_strtoll (name, NULL, 10)))
        return TRUE;
    }

  return FALSE;
}

/* Their homes are open to all, and they record at the same time. */
static void
check_two_users (User users[2], const char *cli)
{
  const char *traced = tl_test_traced_path ();

  for (User *user = users; user < users + 2; user++)
    {
      user->recorder = start_as (user, TL_ARGV (cli, "record", "--events", TL_TEST_EVENT,
                                                "--output", user->trace, "--", "sh", "-c",
                                                FAMILY_SCRIPT, "sh", traced, user->home));
      TL_TEST_WAIT (has_sign (user->home, "ready"));
    }

  for (User *user = users; user < users + 2; user++)
    {
      g_assert_true (succeeds_as (user, TL_ARGV (traced, "100")));
      give_sign (user->home, "go");
      g_assert_true (g_subprocess_wait_check (user->recorder, NULL, NULL));
      g_object_unref (user->recorder);
    }

  for (guint i = 0; i < 2; i++)
    {
      g_assert_cmpuint (tl_test_count_events (users[i].trace, TL_TEST_EVENT), ==, FAMILY_EVENTS);
      g_assert_true (succeeds_as (&users[i], TL_ARGV (cli, "events", users[i].trace)));
      g_assert_false (succeeds_as (&users[1 - i], TL_ARGV (cli, "events", users[i].trace)));
    }

  TL_TEST_WAIT (!runs_anything (&users[0]) && !runs_anything (&users[1]));
}

static void
test_two_users (void)
{
  g_autofree char *cli =
      g_test_build_filename (G_TEST_BUILT, "..", "src", "cli", "tracelight-cli", NULL);
  User users[2] = { { FIRST_USER }, { FIRST_USER + 1 } };
  gboolean can_run = TRUE;

  tl_test_daemon_stop ();
  for (User *user = users; user < users + 2; user++)
    {
      user->home = g_mkdtemp (g_strdup ("/tmp/tl-user-XXXXXX"));
      user->trace = g_build_filename (user->home, "trace", NULL);
      can_run &= g_chmod (user->home, 0755) == 0 &&
                 chown (user->home, user->uid, SHARED_GROUP) == 0 &&
                 succeeds_as (user, TL_ARGV (cli, "--version"));
    }

  if (can_run)
    check_two_users (users, cli);
  else
    g_test_skip ("this takes root, and a build folder that other users can read");

  for (User *user = users; user < users + 2; user++)
    {
      tl_remove_tree (user->home);
      g_free (user->trace);
      g_free (user->home);
    }
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/privacy/own-program/here", NULL, test_own_program);
  g_test_add_data_func ("/privacy/own-program/remote", "remote", test_own_program);
  g_test_add_data_func ("/privacy/group-ends/here", NULL, test_group_ends);
  g_test_add_data_func ("/privacy/group-ends/remote", "remote", test_group_ends);
  g_test_add_func ("/privacy/duration", test_duration);
  g_test_add_func ("/privacy/daemon", test_daemon);
  g_test_add_func ("/privacy/session-folder", test_session_folder);
  g_test_add_func ("/privacy/two-users", test_two_users);
  return tl_test_lttng_run ();
}
