/* Watches a session that writes to disk, by reading each chunk of its trace once it is complete. */
#pragma once

#include "core/trace/chunk-source.h"

/* Whether @path is meant as lttng://[HOST]/SESSION. */
gboolean tl_watch_is_url (const char *path);

/* Adds what the session has recorded so far. A thread of its own then feeds @traceset, until the
 * session ends, or the traceset is released or set not to grow. @opener can be NULL. */
gboolean tl_watch_open (TlTraceset *traceset, const char *url, TlChunkSourceOpener opener,
                        TlTime time_offset, GCancellable *cancellable, GError **error);
