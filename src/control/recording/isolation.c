#include "control/recording/isolation.h"

#include "control/lttng/daemon.h"

#include <glib/gi18n.h>

#define FIRST_WITH_NAMESPACES TL_LTTNG_VERSION (2, 12, 0)

/* A shell holds the namespace, since the rules need its number before the program starts. */
#define HOLDER_SCRIPT(options)                                                                     \
  "command -v nsenter >/dev/null && exec unshare " options " sh -c "                               \
  "'echo \"$$ $(readlink /proc/self/ns/uts)" TL_HELPER_READY "\"; read -r line'"

static gboolean
uses_root_daemon (TlClient *client, GCancellable *cancellable)
{
  /* This one cannot find a daemon of the user's own. */
  g_autoptr (TlClient) homeless =
      tl_client_derive (client, TL_ARGV ("env", "-u", "LTTNG_RUNDIR", "LTTNG_HOME=/nonexistent"));

  return tl_client_is_root (client) ||
         tl_client_tell (homeless, TL_RUN_QUERY, "list", NULL, cancellable, NULL);
}

static gboolean
use_namespace (TlClient *client, GCancellable *cancellable)
{
  gboolean is_root = tl_client_is_root (client);
  const char *script = is_root ? HOLDER_SCRIPT ("-u") : HOLDER_SCRIPT ("-u -U -c");
  g_autofree char *answer = NULL;
  g_autoptr (TlProcess) holder =
      tl_shell_start_helper (tl_client_get_shell (client), script, &answer, cancellable, NULL);
  g_auto (GStrv) words = g_regex_split_simple ("^(\\d+) uts:\\[(\\d+)\\]$", answer ?: "", 0, 0);

  if (g_strv_length (words) < 3)
    return FALSE;

  g_autofree char *filter = g_strconcat ("$ctx.uts_ns == ", words[2], NULL);
  g_autofree char *launcher = g_strconcat ("nsenter,-t,", words[1], ",-u",
                                           is_root ? "" : ",-U,--preserve-credentials", NULL);

  tl_params_set (tl_client_get_facts (client), "program_filter", filter);
  tl_params_set (tl_client_get_facts (client), "program_launcher", launcher);
  g_object_set_data_full (G_OBJECT (client), "namespace-holder", g_steal_pointer (&holder),
                          (GDestroyNotify) tl_process_free);
  return TRUE;
}

static void
exclude_running_programs (TlClient *client, GCancellable *cancellable)
{
  g_autoptr (xmlDoc) reply =
      tl_client_ask (client, TL_RUN_QUERY, "list --userspace", NULL, cancellable, NULL);
  g_autoptr (GString) filter = g_string_new (NULL);

  /* Without a daemon there is no list, but then the recording starts the first. */
  if (reply == NULL)
    return;

  TL_XML_FOREACH (process, tl_reply_find (reply, "domains/domain"), "pids")
    g_string_append_printf (filter, "%s$ctx.vpid != %s", filter->len > 0 ? " && " : "",
                            tl_xml_get_text (process, "id") ?: "0");

  tl_params_set (tl_client_get_facts (client), "program_filter", filter->str);
}

TlClient *
tl_isolate_program (TlClient *client, const TlRecipe *recipe, GPtrArray *warnings,
                    GCancellable *cancellable, GError **error)
{
  if (recipe->program == NULL || !tl_recipe_traces_applications (recipe))
    return g_object_ref (client);
  if (!uses_root_daemon (client, cancellable))
    return tl_daemon_start_private (client, cancellable, error);

  TlClient *isolated = tl_client_derive (client, NULL);
  TlParams *facts = tl_client_get_facts (isolated);

  /* Other users' programs then do not even declare their events. Root's can change their user. */
  if (!tl_client_is_root (client) && tl_client_get_version (client) >= FIRST_WITH_NAMESPACES)
    tl_params_set (facts, "program_user", tl_params_get (facts, "uid"));

  if (tl_client_get_version (client) < FIRST_WITH_NAMESPACES ||
      !use_namespace (isolated, cancellable))
    {
      exclude_running_programs (isolated, cancellable);
      g_ptr_array_add (
          warnings, g_strdup_printf (
                        _ ("Other instrumented programs on %s may be in the trace too. To keep "
                           "them out, root’s session daemon needs LTTng 2.12, and “unshare” has "
                           "to be allowed. Or record as a user who is not in the tracing group."),
                        tl_shell_get_name (tl_client_get_shell (client))));
    }

  return isolated;
}
