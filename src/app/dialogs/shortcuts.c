#include "app/dialogs/shortcuts.h"

#include "app/dialogs/accelerators.h"
#include "views/base/view.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MARGIN 24
#define SPACING 6

/* GtkShortcutsWindow cannot scroll, and these would not fit a small screen. */

static GtkWidget *
create_keys (const char *keys)
{
  /* The keypad's keys look like the others. */
  g_autoptr (GRegex) keypad = g_regex_new (" \\S*KP_\\S+", 0, 0, NULL);
  g_autofree char *shown = g_regex_replace_literal (keypad, keys, -1, 0, "", 0, NULL);

  return g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", shown, "halign", GTK_ALIGN_END,
                       NULL);
}

static void
add_heading (GtkWidget *list, const char *title)
{
  GtkWidget *label = tl_label_new (title, "heading");

  g_object_set (label, "margin-top", MARGIN - SPACING, "wrap", TRUE, NULL);
  gtk_container_add (GTK_CONTAINER (list), label);
}

static void
add_row (GtkWidget *list, const char *what, GtkWidget *how)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, MARGIN);

  gtk_box_pack_start (GTK_BOX (row), tl_label_new (what, NULL), TRUE, TRUE, 0);
  gtk_container_add (GTK_CONTAINER (row), how);
  gtk_container_add (GTK_CONTAINER (list), row);
}

static void
add_window_keys (GtkWidget *list)
{
  const char *group = NULL;

  for (const TlAccelerator *entry = tl_accelerators; entry->action != NULL; entry++)
    {
      if (g_strcmp0 (entry->group, group) != 0)
        add_heading (list, _ (entry->group));
      group = entry->group;
      add_row (list, _ (entry->label), create_keys (entry->keys));
    }
}

/* Views share tables, so each goes once under the titles of all that have it. */
static char *
name_views_of_table (const TlCommand *table)
{
  GString *names = g_string_new (NULL);

  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    for (guint i = 0; i < TL_VIEW_MAX_COMMAND_TABLES; i++)
      if ((*info)->commands[i] == table)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", _ ((*info)->title));
  return g_string_free (names, FALSE);
}

static void
add_view_keys (GtkWidget *list)
{
  g_autoptr (GHashTable) done = g_hash_table_new (NULL, NULL);
  g_autofree char *heading = NULL;

  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    for (guint i = 0; i < TL_VIEW_MAX_COMMAND_TABLES; i++)
      {
        const TlCommand *table = (*info)->commands[i];

        if (table == NULL || !g_hash_table_add (done, (gpointer) table))
          continue;

        for (const TlCommand *command = table; command->name != NULL; command++)
          {
            g_autofree char *views = name_views_of_table (table);

            if (command->keys == NULL)
              continue;
            if (g_strcmp0 (views, heading) != 0)
              add_heading (list, views);
            g_free (heading);
            heading = g_steal_pointer (&views);
            add_row (list, _ (command->label), create_keys (command->keys));
          }
      }
}

void
tl_shortcuts_show (GtkWindow *parent)
{
  GtkWidget *scrolled, *list;
  GtkWidget *dialog =
      tl_layout_load (TL_LAYOUT ("shortcuts"), "scrolled", &scrolled, "list", &list, NULL);

  add_view_keys (list);
  add_window_keys (list);

  gtk_window_set_transient_for (GTK_WINDOW (dialog), parent);
  g_signal_connect (dialog, "response", G_CALLBACK (gtk_widget_destroy), NULL);
  gtk_widget_show_all (dialog);
  gtk_widget_grab_focus (scrolled);
}
