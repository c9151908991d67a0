#include "views/timeline/rows/row-tree.h"

#define NAME_CHUNK_SIZE 65536

/* The links are apart from the rows, so that a walk over 100,000 of them stays in the cache. */
typedef struct
{
  TlRowNode parent;
  TlRowNode first_child;
  TlRowNode next_sibling;
  TlRowNode shown_parent; /* The nearest ancestor that has a line. */
  int index;
  guint depth;
  guint8 flags; /* TlRowFlags */
  guint8 is_match : 1;
  guint8 is_kept : 1;    /* It or a descendant matches the search. */
  guint8 is_covered : 1; /* By a fold. */
} Links;

typedef struct
{
  TlRowNode node;
  guint depth;
} Line;

struct _TlRowTree
{
  GObject parent_instance;

  GArray *rows;  /* TlRow, by node. */
  GArray *links; /* Links, by node. */
  GArray *order; /* TlRowNode: each before its children. */
  GArray *lines; /* Line: what is shown. */
  GStringChunk *names;
  int n_pinned_lines;

  GHashTable *folds; /* Key → whether the user left it folded. */
  GArray *pins;
  GStrv needles; /* NULL without a search. */
};

#define ROW(node) (&g_array_index (self->rows, TlRow, node))
#define LINKS(node) (&g_array_index (self->links, Links, node))
#define ORDER(i) (g_array_index (self->order, TlRowNode, i))

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlRowTree, tl_row_tree, G_TYPE_OBJECT)

static void
tl_row_tree_finalize (GObject *object)
{
  TlRowTree *self = TL_ROW_TREE (object);

  g_array_unref (self->rows);
  g_array_unref (self->links);
  g_array_unref (self->order);
  g_array_unref (self->lines);
  g_string_chunk_free (self->names);
  g_hash_table_unref (self->folds);
  g_array_unref (self->pins);
  g_strfreev (self->needles);
  G_OBJECT_CLASS (tl_row_tree_parent_class)->finalize (object);
}

static void
tl_row_tree_class_init (TlRowTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_row_tree_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_ROW_TREE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tl_row_tree_init (TlRowTree *self)
{
  self->rows = g_array_new (FALSE, TRUE, sizeof (TlRow));
  self->links = g_array_new (FALSE, TRUE, sizeof (Links));
  self->order = g_array_new (FALSE, FALSE, sizeof (TlRowNode));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->names = g_string_chunk_new (NAME_CHUNK_SIZE);
  self->folds = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->pins = g_array_new (FALSE, FALSE, sizeof (guint64));
  tl_row_tree_clear (self);
}

TlRowTree *
tl_row_tree_new (void)
{
  return g_object_new (TL_TYPE_ROW_TREE, NULL);
}

void
tl_row_tree_clear (TlRowTree *self)
{
  g_array_set_size (self->rows, 1);
  g_array_set_size (self->links, 1);
  g_array_set_size (self->order, 0);
  g_array_set_size (self->lines, 0);
  g_string_chunk_clear (self->names);
  *LINKS (TL_ROW_ROOT) = (Links){ .index = TL_ROW_INDEX_NONE };
  self->n_pinned_lines = 0;
}

TlRowNode
tl_row_tree_add (TlRowTree *self, TlRowNode parent, const TlRow *row)
{
  TlRowNode node = self->rows->len;
  Links links = { .parent = parent, .flags = row->flags };

  g_array_append_vals (self->rows, row, 1);
  g_array_append_val (self->links, links);
  ROW (node)->name = g_string_chunk_insert (self->names, row->name ? row->name : "");
  return node;
}

void
tl_row_tree_set_parent (TlRowTree *self, TlRowNode node, TlRowNode parent)
{
  LINKS (node)->parent = parent;
}

guint
tl_row_tree_get_n_nodes (TlRowTree *self)
{
  return self->rows->len - 1;
}

int
tl_row_tree_get_index (TlRowTree *self, TlRowNode node)
{
  return node < self->links->len ? LINKS (node)->index : TL_ROW_INDEX_NONE;
}

static TlRowNode
find_node (TlRowTree *self, guint64 key)
{
  for (TlRowNode node = 1; node < self->rows->len; node++)
    if (ROW (node)->key == key)
      return node;
  return TL_ROW_ROOT;
}

/* Without recursion, since a chain of forks can be as long as the trace. */
static void
order_nodes (TlRowTree *self)
{
  TlRowNode node = LINKS (TL_ROW_ROOT)->first_child;

  while (node != TL_ROW_ROOT)
    {
      TlRowNode next = LINKS (node)->first_child;

      g_array_append_val (self->order, node);
      for (; next == TL_ROW_ROOT && node != TL_ROW_ROOT; node = LINKS (node)->parent)
        next = LINKS (node)->next_sibling;
      node = next;
    }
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

static gboolean
number_begins_with (gint64 number, const char *digits)
{
  char *end;
  gint64 wanted = *digits >= '1' && *digits <= '9' ? g_ascii_strtoll (digits, &end, 10) : 0;

  if (wanted == 0 || *end != '\0')
    return FALSE;
  while (number > wanted)
    number /= 10;
  return number == wanted;
}

static gboolean
matches_search (TlRowTree *self, const TlRow *row)
{
  for (char **needle = self->needles; *needle != NULL; needle++)
    if (**needle != '\0' &&
        (strcasestr (row->name, *needle) || number_begins_with (row->number, *needle)))
      return TRUE;
  return FALSE;
}

static void
apply_search (TlRowTree *self)
{
  for (guint i = 0; i < self->order->len; i++)
    {
      Links *links = LINKS (ORDER (i));
      gboolean is_part = links->flags & TL_ROW_IS_PART;

      if (is_part)
        links->flags |= LINKS (links->parent)->flags & TL_ROW_IS_HIDDEN;
      links->is_match = !(links->flags & TL_ROW_IS_HIDDEN) &&
                        (self->needles == NULL || (is_part && LINKS (links->parent)->is_match) ||
                         matches_search (self, ROW (ORDER (i))));
      links->is_kept = links->is_match;
    }
  for (guint i = self->order->len; i-- > 0;)
    LINKS (LINKS (ORDER (i))->parent)->is_kept |= LINKS (ORDER (i))->is_kept;
}

static gboolean
is_left_folded (TlRowTree *self, TlRowNode node)
{
  gpointer is_folded;

  if (g_hash_table_lookup_extended (self->folds, &ROW (node)->key, NULL, &is_folded))
    return GPOINTER_TO_INT (is_folded);
  return LINKS (node)->flags & TL_ROW_STARTS_FOLDED;
}

static void
add_line (TlRowTree *self, TlRowNode node, guint depth)
{
  Line line = { node, depth };

  if (LINKS (node)->index == TL_ROW_INDEX_NONE)
    LINKS (node)->index = self->lines->len;
  g_array_append_val (self->lines, line);
}

static void
add_pinned_lines (TlRowTree *self)
{
  for (guint i = 0; i < self->pins->len; i++)
    {
      TlRowNode node = find_node (self, g_array_index (self->pins, guint64, i));

      if (node == TL_ROW_ROOT)
        continue;

      LINKS (node)->flags |= TL_ROW_IS_PINNED;
      add_line (self, node, 0);
      for (TlRowNode child = LINKS (node)->first_child; child; child = LINKS (child)->next_sibling)
        if (LINKS (child)->flags & TL_ROW_IS_PART && ROW (child)->style != NULL)
          add_line (self, child, 1);
    }
  self->n_pinned_lines = self->lines->len;
}

static gboolean
is_listed (const Links *links)
{
  return links->is_kept && !(links->flags & TL_ROW_IS_HIDDEN);
}

static void
add_tree_line (TlRowTree *self, TlRowNode node)
{
  Links *links = LINKS (node);
  Links *parent = LINKS (links->parent);

  links->shown_parent = is_listed (parent) ? links->parent : parent->shown_parent;
  if (!is_listed (links))
    return;

  Links *above = LINKS (links->shown_parent);
  gboolean is_top = links->shown_parent == TL_ROW_ROOT;

  if (!is_top && !(above->flags & TL_ROW_CAN_FOLD))
    {
      above->flags |= TL_ROW_CAN_FOLD;
      if (is_left_folded (self, links->shown_parent))
        above->flags |= TL_ROW_IS_FOLDED;
    }
  links->depth = is_top ? 0 : above->depth + 1;
  links->is_covered = above->is_covered || above->flags & TL_ROW_IS_FOLDED;
  if (!links->is_covered)
    add_line (self, node, links->depth);
}

static void
lay_out (TlRowTree *self)
{
  for (TlRowNode node = 1; node < self->links->len; node++)
    {
      LINKS (node)->index = TL_ROW_INDEX_NONE;
      LINKS (node)->flags &= ~(TL_ROW_CAN_FOLD | TL_ROW_IS_FOLDED | TL_ROW_IS_PINNED);
    }
  g_array_set_size (self->lines, 0);
  add_pinned_lines (self);
  for (guint i = 0; i < self->order->len; i++)
    add_tree_line (self, ORDER (i));
  g_signal_emit (self, changed_signal, 0);
}

void
tl_row_tree_commit (TlRowTree *self)
{
  break_cycles (self);
  for (TlRowNode node = self->links->len - 1; node > 0; node--)
    {
      Links *parent = LINKS (LINKS (node)->parent);

      LINKS (node)->next_sibling = parent->first_child;
      parent->first_child = node;
    }
  order_nodes (self);
  apply_search (self);
  lay_out (self);
}

static void
remember_fold (TlRowTree *self, guint64 key, gboolean is_folded)
{
  g_hash_table_insert (self->folds, g_memdup2 (&key, sizeof key), GINT_TO_POINTER (is_folded));
}

/* Opens the folds above the matches, or the search would seem to find nothing. */
static void
expose_matches (TlRowTree *self)
{
  for (guint i = 0; i < self->order->len; i++)
    {
      Links *links = LINKS (ORDER (i));

      if (links->is_kept && !links->is_match && is_left_folded (self, ORDER (i)))
        remember_fold (self, ROW (ORDER (i))->key, FALSE);
    }
}

void
tl_row_tree_search (TlRowTree *self, const char *text)
{
  g_clear_pointer (&self->needles, g_strfreev);
  if (text[strspn (text, ", ")] != '\0')
    {
      self->needles = g_strsplit (text, ",", -1);
      for (char **needle = self->needles; *needle != NULL; needle++)
        g_strstrip (*needle);
    }
  apply_search (self);
  if (self->needles != NULL)
    expose_matches (self);
  lay_out (self);
}

void
tl_row_tree_fold_all (TlRowTree *self, gboolean is_folded)
{
  for (TlRowNode node = 1; node < self->links->len; node++)
    if (LINKS (node)->first_child != TL_ROW_ROOT)
      remember_fold (self, ROW (node)->key, is_folded);
  lay_out (self);
}

void
tl_row_tree_expose (TlRowTree *self, guint64 key)
{
  TlRowNode node = find_node (self, key);

  if (!LINKS (node)->is_covered)
    return;
  while ((node = LINKS (node)->parent) != TL_ROW_ROOT)
    remember_fold (self, ROW (node)->key, FALSE);
  lay_out (self);
}

void
tl_row_tree_set_pinned (TlRowTree *self, guint64 key, gboolean is_pinned)
{
  for (guint i = self->pins->len; i-- > 0;)
    if (g_array_index (self->pins, guint64, i) == key)
      g_array_remove_index (self->pins, i);
  if (is_pinned)
    g_array_append_val (self->pins, key);
  lay_out (self);
}

GArray *
tl_row_tree_get_pins (TlRowTree *self)
{
  return self->pins;
}

int
tl_row_tree_get_count (TlRowTree *self)
{
  return self->lines->len;
}

int
tl_row_tree_get_n_pinned (TlRowTree *self)
{
  return self->n_pinned_lines;
}

TlRow
tl_row_tree_get (TlRowTree *self, int index)
{
  Line line = g_array_index (self->lines, Line, index);
  TlRow row = *ROW (line.node);

  row.depth = line.depth;
  row.flags = LINKS (line.node)->flags;
  if (index < self->n_pinned_lines)
    row.flags &= ~(TL_ROW_CAN_FOLD | TL_ROW_IS_FOLDED);
  return row;
}

int
tl_row_tree_find (TlRowTree *self, guint64 key)
{
  return LINKS (find_node (self, key))->index;
}

void
tl_row_tree_set_folded (TlRowTree *self, guint64 key, gboolean is_folded)
{
  remember_fold (self, key, is_folded);
  lay_out (self);
}
