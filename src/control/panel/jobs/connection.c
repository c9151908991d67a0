#include "control/panel/jobs/connection.h"

#include "control/lttng/daemon.h"
#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/panel/jobs/worker.h"
#include "control/recording/copies.h"
#include "control/transport/errors.h"

#define PERMILLE 1000

/* What a worker has to itself while it runs. */
typedef struct
{
  TlHostJob *job;
  TlParams *host;
  TlClient *client;
  TlNode *tree;
  GError *problem; /* Why there is no tree. */
  int permille;    /* Atomic. */
} Turn;

struct _TlConnection
{
  GObject parent_instance;
  TlParams *host;
  TlCommandLog *log;
  TlClient *client;
  TlNode *tree;
  GQueue jobs;
  TlWorker *worker;
  Turn turn;
  gboolean disowns_turn; /* It was disconnected meanwhile. */
};

G_DEFINE_FINAL_TYPE (TlConnection, tl_connection, G_TYPE_OBJECT)

static guint changed_signal, job_finished_signal;

static void start_next (TlConnection *self);

TlHostJob *
tl_host_job_new (const char *activity, TlOperation *operation)
{
  static guint n_jobs;
  TlHostJob *job = g_new0 (TlHostJob, 1);

  job->order = ++n_jobs;
  job->activity = activity;
  job->operation = operation;
  job->requests = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  return job;
}

static void
free_job (gpointer data)
{
  TlHostJob *job = data;

  g_ptr_array_unref (job->requests);
  g_clear_error (&job->error);
  g_free (job);
}

static void
clear_turn (Turn *turn)
{
  g_clear_pointer (&turn->job, free_job);
  g_clear_pointer (&turn->host, g_hash_table_unref);
  g_clear_object (&turn->client);
  g_clear_pointer (&turn->tree, tl_node_free);
  g_clear_error (&turn->problem);
}

static void
tl_connection_finalize (GObject *object)
{
  TlConnection *self = TL_CONNECTION (object);

  g_clear_pointer (&self->worker, tl_worker_free);
  clear_turn (&self->turn);
  g_queue_clear_full (&self->jobs, free_job);
  g_clear_object (&self->client);
  tl_node_free (self->tree);
  g_object_unref (self->log);
  g_hash_table_unref (self->host);
  G_OBJECT_CLASS (tl_connection_parent_class)->finalize (object);
}

static void
tl_connection_class_init (TlConnectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_connection_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  job_finished_signal = g_signal_new ("job-finished", TL_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tl_connection_init (TlConnection *self)
{
}

/* Takes over @tree, which is NULL for a host with nothing beneath it. */
static void
publish (TlConnection *self, TlNode *tree, const char *state, const char *note)
{
  g_autoptr (TlNode) previous = self->tree;

  self->tree = tree ?: tl_node_new (NULL, TL_NODE_HOST, NULL);
  tl_params_merge (self->tree->params, self->host);
  tl_params_set (self->tree->params, "state", state);
  tl_params_set (self->tree->params, "note", note);
  g_signal_emit (self, changed_signal, 0);
}

TlConnection *
tl_connection_new (TlParams *host, TlCommandLog *log)
{
  TlConnection *self = g_object_new (TL_TYPE_CONNECTION, NULL);

  self->host = tl_params_copy (host);
  self->log = g_object_ref (log);
  publish (self, NULL, "disconnected", NULL);
  return self;
}

static void
on_copied (double fraction, gpointer data)
{
  g_atomic_int_set (&((Turn *) data)->permille, (int) (fraction * PERMILLE));
}

static gboolean
fetch (Turn *turn, TlParams *request, GCancellable *cancellable, GError **error)
{
  g_autofree char *copy = tl_copy_recording (turn->client, tl_params_get (request, "trace"),
                                             on_copied, turn, cancellable, error);

  if (copy == NULL)
    return FALSE;

  tl_params_set (request, "trace", copy);
  return TRUE;
}

static void
run_requests (Turn *turn, GCancellable *cancellable)
{
  TlHostJob *job = turn->job;

  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];
      g_autoptr (GError) error = NULL;

      if (job->fetches ? fetch (turn, request, cancellable, &error)
                       : job->operation (turn->client, request, cancellable, &error))
        tl_params_set (request, "done", "true");
      else
        tl_params_set (request, "failure", error->message);

      if (job->error == NULL)
        job->error = g_steal_pointer (&error);
    }
}

static void
work (gpointer data, GCancellable *cancellable)
{
  TlConnection *self = data;
  Turn *turn = &self->turn;
  g_autoptr (TlNode) previous = g_steal_pointer (&turn->tree);

  if (turn->client == NULL)
    {
      turn->client = tl_client_connect (turn->host, self->log, cancellable, &turn->problem);
      if (turn->client != NULL)
        tl_daemon_stop_when_unused (turn->client);
    }

  if (turn->client != NULL)
    {
      run_requests (turn, cancellable);
      turn->tree = tl_list_host (turn->client, previous, cancellable, &turn->problem);
    }

  gboolean lacks_daemon =
      g_error_matches (turn->problem, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON);

  /* Recordings outlast the daemon, and their commands work without one. */
  if (lacks_daemon)
    {
      turn->tree = tl_node_new (NULL, TL_NODE_HOST, NULL);
      tl_list_recordings (turn->client, turn->tree, cancellable, NULL);
    }

  if (turn->job->error == NULL && turn->problem != NULL &&
      !(lacks_daemon && turn->job->requests->len > 0))
    turn->job->error = g_error_copy (turn->problem);
}

static const char *
name_state (const GError *problem)
{
  if (problem == NULL)
    return "connected";
  if (g_error_matches (problem, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON))
    return "no-daemon";
  if (g_error_matches (problem, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NOT_INSTALLED))
    return "not-installed";
  if (g_error_matches (problem, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNREACHABLE) ||
      g_error_matches (problem, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNKNOWN_KEY))
    return "unreachable";

  return "failed";
}

static void
adopt_turn (TlConnection *self, Turn *turn)
{
  const char *state = name_state (turn->problem);

  if (g_str_equal (state, "unreachable"))
    g_clear_object (&turn->client);
  g_set_object (&self->client, turn->client);

  if (!g_error_matches (turn->problem, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    publish (self, g_steal_pointer (&turn->tree), state,
             turn->problem != NULL ? turn->problem->message : NULL);
  else if (self->client == NULL)
    publish (self, NULL, "disconnected", NULL);
  else
    {
      /* The cancelled command may have had its effect. */
      g_queue_push_tail (&self->jobs, tl_host_job_new (NULL, NULL));
      g_signal_emit (self, changed_signal, 0);
    }
}

static void
on_work_done (gpointer data)
{
  g_autoptr (TlConnection) self = g_object_ref (data);

  g_clear_pointer (&self->worker, tl_worker_free);

  Turn turn = self->turn;

  self->turn = (Turn){ 0 };
  if (!self->disowns_turn)
    {
      adopt_turn (self, &turn);
      g_signal_emit (self, job_finished_signal, 0, turn.job);
    }

  clear_turn (&turn);
  start_next (self);
}

static void
start_next (TlConnection *self)
{
  if (self->worker != NULL || g_queue_is_empty (&self->jobs))
    return;

  TlHostJob *job = g_queue_pop_head (&self->jobs);
  gboolean is_refresh = job->activity != NULL && job->requests->len == 0;

  self->disowns_turn = FALSE;
  self->turn = (Turn){
    .job = job,
    .host = tl_params_copy (self->host),
    .tree = is_refresh ? NULL : tl_node_copy (self->tree, NULL),
  };
  g_set_object (&self->turn.client, self->client);
  self->worker = tl_worker_start (work, on_work_done, self);

  if (self->client == NULL)
    publish (self, NULL, "connecting", NULL);
}

TlParams *
tl_connection_get_host (TlConnection *self)
{
  return self->host;
}

const char *
tl_connection_get_name (TlConnection *self)
{
  return tl_params_get (self->host, "host");
}

void
tl_connection_set_host (TlConnection *self, TlParams *host)
{
  g_hash_table_remove_all (self->host);
  tl_params_merge (self->host, host);
  tl_connection_disconnect (self);
}

const TlNode *
tl_connection_get_tree (TlConnection *self)
{
  return self->tree;
}

TlClient *
tl_connection_get_client (TlConnection *self)
{
  return self->client;
}

void
tl_connection_submit (TlConnection *self, TlHostJob *job)
{
  g_queue_push_tail (&self->jobs, job);
  start_next (self);
  g_signal_emit (self, changed_signal, 0);
}

void
tl_connection_poll (TlConnection *self)
{
  if (self->client == NULL || self->worker != NULL)
    return;

  g_queue_push_tail (&self->jobs, tl_host_job_new (NULL, NULL));
  start_next (self);
}

void
tl_connection_cancel (TlConnection *self)
{
  g_queue_clear_full (&self->jobs, free_job);
  if (self->worker != NULL)
    tl_worker_cancel (self->worker);
}

void
tl_connection_disconnect (TlConnection *self)
{
  tl_connection_cancel (self);
  self->disowns_turn = TRUE;
  g_clear_object (&self->client);
  publish (self, NULL, "disconnected", NULL);
}

const char *
tl_connection_get_activity (TlConnection *self)
{
  const TlHostJob *running = self->disowns_turn ? NULL : self->turn.job;
  const TlHostJob *waiting = g_queue_peek_tail (&self->jobs);

  if (running != NULL && running->activity != NULL)
    return running->activity;

  return waiting != NULL ? waiting->activity : NULL;
}

double
tl_connection_get_fraction (TlConnection *self)
{
  if (self->turn.job == NULL || !self->turn.job->fetches)
    return -1;

  return (double) g_atomic_int_get (&self->turn.permille) / PERMILLE;
}
