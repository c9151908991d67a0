#include "app/page/status-line.h"

#include "app/page/legend-strip.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define REMARK_SECONDS 5

struct _TlStatusLine
{
  GtkBox parent_instance;

  TlDocument *document;
  GtkWidget *t1;
  GtkWidget *t2;
  GtkWidget *delta;
  GtkWidget *remark;
  TlLegendStrip *legend;
  GtkWidget *activity;
  GtkWidget *progress;
  GtkWidget *cancel;
  guint remark_source;
};

G_DEFINE_FINAL_TYPE (TlStatusLine, tl_status_line, GTK_TYPE_BOX)

static void
tl_status_line_dispose (GObject *object)
{
  g_clear_handle_id (&TL_STATUS_LINE (object)->remark_source, g_source_remove);
  G_OBJECT_CLASS (tl_status_line_parent_class)->dispose (object);
}

static void
tl_status_line_class_init (TlStatusLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_status_line_dispose;

  g_type_ensure (TL_TYPE_LEGEND_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("status-line"));
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, t1);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, t2);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, delta);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, remark);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, legend);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, activity);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, progress);
  gtk_widget_class_bind_template_child (widget_class, TlStatusLine, cancel);
}

static void
tl_status_line_init (TlStatusLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
take_readout (GtkWidget *readout, char *text)
{
  gtk_label_set_text (GTK_LABEL (readout), text ? text : "");
  gtk_widget_set_visible (gtk_widget_get_parent (readout), text != NULL);
  g_free (text);
}

static void
update_selection (TlStatusLine *self)
{
  TlAxis *axis = tl_document_get_axis (self->document);
  TlTime t1 = tl_axis_get_t1 (axis);
  TlRange range;
  gboolean is_range = tl_axis_get_selected_range (axis, &range);

  take_readout (self->t1, t1 != TL_TIME_NONE ? tl_axis_format_time (axis, t1) : NULL);
  take_readout (self->t2, is_range ? tl_axis_format_time (axis, tl_axis_get_t2 (axis)) : NULL);
  take_readout (self->delta, is_range ? tl_duration_format_exact (tl_range_length (range)) : NULL);
}

static void
update_progress (TlStatusLine *self)
{
  TlModel *model = tl_document_get_model (self->document);
  gboolean is_loading = tl_document_is_loading (self->document);
  gboolean is_live = is_loading && tl_traceset_is_growing (tl_model_get_traceset (model));
  double progress = tl_model_get_progress (model);
  g_autofree char *reading = g_strdup_printf (_ ("Reading events: %.0f%%"), progress * 100);

  gtk_label_set_text (GTK_LABEL (self->activity), is_live ? _ ("Live") : reading);
  gtk_widget_set_visible (self->activity, is_loading);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress), progress);
  gtk_widget_set_visible (self->progress, is_loading && !is_live);
  gtk_button_set_label (GTK_BUTTON (self->cancel), is_live ? _ ("Disconnect") : _ ("Cancel"));
  gtk_widget_set_visible (self->cancel, is_loading);
}

static void
clear_remark (gpointer data)
{
  TlStatusLine *self = data;

  g_clear_handle_id (&self->remark_source, g_source_remove);
  gtk_label_set_text (GTK_LABEL (self->remark), "");
  gtk_widget_show (GTK_WIDGET (self->legend));
}

static void
on_message (TlStatusLine *self, const char *text, GtkMessageType type)
{
  if (type != GTK_MESSAGE_INFO)
    return;

  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (GTK_LABEL (self->remark), valid);
  gtk_widget_hide (GTK_WIDGET (self->legend));
  g_clear_handle_id (&self->remark_source, g_source_remove);
  self->remark_source = g_timeout_add_once (REMARK_SECONDS * 1000, clear_remark, self);
}

void
tl_status_line_set_document (TlStatusLine *self, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);

  self->document = document;
  tl_connect_swapped (axis, "selection-changed", update_selection, self);
  tl_connect_swapped (axis, "style-changed", update_selection, self);
  tl_connect_swapped (document, "loaded", update_selection, self);
  tl_connect_swapped (document, "grown", update_progress, self);
  tl_connect_swapped (document, "message", on_message, self);
  /* A remark such as "No thread is selected" must not outlast its cause. */
  tl_connect_swapped (document, "thread-selected", clear_remark, self);
  update_selection (self);
  update_progress (self);
}

void
tl_status_line_set_view (TlStatusLine *self, TlView *view)
{
  tl_legend_strip_set_view (self->legend, view);
}
