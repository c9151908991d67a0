#include "control/recording/interrupted.h"

#include "control/lttng/ledger.h"
#include "control/lttng/recording-list.h"
#include "control/recording/copies.h"
#include "control/recording/removal.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>

static gboolean
may_have_any (TlClient *client)
{
  g_autoptr (GPtrArray) entries = tl_ledger_list (tl_shell_get_host (tl_client_get_shell (client)));

  for (guint i = 0; i < entries->len; i++)
    if (tl_params_has (entries->pdata[i], "unfetched"))
      return TRUE;

  return FALSE;
}

/* Returns: (transfer full) (nullable): the parameters of the latest. */
static TlParams *
find_latest (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlNode) host = tl_node_new (NULL, TL_NODE_HOST, NULL);

  if (may_have_any (client) && !tl_list_recordings (client, host, cancellable, error))
    return NULL;

  const TlNode *heading = tl_node_find (host, TL_NODE_RECORDINGS, NULL);

  for (guint i = 0; heading != NULL && i < heading->children->len; i++)
    if (tl_node_get (heading->children->pdata[i], "unfetched") != NULL)
      return tl_node_collect_params (heading->children->pdata[i]);

  tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS,
                   _ ("No interrupted recording waits on %s. If the link broke within the last "
                      "minute, it may still be running: try again then."),
                   tl_shell_get_name (tl_client_get_shell (client)));
  return NULL;
}

static char *
explain_fetching (TlClient *client)
{
  g_autofree char *host =
      tl_quote_command (TL_ARGV (tl_shell_get_name (tl_client_get_shell (client))));

  return g_strdup_printf (_ ("To fetch it, connect to the host in the window, or run "
                             "“tracelight-cli record --host %s --fetch --output DIR”."),
                          host);
}

void
tl_explain_stranded_trace (TlClient *client, const char *folder, GError **failure)
{
  g_autoptr (GError) cause = g_steal_pointer (failure);
  g_autofree char *advice = explain_fetching (client);
  const char *host = tl_shell_get_name (tl_client_get_shell (client));

  if (g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNREACHABLE))
    tl_control_fail (failure, TL_CONTROL_ERROR_STRANDED,
                     _ ("The connection to %s was lost. The recording there ends by itself within "
                        "a minute, and its trace stays in %s. %s"),
                     host, folder, advice);
  else
    tl_control_fail (failure, TL_CONTROL_ERROR_STRANDED, _ ("%s The trace stays in %s on %s. %s"),
                     cause->message, folder, host, advice);
}

char *
tl_describe_interrupted (TlClient *client, GCancellable *cancellable)
{
  g_autoptr (TlParams) recording = find_latest (client, cancellable, NULL);

  if (recording == NULL)
    return NULL;

  g_autofree char *advice = explain_fetching (client);

  return g_strdup_printf (_ ("An earlier recording was interrupted, and is still in %s on %s. %s"),
                          tl_params_get (recording, "trace"),
                          tl_shell_get_name (tl_client_get_shell (client)), advice);
}

gboolean
tl_fetch_interrupted (TlClient *client, const char *output, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (TlParams) recording = find_latest (client, cancellable, error);
  g_autofree char *destination = g_canonicalize_filename (output, NULL);

  if (recording == NULL ||
      !tl_download_recording (tl_client_get_shell (client),
                              (TlDownload){ tl_params_get (recording, "trace"), destination },
                              cancellable, error))
    return FALSE;

  /* If it cannot be deleted, it stays listed in the window. */
  tl_ledger_amend (tl_shell_get_host (tl_client_get_shell (client)),
                   tl_params_get (recording, "root"), NULL, "unfetched", NULL, NULL);
  tl_delete_recording (client, recording, cancellable, NULL);
  return TRUE;
}
