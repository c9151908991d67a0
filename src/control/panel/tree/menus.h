/* The toolbar and the menu that the table of commands makes. They use the prefix "control". */
#pragma once

#include <gtk/gtk.h>

/* Adds a button for each command that has an icon: to @host_box if it applies only to hosts.
 * Neighbours that have the same icon take turns in one place. */
void tl_add_command_buttons (GtkWidget *host_box, GtkWidget *other_box);

/* The commands that apply to the TlHostNodes in @selected. */
GMenuModel *tl_create_command_menu (GArray *selected);
