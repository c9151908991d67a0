/* An info bar with one message in plain text, which can be copied and dismissed. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_MESSAGE_BAR (tl_message_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlMessageBar, tl_message_bar, TL, MESSAGE_BAR, GtkInfoBar)

/* It is hidden until it has a message. */
GtkWidget *tl_message_bar_new (void);

void tl_message_bar_show (TlMessageBar *self, GtkMessageType type, const char *text);

/* Adds a button to the current message. */
void tl_message_bar_offer (TlMessageBar *self, const char *label, const char *action);
