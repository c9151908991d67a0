/* Guards against libraries that abort, crash or loop on bad input, by trying them in a child
 * process first. */
#pragma once

#include <gio/gio.h>

typedef void (*TlRehearsalFunc) (gconstpointer data);

/* Runs @func in a copy of this process, where it has no effect on ours. Returns: FALSE if that
 * died or used more than @cpu_seconds; TRUE otherwise, also if there is no telling. */
gboolean tl_rehearse (TlRehearsalFunc func, gconstpointer data, guint cpu_seconds,
                      GCancellable *cancellable);

/* For a TlRehearsalFunc: from now on, allocating more than @size bytes in all fails. */
void tl_rehearsal_limit_memory (gsize size);
