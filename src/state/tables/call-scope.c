#include "state/tables/call-scope.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/tracker/tracker.h"
#include "state/analyses/timelines/names.h"

TlCallScope *
tl_call_scope_new (TlModel *model, TlRange range, TlCallFilter *filter)
{
  TlCallScope self = { g_object_ref (model), { range, filter } };

  return g_atomic_rc_box_dup (sizeof self, &self);
}

TlCallScope *
tl_call_scope_ref (TlCallScope *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_scope (gpointer data)
{
  TlCallScope *self = data;

  g_clear_pointer (&self->profile, tl_call_profile_unref);
  g_clear_pointer (&self->base, tl_call_scope_unref);
  tl_call_filter_unref (self->query.filter);
  g_object_unref (self->model);
}

void
tl_call_scope_unref (TlCallScope *self)
{
  g_atomic_rc_box_release_full (self, clear_scope);
}

gboolean
tl_call_scope_read (TlCallScope *self, GCancellable *cancellable, GError **error)
{
  if (self->profile == NULL)
    self->profile = tl_call_profile_new (self->model, &self->query, cancellable, error);
  return self->profile != NULL &&
         (self->base == NULL || tl_call_scope_read (self->base, cancellable, error));
}

const char *
tl_call_scope_explain_empty (const TlCallScope *self)
{
  TlTraceset *traceset = tl_model_get_traceset (self->model);
  gboolean has_range = self->query.range.begin > TL_TIME_MIN || self->query.range.end < TL_TIME_MAX;

  if (tl_calls_are_partly_hidden (self->model))
    return "no call that the trace’s gaps leave is within the range and passes the filters";
  if (tl_traceset_has_calls (traceset) &&
      (has_range || !tl_call_filter_is_empty (self->query.filter, traceset)))
    return "no call is within the range and passes the filters";
  return "no function calls: record them with uftrace, or build with -finstrument-functions and "
         "use “tracelight-cli record --preset functions”";
}

gboolean
tl_model_has_calls (TlModel *model)
{
  return tl_calls_get_n_functions (model) > 0 || tl_calls_are_partly_hidden (model);
}

char *
tl_call_tree_dup_group_name (TlCallTree *tree, TlCallNodeId group)
{
  TlCallProfile *profile = tree->profile;
  const TlCallNode *node = tl_call_tree_get_node (tree, group);
  const TlTask *task = tl_call_catalog_get_task (profile->catalog, node->task);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (profile->model);
  g_autofree char *name =
      tl_thread_name_format (node->name, tl_call_tree_get_group_number (tree, group));

  return tl_catalog_dup_name_in_trace (catalog, name, task->trace);
}
