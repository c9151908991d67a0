#include "state/model/checkpoints.h"

#include "state/kernel/snapshot.h"

/* A restore reads a whole snapshot and the partial ones after it. A new whole one is due when those
 * hold more threads than it would, so that neither their size nor a restore's time gets out of
 * step with the threads that are active. Each has its CPUs too, which count as this many threads.
 */
#define MIN_SNAPSHOT_WEIGHT 64

/* An open state that is larger than this skips checkpoints in proportion, so that saving costs
 * about a byte for each event at most. */
#define OPEN_BYTES_PER_SEGMENT (64 * 1024)

typedef struct
{
  guint32 owner;
  guint32 checkpoint;
  TlLongBlock bytes;
} OpenState;

struct _TlCheckpoints
{
  TlBlockFile *blocks;
  GMutex mutex;
  GArray *items;
  GArray *open_states; /* OpenState, in the order of their checkpoints. */

  /* The writer's. */
  guint base;
  guint64 weight_since_base;
  GByteArray *bytes; /* Kept, as fresh pages cost more than filling them does. */
};

static void
free_checkpoints (gpointer data)
{
  TlCheckpoints *self = data;

  g_mutex_clear (&self->mutex);
  g_byte_array_unref (self->bytes);
  g_free (self);
}

TlCheckpoints *
tl_checkpoints_new (TlBlockFile *blocks, TlKeeper *keeper)
{
  TlCheckpoints *self = g_new0 (TlCheckpoints, 1);

  self->blocks = blocks;
  self->items = tl_keeper_add_array (keeper, sizeof (TlCheckpoint));
  self->open_states = tl_keeper_add_array (keeper, sizeof (OpenState));
  self->bytes = g_byte_array_new ();
  g_mutex_init (&self->mutex);
  return tl_keeper_add (keeper, self, NULL, NULL, free_checkpoints);
}

void
tl_checkpoints_add (TlCheckpoints *self, TlTime time, TlTracesetContext *context,
                    TlKernelState *state)
{
  g_autoptr (TlPosition) position = tl_traceset_context_save_position (context);
  GByteArray *bytes = g_byte_array_set_size (self->bytes, 0);
  guint index = tl_checkpoints_get_length (self);

  self->weight_since_base += tl_kernel_state_count_threads (state, FALSE) +
                             MAX (tl_kernel_state_get_n_cpus (state), MIN_SNAPSHOT_WEIGHT);
  if (index == 0 || self->weight_since_base > tl_kernel_state_count_threads (state, TRUE))
    {
      self->base = index;
      self->weight_since_base = 0;
    }

  TlCheckpoint checkpoint = { time, tl_position_get_ordinal (position), .base = self->base };

  tl_kernel_state_write_snapshot (state, self->base == index, bytes);
  tl_position_write (position, bytes);
  checkpoint.bytes = tl_long_block_store (self->blocks, bytes);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_array_append_val (self->items, checkpoint);
}

/* Finds the last open state of @owner among the first @n_checkpoints. */
static gboolean
find_open (TlCheckpoints *self, guint owner, guint n_checkpoints, OpenState *found)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (guint i = self->open_states->len; i-- > 0;)
    {
      *found = g_array_index (self->open_states, OpenState, i);
      if (found->owner == owner && found->checkpoint < n_checkpoints)
        return TRUE;
    }
  return FALSE;
}

void
tl_checkpoints_add_open (TlCheckpoints *self, guint owner, TlAnalysis *analysis)
{
  guint index = tl_checkpoints_get_length (self) - 1;
  OpenState open;

  if (find_open (self, owner, index, &open) &&
      index - open.checkpoint <= open.bytes.size / OPEN_BYTES_PER_SEGMENT)
    return;

  analysis->type->save_open (analysis, g_byte_array_set_size (self->bytes, 0));
  open = (OpenState){ owner, index, tl_long_block_store (self->blocks, self->bytes) };

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_array_append_val (self->open_states, open);
}

GBytes *
tl_checkpoints_find_open (TlCheckpoints *self, guint owner, TlTime time, guint *index)
{
  OpenState open;

  if (!find_open (self, owner, tl_checkpoints_count_until (self, time, G_MAXUINT64), &open))
    return NULL;

  *index = open.checkpoint;
  return tl_long_block_fetch (self->blocks, open.bytes);
}

guint
tl_checkpoints_get_length (TlCheckpoints *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->items->len;
}

TlCheckpoint
tl_checkpoints_get (TlCheckpoints *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_assert (index < self->items->len);
  return g_array_index (self->items, TlCheckpoint, index);
}

guint
tl_checkpoints_count_until (TlCheckpoints *self, TlTime time, guint64 ordinal)
{
  guint low = 0, high = tl_checkpoints_get_length (self);

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      TlCheckpoint checkpoint = tl_checkpoints_get (self, middle);

      if (checkpoint.time <= time && checkpoint.ordinal <= ordinal)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

void
tl_checkpoints_restore (TlCheckpoints *self, guint index, TlTracesetContext *context,
                        TlKernelState *state)
{
  g_autoptr (GBytes) bytes = NULL;
  TlByteReader reader = { 0 };

  for (guint i = tl_checkpoints_get (self, index).base; i <= index; i++)
    {
      g_clear_pointer (&bytes, g_bytes_unref);
      bytes = tl_long_block_fetch (self->blocks, tl_checkpoints_get (self, i).bytes);
      reader = tl_byte_reader_for (bytes);
      tl_kernel_state_read_snapshot (state, &reader);
    }

  g_autoptr (TlPosition) position = tl_position_read (&reader);

  tl_traceset_context_seek_position (context, position);
}
