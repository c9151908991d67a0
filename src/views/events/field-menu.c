#include "views/events/field-menu.h"

#include "core/text/text.h"
#include "state/analyses/census/census.h"
#include "state/analyses/events/field-path.h"
#include "views/base/dialog.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MENU_KEY "tl-field-menu"
#define CHOICE_KEY "tl-field-choice"
#define PATH_KEY "tl-field-path"
#define PAYLOAD_PREFIX "fields."
#define DIALOG_WIDTH 420

/* What the menu, and then the dialog, does with a field. */
typedef struct
{
  TlView *view;
  void (*choose) (const char *path, gpointer data);
  gpointer data;
  GStrv checked;
  GtkEntry *entry; /* The dialog's. */
} Choice;

char *
tl_field_dup_title (const char *path)
{
  return tl_text_to_printable (
      g_str_has_prefix (path, PAYLOAD_PREFIX) ? path + strlen (PAYLOAD_PREFIX) : path, -1);
}

static void
free_choice (gpointer choice)
{
  g_strfreev (((Choice *) choice)->checked);
  g_free (choice);
}

static Choice *
attach_choice (GtkWidget *owner, Choice choice)
{
  Choice *copy = g_memdup2 (&choice, sizeof choice);

  copy->checked = g_strdupv (choice.checked);
  g_object_set_data_full (G_OBJECT (owner), CHOICE_KEY, copy, free_choice);
  return copy;
}

/* The dialog for any other field */

static void
add_completions (GtkListStore *store, GHashTable *seen, const TlEventClass *klass)
{
  for (guint i = 0; i < klass->fields->len; i++)
    {
      char *path = tl_field_path_of (tl_event_class_get_field (klass, i));

      if (g_hash_table_add (seen, path) && g_utf8_validate (path, -1, NULL))
        gtk_list_store_insert_with_values (store, NULL, -1, 0, path, -1);
    }
}

static gboolean
contains_key (GtkEntryCompletion *completion, const char *key, GtkTreeIter *iter, gpointer data)
{
  g_autofree char *path = NULL;

  gtk_tree_model_get (gtk_entry_completion_get_model (completion), iter, 0, &path, -1);

  g_autofree char *folded = g_utf8_casefold (path, -1);

  return strstr (folded, key) != NULL;
}

static void
complete_fields (GtkEntry *entry, TlModel *model)
{
  TlTraceset *traceset = tl_model_get_traceset (model);
  g_autoptr (GtkListStore) store = gtk_list_store_new (1, G_TYPE_STRING);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GtkEntryCompletion) completion = gtk_entry_completion_new ();

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        if (tl_census_count_class (model, tl_trace_get_event_class (trace, id)) > 0)
          add_completions (store, seen, tl_trace_get_event_class (trace, id));
    }
  gtk_tree_sortable_set_sort_column_id (GTK_TREE_SORTABLE (store), 0, GTK_SORT_ASCENDING);
  gtk_entry_completion_set_model (completion, GTK_TREE_MODEL (store));
  gtk_entry_completion_set_text_column (completion, 0);
  gtk_entry_completion_set_match_func (completion, contains_key, NULL, NULL);
  gtk_entry_set_completion (entry, completion);
}

static void
on_response (GtkWidget *dialog, int response, Choice *choice)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_entry_get_text (choice->entry)));
  g_autofree char *path =
      g_strconcat (tl_field_path_has_scope (text) ? "" : PAYLOAD_PREFIX, text, NULL);

  /* Choosing a checked field again would turn it off. */
  if (response == GTK_RESPONSE_ACCEPT && *text != '\0' &&
      !g_strv_contains ((const char *const *) choice->checked, path))
    choice->choose (path, choice->data);
  gtk_widget_destroy (dialog);
}

static void
ask_for_field (GtkMenuItem *item, const Choice *of_menu)
{
  GtkWidget *dialog =
      tl_view_dialog_new (of_menu->view, _ ("Other Field"), _ ("C_hoose"), DIALOG_WIDTH, -1);
  Choice *choice = attach_choice (dialog, *of_menu);

  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))),
                     tl_layout_load (TL_LAYOUT ("field-dialog"), "entry", &choice->entry, NULL));
  complete_fields (choice->entry, tl_view_get_model (choice->view));
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), choice);
  gtk_widget_show (dialog);
}

/* The menu */

static void
on_field_activated (GObject *item, const Choice *choice)
{
  choice->choose (g_object_get_data (item, PATH_KEY), choice->data);
}

static void
add_field (GtkContainer *menu, const char *path, gboolean is_checked, Choice *choice)
{
  g_autofree char *title = tl_field_dup_title (path);
  GtkWidget *item = gtk_check_menu_item_new_with_label (title);

  gtk_check_menu_item_set_active (GTK_CHECK_MENU_ITEM (item), is_checked);
  g_object_set_data_full (G_OBJECT (item), PATH_KEY, g_strdup (path), g_free);
  g_signal_connect (item, "activate", G_CALLBACK (on_field_activated), choice);
  gtk_container_add (menu, item);
}

static void
add_items (GtkContainer *menu, const TlFieldMenu *fields, Choice *choice)
{
  GtkWidget *heading = gtk_menu_item_new_with_label (fields->heading);
  GtkWidget *other = gtk_menu_item_new_with_label (_ ("Other Field…"));

  gtk_widget_set_sensitive (heading, FALSE);
  gtk_container_add (menu, heading);
  for (const char *const *path = fields->checked; *path != NULL; path++)
    add_field (menu, *path, TRUE, choice);
  for (const char *const *path = fields->offered; *path != NULL; path++)
    if (!g_strv_contains (fields->checked, *path))
      add_field (menu, *path, FALSE, choice);
  gtk_container_add (menu, gtk_separator_menu_item_new ());
  gtk_container_add (menu, other);
  g_signal_connect (other, "activate", G_CALLBACK (ask_for_field), choice);
}

static void
destroy_menu (gpointer menu)
{
  gtk_widget_destroy (menu);
  g_object_unref (menu);
}

void
tl_field_menu_pop_up (const TlFieldMenu *fields, TlView *view, GtkWidget *button)
{
  g_autoptr (GdkEvent) event = gtk_get_current_event ();
  GtkWidget *menu = gtk_menu_new ();

  add_items (GTK_CONTAINER (menu), fields,
             attach_choice (
                 menu, (Choice){ view, fields->choose, fields->data, (GStrv) fields->checked }));
  gtk_widget_show_all (menu);
  gtk_menu_attach_to_widget (GTK_MENU (menu), GTK_WIDGET (view), NULL);
  tl_connect_swapped (view, "destroy", gtk_widget_destroy, menu);

  /* An entry is activated after its menu has closed, so the menu lasts until the next one. */
  g_object_set_data_full (G_OBJECT (view), MENU_KEY, g_object_ref (menu), destroy_menu);

  if (button != NULL)
    gtk_menu_popup_at_widget (GTK_MENU (menu), button, GDK_GRAVITY_SOUTH_WEST,
                              GDK_GRAVITY_NORTH_WEST, event);
  else
    gtk_menu_popup_at_widget (GTK_MENU (menu), GTK_WIDGET (view), GDK_GRAVITY_NORTH,
                              GDK_GRAVITY_NORTH, event);
}
