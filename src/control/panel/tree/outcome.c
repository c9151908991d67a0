#include "control/panel/tree/outcome.h"

#include "control/lttng/recording-list.h"
#include "control/panel/tree/conditions.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>

struct _TlOutcome
{
  TlNotice *notice;
  TlHostTree *tree;

  /* Of the latest order. */
  guint order;
  guint n_requests;
  GString *failures;
  GString *successes;
};

TlOutcome *
tl_outcome_new (TlNotice *notice, TlHostTree *tree)
{
  TlOutcome self = { notice, tree, .failures = g_string_new (NULL),
                     .successes = g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
tl_outcome_free (TlOutcome *self)
{
  g_string_free (self->failures, TRUE);
  g_string_free (self->successes, TRUE);
  g_free (self);
}

static void
say (GString *text, const char *sentence)
{
  if (strstr (text->str, sentence) == NULL)
    g_string_append_printf (text, "%s ", sentence);
}

/* @cause is nullable. */
static void
say_about (GString *text, const char *untranslated, TlParams *request, const char *cause)
{
  g_autoptr (GString) sentence = g_string_new (_ (untranslated));

  if (g_string_replace (sentence, "%s", tl_params_get (request, "subject") ?: "", 1) == 0)
    g_string_replace (sentence, "{session}", tl_params_get (request, "session") ?: "", 1);
  if (cause != NULL)
    g_string_append_printf (sentence, " %s", cause);
  say (text, sentence->str);
}

char *
tl_outcome_describe_failures (const TlHostJob *job)
{
  const TlNodeCommand *command = job->origin;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];

      if (!tl_params_has (request, "done"))
        say_about (text, command->failure, request,
                   tl_params_get (request, "failure") ?: job->error->message);
    }

  return text->len > 0 ? g_strchomp (g_strdup (text->str)) : NULL;
}

static void
collect (TlOutcome *self, const TlHostJob *job)
{
  const TlNodeCommand *command = job->origin;

  if (job->order != self->order)
    {
      self->order = job->order;
      self->n_requests = 0;
      g_string_truncate (self->failures, 0);
      g_string_truncate (self->successes, 0);
    }

  self->n_requests += job->requests->len;
  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];

      if (tl_params_has (request, "done") && command->success != NULL)
        say_about (self->successes, command->success, request, tl_params_get (request, "advice"));
    }

  g_autofree char *failures = tl_outcome_describe_failures (job);

  /* Only the notice can offer to start a daemon. */
  if (failures != NULL && tl_params_has (job->requests->pdata[0], "in_dialog") &&
      !g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON))
    return;

  if (failures != NULL)
    say (self->failures, failures);
  if (job->error != NULL)
    say (self->failures, job->error->message);
}

static void
show (TlOutcome *self, TlConnection *connection, const TlHostJob *job)
{
  const TlNodeCommand *command = job->origin;
  const char *host = tl_connection_get_name (connection);
  gboolean has_failed = self->failures->len > 0;
  gboolean lacks_daemon =
      g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON);

  if (lacks_daemon && !tl_client_is_root (tl_connection_get_client (connection)))
    say (self->failures, _ ("One of your own can trace applications. For the kernel, root has to "
                            "run one: “sudo systemctl start lttng-sessiond”."));

  g_autofree char *text =
      g_strchomp (g_strconcat (self->failures->str, self->successes->str, NULL));

  if (*text == '\0')
    {
      tl_notice_hide (self->notice);
      return;
    }

  GtkMessageType severity = lacks_daemon ? GTK_MESSAGE_WARNING : GTK_MESSAGE_ERROR;

  if (has_failed)
    tl_notice_show (self->notice, severity, text);
  else
    tl_notice_show_success (self->notice, text);

  if (lacks_daemon)
    tl_notice_offer (self->notice, _ ("_Start a Session Daemon"), "control.start-daemon-on",
                     g_variant_new_string (host));
  else if (!has_failed && command->effect == TL_EFFECT_OFFER_TRACE && self->n_requests == 1 &&
           tl_params_has (job->requests->pdata[0], "trace"))
    tl_notice_offer (
        self->notice, _ ("_Open Trace"), "control.open-trace",
        g_variant_new ("(s^ay)", host, tl_params_get (job->requests->pdata[0], "trace")));
}

/* Returns: (nullable): the node that shows what @request has made. */
static const TlNode *
find_result (const TlNode *host, TlEffect effect, TlParams *request)
{
  const TlNode *session =
      tl_node_find (host, TL_NODE_SESSION, tl_params_get (request, "session") ?: "");

  if (effect == TL_EFFECT_OFFER_TRACE && tl_params_has (request, "trace"))
    return tl_find_recording (host, tl_params_get (request, "trace"));

  if (session == NULL || effect == TL_EFFECT_SELECT_SESSION)
    return session;

  if (effect != TL_EFFECT_REVEAL_CHANNEL)
    return NULL;

  const TlNode *domain = tl_node_find (session, TL_NODE_DOMAIN, tl_params_get (request, "domain"));

  return domain == NULL
             ? NULL
             : tl_node_find (domain, TL_NODE_CHANNEL, tl_params_get (request, "channel")) ?: domain;
}

static void
note_finished_traces (const TlNode *host, const TlHostJob *job)
{
  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];
      const TlNode *session =
          tl_node_find (host, TL_NODE_SESSION, tl_params_get (request, "session"));
      const TlNode *trace = session != NULL ? tl_find_finished_trace (session) : NULL;

      tl_params_set (request, "trace", trace != NULL ? tl_node_get (trace, "trace") : NULL);
    }
}

void
tl_outcome_present (TlOutcome *self, TlConnection *connection, const TlHostJob *job)
{
  const TlNodeCommand *command = job->origin;

  if (job->activity == NULL || g_error_matches (job->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  /* Only the listing after it finds what a stopped session has written. */
  if (job->operation == tl_stop_session)
    note_finished_traces (tl_connection_get_tree (connection), job);

  collect (self, job);
  show (self, connection, job);

  for (guint i = 0; i < job->requests->len; i++)
    {
      TlParams *request = job->requests->pdata[i];
      const TlNode *result =
          find_result (tl_connection_get_tree (connection), command->effect, request);

      if (result != NULL && tl_params_has (request, "done"))
        tl_host_tree_reveal (self->tree, result, command->effect == TL_EFFECT_SELECT_SESSION);
    }
}
