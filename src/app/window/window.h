/* The main window: a header bar, a sidebar, and the welcome page or the open traces.
 *
 * Signal "document-changed": a different document has become the current one, or there is none any
 * more. */
#pragma once

#include "app/open/application.h"
#include "app/page/trace-page.h"
#include "app/window/sidebar.h"

#define TL_TYPE_WINDOW (tl_window_get_type ())
G_DECLARE_FINAL_TYPE (TlWindow, tl_window, TL, WINDOW, GtkApplicationWindow)

TlWindow *tl_window_new (TlApplication *application);

/* Opens paths or URLs as one traceset, beside those that are open. If it is open already, it comes
 * forward instead. Returns: (transfer none) */
TlTracePage *tl_window_open (TlWindow *self, const char *const *paths);
TlTracePage *tl_window_open_source (TlWindow *self, TlSource *source);

/* Returns: (transfer none) (nullable): the page that has @source open. */
TlTracePage *tl_window_find_page (TlWindow *self, const TlSource *source);

/* Both return NULL on the welcome page; the second also while the traceset is being opened. */
TlTracePage *tl_window_get_page (TlWindow *self);
TlDocument *tl_window_get_document (TlWindow *self);

/* It shows the widget, but not its children. */
void tl_window_add_to_header (TlWindow *self, GtkWidget *widget, GtkPackType side);

TlSidebar *tl_window_get_sidebar (TlWindow *self);

/* Adds a bar above the traces, which its owner shows and hides. */
void tl_window_add_bar (TlWindow *self, GtkWidget *bar);

/* Plain text in the window's own info bar. */
void tl_window_show_message (TlWindow *self, GtkMessageType type, const char *text);
