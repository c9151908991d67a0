/* Scratch space for one process: an unlinked file in the cache folder, or memory where that cannot
 * be written. One thread appends; any number load. */
#pragma once

#include <glib.h>

typedef struct _TlSpoolStore TlSpoolStore;

/* Where some bytes were put. */
typedef struct
{
  guint64 offset;
  gsize size;
  const guint8 *memory; /* Used instead of @offset if the file could not be written. */
} TlSpoolExtent;

TlSpoolStore *tl_spool_store_new (void);
void tl_spool_store_free (TlSpoolStore *self);

TlSpoolExtent tl_spool_store_append (TlSpoolStore *self, const guint8 *bytes, gsize size);

/* Fails only if the disk does. */
gboolean tl_spool_store_load (TlSpoolStore *self, const TlSpoolExtent *extent, guint8 *out,
                              GError **error);
