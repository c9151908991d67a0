#include "views/base/commands.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define COMMAND_KEY "tl-command"
#define SEPARATOR_MARGIN 4
#define MAX_FLAT_CONTEXT_MENU 9

GPtrArray *
tl_commands_list (const TlViewInfo *info)
{
  GPtrArray *commands = g_ptr_array_new ();

  for (guint i = 0; i < TL_VIEW_MAX_COMMAND_TABLES; i++)
    for (const TlCommand *command = info->commands[i]; command && command->name; command++)
      g_ptr_array_add (commands, (gpointer) command);
  return commands;
}

static void
on_activate (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  const TlCommand *command = g_object_get_data (G_OBJECT (action), COMMAND_KEY);

  if (command->activate_with != NULL)
    command->activate_with (view, command->argument);
  else
    command->activate (view);
}

static void
on_change_state (GSimpleAction *action, GVariant *state, gpointer view)
{
  const TlCommand *command = g_object_get_data (G_OBJECT (action), COMMAND_KEY);

  g_simple_action_set_state (action, state);
  command->toggle (view, g_variant_get_boolean (state));
}

static GSimpleAction *
create_action (const TlCommand *command, TlView *view)
{
  GSimpleAction *action;

  if (command->toggle != NULL)
    {
      gboolean is_on = (command->flags & TL_COMMAND_STARTS_ON) != 0;

      action = g_simple_action_new_stateful (command->name, NULL, g_variant_new_boolean (is_on));
      g_signal_connect_object (action, "change-state", G_CALLBACK (on_change_state), view, 0);
    }
  else
    {
      action = g_simple_action_new (command->name, NULL);
      g_signal_connect_object (action, "activate", G_CALLBACK (on_activate), view, 0);
    }
  g_object_set_data (G_OBJECT (action), COMMAND_KEY, (gpointer) command);
  return action;
}

GActionGroup *
tl_commands_create_actions (GPtrArray *commands, TlView *view)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  for (guint i = 0; i < commands->len; i++)
    {
      g_autoptr (GSimpleAction) action = create_action (commands->pdata[i], view);

      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
    }
  return G_ACTION_GROUP (group);
}

/* Returns: (nullable) */
static char *
dup_first_key (const TlCommand *command)
{
  return command->keys ? g_strndup (command->keys, strcspn (command->keys, " ")) : NULL;
}

static char *
format_tooltip (const TlCommand *command)
{
  const char *text = _ (command->tooltip ? command->tooltip : command->label);
  g_autofree char *accelerator = dup_first_key (command);
  GdkModifierType modifiers;
  guint key;

  if (accelerator == NULL)
    return g_strdup (text);

  gtk_accelerator_parse (accelerator, &key, &modifiers);

  g_autofree char *key_label = gtk_accelerator_get_label (key, modifiers);

  return g_strdup_printf ("%s (%s)", text, key_label);
}

static GtkWidget *
create_button (const TlCommand *command)
{
  GtkWidget *button = command->toggle ? gtk_toggle_button_new () : gtk_button_new ();
  g_autofree char *action = g_strconcat ("view.", command->name, NULL);
  g_autofree char *tooltip = format_tooltip (command);

  if (command->icon != NULL)
    gtk_button_set_image (GTK_BUTTON (button),
                          gtk_image_new_from_icon_name (command->icon, GTK_ICON_SIZE_BUTTON));
  else
    gtk_button_set_label (GTK_BUTTON (button), _ (command->label));

  gtk_button_set_relief (GTK_BUTTON (button), GTK_RELIEF_NONE);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_set_tooltip_text (button, tooltip);
  tl_widget_set_accessible_name (button, _ (command->label));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  return button;
}

static int
compare_leading (gconstpointer a, gconstpointer b)
{
  const TlCommand *const *first = a, *const *second = b;

  return !((*first)->flags & TL_COMMAND_LEADS) - !((*second)->flags & TL_COMMAND_LEADS);
}

void
tl_commands_add_buttons (const TlViewInfo *info, GtkWidget *box)
{
  g_autoptr (GPtrArray) commands = tl_commands_list (info);
  gboolean needs_separator = FALSE;
  gboolean is_first = TRUE;

  for (const TlCommand *command = info->in_menu; command && command->name; command++)
    g_ptr_array_remove (commands, (gpointer) command);
  g_ptr_array_sort (commands, compare_leading);

  for (guint i = 0; i < commands->len; i++)
    {
      const TlCommand *command = commands->pdata[i];

      needs_separator |= (command->flags & TL_COMMAND_STARTS_GROUP) != 0 ||
                         (i > 0 && compare_leading (&commands->pdata[i - 1], &command) != 0);
      if (command->flags & TL_COMMAND_IN_MENU)
        continue;

      if (needs_separator && !is_first)
        gtk_container_add (GTK_CONTAINER (box), g_object_new (GTK_TYPE_SEPARATOR, "orientation",
                                                              GTK_ORIENTATION_VERTICAL, "margin",
                                                              SEPARATOR_MARGIN, NULL));
      gtk_container_add (GTK_CONTAINER (box), create_button (command));
      needs_separator = is_first = FALSE;
    }
  gtk_widget_show_all (box);
}

static void
append_item (GMenu *menu, const TlCommand *command)
{
  g_autofree char *action = g_strconcat ("view.", command->name, NULL);
  g_autofree char *accelerator = dup_first_key (command);
  g_autoptr (GMenuItem) item = g_menu_item_new (_ (command->label), action);

  if (accelerator != NULL)
    g_menu_item_set_attribute (item, "accel", "s", accelerator);
  g_menu_append_item (menu, item);
}

GMenuModel *
tl_commands_create_menu (GPtrArray *commands)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) section = NULL;
  g_autoptr (GMenu) submenu = NULL;

  for (guint i = 0; i < commands->len; i++)
    {
      const TlCommand *command = commands->pdata[i];

      if (section == NULL || (command->flags & TL_COMMAND_STARTS_GROUP))
        {
          g_clear_object (&section);
          section = g_menu_new ();
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        }
      if (command->submenu != NULL &&
          (i == 0 || g_strcmp0 (command->submenu,
                                ((const TlCommand *) commands->pdata[i - 1])->submenu) != 0))
        {
          g_clear_object (&submenu);
          submenu = g_menu_new ();
          g_menu_append_submenu (section, _ (command->submenu), G_MENU_MODEL (submenu));
        }
      append_item (command->submenu ? submenu : section, command);
    }
  return G_MENU_MODEL (menu);
}

static gboolean
event_matches (const GdkEventKey *event, const char *accelerator)
{
  GdkModifierType pressed = event->state & gtk_accelerator_get_default_mod_mask ();
  GdkModifierType modifiers;
  guint key;

  gtk_accelerator_parse (accelerator, &key, &modifiers);

  /* Whether a sign such as + takes Shift depends on the keyboard. */
  if (g_unichar_ispunct (gdk_keyval_to_unicode (key)) && !(modifiers & GDK_SHIFT_MASK))
    pressed &= ~GDK_SHIFT_MASK;

  return gdk_keyval_to_lower (event->keyval) == key && pressed == modifiers;
}

const TlCommand *
tl_commands_find_key (GPtrArray *commands, const GdkEventKey *event)
{
  for (guint i = 0; i < commands->len; i++)
    {
      const TlCommand *command = commands->pdata[i];
      g_auto (GStrv) keys = g_strsplit (command->keys ? command->keys : "", " ", -1);

      for (char **key = keys; *key != NULL; key++)
        if (event_matches (event, *key))
          return command;
    }
  return NULL;
}

/* The commands for what was clicked, and the others in a submenu. A short menu is left whole. */
static GMenuModel *
create_context_menu (const TlViewInfo *info)
{
  g_autoptr (GPtrArray) commands = tl_commands_list (info);
  g_autoptr (GMenuModel) all = tl_commands_create_menu (commands);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) rest = g_menu_new ();

  g_ptr_array_sort (commands, compare_leading);
  for (guint i = 0; i < commands->len; i++)
    {
      const TlCommand *command = commands->pdata[i];

      if (command->flags & (TL_COMMAND_LEADS | TL_COMMAND_IN_CONTEXT))
        append_item (menu, command);
    }
  if (commands->len <= MAX_FLAT_CONTEXT_MENU || g_menu_model_get_n_items (G_MENU_MODEL (menu)) == 0)
    return tl_commands_create_menu (commands);

  g_menu_append_submenu (rest, _ ("All Commands"), all);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (rest));
  return G_MENU_MODEL (g_steal_pointer (&menu));
}

gboolean
tl_commands_pop_up (TlView *view, GtkWidget *widget)
{
  g_autoptr (GdkEvent) event = gtk_get_current_event ();
  GList *menus = gtk_menu_get_for_attach_widget (widget);
  GtkMenu *menu = menus ? menus->data : NULL;

  if (menu == NULL)
    {
      g_autoptr (GMenuModel) model = create_context_menu (tl_view_get_info (view));

      menu = GTK_MENU (gtk_menu_new_from_model (model));
      gtk_menu_attach_to_widget (menu, widget, NULL);
    }

  if (event != NULL && event->type != GDK_KEY_PRESS)
    gtk_menu_popup_at_pointer (menu, event);
  else
    gtk_menu_popup_at_widget (menu, widget, GDK_GRAVITY_NORTH, GDK_GRAVITY_NORTH, NULL);
  return GDK_EVENT_STOP;
}
