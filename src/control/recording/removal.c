#include "control/recording/removal.h"

#include "control/lttng/ledger.h"
#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/recording/copies.h"
#include "control/transport/errors.h"
#include "core/base/files.h"
#include "state/analyses/symbols/binary-finder.h"

#include <glib/gi18n.h>

/* The folder that LTTng makes for a session, unless it is given one. */
#define AUTOMATIC_FOLDER "-\\d{8}-\\d{6}/*$"

/* A stream is called CHANNEL_N. It is empty, or has CTF's magic number in either byte order.
 * Metadata is in packets, or is the text of CTF 1.8 or of CTF 2. */
#define FILE_FUNCTIONS                                                                             \
  "begins() { f=$1; shift; head=$(dd bs=4 count=1 <\"$f\" 2>/dev/null); "                          \
  "for magic; do case $head in \"$(printf \"$magic\")\"*) return 0;; esac; done; return 1; }; "    \
  "is_file() { [ -f \"$1\" ] && [ ! -L \"$1\" ]; }; "                                              \
  "is_stream() { case ${1##*_} in *[!0-9]*) return 1;; esac; is_file \"$1\" && "                   \
  "{ [ ! -s \"$1\" ] || begins \"$1\" '\\301\\037\\374\\301' '\\301\\374\\037\\301'; }; }; "       \
  "is_metadata() { is_file \"$1\" && { [ ! -s \"$1\" ] || "                                        \
  "begins \"$1\" '\\127\\035\\321\\165' '\\165\\321\\035\\127' '/* C' '\\036'; }; }; "

/* The metadata goes last, so that a recording stays listed if deleting it fails halfway. */
#define TRACE_FUNCTION                                                                             \
  "delete_trace() { is_metadata \"$1/metadata\" && "                                               \
  "[ \"$(cd \"$1\" && pwd -P)\" = \"${top%/}/${1#./}\" ] || return 0; "                            \
  "for s in \"$1\"/*_[0-9]*; do is_stream \"$s\" || continue; rm -f \"$s\" || exit; "              \
  "[ -L \"$1/index\" ] || rm -f \"$1/index/${s##*/}.idx\"; done; "                                 \
  "rm -f \"$1/metadata\" || exit; { rmdir \"$1/index\"; rmdir -p \"$1\"; } 2>/dev/null; }; "

/* $1 is the recording's folder, and $2 is set if it is a whole one. Snapshots beside the chunks of
 * a watched session are another's. The other arguments are folders to remove if that leaves them
 * empty. */
#define LEFT_MARK "tracelight-left"
#define DELETE_SCRIPT                                                                              \
  TL_RECORDING_FUNCTIONS FILE_FUNCTIONS TRACE_FUNCTION                                             \
      "cd \"$1\" || exit; top=$(pwd -P); [ ! -e " TL_WATCHED_MARK " ] || folders=\". $chunks\"; "  \
      "[ -n \"$2\" ] || folders=.; "                                                               \
      "for d in $folders; do for t in \"$d\"/kernel \"$d\"/ust/*/* \"$d\"/ust/*/*/*; do "          \
      "delete_trace \"$t\"; done; [ -L \"$d\" ] || rmdir -p \"$d/ust\" 2>/dev/null; done; "        \
      "[ -z \"$(metadata $folders)\" ] || { echo " LEFT_MARK "; exit 0; }; "                       \
      "[ -z \"$2\" ] || rm -rf ./" TL_OWN_SYSROOT " " TL_WATCHED_MARK "; "                         \
      "cd /; shift 2; for d; do rmdir \"$d\" 2>/dev/null; done; true"

/* Returns: (nullable): the sessions of the host; none if it has no daemon. */
static TlNode *
list_sessions (TlClient *client, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  TlNode *sessions = tl_list_session_names (client, cancellable, &cause);

  if (g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON))
    return tl_node_new (NULL, TL_NODE_SESSIONS, NULL);

  if (sessions == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  return sessions;
}

static gboolean
check_deletable (TlClient *client, const TlNode *sessions, TlParams *asked, TlParams *found,
                 GError **error)
{
  const TlNode *writer = tl_find_writer (client, sessions, found);

  if (!tl_params_is (asked, "label_key", tl_params_get (found, "label_key")))
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                            _ ("Another recording has taken its place."));
  if (writer != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                            _ ("The session “%s” writes to it. Clear or destroy that first."),
                            tl_node_get_name (writer));

  return TRUE;
}

/* A folder that the user chose for a session stays, even if it is empty. */
static GStrv
list_arguments (TlClient *client, const TlNode *sessions, TlParams *recording)
{
  const char *path = tl_params_get (recording, "trace");
  const char *root = tl_params_get (recording, "root");
  g_autoptr (TlParams) whole_root =
      tl_params_new ("trace", root, "root", root, "whole", "true", NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *parent = g_path_get_dirname (path);
  gboolean is_root = g_str_equal (path, root);

  g_strv_builder_add_many (builder, path, tl_params_get (recording, "whole") ?: "", NULL);
  if (!is_root || tl_params_has (recording, "whole"))
    g_strv_builder_add (builder, path);

  if (tl_find_writer (client, sessions, whole_root) != NULL)
    return g_strv_builder_end (builder);

  if (!is_root && g_str_has_suffix (parent, "/archives") && strlen (parent) > strlen (root))
    g_strv_builder_add (builder, parent);
  if (g_regex_match_simple (AUTOMATIC_FOLDER, root, G_REGEX_RAW, 0))
    g_strv_builder_add (builder, root);
  return g_strv_builder_end (builder);
}

static gboolean
delete_files (TlClient *client, const TlNode *sessions, TlParams *recording, GError **error)
{
  g_auto (GStrv) arguments = list_arguments (client, sessions, recording);
  /* Half a recording is of no use, so this cannot be cancelled. */
  g_autofree char *output =
      tl_shell_run_script (tl_client_get_shell (client), TL_RUN_SLOW, DELETE_SCRIPT,
                           (const char *const *) arguments, NULL, error);

  return output != NULL &&
         (strstr (output, LEFT_MARK) == NULL ||
          tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                           _ ("Some of %s is behind a symbolic link, or is not as LTTng wrote it. "
                              "That was left alone."),
                           tl_params_get (recording, "trace")));
}

gboolean
tl_delete_recording (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  TlShell *shell = tl_client_get_shell (client);
  const char *path = tl_params_get (params, "trace");
  g_autoptr (TlNode) sessions = list_sessions (client, cancellable, error);
  g_autoptr (TlParams) recording =
      sessions != NULL ? tl_look_up_recording (client, path, cancellable, error) : NULL;

  if (recording == NULL || !check_deletable (client, sessions, params, recording, error) ||
      !delete_files (client, sessions, recording, error))
    return FALSE;

  g_autoptr (TlParams) entry = tl_ledger_find (tl_shell_get_host (shell), path);

  /* Any other folder can have more recordings. */
  if (entry != NULL && tl_params_has (entry, "subject"))
    tl_ledger_forget (tl_shell_get_host (shell), path, 0);

  g_autofree char *copy =
      tl_params_has (params, "with_copy") ? tl_find_copy (client, recording) : NULL;

  if (copy != NULL)
    tl_remove_tree (copy);
  tl_params_set (params, "was_at", tl_shell_is_remote (shell) ? copy : path);
  return TRUE;
}
