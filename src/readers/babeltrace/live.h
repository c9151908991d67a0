/* Follows a live LTTng session on a relay daemon, through libbabeltrace2. */
#pragma once

#include "core/traceset.h"

#include <gio/gio.h>

/* Whether @path is meant as net://RELAY[:PORT]/host/HOSTNAME/SESSION. */
gboolean tl_live_is_url (const char *path);

/* Attaches to the session. A thread of its own then feeds @traceset, until the session ends or the
 * traceset is released. Traces can be added at any time meanwhile. */
gboolean tl_live_open (TlTraceset *traceset, const char *url, TlTime time_offset,
                       GCancellable *cancellable, GError **error);
