#include "widgets/notice.h"

#include "widgets/widgets.h"

/* A window reserves the height that a wrapped label has at its narrowest. */
#define MAX_LINES 4
#define ICON_MARGIN 4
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
  GtkInfoBar *bar = GTK_INFO_BAR (self);

  self->label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "lines", MAX_LINES, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0,
                              "selectable", TRUE, "can-focus", FALSE, "visible", TRUE, NULL);
  tl_label_forbid_hyphens (GTK_WIDGET (self->label));
  self->button = gtk_info_bar_add_button (bar, "", GTK_RESPONSE_ACCEPT);
  self->icon = g_object_new (GTK_TYPE_IMAGE, "margin-start", ICON_MARGIN, "visible", TRUE, NULL);
  gtk_style_context_add_class (gtk_widget_get_style_context (GTK_WIDGET (self->icon)),
                               "notice-icon");
  gtk_container_add (GTK_CONTAINER (gtk_info_bar_get_content_area (bar)), GTK_WIDGET (self->icon));
  gtk_box_pack_start (GTK_BOX (gtk_info_bar_get_content_area (bar)), GTK_WIDGET (self->label), TRUE,
                      TRUE, 0);
}

TlNotice *
tl_notice_new (void)
{
  return g_object_new (TL_TYPE_NOTICE, "show-close-button", TRUE, "no-show-all", TRUE, NULL);
}

void
tl_notice_set_text (TlNotice *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (self->label, valid);
}

void
tl_notice_show (TlNotice *self, GtkMessageType type, const char *text)
{
  const char *icon = type == GTK_MESSAGE_ERROR     ? "dialog-error-symbolic"
                     : type == GTK_MESSAGE_WARNING ? "dialog-warning-symbolic"
                                                   : "dialog-information-symbolic";

  gtk_image_set_from_icon_name (self->icon, icon, GTK_ICON_SIZE_BUTTON);
  tl_notice_set_text (self, text);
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
