#include "app/page/legend-strip.h"

#include "views/timeline/widget/timeline-view.h"
#include "widgets/overflow-box.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ENTRY_SPACING 12

struct _TlLegendStrip
{
  GtkBox parent_instance;

  GtkWidget *entries;
  GtkWidget *more; /* Opens the view's whole legend. */
};

G_DEFINE_FINAL_TYPE (TlLegendStrip, tl_legend_strip, GTK_TYPE_BOX)

static void
tl_legend_strip_class_init (TlLegendStripClass *klass)
{
}

static void
tl_legend_strip_init (TlLegendStrip *self)
{
  self->entries = g_object_new (TL_TYPE_OVERFLOW_BOX, "visible", TRUE, NULL);
  self->more = tl_icon_button_new ("tl-legend-symbolic", _ ("Legend"), "view.legend");
  gtk_container_add (GTK_CONTAINER (self), self->entries);
  gtk_container_add (GTK_CONTAINER (self), self->more);
}

static void
update_entry (GtkWidget *label, const TlStateLook *look)
{
  g_autofree char *markup =
      g_markup_printf_escaped ("<small><span foreground='#%06x'>%s</span> %s</small>",
                               tl_widget_is_dark (label) ? look->dark : look->light,
                               look->flags & TL_LOOK_DOTTED ? "░" : "■", _ (look->name));

  if (!g_str_equal (markup, gtk_label_get_label (GTK_LABEL (label))))
    gtk_label_set_markup (GTK_LABEL (label), markup);
}

static void
add_entry (TlLegendStrip *self, const TlStateLook *look)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "margin-end", ENTRY_SPACING, "visible", TRUE, NULL);

  gtk_container_add (GTK_CONTAINER (self->entries), label);
  g_signal_connect_after (label, "style-updated", G_CALLBACK (update_entry), (gpointer) look);
  update_entry (label, look);
}

void
tl_legend_strip_set_view (TlLegendStrip *self, TlView *view)
{
  const TlRowStyle *const *styles =
      TL_IS_TIMELINE_VIEW (view) ? TL_TIMELINE_VIEW_GET_CLASS (view)->legend : NULL;

  tl_container_clear (self->entries);
  gtk_widget_set_visible (self->more, styles != NULL);
  gtk_widget_insert_action_group (
      self->more, "view", styles ? gtk_widget_get_action_group (GTK_WIDGET (view), "view") : NULL);
  if (styles == NULL || styles[0]->kind != TL_ROW_STATES)
    return;

  for (const TlStateLook *look = styles[0]->states; look < styles[0]->states + TL_N_STATES; look++)
    if (look->name != NULL && !(look->flags & TL_LOOK_PICKED))
      add_entry (self, look);
}
