/* The pane at the window's left, with the list of traces and the control tree. It is shown while
 * something needs it, and otherwise as the user last chose. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_SIDEBAR (tl_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TlSidebar, tl_sidebar, TL, SIDEBAR, GtkPaned)

typedef enum
{
  TL_SIDEBAR_FOR_WELCOME = 1 << 0,
  TL_SIDEBAR_FOR_HOST = 1 << 1,
} TlSidebarNeed;

/* Call it once. It adds the toggle "show-sidebar" to @actions. @settings must outlive it. */
void tl_sidebar_attach (TlSidebar *self, GSettings *settings, GActionMap *actions);

/* It holds two. */
void tl_sidebar_add_panel (TlSidebar *self, GtkWidget *panel);

/* The user can still hide it, until the next need arises. */
void tl_sidebar_set_need (TlSidebar *self, TlSidebarNeed need, gboolean is_needed);
