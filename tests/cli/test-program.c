/* What all commands share: help, exit status, times, files, pipes and signals. */
#include "support/cli.h"
#include "support/paths.h"

#include <signal.h>

static char *sample;

static void
test_help (void)
{
  g_autofree char *version = tl_test_cli_output ("--version", NULL);
  g_autofree char *help = tl_test_cli_output ("--help", NULL);
  g_autofree char *command_help = tl_test_cli_output ("help", "events", NULL);

  g_assert_cmpstr (version, ==, "tracelight-cli " TL_VERSION "\n");
  g_assert_nonnull (strstr (help, "\n  intervals "));
  g_assert_nonnull (strstr (command_help, "--filter=EXPR"));
  g_assert_nonnull (strstr (command_help, "--begin=T"));
}

static void
test_wrong_usage (void)
{
  tl_test_cli_fails (2, "Commands:", NULL, NULL);
  tl_test_cli_fails (2, "“evnts” is not a command", "evnts", sample, NULL);
  tl_test_cli_fails (2, "needs a trace", "info", NULL);
  tl_test_cli_fails (2, "tracelight-cli info --help", "info", "--limit=1", sample, NULL);
  tl_test_cli_fails (2, "text, csv, json", "info", "--format", "xml", sample, NULL);
  tl_test_cli_fails (2, "--begin: “soon” is not a time", "info", "--begin", "soon", sample, NULL);
  tl_test_cli_fails (2, "is before --begin", "info", "--begin=+2s", "--end=+1s", sample, NULL);
  tl_test_cli_fails (2, "nonesuch", "info", "--reader", "nonesuch", sample, NULL);
}

static void
test_no_trace (void)
{
  g_autofree char *path = tl_test_scratch_path ("red\033[31m");

  tl_test_cli_fails (1, "red\\x1b[31m", "info", path, NULL);
}

static void
assert_only_file (const char *path, const char *start)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_str_has_prefix (text, start));
  g_assert_nonnull (g_dir_read_name (listing));
  g_assert_null (g_dir_read_name (listing));
}

static void
test_output (void)
{
  g_autofree char *path = tl_test_scratch_path ("threads.csv");
  g_autofree char *missing = tl_test_scratch_path ("missing/file");
  g_autofree char *out = tl_test_cli_output ("threads", "--format=csv", "-o", path, sample, NULL);

  g_assert_cmpstr (out, ==, "");
  assert_only_file (path, "tid,pid,");
  tl_test_cli_fails (2, "No thread", "intervals", "--thread=99999", "--output", path, sample, NULL);
  assert_only_file (path, "tid,pid,");
  tl_test_cli_fails (1, "missing/file: No such file", "info", "--output", missing, sample, NULL);
  tl_test_cli_fails (1, "No space left", "events", "--output", "/dev/full", sample, NULL);
}

/* Returns once it is printing, with far more to go than a pipe holds. */
static GSubprocess *
start_printing (void)
{
  GSubprocess *process = tl_test_cli_start ("events", sample, NULL);
  char byte;

  g_assert_cmpint (
      g_input_stream_read (g_subprocess_get_stdout_pipe (process), &byte, 1, NULL, NULL), ==, 1);
  return process;
}

static void
test_closed_pipe (void)
{
  g_autoptr (GSubprocess) process = start_printing ();
  char byte;

  g_input_stream_close (g_subprocess_get_stdout_pipe (process), NULL, NULL);
  g_assert_cmpint (
      g_input_stream_read (g_subprocess_get_stderr_pipe (process), &byte, 1, NULL, NULL), ==, 0);
  g_assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

/* Nobody reads the pipe, so this also shows that a blocked write gives way. */
static void
test_interrupt (void)
{
  g_autoptr (GSubprocess) process = start_printing ();

  g_subprocess_send_signal (process, SIGINT);
  g_assert_true (g_subprocess_wait (process, NULL, NULL));
  g_assert_true (g_subprocess_get_if_signaled (process));
  g_assert_cmpint (g_subprocess_get_term_sig (process), ==, SIGINT);
}

static char *
ask_with_cores (const char *n_cores, const char *command, const char *option)
{
  g_setenv ("TRACELIGHT_CORES", n_cores, TRUE);

  char *answer = tl_test_cli_output (command, option, "--no-cache", "--format=csv", sample, NULL);

  g_unsetenv ("TRACELIGHT_CORES");
  return answer;
}

static void
test_any_number_of_cores (void)
{
  static const char *const questions[][2] = {
    { "intervals", "--cpu=1" },
    { "latency", "--kind=syscall" },
    { "stats", "--by=cpu,process,submode,event" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *one = ask_with_cores ("1", questions[i][0], questions[i][1]);
      g_autofree char *two = ask_with_cores ("2", questions[i][0], questions[i][1]);
      g_autofree char *many = ask_with_cores ("16", questions[i][0], questions[i][1]);

      g_assert_cmpuint (tl_test_count_lines (one), >, 10);
      g_assert_cmpstr (two, ==, one);
      g_assert_cmpstr (many, ==, one);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  sample = tl_test_sample_path ();
  g_test_add_func ("/program/help", test_help);
  g_test_add_func ("/program/wrong-usage", test_wrong_usage);
  g_test_add_func ("/program/no-trace", test_no_trace);
  g_test_add_func ("/program/output", test_output);
  g_test_add_func ("/program/closed-pipe", test_closed_pipe);
  g_test_add_func ("/program/interrupt", test_interrupt);
  g_test_add_func ("/program/any-number-of-cores", test_any_number_of_cores);
  return g_test_run ();
}
