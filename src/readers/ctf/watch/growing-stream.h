/* A CTF stream that gets longer, a chunk at a time, while other threads read it. */
#pragma once

#include "readers/ctf/packets/packet-list.h"

typedef struct _TlCtfGrowingStream TlCtfGrowingStream;

/* Adds a stream to @trace, which owns it. It has no packets yet, and is named after @model. */
TlCtfGrowingStream *tl_ctf_growing_stream_new (TlTrace *trace, const TlTracefile *model);

/* Appends @part, a TlCtfStream that was made of @layout and of the TlCtfPacketLists @lists. It
 * takes over @part and the files of @lists. Returns: whether the part has events or losses. */
gboolean tl_ctf_growing_stream_append (TlCtfGrowingStream *self, TlTracefile *part,
                                       const TlCtfLayout *layout, GArray *lists);
