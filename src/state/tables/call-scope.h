/* The function calls that a table or a view is about, and those that it compares them with. */
#pragma once

#include "state/analyses/calls/profile/call-tree.h"

typedef struct _TlCallScope TlCallScope;

/* It is reference-counted, and owns its members. Threads can share it once it has been read. */
struct _TlCallScope
{
  TlModel *model;
  TlCallQuery query;
  TlCallScope *base;      /* NULL unless it compares. */
  TlCallProfile *profile; /* NULL until it has been read. */
};

/* Takes @filter over. */
TlCallScope *tl_call_scope_new (TlModel *model, TlRange range, TlCallFilter *filter);
TlCallScope *tl_call_scope_ref (TlCallScope *self);
void tl_call_scope_unref (TlCallScope *self);

/* Makes its profile and its base's, unless they have them. It blocks. */
gboolean tl_call_scope_read (TlCallScope *self, GCancellable *cancellable, GError **error);

/* Returns: a warning for the user that says why it has no call. */
const char *tl_call_scope_explain_empty (const TlCallScope *self);

gboolean tl_model_has_calls (TlModel *model);

/* The name of a group of @tree, followed by its TID or PID in brackets. */
char *tl_call_tree_dup_group_name (TlCallTree *tree, TlCallNodeId group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallScope, tl_call_scope_unref)
