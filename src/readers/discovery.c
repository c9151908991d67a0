#include "readers/discovery.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "readers/archive/extract.h"
#include "readers/archive/input.h"
#include "readers/common/own-exports.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

#define MAX_DEPTH 64

#define PERF_DATA_ADVICE                                                                           \
  "is in perf's own format. Convert it with “perf data convert --to-ctf FOLDER”, "             \
  "and open that folder"

typedef struct
{
  const TlReader *const *readers;
  TlTraceset *traceset;
  GCancellable *cancellable;
  GPtrArray *found;
  GHashTable *visited;    /* Identities, so that links cannot lead in circles. */
  GString *closed_folder; /* The first that could not be searched. */
} Search;

void
tl_found_trace_free (TlFoundTrace *trace)
{
  g_free (trace->path);
  g_free (trace->identity);
  g_free (trace);
}

static char *
dup_identity (const struct stat *status)
{
  return g_strdup_printf ("%ju:%ju", (uintmax_t) status->st_dev, (uintmax_t) status->st_ino);
}

/* Recordings come first. An export of an export is Chrome JSON, or lies deeper than its source. */
static guint
compute_rank (const char *path, guint depth)
{
  TlProvenance provenance = depth > 0 ? tl_provenance_find (path) : TL_PROVENANCE_RECORDED;

  return provenance == TL_PROVENANCE_RECORDED ? 0 : provenance * (MAX_DEPTH + 1) + depth;
}

static gboolean
offer (Search *self, const TlReader *reader, const char *path, const struct stat *status,
       guint depth)
{
  if (!reader->recognizes (path))
    return FALSE;

  TlFoundTrace trace = { reader, g_strdup (path), 0, dup_identity (status),
                         compute_rank (path, depth) };

  g_ptr_array_add (self->found, g_memdup2 (&trace, sizeof trace));
  return TRUE;
}

static gboolean
offer_to_readers (Search *self, const char *path, const struct stat *status, guint depth)
{
  for (const TlReader *const *reader = self->readers; *reader != NULL; reader++)
    if (offer (self, *reader, path, status, depth))
      return TRUE;

  return FALSE;
}

static void
leave_out_exports (GPtrArray *found)
{
  TlFoundTrace **traces = (TlFoundTrace **) found->pdata;
  guint lowest = G_MAXUINT;

  for (guint i = 0; i < found->len; i++)
    lowest = MIN (lowest, traces[i]->rank);
  for (guint i = 0; i < found->len; i++)
    traces[i]->is_left_out = traces[i]->rank > lowest;
}

static gboolean
is_perf_data (const char *path)
{
  g_autoptr (GString) head = tl_input_peek (path);

  return head != NULL && g_str_has_prefix (head->str, "PERFILE2");
}

/* No reader takes the file at @path, which is worth a warning if it may be a recording. */
static void
pass_over (Search *self, const char *path)
{
  if (faccessat (AT_FDCWD, path, R_OK, AT_EACCESS) != 0)
    tl_traceset_warn (self->traceset, path, TL_OFFSET_NONE, "left out: %s", g_strerror (errno));
  else if (is_perf_data (path))
    tl_traceset_warn (self->traceset, path, TL_OFFSET_NONE, "left out: it " PERF_DATA_ADVICE);
  else if (tl_archive_recognizes (path))
    tl_traceset_warn (self->traceset, path, TL_OFFSET_NONE,
                      "not searched, because it is an archive. To open it, name it by itself");
}

static void
search_folder (Search *self, const char *folder, const struct stat *folder_status, guint depth)
{
  if (!g_hash_table_add (self->visited, dup_identity (folder_status)))
    return;
  if (depth > MAX_DEPTH)
    {
      tl_traceset_warn (self->traceset, folder, TL_OFFSET_NONE,
                        "not searched: it is deeper than the limit of %d folders", MAX_DEPTH);
      return;
    }

  g_autoptr (GError) error = NULL;
  gboolean is_trace = offer_to_readers (self, folder, folder_status, depth);
  g_autoptr (GPtrArray) paths = tl_folder_list (folder, &error);

  if (paths == NULL && !is_trace)
    {
      tl_traceset_warn (self->traceset, folder, TL_OFFSET_NONE, "not searched: %s", error->message);
      if (self->closed_folder->len == 0)
        g_string_assign (self->closed_folder, folder);
    }

  for (guint i = 0; paths && i < paths->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const char *path = g_ptr_array_index (paths, i);
      struct stat status;
      gboolean exists = stat (path, &status) == 0;

      if (exists && S_ISDIR (status.st_mode))
        search_folder (self, path, &status, depth + 1);
      else if (!is_trace && (!exists || (S_ISREG (status.st_mode) &&
                                         !offer_to_readers (self, path, &status, depth + 1))))
        pass_over (self, path);
    }
}

/* A file that is no trace by itself may be a part of the trace in its folder. */
static void
search_file (Search *self, const char *path, const struct stat *status)
{
  g_autofree char *folder = g_path_get_dirname (path);
  struct stat folder_status;

  if (S_ISREG (status->st_mode) && !offer_to_readers (self, path, status, 0) &&
      stat (folder, &folder_status) == 0)
    offer_to_readers (self, folder, &folder_status, 0);
}

static void
explain_absence (Search *self, const char *path, const struct stat *status, GError **error)
{
  if (self->closed_folder->len > 0)
    tl_fail (error, TL_ERROR_NO_TRACE,
             "No trace was found in %s, and %s could not be searched. Ask its owner for read "
             "permission.",
             path, self->closed_folder->str);
  else if (S_ISDIR (status->st_mode))
    tl_fail (error, TL_ERROR_NO_TRACE,
             "There is no trace in %s. Choose the folder that a tracer wrote; that of a CTF "
             "trace has a file named “metadata” at some level.",
             path);
  else if (S_ISREG (status->st_mode) && is_perf_data (path))
    tl_fail (error, TL_ERROR_NO_TRACE, "%s " PERF_DATA_ADVICE ".", path);
  else
    tl_fail (error, TL_ERROR_NO_TRACE,
             "%s is not a trace in a format that Tracelight reads. Choose the folder or the "
             "file that a tracer wrote.",
             path);
}

GPtrArray *
tl_discovery_search (const char *path, const TlReader *const *readers, const TlReader *last_resort,
                     TlTraceset *traceset, GCancellable *cancellable, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0 || faccessat (AT_FDCWD, path, R_OK, AT_EACCESS) != 0)
    {
      int code = errno;

      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "Cannot open %s: %s. %s",
                   path, g_strerror (code),
                   code == EACCES ? "Ask its owner for read permission." : "Check the path.");
      return NULL;
    }

  g_autoptr (GPtrArray) found =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_found_trace_free);
  g_autoptr (GHashTable) visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) closed_folder = g_string_new (NULL);
  Search search = { readers, traceset, cancellable, found, visited, closed_folder };

  if (S_ISDIR (status.st_mode))
    search_folder (&search, path, &status, 0);
  else
    search_file (&search, path, &status);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (found->len == 0 && (last_resort == NULL || !offer (&search, last_resort, path, &status, 0)))
    {
      explain_absence (&search, path, &status, error);
      return NULL;
    }
  leave_out_exports (found);
  return g_steal_pointer (&found);
}

GPtrArray *
tl_discovery_choose (GPtrArray *found, TlTraceset *traceset)
{
  g_autoptr (GHashTable) identities = g_hash_table_new (g_str_hash, g_str_equal);
  TlFoundTrace **traces = (TlFoundTrace **) found->pdata;
  GPtrArray *chosen = g_ptr_array_new ();

  for (guint i = 0; i < found->len; i++)
    if (!traces[i]->is_left_out && g_hash_table_add (identities, traces[i]->identity))
      g_ptr_array_add (chosen, traces[i]);

  for (guint i = 0; i < found->len; i++)
    if (!g_hash_table_contains (identities, traces[i]->identity))
      tl_traceset_warn (traceset, traces[i]->path, TL_OFFSET_NONE,
                        "left out, because it is an export and other traces are beside it. To "
                        "open it, name it by itself");
  return chosen;
}
