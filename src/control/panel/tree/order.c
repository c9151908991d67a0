#include "control/panel/tree/order.h"

#include "control/panel/tree/namesakes.h"
#include "control/panel/tree/outcome.h"
#include "control/transport/hosts.h"

#include <glib/gi18n.h>

/* Nodes do not last while a dialog is open, so this has their parameters. */
typedef struct
{
  const TlNodeCommand *command;
  GPtrArray *connections; /* One for each request. */
  GPtrArray *requests;

  /* A dialog that takes input stays open until the jobs have succeeded. */
  TlFormDialog *dialog;
  guint number;       /* The jobs' order. */
  GPtrArray *awaited; /* The connections whose jobs have not finished. */
  GString *failures;
} Order;

static void
free_order (gpointer data)
{
  Order *order = data;

  /* The dialog was cancelled. */
  for (guint i = 0; i < order->awaited->len; i++)
    {
      g_signal_handlers_disconnect_by_data (order->awaited->pdata[i], order);
      tl_connection_cancel (order->awaited->pdata[i]);
    }

  g_string_free (order->failures, TRUE);
  g_ptr_array_unref (order->awaited);
  g_ptr_array_unref (order->connections);
  g_ptr_array_unref (order->requests);
  g_free (order);
}

static TlParams *
describe_target (const TlNode *node)
{
  TlParams *request = tl_node_collect_params (node);

  tl_params_set (request, "subject", node->kind == TL_NODE_HOST ? NULL : tl_node_get_name (node));

  /* For the kernel, no name means every event; an application stands for its own. */
  if (node->kind == TL_NODE_PROVIDER && !tl_params_is (request, "domain", "kernel"))
    for (guint i = 0; i < node->children->len; i++)
      tl_params_append (request, "events", tl_node_get_name (node->children->pdata[i]));

  return request;
}

/* A target can have several requests. It is left out of the next attempt if all of them worked. */
static void
mark_finished_targets (Order *order, const TlHostJob *job)
{
  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];
      TlParams *target = order->requests->pdata[tl_params_get_number (request, "order_index")];

      if (!tl_params_has (request, "done"))
        tl_params_set (target, "submitted", NULL);
    }
}

static void
on_job_finished (Order *order, const TlHostJob *job, TlConnection *connection)
{
  if (job->order != order->number)
    return;

  g_autofree char *failures = tl_outcome_describe_failures (job);

  g_signal_handlers_disconnect_by_data (connection, order);
  g_ptr_array_remove (order->awaited, connection);
  mark_finished_targets (order, job);
  if (failures != NULL)
    g_string_append_printf (order->failures, "%s%s", order->failures->len ? "\n" : "", failures);

  if (order->awaited->len == 0)
    tl_form_dialog_finish (order->dialog, order->failures->len > 0 ? order->failures->str : NULL);
}

static void
add_request (Order *order, guint index, TlParams *answers, TlHostJob *job)
{
  TlParams *request = tl_params_copy (order->requests->pdata[index]);
  g_autofree char *number = g_strdup_printf ("%u", index);

  tl_params_set (order->requests->pdata[index], "submitted", "true");
  tl_params_merge (request, answers);
  tl_params_set (request, "order_index", number);
  tl_params_set (request, "in_dialog", order->dialog != NULL ? "true" : NULL);
  if (!tl_params_has (request, "subject"))
    tl_params_set (request, "subject", tl_params_get (request, "session"));

  g_ptr_array_add (job->requests, request);
  if (order->command->prepare != NULL)
    order->command->prepare (request, tl_connection_get_tree (order->connections->pdata[index]),
                             job->requests);
}

static void
submit (TlParams *answers, gpointer data)
{
  Order *order = data;
  const TlNodeCommand *command = order->command;
  TlHostJob *job = NULL;

  order->number = 0;
  g_string_truncate (order->failures, 0);

  for (guint i = 0; i < order->requests->len; i++)
    {
      TlConnection *connection = order->connections->pdata[i];

      if (!tl_params_has (order->requests->pdata[i], "submitted"))
        {
          job = job ?: tl_host_job_new (_ (command->activity), command->operation);
          job->origin = command;
          job->order = order->number = order->number ?: job->order;
          add_request (order, i, answers, job);
        }

      if (job == NULL ||
          (i + 1 < order->requests->len && order->connections->pdata[i + 1] == connection))
        continue;

      if (order->dialog != NULL)
        {
          g_ptr_array_add (order->awaited, connection);
          g_signal_connect_swapped (connection, "job-finished", G_CALLBACK (on_job_finished),
                                    order);
        }
      tl_connection_submit (connection, g_steal_pointer (&job));
    }

  if (order->dialog != NULL)
    tl_form_dialog_wait (order->dialog, _ (command->activity));
}

/* Returns: the names of the targets' hosts or sessions, each once. */
static char *
dup_ancestor_names (GArray *targets, TlNodeKind kind)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < targets->len; i++)
    {
      const TlNode *node = tl_node_get_ancestor (g_array_index (targets, TlHostNode, i).node, kind);

      if (node != NULL && g_hash_table_add (seen, (gpointer) tl_node_get_name (node)))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", tl_node_get_name (node));
    }

  return g_string_free (names, FALSE);
}

static char *
dup_names (GArray *targets)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < targets->len; i++)
    g_string_append_printf (names, "%s“%s”", i > 0 ? ", " : "",
                            tl_node_get_name (g_array_index (targets, TlHostNode, i).node));

  return g_string_free (names, FALSE);
}

static TlParams *
describe_context (GArray *targets)
{
  static const char *const kind_names[TL_NODE_RECORDING + 1] = {
    [TL_NODE_PROVIDER] = "provider", [TL_NODE_SOURCE] = "source",   [TL_NODE_SESSION] = "session",
    [TL_NODE_DOMAIN] = "domain",     [TL_NODE_CHANNEL] = "channel",
  };
  TlHostNode first = g_array_index (targets, TlHostNode, 0);
  TlClient *client = tl_connection_get_client (first.connection);
  TlParams *context = tl_node_collect_params (first.node);
  g_autofree char *names = dup_names (targets);
  g_autofree char *hosts = dup_ancestor_names (targets, TL_NODE_HOST);
  g_autofree char *sessions = dup_ancestor_names (targets, TL_NODE_SESSION);
  g_autofree char *namesakes = tl_describe_namesakes (targets);

  tl_params_set (context, "names", names);
  tl_params_set (context, "all_hosts", hosts);
  tl_params_set (context, "all_sessions", sessions);
  tl_params_set (context, "namesakes", namesakes);
  tl_params_set (context, "node", kind_names[first.node->kind]);
  if (tl_host_is_remote (tl_connection_get_host (first.connection)))
    tl_params_set (context, "remote", "true");
  /* A copy of a recording always goes to this computer. */
  if (first.node->kind == TL_NODE_RECORDING)
    tl_params_set (context, "place", "here");
  for (guint i = 0; i < targets->len; i++)
    if (tl_params_is (g_array_index (targets, TlHostNode, i).node->params, "mode", "snapshot"))
      tl_params_set (context, "any_snapshot_mode", "true");
  if (client != NULL && tl_client_get_version (client) >= TL_FIRST_WITH_LOG4J2)
    tl_params_set (context, "has_log4j2", "true");
  if (client != NULL && tl_client_get_version (client) < TL_LTTNG_VERSION (2, 11, 0))
    tl_params_set (context, "before_2_11", "true");
  if (client != NULL && tl_client_get_version (client) < TL_LTTNG_VERSION (2, 12, 0))
    tl_params_set (context, "before_2_12", "true");
  if (strstr (tl_params_get (context, "path") ?: "", ":" TL_DEFAULT_RELAY_PORT "/") != NULL)
    tl_params_set (context, "usual_relay", "true");

  return context;
}

/* A free name for a new session, and the tracer that is most likely meant. */
static TlParams *
suggest_answers (const TlNode *host)
{
  const TlNode *kernel = tl_node_find (host, TL_NODE_PROVIDER, "tracepoint");
  gboolean has_kernel = kernel != NULL && kernel->children->len > 0;
  g_autofree char *name = NULL;

  for (guint number = 1; name == NULL || tl_node_find (host, TL_NODE_SESSION, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("session-%u", number);
    }

  return tl_params_new ("session", name, "domain", has_kernel ? "kernel" : "userspace", NULL);
}

void
tl_order_place (const TlNodeCommand *command, GArray *targets, GtkWidget *parent)
{
  Order *order = g_new0 (Order, 1);

  order->command = command;
  order->awaited = g_ptr_array_new ();
  order->failures = g_string_new (NULL);
  order->connections = g_ptr_array_new_with_free_func (g_object_unref);
  order->requests = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; i < targets->len; i++)
    {
      TlHostNode target = g_array_index (targets, TlHostNode, i);

      g_ptr_array_add (order->connections, g_object_ref (target.connection));
      g_ptr_array_add (order->requests, describe_target (target.node));
    }

  if (command->form == NULL)
    {
      g_autoptr (TlParams) nothing = tl_params_new (NULL);

      submit (nothing, order);
      free_order (order);
      return;
    }

  const TlNode *host = tl_connection_get_tree (order->connections->pdata[0]);
  g_autoptr (TlParams) context = describe_context (targets);
  g_autoptr (TlParams) initial = suggest_answers (host);

  tl_params_set (initial, "new_label", tl_params_get (context, "own_name"));

  TlFormDialog *dialog =
      tl_form_ask (parent, &(TlFormQuestion){ command->form, context, initial, host }, submit,
                   order, free_order);

  if (dialog != NULL && command->form->inputs != NULL)
    order->dialog = dialog;
}
