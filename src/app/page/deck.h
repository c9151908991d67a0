/* The open traces of a window. It shows the current one, alone or beside the one used before it.
 *
 * Signal "changed": the current page, its content or the number of pages has changed. */
#pragma once

#include "app/page/trace-page.h"

#define TL_TYPE_DECK (tl_deck_get_type ())
G_DECLARE_FINAL_TYPE (TlDeck, tl_deck, TL, DECK, GtkBox)

void tl_deck_add (TlDeck *self, TlTracePage *page);
guint tl_deck_get_n_pages (TlDeck *self);

/* Both are nullable. */
TlTracePage *tl_deck_find (TlDeck *self, const TlSource *source);
TlTracePage *tl_deck_get_current (TlDeck *self);

void tl_deck_set_current (TlDeck *self, TlTracePage *page);
/* Moves by @direction, 1 or -1, in the order that the pages were added. */
void tl_deck_step (TlDeck *self, int direction);

void tl_deck_set_side_by_side (TlDeck *self, gboolean is_side_by_side);
