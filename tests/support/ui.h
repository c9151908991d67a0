/* Drives the real window, on an X server of its own, with real pointer and key input.
 *
 *   int main (int argc, char **argv)
 *   {
 *     tl_ui_init (&argc, &argv);
 *     tl_ui_add ("/control-flow/zoom", test_zoom);
 *     return tl_ui_run ();
 *   }
 *
 * Every function that sends input returns once the window has handled it and drawn the result. A
 * wait that is not over within a minute fails the test. Link with `ui_dep`. */
#pragma once

#include "app/window/window.h"
#include "support/paths.h"

void tl_ui_init (int *argc, char ***argv);
/* After the case, its windows are closed and the settings are reset. */
void tl_ui_add (const char *path, GTestFunc test);
int tl_ui_run (void);

/* Windows */

TlApplication *tl_ui_get_application (void);

/* A window on the welcome page that fills the screen: 1280×720, or $TL_SCREEN ("1920x1080x24"). */
TlWindow *tl_ui_new_window (void);
/* These two also wait until the trace is loaded. */
TlWindow *tl_ui_open (const char *path);
TlWindow *tl_ui_open_sample (void);
/* Returns: (transfer none): the current document, once it is open and loaded. */
TlDocument *tl_ui_wait_for_document (TlWindow *window);
void tl_ui_close (TlWindow *window);

/* Brings a view forward, gives it the focus, and waits for its queries. */
TlView *tl_ui_show_view (TlWindow *window, const char *id);

/* Waiting */

/* Runs the main loop until @condition holds. */
#define TL_UI_WAIT(condition)                                                                      \
  for (gint64 wait_began = g_get_monotonic_time (); !(condition);)                                 \
  tl_ui_wait_a_little (wait_began, G_STRLOC ": " #condition)
void tl_ui_wait_a_little (gint64 began, const char *what);

/* Handles all pending input, and lets every window lay itself out and draw. */
void tl_ui_flush (void);
/* The same, and then waits until no view in sight is busy with a query. */
void tl_ui_settle (void);

/* While it hurries, input is handled but nothing waits for a frame or between clicks. */
void tl_ui_set_hurry (gboolean is_hurried);
gboolean tl_ui_is_hurried (void);

/* Finding what is in sight: in the newest window, menu or dialog first. */

/* Returns: (transfer container): all the widgets in @root, or in every window if that is NULL. */
GPtrArray *tl_ui_list_widgets (gpointer root);

/* By accessible name, which for most buttons, entries of menus and labels is their text. A widget
 * that takes the focus is preferred to a label. The first waits for it; the second can return NULL.
 */
GtkWidget *tl_ui_find (const char *name);
GtkWidget *tl_ui_lookup (const char *name);
/* The first of that type in @root, or in any window if that is NULL. It waits for it. */
gpointer tl_ui_find_type (gpointer root, GType type);

/* The text of the labels, entries and tree views in @root, a line for each label or row. */
char *tl_ui_read_text (gpointer root);
/* Whether that holds @part. */
gboolean tl_ui_shows (gpointer root, const char *part);

/* Rests the pointer there until the tooltip appears, and returns its text. */
char *tl_ui_read_tooltip (gpointer widget, int x, int y);
char *tl_ui_read_clipboard (void);

/* The whole screen, as PNG. With $TL_SCREENSHOTS set to a folder, each case leaves its last picture
 * there. */
void tl_ui_screenshot (const char *path);

/* Input. Positions are in pixels from the widget's top left corner. */

void tl_ui_move (gpointer widget, int x, int y);
void tl_ui_press_button (guint button);
void tl_ui_release_button (guint button);

/* In the middle of the widget that tl_ui_find() gives. A button for which its toolbar has no room
 * is chosen from that toolbar's menu. */
void tl_ui_click (const char *name);
void tl_ui_click_at (gpointer widget, int x, int y, guint button);
void tl_ui_double_click_at (gpointer widget, int x, int y);
void tl_ui_drag (gpointer widget, int from_x, int from_y, int to_x, int to_y, guint button);
/* Turns the wheel: down for a positive number of steps. */
void tl_ui_scroll (gpointer widget, int x, int y, int steps);

/* Holds these modifiers down, and no others, for the input that follows. */
void tl_ui_hold (GdkModifierType modifiers);
/* "<Control>o", "Return", "plus"; several are separated by spaces. */
void tl_ui_key (const char *keys);
/* Presses Tab until the focus is on, or in, the widget of that accessible name. */
void tl_ui_tab_to (const char *name);
/* ASCII text. */
void tl_ui_type (const char *text);

/* Waits for a file dialog, and answers it with @path. */
void tl_ui_choose_file (const char *path);
