/* The tracks and the finished spans of one source. The spans are in pages, in the order of their
 * ends. */
#pragma once

#include "state/analyses/spans/spans.h"
#include "state/model/replay.h"
#include "state/store/history/long-block.h"

typedef struct
{
  TlRange ends;    /* When its spans end. */
  TlTime earliest; /* The first time that any of them begins or ends. */
  TlLongBlock bytes;
} TlSpanPage;

typedef struct
{
  const TlSpanSource *source;
  TlModel *model;
  TlBlockFile *blocks; /* The model's, if the source is eager. */
  TlKeeper *keeper;
  gpointer data; /* The source's own. */
  TlStringTable *strings;
  TlRecordTable tracks;
  GArray *pages;

  TlSpanPage last_page; /* The one being written. Its bytes are in @last_bytes. */
  GByteArray *last_bytes;

  /* For reading on demand. */
  GMutex mutex;
  TlCacheEntry *entry;
  TlReplay *replay; /* Where the last reading stopped. Its matcher has the open spans. */
  TlModelLock *model_lock;
} TlSpanStore;

/* Spans come in the order that they end. */
void tl_span_store_add (TlSpanStore *self, const TlSpan *span);
void tl_span_store_end_page (TlSpanStore *self);

/* spans.c: locks the store of @source, once it has all the spans that the model has loaded.
 * Returns: NULL if cancelled. */
TlSpanStore *tl_span_store_lock (TlModel *model, const TlSpanSource *source,
                                 GCancellable *cancellable, GError **error);
void tl_span_store_unlock (TlSpanStore *self);

/* matcher.c: adds the hooks that fill @store. @context owns what they need. */
void tl_span_store_subscribe (TlSpanStore *store, TlTracesetContext *context, TlKernelState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanStore, tl_span_store_unlock)
