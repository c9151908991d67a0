#include "control/recording/watched-session.h"

#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/recording/binaries.h"
#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "core/base/cache.h"
#include "core/base/files.h"
#include "core/base/scratch-folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define FIRST_WITH_ROTATION TL_LTTNG_VERSION (2, 11, 0)

/* Another rotation, as on a schedule, makes LTTng refuse ours for a moment. */
#define MAX_REFUSALS 20

/* How long the open chunk of a session that is gone must stay as it is, to be taken as final. */
#define SETTLING_TIME (3 * G_TIME_SPAN_SECOND)

/* Reading a session's channels takes several commands, so once it records that is done rarely. */
#define POLLS_PER_REVIEW 10

#define ARCHIVES "archives/"

/* Both print paths within the session's folder, which need not exist yet. A chunk is named
 * BEGIN-END-N once archived and BEGIN-N while open, except the first, which is the folder itself.
 */
#define ARCHIVED_SCRIPT                                                                            \
  "[ -e \"$1\" ] || exit 0; cd \"$1\" && for d in " ARCHIVES "[0-9]*T*-*; do "                     \
  "[ ! -d \"$d\" ] || echo \"chunk\t$d\"; done"
#define OPEN_SCRIPT                                                                                \
  "[ -e \"$1\" ] || exit 0; cd \"$1\" && for d in kernel ust [0-9]*T*-*/kernel [0-9]*T*-*/ust; "   \
  "do [ ! -d \"$d\" ] || du -sk \"$d\" 2>/dev/null; done; true"

/* Marks the folder so that the tree lists it as one recording, unless it has chunks of the user's.
 */
#define MARK_SCRIPT                                                                                \
  "[ -d \"$1/archives\" ] || { umask 077; mkdir -p \"$1\" && true >\"$1/" TL_WATCHED_MARK "\"; }"

#define STAMP_LENGTH (sizeof "20260101T120000+0000" - 1)

/* The folder for copies of a remote host's chunks. */
typedef struct
{
  TlScratchFolder *folder;
  int hold;
} Copies;

typedef struct
{
  TlChunkSource source;
  TlClient *client;
  TlParams *session;
  char *root;
  char *copy_root; /* NULL on this computer. */
  TlBinarySurvey *binaries;
  GHashTable *taken;
  guint n_refusals, n_polls;
  gboolean has_recorded; /* From then on, it can get no new channel. */
  gboolean has_schedule; /* Its owner has it rotated by time or size. */

  /* Once the session is gone: the sizes of what it has not archived, and since when. */
  char *open_sizes;
  gint64 unchanged_since;
} Watched;

gboolean
tl_locate_session (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  TlShell *shell = tl_client_get_shell (client);
  g_autofree char *url = g_strconcat (TL_SESSION_URL_PREFIX,
                                      tl_shell_is_remote (shell) ? tl_shell_get_name (shell) : "",
                                      "/", tl_params_get (params, "session"), NULL);

  tl_params_set (params, "url", url);
  return TRUE;
}

static gint64
get_begin (const char *path)
{
  const char *name = g_str_has_prefix (path, ARCHIVES) ? path + strlen (ARCHIVES) : path;
  g_autofree char *stamp = g_strndup (name, STAMP_LENGTH);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (stamp, NULL);

  return time != NULL ? g_date_time_to_unix (time) : 0;
}

/* The names alone would be out of order when summer time ends. */
static int
compare_chunks (gconstpointer a, gconstpointer b)
{
  const char *first = *(const char *const *) a, *second = *(const char *const *) b;
  gint64 difference = get_begin (first) - get_begin (second);

  if (difference != 0)
    return difference < 0 ? -1 : 1;

  return strverscmp (strrchr (first, '-') ?: first, strrchr (second, '-') ?: second);
}

static char *
run_in_root (Watched *self, const char *script, GCancellable *cancellable, GError **error)
{
  return tl_shell_run_script (tl_client_get_shell (self->client), TL_RUN_QUERY, script,
                              TL_ARGV (self->root), cancellable, error);
}

/* Returns: the paths after the tabs in @listing that are not taken yet, oldest first. Since they
 * name the copies too, nothing but the forms that LTTng uses is accepted. */
static GPtrArray *
list_new (Watched *self, const char *listing)
{
  g_auto (GStrv) lines = g_strsplit (listing, "\n", -1);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (char **line = lines; *line != NULL; line++)
    {
      const char *tab = strchr (*line, '\t');

      if (tab != NULL && !g_hash_table_contains (self->taken, tab + 1) &&
          g_regex_match_simple ("^(" ARCHIVES "[0-9T+-]+|([0-9T+-]+/)?(kernel|ust))$", tab + 1,
                                G_REGEX_RAW, 0))
        g_ptr_array_add (paths, g_strdup (tab + 1));
    }

  g_ptr_array_sort (paths, compare_chunks);
  return paths;
}

/* Returns: (nullable): where this computer has the session's folder @path. */
static char *
take (Watched *self, const char *path, GCancellable *cancellable, GError **error)
{
  g_autofree char *original = g_build_filename (self->root, path, NULL);
  g_autofree char *here = g_build_filename (self->copy_root ?: self->root, path, NULL);
  TlShell *shell = tl_client_get_shell (self->client);
  TlDownload download = { original, here };

  if (self->copy_root != NULL)
    {
      if (!tl_download (shell, &download, cancellable, error))
        return NULL;
      tl_fetch_binaries_of_chunk (shell, &download, self->copy_root, self->binaries, cancellable);
    }

  g_hash_table_add (self->taken, g_strdup (path));
  return g_steal_pointer (&here);
}

static gboolean
take_archived (Watched *self, GPtrArray *chunks, GCancellable *cancellable, GError **error)
{
  g_autofree char *listing = run_in_root (self, ARCHIVED_SCRIPT, cancellable, error);

  if (listing == NULL)
    return FALSE;

  g_autoptr (GPtrArray) paths = list_new (self, listing);

  for (guint i = 0; i < paths->len; i++)
    {
      char *chunk = take (self, paths->pdata[i], cancellable, error);

      if (chunk == NULL)
        return FALSE;
      g_ptr_array_add (chunks, chunk);
    }

  return TRUE;
}

static gboolean
take_open (Watched *self, GPtrArray *chunks, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) domains = list_new (self, self->open_sizes);

  for (guint i = 0; i < domains->len; i++)
    {
      g_autofree char *domain = take (self, domains->pdata[i], cancellable, error);

      if (domain == NULL)
        return FALSE;

      g_autofree char *chunk = g_path_get_dirname (domain);

      if (!g_ptr_array_find_with_equal_func (chunks, chunk, g_str_equal, NULL))
        g_ptr_array_add (chunks, g_steal_pointer (&chunk));
    }

  return TRUE;
}

/* LTTng archives the last chunk a moment after the session has left its list. It never does if the
 * session was not rotated before, or if the daemon died. */
static TlSessionState
collect_last (Watched *self, GPtrArray *chunks, GCancellable *cancellable, GError **error)
{
  g_autofree char *sizes = run_in_root (self, OPEN_SCRIPT, cancellable, error);

  if (sizes == NULL || !take_archived (self, chunks, cancellable, error))
    return TL_SESSION_FAILED;
  if (strchr (sizes, '\t') == NULL)
    return TL_SESSION_ENDED;

  if (chunks->len > 0 || g_strcmp0 (sizes, self->open_sizes) != 0)
    {
      g_free (self->open_sizes);
      self->open_sizes = g_steal_pointer (&sizes);
      self->unchanged_since = g_get_monotonic_time ();
    }
  if (g_get_monotonic_time () - self->unchanged_since < SETTLING_TIME)
    return TL_SESSION_RECORDS;

  return take_open (self, chunks, cancellable, error) ? TL_SESSION_ENDED : TL_SESSION_FAILED;
}

/* Sets @session to its parameters now, or to NULL if it does not exist. */
static gboolean
look_up (TlClient *client, const char *name, TlParams **session, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (TlNode) sessions = tl_list_session_names (client, cancellable, &cause);
  const TlNode *node = sessions != NULL ? tl_node_find (sessions, TL_NODE_SESSION, name) : NULL;

  *session = node != NULL ? tl_params_copy (node->params) : NULL;
  if (sessions != NULL || g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_DAEMON))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

/* Returns: (nullable): a channel beneath @node that keeps only a number of files. */
static const TlNode *
find_bounded_channel (const TlNode *node)
{
  const TlNode *found = tl_params_get_number (node->params, "tracefile_count") > 0 ? node : NULL;

  for (guint i = 0; found == NULL && i < node->children->len; i++)
    found = find_bounded_channel (node->children->pdata[i]);

  return found;
}

/* Finds out whether our rotations would undo what the session's owner has set up. */
static gboolean
review (Watched *self, GCancellable *cancellable, GError **error)
{
  const char *name = tl_params_get (self->session, "session");
  g_autoptr (TlNode) session = tl_node_new (NULL, TL_NODE_SESSION, name);

  /* If it has just been destroyed, the next poll tells. */
  if (!tl_list_session_details (self->client, session, cancellable, NULL))
    return TRUE;

  const TlNode *bounded = find_bounded_channel (session);

  self->has_schedule = !tl_params_match (session->params, "rotation_period=&rotation_size=");
  return bounded == NULL || self->has_schedule ||
         tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                          _ ("Its channel “%s” keeps a limited number of files. Watching rotates "
                             "the session, which would lift that limit and could fill the disk. "
                             "Stop the session and open its trace instead."),
                          tl_node_get_name (bounded));
}

/* Rotations after the first are logged as queries, of which the log keeps only the latest. */
static void
rotate (Watched *self, GCancellable *cancellable, GError **error)
{
  tl_client_tell (self->client, TL_RUN_SLOW | (self->n_polls > 0 ? TL_RUN_QUERY : 0),
                  "rotate -- {session}", self->session, cancellable, error);
}

static TlSessionState
collect (TlChunkSource *source, GPtrArray *chunks, GCancellable *cancellable, GError **error)
{
  Watched *self = (Watched *) source;
  g_autoptr (TlParams) now = NULL;
  g_autoptr (GError) refusal = NULL;

  if (!look_up (self->client, tl_params_get (self->session, "session"), &now, cancellable, error))
    return TL_SESSION_FAILED;
  /* A session of this name that writes elsewhere is a new one. */
  if (now == NULL || !tl_params_is (now, "path", self->root))
    return collect_last (self, chunks, cancellable, error);

  if ((!self->has_recorded || self->n_polls % POLLS_PER_REVIEW == 0) &&
      !review (self, cancellable, error))
    return TL_SESSION_FAILED;

  gboolean is_active = tl_params_is (now, "enabled", "true");

  /* A stopped session may have run since the last poll, and its schedule no longer applies. */
  if (!self->has_schedule || !is_active)
    rotate (self, cancellable, &refusal);
  self->has_recorded |= is_active;
  self->n_polls++;

  if (!take_archived (self, chunks, cancellable, error))
    return TL_SESSION_FAILED;

  if (refusal == NULL || chunks->len > 0 || !is_active)
    self->n_refusals = 0;
  else if (++self->n_refusals > MAX_REFUSALS)
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return TL_SESSION_FAILED;
    }

  /* LTTng rotates a stopped session once, and says this from then on. */
  gboolean has_no_more = refusal != NULL && strstr (refusal->message, "became inactive") != NULL;

  return has_no_more ? TL_SESSION_PAUSED : TL_SESSION_RECORDS;
}

static void
watched_free (Watched *self)
{
  g_clear_object (&self->client);
  g_clear_pointer (&self->session, g_hash_table_unref);
  g_hash_table_unref (self->taken);
  tl_binary_survey_free (self->binaries);
  g_free (self->open_sizes);
  g_free (self->copy_root);
  g_free (self->root);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watched, watched_free)

static void
free_source (TlChunkSource *source)
{
  watched_free ((Watched *) source);
}

static void
free_copies (gpointer data)
{
  Copies *copies = data;

  tl_scratch_folder_free (copies->folder);
  if (copies->hold >= 0)
    close (copies->hold);
  g_free (copies);
}

static gboolean
prepare_copies (Watched *self, TlTraceset *traceset, GError **error)
{
  g_autofree char *parent = tl_cache_get_archive_folder ();
  g_autofree char *pattern = g_build_filename (parent, "watch-XXXXXX" TL_CACHE_DRAFT_SUFFIX, NULL);
  TlScratchFolder *folder =
      g_mkdir_with_parents (parent, 0700) == 0 ? tl_scratch_folder_new (pattern) : NULL;

  if (folder == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                            _ ("Cannot write in %s: %s. Set XDG_CACHE_HOME to a folder that you "
                               "can write in."),
                            parent, g_strerror (errno));

  const char *path = tl_scratch_folder_get_path (folder);
  Copies copies = { folder, tl_hold_in_use (path) };

  g_object_set_data_full (G_OBJECT (traceset), "watch-copies", g_memdup2 (&copies, sizeof copies),
                          free_copies);
  self->copy_root = g_build_filename (path, "trace", NULL);
  tl_traceset_add_copy (traceset, self->copy_root, self->root);
  return TRUE;
}

static gboolean
check_session (Watched *self, const char *name, GError **error)
{
  const char *host = tl_shell_get_name (tl_client_get_shell (self->client));

  if (self->session == NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("There is no session “%s” on %s. If it was destroyed, open the "
                               "trace that it left."),
                            name, host);
  if (!tl_params_has (self->session, "writes_to_disk"))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("“%s” does not write to the disk of %s. Record a snapshot of a "
                               "snapshot session, and open a live one by its net:// address."),
                            name, host);
  if (tl_client_get_version (self->client) < FIRST_WITH_ROTATION)
    return tl_control_fail (error, TL_CONTROL_ERROR_REFUSED,
                            _ ("This needs LTTng 2.%u or later, and %s has %s."), 11, host,
                            tl_params_get (tl_client_get_facts (self->client), "version"));

  return TRUE;
}

TlChunkSource *
tl_watched_session_open (const char *url, TlTraceset *traceset, GCancellable *cancellable,
                         GError **error)
{
  const char *address = url + strlen (TL_SESSION_URL_PREFIX);
  const char *name = strrchr (address, '/') + 1;
  g_autofree char *host_name = g_strndup (address, name - 1 - address);
  g_autoptr (TlParams) host = tl_hosts_find (host_name, NULL);
  g_autoptr (Watched) self = g_new0 (Watched, 1);

  self->source = (TlChunkSource){ collect, free_source };
  self->taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->binaries = tl_binary_survey_new ();
  self->client = tl_client_connect (host, tl_command_log_get_default (), cancellable, error);
  if (self->client == NULL || !look_up (self->client, name, &self->session, cancellable, error) ||
      !check_session (self, name, error))
    return NULL;

  if (!review (self, cancellable, error))
    {
      g_prefix_error (error, _ ("Cannot watch “%s”. "), name);
      return NULL;
    }
  if (self->has_schedule)
    tl_traceset_warn (traceset, url, TL_OFFSET_NONE,
                      "the session has a rotation schedule, which is left as it is, so events "
                      "appear only when it rotates or stops");

  self->root = g_strdup (tl_params_get (self->session, "path"));
  if (tl_host_is_remote (host) && !prepare_copies (self, traceset, error))
    return NULL;

  if (!self->has_schedule)
    g_free (run_in_root (self, MARK_SCRIPT, cancellable, NULL));
  return (TlChunkSource *) g_steal_pointer (&self);
}
