#include "state/deferred.h"

#include "core/cores.h"

/* Large enough that waking a worker costs little, and small enough to stay in a core's cache. */
#define CHUNK_BYTES ((gsize) 192 * 1024)

/* Past this, appending waits for the worker. */
#define MAX_LENT_CHUNKS 32

typedef struct _TlDeferredChunk
{
  gsize n_items;
  guint8 items[CHUNK_BYTES];
} Chunk;

/* It ends when it is lent the TlDeferred itself. */
static gpointer
take_in_worker (gpointer data)
{
  const TlDeferred *self = data;

  for (Chunk *chunk; (chunk = g_async_queue_pop (self->lent)) != data;)
    {
      self->func (chunk->items, chunk->n_items, self->data);
      g_async_queue_push (self->returned, chunk);
    }

  return NULL;
}

static void
begin_chunk (TlDeferred *self, Chunk *chunk)
{
  self->chunk = chunk;
  self->next = chunk->items;
  self->end = chunk->items + CHUNK_BYTES / self->item_size * self->item_size;
}

static void
take_here (TlDeferred *self)
{
  self->func (self->chunk->items, (self->next - self->chunk->items) / self->item_size, self->data);
  begin_chunk (self, self->chunk);
}

/* Collects the chunks that the worker is done with, waiting until it has at most @n_lent. */
static void
collect (TlDeferred *self, guint n_lent)
{
  for (Chunk *chunk; (chunk = self->n_lent > n_lent ? g_async_queue_pop (self->returned)
                                                    : g_async_queue_try_pop (self->returned));
       self->n_lent--)
    g_ptr_array_add (self->spare, chunk);
}

void
tl_deferred_init (TlDeferred *self, TlDeferral deferral, gsize item_size, TlDeferredFunc func,
                  gpointer data)
{
  *self = (TlDeferred){ .item_size = item_size, .func = func, .data = data };
  self->lent = g_async_queue_new ();
  self->returned = g_async_queue_new_full (g_free);
  self->spare = g_ptr_array_new_with_free_func (g_free);
  self->wants_worker = deferral == TL_DEFER_TO_WORKER && tl_count_cores () > 1;
  begin_chunk (self, g_new (Chunk, 1));
}

void
tl_deferred_clear (TlDeferred *self)
{
  if (self->worker != NULL)
    {
      g_async_queue_push (self->lent, self);
      g_thread_join (self->worker);
    }
  g_async_queue_unref (self->lent);
  g_async_queue_unref (self->returned);
  g_ptr_array_unref (self->spare);
  g_free (self->chunk);
}

void
tl_deferred_submit (TlDeferred *self)
{
  if (!self->wants_worker)
    {
      take_here (self);
      return;
    }

  /* Started here, and not from a pool, so that it has the priority of the thread that feeds it. */
  if (self->worker == NULL)
    self->worker = g_thread_new ("deferred", take_in_worker, self);

  self->chunk->n_items = (self->next - self->chunk->items) / self->item_size;
  self->n_lent++;
  g_async_queue_push (self->lent, self->chunk);

  collect (self, MAX_LENT_CHUNKS);
  begin_chunk (self, self->spare->len > 0
                         ? g_ptr_array_steal_index (self->spare, self->spare->len - 1)
                         : g_new (Chunk, 1));
}

void
tl_deferred_catch_up (TlDeferred *self)
{
  collect (self, 0);
  take_here (self);
}
