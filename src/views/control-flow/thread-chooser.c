#include "views/control-flow/thread-chooser.h"

#include "core/text/text.h"
#include "views/base/dialog.h"
#include "views/control-flow/thread-rows.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define DIALOG_WIDTH 560
#define DIALOG_HEIGHT 520

typedef enum
{
  COLUMN_SHOWN,
  COLUMN_NAME,
  COLUMN_HOST,
  COLUMN_TID,
  COLUMN_PID,
  COLUMN_CPU_TIME,
  N_COLUMNS,
} Column;

/* The list holds only thread ids, and its cells are made as they are drawn. */
typedef struct
{
  TlView *view;
  TlCatalog *catalog;
  TlThreadsChosenFunc chosen;
  guint8 *unchosen;
  GArray *listed; /* TlThreadId: those that the search finds. */
  GtkWidget *search;
  GtkTreeView *list;
} Chooser;

static void
free_chooser (gpointer data)
{
  Chooser *self = data;

  tl_catalog_unref (self->catalog);
  g_free (self->unchosen);
  g_array_unref (self->listed);
  g_free (self);
}

static char *
format_cell (const TlCatalog *catalog, const TlThreadInfo *thread, Column column)
{
  gint32 number = column == COLUMN_TID ? thread->identity.tid : thread->identity.pid;

  if (column == COLUMN_NAME)
    return tl_text_to_printable (thread->identity.name, -1);
  if (column == COLUMN_HOST)
    return tl_text_to_printable (catalog->hosts[thread->identity.host], -1);
  if (column == COLUMN_CPU_TIME)
    return thread->cpu_ns > 0 ? tl_duration_format (thread->cpu_ns) : NULL;
  return number == TL_TID_NONE ? NULL : g_strdup_printf ("%d", number);
}

static void
fill_cell (GtkTreeViewColumn *view_column, GtkCellRenderer *cell, GtkTreeModel *model,
           GtkTreeIter *iter, gpointer data)
{
  const Chooser *self = data;
  Column column = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (cell), "tl-column"));
  TlThreadId id;

  gtk_tree_model_get (model, iter, 0, &id, -1);
  if (column == COLUMN_SHOWN)
    {
      g_object_set (cell, "active", !self->unchosen[id], NULL);
      return;
    }

  g_autofree char *text = format_cell (self->catalog, &self->catalog->threads[id], column);

  g_object_set (cell, "text", text, NULL);
}

static void
connect_column (Chooser *self, Column column)
{
  GtkTreeViewColumn *view_column = gtk_tree_view_get_column (self->list, column);
  g_autoptr (GList) cells = gtk_cell_layout_get_cells (GTK_CELL_LAYOUT (view_column));

  g_object_set_data (cells->data, "tl-column", GINT_TO_POINTER (column));
  gtk_tree_view_column_set_cell_data_func (view_column, cells->data, fill_cell, self, NULL);
  gtk_tree_view_column_set_visible (view_column,
                                    column != COLUMN_HOST || self->catalog->has_several_hosts);
}

static void
list_threads (Chooser *self)
{
  const char *text = gtk_entry_get_text (GTK_ENTRY (self->search));
  g_autoptr (GtkListStore) store = gtk_list_store_new (1, G_TYPE_UINT);
  gint64 number = g_ascii_strtoll (text, NULL, 10);

  g_array_set_size (self->listed, 0);
  for (TlThreadId id = 1; id <= self->catalog->n_threads; id++)
    {
      const TlThreadInfo *thread = &self->catalog->threads[id];

      if (thread->row != TL_ROW_NONE &&
          (strcasestr (thread->identity.name, text) != NULL ||
           (number > 0 && (thread->identity.tid == number || thread->identity.pid == number))))
        {
          g_array_append_val (self->listed, id);
          gtk_list_store_insert_with_values (store, NULL, -1, 0, id, -1);
        }
    }
  gtk_tree_view_set_model (self->list, GTK_TREE_MODEL (store));
}

static void
on_row_activated (Chooser *self, GtkTreePath *path)
{
  TlThreadId id = g_array_index (self->listed, TlThreadId, gtk_tree_path_get_indices (path)[0]);

  self->unchosen[id] = !self->unchosen[id];
  gtk_widget_queue_draw (GTK_WIDGET (self->list));
}

/* Of the listed threads, checks "all", "none", or the "active" ones. */
static void
check_listed (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Chooser *self = data;
  const char *which = g_variant_get_string (parameter, NULL);

  for (guint i = 0; i < self->listed->len; i++)
    {
      TlThreadId id = g_array_index (self->listed, TlThreadId, i);

      self->unchosen[id] = g_str_equal (which, "active") ? self->catalog->threads[id].cpu_ns == 0
                                                         : g_str_equal (which, "none");
    }
  gtk_widget_queue_draw (GTK_WIDGET (self->list));
}

static GtkWidget *
create_content (Chooser *self)
{
  GtkWidget *content = tl_layout_load (TL_LAYOUT ("thread-chooser"), "search", &self->search,
                                       "list", &self->list, NULL);

  for (Column column = 0; column < N_COLUMNS; column++)
    connect_column (self, column);
  tl_widget_add_actions (content, "chooser", &(GActionEntry){ "check", check_listed, "s" }, 1,
                         self);
  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (list_threads), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  return content;
}

static void
on_response (GtkWidget *dialog, int response, Chooser *self)
{
  if (response == GTK_RESPONSE_ACCEPT)
    {
      g_autoptr (GBytes) unchosen = g_bytes_new (self->unchosen, self->catalog->n_threads + 1);

      self->chosen (self->view, unchosen);
    }
  gtk_widget_destroy (dialog);
}

void
tl_choose_threads (TlView *view, TlCatalog *catalog, GBytes *unchosen, TlThreadsChosenFunc chosen)
{
  GtkWidget *dialog =
      tl_view_dialog_new (view, _ ("Choose Threads"), _ ("_Apply"), DIALOG_WIDTH, DIALOG_HEIGHT);
  GtkContainer *content = GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog)));
  Chooser *self = g_new (Chooser, 1);

  *self = (Chooser){ view, tl_catalog_ref (catalog), chosen, g_malloc (catalog->n_threads + 1),
                     g_array_new (FALSE, FALSE, sizeof (TlThreadId)) };
  for (TlThreadId id = 0; id <= catalog->n_threads; id++)
    self->unchosen[id] = tl_thread_set_has (unchosen, id);
  g_object_set_data_full (G_OBJECT (dialog), "tl-chooser", self, free_chooser);

  gtk_container_add (content, create_content (self));
  list_threads (self);

  g_signal_connect (dialog, "response", G_CALLBACK (on_response), self);
  gtk_widget_show_all (dialog);
}
