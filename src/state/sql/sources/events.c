/* The table of all events. */
#include "state/analyses/census/census.h"
#include "state/sql/sources/event-rows.h"
#include "state/sql/sources/sources.h"

enum
{
  HOST = TL_SQL_N_EVENT_COLUMNS,
  TRACE,
  NAME,
  TID,
  COMM,
  FIELDS,
  CONTEXT,
  FIRST_FIELD,
};

#define MAX_FIELD_COLUMNS 1000

/* The table's data is an array of these, one for each column from FIRST_FIELD on. */
typedef struct
{
  TlScope scope;
  const char *name; /* A TlField's. */
} FieldName;

static const TlSqlColumn columns[] = {
  { "host", TL_SQL_HOLDS_TEXT, TL_COLUMN_HOST, N_ ("The machine") },
  { "trace", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("The trace that it is in") },
  { "name", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("Such as sched_switch") },
  { "tid", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_ID,
    N_ ("The thread on its CPU, or else the one in its context") },
  { "comm", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("That thread's name at the time") },
  { "fields", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT, N_ ("Its fields as JSON: fields ->> 'fd'") },
  { "context", TL_SQL_HOLDS_TEXT, TL_COLUMN_TEXT,
    N_ ("What the tracer added, as JSON: context ->> 'vtid'") },
};

static TlSqlValue
get_cell (gconstpointer data, guint column)
{
  const TlSqlEventRow *row = data;
  const TlEvent *event = row->event;

  if (column >= FIRST_FIELD)
    return row->fields[column - FIRST_FIELD]
               ? tl_sql_event_row_get_field (row, row->fields[column - FIRST_FIELD])
               : TL_SQL_UNKNOWN;

  switch (column)
    {
    case HOST:
      return tl_sql_event_row_get_host (row);
    case TRACE:
      return tl_sql_name (tl_trace_get_name (event->klass->trace));
    case NAME:
      return tl_sql_name (event->klass->name);
    case TID:
      return tl_sql_integer_unless (tl_kernel_state_get_event_tid (row->replay->state, event),
                                    TL_ID_NONE);
    case COMM:
      return tl_sql_name (tl_kernel_state_get_event_comm (row->replay->state, event));
    default:
      return tl_sql_event_row_get_json (row,
                                        column == FIELDS ? TL_SCOPE_PAYLOAD : TL_SCOPE_CONTEXT);
    }
}

static gboolean
admits_class (const TlSqlScan *scan, const TlEventClass *klass)
{
  return tl_sql_conditions_admit (scan->conditions, NAME, tl_sql_name (klass->name)) &&
         tl_sql_conditions_admit (scan->conditions, TRACE,
                                  tl_sql_name (tl_trace_get_name (klass->trace)));
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  const TlSqlEventRow *watcher = data;
  GArray *names = watcher->sink->scan->table->data;

  if (!admits_class (watcher->sink->scan, klass))
    return;

  TlSqlEventRow *row =
      tl_sql_event_row_attach (watcher->replay, watcher->sink, klass, names->len, get_cell);

  for (guint i = 0; i < names->len; i++)
    row->fields[i] = tl_event_class_find_field (klass, g_array_index (names, FieldName, i).scope,
                                                g_array_index (names, FieldName, i).name);
}

static gpointer
attach (TlReplay *replay, TlSqlSink *sink)
{
  return tl_sql_watch_classes (replay, sink, on_class);
}

static gboolean
scan_events (TlSqlScan *scan, GError **error)
{
  g_autoptr (GPtrArray) classes = tl_sql_list_event_classes (scan->scope->model);
  guint64 n_events = 0;

  for (guint i = 0; i < classes->len; i++)
    if (admits_class (scan, classes->pdata[i]))
      n_events += tl_census_count_class (scan->scope->model, classes->pdata[i]);

  tl_sql_scan_add_cost (scan, classes->len);
  return tl_sql_scan_events (scan, n_events,
                             tl_sql_scan_wants (scan, FIELDS) + tl_sql_scan_wants (scan, CONTEXT),
                             attach, error);
}

void
tl_sql_add_events_table (GPtrArray *tables, guint64 n_events)
{
  TlSqlTable *table =
      tl_sql_event_table_new ("events", N_ ("Every event, in time order"), scan_events);

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    tl_sql_table_add_column (table, columns[i], "");
  table->data = g_array_new (FALSE, FALSE, sizeof (FieldName));
  table->free_data = (GDestroyNotify) g_array_unref;
  table->n_rows = n_events;
  g_ptr_array_add (tables, table);
}

/* Returns: (nullable): a field of that name, unless one has values of another kind. */
static const TlField *
survey_field (TlModel *model, TlScope scope, const char *name, TlSqlContent *content)
{
  g_autoptr (GPtrArray) classes = tl_sql_list_event_classes (model);
  const TlField *found = NULL;

  for (guint i = 0; i < classes->len; i++)
    {
      const TlField *field = tl_event_class_find_field (classes->pdata[i], scope, name);

      if (field == NULL)
        continue;
      if (!tl_value_type_is_integer (field->type) && field->type != TL_VALUE_STRING)
        return NULL;

      TlSqlContent own = tl_sql_field_get_content (field);

      *content = found ? tl_sql_content_join (*content, own) : own;
      found = field;
    }
  return found;
}

const char *
tl_sql_events_table_add_field (TlSqlTable *table, TlModel *model, TlScope scope, const char *name)
{
  GArray *names = table->data;
  g_autofree char *title =
      g_strconcat (scope == TL_SCOPE_PAYLOAD ? "fields." : "context.", name, NULL);
  TlSqlColumn column = { title, .meaning = TL_COLUMN_INTEGER, .is_hidden = TRUE,
                         .is_untyped = TRUE };
  guint index = tl_sql_table_find_column (table, title);

  if (index == TL_SQL_NO_COLUMN)
    {
      const TlField *field = survey_field (model, scope, name, &column.content);

      if (field == NULL || names->len == MAX_FIELD_COLUMNS)
        return NULL;
      g_array_append_vals (names, &(FieldName){ scope, field->name }, 1);
      index = tl_sql_table_add_column (table, column, "");
    }
  return tl_sql_table_get_column (table, index)->name;
}
