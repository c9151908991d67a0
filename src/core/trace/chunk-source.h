/* A tracing session that hands over its trace in chunks while it records. A chunk is a folder of
 * whole CTF traces that no longer changes, and has all that was recorded since the previous one.
 *
 * src/control implements this and src/readers consumes it, so that readers know nothing of hosts.
 */
#pragma once

#include "core/trace/traceset.h"

#include <gio/gio.h>

/* Begins the address of such a session: lttng://[HOST]/SESSION. */
#define TL_SESSION_URL_PREFIX "lttng://"

typedef enum
{
  TL_SESSION_RECORDS,
  TL_SESSION_PAUSED, /* All that it has recorded is handed over, but it can be started again. */
  TL_SESSION_ENDED,
  TL_SESSION_FAILED,
} TlSessionState;

typedef struct _TlChunkSource TlChunkSource;

/* One thread at a time uses it. */
struct _TlChunkSource
{
  /* Appends the paths of the new chunks to @chunks, oldest first. It blocks. It sets @error if and
   * only if it returns TL_SESSION_FAILED. */
  TlSessionState (*collect) (TlChunkSource *self, GPtrArray *chunks, GCancellable *cancellable,
                             GError **error);
  void (*free) (TlChunkSource *self);
};

/* Connects to the session at @url. Copies that the source makes of chunks last as long as
 * @traceset, which it does not keep alive. Returns: (nullable) */
typedef TlChunkSource *(*TlChunkSourceOpener) (const char *url, TlTraceset *traceset,
                                               GCancellable *cancellable, GError **error);
