#include "views/timeline/rows/row-tree-private.h"

#define NAME_CHUNK_SIZE 65536
#define PINNED_NAME_CHUNK_SIZE 1024

static guint changed_signal, laid_out_signal;

G_DEFINE_FINAL_TYPE (TlRowTree, tl_row_tree, G_TYPE_OBJECT)

static void
tl_row_tree_finalize (GObject *object)
{
  TlRowTree *self = TL_ROW_TREE (object);

  g_array_unref (self->rows);
  g_array_unref (self->links);
  g_array_unref (self->order);
  g_array_unref (self->lines);
  g_array_unref (self->offsets);
  g_string_chunk_free (self->names);
  g_array_unref (self->pinned);
  g_array_unref (self->pinned_offsets);
  g_string_chunk_free (self->pinned_names);
  g_hash_table_unref (self->choices);
  g_ptr_array_unref (self->named);
  g_strfreev (self->needles);
  g_hash_table_unref (self->search_folds);
  G_OBJECT_CLASS (tl_row_tree_parent_class)->finalize (object);
}

static guint
add_signal (const char *name)
{
  return g_signal_new (name, TL_TYPE_ROW_TREE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       0);
}

static void
tl_row_tree_class_init (TlRowTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_row_tree_finalize;
  changed_signal = add_signal ("changed");
  laid_out_signal = add_signal ("laid-out");
  add_signal ("chosen");
}

static void
tl_row_tree_init (TlRowTree *self)
{
  self->rows = g_array_new (FALSE, TRUE, sizeof (TlRow));
  self->links = g_array_new (FALSE, TRUE, sizeof (TlRowLinks));
  self->order = g_array_new (FALSE, FALSE, sizeof (TlRowNode));
  self->lines = g_array_new (FALSE, FALSE, sizeof (TlRowNode));
  self->offsets = g_array_new (FALSE, TRUE, sizeof (guint));
  self->names = g_string_chunk_new (NAME_CHUNK_SIZE);
  self->pinned = g_array_new (FALSE, FALSE, sizeof (TlRow));
  self->pinned_offsets = g_array_new (FALSE, TRUE, sizeof (guint));
  self->pinned_names = g_string_chunk_new (PINNED_NAME_CHUNK_SIZE);
  self->choices = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL,
                                         (GDestroyNotify) tl_row_choice_free);
  self->named = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_row_choice_free);
  self->search_folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  tl_row_tree_clear (self);
}

TlRowTree *
tl_row_tree_new (void)
{
  return g_object_new (TL_TYPE_ROW_TREE, NULL);
}

/* Making it */

void
tl_row_tree_clear (TlRowTree *self)
{
  g_array_set_size (self->rows, 1);
  g_array_set_size (self->links, 1);
  g_array_set_size (self->order, 0);
  g_array_set_size (self->lines, 0);
  g_array_set_size (self->offsets, 1);
  g_array_set_size (self->pinned, 0);
  g_array_set_size (self->pinned_offsets, 1);
  g_string_chunk_clear (self->names);
  *LINKS (TL_ROW_ROOT) = (TlRowLinks){ .line = TL_ROW_INDEX_NONE };
}

TlRowNode
tl_row_tree_add (TlRowTree *self, TlRowNode parent, const TlRow *row)
{
  TlRowNode node = self->rows->len;
  TlRowLinks links = { .parent = parent,
                       .line = TL_ROW_INDEX_NONE,
                       .flags = row->flags,
                       .size = row->size ? row->size : TL_ROW_SIZE_USUAL };

  g_array_append_vals (self->rows, row, 1);
  g_array_append_val (self->links, links);
  ROW (node)->name = g_string_chunk_insert (self->names, row->name ? row->name : "");
  ROW (node)->note = row->note ? g_string_chunk_insert (self->names, row->note) : NULL;
  ROW (node)->node = node;
  return node;
}

void
tl_row_tree_set_parent (TlRowTree *self, TlRowNode node, TlRowNode parent)
{
  LINKS (node)->parent = parent;
}

void
tl_row_tree_set_dresser (TlRowTree *self, TlRowDressFunc dress, gpointer data)
{
  self->dress = dress;
  self->dress_data = data;
}

/* Without recursion, since a chain of forks can be as long as the trace. */
static void
order_nodes (TlRowTree *self)
{
  for (TlRowNode node = TL_ROW_ROOT; (node = tl_row_tree_walk (self, TL_ROW_ROOT, node, TRUE));)
    g_array_append_val (self->order, node);
}

/* A damaged trace can make a row its own ancestor. Such a row goes to the top level. */
static void
break_cycles (TlRowTree *self)
{
  g_autofree TlRowNode *reached_from = g_new0 (TlRowNode, self->links->len);

  for (TlRowNode start = 1; start < self->links->len; start++)
    {
      TlRowNode node = start;

      for (; node != TL_ROW_ROOT && reached_from[node] == 0; node = LINKS (node)->parent)
        reached_from[node] = start;
      if (reached_from[node] == start)
        LINKS (node)->parent = TL_ROW_ROOT;
    }
}

static guint
get_rank (TlRowTree *self, TlRowNode node)
{
  const TlRowChoice *choice = tl_row_tree_get_choice (self, ROW (node)->key);

  return choice ? choice->rank : 0;
}

static int
compare_ranks_descending (gconstpointer a, gconstpointer b, gpointer self)
{
  guint first = get_rank (self, *(const TlRowNode *) a);
  guint second = get_rank (self, *(const TlRowNode *) b);

  return (first < second) - (first > second);
}

static void
prepend_to_parent (TlRowTree *self, TlRowNode node)
{
  TlRowLinks *parent = LINKS (LINKS (node)->parent);

  LINKS (node)->next_sibling = parent->first_child;
  parent->first_child = node;
}

void
tl_row_tree_arrange (TlRowTree *self)
{
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (TlRowNode));

  for (TlRowNode node = 0; node < self->links->len; node++)
    LINKS (node)->first_child = TL_ROW_ROOT;
  for (TlRowNode node = self->links->len - 1; node > 0; node--)
    if (get_rank (self, node) > 0)
      g_array_append_val (ranked, node);
    else
      prepend_to_parent (self, node);

  g_array_sort_with_data (ranked, compare_ranks_descending, self);
  for (guint i = 0; i < ranked->len; i++)
    prepend_to_parent (self, g_array_index (ranked, TlRowNode, i));

  g_array_set_size (self->order, 0);
  order_nodes (self);
  tl_row_tree_apply_search (self);
  tl_row_tree_lay_out (self);
}

void
tl_row_tree_commit (TlRowTree *self)
{
  break_cycles (self);
  tl_row_tree_place_named_choices (self);
  tl_row_tree_arrange (self);
}

/* Laying it out */

static gboolean
is_left_folded (TlRowTree *self, TlRowNode node)
{
  const TlRowChoice *choice = tl_row_tree_get_choice (self, ROW (node)->key);

  if (LINKS (node)->has_match_below)
    return g_hash_table_contains (self->search_folds, &ROW (node)->key);
  if (choice != NULL && choice->fold != TL_FOLD_UNSET)
    return choice->fold == TL_FOLD_CLOSED;
  if (LINKS (node)->flags & TL_ROW_HAS_MORE)
    return TRUE;
  if (self->fold_of_all != TL_FOLD_UNSET)
    return self->fold_of_all == TL_FOLD_CLOSED;
  return (LINKS (node)->flags & TL_ROW_STARTS_FOLDED) != 0;
}

static void
make_foldable (TlRowTree *self, TlRowNode node)
{
  if (!(LINKS (node)->flags & TL_ROW_CAN_FOLD))
    LINKS (node)->flags |= TL_ROW_CAN_FOLD | (is_left_folded (self, node) ? TL_ROW_IS_FOLDED : 0);
}

static void
append_size (TlRowTree *self, GArray *offsets, const guint64 *key, guint size)
{
  const TlRowChoice *choice =
      g_hash_table_size (self->choices) > 0 ? g_hash_table_lookup (self->choices, key) : NULL;
  guint end = g_array_index (offsets, guint, offsets->len - 1) +
              (choice && choice->size ? choice->size : size);

  g_array_append_val (offsets, end);
}

static gboolean
is_listed (const TlRowLinks *links)
{
  return (links->is_match || links->has_match_below) && !(links->flags & TL_ROW_IS_HIDDEN);
}

static void
add_line (TlRowTree *self, TlRowNode node)
{
  TlRowLinks *links = LINKS (node);
  TlRowLinks *parent = LINKS (links->parent);
  gboolean escapes = links->flags & TL_ROW_ESCAPES_FOLD;

  /* Even for a row that is not listed, since it may be pinned. */
  if (links->flags & TL_ROW_HAS_MORE)
    {
      make_foldable (self, node);
      self->lacks_children |= !(links->flags & (TL_ROW_IS_FOLDED | TL_ROW_IS_FILLED));
    }
  if (links->flags & TL_ROW_IS_PART && !escapes && !is_listed (parent))
    make_foldable (self, links->parent);

  links->shown_parent = is_listed (parent) ? links->parent : parent->shown_parent;
  if (!is_listed (links))
    return;

  TlRowLinks *above = LINKS (links->shown_parent);
  gboolean is_top = links->shown_parent == TL_ROW_ROOT;

  if (!is_top && !escapes)
    make_foldable (self, links->shown_parent);
  links->depth = is_top ? 0 : above->depth + 1;
  links->is_covered =
      !is_top && (above->is_covered || (above->flags & TL_ROW_IS_FOLDED && !escapes));
  if (links->is_covered)
    return;

  links->line = self->lines->len;
  g_array_append_val (self->lines, node);
  append_size (self, self->offsets, &ROW (node)->key, links->size);
}

void
tl_row_tree_lay_out (TlRowTree *self)
{
  for (TlRowNode node = 0; node < self->links->len; node++)
    {
      LINKS (node)->line = TL_ROW_INDEX_NONE;
      LINKS (node)->flags &= ~(TL_ROW_CAN_FOLD | TL_ROW_IS_FOLDED);
    }
  g_array_set_size (self->lines, 0);
  g_array_set_size (self->offsets, 1);
  self->lacks_children = FALSE;
  for (guint i = 0; i < self->order->len; i++)
    add_line (self, ORDER (i));
  g_signal_emit (self, laid_out_signal, 0);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
tl_row_tree_lacks_children (TlRowTree *self)
{
  return self->lacks_children;
}

void
tl_row_tree_set_pinned (TlRowTree *self, GArray *rows)
{
  if (rows->len == 0 && self->pinned->len == 0)
    return;

  for (guint i = 0; i < self->pinned->len; i++)
    LINKS (g_array_index (self->pinned, TlRow, i).node)->flags &= ~TL_ROW_IS_PINNED;
  g_array_set_size (self->pinned, 0);
  g_array_set_size (self->pinned_offsets, 1);
  g_string_chunk_clear (self->pinned_names);

  for (guint i = 0; i < rows->len; i++)
    {
      TlRow row = g_array_index (rows, TlRow, i);

      row.name = g_string_chunk_insert (self->pinned_names, row.name);
      if (row.node != TL_ROW_ROOT)
        LINKS (row.node)->flags |= row.flags & TL_ROW_IS_PINNED;
      append_size (self, self->pinned_offsets, &row.key, row.size ? row.size : TL_ROW_SIZE_USUAL);
      g_array_append_val (self->pinned, row);
    }
  g_signal_emit (self, changed_signal, 0);
}

/* Nodes */

guint
tl_row_tree_get_n_nodes (TlRowTree *self)
{
  return self->rows->len - 1;
}

TlRowNode
tl_row_tree_find_node (TlRowTree *self, guint64 key)
{
  for (TlRowNode node = 1; node < self->rows->len; node++)
    if (ROW (node)->key == key)
      return node;
  return TL_ROW_ROOT;
}

TlRow
tl_row_tree_get_row (TlRowTree *self, TlRowNode node)
{
  TlRow row = *ROW (node);

  row.depth = LINKS (node)->depth;
  row.flags = LINKS (node)->flags;
  return row;
}

TlRowNode
tl_row_tree_get_parent (TlRowTree *self, TlRowNode node)
{
  return LINKS (node)->parent;
}

TlRowNode
tl_row_tree_walk (TlRowTree *self, TlRowNode top, TlRowNode node, gboolean descends)
{
  TlRowNode next = descends ? LINKS (node)->first_child : TL_ROW_ROOT;

  for (; next == TL_ROW_ROOT && node != top; node = LINKS (node)->parent)
    next = LINKS (node)->next_sibling;
  return next;
}

/* The rows that are shown */

int
tl_row_tree_get_count (TlRowTree *self)
{
  return self->pinned->len + self->lines->len;
}

int
tl_row_tree_get_n_pinned (TlRowTree *self)
{
  return self->pinned->len;
}

TlRowNode
tl_row_tree_get_node (TlRowTree *self, int index)
{
  if ((guint) index < self->pinned->len)
    return g_array_index (self->pinned, TlRow, index).node;
  return g_array_index (self->lines, TlRowNode, index - self->pinned->len);
}

TlRow
tl_row_tree_get (TlRowTree *self, int index)
{
  TlRow row = (guint) index < self->pinned->len
                  ? g_array_index (self->pinned, TlRow, index)
                  : tl_row_tree_get_row (self, tl_row_tree_get_node (self, index));

  if (self->dress != NULL)
    self->dress (&row, self->dress_data);
  return row;
}

guint
tl_row_tree_get_offset (TlRowTree *self, int index)
{
  guint n_pinned = MIN ((guint) index, self->pinned->len);

  return g_array_index (self->pinned_offsets, guint, n_pinned) +
         g_array_index (self->offsets, guint, index - n_pinned);
}

int
tl_row_tree_get_unpinned_index (TlRowTree *self, TlRowNode node)
{
  if (node >= self->links->len || LINKS (node)->line == TL_ROW_INDEX_NONE)
    return TL_ROW_INDEX_NONE;
  return self->pinned->len + LINKS (node)->line;
}

int
tl_row_tree_get_index (TlRowTree *self, TlRowNode node)
{
  for (guint i = 0; node != TL_ROW_ROOT && i < self->pinned->len; i++)
    if (g_array_index (self->pinned, TlRow, i).node == node)
      return i;
  return tl_row_tree_get_unpinned_index (self, node);
}

int
tl_row_tree_find (TlRowTree *self, guint64 key)
{
  for (guint i = 0; i < self->pinned->len; i++)
    if (g_array_index (self->pinned, TlRow, i).key == key)
      return i;
  return tl_row_tree_get_unpinned_index (self, tl_row_tree_find_node (self, key));
}
