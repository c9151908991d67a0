/* The tables of the registry. Each takes the options of its command as its argument, as in
 * latency('--kind sched'). A variant is a table of its own: disk_list is `disk --list`. */
#include "core/text/time-format.h"
#include "state/sql/sources/cursor-rows.h"
#include "state/sql/sources/sources.h"
#include "state/tables/arguments.h"
#include "state/tables/calls/call-arguments.h"
#include "state/tables/registry.h"

#define USUAL_N_ROWS 1000

typedef struct
{
  const TlTableDef *def;
  const TlTableParameter *chooser; /* Of the variant that it is, or NULL. */
  GArray *origins;
} Source;

static void
free_source (gpointer source)
{
  g_array_unref (((Source *) source)->origins);
  g_free (source);
}

/* Options */

static const TlTableParameter *
find_parameter (const TlTableDef *def, const char *option)
{
  static const TlTableParameter times[] = { { "begin", TL_PARAMETER_TEXT },
                                            { "end", TL_PARAMETER_TEXT },
                                            { NULL } };
  const TlTableParameter *lists[] = { def->parameters, times,
                                      def->reads_calls ? tl_call_parameters : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const TlTableParameter *each = lists[i]; each != NULL && each->name != NULL; each++)
      if ((g_str_has_prefix (option, "--") && g_str_equal (option + 2, each->name)) ||
          (each->letter != '\0' && g_str_equal (option, ((char[]){ '-', each->letter, '\0' }))))
        return each;
  return NULL;
}

/* Appends names and values to @arguments, as tl_table_cursor_new() takes them. */
static gboolean
parse_options (const Source *self, const char *options, GPtrArray *arguments, GError **error)
{
  g_auto (GStrv) words = NULL;

  if (options[strspn (options, " ")] == '\0')
    return TRUE;
  if (!g_shell_parse_argv (options, NULL, &words, NULL))
    return tl_usage_error (error, _ ("A quote is not closed in “%s”"), options);

  for (char **word = words; *word != NULL; word++)
    {
      g_auto (GStrv) halves = g_strsplit (*word, "=", 2);
      const TlTableParameter *parameter = *halves ? find_parameter (self->def, *halves) : NULL;

      if (parameter == NULL)
        return tl_usage_error (error,
                               _ ("“%s” is not an option; “tracelight-cli %s --help” lists them"),
                               *word, self->def->name);

      if (g_strcmp0 (parameter->placeholder, "FILE") == 0)
        return tl_usage_error (error, _ ("A query reads no file, so it cannot take %s"), *halves);

      const char *value = parameter->type == TL_PARAMETER_FLAG ? "1"
                          : halves[1] != NULL                  ? halves[1]
                                                               : *++word;

      if (value == NULL)
        return tl_usage_error (error, _ ("%s needs a value"), *halves);
      g_ptr_array_add (arguments, g_strdup (parameter->name));
      g_ptr_array_add (arguments, g_strdup (value));
    }
  return TRUE;
}

static gboolean
parse_time (TlModel *model, const char *const *arguments, const char *name, TlTime *time,
            GError **error)
{
  const char *text = tl_arguments_find (arguments, name);

  return text == NULL ||
         tl_time_parse (text, TL_TIME_STYLE_LOCAL, tl_model_get_range (model).begin, time, error);
}

static gboolean
check_variant (const Source *self, const TlTableCursor *cursor, GError **error)
{
  if (cursor->def == (self->chooser ? self->chooser->variant : self->def))
    return TRUE;

  if (self->chooser != NULL && cursor->def == self->def)
    return tl_usage_error (error, _ ("This table needs the argument ('--%s %s')"),
                           self->chooser->name, self->chooser->placeholder);

  const TlTableParameter *given = self->def->parameters;

  while (given->variant != cursor->def)
    given++;
  return tl_usage_error (
      error, _ ("--%s gives other columns, so it has a table of its own, whose name ends in _%s"),
      given->name, given->name);
}

/* Whether its rows are in the order of their ends, and a range only selects those that end in it.
 */
static gboolean
is_listed_by_end (TlTableCursor *cursor)
{
  return g_str_equal (cursor->def->name, "spans") &&
         !tl_table_cursor_get_number (cursor, "unmatched");
}

static TlRange
find_wanted_ends (const TlSqlScan *scan)
{
  TlSqlBounds starts = tl_sql_conditions_get_bounds (
      scan->conditions, tl_sql_table_find_column (scan->table, "start_ns"));
  TlSqlBounds ends = tl_sql_conditions_get_bounds (
      scan->conditions, tl_sql_table_find_column (scan->table, "end_ns"));

  ends.low = MAX (ends.low, starts.low);
  return tl_sql_bounds_to_range (ends);
}

static TlTableCursor *
open_cursor (const TlSqlScan *scan, const char *options, GError **error)
{
  const Source *self = scan->table->data;
  TlModel *model = scan->scope->model;
  g_autoptr (GPtrArray) list = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  TlRange range = scan->scope->range;

  if (self->chooser != NULL && self->chooser->type == TL_PARAMETER_FLAG)
    {
      g_ptr_array_add (list, g_strdup (self->chooser->name));
      g_ptr_array_add (list, g_strdup ("1"));
    }
  if (!parse_options (self, options, list, error))
    return NULL;

  const char *const *arguments = (const char *const *) list->pdata;
  g_autoptr (TlTableCursor) cursor = tl_table_cursor_new (self->def, arguments, error);

  if (cursor == NULL || !check_variant (self, cursor, error) ||
      !parse_time (model, arguments, "begin", &range.begin, error) ||
      !parse_time (model, arguments, "end", &range.end, error))
    return NULL;

  if (is_listed_by_end (cursor))
    range = tl_range_intersect (range, find_wanted_ends (scan));
  if (!tl_table_cursor_open (cursor, model, range, scan->cancellable, error))
    return NULL;
  return g_steal_pointer (&cursor);
}

/* Scanning */

typedef struct
{
  const TlSqlTable *table;
  TlTableCursor *cursor;
  TlSqlValue options;
} Row;

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const Row *row = data;

  if (column == row->table->options_column)
    return row->options;
  return tl_sql_cursor_get_cell (row->cursor, ((Source *) row->table->data)->origins, column);
}

typedef struct
{
  TlTime end;
  guint64 n_earlier; /* Rows with that end. */
} Position;

/* A row's number would depend on the range, so this goes by its end. Rows that end together are
 * spread over all 64 bits, far from the times of a trace. */
static guint64
identify_by_end (TlTime end, Position *last)
{
  *last = (Position){ end, end == last->end ? last->n_earlier + 1 : 0 };
  return (guint64) end + last->n_earlier * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static gboolean
add_rows (TlSqlScan *scan, const Row *row, GError **error)
{
  g_auto (TlSqlSink) sink = tl_sql_sink (scan);
  TlTableCursor *cursor = row->cursor;
  int end = is_listed_by_end (cursor) ? tl_table_cursor_find_column (cursor, "end_ns") : -1;
  Position last = { TL_TIME_NONE };
  GError *failure = NULL;

  for (guint64 n = 0; tl_table_cursor_next (cursor, &failure); n++)
    if (!cursor->def->is_nested ||
        !(((const TlNesting *) cursor->row)->flags & TL_TABLE_ROW_HEADING))
      tl_sql_sink_add (&sink, end >= 0 ? identify_by_end (cursor->cells[end].number, &last) : n,
                       get_cell, row);

  for (guint i = 0; i < cursor->warnings->len; i++)
    tl_sql_scope_warn (scan->scope, cursor->warnings->pdata[i]);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static gboolean
scan_table (TlSqlScan *scan, GError **error)
{
  const TlSqlCondition *first = scan->conditions->len ? (gpointer) scan->conditions->data : NULL;
  gboolean has_options = first != NULL && first->column == scan->table->options_column;
  TlSqlValue options = has_options ? first->value : tl_sql_text ("", 0);

  if (options.type == TL_SQL_NULL)
    return TRUE;
  if (options.type != TL_SQL_TEXT)
    return tl_usage_error (error, _ ("%s takes the options of its command, as one string"),
                           scan->table->name);

  g_autoptr (TlTableCursor) cursor = open_cursor (scan, options.text, error);

  if (cursor == NULL)
    {
      g_prefix_error (error, "%s: ", scan->table->name);
      return FALSE;
    }
  tl_sql_scan_add_replay_cost (scan, TL_RANGE_ALL);
  return add_rows (scan, &(Row){ scan->table, cursor, options }, error);
}

static void
add_table (GPtrArray *tables, const TlTableDef *def, const TlTableParameter *chooser)
{
  static const TlSqlColumn options = {
    "options", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT,
    N_ ("The table's argument: the options of its command, as one string"), TRUE
  };
  g_autofree char *name = g_strjoin ("_", def->name, chooser ? chooser->name : NULL, NULL);
  TlSqlTable *table = tl_sql_table_new (g_strdelimit (name, "-", '_'),
                                        chooser ? chooser->doc : def->summary, NULL, scan_table);
  Source source = { def, chooser,
                    tl_sql_table_add_def_columns (table, chooser ? chooser->variant : def) };

  table->options_column = tl_sql_table_add_column (table, options, "table_");
  table->data = g_memdup2 (&source, sizeof source);
  table->free_data = free_source;
  table->n_rows = USUAL_N_ROWS;
  g_ptr_array_add (tables, table);
}

void
tl_sql_add_registered_tables (GPtrArray *tables, guint n_threads)
{
  /* A comparison needs a second traceset, and plug-ins are code that a query must not load. */
  static const char *const left_out[] = { "diff", "plugins", NULL };

  for (const TlTableDef *const *def = tl_table_def_list (); *def != NULL; def++)
    {
      if (g_strv_contains (left_out, (*def)->name))
        continue;

      add_table (tables, *def, NULL);
      /* So that a join reads `threads` before a table that it selects rows of. */
      if (g_str_equal ((*def)->name, "threads"))
        ((TlSqlTable *) tables->pdata[tables->len - 1])->n_rows = n_threads;
      for (const TlTableParameter *each = (*def)->parameters; each && each->name; each++)
        if (each->variant != NULL && each->doc != NULL)
          add_table (tables, *def, each);
    }
}
