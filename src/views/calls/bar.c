#include "views/calls/bar.h"

#include "widgets/layout.h"

#define LABEL_KEY "tl-label"
#define AFTER_TOOLBAR 1

GtkWidget *
tl_call_bar_new (TlView *view, const char *icon, const char *label, const char *action)
{
  GObject *image, *text, *button;
  GtkWidget *bar = tl_layout_load (TL_LAYOUT ("call-bar"), "icon", &image, "text", &text, "button",
                                   &button, NULL);

  g_object_set (image, "icon-name", icon, NULL);
  g_object_set (button, "label", label, "action-name", action, NULL);
  g_object_set_data (G_OBJECT (bar), LABEL_KEY, text);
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
