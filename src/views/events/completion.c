/* GtkEntryCompletion completes only a whole text, and grabs the keyboard. This completes the word
 * at the cursor, in a popover that leaves the focus in the entry. */
#include "views/events/completion.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#define COMPLETER_KEY "tl-completer"
#define MAX_OFFERS 14
#define MAX_OFFER_CHARACTERS 60
#define MARGIN 4

typedef struct
{
  GtkEntry *entry;
  GtkWidget *popover;
  GtkListBox *list;
  TlFilterSpan replaced;
  gboolean is_wanted; /* From when the user types until the offers are taken or dismissed. */
  TlVocabularyFunc get_vocabulary;
  gpointer data;
} Completer;

static void
add_offer (Completer *self, const char *offer)
{
  GtkWidget *label = tl_label_new (offer, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "can-focus", FALSE, "child", label, NULL);

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", MAX_OFFER_CHARACTERS,
                "margin-start", MARGIN, "margin-end", MARGIN, NULL);
  gtk_container_add (GTK_CONTAINER (self->list), row);
  gtk_widget_show_all (row);
}

/* Returns: how many there are. */
static guint
add_offers (Completer *self, TlVocabulary *vocabulary)
{
  const char *text = gtk_entry_get_text (self->entry);
  glong position = MIN (gtk_editable_get_position (GTK_EDITABLE (self->entry)),
                        gtk_entry_get_text_length (self->entry));
  g_auto (GStrv) offers = tl_vocabulary_complete (
      vocabulary, text, g_utf8_offset_to_pointer (text, position) - text, &self->replaced);
  g_autofree char *typed = g_strndup (text + self->replaced.start, self->replaced.length);
  guint n_added = 0;

  for (char **offer = offers; *offer && n_added < MAX_OFFERS; offer++)
    if (!g_str_equal (*offer, typed))
      {
        add_offer (self, *offer);
        n_added++;
      }
  return n_added;
}

static void
update (Completer *self)
{
  TlVocabulary *vocabulary = self->is_wanted ? self->get_vocabulary (self->data) : NULL;

  tl_container_clear (GTK_WIDGET (self->list));
  gtk_widget_set_visible (self->popover, vocabulary && add_offers (self, vocabulary) > 0);
}

static void
set_wanted (Completer *self, gboolean is_wanted)
{
  self->is_wanted = is_wanted;
  update (self);
}

static void
on_changed (Completer *self)
{
  set_wanted (self, gtk_widget_is_focus (GTK_WIDGET (self->entry)) &&
                        gtk_entry_get_text_length (self->entry) > 0 &&
                        gtk_get_current_event_time () != GDK_CURRENT_TIME);
}

static gboolean
on_focus_out (Completer *self)
{
  if (self->is_wanted)
    set_wanted (self, FALSE);
  return GDK_EVENT_PROPAGATE;
}

static void
accept_offer (Completer *self, GtkListBoxRow *row)
{
  g_autoptr (GString) text = g_string_new (gtk_entry_get_text (self->entry));
  g_autofree char *offer =
      g_strdup (gtk_label_get_text (GTK_LABEL (gtk_bin_get_child (GTK_BIN (row)))));
  TlFilterSpan span = self->replaced;

  g_string_insert (g_string_erase (text, span.start, span.length), span.start, offer);
  gtk_entry_set_text (self->entry, text->str);
  gtk_editable_set_position (GTK_EDITABLE (self->entry),
                             g_utf8_strlen (text->str, span.start + strlen (offer)));
  /* "fields." is only half of a name. */
  set_wanted (self, g_str_has_suffix (offer, "."));
}

static gboolean
on_key_press (Completer *self, GdkEventKey *event)
{
  GtkListBoxRow *selected = gtk_list_box_get_selected_row (self->list);
  int index = selected ? gtk_list_box_row_get_index (selected) : -1;
  guint key = event->keyval;
  gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;

  if (!gtk_widget_get_visible (self->popover) || (is_enter && !selected))
    {
      if (is_enter)
        set_wanted (self, FALSE);
      return GDK_EVENT_PROPAGATE;
    }

  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (
                                             self->list, index + (key == GDK_KEY_Down ? 1 : -1)));
  else if (is_enter || key == GDK_KEY_Tab)
    accept_offer (self, gtk_list_box_get_row_at_index (self->list, MAX (index, 0)));
  else if (key == GDK_KEY_Escape)
    set_wanted (self, FALSE);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_destroy (Completer *self)
{
  g_signal_handlers_disconnect_by_data (self->entry, self);
}

void
tl_entry_complete_filters (GtkEntry *entry, TlVocabularyFunc get_vocabulary, gpointer data)
{
  Completer *self = g_new (Completer, 1);

  *self = (Completer){ .entry = entry, .get_vocabulary = get_vocabulary, .data = data };
  self->popover = tl_layout_load (TL_LAYOUT ("completions"), "list", &self->list, NULL);
  gtk_popover_set_relative_to (GTK_POPOVER (self->popover), GTK_WIDGET (entry));
  g_object_set_data_full (G_OBJECT (entry), COMPLETER_KEY, self, g_free);

  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (accept_offer), self);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (entry, "notify::cursor-position", G_CALLBACK (update), self);
  g_signal_connect_swapped (entry, "key-press-event", G_CALLBACK (on_key_press), self);
  g_signal_connect_swapped (entry, "focus-out-event", G_CALLBACK (on_focus_out), self);
  g_signal_connect_swapped (entry, "destroy", G_CALLBACK (on_destroy), self);
}
