/* uftrace's folders, and the call stacks and symbols that they lead to.
 *
 * The names of a recording's files hold its TIDs, so the first byte of an input picks the recording
 * whose names its parts get. */
#include "core/base/files.h"
#include "fuzz/fuzz.h"

/* It leaves out most of the arguments that uftrace knows by heart, which are much alike. */
#define MAX_LINE_LENGTH 300
#define MAX_FILE_SIZE 4096

static const char *const recordings[] = {
  "tests/fixtures/uftrace/args-explicit/data",
  "tests/fixtures/uftrace/fork-exec/data",
  "tests/fixtures/uftrace/kernel-head/data",
};

static GStrv
list_names (const char *recording)
{
  g_autofree char *folder = g_build_filename (TL_SOURCE_ROOT, recording, NULL);
  g_autoptr (GPtrArray) paths = tl_folder_list (folder, NULL);
  GStrv names = g_new0 (char *, paths->len + 1);

  for (guint i = 0; i < paths->len; i++)
    names[i] = g_path_get_basename (g_ptr_array_index (paths, i));
  return names;
}

static void
run (const guint8 *data, gsize size)
{
  if (size == 0)
    return;

  g_auto (GStrv) names = list_names (recordings[data[0] % G_N_ELEMENTS (recordings)]);

  tl_fuzz_analyse_files (data + 1, size - 1, (const char *const *) names, "uftrace");
}

static GBytes *
load_info (const char *path)
{
  g_autoptr (GBytes) whole = tl_fuzz_load (path, G_MAXSIZE);
  const char *bytes = g_bytes_get_data (whole, NULL);
  GString *info = g_string_new (NULL);

  for (gsize i = 0, column = 0; i < g_bytes_get_size (whole); i++)
    {
      column = bytes[i] == '\n' ? 0 : column + 1;
      if (column < MAX_LINE_LENGTH)
        g_string_append_c (info, bytes[i]);
    }
  return g_string_free_to_bytes (info);
}

static void
add_seeds (GPtrArray *seeds)
{
  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    {
      g_auto (GStrv) names = list_names (recordings[i]);
      guint n_files = g_strv_length (names);
      g_autofree GBytes **parts = g_new (GBytes *, n_files);

      for (guint file = 0; file < n_files; file++)
        {
          g_autofree char *path = g_build_filename (recordings[i], names[file], NULL);

          parts[file] = g_str_equal (names[file], "info") ? load_info (path)
                                                          : tl_fuzz_load (path, MAX_FILE_SIZE);
        }

      GByteArray *seed = g_bytes_unref_to_array (tl_fuzz_join (parts, n_files));

      g_byte_array_prepend (seed, &(guint8){ i }, 1);
      g_ptr_array_add (seeds, g_byte_array_free_to_bytes (seed));
    }
}

TL_FUZZ_TARGET ("uftrace", run, add_seeds)
