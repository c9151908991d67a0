#include "support/cli.h"

#include "support/paths.h"

static GSubprocess *
start (const char *first, va_list rest)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *program =
      g_test_build_filename (G_TEST_BUILT, "..", "src", "cli", "tracelight-cli", NULL);
  g_autoptr (GError) error = NULL;

  g_ptr_array_add (arguments, program);
  for (const char *argument = first; argument; argument = va_arg (rest, const char *))
    g_ptr_array_add (arguments, (gpointer) argument);
  g_ptr_array_add (arguments, NULL);

  tl_test_pass_folders (launcher);
  g_subprocess_launcher_setenv (launcher, "G_DEBUG", "fatal-warnings", TRUE);

  GSubprocess *process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments->pdata, &error);

  g_assert_no_error (error);
  return process;
}

static TlTestRun *
run_to_end (const char *first, va_list rest)
{
  g_autoptr (GSubprocess) process = start (first, rest);
  g_autoptr (GError) error = NULL;
  TlTestRun *run = g_new0 (TlTestRun, 1);

  /* This also holds all output to being UTF-8. */
  g_subprocess_communicate_utf8 (process, NULL, NULL, &run->out, &run->err, &error);
  g_assert_no_error (error);
  if (!g_subprocess_get_if_exited (process))
    g_error ("tracelight-cli was killed: %s", run->err);

  run->status = g_subprocess_get_exit_status (process);
  return run;
}

GSubprocess *
tl_test_cli_start (const char *first, ...)
{
  va_list rest;

  va_start (rest, first);
  GSubprocess *process = start (first, rest);
  va_end (rest);
  return process;
}

TlTestRun *
tl_test_cli_run (const char *first, ...)
{
  va_list rest;

  va_start (rest, first);
  TlTestRun *run = run_to_end (first, rest);
  va_end (rest);
  return run;
}

void
tl_test_run_free (TlTestRun *run)
{
  g_free (run->out);
  g_free (run->err);
  g_free (run);
}

char *
tl_test_cli_output (const char *first, ...)
{
  va_list rest;

  va_start (rest, first);
  g_autoptr (TlTestRun) run = run_to_end (first, rest);
  va_end (rest);

  if (run->status != 0)
    g_error ("tracelight-cli %s exited with %d: %s", first, run->status, run->err);
  return g_steal_pointer (&run->out);
}

void
tl_test_cli_fails (int status, const char *message, const char *first, ...)
{
  va_list rest;

  va_start (rest, first);
  g_autoptr (TlTestRun) run = run_to_end (first, rest);
  va_end (rest);

  if (run->status != status || !strstr (run->err, message))
    g_error ("Expected status %d and “%s”, not %d and “%s”", status, message, run->status,
             run->err);
}

guint
tl_test_count_lines (const char *text)
{
  guint n_lines = 0;

  for (; *text; text++)
    n_lines += *text == '\n';
  return n_lines;
}
