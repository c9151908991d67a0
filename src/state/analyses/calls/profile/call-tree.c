#include "state/analyses/calls/profile/call-tree.h"

#include "state/analyses/calls/calls-private.h"

#define GROUP_DEPTH (-1)

static TlCallTree *
new_tree (TlCallProfile *profile, TlCallGrouping grouping)
{
  TlCallTree *self = g_atomic_rc_box_new0 (TlCallTree);
  TlCallNode root = { .name = "", .depth = GROUP_DEPTH - 1 };

  self->profile = tl_call_profile_ref (profile);
  self->grouping = grouping;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (TlCallNode));
  g_array_append_val (self->nodes, root);
  tl_record_table_init (&self->children, sizeof (TlRecordKey));
  return self;
}

/* The child of @parent that has @key. If it is new, it is @like without its figures. */
static TlCallNodeId
ensure_child (TlCallTree *self, TlCallNodeId parent, guint64 key, const TlCallNode *like)
{
  TlCallNodeId id = tl_record_table_obtain (&self->children, (TlRecordKey){ key, parent }) + 1;

  if (id < self->nodes->len)
    return id;

  TlCallNode node = {
    .name = like->name,
    .parent = parent,
    .depth = tl_call_tree_get_node (self, parent)->depth + 1,
    .function = like->function,
    .task = like->task,
    .program = like->program,
  };

  g_array_append_val (self->nodes, node);
  return id;
}

static TlCallNodeId
merge_call (TlCallTree *self, TlCallNodeId parent, const TlCallNode *like, const TlCallStats *stats)
{
  TlCallNodeId id = ensure_child (self, parent, (guintptr) like->name, like);

  tl_call_stats_merge (&tl_call_tree_get_node (self, id)->stats, stats);
  return id;
}

/* Links the children, sums the groups, and makes every node wide enough for its children, which a
 * call that ended while tracing was off is not. */
static TlCallTree *
complete (TlCallTree *self)
{
  g_autofree TlTime *children_ns = g_new0 (TlTime, self->nodes->len);

  for (TlCallNodeId id = self->nodes->len - 1; id != TL_CALL_ROOT; id--)
    {
      TlCallNode *node = tl_call_tree_get_node (self, id);
      TlCallNode *parent = tl_call_tree_get_node (self, node->parent);

      node->stats.width_ns = MAX (node->stats.width_ns, children_ns[id]);
      tl_duration_add (&children_ns[node->parent], node->stats.width_ns);
      if (node->depth <= 0)
        tl_call_stats_merge (&parent->stats, &node->stats);
      node->next_sibling = parent->first_child;
      parent->first_child = id;
    }
  return self;
}

static TlCallNodeId
ensure_group (TlCallTree *self, const TlCallPath *path)
{
  const TlCallCatalog *catalog = self->profile->catalog;
  const TlTask *task = tl_call_catalog_get_task (catalog, path->task);
  TlStringTable *strings = tl_model_get_strings (self->profile->model);
  TlCallNode group = { .name = "all", .task = path->task, .program = path->program };
  TlProgramId program = self->grouping == TL_GROUP_BY_PROGRAM ? path->program : task->program;
  TlStringId name = tl_call_catalog_get_program (catalog, program)->name;
  guint64 key = 0;

  if (self->grouping == TL_GROUP_BY_THREAD)
    {
      key = task->id;
      name = task->name != 0 ? task->name : name;
    }
  else if (self->grouping == TL_GROUP_BY_PROCESS)
    key = task->process;
  else if (self->grouping == TL_GROUP_BY_PROGRAM)
    key = program;

  if (self->grouping != TL_GROUP_ALL)
    group.name = tl_string_table_get (strings, name);
  return ensure_child (self, TL_CALL_ROOT, key, &group);
}

/* Returns: (transfer full): for each path, whether it or a path beneath it has any call. */
static guint8 *
find_used_paths (GArray *paths)
{
  guint8 *is_used = g_new0 (guint8, paths->len);

  for (guint i = paths->len; i-- > 0;)
    {
      const TlCallPath *path = &g_array_index (paths, TlCallPath, i);

      is_used[i] |=
          path->stats.n_entries > 0 || path->stats.duration.count > 0 || path->stats.width_ns > 0;
      if (path->parent != TL_PATH_NONE)
        is_used[path->parent] |= is_used[i];
    }
  return is_used;
}

TlCallTree *
tl_call_tree_new (TlCallProfile *profile, TlCallGrouping grouping)
{
  TlCallTree *self = new_tree (profile, grouping);
  GArray *paths = profile->paths;
  g_autofree guint8 *is_used = find_used_paths (paths);
  g_autofree TlCallNodeId *merged = g_new (TlCallNodeId, paths->len);

  for (guint i = 0; i < paths->len; i++)
    {
      if (!is_used[i])
        continue;

      const TlCallPath *path = &g_array_index (paths, TlCallPath, i);
      TlCallNodeId parent =
          path->parent == TL_PATH_NONE ? ensure_group (self, path) : merged[path->parent];
      TlCallNode call = {
        .name = profile->names[path->function],
        .function = path->function,
        .task = path->task,
        .program = path->program,
      };

      merged[i] = merge_call (self, parent, &call, &path->stats);
    }
  return complete (self);
}

TlTime
tl_call_tree_get_own_width (TlCallTree *self, TlCallNodeId id)
{
  TlTime width = tl_call_tree_get_node (self, id)->stats.width_ns;

  for (TlCallNodeId child = tl_call_tree_get_node (self, id)->first_child; child != 0 && width > 0;
       child = tl_call_tree_get_node (self, child)->next_sibling)
    width -= tl_call_tree_get_node (self, child)->stats.width_ns;
  return MAX (width, 0);
}

static void
add_callers (TlCallTree *self, TlCallNodeId group, TlCallTree *tree, TlCallNodeId id)
{
  const TlCallNode *node = tl_call_tree_get_node (tree, id);
  TlCallStats stats = node->stats;
  TlCallNodeId parent = group;

  stats.width_ns = tl_call_tree_get_own_width (tree, id);
  stats.running_ns = stats.syscall_ns = stats.waiting_ns = stats.unknown_ns = 0;

  for (guint n = 0; node->depth >= 0 && n < TL_MAX_INVERTED_DEPTH; n++)
    {
      parent = merge_call (self, parent, node, &stats);
      node = tl_call_tree_get_node (tree, node->parent);
    }

  if (node->depth >= 0)
    {
      TlCallNode rest = *node;

      rest.name = TL_MORE_CALLERS;
      merge_call (self, parent, &rest, &stats);
    }
}

TlCallTree *
tl_call_tree_new_inverted (TlCallTree *tree)
{
  TlCallTree *self = new_tree (tree->profile, tree->grouping);

  for (TlCallNodeId group = tl_call_tree_get_node (tree, TL_CALL_ROOT)->first_child; group != 0;
       group = tl_call_tree_get_node (tree, group)->next_sibling)
    {
      TlCallNodeId copy =
          ensure_child (self, TL_CALL_ROOT, group, tl_call_tree_get_node (tree, group));

      for (TlCallNodeId id = group; (id = tl_call_tree_next (tree, id, group)) != 0;)
        add_callers (self, copy, tree, id);
    }
  return complete (self);
}

TlCallTree *
tl_call_tree_new_rooted (TlCallTree *tree, const char *name)
{
  TlCallTree *self = new_tree (tree->profile, tree->grouping);
  g_autofree TlCallNodeId *merged = g_new0 (TlCallNodeId, tree->nodes->len);
  g_autofree TlCallNodeId *groups = g_new0 (TlCallNodeId, tree->nodes->len);

  for (TlCallNodeId id = 1; id < tree->nodes->len; id++)
    {
      const TlCallNode *node = tl_call_tree_get_node (tree, id);
      TlCallNodeId group = groups[id] = node->depth < 0 ? id : groups[node->parent];
      TlCallNodeId parent = merged[node->parent];

      if (parent == 0 && node->depth >= 0 && g_str_equal (node->name, name))
        parent = ensure_child (self, TL_CALL_ROOT, group, tl_call_tree_get_node (tree, group));
      if (parent != 0)
        merged[id] = merge_call (self, parent, node, &node->stats);
    }
  return complete (self);
}

TlCallTree *
tl_call_tree_ref (TlCallTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_tree (gpointer data)
{
  TlCallTree *self = data;

  tl_record_table_clear (&self->children);
  g_array_unref (self->nodes);
  tl_call_profile_unref (self->profile);
}

void
tl_call_tree_unref (TlCallTree *self)
{
  g_atomic_rc_box_release_full (self, clear_tree);
}

gint64
tl_call_tree_get_group_number (TlCallTree *self, TlCallNodeId group)
{
  const TlTask *task =
      tl_call_catalog_get_task (self->profile->catalog, tl_call_tree_get_node (self, group)->task);

  if (self->grouping == TL_GROUP_ALL)
    return 0;
  return tl_id_or_minus_one (self->grouping == TL_GROUP_BY_THREAD ? task->tid : task->pid);
}

/* As tl_call_tree_next(), but past the node's descendants. */
static TlCallNodeId
skip (TlCallTree *self, TlCallNodeId id, TlCallNodeId top)
{
  for (; id != top; id = tl_call_tree_get_node (self, id)->parent)
    if (tl_call_tree_get_node (self, id)->next_sibling != 0)
      return tl_call_tree_get_node (self, id)->next_sibling;
  return 0;
}

TlCallNodeId
tl_call_tree_next (TlCallTree *self, TlCallNodeId id, TlCallNodeId top)
{
  TlCallNodeId child = tl_call_tree_get_node (self, id)->first_child;

  return child != 0 ? child : skip (self, id, top);
}

GArray *
tl_call_tree_find_matches (TlCallTree *self, TlCallNodeId top, TlNameFunc matches, gpointer data)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (TlCallNodeId));

  for (TlCallNodeId id = tl_call_tree_next (self, top, top); id != 0;)
    if (tl_call_tree_get_node (self, id)->depth >= 0 &&
        matches (tl_call_tree_get_node (self, id)->name, data))
      {
        g_array_append_val (found, id);
        id = skip (self, id, top);
      }
    else
      id = tl_call_tree_next (self, id, top);
  return found;
}

static gboolean
is_name (const char *name, gpointer wanted)
{
  return g_str_equal (name, wanted);
}

GArray *
tl_call_tree_find_outermost (TlCallTree *self, TlCallNodeId top, const char *name)
{
  return tl_call_tree_find_matches (self, top, is_name, (gpointer) name);
}

static TlCallNodeId
find_group (TlCallTree *self, const char *name)
{
  TlCallNodeId group = tl_call_tree_get_node (self, TL_CALL_ROOT)->first_child;

  while (group != 0 && !g_str_equal (tl_call_tree_get_node (self, group)->name, name))
    group = tl_call_tree_get_node (self, group)->next_sibling;
  return group;
}

GArray *
tl_call_tree_match (TlCallTree *self, TlCallTree *base)
{
  /* Each model interns its names apart. */
  g_autoptr (GHashTable) base_names = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *matches = g_array_new (FALSE, TRUE, sizeof (TlCallNodeId));

  for (TlCallNodeId id = 1; id < base->nodes->len; id++)
    if (tl_call_tree_get_node (base, id)->depth >= 0)
      g_hash_table_add (base_names, (gpointer) tl_call_tree_get_node (base, id)->name);

  g_array_set_size (matches, self->nodes->len);
  for (TlCallNodeId id = 1; id < self->nodes->len; id++)
    {
      const TlCallNode *node = tl_call_tree_get_node (self, id);
      TlCallNodeId parent = g_array_index (matches, TlCallNodeId, node->parent);
      guintptr key = (guintptr) g_hash_table_lookup (base_names, node->name);
      TlCallNodeId *match = &g_array_index (matches, TlCallNodeId, id);

      if (node->depth == GROUP_DEPTH)
        *match = find_group (base, node->name);
      else if (parent != 0)
        *match = *tl_record_table_probe (&base->children, (TlRecordKey){ key, parent });
    }
  return matches;
}
