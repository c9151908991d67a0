/* The command that prints the call tree. Its text format draws the branches, as uftrace does. */
#include "cli/common/call-time.h"
#include "cli/common/table-command.h"
#include "core/text/text.h"
#include "state/tables/calls/graph-table.h"
#include "state/tables/registry.h"

#define FIGURE_WIDTH 10
#define ADDRESS_WIDTH 12

/* What a level with several branches adds before a name. */
#define BRANCH " +-"
#define MORE_BRANCHES " | "
#define NO_MORE_BRANCHES "   "

typedef struct
{
  TlTableCursor *cursor;
  const char *root; /* The value of --function. */
  TlOutput *output;
  GString *out;
  GString *indent;
  GArray *indent_lengths; /* By the depth of a row, for the branch that is being printed. */
} Printer;

static int
get_width (const TlTableColumn *column)
{
  return column->type == TL_COLUMN_TEXT ? ADDRESS_WIDTH : FIGURE_WIDTH;
}

/* The figures of the current row, or blanks. With a precision of 0, printf() leaves 0 blank. */
static void
append_figures (Printer *self, gboolean is_blank)
{
  const TlGraphRow *row = self->cursor->row;

  for (guint i = TL_GRAPH_N_FIXED_COLUMNS; i < self->cursor->columns->len; i++)
    {
      const TlTableColumn *column = tl_table_cursor_get_column (self->cursor, i);
      gint64 figure = is_blank ? 0 : self->cursor->cells[i].number;

      if (column->title == NULL)
        continue;

      g_string_append (self->out, "  ");
      if (column->type == TL_COLUMN_DURATION)
        tl_string_append_call_time (self->out, figure);
      else if (column->type == TL_COLUMN_INTEGER)
        g_string_append_printf (self->out, "%*.0" G_GINT64_FORMAT, FIGURE_WIDTH, figure);
      else
        g_string_append_printf (self->out, "%*.0" G_GINT64_MODIFIER "x", ADDRESS_WIDTH,
                                is_blank ? 0 : row->address);
    }
  g_string_append (self->out, " : ");
}

static void
print_node (Printer *self, const TlGraphRow *row)
{
  guint depth = row->function.nesting.depth;
  gboolean is_branch = depth > 0 && (row->has_earlier || row->has_later);

  g_array_set_size (self->indent_lengths, depth + 2);
  g_string_truncate (self->indent, g_array_index (self->indent_lengths, gsize, depth));
  if (is_branch && row->has_earlier)
    {
      append_figures (self, TRUE);
      g_string_append_printf (self->out, "%s" MORE_BRANCHES "\n", self->indent->str);
    }

  append_figures (self, FALSE);
  g_string_append_printf (self->out, "%s%s(%" G_GUINT64_FORMAT ") ", self->indent->str,
                          is_branch ? BRANCH : "", depth == 0 ? 1 : row->node->stats.n_entries);
  tl_text_append_printable (self->out, row->node->name, -1);
  g_string_append_c (self->out, '\n');

  if (is_branch)
    g_string_append (self->indent, row->has_later ? MORE_BRANCHES : NO_MORE_BRANCHES);
  g_array_index (self->indent_lengths, gsize, depth + 1) = self->indent->len;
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
      if (tl_call_node_get_address (node, whole) != 0)
        g_string_append_printf (out, " (%#" G_GINT64_MODIFIER "x)",
                                tl_call_node_get_address (node, whole));
    }
  g_string_append (out, "\n\n");
}

static void
print_backtraces (Printer *self, const TlGraphRow *group)
{
  g_autoptr (GArray) found =
      tl_call_tree_find_outermost (group->whole, tl_graph_row_find_group (group), self->root);

  g_string_append (self->out, "=============== BACKTRACE ===============\n");
  for (guint i = 0; i < found->len && tl_output_drain (self->output); i++)
    print_backtrace (self->out, group->whole,
                     g_array_index (found, TlCallNodeId, found->len - 1 - i), i);
}

static void
print_title (Printer *self, const TlGraphRow *group)
{
  const TlCallCatalog *catalog = self->cursor->calls->profile->catalog;
  TlCallGrouping grouping = group->whole->grouping;
  TlStringId session = tl_call_catalog_get_program (catalog, group->node->program)->session;
  g_autoptr (GString) title = g_string_new (NULL);

  g_string_printf (title, "# Function Call Graph for '%s'",
                   self->root ? self->root : group->group_name);
  if (grouping == TL_GROUP_BY_PROGRAM && session != 0)
    g_string_append_printf (title, " (session: %s)",
                            tl_string_table_get (self->cursor->catalog->strings, session));
  else if (grouping != TL_GROUP_ALL)
    g_string_append_printf (title, " (%s: %" G_GINT64_FORMAT ")",
                            grouping == TL_GROUP_BY_THREAD ? "TID" : "PID", group->group_number);

  tl_text_append_printable (self->out, title->str, title->len);
  g_string_append_c (self->out, '\n');
}

static void
print_group (Printer *self, const TlGraphRow *group)
{
  g_string_append (self->out, group->has_earlier ? "\n" : "");
  print_title (self, group);
  if (self->root != NULL)
    print_backtraces (self, group);

  g_string_append (self->out, "========== FUNCTION CALL GRAPH ==========\n#");
  for (guint i = TL_GRAPH_N_FIXED_COLUMNS; i < self->cursor->columns->len; i++)
    {
      const TlTableColumn *column = tl_table_cursor_get_column (self->cursor, i);
      g_autofree char *title = column->title ? g_ascii_strup (column->title, -1) : NULL;

      if (title != NULL)
        g_string_append_printf (self->out, " %*.*s",
                                get_width (column) + (i > TL_GRAPH_N_FIXED_COLUMNS),
                                get_width (column), title);
    }
  g_string_append (self->out, "   FUNCTION\n");
  if (self->root == NULL)
    print_node (self, group);
}

static gboolean
run_graph (TlCli *cli, GError **error)
{
  if (tl_cli_get_format (cli) != TL_FORMAT_TEXT)
    return tl_cli_run_table (cli, error);

  g_autoptr (TlTableCursor) cursor = tl_cli_new_cursor (cli, error);

  if (cursor == NULL || !tl_cli_open_cursor (cli, cursor, error))
    return FALSE;

  g_autoptr (GString) indent = g_string_new (NULL);
  g_autoptr (GArray) indent_lengths = g_array_new (FALSE, TRUE, sizeof (gsize));
  TlOutput *output = tl_cli_get_output (cli);
  Printer self = { cursor, tl_table_cursor_get_text (cursor, "function"),
                   output, tl_output_get_buffer (output),
                   indent, indent_lengths };

  while (tl_output_drain (output) && tl_table_cursor_next (cursor, NULL))
    if (((const TlGraphRow *) cursor->row)->depth < 0)
      print_group (&self, cursor->row);
    else
      print_node (&self, cursor->row);

  g_string_append (self.out, cursor->row != NULL ? "\n" : "");
  return !g_cancellable_set_error_if_cancelled (cursor->cancellable, error);
}

const TlCliCommand tl_graph_command = { .table = &tl_graph_table, .run = run_graph };
