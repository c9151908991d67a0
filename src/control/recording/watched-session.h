/* Gets the trace of a session that writes to disk while it records, with no relay: it rotates the
 * session, and hands over the chunks that LTTng archives. A switch timer would not do, since an
 * idle CPU then writes nothing, and nothing tells its silence from events that are yet to come. */
#pragma once

#include "control/lttng/operations.h"
#include "core/trace/chunk-source.h"

/* session. Sets "url" to the address that tl_watched_session_open() takes. */
TlOperation tl_locate_session;

/* A TlChunkSourceOpener. It has a connection of its own. In lttng://HOST/SESSION, HOST is as for
 * tl_hosts_find(). */
TlChunkSource *tl_watched_session_open (const char *url, TlTraceset *traceset,
                                        GCancellable *cancellable, GError **error);
