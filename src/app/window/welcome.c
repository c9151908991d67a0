#include "app/window/welcome.h"

#include "app/storage/recent.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

static GtkWidget *
create_recent_row (const TlSource *source)
{
  g_autofree char *title = tl_source_dup_title (source);
  g_autofree char *location = tl_source_dup_location (source);
  GtkLabel *name, *path;
  GtkWidget *forget;
  GtkWidget *row = tl_layout_load (TL_LAYOUT ("recent-row"), "name", &name, "path", &path, "forget",
                                   &forget, NULL);

  gtk_label_set_text (name, title);
  gtk_label_set_text (path, location);
  g_object_set (forget, "action-target", tl_source_to_variant (source), "action-name",
                "win.forget-source", NULL);
  g_object_set (row, "action-target", tl_source_to_variant (source), "action-name",
                "win.open-source", NULL);
  tl_widget_set_accessible_name (row, title);
  gtk_widget_set_tooltip_text (row, location);
  return row;
}

static void
fill_recent (GtkWidget *list, const char *key, GSettings *settings)
{
  g_autoptr (GPtrArray) sources = tl_recent_list (settings);

  tl_container_clear (list);
  for (guint i = 0; i < sources->len; i++)
    gtk_container_add (GTK_CONTAINER (list), create_recent_row (sources->pdata[i]));
  gtk_widget_set_visible (list, sources->len > 0);
}

GtkWidget *
tl_welcome_new (GSettings *settings)
{
  GtkWidget *list, *first_button;
  GtkWidget *page =
      tl_layout_load (TL_LAYOUT ("welcome"), "recent", &list, "first_button", &first_button, NULL);

  tl_connect_swapped (settings, "changed::" TL_RECENT_KEY, fill_recent, list);
  fill_recent (list, TL_RECENT_KEY, settings);
  g_signal_connect (first_button, "map", G_CALLBACK (gtk_widget_grab_focus), NULL);
  return page;
}
