/* The commands index, info, threads, intervals and counters. */
#include "support/cli.h"
#include "support/paths.h"

#define WORKER "--thread=168"

static char *sample;

/* Of CSV without quoted commas. */
static gint64
sum_column (const char *csv, const char *key)
{
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);
  g_auto (GStrv) keys = g_strsplit (lines[0], ",", -1);
  guint column = 0;
  gint64 sum = 0;

  while (!g_str_equal (keys[column], key))
    column++;
  for (char **line = lines + 1; **line; line++)
    {
      g_auto (GStrv) cells = g_strsplit (*line, ",", -1);

      sum += g_ascii_strtoll (cells[column], NULL, 10);
    }
  return sum;
}

/* What comes before a time and what comes after it add up to the whole. */
static void
assert_additive (const char *command, const char *option, const char *key)
{
  g_autofree char *whole = tl_test_cli_output (command, "--format=csv", sample, option, NULL);
  g_autofree char *before =
      tl_test_cli_output (command, "--format=csv", "--end=+2.5s", sample, option, NULL);
  g_autofree char *after =
      tl_test_cli_output (command, "--format=csv", "--begin=+2.5s", sample, option, NULL);

  g_assert_cmpint (sum_column (before, key), >, 0);
  g_assert_cmpint (sum_column (after, key), >, 0);
  g_assert_cmpint (sum_column (before, key) + sum_column (after, key), ==, sum_column (whole, key));
}

static void
test_info (void)
{
  g_autofree char *indexed = tl_test_cli_output ("index", "--format=json", sample, NULL);
  g_autofree char *cached = tl_test_cli_output ("info", "--format=json", sample, NULL);
  g_autofree char *text = tl_test_cli_output ("info", "--no-cache", sample, NULL);
  g_autofree char *lossy = tl_test_fixture_path ("lost-events");
  g_autofree char *csv = tl_test_cli_output ("info", "--format=csv", lossy, NULL);

  g_assert_cmpstr (indexed, ==, cached);
  g_assert_true (g_str_has_prefix (cached, "{\"events\":67039,\"lost_events\":0,"));
  g_assert_nonnull (strstr (cached, "\"start_ns\":1798199009462814595,"));
  g_assert_nonnull (strstr (text, "\nDuration        3.340 995 550 s\n"));
  g_assert_cmpint (sum_column (csv, "lost_events"), ==, 56713);
  g_assert_true (g_str_has_prefix (csv, "events,lost_events,start_ns,end_ns,traces,warnings,"
                                        "lost_packets,contradictions,gaps\n"));
  assert_additive ("info", NULL, "events");
}

static void
test_coverage (void)
{
  g_autofree char *path = tl_test_fixture_path ("snapshots");
  g_autofree char *text = tl_test_cli_output ("info", path, NULL);
  g_autofree char *json = tl_test_cli_output ("info", "--format", "json", path, NULL);
  g_autoptr (TlTestRun) findings = tl_test_cli_run ("findings", path, NULL);

  g_assert_nonnull (strstr (text, "Reaches back    2.00 s\n"));
  g_assert_nonnull (strstr (text, "Coverage        +0.146717990s to +2.148034880s (2.00 s)"));
  g_assert_nonnull (strstr (text, "+0.146717990s (147 ms): CPU 0 does not reach back this far\n"));
  g_assert_nonnull (strstr (json, "\"coverage\":{\"start_ns\":1798199016308834525,"));
  g_assert_nonnull (strstr (json, "{\"cause\":\"ended\",\"start_ns\":1798199018310151415,"));
  g_assert_nonnull (
      strstr (findings->err, "slow_function could not run. The trace has no function calls."));
}

static void
test_threads (void)
{
  g_autofree char *json = tl_test_cli_output ("threads", "--format=json", sample, NULL);

  g_assert_nonnull (strstr (json, "{\"tid\":167,\"pid\":162,\"ptid\":162,\"name\":\"worker-0\","
                                  "\"birth_ns\":1798199011017932985,\"switches\":98,"));
  g_assert_nonnull (strstr (json, "\"name\":\"rcu_preempt\",\"birth_ns\":0,"));
  assert_additive ("threads", NULL, "switches");
  assert_additive ("threads", NULL, "cpu_ns");
}

static void
test_odd_names (void)
{
  g_autofree char *oddities = tl_test_fixture_path ("oddities");
  g_autofree char *csv = tl_test_cli_output ("threads", "--format=csv", oddities, NULL);
  g_autofree char *events = tl_test_cli_output ("events", "--format=json", oddities, NULL);

  g_assert_nonnull (strstr (csv, "'="));
  g_assert_null (strstr (csv, ",="));
  g_assert_null (strchr (csv, '\t'));
  g_assert_null (strchr (events, '\t'));
  g_assert_nonnull (strstr (events, "\\\\xff"));
}

static void
test_intervals (void)
{
  g_autofree char *slow = tl_test_cli_output ("intervals", WORKER, "--filter",
                                              "submode ~ sleep && duration > 20ms", sample, NULL);
  g_autofree char *cpu = tl_test_cli_output ("intervals", "--cpu=1", "--begin=+2s", "--end=+2.25s",
                                             "--format=csv", sample, NULL);

  g_assert_nonnull (strstr (slow, "  blocked  clock_nanosleep"));
  g_assert_null (strstr (slow, "user"));
  g_assert_cmpint (sum_column (cpu, "duration_ns"), ==, 250000000);
  assert_additive ("intervals", WORKER, "duration_ns");

  tl_test_cli_fails (2, "either --thread", "intervals", sample, NULL);
  tl_test_cli_fails (2, "either --thread", "intervals", WORKER, "--cpu=0", sample, NULL);
  tl_test_cli_fails (2, "CPU 64", "intervals", "--cpu=64", sample, NULL);
}

static void
test_counters (void)
{
  const char *event = "--event=sched_switch", *field = "--field=fields.next_tid";
  g_autofree char *values =
      tl_test_cli_output ("counters", "--format=csv", event, field, "--split=cpu", "--begin=+1s",
                          "--end=+2s", sample, NULL);
  g_autofree char *events = tl_test_cli_output ("events", "--filter=name == \"sched_switch\"",
                                                "--begin=+1s", "--end=+2s", sample, NULL);
  gint64 sum = 0;

  for (const char *at = events; (at = strstr (at, "next_tid=")) != NULL; at++)
    sum += g_ascii_strtoll (at + strlen ("next_tid="), NULL, 10);
  g_assert_cmpint (sum, >, 0);
  g_assert_cmpint (sum_column (values, "value"), ==, sum);

  tl_test_cli_fails (2, "needs --event NAME and --field", "counters", event, sample, NULL);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  sample = tl_test_sample_path ();
  g_test_add_func ("/summaries/info", test_info);
  g_test_add_func ("/summaries/coverage", test_coverage);
  g_test_add_func ("/summaries/threads", test_threads);
  g_test_add_func ("/summaries/odd-names", test_odd_names);
  g_test_add_func ("/summaries/intervals", test_intervals);
  g_test_add_func ("/summaries/counters", test_counters);
  return g_test_run ();
}
