/* Adds the chunks of a session to a growing traceset, and moves its horizon on.
 *
 * LTTng closes a packet in every stream when it ends a chunk, even in that of an idle CPU. So no
 * later chunk has an event from before the earliest of those ends. */
#pragma once

#include "core/trace/traceset.h"

typedef struct _TlCtfChunks TlCtfChunks;

/* The names of the traces begin with @name. */
TlCtfChunks *tl_ctf_chunks_new (const char *name, TlTime time_offset);
void tl_ctf_chunks_free (TlCtfChunks *self);

/* Adds the chunk in @folder, which comes after all earlier ones. What cannot be read is a warning.
 * @traceset is the same in every call. Returns: whether the chunk has events or losses. */
gboolean tl_ctf_chunks_add (TlCtfChunks *self, TlTraceset *traceset, const char *folder);

/* Lets readers see every event so far. Call it when the session has handed over all that it has. */
void tl_ctf_chunks_release (TlCtfChunks *self, TlTraceset *traceset);
