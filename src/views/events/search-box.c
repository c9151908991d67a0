#include "views/events/search-box.h"

#include "state/analyses/events/event-filter.h"
#include "views/base/event-search.h"
#include "views/events/completion.h"
#include "views/events/cursor.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _TlSearchBox
{
  GtkBox parent_instance;

  GSimpleActionGroup *actions;
  GtkEntry *entry;
  GtkWidget *stop_button;
  GtkWidget *notice; /* A popover that points at a mistake. */
  GtkWidget *notice_label;

  TlDocument *document;
  TlVocabulary *vocabulary; /* NULL until it is needed. */
};

G_DEFINE_FINAL_TYPE (TlSearchBox, tl_search_box, GTK_TYPE_BOX)

static TlVocabulary *
get_vocabulary (gpointer data)
{
  TlSearchBox *self = data;

  if (self->vocabulary == NULL && self->document)
    self->vocabulary = tl_model_build_vocabulary (tl_document_get_model (self->document));
  return self->vocabulary;
}

static void
forget_vocabulary (TlSearchBox *self)
{
  g_clear_pointer (&self->vocabulary, tl_vocabulary_free);
}

/* Mistakes */

static void
hide_notice (TlSearchBox *self)
{
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (self->entry));

  gtk_widget_hide (self->notice);
  gtk_style_context_remove_class (style, GTK_STYLE_CLASS_ERROR);
  gtk_style_context_remove_class (style, GTK_STYLE_CLASS_WARNING);
  gtk_entry_set_attributes (self->entry, NULL);
}

static void
underline (TlSearchBox *self, TlFilterSpan span)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *attribute = pango_attr_underline_new (PANGO_UNDERLINE_ERROR);

  attribute->start_index = span.start;
  attribute->end_index = span.start + span.length;
  pango_attr_list_insert (attributes, attribute);
  gtk_entry_set_attributes (self->entry, attributes);
}

static void
show_notice (TlSearchBox *self, const char *style_class, TlFilterSpan span, const char *message)
{
  guint column = tl_filter_get_column (gtk_entry_get_text (self->entry), span);
  g_autofree char *text = g_strdup_printf (_ ("Column %u: %s"), column, message);

  tl_widget_add_class (GTK_WIDGET (self->entry), style_class);
  underline (self, span);
  gtk_editable_set_position (GTK_EDITABLE (self->entry), (int) column - 1);
  gtk_label_set_text (GTK_LABEL (self->notice_label), text);
  gtk_widget_show (self->notice);
}

/* Searching */

static void
show_search (TlSearchBox *self)
{
  TlEventSearch *search = self->document ? tl_event_search_get (self->document) : NULL;
  gboolean has_matches = search && tl_event_search_get_matches (search);
  gboolean is_running = search && tl_event_search_is_running (search);

  tl_action_set_enabled (self->actions, "focus", search != NULL);
  tl_action_set_enabled (self->actions, "clear",
                         search && *tl_document_get_filter (self->document));
  tl_action_set_enabled (self->actions, "step", has_matches);
  tl_action_set_enabled (self->actions, "stop", is_running);
  gtk_widget_set_visible (self->stop_button, is_running);

  /* GTK draws a stub of a bar if the first fraction that it is given is 0. */
  double progress = is_running ? tl_event_search_get_progress (search) : 0;

  if (progress != gtk_entry_get_progress_fraction (self->entry))
    gtk_entry_set_progress_fraction (self->entry, progress);
}

static void
show_filter (TlSearchBox *self)
{
  gtk_entry_set_text (self->entry, self->document ? tl_document_get_filter (self->document) : "");
}

/* Returns: FALSE, after pointing at the mistake, if the text is no filter. */
static gboolean
apply_text (TlSearchBox *self)
{
  g_autofree char *text = g_strdup (gtk_entry_get_text (self->entry));
  g_autoptr (GError) error = NULL;
  TlFilterSpan span;
  g_autoptr (TlFilter) filter = tl_document_parse_filter (self->document, text, &span, &error);

  if (filter == NULL || !tl_vocabulary_check_numbers (get_vocabulary (self), filter, &span, &error))
    {
      show_notice (self, GTK_STYLE_CLASS_ERROR, span, error->message);
      return FALSE;
    }

  g_autofree char *slip = tl_vocabulary_find_slip (get_vocabulary (self), filter, &span);

  tl_document_set_filter (self->document, text);
  if (slip)
    show_notice (self, GTK_STYLE_CLASS_WARNING, span, slip);
  return TRUE;
}

static void
step (TlSearchBox *self, TlDirection direction)
{
  if (apply_text (self) && tl_event_search_get_matches (tl_event_search_get (self->document)))
    tl_event_cursor_step_match (tl_event_cursor_get (self->document), direction);
}

/* The first Enter applies the filter, and leaves the selection alone. The next ones step. */
static void
on_activate (TlSearchBox *self)
{
  if (g_str_equal (gtk_entry_get_text (self->entry), tl_document_get_filter (self->document)))
    step (self, TL_FORWARD);
  else
    apply_text (self);
}

static gboolean
on_key_press (TlSearchBox *self, GdkEventKey *event)
{
  if (!(event->state & GDK_SHIFT_MASK) ||
      (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter))
    return GDK_EVENT_PROPAGATE;

  step (self, TL_BACKWARD);
  return GDK_EVENT_STOP;
}

/* Not "changed", which also comes with no text in the middle of replacing it. */
static void
on_text_changed (TlSearchBox *self)
{
  hide_notice (self);
  if (self->document && gtk_entry_get_text_length (self->entry) == 0)
    tl_document_set_filter (self->document, "");
}

static void
on_escape (TlSearchBox *self)
{
  TlEventSearch *search = tl_event_search_get (self->document);

  if (tl_event_search_is_running (search))
    tl_event_search_stop (search);
  else
    gtk_entry_set_text (self->entry, "");
}

static gboolean
on_focus_out (TlSearchBox *self)
{
  gtk_widget_hide (self->notice);
  return GDK_EVENT_PROPAGATE;
}

static void
step_forward (TlSearchBox *self)
{
  step (self, TL_FORWARD);
}

static void
step_backward (TlSearchBox *self)
{
  step (self, TL_BACKWARD);
}

static void
activate_focus (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_grab_focus (GTK_WIDGET (TL_SEARCH_BOX (self)->entry));
}

static void
activate_step (GSimpleAction *action, GVariant *direction, gpointer self)
{
  step (self, g_variant_get_int32 (direction) > 0 ? TL_FORWARD : TL_BACKWARD);
}

static void
activate_stop (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_event_search_stop (tl_event_search_get (TL_SEARCH_BOX (self)->document));
}

static void
activate_clear (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_document_set_filter (TL_SEARCH_BOX (self)->document, "");
}

/* The widget */

static void
release_document (TlSearchBox *self)
{
  forget_vocabulary (self);
  if (self->document == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->document, self);
  g_signal_handlers_disconnect_by_data (tl_event_search_get (self->document), self);
  g_clear_object (&self->document);
}

void
tl_search_box_set_document (TlSearchBox *self, TlDocument *document)
{
  if (document == self->document)
    return;

  release_document (self);
  if (document)
    {
      self->document = g_object_ref (document);
      g_signal_connect_swapped (document, "filter-changed", G_CALLBACK (show_filter), self);
      g_signal_connect_swapped (document, "grown", G_CALLBACK (forget_vocabulary), self);
      g_signal_connect_swapped (tl_event_search_get (document), "changed", G_CALLBACK (show_search),
                                self);
    }
  show_filter (self);
  show_search (self);
  gtk_widget_set_visible (GTK_WIDGET (self), document != NULL);
}

static void
tl_search_box_destroy (GtkWidget *widget)
{
  release_document (TL_SEARCH_BOX (widget));
  GTK_WIDGET_CLASS (tl_search_box_parent_class)->destroy (widget);
}

static void
tl_search_box_class_init (TlSearchBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_search_box_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("search-box"));
  gtk_widget_class_bind_template_child (widget_class, TlSearchBox, entry);
  gtk_widget_class_bind_template_child (widget_class, TlSearchBox, stop_button);
  gtk_widget_class_bind_template_child (widget_class, TlSearchBox, notice);
  gtk_widget_class_bind_template_child (widget_class, TlSearchBox, notice_label);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, step_forward);
  gtk_widget_class_bind_template_callback (widget_class, step_backward);
  gtk_widget_class_bind_template_callback (widget_class, on_escape);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_out);
}

static void
tl_search_box_init (TlSearchBox *self)
{
  static const GActionEntry entries[] = {
    { "focus", activate_focus },
    { "step", activate_step, "i" },
    { "stop", activate_stop },
    { "clear", activate_clear },
  };

  self->actions =
      tl_widget_add_actions (GTK_WIDGET (self), "search", entries, G_N_ELEMENTS (entries), self);
  gtk_widget_init_template (GTK_WIDGET (self));

  /* In this order, so that the completions get a key first. */
  tl_entry_complete_filters (self->entry, get_vocabulary, self);
  tl_connect_swapped (self->entry, "key-press-event", on_key_press, self);
  show_search (self);
}
