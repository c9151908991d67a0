/* The findings in the Details pane, as short cards that lead to them. */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_FINDING_CARDS (tl_finding_cards_get_type ())
G_DECLARE_FINAL_TYPE (TlFindingCards, tl_finding_cards, TL, FINDING_CARDS, GtkBox)

/* Until it has findings, it says that they are being looked for. Returns: (transfer floating) */
GtkWidget *tl_finding_cards_new (TlDocument *document);

/* It takes over @findings, an array of TlFindings. */
void tl_finding_cards_set (TlFindingCards *self, GArray *findings);

void tl_finding_cards_append_text (TlFindingCards *self, GString *text);
