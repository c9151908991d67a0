/* The spans of some threads, from every source. */
#pragma once

#include "views/spans/span-lanes.h"

typedef struct _TlThreadSpans TlThreadSpans;

/* For a TlQuery, whose request is a GHashTable: the set of the owners, as pointers to guint64. */
gpointer tl_thread_spans_new (TlModel *model, gpointer owners, GCancellable *cancellable,
                              GError **error);
void tl_thread_spans_free (TlThreadSpans *self);

/* Whether the user has defined other spans since. */
gboolean tl_thread_spans_are_outdated (TlThreadSpans *self, TlModel *model);

/* Returns: (transfer none): those of the user's own events. */
TlSpanLanes *tl_thread_spans_get_user_lanes (TlThreadSpans *self);

/* Adds the owner's spans as parts of its row, at @node. */
void tl_thread_spans_fill (TlThreadSpans *self, guint64 owner, TlRowTree *tree, TlRowNode node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreadSpans, tl_thread_spans_free)
