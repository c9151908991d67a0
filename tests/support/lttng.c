#include "support/lttng.h"

#include "control/lttng/listing.h"
#include "control/transport/hosts.h"
#include "core/base/files.h"
#include "core/context/traceset-context.h"
#include "readers/babeltrace/live-worker.h"
#include "readers/open.h"

#include <glib/gstdio.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define SYSTEM_SOCKET "/var/run/lttng/client-lttng-sessiond"
#define NOBODY 65534
#define POLL_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

static char *home;
static GSubprocess *sessiond, *relayd, *sshd, *traced;
static TlTestRelay relay;
static char *ssh_port;

/* In a chroot, a new mount namespace makes /proc/self/exe name this program by its path outside,
 * and the program then cannot find its data. A child tries it first. */
static gboolean
can_unshare_mounts (void)
{
  char before[PATH_MAX] = "", after[PATH_MAX] = "";
  pid_t child = fork ();
  int status;

  if (child == 0)
    _exit (readlink ("/proc/self/exe", before, sizeof before - 1) < 0 ||
           unshare (CLONE_NEWNS) != 0 || readlink ("/proc/self/exe", after, sizeof after - 1) < 0 ||
           !g_str_equal (before, after));
  return child > 0 && waitpid (child, &status, 0) == child && status == 0;
}

/* Root's daemon always has its sockets in /run, whatever LTTNG_HOME says. */
static gboolean
get_private_run (void)
{
  return unshare (CLONE_NEWNS) == 0 && mount (NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
         mount ("tmpfs", "/run", "tmpfs", 0, "mode=755") == 0 &&
         mount ("tmpfs", "/dev/shm", "tmpfs", 0, NULL) == 0 && g_mkdir ("/run/sshd", 0755) == 0;
}

static gboolean
isolate (void)
{
  if (getuid () == 0)
    {
      if (can_unshare_mounts () && get_private_run ())
        return TRUE;
      if (setgroups (0, NULL) != 0 || setgid (NOBODY) != 0 || setuid (NOBODY) != 0)
        return FALSE;
      prctl (PR_SET_DUMPABLE, 1);
    }

  /* Applications, and members of the tracing group, would talk to a system daemon as well. */
  return !g_file_test (SYSTEM_SOCKET, G_FILE_TEST_EXISTS) &&
         g_access (tl_test_traced_path (), X_OK) == 0;
}

void
tl_test_lttng_isolate (void)
{
  if (!isolate ())
    {
      g_print ("1..0 # SKIP cannot run a session daemon apart from the system's\n");
      exit (EXIT_SUCCESS);
    }

  /* Not under TMPDIR: the path of a socket has to be short. */
  home = g_mkdtemp (g_strdup ("/tmp/tl-lttng-XXXXXX"));
  g_assert_nonnull (home);
  g_setenv ("LTTNG_HOME", home, TRUE);
  g_setenv ("LTTNG_UST_REGISTER_TIMEOUT", "-1", TRUE);
  g_unsetenv ("LTTNG_RUNDIR");
  g_unsetenv ("SSH_ASKPASS");
  g_unsetenv ("SSH_AUTH_SOCK");
}

static void
die_with_parent (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *
spawn (GSubprocessFlags flags, const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_child_setup (launcher, die_with_parent, NULL, NULL);

  GSubprocess *process = g_subprocess_launcher_spawnv (launcher, argv, &error);

  g_assert_no_error (error);
  return process;
}

static GSubprocess *
spawn_quietly (const char *const *argv)
{
  return spawn (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, argv);
}

static gboolean
succeeds (const char *const *argv)
{
  g_autoptr (GSubprocess) process = spawn_quietly (argv);

  return g_subprocess_wait_check (process, NULL, NULL);
}

static void
stop (GSubprocess **process, int signal_number)
{
  if (*process == NULL)
    return;

  g_subprocess_send_signal (*process, signal_number);
  g_subprocess_wait (*process, NULL, NULL);
  g_clear_object (process);
}

int
tl_test_lttng_run (void)
{
  int status = g_test_run ();

  tl_test_daemon_stop ();
  stop (&relayd, SIGKILL);
  stop (&sshd, SIGTERM);
  tl_remove_tree (home);
  return status;
}

static void
pause_for (GSubprocess *server)
{
  g_assert_nonnull (g_subprocess_get_identifier (server));
  g_usleep (POLL_INTERVAL);
}

void
tl_test_daemon_start (void)
{
  if (sessiond != NULL)
    return;

  sessiond = spawn_quietly (TL_ARGV ("lttng-sessiond", "--no-kernel"));
  while (!succeeds (TL_ARGV ("lttng", "--no-sessiond", "list")))
    pause_for (sessiond);
}

void
tl_test_daemon_stop (void)
{
  stop (&traced, SIGKILL);
  stop (&sessiond, SIGTERM);
}

void
tl_test_daemon_signal (int signal_number)
{
  g_subprocess_send_signal (sessiond, signal_number);
}

/* The ports stay taken, and so differ, for as long as @listener lives. */
static char *
reserve_port (GSocketListener *listener)
{
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;

  g_assert_true (g_socket_listener_add_address (listener, any, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  return g_strdup_printf ("%u", g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));
}

static void
wait_for_port (GSubprocess *server, const char *port)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();

  g_socket_client_set_enable_proxy (client, FALSE);
  for (;; pause_for (server))
    {
      g_autoptr (GSocketConnection) connection = g_socket_client_connect_to_host (
          client, "127.0.0.1", g_ascii_strtoull (port, NULL, 10), NULL, NULL);

      if (connection != NULL)
        return;
    }
}

const TlTestRelay *
tl_test_relay_start (void)
{
  if (relayd != NULL)
    return &relay;

  GSocketListener *listener = g_socket_listener_new ();
  g_autofree char *control_port = reserve_port (listener);
  g_autofree char *data_port = reserve_port (listener);

  relay.live_port = reserve_port (listener);
  relay.url = g_strdup_printf ("net://127.0.0.1:%s:%s", control_port, data_port);
  relay.output = g_build_filename (home, "lttng-traces", NULL);
  g_object_unref (listener);

  g_autofree char *control = g_strconcat ("-Ctcp://127.0.0.1:", control_port, NULL);
  g_autofree char *data = g_strconcat ("-Dtcp://127.0.0.1:", data_port, NULL);
  g_autofree char *live = g_strconcat ("-Ltcp://127.0.0.1:", relay.live_port, NULL);

  relayd = spawn_quietly (TL_ARGV ("lttng-relayd", control, data, live, "-o", relay.output));
  wait_for_port (relayd, control_port);
  wait_for_port (relayd, relay.live_port);
  return &relay;
}

static void
start_sshd (void)
{
  static const char configure[] =
      "cd \"$1\" && ssh-keygen -qt ed25519 -N '' -f host-key && "
      "ssh-keygen -qt ed25519 -N '' -f user-key && "
      "echo \"[127.0.0.1]:$2 $(cat host-key.pub)\" >known_hosts && "
      "printf '%s\\n' \"ListenAddress 127.0.0.1:$2\" \"HostKey $1/host-key\" 'PidFile none' "
      "\"AuthorizedKeysFile $1/user-key.pub\" 'StrictModes no' 'UsePAM no' 'PermitUserRC no' "
      "'AuthenticationMethods publickey' \"SetEnv HOME=$1 LTTNG_HOME=$1\" >sshd_config && "
      "printf '%s\\n' \"IdentityFile $1/user-key\" 'IdentitiesOnly yes' 'IdentityAgent none' "
      "\"UserKnownHostsFile $1/known_hosts\" 'GlobalKnownHostsFile none' "
      "'KexAlgorithms curve25519-sha256' >ssh_config";
  GSocketListener *listener = g_socket_listener_new ();
  g_autofree char *config = g_build_filename (home, "sshd_config", NULL);

  ssh_port = reserve_port (listener);
  g_assert_true (succeeds (TL_ARGV ("sh", "-c", configure, "sh", home, ssh_port)));
  g_object_unref (listener);

  sshd = spawn_quietly (TL_ARGV ("/usr/sbin/sshd", "-D", "-e", "-f", config));
  wait_for_port (sshd, ssh_port);
}

TlParams *
tl_test_sshd_start (void)
{
  const struct passwd *user = getpwuid (getuid ());

  if (user == NULL || !g_str_has_suffix (user->pw_shell, "sh"))
    {
      g_test_skip ("this user has no login shell");
      return NULL;
    }

  if (sshd == NULL)
    start_sshd ();

  g_autofree char *config = g_build_filename (home, "ssh_config", NULL);

  return tl_params_new ("host", "the \"lab's\" board", "address", "127.0.0.1", "port", ssh_port,
                        "ssh_config", config, "timeout", "120", NULL);
}

TlClient *
tl_test_client_new (TlParams *host, TlCommandLog *log)
{
  g_autoptr (TlParams) local = tl_host_new_local ();
  g_autoptr (TlCommandLog) unread = tl_command_log_new ();
  g_autoptr (GError) error = NULL;

  tl_params_set (local, "timeout", "120");

  TlClient *client = tl_client_connect (host ?: local, log ?: unread, NULL, &error);

  g_assert_no_error (error);
  return client;
}

const char *
tl_test_traced_path (void)
{
  return TL_TRACED_PROGRAM;
}

int
tl_test_launch (guint n_calls, const char *ending)
{
  g_autofree char *launcher = g_build_filename (home, ".lttng", "tracelight-run", NULL);
  g_autofree char *folder = g_path_get_dirname (tl_test_traced_path ());
  g_autofree char *program = g_build_filename (folder, "crashing", NULL);
  g_autofree char *count = g_strdup_printf ("%u", n_calls);
  g_autoptr (GSubprocess) process = spawn_quietly (TL_ARGV (launcher, program, count, ending));

  g_assert_true (g_subprocess_wait (process, NULL, NULL));
  return g_subprocess_get_exit_status (process);
}

void
tl_test_emit (guint count)
{
  char answer[sizeof "done"];

  if (traced == NULL)
    traced = spawn (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE,
                    TL_ARGV (tl_test_traced_path ()));

  g_assert_true (g_output_stream_printf (g_subprocess_get_stdin_pipe (traced), NULL, NULL, NULL,
                                         "%u\n", count));
  g_assert_true (g_input_stream_read_all (g_subprocess_get_stdout_pipe (traced), answer,
                                          sizeof answer, NULL, NULL, NULL));
}

static gboolean
has_status_line (GPid process, const char *line)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", process);
  g_autofree char *status = NULL;

  return g_file_get_contents (path, &status, NULL, NULL) && strstr (status, line) != NULL;
}

GPid
tl_test_find_live_worker (GPid parent)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  g_autofree char *parent_line = g_strdup_printf ("\nPPid:\t%d\n", parent);
  const char *name;

  while ((name = g_dir_read_name (processes)) != NULL)
    {
      GPid process = g_ascii_strtoull (name, NULL, 10);

      if (has_status_line (process, parent_line) &&
          has_status_line (process, "Name:\t" TL_LIVE_WORKER_NAME "\n"))
        return process;
    }
  return 0;
}

gboolean
tl_test_is_running (GPid process)
{
  return has_status_line (process, "\nState:") && !has_status_line (process, "\nState:\tZ");
}

typedef struct
{
  const char *pattern;
  guint64 count;
} Tally;

static TlHookResult
count_event (const TlEvent *event, gpointer data)
{
  ((Tally *) data)->count++;
  return TL_HOOK_CONTINUE;
}

static void
watch_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  if (g_pattern_match_simple (((Tally *) data)->pattern, klass->name))
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_DEFAULT, count_event, data,
                                        NULL);
}

guint64
tl_test_count_events (const char *path, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTraceset) traceset = tl_open_traceset (TL_ARGV (path), NULL, NULL, &error);
  Tally tally = { pattern };

  g_assert_no_error (error);

  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);

  tl_traceset_context_add_class_hook (context, watch_class, &tally, NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_middle (context, TL_LIMIT_NONE);
  tl_traceset_context_end (context);
  return tally.count;
}

guint64
tl_test_count_emitted (TlTraceset *traceset)
{
  return tl_test_count_events (tl_trace_get_path (tl_traceset_get_trace (traceset, 0)),
                               TL_TEST_EVENT);
}

guint
tl_test_count_sessions (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autoptr (TlNode) sessions = tl_list_session_names (client, NULL, NULL);

  g_assert_nonnull (sessions);
  return sessions->children->len;
}
