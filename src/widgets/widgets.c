#include "widgets/widgets.h"

GSimpleActionGroup *
tl_action_group_new (const GActionEntry *entries, guint n_entries, gpointer data)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, n_entries, data);
  return group;
}

GSimpleActionGroup *
tl_widget_add_actions (GtkWidget *widget, const char *prefix, const GActionEntry *entries,
                       guint n_entries, gpointer data)
{
  GSimpleActionGroup *group = tl_action_group_new (entries, n_entries, data);

  gtk_widget_insert_action_group (widget, prefix, G_ACTION_GROUP (group));
  g_object_set_data_full (G_OBJECT (widget), prefix, group, g_object_unref);
  return group;
}

void
tl_widget_borrow_actions (GtkWidget *widget, const char *prefix, gpointer owner)
{
  GActionGroup *group = owner ? g_object_get_data (owner, prefix) : NULL;

  /* Inserting a group notifies every button in @widget. */
  if (group != gtk_widget_get_action_group (widget, prefix))
    gtk_widget_insert_action_group (widget, prefix, group);
}

void
tl_action_set_enabled (gpointer map, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)),
                               is_enabled);
}

void
tl_widget_set_accessible_name (GtkWidget *widget, const char *name)
{
  atk_object_set_name (gtk_widget_get_accessible (widget), name);
}

void
tl_widget_add_class (GtkWidget *widget, const char *style_class)
{
  gtk_style_context_add_class (gtk_widget_get_style_context (widget), style_class);
}

void
tl_widget_describe (GtkWidget *widget, const char *name)
{
  tl_widget_set_accessible_name (widget, name);
  gtk_widget_set_tooltip_text (widget, name);
}

GtkWidget *
tl_icon_button_new (const char *icon, const char *name, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon, GTK_ICON_SIZE_BUTTON);

  g_object_set (button, "relief", GTK_RELIEF_NONE, "focus-on-click", FALSE, "action-name", action,
                NULL);
  tl_widget_describe (button, name);
  return button;
}

static void
fill_menu (GtkMenuShell *menu, GMenuModel *model)
{
  gtk_menu_shell_bind_model (menu, model, NULL, TRUE);
  g_signal_handlers_disconnect_by_func (menu, fill_menu, model);
}

void
tl_menu_button_set_menu (GtkWidget *button, GMenuModel *model, GtkAlign alignment)
{
  GtkWidget *menu = g_object_new (GTK_TYPE_MENU, "halign", alignment, NULL);

  g_signal_connect_data (menu, "show", G_CALLBACK (fill_menu), g_object_ref (model),
                         (GClosureNotify) (GCallback) g_object_unref, 0);
  gtk_menu_button_set_popup (GTK_MENU_BUTTON (button), menu);
}

GtkWidget *
tl_label_new (const char *text, const char *style_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);

  if (style_class != NULL)
    tl_widget_add_class (label, style_class);
  return label;
}

void
tl_label_forbid_hyphens (GtkWidget *label)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
}

gboolean
tl_widget_is_dark (GtkWidget *widget)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA text;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &text);
  return (text.red + text.green + text.blue) / 3 > 0.5;
}

gboolean
tl_widget_contains_focus (GtkWidget *widget)
{
  GtkWidget *window = gtk_widget_get_toplevel (widget);
  GtkWidget *focus = GTK_IS_WINDOW (window) ? gtk_window_get_focus (GTK_WINDOW (window)) : NULL;

  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}

void
tl_widget_withdraw (GtkWidget *widget)
{
  gtk_widget_hide (widget);
  if (tl_widget_contains_focus (widget))
    gtk_window_set_focus (GTK_WINDOW (gtk_widget_get_toplevel (widget)), NULL);
}

void
tl_container_clear (GtkWidget *container)
{
  g_list_free_full (gtk_container_get_children (GTK_CONTAINER (container)),
                    (GDestroyNotify) gtk_widget_destroy);
}

void
tl_widget_copy_text (GtkWidget *widget, const char *text)
{
  gtk_clipboard_set_text (gtk_widget_get_clipboard (widget, GDK_SELECTION_CLIPBOARD), text, -1);
}

void
tl_widget_ask_for_menu (GtkWidget *widget)
{
  gboolean is_handled;

  g_signal_emit_by_name (widget, "popup-menu", &is_handled);
}

void
tl_scroll_get_notches (const GdkEventScroll *event, double *dx, double *dy)
{
  if (gdk_event_get_scroll_deltas ((const GdkEvent *) event, dx, dy))
    return;

  *dx = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
  *dy = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
}
