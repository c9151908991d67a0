#include "state/tables/calls/graph-table.h"

#define ROWS_PER_BATCH 4096
#define EXPANDED_LEVELS 3
/* Where rows can be lazy, only so many levels are listed; of a large tree, only the expanded. */
#define READY_LEVELS 64
#define MAX_READY_NODES 50000
#define MAX_BACKTRACES 200
#define MAX_BACKTRACE_LENGTH 200

/* A node that waits to be listed. */
typedef struct
{
  TlReportRow sorted; /* Its name and figures. */
  TlCallNodeId id;
  TlNesting nesting;
  gboolean has_earlier, has_later;
} Pending;

/* The walk over the tree. It does not recurse, since a tree can be as deep as a trace likes. */
typedef struct
{
  TlCallTree *whole, *tree;
  const char *root; /* Nullable. */
  GArray *sort_keys;
  GArray *stack;            /* Of Pendings, the next on top. */
  TlGraphRow heading;       /* Of the current group. */
  TlStringTable *addresses; /* NULL if they have no column. */
} Walk;

guint64
tl_call_node_get_address (const TlCallNode *self, TlCallTree *tree)
{
  const TlCallCatalog *catalog = tree->profile->catalog;

  return self->depth < 0 ? 0 : tl_call_catalog_get_function (catalog, self->function)->address;
}

TlCallNodeId
tl_graph_row_find_group (const TlGraphRow *heading)
{
  TlCallNodeId id = tl_call_tree_get_node (heading->whole, TL_CALL_ROOT)->first_child;

  for (const TlCallNode *group;; id = group->next_sibling)
    {
      group = tl_call_tree_get_node (heading->whole, id);
      if (group->task == heading->node->task && group->program == heading->node->program)
        return id;
    }
}

/* Columns */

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

static char *
label_function (TlTableCursor *cursor)
{
  const TlGraphRow *row = cursor->row;

  if (row->n_backtraces > MAX_BACKTRACES)
    return g_strdup_printf (_ ("Backtraces: the %d longest of %u"), MAX_BACKTRACES,
                            row->n_backtraces);
  if (row->is_backtrace)
    return row->node ? spell_backtrace (row->whole, row->node) : g_strdup (_ ("Backtraces"));
  return row->depth < 0 ? tl_call_tree_dup_group_name (row->whole, tl_graph_row_find_group (row))
                        : NULL;
}

#define ROW(member) TL_MEMBER (TlGraphRow, member)

/* The words of --columns for the last of the columns. */
static const char *const extra_words[] = { "addr", "width", "entries", NULL };

/* clang-format off */
static const TlTableColumn columns[] = {
  { "group", NULL, TL_COLUMN_INTEGER, "The group's PID or TID", ROW (group_number) },
  { "group_name", NULL, TL_COLUMN_TEXT, "Its program or thread", ROW (group_name) },
  { "depth", NULL, TL_COLUMN_INTEGER, "0 for an outermost call; callees follow their caller",
    ROW (depth) },
  { "function", N_ ("Function"), TL_COLUMN_TEXT, N_ ("The last function of the path"),
    ROW (function.name), .label = label_function, .sample = "a long and deep function name" },
  TL_MEASURES (TL_MEASURE_COLUMN)
  { "address", "Address", TL_COLUMN_TEXT, "With --columns addr", ROW (address_text) },
  { "width_ns", "Width", TL_COLUMN_DURATION,
    N_ ("The total, with the calls that did not return"), ROW (function.stats.width_ns),
    .short_title = N_ ("Total"), .get_whole = tl_function_row_get_whole },
  { "entries", "Entries", TL_COLUMN_INTEGER, N_ ("The calls, with those that did not return"),
    ROW (function.stats.n_entries), .short_title = N_ ("Calls"), .sample = "0,000,000" },
  { NULL },
};
/* clang-format on */

/* Rows */

/* A path is one place in the tree, so recursion takes nothing from its total. */
static TlCallStats
get_path_stats (const TlCallNode *node)
{
  TlCallStats stats = node->stats;

  stats.total_ns = stats.duration.sum;
  stats.total_cpu_ns = stats.cpu.sum;
  return stats;
}

static TlGraphRow
make_row (const Walk *self, const TlCallNode *node, TlNesting nesting)
{
  TlGraphRow row = self->heading;
  TlCallStats stats = get_path_stats (node);

  row.function = (TlFunctionRow){ nesting, node->name, node->stats, .whole = row.function.whole };
  tl_function_row_set_figures (&row.function, &stats);
  row.node = node;
  row.depth = node->depth;
  row.address = tl_call_node_get_address (node, self->whole);
  if (self->addresses != NULL)
    {
      g_autofree char *text = g_strdup_printf ("%#" G_GINT64_MODIFIER "x", row.address);

      row.address_text = tl_string_table_intern (self->addresses, text, -1);
    }
  return row;
}

static TlGraphRow
make_heading (const Walk *self, TlCallNodeId id, TlNesting nesting)
{
  const TlCallNode *group = tl_call_tree_get_node (self->tree, id);
  TlGraphRow row = {
    { nesting, .whole = group->stats.width_ns },    self->whole, group, group->depth,
    tl_call_tree_get_group_number (self->tree, id), group->name
  };

  row.function.figures[TL_MEASURE_TOTAL] = group->stats.duration.sum;
  row.function.figures[TL_MEASURE_CPU] = group->stats.cpu.sum;
  return row;
}

static int
compare_widths (gconstpointer a, gconstpointer b, gpointer tree)
{
  TlTime first = tl_call_tree_get_node (tree, *(const TlCallNodeId *) a)->stats.width_ns;
  TlTime second = tl_call_tree_get_node (tree, *(const TlCallNodeId *) b)->stats.width_ns;

  return (second > first) - (second < first);
}

static void
append_backtraces (const Walk *self, GArray *rows)
{
  g_autoptr (GArray) nodes = tl_call_tree_find_outermost (
      self->whole, tl_graph_row_find_group (&self->heading), self->root);
  TlNesting heading = tl_nesting_below (&self->heading.function.nesting, 0,
                                        TL_TABLE_ROW_HEADING | TL_TABLE_ROW_EXPANDED);

  g_array_append_vals (
      rows, &(TlGraphRow){ { heading }, .is_backtrace = TRUE, .n_backtraces = nodes->len }, 1);
  g_array_sort_with_data (nodes, compare_widths, self->whole);
  for (guint i = 0; i < MIN (nodes->len, MAX_BACKTRACES); i++)
    {
      TlCallNodeId id = g_array_index (nodes, TlCallNodeId, i);
      TlGraphRow row = make_row (self, tl_call_tree_get_node (self->whole, id),
                                 tl_nesting_below (&heading, id, 0));

      row.is_backtrace = TRUE;
      g_array_append_val (rows, row);
    }
}

static TlNesting
nest (const TlCallNode *node, const TlNesting *parent)
{
  if (node->depth < 0)
    return tl_nesting_below (NULL, node->program, TL_TABLE_ROW_HEADING | TL_TABLE_ROW_EXPANDED);
  return tl_nesting_below (parent, g_str_hash (node->name),
                           node->depth < EXPANDED_LEVELS ? TL_TABLE_ROW_EXPANDED : 0);
}

static void
push_children (Walk *self, const Pending *parent)
{
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (Pending));

  for (TlCallNodeId id = tl_call_tree_get_node (self->tree, parent->id)->first_child; id != 0;
       id = tl_call_tree_get_node (self->tree, id)->next_sibling)
    {
      const TlCallNode *node = tl_call_tree_get_node (self->tree, id);
      Pending child = { { node->name, node->function, get_path_stats (node) },
                        id,
                        nest (node, &parent->nesting) };

      g_array_append_val (children, child);
    }

  if (parent->id != TL_CALL_ROOT)
    tl_row_order_sort (&(TlRowOrder){ self->sort_keys }, children);
  for (guint i = children->len; i-- > 0;)
    {
      Pending *child = &g_array_index (children, Pending, i);

      child->has_earlier = i > 0;
      child->has_later = i + 1 < children->len;
      g_array_append_vals (self->stack, child, 1);
    }
}

static gboolean
is_lazy (TlTableCursor *cursor, const TlGraphRow *row)
{
  const Walk *self = cursor->state;
  gboolean is_large = self->tree->nodes->len > MAX_READY_NODES;

  return cursor->expanded != NULL && row->node->first_child != 0 &&
         row->depth >= (is_large ? EXPANDED_LEVELS : READY_LEVELS) &&
         !g_hash_table_contains (cursor->expanded, &row->function.nesting.key);
}

static void
list_next (TlTableCursor *cursor, GArray *rows)
{
  Walk *self = cursor->state;
  Pending next = g_array_index (self->stack, Pending, self->stack->len - 1);
  const TlCallNode *node = tl_call_tree_get_node (self->tree, next.id);
  TlGraphRow row = node->depth < 0 ? self->heading = make_heading (self, next.id, next.nesting)
                                   : make_row (self, node, next.nesting);

  g_array_set_size (self->stack, self->stack->len - 1);
  row.has_earlier = next.has_earlier;
  row.has_later = next.has_later;
  if (is_lazy (cursor, &row))
    row.function.nesting.flags |= TL_TABLE_ROW_LAZY;
  else
    push_children (self, &next);
  g_array_append_val (rows, row);

  gboolean ends_group =
      self->stack->len == 0 ||
      g_array_index (self->stack, Pending, self->stack->len - 1).nesting.depth == 0;

  if (ends_group && self->root != NULL && tl_table_cursor_get_number (cursor, "backtraces"))
    append_backtraces (self, rows);
}

static void
free_walk (gpointer data)
{
  Walk *self = data;

  tl_call_tree_unref (self->tree);
  tl_call_tree_unref (self->whole);
  g_array_unref (self->sort_keys);
  g_array_unref (self->stack);
  g_free (self);
}

static gboolean
start_walk (TlTableCursor *cursor, GError **error)
{
  const char *root = tl_table_cursor_get_text (cursor, "function");
  TlCallTree *whole = tl_table_cursor_read_calls (
      cursor, tl_table_cursor_get_calls (cursor, error),
      tl_table_cursor_get_grouping (cursor, TL_GROUP_BY_PROGRAM), error);

  if (whole == NULL)
    return FALSE;

  Walk walk = { whole, root ? tl_call_tree_new_rooted (whole, root) : tl_call_tree_ref (whole),
                root, tl_measures_parse_sort (cursor, "", NULL),
                g_array_new (FALSE, FALSE, sizeof (Pending)) };

  if (tl_table_cursor_find_column (cursor, "address") >= 0)
    walk.addresses = tl_model_get_strings (cursor->model);
  if (walk.tree->nodes->len == 1 && whole->nodes->len > 1)
    tl_table_cursor_warn (
        cursor, "“%s” is never called; “tracelight-cli report” lists the functions", root);
  push_children (&walk, &(Pending){ .id = TL_CALL_ROOT });
  cursor->state = g_memdup2 (&walk, sizeof walk);
  cursor->free_state = free_walk;
  return TRUE;
}

static GArray *
list_nodes (TlTableCursor *cursor, GError **error)
{
  if (cursor->state == NULL && !start_walk (cursor, error))
    return NULL;

  const Walk *self = cursor->state;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlGraphRow));

  while (self->stack->len > 0 && rows->len < ROWS_PER_BATCH)
    list_next (cursor, rows);
  cursor->has_more = self->stack->len > 0;
  return rows;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) keys = tl_measures_parse_sort (cursor, "", error);

  return keys != NULL &&
         tl_measures_choose_columns (cursor, TL_GRAPH_N_FIXED_COLUMNS, "total", extra_words, error);
}

static const TlTableParameter parameters[] = {
  { "function", TL_PARAMETER_TEXT, "Root the tree at this function, and list its backtraces",
    "NAME" },
  { "group", TL_PARAMETER_CHOICE,
    "A tree for each program (the default), process or thread, or one for all", "WHAT",
    (const char *const[]){ "program", "process", "thread", "all", NULL } },
  { "columns", TL_PARAMETER_TEXT,
    "The columns to show, among which can be addr, width and entries (total)", "LIST",
    .letter = 'f' },
  { "sort", TL_PARAMETER_TEXT, "Sort siblings by these columns or by function, not by first call",
    "LIST", .letter = 's' },
  { "backtraces", TL_PARAMETER_FLAG }, /* As rows, after each group's tree. */
  { NULL },
};

const TlTableDef tl_graph_table = {
  .name = "graph",
  .summary = "Print the call tree, with calls merged by their path",
  .details = "A function that only calls one other has it on the next line, without a branch.\n"
             "\n" TL_MEASURES_HELP,
  .columns = columns,
  .parameters = parameters,
  .is_nested = TRUE,
  .reads_calls = TRUE,
  .check = check,
  .list = list_nodes,
};
