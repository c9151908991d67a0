/* The tracks and the finished spans of one source, with a page of spans for each segment. */
#pragma once

#include "state/analyses/spans/spans.h"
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
  gpointer data; /* The source's own. */
  TlRecordTable tracks;
  GArray *pages;

  TlSpanPage last_page; /* The one being written. Its bytes are in @last_bytes. */
  GByteArray *last_bytes;
} TlSpanStore;

void tl_span_store_init (TlSpanStore *self, const TlSpanSource *source);
void tl_span_store_clear (TlSpanStore *self);

/* Spans come in the order that they end. */
void tl_span_store_add (TlSpanStore *self, const TlSpan *span);
void tl_span_store_end_page (TlSpanStore *self, TlBlockFile *blocks);

void tl_span_store_write (TlSpanStore *self, GByteArray *out);
void tl_span_store_read (TlSpanStore *self, TlByteReader *reader);

/* It takes the model's lock. */
void tl_span_store_foreach (TlSpanStore *self, TlModel *model, TlSpanScope scope, TlRange range,
                            TlSpanFunc func, gpointer data);

/* matcher.c: adds the hooks that fill @store. @context owns what they need. */
void tl_span_store_subscribe (TlSpanStore *store, TlTracesetContext *context, TlKernelState *state);
