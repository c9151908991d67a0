/* Small pieces of interface that the views, the control panel and the window share. */
#pragma once

#include <gtk/gtk.h>

/* Calls @func with @object first, until @object is disposed of. */
#define tl_connect_swapped(source, signal, func, object)                                           \
  g_signal_connect_object (source, signal, G_CALLBACK (func), object, G_CONNECT_SWAPPED)

GSimpleActionGroup *tl_action_group_new (const GActionEntry *entries, guint n_entries,
                                         gpointer data);
/* Returns: (transfer none): a new group, which @widget owns and has under @prefix. */
GSimpleActionGroup *tl_widget_add_actions (GtkWidget *widget, const char *prefix,
                                           const GActionEntry *entries, guint n_entries,
                                           gpointer data);
/* Gives @widget the group that was added to @owner, or none if @owner is NULL. */
void tl_widget_borrow_actions (GtkWidget *widget, const char *prefix, gpointer owner);
/* @map is a GActionMap of simple actions. */
void tl_action_set_enabled (gpointer map, const char *name, gboolean is_enabled);

void tl_widget_set_accessible_name (GtkWidget *widget, const char *name);
void tl_widget_add_class (GtkWidget *widget, const char *style_class);

/* Sets both the accessible name and the tooltip. */
void tl_widget_describe (GtkWidget *widget, const char *name);

/* A flat button, described by @name. @action can be NULL. */
GtkWidget *tl_icon_button_new (const char *icon, const char *name, const char *action);

/* The items are made when the menu first opens, which keeps them out of the time to start. */
void tl_menu_button_set_menu (GtkWidget *button, GMenuModel *model, GtkAlign alignment);

/* A label that starts at the left. @style_class can be NULL. */
GtkWidget *tl_label_new (const char *text, const char *style_class);

/* Where it wraps within a word, it adds no hyphen, which would falsify a path or a command. */
void tl_label_forbid_hyphens (GtkWidget *label);

/* Whether the widget's theme has light text on a dark background. */
gboolean tl_widget_is_dark (GtkWidget *widget);

/* Whether it, or a widget in it, has its window's focus. */
gboolean tl_widget_contains_focus (GtkWidget *widget);

/* Hides a widget that is about to be removed. A popover that closes with it hands the focus back
 * into it, too late for GTK to notice, which would leave the window pointing at a freed widget. */
void tl_widget_withdraw (GtkWidget *widget);

void tl_container_clear (GtkWidget *container);

void tl_widget_copy_text (GtkWidget *widget, const char *text);

/* Emits "popup-menu", as the Menu key does. */
void tl_widget_ask_for_menu (GtkWidget *widget);

/* How far a wheel was turned. A touchpad gives fractions of a notch. */
void tl_scroll_get_notches (const GdkEventScroll *event, double *dx, double *dy);
