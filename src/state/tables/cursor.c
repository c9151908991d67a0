#include "state/tables/cursor.h"

#include "state/analyses/census/census.h"

#include <math.h>

/* Reading a row's struct */

static gint64
read_integer (const TlTableColumn *column, gconstpointer row)
{
  gconstpointer member = (const char *) row + column->offset;

  switch (column->storage)
    {
    case TL_STORED_INT64:
      return *(const gint64 *) member;
    case TL_STORED_INT32:
      return *(const gint32 *) member;
    case TL_STORED_UINT32:
      return *(const guint32 *) member;
    case TL_STORED_UINT16:
      return *(const guint16 *) member;
    case TL_STORED_RANGE:
      return tl_range_length (*(const TlRange *) member);
    default:
      g_return_val_if_reached (0);
    }
}

TlRowPlace
tl_table_def_locate (const TlTableDef *def, gconstpointer row)
{
  TlRowPlace place = { TL_THREAD_NONE, TL_CPU_ID_NONE, { TL_TIME_NONE, TL_TIME_NONE } };

  for (const TlTableColumn *column = def->columns; column->key != NULL; column++)
    if (column->type == TL_COLUMN_THREAD && place.thread == TL_THREAD_NONE)
      place.thread = read_integer (column, row);
    else if (column->type == TL_COLUMN_CPU && place.cpu == TL_CPU_ID_NONE)
      place.cpu = read_integer (column, row);
    else if (column->type != TL_COLUMN_TIME)
      continue;
    else if (g_str_equal (column->key, "end_ns"))
      place.range.end = read_integer (column, row);
    else if (g_str_equal (column->key, "start_ns") || g_str_equal (column->key, "time_ns"))
      place.range.begin = read_integer (column, row);

  place.range.end = MAX (place.range.begin, place.range.end);
  return place;
}

static TlDatum
text_datum (const char *text)
{
  return (TlDatum){ text != NULL, text };
}

/* For the columns that hold a thread, a CPU or a host. */
static TlDatum
look_up_cell (TlTableCursor *self, const TlTableColumn *column)
{
  if (column->storage == TL_STORED_NOWHERE)
    {
      TlRowPlace place = tl_table_def_locate (self->def, self->row);

      return text_datum (tl_catalog_find_host_name (self->catalog, place.thread, place.cpu));
    }

  guint id = read_integer (column, self->row);

  if (column->type == TL_COLUMN_HOST)
    return text_datum (id == TL_HOST_ANY ? NULL : tl_catalog_get_host_name (self->catalog, id));

  if (column->type == TL_COLUMN_CPU)
    {
      const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, id);

      return (TlDatum){ cpu != NULL, .number = cpu ? cpu->number : 0 };
    }

  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, id);
  gconstpointer stand_in = (const char *) self->row + column->stand_in;

  if (thread == NULL && column->stand_in == 0)
    return (TlDatum){ FALSE };
  if (thread == NULL && column->type == TL_COLUMN_THREAD_NAME)
    return text_datum (*(const char *const *) stand_in);
  if (thread == NULL)
    return (TlDatum){ *(const gint64 *) stand_in != TL_ID_NONE,
                      .number = *(const gint64 *) stand_in };
  if (column->type == TL_COLUMN_THREAD_NAME)
    return text_datum (thread->identity.name);
  return (TlDatum){ TRUE, .number = thread->identity.tid };
}

static TlDatum
read_cell (TlTableCursor *self, const TlTableColumn *column)
{
  gconstpointer member = (const char *) self->row + column->offset;

  if (column->storage == TL_STORED_STRING)
    return text_datum (*(const char *const *) member);
  if (column->storage == TL_STORED_DOUBLE)
    return (TlDatum){ isfinite (*(const double *) member), .real = *(const double *) member };
  if (column->type == TL_COLUMN_THREAD || column->type == TL_COLUMN_THREAD_NAME ||
      column->type == TL_COLUMN_CPU || column->type == TL_COLUMN_HOST)
    return look_up_cell (self, column);

  gint64 number = read_integer (column, self->row);
  gboolean is_tid = column->type == TL_COLUMN_ID && column->storage == TL_STORED_INT32;

  if (column->type == TL_COLUMN_TEXT)
    return text_datum (tl_string_table_get (tl_model_get_strings (self->model), number));
  return (TlDatum){ column->type == TL_COLUMN_INTEGER ||
                        number != (is_tid ? TL_TID_NONE : G_MININT64),
                    .number = number };
}

/* Columns and warnings */

int
tl_table_cursor_find_column (TlTableCursor *self, const char *key)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_strcmp0 (tl_table_cursor_get_column (self, i)->key, key) == 0)
      return (int) i;
  return -1;
}

void
tl_table_cursor_show_if (TlTableCursor *self, const char *key, gboolean is_shown)
{
  int index = tl_table_cursor_find_column (self, key);

  if (!is_shown && index >= 0)
    tl_table_cursor_get_column (self, index)->title = NULL;
}

void
tl_table_cursor_keep_if (TlTableCursor *self, const char *key, gboolean is_kept)
{
  int index = tl_table_cursor_find_column (self, key);

  if (!is_kept && index >= 0)
    *tl_table_cursor_get_column (self, index) = (TlTableColumn){ NULL };
}

void
tl_table_cursor_warn (TlTableCursor *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->warnings, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

gboolean
tl_table_def_has_events (const TlTableDef *def, TlModel *model)
{
  g_auto (GStrv) names = g_strsplit (def->events ? def->events : "", ",", -1);

  for (char **name = names; *name != NULL; name++)
    {
      /* perf puts the subsystem before an event's name. */
      g_autofree char *pattern = g_strconcat ("*", *name, NULL);

      if (tl_census_has_events (model, pattern))
        return TRUE;
    }
  return FALSE;
}

/* The cursor */

TlTableCursor *
tl_table_cursor_new_for_rows (const TlTableDef *def, TlModel *model, GArray *rows)
{
  TlTableCursor *self = g_new (TlTableCursor, 1);

  *self = (TlTableCursor){
    .def = def,
    .model = model,
    .columns = g_array_new (FALSE, FALSE, sizeof (TlTableColumn)),
    .warnings = g_ptr_array_new_with_free_func (g_free),
    .rows = rows ? g_array_ref (rows) : NULL,
    .catalog = model ? tl_model_ref_catalog (model) : NULL,
  };
  for (const TlTableColumn *column = def->columns; column->key != NULL; column++)
    g_array_append_vals (self->columns, column, 1);
  return self;
}

void
tl_table_cursor_free (TlTableCursor *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  if (self->state != NULL)
    self->free_state (self->state);
  g_array_unref (self->columns);
  g_ptr_array_unref (self->warnings);
  g_free (self->cells);
  g_strfreev (self->arguments);
  g_clear_pointer (&self->calls, tl_call_scope_unref);
  g_clear_pointer (&self->expanded, g_hash_table_unref);
  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_free (self);
}

static gboolean
list_rows (TlTableCursor *self, GError **error)
{
  g_clear_pointer (&self->rows, g_array_unref);
  self->next_row = 0;
  self->has_more = FALSE;
  if (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    self->rows = self->def->list (self, error);
  self->n_batches++;

  /* While the model loads, the rows can name threads that are newer than the catalog. */
  tl_catalog_unref (self->catalog);
  self->catalog = tl_model_ref_catalog (self->model);
  return self->rows != NULL;
}

gboolean
tl_table_cursor_open (TlTableCursor *self, TlModel *model, TlRange range, GCancellable *cancellable,
                      GError **error)
{
  self->model = model;
  self->catalog = tl_model_ref_catalog (model);
  self->range = range;
  self->cancellable = cancellable;
  if (!list_rows (self, error))
    return FALSE;

  tl_table_cursor_show_if (self, "host", self->catalog->n_hosts > 1);
  if (self->def->events != NULL && !tl_table_def_has_events (self->def, model))
    tl_table_cursor_warn (self,
                          "the trace lacks the events for this table: “lttng enable-event --kernel "
                          "'%s'” records them",
                          self->def->events);
  return TRUE;
}

void
tl_table_cursor_set_row (TlTableCursor *self, gconstpointer row)
{
  const TlTableColumn *columns = tl_table_cursor_get_column (self, 0);

  if (self->cells == NULL)
    self->cells = g_new0 (TlDatum, self->columns->len);
  self->row = row;
  for (guint i = 0; i < self->columns->len; i++)
    if (columns[i].key != NULL)
      self->cells[i] = read_cell (self, &columns[i]);
}

gboolean
tl_table_cursor_next (TlTableCursor *self, GError **error)
{
  while (self->rows == NULL || self->next_row == self->rows->len)
    if (!self->has_more || !list_rows (self, error))
      return FALSE;

  tl_table_cursor_set_row (self, self->rows->data +
                                     self->next_row++ * tl_table_cursor_get_row_size (self));
  return TRUE;
}

gsize
tl_table_cursor_get_row_size (TlTableCursor *self)
{
  return g_array_get_element_size (self->rows);
}
