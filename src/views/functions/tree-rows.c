#include "views/functions/tree-rows.h"

#include "views/calls/describe.h"

#include <glib/gi18n.h>

#define EXPANDED_LEVELS 3
#define READY_LEVELS 64
#define MAX_READY_NODES 50000 /* A larger tree has only its expanded levels ready. */
#define MAX_BACKTRACES 200
#define MAX_BACKTRACE_LENGTH 200

enum
{
  COLUMN_NAME,
  COLUMN_TOTAL,
  COLUMN_SELF,
  COLUMN_CALLS,
  N_COLUMNS,
};

typedef struct
{
  TlCallTree *tree;
  GArray *opened;
  int n_ready_levels;
  TlTime whole;
} Builder;

TlTable *
tl_tree_table_new (TlView *view)
{
  const TlTableColumn columns[N_COLUMNS] = {
    { "function", N_ ("Call Tree"), TL_COLUMN_TEXT,
      .sample = "a rather long and deep function name" },
    *tl_report_table_get_column (TL_MEASURE_TOTAL),
    *tl_report_table_get_column (TL_MEASURE_SELF),
    *tl_report_table_get_column (TL_MEASURE_CALLS),
  };
  TlTable *table = tl_table_new (view, _ ("Call Tree"), columns, N_COLUMNS);

  tl_table_sort (table, COLUMN_TOTAL, GTK_SORT_DESCENDING);
  return table;
}

static TlTableRow *
add_row (TlTableRow *parent, guint64 id, const char *text, const TlCallNode *node)
{
  TlTableRow *row = tl_table_row_add (parent, id);

  row->data = g_memdup2 (&(TlFunctionRow){ node->name, node->stats }, sizeof (TlFunctionRow));
  tl_table_row_set_text (row, COLUMN_NAME, text);
  return row;
}

static void
set_figures (TlTableRow *row, const TlCallStats *stats, TlTime whole)
{
  tl_table_row_set_part (row, COLUMN_TOTAL, stats->width_ns, whole);
  if (stats->self.count > 0 && tl_call_stats_is_whole (stats, &stats->self))
    tl_table_row_set_part (row, COLUMN_SELF, stats->self.sum, whole);
  tl_table_row_set_number (row, COLUMN_CALLS, (gint64) stats->n_entries);
}

static gboolean
is_opened (const Builder *self, const TlTableRow *row)
{
  for (guint i = 0; i < self->opened->len; i++)
    if (g_array_index (self->opened, guint64, i) == row->key)
      return TRUE;
  return FALSE;
}

/* Its recursion goes only as deep as the ready levels and the user's clicks. */
static void
add_callees (const Builder *self, TlTableRow *parent, TlCallNodeId caller)
{
  const TlCallNode *node;

  for (TlCallNodeId id = tl_call_tree_get_node (self->tree, caller)->first_child; id != 0;
       id = node->next_sibling)
    {
      node = tl_call_tree_get_node (self->tree, id);

      TlTableRow *row = add_row (parent, g_str_hash (node->name), node->name, node);

      set_figures (row, &node->stats, self->whole);
      if (node->depth < EXPANDED_LEVELS)
        row->flags |= TL_TABLE_ROW_EXPANDED;
      if (node->depth < self->n_ready_levels || is_opened (self, row))
        add_callees (self, row, id);
      else if (node->first_child != 0)
        row->flags |= TL_TABLE_ROW_LAZY;
    }
}

/* From the function's caller outwards. */
static char *
spell_backtrace (TlCallTree *tree, const TlCallNode *node)
{
  GString *text = g_string_new (NULL);

  for (guint length = 0; node->depth > 0 && length < MAX_BACKTRACE_LENGTH; length++)
    {
      node = tl_call_tree_get_node (tree, node->parent);
      g_string_append_printf (text, "%s← %s", length > 0 ? " " : "", node->name);
    }
  if (node->depth > 0)
    g_string_append (text, " ← …");
  if (text->len == 0)
    g_string_append (text, _ ("No caller"));
  return g_string_free (text, FALSE);
}

static int
compare_widths (gconstpointer a, gconstpointer b, gpointer tree)
{
  TlTime first = tl_call_tree_get_node (tree, *(const TlCallNodeId *) a)->stats.width_ns;
  TlTime second = tl_call_tree_get_node (tree, *(const TlCallNodeId *) b)->stats.width_ns;

  return (second > first) - (second < first);
}

static void
add_backtraces (TlTableRow *parent, TlCallTree *tree, GArray *nodes, TlTime whole)
{
  TlTableRow *heading = tl_table_row_add (parent, 0);
  g_autofree char *title =
      nodes->len > MAX_BACKTRACES
          ? g_strdup_printf (_ ("Backtraces: the %d longest of %u"), MAX_BACKTRACES, nodes->len)
          : g_strdup (_ ("Backtraces"));

  heading->flags = TL_TABLE_ROW_HEADING | TL_TABLE_ROW_EXPANDED;
  tl_table_row_set_text (heading, COLUMN_NAME, title);
  g_array_sort_with_data (nodes, compare_widths, tree);
  for (guint i = 0; i < MIN (nodes->len, MAX_BACKTRACES); i++)
    {
      TlCallNodeId id = g_array_index (nodes, TlCallNodeId, i);
      const TlCallNode *node = tl_call_tree_get_node (tree, id);
      g_autofree char *text = spell_backtrace (tree, node);

      set_figures (add_row (heading, id, text, node), &node->stats, whole);
    }
}

static TlTableRow *
add_group (Builder *self, TlTableRow *root, TlCallNodeId group)
{
  const TlCallNode *node = tl_call_tree_get_node (self->tree, group);
  TlTableRow *row = tl_table_row_add (root, node->program);
  g_autofree char *name = tl_dup_group_name (self->tree, group);

  row->flags = TL_TABLE_ROW_HEADING | TL_TABLE_ROW_EXPANDED;
  tl_table_row_set_text (row, COLUMN_NAME, name);
  self->whole = node->stats.width_ns;
  add_callees (self, row, group);
  return row;
}

static TlCallNodeId
get_first_group (TlCallTree *tree)
{
  return tl_call_tree_get_node (tree, TL_CALL_ROOT)->first_child;
}

static TlCallNodeId
get_next_group (TlCallTree *tree, TlCallNodeId group)
{
  return tl_call_tree_get_node (tree, group)->next_sibling;
}

static TlCallNodeId
find_group (TlCallTree *tree, TlProgramId program)
{
  TlCallNodeId group = get_first_group (tree);

  while (group != 0 && tl_call_tree_get_node (tree, group)->program != program)
    group = get_next_group (tree, group);
  return group;
}

TlTableRow *
tl_tree_rows_new (TlCallTree *tree, const char *root, GArray *opened)
{
  g_autoptr (TlCallTree) shown =
      root ? tl_call_tree_new_rooted (tree, root) : tl_call_tree_ref (tree);
  gboolean is_large = shown->nodes->len > MAX_READY_NODES;
  Builder builder = { shown, opened, is_large ? EXPANDED_LEVELS : READY_LEVELS };
  TlTableRow *rows = tl_table_row_new_root (N_COLUMNS);

  for (TlCallNodeId group = get_first_group (shown); group != 0;
       group = get_next_group (shown, group))
    {
      TlTableRow *row = add_group (&builder, rows, group);

      if (root == NULL)
        continue;

      TlCallNodeId origin = find_group (tree, tl_call_tree_get_node (shown, group)->program);
      g_autoptr (GArray) nodes = tl_call_tree_find_outermost (tree, origin, root);

      add_backtraces (row, tree, nodes, builder.whole);
    }
  return rows;
}
