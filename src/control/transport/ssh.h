/* One OpenSSH connection that many commands share. It uses the user's own keys, agent and
 * configuration, and leaves the checking of host keys to them. */
#pragma once

#include "control/transport/params.h"
#include "control/transport/process.h"

typedef struct _TlSsh TlSsh;

/* How a command that logs in begins, for tl_params_expand() with a host. */
#define TL_SSH_LOGIN "ssh -F[ssh_config] -p[port]"

/* The status of a command whose connection failed. */
#define TL_SSH_STATUS_FAILED 255

/* @host is described in hosts.h. */
TlSsh *tl_ssh_connect (TlParams *host, GTimeSpan timeout, GCancellable *cancellable,
                       GError **error);
void tl_ssh_free (TlSsh *self);

/* The command that logs in to @host from a terminal. */
GStrv tl_ssh_describe_login (TlParams *host);

/* Has the remote user's shell run @line, detached. @input is as for tl_process_start(). */
TlProcess *tl_ssh_start (TlSsh *self, const char *line, const char *input, GError **error);

/* Opens a tunnel to @target, which is ADDRESS:PORT as the host sees it, unless there is one.
 * Returns: (nullable): our end of it, in the same form. */
char *tl_ssh_forward (TlSsh *self, const char *target, GTimeSpan timeout, GCancellable *cancellable,
                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSsh, tl_ssh_free)
