/* Lists a session daemon's sessions and the events that it can record. A node that is incomplete
 * says why in its "note". */
#pragma once

#include "control/lttng/client.h"
#include "control/lttng/node.h"

/* Returns: (transfer full) (nullable): a host with its sessions, triggers and providers. The
 * kernel's many events hardly ever change, so they are copied from @previous unless that is NULL.
 * The host's "daemon" changes when another daemon has taken over. */
TlNode *tl_list_host (TlClient *client, const TlNode *previous, GCancellable *cancellable,
                      GError **error);

/* Returns: (transfer full) (nullable): a heading with the sessions, but nothing beneath them. */
TlNode *tl_list_session_names (TlClient *client, GCancellable *cancellable, GError **error);

/* Adds its domains, channels, rules and rotation schedule to one of those sessions. */
gboolean tl_list_session_details (TlClient *client, TlNode *session, GCancellable *cancellable,
                                  GError **error);

/* Returns: (transfer full) (nullable): a heading with two providers: the kernel's tracepoints,
 * then its system calls. */
TlNode *tl_list_kernel (TlClient *client, GCancellable *cancellable, GError **error);
