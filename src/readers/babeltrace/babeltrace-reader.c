/* Reads whatever libbabeltrace2's plug-ins can, into a spool. */
#include "core/base/errors.h"
#include "core/base/files.h"
#include "readers/babeltrace/importer.h"
#include "readers/babeltrace/receiver.h"
#include "readers/babeltrace/support.h"
#include "readers/common/readers.h"
#include "readers/common/rehearsal.h"

/* The library aborts on several kinds of metadata, as it opens a trace or begins to read. A
 * rehearsal covers that much. */
#define REHEARSED_STEPS 256
#define REHEARSAL_SECONDS 30

#define ADVICE "If it is CTF, leave out --reader"

/* Metadata is not shown to the library yet, since that can be fatal. */
static gboolean
recognizes (const char *path)
{
  if (tl_ctf_reader.recognizes (path))
    return TRUE;

  g_autoptr (GMutexLocker) locker = tl_bt_lock ();
  g_autoptr (TlBtInput) input = tl_bt_input_new (path);

  return input != NULL;
}

static gboolean
is_same_trace (gconstpointer first, gconstpointer second)
{
  const TlBtInput *a = first, *b = second;

  return a->source == b->source && a->group != NULL && g_strcmp0 (a->group, b->group) == 0;
}

/* Returns: (nullable): a TlBtInput for each trace. */
static GPtrArray *
group_paths (const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_bt_input_free);

  for (; *paths != NULL; paths++)
    {
      g_autoptr (TlBtInput) input = tl_bt_input_new (*paths);
      guint index;

      if (input == NULL)
        return tl_fail_null (error, TL_ERROR_UNSUPPORTED,
                             "Cannot read %s: no plug-in of libbabeltrace2 accepts it. " ADVICE,
                             *paths);

      if (g_ptr_array_find_with_equal_func (inputs, input, is_same_trace, &index))
        g_ptr_array_add (((TlBtInput *) inputs->pdata[index])->paths, g_strdup (*paths));
      else
        g_ptr_array_add (inputs, g_steal_pointer (&input));
    }
  return g_steal_pointer (&inputs);
}

static void
add_sources (TlTraceset *traceset, const char *path)
{
  g_autoptr (GPtrArray) files = tl_folder_list (path, NULL);

  tl_traceset_add_source (traceset, path, NULL);
  for (guint i = 0; files != NULL && i < files->len; i++)
    tl_traceset_add_source (traceset, files->pdata[i], NULL);
}

static void
deliver (gpointer receiver, GByteArray *messages)
{
  tl_bt_receiver_take (receiver, messages);
}

static gboolean
read_input (TlTraceset *traceset, const TlBtInput *input, gboolean is_rehearsal,
            GCancellable *cancellable, GError **error)
{
  const char *path = input->paths->pdata[0];
  g_autoptr (TlBtReceiver) receiver = tl_bt_receiver_new (traceset, path, input->format);
  g_autoptr (TlBtImporter) importer = tl_bt_importer_new (deliver, receiver);
  g_autoptr (bt_value) parameters = tl_bt_input_new_parameters (input);
  g_autoptr (bt_graph) graph =
      tl_bt_importer_new_graph (importer, input->source, parameters, error);

  if (graph == NULL)
    return FALSE;

  if (is_rehearsal)
    {
      for (guint i = 0; i < REHEARSED_STEPS && bt_graph_run_once (graph) == 0;)
        i++;
      bt_current_thread_clear_error ();
      return TRUE;
    }

  gboolean is_read = tl_bt_run (graph, cancellable, error);

  tl_bt_importer_finish (importer);
  tl_bt_receiver_finish (receiver);
  if (!is_read || tl_bt_receiver_get_failure (receiver) == NULL)
    return is_read;

  return tl_fail (error, TL_ERROR_FAILED, "%s", tl_bt_receiver_get_failure (receiver));
}

static gboolean
read_paths (TlTraceset *traceset, const char *const *paths, gboolean is_rehearsal,
            GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) inputs = group_paths (paths, error);

  for (guint i = 0; inputs != NULL && i < inputs->len; i++)
    {
      const TlBtInput *input = inputs->pdata[i];
      g_autoptr (GError) failure = NULL;
      guint n_tracefiles = tl_traceset_get_n_tracefiles (traceset);

      if (read_input (traceset, input, is_rehearsal, cancellable, &failure))
        continue;
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      if (tl_traceset_get_n_tracefiles (traceset) == 0 && i + 1 == inputs->len)
        return tl_fail (error, TL_ERROR_UNSUPPORTED, "Cannot read %s: %s. " ADVICE,
                        (char *) input->paths->pdata[0], failure->message);
      tl_traceset_warn (traceset, input->paths->pdata[0], TL_OFFSET_NONE, "%s: %s",
                        tl_traceset_get_n_tracefiles (traceset) > n_tracefiles
                            ? "only its beginning was read"
                            : "it was left out",
                        failure->message);
    }
  return inputs != NULL;
}

static void
rehearse_reading (gconstpointer paths)
{
  g_autoptr (TlTraceset) traceset = tl_traceset_new ();

  read_paths (traceset, paths, TRUE, NULL, NULL);
}

static gboolean
open_traces (TlTraceset *traceset, const char *const *paths, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (GMutexLocker) locker = tl_bt_lock ();
  g_autoptr (GError) failure = NULL;
  TlRehearsalLimits limits = { REHEARSAL_SECONDS, TL_REHEARSAL_STALL_SECONDS };

  tl_bt_get_all_plugins ();
  if (!tl_rehearse (rehearse_reading, paths, limits, cancellable, &failure))
    {
      if (g_error_matches (failure, TL_ERROR, TL_ERROR_DAMAGED))
        g_set_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                     "Cannot read %s: libbabeltrace2 crashes on it%s. " ADVICE, paths[0],
                     paths[1] != NULL ? ", or on a trace opened with it" : "");
      else
        g_propagate_prefixed_error (error, g_steal_pointer (&failure),
                                    "Cannot read %s: ", paths[0]);
      return FALSE;
    }

  for (const char *const *path = paths; *path != NULL; path++)
    add_sources (traceset, *path);
  return read_paths (traceset, paths, FALSE, cancellable, error);
}

const TlReader tl_babeltrace_reader = { "babeltrace", recognizes, .open_together = open_traces };
