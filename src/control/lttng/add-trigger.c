/* Turns a request for a trigger into LTTng's terms, and registers it. */
#include "control/lttng/buffer-trigger.h"
#include "control/lttng/crash-launcher.h"
#include "control/lttng/listing.h"
#include "control/lttng/triggers.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>
#include <string.h>

#define FIRST_WITH_BUFFER_CONDITIONS TL_LTTNG_VERSION (2, 15, 0)
#define PERCENT 100

#define EVENT_CONDITION                                                                            \
  "--condition=event-rule-matches --type={rule_type} --name={events} --filter=[filter]"
#define BUFFER_CONDITION                                                                           \
  "--condition=channel-buffer-usage-{comparison} --session={watched_session}"                      \
  " --channel={channel} --domain={tracer} --threshold-ratio={ratio}"
#define ACTION " --action={verb} {session} --name=[label] --path=[output] --rate-policy=[policy]"

G_GNUC_PRINTF (3, 4)
static void
set_formatted (TlParams *params, const char *key, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *value = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  tl_params_set (params, key, value);
}

/* LTTng accepts a name that the kernel does not have, and the trigger then never fires. */
static gboolean
check_kernel_offers (TlClient *client, const char *type, const char *pattern,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (TlNode) providers = tl_list_kernel (client, cancellable, error);

  if (providers == NULL)
    return FALSE;

  GPtrArray *sources = tl_node_find (providers, TL_NODE_PROVIDER, type)->children;

  for (guint i = 0; i < sources->len; i++)
    if (g_pattern_match_simple (pattern, tl_node_get_name (sources->pdata[i])))
      return TRUE;

  return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                          g_str_equal (type, "syscall")
                              ? _ ("This kernel has no system call %s.")
                              : _ ("This kernel has no event %s. An application's event is "
                                   "written PROVIDER:NAME."),
                          pattern);
}

/* Traces call the two events of a system call syscall_entry_NAME and syscall_exit_NAME. */
static void
recognize_syscall (TlParams *request)
{
  g_auto (GStrv) parts = g_regex_split_simple ("^syscall_(entry|exit)_",
                                               tl_params_get (request, "events"), G_REGEX_RAW, 0);

  if (g_strv_length (parts) != 3)
    return;

  tl_params_set (request, "condition", "syscall");
  tl_params_set (request, "site", parts[1]);
  tl_params_set (request, "events", parts[2]);
}

static gboolean
describe_event (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  if (strpbrk (tl_params_get (request, "events") ?: ",", ", ") != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("A trigger takes the name of one event, or one wildcard."));

  recognize_syscall (request);

  const char *events = tl_params_get (request, "events") ?: "";
  const char *domain = tl_params_get (request, "domain");

  if (tl_params_is (request, "condition", "syscall"))
    {
      set_formatted (request, "rule_type", "kernel:syscall:%s",
                     tl_params_get (request, "site") ?: "entry");
      return check_kernel_offers (client, "syscall", events, cancellable, error);
    }

  if (tl_domain_has_loggers (domain))
    set_formatted (request, "rule_type", "%s:logging", domain);
  else
    tl_params_set (request, "rule_type",
                   strchr (events, ':') != NULL ? "user:tracepoint" : "kernel:tracepoint");

  return !tl_params_is (request, "rule_type", "kernel:tracepoint") ||
         check_kernel_offers (client, "tracepoint", events, cancellable, error);
}

static gboolean
describe_launcher (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  if (!tl_params_match (request, "action=snapshot&filter=&count=1"))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("Without the kernel tracer, a crash can only record a snapshot, "
                               "each time or once, and takes no filter."));

  /* The launcher finds its triggers in this list, so the list has to work. */
  g_autoptr (TlNode) triggers = tl_list_triggers (client, cancellable, error);

  tl_params_set (request, "condition", "launcher");
  tl_params_set (request, "rule_type", "user:tracepoint");
  tl_params_set (request, "events", TL_LAUNCHER_EVENT);
  tl_params_set (request, "id",
                 tl_params_is (request, "rate", "once") ? TL_LAUNCHER_ID_ONCE : TL_LAUNCHER_ID);
  return triggers != NULL && tl_crash_launcher_install (client, cancellable, error);
}

static gboolean
describe_crash (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (check_kernel_offers (client, "tracepoint", TL_CRASH_EVENT, cancellable, &cause))
    {
      tl_params_set (request, "rule_type", "kernel:tracepoint");
      tl_params_set (request, "events", TL_CRASH_EVENT);
      if (tl_params_has (request, "filter"))
        set_formatted (request, "filter", TL_CRASH_FILTER " && (%s)",
                       tl_params_get (request, "filter"));
      else
        tl_params_set (request, "filter", TL_CRASH_FILTER);
      return TRUE;
    }

  if (g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_KERNEL_TRACER) ||
      g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_PERMISSION) ||
      g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_INVALID))
    return describe_launcher (client, request, cancellable, error);

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
watches_buffers (TlParams *request)
{
  return tl_params_match (request, "condition=buffer-high|buffer-low");
}

static gboolean
check_watched_session (TlClient *client, const char *name, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (TlNode) sessions = tl_list_session_names (client, cancellable, error);

  if (sessions == NULL)
    return FALSE;

  const TlNode *session = tl_node_find (sessions, TL_NODE_SESSION, name);

  return (session != NULL && !tl_params_is (session->params, "mode", "snapshot")) ||
         tl_control_fail (
             error, TL_CONTROL_ERROR_INVALID,
             _ ("LTTng measures buffers only in a normal or live session, and “%s” is neither."),
             name);
}

static gboolean
describe_buffers (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  guint64 percent;

  if (!g_ascii_string_to_unsigned (tl_params_get (request, "percent") ?: "", 10, 0, PERCENT,
                                   &percent, NULL))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("The use of a buffer is from 0 to 100 percent."));

  set_formatted (request, "ratio", "%u.%02u", (guint) percent / PERCENT, (guint) percent % PERCENT);
  tl_params_set (request, "tracer", tl_params_is (request, "domain", "kernel") ? "kernel" : "user");
  tl_params_set (request, "comparison",
                 tl_params_is (request, "condition", "buffer-high") ? "ge" : "le");
  if (!tl_params_has (request, "watched_session"))
    tl_params_set (request, "watched_session", tl_params_get (request, "session"));

  return check_watched_session (client, tl_params_get (request, "watched_session"), cancellable,
                                error);
}

static gboolean
describe_condition (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  if (tl_params_is (request, "condition", "crash"))
    return describe_crash (client, request, cancellable, error);
  if (tl_params_is (request, "condition", "launcher"))
    return describe_launcher (client, request, cancellable, error);
  if (watches_buffers (request))
    return describe_buffers (client, request, cancellable, error);

  return describe_event (client, request, cancellable, error);
}

static gboolean
describe_action (TlParams *request, GError **error)
{
  if (g_str_has_prefix (tl_params_get (request, "session") ?: "-", "-"))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("A trigger needs a session whose name does not begin with a dash."));

  if (!tl_params_has (request, "action"))
    tl_params_set (request, "action", "snapshot");
  if (!tl_params_has (request, "count"))
    tl_params_set (request, "count", "1");
  if (tl_params_get_number (request, "count") == 0)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID, _ ("A rate's count is at least 1."));

  set_formatted (request, "verb", "%s-session", tl_params_get (request, "action"));
  set_formatted (request, "policy", "%s:%s",
                 tl_params_is (request, "rate", "once") ? "once-after" : "every",
                 tl_params_get (request, "count"));

  if (tl_params_is (request, "condition", "crash"))
    tl_params_set (request, "label", TL_CRASH_LABEL);

  /* LTTng takes a label only together with a folder. */
  if (tl_params_match (request, "action=snapshot&label!=") &&
      g_path_is_absolute (tl_params_get (request, "snapshot_path") ?: ""))
    tl_params_set (request, "output", tl_params_get (request, "snapshot_path"));
  else
    tl_params_set (request, "label", NULL);
  return TRUE;
}

/* The same request gets the same name, so that LTTng refuses it the second time. */
static gboolean
choose_name (TlParams *request, const char *pattern, GError **error)
{
  g_auto (GStrv) words = tl_params_expand (request, pattern, error);

  if (words == NULL)
    return FALSE;

  g_autofree char *definition = g_strjoinv (" ", words);
  g_autofree char *hash = g_strdup_printf ("%08x", g_str_hash (definition));

  set_formatted (request, "trigger", TL_TRIGGER_PREFIX "%s:%s",
                 tl_params_get (request, "id") ?: hash, tl_params_get (request, "session"));
  return TRUE;
}

static gboolean
register_trigger (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  const char *definition =
      watches_buffers (request) ? BUFFER_CONDITION ACTION : EVENT_CONDITION ACTION;
  g_autofree char *pattern = g_strconcat ("add-trigger --name={trigger} ", definition, NULL);

  if (!choose_name (request, definition, error))
    return FALSE;
  if (watches_buffers (request) && tl_client_get_version (client) < FIRST_WITH_BUFFER_CONDITIONS)
    return tl_register_buffer_trigger (client, request, cancellable, error);

  g_autofree char *output =
      tl_client_ask_for_text (client, TL_RUN_DEFAULT, pattern, request, cancellable, error);

  return output != NULL;
}

gboolean
tl_add_trigger (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (params);

  if (tl_client_get_version (client) < TL_FIRST_WITH_TRIGGERS)
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                            _ ("Triggers need LTTng 2.13 or later, and %s has %s."),
                            tl_shell_get_name (tl_client_get_shell (client)),
                            tl_params_get (tl_client_get_facts (client), "version"));

  if (!describe_action (request, error) ||
      !describe_condition (client, request, cancellable, error) ||
      !register_trigger (client, request, cancellable, error))
    return FALSE;

  if (tl_params_is (request, "condition", "launcher"))
    {
      g_autofree char *command = tl_crash_launcher_dup_command (client);
      g_autofree char *advice = g_strdup_printf (_ ("Start your program with: %s"), command);

      if (tl_params_has (params, "advice"))
        set_formatted (params, "advice", "%s %s", tl_params_get (params, "advice"), advice);
      else
        tl_params_set (params, "advice", advice);
    }
  return TRUE;
}
