#include "export/ctf/export.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/scratch-folder.h"
#include "export/ctf/trace.h"

#include <errno.h>
#include <glib/gstdio.h>

static char *
choose_subfolder (const char *parent, TlTrace *trace)
{
  g_autofree char *name = g_strdelimit (g_strdup (tl_trace_get_name (trace)), "/.", '-');
  char *path = g_build_filename (parent, name, NULL);

  for (guint n = 2; g_file_test (path, G_FILE_TEST_EXISTS); n++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%s-%u", parent, name, n);
    }
  return path;
}

static gboolean
export_traces (TlTraceset *traceset, TlRange range, const char *folder, GCancellable *cancellable,
               GError **error)
{
  guint n_traces = tl_traceset_get_n_traces (traceset);

  for (guint i = 0; i < n_traces; i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      g_autofree char *path = n_traces > 1 ? choose_subfolder (folder, trace) : g_strdup (folder);

      if (!tl_ctf_trace_write (trace, range, path, cancellable, error))
        return FALSE;
    }

  if (g_file_test (folder, G_FILE_TEST_IS_DIR))
    return TRUE;
  return tl_fail (error, TL_ERROR_FAILED, "there is no event in that range of time");
}

static gboolean
is_free (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  return dir ? g_dir_read_name (dir) == NULL : !g_file_test (folder, G_FILE_TEST_EXISTS);
}

static gboolean
export_atomically (TlTraceset *traceset, TlRange range, const char *folder,
                   GCancellable *cancellable, GError **error)
{
  /* It is hidden, so that no search for traces comes upon it. */
  g_autofree char *parent = g_path_get_dirname (folder);
  g_autofree char *pattern = g_build_filename (parent, ".tracelight-XXXXXX", NULL);

  if (tl_traceset_is_growing (traceset))
    return tl_fail (error, TL_ERROR_FAILED,
                    "a live session has no end yet. Export the trace that it leaves");
  if (!is_free (folder))
    return tl_fail (error, TL_ERROR_FAILED, "it exists already. Name a new or empty folder");

  g_autoptr (TlScratchFolder) scratch = tl_scratch_folder_new (pattern);

  if (scratch == NULL)
    return tl_fail (error, TL_ERROR_FAILED, "%s", g_strerror (errno));

  g_autofree char *partial =
      g_build_filename (tl_scratch_folder_get_path (scratch), "export", NULL);

  return export_traces (traceset, range, partial, cancellable, error) &&
         (g_rename (partial, folder) == 0 ||
          tl_fail (error, TL_ERROR_FAILED, "%s", g_strerror (errno)));
}

gboolean
tl_export_ctf (TlTraceset *traceset, TlRange range, const char *folder, GCancellable *cancellable,
               GError **error)
{
  g_autofree char *absolute = tl_resolve_path (folder);

  if (export_atomically (traceset, range, absolute, cancellable, error))
    return TRUE;
  g_prefix_error (error, "Cannot export to %s: ", folder);
  return FALSE;
}
