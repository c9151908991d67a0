#include "control/panel/jobs/host-list.h"

#include "control/transport/hosts.h"
#include "widgets/widgets.h"

struct _TlHostList
{
  GObject parent_instance;
  TlCommandLog *log;
  GPtrArray *connections;
  char *path;
};

G_DEFINE_FINAL_TYPE (TlHostList, tl_host_list, G_TYPE_OBJECT)

static guint changed_signal, added_signal, job_finished_signal, failed_signal;

static void
tl_host_list_finalize (GObject *object)
{
  TlHostList *self = TL_HOST_LIST (object);

  g_ptr_array_unref (self->connections);
  g_object_unref (self->log);
  g_free (self->path);
  G_OBJECT_CLASS (tl_host_list_parent_class)->finalize (object);
}

static void
tl_host_list_class_init (TlHostListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_host_list_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_HOST_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  added_signal = g_signal_new ("added", TL_TYPE_HOST_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_OBJECT);
  job_finished_signal = g_signal_new ("job-finished", TL_TYPE_HOST_LIST, G_SIGNAL_RUN_LAST, 0, NULL,
                                      NULL, NULL, G_TYPE_NONE, 2, G_TYPE_OBJECT, G_TYPE_POINTER);
  failed_signal = g_signal_new ("failed", TL_TYPE_HOST_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
tl_host_list_init (TlHostList *self)
{
  self->log = g_object_ref (tl_command_log_get_default ());
  self->connections = g_ptr_array_new_with_free_func (g_object_unref);
  self->path = tl_hosts_dup_path ();
}

TlHostList *
tl_host_list_new (void)
{
  return g_object_new (TL_TYPE_HOST_LIST, NULL);
}

static void
on_changed (TlHostList *self, TlConnection *connection)
{
  TlParams *host = tl_connection_get_host (connection);
  TlParams *status = tl_connection_get_tree (connection)->params;
  gboolean connected = tl_connection_get_client (connection) != NULL;

  if (!tl_params_is (status, "state", "connecting") &&
      connected != tl_params_has (host, "connected"))
    {
      tl_params_set (host, "connected", connected ? "true" : NULL);
      tl_host_list_save (self);
    }

  g_signal_emit (self, changed_signal, 0);
}

static void
on_job_finished (TlHostList *self, const TlHostJob *job, TlConnection *connection)
{
  g_signal_emit (self, job_finished_signal, 0, connection, job);
}

static TlConnection *
append (TlHostList *self, TlParams *host)
{
  TlConnection *connection = tl_connection_new (host, self->log);

  g_ptr_array_add (self->connections, connection);
  tl_connect_swapped (connection, "changed", on_changed, self);
  tl_connect_swapped (connection, "job-finished", on_job_finished, self);
  g_signal_emit (self, changed_signal, 0);
  return connection;
}

gboolean
tl_host_list_load (TlHostList *self, GError **error)
{
  g_autoptr (GPtrArray) hosts = tl_hosts_load (self->path, error);
  g_autoptr (TlParams) local = tl_host_new_local ();

  if (hosts == NULL || hosts->len == 0)
    append (self, local);

  for (guint i = 0; hosts != NULL && i < hosts->len; i++)
    {
      TlConnection *connection = append (self, hosts->pdata[i]);

      if (tl_params_match (hosts->pdata[i], "connected=true&address="))
        tl_connection_submit (connection, tl_host_job_new (NULL, NULL));
    }

  return hosts != NULL;
}

void
tl_host_list_save (TlHostList *self)
{
  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < self->connections->len; i++)
    g_ptr_array_add (hosts, tl_connection_get_host (self->connections->pdata[i]));

  if (!tl_hosts_save (hosts, self->path, &error))
    g_signal_emit (self, failed_signal, 0, error->message);
}

TlCommandLog *
tl_host_list_get_log (TlHostList *self)
{
  return self->log;
}

guint
tl_host_list_get_length (TlHostList *self)
{
  return self->connections->len;
}

TlConnection *
tl_host_list_get (TlHostList *self, guint index)
{
  return self->connections->pdata[index];
}

TlConnection *
tl_host_list_find (TlHostList *self, const char *name)
{
  for (guint i = 0; i < self->connections->len; i++)
    if (g_strcmp0 (tl_connection_get_name (self->connections->pdata[i]), name) == 0)
      return self->connections->pdata[i];

  return NULL;
}

TlConnection *
tl_host_list_add (TlHostList *self, TlParams *host)
{
  TlConnection *connection = append (self, host);

  tl_host_list_save (self);
  g_signal_emit (self, added_signal, 0, connection);
  return connection;
}

void
tl_host_list_remove (TlHostList *self, TlConnection *connection)
{
  g_signal_handlers_disconnect_by_data (connection, self);
  g_ptr_array_remove (self->connections, connection);
  tl_host_list_save (self);
  g_signal_emit (self, changed_signal, 0);
}
