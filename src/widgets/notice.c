#include "widgets/notice.h"

#include "widgets/layout.h"

#define SUCCESS_CLASS "success"

struct _TlNotice
{
  GtkInfoBar parent_instance;
  GtkImage *icon;
  GtkLabel *label;
  GtkWidget *button;
};

G_DEFINE_FINAL_TYPE (TlNotice, tl_notice, GTK_TYPE_INFO_BAR)

static void
tl_notice_response (GtkInfoBar *bar, int response)
{
  tl_notice_hide (TL_NOTICE (bar));
}

static void
tl_notice_class_init (TlNoticeClass *klass)
{
  GTK_INFO_BAR_CLASS (klass)->response = tl_notice_response;
}

static void
tl_notice_init (TlNotice *self)
{
  gtk_widget_set_no_show_all (GTK_WIDGET (self), TRUE);
}

TlNotice *
tl_notice_new (void)
{
  return g_object_new (TL_TYPE_NOTICE, NULL);
}

/* Most notices are never shown, so the content is made on first use. */
static void
ensure_content (TlNotice *self)
{
  GtkInfoBar *bar = GTK_INFO_BAR (self);

  if (self->label != NULL)
    return;

  gtk_container_add (
      GTK_CONTAINER (gtk_info_bar_get_content_area (bar)),
      tl_layout_load (TL_LAYOUT ("notice"), "icon", &self->icon, "label", &self->label, NULL));
  self->button = gtk_info_bar_add_button (bar, "", GTK_RESPONSE_ACCEPT);
  gtk_info_bar_set_show_close_button (bar, TRUE);
}

void
tl_notice_set_text (TlNotice *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  ensure_content (self);
  gtk_label_set_text (self->label, valid);
}

void
tl_notice_show (TlNotice *self, GtkMessageType type, const char *text)
{
  const char *icon = type == GTK_MESSAGE_ERROR     ? "dialog-error-symbolic"
                     : type == GTK_MESSAGE_WARNING ? "dialog-warning-symbolic"
                                                   : "dialog-information-symbolic";

  tl_notice_set_text (self, text);
  gtk_image_set_from_icon_name (self->icon, icon, GTK_ICON_SIZE_BUTTON);
  gtk_info_bar_set_message_type (GTK_INFO_BAR (self), type);
  gtk_style_context_remove_class (gtk_widget_get_style_context (GTK_WIDGET (self)), SUCCESS_CLASS);
  gtk_widget_hide (self->button);
  gtk_widget_show (GTK_WIDGET (self));
}

void
tl_notice_show_success (TlNotice *self, const char *text)
{
  tl_notice_show (self, GTK_MESSAGE_INFO, text);
  gtk_image_set_from_icon_name (self->icon, "object-select-symbolic", GTK_ICON_SIZE_BUTTON);
  gtk_style_context_add_class (gtk_widget_get_style_context (GTK_WIDGET (self)), SUCCESS_CLASS);
}

void
tl_notice_offer (TlNotice *self, const char *label, const char *action, GVariant *target)
{
  GtkActionable *actionable = GTK_ACTIONABLE (self->button);

  gtk_button_set_label (GTK_BUTTON (self->button), label);
  gtk_actionable_set_action_name (actionable, NULL);
  gtk_actionable_set_action_target_value (actionable, target);
  gtk_actionable_set_action_name (actionable, action);
  gtk_widget_show (self->button);
}

void
tl_notice_hide (TlNotice *self)
{
  gtk_widget_hide (GTK_WIDGET (self));
}
