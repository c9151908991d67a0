#include "views/query/sidebar.h"

#include "state/sql/examples.h"
#include "state/sql/schema.h"
#include "views/query/library.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_CHARACTERS 600

/* Of both stores. */
enum
{
  COLUMN_MARKUP,
  COLUMN_TOOLTIP,
  COLUMN_TEXT, /* What choosing it gives; NULL for a heading. */
  COLUMN_NAME,
  COLUMN_IS_SAVED,
};

struct _TlQuerySidebar
{
  GtkBox parent_instance;
  GtkTreeView *query_tree, *table_tree;
  GtkTreeStore *queries, *tables;
};

G_DEFINE_FINAL_TYPE (TlQuerySidebar, tl_query_sidebar, GTK_TYPE_BOX)

static guint query_chosen_signal, name_chosen_signal, failed_signal;

static void
add_heading (GtkTreeStore *store, const char *title, GtkTreeIter *iter)
{
  g_autofree char *markup = g_markup_printf_escaped ("<b>%s</b>", title);

  gtk_tree_store_insert_with_values (store, iter, NULL, -1, COLUMN_MARKUP, markup, -1);
}

/* Queries */

static void
add_query (TlQuerySidebar *self, const char *name, const char *text, gboolean is_saved)
{
  g_autofree char *start =
      g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_SHOWN_CHARACTERS));
  g_autofree char *tooltip = g_markup_printf_escaped ("<tt>%s</tt>", start);
  g_autofree char *markup =
      g_markup_escape_text (name ? name : g_strdelimit (start, "\n\r\t", ' '), -1);

  gtk_tree_store_insert_with_values (self->queries, NULL, NULL, -1, COLUMN_MARKUP, markup,
                                     COLUMN_TOOLTIP, tooltip, COLUMN_TEXT, text, COLUMN_NAME, name,
                                     COLUMN_IS_SAVED, is_saved, -1);
}

static void
add_stored (TlQuerySidebar *self, GArray *stored, const char *title, gboolean are_saved)
{
  guint n_added = 0;

  for (guint i = 0; stored != NULL && i < stored->len; i++)
    {
      const TlStoredQuery *query = &g_array_index (stored, TlStoredQuery, i);

      if ((query->name != NULL) != are_saved)
        continue;
      if (n_added++ == 0)
        add_heading (self->queries, title, NULL);
      add_query (self, query->name, query->text, are_saved);
    }
}

void
tl_query_sidebar_reload (TlQuerySidebar *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) stored = tl_query_library_read (&error);

  gtk_tree_store_clear (self->queries);
  add_stored (self, stored, _ ("Saved"), TRUE);
  add_heading (self->queries, _ ("Examples"), NULL);
  for (const TlSqlExample *example = tl_sql_examples; example->title != NULL; example++)
    add_query (self, _ (example->title), example->text, FALSE);
  add_stored (self, stored, _ ("History"), FALSE);
  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error);
}

char *
tl_query_sidebar_dup_saved_name (TlQuerySidebar *self)
{
  g_autofree char *name = NULL;
  gboolean is_saved = FALSE;
  GtkTreeIter iter;

  if (gtk_tree_selection_get_selected (gtk_tree_view_get_selection (self->query_tree), NULL, &iter))
    gtk_tree_model_get (GTK_TREE_MODEL (self->queries), &iter, COLUMN_NAME, &name, COLUMN_IS_SAVED,
                        &is_saved, -1);
  return is_saved ? g_steal_pointer (&name) : NULL;
}

/* Tables */

static void
add_name (TlQuerySidebar *self, GtkTreeIter *parent, const char *name, const char *remark,
          const char *doc, GtkTreeIter *iter)
{
  g_autofree char *quoted = tl_sql_quote_name (name);
  g_autofree char *tooltip = g_markup_printf_escaped ("<b>%s</b>\n%s", name, _ (doc));
  g_autofree char *markup =
      g_markup_printf_escaped ("%s  <span alpha='60%%' size='small'>%s</span>", name, remark);

  gtk_tree_store_insert_with_values (self->tables, iter, parent, -1, COLUMN_MARKUP, markup,
                                     COLUMN_TOOLTIP, tooltip, COLUMN_TEXT, quoted, -1);
}

static void
add_table (TlQuerySidebar *self, const TlSqlTable *table)
{
  g_autofree char *count = g_strdup_printf ("%'" G_GUINT64_FORMAT, table->n_rows);
  GtkTreeIter iter;

  add_name (self, NULL, table->name, table->is_of_one_event ? count : _ (table->doc), table->doc,
            &iter);
  for (guint i = 0; i < table->columns->len; i++)
    {
      const TlSqlColumn *column = tl_sql_table_get_column (table, i);
      gboolean is_field = table->is_of_one_event && column->meaning <= TL_COLUMN_INTEGER;

      add_name (self, &iter, column->name,
                is_field ? tl_sql_content_to_string (column->content) : _ (column->doc),
                column->doc, NULL);
    }
}

void
tl_query_sidebar_set_tables (TlQuerySidebar *self, GPtrArray *tables)
{
  gboolean has_events = FALSE;

  gtk_tree_store_clear (self->tables);
  for (guint i = 0; i < tables->len; i++)
    {
      const TlSqlTable *table = tables->pdata[i];

      if (!tl_sql_table_is_listed (table))
        continue;
      if (table->is_of_one_event && !has_events)
        add_heading (self->tables, _ ("This trace's events"), NULL);
      has_events |= table->is_of_one_event;
      add_table (self, table);
    }
}

static void
on_row_activated (TlQuerySidebar *self, GtkTreePath *path, GtkTreeViewColumn *column,
                  GtkTreeView *tree)
{
  GtkTreeModel *model = gtk_tree_view_get_model (tree);
  g_autofree char *text = NULL;
  g_autofree char *name = NULL;
  GtkTreeIter iter;

  gtk_tree_model_get_iter (model, &iter, path);
  gtk_tree_model_get (model, &iter, COLUMN_TEXT, &text, COLUMN_NAME, &name, -1);
  if (text != NULL)
    g_signal_emit (self, tree == self->query_tree ? query_chosen_signal : name_chosen_signal, 0,
                   text, name);
}

static void
tl_query_sidebar_class_init (TlQuerySidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = TL_TYPE_QUERY_SIDEBAR;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("query-sidebar"));
  gtk_widget_class_bind_template_child (widget_class, TlQuerySidebar, query_tree);
  gtk_widget_class_bind_template_child (widget_class, TlQuerySidebar, table_tree);
  gtk_widget_class_bind_template_child (widget_class, TlQuerySidebar, queries);
  gtk_widget_class_bind_template_child (widget_class, TlQuerySidebar, tables);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);

  query_chosen_signal = g_signal_new ("query-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                      G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  name_chosen_signal = g_signal_new ("name-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_STRING);
  failed_signal = g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                1, G_TYPE_ERROR);
}

static void
tl_query_sidebar_init (TlQuerySidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
