#include "app/page/legend-strip.h"

#include "views/kernel/styles.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/overflow-box.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ENTRY_SPACING 12
#define N_PICKED_SAMPLES 3

struct _TlLegendStrip
{
  GtkBox parent_instance;

  GtkWidget *entries;
  GtkWidget *more;    /* Opens the view's whole legend. */
  const TlView *view; /* Only to compare with. */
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
append_swatch (GString *markup, TlColour colour, const char *sign)
{
  g_string_append_printf (markup, "<span foreground='#%06x'>%s</span>", colour, sign);
}

static void
update_entry (GtkWidget *label, const TlStateLook *look)
{
  TlPalette palette = tl_palette_get_for_widget (label);
  g_autofree char *name = g_markup_escape_text (_ (look->name), -1);
  g_autoptr (GString) markup = g_string_new ("<small>");

  if (look->flags & TL_LOOK_PICKED)
    for (guint i = 1; i <= N_PICKED_SAMPLES; i++)
      append_swatch (markup, tl_palette_pick (&palette, i), "■");
  else
    append_swatch (markup, tl_state_look_get_colour (look, &palette),
                   look->flags & TL_LOOK_DOTTED ? "░" : "■");
  g_string_append_printf (markup, " %s</small>", name);
  if (!g_str_equal (markup->str, gtk_label_get_label (GTK_LABEL (label))))
    gtk_label_set_markup (GTK_LABEL (label), markup->str);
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

static void
add_entries (TlLegendStrip *self, TlColourKey key, TlLookFlags dotted)
{
  for (guint i = 0; i < key.n_looks; i++)
    if (key.looks[i].name != NULL && (key.looks[i].flags & TL_LOOK_DOTTED) == dotted)
      add_entry (self, &key.looks[i]);
}

static gboolean
has_colour (TlColourKey key, const TlStateLook *look)
{
  for (guint i = 0; i < key.n_looks; i++)
    if (key.looks[i].name != NULL && key.looks[i].light == look->light)
      return TRUE;
  return FALSE;
}

/* Adds the colours of @style that @key lacks, such as that of a CPU's softirqs. */
static void
add_other_entries (TlLegendStrip *self, TlColourKey key, const TlRowStyle *style)
{
  for (const TlStateLook *look = style->states; look < style->states + TL_N_STATES; look++)
    if (look->name != NULL && !(look->flags & (TL_LOOK_QUIET | TL_LOOK_PICKED)) &&
        !has_colour (key, look))
      add_entry (self, look);
}

static void
show_view (TlLegendStrip *self, TlView *view)
{
  const TlTimelineViewClass *klass =
      TL_IS_TIMELINE_VIEW (view) ? TL_TIMELINE_VIEW_GET_CLASS (view) : NULL;
  const TlRowStyle *const *legend =
      klass ? tl_timeline_view_get_legend (TL_TIMELINE_VIEW (view)) : NULL;
  gboolean has_more = legend != NULL;
  TlColourKey key = klass ? klass->key : (TlColourKey){ NULL };

  gtk_widget_set_visible (self->more, has_more);
  gtk_widget_insert_action_group (self->more, "view",
                                  has_more ? gtk_widget_get_action_group (GTK_WIDGET (view), "view")
                                           : NULL);
  /* A flame graph colours its boxes by name. */
  if (has_more && !klass->has_own_axis && legend[0]->kind == TL_ROW_STATES)
    key = (TlColourKey){ legend[0]->states, TL_N_STATES };

  /* In a narrow window the last entries are left out, so "unknown" goes last. */
  tl_container_clear (self->entries);
  add_entries (self, key, 0);
  if (has_more && legend[1] == &tl_cpu_style)
    add_other_entries (self, key, legend[1]);
  add_entries (self, key, TL_LOOK_DOTTED);
}

static void
on_legend_changed (TlLegendStrip *self, TlView *view)
{
  if (view == self->view)
    show_view (self, view);
}

void
tl_legend_strip_set_view (TlLegendStrip *self, TlView *view)
{
  self->view = view;
  if (TL_IS_TIMELINE_VIEW (view))
    {
      g_signal_handlers_disconnect_by_data (view, self);
      g_signal_connect_object (view, "legend-changed", G_CALLBACK (on_legend_changed), self,
                               G_CONNECT_SWAPPED);
    }
  show_view (self, view);
}
