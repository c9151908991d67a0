#include "readers/archive/share-file.h"

#include "core/base/errors.h"
#include "core/trace/excerpt.h"
#include "readers/archive/archive.h"
#include "readers/archive/input.h"

#define ZIP_MAGIC "PK\3\4"
#define ZIP_NAME_OFFSET 30

gboolean
tl_share_file_recognizes (const char *path)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  g_autoptr (GString) head = tl_input_peek (path);

  return g_str_has_suffix (path, TL_SHARE_SUFFIX) ||
         (head != NULL && head->len > ZIP_NAME_OFFSET && g_str_has_prefix (head->str, ZIP_MAGIC) &&
          g_str_has_prefix (head->str + ZIP_NAME_OFFSET, TL_SHARE_MANIFEST));
}

static gboolean
fail_as_damaged (const char *path, GError **error)
{
  return tl_fail (error, TL_ERROR_DAMAGED,
                  "Cannot open %s: it is damaged or cut short. Ask for another copy.", path);
}

/* The archive has a checksum for each file's content, but none for its list of files. */
static gboolean
has_all_files (GKeyFile *manifest, const char *folder)
{
  g_auto (GStrv) names = g_key_file_get_string_list (manifest, TL_SHARE_GROUP, "Files", NULL, NULL);

  for (char **escaped = names; escaped != NULL && *escaped != NULL; escaped++)
    {
      g_autofree char *name = g_uri_unescape_string (*escaped, NULL);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    }
  return names != NULL;
}

/* Unpacking only warns of damage. */
static gboolean
is_warned_of (const char *path, TlTraceset *traceset)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);

  for (guint i = 0; i < warnings->len; i++)
    if (g_str_equal (((const TlWarning *) warnings->pdata[i])->file, path))
      return TRUE;
  return FALSE;
}

static gboolean
check_content (const char *path, const char *folder, TlTraceset *traceset, GError **error)
{
  g_autofree char *manifest_path = g_build_filename (folder, TL_SHARE_MANIFEST, NULL);
  g_autoptr (GKeyFile) manifest = g_key_file_new ();

  if (is_warned_of (path, traceset) ||
      !g_key_file_load_from_file (manifest, manifest_path, G_KEY_FILE_NONE, NULL))
    return fail_as_damaged (path, error);

  gint64 version = g_key_file_get_int64 (manifest, TL_SHARE_GROUP, "Version", NULL);

  if (version > TL_SHARE_VERSION)
    return tl_fail (error, TL_ERROR_UNSUPPORTED,
                    "Cannot open %s: a newer Tracelight wrote it, in version %" G_GINT64_FORMAT
                    " of the format. This one reads version %d. Update Tracelight.",
                    path, version, TL_SHARE_VERSION);
  return (version > 0 && has_all_files (manifest, folder)) || fail_as_damaged (path, error);
}

char *
tl_share_file_unpack (const char *path, TlTraceset *traceset, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *folder = tl_archive_unpack (path, traceset, cancellable, &failure);

  if (g_error_matches (failure, TL_ERROR, TL_ERROR_DAMAGED))
    fail_as_damaged (path, error);
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  if (folder == NULL || !check_content (path, folder, traceset, error))
    return NULL;

  g_autofree char *notes_path = g_build_filename (folder, TL_SHARE_NOTES, NULL);
  g_autofree char *notes = NULL;

  if (g_file_get_contents (notes_path, &notes, NULL, NULL))
    tl_traceset_set_shared_notes (traceset, notes);
  return g_steal_pointer (&folder);
}

gboolean
tl_share_file_holds (TlTrace *trace)
{
  g_autofree char *folder = g_path_get_dirname (tl_trace_get_path (trace));
  g_autofree char *manifest = g_build_filename (folder, TL_SHARE_MANIFEST, NULL);

  return g_file_test (manifest, G_FILE_TEST_IS_REGULAR);
}
