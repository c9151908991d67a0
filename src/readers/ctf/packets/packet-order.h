/* Puts the packets of a stream, from any number of files, in order and on the time axis, and works
 * out what was lost between them. */
#pragma once

#include "readers/ctf/packets/packet-list.h"

/* A packet's bounds are hints: tracers write some that overlap, are zero, or miss an event. */
typedef struct
{
  TlCtfPacket packet;
  TlTime begin; /* TL_TIME_NONE if it is unknown. */
  TlTime end;   /* Inclusive; likewise. */
  TlTime limit; /* An event after it has a damaged timestamp. */

  gboolean has_loss;
  TlLoss loss;           /* Before the packet, or in it. Either bound can be TL_TIME_NONE. */
  guint64 loss_position; /* Bits. Nothing was lost among the events that end before it. */
} TlCtfEntry;

/* @lists are the TlCtfPacketLists of one stream. Returns: (transfer full): TlCtfEntry items. */
GArray *tl_ctf_packet_order_new (const TlCtfMetadata *metadata, GArray *lists,
                                 TlTraceset *traceset);

/* For LTTng's packets that go on from @previous: counts the first one's losses from there. */
void tl_ctf_packet_order_continue (GArray *order, const TlCtfRoles *roles,
                                   const TlCtfEntry *previous);

static inline const TlCtfEntry *
tl_ctf_packet_order_get_first (GArray *order)
{
  return &g_array_index (order, TlCtfEntry, 0);
}

static inline const TlCtfEntry *
tl_ctf_packet_order_get_last (GArray *order)
{
  return &g_array_index (order, TlCtfEntry, order->len - 1);
}

/* Whether a converter rewrote @packet. LTTng pads a packet to whole pages, so one that has no
 * padding and ends off a page boundary did not come straight from it. */
gboolean tl_ctf_packet_is_converted (const TlCtfPacket *packet);

/* Returns: the size of the largest packet. */
guint64 tl_ctf_packet_order_find_largest (GArray *order);

/* Whether LTTng closed @packet for lack of room, rather than because recording stopped. @largest is
 * the size of the largest packet in any stream of its channel. */
gboolean tl_ctf_packet_is_full (const TlCtfPacket *packet, guint64 largest);

/* LTTng opens the next packet at the very time that one fills up. Before 2.8 its packets have no
 * numbers, so a pause after a full one is the only sign that some are missing. This marks each such
 * pause among the first @n_packets as a loss. */
void tl_ctf_packet_order_mark_pauses (GArray *order, guint n_packets, guint64 largest);

/* Whether packets say when they begin, in a field wide enough not to wrap. */
static inline gboolean
tl_ctf_has_full_time (const TlCtfRoles *roles, TlCtfRole role)
{
  return tl_ctf_roles_have (roles, role) && roles->sizes[role] == 64;
}

/* Whether the packets' bounds show that the clock went back. */
gboolean tl_ctf_packet_order_jumps_back (GArray *order, const TlCtfMetadata *metadata);
