#include "control/recording/guard.h"

#include "control/lttng/recording-list.h"
#include "control/lttng/triggers.h"

/* The guard gives up when we have been silent for between this and twice this. */
#define DEFAULT_PATIENCE_SECONDS 30
#define BEATS_PER_PATIENCE 6

#define TIDYING_TIMEOUT (2 * G_TIME_SPAN_MINUTE)

/* We send an empty line as a heartbeat, and at the end the guard's exit status. This one says that
 * the trace is not wanted. */
#define DISCARD_STATUS 3
#define DISCARD G_STRINGIFY (DISCARD_STATUS)

/* The parts of the script, in order. They use control(), $session, $flight and $patience. */
#define PREPARE                                                                                    \
  "dir=$(mktemp -d \"${TMPDIR:-/tmp}/tracelight-XXXXXX\") && cd \"$dir\" || exit; dir=$PWD; "      \
  "echo $$ >" TL_GUARD_PID_FILE " || exit; trap '' HUP INT PIPE; "                                 \
  "echo \"$dir" TL_HELPER_READY "\"; exec 3<&0 >/dev/null 2>&1; "

/* Ends the ssh server's process for this one connection: the guard's parent or, if the login shell
 * is still there, its grandparent. */
#define HANG_UP_FUNCTION                                                                           \
  "hang_up() { p=$PPID; for step in 1 2; do read -r name </proc/$p/comm || return; "               \
  "case $name in sshd* | dropbear*) kill $p; return;; esac; "                                      \
  "p=$(sed -n 's/^PPid:[^0-9]*//p' /proc/$p/status); done; }; "

#define WATCH                                                                                      \
  "(while read -r line; do [ -z \"$line\" ] || exit \"$line\"; true >heard; done) <&3 & "          \
  "reader=$!; "                                                                                    \
  "watchdog=; if [ $patience != 0 ]; then (trap 'kill -KILL $!; exit' TERM; "                      \
  "while sleep $patience & wait $! && rm heard; do :; done; hang_up; kill $reader) & "             \
  "watchdog=$!; fi; "                                                                              \
  "wait $reader; verdict=$?; [ -z \"$watchdog\" ] || kill $watchdog; trap '' TERM; "

/* The triggers are listed as text, since lttng 2.13 aborts on a rotate action in XML. */
#define END_SESSION                                                                                \
  "if [ $verdict != " DISCARD " ] && [ -n \"$flight\" ] && ! ls -d snapshot-[0-9][0-9]*; then "    \
  "control regenerate statedump --session=\"$session\"; "                                          \
  "control snapshot record --session=\"$session\" --name=snapshot; fi; "                           \
  "if control destroy -- \"$session\"; then control list-triggers | "                              \
  "sed -n \"s/^- name: \\(" TL_TRIGGER_PREFIX ".*:$session\\)\\$/\\1/p\" | "                       \
  "while read -r trigger; do control remove-trigger \"$trigger\"; done; fi; "

/* The daemon stays if someone has created a session in it. It removes its PID file as it exits. */
#define STOP_DAEMON                                                                                \
  "if read -r pid <" TL_GUARDED_DAEMON_FILE                                                        \
  " && control --mi xml list | grep -q '<sessions/>' && "                                          \
  "kill $pid; then while [ -e " TL_GUARDED_DAEMON_FILE " ] && kill -0 $pid; do "                   \
  "sleep 0.05 || sleep 1; done; fi; "

#define TIDY                                                                                       \
  "if [ $verdict = " DISCARD                                                                       \
  " ] || [ -z \"$(metadata $folders)\" ]; then cd / && rm -rf \"$dir\"; "                          \
  "else rm -f heard " TL_GUARD_PID_FILE "; fi; exit $verdict"

struct _TlGuard
{
  TlShell *shell;
  TlProcess *process;
  char *folder;

  /* For a remote host only: here, being suspended is no reason to end. */
  GThread *heart;
  GAsyncQueue *heart_stop;
  guint patience;
};

static gpointer
beat (gpointer data)
{
  TlGuard *self = data;

  do
    tl_process_send (self->process, "\n");
  while (g_async_queue_timeout_pop (self->heart_stop, self->patience * G_TIME_SPAN_SECOND /
                                                          BEATS_PER_PATIENCE) == NULL);

  return NULL;
}

static char *
dup_script (TlClient *client, const char *session, gboolean is_flight, guint patience)
{
  g_auto (GStrv) argv = tl_client_dup_text_argv (client);
  g_autofree char *lttng = tl_quote_command ((const char *const *) argv);
  g_autofree char *quoted = g_shell_quote (session);

  return g_strdup_printf (
      "control() { %s \"$@\"; }; session=%s; flight=%s; patience=%u; %s", lttng, quoted,
      is_flight ? "true" : "", patience,
      TL_RECORDING_FUNCTIONS PREPARE HANG_UP_FUNCTION WATCH END_SESSION STOP_DAEMON TIDY);
}

guint
tl_guard_get_patience (TlShell *shell)
{
  return tl_params_get_number (tl_shell_get_host (shell), "patience") ?: DEFAULT_PATIENCE_SECONDS;
}

TlGuard *
tl_guard_start (TlClient *client, const char *session, gboolean is_flight, GError **error)
{
  TlGuard guard = { tl_client_get_shell (client) };

  if (tl_shell_is_remote (guard.shell))
    guard.patience = tl_guard_get_patience (guard.shell);

  g_autofree char *script = dup_script (client, session, is_flight, guard.patience);

  guard.process = tl_shell_start_helper (guard.shell, script, &guard.folder, NULL, error);
  if (guard.process == NULL)
    return NULL;

  TlGuard *self = g_memdup2 (&guard, sizeof guard);

  self->heart_stop = g_async_queue_new ();
  if (self->patience != 0)
    self->heart = g_thread_new ("heartbeat", beat, self);
  return self;
}

const char *
tl_guard_get_folder (TlGuard *self)
{
  return self->folder;
}

gboolean
tl_guard_wait (TlGuard *self, GTimeSpan limit, GCancellable *stop)
{
  return !tl_process_wait (self->process, NULL, limit, stop, NULL);
}

gboolean
tl_guard_finish (TlGuard *self, gboolean keeps_trace)
{
  g_async_queue_push (self->heart_stop, self);
  g_clear_pointer (&self->heart, g_thread_join);
  tl_process_send (self->process, keeps_trace ? "0\n" : DISCARD "\n");

  gboolean is_removed = !tl_shell_is_lost (self->shell) &&
                        tl_process_wait (self->process, NULL, TIDYING_TIMEOUT, NULL, NULL) &&
                        tl_process_get_status (self->process) == DISCARD_STATUS;

  tl_process_free (self->process);
  g_async_queue_unref (self->heart_stop);
  g_free (self->folder);
  g_free (self);
  return is_removed;
}
