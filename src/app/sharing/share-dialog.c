#include "app/sharing/share-dialog.h"

#include "app/sharing/shared-view.h"
#include "export/share.h"
#include "readers/archive/share-file.h"
#include "state/analyses/calls/tracker/tracker.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/timelines/catalog.h"
#include "state/notes/notes-file.h"
#include "widgets/file-dialog.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* The thread that saves uses the first four members, which do not change meanwhile. */
struct _TlShareDialog
{
  GtkDialog parent_instance;

  TlDocument *document;
  TlRange range;
  GKeyFile *notes;
  char *path;

  TlApplication *application;
  GCancellable *cancellable; /* Closing the dialog cancels it. */

  GtkLabel *heading;
  GtkLabel *times;
  GtkLabel *bookmarks;
  GtkWidget *state_title, *state;
  GtkWidget *functions_title, *functions;
  GtkWidget *progress;
  GtkWidget *mistake;
};

G_DEFINE_FINAL_TYPE (TlShareDialog, tl_share_dialog, GTK_TYPE_DIALOG)

static void
save_in_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  TlShareDialog *self = data;
  TlModel *model = tl_document_get_model (self->document);
  GError *error = NULL;
  GStatBuf status;

  if (tl_export_share (model, self->range, self->notes, self->path, cancellable, &error))
    g_task_return_int (task, g_stat (self->path, &status) == 0 ? status.st_size : 0);
  else
    g_task_return_error (task, error);
}

static void
set_saving (TlShareDialog *self, gboolean is_saving)
{
  gtk_widget_set_visible (self->progress, is_saving);
  gtk_widget_hide (self->mistake);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT, !is_saving);
}

static void
on_saved (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlShareDialog) self = data;
  g_autoptr (GError) error = NULL;
  gssize size = g_task_propagate_int (G_TASK (result), &error);

  tl_application_end_work (self->application);
  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  set_saving (self, FALSE);
  if (error != NULL)
    {
      g_object_set (self->mistake, "label", error->message, "visible", TRUE, NULL);
      return;
    }

  g_autofree char *name = g_filename_display_basename (self->path);
  g_autofree char *size_text = g_format_size (size);

  tl_document_inform (self->document, _ ("Saved %s (%s)"), name, size_text);
  gtk_widget_destroy (GTK_WIDGET (self));
}

static void
save (GtkWidget *widget, const char *path)
{
  TlShareDialog *self = TL_SHARE_DIALOG (widget);
  /* The callback holds the dialog, since the task's last reference can go on its thread. */
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_saved, g_object_ref (self));

  g_free (self->path);
  self->path = g_strdup (path);
  set_saving (self, TRUE);
  tl_application_begin_work (self->application);
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, save_in_thread);
}

/* Never the name of the file that is open, which could not be replaced. */
static char *
suggest_name (TlShareDialog *self)
{
  g_autofree char *stem =
      g_strdelimit (g_strdup (tl_document_get_title (self->document)), "/", '-');

  if (!g_str_has_suffix (stem, TL_SHARE_SUFFIX))
    return g_strconcat (stem, TL_SHARE_SUFFIX, NULL);

  *strrchr (stem, '.') = '\0';
  return g_strconcat (stem, "-part" TL_SHARE_SUFFIX, NULL);
}

static void
tl_share_dialog_response (GtkDialog *dialog, int response)
{
  g_autofree char *name = suggest_name (TL_SHARE_DIALOG (dialog));

  if (response == GTK_RESPONSE_ACCEPT)
    tl_choose_file_to_save (GTK_WIDGET (dialog), _ ("Save the File to Share"), name, save);
  else
    gtk_widget_destroy (GTK_WIDGET (dialog));
}

static void
tl_share_dialog_destroy (GtkWidget *widget)
{
  g_cancellable_cancel (TL_SHARE_DIALOG (widget)->cancellable);
  GTK_WIDGET_CLASS (tl_share_dialog_parent_class)->destroy (widget);
}

static void
tl_share_dialog_finalize (GObject *object)
{
  TlShareDialog *self = TL_SHARE_DIALOG (object);

  g_object_unref (self->document);
  g_key_file_unref (self->notes);
  g_free (self->path);
  g_object_unref (self->application);
  g_object_unref (self->cancellable);
  G_OBJECT_CLASS (tl_share_dialog_parent_class)->finalize (object);
}

static void
tl_share_dialog_class_init (TlShareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_share_dialog_finalize;
  widget_class->destroy = tl_share_dialog_destroy;
  GTK_DIALOG_CLASS (klass)->response = tl_share_dialog_response;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("share-dialog"));
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, times);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, bookmarks);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, state_title);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, state);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, functions_title);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, functions);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, TlShareDialog, mistake);
}

static void
tl_share_dialog_init (TlShareDialog *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
choose_range (TlShareDialog *self)
{
  TlAxis *axis = tl_document_get_axis (self->document);
  gboolean is_selection = tl_axis_get_selected_range (axis, &self->range);

  if (!is_selection)
    self->range = tl_axis_get_visible (axis);

  g_autofree char *length = tl_duration_format (tl_range_length (self->range));
  g_autofree char *begin = tl_axis_format_time (axis, self->range.begin);
  g_autofree char *end = tl_axis_format_time (axis, self->range.end);
  g_autofree char *times = g_strdup_printf (_ ("From %s to %s"), begin, end);
  g_autofree char *heading =
      g_strdup_printf (is_selection               ? _ ("The selection: %s")
                       : tl_axis_shows_all (axis) ? _ ("The whole trace: %s")
                                                  : _ ("The visible range: %s"),
                       length);

  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->times, times);
}

static void
describe_content (TlShareDialog *self)
{
  TlModel *model = tl_document_get_model (self->document);
  TlTraceset *traceset = tl_model_get_traceset (model);
  gboolean has_functions =
      tl_traceset_has_calls (traceset) || tl_traceset_has_recorded_stacks (traceset);
  g_autoptr (GKeyFile) notes = tl_notes_file_cut (self->notes, self->range);
  guint n_bookmarks = tl_notes_file_count_bookmarks (notes);
  g_autofree char *bookmarks = g_strdup_printf (
      ngettext ("%u in the range, with its note", "%u in the range, with their notes", n_bookmarks),
      n_bookmarks);

  gtk_label_set_text (self->bookmarks, n_bookmarks > 0 ? bookmarks : _ ("None in the range"));
  gtk_widget_set_visible (self->functions_title, has_functions);
  gtk_widget_set_visible (self->functions, has_functions);
  gtk_widget_set_visible (self->state_title, tl_model_has_cpus (model));
  gtk_widget_set_visible (self->state, tl_model_has_cpus (model));
}

GtkWidget *
tl_share_dialog_new (TlTracePage *page)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (page)));
  TlShareDialog *self =
      g_object_new (TL_TYPE_SHARE_DIALOG, "use-header-bar", TRUE, "transient-for", window, NULL);

  self->application = g_object_ref (TL_APPLICATION (gtk_window_get_application (window)));
  self->document = g_object_ref (tl_trace_page_get_document (page));
  self->notes = tl_shared_view_capture (page);
  choose_range (self);
  describe_content (self);
  tl_connect_swapped (page, "destroy", gtk_widget_destroy, self);
  return GTK_WIDGET (self);
}
