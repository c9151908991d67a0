#include "state/summaries/deferred.h"

#define CHUNK_LENGTH 2048
#define MAX_LENT_CHUNKS 32

static void
take_chunk (gpointer chunk, gpointer data)
{
  const TlDeferred *self = data;

  self->func (chunk, CHUNK_LENGTH, self->data);
  g_async_queue_push (self->empty_chunks, chunk);
}

static void
begin_chunk (TlDeferred *self, guint8 *chunk)
{
  self->chunk = self->next = chunk ? chunk : g_malloc (CHUNK_LENGTH * self->item_size);
  self->end = self->chunk + CHUNK_LENGTH * self->item_size;
}

void
tl_deferred_init (TlDeferred *self, gsize item_size, TlDeferredFunc func, gpointer data)
{
  *self = (TlDeferred){ .item_size = item_size, .func = func, .data = data };
  self->worker = g_thread_pool_new (take_chunk, self, 1, FALSE, NULL);
  self->empty_chunks = g_async_queue_new_full (g_free);
  begin_chunk (self, NULL);
}

void
tl_deferred_clear (TlDeferred *self)
{
  g_thread_pool_free (self->worker, FALSE, TRUE);
  g_async_queue_unref (self->empty_chunks);
  g_free (self->chunk);
}

void
tl_deferred_submit (TlDeferred *self)
{
  g_thread_pool_push (self->worker, self->chunk, NULL);

  guint8 *chunk = ++self->n_lent < MAX_LENT_CHUNKS ? g_async_queue_try_pop (self->empty_chunks)
                                                   : g_async_queue_pop (self->empty_chunks);

  self->n_lent -= chunk != NULL;
  begin_chunk (self, chunk);
}

void
tl_deferred_catch_up (TlDeferred *self)
{
  for (; self->n_lent > 0; self->n_lent--)
    g_free (g_async_queue_pop (self->empty_chunks));

  self->func (self->chunk, (self->next - self->chunk) / self->item_size, self->data);
  self->next = self->chunk;
}
