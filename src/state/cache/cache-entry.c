#include "state/cache/cache-entry.h"

#include "source-digest.h"
#include "state/cache/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct _TlCacheEntry
{
  TlTraceset *traceset;
  char *folder;
  char *path;  /* NULL if nothing is to be kept. */
  char *draft; /* NULL unless one exists. */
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

static void
remove_draft (TlCacheEntry *self)
{
  if (self->draft != NULL)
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
tl_cache_entry_create (TlCacheEntry *self)
{
  g_autofree char *draft = g_build_filename (self->folder, "XXXXXX" TL_CACHE_DRAFT_SUFFIX, NULL);
  int fd = g_mkdir_with_parents (self->folder, 0700) == 0
               ? g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0600)
               : -1;

  if (fd >= 0)
    {
      flock (fd, LOCK_EX | LOCK_NB);
      self->draft = g_steal_pointer (&draft);
    }
  else if (self->path != NULL)
    {
      warn_unwritable (self, errno);
    }

  if (self->path == NULL)
    remove_draft (self);
  return tl_block_file_new (fd);
}

gboolean
tl_cache_entry_is_wanted (TlCacheEntry *self)
{
  return self->draft != NULL;
}

void
tl_cache_entry_commit (TlCacheEntry *self, TlBlockFile *blocks, GBytes *trailer)
{
  /* There is no fsync: the checksum finds a file that a power cut tore. A draft that is gone was
   * cleared away on purpose. */
  if (tl_block_file_seal (blocks, trailer) && g_rename (self->draft, self->path) == 0)
    g_clear_pointer (&self->draft, g_free);
  else if (errno != ENOENT)
    warn_unwritable (self, errno);

  remove_draft (self);
  tl_cache_trim ();
}
