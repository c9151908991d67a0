#include "control/lttng/state-channel.h"

#include "control/lttng/parse.h"
#include "control/lttng/profiles.h"
#include "control/transport/errors.h"

#include <string.h>

/* Each snapshot uses up a sub-buffer, so there are many small ones. */
#define SUBBUFFER_SIZE "4k"
#define SUBBUFFER_COUNT "512"

#define APPLICATION_CONTEXTS "vpid,vtid,procname"
/* A trigger cannot dump the state again, and the TIDs of an old dump may have been reused. */
#define KERNEL_CONTEXTS "tid,pid,ppid"

#define APPLICATION_STATE "lttng_ust_statedump:*,lttng_ust_lib:*,lttng_ust_dl:*"
#define KERNEL_STATE                                                                               \
  "lttng_statedump_start,lttng_statedump_end,lttng_statedump_process_state,"                       \
  "lttng_statedump_interrupt,lttng_statedump_block_device"

static gboolean
is_kernel (TlParams *params)
{
  return tl_params_is (params, "domain", "kernel");
}

static const char *
get_state_events (TlParams *params)
{
  return is_kernel (params) ? KERNEL_STATE : APPLICATION_STATE;
}

/* Returns: the items of @list that are not in @known, which is nullable. All have commas. */
static char *
dup_difference (const char *list, const char *known)
{
  g_autoptr (TlParams) lists = tl_params_new ("list", list, "known", known, NULL);
  g_auto (GStrv) items = tl_params_split (lists, "list");
  g_auto (GStrv) known_items = tl_params_split (lists, "known");

  for (char **item = items; *item != NULL; item++)
    if (!g_strv_contains ((const char *const *) known_items, *item))
      tl_params_append (lists, "rest", *item);

  return g_strdup (tl_params_get (lists, "rest") ?: "");
}

/* Only a profile shows the contexts. Returns: (nullable) */
static TlNode *
read_session (TlClient *client, const char *name, GCancellable *cancellable, GError **error)
{
  g_autofree char *text = tl_profile_read (client, name, cancellable, error);

  if (text == NULL)
    return NULL;

  g_autoptr (xmlDoc) profile = tl_xml_parse (text, strlen (text));
  xmlNode *saved = tl_xml_find (xmlDocGetRootElement (profile), "session");
  TlNode *session = tl_node_new (NULL, TL_NODE_SESSION, name);

  tl_parse_session_details (session, saved);
  tl_parse_contexts (session, saved);
  return session;
}

static gboolean
add_thread_contexts (TlClient *client, TlParams *params, const char *present,
                     GCancellable *cancellable, GError **error)
{
  g_autofree char *missing =
      dup_difference (is_kernel (params) ? KERNEL_CONTEXTS : APPLICATION_CONTEXTS, present);
  g_autoptr (TlParams) request = tl_params_copy (params);

  tl_params_set (request, "contexts", missing);
  return *missing == '\0' || (is_kernel (params) && tl_params_has (params, "fresh_dumps")) ||
         tl_add_contexts (client, request, cancellable, error);
}

static gboolean
add_state_channel (TlClient *client, TlParams *params, const TlNode *domain,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) channel = tl_params_new (
      "session", tl_params_get (params, "session"), "domain", tl_params_get (params, "domain"),
      "channel", TL_STATE_CHANNEL, "subbuffer_size", SUBBUFFER_SIZE, "subbuffer_count",
      SUBBUFFER_COUNT, "events", get_state_events (params), NULL);

  /* All channels of a domain have the same kind of buffers. */
  if (tl_params_is (domain->params, "buffer_type", "PER_PID"))
    tl_params_set (channel, "buffers", "pid");

  return tl_add_channel (client, channel, cancellable, error) &&
         (is_kernel (params) || add_thread_contexts (client, channel, NULL, cancellable, error)) &&
         tl_enable_events (client, channel, cancellable, error);
}

gboolean
tl_ensure_state_channel (TlClient *client, TlParams *params, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (TlNode) session =
      read_session (client, tl_params_get (params, "session"), cancellable, error);

  if (session == NULL)
    return FALSE;

  const TlNode *domain = tl_node_find (session, TL_NODE_DOMAIN, tl_params_get (params, "domain"));
  const TlNode *channel =
      domain != NULL ? tl_node_find (domain, TL_NODE_CHANNEL, tl_params_get (params, "channel"))
                     : NULL;

  if (channel == NULL || tl_params_is (params, "channel", TL_STATE_CHANNEL))
    return TRUE;

  const TlNode *existing = tl_node_find (domain, TL_NODE_CHANNEL, TL_STATE_CHANNEL);
  g_autoptr (GError) cause = NULL;
  gboolean keeps_state = existing != NULL
                             ? tl_node_is_enabled (existing)
                             : add_state_channel (client, params, domain, cancellable, &cause);

  if (keeps_state)
    {
      g_autofree char *rest =
          dup_difference (tl_params_get (params, "events"), get_state_events (params));

      /* No names at all would mean every event. */
      if (*rest != '\0')
        tl_params_set (params, "events", rest);
      add_thread_contexts (client, params, tl_node_get (channel, "context_list"), cancellable,
                           &cause);
    }

  if (cause == NULL || g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_REFUSED))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}
