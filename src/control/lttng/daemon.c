#include "control/lttng/daemon.h"

#include <glib/gi18n.h>

/* For a member of the tracing group, lttng would turn to root's daemon. */
#define NO_TRACING_GROUP "tracelight-none"

#define WAIT_FOR_US "trap '' HUP INT PIPE TERM; read -r line; exec >/dev/null 2>&1; "

/* These need $run and $pid, the daemon's folder and ID. It removes its PID file as the last thing
 * that it does. */
#define PID_FILE "\"$run/lttng-sessiond.pid\""
#define HAS_NO_SESSIONS                                                                            \
  "lttng --no-sessiond --group=" NO_TRACING_GROUP " --mi xml list | grep -q '<sessions/>'"
#define HAS_ENDED "[ ! -e " PID_FILE " ] || ! kill -0 \"$pid\""
#define WAIT_UNTIL(condition)                                                                      \
  "n=0; until " condition " || [ $((n += 1)) -gt 300 ]; do sleep 0.1 || sleep 1; done; "

#define STOP_UNUSED_SCRIPT                                                                         \
  WAIT_FOR_US "run=${LTTNG_HOME:-$HOME}/.lttng; [ \"$(id -u)\" != 0 ] || run=/var/run/lttng; "     \
              "run=${LTTNG_RUNDIR:-$run}; read -r pid <" PID_FILE " && "                           \
              "grep -q " TL_DAEMON_MARK " \"/proc/$pid/environ\" && " HAS_NO_SESSIONS              \
              " && kill \"$pid\""

/* The folder is not under TMPDIR, because the path of a socket has to be short. If we vanish, the
 * recording gets time to save its trace and to destroy its session. */
/* clang-format off */
#define PRIVATE_SCRIPT                                                                             \
  "unset LTTNG_RUNDIR LTTNG_UST_CTL_PATH; "                                                        \
  "LTTNG_HOME=$(mktemp -d /tmp/tracelight-XXXXXX) || exit; export LTTNG_HOME; "                    \
  "run=$LTTNG_HOME/.lttng; "                                                                       \
  "lttng-sessiond --daemonize --no-kernel --group=" NO_TRACING_GROUP " </dev/null || "             \
  "{ rm -rf \"$LTTNG_HOME\"; exit 1; }; "                                                          \
  "trap '' PIPE; echo \"$LTTNG_HOME" TL_HELPER_READY "\"; " WAIT_FOR_US                            \
  "read -r pid <" PID_FILE "; " WAIT_UNTIL (HAS_ENDED " || " HAS_NO_SESSIONS)                      \
  "kill \"$pid\"; " WAIT_UNTIL (HAS_ENDED)                                                         \
  "rm -rf \"$LTTNG_HOME\""
/* clang-format on */

static void
tie_to_client (TlClient *client, TlProcess *helper)
{
  g_object_set_data_full (G_OBJECT (client), "daemon-helper", helper,
                          (GDestroyNotify) tl_process_free);
}

void
tl_daemon_stop_when_unused (TlClient *client)
{
  tie_to_client (client, tl_shell_start_helper (tl_client_get_shell (client), STOP_UNUSED_SCRIPT,
                                                NULL, NULL, NULL));
}

TlClient *
tl_daemon_start_private (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autofree char *home = NULL;
  TlProcess *helper = tl_shell_start_helper (tl_client_get_shell (client), PRIVATE_SCRIPT, &home,
                                             cancellable, error);

  if (helper == NULL)
    {
      g_prefix_error_literal (error, _ ("Cannot start a session daemon for the program. "));
      return NULL;
    }

  g_autofree char *variable = g_strconcat ("LTTNG_HOME=", home, NULL);
  TlClient *private = tl_client_derive (
      client, TL_ARGV ("env", "-u", "LTTNG_RUNDIR", "-u", "LTTNG_UST_APP_PATH", variable));

  tl_params_set (tl_shell_get_host (tl_client_get_shell (private)), "tracing_group",
                 NO_TRACING_GROUP);
  tl_process_end_by_input (helper);
  tie_to_client (private, helper);
  return private;
}
