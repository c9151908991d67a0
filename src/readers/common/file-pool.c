#include "readers/common/file-pool.h"

#include "core/base/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* An eighth of the usual limit. Descriptors in use come on top: at most one for each thread. */
#define MAX_IDLE_DESCRIPTORS 128

static GMutex pool_lock;
static GQueue idle_files; /* The most recently read first. */

static int
open_regular_file (const char *path, struct stat *status, GError **error)
{
  /* Without O_NONBLOCK, a named pipe would wait for its writer. */
  int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (descriptor < 0)
    {
      tl_fail_with_errno (error);
      return -1;
    }
  if (fstat (descriptor, status) == 0 && S_ISREG (status->st_mode))
    return descriptor;

  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "Not a regular file");
  close (descriptor);
  return -1;
}

static int
reopen (TlPooledFile *self, GError **error)
{
  struct stat status;
  int descriptor = open_regular_file (self->path, &status, error);

  if (descriptor < 0 ||
      (status.st_dev == self->status.st_dev && status.st_ino == self->status.st_ino))
    return descriptor;

  g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "Replaced by another file");
  close (descriptor);
  return -1;
}

static int
acquire (TlPooledFile *self, GError **error)
{
  g_mutex_lock (&pool_lock);
  if (self->descriptor < 0)
    self->descriptor = reopen (self, error);
  else if (self->n_readers == 0)
    g_queue_unlink (&idle_files, &self->link);

  int descriptor = self->descriptor;

  self->n_readers += descriptor >= 0;
  g_mutex_unlock (&pool_lock);
  return descriptor;
}

static void
close_idle (TlPooledFile *self)
{
  g_queue_unlink (&idle_files, &self->link);
  close (self->descriptor);
  self->descriptor = -1;
}

static void
release (TlPooledFile *self)
{
  g_mutex_lock (&pool_lock);
  if (--self->n_readers == 0)
    g_queue_push_head_link (&idle_files, &self->link);
  if (idle_files.length > MAX_IDLE_DESCRIPTORS)
    close_idle (g_queue_peek_tail (&idle_files));
  g_mutex_unlock (&pool_lock);
}

TlPooledFile *
tl_pooled_file_open (const char *path, GError **error)
{
  struct stat status;
  int descriptor = open_regular_file (path, &status, error);

  if (descriptor < 0)
    return NULL;

  TlPooledFile *self = g_new (TlPooledFile, 1);

  *self = (TlPooledFile){
    .path = g_strdup (path),
    .status = status,
    .size = status.st_size,
    .descriptor = descriptor,
    .n_readers = 1,
    .link.data = self,
  };
  release (self);
  return self;
}

void
tl_pooled_file_free (TlPooledFile *self)
{
  g_mutex_lock (&pool_lock);
  if (self->descriptor >= 0)
    close_idle (self);
  g_mutex_unlock (&pool_lock);
  g_free (self->path);
  g_free (self);
}

static gssize
read_fully (int descriptor, char *buffer, gsize size, guint64 offset)
{
  gsize done = 0;

  while (done < size)
    {
      gssize count = pread (descriptor, buffer + done, size - done, offset + done);

      if (count == 0)
        break;
      if (count > 0)
        done += count;
      else if (errno != EINTR)
        return -1;
    }
  return done;
}

gssize
tl_pooled_file_read (TlPooledFile *self, gpointer buffer, gsize size, guint64 offset,
                     GError **error)
{
  int descriptor = acquire (self, error);

  if (descriptor < 0)
    return -1;

  gssize count = read_fully (descriptor, buffer, size, offset);

  if (count < 0)
    tl_fail_with_errno (error);
  release (self);
  return count;
}
