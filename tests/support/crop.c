#include "support/crop.h"

#include "core/base/files.h"
#include "readers/ctf/packets/packet-order.h"
#include "readers/ctf/packets/stream.h"
#include "support/paths.h"

static guint64
get_offset (GArray *order, guint index, gsize file_size)
{
  return index < order->len ? g_array_index (order, TlCtfEntry, index).packet.offset : file_size;
}

/* Leaves out the packets from @first up to @end. */
static void
copy_file (const char *path, const char *folder, GArray *order, guint first, guint end)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *copy = g_build_filename (folder, name, NULL);
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  if (first < end)
    {
      guint64 from = get_offset (order, first, size), to = get_offset (order, end, size);

      memmove (bytes + from, bytes + to, size - to);
      size -= to - from;
      g_test_message ("%s lacks packets %u to %u of %u", name, first, end - 1, order->len);
    }
  g_assert_true (g_file_set_contents_full (copy, bytes, size, 0, 0644, NULL));
}

static void
copy_stream (TlCtfStream *stream, const char *folder, gboolean crops)
{
  GArray *order = stream->order;
  gint32 n_packets = order->len;
  guint first = 0, end = 0;

  if (crops && n_packets > 1)
    {
      gint32 n_gone = g_test_rand_int_range (1, n_packets);
      const guint places[] = { 0, g_test_rand_int_range (0, n_packets - n_gone + 1),
                               n_packets - n_gone };

      first = places[g_test_rand_int_range (0, G_N_ELEMENTS (places))];
      end = first + n_gone;
    }
  copy_file (tl_ctf_packet_order_get_first (order)->packet.file->path, folder, order, first, end);
}

char *
tl_test_crop_packets (TlTraceset *whole, const char *name)
{
  char *root = tl_test_scratch_path (name);

  tl_remove_tree (root);
  for (guint i = 0; i < tl_traceset_get_n_traces (whole); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (whole, i);
      gint32 n_streams = tl_trace_get_n_tracefiles (trace);
      gint32 victim = g_test_rand_int_range (0, MAX (n_streams, 1));
      g_autofree char *folder = g_strdup_printf ("%s/%u", root, i);
      g_autofree char *metadata = g_build_filename (tl_trace_get_path (trace), "metadata", NULL);

      g_assert_cmpint (g_mkdir_with_parents (folder, 0755), ==, 0);
      copy_file (metadata, folder, NULL, 0, 0);
      for (gint32 j = 0; j < n_streams; j++)
        copy_stream ((TlCtfStream *) tl_trace_get_tracefile (trace, j), folder,
                     j == victim || g_test_rand_int_range (0, n_streams) == 0);
    }
  return root;
}
