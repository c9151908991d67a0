#include "control-driver.h"

#include "control/panel/tree/host-tree.h"

static GtkTreeView *
get_tree (void)
{
  return tl_ui_find_type (NULL, TL_TYPE_HOST_TREE);
}

typedef struct
{
  const char *title;
  GtkTreePath *path;
} RowSearch;

static gboolean
match_row (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *row, gpointer data)
{
  RowSearch *search = data;
  g_autofree char *title = NULL;

  gtk_tree_model_get (model, row, gtk_tree_view_get_search_column (get_tree ()), &title, -1);
  if (g_strcmp0 (title, search->title) == 0)
    search->path = gtk_tree_path_copy (path);
  return search->path != NULL;
}

static GtkTreePath *
find_row (const char *title)
{
  RowSearch search = { title };

  gtk_tree_model_foreach (gtk_tree_view_get_model (get_tree ()), match_row, &search);
  return search.path;
}

gboolean
has_row (const char *title)
{
  g_autoptr (GtkTreePath) path = find_row (title);

  return path != NULL;
}

static GdkPoint
locate_row (const char *title)
{
  GdkRectangle area;

  /* A dialog stays open until its command has worked. */
  TL_UI_WAIT (has_row (title) && !GTK_IS_DIALOG (gtk_grab_get_current ()));

  g_autoptr (GtkTreePath) path = find_row (title);

  gtk_tree_view_expand_to_path (get_tree (), path);
  gtk_tree_view_scroll_to_cell (get_tree (), path, NULL, FALSE, 0, 0);
  tl_ui_flush ();
  gtk_tree_view_get_cell_area (get_tree (), path, gtk_tree_view_get_column (get_tree (), 0), &area);
  return (GdkPoint){ area.x + area.width / 2, area.y + area.height / 2 };
}

void
click_row (const char *title, guint button)
{
  GdkPoint point = locate_row (title);

  tl_ui_click_at (get_tree (), point.x, point.y, button);
}

void
open_row (const char *title)
{
  GdkPoint point = locate_row (title);

  tl_ui_double_click_at (get_tree (), point.x, point.y);
}

void
press (const char *name)
{
  TL_UI_WAIT (gtk_widget_is_sensitive (tl_ui_find (name)));
  tl_ui_click (name);
}

TlEditor *
find_editor (const char *key)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (tl_ui_find_type (NULL, GTK_TYPE_DIALOG));

  for (guint i = 0; i < widgets->len; i++)
    if (TL_IS_EDITOR (widgets->pdata[i]) &&
        g_str_equal (gtk_widget_get_name (widgets->pdata[i]), key))
      return widgets->pdata[i];

  g_error ("The dialog does not ask for %s", key);
}

void
answer (const char *key, const char *value)
{
  tl_editor_set_answer (find_editor (key), value);
  tl_ui_flush ();
}

void
unfold_options (void)
{
  gtk_expander_set_expanded (
      tl_ui_find_type (tl_ui_find_type (NULL, GTK_TYPE_DIALOG), GTK_TYPE_EXPANDER), TRUE);
  tl_ui_flush ();
}

TlWindow *
open_connected (void)
{
  TlWindow *window = tl_ui_new_window ();

  tl_test_daemon_start ();
  press ("Connect");
  TL_UI_WAIT (has_row ("Sessions"));
  return window;
}
