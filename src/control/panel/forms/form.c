#include "control/panel/forms/form.h"

#include "control/panel/forms/editor.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* Of the parent window's height; beyond that the form scrolls. */
#define MAX_HEIGHT_SHARE 0.72

typedef struct
{
  const TlFormInput *input;
  GtkWidget *label; /* NULL if the editor speaks for itself. */
  TlEditor *editor;
  gboolean was_shown;
} Row;

struct _TlFormDialog
{
  GtkDialog parent_instance;
  const TlForm *form;
  TlParams *context, *initial, *answers;
  TlNode *subject;
  GArray *rows;
  GtkWidget *scroller, *introduction, *expander;
  GtkWidget *problem_bar, *problem, *activity_bar, *activity;
  GtkWidget *last_focus; /* While it waits, when nothing in the form can have the focus. */
  GtkGrid *basics, *advanced;
  char *failure; /* Of the answers that were accepted last. */
  gboolean is_updating, is_waiting;

  TlAnswersFunc accepted;
  gpointer data;
  GDestroyNotify destroy;
};

G_DEFINE_FINAL_TYPE (TlFormDialog, tl_form_dialog, GTK_TYPE_DIALOG)

static void
tl_form_dialog_finalize (GObject *object)
{
  TlFormDialog *self = TL_FORM_DIALOG (object);

  g_free (self->failure);
  g_hash_table_unref (self->context);
  g_hash_table_unref (self->initial);
  g_hash_table_unref (self->answers);
  tl_node_free (self->subject);
  g_array_unref (self->rows);
  G_OBJECT_CLASS (tl_form_dialog_parent_class)->finalize (object);
}

static void
tl_form_dialog_destroy (GtkWidget *widget)
{
  TlFormDialog *self = TL_FORM_DIALOG (widget);

  /* Editors change as they are taken apart. */
  self->is_updating = TRUE;
  if (self->destroy != NULL)
    self->destroy (self->data);
  self->destroy = NULL;
  g_clear_weak_pointer (&self->last_focus);
  GTK_WIDGET_CLASS (tl_form_dialog_parent_class)->destroy (widget);
}

static void
tl_form_dialog_response (GtkDialog *dialog, int response)
{
  TlFormDialog *self = TL_FORM_DIALOG (dialog);

  if (response == GTK_RESPONSE_ACCEPT)
    self->accepted (self->answers, self->data);
  if (response != GTK_RESPONSE_ACCEPT || !self->is_waiting)
    gtk_widget_destroy (GTK_WIDGET (self));
}

static void
tl_form_dialog_class_init (TlFormDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_form_dialog_finalize;
  widget_class->destroy = tl_form_dialog_destroy;
  GTK_DIALOG_CLASS (klass)->response = tl_form_dialog_response;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("form"));
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, scroller);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, introduction);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, basics);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, expander);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, advanced);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, activity_bar);
  gtk_widget_class_bind_template_child (widget_class, TlFormDialog, activity);
}

static void
tl_form_dialog_init (TlFormDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tl_label_forbid_hyphens (self->problem);
  self->initial = tl_params_new (NULL);
  self->answers = tl_params_new (NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
}

/* Returns: whether the row is shown. */
static gboolean
update_row (TlFormDialog *self, Row *row, TlParams *values)
{
  const TlFormInput *input = row->input;
  gboolean shown = tl_params_match (values, input->when);

  gtk_widget_set_visible (GTK_WIDGET (row->editor), shown);
  if (row->label != NULL)
    gtk_widget_set_visible (row->label, shown);
  if (!shown)
    return FALSE;

  const char *initial = tl_params_get (self->initial, input->key) ?: input->initial;

  tl_editor_adapt (row->editor, values, self->subject);
  if (!row->was_shown && initial != NULL)
    tl_editor_set_answer (row->editor, initial);
  row->was_shown = TRUE;

  g_autofree char *answer = tl_editor_dup_answer (row->editor);

  tl_params_set (values, input->key, answer);
  tl_params_set (self->answers, input->key, answer);
  return TRUE;
}

static void
update_subtitle (TlFormDialog *self, TlParams *values)
{
  const char *host = tl_params_get (values, "all_hosts") ?: tl_params_get (values, "host");
  const char *session =
      tl_params_get (values, "all_sessions") ?: tl_params_get (self->context, "session");
  const char *events = tl_params_is (self->context, "node", "source")
                           ? tl_params_get (self->context, "names")
                           : NULL;
  g_autofree char *names = g_strjoin (" · ", host ?: "", session ?: events, NULL);
  g_autofree char *text = g_utf8_make_valid (host != NULL ? names : "", -1);

  gtk_header_bar_set_subtitle (GTK_HEADER_BAR (gtk_dialog_get_header_bar (GTK_DIALOG (self))),
                               *text != '\0' ? text : NULL);
}

static void
update (TlFormDialog *self)
{
  if (self->is_updating)
    return;

  g_autoptr (TlParams) values = tl_params_copy (self->context);
  gboolean complete = TRUE, has_advanced = FALSE;
  const char *problem = NULL;

  self->is_updating = TRUE;
  g_hash_table_remove_all (self->answers);

  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = &g_array_index (self->rows, Row, i);

      if (!update_row (self, row, values))
        continue;

      problem = tl_editor_check (row->editor) ?: problem;
      has_advanced |= (row->input->flags & TL_FORM_ADVANCED) != 0;
      if (row->input->flags & TL_FORM_REQUIRED)
        complete &= tl_params_has (self->answers, row->input->key);
    }

  if (problem == NULL && self->form->check != NULL)
    problem = self->form->check (values, self->subject);

  const char *message = problem != NULL && *problem != '\0' ? problem : self->failure;

  update_subtitle (self, values);
  gtk_label_set_text (GTK_LABEL (self->problem), message);
  gtk_widget_set_visible (self->problem_bar, message != NULL);
  gtk_widget_set_visible (self->activity_bar, self->is_waiting);
  gtk_widget_set_sensitive (self->scroller, !self->is_waiting);
  gtk_widget_set_visible (self->expander, has_advanced);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT,
                                     complete && problem == NULL && !self->is_waiting);
  self->is_updating = FALSE;
}

static void
add_row (TlFormDialog *self, const TlFormInput *input, GtkGrid *grid, GtkSizeGroup *labels)
{
  Row row = { input, NULL, tl_editor_new (input) };
  gboolean is_wide = input->type == TL_FORM_RADIO || input->type == TL_FORM_LIST;
  int top = self->rows->len;

  if (!is_wide && input->type != TL_FORM_CHECK)
    {
      row.label = g_object_new (GTK_TYPE_LABEL, "label", _ (input->label), "use-underline", TRUE,
                                "mnemonic-widget", row.editor, "xalign", 1.0, NULL);
      tl_widget_add_class (row.label, GTK_STYLE_CLASS_DIM_LABEL);
      gtk_size_group_add_widget (labels, row.label);
      gtk_grid_attach (grid, row.label, 0, top, 1, 1);
    }

  gtk_grid_attach (grid, GTK_WIDGET (row.editor), is_wide ? 0 : 1, top, is_wide ? 2 : 1, 1);
  g_signal_connect_swapped (row.editor, "changed", G_CALLBACK (update), self);
  g_array_append_val (self->rows, row);
}

static gboolean
fill_placeholder (const GMatchInfo *match, GString *text, gpointer context)
{
  g_autofree char *key = g_match_info_fetch (match, 1);
  g_autofree char *value =
      g_utf8_make_valid (tl_params_get (context, key && *key ? key : "names") ?: "", -1);

  g_string_append (text, value);
  return FALSE;
}

static void
fill_body (TlFormDialog *self)
{
  g_autoptr (GtkSizeGroup) labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  if (self->form->introduction != NULL)
    {
      g_autoptr (GRegex) placeholders = g_regex_new ("%s|\\{(\\w+)\\}", 0, 0, NULL);
      g_autofree char *text = g_regex_replace_eval (placeholders, _ (self->form->introduction), -1,
                                                    0, 0, fill_placeholder, self->context, NULL);

      g_object_set (self->introduction, "label", text, "visible", *text != '\0', NULL);
    }

  for (const TlFormInput *input = self->form->inputs; input != NULL && input->key != NULL; input++)
    add_row (self, input, input->flags & TL_FORM_ADVANCED ? self->advanced : self->basics, labels);

  gtk_expander_set_expanded (GTK_EXPANDER (self->expander),
                             tl_params_has (self->context, "unfolded"));
  gtk_widget_set_visible (GTK_WIDGET (self->basics), self->rows->len > 0);
}

static void
add_buttons (TlFormDialog *self)
{
  GtkDialog *dialog = GTK_DIALOG (self);

  gtk_dialog_add_button (dialog, _ ("_Cancel"), GTK_RESPONSE_CANCEL);

  GtkWidget *accept = gtk_dialog_add_button (dialog, _ (self->form->accept), GTK_RESPONSE_ACCEPT);

  if (self->form->destructive)
    tl_widget_add_class (accept, GTK_STYLE_CLASS_DESTRUCTIVE_ACTION);
  else
    gtk_dialog_set_default_response (dialog, GTK_RESPONSE_ACCEPT);
}

static gboolean
has_anything_to_say (const TlFormQuestion *question)
{
  if (!tl_params_match (question->context, question->form->when))
    return FALSE;

  for (const TlFormInput *input = question->form->inputs; input != NULL && input->key != NULL;
       input++)
    if (tl_params_match (question->context, input->when))
      return TRUE;

  return question->form->inputs == NULL || question->form->destructive;
}

static void
focus_first_row (TlFormDialog *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (g_array_index (self->rows, Row, i).was_shown)
      {
        gtk_widget_grab_focus (GTK_WIDGET (g_array_index (self->rows, Row, i).editor));
        return;
      }
}

TlFormDialog *
tl_form_ask (GtkWidget *parent, const TlFormQuestion *question, TlAnswersFunc accepted,
             gpointer data, GDestroyNotify destroy)
{
  GtkWidget *window = gtk_widget_get_toplevel (parent);
  TlFormDialog *self = g_object_new (TL_TYPE_FORM_DIALOG, "title", _ (question->form->title),
                                     "transient-for", window, "use-header-bar", TRUE, NULL);

  self->form = question->form;
  self->context = tl_params_copy (question->context);
  self->subject = tl_node_copy (question->subject, NULL);
  self->accepted = accepted;
  self->data = data;
  self->destroy = destroy;
  if (question->initial != NULL)
    tl_params_merge (self->initial, question->initial);

  gtk_scrolled_window_set_max_content_height (GTK_SCROLLED_WINDOW (self->scroller),
                                              gtk_widget_get_allocated_height (window) *
                                                  MAX_HEIGHT_SHARE);
  fill_body (self);
  add_buttons (self);
  update (self);

  if (!has_anything_to_say (question))
    {
      gtk_dialog_response (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT);
      return NULL;
    }

  focus_first_row (self);
  gtk_widget_show (GTK_WIDGET (self));
  return self;
}

void
tl_form_dialog_wait (TlFormDialog *self, const char *activity)
{
  g_clear_pointer (&self->failure, g_free);
  gtk_label_set_text (GTK_LABEL (self->activity), activity);
  g_set_weak_pointer (&self->last_focus, gtk_window_get_focus (GTK_WINDOW (self)));
  self->is_waiting = TRUE;
  update (self);
}

void
tl_form_dialog_finish (TlFormDialog *self, const char *failure)
{
  if (failure == NULL)
    {
      gtk_widget_destroy (GTK_WIDGET (self));
      return;
    }

  self->failure = g_utf8_make_valid (failure, -1);
  self->is_waiting = FALSE;
  update (self);
  if (self->last_focus != NULL && gtk_widget_is_ancestor (self->last_focus, self->scroller))
    gtk_widget_grab_focus (self->last_focus);
  else
    focus_first_row (self);
}
