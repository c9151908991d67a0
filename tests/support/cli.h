/* Runs tracelight-cli as a user would. A test that uses it lists `cli_program` under 'depends'. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  int status; /* The exit status; a death by signal fails the test. */
  char *out;
  char *err;
} TlTestRun;

/* These take the program's arguments, up to a NULL. It uses the test case's XDG folders. */

TlTestRun *tl_test_cli_run (const char *first, ...) G_GNUC_NULL_TERMINATED;
void tl_test_run_free (TlTestRun *run);

/* Asserts that it succeeds. Returns: its standard output. */
char *tl_test_cli_output (const char *first, ...) G_GNUC_NULL_TERMINATED;

/* Asserts that it exits with @status, and that its standard error contains @message. */
void tl_test_cli_fails (int status, const char *message, const char *first,
                        ...) G_GNUC_NULL_TERMINATED;

/* Only starts it, with a pipe from its standard output and one from its standard error. */
GSubprocess *tl_test_cli_start (const char *first, ...) G_GNUC_NULL_TERMINATED;

guint tl_test_count_lines (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTestRun, tl_test_run_free)
