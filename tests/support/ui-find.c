/* Finds the widgets that are in sight, and reads them. */
#include "support/ui.h"

#define MAX_TREE_ROWS 500

static void
add_widgets (GtkWidget *widget, gpointer widgets)
{
  if (!gtk_widget_get_mapped (widget))
    return;

  g_ptr_array_add (widgets, widget);
  if (GTK_IS_CONTAINER (widget))
    gtk_container_forall (GTK_CONTAINER (widget), add_widgets, widgets);
}

static gboolean
is_tooltip (GtkWindow *window)
{
  return gtk_window_get_type_hint (window) == GDK_WINDOW_TYPE_HINT_TOOLTIP;
}

GPtrArray *
tl_ui_list_widgets (gpointer root)
{
  GPtrArray *widgets = g_ptr_array_new ();

  if (root != NULL)
    {
      /* A pane shows its view's toolbar beside the tabs. */
      if (TL_IS_VIEW (root) && !gtk_widget_is_ancestor (tl_view_get_toolbar (root), root))
        add_widgets (tl_view_get_toolbar (root), widgets);
      add_widgets (root, widgets);
      return widgets;
    }

  g_autoptr (GList) windows = g_list_reverse (gtk_window_list_toplevels ());

  for (GList *window = windows; window != NULL; window = window->next)
    if (!is_tooltip (window->data))
      add_widgets (window->data, widgets);
  return widgets;
}

GtkWidget *
tl_ui_lookup (const char *name)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);
  GtkWidget *passive = NULL;

  for (guint i = 0; i < widgets->len; i++)
    {
      GtkWidget *widget = widgets->pdata[i];

      if (g_strcmp0 (atk_object_get_name (gtk_widget_get_accessible (widget)), name) != 0)
        continue;
      if (GTK_IS_MENU_ITEM (widget) ||
          (gtk_widget_get_can_focus (widget) && !GTK_IS_LABEL (widget)))
        return widget;
      if (passive == NULL)
        passive = widget;
    }
  return passive;
}

GtkWidget *
tl_ui_find (const char *name)
{
  for (gint64 began = g_get_monotonic_time (); tl_ui_lookup (name) == NULL;)
    tl_ui_wait_a_little (began, name);
  return tl_ui_lookup (name);
}

static GtkWidget *
lookup_type (gpointer root, GType type)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (root);

  for (guint i = 0; i < widgets->len; i++)
    if (G_TYPE_CHECK_INSTANCE_TYPE (widgets->pdata[i], type))
      return widgets->pdata[i];
  return NULL;
}

gpointer
tl_ui_find_type (gpointer root, GType type)
{
  for (gint64 began = g_get_monotonic_time (); lookup_type (root, type) == NULL;)
    tl_ui_wait_a_little (began, g_type_name (type));
  return lookup_type (root, type);
}

static void
append_cells (GString *text, GtkTreeViewColumn *column, GtkTreeModel *model, GtkTreeIter *row)
{
  g_autoptr (GList) cells = gtk_cell_layout_get_cells (GTK_CELL_LAYOUT (column));

  gtk_tree_view_column_cell_set_cell_data (column, model, row, FALSE, FALSE);
  for (GList *cell = cells; cell != NULL; cell = cell->next)
    {
      g_autofree char *value = NULL;

      if (g_object_class_find_property (G_OBJECT_GET_CLASS (cell->data), "text") != NULL)
        g_object_get (cell->data, "text", &value, NULL);
      g_string_append (text, value ? value : "");
    }
}

/* The rows that are not folded away, with tabs between their columns. */
static void
append_tree_rows (GString *text, GtkTreeView *tree, GtkTreeIter *parent)
{
  GtkTreeModel *model = gtk_tree_view_get_model (tree);
  guint n_columns = gtk_tree_view_get_n_columns (tree);
  GtkTreeIter row;

  for (int i = 0; i < MAX_TREE_ROWS && gtk_tree_model_iter_nth_child (model, &row, parent, i); i++)
    {
      g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (model, &row);

      for (guint column = 0; column < n_columns; column++)
        {
          append_cells (text, gtk_tree_view_get_column (tree, column), model, &row);
          g_string_append_c (text, column + 1 < n_columns ? '\t' : '\n');
        }
      if (gtk_tree_view_row_expanded (tree, path))
        append_tree_rows (text, tree, &row);
    }
}

char *
tl_ui_read_text (gpointer root)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (root);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < widgets->len; i++)
    {
      gpointer widget = widgets->pdata[i];

      if (GTK_IS_LABEL (widget))
        g_string_append_printf (text, "%s\n", gtk_label_get_text (widget));
      else if (GTK_IS_ENTRY (widget))
        g_string_append_printf (text, "%s\n", gtk_entry_get_text (widget));
      else if (GTK_IS_TREE_VIEW (widget) && gtk_tree_view_get_model (widget) != NULL)
        append_tree_rows (text, widget, NULL);
    }
  return g_string_free (text, FALSE);
}

gboolean
tl_ui_shows (gpointer root, const char *part)
{
  g_autofree char *text = tl_ui_read_text (root);

  return strstr (text, part) != NULL;
}

static GtkWidget *
lookup_tooltip (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (is_tooltip (window->data) && gtk_widget_get_mapped (window->data))
      return window->data;
  return NULL;
}

char *
tl_ui_read_tooltip (gpointer widget, int x, int y)
{
  /* GTK asks for a tooltip only when the pointer moves. */
  tl_ui_move (widget, x + 1, y);
  tl_ui_move (widget, x, y);
  TL_UI_WAIT (lookup_tooltip () != NULL);
  return g_strchomp (tl_ui_read_text (lookup_tooltip ()));
}

char *
tl_ui_read_clipboard (void)
{
  return gtk_clipboard_wait_for_text (gtk_clipboard_get (GDK_SELECTION_CLIPBOARD));
}
