/* Small pieces of interface that the views and the window share. */
#pragma once

#include <gtk/gtk.h>

void tl_widget_set_accessible_name (GtkWidget *widget, const char *name);
void tl_widget_add_class (GtkWidget *widget, const char *style_class);

/* Sets both the accessible name and the tooltip. */
void tl_widget_describe (GtkWidget *widget, const char *name);

/* A flat button, described by @name. @action can be NULL. */
GtkWidget *tl_icon_button_new (const char *icon, const char *name, const char *action);

/* A label that starts at the left. @style_class can be NULL. */
GtkWidget *tl_label_new (const char *text, const char *style_class);

/* Whether the widget's theme has light text on a dark background. */
gboolean tl_widget_is_dark (GtkWidget *widget);

void tl_widget_copy_text (GtkWidget *widget, const char *text);

typedef void (*TlFileChosenFunc) (GtkWidget *widget, const char *path);

/* Asks where to save, and confirms overwriting. It returns at once, and calls @chosen later, unless
 * the user cancels or @widget is destroyed. */
void tl_choose_file_to_save (GtkWidget *widget, const char *title, const char *suggested_name,
                             TlFileChosenFunc chosen);
