#include "views/query/result-table.h"

#include "views/base/commands.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define N_MEASURED_ROWS 100
#define CELL_PADDING 6
#define MAX_COLUMN_WIDTH 420

typedef struct
{
  TlView *view;
  const TlSqlResult *result;
  TlVirtualTable *table;
  GtkTreeView *tree;
} Table;

static Table *
get_table (gpointer widget)
{
  return g_object_get_data (widget, "tl-result-table");
}

/* Cells */

static char *
format_cell (const Table *self, guint64 row, guint column)
{
  return tl_sql_result_format (self->result, row, column, tl_view_get_axis (self->view));
}

static void
fill_row (GtkListStore *store, GtkTreeIter *iter, guint64 row, gpointer data)
{
  const Table *self = data;

  for (guint i = 0; i < self->result->columns->len; i++)
    {
      g_autofree char *text = format_cell (self, row, i);

      gtk_list_store_set (store, iter, i, text, -1);
    }
}

static void
show_rows (TlVirtualTable *table)
{
  tl_virtual_table_show_rows (table, tl_virtual_table_get_visible (table), fill_row,
                              get_table (table));
}

static int
measure (const Table *self, const char *text, PangoWeight weight)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int width;

  pango_attr_list_insert (attributes, pango_attr_weight_new (weight));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + 4 * CELL_PADDING;
}

/* From its title, and from rows all over the result. */
static int
measure_column (const Table *self, guint column, gboolean *has_text)
{
  const TlSqlResult *result = self->result;
  int width = measure (self, tl_sql_result_get_column (result, column)->key, PANGO_WEIGHT_BOLD);
  guint step = result->n_rows / N_MEASURED_ROWS + 1;

  for (guint row = 0; row < result->n_rows; row += row < N_MEASURED_ROWS / 4 ? 1 : step)
    {
      g_autofree char *text = format_cell (self, row, column);

      *has_text |= tl_sql_result_get_row (result, row)[column].type == TL_SQL_TEXT;
      width = MAX (width, measure (self, text, PANGO_WEIGHT_NORMAL));
    }
  return column + 1 < result->columns->len ? MIN (width, MAX_COLUMN_WIDTH) : width;
}

static void
add_column (Table *self, guint index)
{
  const TlColumn *of = tl_sql_result_get_column (self->result, index);
  gboolean is_text = of->type == TL_COLUMN_THREAD;
  int width = measure_column (self, index, &is_text);
  double alignment = is_text ? 0 : 1;
  GtkCellRenderer *cell = g_object_new (GTK_TYPE_CELL_RENDERER_TEXT, "xalign", alignment, "xpad",
                                        CELL_PADDING, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkTreeViewColumn *column =
      gtk_tree_view_column_new_with_attributes (of->key, cell, "text", index, NULL);

  /* A title would take its underscores for mnemonics. */
  gtk_tree_view_column_set_widget (column,
                                   g_object_new (GTK_TYPE_LABEL, "label", of->key, "visible", TRUE,
                                                 "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  g_object_set (column, "sizing", GTK_TREE_VIEW_COLUMN_FIXED, "fixed-width", width, "resizable",
                TRUE, "alignment", alignment, NULL);
  g_object_set_data (G_OBJECT (column), "tl-index", GUINT_TO_POINTER (index + 1));
  gtk_tree_view_append_column (self->tree, column);
}

static void
style_links (TlVirtualTable *table)
{
  const Table *self = get_table (table);
  GdkRGBA colour;

  if (!gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (table)),
                                       "tl_accent_color", &colour))
    return;

  for (guint i = 0; i < self->result->columns->len && i < gtk_tree_view_get_n_columns (self->tree);
       i++)
    {
      g_autoptr (GList) cells = gtk_cell_layout_get_cells (
          GTK_CELL_LAYOUT (gtk_tree_view_get_column (self->tree, (int) i)));

      if (tl_sql_result_has_links (self->result, i))
        g_object_set (cells->data, "foreground-rgba", &colour, NULL);
    }
}

/* Links */

static gboolean
find_link (const Table *self, GdkWindow *window, double x, double y, TlTarget *target)
{
  g_autoptr (GtkTreePath) path = NULL;
  GtkTreeViewColumn *column;

  if (window != gtk_tree_view_get_bin_window (self->tree) ||
      !gtk_tree_view_get_path_at_pos (self->tree, (int) x, (int) y, &path, &column, NULL, NULL))
    return FALSE;

  guint index = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (column), "tl-index"));
  guint64 row =
      tl_virtual_table_get_visible (self->table).first + *gtk_tree_path_get_indices (path);

  return index-- > 0 && row < self->result->n_rows &&
         tl_sql_result_has_links (self->result, index) &&
         tl_sql_result_get_row (self->result, row)[index].type != TL_SQL_NULL &&
         tl_sql_result_locate (self->result, row, index, target);
}

static gboolean
on_motion (GtkWidget *tree, const GdkEventMotion *event, Table *self)
{
  TlTarget target;
  g_autoptr (GdkCursor) hand =
      find_link (self, event->window, event->x, event->y, &target)
          ? gdk_cursor_new_from_name (gtk_widget_get_display (tree), "pointer")
          : NULL;

  gdk_window_set_cursor (gtk_tree_view_get_bin_window (self->tree), hand);
  return GDK_EVENT_PROPAGATE;
}

static void
on_event (GtkWidget *tree, const GdkEvent *event, Table *self)
{
  const GdkEventButton *click = &event->button;
  TlTarget target;

  if (event->type == GDK_BUTTON_RELEASE && click->button == GDK_BUTTON_PRIMARY &&
      !(click->state & gtk_accelerator_get_default_mod_mask ()) &&
      tl_virtual_table_get_selection (self->table).count <= 1 &&
      find_link (self, click->window, click->x, click->y, &target))
    tl_document_reveal (tl_view_get_document (self->view), &target);
}

static void
on_activated (TlVirtualTable *table, Table *self)
{
  TlDocument *document = tl_view_get_document (self->view);
  TlTarget target;

  if (tl_virtual_table_get_selection (table).count == 0)
    return;
  if (tl_sql_result_locate (self->result, tl_virtual_table_get_focus (table), TL_SQL_NO_COLUMN,
                            &target))
    tl_document_reveal (document, &target);
  else
    tl_document_inform (document, "%s", _ ("The row has no time or thread to go to"));
}

TlVirtualTable *
tl_result_table_new (TlView *view, const TlSqlResult *result)
{
  guint n_columns = result->columns->len;
  g_autofree GType *types = g_new (GType, n_columns);
  Table *self = g_new (Table, 1);

  for (guint i = 0; i < n_columns; i++)
    types[i] = G_TYPE_STRING;
  *self =
      (Table){ view, result, tl_virtual_table_new (gtk_list_store_newv ((int) n_columns, types)) };
  self->tree = tl_virtual_table_get_tree (self->table);
  g_object_set_data_full (G_OBJECT (self->table), "tl-result-table", self, g_free);

  for (guint i = 0; i < n_columns; i++)
    add_column (self, i);
  /* It takes the width that is left, which would part the last numbers from their row. */
  gtk_tree_view_append_column (self->tree, g_object_new (GTK_TYPE_TREE_VIEW_COLUMN, "sizing",
                                                         GTK_TREE_VIEW_COLUMN_FIXED, NULL));
  tl_widget_set_accessible_name (GTK_WIDGET (self->tree), _ ("Result"));

  g_signal_connect (self->table, "scrolled", G_CALLBACK (show_rows), NULL);
  g_signal_connect (self->table, "activated", G_CALLBACK (on_activated), self);
  g_signal_connect (self->table, "style-updated", G_CALLBACK (style_links), NULL);
  g_signal_connect (self->table, "map", G_CALLBACK (style_links), NULL);
  g_signal_connect (self->tree, "motion-notify-event", G_CALLBACK (on_motion), self);
  g_signal_connect (self->tree, "event-after", G_CALLBACK (on_event), self);
  tl_connect_swapped (self->table, "popup-menu", tl_commands_pop_up, view);
  tl_connect_swapped (tl_view_get_axis (view), "style-changed", show_rows, self->table);
  tl_virtual_table_set_n_rows (self->table, result->n_rows);
  show_rows (self->table);
  return self->table;
}
