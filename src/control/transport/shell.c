#include "control/transport/shell.h"

#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "control/transport/ssh.h"

#include <glib/gi18n.h>
#include <string.h>

#define SLOW_FACTOR 20
#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:,=+@"

/* Runs a program in a process group of its own, and ends that group when the program exits or our
 * input closes. That also happens if we crash or the link breaks, which a program without a
 * terminal would not notice. A shell makes what it starts with & ignore SIGINT, and only GNU env
 * undoes it. */
#define SUPERVISOR_SCRIPT                                                                          \
  "send() { kill -$1 -$program || { [ -z \"$group\" ] && kill -$1 $program; }; }; "                \
  "end() { send TERM || return; n=0; while send 0; do "                                            \
  "[ $((n += 1)) -le 20 ] || { send KILL; return; }; sleep 0.1 || { sleep 1; n=$((n + 9)); }; "    \
  "done; }; "                                                                                      \
  "group=$(command -v setsid); "                                                                   \
  "reset='env --default-signal=INT,QUIT'; $reset true 2>/dev/null || reset=; "                     \
  "exec 3<&0; $group $reset \"$@\" </dev/null 3<&- & program=$!; exec >/dev/null 2>&1; "           \
  "(read -r line <&3; send 0 || kill $program; end) & watcher=$!; "                                \
  "wait $program; status=$?; kill $watcher; end; exit $status"

struct _TlShell
{
  GObject parent_instance;
  TlParams *host;
  TlCommandLog *log;
  TlSsh *ssh;  /* NULL for this computer. */
  int is_lost; /* Atomic, and only of the shell that owns @ssh. */

  /* Set by tl_shell_derive(). */
  TlShell *origin; /* It owns @ssh. */
  GStrv prefix;
};

G_DEFINE_FINAL_TYPE (TlShell, tl_shell, G_TYPE_OBJECT)

static void
tl_shell_finalize (GObject *object)
{
  TlShell *self = TL_SHELL (object);

  if (self->origin == NULL)
    g_clear_pointer (&self->ssh, tl_ssh_free);
  g_clear_object (&self->origin);
  g_strfreev (self->prefix);
  g_hash_table_unref (self->host);
  g_object_unref (self->log);
  G_OBJECT_CLASS (tl_shell_parent_class)->finalize (object);
}

static void
tl_shell_class_init (TlShellClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_shell_finalize;
}

static void
tl_shell_init (TlShell *self)
{
  self->host = tl_params_new (NULL);
}

/* Either can be NULL. */
static GStrv
concatenate (const char *const *first, const char *const *second)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  if (first != NULL)
    g_strv_builder_addv (builder, (const char **) first);
  if (second != NULL)
    g_strv_builder_addv (builder, (const char **) second);
  return g_strv_builder_end (builder);
}

char *
tl_quote_command (const char *const *argv)
{
  GString *line = g_string_new (NULL);

  for (const char *const *word = argv; *word != NULL; word++)
    {
      /* Some shells expand a leading equals sign. */
      gboolean plain =
          **word != '\0' && **word != '=' && strspn (*word, PLAIN_CHARACTERS) == strlen (*word);
      g_autofree char *quoted = plain ? g_strdup (*word) : g_shell_quote (*word);

      g_string_append_printf (line, "%s%s", word == argv ? "" : " ", quoted);
    }

  return g_string_free (line, FALSE);
}

static void
log_command (TlShell *self, const char *const *argv, TlRunFlags flags, const char *messages,
             const GError *error)
{
  g_auto (GStrv) words = concatenate ((const char *const *) self->prefix, argv);
  g_autofree char *command = tl_quote_command ((const char *const *) words);
  TlLogEntry entry = {
    .host = (char *) tl_params_get (self->host, "host"),
    .command = command,
    .result = error != NULL ? error->message : (char *) messages,
    .failed = error != NULL,
    .is_query = (flags & TL_RUN_QUERY) != 0,
  };

  tl_command_log_add (self->log, &entry);
}

static GTimeSpan
get_timeout (TlShell *self, TlRunFlags flags)
{
  guint64 seconds = tl_params_get_number (self->host, "timeout") ?: TL_HOST_DEFAULT_TIMEOUT;

  return MIN (seconds, G_MAXINT) * G_TIME_SPAN_SECOND * (flags & TL_RUN_SLOW ? SLOW_FACTOR : 1);
}

TlShell *
tl_shell_open (TlParams *host, TlCommandLog *log, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlShell) self = g_object_new (TL_TYPE_SHELL, NULL);
  g_autoptr (GError) cause = NULL;

  tl_params_merge (self->host, host);
  self->log = g_object_ref (log);

  if (tl_host_is_remote (host))
    {
      g_auto (GStrv) login = tl_ssh_describe_login (host);

      self->ssh = tl_ssh_connect (host, get_timeout (self, TL_RUN_DEFAULT), cancellable, &cause);
      log_command (self, (const char *const *) login, TL_RUN_DEFAULT, "", cause);
    }

  if (cause == NULL)
    return g_steal_pointer (&self);

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

TlShell *
tl_shell_derive (TlShell *self, const char *const *prefix)
{
  TlShell *derived = g_object_new (TL_TYPE_SHELL, NULL);

  tl_params_merge (derived->host, self->host);
  derived->log = g_object_ref (self->log);
  derived->ssh = self->ssh;
  derived->origin = g_object_ref (self);
  derived->prefix = concatenate ((const char *const *) self->prefix, prefix);
  return derived;
}

TlParams *
tl_shell_get_host (TlShell *self)
{
  return self->host;
}

const char *
tl_shell_get_name (TlShell *self)
{
  return self->ssh != NULL ? tl_params_get (self->host, "host") : _ ("this computer");
}

gboolean
tl_shell_is_remote (TlShell *self)
{
  return self->ssh != NULL;
}

static TlShell *
get_owner (TlShell *self)
{
  return self->origin != NULL ? get_owner (self->origin) : self;
}

gboolean
tl_shell_is_lost (TlShell *self)
{
  return g_atomic_int_get (&get_owner (self)->is_lost);
}

static gboolean
fail_as_lost (TlShell *self, GError **error)
{
  return tl_control_fail (
      error, TL_CONTROL_ERROR_UNREACHABLE,
      _ ("The connection to %s was lost. Check the network, then connect again."),
      tl_shell_get_name (self));
}

gboolean
tl_shell_check_link (TlShell *self, GCancellable *cancellable, GError **error)
{
  if (self->ssh == NULL)
    return TRUE;
  if (tl_shell_is_lost (self))
    return fail_as_lost (self, error);

  g_autoptr (TlProcess) probe = tl_ssh_start (self->ssh, "true", NULL, error);

  if (probe == NULL)
    return FALSE;
  if (tl_process_wait (probe, NULL, get_timeout (self, TL_RUN_DEFAULT), cancellable, NULL) &&
      tl_process_get_status (probe) != TL_SSH_STATUS_FAILED)
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  g_atomic_int_set (&get_owner (self)->is_lost, TRUE);
  return fail_as_lost (self, error);
}

static TlProcess *
start (TlShell *self, const char *const *argv, TlProcessMode mode, const char *input,
       GError **error)
{
  g_auto (GStrv) words = concatenate ((const char *const *) self->prefix, argv);

  if (tl_shell_is_lost (self))
    {
      fail_as_lost (self, error);
      return NULL;
    }

  if (self->ssh != NULL)
    {
      g_autofree char *line = tl_quote_command ((const char *const *) words);

      return tl_ssh_start (self->ssh, line, input, error);
    }

  /* Through env, a missing program has the same status as on a remote host. */
  g_auto (GStrv) wrapped = concatenate (TL_ARGV ("env"), (const char *const *) words);

  return tl_process_start ((const char *const *) wrapped, mode, input, error);
}

static gboolean
judge (TlShell *self, const TlShellCommand *command, TlProcess *process, GError **error)
{
  g_autofree char *messages = tl_process_dup_messages (process);
  int status = tl_process_get_status (process);

  if (self->ssh != NULL && status == TL_SSH_STATUS_FAILED)
    return fail_as_lost (self, error);
  if (command->verdict != NULL)
    return command->verdict (process, command->data, error);
  if (status == 0)
    return TRUE;
  if (*messages != '\0')
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, "%s", messages);

  return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, _ ("%s ended with status %d."),
                          command->argv[0], status);
}

static gboolean
finish (TlShell *self, const TlShellCommand *command, TlProcess *process, GCancellable *cancellable,
        GError **error)
{
  GTimeSpan timeout = get_timeout (self, command->flags);
  g_autoptr (GError) cause = NULL;

  tl_process_set_sink (process, command->sink, command->data);
  if (tl_process_wait (process, NULL, timeout, cancellable, &cause))
    return judge (self, command, process, error);

  /* A dead link looks the same as a stuck daemon, until we try the link alone. */
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return tl_shell_check_link (self, cancellable, error) &&
           tl_control_fail (
               error, TL_CONTROL_ERROR_TIMED_OUT,
               _ ("%s did not answer within %d s on %s. Check that the session daemon is "
                  "not stuck, or raise the host's timeout."),
               command->argv[0], (int) (timeout / G_TIME_SPAN_SECOND), tl_shell_get_name (self));

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

TlProcess *
tl_shell_run (TlShell *self, const TlShellCommand *command, GCancellable *cancellable,
              GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  g_autoptr (GError) cause = NULL;
  g_autoptr (TlProcess) process =
      start (self, command->argv, TL_PROCESS_DETACHED, command->input, &cause);

  if (process != NULL && finish (self, command, process, cancellable, &cause))
    {
      g_autofree char *messages = tl_process_dup_messages (process);

      log_command (self, command->argv, command->flags, messages, NULL);
      return g_steal_pointer (&process);
    }

  log_command (self, command->argv, command->flags, NULL, cause);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

char *
tl_shell_run_script (TlShell *self, TlRunFlags flags, const char *script,
                     const char *const *arguments, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) argv = concatenate (TL_ARGV ("sh", "-c", script, "sh"), arguments);
  TlShellCommand command = { (const char *const *) argv, flags };
  g_autoptr (TlProcess) process = tl_shell_run (self, &command, cancellable, error);

  return process != NULL ? g_strdup (tl_process_get_output (process)->str) : NULL;
}

TlProcess *
tl_shell_start (TlShell *self, const char *const *argv, TlProcessMode mode, GError **error)
{
  log_command (self, argv, TL_RUN_DEFAULT, "", NULL);
  if (self->ssh == NULL && mode == TL_PROCESS_FOREGROUND)
    return start (self, argv, mode, NULL, error);

  g_auto (GStrv) wrapped = concatenate (TL_ARGV ("sh", "-c", SUPERVISOR_SCRIPT, "sh"), argv);
  TlProcess *process =
      start (self, (const char *const *) wrapped, TL_PROCESS_DETACHED, NULL, error);

  if (process != NULL)
    tl_process_end_by_input (process);
  return process;
}

/* Returns: (nullable): what stands before TL_HELPER_READY on its line. */
static char *
wait_for_answer (TlShell *self, const TlShellCommand *command, TlProcess *helper,
                 GCancellable *cancellable, GError **error)
{
  if (!tl_process_wait (helper, TL_HELPER_READY, get_timeout (self, command->flags), cancellable,
                        error))
    return NULL;

  const char *output = tl_process_get_output (helper)->str;
  const char *end = strstr (output, TL_HELPER_READY);

  if (end == NULL)
    {
      if (judge (self, command, helper, error))
        tl_control_fail (error, TL_CONTROL_ERROR_BAD_REPLY, _ ("%s ended with status %d."),
                         command->argv[0], 0);
      return NULL;
    }

  const char *line_break = g_strrstr_len (output, end - output, "\n");
  const char *begin = line_break != NULL ? line_break + 1 : output;

  return g_strndup (begin, end - begin);
}

TlProcess *
tl_shell_start_helper (TlShell *self, const char *script, char **answer, GCancellable *cancellable,
                       GError **error)
{
  TlShellCommand command = { TL_ARGV ("sh", "-c", script), TL_RUN_SLOW };
  g_autoptr (GError) cause = NULL;
  g_autoptr (TlProcess) helper = start (self, command.argv, TL_PROCESS_DETACHED, NULL, &cause);

  if (helper != NULL && answer != NULL)
    *answer = wait_for_answer (self, &command, helper, cancellable, &cause);

  log_command (self, command.argv, answer != NULL ? TL_RUN_DEFAULT : TL_RUN_QUERY, "", cause);
  if (cause == NULL)
    return g_steal_pointer (&helper);

  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

char *
tl_shell_reach (TlShell *self, const char *address, guint port, GCancellable *cancellable,
                GError **error)
{
  g_autofree char *target = g_strdup_printf ("%s:%u", address, port);

  if (self->ssh == NULL)
    return g_steal_pointer (&target);

  return tl_ssh_forward (self->ssh, target, get_timeout (self, TL_RUN_DEFAULT), cancellable, error);
}
