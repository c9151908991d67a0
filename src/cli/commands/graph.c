/* The command that prints the call tree. */
#include "cli/calls/measures.h"
#include "core/text/digits.h"
#include "core/text/text.h"

#define FIGURE_WIDTH 10
#define ADDRESS_WIDTH 12

/* What a level with several branches adds before a name. */
#define BRANCH " +-"
#define MORE_BRANCHES " | "
#define NO_MORE_BRANCHES "   "

static char *function_name;
static char *group_name;
static char *column_list;
static char *sort_list;

typedef struct
{
  TlCallTree *tree;
  GArray *measures;
  TlRowOrder order;
  TlOutput *output;
  GString *out;
  GString *indent;
  TlTableWriter *table; /* NULL for text. */
} Graph;

/* A node that waits to be printed. */
typedef struct
{
  TlReportRow row; /* To sort by. */
  TlCallNodeId id;
  gsize indent_length;
  gboolean has_earlier; /* Siblings. */
  gboolean has_later;
} Pending;

static guint64
get_address (TlCallTree *tree, const TlCallNode *node)
{
  const TlCallCatalog *catalog = tree->profile->catalog;

  return node->depth < 0 ? 0 : tl_call_catalog_get_function (catalog, node->function)->address;
}

/* A path is one place in the tree, so recursion takes nothing from its total. */
static TlCallStats
get_stats (const TlCallNode *node)
{
  TlCallStats stats = node->stats;

  stats.total_ns = stats.duration.sum;
  stats.total_cpu_ns = stats.cpu.sum;
  if (node->depth < 0)
    stats = (TlCallStats){ .total_ns = stats.total_ns, .total_cpu_ns = stats.total_cpu_ns };
  return stats;
}

static void
append_figures (Graph *graph, const TlCallNode *node)
{
  TlCallStats stats = node ? get_stats (node) : (TlCallStats){ 0 };
  guint64 address = node ? get_address (graph->tree, node) : 0;

  for (guint i = 0; i < graph->measures->len; i++)
    {
      int measure = g_array_index (graph->measures, int, i);

      g_string_append (graph->out, "  ");
      /* With a precision of 0, the number 0 is blank. */
      if (measure == TL_COLUMN_ADDRESS)
        g_string_append_printf (graph->out, "%*.0" G_GINT64_MODIFIER "x", ADDRESS_WIDTH, address);
      else if (measure == TL_MEASURE_CALLS)
        g_string_append_printf (graph->out, "%*.0" G_GUINT64_FORMAT, FIGURE_WIDTH,
                                stats.duration.count);
      else if (node != NULL && node->depth >= 0 && !tl_call_stats_has_measure (&stats, measure))
        tl_string_append_call_time (graph->out, 0);
      else
        tl_string_append_call_time (graph->out, tl_call_stats_measure (&stats, measure));
    }
  g_string_append (graph->out, " : ");
}

static void
print_node (Graph *graph, const Pending *pending)
{
  const TlCallNode *node = tl_call_tree_get_node (graph->tree, pending->id);
  gboolean is_branch = pending->has_earlier || pending->has_later;

  g_string_truncate (graph->indent, pending->indent_length);
  if (pending->has_earlier)
    {
      append_figures (graph, NULL);
      g_string_append_printf (graph->out, "%s" MORE_BRANCHES "\n", graph->indent->str);
    }

  append_figures (graph, node);
  g_string_append_printf (graph->out, "%s%s(%" G_GUINT64_FORMAT ") ", graph->indent->str,
                          is_branch ? BRANCH : "", node->depth < 0 ? 1 : node->stats.n_entries);
  tl_text_append_printable (graph->out, node->name, -1);
  g_string_append_c (graph->out, '\n');

  if (is_branch)
    g_string_append (graph->indent, pending->has_later ? MORE_BRANCHES : NO_MORE_BRANCHES);
}

static void
add_row (Graph *graph, TlCallNodeId group, TlCallNodeId id)
{
  const TlCallNode *node = tl_call_tree_get_node (graph->tree, id);
  TlCallStats stats = get_stats (node);

  if (node->depth < 0)
    return;

  tl_table_writer_add_int (graph->table, tl_call_tree_get_group_number (graph->tree, group));
  tl_table_writer_add_text (graph->table, tl_call_tree_get_node (graph->tree, group)->name);
  tl_table_writer_add_int (graph->table, node->depth);
  tl_table_writer_add_text (graph->table, node->name);
  for (guint i = 0; i < graph->measures->len; i++)
    if (g_array_index (graph->measures, int, i) == TL_COLUMN_ADDRESS)
      {
        g_autofree char *address =
            g_strdup_printf ("%#" G_GINT64_MODIFIER "x", get_address (graph->tree, node));

        tl_table_writer_add_text (graph->table, address);
      }
    else if (tl_call_stats_has_measure (&stats, g_array_index (graph->measures, int, i)))
      tl_table_writer_add_int (
          graph->table, tl_call_stats_measure (&stats, g_array_index (graph->measures, int, i)));
    else
      tl_table_writer_add_none (graph->table);
}

/* The last to be printed goes on @stack first. */
static void
push_children (Graph *graph, TlCallNodeId parent, GArray *stack)
{
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (Pending));

  for (TlCallNodeId id = tl_call_tree_get_node (graph->tree, parent)->first_child; id != 0;
       id = tl_call_tree_get_node (graph->tree, id)->next_sibling)
    {
      const TlCallNode *node = tl_call_tree_get_node (graph->tree, id);
      Pending child = { { node->name, node->function, get_stats (node) }, id, graph->indent->len };

      g_array_append_val (children, child);
    }

  tl_row_order_sort (&graph->order, children);
  for (guint i = children->len; i-- > 0;)
    {
      Pending *child = &g_array_index (children, Pending, i);

      child->has_earlier = i > 0;
      child->has_later = i + 1 < children->len;
      g_array_append_vals (stack, child, 1);
    }
}

static void
write_tree (Graph *graph, TlCallNodeId group)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Pending));
  Pending pending = {
    .id = function_name ? tl_call_tree_get_node (graph->tree, group)->first_child : group,
  };

  g_array_append_val (stack, pending);
  while (stack->len > 0 && tl_output_drain (graph->output))
    {
      pending = g_array_index (stack, Pending, stack->len - 1);
      g_array_set_size (stack, stack->len - 1);
      if (graph->table)
        add_row (graph, group, pending.id);
      else
        print_node (graph, &pending);
      push_children (graph, pending.id, stack);
    }
}

static void
print_backtrace (GString *out, TlCallTree *whole, TlCallNodeId id, guint number)
{
  const TlCallNode *node = tl_call_tree_get_node (whole, id);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();

  g_string_append_printf (out, " backtrace #%u: hit %" G_GUINT64_FORMAT ", time ", number,
                          node->stats.n_entries);
  tl_string_append_call_time (out, node->stats.duration.sum);

  for (; node->depth >= 0; node = tl_call_tree_get_node (whole, node->parent))
    g_ptr_array_add (path, (gpointer) node);

  for (guint i = path->len; i-- > 0;)
    {
      node = g_ptr_array_index (path, i);
      g_string_append_printf (out, "\n   [%d] ", node->depth);
      tl_text_append_printable (out, node->name, -1);
      if (get_address (whole, node) != 0)
        g_string_append_printf (out, " (%#" G_GINT64_MODIFIER "x)", get_address (whole, node));
    }
  g_string_append (out, "\n\n");
}

static void
print_backtraces (Graph *graph, TlCallTree *whole, const TlCallNode *group)
{
  TlCallNodeId same = tl_call_tree_get_node (whole, TL_CALL_ROOT)->first_child;

  /* A rooted tree's group is a copy of the whole tree's. */
  while (tl_call_tree_get_node (whole, same)->task != group->task ||
         tl_call_tree_get_node (whole, same)->program != group->program)
    same = tl_call_tree_get_node (whole, same)->next_sibling;

  g_autoptr (GArray) found = tl_call_tree_find_outermost (whole, same, function_name);

  g_string_append (graph->out, "=============== BACKTRACE ===============\n");
  for (guint i = 0; i < found->len && tl_output_drain (graph->output); i++)
    print_backtrace (graph->out, whole, g_array_index (found, TlCallNodeId, found->len - 1 - i), i);
}

static void
print_title (Graph *graph, TlCallNodeId id)
{
  const TlCallNode *group = tl_call_tree_get_node (graph->tree, id);
  TlCallProfile *profile = graph->tree->profile;
  TlCallGrouping grouping = graph->tree->grouping;
  TlStringId session = tl_call_catalog_get_program (profile->catalog, group->program)->session;
  g_autoptr (GString) title = g_string_new (NULL);

  g_string_printf (title, "# Function Call Graph for '%s'",
                   function_name ? function_name : group->name);
  if (grouping == TL_GROUP_BY_PROGRAM && session != 0)
    g_string_append_printf (title, " (session: %s)",
                            tl_string_table_get (tl_model_get_strings (profile->model), session));
  else if (grouping != TL_GROUP_ALL)
    g_string_append_printf (title, " (%s: %" G_GINT64_FORMAT ")",
                            grouping == TL_GROUP_BY_THREAD ? "TID" : "PID",
                            tl_call_tree_get_group_number (graph->tree, id));

  tl_text_append_printable (graph->out, title->str, title->len);
  g_string_append_c (graph->out, '\n');
}

static TlColumn
get_column (int measure)
{
  if (measure == TL_COLUMN_ADDRESS)
    return (TlColumn){ "address", "Address", TL_COLUMN_TEXT };

  const TlTableColumn *column = tl_report_table_get_column (measure);

  return (TlColumn){ column->key, column->title, column->type };
}

static void
print_heading (Graph *graph)
{
  g_string_append (graph->out, "========== FUNCTION CALL GRAPH ==========\n#");
  for (guint i = 0; i < graph->measures->len; i++)
    {
      int measure = g_array_index (graph->measures, int, i);
      g_autofree char *title = g_ascii_strup (get_column (measure).title, -1);
      int width = measure == TL_COLUMN_ADDRESS ? ADDRESS_WIDTH : FIGURE_WIDTH;

      g_string_append_printf (graph->out, " %*.*s", width + (i > 0), width, title);
    }
  g_string_append (graph->out, "   FUNCTION\n");
}

static void
print_groups (Graph *graph, TlCallTree *whole)
{
  for (TlCallNodeId id = tl_call_tree_get_node (graph->tree, TL_CALL_ROOT)->first_child; id != 0;
       id = tl_call_tree_get_node (graph->tree, id)->next_sibling)
    {
      print_title (graph, id);
      if (function_name)
        print_backtraces (graph, whole, tl_call_tree_get_node (graph->tree, id));
      print_heading (graph);
      write_tree (graph, id);
      g_string_append_c (graph->out, '\n');
    }
}

static void
tabulate_groups (Graph *graph, TlCli *cli)
{
  static const TlColumn fixed[] = {
    { "group", NULL, TL_COLUMN_INTEGER },
    { "group_name", NULL, TL_COLUMN_TEXT },
    { "depth", NULL, TL_COLUMN_INTEGER },
    { "function", NULL, TL_COLUMN_TEXT },
  };
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (TlColumn));

  g_array_append_vals (columns, fixed, G_N_ELEMENTS (fixed));
  for (guint i = 0; i < graph->measures->len; i++)
    {
      TlColumn column = get_column (g_array_index (graph->measures, int, i));

      g_array_append_val (columns, column);
    }

  graph->table = tl_cli_new_table (cli, &g_array_index (columns, TlColumn, 0), columns->len);
  for (TlCallNodeId id = tl_call_tree_get_node (graph->tree, TL_CALL_ROOT)->first_child; id != 0;
       id = tl_call_tree_get_node (graph->tree, id)->next_sibling)
    write_tree (graph, id);
  tl_table_writer_finish (graph->table);
}

static gboolean
run_graph (TlCli *cli, GError **error)
{
  TlCallGrouping grouping = TL_GROUP_BY_PROGRAM;
  g_autoptr (GArray) measures = tl_cli_choose_columns (cli, column_list, "total", "addr", error);
  g_autoptr (GArray) keys =
      measures ? tl_cli_choose_measures ("--sort", sort_list ? sort_list : "", "function", error)
               : NULL;

  if (keys == NULL || !tl_cli_choose_grouping (group_name, &grouping, error))
    return FALSE;

  g_autoptr (TlCallTree) whole = tl_cli_read_call_tree (cli, NULL, grouping, error);

  if (whole == NULL)
    return FALSE;

  g_autoptr (TlCallTree) tree =
      function_name ? tl_call_tree_new_rooted (whole, function_name) : tl_call_tree_ref (whole);
  g_autoptr (GString) indent = g_string_new (NULL);
  TlOutput *output = tl_cli_get_output (cli);
  Graph graph = {
    tree,
    measures,
    { keys, FALSE, tl_report_row_get_figure },
    output,
    tl_output_get_buffer (output),
    indent,
  };

  if (tree->nodes->len == 1 && whole->nodes->len > 1)
    tl_cli_warn ("“%s” is never called; “" TL_CLI_PROGRAM " report” lists the functions",
                 function_name);

  if (tl_cli_get_format (cli) == TL_FORMAT_TEXT)
    print_groups (&graph, whole);
  else
    tabulate_groups (&graph, cli);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "function", 0, 0, G_OPTION_ARG_FILENAME, &function_name,
    "Root the tree at this function, and list its backtraces", "NAME" },
  { "group", 0, 0, G_OPTION_ARG_STRING, &group_name,
    "A tree for each program (the default), process or thread, or one for all", "WHAT" },
  { "columns", 'f', 0, G_OPTION_ARG_STRING, &column_list,
    "The columns to show, among which can be addr (total)", "LIST" },
  { "sort", 's', 0, G_OPTION_ARG_STRING, &sort_list,
    "Sort siblings by these columns or by function, not by first call", "LIST" },
  TL_CALL_OPTION_ENTRIES,
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_graph_command = {
  .name = "graph",
  .summary = "Print the call tree, with calls merged by their path",
  .details = "A function that only calls one other has it on the next line, without a branch.\n"
             "\n" TL_MEASURES_HELP "\n\n" TL_CALL_OPTIONS_HELP,
  .options = options,
  .run = run_graph,
};
