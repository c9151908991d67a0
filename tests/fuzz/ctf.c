/* The CTF reader: TSDL, CTF 2's metadata, and packets with their index. */
#include "fuzz/fuzz.h"
#include "readers/ctf-cases.h"
#include "support/ctf-writer.h"

#include <string.h>

/* The reader keeps the declarations before a cut, so the head of real metadata is a valid seed. */
#define TSDL_HEAD 3500
#define CTF2_HEAD 12200
#define STREAM_HEAD 1024

static void
run_trace (const guint8 *data, gsize size)
{
  static const char *const names[] = { "metadata", "a", "index/a.idx", "b", NULL };

  tl_fuzz_read_trace (tl_fuzz_write_files (data, size, names), "ctf");
}

/* With sound metadata, so that all the mutations go to the packets. */
static void
run_packets (const guint8 *data, gsize size)
{
  GBytes *parts[] = { g_bytes_new_static (tl_test_ctf_metadata, strlen (tl_test_ctf_metadata)),
                      g_bytes_new_static (data, size) };
  g_autoptr (GBytes) trace = tl_fuzz_join (parts, G_N_ELEMENTS (parts));

  run_trace (g_bytes_get_data (trace, NULL), g_bytes_get_size (trace));
}

static void
add_cases (GPtrArray *seeds, const TlCtfCase *cases)
{
  for (; cases->name != NULL; cases++)
    {
      char *metadata = tl_test_ctf_expand (cases->metadata);
      GBytes *parts[] = { g_bytes_new_take (metadata, strlen (metadata)),
                          g_byte_array_free_to_bytes (tl_test_parse_bytes (cases->stream)) };

      g_ptr_array_add (seeds, tl_fuzz_join (parts, G_N_ELEMENTS (parts)));
    }
}

static void
add_recording (GPtrArray *seeds, const char *folder, gsize metadata_head, const char *stream)
{
  g_autofree char *metadata_path = g_build_filename (folder, "metadata", NULL);
  g_autofree char *stream_path = g_build_filename (folder, stream, NULL);
  GBytes *parts[] = { tl_fuzz_load (metadata_path, metadata_head),
                      tl_fuzz_load (stream_path, STREAM_HEAD) };

  g_ptr_array_add (seeds, tl_fuzz_join (parts, G_N_ELEMENTS (parts)));
}

static void
add_tsdl_seeds (GPtrArray *seeds)
{
  add_cases (seeds, tl_ctf1_cases);
  add_recording (seeds, "tests/fixtures/oddities/kernel", TSDL_HEAD, "kernel_0");
  add_recording (seeds, "data/sample/server/ust/uid/0/64-bit", TSDL_HEAD, "channel0_0");
}

static void
add_ctf2_seeds (GPtrArray *seeds)
{
  add_cases (seeds, tl_ctf2_cases);
  add_recording (seeds, "tests/fixtures/ctf2", CTF2_HEAD, "channel0_0");
}

static void
add_packet_seeds (GPtrArray *seeds)
{
  GByteArray *stream = tl_test_ctf_stream (0, 1);
  const guint n_events_to_fill = 16;

  tl_test_ctf_add_packet (stream, 0, 2, n_events_to_fill);
  tl_test_poke (stream, 2 * TL_TEST_PACKET_SIZE + TL_TEST_PACKET_DISCARDED, 8, 5);
  g_ptr_array_add (seeds, g_bytes_new (stream->data, stream->len));

  GByteArray *index = tl_test_ctf_index (stream);
  GBytes *parts[] = { g_byte_array_free_to_bytes (stream), g_byte_array_free_to_bytes (index),
                      g_byte_array_free_to_bytes (tl_test_ctf_stream (2, 3)) };

  g_ptr_array_add (seeds, tl_fuzz_join (parts, G_N_ELEMENTS (parts)));
}

TL_FUZZ_TARGET ("tsdl", run_trace, add_tsdl_seeds)
TL_FUZZ_TARGET ("ctf2", run_trace, add_ctf2_seeds)
TL_FUZZ_TARGET ("packets", run_packets, add_packet_seeds)
