/* The traces that sessions leave on a host: finding them, and copying them to this computer. */
#pragma once

#include "control/lttng/client.h"
#include "control/transport/download.h"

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

/* Copies the host's folder @path to @destination, replacing it in one step when all has arrived.
 * @progress, if any, is called in this thread. */
gboolean tl_recordings_fetch (TlClient *client, const char *path, const char *destination,
                              TlFractionFunc progress, gpointer data, GCancellable *cancellable,
                              GError **error);
