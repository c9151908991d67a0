/* A host as the main loop sees it: its latest tree, and a queue of jobs that run one at a time on a
 * worker. A job connects first if it has to, and lists the host again when it is done.
 *
 * Signals:
 *   changed                        The tree, or what it is busy with.
 *   job-finished (const TlHostJob *)   After "changed". */
#pragma once

#include "control/lttng/node.h"
#include "control/lttng/operations.h"

#define TL_TYPE_CONNECTION (tl_connection_get_type ())
G_DECLARE_FINAL_TYPE (TlConnection, tl_connection, TL, CONNECTION, GObject)

typedef struct
{
  const char *activity;   /* "Starting…"; NULL for one that the user did not ask for. */
  TlOperation *operation; /* NULL to list the host, and nothing more. */
  GPtrArray *requests;    /* The TlParams to run it with, each of which gets its results. */
  gboolean fetches;       /* Copies each request's "trace" here, and changes that to the copy. */
  gconstpointer origin;   /* For whoever submitted it. */
  guint order;            /* The same for the jobs that one command has given to several hosts. */

  /* The error from connecting, from the first request that failed, or from listing. A failed
   * request does not stop the others, and each gets the key "done" or "failure". */
  GError *error;
} TlHostJob;

TlHostJob *tl_host_job_new (const char *activity, TlOperation *operation);

TlConnection *tl_connection_new (TlParams *host, TlCommandLog *log);

TlParams *tl_connection_get_host (TlConnection *self);
const char *tl_connection_get_name (TlConnection *self);
/* Disconnects. */
void tl_connection_set_host (TlConnection *self, TlParams *host);

/* Valid until the next "changed". Its root has the host's settings and a "state": disconnected,
 * connecting, connected, no-daemon, not-installed, unreachable or failed. */
const TlNode *tl_connection_get_tree (TlConnection *self);

/* Returns: (transfer none) (nullable) */
TlClient *tl_connection_get_client (TlConnection *self);

/* Takes over @job. */
void tl_connection_submit (TlConnection *self, TlHostJob *job);
/* Lists the host quietly, if it is connected and idle. */
void tl_connection_poll (TlConnection *self);
/* Cancels the job that runs, and drops those that wait. */
void tl_connection_cancel (TlConnection *self);
void tl_connection_disconnect (TlConnection *self);

/* Returns: (nullable): the text that describes the job that the user is waiting for. */
const char *tl_connection_get_activity (TlConnection *self);
/* How much of a trace has been copied; negative for any other activity. */
double tl_connection_get_fraction (TlConnection *self);
