#include "control/panel/outcome.h"

#include "control/errors.h"

#include <glib/gi18n.h>

static GString *
fill_in (const char *untranslated, TlParams *request)
{
  GString *text = g_string_new (_ (untranslated));

  g_string_replace (text, "%s", tl_params_get (request, "subject") ?: "", 1);
  return text;
}

static void
present_failure (TlConnection *connection, const TlJob *job, TlNotice *notice)
{
  const TlNodeCommand *command = job->origin;
  gboolean lacks_daemon =
      g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON);
  g_autoptr (GString) text =
      job->failed_request != NULL
          ? g_string_append_c (fill_in (command->failure, job->failed_request), ' ')
          : g_string_new (NULL);

  g_string_append (text, job->error->message);
  if (lacks_daemon && !tl_client_is_root (tl_connection_get_client (connection)))
    g_string_append_printf (
        text, " %s",
        _ ("One of your own can trace applications. For the kernel, root has to run "
           "one: “sudo systemctl start lttng-sessiond”."));

  tl_notice_show (notice, lacks_daemon ? GTK_MESSAGE_WARNING : GTK_MESSAGE_ERROR, text->str);
  if (lacks_daemon)
    tl_notice_offer (notice, _ ("_Start a Session Daemon"), "control.start-daemon-on",
                     g_variant_new_string (tl_connection_get_name (connection)));
}

static void
present_success (TlConnection *connection, const TlJob *job, TlNotice *notice)
{
  const TlNodeCommand *command = job->origin;
  g_autoptr (GString) text = g_string_new (NULL);
  const char *trace = tl_params_get (job->requests->pdata[0], "trace");

  for (guint i = 0; i < job->requests->len; i++)
    {
      g_autoptr (GString) sentence = fill_in (command->success, job->requests->pdata[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", sentence->str);
    }

  tl_notice_show (notice, GTK_MESSAGE_INFO, text->str);
  if (command->effect == TL_EFFECT_OFFER_TRACE && job->requests->len == 1 && trace != NULL)
    tl_notice_offer (notice, _ ("_Open Trace"), "control.open-trace",
                     g_variant_new ("(s^ay)", tl_connection_get_name (connection), trace));
}

/* Returns: (nullable): the node that shows what @request has made. */
static const TlNode *
find_result (const TlNode *host, TlEffect effect, TlParams *request)
{
  const TlNode *session =
      tl_node_find (host, TL_NODE_SESSION, tl_params_get (request, "session") ?: "");

  if (session == NULL || effect == TL_EFFECT_SELECT_SESSION)
    return session;

  if (effect == TL_EFFECT_OFFER_TRACE && tl_params_has (request, "trace"))
    {
      g_autofree char *name = g_path_get_basename (tl_params_get (request, "trace"));

      return tl_node_find (session, TL_NODE_RECORDING, name);
    }

  if (effect != TL_EFFECT_REVEAL_CHANNEL)
    return NULL;

  const TlNode *domain = tl_node_find (session, TL_NODE_DOMAIN, tl_params_get (request, "domain"));

  return domain == NULL
             ? NULL
             : tl_node_find (domain, TL_NODE_CHANNEL, tl_params_get (request, "channel")) ?: domain;
}

void
tl_outcome_present (TlConnection *connection, const TlJob *job, TlNotice *notice, TlHostTree *tree)
{
  const TlNodeCommand *command = job->origin;

  if (job->activity == NULL || g_error_matches (job->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (job->error != NULL)
    {
      present_failure (connection, job, notice);
      return;
    }

  if (command != NULL && command->success != NULL)
    present_success (connection, job, notice);
  else
    tl_notice_hide (notice);

  for (guint i = 0; i < job->requests->len; i++)
    {
      const TlNode *result = find_result (tl_connection_get_tree (connection), command->effect,
                                          job->requests->pdata[i]);

      if (result != NULL)
        tl_host_tree_reveal (tree, result, command->effect == TL_EFFECT_SELECT_SESSION);
    }
}
