#include "views/events/export.h"

#include "core/text/count-format.h"
#include "state/analyses/events/event-filter.h"
#include "state/analyses/events/event-writer.h"
#include "state/model/scan.h"
#include "views/base/query-progress.h"
#include "views/events/field-columns.h"
#include "widgets/file-dialog.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define EXPORTER_KEY "tl-event-exporter"
#define MAX_COPIED_ROWS 100000

/* Counted, since it is both the request and the result. */
typedef struct
{
  TlEventList *list;
  TlRowSpan rows;
  TlFormat format;
  GStrv columns;
  char *path; /* NULL for the clipboard. */

  TlEventWriter *writer;
  guint64 n_written;
  char *text;
} Job;

struct _TlEventExporter
{
  TlView *view;
  TlQuery *copying;
  TlQuery *saving;
  Job *asking; /* While the user chooses its file. */
};

static Job *
create_job (TlEventExporter *self, TlEventList *list, TlRowSpan rows, TlFormat format)
{
  Job *job = g_atomic_rc_box_new0 (Job);

  job->list = tl_event_list_ref (list);
  job->rows = rows;
  job->format = format;
  job->columns = tl_field_columns_dup (tl_view_get_document (self->view));
  return job;
}

static void
clear_job (gpointer data)
{
  Job *job = data;

  tl_event_list_unref (job->list);
  g_strfreev (job->columns);
  g_free (job->path);
  g_free (job->text);
}

static void
release_job (gpointer job)
{
  g_atomic_rc_box_release_full (job, clear_job);
}

static TlHookResult
write_event (const TlEvent *event, gpointer data)
{
  Job *job = data;

  return tl_event_writer_add (job->writer, event) && ++job->n_written < job->rows.count
             ? TL_HOOK_CONTINUE
             : TL_HOOK_STOP;
}

static gpointer
run_job (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Job *job = request;
  g_autoptr (TlOutput) output =
      job->path ? tl_output_new_for_file (job->path, error) : tl_output_new_in_memory ();

  if (output == NULL)
    return NULL;

  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autoptr (TlEventWriter) writer =
      tl_event_writer_new (output, job->format, replay->state, (const char *const *) job->columns);

  TlScan scan = { { TL_TIME_MIN, tl_time_shift (tl_model_get_range (model).end, 1) },
                  cancellable,
                  output };

  job->writer = writer;
  if (job->rows.first > 0)
    tl_replay_seek_ordinal (replay,
                            tl_event_list_get_ordinal (job->list, job->rows.first, cancellable));
  tl_replay_add_filtered_hook (replay, tl_event_list_get_filter (job->list), write_event, job,
                               cancellable);
  if (!tl_scan_run (&scan, replay, error) || !tl_output_close (output, error))
    return NULL;

  job->text = g_strdup (tl_output_get_buffer (output)->str);
  return g_atomic_rc_box_acquire (job);
}

static void
finish_job (TlView *view, gpointer result)
{
  Job *job = result;
  TlDocument *document = tl_view_get_document (view);
  g_autofree char *count = tl_count_format ((gint64) job->n_written);

  if (job->path)
    {
      g_autofree char *name = g_filename_display_basename (job->path);

      tl_document_inform (
          document, ngettext ("Wrote %s event to %s", "Wrote %s events to %s", job->n_written),
          count, name);
    }
  else
    {
      tl_widget_copy_text (GTK_WIDGET (view), job->text);
      tl_document_inform (document,
                          ngettext ("Copied %s event", "Copied %s events", job->n_written), count);
    }
  release_job (job);
}

static const TlQueryFuncs job_funcs = { run_job, finish_job, release_job, release_job };

static void
on_file_chosen (GtkWidget *view, const char *path)
{
  TlEventExporter *self = g_object_get_data (G_OBJECT (view), EXPORTER_KEY);

  if (self->asking == NULL || !tl_document_check_output (tl_view_get_document (self->view), path))
    return;

  self->asking->path = g_strdup (path);
  tl_query_start (self->saving, g_steal_pointer (&self->asking));
  tl_query_show_progress (self->saving, self->view, _ ("Exporting"), FALSE);
}

void
tl_event_exporter_save (TlEventExporter *self, TlEventList *list, TlRowSpan rows, TlFormat format)
{
  if (tl_query_is_running (self->saving))
    {
      tl_document_inform (tl_view_get_document (self->view), "%s",
                          _ ("Another export is still being written"));
      return;
    }

  g_clear_pointer (&self->asking, release_job);
  self->asking = create_job (self, list, rows, format);
  tl_choose_file_to_save (GTK_WIDGET (self->view), _ ("Export Events"),
                          format == TL_FORMAT_CSV ? "events.csv" : "events.txt", on_file_chosen);
}

void
tl_event_exporter_copy (TlEventExporter *self, TlEventList *list, TlRowSpan rows)
{
  if (rows.count <= MAX_COPIED_ROWS)
    tl_query_start (self->copying, create_job (self, list, rows, TL_FORMAT_TEXT));
  else
    tl_document_inform (tl_view_get_document (self->view), "%s",
                        _ ("That is too much for the clipboard. Export the selection instead."));
}

static void
on_view_destroyed (TlEventExporter *self)
{
  g_clear_pointer (&self->asking, release_job);
}

TlEventExporter *
tl_event_exporter_new (TlView *view)
{
  TlEventExporter *self = g_new0 (TlEventExporter, 1);

  self->view = view;
  self->copying = tl_query_new (view, &job_funcs);
  self->saving = tl_query_new (view, &job_funcs);
  g_signal_connect_swapped (view, "destroy", G_CALLBACK (on_view_destroyed), self);
  g_object_set_data_full (G_OBJECT (view), EXPORTER_KEY, self, g_free);
  return self;
}
