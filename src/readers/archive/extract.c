#include "readers/archive/extract.h"

#include "core/base/errors.h"
#include "core/text/text.h"
#include "core/trace/traceset.h"
#include "readers/archive/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define OUTERMOST_FILTER (-1)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  Archive *archive;
  const char *target;
  guint64 limit;
  guint64 n_written;
  guint n_left_out;
  gboolean is_damaged;
  GString *notes;
  GCancellable *cancellable;
} Extraction;

static Archive *
open_archive (const char *path, gboolean accept_raw)
{
  Archive *archive = tl_input_new_decompressor ();

  archive_read_support_format_7zip (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip (archive);
  if (accept_raw)
    archive_read_support_format_raw (archive);

  if (archive_read_open_filename (archive, path, TL_INPUT_BLOCK_SIZE) != ARCHIVE_OK)
    g_clear_pointer (&archive, archive_read_free);
  return archive;
}

static gboolean
is_success (int status)
{
  return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

gboolean
tl_archive_recognizes (const char *path)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  g_autoptr (Archive) archive = open_archive (path, FALSE);
  struct archive_entry *entry;

  return archive != NULL && is_success (archive_read_next_header (archive, &entry));
}

static void
note_damage (Extraction *self)
{
  const char *cause = archive_error_string (self->archive);

  if (self->is_damaged)
    return;

  self->is_damaged = TRUE;
  g_string_append_printf (
      self->notes, "%" G_GINT64_FORMAT " it cannot be unpacked whole, so part of it is missing: ",
      (gint64) archive_filter_bytes (self->archive, OUTERMOST_FILTER));
  tl_text_append_printable (self->notes, cause ? cause : "it is cut short", -1);
  g_string_append_c (self->notes, '\n');
}

static gboolean
fail_to_write (const char *path, GError **error)
{
  return tl_fail (error, TL_ERROR_FAILED,
                  "cannot write %s: %s. Make room there, or set XDG_CACHE_HOME to another folder",
                  path, g_strerror (errno));
}

static gboolean
copy_content (Extraction *self, FILE *file, const char *path, GError **error)
{
  char block[TL_INPUT_BLOCK_SIZE];
  gssize size;

  while ((size = archive_read_data (self->archive, block, sizeof block)) > 0)
    {
      self->n_written += size;
      if (self->n_written > self->limit)
        {
          g_autofree char *limit = g_format_size_full (self->limit, G_FORMAT_SIZE_IEC_UNITS);

          return tl_fail (error, TL_ERROR_LIMIT,
                          "it expands to more than %s. If that is right, unpack it yourself",
                          limit);
        }
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (fwrite (block, size, 1, file) != 1)
        return fail_to_write (path, error);
    }

  if (size < 0)
    note_damage (self);
  return TRUE;
}

static gboolean
write_file (Extraction *self, const char *path, GError **error)
{
  /* A later entry of the same name replaces the file, and not the content of its hard links. */
  g_unlink (path);

  FILE *file = fopen (path, "wbxe");

  if (file == NULL)
    return fail_to_write (path, error);

  gboolean is_copied = copy_content (self, file, path, error);

  if (fclose (file) != 0 && is_copied)
    return fail_to_write (path, error);
  return is_copied;
}

/* Returns: (nullable): where the entry called @name goes, unless that climbs out of the target. */
static char *
resolve_name (Extraction *self, const char *name)
{
  if (name == NULL)
    return NULL;

  g_auto (GStrv) parts = g_strsplit (name, "/", -1);

  if (g_strv_contains ((const char *const *) parts, ".."))
    return NULL;
  return g_build_filename (self->target, name, NULL);
}

static gboolean
extract_entry (Extraction *self, struct archive_entry *entry, GError **error)
{
  const char *name = archive_entry_pathname (entry);
  const char *original_name = archive_entry_hardlink (entry);
  g_autofree char *path = resolve_name (self, name ? name : archive_entry_pathname_utf8 (entry));

  if (archive_entry_filetype (entry) == AE_IFDIR)
    return TRUE;
  if (path == NULL || (original_name == NULL && archive_entry_filetype (entry) != AE_IFREG))
    {
      self->n_left_out++;
      return TRUE;
    }

  g_autofree char *folder = g_path_get_dirname (path);

  if (g_mkdir_with_parents (folder, 0700) != 0)
    return fail_to_write (folder, error);
  if (original_name == NULL)
    return write_file (self, path, error);

  g_autofree char *original = resolve_name (self, original_name);

  self->n_left_out += original == NULL || link (original, path) != 0;
  return TRUE;
}

static gboolean
extract_entries (Extraction *self, GError **error)
{
  struct archive_entry *entry;
  int status;

  for (guint n = 1; is_success (status = archive_read_next_header (self->archive, &entry)); n++)
    {
      if (archive_format (self->archive) == ARCHIVE_FORMAT_RAW)
        return write_file (self, self->target, error);

      if (n > TL_ARCHIVE_MAX_ENTRIES)
        return tl_fail (error, TL_ERROR_LIMIT,
                        "it has more than %d entries. Unpack the trace from it yourself",
                        TL_ARCHIVE_MAX_ENTRIES);
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error) ||
          !extract_entry (self, entry, error))
        return FALSE;
    }

  if (status != ARCHIVE_EOF)
    note_damage (self);
  return g_mkdir_with_parents (self->target, 0700) == 0 || fail_to_write (self->target, error);
}

gboolean
tl_archive_extract (const char *path, const char *target, guint64 limit, GString *notes,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (Archive) archive = open_archive (path, TRUE);
  Extraction self = {
    .archive = archive, .target = target, .limit = limit, .notes = notes, .cancellable = cancellable
  };

  if (archive == NULL)
    return tl_fail (error, TL_ERROR_DAMAGED, "it is damaged from the start. Copy it again");
  if (!extract_entries (&self, error))
    return FALSE;

  if (self.n_left_out > 0)
    g_string_append_printf (
        notes,
        "%" G_GINT64_FORMAT
        " links, devices and names that lead out of the archive were left out: %u\n",
        (gint64) TL_OFFSET_NONE, self.n_left_out);
  return TRUE;
}
