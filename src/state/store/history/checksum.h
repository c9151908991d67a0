/* The checksum of a cache file. It is a sum over the file's parts, so that all cores can check it:
 * that is most of the time that a large trace takes to open from the cache. */
#pragma once

#include <glib.h>

typedef struct _TlChecksum TlChecksum;

TlChecksum *tl_checksum_new (void);
void tl_checksum_free (TlChecksum *self);

void tl_checksum_add (TlChecksum *self, const guint8 *bytes, gsize size);
guint64 tl_checksum_get (const TlChecksum *self);

/* Of its first @size bytes. Returns: FALSE also if they cannot be read. */
gboolean tl_file_has_checksum (int fd, guint64 size, guint64 expected);
