#include "cli/common/table-command.h"

void
tl_row_writer_init (TlRowWriter *self, TlCli *cli, TlTableCursor *cursor)
{
  guint n_columns = cursor->columns->len;

  *self = (TlRowWriter){ cursor, NULL, g_new (TlColumn, n_columns),
                         tl_cli_get_format (cli) == TL_FORMAT_TEXT };
  for (guint i = n_columns; self->is_text && i-- > 0;)
    {
      TlTableColumn column = *tl_table_cursor_get_column (cursor, i);

      if (column.is_printed_last)
        g_array_append_val (g_array_remove_index (cursor->columns, i), column);
    }
  for (guint i = 0; i < n_columns; i++)
    {
      const TlTableColumn *column = tl_table_cursor_get_column (cursor, i);

      self->columns[i] = (TlColumn){ column->key, column->title, column->type };
    }
  self->writer = tl_table_writer_new (tl_cli_get_output (cli), tl_cli_get_format (cli),
                                      self->columns, n_columns);
}

static gboolean
write_formatted (TlRowWriter *self, const TlTableColumn *column)
{
  g_autofree char *text = column->format (self->cursor->row);

  if (text != NULL)
    tl_table_writer_add_text (self->writer, text);
  return text != NULL;
}

void
tl_row_writer_add (TlRowWriter *self)
{
  const TlTableCursor *cursor = self->cursor;
  TlNesting nesting = cursor->def->is_nested ? *(const TlNesting *) cursor->row : (TlNesting){ 0 };
  gboolean is_heading = (nesting.flags & TL_TABLE_ROW_HEADING) != 0;

  if (is_heading && !self->is_text)
    return;

  for (guint i = 0; i < cursor->columns->len; i++)
    {
      const TlTableColumn *column = tl_table_cursor_get_column (self->cursor, i);
      const TlDatum *cell = &cursor->cells[i];

      if (self->is_text && column->format != NULL && write_formatted (self, column))
        continue;

      if (!cell->is_known || (is_heading && i > 0))
        tl_table_writer_add_none (self->writer);
      else if (cell->text != NULL && column->type == TL_COLUMN_NUMBER)
        tl_table_writer_add_digits (self->writer, cell->text);
      else if (cell->text != NULL)
        tl_table_writer_add_indented (self->writer, cell->text, i == 0 ? nesting.depth : 0);
      else if (column->storage == TL_STORED_DOUBLE)
        tl_table_writer_add_double (self->writer, cell->real);
      else
        tl_table_writer_add_int (self->writer, cell->number);
    }
}

void
tl_row_writer_clear (TlRowWriter *self)
{
  g_clear_pointer (&self->writer, tl_table_writer_finish);
  g_free (self->columns);
}

gboolean
tl_cli_open_cursor (TlCli *cli, TlTableCursor *cursor, GError **error)
{
  if (cursor->def->reads_calls && cursor->calls == NULL)
    {
      cursor->calls = tl_cli_open_calls (cli, NULL, error);
      if (cursor->calls == NULL || !tl_cli_read_calls (cli, cursor->calls, error))
        return FALSE;
    }

  TlModel *model = cursor->calls ? cursor->calls->model : tl_cli_load_model (cli, error);

  if (model == NULL || !tl_table_cursor_open (cursor, model, tl_cli_get_range (cli, model),
                                              tl_cli_get_cancellable (cli), error))
    return FALSE;

  for (guint i = 0; i < cursor->warnings->len; i++)
    tl_cli_warn ("%s", (const char *) cursor->warnings->pdata[i]);
  return TRUE;
}

gboolean
tl_cli_write_table (TlCli *cli, TlTableCursor *cursor, GError **error)
{
  g_auto (TlRowWriter) writer = { NULL };
  GError *failure = NULL;

  if (!tl_cli_open_cursor (cli, cursor, error))
    return FALSE;

  tl_row_writer_init (&writer, cli, cursor);
  while (tl_output_drain (tl_cli_get_output (cli)) && tl_table_cursor_next (cursor, &failure))
    tl_row_writer_add (&writer);

  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

gboolean
tl_cli_run_table (TlCli *cli, GError **error)
{
  g_autoptr (TlTableCursor) cursor = tl_cli_new_cursor (cli, error);

  return cursor != NULL && tl_cli_write_table (cli, cursor, error);
}
