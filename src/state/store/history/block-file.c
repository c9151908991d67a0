/* Blocks are written with pwrite() and read through a mapping. Writing through the mapping would
 * keep every page resident, and turn a full disk into a signal. */
#include "state/store/history/block-file.h"

#include "core/base/hints.h"
#include "state/store/history/checksum.h"
#include "state/store/history/file-guard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file is mapped in segments, whose addresses never change. No block straddles two. */
#define SEGMENT_SIZE ((guint64) 64 * 1024 * 1024)
#define MAX_SEGMENTS 4096
#define STAGE_SIZE ((gsize) 256 * 1024)
#define PADDING 8

G_STATIC_ASSERT (TL_BLOCK_MAX_SIZE + PADDING <= SEGMENT_SIZE);

typedef struct
{
  guint64 blocks_size;
  guint64 checksum; /* Of all that precedes it. */
} Footer;

struct _TlBlockFile
{
  guint8 *_Atomic segments[MAX_SEGMENTS];
  _Atomic guint64 readable; /* The segments show everything before it. */

  GMutex mutex;
  int fd;
  int failure; /* Why new blocks stay in memory, as an errno; 0 while they go to the file. */
  guint64 size;
  guint8 *stage; /* The bytes from @readable to @size. */
  TlChecksum *checksum;
  GPtrArray *mappings;

  /* Once the file is sealed. */
  guint n_file_segments;
  TlFileGuard *guard;
};

static void
unmap_segment (gpointer segment)
{
  munmap (segment, SEGMENT_SIZE);
}

static guint8 *
map_memory (TlBlockFile *self)
{
  guint8 *segment = mmap (NULL, SEGMENT_SIZE, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (segment == MAP_FAILED)
    g_error ("Out of memory for the history: %s", g_strerror (errno));
  g_ptr_array_add (self->mappings, segment);
  return segment;
}

static gboolean
map_file (TlBlockFile *self, guint index)
{
  guint8 *segment =
      mmap (NULL, SEGMENT_SIZE, PROT_READ, MAP_SHARED, self->fd, index * SEGMENT_SIZE);

  if (segment == MAP_FAILED)
    return FALSE;
  g_ptr_array_add (self->mappings, segment);
  self->segments[index] = segment;
  return TRUE;
}

static gboolean
write_all (int fd, const guint8 *bytes, gsize size, guint64 offset)
{
  while (size > 0)
    {
      gssize written = pwrite (fd, bytes, size, offset);

      if (written < 0 && errno != EINTR)
        return FALSE;
      written = MAX (written, 0);
      bytes += written;
      offset += written;
      size -= written;
    }

  return TRUE;
}

/* Readers keep the old mapping of the last segment, which stays right for the blocks they have. */
static void
fall_back_to_memory (TlBlockFile *self, int failure)
{
  guint index = self->readable / SEGMENT_SIZE;
  guint8 *segment = map_memory (self);

  if (self->readable % SEGMENT_SIZE > 0)
    memcpy (segment, self->segments[index], self->readable % SEGMENT_SIZE);
  self->segments[index] = segment;
  self->failure = failure;
}

/* The stage never crosses the end of a segment. */
static void
flush (TlBlockFile *self)
{
  guint64 offset = self->readable;
  guint index = offset / SEGMENT_SIZE;
  gsize size = self->size - offset;

  if (size == 0)
    return;
  if (index >= MAX_SEGMENTS)
    g_error ("The history is past its limit of %d GiB", (int) (MAX_SEGMENTS * SEGMENT_SIZE >> 30));

  if (self->failure == 0)
    {
      memset (self->stage + size, 0, PADDING);
      tl_checksum_add (self->checksum, self->stage, size);
      if (!write_all (self->fd, self->stage, size + PADDING, offset) ||
          (self->segments[index] == NULL && !map_file (self, index)))
        fall_back_to_memory (self, errno);
    }

  if (self->failure != 0)
    {
      if (self->segments[index] == NULL)
        self->segments[index] = map_memory (self);
      memcpy (self->segments[index] + offset % SEGMENT_SIZE, self->stage, size);
    }

  self->readable = self->size;
}

/* Appends zeros if @bytes is NULL. */
static void
put (TlBlockFile *self, const guint8 *bytes, gsize size)
{
  while (size > 0)
    {
      gsize staged = self->size - self->readable;
      gsize room = MIN (STAGE_SIZE - staged, SEGMENT_SIZE - self->size % SEGMENT_SIZE);
      gsize part = MIN (size, room);

      if (bytes == NULL)
        {
          memset (self->stage + staged, 0, part);
        }
      else
        {
          memcpy (self->stage + staged, bytes, part);
          bytes += part;
        }
      self->size += part;
      size -= part;
      if (part == room)
        flush (self);
    }
}

static TlBlockFile *
block_file_alloc (int fd)
{
  TlBlockFile *self = g_new0 (TlBlockFile, 1);

  g_mutex_init (&self->mutex);
  self->fd = fd;
  self->failure = fd < 0 ? EBADF : 0;
  self->stage = g_malloc (STAGE_SIZE + PADDING);
  self->mappings = g_ptr_array_new_with_free_func (unmap_segment);
  self->checksum = tl_checksum_new ();
  return self;
}

TlBlockFile *
tl_block_file_new (int fd)
{
  TlBlockFile *self = block_file_alloc (fd);

  put (self, NULL, PADDING); /* So that no block is at 0. */
  return self;
}

void
tl_block_file_free (TlBlockFile *self)
{
  g_clear_pointer (&self->guard, tl_file_guard_free);
  if (self->fd >= 0)
    close (self->fd);
  tl_checksum_free (self->checksum);
  g_ptr_array_unref (self->mappings);
  g_free (self->stage);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

void
tl_block_file_lock (TlBlockFile *self)
{
  g_mutex_lock (&self->mutex);
}

void
tl_block_file_unlock (TlBlockFile *self)
{
  g_mutex_unlock (&self->mutex);
}

static inline void
make_room (TlBlockFile *self, gsize size)
{
  gsize room = SEGMENT_SIZE - self->size % SEGMENT_SIZE;

  if (TL_UNLIKELY (size + PADDING > room))
    put (self, NULL, room);

  /* A block that begins before @readable must be readable to its end. */
  if (TL_UNLIKELY (self->size - self->readable + size >= STAGE_SIZE))
    flush (self);
}

guint8 *
tl_block_file_begin_small (TlBlockFile *self)
{
  make_room (self, TL_SMALL_BLOCK_MAX_SIZE);
  return self->stage + (self->size - self->readable);
}

TlBlockRef
tl_block_file_end_small (TlBlockFile *self, const guint8 *end)
{
  TlBlockRef ref = self->size;

  self->size = self->readable + (end - self->stage);
  return ref;
}

TlBlockRef
tl_block_file_append (TlBlockFile *self, gconstpointer bytes, gsize size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_assert (size <= TL_BLOCK_MAX_SIZE);
  make_room (self, size);

  TlBlockRef ref = self->size;

  put (self, size > 0 ? bytes : NULL, MAX (size, 1));
  if (size > STAGE_SIZE)
    flush (self);

  return ref;
}

const guint8 *
tl_block_file_get (TlBlockFile *self, TlBlockRef ref)
{
  if (TL_UNLIKELY (ref >= self->readable))
    {
      g_mutex_lock (&self->mutex);
      flush (self);
      g_mutex_unlock (&self->mutex);
    }

  return self->segments[ref / SEGMENT_SIZE] + ref % SEGMENT_SIZE;
}

/* Later blocks begin a segment of their own, in memory. */
static void
leave_file (TlBlockFile *self)
{
  self->n_file_segments = self->size / SEGMENT_SIZE + 1;
  self->size = self->n_file_segments * SEGMENT_SIZE;
  self->readable = self->size;
  self->failure = EROFS;
}

gboolean
tl_block_file_seal (TlBlockFile *self, const GByteArray *trailer)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Footer footer = { self->size };

  if (self->failure == 0)
    {
      put (self, trailer->data, trailer->len);
      put (self, (const guint8 *) &footer.blocks_size, sizeof footer.blocks_size);
      flush (self);
    }

  if (self->failure != 0)
    {
      errno = self->failure;
      return FALSE;
    }

  guint64 offset = self->size;

  leave_file (self);
  footer.checksum = tl_checksum_get (self->checksum);
  return write_all (self->fd, (const guint8 *) &footer.checksum, sizeof footer.checksum, offset);
}

/* Maps @fd, which has the same content, at the same addresses. Readers notice nothing. */
static void
remap (int fd, gpointer data)
{
  TlBlockFile *self = data;

  for (guint index = 0; index < self->n_file_segments; index++)
    if (self->segments[index] != NULL &&
        mmap (self->segments[index], SEGMENT_SIZE, PROT_READ, MAP_SHARED | MAP_FIXED, fd,
              index * SEGMENT_SIZE) == MAP_FAILED)
      g_error ("Out of memory for the history: %s", g_strerror (errno));
}

void
tl_block_file_guard (TlBlockFile *self)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", self->fd);
  int read_only = open (path, O_RDONLY | O_CLOEXEC);

  /* No lease is given while a descriptor or a mapping could write to the file. */
  if (read_only >= 0)
    {
      remap (read_only, self);
      close (self->fd);
      self->fd = read_only;
    }
  self->guard = tl_file_guard_new (self->fd, remap, self);
}

TlBlockFile *
tl_block_file_open (int fd, GBytes **trailer)
{
  g_autoptr (TlBlockFile) self = block_file_alloc (fd);
  struct stat status;
  Footer footer;

  if (fstat (fd, &status) != 0 || status.st_size < (off_t) sizeof footer ||
      (guint64) status.st_size >= (MAX_SEGMENTS - 1) * SEGMENT_SIZE)
    return NULL;

  guint64 footer_offset = status.st_size - sizeof footer;

  if (pread (fd, &footer, sizeof footer, footer_offset) != sizeof footer ||
      footer.blocks_size > footer_offset ||
      !tl_file_has_checksum (fd, status.st_size - sizeof footer.checksum, footer.checksum))
    return NULL;

  for (guint index = 0; index * SEGMENT_SIZE < footer.blocks_size; index++)
    if (!map_file (self, index))
      return NULL;

  gssize trailer_size = footer_offset - footer.blocks_size;
  g_autofree guint8 *bytes = g_malloc (trailer_size);

  if (pread (fd, bytes, trailer_size, footer.blocks_size) != trailer_size)
    return NULL;

  self->size = status.st_size;
  leave_file (self);
  self->guard = tl_file_guard_new (fd, remap, self);

  /* It may have been truncated before the guard began. */
  if (lseek (fd, 0, SEEK_END) != status.st_size)
    return NULL;

  *trailer = g_bytes_new_take (g_steal_pointer (&bytes), trailer_size);
  return g_steal_pointer (&self);
}
