/* A shell on the host that ends a recording if we vanish, and tidies up after it in any case.
 *
 * If we are killed, its input closes. A dead link closes nothing for hours, so we also send it a
 * line every few seconds, and it closes the connection itself when they stop. Everything else that
 * we run on the host then sees its input close too. */
#pragma once

#include "control/lttng/client.h"

/* In the scratch folder, for a daemon that is to be stopped at the end if it has no sessions. */
#define TL_GUARDED_DAEMON_FILE "daemon.pid"

typedef struct _TlGuard TlGuard;

/* For how many seconds a failure on the host of @shell may go unnoticed. */
guint tl_guard_get_patience (TlShell *shell);

/* Makes a scratch folder on the host, and guards it and the session called @session, which need not
 * exist yet. If we vanish, a flight recorder gets a last snapshot, and a trace in the folder stays.
 * Returns: (transfer full) (nullable) */
TlGuard *tl_guard_start (TlClient *client, const char *session, gboolean is_flight, GError **error);

const char *tl_guard_get_folder (TlGuard *self);

/* Waits for @limit, or until @stop is cancelled. Returns: FALSE as soon as the guard is gone, as
 * when the link breaks. */
gboolean tl_guard_wait (TlGuard *self, GTimeSpan limit, GCancellable *stop);

/* Has it tidy up now, waits for that, and frees it. The folder goes, unless it has a trace and
 * @keeps_trace is set. Returns: whether the folder is known to have been discarded. */
gboolean tl_guard_finish (TlGuard *self, gboolean keeps_trace);
