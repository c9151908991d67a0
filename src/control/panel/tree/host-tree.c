#include "control/panel/tree/host-tree.h"

#include "control/panel/tree/wording.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ICON_SIZE 16
#define ICON_PADDING 3
#define FAINT "<span alpha='55%%'>%s</span>"

enum
{
  COLUMN_KEY, /* What a row keeps when its node is replaced. */
  COLUMN_TITLE,
  COLUMN_MARKUP,
  COLUMN_ICON,
  COLUMN_COLOR,
  COLUMN_ELLIPSIZE,
  N_COLUMNS,
};

struct _TlHostTree
{
  GtkTreeView parent_instance;
  TlHostList *hosts;
  GtkTreeStore *store;
  GPtrArray *fresh_rows; /* The GtkTreeIters to unfold, while it is being updated. */
};

G_DEFINE_FINAL_TYPE (TlHostTree, tl_host_tree, GTK_TYPE_TREE_VIEW)

static guint targets_changed_signal;

static char *
dup_key (const TlNode *node)
{
  return g_strdup_printf ("%d/%s/%s/%s", node->kind, tl_node_get (node, "pid") ?: "",
                          tl_node_get (node, "type") ?: "",
                          tl_node_get (node, "trace") ?: tl_node_get_name (node));
}

static gboolean
has_text (TlHostTree *self, GtkTreeIter *row, int column, const char *text)
{
  g_autofree char *current = NULL;

  gtk_tree_model_get (GTK_TREE_MODEL (self->store), row, column, &current, -1);
  return g_strcmp0 (current, text) == 0;
}

static void
update_look (TlHostTree *self, GtkTreeIter *row, const TlNode *node)
{
  g_auto (TlLook) look = tl_look_of (node);
  g_autofree char *markup =
      look.faint ? g_markup_printf_escaped (FAINT "  " FAINT, look.title, look.remark ?: "")
                 : g_markup_printf_escaped ("%s  " FAINT, look.title, look.remark ?: "");

  if (!has_text (self, row, COLUMN_MARKUP, markup) ||
      !has_text (self, row, COLUMN_ICON, look.icon) ||
      !has_text (self, row, COLUMN_COLOR, look.color))
    gtk_tree_store_set (self->store, row, COLUMN_TITLE, look.title, COLUMN_MARKUP, markup,
                        COLUMN_ICON, look.icon, COLUMN_COLOR, look.color, -1);
}

/* As gtk_tree_store_remove(). GtkTreeView leaks if an expanded row goes before its children. */
static gboolean
remove_row (TlHostTree *self, GtkTreeIter *row)
{
  GtkTreeIter child;

  while (gtk_tree_model_iter_children (GTK_TREE_MODEL (self->store), &child, row))
    remove_row (self, &child);

  return gtk_tree_store_remove (self->store, row);
}

/* Removes the rows from @row up to the one with @key, if there is one, and moves @row to that. */
static gboolean
skip_to_key (TlHostTree *self, GtkTreeIter *row, const char *key)
{
  GtkTreeIter probe = *row;
  guint distance = 0;

  for (; !has_text (self, &probe, COLUMN_KEY, key); distance++)
    if (!gtk_tree_model_iter_next (GTK_TREE_MODEL (self->store), &probe))
      return FALSE;

  while (distance-- > 0)
    remove_row (self, row);
  return TRUE;
}

static gboolean
unfolds_by_itself (const TlNode *node)
{
  return node->kind == TL_NODE_HOST || node->kind == TL_NODE_SESSIONS ||
         node->kind == TL_NODE_SESSION || node->kind == TL_NODE_DOMAIN ||
         node->kind == TL_NODE_TRIGGERS || node->kind == TL_NODE_TRIGGER;
}

/* A recording's row ends with its size, which a long title must not push out. */
static PangoEllipsizeMode
choose_ellipsis (const TlNode *node)
{
  return node->kind == TL_NODE_RECORDING ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END;
}

static void
update_children (TlHostTree *self, GtkTreeIter *parent, GPtrArray *nodes)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  GtkTreeIter next;
  gboolean has_next = gtk_tree_model_iter_children (model, &next, parent);

  for (guint i = 0; i < nodes->len; i++)
    {
      const TlNode *node = nodes->pdata[i];
      g_autofree char *key = dup_key (node);
      GtkTreeIter row;

      if (has_next && skip_to_key (self, &next, key))
        {
          row = next;
          has_next = gtk_tree_model_iter_next (model, &next);
        }
      else
        gtk_tree_store_insert_with_values (self->store, &row, parent, i, COLUMN_KEY, key,
                                           COLUMN_ELLIPSIZE, choose_ellipsis (node), -1);

      if (unfolds_by_itself (node) && !gtk_tree_model_iter_has_child (model, &row))
        g_ptr_array_add (self->fresh_rows, gtk_tree_iter_copy (&row));

      update_look (self, &row, node);
      update_children (self, &row, node->children);
    }

  while (has_next)
    has_next = remove_row (self, &next);
}

static void
update (TlHostTree *self)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new ();
  g_autoptr (GPtrArray) fresh =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_tree_iter_free);

  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    g_ptr_array_add (roots, (gpointer) tl_connection_get_tree (tl_host_list_get (self->hosts, i)));

  self->fresh_rows = fresh;
  update_children (self, NULL, roots);
  self->fresh_rows = NULL;

  for (guint i = 0; i < fresh->len; i++)
    {
      g_autoptr (GtkTreePath) path =
          gtk_tree_model_get_path (GTK_TREE_MODEL (self->store), fresh->pdata[i]);

      gtk_tree_view_expand_row (GTK_TREE_VIEW (self), path, FALSE);
    }

  g_signal_emit (self, targets_changed_signal, 0);
}

static void
on_selection_changed (TlHostTree *self)
{
  /* Halfway through an update, rows and nodes do not match. */
  if (self->fresh_rows == NULL && self->hosts != NULL)
    g_signal_emit (self, targets_changed_signal, 0);
}

static TlHostNode
resolve (TlHostTree *self, GtkTreePath *path)
{
  int depth;
  const int *indices = gtk_tree_path_get_indices_with_depth (path, &depth);
  TlConnection *connection = tl_host_list_get (self->hosts, indices[0]);
  const TlNode *node = tl_connection_get_tree (connection);

  for (int i = 1; i < depth; i++)
    node = node->children->pdata[indices[i]];

  return (TlHostNode){ connection, node };
}

static void
render_icon (GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
             GtkTreeIter *row, gpointer data)
{
  GtkWidget *view = gtk_tree_view_column_get_tree_view (column);
  g_autofree char *icon = NULL;
  g_autofree char *color_name = NULL;
  GdkRGBA color;

  gtk_tree_model_get (model, row, COLUMN_ICON, &icon, COLUMN_COLOR, &color_name, -1);
  g_object_set (cell, "icon-name", icon, NULL);
  if (color_name == NULL ||
      !gtk_style_context_lookup_color (gtk_widget_get_style_context (view), color_name, &color))
    return;

  int scale = gtk_widget_get_scale_factor (view);
  g_autoptr (GtkIconInfo) info = gtk_icon_theme_lookup_icon_for_scale (
      gtk_icon_theme_get_default (), icon, ICON_SIZE, scale, GTK_ICON_LOOKUP_FORCE_SIZE);
  g_autoptr (GdkPixbuf) pixbuf =
      info != NULL ? gtk_icon_info_load_symbolic (info, &color, NULL, NULL, NULL, NULL, NULL)
                   : NULL;

  if (pixbuf != NULL)
    {
      cairo_surface_t *surface = gdk_cairo_surface_create_from_pixbuf (pixbuf, scale, NULL);

      g_object_set (cell, "surface", surface, NULL);
      cairo_surface_destroy (surface);
    }
}

static gboolean
is_cut_short (GtkTreeView *view, GtkTreePath *path, GtkTreeIter *row)
{
  GtkTreeViewColumn *column = gtk_tree_view_get_column (view, 0);
  GtkCellArea *cells = gtk_cell_layout_get_area (GTK_CELL_LAYOUT (column));
  GtkCellAreaContext *context = gtk_cell_area_create_context (cells);
  GdkRectangle area;
  int minimum, natural;

  gtk_tree_view_column_cell_set_cell_data (column, gtk_tree_view_get_model (view), row, FALSE,
                                           FALSE);
  gtk_cell_area_get_preferred_width (cells, context, GTK_WIDGET (view), &minimum, &natural);
  gtk_tree_view_get_cell_area (view, path, column, &area);
  g_object_unref (context);
  return natural > area.width;
}

static gboolean
tl_host_tree_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                            GtkTooltip *tooltip)
{
  g_autoptr (GtkTreePath) path = NULL;
  GtkTreeIter row;

  if (!gtk_tree_view_get_tooltip_context (GTK_TREE_VIEW (widget), &x, &y, by_keyboard, NULL, &path,
                                          &row))
    return FALSE;

  const TlNode *node = resolve (TL_HOST_TREE (widget), path).node;
  g_auto (TlLook) look = tl_look_of (node);

  if (tl_node_get (node, "note") == NULL && !is_cut_short (GTK_TREE_VIEW (widget), path, &row))
    return FALSE;

  gtk_tooltip_set_text (tooltip, tl_node_get (node, "note") ?: tl_node_get (node, "recording") ?: look.title);
  gtk_tree_view_set_tooltip_row (GTK_TREE_VIEW (widget), tooltip, path);
  return TRUE;
}

/* A right click keeps a selection of several rows if it hits one of them. */
static gboolean
tl_host_tree_button_press_event (GtkWidget *widget, GdkEventButton *event)
{
  GtkTreeView *view = GTK_TREE_VIEW (widget);
  GtkTreeSelection *selection = gtk_tree_view_get_selection (view);
  g_autoptr (GtkTreePath) path = NULL;
  gboolean handled;

  if (!gdk_event_triggers_context_menu ((GdkEvent *) event))
    return GTK_WIDGET_CLASS (tl_host_tree_parent_class)->button_press_event (widget, event);

  gtk_widget_grab_focus (widget);
  if (!gtk_tree_view_get_path_at_pos (view, event->x, event->y, &path, NULL, NULL, NULL))
    gtk_tree_selection_unselect_all (selection);
  else if (!gtk_tree_selection_path_is_selected (selection, path))
    gtk_tree_view_set_cursor (view, path, NULL, FALSE);

  g_signal_emit_by_name (widget, "popup-menu", &handled);
  return GDK_EVENT_STOP;
}

static void
tl_host_tree_destroy (GtkWidget *widget)
{
  TlHostTree *self = TL_HOST_TREE (widget);

  if (self->hosts != NULL)
    g_signal_handlers_disconnect_by_data (self->hosts, self);
  g_clear_object (&self->hosts);
  g_clear_object (&self->store);
  GTK_WIDGET_CLASS (tl_host_tree_parent_class)->destroy (widget);
}

static void
tl_host_tree_class_init (TlHostTreeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_host_tree_destroy;
  widget_class->query_tooltip = tl_host_tree_query_tooltip;
  widget_class->button_press_event = tl_host_tree_button_press_event;
  targets_changed_signal = g_signal_new ("targets-changed", TL_TYPE_HOST_TREE, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tl_host_tree_init (TlHostTree *self)
{
  GtkTreeView *view = GTK_TREE_VIEW (self);
  GtkTreeViewColumn *column = gtk_tree_view_column_new ();
  GtkCellRenderer *icon = g_object_new (GTK_TYPE_CELL_RENDERER_PIXBUF, "xpad", ICON_PADDING, NULL);
  GtkCellRenderer *text = gtk_cell_renderer_text_new ();

  self->store = gtk_tree_store_new (N_COLUMNS, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING,
                                    G_TYPE_STRING, G_TYPE_STRING, PANGO_TYPE_ELLIPSIZE_MODE);
  gtk_tree_view_column_pack_start (column, icon, FALSE);
  gtk_tree_view_column_set_cell_data_func (column, icon, render_icon, NULL, NULL);
  gtk_tree_view_column_pack_start (column, text, TRUE);
  gtk_tree_view_column_add_attribute (column, text, "markup", COLUMN_MARKUP);
  gtk_tree_view_column_add_attribute (column, text, "ellipsize", COLUMN_ELLIPSIZE);
  gtk_tree_view_append_column (view, column);

  g_object_set (self, "model", self->store, "headers-visible", FALSE, "has-tooltip", TRUE, NULL);
  gtk_widget_set_name (GTK_WIDGET (self), "host-tree");
  gtk_tree_view_set_search_column (view, COLUMN_TITLE);
  gtk_tree_selection_set_mode (gtk_tree_view_get_selection (view), GTK_SELECTION_MULTIPLE);
  g_signal_connect_swapped (gtk_tree_view_get_selection (view), "changed",
                            G_CALLBACK (on_selection_changed), self);
  tl_widget_set_accessible_name (GTK_WIDGET (self), _ ("Hosts and sessions"));
}

GtkWidget *
tl_host_tree_new (TlHostList *hosts)
{
  TlHostTree *self = g_object_new (TL_TYPE_HOST_TREE, NULL);

  self->hosts = g_object_ref (hosts);
  g_signal_connect_swapped (hosts, "changed", G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}

GArray *
tl_host_tree_list_selected (TlHostTree *self)
{
  GArray *selected = g_array_new (FALSE, FALSE, sizeof (TlHostNode));
  g_autolist (GtkTreePath) paths = gtk_tree_selection_get_selected_rows (
      gtk_tree_view_get_selection (GTK_TREE_VIEW (self)), NULL);

  for (GList *link = paths; link != NULL; link = link->next)
    {
      TlHostNode item = resolve (self, link->data);

      g_array_append_val (selected, item);
    }

  return selected;
}

void
tl_host_tree_reveal (TlHostTree *self, const TlNode *node, gboolean select)
{
  GtkTreeView *view = GTK_TREE_VIEW (self);
  g_autoptr (GtkTreePath) path = gtk_tree_path_new ();
  guint index = 0;

  for (; node->parent != NULL; node = node->parent)
    {
      g_ptr_array_find (node->parent->children, node, &index);
      gtk_tree_path_prepend_index (path, index);
    }

  for (index = 0; tl_connection_get_tree (tl_host_list_get (self->hosts, index)) != node;)
    index++;
  gtk_tree_path_prepend_index (path, index);

  gtk_tree_view_expand_to_path (view, path);
  gtk_tree_view_scroll_to_cell (view, path, NULL, FALSE, 0, 0);
  if (select)
    gtk_tree_view_set_cursor (view, path, NULL, FALSE);
}
