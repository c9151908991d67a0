#include "readers/ctf/metadata/metadata-file.h"

#include "core/base/errors.h"
#include "readers/ctf/metadata/json.h"
#include "readers/ctf/metadata/tsdl.h"

#include <string.h>

#define PACKET_MAGIC 0x75d11d57

/* Offsets in the header of a metadata packet. */
enum
{
  HEADER_CONTENT_BITS = 24,
  HEADER_PACKET_BITS = 28,
  HEADER_COMPRESSION = 32,
  HEADER_ENCRYPTION = 33,
  HEADER_MAJOR = 35,
  HEADER_SIZE_1 = 37,
  HEADER_SIZE_2 = 44,
};

static guint32
read_word (const char *bytes, gboolean swap)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return swap ? GUINT32_SWAP_LE_BE (word) : word;
}

static gboolean
is_packet (const char *bytes, gsize size)
{
  return size >= HEADER_SIZE_1 &&
         (read_word (bytes, FALSE) == PACKET_MAGIC || read_word (bytes, TRUE) == PACKET_MAGIC);
}

/* Joins the text of the packets. Returns: where the first one that is not whole begins. */
static gsize
unpack (const char *bytes, gsize size, GString *text)
{
  gboolean swap = read_word (bytes, FALSE) != PACKET_MAGIC;
  gsize offset = 0;

  while (offset < size && is_packet (bytes + offset, size - offset))
    {
      const char *packet = bytes + offset;
      gsize header_size = packet[HEADER_MAJOR] == 2 ? HEADER_SIZE_2 : HEADER_SIZE_1;
      gsize content_size = read_word (packet + HEADER_CONTENT_BITS, swap) / 8;
      gsize packet_size = read_word (packet + HEADER_PACKET_BITS, swap) / 8;
      gsize available = MIN (content_size, size - offset);

      if (available < header_size || packet_size < content_size)
        break;
      g_string_append_len (text, packet + header_size, available - header_size);
      if (available < content_size)
        break;
      offset += packet_size;
    }
  return offset;
}

/* Keeps what came before a fault if that declares events: the rest may not be written yet. */
static TlCtfMetadata *
parse_text (const char *text, gsize length, GError **error)
{
  g_autoptr (TlCtfMetadata) self = tl_ctf_metadata_new ();
  g_autoptr (GError) fault = NULL;

  length = strnlen (text, length);
  if (length == 0)
    return tl_fail_null (error, TL_ERROR_DAMAGED, "it is empty");
  if (*text == TL_CTF_RECORD_SEPARATOR ? tl_ctf_json_parse (self, text, length, &fault)
                                       : tl_tsdl_parse (self, text, length, &fault))
    return g_steal_pointer (&self);

  if (fault->code == TL_ERROR_LIMIT || self->major == 0 || self->event_classes->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return NULL;
    }
  self->damage = g_strdup (fault->message);
  return g_steal_pointer (&self);
}

static TlCtfMetadata *
parse_packets (const char *bytes, gsize size, GError **error)
{
  if (bytes[HEADER_COMPRESSION] != 0 || bytes[HEADER_ENCRYPTION] != 0)
    return tl_fail_null (error, TL_ERROR_UNSUPPORTED, "it is compressed or encrypted");

  g_autoptr (GString) text = g_string_sized_new (size);
  gsize end = unpack (bytes, size, text);
  TlCtfMetadata *self = parse_text (text->str, text->len, error);

  if (self == NULL)
    return NULL;

  /* An offset in the joined text would not be one in the file. */
  self->last_offset = MIN (end, size);
  if (self->damage == NULL && end + HEADER_SIZE_1 <= size)
    self->damage = g_strdup ("a packet is damaged or cut short");
  return self;
}

TlCtfMetadata *
tl_ctf_metadata_parse (const char *bytes, gsize size, GError **error)
{
  return is_packet (bytes, size) ? parse_packets (bytes, size, error)
                                 : parse_text (bytes, size, error);
}
