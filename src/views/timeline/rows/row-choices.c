/* What the user has done to the rows of a TlRowTree, and the names by which that is stored. */
#include "views/timeline/rows/row-tree-private.h"

/* A stored choice has a fold, a size and a rank. One without a key or a name is for all rows. */
#define N_VALUES 3

/* Stable names */

static void
write_name (TlRowTree *self, TlRowNode node, GString *name)
{
  g_string_truncate (name, 0);
  for (;; node = LINKS (node)->parent)
    {
      g_string_prepend (name, ROW (node)->alias ? ROW (node)->alias : ROW (node)->name);
      if (!(LINKS (node)->flags & TL_ROW_IS_PART) || LINKS (node)->parent == TL_ROW_ROOT)
        break;
      g_string_prepend_c (name, '/');
    }
  if (ROW (node)->group != NULL)
    g_string_prepend (g_string_prepend_c (name, '/'), ROW (node)->group);
}

/* A part goes by its owner's number. */
static gint64
get_number (TlRowTree *self, TlRowNode node)
{
  while (LINKS (node)->flags & TL_ROW_IS_PART && LINKS (node)->parent != TL_ROW_ROOT)
    node = LINKS (node)->parent;
  return ROW (node)->number;
}

TlRowRef
tl_row_tree_make_ref (TlRowTree *self, TlRowNode node)
{
  GString *name = g_string_new (NULL);

  if (node != TL_ROW_ROOT)
    write_name (self, node, name);
  return (TlRowRef){ ROW (node)->key, get_number (self, node), g_string_free (name, FALSE) };
}

TlRowNode
tl_row_tree_resolve (TlRowTree *self, const TlRowRef *ref)
{
  if (ref->key != TL_ROW_KEY_NONE)
    return tl_row_tree_find_node (self, ref->key);

  g_autoptr (GString) name = g_string_new (NULL);
  TlRowNode first = TL_ROW_ROOT;

  for (TlRowNode node = 1; node < self->rows->len; node++)
    {
      gboolean has_number = get_number (self, node) == ref->number;

      if (first != TL_ROW_ROOT && !has_number)
        continue;
      write_name (self, node, name);
      if (!g_str_equal (name->str, ref->name))
        continue;
      if (has_number)
        return node;
      first = node;
    }
  return first;
}

/* Choices */

void
tl_row_choice_free (TlRowChoice *self)
{
  tl_row_ref_clear (&self->ref);
  g_free (self);
}

/* @node is TL_ROW_ROOT for a row of another tree. */
static TlRowChoice *
obtain_choice (TlRowTree *self, guint64 key, TlRowNode node)
{
  TlRowChoice *choice = g_hash_table_lookup (self->choices, &key);

  if (choice == NULL)
    {
      choice = g_new0 (TlRowChoice, 1);
      choice->ref = tl_row_tree_make_ref (self, node);
      choice->ref.key = key;
      g_hash_table_insert (self->choices, &choice->ref.key, choice);
    }
  choice->is_derived = FALSE;
  return choice;
}

static void
derive_choice (TlRowTree *self, TlRowNode node, const TlRowChoice *named)
{
  if (tl_row_tree_get_choice (self, ROW (node)->key) != NULL)
    return;

  TlRowChoice *choice = obtain_choice (self, ROW (node)->key, node);

  *choice = (TlRowChoice){ choice->ref, named->fold, named->size, named->rank, TRUE };
}

/* A choice goes to the row with its name and number, or else to all the rows with its name. */
static void
place_among (TlRowTree *self, const TlRowChoice *named, GArray *nodes)
{
  for (guint i = 0; i < nodes->len; i++)
    if (get_number (self, g_array_index (nodes, TlRowNode, i)) == named->ref.number)
      {
        derive_choice (self, g_array_index (nodes, TlRowNode, i), named);
        return;
      }
  for (guint i = 0; i < nodes->len; i++)
    derive_choice (self, g_array_index (nodes, TlRowNode, i), named);
}

void
tl_row_tree_place_named_choices (TlRowTree *self)
{
  if (self->named->len == 0)
    return;

  g_autoptr (GHashTable) namesakes =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GString) name = g_string_new (NULL);
  TlRowChoice **named = (TlRowChoice **) self->named->pdata;

  for (guint i = 0; i < self->named->len; i++)
    g_hash_table_insert (namesakes, named[i]->ref.name,
                         g_array_new (FALSE, FALSE, sizeof (TlRowNode)));
  for (TlRowNode node = 1; node < self->rows->len; node++)
    {
      write_name (self, node, name);

      GArray *nodes = g_hash_table_lookup (namesakes, name->str);

      if (nodes != NULL)
        g_array_append_val (nodes, node);
    }
  for (guint i = 0; i < self->named->len; i++)
    place_among (self, named[i], g_hash_table_lookup (namesakes, named[i]->ref.name));
}

static void
announce (TlRowTree *self, void (*update) (TlRowTree *))
{
  update (self);
  g_signal_emit_by_name (self, "chosen");
}

static void
fold (TlRowTree *self, TlRowNode node, gboolean is_folded)
{
  guint64 key = ROW (node)->key;

  if (!LINKS (node)->has_match_below)
    obtain_choice (self, key, node)->fold = is_folded ? TL_FOLD_CLOSED : TL_FOLD_OPEN;
  else if (is_folded)
    g_hash_table_add (self->search_folds, g_memdup2 (&key, sizeof key));
  else
    g_hash_table_remove (self->search_folds, &key);
}

void
tl_row_tree_set_folded (TlRowTree *self, guint64 key, gboolean is_folded)
{
  TlRowNode node = tl_row_tree_find_node (self, key);

  if (node == TL_ROW_ROOT)
    return;
  fold (self, node, is_folded);
  announce (self, tl_row_tree_lay_out);
}

void
tl_row_tree_fold_all (TlRowTree *self, gboolean is_folded)
{
  self->fold_of_all = is_folded ? TL_FOLD_CLOSED : TL_FOLD_OPEN;
  for (TlRowNode node = 1; node < self->rows->len; node++)
    {
      const TlRowChoice *choice = tl_row_tree_get_choice (self, ROW (node)->key);
      gboolean stays = !is_folded && LINKS (node)->flags & TL_ROW_HAS_MORE;

      if (LINKS (node)->has_match_below || (choice && choice->fold != TL_FOLD_UNSET && !stays))
        fold (self, node, is_folded);
    }
  announce (self, tl_row_tree_lay_out);
}

void
tl_row_tree_expose (TlRowTree *self, guint64 key)
{
  TlRowNode node = tl_row_tree_find_node (self, key);

  if (!LINKS (node)->is_covered)
    return;
  while ((node = LINKS (node)->parent) != TL_ROW_ROOT)
    if (LINKS (node)->flags & TL_ROW_IS_FOLDED)
      fold (self, node, FALSE);
  announce (self, tl_row_tree_lay_out);
}

gboolean
tl_row_tree_was_unfolded (TlRowTree *self, guint64 key)
{
  const TlRowChoice *choice = tl_row_tree_get_choice (self, key);

  return choice != NULL && choice->fold != TL_FOLD_UNSET;
}

void
tl_row_tree_set_size (TlRowTree *self, guint64 key, int size)
{
  obtain_choice (self, key, tl_row_tree_find_node (self, key))->size =
      CLAMP (size, TL_ROW_SIZE_MIN, TL_ROW_SIZE_MAX);
  announce (self, tl_row_tree_lay_out);
}

/* The siblings get ranks as far as the last one that has to. */
void
tl_row_tree_move (TlRowTree *self, TlRowNode node, TlRowNode sibling, gboolean is_after)
{
  g_autoptr (GArray) siblings = g_array_new (FALSE, FALSE, sizeof (TlRowNode));
  guint n_ranked = 0;

  for (TlRowNode child = LINKS (LINKS (node)->parent)->first_child; child != TL_ROW_ROOT;
       child = LINKS (child)->next_sibling)
    {
      const TlRowChoice *choice = tl_row_tree_get_choice (self, ROW (child)->key);

      if (child != node)
        g_array_append_val (siblings, child);
      if (child == sibling)
        g_array_insert_val (siblings, siblings->len - !is_after, node);
      if (child == sibling || (choice != NULL && choice->rank > 0))
        n_ranked = siblings->len;
    }

  for (guint i = 0; i < n_ranked; i++)
    {
      TlRowNode child = g_array_index (siblings, TlRowNode, i);

      obtain_choice (self, ROW (child)->key, child)->rank = i + 1;
    }
  announce (self, tl_row_tree_arrange);
}

void
tl_row_tree_forget_order (TlRowTree *self)
{
  g_autoptr (GList) choices = g_hash_table_get_values (self->choices);

  for (GList *choice = choices; choice != NULL; choice = choice->next)
    ((TlRowChoice *) choice->data)->rank = 0;
  for (guint i = 0; i < self->named->len; i++)
    ((TlRowChoice *) self->named->pdata[i])->rank = 0;
  announce (self, tl_row_tree_arrange);
}

/* The notes */

static void
write_choice (GPtrArray *lines, const TlRowChoice *choice)
{
  g_autofree char *values =
      g_strdup_printf ("%u\t%u\t%u", choice->fold, choice->size, choice->rank);

  if (!choice->is_derived && (choice->fold != TL_FOLD_UNSET || choice->size || choice->rank))
    tl_row_lines_add (lines, &choice->ref, values);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const TlRowChoice *) a)->ref.key, second = ((const TlRowChoice *) b)->ref.key;

  return (first > second) - (first < second);
}

GStrv
tl_row_tree_dup_choices (TlRowTree *self)
{
  GPtrArray *lines = tl_row_lines_new ();
  g_autoptr (GList) choices = g_list_sort (g_hash_table_get_values (self->choices), compare_keys);

  write_choice (lines, &(TlRowChoice){ { .name = (char *) "" }, self->fold_of_all });
  for (GList *choice = choices; choice != NULL; choice = choice->next)
    if (((TlRowChoice *) choice->data)->ref.key != TL_ROW_KEY_NONE)
      write_choice (lines, choice->data);
  for (guint i = 0; i < self->named->len; i++)
    write_choice (lines, self->named->pdata[i]);
  return (GStrv) g_ptr_array_free (lines, FALSE);
}

static guint
read_value (const char *text, guint min, guint max)
{
  guint64 value;

  return g_ascii_string_to_unsigned (text, 10, min, max, &value, NULL) ? value : 0;
}

static void
read_choice (TlRowTree *self, const char *line)
{
  TlRowRef ref;
  g_auto (GStrv) values = tl_row_ref_parse (&ref, line, N_VALUES);

  if (values == NULL)
    return;

  TlRowChoice *choice = g_new (TlRowChoice, 1);

  *choice = (TlRowChoice){ ref, read_value (values[0], TL_FOLD_OPEN, TL_FOLD_CLOSED),
                           read_value (values[1], TL_ROW_SIZE_MIN, TL_ROW_SIZE_MAX),
                           read_value (values[2], 1, G_MAXUINT) };
  if (ref.key != TL_ROW_KEY_NONE)
    g_hash_table_replace (self->choices, &choice->ref.key, choice);
  else if (*ref.name != '\0')
    g_ptr_array_add (self->named, choice);
  else
    {
      if (choice->fold != TL_FOLD_UNSET)
        self->fold_of_all = choice->fold;
      tl_row_choice_free (choice);
    }
}

void
tl_row_tree_set_choices (TlRowTree *self, const char *const *lines)
{
  g_hash_table_remove_all (self->choices);
  g_ptr_array_set_size (self->named, 0);
  self->fold_of_all = TL_FOLD_UNSET;
  for (const char *const *line = tl_row_lines_open (lines); *line != NULL; line++)
    read_choice (self, *line);
  tl_row_tree_commit (self);
}
