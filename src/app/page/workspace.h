/* The layout of one document: the views with the time bar, the bottom pane, Details at the right,
 * and the status line. */
#pragma once

#include "views/base/view.h"

#define TL_TYPE_WORKSPACE (tl_workspace_get_type ())
G_DECLARE_FINAL_TYPE (TlWorkspace, tl_workspace, TL, WORKSPACE, GtkBox)

GtkWidget *tl_workspace_new (TlDocument *document, GSettings *settings);

/* Gives @widget the actions under "time" and "views". With a NULL @self, it takes them away. */
void tl_workspace_lend_actions (TlWorkspace *self, GtkWidget *widget);

/* Brings a view into sight. Returns: (transfer none) (nullable): NULL for an unknown @id. */
TlView *tl_workspace_show_view (TlWorkspace *self, const char *id);

/* Focuses the pane after the one that has the focus, or else the first.
 * Returns: FALSE if the last has it already. */
gboolean tl_workspace_focus_next_pane (TlWorkspace *self);

/* The current view of the main pane. Returns: (transfer none) (nullable) */
TlView *tl_workspace_get_view (TlWorkspace *self);
