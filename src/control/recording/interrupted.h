/* Recordings in one step whose trace is still on a remote host, because the link broke or we were
 * killed. */
#pragma once

#include "control/lttng/client.h"

/* Returns: (nullable): a sentence on where the latest one is and how to fetch it, if there is one.
 */
char *tl_describe_interrupted (TlClient *client, GCancellable *cancellable);

/* Moves the latest one from the host to @output, a new or empty folder on this computer. */
gboolean tl_fetch_interrupted (TlClient *client, const char *output, GCancellable *cancellable,
                               GError **error);

/* Returns: a sentence on how to fetch one from the host of @client. */
char *tl_explain_fetching (TlClient *client);
