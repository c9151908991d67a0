#include "readers/babeltrace/export.h"

#include "core/errors.h"
#include "core/files.h"
#include "readers/babeltrace/export-source.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean
add_muxer_and_sink (bt_graph *graph, const bt_component_source *source, const char *folder,
                    GError **error)
{
  const bt_plugin *utils = tl_bt_get_plugin ("utils", error);
  const bt_plugin *ctf = utils ? tl_bt_get_plugin ("ctf", error) : NULL;
  g_autoptr (bt_value) parameters = bt_value_map_create ();
  const bt_component_filter *muxer;
  const bt_component_sink *sink;

  if (ctf == NULL)
    return FALSE;

  bt_value_map_insert_string_entry (parameters, "path", folder);
  bt_value_map_insert_bool_entry (parameters, "assume-single-trace", BT_TRUE);
  bt_value_map_insert_bool_entry (parameters, "quiet", BT_TRUE);

  if (bt_graph_add_filter_component (
          graph, bt_plugin_borrow_filter_component_class_by_name_const (utils, "muxer"), "muxer",
          NULL, BT_LOGGING_LEVEL_NONE, &muxer) != 0 ||
      bt_graph_add_sink_component (graph,
                                   bt_plugin_borrow_sink_component_class_by_name_const (ctf, "fs"),
                                   "sink", parameters, BT_LOGGING_LEVEL_NONE, &sink) != 0 ||
      bt_graph_connect_ports (
          graph, bt_component_filter_borrow_output_port_by_index_const (muxer, 0),
          bt_component_sink_borrow_input_port_by_index_const (sink, 0), NULL) != 0)
    return tl_bt_fail (error);

  /* The muxer grows an input with each connection. */
  for (guint64 i = 0; i < bt_component_source_get_output_port_count (source); i++)
    if (bt_graph_connect_ports (
            graph, bt_component_source_borrow_output_port_by_index_const (source, i),
            bt_component_filter_borrow_input_port_by_index_const (muxer, i), NULL) != 0)
      return tl_bt_fail (error);
  return TRUE;
}

/* Creates @folder only if @trace has something in @range. */
static gboolean
export_trace (TlTrace *trace, TlRange range, const char *folder, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (GMutexLocker) locker = tl_bt_lock ();
  g_autoptr (bt_graph) graph = bt_graph_create (0);
  const bt_component_source *source = tl_bt_add_export_source (graph, trace, range);

  if (source == NULL)
    return tl_bt_fail (error);
  if (bt_component_source_get_output_port_count (source) == 0)
    return TRUE;
  return add_muxer_and_sink (graph, source, folder, error) && tl_bt_run (graph, cancellable, error);
}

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

      if (!export_trace (trace, range, path, cancellable, error))
        return FALSE;
    }

  if (g_file_test (folder, G_FILE_TEST_IS_DIR))
    return TRUE;
  g_set_error_literal (error, TL_ERROR, TL_ERROR_FAILED, "there is no event in that range of time");
  return FALSE;
}

static gboolean
is_free (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  return dir ? g_dir_read_name (dir) == NULL : !g_file_test (folder, G_FILE_TEST_EXISTS);
}

static gboolean
fail_with (const char *cause, GError **error)
{
  g_set_error_literal (error, TL_ERROR, TL_ERROR_FAILED, cause);
  return FALSE;
}

static gboolean
export_atomically (TlTraceset *traceset, TlRange range, const char *folder,
                   GCancellable *cancellable, GError **error)
{
  g_autofree char *scratch = g_strconcat (folder, ".partial-XXXXXX", NULL);

  if (tl_traceset_is_growing (traceset))
    return fail_with ("a live session has no end yet. Export its trace on the relay", error);
  if (!is_free (folder))
    return fail_with ("it exists already. Name a new or empty folder", error);
  if (g_mkdtemp (scratch) == NULL)
    return fail_with (g_strerror (errno), error);

  g_autofree char *partial = g_build_filename (scratch, "export", NULL);
  gboolean is_done = export_traces (traceset, range, partial, cancellable, error) &&
                     (g_rename (partial, folder) == 0 || fail_with (g_strerror (errno), error));

  tl_remove_tree (scratch);
  return is_done;
}

gboolean
tl_export_ctf (TlTraceset *traceset, TlRange range, const char *folder, GCancellable *cancellable,
               GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (folder, NULL);

  if (export_atomically (traceset, range, absolute, cancellable, error))
    return TRUE;
  g_prefix_error (error, "Cannot export to %s: ", folder);
  return FALSE;
}
