#include "app/window/sidebar.h"

#include "widgets/widgets.h"

#define SETTING "show-sidebar"

struct _TlSidebar
{
  GtkPaned parent_instance;

  GSettings *settings;
  GSimpleAction *action; /* The window owns it. */
  TlSidebarNeed needs;
  TlSidebarNeed overruled; /* The needs during which the user hid it. */
};

G_DEFINE_FINAL_TYPE (TlSidebar, tl_sidebar, GTK_TYPE_PANED)

static void
tl_sidebar_grab_focus (GtkWidget *widget)
{
  gtk_widget_grab_focus (gtk_paned_get_child2 (GTK_PANED (widget)));
}

static void
tl_sidebar_class_init (TlSidebarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->grab_focus = tl_sidebar_grab_focus;
}

static void
tl_sidebar_init (TlSidebar *self)
{
}

static void
update (TlSidebar *self)
{
  gboolean is_chosen = g_settings_get_boolean (self->settings, SETTING);
  gboolean is_shown = is_chosen || (self->needs & ~self->overruled) != 0;

  g_simple_action_set_state (self->action, g_variant_new_boolean (is_shown));
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
}

static void
on_toggled (TlSidebar *self, GVariant *state)
{
  self->overruled = self->needs;
  g_settings_set_boolean (self->settings, SETTING, g_variant_get_boolean (state));
  update (self);
}

void
tl_sidebar_attach (TlSidebar *self, GSettings *settings, GActionMap *actions)
{
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful (SETTING, NULL, g_variant_new_boolean (FALSE));

  self->settings = settings;
  self->action = action;
  g_action_map_add_action (actions, G_ACTION (action));
  tl_connect_swapped (action, "change-state", on_toggled, self);
  tl_connect_swapped (settings, "changed::" SETTING, update, self);
  update (self);
}

void
tl_sidebar_add_panel (TlSidebar *self, GtkWidget *panel)
{
  /* The list of traces comes first. It keeps its height, or each new trace would move the rest. */
  if (gtk_paned_get_child1 (GTK_PANED (self)) == NULL)
    gtk_paned_pack1 (GTK_PANED (self), panel, FALSE, FALSE);
  else
    gtk_paned_pack2 (GTK_PANED (self), panel, TRUE, FALSE);
  gtk_widget_show (panel);
}

void
tl_sidebar_set_need (TlSidebar *self, TlSidebarNeed need, gboolean is_needed)
{
  self->needs = is_needed ? self->needs | need : self->needs & ~need;
  self->overruled &= self->needs;
  update (self);
}
