#include "state/store/history/checksum.h"

#include "core/threads/cores.h"

#include <stdatomic.h>
#include <unistd.h>
#include <xxhash.h>

/* It gives the same checksum faster, with the processor's widest instructions. */
#ifdef HAVE_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#define PART_SIZE ((guint64) 4 * 1024 * 1024)
#define READ_SIZE ((gsize) 256 * 1024)
/* More would only wait for memory. */
#define MAX_THREADS 8

struct _TlChecksum
{
  XXH3_state_t *part;
  guint64 offset;
  guint64 sum; /* Of the parts that are complete. */
};

/* The seed makes the sum depend on the order of the parts. */
static void
begin_part (TlChecksum *self, guint64 offset)
{
  self->offset = offset;
  XXH3_64bits_reset_withSeed (self->part, offset);
}

TlChecksum *
tl_checksum_new (void)
{
  TlChecksum *self = g_new0 (TlChecksum, 1);

  self->part = XXH3_createState ();
  XXH3_64bits_reset (self->part);
  return self;
}

void
tl_checksum_free (TlChecksum *self)
{
  XXH3_freeState (self->part);
  g_free (self);
}

void
tl_checksum_add (TlChecksum *self, const guint8 *bytes, gsize size)
{
  while (size > 0)
    {
      gsize taken = MIN (size, PART_SIZE - self->offset % PART_SIZE);

      XXH3_64bits_update (self->part, bytes, taken);
      bytes += taken;
      size -= taken;
      self->offset += taken;
      if (self->offset % PART_SIZE == 0)
        {
          self->sum += XXH3_64bits_digest (self->part);
          begin_part (self, self->offset);
        }
    }
}

guint64
tl_checksum_get (const TlChecksum *self)
{
  return self->sum + (self->offset % PART_SIZE > 0 ? XXH3_64bits_digest (self->part) : 0);
}

/* Checking a file */

typedef struct
{
  int fd;
  guint64 size;
  _Atomic guint64 next_offset; /* Of the first part that no thread has taken. */
  _Atomic guint64 sum;
  atomic_bool has_failed;
} Check;

/* Reads without a mapping, whose pages would stay resident. */
static gboolean
read_part (const Check *check, guint64 offset, TlChecksum *checksum, guint8 *buffer)
{
  guint64 end = MIN (offset + PART_SIZE, check->size);

  begin_part (checksum, offset);
  while (checksum->offset < end)
    {
      gssize got = pread (check->fd, buffer, MIN (READ_SIZE, end - checksum->offset),
                          (off_t) checksum->offset);

      if (got <= 0)
        return FALSE;
      tl_checksum_add (checksum, buffer, got);
    }
  return TRUE;
}

static gpointer
sum_parts (gpointer data)
{
  Check *check = data;
  TlChecksum *checksum = tl_checksum_new ();
  g_autofree guint8 *buffer = g_malloc (READ_SIZE);
  guint64 offset;

  while (!check->has_failed &&
         (offset = atomic_fetch_add (&check->next_offset, PART_SIZE)) < check->size)
    if (!read_part (check, offset, checksum, buffer))
      check->has_failed = TRUE;
  check->sum += tl_checksum_get (checksum);
  tl_checksum_free (checksum);
  return NULL;
}

gboolean
tl_file_has_checksum (int fd, guint64 size, guint64 expected)
{
  Check check = { fd, size };
  guint n_threads = MIN (size / PART_SIZE, MIN (tl_count_cores (), MAX_THREADS));
  GThread *others[MAX_THREADS];

  for (guint i = 1; i < n_threads; i++)
    others[i] = g_thread_new ("tl-checksum", sum_parts, &check);
  sum_parts (&check);
  for (guint i = 1; i < n_threads; i++)
    g_thread_join (others[i]);
  return !check.has_failed && check.sum == expected;
}
