#include "app/page/workspace.h"

#include "app/page/status-line.h"
#include "app/page/time-bar.h"
#include "app/page/view-tabs.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define STACK_ACTION_PREFIX "stack-"

struct _TlWorkspace
{
  GtkBox parent_instance;

  TlDocument *document; /* The parts rely on this reference. */
  GSettings *settings;
  GSimpleActionGroup *actions;

  TlTimeBar *time_bar;
  TlViewTabs *main_pane, *bottom_pane, *side_pane;
  GtkWidget *lower_panes;
  TlStatusLine *status_line;
  GtkWidget *stack_button, *all_views_button;
  GMenuModel *stack_menu;
  GMenu *timelines, *all_views;
};

G_DEFINE_FINAL_TYPE (TlWorkspace, tl_workspace, GTK_TYPE_BOX)

static void
tl_workspace_finalize (GObject *object)
{
  TlWorkspace *self = TL_WORKSPACE (object);

  g_object_unref (self->settings);
  g_object_unref (self->document);
  G_OBJECT_CLASS (tl_workspace_parent_class)->finalize (object);
}

static void
focus_view (TlView *view)
{
  if (view != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (view));
}

static void
tl_workspace_grab_focus (GtkWidget *widget)
{
  focus_view (tl_workspace_get_view (TL_WORKSPACE (widget)));
}

static void
tl_workspace_class_init (TlWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_workspace_finalize;
  widget_class->grab_focus = tl_workspace_grab_focus;

  g_type_ensure (TL_TYPE_TIME_BAR);
  g_type_ensure (TL_TYPE_SPLIT);
  g_type_ensure (TL_TYPE_VIEW_TABS);
  g_type_ensure (TL_TYPE_STATUS_LINE);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("workspace"));
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, time_bar);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, main_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, bottom_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, side_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, lower_panes);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, status_line);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, stack_button);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, all_views_button);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, stack_menu);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, timelines);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, all_views);
}

static void
tl_workspace_init (TlWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_named_view (GSimpleAction *action, GVariant *id, gpointer self)
{
  focus_view (tl_workspace_show_view (self, g_variant_get_string (id, NULL)));
}

static void
step (GSimpleAction *action, GVariant *direction, gpointer self)
{
  tl_view_tabs_step (TL_WORKSPACE (self)->main_pane, g_variant_get_int32 (direction));
  gtk_widget_grab_focus (self);
}

gboolean
tl_workspace_focus_next_pane (TlWorkspace *self)
{
  TlViewTabs *panes[] = { self->main_pane, self->bottom_pane, self->side_pane };
  guint next = 0;

  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    if (tl_widget_contains_focus (GTK_WIDGET (panes[i])))
      next = i + 1;

  /* A pane can be hidden, or have nothing that takes the focus. */
  for (guint i = next; i < G_N_ELEMENTS (panes); i++)
    {
      if (gtk_widget_get_mapped (GTK_WIDGET (panes[i])))
        focus_view (tl_view_tabs_get_current (panes[i]));
      if (tl_widget_contains_focus (GTK_WIDGET (panes[i])))
        return TRUE;
    }
  return FALSE;
}

static void
on_stack_toggled (GSimpleAction *action, GVariant *state, TlWorkspace *self)
{
  const char *id = g_action_get_name (G_ACTION (action)) + strlen (STACK_ACTION_PREFIX);

  g_simple_action_set_state (action, state);
  tl_view_tabs_set_stacked (self->main_pane, id, g_variant_get_boolean (state));
}

static void
add_stack_item (TlWorkspace *self, const TlViewInfo *info)
{
  g_autofree char *name = g_strconcat (STACK_ACTION_PREFIX, info->id, NULL);
  g_autofree char *detailed_name = g_strconcat ("views.", name, NULL);
  gboolean is_stacked = tl_view_tabs_is_stacked (self->main_pane, info->id);
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful (name, NULL, g_variant_new_boolean (is_stacked));

  g_signal_connect_object (action, "change-state", G_CALLBACK (on_stack_toggled), self, 0);
  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
  g_menu_append (self->timelines, _ (info->title), detailed_name);
}

static void
fill_menus (TlWorkspace *self)
{
  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    {
      g_autofree char *action = g_strconcat ("views.show::", (*info)->id, NULL);

      g_menu_append (self->all_views, _ ((*info)->title), action);
      if ((*info)->kind == TL_VIEW_TIMELINE)
        add_stack_item (self, *info);
    }
  tl_menu_button_set_menu (self->stack_button, self->stack_menu, GTK_ALIGN_END);
  tl_menu_button_set_menu (self->all_views_button, G_MENU_MODEL (self->all_views), GTK_ALIGN_END);
}

static void
on_reveal (TlWorkspace *self, const TlTarget *target)
{
  GtkWidget *main = GTK_WIDGET (self->main_pane);
  gboolean had_focus = tl_widget_contains_focus (main);
  TlView *view = target->view ? tl_workspace_show_view (self, target->view) : NULL;

  if (view == NULL)
    return;

  tl_view_reveal (view, target);
  /* The view that had the focus is now hidden. */
  if (had_focus && !tl_widget_contains_focus (main))
    focus_view (view);
}

GtkWidget *
tl_workspace_new (TlDocument *document, GSettings *settings)
{
  static const GActionEntry entries[] = { { "show", show_named_view, "s" }, { "step", step, "i" } };
  TlWorkspace *self = g_object_new (TL_TYPE_WORKSPACE, NULL);

  self->document = g_object_ref (document);
  self->settings = g_object_ref (settings);
  self->actions =
      tl_widget_add_actions (GTK_WIDGET (self), "views", entries, G_N_ELEMENTS (entries), self);

  tl_time_bar_set_document (self->time_bar, document);
  tl_view_tabs_fill (self->main_pane, document, 1 << TL_VIEW_TIMELINE | 1 << TL_VIEW_ANALYSIS,
                     "window.view");
  tl_view_tabs_fill (self->bottom_pane, document, 1 << TL_VIEW_BOTTOM, "window.bottom-view");
  tl_view_tabs_fill (self->side_pane, document, 1 << TL_VIEW_SIDE, "window.side-view");
  tl_status_line_set_document (self->status_line, document);
  fill_menus (self);

  g_settings_bind (settings, "show-bottom-pane", self->lower_panes, "visible", G_SETTINGS_BIND_GET);
  tl_connect_swapped (document, "reveal", on_reveal, self);
  return GTK_WIDGET (self);
}

void
tl_workspace_lend_actions (TlWorkspace *self, GtkWidget *widget)
{
  tl_widget_borrow_actions (widget, "views", self);
  tl_widget_borrow_actions (widget, "time", self ? self->time_bar : NULL);
}

TlView *
tl_workspace_show_view (TlWorkspace *self, const char *id)
{
  TlView *view = tl_view_tabs_show (self->main_pane, id);

  if (view != NULL)
    return view;

  view = tl_view_tabs_show (self->bottom_pane, id);
  if (view == NULL)
    view = tl_view_tabs_show (self->side_pane, id);
  if (view != NULL && !gtk_widget_get_visible (self->lower_panes))
    g_settings_set_boolean (self->settings, "show-bottom-pane", TRUE);
  return view;
}

TlView *
tl_workspace_get_view (TlWorkspace *self)
{
  return tl_view_tabs_get_current (self->main_pane);
}
