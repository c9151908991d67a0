#include "state/sql/sources/event-rows.h"

#include "core/text/text.h"
#include "core/text/value-format.h"
#include "state/analyses/coverage/coverage.h"

#define BYTES_PER_CELL 10
#define BYTES_PER_OBJECT 150

static const TlSqlColumn first_columns[] = {
  { "time_ns", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_TIME, N_ ("When it happened") },
  { "cpu", TL_SQL_HOLDS_INTEGERS, TL_COLUMN_CPU, N_ ("Where it happened") },
  TL_SQL_THREAD_COLUMN,
  { NULL },
};

TlSqlTable *
tl_sql_event_table_new (const char *name, const char *doc, TlSqlScanFunc scan)
{
  TlSqlTable *table = tl_sql_table_new (name, doc, first_columns, scan);

  table->sorted_column = TL_SQL_EVENT_TIME;
  return table;
}

GPtrArray *
tl_sql_list_event_classes (TlModel *model)
{
  TlTraceset *traceset = tl_model_get_traceset (model);
  GPtrArray *classes = g_ptr_array_new ();

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        g_ptr_array_add (classes, (gpointer) tl_trace_get_event_class (trace, id));
    }
  return classes;
}

TlSqlContent
tl_sql_field_get_content (const TlField *field)
{
  gboolean is_narrow = field->access == TL_ACCESS_INTEGER && field->mask <= G_MAXINT64;

  if (field->type == TL_VALUE_UNSIGNED && !is_narrow)
    return TL_SQL_HOLDS_UNSIGNED;
  if (tl_value_type_is_integer (field->type))
    return TL_SQL_HOLDS_INTEGERS;
  if (field->type == TL_VALUE_FLOAT)
    return TL_SQL_HOLDS_REALS;
  return field->type == TL_VALUE_NONE ? TL_SQL_HOLDS_ANYTHING : TL_SQL_HOLDS_TEXT;
}

TlSqlContent
tl_sql_content_join (TlSqlContent a, TlSqlContent b)
{
  return a == b || MAX (a, b) == TL_SQL_HOLDS_UNSIGNED ? MAX (a, b) : TL_SQL_HOLDS_ANYTHING;
}

/* Cells */

static void append_json (const TlSqlEventRow *self, const TlValue *value);

static void
append_member (const TlSqlEventRow *self, const TlValue *value, gboolean is_named)
{
  GString *out = self->text;

  if (!strchr ("[{", out->str[out->len - 1]))
    g_string_append_c (out, ',');
  if (is_named)
    {
      tl_text_append_json (out, value->name ? value->name : "", -1);
      g_string_append_c (out, ':');
    }
  append_json (self, value);
}

/* As tl_value_append_json(), but a huge value is a string: SQLite would round the number. */
static void
append_json (const TlSqlEventRow *self, const TlValue *value)
{
  GString *out = self->text;
  char digits[TL_SQL_HUGE_DIGITS + 1];

  if (value->type == TL_VALUE_UNSIGNED && value->u > G_MAXINT64)
    {
      g_atomic_int_set (&self->sink->scan->scope->has_huge_values, TRUE);
      tl_sql_format_huge (value->u, digits);
      tl_text_append_json (out, digits, -1);
    }
  else if (value->type == TL_VALUE_STRUCT || value->type == TL_VALUE_ARRAY)
    {
      gboolean is_struct = value->type == TL_VALUE_STRUCT;

      g_string_append_c (out, is_struct ? '{' : '[');
      for (const TlValue *each = value + 1; each < tl_value_next (value);
           each = tl_value_next (each))
        append_member (self, each, is_struct);
      g_string_append_c (out, is_struct ? '}' : ']');
    }
  else
    tl_value_append_json (out, value);
}

TlSqlValue
tl_sql_event_row_get_json (const TlSqlEventRow *self, TlScope scope)
{
  const TlEventClass *klass = self->event->klass;
  const TlValue *value = tl_event_get_values (self->event);

  g_string_assign (self->text, "{");
  for (guint i = 0; i < klass->fields->len; i++, value = tl_value_next (value))
    if (tl_event_class_get_field (klass, i)->scope == scope)
      append_member (self, value, TRUE);
  g_string_append_c (self->text, '}');
  return tl_sql_text (self->text->str, self->text->len);
}

static TlSqlValue
convert_value (const TlSqlEventRow *self, const TlValue *value)
{
  if (value->type == TL_VALUE_NONE)
    return TL_SQL_UNKNOWN;
  if (value->type == TL_VALUE_SIGNED)
    return tl_sql_integer (value->i);
  if (tl_value_type_is_integer (value->type))
    return tl_sql_unsigned (value->u);
  if (value->type == TL_VALUE_FLOAT)
    return tl_sql_real (value->f);
  if (value->type == TL_VALUE_STRING)
    return tl_sql_text (value->bytes, value->length);

  gsize n_quotes = value->type == TL_VALUE_BLOB;

  g_string_truncate (self->text, 0);
  append_json (self, value);
  return tl_sql_text (self->text->str + n_quotes, self->text->len - 2 * n_quotes);
}

TlSqlValue
tl_sql_event_row_get_field (const TlSqlEventRow *self, const TlField *field)
{
  if (field->access == TL_ACCESS_INTEGER)
    {
      gint64 bits = tl_event_get_int (self->event, field);

      return field->type == TL_VALUE_SIGNED ? tl_sql_integer (bits) : tl_sql_unsigned (bits);
    }
  if (field->access == TL_ACCESS_TEXT)
    {
      gsize length;
      const char *text = tl_event_get_text (self->event, field, &length);

      return tl_sql_text (text, length);
    }
  return convert_value (self, tl_event_get_value (self->event, field));
}

TlSqlValue
tl_sql_event_row_get_host (const TlSqlEventRow *self)
{
  return tl_sql_name (tl_kernel_state_get_event_host_name (self->replay->state, self->event));
}

/* Hooks */

typedef struct
{
  TlSqlEventRow *row;
  TlSqlCellFunc get_cell;
} Binding;

static TlSqlValue
get_any_cell (gconstpointer data, guint column)
{
  const Binding *self = data;
  const TlEvent *event = self->row->event;

  if (column >= TL_SQL_N_EVENT_COLUMNS)
    return self->get_cell (self->row, column);
  if (column == TL_SQL_EVENT_TIME)
    return tl_sql_integer (event->time);
  if (column == TL_SQL_EVENT_CPU)
    return tl_sql_integer_unless (event->cpu, TL_CPU_NONE);

  const TlThread *thread = tl_kernel_state_get_event_thread (self->row->replay->state, event);

  return thread ? tl_sql_integer (thread->identity.id) : TL_SQL_UNKNOWN;
}

static TlHookResult
add_event (const TlEvent *event, gpointer data)
{
  TlSqlEventRow *row = ((Binding *) data)->row;

  row->event = event;
  tl_sql_sink_add (row->sink, tl_traceset_context_get_ordinal (row->replay->context), get_any_cell,
                   data);
  return TL_HOOK_CONTINUE;
}

static void
free_binding (gpointer data)
{
  Binding *self = data;

  g_string_free (self->row->text, TRUE);
  g_free (self->row);
  g_free (self);
}

TlSqlEventRow *
tl_sql_event_row_attach (TlReplay *replay, TlSqlSink *sink, const TlEventClass *klass,
                         guint n_fields, TlSqlCellFunc get_cell)
{
  TlSqlEventRow *row = g_malloc0 (sizeof *row + n_fields * sizeof (gpointer));

  *row = (TlSqlEventRow){ sink, replay, g_string_new (NULL) };
  /* As in the list of events, a switch belongs to the thread that leaves. */
  tl_traceset_context_add_event_hook (replay->context, klass, TL_PRIORITY_BEFORE_STATE, add_event,
                                      g_memdup2 (&(Binding){ row, get_cell }, sizeof (Binding)),
                                      free_binding);
  return row;
}

gpointer
tl_sql_watch_classes (TlReplay *replay, TlSqlSink *sink, TlClassHook hook)
{
  TlSqlEventRow *row = g_new (TlSqlEventRow, 1);

  *row = (TlSqlEventRow){ sink, replay };
  tl_traceset_context_add_class_hook (replay->context, hook, row, NULL);
  return row;
}

static void
warn_of_losses (TlSqlScope *scope, TlRange range)
{
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (scope->model, range);

  for (guint i = 0; i < gaps->len; i++)
    if (tl_gap_is_loss (&g_array_index (gaps, TlGap, i)))
      {
        tl_sql_scope_warn (scope, _ ("the tracer lost events here, so counts of them are too low"));
        return;
      }
}

gboolean
tl_sql_scan_events (TlSqlScan *scan, guint64 n_events, guint n_json_columns, TlSqlAttachFunc attach,
                    GError **error)
{
  TlRange range =
      tl_sql_bounds_to_range (tl_sql_conditions_get_bounds (scan->conditions, TL_SQL_EVENT_TIME));
  double share = (double) n_events / (double) MAX (tl_model_get_n_events (scan->scope->model), 1);
  guint row_size = scan->columns->len * BYTES_PER_CELL + n_json_columns * BYTES_PER_OBJECT;

  warn_of_losses (scan->scope, tl_range_intersect (range, scan->scope->range));
  if (n_events > 0 || !tl_model_is_loaded (scan->scope->model))
    return tl_sql_scan_replay (scan, range, share * row_size, attach, error);
  return TRUE;
}
