#include "readers/archive/archive.h"

#include "core/errors.h"
#include "core/files.h"
#include "readers/archive/extract.h"
#include "readers/archive/input.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <utime.h>

/* An entry of the cache is a folder: the content, under the archive's own name, and this file. */
#define NOTES_NAME ".notes"

#define KEY_LENGTH 32
#define UNUSED_LIFETIME (14 * G_TIME_SPAN_DAY)

static void
remove_unused_entries (const char *root)
{
  g_autoptr (GDir) dir = g_dir_open (root, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *entry = g_build_filename (root, name, NULL);
      struct stat status;

      if (lstat (entry, &status) == 0 &&
          status.st_mtime < (g_get_real_time () - UNUSED_LIFETIME) / G_USEC_PER_SEC)
        tl_remove_tree (entry);
    }
}

static char *
compute_key (const char *path, const struct stat *status)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *identity = g_strdup_printf (
      "%s %ju %jd %jd.%ld", absolute, (uintmax_t) status->st_ino, (intmax_t) status->st_size,
      (intmax_t) status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
  char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);

  key[KEY_LENGTH] = '\0';
  return key;
}

/* "server" for server.tar.xz, and "trace.dat" for trace.dat.xz. */
static char *
get_content_name (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  char *name = base + strspn (base, ".");
  char *extension = strrchr (name, '.');

  if (extension != NULL)
    *extension = '\0';
  if (g_str_has_suffix (name, ".tar"))
    *strrchr (name, '.') = '\0';
  return g_strdup (*name != '\0' ? name : "archive");
}

static gboolean
fill_entry (const char *path, guint64 size, const char *entry, const char *name,
            GCancellable *cancellable, GError **error)
{
  g_autofree char *content = g_build_filename (entry, name, NULL);
  g_autofree char *notes_path = g_build_filename (entry, NOTES_NAME, NULL);
  g_autoptr (GString) notes = g_string_new (NULL);

  return tl_archive_extract (path, content, tl_input_get_expansion_limit (size), notes, cancellable,
                             error) &&
         g_file_set_contents (notes_path, notes->str, notes->len, error);
}

/* The entry appears whole or not at all. If another process is faster, its copy is as good. */
static gboolean
create_entry (const char *path, guint64 size, const char *entry, const char *name,
              GCancellable *cancellable, GError **error)
{
  g_autofree char *root = g_path_get_dirname (entry);
  g_autofree char *partial = g_strconcat (entry, ".partial-XXXXXX", NULL);

  remove_unused_entries (root);
  if (g_mkdir_with_parents (root, 0700) != 0 || g_mkdtemp (partial) == NULL)
    {
      g_set_error (error, TL_ERROR, TL_ERROR_FAILED,
                   "cannot write in %s: %s. Set XDG_CACHE_HOME to a folder that you can write in",
                   root, g_strerror (errno));
      return FALSE;
    }

  gboolean is_filled = fill_entry (path, size, partial, name, cancellable, error);

  if (!is_filled || g_rename (partial, entry) != 0)
    tl_remove_tree (partial);
  return is_filled;
}

static void
repeat_notes (const char *notes_path, const char *path, TlTraceset *traceset)
{
  g_autofree char *notes = NULL;

  if (!g_file_get_contents (notes_path, &notes, NULL, NULL))
    return;

  g_auto (GStrv) lines = g_strsplit (g_strchomp (notes), "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      char *cause;
      gint64 offset = g_ascii_strtoll (*line, &cause, 10);

      tl_traceset_warn (traceset, path, offset, "%s", g_strchug (cause));
    }
}

char *
tl_archive_unpack (const char *path, TlTraceset *traceset, GCancellable *cancellable,
                   GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0)
    {
      g_set_error (error, TL_ERROR, TL_ERROR_FAILED, "Cannot unpack %s: %s", path,
                   g_strerror (errno));
      return NULL;
    }

  g_autofree char *key = compute_key (path, &status);
  g_autofree char *name = get_content_name (path);
  g_autofree char *entry =
      g_build_filename (g_get_user_cache_dir (), "tracelight", "archives", key, NULL);
  g_autofree char *content = g_build_filename (entry, name, NULL);
  g_autofree char *notes_path = g_build_filename (entry, NOTES_NAME, NULL);

  if (g_file_test (entry, G_FILE_TEST_EXISTS) && !g_file_test (content, G_FILE_TEST_EXISTS))
    tl_remove_tree (entry);

  /* Touching the entry both finds it and marks it as used. */
  if (g_utime (entry, NULL) != 0 && !g_file_test (content, G_FILE_TEST_EXISTS) &&
      !create_entry (path, status.st_size, entry, name, cancellable, error))
    {
      g_prefix_error (error, "Cannot unpack %s: ", path);
      return NULL;
    }

  repeat_notes (notes_path, path, traceset);
  return g_steal_pointer (&content);
}
