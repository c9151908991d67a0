#include "control/panel/tree/menus.h"

#include "control/panel/tree/commands.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

static char *
dup_action_name (const TlNodeCommand *command)
{
  return g_strconcat ("control.", command->name, NULL);
}

/* The first has the place, unless only the second can act on the selection. */
static void
choose_between (GtkWidget *second, GParamSpec *property, GtkWidget *first)
{
  gboolean shows_second = gtk_widget_get_sensitive (second) && !gtk_widget_get_sensitive (first);

  gtk_widget_set_visible (first, !shows_second);
  gtk_widget_set_visible (second, shows_second);
}

static void
choose_between_swapped (GtkWidget *first, GParamSpec *property, GtkWidget *second)
{
  choose_between (second, property, first);
}

static void
share_place (GtkWidget *first, GtkWidget *second)
{
  gtk_widget_show_all (second);
  gtk_widget_hide (second);
  gtk_widget_set_no_show_all (second, TRUE);
  g_signal_connect_object (second, "notify::sensitive", G_CALLBACK (choose_between), first, 0);
  g_signal_connect_object (first, "notify::sensitive", G_CALLBACK (choose_between_swapped), second,
                           0);
}

void
tl_add_command_buttons (GtkWidget *host_box, GtkWidget *other_box)
{
  GtkWidget *previous = NULL;

  for (const TlNodeCommand *command = tl_node_commands; command->name != NULL; command++)
    if (command->icon != NULL)
      {
        g_autofree char *action = dup_action_name (command);
        g_autoptr (GString) name = g_string_new (_ (command->label));
        GtkWidget *box = (command->kinds & ~TL_KIND (HOST)) == 0 ? host_box : other_box;

        g_string_replace (name, "_", "", 0);
        g_string_replace (name, "…", "", 0);

        GtkWidget *button = tl_icon_button_new (command->icon, name->str, action);

        gtk_container_add (GTK_CONTAINER (box), button);
        if (previous != NULL && g_strcmp0 (command[-1].icon, command->icon) == 0)
          share_place (previous, button);
        previous = button;
      }
}

GMenuModel *
tl_create_command_menu (GArray *selected)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) section = NULL;

  for (const TlNodeCommand *command = tl_node_commands; command->name != NULL; command++)
    {
      g_autoptr (GArray) targets = tl_node_command_list_targets (command, selected, FALSE);
      g_autofree char *action = dup_action_name (command);

      if (command->opens_section)
        g_clear_object (&section);
      if (command->kinds != 0 && targets->len == 0)
        continue;

      if (section == NULL)
        {
          section = g_menu_new ();
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        }
      g_menu_append (section, _ (command->label), action);
    }

  return G_MENU_MODEL (menu);
}
