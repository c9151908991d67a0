/* The session daemons that Tracelight starts, and their end. Each end is up to a shell on the host
 * that waits for its input to close, so it comes even if we crash or the link breaks. */
#pragma once

#include "control/lttng/client.h"

/* In the environment of a daemon, this says that Tracelight started it. */
#define TL_DAEMON_MARK "TRACELIGHT_STARTED_THIS=1"

/* When @client is released, stops the user's daemon if Tracelight started it, now or in an earlier
 * run, and it has no sessions. A daemon with a session goes on recording. */
void tl_daemon_stop_when_unused (TlClient *client);

/* Starts a daemon for an ordinary user that only programs with its LTTNG_HOME can find.
 * Returns: (transfer full) (nullable): a client for it. The daemon ends when that is released. */
TlClient *tl_daemon_start_private (TlClient *client, GCancellable *cancellable, GError **error);
