/* An info bar with one message in plain text, and an optional action button. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_NOTICE (tl_notice_get_type ())
G_DECLARE_FINAL_TYPE (TlNotice, tl_notice, TL, NOTICE, GtkInfoBar)

/* It is hidden until it has a message. */
TlNotice *tl_notice_new (void);

/* Replaces what it shows. */
void tl_notice_show (TlNotice *self, GtkMessageType type, const char *text);

/* Like tl_notice_show(), for something that the user asked for and that has worked. */
void tl_notice_show_success (TlNotice *self, const char *text);

/* Adds a button, which hides the notice and activates @action with the nullable @target. */
void tl_notice_offer (TlNotice *self, const char *label, const char *action, GVariant *target);

/* Changes the text alone. */
void tl_notice_set_text (TlNotice *self, const char *text);

void tl_notice_hide (TlNotice *self);
