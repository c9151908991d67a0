#include "app/sharing/rows-dialog.h"

#include "app/sharing/earlier-rows.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define CANDIDATES_KEY "tl-candidates"

static void
apply (GtkListBox *list, GtkListBoxRow *row, TlTracePage *page)
{
  GPtrArray *candidates = g_object_get_data (G_OBJECT (list), CANDIDATES_KEY);

  tl_earlier_rows_apply (candidates->pdata[gtk_list_box_row_get_index (row)],
                         tl_trace_page_get_document (page));
  gtk_widget_destroy (gtk_widget_get_toplevel (GTK_WIDGET (list)));
}

static GtkWidget *
create_row (const TlEarlierRows *rows)
{
  g_autofree char *counts = tl_earlier_rows_describe (rows);
  g_autofree char *note = g_strdup_printf (
      rows->is_same_program ? _ ("%s, of a program that runs here too") : "%s", counts);
  GtkLabel *location_label, *note_label;
  GtkWidget *row = tl_layout_load (TL_LAYOUT ("rows-dialog-row"), "location", &location_label,
                                   "note", &note_label, NULL);

  gtk_label_set_text (location_label, rows->location);
  gtk_label_set_text (note_label, note);
  return row;
}

GtkWidget *
tl_rows_dialog_new (TlTracePage *page, GPtrArray *candidates)
{
  GtkWidget *list;
  GtkWidget *dialog = tl_layout_load (TL_LAYOUT ("rows-dialog"), "list", &list, NULL);

  for (guint i = 0; i < candidates->len; i++)
    gtk_container_add (GTK_CONTAINER (list), create_row (candidates->pdata[i]));
  g_object_set_data_full (G_OBJECT (list), CANDIDATES_KEY, g_ptr_array_ref (candidates),
                          (GDestroyNotify) g_ptr_array_unref);

  gtk_window_set_transient_for (GTK_WINDOW (dialog),
                                GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (page))));
  g_signal_connect (list, "row-activated", G_CALLBACK (apply), page);
  g_signal_connect (dialog, "response", G_CALLBACK (gtk_widget_destroy), NULL);
  tl_connect_swapped (page, "changed", gtk_widget_destroy, dialog);
  tl_connect_swapped (page, "destroy", gtk_widget_destroy, dialog);
  return dialog;
}
