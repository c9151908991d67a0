#include "readers/ctf/packets/packet-order.h"

#include "readers/ctf/decode/gap-fields.h"

/* Far more than the tracers' known errors in the end of a packet. */
#define END_TOLERANCE TL_SECOND

/* A packet with less room than this fraction, or than these bytes, may have refused an event. */
#define CRAMPED_FRACTION 8
#define CRAMPED_BYTES (8 * TL_KIB)

#define PAGE_BYTES 4096

typedef struct
{
  guint64 key; /* The latest beginning so far in its file, so that a file keeps its order. */
  const TlCtfPacket *packet;
} Candidate;

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Candidate *) a)->key;
  guint64 second = ((const Candidate *) b)->key;

  return (first > second) - (first < second);
}

static GArray *
sort_packets (GArray *lists)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  for (guint i = 0; i < lists->len; i++)
    {
      GArray *packets = g_array_index (lists, TlCtfPacketList, i).packets;
      Candidate candidate = { 0 };

      for (guint p = 0; p < packets->len; p++)
        {
          candidate.packet = &g_array_index (packets, TlCtfPacket, p);
          candidate.key = MAX (candidate.key, candidate.packet->begin_cycles);
          g_array_append_val (candidates, candidate);
        }
    }
  g_array_sort (candidates, compare_candidates);
  return candidates;
}

static guint64
count_readable_bits (const TlCtfPacket *packet)
{
  return MIN (packet->content_end, 8 * (packet->file->size - packet->offset));
}

/* Snapshots repeat the packets that are still in the buffer. Returns: (nullable): the other copy.
 */
static TlCtfPacket *
find_copy (GArray *entries, const TlCtfPacket *packet)
{
  /* Empty packets can begin at the very time of their neighbours. */
  const guint max_look_back = 16;

  for (guint i = entries->len; i-- > 0 && entries->len - i <= max_look_back;)
    {
      TlCtfPacket *other = &g_array_index (entries, TlCtfEntry, i).packet;

      if (other->begin_cycles != packet->begin_cycles)
        break;
      if (other->file != packet->file && other->sequence == packet->sequence)
        return other;
    }
  return NULL;
}

static GArray *
merge_packets (GArray *lists)
{
  g_autoptr (GArray) candidates = sort_packets (lists);
  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (TlCtfEntry), candidates->len);

  for (guint i = 0; i < candidates->len; i++)
    {
      const TlCtfPacket *packet = g_array_index (candidates, Candidate, i).packet;
      TlCtfPacket *copy = lists->len > 1 ? find_copy (entries, packet) : NULL;

      if (copy == NULL)
        g_array_append_vals (entries, &(TlCtfEntry){ *packet }, 1);
      else if (count_readable_bits (packet) > count_readable_bits (copy))
        *copy = *packet;
    }
  return entries;
}

static TlTime
to_time (const TlCtfPacketList *list, TlCtfRole role, guint64 cycles)
{
  if (list->stream->clock == NULL || !tl_ctf_has_full_time (&list->roles, role))
    return TL_TIME_NONE;

  TlTime time = tl_ctf_clock_to_time (list->stream->clock, cycles);

  return time <= TL_CTF_TIME_LIMIT ? time : TL_TIME_NONE;
}

/* Returns: whether the packet's bounds can be believed. */
static gboolean
date_packet (const TlCtfPacketList *list, TlCtfEntry *entry, gboolean is_first,
             const TlCtfEntry *next)
{
  guint64 begin = entry->packet.begin_cycles;
  guint64 end = entry->packet.end_cycles;
  gboolean is_backwards = end < begin && tl_ctf_roles_have (&list->roles, TL_CTF_ROLE_END_TIME);
  gboolean begins_wrong = (begin == 0 && !is_first) ||
                          (is_backwards && end != 0 && next && next->packet.begin_cycles < begin);

  entry->begin = begins_wrong ? TL_TIME_NONE : to_time (list, TL_CTF_ROLE_TIME, begin);
  entry->end = is_backwards || end == 0 ? TL_TIME_NONE : to_time (list, TL_CTF_ROLE_END_TIME, end);
  return !tl_ctf_has_full_time (&list->roles, TL_CTF_ROLE_TIME) || !(begins_wrong || is_backwards);
}

static void
find_limit (TlCtfEntry *entry, const TlCtfEntry *next)
{
  TlTime latest = MAX (entry->end, next != NULL ? next->begin : TL_TIME_NONE);

  entry->limit = latest > entry->begin && entry->begin != TL_TIME_NONE
                     ? MIN (latest, TL_CTF_TIME_LIMIT - END_TOLERANCE) + END_TOLERANCE
                     : TL_CTF_TIME_LIMIT;
  if (next != NULL && next->begin >= entry->begin && next->begin != TL_TIME_NONE &&
      (entry->end == TL_TIME_NONE || entry->end > next->begin))
    entry->end = next->begin;
}

/* How far a counter went. It can wrap, unless it is so wide that it must have been reset. */
static guint64
count_up (const TlCtfRoles *roles, TlCtfRole role, guint64 from, guint64 to)
{
  if (!tl_ctf_roles_have (roles, role) || (to < from && roles->sizes[role] == 64))
    return 0;

  return (to - from) & tl_ctf_mask (roles->sizes[role]);
}

gboolean
tl_ctf_packet_is_converted (const TlCtfPacket *packet)
{
  return packet->size % PAGE_BYTES != 0 &&
         8 * packet->size == tl_ctf_align (packet->content_end, 8);
}

/* Bits. */
static guint64
get_cramped_position (const TlCtfPacket *packet)
{
  return 8 * (packet->size - MIN (packet->size / CRAMPED_FRACTION, CRAMPED_BYTES));
}

static guint64
count_missing_packets (const TlCtfRoles *roles, const TlCtfEntry *previous, const TlCtfEntry *entry)
{
  guint64 step =
      count_up (roles, TL_CTF_ROLE_SEQUENCE, previous->packet.sequence, entry->packet.sequence);

  if (step > 0)
    return step - 1;

  /* Without sequence numbers, a pause between two files is the gap between two snapshots. */
  return entry->packet.follows_damage ||
         (entry->packet.file != previous->packet.file && entry->begin > previous->end);
}

static void
find_loss (const TlCtfRoles *roles, const TlCtfEntry *previous, TlCtfEntry *entry)
{
  const TlCtfPacket *packet = &entry->packet;
  TlLoss *loss = &entry->loss;

  if (previous != NULL)
    {
      loss->n_packets = count_missing_packets (roles, previous, entry);
      loss->n_events =
          count_up (roles, TL_CTF_ROLE_DISCARDED, previous->packet.discarded, packet->discarded);
      loss->range = (TlRange){ previous->end, loss->n_events > 0 ? entry->end : entry->begin };
      loss->cause = packet->follows_damage ? TL_GAP_DAMAGED : TL_GAP_LOST;
      entry->has_loss = loss->n_packets > 0 || loss->n_events > 0;
    }
  else
    {
      /* Unless the stream is known to begin here, the count is also that of earlier packets. */
      gboolean is_start = tl_ctf_roles_have (roles, TL_CTF_ROLE_SEQUENCE) && packet->sequence == 0;

      loss->n_events = is_start ? packet->discarded : 0;
      loss->range = (TlRange){ entry->begin, entry->end };
      entry->has_loss = packet->discarded > 0 && tl_ctf_roles_have (roles, TL_CTF_ROLE_DISCARDED);
    }
}

/* LTTng discards an event when it fits neither in the open packet nor in a free one. So it does
 * that at the cramped end of a packet, or while none is open, after one was flushed or filled. */
static void
narrow_loss (const TlCtfEntry *previous, TlCtfEntry *entry)
{
  const TlCtfPacket *packet = &entry->packet;
  guint64 cramped = get_cramped_position (packet);
  gboolean was_full = packet->content_end > cramped;

  if (entry->loss.n_events == 0 || entry->loss.n_packets > 0 || previous->end == TL_TIME_NONE ||
      entry->begin == TL_TIME_NONE || tl_ctf_packet_is_converted (packet) ||
      tl_ctf_packet_is_converted (&previous->packet))
    return;

  if (previous->end == entry->begin && was_full)
    entry->loss_position = cramped;
  else if (previous->end < entry->begin && !was_full)
    entry->loss.range.end = entry->begin;
}

GArray *
tl_ctf_packet_order_new (const TlCtfMetadata *metadata, GArray *lists, TlTraceset *traceset)
{
  const TlCtfPacketList *list = &g_array_index (lists, TlCtfPacketList, 0);
  GArray *order = merge_packets (lists);
  TlCtfEntry *entries = &g_array_index (order, TlCtfEntry, 0);
  const TlCtfPacket *doubtful = NULL;
  gboolean is_lttng = tl_ctf_metadata_is_lttng (metadata);
  guint last = order->len - 1;

  for (guint i = 0; i <= last; i++)
    if (!date_packet (list, &entries[i], i == 0, i < last ? &entries[i + 1] : NULL) && !doubtful)
      doubtful = &entries[i].packet;

  for (guint i = 0; i <= last; i++)
    {
      find_limit (&entries[i], i < last ? &entries[i + 1] : NULL);
      find_loss (&list->roles, i > 0 ? &entries[i - 1] : NULL, &entries[i]);
      if (i > 0 && entries[i].packet.gap_cause != 0)
        tl_ctf_gap_restore (&entries[i].loss, entries[i].begin, entries[i].packet.gap_cause,
                            entries[i].packet.gap_packets, entries[i].packet.gap_rest);
      else if (i > 0 && is_lttng)
        narrow_loss (&entries[i - 1], &entries[i]);
    }

  if (doubtful != NULL)
    tl_traceset_warn (traceset, doubtful->file->path, doubtful->offset,
                      "the packet's time bounds are zero or reversed, as after a crash; its events "
                      "keep their own times");
  return order;
}

void
tl_ctf_packet_order_continue (GArray *order, const TlCtfRoles *roles, const TlCtfEntry *previous)
{
  TlCtfEntry *first = &g_array_index (order, TlCtfEntry, 0);

  find_loss (roles, previous, first);
  narrow_loss (previous, first);
}

guint64
tl_ctf_packet_order_find_largest (GArray *order)
{
  guint64 largest = 0;

  for (guint i = 0; i < order->len; i++)
    largest = MAX (largest, g_array_index (order, TlCtfEntry, i).packet.size);
  return largest;
}

/* A packet that was flushed is stored without its empty pages, so it can look full too. A
 * sub-buffer has the size of the channel's largest packet, if that is a power of two. */
gboolean
tl_ctf_packet_is_full (const TlCtfPacket *packet, guint64 largest)
{
  return packet->size == largest && (largest & (largest - 1)) == 0 &&
         packet->content_end > get_cramped_position (packet);
}

void
tl_ctf_packet_order_mark_pauses (GArray *order, guint n_packets, guint64 largest)
{
  for (guint i = 1; i < n_packets; i++)
    {
      TlCtfEntry *entry = &g_array_index (order, TlCtfEntry, i);
      const TlCtfEntry *previous = entry - 1;

      entry->has_loss |= previous->end != TL_TIME_NONE && entry->begin > previous->end &&
                         tl_ctf_packet_is_full (&previous->packet, largest) &&
                         !tl_ctf_packet_is_converted (&previous->packet);
    }
}

/* LTTng's bounds can overlap, or be reversed by a crash, though its clock is steady. There it takes
 * a packet that ends before an earlier one. */
gboolean
tl_ctf_packet_order_jumps_back (GArray *order, const TlCtfMetadata *metadata)
{
  gboolean is_lttng = tl_ctf_metadata_is_lttng (metadata);
  guint64 latest_end = 0;

  for (guint i = 0; i < order->len; i++)
    {
      const TlCtfEntry *entry = &g_array_index (order, TlCtfEntry, i);
      guint64 begin = entry->packet.begin_cycles, end = entry->packet.end_cycles;

      if (entry->begin == TL_TIME_NONE || end == 0 || (is_lttng && end <= begin))
        continue;
      if (is_lttng ? end < latest_end : begin < latest_end || end < begin)
        return TRUE;
      latest_end = end;
    }
  return FALSE;
}
