#include "app/message-bar.h"

#include "views/widgets.h"

#define MAX_LINES 3

struct _TlMessageBar
{
  GtkInfoBar parent_instance;

  GtkWidget *label;
  GtkWidget *button;
};

G_DEFINE_FINAL_TYPE (TlMessageBar, tl_message_bar, GTK_TYPE_INFO_BAR)

static void
tl_message_bar_response (GtkInfoBar *bar, int response)
{
  gtk_widget_hide (GTK_WIDGET (bar));
}

static void
tl_message_bar_class_init (TlMessageBarClass *klass)
{
  GTK_INFO_BAR_CLASS (klass)->response = tl_message_bar_response;
}

static void
tl_message_bar_init (TlMessageBar *self)
{
  GtkWidget *content = gtk_info_bar_get_content_area (GTK_INFO_BAR (self));

  self->label = tl_label_new (NULL, NULL);
  g_object_set (self->label, "visible", TRUE, "selectable", TRUE, "can-focus", FALSE, "wrap", TRUE,
                "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MAX_LINES, "ellipsize",
                PANGO_ELLIPSIZE_END, NULL);
  self->button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_pack_start (GTK_BOX (content), self->label, TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (content), self->button, FALSE, FALSE, 0);
}

GtkWidget *
tl_message_bar_new (void)
{
  return g_object_new (TL_TYPE_MESSAGE_BAR, "show-close-button", TRUE, "no-show-all", TRUE, NULL);
}

void
tl_message_bar_show (TlMessageBar *self, GtkMessageType type, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (GTK_LABEL (self->label), valid);
  gtk_info_bar_set_message_type (GTK_INFO_BAR (self), type);
  gtk_widget_hide (self->button);
  gtk_widget_show (GTK_WIDGET (self));
}

void
tl_message_bar_offer (TlMessageBar *self, const char *label, const char *action)
{
  g_object_set (self->button, "label", label, "action-name", action, "visible", TRUE, NULL);
}
