/* Files are compared by device and inode, so that no link, mount or spelling of a path matters. */
#include "core/trace/output-guard.h"

#include "core/base/errors.h"
#include "core/base/files.h"

#define PATHS_KEY "protected-paths"
#define TEST_KEY "protected-folder-test"

/* LTTng's packet indexes are in this folder of a trace. */
#define INDEX_FOLDER "index"
/* The kernel's symbols can be in this file beside a trace. */
#define SYMBOLS_FILE "kallsyms"

typedef struct
{
  struct stat file; /* All zeros if it does not exist. */
  struct stat folder;
} Target;

void
tl_traceset_protect (TlTraceset *self, const char *path)
{
  GPtrArray *paths = g_object_get_data (G_OBJECT (self), PATHS_KEY);

  if (paths == NULL)
    {
      paths = g_ptr_array_new_with_free_func (g_free);
      g_object_set_data_full (G_OBJECT (self), PATHS_KEY, paths,
                              (GDestroyNotify) g_ptr_array_unref);
    }
  g_ptr_array_add (paths, g_strdup (path));
}

void
tl_traceset_protect_other_traces (TlTraceset *self, TlFolderTest is_trace)
{
  g_object_set_data (G_OBJECT (self), TEST_KEY, is_trace);
}

static gboolean
leads_to (const char *path, const struct stat *wanted)
{
  struct stat status;

  return stat (path, &status) == 0 && status.st_dev == wanted->st_dev &&
         status.st_ino == wanted->st_ino;
}

gboolean
tl_paths_are_one_file (const char *a, const char *b)
{
  struct stat status;

  return stat (a, &status) == 0 && leads_to (b, &status);
}

static gboolean
has_entry (const char *folder, const struct stat *wanted)
{
  g_autoptr (GDir) dir = S_ISREG (wanted->st_mode) ? g_dir_open (folder, 0, NULL) : NULL;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (leads_to (path, wanted))
        return TRUE;
    }
  return FALSE;
}

/* Returns: (nullable): how @target is related to @trace. */
static const char *
find_conflict (const Target *target, const char *trace)
{
  g_autofree char *index = g_build_filename (trace, INDEX_FOLDER, NULL);
  g_autofree char *parent = g_path_get_dirname (trace);
  g_autofree char *symbols = g_build_filename (parent, SYMBOLS_FILE, NULL);

  if (leads_to (trace, &target->file))
    return "is";
  if (has_entry (trace, &target->file) || has_entry (index, &target->file) ||
      leads_to (symbols, &target->file))
    return "is a file of";
  if (leads_to (trace, &target->folder) || leads_to (index, &target->folder))
    return "would become part of";
  return NULL;
}

static gboolean
check_against (const Target *target, const char *path, const char *trace, GError **error)
{
  const char *conflict = find_conflict (target, trace);

  return conflict == NULL ||
         tl_fail (error, TL_ERROR_USAGE,
                  "Nothing was written: %s %s the trace %s. Choose a place outside the trace.",
                  path, conflict, trace);
}

gboolean
tl_traceset_check_output (TlTraceset *self, const char *path, GError **error)
{
  GPtrArray *traces = g_object_get_data (G_OBJECT (self), PATHS_KEY);
  TlFolderTest is_trace = g_object_get_data (G_OBJECT (self), TEST_KEY);
  g_autofree char *resolved = tl_resolve_path (path);
  g_autofree char *folder = g_path_get_dirname (resolved);
  g_autofree char *owner =
      g_str_has_suffix (folder, "/" INDEX_FOLDER) ? g_path_get_dirname (folder) : g_strdup (folder);
  Target target = { 0 };

  stat (path, &target.file);
  stat (folder, &target.folder);

  for (guint i = 0; traces != NULL && i < traces->len; i++)
    if (!check_against (&target, path, g_ptr_array_index (traces, i), error))
      return FALSE;
  return is_trace == NULL || !is_trace (owner) || check_against (&target, path, owner, error);
}
