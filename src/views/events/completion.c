#include "views/events/completion.h"

#define MAX_OFFERS 16

typedef struct
{
  GtkEntry *entry;
  GtkListStore *offers;
  TlFilterSpan replaced;
  TlVocabularyFunc get_vocabulary;
  gpointer data;
} Completer;

static void
update_offers (Completer *self)
{
  TlVocabulary *vocabulary =
      gtk_widget_is_focus (GTK_WIDGET (self->entry)) ? self->get_vocabulary (self->data) : NULL;

  gtk_list_store_clear (self->offers);
  if (vocabulary == NULL)
    return;

  const char *text = gtk_entry_get_text (self->entry);
  glong position = MIN (gtk_editable_get_position (GTK_EDITABLE (self->entry)),
                        gtk_entry_get_text_length (self->entry));
  g_auto (GStrv) offers = tl_vocabulary_complete (
      vocabulary, text, g_utf8_offset_to_pointer (text, position) - text, &self->replaced);
  g_autofree char *typed = g_strndup (text + self->replaced.start, self->replaced.length);

  for (guint i = 0; offers[i] && i < MAX_OFFERS; i++)
    if (!g_str_equal (offers[i], typed))
      gtk_list_store_insert_with_values (self->offers, NULL, -1, 0, offers[i], -1);
}

/* GTK would replace the whole text, not one word of it. */
static gboolean
accept_offer (Completer *self, GtkTreeModel *model, GtkTreeIter *iter)
{
  g_autoptr (GString) text = g_string_new (gtk_entry_get_text (self->entry));
  g_autofree char *offer = NULL;
  TlFilterSpan span = self->replaced;

  gtk_tree_model_get (model, iter, 0, &offer, -1);
  g_string_insert (g_string_erase (text, span.start, span.length), span.start, offer);
  gtk_entry_set_text (self->entry, text->str);
  gtk_editable_set_position (GTK_EDITABLE (self->entry),
                             g_utf8_strlen (text->str, span.start + strlen (offer)));
  return GDK_EVENT_STOP;
}

static gboolean
match_all (GtkEntryCompletion *completion, const char *key, GtkTreeIter *iter, gpointer data)
{
  return TRUE;
}

void
tl_entry_complete_filters (GtkEntry *entry, TlVocabularyFunc get_vocabulary, gpointer data)
{
  Completer *self = g_new (Completer, 1);
  g_autoptr (GtkListStore) offers = gtk_list_store_new (1, G_TYPE_STRING);
  g_autoptr (GtkEntryCompletion) completion = gtk_entry_completion_new ();

  *self = (Completer){ entry, offers, { 0 }, get_vocabulary, data };
  gtk_entry_completion_set_model (completion, GTK_TREE_MODEL (offers));
  gtk_entry_completion_set_text_column (completion, 0);
  gtk_entry_completion_set_match_func (completion, match_all, self, g_free);
  gtk_entry_completion_set_popup_set_width (completion, FALSE);
  g_signal_connect_swapped (completion, "match-selected", G_CALLBACK (accept_offer), self);

  g_signal_connect_swapped (entry, "changed", G_CALLBACK (update_offers), self);
  g_signal_connect_swapped (entry, "notify::cursor-position", G_CALLBACK (update_offers), self);
  gtk_entry_set_completion (entry, completion);
}
