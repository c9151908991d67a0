/* A table for each name of an event, with a column for each field. Events of one name can be of
 * several classes, as in two channels or two versions of a program: the table has the fields of
 * all.
 */
#include "state/analyses/census/census.h"
#include "state/sql/sources/event-rows.h"
#include "state/sql/sources/sources.h"

/* SQLite takes 2,000 columns. `events` has the other fields. */
#define MAX_COLUMNS 1990

typedef struct
{
  GHashTable *fields; /* From a class to a GPtrArray of its TlFields by column. */
  guint host_column;  /* The column of the trace follows it. */
} Layout;

static void
free_layout (gpointer layout)
{
  g_hash_table_unref (((Layout *) layout)->fields);
  g_free (layout);
}

/* Scanning */

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const TlSqlEventRow *row = data;
  const Layout *layout = row->sink->scan->table->data;

  if (column < layout->host_column)
    return row->fields[column] ? tl_sql_event_row_get_field (row, row->fields[column])
                               : TL_SQL_UNKNOWN;
  return column == layout->host_column ? tl_sql_event_row_get_host (row)
                                       : tl_sql_name (tl_trace_get_name (row->event->klass->trace));
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  const TlSqlEventRow *watcher = data;
  const Layout *layout = watcher->sink->scan->table->data;
  GPtrArray *fields = g_hash_table_lookup (layout->fields, klass);

  if (fields == NULL)
    return;

  TlSqlEventRow *row = tl_sql_event_row_attach (watcher->replay, watcher->sink, klass,
                                                layout->host_column, get_cell);

  for (guint i = 0; i < fields->len; i++)
    row->fields[i] = fields->pdata[i];
}

static gpointer
attach (TlReplay *replay, TlSqlSink *sink)
{
  return tl_sql_watch_classes (replay, sink, on_class);
}

static gboolean
scan_events (TlSqlScan *scan, GError **error)
{
  return tl_sql_scan_events (scan, scan->table->n_rows, 0, attach, error);
}

/* Choosing the columns */

/* @known maps the names of the fields of that scope to their columns. Returns: 0 if it is full. */
static guint
obtain_column (TlSqlTable *table, GHashTable *known, const TlField *field)
{
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (known, field->name));
  gboolean is_payload = field->scope == TL_SCOPE_PAYLOAD;
  TlSqlColumn column = {
    field->name,
    tl_sql_field_get_content (field),
    TL_COLUMN_INTEGER,
    is_payload ? N_ ("A field of the event") : N_ ("A context that the tracer added"),
  };

  if (index == 0 && table->columns->len >= MAX_COLUMNS)
    return 0;
  if (index == 0)
    index = tl_sql_table_add_column (table, column, is_payload ? "field_" : "context_");
  g_hash_table_insert (known, (gpointer) field->name, GUINT_TO_POINTER (index));

  TlSqlColumn *shared = &g_array_index (table->columns, TlSqlColumn, index);

  shared->content = tl_sql_content_join (shared->content, column.content);
  shared->meaning = shared->content == TL_SQL_HOLDS_TEXT ? TL_COLUMN_TEXT : TL_COLUMN_INTEGER;
  return index;
}

static void
add_fields (TlSqlTable *table, GPtrArray *classes, TlScope scope)
{
  const Layout *layout = table->data;
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < classes->len; i++)
    {
      const TlEventClass *klass = classes->pdata[i];
      GPtrArray *by_column = g_hash_table_lookup (layout->fields, klass);

      for (guint j = 0; j < klass->fields->len; j++)
        {
          const TlField *field = tl_event_class_get_field (klass, j);
          guint column = field->scope == scope ? obtain_column (table, known, field) : 0;

          if (column >= by_column->len)
            g_ptr_array_set_size (by_column, (int) column + 1);
          if (column != 0 && by_column->pdata[column] == NULL)
            by_column->pdata[column] = (gpointer) field;
        }
    }
}

static TlSqlTable *
make_table (TlModel *model, GPtrArray *classes)
{
  static const TlSqlColumn origins[] = {
    { "host", TL_SQL_HOLDS_TEXT, TL_COLUMN_HOST, N_ ("The machine"), TRUE },
    { "trace", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("The trace that it is in"), TRUE },
  };
  TlSqlTable *table = tl_sql_event_table_new (((const TlEventClass *) classes->pdata[0])->name,
                                              N_ ("The events of this name"), scan_events);
  Layout *layout = g_new (Layout, 1);

  layout->fields = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  table->data = layout;
  table->free_data = free_layout;
  table->is_of_one_event = TRUE;
  for (guint i = 0; i < classes->len; i++)
    {
      g_hash_table_insert (layout->fields, classes->pdata[i], g_ptr_array_new ());
      table->n_rows += tl_census_count_class (model, classes->pdata[i]);
    }

  add_fields (table, classes, TL_SCOPE_PAYLOAD);
  add_fields (table, classes, TL_SCOPE_CONTEXT);
  layout->host_column = tl_sql_table_add_column (table, origins[0], "event_");
  tl_sql_table_add_column (table, origins[1], "event_");
  return table;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const TlEventClass *const *) a)->name,
                 (*(const TlEventClass *const *) b)->name);
}

/* A table's name contains its event's name, unless that needs escaping. One that starts with the
 * prefix for taken names can decide what another is called. */
static gboolean
may_be_named (const char *event, const char *statement)
{
  return statement == NULL || strcasestr (statement, event) != NULL ||
         event[strspn (event, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:")] != '\0' ||
         g_ascii_strncasecmp (event, "event_", strlen ("event_")) == 0;
}

void
tl_sql_add_event_tables (GPtrArray *tables, TlModel *model, const char *statement)
{
  g_autoptr (GPtrArray) classes = tl_sql_list_event_classes (model);
  g_autoptr (GPtrArray) namesakes = g_ptr_array_new ();

  g_ptr_array_sort (classes, compare_names);
  for (guint i = 0; i < classes->len; i++)
    {
      g_ptr_array_add (namesakes, classes->pdata[i]);
      if (i + 1 < classes->len && compare_names (&classes->pdata[i], &classes->pdata[i + 1]) == 0)
        continue;

      if (may_be_named (((const TlEventClass *) classes->pdata[i])->name, statement))
        g_ptr_array_add (tables, make_table (model, namesakes));
      g_ptr_array_set_size (namesakes, 0);
    }
}
