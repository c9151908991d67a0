#include "readers/ctf/packets/packet-index.h"

#include "core/base/errors.h"

#define INDEX_MAGIC 0xc1f1dcc1
#define MAX_ENTRY_SIZE 1024

/* Everything is big-endian. */
typedef struct
{
  guint32 magic;
  guint32 major;
  guint32 minor;
  guint32 entry_size;
} Header;

typedef struct
{
  guint64 offset;
  guint64 packet_bits;
  guint64 content_bits;
  guint64 begin;
  guint64 end;
  guint64 discarded;
  guint64 stream_class;
  /* Since version 1.1. */
  guint64 stream;
  guint64 sequence;
} Entry;

char *
tl_ctf_index_dup_path (TlPooledFile *file)
{
  g_autofree char *folder = g_path_get_dirname (file->path);
  g_autofree char *name = g_path_get_basename (file->path);

  return g_strdup_printf ("%s/index/%s.idx", folder, name);
}

/* Returns: whether the entry is of a packet at @offset. */
static gboolean
parse_entry (const guint8 *bytes, gsize size, guint64 offset, TlCtfPacket *packet)
{
  Entry entry = { 0 };

  memcpy (&entry, bytes, MIN (size, sizeof entry));
  packet->offset = GUINT64_FROM_BE (entry.offset);
  packet->size = GUINT64_FROM_BE (entry.packet_bits) / 8;
  packet->content_end = GUINT64_FROM_BE (entry.content_bits);
  packet->begin_cycles = GUINT64_FROM_BE (entry.begin);
  packet->end_cycles = GUINT64_FROM_BE (entry.end);
  packet->discarded = GUINT64_FROM_BE (entry.discarded);
  packet->sequence = GUINT64_FROM_BE (entry.sequence);
  return packet->offset == offset && packet->size > 0 && packet->content_end <= 8 * packet->size;
}

static GArray *
read_entries (TlPooledFile *index, gsize entry_size, TlPooledFile *file, gint64 *place,
              GError **error)
{
  g_autoptr (GArray) packets = g_array_new (FALSE, FALSE, sizeof (TlCtfPacket));
  gsize chunk_size = TL_BATCH_BYTES / entry_size * entry_size;
  g_autofree guint8 *chunk = g_malloc (chunk_size);
  guint64 covered = 0;

  for (guint64 offset = sizeof (Header); covered < file->size; offset += chunk_size)
    {
      gssize count = tl_pooled_file_read (index, chunk, chunk_size, offset, NULL);

      if (count <= 0)
        {
          *place = sizeof (Header) + packets->len * entry_size;
          return tl_fail_null (error, TL_ERROR_DAMAGED,
                               "the index ends before its stream file does");
        }

      for (gsize at = 0; at + entry_size <= (gsize) count; at += entry_size)
        {
          TlCtfPacket packet = { file };

          *place = offset + at;
          if (!parse_entry (chunk + at, entry_size, covered, &packet))
            return tl_fail_null (error, TL_ERROR_DAMAGED, "the index has a damaged entry");
          if (packet.size > file->size - covered)
            return tl_fail_null (error, TL_ERROR_DAMAGED,
                                 "the index goes past the end of its stream file");
          covered += packet.size;
          g_array_append_val (packets, packet);
        }
    }
  return g_steal_pointer (&packets);
}

GArray *
tl_ctf_index_read (const char *path, TlPooledFile *file, const TlCtfRoles *roles, gint64 *place,
                   GError **error)
{
  g_autoptr (TlPooledFile) index = tl_pooled_file_open (path, NULL);
  Header header = { 0 };

  *place = 0;
  if (index == NULL)
    return NULL;

  gssize count = tl_pooled_file_read (index, &header, sizeof header, 0, NULL);
  gsize entry_size = GUINT32_FROM_BE (header.entry_size);

  if (count != sizeof header || GUINT32_FROM_BE (header.magic) != INDEX_MAGIC ||
      GUINT32_FROM_BE (header.major) != 1 || entry_size < offsetof (Entry, stream) ||
      entry_size > MAX_ENTRY_SIZE)
    return tl_fail_null (error, TL_ERROR_DAMAGED, "the index has a damaged header");
  if (entry_size < sizeof (Entry) && tl_ctf_roles_have (roles, TL_CTF_ROLE_SEQUENCE))
    return NULL;

  return read_entries (index, entry_size, file, place, error);
}
