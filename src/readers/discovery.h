/* Finds the traces under a path, and the reader for each. */
#pragma once

#include "readers/common/readers.h"

typedef struct
{
  const TlReader *reader;
  char *path;
  guint root; /* For the caller: which of the searched paths led to it. */

  /*< private >*/
  char *identity;
  guint rank;           /* Exports rank higher than what they were made from. */
  gboolean is_left_out; /* Its search also found a trace of a lower rank. */
} TlFoundTrace;

void tl_found_trace_free (TlFoundTrace *trace);

/* Finds the traces at or below @path, or the one that the file @path is a part of.
 *
 * @readers ends with NULL, and the first that recognizes a path gets it. If they find no trace,
 * @last_resort, if any, is asked about @path but not about what is under it. Folders that cannot be
 * searched are warnings of @traceset.
 *
 * Returns: (transfer full): TlFoundTraces in the order of their paths; or NULL, with
 * TL_ERROR_NO_TRACE if there is none. */
GPtrArray *tl_discovery_search (const char *path, const TlReader *const *readers,
                                const TlReader *last_resort, TlTraceset *traceset,
                                GCancellable *cancellable, GError **error);

/* Chooses among the TlFoundTraces of all searches. A trace that was reached twice counts once. An
 * export that was found beside a possible source is left out, with a warning.
 * Returns: (transfer container) */
GPtrArray *tl_discovery_choose (GPtrArray *found, TlTraceset *traceset);
