/* A CTF stream as a tracefile: a list of packets, in one file or in many. */
#pragma once

#include "readers/ctf/packets/packet-list.h"

typedef struct
{
  TlTracefile tracefile;

  const TlCtfLayout *layout;
  const TlCtfStreamLayout *stream;
  GArray *order;     /* Its packets, as TlCtfEntry items; never empty. */
  gboolean can_seek; /* Every packet says when it begins, and they do so in order. */
  gboolean numbers_packets;

  /* Set by edges.c. With @starts_late, the stream begins with the gap @missing_start. With
   * @get_last_event, it ends with a gap if the trace's last event comes after its last packet. */
  gboolean starts_late;
  TlRange missing_start;
  TlTime (*get_last_event) (TlTrace *trace);
  guint n_missing_at_end; /* Packets. */
} TlCtfStream;

/* @lists are the TlCtfPacketLists of its files. Those files and @layout must outlast its reading.
 */
TlTracefile *tl_ctf_stream_new (const TlCtfLayout *layout, GArray *lists, TlTraceset *traceset);

/* Decodes the packets that touch @range. Returns: the time of their first event if @first is set,
 * or else of their last, without the trace's time offset; TL_TIME_MAX if they have none. */
TlTime tl_ctf_stream_find_event (TlCtfStream *self, TlRange range, gboolean first);
