#include "control/lttng/triggers.h"

#include "control/lttng/crash-launcher.h"
#include "control/lttng/trigger-text.h"

#include <string.h>

static void
recognize_crash (TlClient *client, TlNode *trigger)
{
  if (tl_params_is (trigger->params, "events", TL_CRASH_EVENT) &&
      g_str_has_prefix (tl_node_get (trigger, "filter") ?: "", TL_CRASH_FILTER))
    tl_params_set (trigger->params, "condition", "crash");

  if (g_str_has_prefix (tl_node_get_name (trigger), TL_TRIGGER_PREFIX TL_LAUNCHER_ID))
    {
      g_autofree char *command = tl_crash_launcher_dup_command (client);

      tl_params_set (trigger->params, "condition", "launcher");
      tl_params_set (trigger->params, "launcher", command);
      tl_params_set (trigger->params, "events", NULL);
      tl_params_set (trigger->params, "rule_type", NULL);
    }
}

TlNode *
tl_list_triggers (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autofree char *text =
      tl_client_ask_for_text (client, TL_RUN_QUERY, "list-triggers", NULL, cancellable, error);

  if (text == NULL)
    return NULL;

  TlNode *triggers = tl_node_new (NULL, TL_NODE_TRIGGERS, NULL);

  tl_parse_triggers (triggers, text);
  for (guint i = 0; i < triggers->children->len; i++)
    recognize_crash (client, triggers->children->pdata[i]);
  return triggers;
}

gboolean
tl_remove_trigger (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  /* Only root sees the triggers of others, and may name an owner. */
  const char *pattern = tl_client_is_root (client) ? "remove-trigger --owner-uid=[owner] {trigger}"
                                                   : "remove-trigger {trigger}";
  g_autofree char *output =
      tl_client_ask_for_text (client, TL_RUN_DEFAULT, pattern, params, cancellable, error);

  return output != NULL;
}

/* Returns: (nullable): the session that @trigger was made for, if it is one of ours. */
static const char *
get_own_session (const TlNode *trigger)
{
  const char *name = tl_node_get_name (trigger);
  const char *colon = g_str_has_prefix (name, TL_TRIGGER_PREFIX)
                          ? strchr (name + strlen (TL_TRIGGER_PREFIX), ':')
                          : NULL;

  return colon != NULL ? colon + 1 : NULL;
}

void
tl_remove_triggers_of (TlClient *client, const char *session)
{
  if (tl_client_get_version (client) < TL_FIRST_WITH_TRIGGERS)
    return;

  g_autoptr (TlNode) triggers = tl_list_triggers (client, NULL, NULL);

  for (guint i = 0; triggers != NULL && i < triggers->children->len; i++)
    {
      const TlNode *trigger = triggers->children->pdata[i];

      if (g_strcmp0 (get_own_session (trigger), session) == 0)
        tl_remove_trigger (client, trigger->params, NULL, NULL);
    }
}

void
tl_remove_stray_triggers (TlClient *client, TlNode *triggers, const TlNode *sessions,
                          GCancellable *cancellable)
{
  for (guint i = triggers->children->len; i-- > 0;)
    {
      const TlNode *trigger = triggers->children->pdata[i];
      const char *session = get_own_session (trigger);

      if (session != NULL && tl_node_find (sessions, TL_NODE_SESSION, session) == NULL &&
          tl_remove_trigger (client, trigger->params, cancellable, NULL))
        g_ptr_array_remove_index (triggers->children, i);
    }
}
