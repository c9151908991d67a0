/* Passes items from one thread to a function that takes them in order, in chunks, on another. It
 * keeps an analysis's own work off the thread that runs the hooks. */
#pragma once

#include <glib.h>

typedef void (*TlDeferredFunc) (gconstpointer items, gsize n_items, gpointer data);

typedef struct
{
  /*< private >*/
  guint8 *next;
  guint8 *end;
  guint8 *chunk;
  gsize item_size;
  TlDeferredFunc func;
  gpointer data;
  GThreadPool *worker;
  GAsyncQueue *empty_chunks;
  guint n_lent;
} TlDeferred;

void tl_deferred_init (TlDeferred *self, gsize item_size, TlDeferredFunc func, gpointer data);
void tl_deferred_clear (TlDeferred *self);

/* The slow path of tl_deferred_append(). */
void tl_deferred_submit (TlDeferred *self);

/* Returns: room for an item, whose size is the one that was given. */
static inline gpointer
tl_deferred_append (TlDeferred *self, gsize item_size)
{
  if (G_UNLIKELY (self->next == self->end))
    tl_deferred_submit (self);

  self->next += item_size;
  return self->next - item_size;
}

/* Returns once the function has taken every item. Until the next append, its data is the caller's.
 */
void tl_deferred_catch_up (TlDeferred *self);
