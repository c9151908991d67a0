#include "cli/common/monitor.h"

#include <glib-unix.h>
#include <stdio.h>

#define QUIET_MICROSECONDS (400 * G_TIME_SPAN_MILLISECOND)
#define REDRAW_MILLISECONDS 100
#define BAR_CELLS 30
#define ERASE_LINE "\r\033[K"

static const int signal_numbers[] = { SIGINT, SIGTERM, SIGHUP };
static int caught_signal;

typedef struct
{
  TlMonitor *monitor;
  int number;
} SignalWatch;

struct _TlMonitor
{
  GCancellable *cancellable;
  GMainContext *context;
  GThread *thread;
  int is_ending;
  int is_printing;
  SignalWatch watches[G_N_ELEMENTS (signal_numbers)];

  GMutex mutex;      /* For the rest. */
  const char *label; /* NULL between two pieces of work. */
  TlProgressFunc progress;
  gpointer data;
  gint64 began_at;
  gboolean is_drawn;
};

static gboolean
on_signal (gpointer data)
{
  SignalWatch *watch = data;

  g_atomic_int_set (&caught_signal, watch->number);
  g_cancellable_cancel (watch->monitor->cancellable);
  if (g_atomic_int_get (&watch->monitor->is_printing))
    {
      tl_monitor_end (watch->monitor);
      tl_monitor_raise_signal ();
    }
  return G_SOURCE_REMOVE;
}

static gboolean
draw_progress (gpointer data)
{
  TlMonitor *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->label == NULL || g_get_monotonic_time () - self->began_at < QUIET_MICROSECONDS)
    return G_SOURCE_CONTINUE;

  double fraction = self->progress ? MIN (self->progress (self->data), 1) : -1;

  if (fraction >= 0)
    {
      g_autofree char *bar = g_strnfill (fraction * BAR_CELLS, '#');

      fprintf (stderr, ERASE_LINE "%s [%-*s] %3.0f%%", self->label, BAR_CELLS, bar, fraction * 100);
    }
  else
    fprintf (stderr, ERASE_LINE "%s...", self->label);
  self->is_drawn = TRUE;
  return G_SOURCE_CONTINUE;
}

static gpointer
run_monitor (gpointer data)
{
  TlMonitor *self = data;

  while (!g_atomic_int_get (&self->is_ending))
    g_main_context_iteration (self->context, TRUE);
  return NULL;
}

static void
attach (TlMonitor *self, GSource *source, GSourceFunc callback, gpointer data)
{
  g_source_set_callback (source, callback, data, NULL);
  g_source_attach (source, self->context);
  g_source_unref (source);
}

/* As under nohup, whose wish we keep to. */
static gboolean
is_ignored (int number)
{
  struct sigaction action;

  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

TlMonitor *
tl_monitor_new (GCancellable *cancellable)
{
  TlMonitor *self = g_new0 (TlMonitor, 1);

  self->cancellable = g_object_ref (cancellable);
  self->context = g_main_context_new ();
  g_mutex_init (&self->mutex);

  for (gsize i = 0; i < G_N_ELEMENTS (signal_numbers); i++)
    {
      self->watches[i] = (SignalWatch){ self, signal_numbers[i] };
      if (signal_numbers[i] != SIGHUP || !is_ignored (SIGHUP))
        attach (self, g_unix_signal_source_new (signal_numbers[i]), on_signal, &self->watches[i]);
    }
  if (isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0)
    attach (self, g_timeout_source_new (REDRAW_MILLISECONDS), draw_progress, self);

  self->thread = g_thread_new ("monitor", run_monitor, self);
  return self;
}

void
tl_monitor_free (TlMonitor *self)
{
  g_atomic_int_set (&self->is_ending, TRUE);
  g_main_context_wakeup (self->context);
  g_thread_join (self->thread);

  g_main_context_unref (self->context);
  g_object_unref (self->cancellable);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

void
tl_monitor_begin (TlMonitor *self, const char *label, TlProgressFunc progress, gpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->label = label;
  self->progress = progress;
  self->data = data;
  self->began_at = g_get_monotonic_time ();
}

void
tl_monitor_end (TlMonitor *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->is_drawn)
    fputs (ERASE_LINE, stderr);
  self->label = NULL;
  self->is_drawn = FALSE;
}

void
tl_monitor_set_printing (TlMonitor *self, gboolean is_printing)
{
  g_atomic_int_set (&self->is_printing, is_printing);
}

void
tl_monitor_raise_signal (void)
{
  int number = g_atomic_int_get (&caught_signal);

  if (number != 0)
    {
      signal (number, SIG_DFL);
      raise (number);
    }
}
