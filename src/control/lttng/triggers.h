/* Triggers, with which the session daemon acts by itself when something happens.
 *
 * LTTng ties a trigger to no session. Ours are called tracelight:ID:SESSION, so that they can be
 * removed with their session, rather than act on the next one of that name. */
#pragma once

#include "control/lttng/node.h"
#include "control/lttng/operations.h"

#define TL_FIRST_WITH_TRIGGERS TL_LTTNG_VERSION (2, 13, 0)
#define TL_TRIGGER_PREFIX "tracelight:"

/* SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV or SIGSYS, with no handler to survive it. */
#define TL_CRASH_EVENT "signal_deliver"
#define TL_CRASH_FILTER "sa_handler == 0 && ((sig >= 4 && sig <= 8) || sig == 11 || sig == 31)"

/* session, [action: snapshot, rotate, start or stop; the first if unset], [snapshot_path: the
 * session's] with [label], [rate: every or once] with [count], and a condition:
 *
 *   event        events: a name or wildcard as in traces, [domain], [filter]
 *   syscall      events, [site: entry or exit], [filter]
 *   buffer-high  [watched_session], domain, channel, percent
 *   buffer-low   the same
 *   crash        [filter]. Without the kernel tracer, it is the next.
 *   launcher     A crash of a program that crash-launcher.h has started. Adds to "advice". */
TlOperation tl_add_trigger;

/* trigger, [owner] */
TlOperation tl_remove_trigger;

/* Returns: (transfer full) (nullable): a heading with the triggers that trigger-text.h describes.
 * One that waits for a crash has the condition that it was added with. */
TlNode *tl_list_triggers (TlClient *client, GCancellable *cancellable, GError **error);

/* Removes the triggers that we made for @session, as far as it can. */
void tl_remove_triggers_of (TlClient *client, const char *session);

/* Removes those of our @triggers whose session is not among @sessions, which were listed later. */
void tl_remove_stray_triggers (TlClient *client, TlNode *triggers, const TlNode *sessions,
                               GCancellable *cancellable);
