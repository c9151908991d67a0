#include "app/page/view-tabs.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define INFO_KEY "tl-info"

typedef struct
{
  TlViewTabs *owner;
  const char *group;        /* NULL if it has only one view. */
  GPtrArray *views;         /* Of TlViewInfo, as is the next. */
  GPtrArray *offered;       /* Those with data, and the current one. */
  const TlViewInfo *latest; /* Nullable: the last of them to be current. */
  GtkWidget *button, *label, *arrow;
  GtkWidget *menu; /* NULL until it is opened. */
} Tab;

struct _TlViewTabs
{
  GtkBox parent_instance;

  GPtrArray *tabs;
  const TlViewInfo *current;
  gboolean is_updating;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (TlViewTabs, tl_view_tabs, GTK_TYPE_BOX)

static void
tab_free (gpointer data)
{
  Tab *tab = data;

  g_ptr_array_unref (tab->views);
  g_ptr_array_unref (tab->offered);
  g_free (tab);
}

static void
tl_view_tabs_finalize (GObject *object)
{
  g_ptr_array_unref (TL_VIEW_TABS (object)->tabs);
  G_OBJECT_CLASS (tl_view_tabs_parent_class)->finalize (object);
}

static void
tl_view_tabs_class_init (TlViewTabsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_view_tabs_finalize;
  chosen_signal = g_signal_new ("chosen", TL_TYPE_VIEW_TABS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tl_view_tabs_init (TlViewTabs *self)
{
  self->tabs = g_ptr_array_new_with_free_func (tab_free);
}

static gboolean
is_current (const Tab *tab)
{
  return tab->latest != NULL && tab->latest == tab->owner->current;
}

static void
update_mark (Tab *tab)
{
  tab->owner->is_updating = TRUE;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab->button), is_current (tab));
  tab->owner->is_updating = FALSE;
}

static void
on_item_activated (GObject *item, TlViewTabs *self)
{
  g_signal_emit (self, chosen_signal, 0, g_object_get_data (item, INFO_KEY));
}

static void
add_items (Tab *tab, gboolean are_offered)
{
  for (guint i = 0; i < tab->views->len; i++)
    {
      const TlViewInfo *info = tab->views->pdata[i];

      if (g_ptr_array_find (tab->offered, info, NULL) != are_offered)
        continue;

      GtkWidget *item =
          g_object_new (GTK_TYPE_CHECK_MENU_ITEM, "label", _ (info->title), "draw-as-radio", TRUE,
                        "active", info == tab->owner->current, NULL);

      gtk_widget_set_tooltip_text (item, info->summary ? _ (info->summary) : NULL);
      g_object_set_data (G_OBJECT (item), INFO_KEY, (gpointer) info);
      g_signal_connect (item, "activate", G_CALLBACK (on_item_activated), tab->owner);
      gtk_container_add (GTK_CONTAINER (tab->menu), item);
    }
}

/* A screen reader clicks without an event, but a menu needs one to know its window and pointer. */
static GdkEvent *
dup_trigger_event (GtkWidget *button)
{
  GdkEvent *event = gtk_get_current_event ();

  if (event != NULL)
    return event;

  event = gdk_event_new (GDK_NOTHING);
  event->any.window = g_object_ref (gtk_widget_get_window (button));
  gdk_event_set_device (
      event, gdk_seat_get_pointer (gdk_display_get_default_seat (gtk_widget_get_display (button))));
  return event;
}

static void
pop_up_menu (Tab *tab)
{
  g_autoptr (GdkEvent) trigger = dup_trigger_event (tab->button);

  g_clear_pointer (&tab->menu, gtk_widget_destroy);
  tab->menu = gtk_menu_new ();
  /* GTK leaves a menu that is attached to a button out of the accessibility tree. */
  gtk_menu_attach_to_widget (GTK_MENU (tab->menu), GTK_WIDGET (tab->owner), NULL);

  add_items (tab, TRUE);
  if (tab->offered->len < tab->views->len)
    gtk_container_add (GTK_CONTAINER (tab->menu), gtk_separator_menu_item_new ());
  add_items (tab, FALSE);

  gtk_widget_show_all (tab->menu);
  gtk_menu_popup_at_widget (GTK_MENU (tab->menu), tab->button, GDK_GRAVITY_SOUTH_WEST,
                            GDK_GRAVITY_NORTH_WEST, trigger);
}

static gboolean
was_arrow_clicked (const Tab *tab)
{
  g_autoptr (GdkEvent) event = gtk_get_current_event ();
  int left, top;

  return event != NULL && event->type == GDK_BUTTON_RELEASE &&
         gtk_widget_translate_coordinates (tab->arrow, tab->button, 0, 0, &left, &top) &&
         event->button.x >= left;
}

static void
on_clicked (Tab *tab)
{
  if (tab->owner->is_updating || tab->offered->len == 0)
    return;

  gboolean latest_is_offered = g_ptr_array_find (tab->offered, tab->latest, NULL);

  update_mark (tab);
  if (tab->views->len > 1 && (is_current (tab) || was_arrow_clicked (tab)))
    pop_up_menu (tab);
  else
    g_signal_emit (tab->owner, chosen_signal, 0,
                   latest_is_offered ? tab->latest : tab->offered->pdata[0]);
}

static Tab *
append_tab (TlViewTabs *self, const char *group)
{
  Tab *tab = g_memdup2 (&(Tab){ self, group, g_ptr_array_new (), g_ptr_array_new () }, sizeof *tab);

  tab->button =
      tl_layout_load (TL_LAYOUT ("view-tab"), "label", &tab->label, "arrow", &tab->arrow, NULL);
  g_signal_connect_swapped (tab->button, "clicked", G_CALLBACK (on_clicked), tab);
  gtk_container_add (GTK_CONTAINER (self), tab->button);
  g_ptr_array_add (self->tabs, tab);
  return tab;
}

void
tl_view_tabs_add (TlViewTabs *self, const TlViewInfo *info)
{
  const char *group = tl_view_get_group (info);
  Tab *tab = self->tabs->len > 0 ? self->tabs->pdata[self->tabs->len - 1] : NULL;

  if (tab == NULL || group == NULL || group != tab->group)
    tab = append_tab (self, group);
  g_ptr_array_add (tab->views, (gpointer) info);
}

gboolean
tl_view_info_has_data (const TlViewInfo *info, TlModel *model)
{
  return info->has_data == NULL || info->has_data (model);
}

static char *
list_titles (GPtrArray *views)
{
  GString *titles = g_string_new (NULL);

  for (guint i = 0; i < views->len; i++)
    g_string_append_printf (titles, "%s%s", i > 0 ? ", " : "",
                            _ (((const TlViewInfo *) views->pdata[i])->title));
  return g_string_free (titles, FALSE);
}

/* A group's tab has the name of its current view, or else of the group. */
static void
update_text (Tab *tab)
{
  const TlViewInfo *view = is_current (tab) ? tab->latest : tab->offered->pdata[0];
  gboolean names_group = !is_current (tab) && tab->views->len > 1;
  const char *title = _ (names_group ? tab->group : view->title);
  const char *summary = view->summary ? _ (view->summary) : NULL;
  g_autofree char *members = list_titles (tab->offered);

  if (!g_str_equal (title, gtk_label_get_text (GTK_LABEL (tab->label))))
    {
      gtk_label_set_text (GTK_LABEL (tab->label), title);
      tl_widget_set_accessible_name (tab->button, title);
    }
  gtk_widget_set_tooltip_text (tab->button, names_group ? members : summary);
  /* After a click on a tab, its tooltip would cover the view. */
  gtk_widget_set_has_tooltip (tab->button, !is_current (tab));
}

static void
update_tab (Tab *tab, TlModel *model)
{
  g_ptr_array_set_size (tab->offered, 0);
  for (guint i = 0; i < tab->views->len; i++)
    {
      const TlViewInfo *info = tab->views->pdata[i];

      if (info == tab->owner->current)
        tab->latest = info;
      if (info == tab->owner->current || tl_view_info_has_data (info, model))
        g_ptr_array_add (tab->offered, (gpointer) info);
    }

  gtk_widget_set_visible (tab->button, tab->offered->len > 0);
  gtk_widget_set_visible (tab->arrow, tab->views->len > 1);
  update_mark (tab);
  if (tab->offered->len > 0)
    update_text (tab);
}

void
tl_view_tabs_update (TlViewTabs *self, TlModel *model, const TlViewInfo *current)
{
  self->current = current;
  for (guint i = 0; i < self->tabs->len; i++)
    update_tab (self->tabs->pdata[i], model);
}
