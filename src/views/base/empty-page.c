#include "views/base/empty-page.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

struct _TlEmptyPage
{
  GtkScrolledWindow parent_instance;

  GtkWidget *waiting;
  GtkWidget *verdict;
  GtkWidget *title;
  GtkWidget *explanation;
  GtkWidget *command;
  GtkWidget *command_row;
  GtkActionable *record;
};

G_DEFINE_FINAL_TYPE (TlEmptyPage, tl_empty_page, GTK_TYPE_SCROLLED_WINDOW)

static void
copy_command (TlEmptyPage *self)
{
  tl_widget_copy_text (self->command, gtk_label_get_text (GTK_LABEL (self->command)));
}

static void
tl_empty_page_class_init (TlEmptyPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("empty-page"));
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, waiting);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, title);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, explanation);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, command);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, command_row);
  gtk_widget_class_bind_template_child (widget_class, TlEmptyPage, record);
  gtk_widget_class_bind_template_callback (widget_class, copy_command);
}

static void
tl_empty_page_init (TlEmptyPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_empty_page_new (const char *events, const char *waiting_reason)
{
  TlEmptyPage *self = g_object_new (TL_TYPE_EMPTY_PAGE, NULL);

  if (events != NULL)
    {
      gtk_actionable_set_action_target (self->record, "s", events);
      gtk_actionable_set_action_name (self->record, "win.record-events");
      g_object_bind_property (self->command_row, "visible", self->record, "visible",
                              G_BINDING_SYNC_CREATE);
    }
  tl_empty_page_set_waiting (self, waiting_reason);
  return GTK_WIDGET (self);
}

void
tl_empty_page_set (TlEmptyPage *self, const char *title, const char *explanation,
                   const char *command)
{
  gtk_label_set_text (GTK_LABEL (self->title), title);
  gtk_label_set_text (GTK_LABEL (self->explanation), explanation ? explanation : "");
  gtk_label_set_text (GTK_LABEL (self->command), command ? command : "");
  gtk_widget_set_visible (self->explanation, explanation != NULL);
  gtk_widget_set_visible (self->command_row, command != NULL);
}

void
tl_empty_page_set_waiting (TlEmptyPage *self, const char *reason)
{
  gtk_label_set_text (GTK_LABEL (self->waiting), reason);
  gtk_widget_set_visible (self->waiting, reason != NULL);
  gtk_widget_set_visible (self->verdict, reason == NULL);
}
