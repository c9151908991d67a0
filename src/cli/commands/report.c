/* The command that sums up each function's calls. */
#include "cli/calls/measures.h"

static char *column_list;
static char *sort_list;
static gboolean is_reversed;

static void
write_rows (TlCli *cli, GArray *rows, GArray *measures)
{
  /* A long name would push the figures off a terminal, so people get it last. */
  const TlColumn key = { "function", NULL, TL_COLUMN_TEXT };
  const TlColumn label = { NULL, "Function", TL_COLUMN_TEXT };
  g_autofree TlColumn *columns = g_new (TlColumn, measures->len + 2);

  columns[0] = key;
  for (guint i = 0; i < measures->len; i++)
    columns[1 + i] = tl_measure_get_column (g_array_index (measures, int, i));
  columns[1 + measures->len] = label;

  g_autoptr (TlTableWriter) table = tl_cli_new_table (cli, columns, measures->len + 2);

  for (guint i = 0; i < rows->len; i++)
    {
      const TlReportRow *row = &g_array_index (rows, TlReportRow, i);

      tl_table_writer_add_text (table, row->name);
      for (guint j = 0; j < measures->len; j++)
        tl_table_writer_add_measure (table, &row->stats, g_array_index (measures, int, j));
      tl_table_writer_add_text (table, row->name);
    }
}

static gboolean
run_report (TlCli *cli, GError **error)
{
  g_autoptr (GArray) measures =
      tl_cli_choose_columns (cli, column_list, "total,self,calls", NULL, error);
  g_autoptr (GArray) keys =
      measures
          ? tl_cli_choose_measures ("--sort", sort_list ? sort_list : "total", "function", error)
          : NULL;
  g_autoptr (TlCallTree) tree =
      keys ? tl_cli_read_call_tree (cli, NULL, TL_GROUP_ALL, error) : NULL;

  if (tree == NULL)
    return FALSE;

  g_autoptr (GArray) rows = tl_call_report_new (tree, TL_CALL_ROOT);

  tl_row_order_sort (&(TlRowOrder){ keys, is_reversed, tl_report_row_get_figure }, rows);
  write_rows (cli, rows, measures);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "columns", 'f', 0, G_OPTION_ARG_STRING, &column_list, "The columns to show (total,self,calls)",
    "LIST" },
  { "sort", 's', 0, G_OPTION_ARG_STRING, &sort_list,
    "Sort by these columns, or by function (total)", "LIST" },
  { "reverse", 0, 0, G_OPTION_ARG_NONE, &is_reversed, "Turn the order around" },
  TL_CALL_OPTION_ENTRIES,
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_report_command = {
  .name = "report",
  .summary = "List each function's total time, self time and calls",
  .details = TL_MEASURES_HELP "\nThe total leaves out a call within another of the same function.\n"
                              "\n" TL_CALL_OPTIONS_HELP,
  .options = options,
  .run = run_report,
};
