#include "readers/ctf/packets/packet-list.h"

#include "readers/ctf/packets/packet-index.h"

typedef struct
{
  TlCtfPacketList *list;
  TlPooledFile *file;
  TlCtfPreamble *preamble;
  TlTraceset *traceset;
  GCancellable *cancellable;
} Scan;

/* Reads the preamble at @offset, which must be of the file's stream class. */
static gboolean
read_packet (Scan *scan, guint64 offset, TlCtfPacket *packet, GError **error)
{
  TlCtfPreamble *preamble = scan->preamble;
  const TlCtfRoles *roles = &preamble->cursor.roles;
  TlCtfPacketList *list = scan->list;

  if (!tl_ctf_preamble_read (preamble, scan->file, offset, list->stream, error))
    return FALSE;

  if (list->stream == NULL)
    {
      list->stream = preamble->stream;
      list->roles = *roles;
      list->preamble_end = preamble->cursor.position;
      list->cpu = tl_ctf_preamble_get_cpu (preamble);
    }

  *packet = (TlCtfPacket){
    .file = scan->file,
    .offset = offset,
    .size = preamble->size,
    .content_end = preamble->content_end,
    .begin_cycles = tl_ctf_roles_get (roles, TL_CTF_ROLE_TIME, 0),
    .end_cycles = tl_ctf_roles_get (roles, TL_CTF_ROLE_END_TIME, 0),
    .discarded = tl_ctf_roles_get (roles, TL_CTF_ROLE_DISCARDED, 0),
    .sequence = tl_ctf_roles_get (roles, TL_CTF_ROLE_SEQUENCE, 0),
    .gap_rest = tl_ctf_roles_get (roles, TL_CTF_ROLE_GAP_REST, 0),
    .gap_packets = tl_ctf_roles_get (roles, TL_CTF_ROLE_GAP_PACKETS, 0),
    .gap_cause = tl_ctf_roles_get (roles, TL_CTF_ROLE_GAP_CAUSE, 0),
  };
  return TRUE;
}

static gboolean
is_really_there (Scan *scan, const TlCtfPacket *listed)
{
  TlCtfPacket packet;

  return read_packet (scan, listed->offset, &packet, NULL) && packet.size == listed->size &&
         packet.begin_cycles == listed->begin_cycles;
}

/* An index that is right about the first and the last packet is believed. */
static gboolean
load_index (Scan *scan)
{
  g_autofree char *path = tl_ctf_index_dup_path (scan->file);
  g_autoptr (GError) error = NULL;
  TlCtfPacket first;
  gint64 place;

  if (!read_packet (scan, 0, &first, NULL))
    return FALSE;

  g_autoptr (GArray) packets =
      tl_ctf_index_read (path, scan->file, &scan->list->roles, &place, &error);
  gboolean begins_right =
      packets != NULL && is_really_there (scan, &g_array_index (packets, TlCtfPacket, 0));

  if (begins_right &&
      is_really_there (scan, &g_array_index (packets, TlCtfPacket, packets->len - 1)))
    {
      g_array_append_vals (scan->list->packets, packets->data, packets->len);
      return TRUE;
    }

  if (error != NULL)
    tl_traceset_warn (scan->traceset, path, place, "%s, and was not used", error->message);
  else if (packets != NULL)
    tl_traceset_warn (scan->traceset, path, begins_right ? place : 0,
                      "the index does not match its stream file, and was not used");
  return FALSE;
}

/* Returns: the offset of the first packet from @offset on, or the size of the file. */
static guint64
find_next_packet (Scan *scan, guint64 offset)
{
  const TlCtfStep *header = scan->preamble->layout->packet_header;

  if (header == NULL || header->span < 2 || header[1].roles != TL_CTF_ROLE_BIT (TL_CTF_ROLE_MAGIC))
    return scan->file->size;

  guint32 magic =
      header[1].is_big_endian ? GUINT32_TO_BE (TL_CTF_MAGIC) : GUINT32_TO_LE (TL_CTF_MAGIC);
  g_autofree char *chunk = g_malloc (TL_BATCH_BYTES);
  TlCtfPacket packet;

  while (offset < scan->file->size && !g_cancellable_is_cancelled (scan->cancellable))
    {
      gssize count = tl_pooled_file_read (scan->file, chunk, TL_BATCH_BYTES, offset, NULL);

      if (count < (gssize) sizeof magic)
        break;

      for (const char *at = chunk; (at = memmem (at, chunk + count - at, &magic, sizeof magic));
           at++)
        if (read_packet (scan, offset + (at - chunk), &packet, NULL))
          return MIN (packet.offset, scan->file->size);

      offset += count - (sizeof magic - 1);
    }
  return scan->file->size;
}

static gboolean
begins_with_zeros (Scan *scan, guint64 offset)
{
  static const char zeros[64];
  char bytes[sizeof zeros];
  gssize count = tl_pooled_file_read (scan->file, bytes, sizeof bytes, offset, NULL);

  return count > 0 && memcmp (bytes, zeros, count) == 0;
}

static void
warn_of_gap (Scan *scan, guint64 offset, guint64 next, const char *cause)
{
  const char *path = scan->file->path;

  if (begins_with_zeros (scan, offset))
    cause = "there are zeros in place of a packet";

  if (next < scan->file->size)
    tl_traceset_warn (scan->traceset, path, offset,
                      "%s; reading resumes at byte %" G_GUINT64_FORMAT, cause, next);
  else if (offset > 0)
    tl_traceset_warn (scan->traceset, path, offset,
                      "%s; the last %" G_GUINT64_FORMAT " bytes were not read", cause,
                      next - offset);
  else
    tl_traceset_warn (scan->traceset, path, offset, "not a stream of this trace, and ignored: %s",
                      cause);
}

/* A size that leads to no packet may be what is wrong. Returns: where a packet begins. */
static guint64
recover (Scan *scan, guint64 offset, const char *cause)
{
  GArray *packets = scan->list->packets;
  TlCtfPacket *last =
      packets->len > 0 ? &g_array_index (packets, TlCtfPacket, packets->len - 1) : NULL;
  guint64 next = find_next_packet (scan, last != NULL ? last->offset + 1 : 1);

  if (last != NULL && next < MIN (offset, scan->file->size))
    {
      last->size = next - last->offset;
      warn_of_gap (scan, last->offset, next, "the packet's size is too large");
    }
  else if (offset < scan->file->size)
    warn_of_gap (scan, offset, next, cause);

  return next;
}

/* A last packet that is cut short stays in the list, for the events before the cut. */
static void
scan_packets (Scan *scan)
{
  gboolean follows_damage = FALSE;
  guint64 offset = 0;

  while (offset != scan->file->size && !g_cancellable_is_cancelled (scan->cancellable))
    {
      g_autoptr (GError) error = NULL;
      TlCtfPacket packet;

      if (offset < scan->file->size && read_packet (scan, offset, &packet, &error))
        {
          packet.follows_damage = follows_damage;
          g_array_append_val (scan->list->packets, packet);
          follows_damage = FALSE;
          offset += packet.size;
        }
      else
        {
          guint64 next = recover (scan, offset, error != NULL ? error->message : NULL);

          follows_damage = next > offset;
          offset = next;
        }
    }
}

gboolean
tl_ctf_packet_list_load (TlCtfPacketList *self, const TlCtfLayout *layout, TlPooledFile *file,
                         TlTraceset *traceset, GCancellable *cancellable)
{
  g_auto (TlCtfPreamble) preamble;
  Scan scan = { self, file, &preamble, traceset, cancellable };

  tl_ctf_preamble_init (&preamble, layout);
  *self = (TlCtfPacketList){ .packets = g_array_new (FALSE, FALSE, sizeof (TlCtfPacket)) };
  if (file->size > 0 && !load_index (&scan))
    scan_packets (&scan);

  return self->packets->len > 0;
}

void
tl_ctf_packet_list_clear (TlCtfPacketList *self)
{
  g_clear_pointer (&self->packets, g_array_unref);
}
