#include "widgets/file-dialog.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define CHOSEN_KEY "tl-chosen"

static void
on_response (GtkWidget *dialog, int response, GtkWidget *widget)
{
  TlFileChosenFunc chosen = g_object_get_data (G_OBJECT (dialog), CHOSEN_KEY);
  g_autofree char *path = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (dialog));

  gtk_widget_destroy (dialog);
  if (response == GTK_RESPONSE_ACCEPT && path != NULL)
    chosen (widget, path);
}

static GtkFileChooser *
create_dialog (GtkWidget *widget, const char *title, GtkFileChooserAction action,
               const char *accept_label, TlFileChosenFunc chosen)
{
  GtkWidget *dialog = gtk_file_chooser_dialog_new (
      title, GTK_WINDOW (gtk_widget_get_toplevel (widget)), action, _ ("_Cancel"),
      GTK_RESPONSE_CANCEL, accept_label, GTK_RESPONSE_ACCEPT, NULL);

  gtk_window_set_modal (GTK_WINDOW (dialog), TRUE);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  g_object_set_data (G_OBJECT (dialog), CHOSEN_KEY, chosen);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), widget);
  tl_connect_swapped (widget, "destroy", gtk_widget_destroy, dialog);
  return GTK_FILE_CHOOSER (dialog);
}

void
tl_choose_file_to_save (GtkWidget *widget, const char *title, const char *suggested_name,
                        TlFileChosenFunc chosen)
{
  GtkFileChooser *dialog =
      create_dialog (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Save"), chosen);

  gtk_file_chooser_set_do_overwrite_confirmation (dialog, TRUE);
  gtk_file_chooser_set_current_name (dialog, suggested_name);
  gtk_widget_show (GTK_WIDGET (dialog));
}

void
tl_choose_folder (GtkWidget *widget, const char *title, TlFileChosenFunc chosen)
{
  GtkFileChooser *dialog =
      create_dialog (widget, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("_Select"), chosen);
  g_autofree char *start = g_get_current_dir ();

  /* GTK would start among its recent files, where a typed folder cannot be chosen. */
  gtk_file_chooser_set_current_folder (dialog, start);
  gtk_widget_show (GTK_WIDGET (dialog));
}
