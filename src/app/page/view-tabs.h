/* A pane of views under a row of tabs. It makes each view when it is first shown, and can stack
 * other timelines with the current one. */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_VIEW_TABS (tl_view_tabs_get_type ())
G_DECLARE_FINAL_TYPE (TlViewTabs, tl_view_tabs, TL, VIEW_TABS, GtkBox)

/* Call it once. @kinds is a bit mask of the kinds of view that the pane holds. @document must
 * outlive the pane, and remembers the user's choice under the static @state_key. */
void tl_view_tabs_fill (TlViewTabs *self, TlDocument *document, guint kinds, const char *state_key);

/* Brings a view into sight. Returns: (nullable): NULL if it is not in this pane. */
TlView *tl_view_tabs_show (TlViewTabs *self, const char *id);

/* Returns: (nullable): NULL in a pane without views. */
TlView *tl_view_tabs_get_current (TlViewTabs *self);

/* Moves by @direction, 1 or -1, through the views that have a tab. */
void tl_view_tabs_step (TlViewTabs *self, int direction);

/* A stacked timeline stays in sight with whichever timeline is current. */
gboolean tl_view_tabs_is_stacked (TlViewTabs *self, const char *id);
void tl_view_tabs_set_stacked (TlViewTabs *self, const char *id, gboolean is_stacked);
