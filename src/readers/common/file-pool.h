/* Files that are read at any offset, from any thread, through a bounded pool of descriptors.
 *
 * A traceset can have more files than a process may keep open, so idle ones are closed and opened
 * again on demand. Nothing is mapped: a mapped file that shrinks would kill the program. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct
{
  char *path;
  struct stat status; /* This and @size are from when the file was opened. */
  guint64 size;

  /*< private >*/
  int descriptor; /* -1 while closed. All three are under the pool's lock. */
  guint n_readers;
  GList link; /* Among the idle files, while it is open and has no reader. */
} TlPooledFile;

/* Opens a regular file. Errors here and below give the cause but not the file's name, in the
 * G_FILE_ERROR domain. */
TlPooledFile *tl_pooled_file_open (const char *path, GError **error);
void tl_pooled_file_free (TlPooledFile *self);

/* Returns: how many bytes it read, fewer than @size only at the end of the file; or -1. */
gssize tl_pooled_file_read (TlPooledFile *self, gpointer buffer, gsize size, guint64 offset,
                            GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlPooledFile, tl_pooled_file_free)
