#include "control/lttng/listing.h"

#include "control/lttng/parse.h"
#include "control/lttng/profiles.h"
#include "control/lttng/recording-list.h"
#include "control/lttng/triggers.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>

/* In these versions, `lttng list SESSION` crashes the daemon if a rule has an exclusion. */
#define FIRST_FRAGILE_VERSION TL_LTTNG_VERSION (2, 13, 5)
#define LAST_FRAGILE_VERSION TL_LTTNG_VERSION (2, 13, 9)

/* The PID files of root's daemon and of the user's, of which either can be the one that answers. */
#define DAEMON_IDENTITY_SCRIPT                                                                     \
  "cat /proc/sys/kernel/random/boot_id \"${LTTNG_RUNDIR:-/var/run/lttng}/lttng-sessiond.pid\" "    \
  "\"${LTTNG_HOME:-$HOME}/.lttng/lttng-sessiond.pid\" 2>/dev/null; true"

/* Keeps a refusal as a note on @node, since the rest of the tree is still worth having.
 * Returns: FALSE, with @error, for anything worse. */
static gboolean
note_refusal (TlNode *node, GError *cause, GError **error)
{
  if (cause->domain != TL_CONTROL_ERROR || cause->code == TL_CONTROL_ERROR_UNREACHABLE ||
      cause->code == TL_CONTROL_ERROR_NO_DAEMON || cause->code == TL_CONTROL_ERROR_TIMED_OUT)
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }

  tl_params_set (node->params, "note", cause->message);
  return TRUE;
}

static xmlDoc *
read_profile (TlClient *client, TlNode *session, GCancellable *cancellable, GError **error)
{
  g_autofree char *text = tl_profile_read (client, tl_node_get_name (session), cancellable, error);
  xmlDoc *profile = text != NULL ? tl_xml_parse (text, strlen (text)) : NULL;

  if (text != NULL && profile == NULL)
    tl_control_fail (error, TL_CONTROL_ERROR_BAD_REPLY, _ ("LTTng saved an unreadable profile."));

  return profile;
}

gboolean
tl_list_session_details (TlClient *client, TlNode *session, GCancellable *cancellable,
                         GError **error)
{
  guint version = tl_client_get_version (client);
  gboolean fragile = version >= FIRST_FRAGILE_VERSION && version <= LAST_FRAGILE_VERSION;
  g_autoptr (xmlDoc) profile = read_profile (client, session, cancellable, fragile ? error : NULL);
  xmlNode *saved = tl_xml_find (xmlDocGetRootElement (profile), "session");

  if (fragile && profile == NULL)
    return FALSE;

  if (fragile && tl_xml_search (saved, "exclusion") != NULL)
    {
      tl_parse_session_details (session, saved);
      tl_params_set (session->params, "note",
                     _ ("Discarded events are not counted here: this version of LTTng crashes when "
                        "asked to list a session with exclusions. Do not run “lttng list” on it."));
    }
  else
    {
      g_autoptr (xmlDoc) reply = tl_client_ask (client, TL_RUN_QUERY, "list -- {session}",
                                                session->params, cancellable, error);

      if (reply == NULL)
        return FALSE;
      tl_parse_session_details (session, tl_reply_find (reply, "sessions/session"));
    }

  tl_parse_contexts (session, saved);
  return TRUE;
}

static gboolean
list_snapshot_output (TlClient *client, TlNode *session, GCancellable *cancellable, GError **error)
{
  if (!tl_params_is (session->params, "mode", "snapshot"))
    return TRUE;

  g_autoptr (xmlDoc) reply =
      tl_client_ask (client, TL_RUN_QUERY, "snapshot list-output --session={session}",
                     session->params, cancellable, error);

  if (reply != NULL)
    tl_parse_snapshot_output (session, tl_reply_find (reply, ""));

  return reply != NULL;
}

/* LTTng does not list whether an inactive session has ever been started, but checks that first when
 * asked to add a context. No channel can have this name, so the command changes nothing. */
static gboolean
find_out_if_started (TlClient *client, TlNode *session, GCancellable *cancellable, GError **error)
{
  const TlNode *channel = tl_node_find (session, TL_NODE_CHANNEL, NULL);

  if (tl_node_is_enabled (session))
    tl_params_set (session->params, "was_started", "true");
  if (tl_node_is_enabled (session) || channel == NULL)
    return TRUE;

  g_autoptr (TlParams) request = tl_params_new ("session", tl_node_get_name (session), "domain",
                                                tl_node_get_name (channel->parent), NULL);
  g_autoptr (GError) cause = NULL;

  if (tl_client_tell (client, TL_RUN_QUERY,
                      "add-context --{domain} --session={session} --channel=no/such --type=vpid",
                      request, cancellable, &cause))
    return TRUE;

  if (!g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_REFUSED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (strstr (cause->message, "already") != NULL)
    tl_params_set (session->params, "was_started", "true");
  return TRUE;
}

TlNode *
tl_list_session_names (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autoptr (xmlDoc) reply = tl_client_ask (client, TL_RUN_QUERY, "list", NULL, cancellable, error);

  if (reply == NULL)
    return NULL;

  TlNode *sessions = tl_node_new (NULL, TL_NODE_SESSIONS, NULL);

  TL_XML_FOREACH (element, tl_reply_find (reply, "sessions"), "")
    tl_parse_session (sessions, element);

  tl_node_sort_children (sessions);
  return sessions;
}

static gboolean
list_sessions (TlClient *client, TlNode *host, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlNode) names = tl_list_session_names (client, cancellable, error);

  if (names == NULL)
    return FALSE;

  TlNode *sessions = tl_node_copy (names, host);

  for (guint i = 0; i < sessions->children->len; i++)
    {
      TlNode *session = sessions->children->pdata[i];
      g_autoptr (GError) cause = NULL;
      gboolean complete = tl_list_session_details (client, session, cancellable, &cause) &&
                          list_snapshot_output (client, session, cancellable, &cause) &&
                          find_out_if_started (client, session, cancellable, &cause);

      if (!complete && !note_refusal (session, cause, error))
        return FALSE;
    }

  return TRUE;
}

static void
note_idle_actions (TlNode *trigger, const TlNode *sessions)
{
  for (guint i = 0; i < trigger->children->len; i++)
    {
      TlParams *action = ((TlNode *) trigger->children->pdata[i])->params;
      const char *session = tl_params_get (action, "session");

      if (session != NULL && tl_node_find (sessions, TL_NODE_SESSION, session) == NULL)
        tl_params_set (action, "note", _ ("There is no such session, so this does nothing."));
      else if (tl_params_has (action, "failures"))
        tl_params_set (action, "note",
                       _ ("This has failed. Check that the session has the mode for it, and that "
                          "its disk has room."));
    }
}

/* The triggers are read first, so that one added meanwhile does not seem to lack its session. */
static gboolean
list_sessions_and_triggers (TlClient *client, TlNode *host, GCancellable *cancellable,
                            GError **error)
{
  if (tl_client_get_version (client) < TL_FIRST_WITH_TRIGGERS)
    return list_sessions (client, host, cancellable, error);

  g_autoptr (GError) cause = NULL;
  g_autoptr (TlNode) triggers = tl_list_triggers (client, cancellable, &cause);

  if (triggers == NULL)
    triggers = tl_node_new (NULL, TL_NODE_TRIGGERS, NULL);
  if ((cause != NULL && !note_refusal (triggers, cause, error)) ||
      !list_sessions (client, host, cancellable, error))
    return FALSE;

  const TlNode *sessions = tl_node_find (host, TL_NODE_SESSIONS, NULL);

  tl_remove_stray_triggers (client, triggers, sessions, cancellable);
  for (guint i = 0; i < triggers->children->len; i++)
    note_idle_actions (triggers->children->pdata[i], sessions);
  tl_node_copy (triggers, host);
  return TRUE;
}

static TlNode *
add_kernel_provider (TlNode *parent, const char *type)
{
  TlNode *provider = tl_node_new (parent, TL_NODE_PROVIDER, type);

  tl_params_set (provider->params, "domain", "kernel");
  tl_params_set (provider->params, "type", type);
  return provider;
}

TlNode *
tl_list_kernel (TlClient *client, GCancellable *cancellable, GError **error)
{
  static const struct
  {
    const char *type, *command;
  } lists[] = { { "tracepoint", "list --kernel" }, { "syscall", "list --kernel --syscall" } };
  g_autoptr (TlNode) providers = tl_node_new (NULL, TL_NODE_PROVIDERS, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_autoptr (xmlDoc) reply =
          tl_client_ask (client, TL_RUN_QUERY, lists[i].command, NULL, cancellable, error);

      if (reply == NULL)
        return NULL;

      tl_parse_sources (add_kernel_provider (providers, lists[i].type),
                        tl_xml_search (tl_reply_find (reply, ""), "events"));
    }

  return g_steal_pointer (&providers);
}

static gboolean
add_kernel (TlClient *client, TlNode *providers, const TlNode *previous, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (GError) cause = NULL;
  const TlNode *known = previous != NULL ? tl_node_find (previous, TL_NODE_PROVIDERS, NULL) : NULL;
  g_autoptr (TlNode) fresh = known == NULL ? tl_list_kernel (client, cancellable, &cause) : NULL;

  if (known == NULL && fresh == NULL)
    return note_refusal (add_kernel_provider (providers, "tracepoint"), cause, error);

  GPtrArray *candidates = (known ?: fresh)->children;

  for (guint i = 0; i < candidates->len; i++)
    if (g_strcmp0 (tl_node_get (candidates->pdata[i], "domain"), "kernel") == 0)
      tl_node_copy (candidates->pdata[i], providers);

  return TRUE;
}

static gboolean
add_applications (TlClient *client, TlNode *providers, GCancellable *cancellable, GError **error)
{
  const char *const commands[] = {
    "list --userspace --fields",
    "list --jul",
    "list --log4j",
    "list --python",
    tl_client_get_version (client) >= TL_FIRST_WITH_LOG4J2 ? "list --log4j2" : NULL,
    NULL,
  };

  for (gsize i = 0; commands[i] != NULL; i++)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (xmlDoc) reply =
          tl_client_ask (client, TL_RUN_QUERY, commands[i], NULL, cancellable, &cause);

      if (reply != NULL)
        tl_parse_applications (providers, tl_reply_find (reply, ""));
      else if (!note_refusal (providers, cause, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
identify_daemon (TlClient *client, TlNode *host, GCancellable *cancellable, GError **error)
{
  g_autofree char *identity = tl_shell_run_script (
      tl_client_get_shell (client), TL_RUN_QUERY, DAEMON_IDENTITY_SCRIPT, NULL, cancellable, error);

  tl_params_set (host->params, "daemon", identity);
  return identity != NULL;
}

TlNode *
tl_list_host (TlClient *client, const TlNode *previous, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlNode) host = tl_node_new (NULL, TL_NODE_HOST, NULL);

  tl_params_merge (host->params, tl_client_get_facts (client));
  if (!list_sessions_and_triggers (client, host, cancellable, error) ||
      !identify_daemon (client, host, cancellable, error) ||
      !tl_list_recordings (client, host, cancellable, error))
    return NULL;

  TlNode *providers = tl_node_new (host, TL_NODE_PROVIDERS, NULL);

  if (!add_kernel (client, providers, previous, cancellable, error) ||
      !add_applications (client, providers, cancellable, error))
    return NULL;

  return g_steal_pointer (&host);
}
