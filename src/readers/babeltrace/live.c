#include "readers/babeltrace/live.h"

#include "core/errors.h"
#include "readers/babeltrace/importer.h"

#define URL_PATTERN "^net4?://([^/]+)/host/[^/]+/[^/]+$"
#define FORMAT "LTTng live"
#define DEFAULT_PORT 5344
#define CONNECT_SECONDS 10

/* How long to wait when the relay has nothing new, and how often at most to publish otherwise. */
#define PERIOD (50 * G_TIME_SPAN_MILLISECOND)

#define URL_RELAY 1 /* The group in URL_PATTERN. */

typedef struct
{
  GWeakRef traceset;
  char *url;
  TlBtImporter *importer;
  bt_graph *graph;
} Feeder;

gboolean
tl_live_is_url (const char *path)
{
  return g_str_has_prefix (path, "net://") || g_str_has_prefix (path, "net4://");
}

static void
feeder_free (Feeder *self)
{
  g_autoptr (GMutexLocker) locker = tl_bt_lock ();

  bt_graph_put_ref (self->graph);
  g_clear_pointer (&self->importer, tl_bt_importer_free);
  g_free (self->url);
  g_weak_ref_clear (&self->traceset);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Feeder, feeder_free)

/* Version 2.0.4 can overrun its own buffers when a session declares events after we attached, and
 * then aborts in freeing them. So the graph of a session that is over is kept, and never freed. */
static void
retire_graph (Feeder *self)
{
  static GSList *retired;

  retired = g_slist_prepend (retired, g_steal_pointer (&self->graph));
}

/* Imports for a period at most, and publishes. */
static bt_graph_run_once_status
feed (Feeder *self, TlTraceset *traceset)
{
  g_autoptr (GMutexLocker) locker = tl_bt_lock ();
  g_autoptr (GError) error = NULL;
  gint64 deadline = g_get_monotonic_time () + PERIOD;
  bt_graph_run_once_status status;

  do
    status = bt_graph_run_once (self->graph);
  while (status == BT_GRAPH_RUN_ONCE_STATUS_OK && g_get_monotonic_time () < deadline);

  /* The source merges the session's streams, so nothing can come that is before its latest. */
  if (status == BT_GRAPH_RUN_ONCE_STATUS_OK || status == BT_GRAPH_RUN_ONCE_STATUS_AGAIN)
    {
      tl_traceset_set_horizon (traceset, tl_bt_importer_flush (self->importer));
      return status;
    }

  if (status != BT_GRAPH_RUN_ONCE_STATUS_END)
    {
      tl_bt_fail (&error);
      tl_traceset_warn (traceset, self->url, TL_OFFSET_NONE,
                        "the session could not be followed to its end; its trace on the relay may "
                        "have more. %s",
                        error->message);
    }
  retire_graph (self);
  tl_bt_importer_finish (self->importer);
  tl_traceset_set_growing (traceset, FALSE);
  return BT_GRAPH_RUN_ONCE_STATUS_END;
}

static gpointer
feed_in_thread (gpointer data)
{
  g_autoptr (Feeder) self = data;
  bt_graph_run_once_status status = BT_GRAPH_RUN_ONCE_STATUS_OK;
  TlTraceset *traceset;

  while (status != BT_GRAPH_RUN_ONCE_STATUS_END &&
         (traceset = g_weak_ref_get (&self->traceset)) != NULL)
    {
      status = feed (self, traceset);
      g_object_unref (traceset);
      if (status == BT_GRAPH_RUN_ONCE_STATUS_AGAIN)
        g_usleep (PERIOD);
    }
  return NULL;
}

/* The library would wait minutes for a host that does not answer, and cannot be cancelled. */
static gboolean
reach_relay (const char *relay, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();

  g_socket_client_set_timeout (client, CONNECT_SECONDS);
  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_family (client, G_SOCKET_FAMILY_IPV4);

  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect_to_host (client, relay, DEFAULT_PORT, cancellable, error);

  return connection != NULL;
}

/* The first step of the graph is what attaches to the session. */
static gboolean
attach (Feeder *self, TlTraceset *traceset, const char *url, TlTime time_offset, GError **error)
{
  g_autoptr (GMutexLocker) locker = tl_bt_lock ();
  g_autoptr (bt_value) parameters = tl_bt_new_inputs ((const char *[]){ url, NULL });
  const bt_plugin *plugin = tl_bt_get_plugin ("ctf", error);

  if (plugin == NULL)
    return FALSE;

  bt_value_map_insert_string_entry (parameters, "session-not-found-action", "fail");
  self->importer = tl_bt_importer_new (traceset, url, FORMAT);
  tl_bt_importer_set_live (self->importer, time_offset);
  self->graph = tl_bt_importer_new_graph (
      self->importer, bt_plugin_borrow_source_component_class_by_name_const (plugin, "lttng-live"),
      parameters, error);

  return self->graph != NULL && (bt_graph_run_once (self->graph) >= 0 || tl_bt_fail (error));
}

gboolean
tl_live_open (TlTraceset *traceset, const char *url, TlTime time_offset, GCancellable *cancellable,
              GError **error)
{
  g_auto (GStrv) parts = g_regex_split_simple (URL_PATTERN, url, G_REGEX_RAW, 0);
  g_autoptr (Feeder) self = g_new0 (Feeder, 1);
  g_autoptr (GError) failure = NULL;

  if (g_strv_length (parts) <= URL_RELAY)
    {
      g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                   "Cannot follow %s: write net://RELAY[:PORT]/host/HOSTNAME/SESSION", url);
      return FALSE;
    }

  if (tl_traceset_is_growing (traceset))
    {
      g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                   "Cannot follow %s together with another live session: open it by itself", url);
      return FALSE;
    }

  g_weak_ref_init (&self->traceset, traceset);
  self->url = g_strdup (url);
  tl_traceset_set_growing (traceset, TRUE);

  if (!reach_relay (parts[URL_RELAY], cancellable, &failure) ||
      !attach (self, traceset, url, time_offset, &failure))
    {
      if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error (error, TL_ERROR, TL_ERROR_FAILED,
                     "Cannot follow %s: %s. Check that lttng-relayd runs there, that the session "
                     "was created with --live, and that no other viewer is attached",
                     url, failure->message);
      return FALSE;
    }

  g_thread_unref (g_thread_new ("live", feed_in_thread, g_steal_pointer (&self)));
  return TRUE;
}
