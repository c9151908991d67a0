/* A child process that a worker thread waits for, with a timeout and a way to cancel. */
#pragma once

#include <gio/gio.h>

typedef struct _TlProcess TlProcess;

typedef enum
{
  /* We collect its output, its input is a pipe, and a Ctrl+C in our terminal does not reach it. */
  TL_PROCESS_DETACHED,
  /* It shares our terminal. Freeing it ends all our descendants there, so have one at a time. */
  TL_PROCESS_FOREGROUND,
} TlProcessMode;

#define TL_NO_TIMEOUT 0

/* Takes the next piece of a process's standard output. */
typedef void (*TlSink) (const char *bytes, gsize size, gpointer data);

/* A detached process reads the file @input instead, unless that is NULL. */
TlProcess *tl_process_start (const char *const *argv, TlProcessMode mode, const char *input,
                             GError **error);

/* Ends the process first if it still runs: its input is closed, it is asked to stop, and it is
 * killed if it does not. */
void tl_process_free (TlProcess *self);

/* For a process that cleans up and exits when its input ends: freeing it gives it time for that. */
void tl_process_end_by_input (TlProcess *self);

/* Writes a little @text to the input of a detached process, unless that has exited. One thread can
 * do this while another waits. */
void tl_process_send (TlProcess *self, const char *text);

/* Diverts the standard output. The timeout then applies to each pause in the output, not to the
 * whole wait. */
void tl_process_set_sink (TlProcess *self, TlSink sink, gpointer data);

/* Waits until the process exits, or has printed @text if that is not NULL. When the time is up,
 * fails with G_IO_ERROR_TIMED_OUT and leaves it running. */
gboolean tl_process_wait (TlProcess *self, const char *text, GTimeSpan timeout,
                          GCancellable *cancellable, GError **error);

gboolean tl_process_has_exited (TlProcess *self);
/* As a shell reports it: 128 plus the number of the signal, if one killed the process. */
int tl_process_get_status (TlProcess *self);
const GString *tl_process_get_output (TlProcess *self);
/* The end of the standard error, as stripped and valid UTF-8. */
char *tl_process_dup_messages (TlProcess *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlProcess, tl_process_free)
