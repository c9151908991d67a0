/* Completes the names in a filter as they are typed. */
#pragma once

#include "core/filter/vocabulary.h"

#include <gtk/gtk.h>

/* Returns: (transfer none) (nullable): the names to offer now. */
typedef TlVocabulary *(*TlVocabularyFunc) (gpointer data);

void tl_entry_complete_filters (GtkEntry *entry, TlVocabularyFunc get_vocabulary, gpointer data);
