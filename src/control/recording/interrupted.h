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

/* Replaces @failure by a TL_CONTROL_ERROR_STRANDED that also says that the trace stays in the
 * host's
 * @folder, and how to fetch it. */
void tl_explain_stranded_trace (TlClient *client, const char *folder, GError **failure);
