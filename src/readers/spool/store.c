#include "readers/spool/store.h"

#include "core/base/cache.h"
#include "core/base/errors.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct _TlSpoolStore
{
  int fd;
  gboolean is_writable;
  guint64 size;
  GPtrArray *overflow; /* The blocks that are in memory. */
};

TlSpoolStore *
tl_spool_store_new (void)
{
  TlSpoolStore *self = g_new0 (TlSpoolStore, 1);

  self->fd = tl_cache_open_scratch_file ();
  self->is_writable = self->fd >= 0;
  self->overflow = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
tl_spool_store_free (TlSpoolStore *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_ptr_array_unref (self->overflow);
  g_free (self);
}

TlSpoolExtent
tl_spool_store_append (TlSpoolStore *self, const guint8 *bytes, gsize size)
{
  TlSpoolExtent extent = { .offset = self->size, .size = size };

  /* A short write means a full disk, so there is no point in trying again. */
  if (self->is_writable)
    self->is_writable =
        TEMP_FAILURE_RETRY (pwrite (self->fd, bytes, size, self->size)) == (gssize) size;

  if (self->is_writable)
    self->size += size;
  else
    {
      guint8 *copy = g_memdup2 (bytes, size);

      g_ptr_array_add (self->overflow, copy);
      extent.memory = copy;
    }
  return extent;
}

gboolean
tl_spool_store_load (TlSpoolStore *self, const TlSpoolExtent *extent, guint8 *out, GError **error)
{
  if (extent->memory != NULL)
    {
      memcpy (out, extent->memory, extent->size);
      return TRUE;
    }

  errno = EIO;
  if (extent->size == 0 || TEMP_FAILURE_RETRY (pread (self->fd, out, extent->size,
                                                      extent->offset)) == (gssize) extent->size)
    return TRUE;

  const char *cause = g_strerror (errno);
  g_autofree char *folder = tl_cache_get_folder ();

  return tl_fail (error, TL_ERROR_FAILED, "Cannot read back from %s: %s", folder, cause);
}
