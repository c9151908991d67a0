#include "control/lttng/recordings.h"

#include <string.h>

/* Globs, unlike find, stay quick when a session writes straight into a large folder. The paths are
 * relative, since the root can have a line break in it. */
#define FIND_MARK "trace: ."
#define FIND_SCRIPT                                                                                \
  "cd \"$1\" 2>/dev/null || exit 0; for d in ./archives/* ./* .; do "                              \
  "for m in \"$d\"/kernel/metadata \"$d\"/ust/*/*/metadata \"$d\"/ust/*/*/*/metadata; do "         \
  "if [ -s \"$m\" ]; then printf '" FIND_MARK "%s\\n' \"${d#.}\"; break; fi; done; done"

static const char *
get_output (TlParams *session)
{
  return tl_params_get (session, "snapshot_path") ?: tl_params_get (session, "path") ?: "";
}

gboolean
tl_session_get_relay (TlParams *session, char **address, char **subfolder)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("^tcp[46]?://(.*?):\\d+/(.*?)(?: \\[data: \\d+\\])?$", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, get_output (session), 0, &match))
    return FALSE;

  if (address != NULL)
    *address = g_match_info_fetch (match, 1);
  if (subfolder != NULL)
    *subfolder = g_match_info_fetch (match, 2);
  return TRUE;
}

char *
tl_recordings_dup_root (TlClient *client, TlParams *session)
{
  TlParams *facts = tl_client_get_facts (client);
  g_autofree char *address = NULL;
  g_autofree char *subfolder = NULL;

  if (!tl_session_get_relay (session, &address, &subfolder))
    return g_path_is_absolute (get_output (session)) ? g_strdup (get_output (session)) : NULL;

  if (!g_str_equal (address, "127.0.0.1") || *subfolder == '\0')
    return NULL;

  /* Where a relay on the same host writes, unless it was told otherwise. */
  return g_build_filename (tl_params_get (facts, "home") ?: "/", "lttng-traces",
                           tl_params_get (facts, "hostname"), subfolder, NULL);
}

/* A snapshot's folder is NAME-DATE-TIME-N, where N counts the snapshots of its session. */
static const char *
get_stamp (const char *path)
{
  const char *stamp = path + strlen (path);

  for (int dashes = 0; stamp > path && dashes < 3;)
    dashes += *--stamp == '-';

  return stamp;
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  return strverscmp (get_stamp (*(char **) a), get_stamp (*(char **) b));
}

GStrv
tl_recordings_find (TlClient *client, const char *root, GCancellable *cancellable, GError **error)
{
  g_autofree char *output = tl_shell_run_script (tl_client_get_shell (client), TL_RUN_QUERY,
                                                 FIND_SCRIPT, TL_ARGV (root), cancellable, error);

  if (output == NULL)
    return NULL;

  g_auto (GStrv) lines = g_strsplit (output, "\n", -1);
  GPtrArray *paths = g_ptr_array_new ();

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, FIND_MARK))
      g_ptr_array_add (paths, g_strconcat (root, *line + strlen (FIND_MARK), NULL));

  g_ptr_array_sort (paths, compare_ages);
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}
