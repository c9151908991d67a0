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
  TlRecordKey key; /* A span's type. */
  guint32 kind;    /* The first that had it, plus 1. */
  gboolean is_shared;
} TlSpanLabel;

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
  TlRecordTable labels; /* In a source that has kinds: which of them have each label. */

  TlSpanPage last_page; /* The one being written. Its bytes are in @last_bytes. */
  GByteArray *last_bytes;

  /* For reading on demand. */
  GMutex mutex;
  TlCacheEntry *entry;
  TlReplay *replay; /* Where the last reading stopped. Its matcher has the open spans. */
  struct _TlSpanMatcher *matcher; /* The replay's. */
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

/* matcher.c: gives up the spans that are still open at the trace's @end. */
void tl_span_store_finish (TlSpanStore *store, TlTime end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanStore, tl_span_store_unlock)
