/* Makes one trace of the folders that share some metadata: its chunks or its snapshots. */
#pragma once

#include "readers/ctf/decode/layout.h"

#include "core/trace/traceset.h"

#include <gio/gio.h>

/* Returns: (nullable): the paths of what could be stream files in @folder, in order. */
GPtrArray *tl_ctf_list_stream_files (const char *folder, GError **error);

/* Returns: (transfer full): the streams in @folder, from a key that is the same in every chunk to
 * an array of TlCtfPacketLists. The caller has to free the file of each list. */
GTree *tl_ctf_list_streams (TlTraceset *traceset, const TlCtfLayout *layout, const char *folder);

/* A draft, as in trace-draft.h, with the format, clock and environment of @layout. */
TlTrace *tl_ctf_trace_new_draft (TlTraceset *traceset, const TlCtfLayout *layout, const char *path);

/* Takes @layout over. A file that cannot be read is a warning, unless none can. Sets
 * @has_events if a packet holds any. */
gboolean tl_ctf_add_trace (TlTraceset *traceset, TlCtfLayout *layout, GPtrArray *folders,
                           gboolean *has_events, GCancellable *cancellable, GError **error);
