/* What fills the buffers, on real traces, and the rules that record again without it. */
#include "control/recording/buffer-meter.h"
#include "control/recording/recorded-events.h"
#include "control/recording/recorder.h"
#include "readers/open.h"
#include "support/lttng.h"
#include "support/paths.h"

#include <sched.h>

static TlTraceset *
open_traceset (const char *path)
{
  TlTraceset *traceset = tl_open_traceset (TL_ARGV (path), NULL, NULL, NULL);

  g_assert_nonnull (traceset);
  return traceset;
}

static TlBufferUse *
measure (const char *path)
{
  g_autoptr (TlTraceset) traceset = open_traceset (path);
  int permille = 0;

  return tl_measure_buffer_use (traceset, &permille, NULL);
}

/* The program stays on one CPU, and writes several times as much as a flight recorder holds. */
static char *
record_flight (void)
{
  g_autoptr (TlClient) client = tl_test_client_new (NULL, NULL);
  g_autofree char *cpu = g_strdup_printf ("%d", sched_getcpu ());
  TlRecipe *recipe = g_new0 (TlRecipe, 1);

  recipe->preset = &tl_bare_flight_preset;
  recipe->events = g_strsplit ("lttng_ust_tracef:*", ",", -1);
  recipe->program =
      g_strdupv ((GStrv) TL_ARGV ("taskset", "-c", cpu, tl_test_traced_path (), "100000"));
  recipe->buffer_mib = 1;
  recipe->output = tl_test_scratch_path ("flight");

  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);

  g_assert_true (tl_recorder_run (recorder, client, NULL, NULL));
  return g_strdup (recipe->output);
}

/* Whatever the machine's speed, a ring that has wrapped holds as much as its own rate predicts. */
static void
test_wrapped_snapshot (void)
{
  tl_test_daemon_start ();

  g_autofree char *path = record_flight ();
  g_autoptr (TlBufferUse) use = measure (path);
  const TlBuffer *buffer = tl_buffer_use_find_busiest (use, NULL);
  const TlEventLoad *load = buffer->loads->pdata[0];
  double held = (double) buffer->covered / TL_SECOND;

  g_assert_cmpuint (use->buffers->len, ==, 1);
  g_assert_false (buffer->is_kernel);
  g_assert_cmpuint (buffer->loads->len, ==, 1);
  g_assert_cmpstr (load->group, ==, TL_TEST_EVENT);
  g_assert_cmpfloat_with_epsilon (load->events_per_second * held,
                                  tl_test_count_events (path, TL_TEST_EVENT), 1);
  g_assert_cmpfloat_with_epsilon (tl_buffer_estimate_seconds (buffer, 1, NULL) / held, 1, 0.05);
  g_assert_null (tl_buffer_use_find_busiest (use, TL_ARGV (TL_TEST_EVENT)));
}

static void
test_gaps_do_not_count (void)
{
  g_autofree char *path = tl_test_fixture_path ("lost-events");
  g_autoptr (TlBufferUse) use = measure (path);
  g_autoptr (TlTraceset) traceset = open_traceset (path);
  const TlBuffer *busiest = tl_buffer_use_find_busiest (use, NULL);
  double n_counted = 0;

  g_assert_true (use->has_lost_events);
  g_assert_true (busiest->is_kernel);
  g_assert_cmpint (busiest->covered, <, tl_range_length (tl_traceset_get_bounds (traceset)));

  for (guint i = 0; i < use->buffers->len; i++)
    {
      const TlBuffer *buffer = use->buffers->pdata[i];

      g_assert_cmpfloat (tl_buffer_estimate_seconds (busiest, 1, NULL), <=,
                         tl_buffer_estimate_seconds (buffer, 1, NULL));
      for (guint j = 0; j < buffer->loads->len; j++)
        n_counted += ((TlEventLoad *) buffer->loads->pdata[j])->events_per_second *
                     buffer->covered / TL_SECOND;
    }

  /* Some events remain within the gaps. */
  g_assert_cmpfloat (n_counted + 1, <,
                     tl_test_count_events (path, "*") -
                         tl_test_count_events (path, "lttng_statedump_*"));
}

static void
test_omission (void)
{
  g_autofree char *path = tl_test_sample_path ();
  g_autoptr (TlTraceset) traceset = open_traceset (path);
  g_auto (GStrv) all = tl_list_recorded_events (traceset, NULL);
  g_auto (GStrv) fewer = tl_list_recorded_events (
      traceset, TL_ARGV ("syscall_{entry,exit}_read", "irq_softirq_{entry,exit}", "sched_waking"));
  const char *const *rules = (const char *const *) fewer;

  g_assert_true (g_strv_contains ((const char *const *) all, "syscall_*"));
  g_assert_true (g_strv_contains ((const char *const *) all, "irq_softirq_exit"));

  for (const char *const *rule =
           TL_ARGV ("sched_switch", "irq_softirq_raise", "syscall_entry_write");
       *rule; rule++)
    g_assert_true (g_strv_contains (rules, *rule));
  for (const char *const *rule =
           TL_ARGV ("syscall_*", "syscall_entry_read", "syscall_exit_read", "syscall_entry_unknown",
                    "irq_softirq_entry", "irq_softirq_exit", "sched_waking");
       *rule; rule++)
    g_assert_false (g_strv_contains (rules, *rule));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_func ("/buffer-use/wrapped-snapshot", test_wrapped_snapshot);
  g_test_add_func ("/buffer-use/gaps-do-not-count", test_gaps_do_not_count);
  g_test_add_func ("/buffer-use/omission", test_omission);
  return tl_test_lttng_run ();
}
