#include "state/analyses/calls/profile/flame.h"

/* Fills one row from left to right. */
typedef struct
{
  TlHistory *history;
  TlRowId row;
  TlTime end; /* Of what it has so far. */
} Pen;

static Pen
start_row (TlFlame *self)
{
  return (Pen){ self->history, tl_history_add_row (self->history, TL_ROW_STATES), 0 };
}

static void
skip_to (Pen *pen, TlTime position)
{
  if (position > pen->end)
    tl_history_set (pen->history, pen->row, pen->end, (TlPayload){ .state = TL_FLAME_GAP });
  pen->end = position;
}

static void
add_box (Pen *pen, TlRange box, guint8 state, TlCallNodeId node)
{
  skip_to (pen, box.begin);
  tl_history_set (pen->history, pen->row, box.begin, (TlPayload){ .state = state, .detail = node });
  pen->end = box.end;
}

static TlRowId
end_row (Pen *pen, TlTime width)
{
  skip_to (pen, width);
  tl_history_set (pen->history, pen->row, width, (TlPayload){ .state = TL_STATE_NONE });
  tl_history_retire_row (pen->history, pen->row);
  return pen->row;
}

static int
compare_siblings (gconstpointer a_id, gconstpointer b_id, gpointer tree)
{
  const TlCallNode *a = tl_call_tree_get_node (tree, *(const TlCallNodeId *) a_id);
  const TlCallNode *b = tl_call_tree_get_node (tree, *(const TlCallNodeId *) b_id);

  if (a->stats.width_ns != b->stats.width_ns)
    return a->stats.width_ns < b->stats.width_ns ? -1 : 1;
  return strcmp (a->name, b->name);
}

/* Places the children of @parent, and appends them to @level from left to right. */
static void
place_children (TlFlame *self, TlCallNodeId parent, GArray *level)
{
  guint first = level->len;
  TlTime start = self->starts[parent];

  for (TlCallNodeId id = tl_call_tree_get_node (self->tree, parent)->first_child; id != 0;
       id = tl_call_tree_get_node (self->tree, id)->next_sibling)
    if (tl_call_tree_get_node (self->tree, id)->stats.width_ns > 0)
      g_array_append_val (level, id);

  if (level->len > first + 1)
    g_qsort_with_data (&g_array_index (level, TlCallNodeId, first), level->len - first,
                       sizeof (TlCallNodeId), compare_siblings, self->tree);

  for (guint i = first; i < level->len; i++)
    {
      TlCallNodeId id = g_array_index (level, TlCallNodeId, i);

      self->starts[id] = start;
      start = tl_flame_get_box (self, id).end;
    }
}

static TlRowId
write_level (TlFlame *self, GArray *level, TlTime width)
{
  const TlCallCatalog *catalog = self->tree->profile->catalog;
  Pen pen = start_row (self);

  for (guint i = 0; i < level->len; i++)
    {
      TlCallNodeId id = g_array_index (level, TlCallNodeId, i);
      TlFunctionId function = tl_call_tree_get_node (self->tree, id)->function;

      add_box (&pen, tl_flame_get_box (self, id),
               tl_call_catalog_get_function (catalog, function)->kind, id);
    }
  return end_row (&pen, width);
}

typedef struct
{
  TlTime width;
  guint8 state;
} Status;

static int
compare_statuses (const void *a_data, const void *b_data)
{
  const Status *a = a_data;
  const Status *b = b_data;

  return a->width != b->width ? (a->width > b->width) - (a->width < b->width) : a->state - b->state;
}

static TlRowId
write_statuses (TlFlame *self, GArray *outermost, TlTime width)
{
  Pen pen = start_row (self);

  for (guint i = 0; i < outermost->len; i++)
    {
      TlCallNodeId id = g_array_index (outermost, TlCallNodeId, i);
      const TlCallStats *stats = &tl_call_tree_get_node (self->tree, id)->stats;
      TlRange room = tl_flame_get_box (self, id);
      Status statuses[] = {
        { stats->running_ns, TL_FLAME_RUNNING },
        { stats->syscall_ns, TL_FLAME_SYSCALL },
        { stats->waiting_ns, TL_FLAME_WAITING },
      };

      qsort (statuses, G_N_ELEMENTS (statuses), sizeof (Status), compare_statuses);
      for (gsize j = 0; j < G_N_ELEMENTS (statuses); j++)
        {
          TlRange box = { room.begin,
                          room.begin + MIN (statuses[j].width, tl_range_length (room)) };

          if (!tl_range_is_empty (box))
            add_box (&pen, box, statuses[j].state, id);
          room.begin = box.end;
        }
    }
  return end_row (&pen, width);
}

static void
add_group (TlFlame *self, TlCallNodeId node)
{
  const TlCallStats *stats = &tl_call_tree_get_node (self->tree, node)->stats;
  TlFlameGroup group = { .node = node, .width = stats->width_ns };
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlRowId));
  g_autoptr (GArray) level = g_array_new (FALSE, FALSE, sizeof (TlCallNodeId));

  place_children (self, node, level);
  if (stats->running_ns > 0 || stats->syscall_ns > 0 || stats->waiting_ns > 0)
    group.status_row = write_statuses (self, level, group.width);

  while (level->len > 0)
    {
      TlRowId row = write_level (self, level, group.width);
      guint n_parents = level->len;

      g_array_append_val (rows, row);
      for (guint i = 0; i < n_parents; i++)
        place_children (self, g_array_index (level, TlCallNodeId, i), level);
      g_array_remove_range (level, 0, n_parents);
    }

  group.n_rows = rows->len;
  group.rows = (TlRowId *) (gpointer) g_array_free (rows, FALSE);
  g_array_append_val (self->groups, group);
  self->width = MAX (self->width, group.width);
}

static int
compare_groups (gconstpointer a, gconstpointer b, gpointer tree)
{
  gint64 a_number = tl_call_tree_get_group_number (tree, ((const TlFlameGroup *) a)->node);
  gint64 b_number = tl_call_tree_get_group_number (tree, ((const TlFlameGroup *) b)->node);

  return (a_number > b_number) - (a_number < b_number);
}

TlFlame *
tl_flame_new (TlCallTree *tree)
{
  TlFlame *self = g_new0 (TlFlame, 1);

  self->tree = tl_call_tree_ref (tree);
  self->history = tl_history_new (NULL);
  self->groups = g_array_new (FALSE, FALSE, sizeof (TlFlameGroup));
  self->starts = g_new0 (TlTime, tree->nodes->len);

  for (TlCallNodeId id = tl_call_tree_get_node (tree, TL_CALL_ROOT)->first_child; id != 0;
       id = tl_call_tree_get_node (tree, id)->next_sibling)
    if (tl_call_tree_get_node (tree, id)->stats.width_ns > 0)
      add_group (self, id);

  g_array_sort_with_data (self->groups, compare_groups, tree);
  tl_history_publish (self->history, self->width);
  tl_history_sync (self->history);
  return self;
}

void
tl_flame_free (TlFlame *self)
{
  for (guint i = 0; i < self->groups->len; i++)
    g_free (tl_flame_get_group (self, i)->rows);
  g_array_unref (self->groups);
  g_free (self->starts);
  tl_history_free (self->history);
  tl_call_tree_unref (self->tree);
  g_free (self);
}

const TlFlameGroup *
tl_flame_get_group (TlFlame *self, guint index)
{
  return &g_array_index (self->groups, TlFlameGroup, index);
}

TlRange
tl_flame_get_box (TlFlame *self, TlCallNodeId node)
{
  TlTime width = tl_call_tree_get_node (self->tree, node)->stats.width_ns;

  return (TlRange){ self->starts[node], tl_time_shift (self->starts[node], width) };
}

double
tl_flame_get_share (TlFlame *self, TlNameFunc matches, gpointer data)
{
  g_autoptr (GArray) found = tl_call_tree_find_matches (self->tree, TL_CALL_ROOT, matches, data);
  TlTime whole = tl_call_tree_get_node (self->tree, TL_CALL_ROOT)->stats.width_ns;
  double matched = 0;

  for (guint i = 0; i < found->len; i++)
    matched +=
        tl_call_tree_get_node (self->tree, g_array_index (found, TlCallNodeId, i))->stats.width_ns;
  return whole > 0 ? matched / whole : 0;
}
