#include "control/panel/tree-actions.h"

#include "control/panel/forms/host-dialogs.h"
#include "control/panel/forms/host-key-dialog.h"
#include "control/panel/log-window.h"
#include "control/panel/tree/order.h"
#include "control/transport/hosts.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _TlTreeActions
{
  TlHostList *hosts;
  TlHostTree *tree;
  GSimpleActionGroup *group;
  GtkWidget *log_window;
  TlOpenPathFunc open;
  gpointer data;
};

GArray *
tl_tree_actions_list_selected (TlTreeActions *self)
{
  GArray *selected = tl_host_tree_list_selected (self->tree);

  if (selected->len == 0 && tl_host_list_get_length (self->hosts) > 0)
    {
      TlConnection *first = tl_host_list_get (self->hosts, 0);

      g_array_append_val (selected, ((TlHostNode){ first, tl_connection_get_tree (first) }));
    }

  return selected;
}

static GArray *
list_targets (TlTreeActions *self, const TlNodeCommand *command)
{
  g_autoptr (GArray) selected = tl_tree_actions_list_selected (self);

  return tl_node_command_list_targets (command, selected, command->icon != NULL);
}

static void
submit_one (TlConnection *connection, const char *command_name, TlParams *request)
{
  const TlNodeCommand *command = tl_node_command_find (command_name);
  TlHostJob *job = tl_host_job_new (_ (command->activity), command->operation);

  job->origin = command;
  job->fetches = command->effect == TL_EFFECT_OPEN;
  if (request != NULL)
    g_ptr_array_add (job->requests, request);
  tl_connection_submit (connection, job);
}

static void
open_trace (TlTreeActions *self, TlConnection *connection, const char *path)
{
  if (tl_host_is_remote (tl_connection_get_host (connection)))
    submit_one (connection, "open", tl_params_new ("trace", path, "subject", path, NULL));
  else
    self->open (self->data, path);
}

static void
show_log (TlTreeActions *self)
{
  if (self->log_window == NULL)
    g_set_weak_pointer (
        &self->log_window,
        tl_log_window_new (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self->tree))),
                           tl_host_list_get_log (self->hosts)));

  gtk_window_present (GTK_WINDOW (self->log_window));
}

static void
apply_effect (TlTreeActions *self, const TlNodeCommand *command, TlHostNode target)
{
  switch (command->effect)
    {
    case TL_EFFECT_REFRESH:
      submit_one (target.connection, command->name, NULL);
      break;
    case TL_EFFECT_DISCONNECT:
      tl_connection_disconnect (target.connection);
      break;
    case TL_EFFECT_EDIT_HOST:
      tl_ask_for_host (GTK_WIDGET (self->tree), self->hosts, target.connection);
      break;
    case TL_EFFECT_REMOVE_HOST:
      tl_ask_to_remove_host (GTK_WIDGET (self->tree), self->hosts, target.connection);
      break;
    case TL_EFFECT_OPEN:
      open_trace (self, target.connection, tl_node_get (target.node, "trace"));
      break;
    default:
      g_assert_not_reached ();
    }
}

static void
on_command (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;
  const TlNodeCommand *command = tl_node_command_find (g_action_get_name (G_ACTION (action)));
  g_autoptr (GArray) targets = list_targets (self, command);

  if (command->effect == TL_EFFECT_ADD_HOST)
    tl_ask_for_host (GTK_WIDGET (self->tree), self->hosts, NULL);
  else if (command->effect == TL_EFFECT_SHOW_LOG)
    show_log (self);
  else if (command->operation != NULL)
    tl_order_place (command, targets, GTK_WIDGET (self->tree));
  else
    for (guint i = 0; i < targets->len; i++)
      apply_effect (self, command, g_array_index (targets, TlHostNode, i));
}

static void
on_cancel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;

  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    tl_connection_cancel (tl_host_list_get (self->hosts, i));
}

static void
on_open_trace (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;
  const char *host, *path;

  g_variant_get (parameter, "(&s^&ay)", &host, &path);
  if (tl_host_list_find (self->hosts, host) != NULL)
    open_trace (self, tl_host_list_find (self->hosts, host), path);
}

static void
on_reconnect (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;
  TlConnection *connection =
      tl_host_list_find (self->hosts, g_variant_get_string (parameter, NULL));

  if (connection != NULL)
    submit_one (connection, "connect", NULL);
}

static void
on_start_daemon_on (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;
  TlConnection *connection =
      tl_host_list_find (self->hosts, g_variant_get_string (parameter, NULL));

  if (connection != NULL)
    submit_one (connection, "start-daemon", tl_params_new (NULL));
}

static void
on_check_key (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTreeActions *self = data;
  TlConnection *connection =
      tl_host_list_find (self->hosts, g_variant_get_string (parameter, NULL));

  if (connection != NULL)
    tl_ask_about_host_key (GTK_WIDGET (self->tree), connection);
}

gboolean
tl_tree_actions_run_first (TlTreeActions *self, const char *const *names)
{
  g_autoptr (GArray) selected = tl_host_tree_list_selected (self->tree);

  for (const char *const *name = names; *name != NULL; name++)
    {
      g_autoptr (GArray) targets =
          tl_node_command_list_targets (tl_node_command_find (*name), selected, FALSE);

      if (targets->len > 0)
        {
          g_action_group_activate_action (G_ACTION_GROUP (self->group), *name, NULL);
          return TRUE;
        }
    }

  return FALSE;
}

void
tl_tree_actions_update (TlTreeActions *self)
{
  g_autoptr (GArray) selected = tl_tree_actions_list_selected (self);

  for (const TlNodeCommand *command = tl_node_commands; command->name != NULL; command++)
    {
      g_autoptr (GArray) targets =
          tl_node_command_list_targets (command, selected, command->icon != NULL);

      tl_action_set_enabled (self->group, command->name, command->kinds == 0 || targets->len > 0);
    }
}

TlTreeActions *
tl_tree_actions_new (TlHostList *hosts, TlHostTree *tree, TlOpenPathFunc open, gpointer data)
{
  static const GActionEntry entries[] = {
    { "cancel", on_cancel },
    { "check-key", on_check_key, "s" },
    { "open-trace", on_open_trace, "(say)" },
    { "reconnect", on_reconnect, "s" },
    { "start-daemon-on", on_start_daemon_on, "s" },
  };
  TlTreeActions *self = g_new (TlTreeActions, 1);

  *self = (TlTreeActions){ hosts, tree, .open = open, .data = data };
  self->group = tl_action_group_new (entries, G_N_ELEMENTS (entries), self);
  for (const TlNodeCommand *command = tl_node_commands; command->name != NULL; command++)
    g_action_map_add_action_entries (G_ACTION_MAP (self->group),
                                     &(GActionEntry){ command->name, on_command }, 1, self);
  return self;
}

void
tl_tree_actions_free (TlTreeActions *self)
{
  g_clear_weak_pointer (&self->log_window);
  g_object_unref (self->group);
  g_free (self);
}

GActionGroup *
tl_tree_actions_get_group (TlTreeActions *self)
{
  return G_ACTION_GROUP (self->group);
}
