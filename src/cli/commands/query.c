/* query: runs an SQL statement, or lists the tables. */
#include "cli/common/cli.h"
#include "state/sql/output.h"
#include "state/sql/schema.h"
#include "state/sql/statement.h"

static gboolean lists_tables;
static gboolean runs_on_each;

/* Listing the tables */

static void
write_columns (TlTableWriter *writer, const TlSqlTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const TlSqlColumn *column = tl_sql_table_get_column (table, i);

      tl_table_writer_add_text (writer, table->name);
      tl_table_writer_add_text (writer, column->name);
      tl_table_writer_add_text (writer, tl_sql_content_to_string (column->content));
      tl_table_writer_add_text (writer, column->doc);
    }
}

static gboolean
list_tables (TlCli *cli, GError **error)
{
  static const TlColumn columns[] = {
    { "table", "Table", TL_COLUMN_TEXT },
    { "column", "Column", TL_COLUMN_TEXT },
    { "type", "Type", TL_COLUMN_TEXT },
    { "description", "Description", TL_COLUMN_TEXT },
  };
  TlModel *model = NULL;

  if (tl_cli_get_arguments (cli) != NULL && (model = tl_cli_load_model (cli, error)) == NULL)
    return FALSE;

  g_autoptr (GPtrArray) tables = model ? tl_sql_list_tables (model) : tl_sql_list_common_tables ();
  g_autoptr (TlTableWriter) writer = tl_table_writer_new (
      tl_cli_get_output (cli), tl_cli_get_format (cli), columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < tables->len; i++)
    if (tl_sql_table_is_listed (tables->pdata[i]))
      write_columns (writer, tables->pdata[i]);
  return TRUE;
}

/* Printing rows */

typedef struct
{
  TlCli *cli;
  const char *text;
  GArray *columns;       /* Those that are printed: with --each, the trace comes first. */
  GStringChunk *names;   /* Of the columns, which outlive the first statement. */
  TlTableWriter *writer; /* NULL until the first statement has a row or has ended. */
  gboolean lacks_table;  /* The current trace failed for want of a table. */
} Printer;

static void
clear_printer (Printer *self)
{
  g_clear_pointer (&self->writer, tl_table_writer_finish);
  g_array_unref (self->columns);
  g_string_chunk_free (self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Printer, clear_printer)

static void
start_table (Printer *self, TlSqlStatement *statement, gboolean has_row)
{
  GArray *columns = tl_sql_statement_get_columns (statement);
  g_autoptr (GHashTable) taken = tl_sql_names_new ();

  if (runs_on_each)
    g_array_append_vals (self->columns, &(TlColumn){ "trace", NULL, TL_COLUMN_TEXT }, 1);
  g_array_append_vals (self->columns, columns->data, columns->len);
  for (guint i = 0; i < self->columns->len; i++)
    {
      TlColumn *column = &g_array_index (self->columns, TlColumn, i);
      g_autofree char *name = tl_sql_claim_name (taken, column->key, "");

      column->key = column->title = g_string_chunk_insert (self->names, name);
      /* For its alignment. */
      if (has_row && i >= (guint) runs_on_each && column->type == TL_COLUMN_INTEGER &&
          tl_sql_statement_get_cell (statement, i - runs_on_each).type == TL_SQL_TEXT)
        column->type = TL_COLUMN_TEXT;
    }
  self->writer = tl_table_writer_new (tl_cli_get_output (self->cli), tl_cli_get_format (self->cli),
                                      (TlColumn *) self->columns->data, self->columns->len);
}

/* `SELECT *` can give other columns for a trace of another version. */
static gboolean
check_columns (Printer *self, TlSqlStatement *statement, GError **error)
{
  GArray *columns = tl_sql_statement_get_columns (statement);
  gboolean are_same = columns->len + 1 == self->columns->len;

  for (guint i = 0; are_same && i < columns->len; i++)
    {
      const char *name = g_array_index (columns, TlColumn, i).key;

      are_same = g_str_equal (name, g_array_index (self->columns, TlColumn, i + 1).key) ||
                 g_ascii_strncasecmp (name, "trace", strlen ("trace")) == 0;
    }
  return are_same || tl_usage_error (error, "The query gives other columns than for the first "
                                            "trace. Name the columns instead of *");
}

static gboolean
print_rows (Printer *self, TlSqlStatement *statement, const char *path, GError **error)
{
  GError *failure = NULL;

  if (self->writer != NULL && !check_columns (self, statement, error))
    return FALSE;

  tl_cli_show_progress (self->cli, "Querying");
  gboolean has_row = tl_sql_statement_next (statement, &failure);
  tl_cli_show_progress (self->cli, NULL);

  if (self->writer == NULL && failure == NULL)
    start_table (self, statement, has_row);
  while (has_row && tl_output_drain (tl_cli_get_output (self->cli)))
    {
      if (runs_on_each)
        tl_table_writer_add_text (self->writer, path);
      for (guint i = runs_on_each; i < self->columns->len; i++)
        tl_sql_write_cell (self->writer, tl_cli_get_format (self->cli),
                           g_array_index (self->columns, TlColumn, i).type,
                           tl_sql_statement_get_cell (statement, i - runs_on_each));
      has_row = tl_sql_statement_next (statement, &failure);
    }

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

/* Running */

static void
add_position (TlSqlStatement *statement, const char *text, GError **error)
{
  TlSqlSpan span;

  if (!g_error_matches (*error, TL_ERROR, TL_ERROR_USAGE) ||
      !tl_sql_statement_get_mistake (statement, &span))
    return;

  g_autoptr (GError) plain = g_steal_pointer (error);
  g_autofree char *place = tl_sql_span_describe (span, text);
  g_autofree char *pointer = tl_sql_span_point_at (span, text);

  tl_usage_error (error, "SQL, %s: %s\n%s", place, plain->message, pointer);
}

static gboolean
run_statement (Printer *self, TlModel *model, const char *path, gboolean prints, GError **error)
{
  g_autoptr (TlSqlStatement) statement = tl_sql_statement_new (
      model, tl_cli_get_range (self->cli, model), tl_cli_get_cancellable (self->cli));

  if (!tl_sql_statement_prepare (statement, self->text, error) ||
      (prints && !print_rows (self, statement, path, error)))
    {
      self->lacks_table = tl_sql_statement_lacks_table (statement);
      add_position (statement, self->text, error);
      return FALSE;
    }

  g_auto (GStrv) warnings = tl_sql_statement_dup_warnings (statement);

  for (char **warning = warnings; *warning != NULL; warning++)
    tl_cli_warn ("%s%s%s", runs_on_each ? path : "", runs_on_each ? ": " : "", *warning);
  return TRUE;
}

static gboolean
query_traceset (Printer *self, const char *const *paths, GError **error)
{
  TlModel *model = tl_cli_open_paths (self->cli, paths, error);

  if (model == NULL)
    return FALSE;

  /* A mistake is reported now, not after a long load. A live session has yet to name its events. */
  gboolean checks_first =
      !tl_model_is_loaded (model) && !tl_traceset_is_live (tl_model_get_traceset (model));

  return (!checks_first || run_statement (self, model, *paths, FALSE, error)) &&
         tl_cli_load (self->cli, model, error) && run_statement (self, model, *paths, TRUE, error);
}

/* Running on each trace */

typedef struct
{
  GError *error;
  gboolean lacks_table;
} Failure;

static void
clear_failure (gpointer failure)
{
  g_clear_error (&((Failure *) failure)->error);
}

/* A statement that fits no trace is itself at fault. */
static gboolean
is_wrong_statement (GArray *failures, guint n_traces)
{
  guint n_mistakes = 0;

  for (guint i = 0; i < failures->len; i++)
    n_mistakes +=
        g_error_matches (g_array_index (failures, Failure, i).error, TL_ERROR, TL_ERROR_USAGE);
  return n_mistakes == n_traces;
}

/* A trace that lacks an event gets only a warning, since a run need not produce every event. */
static gboolean
report_failures (GArray *failures, guint n_traces, GError **error)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  guint n_failed = 0;

  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *each = &g_array_index (failures, Failure, i);
      g_autofree char *line =
          g_strndup (each->error->message, strcspn (each->error->message, "\n"));

      if (each->lacks_table)
        tl_cli_warn ("%s, so it has no rows", line);
      else
        g_string_append_printf (lines, "\n  %s", line);
      n_failed += !each->lacks_table;
    }
  return n_failed == 0 || tl_fail (error, TL_ERROR_FAILED, "The query failed on %u of %u traces:%s",
                                   n_failed, n_traces, lines->str);
}

static gboolean
query_each (Printer *self, const char *const *paths, GError **error)
{
  g_autoptr (GArray) failures = g_array_new (FALSE, FALSE, sizeof (Failure));
  TlOutput *output = tl_cli_get_output (self->cli);
  guint n_traces = g_strv_length ((GStrv) paths);

  g_array_set_clear_func (failures, clear_failure);
  for (guint i = 0; i < n_traces && tl_output_drain (output); i++)
    {
      GError *failure = NULL;

      self->lacks_table = FALSE;
      if (!query_traceset (self, (const char *[]){ paths[i], NULL }, &failure))
        {
          if (!g_str_has_prefix (failure->message, paths[i]))
            g_prefix_error (&failure, "%s: ", paths[i]);
          g_array_append_vals (failures, &(Failure){ failure, self->lacks_table }, 1);
        }
      tl_cli_close_models (self->cli);
      if (g_cancellable_set_error_if_cancelled (tl_cli_get_cancellable (self->cli), error))
        return FALSE;
    }

  if (is_wrong_statement (failures, n_traces))
    {
      g_propagate_error (error, g_steal_pointer (&g_array_index (failures, Failure, 0).error));
      return FALSE;
    }

  /* The output of a command that fails is otherwise discarded. */
  gboolean has_table = self->writer != NULL;

  g_clear_pointer (&self->writer, tl_table_writer_finish);
  return (!has_table || tl_output_close (output, error)) &&
         report_failures (failures, n_traces, error);
}

static gboolean
run_query (TlCli *cli, GError **error)
{
  const char *const *arguments = tl_cli_get_arguments (cli);
  g_autofree char *input = NULL;

  if (lists_tables)
    return runs_on_each ? tl_usage_error (error, "--each does not go with --tables")
                        : list_tables (cli, error);
  if (arguments == NULL || arguments[1] == NULL)
    return tl_usage_error (error, "query needs an SQL statement and a trace, or --tables");
  if (g_str_equal (*arguments, "-") && !g_file_get_contents ("/dev/stdin", &input, NULL, error))
    return FALSE;

  g_auto (Printer) printer = { cli, input ? input : *arguments,
                               g_array_new (FALSE, FALSE, sizeof (TlColumn)),
                               g_string_chunk_new (256) };

  return runs_on_each ? query_each (&printer, arguments + 1, error)
                      : query_traceset (&printer, arguments + 1, error);
}

static const GOptionEntry options[] = {
  { "tables", 0, 0, G_OPTION_ARG_NONE, &lists_tables,
    "List the tables and their columns; with a trace, those of its events too" },
  { "each", 0, 0, G_OPTION_ARG_NONE, &runs_on_each,
    "Run on each TRACE by itself, and add a column that names it" },
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_query_command = {
  .name = "query",
  .summary = "Ask anything in SQL",
  .arguments = "SQL TRACE…",
  .details =
      "SQL is one SELECT statement in SQLite's dialect, or - to read it from standard input.\n"
      "The tables are events, one for each event name, threads, thread_states, cpu_states,\n"
      "syscalls, calls, spans, and those of the other commands, as in latency('--kind sched').\n"
      "It also has median(x), percentile(x, 99) and overlap(start, end, start, end).\n"
      "\n"
      "Example: tracelight-cli query \"SELECT name, count(*) FROM syscalls GROUP BY name\" TRACE",
  .options = options,
  .flags = TL_CLI_ARGUMENTS_OPTIONAL,
  .run = run_query,
};
