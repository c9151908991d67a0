/* Finds the traces under some paths, and opens each with the reader of its format. */
#pragma once

#include "core/trace/chunk-source.h"

#include <gio/gio.h>

typedef struct
{
  const char *reader;               /* A reader's name, or NULL to choose by format. */
  const TlTime *time_offsets;       /* One for each path, or NULL. */
  gboolean no_cache;                /* What is unpacked lasts only as long as the traceset. */
  TlChunkSourceOpener open_session; /* For lttng:// addresses; nullable. */
} TlOpenOptions;

/* A path is a folder at any level above the traces, a file, an archive or the URL of a live
 * session. @options can be NULL. It blocks. Returns: (transfer full) (nullable) */
TlTraceset *tl_open_traceset (const char *const *paths, const TlOpenOptions *options,
                              GCancellable *cancellable, GError **error);
