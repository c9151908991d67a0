/* A pane that shows one of several views, under one row with their tabs and that view's toolbar. It
 * makes each view when it is first shown. A closed pane is only its tabs.
 *
 * Signals:
 *   changed                       It shows another view, or was opened or closed.
 *   chosen (const TlViewInfo *)   By the user, in the tabs. The handler shows the view. */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_VIEW_PANE (tl_view_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlViewPane, tl_view_pane, TL, VIEW_PANE, GtkBox)

/* Call it once. @kinds is a bit mask of the kinds of view that the pane holds. @document must
 * outlive the pane, and remembers the user's choice under the static @state_key. */
void tl_view_pane_fill (TlViewPane *self, TlDocument *document, guint kinds, const char *state_key);

/* It starts closed. */
void tl_view_pane_set_open (TlViewPane *self, gboolean is_open);

/* Opens the pane on a view. Returns: (nullable): NULL if that is not in this pane. */
TlView *tl_view_pane_show (TlViewPane *self, const char *id);

/* Returns: (nullable): NULL while it is closed. */
TlView *tl_view_pane_get_current (TlViewPane *self);

/* Moves by @direction, 1 or -1, through the views that have something to show. */
void tl_view_pane_step (TlViewPane *self, int direction);
