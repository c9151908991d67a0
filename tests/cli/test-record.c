/* tracelight-cli record, against a real daemon. */
#include "support/cli.h"
#include "support/lttng.h"
#include "support/paths.h"

static void
test_functions (void)
{
  g_autofree char *output = tl_test_scratch_path ("trace");

  tl_test_daemon_start ();
  g_free (tl_test_cli_output ("record", "--preset", "functions", "--output", output, "--",
                              tl_test_traced_path (), "1", "--not-our-option", NULL));

  g_assert_cmpuint (tl_test_count_events (output, "*:func_entry"), ==, 2);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static void
test_interrupt (void)
{
  g_autofree char *output = tl_test_scratch_path ("trace");

  tl_test_daemon_start ();

  g_autoptr (GSubprocess) cli =
      tl_test_cli_start ("record", "--events", TL_TEST_EVENT, "--output", output, NULL);
  g_autoptr (GDataInputStream) messages =
      g_data_input_stream_new (g_subprocess_get_stderr_pipe (cli));
  g_autofree char *line = g_data_input_stream_read_line (messages, NULL, NULL, NULL);

  g_assert_cmpstr (line, ==, "Recording. Press Ctrl+C to stop.");
  tl_test_emit (7);
  g_subprocess_send_signal (cli, SIGINT);

  g_assert_true (g_subprocess_wait_check (cli, NULL, NULL));
  g_assert_cmpuint (tl_test_count_events (output, TL_TEST_EVENT), ==, 7);
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

static void
test_failures (void)
{
  g_autofree char *output = tl_test_scratch_path ("trace");

  tl_test_daemon_start ();
  tl_test_cli_fails (2, "--output", "record", "--", "true", NULL);
  tl_test_cli_fails (2, "not “best”", "record", "--preset", "best", "-o", output, NULL);
  tl_test_cli_fails (2, "needs a program", "record", "--preset", "all", "-o", output, NULL);
  tl_test_cli_fails (2, "needs a unit", "record", "--duration", "5", "-o", output, NULL);
  tl_test_cli_fails (1, "kernel", "record", "--preset", "kernel", "-o", output, "true", NULL);

  g_assert_false (g_file_test (output, G_FILE_TEST_EXISTS));
  g_assert_cmpuint (tl_test_count_sessions (), ==, 0);
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_func ("/record/functions", test_functions);
  g_test_add_func ("/record/interrupt", test_interrupt);
  g_test_add_func ("/record/failures", test_failures);
  return tl_test_lttng_run ();
}
