#include "views/calls/base-chooser.h"

#include "views/base/dialog.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "tl-base-chooser"
#define DIALOG_WIDTH 460

typedef struct
{
  GtkWidget *button;
  TlModel *model;
  TlRange range;
  char *title;
} Choice;

typedef struct
{
  TlView *view;
  TlBaseChosenFunc chosen;
  GtkContainer *list;
  GArray *choices;
} Chooser;

static void
clear_choice (gpointer data)
{
  Choice *choice = data;

  g_clear_object (&choice->model);
  g_free (choice->title);
}

static void
free_chooser (gpointer data)
{
  Chooser *self = data;

  g_array_unref (self->choices);
  g_free (self);
}

/* Takes @title over. The last to be added starts chosen. */
static void
add_choice (Chooser *self, TlModel *model, TlRange range, char *title)
{
  GtkWidget *group = self->choices->len ? g_array_index (self->choices, Choice, 0).button : NULL;
  Choice choice = { gtk_radio_button_new_with_label_from_widget (GTK_RADIO_BUTTON (group), title),
                    model ? g_object_ref (model) : NULL, range, title };

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (choice.button), TRUE);
  gtk_container_add (self->list, choice.button);
  g_array_append_val (self->choices, choice);
}

static void
add_selection (Chooser *self, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);
  TlRange range;

  if (!tl_axis_get_selected_range (axis, &range))
    return;

  g_autofree char *length = tl_duration_format (tl_range_length (range));
  g_autofree char *start = tl_axis_format_time (axis, range.begin);

  add_choice (
      self, tl_document_get_model (document), range,
      g_strdup_printf (_ ("%s of %s, from %s"), length, tl_document_get_title (document), start));
}

static void
add_choices (Chooser *self)
{
  TlDocument *own = tl_view_get_document (self->view);

  add_choice (self, NULL, TL_RANGE_ALL, g_strdup (_ ("Nothing")));
  add_selection (self, own);
  for (const GList *item = tl_document_list (); item != NULL; item = item->next)
    if (item->data != own)
      {
        add_selection (self, item->data);
        add_choice (self, tl_document_get_model (item->data), TL_RANGE_ALL,
                    g_strdup (tl_document_get_title (item->data)));
      }
}

static void
on_response (GtkWidget *dialog, int response, Chooser *self)
{
  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < self->choices->len; i++)
    {
      const Choice *choice = &g_array_index (self->choices, Choice, i);

      if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (choice->button)))
        self->chosen (self->view, choice->model, choice->range, choice->title);
    }
  gtk_widget_destroy (dialog);
}

void
tl_choose_base (TlView *view, TlBaseChosenFunc chosen)
{
  GtkWidget *dialog =
      tl_view_dialog_new (view, _ ("Compare With"), _ ("C_ompare"), DIALOG_WIDTH, -1);
  Chooser *self = g_new (Chooser, 1);

  *self = (Chooser){ view, chosen, .choices = g_array_new (FALSE, FALSE, sizeof (Choice)) };
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))),
                     tl_layout_load (TL_LAYOUT ("base-chooser"), "choices", &self->list, NULL));
  g_array_set_clear_func (self->choices, clear_choice);
  g_object_set_data_full (G_OBJECT (dialog), CHOOSER_KEY, self, free_chooser);

  add_choices (self);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), self);
  gtk_widget_show_all (dialog);
}
