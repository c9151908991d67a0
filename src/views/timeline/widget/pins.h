/* Shows a timeline view's pinned rows above its others. The view TL_PINS_HOST shows those of every
 * timeline: it borrows them from the other views, which it keeps up to date while they are out of
 * sight, and makes if the user has not opened them. */
#pragma once

#include "views/timeline/widget/row-moves.h"
#include "views/timeline/widget/timeline-view.h"

typedef struct _TlPins TlPins;

/* Free it when @view is destroyed. */
TlPins *tl_pins_new (TlTimelineView *view);
void tl_pins_free (TlPins *self);

/* Pins the row at @index, or unpins it. */
void tl_pins_toggle (TlPins *self, int index);

/* Returns: (transfer none): the view that the pinned row at @index comes from. */
TlTimelineView *tl_pins_get_source (TlPins *self, int index);
