/* The top of the Details pane: the title and sections of one selection.
 *
 * A new selection replaces all of it at once, when its sections are worked out or have taken too
 * long to wait for. So the figures in sight always belong to the title above them. */
#pragma once

#include "views/base/view.h"

typedef struct _TlAnswer TlAnswer;

/* It adds its blocks to @box, and runs its sections as a query of @view. @on_shown is called with
 * the new title, or NULL, whenever it has replaced what it shows. */
TlAnswer *tl_answer_new (TlView *view, GtkWidget *box,
                         void (*on_shown) (TlView *view, const char *title));
void tl_answer_free (TlAnswer *self);

/* Cancels the work on the previous selection, and takes @details over. NULL is for none. */
void tl_answer_ask (TlAnswer *self, TlDetails *details);
/* Leaves what it shows as it is. */
void tl_answer_cancel (TlAnswer *self);

/* Appends the sentence and the sections. */
void tl_answer_append_text (TlAnswer *self, GString *text);
