/* Writes out the content of an archive, or of a compressed file. */
#pragma once

#include <gio/gio.h>

#define TL_ARCHIVE_MAX_ENTRIES 1000000

/* Whether @path is a zip, 7-Zip or tar archive, compressed or not. */
gboolean tl_archive_recognizes (const char *path);

/* Creates @target, a folder or a file, of at most @limit bytes. What could not be read, or was left
 * out, is described in @notes, a line each: an offset or TL_OFFSET_NONE, a space, and the cause. */
gboolean tl_archive_extract (const char *path, const char *target, guint64 limit, GString *notes,
                             GCancellable *cancellable, GError **error);
