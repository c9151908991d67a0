#include "readers/archive/archive.h"

#include "core/base/cache.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/scratch-folder.h"
#include "readers/archive/extract.h"
#include "readers/archive/input.h"
#include "readers/archive/seal.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <utime.h>

/* An entry of the cache is a sealed folder with the content, under the archive's own name, and with
 * this file. */
#define NOTES_NAME ".notes"

#define KEY_LENGTH 32

#define KEEPS_NOTHING_KEY "archive-keeps-nothing"

/* An entry that this program is using. */
typedef struct
{
  char *path;
  int hold;
  TlScratchFolder *draft; /* NULL if the entry is to stay. */
} Entry;

static void
entry_free (Entry *self)
{
  g_clear_pointer (&self->draft, tl_scratch_folder_free);
  if (self->hold >= 0)
    close (self->hold);
  g_free (self->path);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, entry_free)

/* Takes @draft over. */
static Entry *
entry_new (const char *path, TlScratchFolder *draft)
{
  Entry *self = g_new (Entry, 1);

  *self = (Entry){ g_strdup (path), tl_hold_in_use (path), draft };
  return self;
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

/* Returns: (nullable): the entry at @path, if it is just as it was unpacked. */
static Entry *
find_entry (const char *path)
{
  g_autoptr (Entry) entry = entry_new (path, NULL);

  if (entry->hold < 0 || !tl_seal_is_intact (path))
    return NULL;

  g_utime (path, NULL); /* Trimming goes by this time. */
  return g_steal_pointer (&entry);
}

/* Returns: (nullable): the archive at @path, unpacked in a draft beside @entry_path. */
static Entry *
unpack_draft (const char *path, guint64 size, const char *entry_path, GCancellable *cancellable,
              GError **error)
{
  g_autofree char *root = g_path_get_dirname (entry_path);
  g_autofree char *pattern = g_strconcat (entry_path, "-XXXXXX" TL_CACHE_DRAFT_SUFFIX, NULL);
  TlScratchFolder *draft =
      g_mkdir_with_parents (root, 0700) == 0 ? tl_scratch_folder_new (pattern) : NULL;

  if (draft == NULL)
    return tl_fail_null (
        error, TL_ERROR_FAILED,
        "cannot write in %s: %s. Set XDG_CACHE_HOME to a folder that you can write in", root,
        g_strerror (errno));

  g_autoptr (Entry) entry = entry_new (tl_scratch_folder_get_path (draft), draft);
  g_autofree char *name = get_content_name (path);
  g_autofree char *content = g_build_filename (entry->path, name, NULL);
  g_autofree char *notes_path = g_build_filename (entry->path, NOTES_NAME, NULL);
  g_autoptr (GString) notes = g_string_new (NULL);

  if (!tl_archive_extract (path, content, tl_input_get_expansion_limit (size), notes, cancellable,
                           error) ||
      !g_file_set_contents (notes_path, notes->str, notes->len, error))
    return NULL;
  return g_steal_pointer (&entry);
}

/* The draft stays one if another program is using an entry at @path. */
static void
publish_draft (Entry *entry, const char *path)
{
  if (!tl_seal_write (entry->path) || !tl_remove_unless_in_use (path) ||
      g_rename (entry->path, path) != 0)
    return;

  g_clear_pointer (&entry->draft, tl_scratch_folder_free);
  g_free (entry->path);
  entry->path = g_strdup (path);
}

static Entry *
open_entry (const char *path, gboolean uses_cache, GCancellable *cancellable, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return tl_fail_null (error, TL_ERROR_FAILED, "%s", g_strerror (errno));

  g_autofree char *key = compute_key (path, &status);
  g_autofree char *root = tl_cache_get_archive_folder ();
  g_autofree char *entry_path = g_build_filename (root, key, NULL);
  Entry *entry = uses_cache ? find_entry (entry_path) : NULL;

  if (entry != NULL)
    return entry;

  entry = unpack_draft (path, status.st_size, entry_path, cancellable, error);
  if (entry != NULL && uses_cache)
    {
      publish_draft (entry, entry_path);
      tl_cache_trim (entry->path);
    }
  return entry;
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

static void
release_entry (gpointer entry, GObject *traceset)
{
  entry_free (entry);
}

void
tl_archive_keep_nothing (TlTraceset *traceset)
{
  g_object_set_data (G_OBJECT (traceset), KEEPS_NOTHING_KEY, GINT_TO_POINTER (TRUE));
}

char *
tl_archive_unpack (const char *path, TlTraceset *traceset, GCancellable *cancellable,
                   GError **error)
{
  gboolean uses_cache = g_object_get_data (G_OBJECT (traceset), KEEPS_NOTHING_KEY) == NULL;
  Entry *entry = open_entry (path, uses_cache, cancellable, error);

  if (entry == NULL)
    {
      g_prefix_error (error, "Cannot unpack %s: ", path);
      return NULL;
    }

  g_autofree char *name = get_content_name (path);
  g_autofree char *notes_path = g_build_filename (entry->path, NOTES_NAME, NULL);

  g_object_weak_ref (G_OBJECT (traceset), release_entry, entry);
  repeat_notes (notes_path, path, traceset);
  return g_build_filename (entry->path, name, NULL);
}
