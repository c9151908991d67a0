#include "export/ctf/export.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/scratch-folder.h"
#include "core/trace/excerpt.h"
#include "export/ctf/excerpts.h"
#include "export/ctf/records.h"
#include "export/ctf/trace.h"
#include "state/analyses/timelines/catalog.h"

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

/* With @by_host, the names begin with the numbers of the host and of the trace. */
static char *
choose_folder (TlModel *model, TlTrace *trace, const char *parent, gboolean by_host)
{
  if (!by_host)
    return tl_traceset_get_n_traces (tl_model_get_traceset (model)) > 1
               ? choose_subfolder (parent, trace)
               : g_strdup (parent);

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  guint index = tl_trace_get_index (trace);

  return g_strdup_printf ("%s/host-%u-trace-%u", parent, tl_catalog_get_trace_host (catalog, index),
                          index);
}

static gboolean
check_range (TlTraceset *traceset, TlRange range, GError **error)
{
  if (tl_traceset_is_growing (traceset))
    return tl_fail (error, TL_ERROR_FAILED,
                    "a live session has no end yet. Export the trace that it leaves");

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    if (!tl_range_is_empty (range) && tl_trace_touches (tl_traceset_get_trace (traceset, i), range))
      return TRUE;
  return tl_fail (error, TL_ERROR_FAILED,
                  "there is no event in that range of time. Choose a longer one");
}

/* @excerpts is nullable. */
static gboolean
write_traces (TlModel *model, TlRange range, GPtrArray *excerpts, const char *folder,
              gboolean by_host, GCancellable *cancellable, GError **error)
{
  TlTraceset *traceset = tl_model_get_traceset (model);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      g_autofree char *path = choose_folder (model, trace, folder, by_host);

      if (!tl_ctf_trace_write (trace, range, excerpts ? excerpts->pdata[i] : NULL, path,
                               cancellable, error))
        return FALSE;
    }

  return g_file_test (folder, G_FILE_TEST_IS_DIR) ||
         tl_fail (error, TL_ERROR_FAILED,
                  "there is no event in that range of time. Choose a longer one");
}

/* To the time from the first event to the last. Gaps can reach beyond that, but no state does. */
static TlRange
clip (TlModel *model, TlRange range)
{
  TlRange whole = tl_model_get_range (model);

  return tl_range_intersect (range, (TlRange){ whole.begin, whole.end + 1 });
}

static gboolean
write_excerpts (TlModel *model, TlRange range, const char *folder, gboolean by_host,
                GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (tl_model_is_loaded (model), FALSE);

  g_autoptr (GPtrArray) excerpts = tl_excerpts_gather (model, range, cancellable, error);

  return excerpts != NULL &&
         write_traces (model, range, excerpts, folder, by_host, cancellable, error);
}

gboolean
tl_export_ctf_excerpts (TlModel *model, TlRange range, const char *folder,
                        GCancellable *cancellable, GError **error)
{
  return check_range (tl_model_get_traceset (model), clip (model, range), error) &&
         write_excerpts (model, range, folder, TRUE, cancellable, error);
}

gboolean
tl_export_ctf_is_partial (TlModel *model, TlRange range)
{
  return range.begin != TL_TIME_MIN || range.end != TL_TIME_MAX ||
         tl_traceset_get_excerpt_extent (tl_model_get_traceset (model)).begin != TL_TIME_MAX;
}

static gboolean
is_free (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  return dir ? g_dir_read_name (dir) == NULL : !g_file_test (folder, G_FILE_TEST_EXISTS);
}

static gboolean
export_atomically (TlModel *model, TlRange range, const char *folder, GCancellable *cancellable,
                   GError **error)
{
  /* It is hidden, so that no search for traces comes upon it. */
  g_autofree char *parent = g_path_get_dirname (folder);
  g_autofree char *pattern = g_build_filename (parent, ".tracelight-XXXXXX", NULL);

  if (!check_range (tl_model_get_traceset (model), range, error))
    return FALSE;
  if (!is_free (folder))
    return tl_fail (error, TL_ERROR_FAILED, "it exists already. Name a new or empty folder");

  g_autoptr (TlScratchFolder) scratch = tl_scratch_folder_new (pattern);

  if (scratch == NULL)
    return tl_fail (error, TL_ERROR_FAILED, "%s", g_strerror (errno));

  g_autofree char *draft = g_build_filename (tl_scratch_folder_get_path (scratch), "export", NULL);
  gboolean is_written =
      tl_export_ctf_is_partial (model, range) && !tl_range_is_empty (clip (model, range))
          ? write_excerpts (model, range, draft, FALSE, cancellable, error)
          : write_traces (model, range, NULL, draft, FALSE, cancellable, error);

  return is_written && (g_rename (draft, folder) == 0 ||
                        tl_fail (error, TL_ERROR_FAILED, "%s", g_strerror (errno)));
}

gboolean
tl_export_ctf (TlModel *model, TlRange range, const char *folder, GCancellable *cancellable,
               GError **error)
{
  g_autofree char *absolute = tl_resolve_path (folder);

  if (export_atomically (model, range, absolute, cancellable, error))
    return TRUE;
  g_prefix_error (error, "Cannot export to %s: ", folder);
  return FALSE;
}
