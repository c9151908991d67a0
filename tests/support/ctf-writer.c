#include "support/ctf-writer.h"

#include <string.h>

const char tl_test_ctf_metadata[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 8; } := u8;\n"
    "typealias integer { size = 16; } := u16;\n"
    "typealias integer { size = 32; } := u32;\n"
    "typealias integer { size = 64; } := u64;\n"
    "trace {\n"
    "  byte_order = le; uuid = \"11111111-1111-1111-1111-111111111111\";\n"
    "  packet.header := struct { u32 magic; u8 uuid[16]; u32 stream_id; u64 stream_instance_id; "
    "};\n"
    "};\n"
    "env { tracer_name = \"lttng-modules\"; tracer_major = 2; };\n"
    "clock { name = monotonic; offset = 0; };\n"
    "stream {\n"
    "  packet.context := struct {\n"
    "    u64 timestamp_begin, timestamp_end, content_size, packet_size, packet_seq_num;\n"
    "    u64 events_discarded; u32 cpu_id;\n"
    "  };\n"
    "  event.header := struct {\n"
    "    enum : u16 { compact = 0 ... 65534, extended } id;\n"
    "    variant <id> {\n"
    "      struct { u32 timestamp; } compact;\n"
    "      struct { u32 id; u64 timestamp; } extended;\n"
    "    } v;\n"
    "  };\n"
    "};\n"
    "event { name = tick; id = 0; fields := struct { u32 _n; }; };\n";

#define PACKET_DURATION 1000
#define EVENT_PERIOD 10

void
tl_test_poke (GByteArray *bytes, gsize offset, gsize size, guint64 value)
{
  g_assert_cmpuint (offset + size, <=, bytes->len);

  value = GUINT64_TO_LE (value);
  memcpy (bytes->data + offset, &value, size);
}

static void
put (GByteArray *bytes, gsize size, guint64 value)
{
  g_byte_array_set_size (bytes, bytes->len + size);
  tl_test_poke (bytes, bytes->len - size, size, value);
}

void
tl_test_ctf_add_packet (GByteArray *stream, guint cpu, guint number, guint n_events)
{
  guint64 begin = (number + 1) * PACKET_DURATION;
  gsize end_of_packet = stream->len + TL_TEST_PACKET_SIZE;

  put (stream, 4, 0xc1fc1fc1);
  put (stream, 8, 0x1111111111111111);
  put (stream, 8, 0x1111111111111111);
  put (stream, 4, 0);
  put (stream, 8, cpu);

  put (stream, 8, begin);
  put (stream, 8, begin + PACKET_DURATION);
  put (stream, 8, 8 * (TL_TEST_PACKET_EVENTS + n_events * TL_TEST_EVENT_SIZE));
  put (stream, 8, 8 * TL_TEST_PACKET_SIZE);
  put (stream, 8, number);
  put (stream, 8, 0);
  put (stream, 4, cpu);

  for (guint n = 1; n <= n_events; n++)
    {
      put (stream, 2, 0);
      put (stream, 4, begin + n * EVENT_PERIOD);
      put (stream, 4, n);
    }
  while (stream->len < end_of_packet)
    put (stream, 1, 0);
}

GByteArray *
tl_test_ctf_stream (guint first, guint last)
{
  GByteArray *stream = g_byte_array_new ();

  for (guint number = first; number <= last; number++)
    tl_test_ctf_add_packet (stream, 0, number, 2);
  return stream;
}

GByteArray *
tl_test_ctf_index (const GByteArray *stream)
{
  /* After the packet's offset: sizes, bounds, discarded events, class, instance, sequence. */
  static const gsize fields[] = { 56, 48, 32, 40, 72, 24, 24, 64 };
  GByteArray *index = tl_test_parse_bytes ("c1f1dcc1 00000001 00000001 00000048");

  for (gsize offset = 0; offset < stream->len; offset += TL_TEST_PACKET_SIZE)
    {
      put (index, 8, GUINT64_SWAP_LE_BE (offset));
      for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
        for (gsize byte = sizeof (guint64); byte-- > 0;)
          put (index, 1, stream->data[offset + fields[i] + byte]);
    }
  return index;
}

GByteArray *
tl_test_parse_bytes (const char *text)
{
  GByteArray *bytes = g_byte_array_new ();

  for (const char *c = text; *c != '\0'; c++)
    if (*c == '\'')
      while (*++c != '\'')
        put (bytes, 1, *c);
    else if (*c != ' ')
      {
        put (bytes, 1, 16 * g_ascii_xdigit_value (c[0]) + g_ascii_xdigit_value (c[1]));
        c++;
      }

  return bytes;
}

char *
tl_test_ctf_expand (const char *metadata)
{
  char *text = g_strdup (metadata);

  return *text == '|' ? g_strdelimit (g_strdelimit (text, "'", '"'), "|", '\x1e') : text;
}
