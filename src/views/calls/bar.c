#include "views/calls/bar.h"

#include "widgets/widgets.h"

#define LABEL_KEY "tl-label"
#define SPACING 6
#define AFTER_TOOLBAR 1

GtkWidget *
tl_call_bar_new (TlView *view, const char *icon, const char *label, const char *action)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING);
  GtkWidget *text = tl_label_new ("", NULL);

  gtk_label_set_ellipsize (GTK_LABEL (text), PANGO_ELLIPSIZE_END);
  tl_widget_add_class (bar, "view-toolbar");
  gtk_container_add (GTK_CONTAINER (bar), g_object_new (GTK_TYPE_IMAGE, "icon-name", icon,
                                                        "margin-start", SPACING, NULL));
  gtk_box_pack_start (GTK_BOX (bar), text, TRUE, TRUE, 0);
  gtk_container_add (GTK_CONTAINER (bar),
                     g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action, NULL));
  g_object_set_data (G_OBJECT (bar), LABEL_KEY, text);

  gtk_widget_show_all (bar);
  g_object_set (bar, "no-show-all", TRUE, "visible", FALSE, NULL);
  gtk_container_add (GTK_CONTAINER (view), bar);
  gtk_box_reorder_child (GTK_BOX (view), bar, AFTER_TOOLBAR);
  return bar;
}

void
tl_call_bar_set_text (GtkWidget *bar, const char *text)
{
  g_autofree char *line = g_strdelimit (g_strdup (text), "\n", ' ');

  g_object_set (g_object_get_data (G_OBJECT (bar), LABEL_KEY), "label", line, "tooltip-text", text,
                NULL);
  gtk_widget_set_visible (bar, *text != '\0');
}
