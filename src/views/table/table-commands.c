/* Copying and exporting a TlTable. */
#include "views/table/table-private.h"
#include "widgets/file-dialog.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TABLE_KEY "tl-table"

typedef struct
{
  TlTable *table;
  TlTableWriter *writer;
  gboolean is_tree;
} Export;

static char *
join_ancestors (const TlTableRow *row)
{
  GString *path = g_string_new (NULL);

  for (row = row->parent; row->parent != NULL; row = row->parent)
    {
      g_string_prepend (path, path->len > 0 ? " / " : "");
      g_string_prepend (path, row->cells[0].text ? row->cells[0].text : "");
    }

  return g_string_free (path, FALSE);
}

static void
write_row (const Export *export, const TlTableRow *row)
{
  if (export->is_tree)
    {
      g_autofree char *path = join_ancestors (row);

      tl_table_writer_add_text (export->writer, path);
    }

  for (guint i = 0; i < row->n_cells; i++)
    {
      const TlCell *cell = &row->cells[i];
      TlColumnType type = export->table->columns[i].type;

      if (!tl_table_wants_column (export->table, i))
        continue;

      if (tl_column_type_is_text (type))
        tl_table_writer_add_text (export->writer, cell->text);
      else if (!cell->has_number)
        tl_table_writer_add_none (export->writer);
      else if (export->table->columns[i].storage == TL_STORED_STRING)
        tl_table_writer_add_digits (export->writer, cell->text);
      else if (export->table->columns[i].storage == TL_STORED_DOUBLE)
        tl_table_writer_add_double (export->writer, cell->real);
      else
        tl_table_writer_add_int (export->writer, cell->number);
    }
}

static void
write_all_rows (const Export *export)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (g_ptr_array_add (pending, export->table->root); pending->len > 0;)
    {
      const TlTableRow *row = g_ptr_array_steal_index (pending, pending->len - 1);
      g_autoptr (GPtrArray) children = tl_table_list_children (export->table, row);

      if (row->parent != NULL && !(row->flags & TL_TABLE_ROW_HEADING))
        write_row (export, row);
      for (guint i = children->len; i-- > 0;)
        g_ptr_array_add (pending, children->pdata[i]);
    }
}

static void
write_selected_row (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter, gpointer data)
{
  const Export *export = data;
  const TlTableRow *row = tl_table_get_row_at (export->table, path);

  if (row != NULL)
    write_row (export, row);
}

char *
tl_table_to_csv (TlTable *self, gboolean only_selected)
{
  g_autoptr (TlOutput) output = tl_output_new_in_memory ();
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (TlColumn));
  Export export = { self, .is_tree = gtk_tree_view_get_show_expanders (self->tree) };

  if (export.is_tree)
    g_array_append_vals (columns, &(TlColumn){ "path", NULL, TL_COLUMN_TEXT }, 1);
  for (guint i = 0; i < self->n_columns; i++)
    if (tl_table_wants_column (self, i))
      g_array_append_vals (columns,
                           &(TlColumn){ self->columns[i].key, NULL, self->columns[i].type }, 1);

  export.writer =
      tl_table_writer_new (output, TL_FORMAT_CSV, (const TlColumn *) columns->data, columns->len);
  if (only_selected)
    gtk_tree_selection_selected_foreach (gtk_tree_view_get_selection (self->tree),
                                         write_selected_row, &export);
  else
    write_all_rows (&export);
  tl_table_writer_finish (export.writer);

  return g_strdup (tl_output_get_buffer (output)->str);
}

static TlTable *
get_active_table (TlView *view)
{
  return g_object_get_data (G_OBJECT (view), TABLE_KEY);
}

void
tl_table_offer_commands (TlTable *self)
{
  if (get_active_table (self->view) == NULL || gtk_widget_is_focus (GTK_WIDGET (self->tree)))
    g_object_set_data (G_OBJECT (self->view), TABLE_KEY, self);
}

static void
copy_rows (TlView *view)
{
  TlTable *self = get_active_table (view);
  int n_selected =
      gtk_tree_selection_count_selected_rows (gtk_tree_view_get_selection (self->tree));
  g_autofree char *csv = tl_table_to_csv (self, n_selected > 0);

  tl_widget_copy_text (GTK_WIDGET (self), csv);
  tl_document_inform (tl_view_get_document (view), "%s",
                      n_selected > 0 ? _ ("Copied the selected rows") : _ ("Copied the table"));
}

static void
on_exported (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlDocument) document = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_file_get_parse_name (G_FILE (file));

  if (g_file_replace_contents_finish (G_FILE (file), result, NULL, &error))
    tl_document_inform (document, _ ("Exported the table to %s"), name);
  else
    tl_document_report_error (document, error);
}

static void
export_to (GtkWidget *table, const char *path)
{
  TlTable *self = TL_TABLE (table);

  if (!tl_document_check_output (tl_view_get_document (self->view), path))
    return;

  char *csv = tl_table_to_csv (self, FALSE);
  g_autoptr (GBytes) bytes = g_bytes_new_take (csv, strlen (csv));
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_file_replace_contents_bytes_async (file, bytes, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                       on_exported,
                                       g_object_ref (tl_view_get_document (self->view)));
}

static void
export_rows (TlView *view)
{
  g_autofree char *name = g_strconcat (tl_view_get_info (view)->id, ".csv", NULL);

  tl_choose_file_to_save (GTK_WIDGET (get_active_table (view)), _ ("Export Table as CSV"), name,
                          export_to);
}

const TlCommand tl_table_commands[] = {
  { "copy", "edit-copy-symbolic", N_ ("Copy Rows"),
    N_ ("Copy the selected rows, or all of them, as CSV"), "<Control>c", copy_rows, NULL,
    TL_COMMAND_STARTS_GROUP | TL_COMMAND_IN_CONTEXT },
  { "export-csv", "document-save-symbolic", N_ ("Export as CSV…"), NULL, "<Control><Shift>e",
    export_rows, NULL, TL_COMMAND_IN_CONTEXT },
  { NULL },
};
