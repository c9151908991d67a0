#include "readers/babeltrace/live.h"

#include "core/base/errors.h"
#include "core/text/time-format.h"
#include "readers/babeltrace/live-worker.h"
#include "readers/babeltrace/receiver.h"

#define URL_PATTERN "^net4?://[^/]+/host/[^/]+/[^/]+$"
#define FORMAT "LTTng live"

/* A sound worker sends something every second. The library would wait minutes for a host that does
 * not answer, and for ever once it hangs. */
#define MAX_SILENT_SECONDS 30

/* How often to publish, and to see whether anyone still wants the events. */
#define PERIOD (50 * G_TIME_SPAN_MILLISECOND)

/* How many workers in a row may fail without bringing an event. Each waits a period longer than the
 * one before, since the relay refuses a viewer until it has noticed that the last is gone. */
#define MAX_FRUITLESS_WORKERS 8

typedef struct
{
  GWeakRef traceset;
  char *url;
  TlBtReceiver *receiver;

  TlChild *worker; /* NULL from a failure to the next attempt. */
  GByteArray *messages;
  gint64 started_at; /* When the worker was started, or the next will be. */
  gint64 heard_at;
  guint64 n_events_at_start;
  guint n_fruitless_workers;
  char *interruption; /* What stopped the last worker that was attached, until it is reported. */
} Feeder;

gboolean
tl_live_is_url (const char *path)
{
  return g_str_has_prefix (path, "net://") || g_str_has_prefix (path, "net4://");
}

static void
feeder_free (Feeder *self)
{
  g_clear_pointer (&self->worker, tl_child_free);
  g_byte_array_unref (self->messages);
  tl_bt_receiver_free (self->receiver);
  g_free (self->interruption);
  g_free (self->url);
  g_weak_ref_clear (&self->traceset);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Feeder, feeder_free)

static gboolean
is_in_state (Feeder *self, TlBtSenderState state)
{
  return tl_bt_receiver_get_state (self->receiver) == state;
}

static gboolean
start_worker (Feeder *self, GError **error)
{
  g_byte_array_set_size (self->messages, 0);
  self->started_at = self->heard_at = g_get_monotonic_time ();
  self->n_events_at_start = tl_bt_receiver_get_n_events (self->receiver);
  self->worker = tl_live_worker_start (self->url, error);
  return self->worker != NULL;
}

/* Receives for a period at most. */
static gboolean
receive (Feeder *self, GError **error)
{
  gint64 start = g_get_monotonic_time ();

  for (gint64 now = start, end = start + PERIOD; end - now >= G_TIME_SPAN_MILLISECOND;
       now = g_get_monotonic_time ())
    {
      g_autoptr (GError) death = NULL;
      guint n_before = self->messages->len;

      if (!tl_child_read (self->worker, self->messages, end - now, &death))
        {
          g_set_error (error, death->domain, death->code, "libbabeltrace2's process has died (%s)",
                       death->message);
          return FALSE;
        }
      if (self->messages->len > n_before)
        self->heard_at = g_get_monotonic_time ();

      tl_bt_receiver_take (self->receiver, self->messages);
      if (is_in_state (self, TL_BT_SENDER_ENDED))
        return TRUE;
      if (is_in_state (self, TL_BT_SENDER_FAILED))
        {
          g_set_error_literal (error, TL_ERROR, TL_ERROR_FAILED,
                               tl_bt_receiver_get_failure (self->receiver));
          return FALSE;
        }
    }

  /* Counted to the start of this period, in case it was we who were suspended. */
  if (start - self->heard_at > MAX_SILENT_SECONDS * G_TIME_SPAN_SECOND)
    return tl_fail (error, TL_ERROR_FAILED, "%s has not answered in %d seconds",
                    is_in_state (self, TL_BT_SENDER_STARTING) ? "the relay"
                                                              : "the relay or libbabeltrace2",
                    MAX_SILENT_SECONDS);
  return TRUE;
}

/* Returns: whether another worker is worth trying. */
static gboolean
dismiss_worker (Feeder *self, const GError *cause)
{
  TlTime reached = tl_bt_receiver_flush (self->receiver);
  g_autofree char *time = tl_time_format (reached, TL_TIME_STYLE_LOCAL, 0);

  if (self->interruption == NULL)
    self->interruption = reached == TL_TIME_MIN
                             ? g_strdup (cause->message)
                             : g_strdup_printf ("after %s, %s", time, cause->message);
  if (tl_bt_receiver_get_n_events (self->receiver) > self->n_events_at_start)
    self->n_fruitless_workers = 0;

  g_clear_pointer (&self->worker, tl_child_free);
  tl_bt_receiver_restart (self->receiver);
  self->started_at = g_get_monotonic_time () + self->n_fruitless_workers * PERIOD;
  return self->n_fruitless_workers++ < MAX_FRUITLESS_WORKERS;
}

static void
report_interruption (Feeder *self, TlTraceset *traceset, const char *outcome)
{
  g_autofree char *interruption = g_steal_pointer (&self->interruption);

  if (interruption != NULL)
    tl_traceset_warn (traceset, self->url, TL_OFFSET_NONE,
                      "%s. %s; the trace on the relay is not affected", interruption, outcome);
}

/* Works for a period at most. Returns: whether there can be more. */
static gboolean
feed (Feeder *self, TlTraceset *traceset)
{
  g_autoptr (GError) error = NULL;

  if (self->worker == NULL && g_get_monotonic_time () < self->started_at)
    {
      g_usleep (PERIOD);
      return TRUE;
    }

  if ((self->worker == NULL && !start_worker (self, &error)) || !receive (self, &error))
    return dismiss_worker (self, error);

  if (!is_in_state (self, TL_BT_SENDER_STARTING))
    report_interruption (self, traceset, "Attached again, but events in between may be missing");
  return !is_in_state (self, TL_BT_SENDER_ENDED);
}

static gpointer
feed_in_thread (gpointer data)
{
  g_autoptr (Feeder) self = data;

  for (;;)
    {
      g_autoptr (TlTraceset) traceset = g_weak_ref_get (&self->traceset);

      if (traceset == NULL || !tl_traceset_is_growing (traceset))
        return NULL;

      if (is_in_state (self, TL_BT_SENDER_ENDED) || !feed (self, traceset))
        {
          report_interruption (
              self, traceset,
              "The session is over or out of reach, and its last events may be missing");
          tl_bt_receiver_finish (self->receiver);
          tl_traceset_set_growing (traceset, FALSE);
          return NULL;
        }

      /* The source merges the session's streams, so nothing can come that is before its latest. */
      tl_traceset_set_horizon (traceset, tl_bt_receiver_flush (self->receiver));
    }
}

static gboolean
attach (Feeder *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!start_worker (self, error))
    return FALSE;

  while (failure == NULL && is_in_state (self, TL_BT_SENDER_STARTING) &&
         !g_cancellable_set_error_if_cancelled (cancellable, &failure))
    receive (self, &failure);

  if (failure == NULL)
    return TRUE;

  /* A crash says nothing against the session. */
  if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED))
    return dismiss_worker (self, failure);

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
tl_live_open (TlTraceset *traceset, const char *url, TlTime time_offset, GCancellable *cancellable,
              GError **error)
{
  if (!g_regex_match_simple (URL_PATTERN, url, G_REGEX_RAW, 0))
    return tl_fail (error, TL_ERROR_USAGE,
                    "Cannot follow %s: write net://RELAY[:PORT]/host/HOSTNAME/SESSION", url);

  if (tl_traceset_is_growing (traceset))
    return tl_fail (error, TL_ERROR_USAGE,
                    "Cannot follow %s together with another live session: open it by itself", url);

  g_autoptr (Feeder) self = g_new0 (Feeder, 1);
  g_autoptr (GError) failure = NULL;

  g_weak_ref_init (&self->traceset, traceset);
  self->url = g_strdup (url);
  self->messages = g_byte_array_new ();
  self->receiver = tl_bt_receiver_new (traceset, url, FORMAT);
  tl_bt_receiver_set_live (self->receiver, time_offset);
  tl_traceset_set_growing (traceset, TRUE);

  if (!attach (self, cancellable, &failure))
    return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
           tl_fail (error, TL_ERROR_FAILED,
                    "Cannot follow %s: %s. Check that lttng-relayd runs there, that the session "
                    "was created with --live, and that no other viewer is attached",
                    url, failure->message);

  g_thread_unref (g_thread_new ("live", feed_in_thread, g_steal_pointer (&self)));
  return TRUE;
}
