#include "control/transport/process.h"

#include "control/transport/descendants.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define READ_SIZE 65536
#define MAX_MESSAGES_SIZE 4096
#define GRACE_PERIOD (2 * G_TIME_SPAN_SECOND)
#define CLEAN_UP_PERIOD (10 * G_TIME_SPAN_SECOND)
#define STATUS_SIGNALED 128

struct _TlProcess
{
  GSubprocess *subprocess;
  GMainContext *context;
  TlProcessMode mode;
  gboolean ends_by_input;
  gboolean exited;
  int output_fd, messages_fd; /* -1 in the foreground. */
  GString *output, *messages;
  TlSink sink;
  gpointer sink_data;
  gint64 waiting_since;
};

static void
take_output (TlProcess *self, const char *bytes, gsize size)
{
  if (self->sink == NULL)
    g_string_append_len (self->output, bytes, size);
  else
    {
      self->sink (bytes, size, self->sink_data);
      self->waiting_since = g_get_monotonic_time ();
    }
}

static void
take_messages (TlProcess *self, const char *bytes, gsize size)
{
  g_string_append_len (self->messages, bytes, size);
  if (self->messages->len > MAX_MESSAGES_SIZE)
    g_string_erase (self->messages, 0, self->messages->len - MAX_MESSAGES_SIZE);
}

static gssize
read_some (TlProcess *self, int fd)
{
  char bytes[READ_SIZE];
  gssize size = read (fd, bytes, sizeof bytes);

  if (size > 0)
    (fd == self->output_fd ? take_output : take_messages) (self, bytes, size);

  return size;
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  gssize size = read_some (data, fd);

  return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

/* Takes what the pipes hold now: a daemon that inherited them may never close them. */
static void
on_exited (GObject *subprocess, GAsyncResult *result, gpointer data)
{
  TlProcess *self = data;

  self->exited = TRUE;
  if (self->output_fd < 0)
    return;

  while (read_some (self, self->output_fd) > 0)
    ;
  while (read_some (self, self->messages_fd) > 0)
    ;
}

static int
watch_pipe (TlProcess *self, GInputStream *stream)
{
  if (stream == NULL)
    return -1;

  int fd = g_unix_input_stream_get_fd (G_UNIX_INPUT_STREAM (stream));
  g_autoptr (GSource) source = g_unix_fd_source_new (fd, G_IO_IN);

  g_unix_set_fd_nonblocking (fd, TRUE, NULL);
  g_source_set_callback (source, G_SOURCE_FUNC (on_readable), self, NULL);
  g_source_attach (source, self->context);
  return fd;
}

static void
leave_terminal (gpointer data)
{
  setsid ();
}

static GSubprocess *
spawn (const char *const *argv, TlProcessMode mode, const char *input, GError **error)
{
  if (mode == TL_PROCESS_FOREGROUND)
    {
      tl_descendants_adopt ();
      return g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_STDIN_INHERIT, error);
    }

  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new ((input == NULL ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0) |
                                 G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);

  if (input != NULL)
    g_subprocess_launcher_set_stdin_file_path (launcher, input);
  g_subprocess_launcher_set_child_setup (launcher, leave_terminal, NULL, NULL);
  return g_subprocess_launcher_spawnv (launcher, argv, error);
}

TlProcess *
tl_process_start (const char *const *argv, TlProcessMode mode, const char *input, GError **error)
{
  GSubprocess *subprocess = spawn (argv, mode, input, error);

  if (subprocess == NULL)
    return NULL;

  TlProcess *self = g_new0 (TlProcess, 1);

  self->subprocess = subprocess;
  self->mode = mode;
  self->context = g_main_context_new ();
  self->output = g_string_new (NULL);
  self->messages = g_string_new (NULL);
  self->output_fd = watch_pipe (self, g_subprocess_get_stdout_pipe (subprocess));
  self->messages_fd = watch_pipe (self, g_subprocess_get_stderr_pipe (subprocess));

  g_main_context_push_thread_default (self->context);
  g_subprocess_wait_async (subprocess, NULL, on_exited, self);
  g_main_context_pop_thread_default (self->context);
  return self;
}

void
tl_process_free (TlProcess *self)
{
  GOutputStream *input = g_subprocess_get_stdin_pipe (self->subprocess);

  if (input != NULL)
    g_output_stream_close (input, NULL, NULL);
  if (self->ends_by_input)
    tl_process_wait (self, NULL, CLEAN_UP_PERIOD, NULL, NULL);
  if (self->mode == TL_PROCESS_FOREGROUND)
    tl_descendants_end (GRACE_PERIOD);

  if (!self->exited)
    {
      g_subprocess_send_signal (self->subprocess, SIGTERM);
      if (!tl_process_wait (self, NULL, GRACE_PERIOD, NULL, NULL))
        g_subprocess_force_exit (self->subprocess);
      while (!self->exited)
        g_main_context_iteration (self->context, TRUE);
    }

  g_main_context_unref (self->context);
  g_object_unref (self->subprocess);
  g_string_free (self->output, TRUE);
  g_string_free (self->messages, TRUE);
  g_free (self);
}

void
tl_process_end_by_input (TlProcess *self)
{
  self->ends_by_input = TRUE;
}

/* Writing to a process that has exited raises SIGPIPE, which would end the command line. */
void
tl_process_send (TlProcess *self, const char *text)
{
  sigset_t broken_pipe, before;

  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &broken_pipe, &before);
  if (!g_output_stream_write_all (g_subprocess_get_stdin_pipe (self->subprocess), text,
                                  strlen (text), NULL, NULL, NULL))
    sigtimedwait (&broken_pipe, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

void
tl_process_set_sink (TlProcess *self, TlSink sink, gpointer data)
{
  self->sink = sink;
  self->sink_data = data;
}

static gboolean
keep_waking (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

/* Returns: FALSE if the wait has to end with @error. */
static gboolean
iterate (TlProcess *self, GSource *alarm, GTimeSpan timeout, GCancellable *cancellable,
         GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  if (timeout != TL_NO_TIMEOUT)
    {
      if (g_get_monotonic_time () >= self->waiting_since + timeout)
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("Timed out"));
          return FALSE;
        }
      g_source_set_ready_time (alarm, self->waiting_since + timeout);
    }

  g_main_context_iteration (self->context, TRUE);
  return TRUE;
}

gboolean
tl_process_wait (TlProcess *self, const char *text, GTimeSpan timeout, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GSource) alarm = g_timeout_source_new (G_MAXINT);
  GPollFD interruption;
  gboolean can_interrupt = g_cancellable_make_pollfd (cancellable, &interruption);
  gboolean ok = TRUE;

  if (can_interrupt)
    g_source_add_unix_fd (alarm, interruption.fd, G_IO_IN);
  g_source_set_callback (alarm, keep_waking, NULL, NULL);
  g_source_attach (alarm, self->context);
  self->waiting_since = g_get_monotonic_time ();

  while (ok && !self->exited && (text == NULL || strstr (self->output->str, text) == NULL))
    ok = iterate (self, alarm, timeout, cancellable, error);

  g_source_destroy (alarm);
  if (can_interrupt)
    g_cancellable_release_fd (cancellable);
  return ok;
}

gboolean
tl_process_has_exited (TlProcess *self)
{
  return self->exited;
}

int
tl_process_get_status (TlProcess *self)
{
  g_return_val_if_fail (self->exited, -1);

  if (g_subprocess_get_if_signaled (self->subprocess))
    return STATUS_SIGNALED + g_subprocess_get_term_sig (self->subprocess);

  return g_subprocess_get_exit_status (self->subprocess);
}

const GString *
tl_process_get_output (TlProcess *self)
{
  return self->output;
}

char *
tl_process_dup_messages (TlProcess *self)
{
  char *messages = g_utf8_make_valid (self->messages->str, self->messages->len);

  return g_strstrip (g_strdelimit (messages, "\r", ' '));
}
