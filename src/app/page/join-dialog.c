#include "app/page/join-dialog.h"

#include "app/dialogs/open-dialog.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define PATH_KEY "tl-path"
#define OFFSET_KEY "tl-offset"

struct _TlJoinDialog
{
  GtkDialog parent_instance;

  TlTracePage *page;
  GtkWidget *rows;
  GtkWidget *mistake;
};

G_DEFINE_FINAL_TYPE (TlJoinDialog, tl_join_dialog, GTK_TYPE_DIALOG)

static gboolean
parse_offset (const char *text, TlTime *offset, GError **error)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  gboolean is_negative = stripped[0] == '-';

  *offset = 0;
  if (stripped[0] == '\0')
    return TRUE;
  if (!tl_duration_parse (stripped + (is_negative || stripped[0] == '+'), offset, error))
    return FALSE;

  *offset = is_negative ? -*offset : *offset;
  return TRUE;
}

/* Returns: (nullable): NULL after showing a mistake. */
static TlSource *
read_source (TlJoinDialog *self)
{
  g_autoptr (GList) rows = gtk_container_get_children (GTK_CONTAINER (self->rows));
  g_autoptr (TlSource) source = tl_source_new (NULL);

  for (GList *row = rows; row != NULL; row = row->next)
    {
      GtkWidget *entry = g_object_get_data (row->data, OFFSET_KEY);
      g_autoptr (GError) error = NULL;
      TlTime offset;

      if (!parse_offset (gtk_entry_get_text (GTK_ENTRY (entry)), &offset, &error))
        {
          g_object_set (self->mistake, "label", error->message, "visible", TRUE, NULL);
          gtk_widget_grab_focus (entry);
          return NULL;
        }
      tl_source_add (source, g_object_get_data (row->data, PATH_KEY), offset);
    }

  if (rows != NULL)
    return g_steal_pointer (&source);
  g_object_set (self->mistake, "label", _ ("Add at least one trace."), "visible", TRUE, NULL);
  return NULL;
}

static void
tl_join_dialog_response (GtkDialog *dialog, int response)
{
  TlJoinDialog *self = TL_JOIN_DIALOG (dialog);

  if (response == GTK_RESPONSE_APPLY)
    {
      g_autoptr (TlSource) source = read_source (self);

      if (source == NULL)
        return;
      if (!tl_source_equal (source, tl_trace_page_get_source (self->page)))
        tl_trace_page_open (self->page, source);
    }
  gtk_widget_destroy (GTK_WIDGET (self));
}

static void
add_row (TlJoinDialog *self, const char *path, TlTime offset)
{
  g_autoptr (TlSource) source = tl_source_new ((const char *[]){ path, NULL });
  g_autofree char *location = tl_source_dup_location (source);
  g_autofree char *title = tl_source_dup_title (source);
  g_autofree char *entry_name = g_strdup_printf (_ ("Time Offset of %s"), title);
  g_autofree char *remove_name = g_strdup_printf (_ ("Remove %s"), title);
  g_autofree char *text = offset != 0 ? tl_duration_format_exact (offset) : g_strdup ("");
  GtkWidget *label, *entry, *remove;
  GtkWidget *row = tl_layout_load (TL_LAYOUT ("join-row"), "label", &label, "entry", &entry,
                                   "remove", &remove, NULL);

  g_object_set (label, "label", location, "tooltip-text", location, NULL);
  gtk_entry_set_text (GTK_ENTRY (entry), text);
  tl_widget_describe (remove, remove_name);
  tl_widget_describe (entry, entry_name);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (gtk_widget_destroy), row);
  g_object_set_data_full (G_OBJECT (row), PATH_KEY, g_strdup (path), g_free);
  g_object_set_data (G_OBJECT (row), OFFSET_KEY, entry);
  gtk_container_add (GTK_CONTAINER (self->rows), row);
}

static void
add_paths (GtkWindow *dialog, const char *const *paths)
{
  for (; *paths != NULL; paths++)
    add_row (TL_JOIN_DIALOG (dialog), *paths, 0);
}

static void
ask_for_folder (GtkWindow *dialog)
{
  tl_open_dialog_show (dialog, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, add_paths);
}

static void
ask_for_file (GtkWindow *dialog)
{
  tl_open_dialog_show (dialog, GTK_FILE_CHOOSER_ACTION_OPEN, add_paths);
}

static void
tl_join_dialog_class_init (TlJoinDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  GTK_DIALOG_CLASS (klass)->response = tl_join_dialog_response;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("join-dialog"));
  gtk_widget_class_bind_template_child (widget_class, TlJoinDialog, rows);
  gtk_widget_class_bind_template_child (widget_class, TlJoinDialog, mistake);
  gtk_widget_class_bind_template_callback (widget_class, ask_for_folder);
  gtk_widget_class_bind_template_callback (widget_class, ask_for_file);
}

static void
tl_join_dialog_init (TlJoinDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_join_dialog_new (TlTracePage *page)
{
  const TlSource *source = tl_trace_page_get_source (page);
  TlJoinDialog *self = g_object_new (TL_TYPE_JOIN_DIALOG, "use-header-bar", TRUE, "transient-for",
                                     gtk_widget_get_toplevel (GTK_WIDGET (page)), NULL);

  self->page = page;
  tl_connect_swapped (page, "destroy", gtk_widget_destroy, self);
  for (guint i = 0; i < source->paths->len; i++)
    add_row (self, source->paths->pdata[i], g_array_index (source->offsets, TlTime, i));
  return GTK_WIDGET (self);
}
