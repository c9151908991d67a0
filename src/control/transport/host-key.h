/* Lets the user accept a new host's key outside a terminal.
 *
 * ssh asks its usual question, and gets as its answer the fingerprint that the user saw. So ssh
 * compares the keys and writes known_hosts itself, and since it asks nothing about a changed key,
 * none can be accepted. Both calls block, and neither logs in. They need OpenSSH 8.4 or later. */
#pragma once

#include "control/transport/params.h"

#include <gio/gio.h>

/* Returns: (nullable): the key that ssh asks about. It has a "fingerprint", a "type" such as
 * ED25519, and the "owner" that shows it, which can be a jump host on the way to @host. */
TlParams *tl_host_key_fetch (TlParams *host, GCancellable *cancellable, GError **error);

/* Fails if the host now shows a key with another fingerprint. */
gboolean tl_host_key_accept (TlParams *host, const char *fingerprint, GCancellable *cancellable,
                             GError **error);
