#include "control/lttng/recording-list.h"

#include "control/lttng/ledger.h"
#include "control/lttng/recording-name.h"
#include "control/lttng/recordings.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>

#define KIB 1024

/* A folder without recordings may only be on a card that is not mounted. */
#define EMPTY_FOLDER_MEMORY (30 * G_TIME_SPAN_DAY)

/* A recording in one step is not finished while its guard runs. After a restart of the host,
 * another process can have that ID. */
#define IS_GUARDED                                                                                 \
  "read -r pid <" TL_GUARD_PID_FILE " && grep -q " TL_GUARD_PID_FILE " \"/proc/$pid/cmdline\""

/* Adding up thousands of chunks takes seconds, so the mark keeps the sum until there are more.
 * While the session is active, its trace is not listed and needs no size. */
#define WATCHED_SIZE                                                                               \
  "case $nl$active in *\"$nl$root$nl\"*) echo 0 ./ust;; *) "                                       \
  "if [ -s " TL_WATCHED_MARK " ] && [ " TL_WATCHED_MARK                                            \
  " -nt archives ]; then cat " TL_WATCHED_MARK "; "                                                \
  "else size=$(du -sk archives | sed 's,archives,./ust,'); echo \"$size\"; "                       \
  "[ -L " TL_WATCHED_MARK " ] || echo \"$size\" >" TL_WATCHED_MARK "; fi;; esac; "

/* $1 has a line for each folder that an active session writes to. For each further argument, this
 * prints a mark, the size of each part, and the facts in each part's metadata. The chunks of a
 * watched session are reported as one part of the folder itself. */
#define SURVEY_MARK "tracelight-folder"
#define WATCHED_LINE "./ust/" TL_WATCHED_MARK
#define SURVEY_WATCHED                                                                             \
  "first=$(metadata $chunks | sed 1q); if [ -n \"$first\" ]; then echo " WATCHED_LINE              \
  "; " WATCHED_SIZE "grep -a -o -m 2 -E '" TL_SESSION_FACTS_PATTERN                                \
  "' \"$first\" | sed 's,^,./ust/:,'; fi; "                                                        \
  "folders=$snapshots; "
#define SURVEY_SCRIPT                                                                              \
  TL_RECORDING_FUNCTIONS                                                                           \
  "active=$1; shift; for root; do echo " SURVEY_MARK "; (cd \"$root\" || exit; " IS_GUARDED        \
  " && exit; "                                                                                     \
  "if [ -e " TL_WATCHED_MARK " ] && [ -d archives ]; then " SURVEY_WATCHED "fi; "                  \
  "files=$(metadata $folders); [ -n \"$files\" ] || exit; all=$(parts $folders); "                 \
  "IFS=$nl; set -f; du -sk $all; "                                                                 \
  "grep -a -o -m 2 -E '" TL_SESSION_FACTS_PATTERN "' $files /dev/null) 2>/dev/null; done; true"
#define SURVEY_LINE                                                                                \
  "^(?:(?<kib>\\d+)\\s+)?\\.(?<folder>(?:/archives)?(?:/[^/]+)?\?)/(?:kernel|ust)(?:/|$)"

/* What the survey found in one folder that has traces. */
typedef struct
{
  char *folder; /* Relative to the root: empty, or with a leading slash. */
  guint64 size;
  GString *facts;
} Find;

static void
free_find (gpointer data)
{
  Find *find = data;

  g_free (find->folder);
  g_string_free (find->facts, TRUE);
  g_free (find);
}

/* Returns: (transfer full): the Finds, by folder, in the survey's @text about one root. */
static GHashTable *
parse_survey (const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (SURVEY_LINE, G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GHashTable *finds = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_find);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (regex, *line, 0, &match))
        continue;

      g_autofree char *folder = g_match_info_fetch_named (match, "folder");
      Find *find = g_hash_table_lookup (finds, folder);

      if (find == NULL)
        {
          find = g_new (Find, 1);
          *find = (Find){ g_steal_pointer (&folder), 0, g_string_new (NULL) };
          g_hash_table_insert (finds, find->folder, find);
        }

      if (g_ascii_isdigit (**line))
        find->size += g_ascii_strtoull (*line, NULL, 10) * KIB;
      else
        g_string_append_printf (find->facts, "%s\n", *line);
    }

  return finds;
}

/* Returns: (nullable): what a login script printed, and then the report on each root. */
static GStrv
survey (TlClient *client, const char *active, const char *const *roots, GCancellable *cancellable,
        GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add (builder, active);
  g_strv_builder_addv (builder, (const char **) roots);

  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  g_autofree char *output =
      tl_shell_run_script (tl_client_get_shell (client), TL_RUN_QUERY, SURVEY_SCRIPT,
                           (const char *const *) arguments, cancellable, error);
  /* The mark counts only as a line of its own, which no path is. */
  GStrv reports = output != NULL ? g_regex_split_simple ("^" SURVEY_MARK "$", output,
                                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0)
                                 : NULL;

  if (reports != NULL && g_strv_length (reports) != g_strv_length ((GStrv) roots) + 1)
    {
      tl_control_fail (error, TL_CONTROL_ERROR_BAD_REPLY,
                       _ ("Cannot list the recordings on %s. Check that its login script prints "
                          "nothing."),
                       tl_shell_get_name (tl_client_get_shell (client)));
      g_clear_pointer (&reports, g_strfreev);
    }

  return reports;
}

static TlParams *
get_host (TlClient *client)
{
  return tl_shell_get_host (tl_client_get_shell (client));
}

static gboolean
writes_to (TlClient *client, const TlNode *session, const char *root)
{
  g_autofree char *own = tl_recordings_dup_root (client, session->params);
  g_autofree char *canonical = own != NULL ? g_canonicalize_filename (own, "/") : NULL;
  g_autofree char *wanted = g_canonicalize_filename (root, "/");

  return g_strcmp0 (canonical, wanted) == 0;
}

const TlNode *
tl_find_writer (TlClient *client, const TlNode *sessions, TlParams *recording)
{
  const char *root = tl_params_get (recording, "root");
  g_autofree char *parent = g_path_get_dirname (tl_params_get (recording, "trace"));
  gboolean is_whole = tl_params_has (recording, "whole");

  if (tl_params_is (recording, "recording_kind", "snapshot") ||
      (tl_params_is (recording, "recording_kind", "chunk") &&
       g_str_has_suffix (parent, "/archives")))
    return NULL;

  for (guint i = 0; sessions != NULL && i < sessions->children->len; i++)
    {
      const TlNode *session = sessions->children->pdata[i];

      if ((is_whole || !tl_params_is (session->params, "mode", "snapshot")) &&
          writes_to (client, session, root))
        return session;
    }

  return NULL;
}

/* Returns: (transfer full): the entry of @root, even if the ledger cannot be written. */
static TlParams *
remember (TlClient *client, const char *root, const char *session)
{
  TlParams *host = get_host (client);
  g_autoptr (TlParams) known = tl_ledger_find (host, root);
  const char *machine = tl_recording_name_machine (client);
  gboolean is_same = known != NULL && tl_params_is (known, "session", session);

  tl_ledger_amend (host, root, NULL, "session", session, "machine", machine, "subject",
                   is_same ? tl_params_get (known, "subject") : NULL, NULL);
  return tl_ledger_find (host, root)
             ?: tl_params_new ("root", root, "session", session, "machine", machine, NULL);
}

/* Returns: (transfer full): the entries for the folders of @sessions, and then all others. */
static GPtrArray *
list_entries (TlClient *client, const TlNode *sessions)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) remembered = tl_ledger_list (get_host (client));

  for (guint i = 0; sessions != NULL && i < sessions->children->len; i++)
    {
      const TlNode *session = sessions->children->pdata[i];
      g_autofree char *root = tl_recordings_dup_root (client, session->params);

      if (root != NULL && g_hash_table_add (seen, g_canonicalize_filename (root, "/")))
        {
          TlParams *entry = remember (client, root, tl_node_get_name (session));

          tl_params_set (entry, "root", root);
          tl_params_set (entry, "has_session", "true");
          if (tl_params_match (session->params, "enabled=true&mode!=snapshot"))
            tl_params_set (entry, "is_active", "true");
          g_ptr_array_add (entries, entry);
        }
    }

  for (guint i = 0; i < remembered->len; i++)
    if (g_hash_table_add (
            seen, g_canonicalize_filename (tl_params_get (remembered->pdata[i], "root"), "/")))
      g_ptr_array_add (entries, g_hash_table_ref (remembered->pdata[i]));

  return entries;
}

static TlParams *
describe (TlParams *entry, const char *folder, guint64 size, const char *facts)
{
  g_autofree char *path = g_strconcat (tl_params_get (entry, "root"), folder, NULL);
  g_autofree char *size_text = g_strdup_printf ("%" G_GUINT64_FORMAT, size);
  TlParams *recording = tl_recording_describe (entry, path, facts);

  tl_params_set (recording, "disk_size", size_text);
  if (strstr (facts, WATCHED_LINE "\n") != NULL)
    tl_params_set (recording, "whole", "true");
  return recording;
}

static void
collect (TlParams *entry, GHashTable *finds, GPtrArray *recordings)
{
  gboolean is_whole = tl_params_has (entry, "subject");
  guint64 total = 0;
  GHashTableIter iter;
  Find *find;

  g_hash_table_iter_init (&iter, finds);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &find))
    if (is_whole)
      total += find->size;
    else
      g_ptr_array_add (recordings, describe (entry, find->folder, find->size, find->facts->str));

  if (is_whole && g_hash_table_size (finds) > 0 && !tl_params_has (entry, "has_session"))
    {
      TlParams *recording = describe (entry, "", total, "");

      tl_params_set (recording, "whole", "true");
      tl_params_set (recording, "unfetched", tl_params_get (entry, "unfetched"));
      g_ptr_array_add (recordings, recording);
    }
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  static const char *const keys[] = { "time", "number", "trace" };
  int order = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (keys) && order == 0; i++)
    order = strverscmp (tl_params_get (*(TlParams **) a, keys[i]) ?: "",
                        tl_params_get (*(TlParams **) b, keys[i]) ?: "");

  return order;
}

static void
add_node (TlNode *parent, TlParams *recording)
{
  tl_params_merge (tl_node_new (parent, TL_NODE_RECORDING, NULL)->params, recording);
}

static void
place (TlClient *client, TlNode *host, GPtrArray *recordings)
{
  const TlNode *sessions = tl_node_find (host, TL_NODE_SESSIONS, NULL);
  g_autoptr (GPtrArray) left = g_ptr_array_new ();

  g_ptr_array_sort (recordings, compare_ages);
  for (guint i = 0; i < recordings->len; i++)
    {
      TlParams *recording = recordings->pdata[i];
      const TlNode *writer = tl_find_writer (client, sessions, recording);
      const char *name = tl_params_get (recording, "recorded_by") ?: "";
      TlNode *session = sessions != NULL ? tl_node_find (sessions, TL_NODE_SESSION, name) : NULL;

      /* Its files are still being written. */
      if (writer != NULL && tl_node_is_enabled (writer))
        continue;

      if (writer != NULL)
        tl_params_set (recording, "in_use", tl_node_get_name (writer));
      if (session != NULL && writes_to (client, session, tl_params_get (recording, "root")))
        add_node (session, recording);
      else
        g_ptr_array_add (left, recording);
    }

  TlNode *heading = left->len > 0 ? tl_node_new (host, TL_NODE_RECORDINGS, NULL) : NULL;

  for (guint i = left->len; i-- > 0;)
    add_node (heading, left->pdata[i]);
}

gboolean
tl_list_recordings (TlClient *client, TlNode *host, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) entries =
      list_entries (client, tl_node_find (host, TL_NODE_SESSIONS, NULL));
  g_autofree const char **roots = g_new0 (const char *, entries->len + 1);
  g_autoptr (GString) active = g_string_new (NULL);

  if (entries->len == 0)
    return TRUE;

  for (guint i = 0; i < entries->len; i++)
    {
      roots[i] = tl_params_get (entries->pdata[i], "root");
      if (tl_params_has (entries->pdata[i], "is_active"))
        g_string_append_printf (active, "%s\n", roots[i]);
    }

  g_auto (GStrv) reports = survey (client, active->str, roots, cancellable, error);
  g_autoptr (GPtrArray) recordings =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  if (reports == NULL)
    return FALSE;

  for (guint i = 0; i < entries->len; i++)
    {
      g_autoptr (GHashTable) finds = parse_survey (reports[i + 1]);

      collect (entries->pdata[i], finds, recordings);
      if (g_hash_table_size (finds) == 0 && !tl_params_has (entries->pdata[i], "has_session"))
        tl_ledger_forget (get_host (client), roots[i], EMPTY_FOLDER_MEMORY);
    }

  place (client, host, recordings);
  return TRUE;
}

TlParams *
tl_look_up_recording (TlClient *client, const char *path, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) reports = survey (client, "", TL_ARGV (path), cancellable, error);

  if (reports == NULL)
    return NULL;

  g_autoptr (GHashTable) finds = parse_survey (reports[1]);
  const Find *own = g_hash_table_lookup (finds, "");

  if (g_hash_table_size (finds) == 0)
    {
      tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS,
                       _ ("There is no trace in %s on %s. It may have been moved or deleted."),
                       path, tl_shell_get_name (tl_client_get_shell (client)));
      return NULL;
    }

  g_autoptr (TlParams) entry =
      tl_recording_find_entry (get_host (client), path)
          ?: tl_params_new ("root", path, "machine", tl_recording_name_machine (client), NULL);
  /* The folder of a rotated session has no trace of its own, only chunks. */
  TlParams *recording = tl_recording_describe (entry, path, own ? own->facts->str : reports[1]);

  if ((tl_params_has (entry, "subject") && tl_params_is (entry, "root", path)) ||
      strstr (reports[1], WATCHED_LINE "\n") != NULL)
    tl_params_set (recording, "whole", "true");
  return recording;
}

const TlNode *
tl_find_recording (const TlNode *node, const char *path)
{
  const TlNode *found =
      node->kind == TL_NODE_RECORDING && tl_params_is (node->params, "trace", path) ? node : NULL;

  for (guint i = 0; found == NULL && i < node->children->len; i++)
    found = tl_find_recording (node->children->pdata[i], path);

  return found;
}
