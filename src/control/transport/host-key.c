#include "control/transport/host-key.h"

#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "control/transport/ssh.h"
#include "core/base/files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>

/* ssh runs this with each question. It passes the question on to us, and refuses a key unless it
 * has a fingerprint to answer with. It stops ssh rather than let it try an empty password. */
#define ASKPASS_SCRIPT                                                                             \
  "#!/bin/sh\n"                                                                                    \
  "printf '%s\\n' \"$1\" >&2\n"                                                                    \
  "case $1 in\n"                                                                                   \
  "*'[fingerprint])'*) echo \"$TRACELIGHT_FINGERPRINT\";;\n"                                       \
  "*'yes/no'* | *\"'yes'\"*) echo no;;\n"                                                          \
  "*) kill $PPID; exit 1;;\n"                                                                      \
  "esac\n"

#define COMMAND                                                                                    \
  "env SSH_ASKPASS={askpass} SSH_ASKPASS_REQUIRE=force "                                           \
  "TRACELIGHT_FINGERPRINT={answer} " TL_SSH_LOGIN                                                  \
  " -T -Snone -oBatchMode=no -oLogLevel=INFO -oPreferredAuthentications=none"                      \
  " -oRemoteCommand=none -oClearAllForwardings=yes -oVisualHostKey=no -- {address} true"

#define QUESTION                                                                                   \
  "authenticity of host '(.*?)(?: \\(.*\\))?' can't be established\\.\\s+"                         \
  "(\\S+) key fingerprint is:? (\\w+:[\\w+/:]+)"

/* Returns: (nullable): what ssh has said. */
static char *
run_ssh (TlParams *params, GCancellable *cancellable, GError **error)
{
  guint64 seconds = tl_params_get_number (params, "timeout") ?: TL_HOST_DEFAULT_TIMEOUT;
  g_auto (GStrv) argv = tl_params_expand (params, COMMAND, error);
  g_autoptr (TlProcess) process =
      argv ? tl_process_start ((const char *const *) argv, TL_PROCESS_DETACHED, NULL, error) : NULL;

  if (process == NULL ||
      !tl_process_wait (process, NULL, MIN (seconds, G_MAXINT) * G_TIME_SPAN_SECOND, cancellable,
                        error))
    return NULL;

  return tl_process_dup_messages (process);
}

/* Returns: (nullable): what ssh has said, its questions included. */
static char *
answer_ssh (TlParams *host, const char *answer, GCancellable *cancellable, GError **error)
{
  /* Not under /tmp, which often forbids running programs. */
  g_autofree char *folder = g_build_filename (g_get_user_runtime_dir (), "tracelight-XXXXXX", NULL);

  if (g_mkdir_with_parents (g_get_user_runtime_dir (), 0700) != 0 || g_mkdtemp (folder) == NULL)
    {
      tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, _ ("Cannot write to %s: %s."),
                       g_get_user_runtime_dir (), g_strerror (errno));
      return NULL;
    }

  g_autofree char *askpass = g_build_filename (folder, "askpass", NULL);
  g_autoptr (TlParams) params = tl_params_new ("askpass", askpass, "answer", answer, NULL);
  char *messages = NULL;

  tl_params_merge (params, host);
  if (g_file_set_contents_full (askpass, ASKPASS_SCRIPT, -1, G_FILE_SET_CONTENTS_NONE, 0700, error))
    messages = run_ssh (params, cancellable, error);

  tl_remove_tree (folder);
  return messages;
}

static gboolean
refuse (TlParams *host, const char *reason, GError **error)
{
  g_auto (GStrv) login = tl_ssh_describe_login (host);
  g_autofree char *line = g_strjoinv (" ", login);

  return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                          _ ("%s See what this says in a terminal: %s"), reason, line);
}

TlParams *
tl_host_key_fetch (TlParams *host, GCancellable *cancellable, GError **error)
{
  static const char *const keys[] = { "owner", "type", "fingerprint" };
  g_autofree char *messages = answer_ssh (host, "no", cancellable, error);
  g_autoptr (GRegex) question = g_regex_new (QUESTION, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (messages == NULL)
    return NULL;

  /* If it knows the host by a key of another type, ssh asks, but in words that do not match. */
  if (!g_regex_match (question, messages, 0, &match))
    {
      gboolean has_changed =
          strstr (messages, "HAS CHANGED") || strstr (messages, "different type");

      refuse (host,
              has_changed ? _ ("The host’s key has changed, which can mean an attack.")
                          : _ ("ssh offers no new key to accept."),
              error);
      return NULL;
    }

  TlParams *key = tl_params_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *value = g_match_info_fetch (match, i + 1);

      tl_params_set (key, keys[i], value);
    }
  return key;
}

gboolean
tl_host_key_accept (TlParams *host, const char *fingerprint, GCancellable *cancellable,
                    GError **error)
{
  g_autofree char *messages = answer_ssh (host, fingerprint, cancellable, error);

  if (messages == NULL)
    return FALSE;
  if (strstr (messages, "Permanently added") != NULL)
    return TRUE;
  if (strstr (messages, "Failed to add") != NULL)
    return refuse (host, _ ("ssh cannot write to its list of known hosts."), error);
  if (strstr (messages, "key fingerprint is") != NULL && strstr (messages, fingerprint) == NULL)
    return refuse (host, _ ("The host now shows another key, so none was accepted."), error);

  return refuse (host, _ ("ssh has not accepted the key."), error);
}
