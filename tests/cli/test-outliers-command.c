/* The command "outliers" with its page in the manual, and the latencies of functions. */
#include "support/cli.h"
#include "support/paths.h"

#define PROMPT "$ tracelight-cli "
#define MAX_WORDS 10

/* @example is a command line without the program, and then its output. */
static void
check_example (const char *example)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_auto (GStrv) parts = g_strsplit (example, "\n", 2);
  g_auto (GStrv) words = NULL;
  const char *argv[MAX_WORDS] = { NULL };

  g_assert_true (g_shell_parse_argv (parts[0], NULL, &words, NULL));
  g_assert_cmpuint (g_strv_length (words), <=, MAX_WORDS);
  for (guint i = 0; words[i] != NULL; i++)
    argv[i] = g_str_equal (words[i], "data/sample/server") ? sample : words[i];

  g_autofree char *output = tl_test_cli_output (argv[0], argv[1], argv[2], argv[3], argv[4],
                                                argv[5], argv[6], argv[7], argv[8], argv[9], NULL);

  g_assert_cmpstr (output, ==, parts[1]);
}

static void
test_manual (void)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "../doc/outliers.md", NULL);
  g_autofree char *page = NULL;

  g_assert_true (g_file_get_contents (path, &page, NULL, NULL));

  g_auto (GStrv) examples = g_strsplit (page, PROMPT, -1);

  g_assert_nonnull (examples[1]);
  for (char **example = examples + 1; *example != NULL; example++)
    {
      char *fence = strstr (*example, "```");

      if (fence != NULL)
        *fence = '\0';
      check_example (*example);
    }
}

static void
test_mistakes (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autoptr (TlTestRun) absent = tl_test_cli_run ("outliers", "--function=nothing", sample, NULL);

  tl_test_cli_fails (2, "does not go with another kind", "outliers", "--function=f", "--kind=sched",
                     sample, NULL);
  tl_test_cli_fails (2, "need --kind span", "outliers", "--function=f", "--span=x", sample, NULL);
  tl_test_cli_fails (2, "needs both", "outliers", "--from=sched_switch", sample, NULL);
  tl_test_cli_fails (2, "has the TID 99999", "latency", "--thread=99999", sample, NULL);
  g_assert_nonnull (strstr (absent->err, "--name nothing: The trace shows no such case"));
}

static void
test_inner_causes_are_indented (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *text = tl_test_cli_output ("outliers", "--causes", sample, NULL);
  g_autofree char *csv = tl_test_cli_output ("outliers", "--causes", "--format=csv", sample, NULL);

  g_assert_nonnull (strstr (text, "212 ms  6 of 240 calls of handle_request"));
  g_assert_nonnull (strstr (text, "213 ms    Part of the above: 6 of 240 calls of append_journal"));
  g_assert_null (strstr (csv, "Part of the above"));
}

/* A call counts whole in the range where it returns, though it began before that. */
static void
test_function_latencies (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *longest = tl_test_cli_output (
      "latency", "--kind=function", "--name=handle_request", "--thread=169", "--longest=1",
      "--begin=1798199011600000000", "--end=1798199011700000000", "--format=csv", sample, NULL);
  g_autofree char *all =
      tl_test_cli_output ("latency", "--kind=function", "--format=csv", sample, NULL);

  g_assert_nonnull (
      strstr (longest, "\nhandle_request,function,worker-2,169,20,,17981990115562413"));
  g_assert_nonnull (strstr (all, "\nsearch_index,function,600,"));
}

/* Without a kernel trace, a thread is what the function tracer calls it. */
static void
test_threads_of_a_function_trace (void)
{
  g_autofree char *path = tl_test_scratch_path ("calls.json");

  g_assert_true (
      g_file_set_contents (path,
                           "[{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":5,\"ts\":10,\"dur\":3},"
                           "{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":6,\"ts\":11,\"dur\":7},"
                           "{\"ph\":\"B\",\"name\":\"unfinished\",\"pid\":1,\"tid\":6,\"ts\":20},"
                           "{\"ph\":\"X\",\"name\":\"g\",\"pid\":1,\"tid\":5,\"ts\":30,\"dur\":2}]",
                           -1, NULL));

  g_autofree char *one =
      tl_test_cli_output ("latency", "--kind=function", "--thread=6", "--format=csv", path, NULL);

  g_assert_cmpuint (tl_test_count_lines (one), ==, 2);
  g_assert_nonnull (strstr (one, "\nf,function,1,7000,"));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/outliers-command/manual", test_manual);
  g_test_add_func ("/outliers-command/inner-causes-are-indented", test_inner_causes_are_indented);
  g_test_add_func ("/outliers-command/mistakes", test_mistakes);
  g_test_add_func ("/outliers-command/function-latencies", test_function_latencies);
  g_test_add_func ("/outliers-command/threads-of-a-function-trace",
                   test_threads_of_a_function_trace);
  return g_test_run ();
}
