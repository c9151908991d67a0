#include "app/dialogs/prompt.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define PROMPT_KEY "tl-prompt"

typedef struct
{
  const TlQuestion *question;
  gpointer data;
  GtkWidget *popover;
  GtkWidget *entry;
  GtkWidget *hint;
} Prompt;

static void
submit (Prompt *self)
{
  g_autoptr (GError) error = NULL;

  if (self->question->accept (gtk_entry_get_text (GTK_ENTRY (self->entry)), self->data, &error))
    {
      gtk_widget_hide (self->popover);
      return;
    }
  gtk_label_set_text (GTK_LABEL (self->hint), error->message);
  tl_widget_add_class (self->entry, GTK_STYLE_CLASS_ERROR);
}

static void
forget_mistake (GtkWidget *entry)
{
  gtk_style_context_remove_class (gtk_widget_get_style_context (entry), GTK_STYLE_CLASS_ERROR);
}

static Prompt *
create_prompt (GtkWidget *anchor, const TlQuestion *question)
{
  Prompt *self = g_new0 (Prompt, 1);
  GtkButton *button;

  self->question = question;
  self->popover = tl_layout_load (TL_LAYOUT ("prompt"), "entry", &self->entry, "button", &button,
                                  "hint", &self->hint, NULL);
  gtk_popover_set_relative_to (GTK_POPOVER (self->popover), anchor);
  tl_widget_set_accessible_name (self->entry, _ (question->name));
  gtk_button_set_label (button, _ (question->verb));

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (submit), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (submit), self);
  g_signal_connect (self->entry, "changed", G_CALLBACK (forget_mistake), NULL);
  tl_connect_swapped (anchor, "destroy", gtk_widget_destroy, self->popover);
  g_object_set_data_full (G_OBJECT (anchor), PROMPT_KEY, self, g_free);
  return self;
}

void
tl_prompt_ask (GtkWidget *anchor, const TlQuestion *question, const char *initial_text,
               const char *hint, gpointer data)
{
  Prompt *self = g_object_get_data (G_OBJECT (anchor), PROMPT_KEY);

  if (self == NULL)
    self = create_prompt (anchor, question);
  self->data = data;
  gtk_entry_set_text (GTK_ENTRY (self->entry), initial_text);
  forget_mistake (self->entry);
  gtk_label_set_text (GTK_LABEL (self->hint), hint);
  gtk_popover_popup (GTK_POPOVER (self->popover));
  gtk_widget_grab_focus (self->entry);
}
