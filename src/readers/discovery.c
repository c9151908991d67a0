#include "readers/discovery.h"

#include "core/errors.h"
#include "readers/archive/input.h"
#include "readers/common/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

#define MAX_DEPTH 64

struct _TlDiscovery
{
  const TlReader *const *readers;
  const TlReader *last_resort;
  TlTraceset *traceset;
  GCancellable *cancellable;
  GArray *findings;
  GHashTable *found; /* Identities of the findings. */

  /* Of the current search. */
  guint root;
  GHashTable *visited; /* Identities, so that links cannot lead in circles. */
  guint n_recognized;
  char *closed_folder; /* One that could not be searched. */
};

static void
clear_finding (gpointer data)
{
  g_free (((TlFinding *) data)->path);
}

TlDiscovery *
tl_discovery_new (const TlReader *const *readers, const TlReader *last_resort, TlTraceset *traceset,
                  GCancellable *cancellable)
{
  TlDiscovery *self = g_new (TlDiscovery, 1);

  *self = (TlDiscovery){
    .readers = readers,
    .last_resort = last_resort,
    .traceset = traceset,
    .cancellable = cancellable,
    .findings = g_array_new (FALSE, FALSE, sizeof (TlFinding)),
    .found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  g_array_set_clear_func (self->findings, clear_finding);
  return self;
}

void
tl_discovery_free (TlDiscovery *self)
{
  g_array_unref (self->findings);
  g_hash_table_unref (self->found);
  g_hash_table_unref (self->visited);
  g_free (self->closed_folder);
  g_free (self);
}

GArray *
tl_discovery_get_findings (TlDiscovery *self)
{
  return self->findings;
}

/* Returns: whether the file is new to @identities. */
static gboolean
remember (GHashTable *identities, const struct stat *status)
{
  return g_hash_table_add (identities, g_strdup_printf ("%ju:%ju", (uintmax_t) status->st_dev,
                                                        (uintmax_t) status->st_ino));
}

static gboolean
offer (TlDiscovery *self, const TlReader *reader, const char *path, const struct stat *status)
{
  if (!reader->recognizes (path))
    return FALSE;

  if (remember (self->found, status))
    g_array_append_vals (self->findings, &(TlFinding){ reader, g_strdup (path), self->root }, 1);
  self->n_recognized++;
  return TRUE;
}

static gboolean
offer_to_readers (TlDiscovery *self, const char *path, const struct stat *status)
{
  for (const TlReader *const *reader = self->readers; *reader != NULL; reader++)
    if (offer (self, *reader, path, status))
      return TRUE;

  return FALSE;
}

static void
search_folder (TlDiscovery *self, const char *folder, const struct stat *folder_status, guint depth)
{
  if (!remember (self->visited, folder_status))
    return;
  if (depth > MAX_DEPTH)
    {
      tl_traceset_warn (self->traceset, folder, TL_OFFSET_NONE,
                        "not searched: it is deeper than the limit of %d folders", MAX_DEPTH);
      return;
    }

  g_autoptr (GError) error = NULL;
  gboolean is_trace = offer_to_readers (self, folder, folder_status);
  g_autoptr (GPtrArray) paths = tl_folder_list (folder, &error);

  if (paths == NULL && !is_trace)
    {
      tl_traceset_warn (self->traceset, folder, TL_OFFSET_NONE, "not searched: %s", error->message);
      if (self->closed_folder == NULL)
        self->closed_folder = g_strdup (folder);
    }

  for (guint i = 0; paths && i < paths->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const char *path = g_ptr_array_index (paths, i);
      struct stat status;

      if (stat (path, &status) != 0)
        continue;
      if (S_ISDIR (status.st_mode))
        search_folder (self, path, &status, depth + 1);
      else if (S_ISREG (status.st_mode) && !is_trace)
        offer_to_readers (self, path, &status);
    }
}

/* A file that is no trace by itself may be a part of the trace in its folder. */
static void
search_file (TlDiscovery *self, const char *path, const struct stat *status)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct stat folder_status;

  if (S_ISREG (status->st_mode) && !offer_to_readers (self, path, status) &&
      stat (folder, &folder_status) == 0)
    offer_to_readers (self, folder, &folder_status);
}

static gboolean
is_perf_data (const char *path)
{
  g_autoptr (GString) head = tl_input_peek (path);

  return head != NULL && g_str_has_prefix (head->str, "PERFILE2");
}

static void
explain_absence (TlDiscovery *self, const char *path, const struct stat *status, GError **error)
{
  if (self->closed_folder != NULL)
    g_set_error (error, TL_ERROR, TL_ERROR_NO_TRACE,
                 "No trace was found in %s, and %s could not be searched. Ask its owner for read "
                 "permission.",
                 path, self->closed_folder);
  else if (S_ISDIR (status->st_mode))
    g_set_error (error, TL_ERROR, TL_ERROR_NO_TRACE,
                 "There is no trace in %s. Choose the folder that a tracer wrote; that of a CTF "
                 "trace has a file named “metadata” at some level.",
                 path);
  else if (S_ISREG (status->st_mode) && is_perf_data (path))
    g_set_error (error, TL_ERROR, TL_ERROR_NO_TRACE,
                 "%s is in perf's own format. Convert it with “perf data convert --to-ctf FOLDER”, "
                 "and open that folder.",
                 path);
  else
    g_set_error (error, TL_ERROR, TL_ERROR_NO_TRACE,
                 "%s is not a trace in a format that Tracelight reads. Choose the folder or the "
                 "file that a tracer wrote.",
                 path);
}

gboolean
tl_discovery_search (TlDiscovery *self, const char *path, guint root, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0 || faccessat (AT_FDCWD, path, R_OK, AT_EACCESS) != 0)
    {
      int code = errno;

      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "Cannot open %s: %s. %s",
                   path, g_strerror (code),
                   code == EACCES ? "Ask its owner for read permission." : "Check the path.");
      return FALSE;
    }

  self->root = root;
  self->n_recognized = 0;
  g_hash_table_remove_all (self->visited);
  g_clear_pointer (&self->closed_folder, g_free);
  if (S_ISDIR (status.st_mode))
    search_folder (self, path, &status, 0);
  else
    search_file (self, path, &status);

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (self->n_recognized == 0 && self->last_resort != NULL)
    offer (self, self->last_resort, path, &status);
  if (self->n_recognized == 0)
    explain_absence (self, path, &status, error);
  return self->n_recognized > 0;
}
