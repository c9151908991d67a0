#include "control/panel/panel.h"

#include "control/panel/forms/host-key-dialog.h"
#include "control/panel/jobs/activity.h"
#include "control/panel/tree-actions.h"
#include "control/panel/tree/arrivals.h"
#include "control/panel/tree/inspector.h"
#include "control/panel/tree/menus.h"
#include "control/panel/tree/outcome.h"
#include "control/transport/errors.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* The sidebar leaves its room to the trace until there is a session or a recording to show. */
#define WIDTH_WITH_SESSIONS 290

/* Polling shows up in a kernel trace, so it is rare while the user works in another window. */
#define POLL_SECONDS 3
#define POLLS_PER_BACKGROUND_POLL 10

struct _TlControlPanel
{
  GtkBox parent_instance;
  TlHostList *hosts;
  TlNotice *notice;
  TlOutcome *outcome;
  TlArrivals *arrivals;
  TlTreeActions *actions;
  TlHostTree *tree;
  TlInspector *inspector;
  GtkWidget *header, *tools, *tree_pane, *scroller;
  GtkWidget *menu;
  TlConnection *selected_host; /* Only ever compared. */
  guint poll_timer, n_polls;
};

G_DEFINE_FINAL_TYPE (TlControlPanel, tl_control_panel, GTK_TYPE_BOX)

static guint open_signal, host_selected_signal;

static void
on_targets_changed (TlControlPanel *self)
{
  g_autoptr (GArray) selected = tl_tree_actions_list_selected (self->actions);

  tl_tree_actions_update (self->actions);
  tl_inspector_show (self->inspector, selected);

  TlConnection *host =
      selected->len > 0 ? g_array_index (selected, TlHostNode, 0).connection : NULL;

  if (host != NULL && host != self->selected_host)
    g_signal_emit (self, host_selected_signal, 0, tl_connection_get_name (host));
  self->selected_host = host;
}

static void
open_here (gpointer panel, const char *path)
{
  g_signal_emit (panel, open_signal, 0, path);
}

static void
on_job_finished (TlControlPanel *self, TlConnection *connection, const TlHostJob *job)
{
  const TlNodeCommand *command = job->origin;

  if (job->activity != NULL &&
      g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNKNOWN_KEY))
    {
      tl_notice_hide (self->notice);
      tl_ask_about_host_key (GTK_WIDGET (self), connection);
    }
  else
    tl_outcome_present (self->outcome, connection, job);
  tl_arrivals_update (self->arrivals, connection, job);

  if (job->error == NULL && command != NULL &&
      (command->effect == TL_EFFECT_OPEN || command->effect == TL_EFFECT_WATCH))
    g_signal_emit (self, open_signal, 0,
                   tl_params_get (job->requests->pdata[0], job->fetches ? "trace" : "url"));
}

static void
on_hosts_changed (TlControlPanel *self)
{
  gboolean is_wide = FALSE;

  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    {
      const TlNode *host = tl_connection_get_tree (tl_host_list_get (self->hosts, i));

      is_wide |= tl_node_find (host, TL_NODE_SESSION, NULL) != NULL ||
                 tl_node_find (host, TL_NODE_RECORDINGS, NULL) != NULL;
    }

  gtk_widget_set_size_request (GTK_WIDGET (self), is_wide ? WIDTH_WITH_SESSIONS : -1, -1);
}

/* Or the next command would go to the host that was selected before. */
static void
on_host_added (TlControlPanel *self, TlConnection *connection)
{
  tl_host_tree_reveal (self->tree, tl_connection_get_tree (connection), TRUE);
}

static void
on_hosts_failed (TlControlPanel *self, const char *message)
{
  tl_notice_show (self->notice, GTK_MESSAGE_WARNING, message);
}

static void
on_row_activated (TlControlPanel *self, GtkTreePath *path)
{
  GtkTreeView *view = GTK_TREE_VIEW (self->tree);

  if (!tl_tree_actions_run_first (self->actions, TL_ARGV ("open", "connect", "attach")) &&
      !gtk_tree_view_collapse_row (view, path))
    gtk_tree_view_expand_row (view, path, FALSE);
}

static gboolean
on_key_press (TlControlPanel *self, GdkEventKey *event)
{
  if (event->keyval == GDK_KEY_F2)
    return tl_tree_actions_run_first (self->actions, TL_ARGV ("rename-recording"));

  return event->keyval == GDK_KEY_Delete &&
         tl_tree_actions_run_first (
             self->actions,
             TL_ARGV ("destroy", "delete-recording", "remove-host", "remove-trigger", "disable"));
}

/* From the tree, or from the toolbar's last button. */
static gboolean
pop_up_menu (TlControlPanel *self, GtkWidget *origin)
{
  g_autoptr (GArray) selected = tl_tree_actions_list_selected (self->actions);
  g_autoptr (GMenuModel) model = tl_create_command_menu (selected);
  g_autoptr (GdkEvent) event = gtk_get_current_event ();

  if (self->menu != NULL)
    gtk_widget_destroy (self->menu);
  g_set_weak_pointer (&self->menu, gtk_menu_new_from_model (model));
  gtk_menu_attach_to_widget (GTK_MENU (self->menu), origin, NULL);

  if (event != NULL && event->type == GDK_BUTTON_PRESS)
    gtk_menu_popup_at_pointer (GTK_MENU (self->menu), event);
  else
    gtk_menu_popup_at_widget (GTK_MENU (self->menu), origin,
                              GTK_IS_BUTTON (origin) ? GDK_GRAVITY_SOUTH_WEST : GDK_GRAVITY_CENTER,
                              GDK_GRAVITY_NORTH_WEST, event);
  return TRUE;
}

static gboolean
on_poll (gpointer data)
{
  TlControlPanel *self = data;
  GtkWidget *window = gtk_widget_get_toplevel (GTK_WIDGET (self));

  if (++self->n_polls % POLLS_PER_BACKGROUND_POLL != 0 &&
      !gtk_window_is_active (GTK_WINDOW (window)))
    return G_SOURCE_CONTINUE;

  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    {
      TlConnection *connection = tl_host_list_get (self->hosts, i);

      /* A trigger's snapshots are announced even while the sidebar is hidden. */
      if (gtk_widget_get_mapped (GTK_WIDGET (self)) ||
          tl_node_find (tl_connection_get_tree (connection), TL_NODE_TRIGGER, NULL) != NULL)
        tl_connection_poll (connection);
    }

  return G_SOURCE_CONTINUE;
}

static void
tl_control_panel_destroy (GtkWidget *widget)
{
  TlControlPanel *self = TL_CONTROL_PANEL (widget);

  if (self->hosts != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->hosts, self);
      g_signal_handlers_disconnect_by_data (self->tree, self);
    }

  g_clear_handle_id (&self->poll_timer, g_source_remove);
  g_clear_weak_pointer (&self->menu);
  g_clear_object (&self->hosts);
  g_clear_pointer (&self->outcome, tl_outcome_free);
  g_clear_pointer (&self->arrivals, tl_arrivals_free);
  g_clear_object (&self->notice);
  g_clear_pointer (&self->actions, tl_tree_actions_free);
  GTK_WIDGET_CLASS (tl_control_panel_parent_class)->destroy (widget);
}

static void
tl_control_panel_grab_focus (GtkWidget *widget)
{
  gtk_widget_grab_focus (GTK_WIDGET (TL_CONTROL_PANEL (widget)->tree));
}

static void
tl_control_panel_class_init (TlControlPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = tl_control_panel_grab_focus;
  widget_class->destroy = tl_control_panel_destroy;
  open_signal = g_signal_new ("open", TL_TYPE_CONTROL_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
  host_selected_signal = g_signal_new ("host-selected", TL_TYPE_CONTROL_PANEL, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  g_type_ensure (TL_TYPE_INSPECTOR);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("control-panel"));
  gtk_widget_class_bind_template_child (widget_class, TlControlPanel, header);
  gtk_widget_class_bind_template_child (widget_class, TlControlPanel, tools);
  gtk_widget_class_bind_template_child (widget_class, TlControlPanel, tree_pane);
  gtk_widget_class_bind_template_child (widget_class, TlControlPanel, scroller);
  gtk_widget_class_bind_template_child (widget_class, TlControlPanel, inspector);
  gtk_widget_class_bind_template_callback (widget_class, pop_up_menu);
}

static void
tl_control_panel_init (TlControlPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->poll_timer = g_timeout_add_seconds (POLL_SECONDS, on_poll, self);
}

TlControlPanel *
tl_control_panel_new (TlHostList *hosts, TlNotice *notice)
{
  TlControlPanel *self = g_object_new (TL_TYPE_CONTROL_PANEL, NULL);
  g_autoptr (GError) error = NULL;

  self->hosts = g_object_ref (hosts);
  self->notice = g_object_ref_sink (notice);
  self->tree = TL_HOST_TREE (tl_host_tree_new (hosts));
  self->actions = tl_tree_actions_new (hosts, self->tree, open_here, self);
  gtk_container_add (GTK_CONTAINER (self->scroller), GTK_WIDGET (self->tree));
  gtk_container_add (GTK_CONTAINER (self->tree_pane), tl_activity_strip_new (hosts));
  gtk_container_add (
      GTK_CONTAINER (self->header),
      tl_icon_button_new ("tl-gauge-symbolic", _ ("What Fills the Buffers"), "win.buffer-use"));
  tl_add_command_buttons (self->header, self->tools);
  gtk_widget_show_all (GTK_WIDGET (self));
  self->outcome = tl_outcome_new (notice, self->tree);
  self->arrivals = tl_arrivals_new (notice, self->tree);

  g_object_connect (self->tree, "swapped-signal::targets-changed", on_targets_changed, self,
                    "swapped-signal::row-activated", on_row_activated, self,
                    "swapped-signal::key-press-event", on_key_press, self,
                    "swapped-signal::popup-menu", pop_up_menu, self, NULL);
  g_object_connect (hosts, "swapped-signal::job-finished", on_job_finished, self,
                    "swapped-signal::changed", on_hosts_changed, self, "swapped-signal::failed",
                    on_hosts_failed, self, "swapped-signal::added", on_host_added, self, NULL);

  if (!tl_host_list_load (hosts, &error))
    on_hosts_failed (self, error->message);
  return self;
}

GActionGroup *
tl_control_panel_get_actions (TlControlPanel *self)
{
  return tl_tree_actions_get_group (self->actions);
}
