/* One block of the Details pane: the sentence and the rows of a TlDetails, as widgets. It is hidden
 * while it has neither. */
#pragma once

#include "views/base/document.h"

#include <gtk/gtk.h>

#define TL_TYPE_DETAILS_BLOCK (tl_details_block_get_type ())
G_DECLARE_FINAL_TYPE (TlDetailsBlock, tl_details_block, TL, DETAILS_BLOCK, GtkBox)

/* Adds a new block to the end of @box. Returns: (transfer none) */
TlDetailsBlock *tl_details_block_add (GtkWidget *box, TlDocument *document);

/* It takes @details over, which can be NULL. */
void tl_details_block_set (TlDetailsBlock *self, TlDetails *details);

/* Appends what it shows, in full. */
void tl_details_block_append_text (TlDetailsBlock *self, GString *text);
