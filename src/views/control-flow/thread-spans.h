/* The spans of some threads, from every source. */
#pragma once

#include "state/model/model.h"
#include "views/timeline/rows/lanes.h"

typedef struct _TlThreadSpans TlThreadSpans;

/* Whose spans they are: a thread that a kernel trace shows, or else whoever has the TID. */
static inline guint64
tl_span_owner (TlThreadId thread, guint host, gint64 tid)
{
  return thread != TL_THREAD_NONE ? thread : tl_row_key_derive (host, tid);
}

/* For a TlQuery, whose request is a GHashTable: the set of the owners, as pointers to guint64. */
gpointer tl_thread_spans_new (TlModel *model, gpointer owners, GCancellable *cancellable,
                              GError **error);
void tl_thread_spans_free (TlThreadSpans *self);

/* Whether the user has defined other spans since. */
gboolean tl_thread_spans_are_outdated (TlThreadSpans *self, TlModel *model);

/* Adds the owner's spans as parts of its row, at @node. */
void tl_thread_spans_fill (TlThreadSpans *self, guint64 owner, TlRowTree *tree, TlRowNode node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreadSpans, tl_thread_spans_free)
