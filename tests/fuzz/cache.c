/* The cache: whatever bytes its file holds, the answers stay those of the trace. The checksum
 * stops nearly every input, so each is also given a right one, to reach the parsers behind it. */
#include "core/base/cache.h"
#include "core/base/files.h"
#include "fuzz/fuzz.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"

#include <glib/gstdio.h>
#include <xxhash.h>

static TlTraceset *
open_trace (void)
{
  return tl_open_traceset ((const char *[]){ TL_SOURCE_ROOT "/" TL_FUZZ_FTRACE_TEXT, NULL }, NULL,
                           NULL, NULL);
}

/* Returns: the number of events. Sets @path to the cache file that is left. */
static guint64
load (char **path)
{
  g_autoptr (TlTraceset) traceset = open_trace ();
  g_autoptr (TlModel) model = tl_model_new (traceset, TL_MODEL_DEFAULT);

  g_assert_true (tl_model_load (model, NULL, NULL));
  g_assert_cmpuint (tl_model_get_n_segments (model), >, 0);

  g_autofree char *fingerprint = tl_traceset_dup_fingerprint (traceset);
  g_autofree char *folder = tl_cache_get_folder ();
  g_autofree char *pattern = g_strdup_printf ("%s/%.16s*", folder, fingerprint);
  g_autoptr (GPtrArray) files = tl_folder_list (folder, NULL);

  for (guint i = 0; path != NULL && i < files->len; i++)
    if (g_pattern_match_simple (pattern, g_ptr_array_index (files, i)))
      {
        g_free (*path);
        *path = g_strdup (g_ptr_array_index (files, i));
      }

  return tl_model_get_n_events (model);
}

static void
replace (const char *path, const guint8 *data, gsize size)
{
  g_unlink (path);
  g_assert_true (g_file_set_contents_full (path, (const char *) data, size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

/* What it says is then believed, so only the reading is tried. */
static void
read_with_right_checksum (const char *path, const guint8 *data, gsize size)
{
  g_autofree guint8 *sealed = g_memdup2 (data, size);
  guint64 checksum = XXH3_64bits (data, size - sizeof checksum);
  g_autoptr (TlTraceset) traceset = open_trace ();

  memcpy (sealed + size - sizeof checksum, &checksum, sizeof checksum);
  replace (path, sealed, size);
  g_object_unref (tl_model_new (traceset, TL_MODEL_DEFAULT));
}

static void
run (const guint8 *data, gsize size)
{
  static char *path;
  static guint64 n_events;

  if (path == NULL)
    n_events = load (&path);

  if (size > sizeof (guint64))
    read_with_right_checksum (path, data, size);
  if (tl_fuzz_is_worth_a_model (data, size))
    {
      replace (path, data, size);
      g_assert_cmpuint (load (NULL), ==, n_events);
    }
}

static void
add_seeds (GPtrArray *seeds)
{
  g_autofree char *path = NULL;
  char *bytes;
  gsize size;

  load (&path);
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  g_ptr_array_add (seeds, g_bytes_new_take (bytes, size));
}

TL_FUZZ_TARGET ("cache", run, add_seeds)
