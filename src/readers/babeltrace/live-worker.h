/* The child process in which libbabeltrace2 reads a live session, since version 2.0 can abort or
 * corrupt its memory there. It is this same program, started under another name, and it sends the
 * messages of wire.h. It ends with its parent. */
#pragma once

#include <glib.h>

#define TL_LIVE_WORKER_NAME "tracelight-live"

typedef struct _TlLiveWorker TlLiveWorker;

/* A program that may open live sessions calls this first. In a worker it does not return. */
void tl_live_worker_main (int argc, char **argv);

TlLiveWorker *tl_live_worker_start (const char *url, GError **error);

/* Kills it, and waits for that. */
void tl_live_worker_stop (TlLiveWorker *self);

/* Appends what it has sent to @messages, waiting up to @timeout for something. Fails with
 * G_SPAWN_ERROR_FAILED if it is dead. */
gboolean tl_live_worker_read (TlLiveWorker *self, GByteArray *messages, GTimeSpan timeout,
                              GError **error);
