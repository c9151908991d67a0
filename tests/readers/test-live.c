/* Follows real sessions on a relay daemon of the test's own. */
#include "core/traceset-context.h"
#include "support/listing.h"
#include "support/lttng.h"
#include "support/paths.h"

#define POLL_MICROSECONDS 10000

typedef struct
{
  TlTraceset *traceset;
  TlTracesetContext *context;
  TlTime last_time;
  guint n_events;
} Viewer;

G_GNUC_PRINTF (1, 2)
static void
run_lttng (const char *format, ...)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  va_list arguments;
  int status;

  va_start (arguments, format);

  g_autofree char *rest = g_strdup_vprintf (format, arguments);
  g_autofree char *command = g_strconcat ("lttng --no-sessiond ", rest, NULL);

  va_end (arguments);
  g_spawn_command_line_sync (command, &out, &err, &status, &error);
  g_assert_no_error (error);
  if (status != 0)
    g_error ("%s: %s", command, err);
}

static char *
get_url (const char *session)
{
  return g_strdup_printf ("net://127.0.0.1:%s/host/%s/%s", tl_test_relay_start ()->live_port,
                          g_get_host_name (), session);
}

/* Two channels record every event, so there are always streams to merge. */
static char *
start_session (const char *name)
{
  tl_test_daemon_start ();
  run_lttng ("create %s --live=20000 --set-url=%s", name, tl_test_relay_start ()->url);
  for (int i = 0; i < 2; i++)
    {
      run_lttng ("enable-channel -u -s %s --subbuf-size=16k --num-subbuf=64 channel%d", name, i);
      run_lttng ("enable-event -u -s %s -c channel%d " TL_TEST_EVENT, name, i);
    }
  run_lttng ("start %s", name);

  /* libbabeltrace2 can abort on a session that has only just begun. Stopping waits until the relay
   * has its metadata. */
  tl_test_emit (1);
  run_lttng ("stop %s", name);
  run_lttng ("start %s", name);
  return get_url (name);
}

static TlHookResult
count_event (const TlEvent *event, gpointer data)
{
  Viewer *self = data;

  g_assert_cmpint (event->time, >=, self->last_time);
  g_assert_cmpstr (event->klass->name, ==, TL_TEST_EVENT);
  self->last_time = event->time;
  self->n_events++;
  return TL_HOOK_CONTINUE;
}

static void
attach (Viewer *self, const char *url)
{
  *self = (Viewer){ .traceset = tl_test_open_with (url, NULL) };
  self->context = tl_traceset_context_new (self->traceset);
  tl_traceset_context_add_event_hook (self->context, NULL, TL_PRIORITY_DEFAULT, count_event, self,
                                      NULL);
  tl_traceset_context_begin (self->context);
}

static void
detach (Viewer *self)
{
  tl_traceset_context_end (self->context);
  g_object_unref (self->context);
  g_object_unref (self->traceset);
}

static void
catch_up (Viewer *self)
{
  g_usleep (POLL_MICROSECONDS);
  tl_traceset_context_middle (self->context, TL_LIMIT_NONE);
}

/* A viewer gets what comes after it has found a stream, so emit until something arrives. */
static void
wait_for_flow (Viewer *self)
{
  while (self->n_events == 0)
    {
      g_assert_true (tl_traceset_is_growing (self->traceset));
      tl_test_emit (1);
      catch_up (self);
    }
}

static void
test_following_to_the_end (void)
{
  g_autofree char *url = start_session ("whole");
  const guint burst = 1000;
  Viewer viewer;

  attach (&viewer, url);
  wait_for_flow (&viewer);

  guint n_before = viewer.n_events;

  tl_test_emit (burst);
  while (viewer.n_events < n_before + 2 * burst)
    {
      g_assert_true (tl_traceset_is_growing (viewer.traceset));
      catch_up (&viewer);
    }

  run_lttng ("destroy whole");
  while (tl_traceset_is_growing (viewer.traceset))
    catch_up (&viewer);
  catch_up (&viewer);

  g_autofree char *warnings = tl_test_list_warnings (viewer.traceset);

  g_assert_cmpstr (warnings, ==, "");
  g_assert_cmpstr (tl_trace_get_name (tl_traceset_get_trace (viewer.traceset, 0)), ==, "whole/ust");
  detach (&viewer);
}

static void
note_release (gpointer is_released)
{
  g_atomic_int_set ((int *) is_released, TRUE);
}

static void
test_releasing (void)
{
  g_autofree char *url = start_session ("released");
  int is_released = FALSE;
  Viewer viewer;

  attach (&viewer, url);
  wait_for_flow (&viewer);
  g_object_set_data_full (G_OBJECT (viewer.traceset), "released", &is_released, note_release);
  detach (&viewer);

  while (!g_atomic_int_get (&is_released))
    g_usleep (POLL_MICROSECONDS);
  run_lttng ("destroy released");
}

static void
test_refusals (void)
{
  g_autofree char *url = get_url ("absent");
  g_autofree char *absent = tl_test_open_failure (url, NULL);
  g_autofree char *malformed = tl_test_open_failure ("net://127.0.0.1/absent", NULL);

  g_assert_true (g_pattern_match_simple ("Cannot follow net://*/absent: *--live*", absent));
  g_assert_nonnull (strstr (malformed, "write net://RELAY[:PORT]/host/HOSTNAME/SESSION"));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_func ("/live/releasing", test_releasing);
  g_test_add_func ("/live/following-to-the-end", test_following_to_the_end);
  g_test_add_func ("/live/refusals", test_refusals);
  return tl_test_lttng_run ();
}
