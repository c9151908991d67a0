#include "views/spans/span-dialog.h"

#include "core/base/errors.h"
#include "state/analyses/census/census.h"
#include "state/analyses/spans/definition-file.h"
#include "state/analyses/spans/discovery.h"
#include "views/base/dialog.h"
#include "views/spans/span-preview.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define WIDTH 620
#define HEIGHT 560
#define DATA_KEY "tl-span-dialog"

typedef struct
{
  GtkDialog *dialog;
  TlDocument *document;
  GPtrArray *classes;
  char *saved_kind; /* Of the saved definition that is being edited, or NULL. */
  gboolean is_filling;
  TlRequestRunner runner;

  GtkComboBoxText *from, *to, *key, *label;
  GtkComboBox *within;
  GtkEntry *name;
  GtkLabel *status;
  GtkSpinner *spinner;
  GtkListStore *rows;
  GtkWidget *forget;
} Form;

static GtkEntry *
get_entry (GtkComboBoxText *box)
{
  return GTK_ENTRY (gtk_bin_get_child (GTK_BIN (box)));
}

static char *
get_text (GtkComboBoxText *box)
{
  return (char *) gtk_entry_get_text (get_entry (box));
}

static void
set_text (GtkComboBoxText *box, const char *text)
{
  gtk_entry_set_text (get_entry (box), text ? text : "");
}

static TlSpanDefinition *
read_form (Form *self, GError **error)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_entry_get_text (self->name)));
  TlSpanDefinition values = { name,
                              get_text (self->from),
                              get_text (self->to),
                              get_text (self->key),
                              get_text (self->label),
                              gtk_combo_box_get_active (self->within) };
  g_autoptr (TlSpanDefinition) definition = tl_span_definition_new (&values, error);

  if (definition == NULL ||
      !tl_user_spans_check (tl_document_get_model (self->document), definition, error))
    return NULL;
  return g_steal_pointer (&definition);
}

/* The preview */

static void
show_status (Form *self, const char *text, gboolean is_busy)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (self->status, valid);
  g_object_set (self->spinner, "active", is_busy, "visible", is_busy, NULL);
}

static void
on_previewed (gpointer dialog, gpointer request, gboolean is_cancelled)
{
  g_autoptr (TlSpanPreview) preview = request;
  Form *self = g_object_get_data (dialog, DATA_KEY);

  if (is_cancelled)
    return;

  g_autofree char *text = tl_span_preview_describe (preview);

  show_status (self, text, FALSE);
  for (guint i = 0; i < preview->rows->len; i++)
    {
      char **cells = preview->rows->pdata[i];

      gtk_list_store_insert_with_values (
          self->rows, NULL, -1, TL_PREVIEW_NAME, cells[TL_PREVIEW_NAME], TL_PREVIEW_KEY,
          cells[TL_PREVIEW_KEY], TL_PREVIEW_THREAD, cells[TL_PREVIEW_THREAD], TL_PREVIEW_DURATION,
          cells[TL_PREVIEW_DURATION], -1);
    }
}

static void
update_preview (Form *self)
{
  if (self->is_filling)
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (TlSpanDefinition) definition = read_form (self, &error);
  gboolean has_events = tl_span_find_class (self->classes, get_text (self->from)) != NULL &&
                        tl_span_find_class (self->classes, get_text (self->to)) != NULL;

  gtk_list_store_clear (self->rows);
  gtk_dialog_set_response_sensitive (self->dialog, GTK_RESPONSE_ACCEPT, definition != NULL);
  if (definition == NULL)
    {
      tl_request_runner_cancel (&self->runner);
      show_status (self, has_events ? error->message : _ ("Choose two of the trace’s events."),
                   FALSE);
      return;
    }

  if (gtk_entry_get_text_length (self->name) == 0)
    gtk_entry_set_placeholder_text (self->name, definition->kind);
  show_status (self, _ ("Pairing the events…"), TRUE);
  tl_request_runner_start (
      &self->runner, tl_span_preview_new (tl_document_get_model (self->document), definition));
}

/* The choices */

static void
offer_field (GtkComboBoxText *box, const TlField *field)
{
  if (g_utf8_validate (field->name, -1, NULL))
    gtk_combo_box_text_append_text (box, field->name);
}

/* A key is in both events, and a label in either. */
static void
offer_fields (Form *self, const TlEventClass *begin, const TlEventClass *end)
{
  gtk_combo_box_text_remove_all (self->key);
  gtk_combo_box_text_remove_all (self->label);
  for (int scope = TL_SCOPE_PAYLOAD; scope >= TL_SCOPE_CONTEXT; scope--)
    for (guint i = 0; i < begin->fields->len + end->fields->len; i++)
      {
        gboolean is_of_begin = i < begin->fields->len;
        const TlField *field =
            is_of_begin ? begin->fields->pdata[i] : end->fields->pdata[i - begin->fields->len];
        gboolean is_shared =
            tl_event_class_find_field (is_of_begin ? end : begin, scope, field->name) != NULL;

        if ((int) field->scope != scope)
          continue;
        if (is_of_begin && is_shared)
          offer_field (self->key, field);
        if (is_of_begin || !is_shared)
          offer_field (self->label, field);
      }
}

static void
show_pairing (Form *self, const TlSpanDefinition *definition)
{
  self->is_filling = TRUE;
  set_text (self->key, definition->key);
  set_text (self->label, definition->label);
  gtk_combo_box_set_active (self->within, definition->within);
  self->is_filling = FALSE;
}

static void
on_events_changed (Form *self)
{
  const TlEventClass *begin = tl_span_find_class (self->classes, get_text (self->from));
  const TlEventClass *end = tl_span_find_class (self->classes, get_text (self->to));
  g_autoptr (TlSpanDefinition) suggestion = begin && end ? tl_span_suggest (begin, end) : NULL;

  if (suggestion != NULL)
    {
      self->is_filling = TRUE;
      offer_fields (self, begin, end);
      show_pairing (self, suggestion);
    }
  update_preview (self);
}

/* Returns: (nullable): the class whose name pairs up with that of @begin. */
static const TlEventClass *
find_end (Form *self, const char *begin)
{
  g_auto (GStrv) names = tl_span_event_list_ends (begin);
  const TlEventClass *end = NULL;

  for (char **name = names; *name != NULL && end == NULL; name++)
    end = tl_span_find_class (self->classes, *name);
  return end;
}

static void
on_begin_changed (Form *self)
{
  const TlEventClass *end = find_end (self, get_text (self->from));

  if (end != NULL)
    set_text (self->to, end->name);
  on_events_changed (self);
}

static gboolean
contains_typed_text (GtkEntryCompletion *completion, const char *typed, GtkTreeIter *iter,
                     gpointer data)
{
  g_autofree char *name = NULL;

  gtk_tree_model_get (gtk_entry_completion_get_model (completion), iter, 0, &name, -1);

  g_autofree char *folded = g_utf8_casefold (name, -1);

  return strstr (folded, typed) != NULL;
}

static void
complete_names (GtkComboBoxText *box)
{
  g_autoptr (GtkEntryCompletion) completion = gtk_entry_completion_new ();

  gtk_entry_completion_set_model (completion, gtk_combo_box_get_model (GTK_COMBO_BOX (box)));
  gtk_entry_completion_set_text_column (completion, 0);
  gtk_entry_completion_set_match_func (completion, contains_typed_text, NULL, NULL);
  gtk_entry_set_completion (get_entry (box), completion);
}

/* The events of user space come first. */
static int
compare_classes (gconstpointer first, gconstpointer second)
{
  const TlEventClass *a = *(gpointer *) first, *b = *(gpointer *) second;
  int order = (strchr (b->name, ':') != NULL) - (strchr (a->name, ':') != NULL);

  return order != 0 ? order : strcmp (a->name, b->name);
}

static void
offer_events (Form *self)
{
  const char *previous = "";

  g_ptr_array_sort (self->classes, compare_classes);
  for (guint i = 0; i < self->classes->len; i++)
    {
      const TlEventClass *klass = self->classes->pdata[i];

      if (g_str_equal (klass->name, previous) || !g_utf8_validate (klass->name, -1, NULL) ||
          tl_census_count_class (tl_document_get_model (self->document), klass) == 0)
        continue;
      gtk_combo_box_text_append_text (self->from, klass->name);
      gtk_combo_box_text_append_text (self->to, klass->name);
      previous = klass->name;
    }
  complete_names (self->from);
  complete_names (self->to);
}

/* Saving */

static gboolean
is_saved (const char *kind)
{
  g_autoptr (GPtrArray) saved = tl_span_file_read (NULL, NULL);

  for (guint i = 0; saved != NULL && i < saved->len; i++)
    if (g_str_equal (((const TlSpanDefinition *) saved->pdata[i])->kind, kind))
      return TRUE;
  return FALSE;
}

static gboolean
save (Form *self, GError **error)
{
  g_autoptr (TlSpanDefinition) definition = read_form (self, error);

  if (definition == NULL)
    return FALSE;
  if (g_strcmp0 (definition->kind, self->saved_kind) == 0)
    return tl_span_file_save (definition, error);
  if (is_saved (definition->kind))
    return tl_fail (error, TL_ERROR_USAGE,
                    _ ("A saved span is already called “%s”. Choose another name."),
                    definition->kind);
  return tl_span_file_save (definition, error) &&
         (self->saved_kind == NULL || tl_span_file_remove (self->saved_kind, error));
}

static void
on_response (Form *self, int response)
{
  gboolean changes_file = response == GTK_RESPONSE_ACCEPT || response == GTK_RESPONSE_REJECT;
  g_autoptr (TlDocument) document = g_object_ref (self->document);
  g_autoptr (GError) error = NULL;
  TlTarget target = tl_target ("spans");

  if (changes_file &&
      !(response == GTK_RESPONSE_ACCEPT ? save (self, &error)
                                        : tl_span_file_remove (self->saved_kind, &error)))
    {
      show_status (self, error->message, FALSE);
      return;
    }

  gtk_widget_destroy (GTK_WIDGET (self->dialog));
  if (!changes_file)
    return;

  /* To every view, other spans are a change of the model. */
  for (const GList *each = tl_document_list (); each != NULL; each = each->next)
    g_signal_emit_by_name (each->data, "grown");
  tl_document_reveal (document, &target);
}

static void
on_forget_clicked (Form *self)
{
  gtk_dialog_response (self->dialog, GTK_RESPONSE_REJECT);
}

/* The dialog */

static void
on_destroy (Form *self)
{
  self->is_filling = TRUE;
  tl_request_runner_cancel (&self->runner);
}

static void
free_form (gpointer data)
{
  Form *self = data;

  g_ptr_array_unref (self->classes);
  g_object_unref (self->document);
  g_free (self->saved_kind);
  g_free (self);
}

static Form *
open_form (TlView *view, const char *title)
{
  static const TlRequestFuncs funcs = { tl_span_preview_run, on_previewed,
                                        (GDestroyNotify) tl_span_preview_free };
  Form *self = g_new (Form, 1);
  GtkWidget *dialog = tl_view_dialog_new (view, title, _ ("_Save"), WIDTH, HEIGHT);

  *self = (Form){ GTK_DIALOG (dialog), g_object_ref (tl_view_get_document (view)),
                  tl_span_list_classes (tl_view_get_model (view)), .runner = { dialog, &funcs } };
  g_object_set_data_full (G_OBJECT (dialog), DATA_KEY, self, free_form);
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (self->dialog)),
                     tl_layout_load (TL_LAYOUT ("span-dialog"), "from", &self->from, "to",
                                     &self->to, "key", &self->key, "label", &self->label, "within",
                                     &self->within, "name", &self->name, "status", &self->status,
                                     "spinner", &self->spinner, "rows", &self->rows, "forget",
                                     &self->forget, NULL));
  offer_events (self);

  g_signal_connect_swapped (self->from, "changed", G_CALLBACK (on_begin_changed), self);
  g_signal_connect_swapped (self->to, "changed", G_CALLBACK (on_events_changed), self);
  g_signal_connect_swapped (self->key, "changed", G_CALLBACK (update_preview), self);
  g_signal_connect_swapped (self->label, "changed", G_CALLBACK (update_preview), self);
  g_signal_connect_swapped (self->within, "changed", G_CALLBACK (update_preview), self);
  g_signal_connect_swapped (self->forget, "clicked", G_CALLBACK (on_forget_clicked), self);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_response), self);
  g_signal_connect_swapped (dialog, "destroy", G_CALLBACK (on_destroy), self);
  update_preview (self);
  gtk_window_present (GTK_WINDOW (dialog));
  return self;
}

void
tl_span_dialog_show (TlView *view, const TlEventClass *event)
{
  Form *self = open_form (view, _ ("New Span"));
  const TlEventClass *begin = event;

  for (guint i = 0; event != NULL && i < self->classes->len; i++)
    {
      const TlEventClass *klass = self->classes->pdata[i], *end = find_end (self, klass->name);

      if (end != NULL && g_str_equal (end->name, event->name))
        begin = klass;
    }
  if (begin != NULL && g_utf8_validate (begin->name, -1, NULL))
    {
      set_text (self->from, begin->name);
      gtk_widget_grab_focus (GTK_WIDGET (get_entry (self->to)));
    }
}

void
tl_span_dialog_edit (TlView *view, const TlSpanDefinition *definition)
{
  Form *self = open_form (view, _ ("Edit Span"));

  self->saved_kind = is_saved (definition->kind) ? g_strdup (definition->kind) : NULL;
  gtk_widget_set_visible (self->forget, self->saved_kind != NULL);
  gtk_entry_set_text (self->name, definition->kind);
  set_text (self->from, definition->from);
  set_text (self->to, definition->to);
  show_pairing (self, definition);
  update_preview (self);
}
