/* Where tests find their traces. */
#pragma once

#include <gio/gio.h>

/* Starts a test program whose cases each get empty XDG folders of their own. */
void tl_test_init (int *argc, char ***argv);

/* The bundled sample: a kernel and a user-space trace of a small server. */
char *tl_test_sample_path (void);

/* tests/fixtures/@name */
char *tl_test_fixture_path (const char *name);

/* @name in the collection of third-party traces, which is not part of the project: the folder
 * $TRACELIGHT_TEST_TRACES. Without it, marks the test as skipped and returns NULL. */
char *tl_test_external_path (const char *name);

/* @name in a scratch folder that is removed after the test case. */
char *tl_test_scratch_path (const char *name);

/* Gives the programs that @launcher starts the test case's home and XDG folders. */
void tl_test_pass_folders (GSubprocessLauncher *launcher);
