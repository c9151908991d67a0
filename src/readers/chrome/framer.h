/* Finds the text of each event in a trace-event file, by following quotes and brackets alone.
 *
 * That is why an event that is not JSON costs no other, and why it does not matter what comes
 * between two events or after the last: producers leave out commas and closing brackets. */
#pragma once

#include <glib.h>

#define TL_CHROME_MAX_EVENT_SIZE (64 * 1024 * 1024)

/* @text is NULL for an event that is too long or has a broken string. */
typedef void (*TlChromeFrameFunc) (const GString *text, gint64 offset, gpointer data);

typedef struct _TlChromeFramer TlChromeFramer;

TlChromeFramer *tl_chrome_framer_new (TlChromeFrameFunc func, gpointer data);
void tl_chrome_framer_free (TlChromeFramer *self);

void tl_chrome_framer_feed (TlChromeFramer *self, const char *bytes, gsize size);

/* Returns: where the event begins that the bytes so far end in, or -1. */
gint64 tl_chrome_framer_get_open_event (TlChromeFramer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlChromeFramer, tl_chrome_framer_free)
