/* A thread that watches over a command: it turns signals into a cancellation, and shows progress on
 * standard error if that is a terminal. */
#pragma once

#include <gio/gio.h>

typedef struct _TlMonitor TlMonitor;

/* Called on the monitor's thread. Returns: from 0 to 1, or less if that is unknown. */
typedef double (*TlProgressFunc) (gpointer data);

/* The first SIGINT, SIGTERM or SIGHUP cancels @cancellable. The same signal again kills. */
TlMonitor *tl_monitor_new (GCancellable *cancellable);
void tl_monitor_free (TlMonitor *self);

/* Work that ends quickly shows nothing. @progress can be NULL. */
void tl_monitor_begin (TlMonitor *self, const char *label, TlProgressFunc progress, gpointer data);
/* Erases the progress, and calls its function no more. */
void tl_monitor_end (TlMonitor *self);

/* While a command only prints, a signal kills at once: a write to a full pipe would never notice a
 * cancellation. */
void tl_monitor_set_printing (TlMonitor *self, gboolean is_printing);

/* If a signal came, dies of it, so that a calling shell knows to stop too. */
void tl_monitor_raise_signal (void);
