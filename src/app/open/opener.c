#include "app/open/opener.h"

#include "control/recording/watched-session.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/symbols.h"

typedef struct
{
  TlSource *source;
  const TlOpenerOptions *options;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  tl_source_unref (request->source);
  g_free (request);
}

void
tl_opened_free (TlOpened *self)
{
  g_object_unref (self->model);
  g_clear_object (&self->notes);
  g_clear_error (&self->notes_error);
  g_free (self);
}

static void
open_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  const TlSource *source = request->source;
  TlOpenOptions options = {
    .reader = request->options->reader,
    .time_offsets = &g_array_index (source->offsets, TlTime, 0),
    .no_cache = request->options->no_cache,
    .open_session = tl_watched_session_open,
  };
  GError *error = NULL;
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *const *) source->paths->pdata, &options, cancellable, &error);

  if (traceset == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  TlOpened *opened = g_new0 (TlOpened, 1);

  opened->model =
      tl_model_new (traceset, request->options->no_cache ? TL_MODEL_NO_CACHE : TL_MODEL_DEFAULT);
  if (request->options->sysroots != NULL)
    tl_symbols_set_search_paths (tl_symbols_get (opened->model),
                                 (const char *const *) request->options->sysroots);
  opened->notes = tl_notes_read (source, traceset, &opened->notes_error);
  g_task_return_pointer (task, opened, (GDestroyNotify) tl_opened_free);
}

void
tl_opener_open_async (TlSource *source, const TlOpenerOptions *options, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Request request = { tl_source_ref (source), options };

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, open_in_thread);
}

TlOpened *
tl_opener_open_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
