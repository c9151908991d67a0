/* Real LTTng daemons, a real sshd and a real instrumented program, for one test program alone.
 * They end with it. A test that uses this depends on `lttng_support_dep`. */
#pragma once

#include "control/lttng/client.h"
#include "core/trace/traceset.h"

#define TL_TEST_EVENT "lttng_ust_tracef:event"

/* Cuts the program off from the machine's own session daemon, or else skips all of it. Call it
 * first, while there is only one thread. */
void tl_test_lttng_isolate (void);
/* Replaces g_test_run(). */
int tl_test_lttng_run (void);

/* Both do nothing if it is so already. */
void tl_test_daemon_start (void);
void tl_test_daemon_stop (void);
void tl_test_daemon_signal (int signal_number);

typedef struct
{
  char *url; /* For a session to send its events to. */
  char *live_port;
  char *output;
} TlTestRelay;

const TlTestRelay *tl_test_relay_start (void);

/* Returns: (transfer full) (nullable): a host that leads to the same daemon through ssh. If this
 * user has no shell to log in with, it marks the test as skipped. */
TlParams *tl_test_sshd_start (void);

/* Connects to @host, or to this computer if that is NULL. @log can be NULL. */
TlClient *tl_test_client_new (TlParams *host, TlCommandLog *log);

/* The program of traced.c. */
const char *tl_test_traced_path (void);
/* Runs the program of crashing.c with the crash launcher, which has to be installed, and waits.
 * Returns: its exit status. */
int tl_test_launch (guint n_calls, const char *ending);
/* Has one lasting run of it emit @count of TL_TEST_EVENT, and waits for that. */
void tl_test_emit (guint count);

/* Returns: the process in which @parent reads a live session, or 0. */
GPid tl_test_find_live_worker (GPid parent);
/* FALSE also for a process that has ended and is not reaped yet. */
gboolean tl_test_is_running (GPid process);

/* The events under @path whose names match the glob @pattern. */
guint64 tl_test_count_events (const char *path, const char *pattern);
/* Those of TL_TEST_EVENT in the first trace of an open @traceset. */
guint64 tl_test_count_emitted (TlTraceset *traceset);
guint tl_test_count_sessions (void);
