#include "control/panel/alerts.h"

#include "control/recording/recorder.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MEMORY_KEY "tl-alerts"
#define OUTCOMES_KEY "tl-outcomes"

/* The connection whose loss the notice shows. It is only ever compared. */
#define LOST_KEY "tl-lost-connection"

/* What a connection's host was like when it last answered. */
typedef struct
{
  GPtrArray *active; /* The names of the sessions that were recording. */
  char *daemon;
  gboolean is_reachable;
  GHashTable *offered; /* The paths of interrupted recordings. */
} Memory;

static void
free_memory (gpointer data)
{
  Memory *memory = data;

  g_ptr_array_unref (memory->active);
  g_free (memory->daemon);
  g_hash_table_unref (memory->offered);
  g_free (memory);
}

static Memory *
ensure_memory (TlConnection *connection)
{
  Memory *memory = g_object_get_data (G_OBJECT (connection), MEMORY_KEY);

  if (memory == NULL)
    {
      memory = g_new0 (Memory, 1);
      memory->active = g_ptr_array_new_with_free_func (g_free);
      memory->offered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_object_set_data_full (G_OBJECT (connection), MEMORY_KEY, memory, free_memory);
    }

  return memory;
}

static void
remember (Memory *memory, const TlNode *host)
{
  const TlNode *sessions = tl_node_find (host, TL_NODE_SESSIONS, NULL);

  g_free (memory->daemon);
  memory->daemon = g_strdup (tl_node_get (host, "daemon"));
  memory->is_reachable = TRUE;
  g_ptr_array_set_size (memory->active, 0);

  for (guint i = 0; sessions != NULL && i < sessions->children->len; i++)
    {
      const TlNode *session = sessions->children->pdata[i];

      /* A recorder reports its own failures, and may stop its daemon when it is done. */
      if (tl_node_is_enabled (session) && !tl_recorder_owns_session (tl_node_get_name (session)))
        g_ptr_array_add (memory->active, g_strdup (tl_node_get_name (session)));
    }
}

/* Returns: (nullable): the quoted names of the sessions that were recording, and that @host lacks.
 */
static char *
dup_missing_sessions (const Memory *memory, const TlNode *host)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < memory->active->len; i++)
    if (tl_node_find (host, TL_NODE_SESSION, memory->active->pdata[i]) == NULL)
      g_string_append_printf (names, "%s“%s”", names->len > 0 ? ", " : "",
                              (char *) memory->active->pdata[i]);

  return g_string_free (names, names->len == 0);
}

static void
show (TlNotice *notice, GtkMessageType type, const char *text)
{
  g_object_set_data (G_OBJECT (notice), LOST_KEY, NULL);
  tl_notice_show (notice, type, text);
}

static void
report_lost_link (TlNotice *notice, TlConnection *connection, const char *sessions)
{
  const char *name = tl_connection_get_name (connection);
  g_autofree char *text = g_strdup_printf (
      _ ("The connection to %s was lost. If the host is still running, it goes on recording %s."),
      name, sessions);

  show (notice, GTK_MESSAGE_WARNING, text);
  tl_notice_offer (notice, _ ("_Reconnect"), "control.reconnect", g_variant_new_string (name));
  g_object_set_data (G_OBJECT (notice), LOST_KEY, connection);
}

static void
report_dead_daemon (TlNotice *notice, TlConnection *connection, const char *sessions)
{
  const TlNode *host = tl_connection_get_tree (connection);
  const char *name = tl_connection_get_name (connection);
  gboolean has_recordings = tl_node_find (host, TL_NODE_RECORDINGS, NULL) != NULL;
  g_autofree char *text = g_strdup_printf (
      _ ("The session daemon on %s ended while it was recording %s. Events that were still in "
         "memory are lost. %s"),
      tl_shell_get_name (tl_client_get_shell (tl_connection_get_client (connection))), sessions,
      has_recordings ? _ ("What it had saved is under Recordings.") : "");

  show (notice, GTK_MESSAGE_ERROR, g_strchomp (text));
  if (tl_params_is (host->params, "state", "no-daemon"))
    tl_notice_offer (notice, _ ("_Start a Session Daemon"), "control.start-daemon-on",
                     g_variant_new_string (name));
}

/* Each is offered once. It stays in the tree if the user declines. */
static void
offer_interrupted (TlNotice *notice, TlConnection *connection, Memory *memory)
{
  const TlNode *heading =
      tl_node_find (tl_connection_get_tree (connection), TL_NODE_RECORDINGS, NULL);
  const char *name = tl_connection_get_name (connection);
  const char *newest = NULL;

  for (guint i = 0; heading != NULL && i < heading->children->len; i++)
    {
      const TlNode *recording = heading->children->pdata[i];
      const char *path = tl_node_get (recording, "trace");

      if (tl_node_get (recording, "unfetched") &&
          g_hash_table_add (memory->offered, g_strdup (path)))
        newest = newest ?: path;
    }

  if (newest == NULL)
    return;

  g_autofree char *text = g_strdup_printf (
      _ ("A recording on %s was interrupted. Its trace is still there, in %s."), name, newest);

  show (notice, GTK_MESSAGE_INFO, text);
  tl_notice_offer (notice, _ ("_Fetch and Open"), "control.open-trace",
                   g_variant_new ("(s^ay)", name, newest));
}

/* Returns: whether it has reported a failure. */
static gboolean
check_answer (TlNotice *notice, TlConnection *connection, Memory *memory)
{
  const TlNode *host = tl_connection_get_tree (connection);
  g_autofree char *missing = dup_missing_sessions (memory, host);
  /* With the same daemon, someone has destroyed them. A service manager starts a new one at once.
   */
  gboolean has_died = missing != NULL && !tl_params_is (host->params, "daemon", memory->daemon);

  if (g_object_get_data (G_OBJECT (notice), LOST_KEY) == connection)
    {
      g_object_set_data (G_OBJECT (notice), LOST_KEY, NULL);
      tl_notice_hide (notice);
    }

  if (has_died)
    report_dead_daemon (notice, connection, missing);
  else if (!gtk_widget_get_visible (GTK_WIDGET (notice)))
    offer_interrupted (notice, connection, memory);

  remember (memory, host);
  return has_died;
}

/* Returns: whether it has reported a failure. */
static gboolean
check_silence (TlNotice *notice, TlConnection *connection, Memory *memory)
{
  g_autofree char *sessions =
      memory->is_reachable ? dup_missing_sessions (memory, tl_connection_get_tree (connection))
                           : NULL;

  memory->is_reachable = FALSE;
  if (sessions != NULL)
    report_lost_link (notice, connection, sessions);
  return sessions != NULL;
}

static void
on_job_finished (TlNotice *notice, TlConnection *connection, const TlHostJob *job)
{
  TlParams *host = tl_connection_get_tree (connection)->params;
  gboolean has_reported = FALSE;

  if (tl_params_match (host, "state=connected|no-daemon"))
    has_reported = check_answer (notice, connection, ensure_memory (connection));
  else if (tl_params_is (host, "state", "unreachable"))
    has_reported = check_silence (notice, connection, ensure_memory (connection));

  /* A refresh that failed has just said the same, in fewer words. */
  if (has_reported && job->activity != NULL && job->requests->len == 0)
    tl_notice_hide (g_object_get_data (G_OBJECT (notice), OUTCOMES_KEY));
}

/* What happens on a host after the user has disconnected is no news. */
static void
on_hosts_changed (TlNotice *notice, TlHostList *hosts)
{
  for (guint i = 0; i < tl_host_list_get_length (hosts); i++)
    {
      TlConnection *connection = tl_host_list_get (hosts, i);

      if (tl_params_is (tl_connection_get_tree (connection)->params, "state", "disconnected"))
        g_object_set_data (G_OBJECT (connection), MEMORY_KEY, NULL);
    }
}

void
tl_alerts_attach (TlHostList *hosts, TlNotice *notice, TlNotice *outcomes)
{
  g_object_set_data_full (G_OBJECT (notice), OUTCOMES_KEY, g_object_ref (outcomes), g_object_unref);
  g_signal_connect_object (hosts, "job-finished", G_CALLBACK (on_job_finished), notice,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  tl_connect_swapped (hosts, "changed", on_hosts_changed, notice);
}
