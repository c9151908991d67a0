#include "export/share.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/scratch-folder.h"
#include "core/trace/output-guard.h"
#include "export/ctf/export.h"
#include "readers/archive/share-file.h"
#include "state/notes/notes-file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gstdio.h>

#define BLOCK_SIZE (64 * 1024)
#define FILE_MODE 0644

typedef struct archive Archive;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_write_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, archive_entry_free)

/* Adds the files beneath @folder to @names, without their first @n_skipped characters. */
static gboolean
list_files (const char *folder, gsize n_skipped, GPtrArray *names, GError **error)
{
  g_autoptr (GPtrArray) paths = tl_folder_list (folder, error);

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    {
      const char *path = paths->pdata[i];

      if (!g_file_test (path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (names, g_strdup (path + n_skipped));
      else if (!list_files (path, n_skipped, names, error))
        return FALSE;
    }
  return paths != NULL;
}

static gboolean
write_text (const char *folder, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, FILE_MODE, error);
}

static gboolean
write_manifest (const char *folder, GPtrArray *names, GError **error)
{
  g_autoptr (GKeyFile) manifest = g_key_file_new ();
  g_autoptr (GPtrArray) escaped = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add (escaped, g_uri_escape_string (names->pdata[i], "/", FALSE));
  g_key_file_set_integer (manifest, TL_SHARE_GROUP, "Version", TL_SHARE_VERSION);
  g_key_file_set_string (manifest, TL_SHARE_GROUP, "Writer", "Tracelight " TL_VERSION);
  g_key_file_set_string_list (manifest, TL_SHARE_GROUP, "Files",
                              (const char *const *) escaped->pdata, escaped->len);

  g_autofree char *text = g_key_file_to_data (manifest, NULL, NULL);

  return write_text (folder, TL_SHARE_MANIFEST, text, error);
}

static gboolean
fail_to_pack (Archive *archive, GError **error)
{
  int code = archive_errno (archive);

  return tl_fail (error, TL_ERROR_FAILED, "%s. Choose another place, or a shorter range",
                  code > 0 ? g_strerror (code) : archive_error_string (archive));
}

/* The entry tells nothing of this machine: no owner, and no time. */
static gboolean
pack_file (Archive *archive, const char *folder, const char *name, GCancellable *cancellable,
           GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  g_autoptr (Entry) entry = archive_entry_new ();

  if (file == NULL)
    return FALSE;

  gsize size = g_mapped_file_get_length (file);

  archive_entry_copy_pathname (entry, name);
  archive_entry_set_mode (entry, AE_IFREG | FILE_MODE);
  archive_entry_set_size (entry, size);
  if (archive_write_header (archive, entry) < ARCHIVE_WARN)
    return fail_to_pack (archive, error);

  for (gsize done = 0; done < size; done += BLOCK_SIZE)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (archive_write_data (archive, g_mapped_file_get_contents (file) + done,
                              MIN (BLOCK_SIZE, size - done)) < 0)
        return fail_to_pack (archive, error);
    }
  return TRUE;
}

static gboolean
pack (const char *folder, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (Archive) archive = archive_write_new ();

  if (!list_files (folder, strlen (folder) + 1, names, error) ||
      !write_manifest (folder, names, error))
    return FALSE;

  archive_write_set_format_zip (archive);
  if (archive_write_open_filename (archive, path) != ARCHIVE_OK)
    return fail_to_pack (archive, error);

  g_ptr_array_insert (names, 0, g_strdup (TL_SHARE_MANIFEST));
  for (guint i = 0; i < names->len; i++)
    if (!pack_file (archive, folder, names->pdata[i], cancellable, error))
      return FALSE;
  return archive_write_close (archive) == ARCHIVE_OK || fail_to_pack (archive, error);
}

static gboolean
share_atomically (TlModel *model, TlRange range, const char *notes, const char *path,
                  GCancellable *cancellable, GError **error)
{
  /* It is hidden, so that no search for traces comes upon it. */
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *pattern = g_build_filename (parent, ".tracelight-XXXXXX", NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return tl_fail (error, TL_ERROR_FAILED, "it is not a plain file. Choose another name");

  g_autoptr (TlScratchFolder) scratch = tl_scratch_folder_new (pattern);

  if (scratch == NULL)
    return tl_fail_with_errno (error);

  g_autofree char *content = g_build_filename (tl_scratch_folder_get_path (scratch), "files", NULL);
  g_autofree char *draft = g_build_filename (tl_scratch_folder_get_path (scratch), "zip", NULL);

  return tl_export_ctf_excerpts (model, range, content, cancellable, error) &&
         write_text (content, TL_SHARE_NOTES, notes, error) &&
         pack (content, draft, cancellable, error) &&
         (g_rename (draft, path) == 0 || tl_fail_with_errno (error));
}

gboolean
tl_export_share (TlModel *model, TlRange range, GKeyFile *notes, const char *path,
                 GCancellable *cancellable, GError **error)
{
  g_autofree char *absolute = tl_resolve_path (path);
  TlRange whole = tl_model_get_range (model);
  g_autoptr (GKeyFile) cut = tl_notes_file_cut (
      notes, tl_range_intersect (range, (TlRange){ whole.begin, whole.end + 1 }));
  g_autofree char *text = g_key_file_to_data (cut, NULL, NULL);

  if (!tl_traceset_check_output (tl_model_get_traceset (model), path, error))
    return FALSE;
  if (share_atomically (model, range, text, absolute, cancellable, error))
    return TRUE;
  g_prefix_error (error, "Cannot save %s: ", path);
  return FALSE;
}
