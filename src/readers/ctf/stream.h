/* A CTF stream as a tracefile: a list of packets, in one file or in many. */
#pragma once

#include "readers/ctf/packet-list.h"

#define TL_TYPE_CTF_STREAM (tl_ctf_stream_get_type ())
G_DECLARE_FINAL_TYPE (TlCtfStream, tl_ctf_stream, TL, CTF_STREAM, TlTracefile)

/* @lists are the TlCtfPacketLists of its files. Those files and @layout must outlast its reading.
 */
TlTracefile *tl_ctf_stream_new (const TlCtfLayout *layout, GArray *lists, TlTraceset *traceset);

/* Another stream of its LTTng channel goes on until @end. If this one should too, the rest of it
 * becomes a loss. */
void tl_ctf_stream_expect_end (TlCtfStream *self, TlTime end);
