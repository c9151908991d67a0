#include "state/store/cache/cache-entry.h"

#include "core/base/cache.h"
#include "source-digest.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define DESCRIPTORS "/proc/self/fd"
#define FILE_MODE 0600

struct _TlCacheEntry
{
  TlTraceset *traceset;
  TlCacheEntry *owner; /* NULL for the model's own entry. */
  char *folder;
  char *path; /* NULL if nothing is to be kept. */

  /* A path to the file that is being written, or NULL. Where the file system allows it, the file
   * has no name but this one under /proc, so that no other program comes upon it. */
  char *draft;
  gboolean is_draft_named;
};

TlCacheEntry *
tl_cache_entry_new (TlTraceset *traceset, gboolean is_wanted)
{
  TlCacheEntry *self = g_new0 (TlCacheEntry, 1);
  g_autofree char *fingerprint = is_wanted ? tl_traceset_dup_fingerprint (traceset) : NULL;

  self->traceset = traceset;
  self->folder = tl_cache_get_folder ();

  /* Stores hold structures as they lie in memory, so the machine's kind is in the name too. */
  if (fingerprint != NULL)
    self->path = g_strdup_printf ("%s/%.32s-%.16s-%d-%zu.cache", self->folder, fingerprint,
                                  TL_SOURCE_DIGEST, G_BYTE_ORDER, sizeof (gpointer));
  return self;
}

TlCacheEntry *
tl_cache_entry_new_beside (TlCacheEntry *owner, const char *key)
{
  TlCacheEntry *self = g_new0 (TlCacheEntry, 1);
  g_autofree char *name = g_strconcat (key, "\n", owner->path, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, name, -1);

  self->traceset = owner->traceset;
  self->owner = owner;
  self->folder = g_strdup (owner->folder);
  if (owner->path != NULL)
    self->path = g_strdup_printf ("%s/%.48s-pass.cache", self->folder, digest);
  return self;
}

static void
remove_draft (TlCacheEntry *self)
{
  if (self->draft != NULL && self->is_draft_named)
    g_unlink (self->draft);
  g_clear_pointer (&self->draft, g_free);
}

void
tl_cache_entry_free (TlCacheEntry *self)
{
  remove_draft (self);
  g_free (self->path);
  g_free (self->folder);
  g_free (self);
}

static void
warn_unwritable (TlCacheEntry *self, int failure)
{
  tl_traceset_warn (self->traceset, self->folder, TL_OFFSET_NONE,
                    "the cache cannot be written (%s), so the results are kept in memory; make "
                    "room there, or set XDG_CACHE_HOME to another folder",
                    g_strerror (failure));
}

TlBlockFile *
tl_cache_entry_open (TlCacheEntry *self, GBytes **trailer)
{
  int fd = self->path ? open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

  if (fd < 0)
    return NULL;

  futimens (fd, NULL); /* Trimming goes by this time. */

  TlBlockFile *blocks = tl_block_file_open (fd, trailer);

  if (blocks == NULL)
    tl_traceset_warn (
        self->traceset, self->path, TL_OFFSET_NONE,
        "this cache file was damaged, so it is built again from the trace; nothing is lost");
  return blocks;
}

TlBlockFile *
tl_cache_entry_restore (TlCacheEntry *self, TlKeeper *keeper)
{
  g_autoptr (GBytes) trailer = NULL;
  TlBlockFile *blocks = tl_cache_entry_open (self, &trailer);

  if (blocks == NULL)
    return NULL;

  TlByteReader reader = tl_byte_reader_for (trailer);

  tl_keeper_read (keeper, &reader);
  return blocks;
}

static int
open_unnamed_draft (TlCacheEntry *self)
{
  int fd = access (DESCRIPTORS, F_OK) == 0
               ? open (self->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, FILE_MODE)
               : -1;

  if (fd >= 0)
    self->draft = g_strdup_printf (DESCRIPTORS "/%d", fd);
  return fd;
}

static int
open_named_draft (TlCacheEntry *self)
{
  g_autofree char *draft = g_build_filename (self->folder, "XXXXXX" TL_CACHE_DRAFT_SUFFIX, NULL);
  int fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, FILE_MODE);

  if (fd < 0)
    return -1;

  flock (fd, LOCK_SH | LOCK_NB); /* It marks the file as in use, so that trimming spares it. */
  self->draft = g_steal_pointer (&draft);
  self->is_draft_named = TRUE;
  return fd;
}

TlBlockFile *
tl_cache_entry_create (TlCacheEntry *self)
{
  gboolean has_folder = g_mkdir_with_parents (self->folder, 0700) == 0;
  int fd = has_folder ? open_unnamed_draft (self) : -1;

  if (fd < 0 && has_folder)
    fd = open_named_draft (self);

  if (self->path == NULL)
    remove_draft (self);
  else if (fd < 0)
    warn_unwritable (self, errno);
  return tl_block_file_new (fd);
}

static gboolean
name_draft (TlCacheEntry *self)
{
  if (self->is_draft_named)
    return g_rename (self->draft, self->path) == 0;

  /* If another program is faster, its file is as good. */
  g_unlink (self->path);
  return linkat (AT_FDCWD, self->draft, AT_FDCWD, self->path, AT_SYMLINK_FOLLOW) == 0 ||
         errno == EEXIST;
}

static void
warn_if_oversized (TlCacheEntry *self)
{
  guint64 limit = tl_cache_get_limit ();
  GStatBuf status;

  if (g_stat (self->path, &status) != 0 || (guint64) status.st_size <= limit)
    return;

  g_autofree char *size_text = g_format_size_full (status.st_size, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *limit_text = g_format_size_full (limit, G_FORMAT_SIZE_IEC_UNITS);

  tl_traceset_warn (self->traceset, self->folder, TL_OFFSET_NONE,
                    "this trace's cache takes %s, more than the limit of %s, so it stays only "
                    "until another trace is cached; to keep it, raise the limit in Preferences "
                    "or in cache.ini",
                    size_text, limit_text);
}

void
tl_cache_entry_commit (TlCacheEntry *self, TlBlockFile *blocks, TlKeeper *keeper)
{
  if (self->draft == NULL)
    return;

  g_autoptr (GByteArray) trailer = g_byte_array_new ();

  tl_keeper_write (keeper, trailer);

  /* There is no fsync: the checksum finds a file that a power cut tore. A draft or folder that is
   * gone was cleared away on purpose. */
  if (tl_block_file_seal (blocks, trailer) && name_draft (self))
    {
      g_clear_pointer (&self->draft, g_free);
      tl_block_file_guard (blocks);
      if (self->owner == NULL)
        warn_if_oversized (self);
    }
  else if (errno != ENOENT)
    warn_unwritable (self, errno);

  remove_draft (self);
  tl_cache_trim (self->owner ? self->owner->path : self->path);
}
