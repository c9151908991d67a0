#include "core/batch-queue.h"

#include "core/cores.h"

/* Decoding is so much faster than the hooks that more would only idle. */
#define MAX_WORKERS 8

struct _TlBatchQueue
{
  TlTracefile *tracefile;
  TlBatch *lent;

  GMutex mutex;
  GCond changed;
  GPtrArray *ready; /* The oldest first. */
  GPtrArray *spare;
  TlMark next;
  guint depth;
  gboolean at_end;
  gboolean is_reading;   /* Reads follow one another, as each gives the next one's mark. */
  gboolean is_scheduled; /* A worker has it, or soon will. */
};

/* Called with the mutex, which it releases meanwhile. */
static void
read_batch (TlBatchQueue *self)
{
  TlBatch *batch = self->spare->len > 0
                       ? g_ptr_array_steal_index_fast (self->spare, self->spare->len - 1)
                       : tl_batch_new (self->tracefile);
  TlMark mark = self->next;

  self->is_reading = TRUE;
  g_mutex_unlock (&self->mutex);
  gboolean has_records = tl_tracefile_read (self->tracefile, mark, batch);
  g_mutex_lock (&self->mutex);
  self->is_reading = FALSE;

  self->at_end = !has_records;
  self->next = batch->next;
  g_ptr_array_add (self->ready, batch);
  g_cond_broadcast (&self->changed);
}

static void
fill_in_worker (gpointer data, gpointer unused)
{
  TlBatchQueue *self = data;

  g_mutex_lock (&self->mutex);
  while (!self->is_reading && !self->at_end && self->ready->len < self->depth)
    read_batch (self);
  self->is_scheduled = FALSE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->mutex);
}

static gpointer
create_workers (gpointer unused)
{
  /* One core is left for the merge. The threads are exclusive: GLib gives a shared one the main
   * thread's priority, which only root may do from a loader that has lowered its own. */
  return g_thread_pool_new (fill_in_worker, NULL,
                            CLAMP ((int) tl_count_cores () - 1, 1, MAX_WORKERS), TRUE, NULL);
}

static void
schedule_worker (TlBatchQueue *self)
{
  static GOnce workers = G_ONCE_INIT;

  self->is_scheduled = TRUE;
  g_thread_pool_push (g_once (&workers, create_workers, NULL), self, NULL);
}

TlBatchQueue *
tl_batch_queue_new (TlTracefile *tracefile)
{
  TlBatchQueue *self = g_new0 (TlBatchQueue, 1);

  self->tracefile = tracefile;
  self->ready = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_batch_free);
  self->spare = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_batch_free);
  g_mutex_init (&self->mutex);
  g_cond_init (&self->changed);
  return self;
}

void
tl_batch_queue_free (TlBatchQueue *self)
{
  g_mutex_lock (&self->mutex);
  self->depth = 0;
  while (self->is_scheduled)
    g_cond_wait (&self->changed, &self->mutex);
  g_mutex_unlock (&self->mutex);

  g_clear_pointer (&self->lent, tl_batch_free);
  g_ptr_array_unref (self->ready);
  g_ptr_array_unref (self->spare);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

void
tl_batch_queue_set_depth (TlBatchQueue *self, guint depth)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->depth = depth;
}

void
tl_batch_queue_restart (TlBatchQueue *self, TlMark mark)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  while (self->is_reading)
    g_cond_wait (&self->changed, &self->mutex);

  while (self->ready->len > 0)
    g_ptr_array_add (self->spare, g_ptr_array_steal_index_fast (self->ready, 0));
  self->next = mark;
  self->at_end = FALSE;
}

TlBatch *
tl_batch_queue_pop (TlBatchQueue *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->lent != NULL)
    g_ptr_array_add (self->spare, self->lent);

  /* Reading it here beats waiting for a worker that has not begun. */
  while (self->ready->len == 0)
    if (self->is_reading)
      g_cond_wait (&self->changed, &self->mutex);
    else
      read_batch (self);

  self->lent = g_ptr_array_steal_index (self->ready, 0);

  /* Waiting until half are gone saves most wake-ups. */
  if (self->depth > 0 && !self->at_end && !self->is_scheduled &&
      self->ready->len <= self->depth / 2)
    schedule_worker (self);

  return self->lent;
}
