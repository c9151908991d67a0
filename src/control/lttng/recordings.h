/* Finds the traces that sessions leave on a host. */
#pragma once

#include "control/lttng/client.h"

/* Where a network session sends its events; both parts are optional.
 * Returns: FALSE if @session writes to a folder. */
gboolean tl_session_get_relay (TlParams *session, char **address, char **subfolder);

/* Returns: (nullable): the folder on the host that @session writes to; NULL if its events go to
 * another machine. */
char *tl_recordings_dup_root (TlClient *client, TlParams *session);

/* Returns: (nullable): the folders that hold a trace, oldest first, among @root itself, its
 * snapshots and its rotated chunks. */
GStrv tl_recordings_find (TlClient *client, const char *root, GCancellable *cancellable,
                          GError **error);
