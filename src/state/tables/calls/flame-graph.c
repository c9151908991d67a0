#include "state/tables/calls/flame-graph.h"

#include "state/analyses/spans/user-spans.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/timelines/catalog.h"

#include <glib/gi18n.h>

static gboolean
has_recorded_stacks (TlModel *model)
{
  return tl_traceset_has_recorded_stacks (tl_model_get_traceset (model));
}

const TlFlameSource tl_flame_sources[] = {
  { N_ ("Function Calls"), tl_model_has_calls },
  { N_ ("Recorded Stacks"), has_recorded_stacks, tl_recorded_stack_profile_new },
  { N_ ("Off-CPU"), tl_model_has_cpus, tl_off_cpu_profile_new },
  { N_ ("Spans"), tl_model_has_user_spans, tl_span_profile_new },
  { NULL },
};

static TlCallTree *
make_tree (TlCallScope *scope, const TlGraphRequest *request, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (TlCallProfile) profile = NULL;

  if (request->source->read != NULL)
    profile = request->source->read (scope->model, scope->query.range, cancellable, error);
  else if (tl_call_scope_read (scope, cancellable, error))
    profile = tl_call_profile_ref (scope->profile);
  if (profile == NULL)
    return NULL;

  g_autoptr (TlCallTree) tree =
      tl_call_tree_new (profile, request->scope->base ? TL_GROUP_ALL : request->grouping);

  return request->is_inverted ? tl_call_tree_new_inverted (tree) : g_steal_pointer (&tree);
}

static int
compare_running_times (gconstpointer a, gconstpointer b, gpointer data)
{
  const TlTime *running_ns = data;
  TlTime first = running_ns[((const TlFlameGroup *) a)->node];
  TlTime second = running_ns[((const TlFlameGroup *) b)->node];

  return (first < second) - (first > second);
}

/* Most threads of a kernel trace sleep nearly throughout, and are as wide as the busy ones. */
static void
put_busiest_first (TlGraph *self)
{
  g_autofree TlTime *running_ns = g_new0 (TlTime, self->tree->nodes->len);

  for (guint i = 0; i < self->flame->groups->len; i++)
    {
      TlCallNodeId group = tl_flame_get_group (self->flame, i)->node;
      g_autoptr (GArray) nodes = tl_call_tree_find_outermost (self->tree, group, TL_STACK_ON_CPU);

      for (guint j = 0; j < nodes->len; j++)
        tl_duration_add (&running_ns[group],
                         tl_call_tree_get_node (self->tree, g_array_index (nodes, TlCallNodeId, j))
                             ->stats.width_ns);
    }
  g_array_sort_with_data (self->flame->groups, compare_running_times, running_ns);
}

TlGraph *
tl_graph_new (const TlGraphRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlGraph) self = g_atomic_rc_box_new0 (TlGraph);

  self->is_of_calls = request->source->read == NULL;
  self->is_inverted = request->is_inverted;
  self->tree = make_tree (request->scope, request, cancellable, error);
  if (self->tree == NULL)
    return NULL;

  if (request->scope->base != NULL)
    {
      self->base = make_tree (request->scope->base, request, cancellable, error);
      if (self->base == NULL)
        return NULL;
      self->counterparts = tl_call_tree_match (self->tree, self->base);
    }

  self->flame = tl_flame_new (self->tree);
  if (!self->is_of_calls)
    put_busiest_first (self);
  for (guint i = 0; i < self->flame->groups->len; i++)
    tl_duration_add (&self->total_ns, tl_flame_get_group (self->flame, i)->width);
  return g_steal_pointer (&self);
}

TlGraph *
tl_graph_ref (TlGraph *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_graph (gpointer data)
{
  TlGraph *self = data;

  g_clear_pointer (&self->counterparts, g_array_unref);
  g_clear_pointer (&self->base, tl_call_tree_unref);
  g_clear_pointer (&self->flame, tl_flame_free);
  g_clear_pointer (&self->tree, tl_call_tree_unref);
}

void
tl_graph_unref (TlGraph *self)
{
  g_atomic_rc_box_release_full (self, clear_graph);
}

TlTime
tl_graph_get_base_width (const TlGraph *self, TlCallNodeId node)
{
  TlCallNodeId counterpart = g_array_index (self->counterparts, TlCallNodeId, node);

  return counterpart ? tl_call_tree_get_node (self->base, counterpart)->stats.width_ns : 0;
}

const char *
tl_graph_get_subject (const TlGraph *self, TlCallNodeId node)
{
  const TlCallNode *subject = tl_call_tree_get_node (self->tree, node);

  while (self->is_inverted && subject->depth > 0)
    subject = tl_call_tree_get_node (self->tree, subject->parent);
  return subject->name;
}
