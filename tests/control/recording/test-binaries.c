/* A copy of a remote trace names its functions without the host's files: a real daemon and sshd. */
#include "control/recording/copies.h"
#include "control/recording/recorder.h"
#include "state/analyses/symbols/binary-finder.h"
#include "support/cli.h"
#include "support/lttng.h"
#include "support/paths.h"

#define FUNCTION "parse_last_request"

/* The ways to put the program at $2, from its build at $1. */
#define AS_BUILT "cp \"$1\" \"$2\""
#define STRIPPED                                                                                   \
  "objcopy --only-keep-debug \"$1\" \"$2.debug\" && "                                              \
  "objcopy --strip-all --add-gnu-debuglink=\"$2.debug\" \"$1\" \"$2\""
#define WITHOUT_BUILD_ID                                                                           \
  "objcopy --remove-section=.note.gnu.build-id \"$1\" \"$2\" 2>/dev/null && "                      \
  "touch -t 200001010000 \"$2\""

static void
run_script (TlClient *client, const char *script, const char *first, const char *second)
{
  g_autoptr (GError) error = NULL;

  g_free (tl_shell_run_script (tl_client_get_shell (client), TL_RUN_DEFAULT, script,
                               TL_ARGV (first, second), NULL, &error));
  g_assert_no_error (error);
}

static char *
deploy (TlClient *client, const char *script)
{
  g_autofree char *folder = g_path_get_dirname (tl_test_traced_path ());
  g_autofree char *built = g_build_filename (folder, "crashing", NULL);
  char *program = tl_test_scratch_path ("the \"board's\" $program");

  run_script (client, script, built, program);
  return program;
}

static char *
record (TlClient *client, const char *program)
{
  TlRecipe *recipe = g_new0 (TlRecipe, 1);
  g_autoptr (GError) error = NULL;

  recipe->preset = tl_preset_find ("functions");
  recipe->program = g_strdupv ((GStrv) TL_ARGV (program, "1", "0"));
  recipe->output = tl_test_scratch_path ("recorded/trace");
  recipe->buffer_mib = 1;

  g_autoptr (TlRecorder) recorder = tl_recorder_new (recipe, TL_PROCESS_DETACHED);

  tl_test_daemon_start ();
  tl_recorder_run (recorder, client, NULL, &error);
  g_assert_no_error (error);
  return g_strdup (recipe->output);
}

static gboolean
names_function (const char *trace)
{
  g_autofree char *report = tl_test_cli_output ("report", trace, NULL);

  return strstr (report, FUNCTION) != NULL;
}

static void
test_fetched (gconstpointer script)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autofree char *program = deploy (client, script);
  g_autofree char *trace = record (client, program);

  run_script (client, "rm -f \"$1\" \"$1.debug\"", program, "");
  g_assert_true (names_function (trace));

  /* No function of the C library was recorded. */
  run_script (client, "! find \"$1\" -name 'libc.so*' | grep .", trace, "");
}

static char *
download (TlClient *client, const char *trace, const char *name)
{
  char *copy = tl_test_scratch_path (name);

  g_assert_true (tl_download_recording (tl_client_get_shell (client), (TlDownload){ trace, copy },
                                        NULL, NULL));
  return copy;
}

static void
test_rebuilt (void)
{
  g_autoptr (TlParams) host = tl_test_sshd_start ();

  if (host == NULL)
    return;

  g_autoptr (TlClient) client = tl_test_client_new (host, NULL);
  g_autofree char *program = deploy (client, AS_BUILT);
  g_autofree char *trace = record (client, program);

  run_script (client, AS_BUILT, tl_test_traced_path (), program);

  g_autofree char *alone = download (client, trace, "elsewhere/copy");
  g_autofree char *sysroot = g_build_filename (alone, TL_OWN_SYSROOT, NULL);
  g_autofree char *beside_earlier = download (client, trace, "recorded/copy");

  g_assert_false (g_file_test (sysroot, G_FILE_TEST_EXISTS));
  g_assert_false (names_function (alone));
  g_assert_true (names_function (beside_earlier));
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_data_func ("/binaries/stripped", STRIPPED, test_fetched);
  g_test_add_data_func ("/binaries/without-build-id", WITHOUT_BUILD_ID, test_fetched);
  g_test_add_func ("/binaries/rebuilt", test_rebuilt);
  return tl_test_lttng_run ();
}
