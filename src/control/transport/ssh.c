#include "control/transport/ssh.h"

#include "control/transport/errors.h"
#include "core/base/scratch-folder.h"

#include <errno.h>
#include <glib/gi18n.h>

#define READY "tracelight-is-connected"

/* The connection waits for input that never comes, so it ends when we do, even if we crash. */
#define MASTER_COMMAND "echo " READY "; cat"
#define MASTER                                                                                     \
  TL_SSH_LOGIN " -T -oControlMaster=yes -S{socket} -oControlPersist=no -oRemoteCommand=none"       \
               " -oClearAllForwardings=yes -oForwardX11=no -oServerAliveInterval=10"               \
               " -oBatchMode={batch} -- {address} {line}"

/* If the shared connection is gone, the proxy fails at once where ssh would open another. */
#define SHARED "ssh -Fnone -S{socket} -oProxyCommand=false -oBatchMode=yes"

/* Time for someone to type a passphrase. */
#define ASKPASS_TIMEOUT (2 * G_TIME_SPAN_MINUTE)

struct _TlSsh
{
  TlScratchFolder *folder;
  char *socket;
  TlProcess *master;
  GData *tunnels; /* Our end of each, by its target. */
};

static const struct
{
  const char *symptom;
  const char *advice;
  TlControlError code; /* UNREACHABLE by default. */
} diagnoses[] = {
  { "IDENTIFICATION HAS CHANGED", N_ ("Its host key has changed, which can mean an attack. Find "
                                      "out why, then see what this says in a terminal:") },
  { "REVOKED HOST KEY", N_ ("Its host key has been revoked. See what this says in a terminal:") },
  { "requested strict checking",
    N_ ("Its host key is not known, and your ssh configuration accepts no new keys. Add the key to "
        "known_hosts, until this works:") },
  { "Host key verification failed",
    N_ ("Its host key is not known yet. To check and accept it, press Connect in Tracelight’s "
        "window, or log in once from a terminal:"),
    TL_CONTROL_ERROR_UNKNOWN_KEY },
  { "Permission denied", N_ ("Tracelight logs in with your keys. Install one with ssh-copy-id or "
                             "unlock it with ssh-add, until this works without a question:") },
  { "",
    N_ ("Check the address, the network and that its ssh server runs. To try from a terminal:") },
};

GStrv
tl_ssh_describe_login (TlParams *host)
{
  return tl_params_expand (host, TL_SSH_LOGIN " {address}", NULL);
}

static void
explain_failure (TlParams *host, const char *messages, GError **error)
{
  g_auto (GStrv) login = tl_ssh_describe_login (host);
  g_autofree char *login_line = g_strjoinv (" ", login);
  const char *last_break = strrchr (messages, '\n');
  gsize i = 0;

  while (strstr (messages, diagnoses[i].symptom) == NULL)
    i++;

  tl_control_fail (error, diagnoses[i].code, _ ("Cannot connect to %s (%s). %s %s"),
                   tl_params_get (host, "host"), last_break != NULL ? last_break + 1 : messages,
                   _ (diagnoses[i].advice), login_line);
}

static TlProcess *
start (TlSsh *self, const char *pattern, TlParams *params, const char *input, GError **error)
{
  tl_params_set (params, "socket", self->socket);

  g_auto (GStrv) argv = tl_params_expand (params, pattern, error);

  return argv != NULL
             ? tl_process_start ((const char *const *) argv, TL_PROCESS_DETACHED, input, error)
             : NULL;
}

static gboolean
log_in (TlSsh *self, TlParams *host, GTimeSpan timeout, GCancellable *cancellable, GError **error)
{
  /* With no way to ask, ssh would try empty passwords, which can lock the account. */
  gboolean can_ask = g_getenv ("SSH_ASKPASS") != NULL;
  g_autoptr (TlParams) params =
      tl_params_new ("batch", can_ask ? "no" : "yes", "line", MASTER_COMMAND, NULL);

  tl_params_merge (params, host);
  self->master = start (self, MASTER, params, NULL, NULL);
  if (self->master == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NOT_INSTALLED,
                            _ ("Cannot run ssh. Install the package openssh-client."));

  gboolean answered = tl_process_wait (
      self->master, READY, can_ask ? MAX (timeout, ASKPASS_TIMEOUT) : timeout, cancellable, NULL);

  if (answered && !tl_process_has_exited (self->master))
    return TRUE;

  g_autofree char *messages = tl_process_dup_messages (self->master);

  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    explain_failure (host, answered ? messages : _ ("no answer in time"), error);
  return FALSE;
}

TlSsh *
tl_ssh_connect (TlParams *host, GTimeSpan timeout, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlSsh) self = g_new0 (TlSsh, 1);
  g_autofree char *pattern = g_build_filename (g_get_tmp_dir (), "tracelight-XXXXXX", NULL);

  self->folder = tl_scratch_folder_new (pattern);
  if (self->folder == NULL)
    {
      tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, _ ("Cannot create a folder in %s: %s."),
                       g_get_tmp_dir (), g_strerror (errno));
      return NULL;
    }

  self->socket = g_build_filename (tl_scratch_folder_get_path (self->folder), "ssh", NULL);
  return log_in (self, host, timeout, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

void
tl_ssh_free (TlSsh *self)
{
  g_clear_pointer (&self->master, tl_process_free);
  g_clear_pointer (&self->folder, tl_scratch_folder_free);
  g_datalist_clear (&self->tunnels);
  g_free (self->socket);
  g_free (self);
}

TlProcess *
tl_ssh_start (TlSsh *self, const char *line, const char *input, GError **error)
{
  g_autoptr (TlParams) params = tl_params_new ("line", line, NULL);

  return start (self, SHARED " -T shared {line}", params, input, error);
}

static char *
pick_free_port (GError **error)
{
  g_autoptr (GSocketListener) listener = g_socket_listener_new ();
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;

  if (!g_socket_listener_add_address (listener, any, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP,
                                      NULL, &bound, error))
    return NULL;

  return g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
}

char *
tl_ssh_forward (TlSsh *self, const char *target, GTimeSpan timeout, GCancellable *cancellable,
                GError **error)
{
  const char *known = g_datalist_get_data (&self->tunnels, target);

  if (known != NULL)
    return g_strdup (known);

  g_autofree char *entrance = pick_free_port (error);

  if (entrance == NULL)
    return NULL;

  g_autofree char *tunnel = g_strjoin (":", entrance, target, NULL);
  g_autoptr (TlParams) params = tl_params_new ("tunnel", tunnel, NULL);
  g_autoptr (TlProcess) process =
      start (self, SHARED " -Oforward -L{tunnel} shared", params, NULL, error);

  if (process == NULL || !tl_process_wait (process, NULL, timeout, cancellable, error))
    return NULL;
  if (tl_process_get_status (process) == 0)
    {
      g_datalist_set_data_full (&self->tunnels, target, g_strdup (entrance), g_free);
      return g_steal_pointer (&entrance);
    }

  g_autofree char *messages = tl_process_dup_messages (process);

  tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, _ ("Cannot open a tunnel to %s: %s"), target,
                   messages);
  return NULL;
}
