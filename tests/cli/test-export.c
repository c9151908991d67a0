#include "support/cli.h"
#include "support/paths.h"

#include <string.h>

static void
test_kernel_timelines (void)
{
  g_autofree char *trace = tl_test_fixture_path ("ftrace/trace.dat.xz");
  g_autofree char *json = tl_test_cli_output ("export", "--to", "chrome", "--begin", "25.0237",
                                              "--end", "25.02404", trace, NULL);

  g_assert_true (g_str_has_prefix (json, "{\"traceEvents\":[\n"));
  g_assert_nonnull (strstr (json, "\"args\":{\"name\":\"CPU 1\"}"));
  g_assert_nonnull (strstr (json, "\"args\":{\"name\":\"worker-0 (168) state\"}"));
  g_assert_nonnull (strstr (json, "\"name\":\"syscall clone3\",\"dur\":78.176}"));

  /* These are cut at the range's two ends. */
  g_assert_nonnull (strstr (json, "\"name\":\"wait_cpu fork\",\"dur\":22.823}"));
  g_assert_nonnull (strstr (json, "\"name\":\"worker-0 (168)\",\"dur\":317.177}"));
}

/* Its threads have names with quotes, tabs and bytes that are not UTF-8. */
static void
test_chrome_reads_back (void)
{
  g_autofree char *trace = tl_test_fixture_path ("oddities");
  g_autofree char *path = tl_test_scratch_path ("export.json");
  g_autofree char *out =
      tl_test_cli_output ("export", "--to=chrome", "--output", path, trace, NULL);
  g_autoptr (TlTestRun) run = tl_test_cli_run ("events", path, NULL);

  g_assert_cmpstr (out, ==, "");
  g_assert_cmpstr (run->err, ==, "");
  g_assert_nonnull (strstr (run->out, "CPU 3 run queue"));
  g_assert_null (strstr (run->out, "overlapping"));
}

static void
test_counter_ends_at_a_gap (void)
{
  g_autofree char *trace = tl_test_scratch_path ("trace.txt");

  g_assert_true (g_file_set_contents (trace,
                                      "a-1 [000] 1.000000: cpu_frequency: state=800 cpu_id=0\n"
                                      "a-1 [000] 2.000000: e: n=1\n"
                                      "CPU:0 [LOST 5 EVENTS]\n"
                                      "a-1 [000] 4.000000: cpu_frequency: state=900 cpu_id=0\n"
                                      "a-1 [000] 5.000000: e: n=2\n",
                                      -1, NULL));

  g_autofree char *json = tl_test_cli_output ("export", "--to=chrome", trace, NULL);
  g_autofree char *before = tl_test_cli_output ("export", "--to=chrome", "--end=2.0", trace, NULL);

  g_assert_null (strstr (json, "\"ph\":\"C\""));
  g_assert_nonnull (strstr (json, "\"name\":\"800\",\"dur\":1000000.000}"));
  g_assert_nonnull (strstr (json, "\"name\":\"900\",\"dur\":1000000.000}"));
  g_assert_nonnull (strstr (before, "frequency (kHz)\",\"args\":{\"value\":800}"));
}

/* Returns: the PID of the first event whose line has @text. */
static gint64
find_pid (const char *json, const char *text)
{
  const char *found = strstr (json, text);

  g_assert_nonnull (found);
  return g_ascii_strtoll (g_strrstr_len (json, found - json, "\"pid\":") + strlen ("\"pid\":"),
                          NULL, 10);
}

static void
test_calls_stay_on_their_host (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *other = tl_test_fixture_path ("oddities");
  g_autofree char *json = tl_test_cli_output ("export", "--to=chrome", other, sample, NULL);
  const char *first_call = strstr (json, "{\"ph\":\"B\"");

  g_assert_nonnull (first_call);
  g_assert_cmpint (find_pid (first_call, "\"name\""), ==,
                   find_pid (json, "\"worker-0 (167) state\""));
}

static void
test_ctf (void)
{
  g_autofree char *trace = tl_test_fixture_path ("oddities");
  g_autofree char *folder = tl_test_scratch_path ("export");
  g_autofree char *out =
      tl_test_cli_output ("export", "--to=ctf", "--end=+0.2s", "--output", folder, trace, NULL);
  g_autofree char *expected = tl_test_cli_output ("events", "--end=+0.2s", trace, NULL);
  g_autofree char *events = tl_test_cli_output ("events", folder, NULL);

  g_assert_cmpstr (out, ==, "");
  g_assert_cmpuint (tl_test_count_lines (events), >, 0);
  g_assert_cmpuint (tl_test_count_lines (events), ==, tl_test_count_lines (expected));
  tl_test_cli_fails (1, "exists already", "export", "--to=ctf", "--output", folder, trace, NULL);
}

static void
assert_export_answers_the_same (const char *trace, const char *command)
{
  g_autofree char *name = g_path_get_basename (trace);
  g_autofree char *export_name = g_strconcat (name, "-export", NULL);
  g_autofree char *folder = tl_test_scratch_path (export_name);

  g_free (tl_test_cli_output ("export", "--to=ctf", "--output", folder, trace, NULL));

  g_autofree char *expected = tl_test_cli_output (command, "--format=csv", trace, NULL);
  g_autofree char *answer = tl_test_cli_output (command, "--format=csv", folder, NULL);

  g_assert_cmpuint (tl_test_count_lines (expected), >, 2);
  g_assert_cmpstr (answer, ==, expected);
}

static void
test_ctf_answers_the_same (void)
{
  static const char *const cases[][2] = {
    { "oddities", "threads" },
    { "lost-events", "threads" },
    { "uftrace/args-explicit", "report" },
    { "uftrace/fork-exec", "report" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *trace = tl_test_fixture_path (cases[i][0]);

      assert_export_answers_the_same (trace, cases[i][1]);
    }
}

static void
write_in (const char *folder, const char *name, const char *bytes, gssize size)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_assert_true (g_file_set_contents (path, bytes, size, NULL));
}

/* Who runs at the start is told by a CPU's first switch, whichever of an export's classes it has.
 */
static void
test_ctf_of_switches_in_two_shapes (void)
{
  /* The CPU; then the time, the two TIDs, the state, and a call stack with its depth. */
  static const char first_cpu[] = { 0, 10, 1, 2, 1, 1, 9, 90, 2, 1, 1, 1, 9 };
  static const char second_cpu[] = { 1, 40, 3, 4, 1, 2, 9, 9, 60, 4, 3, 1, 1, 9 };
  g_autofree char *trace = tl_test_scratch_path ("kernel");

  g_assert_no_errno (g_mkdir_with_parents (trace, 0700));
  write_in (trace, "metadata",
            "/* CTF 1.8 */\n"
            "typealias integer { size = 8; } := u8;\n"
            "trace { major = 1; minor = 8; byte_order = le; };\n"
            "env { domain = \"kernel\"; };\n"
            "clock { name = c; };\n"
            "stream { packet.context := struct { u8 cpu_id; }; event.header := struct {\n"
            "  integer { size = 8; map = clock.c.value; } timestamp; }; };\n"
            "event { name = sched_switch; fields := struct {\n"
            "  u8 prev_tid; u8 next_tid; u8 prev_state; u8 depth; u8 stack[depth]; }; };\n",
            -1);
  write_in (trace, "kernel_0", first_cpu, sizeof first_cpu);
  write_in (trace, "kernel_1", second_cpu, sizeof second_cpu);
  assert_export_answers_the_same (trace, "threads");
}

static void
test_usage (void)
{
  g_autofree char *trace = tl_test_fixture_path ("oddities");

  tl_test_cli_fails (2, "needs --to", "export", trace, NULL);
  tl_test_cli_fails (2, "chrome", "export", "--to=pdf", trace, NULL);
  tl_test_cli_fails (2, "needs --output", "export", "--to=ctf", trace, NULL);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/export/kernel-timelines", test_kernel_timelines);
  g_test_add_func ("/export/chrome-reads-back", test_chrome_reads_back);
  g_test_add_func ("/export/counter-ends-at-a-gap", test_counter_ends_at_a_gap);
  g_test_add_func ("/export/calls-stay-on-their-host", test_calls_stay_on_their_host);
  g_test_add_func ("/export/ctf", test_ctf);
  g_test_add_func ("/export/ctf-answers-the-same", test_ctf_answers_the_same);
  g_test_add_func ("/export/ctf-of-switches-in-two-shapes", test_ctf_of_switches_in_two_shapes);
  g_test_add_func ("/export/usage", test_usage);
  return g_test_run ();
}
