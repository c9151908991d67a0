#include "views/base/commands.h"
#include "views/table/table-private.h"
#include "widgets/widgets.h"

/* A tree view costs time for each row that it holds, and nobody scrolls through more. */
#define MAX_SHOWN_CHILDREN 2000
#define FILTER_WIDTH_CHARS 18

G_DEFINE_FINAL_TYPE (TlTable, tl_table, GTK_TYPE_SCROLLED_WINDOW)

static GtkTreeModel *
get_model (TlTable *self)
{
  return gtk_tree_view_get_model (self->tree);
}

static const TlTableRow *
get_row (TlTable *self, GtkTreeIter *iter)
{
  const TlTableRow *row;

  gtk_tree_model_get (get_model (self), iter, 0, &row, -1);
  return row;
}

const TlTableRow *
tl_table_get_row_at (TlTable *self, GtkTreePath *path)
{
  GtkTreeIter iter;

  return gtk_tree_model_get_iter (get_model (self), &iter, path) ? get_row (self, &iter) : NULL;
}

/* Filling the tree view */

static gboolean
can_expand (const TlTableRow *row)
{
  return row->children != NULL || (row->flags & TL_TABLE_ROW_LAZY);
}

static gboolean
is_expanded (TlTable *self, const TlTableRow *row)
{
  gpointer choice;

  if (g_hash_table_contains (self->leads, row))
    return TRUE;
  if (g_hash_table_lookup_extended (self->expansions, &row->key, NULL, &choice))
    return GPOINTER_TO_INT (choice);
  return (row->flags & TL_TABLE_ROW_EXPANDED) != 0;
}

/* A row that can expand gets a placeholder, and its children only when it does. */
static void
insert_children (TlTable *self, GtkTreeStore *store, GtkTreeIter *parent_iter,
                 const TlTableRow *parent)
{
  g_autoptr (GPtrArray) children = tl_table_list_children (self, parent);
  GtkTreeIter iter, placeholder;

  if (children->len > MAX_SHOWN_CHILDREN)
    gtk_tree_store_prepend (store, &placeholder, parent_iter);

  for (guint i = MIN (children->len, MAX_SHOWN_CHILDREN); i-- > 0;)
    {
      gtk_tree_store_insert_with_values (store, &iter, parent_iter, 0, 0, children->pdata[i], -1);
      if (can_expand (children->pdata[i]))
        {
          gtk_tree_store_prepend (store, &placeholder, &iter);
          gtk_tree_view_set_show_expanders (self->tree, TRUE);
        }
    }
}

static void
restore_expansions (TlTable *self, GtkTreeIter *parent)
{
  GtkTreeIter iter;

  for (gboolean more = gtk_tree_model_iter_children (get_model (self), &iter, parent); more;
       more = gtk_tree_model_iter_next (get_model (self), &iter))
    {
      const TlTableRow *row = get_row (self, &iter);

      if (row != NULL && can_expand (row) && is_expanded (self, row))
        {
          g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (get_model (self), &iter);

          gtk_tree_view_expand_row (self->tree, path, FALSE);
        }
    }
}

static void
remember_expansion (TlTable *self, const TlTableRow *row, gboolean is_open)
{
  if (!g_hash_table_contains (self->leads, row))
    g_hash_table_insert (self->expansions, g_memdup2 (&row->key, sizeof row->key),
                         GINT_TO_POINTER (is_open));
}

static void
on_row_expanded (TlTable *self, GtkTreeIter *iter)
{
  GtkTreeStore *store = GTK_TREE_STORE (get_model (self));
  const TlTableRow *row = get_row (self, iter);
  GtkTreeIter first;

  remember_expansion (self, row, TRUE);
  if (row->children == NULL)
    {
      g_signal_emit_by_name (self, "children-wanted", row);
      return;
    }

  if (gtk_tree_model_iter_children (get_model (self), &first, iter) &&
      get_row (self, &first) == NULL)
    {
      insert_children (self, store, iter, row);
      gtk_tree_store_remove (store, &first);
    }
  restore_expansions (self, iter);
}

static void
on_row_collapsed (TlTable *self, GtkTreeIter *iter)
{
  remember_expansion (self, get_row (self, iter), FALSE);
}

typedef struct
{
  TlTable *table;
  guint64 key;
  GtkTreePath *path;
} KeySearch;

static gboolean
match_key (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *iter, gpointer data)
{
  KeySearch *search = data;
  const TlTableRow *row = get_row (search->table, iter);

  if (row != NULL && row->key == search->key)
    search->path = gtk_tree_path_copy (path);
  return search->path != NULL;
}

/* Returns: (nullable) */
static GtkTreePath *
find_key (TlTable *self, guint64 key)
{
  KeySearch search = { self, key };

  gtk_tree_model_foreach (get_model (self), match_key, &search);
  return search.path;
}

/* @root can also be the one that it has. */
void
tl_table_set_rows (TlTable *self, TlTableRow *root)
{
  const TlTableLayout *layout = &((const TlTableReading *) root->data)->layout;
  const TlTableRow *selected = tl_table_get_selected (self);
  g_autoptr (TlTableRow) old_root = root != self->root ? self->root : NULL;
  g_autoptr (GtkTreeStore) store = gtk_tree_store_new (1, G_TYPE_POINTER);
  g_autoptr (GtkTreePath) top = NULL;
  g_autoptr (GtkTreePath) cursor = NULL;
  GtkTreeIter iter;

  if (gtk_widget_get_realized (GTK_WIDGET (self->tree)))
    gtk_tree_view_get_visible_range (self->tree, &top, NULL);

  self->is_updating = TRUE;
  self->root = root;
  if (layout->def != self->layout.def)
    {
      gtk_tree_view_set_model (self->tree, NULL);
      tl_table_set_layout (self, layout);
    }
  tl_table_find_leads (self);
  tl_table_find_empty_columns (self);
  tl_table_find_text_widths (self);
  insert_children (self, store, NULL, root);
  gtk_tree_view_set_model (self->tree, GTK_TREE_MODEL (store));
  restore_expansions (self, NULL);

  tl_table_mark_sort_column (self); /* A new model clears the arrow. */

  if (selected != NULL && (cursor = find_key (self, selected->key)) != NULL)
    gtk_tree_view_set_cursor (self->tree, cursor, NULL, FALSE);
  if (top != NULL && gtk_tree_model_get_iter (get_model (self), &iter, top))
    gtk_tree_view_scroll_to_cell (self->tree, top, NULL, TRUE, 0, 0);
  self->is_updating = FALSE;
}

/* The user's input */

static void
on_selection_changed (TlTable *self)
{
  if (!self->is_updating && !gtk_widget_in_destruction (GTK_WIDGET (self->tree)))
    g_signal_emit_by_name (self, "row-selected", tl_table_get_selected (self));
}

static void
on_row_activated (TlTable *self, GtkTreePath *path)
{
  const TlTableRow *row = tl_table_get_row_at (self, path);

  if (row != NULL && !(row->flags & TL_TABLE_ROW_HEADING))
    g_signal_emit_by_name (self, "row-activated", row);
  else if (!gtk_tree_view_collapse_row (self->tree, path))
    gtk_tree_view_expand_row (self->tree, path, FALSE);
}

/* Returns: (nullable) */
static GtkTreePath *
find_clicked_path (TlTable *self, const GdkEventButton *event)
{
  GtkTreePath *path = NULL;

  if (event->window == gtk_tree_view_get_bin_window (self->tree))
    gtk_tree_view_get_path_at_pos (self->tree, event->x, event->y, &path, NULL, NULL, NULL);
  return path;
}

static gboolean
on_button_press (TlTable *self, GdkEventButton *event)
{
  if (!gdk_event_triggers_context_menu ((GdkEvent *) event))
    return GDK_EVENT_PROPAGATE;

  g_autoptr (GtkTreePath) path = find_clicked_path (self, event);

  if (path != NULL &&
      !gtk_tree_selection_path_is_selected (gtk_tree_view_get_selection (self->tree), path))
    gtk_tree_view_set_cursor (self->tree, path, NULL, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->tree));
  tl_commands_pop_up (self->view, GTK_WIDGET (self->tree));
  return GDK_EVENT_STOP;
}

static gboolean
on_button_release (TlTable *self, GdkEventButton *event)
{
  g_autoptr (GtkTreePath) path = find_clicked_path (self, event);
  const TlTableRow *row = path ? tl_table_get_row_at (self, path) : NULL;

  if (row != NULL && event->button == GDK_BUTTON_PRIMARY &&
      !(event->state & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)))
    g_signal_emit_by_name (self, "row-clicked", row);
  return GDK_EVENT_PROPAGATE;
}

/* Right and Left expand and collapse, as in other trees. */
static gboolean
on_key_press (TlTable *self, GdkEventKey *event)
{
  g_autoptr (GtkTreePath) path = NULL;

  gtk_tree_view_get_cursor (self->tree, &path, NULL);
  if (path == NULL || !gtk_widget_is_focus (GTK_WIDGET (self->tree)) ||
      (event->state & gtk_accelerator_get_default_mod_mask ()))
    return GDK_EVENT_PROPAGATE;

  if (event->keyval == GDK_KEY_Right)
    return gtk_tree_view_expand_row (self->tree, path, FALSE);
  return event->keyval == GDK_KEY_Left && gtk_tree_view_collapse_row (self->tree, path);
}

static void
tl_table_finalize (GObject *object)
{
  TlTable *self = TL_TABLE (object);

  tl_table_row_free (self->root);
  g_hash_table_unref (self->expansions);
  g_hash_table_unref (self->leads);
  g_free (self->filter);
  g_free (self->columns);
  G_OBJECT_CLASS (tl_table_parent_class)->finalize (object);
}

static void
tl_table_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  tl_table_fit_columns (TL_TABLE (widget), allocation->width);
  GTK_WIDGET_CLASS (tl_table_parent_class)->size_allocate (widget, allocation);
}

static void
tl_table_class_init (TlTableClass *klass)
{
  static const char *const signals[] = {
    "row-selected", "row-activated", "row-clicked", "children-wanted", "sorted",
  };

  G_OBJECT_CLASS (klass)->finalize = tl_table_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_table_size_allocate;
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], TL_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                  G_TYPE_POINTER);
}

static void
tl_table_init (TlTable *self)
{
  self->expansions = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->leads = g_hash_table_new (NULL, NULL);
  self->tree = g_object_new (GTK_TYPE_TREE_VIEW, "visible", TRUE, "enable-search", FALSE,
                             "show-expanders", FALSE, NULL);

  GtkTreeSelection *selection = gtk_tree_view_get_selection (self->tree);

  gtk_tree_selection_set_mode (selection, GTK_SELECTION_MULTIPLE);
  g_signal_connect_swapped (selection, "changed", G_CALLBACK (on_selection_changed), self);
  g_object_connect (self->tree, "swapped-signal::row-expanded", on_row_expanded, self,
                    "swapped-signal::row-collapsed", on_row_collapsed, self,
                    "swapped-signal::row-activated", on_row_activated, self,
                    "swapped-signal::button-press-event", on_button_press, self,
                    "swapped-signal::button-release-event", on_button_release, self,
                    "swapped-signal::key-press-event", on_key_press, self,
                    "swapped-signal::notify::is-focus", tl_table_offer_commands, self, NULL);
}

TlTable *
tl_table_new (TlView *view, const TlTableLayout *layout)
{
  TlTable *self = g_object_new (TL_TYPE_TABLE, NULL);

  self->view = view;
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (self->tree));
  tl_connect_swapped (self->tree, "popup-menu", tl_commands_pop_up, view);
  tl_table_set_up_columns (self);
  tl_table_offer_commands (self);
  tl_table_set_rows (self, tl_table_layout_read_rows (layout, NULL, NULL));
  return self;
}

const TlTableLayout *
tl_table_get_layout (TlTable *self)
{
  return &self->layout;
}

const TlTableColumn *
tl_table_get_column (TlTable *self, guint index)
{
  return &self->columns[index];
}

GHashTable *
tl_table_dup_expanded (TlTable *self)
{
  GHashTable *keys = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer key;

  for (g_hash_table_iter_init (&iter, self->expansions);
       g_hash_table_iter_next (&iter, &key, NULL);)
    g_hash_table_add (keys, g_memdup2 (key, sizeof (guint64)));
  return keys;
}

gboolean
tl_table_reveal_row (TlTable *self, const TlTableRow *row)
{
  TlRowPlace place = tl_table_def_locate (self->layout.def, row->data);
  const char *view = place.thread != TL_THREAD_NONE ? "control-flow"
                     : place.cpu != TL_CPU_ID_NONE  ? "resources"
                                                    : NULL;
  TlTarget target = { view, place.thread, place.cpu, place.range };

  tl_document_reveal (tl_view_get_document (self->view), &target);
  return tl_target_has_range (&target);
}

const TlTableRow *
tl_table_get_rows (TlTable *self)
{
  return self->root;
}

const TlTableRow *
tl_table_get_selected (TlTable *self)
{
  g_autoptr (GtkTreePath) path = NULL;

  gtk_tree_view_get_cursor (self->tree, &path, NULL);
  if (path == NULL ||
      !gtk_tree_selection_path_is_selected (gtk_tree_view_get_selection (self->tree), path))
    return NULL;
  return tl_table_get_row_at (self, path);
}

void
tl_table_select (TlTable *self, const TlTableRow *row)
{
  for (const TlTableRow *above = row ? row->parent : NULL; above != NULL; above = above->parent)
    remember_expansion (self, above, TRUE);
  if (row != NULL && row->parent != self->root)
    tl_table_set_rows (self, self->root);

  g_autoptr (GtkTreePath) path = row ? find_key (self, row->key) : NULL;

  self->is_updating = TRUE;
  gtk_tree_selection_unselect_all (gtk_tree_view_get_selection (self->tree));
  if (path != NULL)
    {
      gtk_tree_view_set_cursor (self->tree, path, NULL, FALSE);
      gtk_tree_view_scroll_to_cell (self->tree, path, NULL, FALSE, 0, 0);
    }
  self->is_updating = FALSE;
}

void
tl_table_sort (TlTable *self, guint column, GtkSortType order)
{
  self->sort_column = column;
  self->sort_order = order;
  tl_table_set_rows (self, self->root);
}

guint
tl_table_get_sort_column (TlTable *self)
{
  return self->sort_column;
}

void
tl_table_set_filter (TlTable *self, const char *text)
{
  g_free (self->filter);
  self->filter = text[0] != '\0' ? g_utf8_casefold (text, -1) : NULL;
  tl_table_set_rows (self, self->root);
}

static void
on_filter_changed (GtkEntry *entry, TlTable *self)
{
  tl_table_set_filter (self, gtk_entry_get_text (entry));
}

static void
clear_entry (GtkEntry *entry)
{
  gtk_entry_set_text (entry, "");
}

void
tl_table_add_filter_entry (TlTable *self, const char *placeholder)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", placeholder,
                                   "width-chars", FILTER_WIDTH_CHARS, NULL);

  g_signal_connect_object (entry, "search-changed", G_CALLBACK (on_filter_changed), self, 0);
  g_signal_connect (entry, "stop-search", G_CALLBACK (clear_entry), NULL);
  tl_view_add_tool (self->view, entry, placeholder, GTK_PACK_START);
}

GtkLabel *
tl_view_add_remark (TlView *view, const char *name)
{
  GtkLabel *label = GTK_LABEL (tl_label_new (NULL, "dim-label"));

  tl_view_add_tool (view, GTK_WIDGET (label), name, GTK_PACK_END);
  return label;
}
