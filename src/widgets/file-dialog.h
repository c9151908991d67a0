/* Asks for one path. Both functions return at once, and call @chosen later, unless the user cancels
 * or @widget is destroyed. */
#pragma once

#include <gtk/gtk.h>

typedef void (*TlFileChosenFunc) (GtkWidget *widget, const char *path);

/* It confirms overwriting. */
void tl_choose_file_to_save (GtkWidget *widget, const char *title, const char *suggested_name,
                             TlFileChosenFunc chosen);

void tl_choose_folder (GtkWidget *widget, const char *title, TlFileChosenFunc chosen);
