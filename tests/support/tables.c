#include "support/tables.h"

#include "support/ui.h"

TlTable *
tl_ui_find_table (const char *name)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len; i++)
    if (TL_IS_TABLE (widgets->pdata[i]) &&
        g_strcmp0 (
            atk_object_get_name (gtk_widget_get_accessible (gtk_bin_get_child (widgets->pdata[i]))),
            name) == 0)
      return widgets->pdata[i];

  g_error ("No table is called “%s”", name);
}

const TlTableRow *
tl_ui_find_row (TlTable *table, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, " / ", -1);
  const TlTableRow *row = tl_table_get_rows (table);

  for (char **name = names; *name != NULL && row != NULL; name++)
    {
      const TlTableRow *parent = g_steal_pointer (&row);

      for (guint i = 0; i < tl_table_row_count_children (parent) && row == NULL; i++)
        if (g_str_equal (((TlTableRow *) parent->children->pdata[i])->cells[0].text, *name))
          row = parent->children->pdata[i];
    }

  return row;
}

gint64
tl_ui_get_number (TlTable *table, const char *path, guint column)
{
  const TlTableRow *row = tl_ui_find_row (table, path);

  g_assert_nonnull (row);
  return row->cells[column].number;
}

void
tl_ui_click_row (TlTable *table, const char *path)
{
  GtkTreeView *tree = GTK_TREE_VIEW (gtk_bin_get_child (GTK_BIN (table)));
  g_autoptr (GtkTreePath) cursor = NULL;
  GdkRectangle area;

  g_assert_nonnull (tl_ui_find_row (table, path));
  tl_table_select (table, tl_ui_find_row (table, path));
  tl_ui_flush ();
  gtk_tree_view_get_cursor (tree, &cursor, NULL);
  gtk_tree_view_get_cell_area (tree, cursor, gtk_tree_view_get_column (tree, 0), &area);
  gtk_tree_view_convert_bin_window_to_widget_coords (tree, area.x, area.y, &area.x, &area.y);
  tl_table_select (table, NULL);

  tl_ui_click_at (tree, area.x + area.width / 2, area.y + area.height / 2, GDK_BUTTON_PRIMARY);
  tl_ui_settle ();
}
