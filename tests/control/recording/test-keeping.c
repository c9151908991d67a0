/* Naming, listing, copying and deleting recordings, against a real daemon and sshd. */
#include "control/lttng/ledger.h"
#include "control/lttng/listing.h"
#include "control/lttng/recording-list.h"
#include "control/lttng/recording-name.h"
#include "control/recording/copies.h"
#include "control/recording/removal.h"
#include "control/transport/errors.h"
#include "support/lttng.h"
#include "support/paths.h"

#include <glib/gstdio.h>

#define AWKWARD_NAME "-it's a \"test\" $(false) \\ é"
#define AWKWARD_FOLDER "a *b* [c]\n$(false) 'd'"
#define TIME "-\\d{8}-\\d{6}$"

typedef struct
{
  TlClient *client;
  TlNode *tree; /* After the last operation. */
  GError *error;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer is_remote)
{
  g_autoptr (TlParams) host = is_remote ? tl_test_sshd_start () : NULL;

  tl_test_daemon_start ();
  fixture->client = tl_test_client_new (host, NULL);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  tl_client_tell (fixture->client, TL_RUN_SLOW, "destroy --all", NULL, NULL, NULL);
  g_clear_object (&fixture->client);
  g_clear_pointer (&fixture->tree, tl_node_free);
  g_clear_error (&fixture->error);
}

static void
list (Fixture *fixture)
{
  g_autoptr (TlNode) previous = fixture->tree;
  g_autoptr (GError) error = NULL;

  fixture->tree = tl_list_host (fixture->client, previous, NULL, &error);
  g_assert_no_error (error);
}

static void
attempt (Fixture *fixture, TlOperation *operation, const TlNode *node, TlParams *answers)
{
  g_autoptr (TlParams) params = node ? tl_node_collect_params (node) : tl_params_new (NULL);

  tl_params_merge (params, answers);
  g_hash_table_unref (answers);
  g_clear_error (&fixture->error);
  operation (fixture->client, params, NULL, &fixture->error);
  list (fixture);
}

#define FIND(kind, name) tl_node_find (fixture->tree, TL_NODE_##kind, name)
#define FIRST_OF(parent) tl_node_find (parent, TL_NODE_RECORDING, NULL)
#define LEFT FIND (RECORDINGS, NULL)
#define TRY(operation, node, ...)                                                                  \
  attempt (fixture, operation, node, tl_params_new (__VA_ARGS__, NULL))
#define DO(...)                                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    TRY (__VA_ARGS__);                                                                             \
    g_assert_no_error (fixture->error);                                                            \
  }                                                                                                \
  G_STMT_END
#define assert_match(text, pattern) g_assert_true (g_regex_match_simple (pattern, text, 0, 0))

static void
start_session (Fixture *fixture, const char *name, const char *mode, const char *folder)
{
  g_autoptr (TlParams) params =
      tl_params_new ("session", name, "mode", mode, "folder", folder, "domain", "userspace",
                     "events", TL_TEST_EVENT, NULL);

  g_assert_true (tl_create_session (fixture->client, params, NULL, NULL));
  g_assert_true (tl_enable_events (fixture->client, params, NULL, NULL));
  g_assert_true (tl_start_session (fixture->client, params, NULL, NULL));
  list (fixture);
}

/* Runs @script in @folder. Returns: its output. */
static char *
run_in (Fixture *fixture, const char *folder, const char *script)
{
  char *output =
      tl_shell_run_script (tl_client_get_shell (fixture->client), TL_RUN_DEFAULT,
                           "cd \"$1\" && eval \"$2\"", TL_ARGV (folder, script), NULL, NULL);

  g_assert_nonnull (output);
  return output;
}

static void
assert_contents (Fixture *fixture, const char *folder, const char *expected)
{
  g_autofree char *found = run_in (fixture, folder, "find . | LC_ALL=C sort | tr '\\n' ' '");

  g_assert_cmpstr (found, ==, expected);
}

static void
assert_title_is_name (const TlNode *recording)
{
  g_autofree char *title = tl_recording_dup_local_name (tl_node_get (recording, "trace"));

  g_assert_cmpstr (title, ==, tl_node_get_name (recording));
}

static void
test_shared_folder (Fixture *fixture, gconstpointer data)
{
  g_autofree char *folder = tl_test_scratch_path (AWKWARD_FOLDER);

  start_session (fixture, "one", "snapshot", folder);
  tl_test_emit (2);
  start_session (fixture, AWKWARD_NAME, "snapshot", folder);
  tl_test_emit (3);
  DO (tl_record_snapshot, FIND (SESSION, "one"), NULL);
  DO (tl_record_snapshot, FIND (SESSION, AWKWARD_NAME), "label", "crash");

  const TlNode *first = FIRST_OF (FIND (SESSION, "one"));

  assert_match (tl_node_get_name (first), ".-one-snapshot-1" TIME);
  assert_title_is_name (first);
  g_assert_cmpuint (tl_params_get_number (first->params, "disk_size"), >, 0);
  assert_match (tl_node_get_name (FIRST_OF (FIND (SESSION, AWKWARD_NAME))), "é-crash-1" TIME);
  assert_title_is_name (FIRST_OF (FIND (SESSION, AWKWARD_NAME)));
  g_assert_null (LEFT);

  DO (tl_destroy_session, FIND (SESSION, "one"), NULL);
  g_assert_cmpuint (LEFT->children->len, ==, 1);
  DO (tl_rename_recording, FIRST_OF (LEFT), "new_label", "before the fix");
  assert_match (tl_node_get_name (FIRST_OF (LEFT)), "-one-before the fix-1" TIME);
  assert_title_is_name (FIRST_OF (LEFT));

  DO (tl_delete_recording, FIRST_OF (LEFT), NULL);
  g_assert_null (LEFT);
  g_assert_cmpuint (tl_test_count_events (folder, TL_TEST_EVENT), ==, 3);
  DO (tl_delete_recording, FIND (RECORDING, NULL), NULL);
  assert_contents (fixture, folder, ". ");
}

static void
test_delete_spares_others (Fixture *fixture, gconstpointer data)
{
  g_autofree char *folder = tl_test_scratch_path (AWKWARD_FOLDER);

  start_session (fixture, "s", "normal", folder);
  tl_test_emit (4);
  DO (tl_stop_session, FIND (SESSION, "s"), NULL);
  TRY (tl_delete_recording, FIND (RECORDING, NULL), NULL);
  g_assert_nonnull (strstr (fixture->error->message, "writes to it"));
  DO (tl_destroy_session, FIND (SESSION, "s"), NULL);

  g_free (
      run_in (fixture, folder,
              "mv ust/uid/*/* t && rm -r ust && mkdir -p ust/uid/0 ../other kernel && "
              "cp -r t ../other/64-bit && ln -s ../../../other ust/uid/1 && mv t ust/uid/0/t && "
              "echo a >notes && echo b >kernel/fork_1 && echo c >ust/uid/0/t/backup_1"));
  TRY (tl_delete_recording, FIRST_OF (LEFT), NULL);
  g_assert_nonnull (strstr (fixture->error->message, "left alone"));
  assert_contents (fixture, folder,
                   ". ./kernel ./kernel/fork_1 ./notes ./ust ./ust/uid ./ust/uid/0 ./ust/uid/0/t "
                   "./ust/uid/0/t/backup_1 ./ust/uid/1 ");

  g_autofree char *other = tl_test_scratch_path ("other");

  g_assert_cmpuint (tl_test_count_events (other, TL_TEST_EVENT), ==, 4);
}

/* A dialog can stay open while a later session writes to the same folder. */
static void
test_delete_only_what_was_shown (Fixture *fixture, gconstpointer data)
{
  start_session (fixture, "s", "normal", NULL);
  tl_test_emit (1);
  DO (tl_destroy_session, FIND (SESSION, "s"), NULL);

  g_autofree char *folder = g_strdup (tl_node_get (FIRST_OF (LEFT), "trace"));

  TRY (tl_delete_recording, FIRST_OF (LEFT), "label_key", "label-of-an-earlier-one");
  g_assert_nonnull (strstr (fixture->error->message, "taken its place"));
  DO (tl_delete_recording, FIRST_OF (LEFT), NULL);
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
}

static void
test_chunks (Fixture *fixture, gconstpointer data)
{
  start_session (fixture, "s", "normal", NULL);
  tl_test_emit (2);
  DO (tl_rotate_session, FIND (SESSION, "s"), NULL);
  tl_test_emit (3);
  assert_match (tl_node_get_name (FIND (RECORDING, NULL)), "-s-chunk-1" TIME);
  assert_title_is_name (FIND (RECORDING, NULL));

  g_autofree char *root = g_strdup (tl_node_get (FIND (RECORDING, NULL), "root"));

  DO (tl_delete_recording, FIND (RECORDING, NULL), NULL);
  DO (tl_destroy_session, FIND (SESSION, "s"), NULL);
  g_assert_cmpuint (tl_test_count_events (root, TL_TEST_EVENT), ==, 3);
  DO (tl_delete_recording, FIRST_OF (LEFT), NULL);
  g_assert_false (g_file_test (root, G_FILE_TEST_EXISTS));
}

/* The chunks of a watched session are in CTF 2, and another session's kernel snapshots lie beside
 * them. */
static void
test_watched_beside_snapshots (Fixture *fixture, gconstpointer data)
{
  g_autofree char *folder = tl_test_scratch_path ("shared");
  g_autofree char *fixtures = tl_test_fixture_path (".");
  g_autofree char *copying = tl_quote_command (TL_ARGV (
      "sh", "-c",
      "c=$1/archives/20261225T121201+0000-20261225T121202+0000-0; mkdir -p \"$c\" && "
      "cp -r ctf2 \"$c/kernel\" && cp -r snapshots/*-2 \"$1\" && touch \"$1/" TL_WATCHED_MARK "\"",
      "sh", folder));

  g_free (run_in (fixture, fixtures, copying));
  g_assert_true (tl_ledger_amend (NULL, folder, NULL, "machine", "board", NULL));
  list (fixture);
  g_assert_cmpuint (LEFT->children->len, ==, 2);

  DO (tl_delete_recording, FIND (RECORDING, "board-server-ctf2-20261225-121201"), NULL);
  g_assert_cmpuint (LEFT->children->len, ==, 1);
  DO (tl_delete_recording, FIND (RECORDING, "board-snapshots-snapshot-3-20261225-114338"), NULL);
  assert_contents (fixture, folder, ". ");
}

static void
check_saving (Fixture *fixture, const char *root)
{
  g_autofree char *folder = tl_test_scratch_path ("saved");
  g_autofree char *copy = g_build_filename (folder, tl_node_get_name (FIRST_OF (LEFT)), NULL);

  g_free (run_in (fixture, root, "echo private >diary"));
  DO (tl_save_recording, FIRST_OF (LEFT), "copy_folder", "~/saved");
  g_assert_cmpuint (tl_test_count_events (copy, TL_TEST_EVENT), ==, 6);

  g_autofree char *names = run_in (fixture, copy, "ls -A");

  g_assert_cmpstr (names, ==, "ust\n");
  TRY (tl_save_recording, FIRST_OF (LEFT), "copy_folder", folder);
  g_assert_nonnull (strstr (fixture->error->message, "exists already"));
}

static void
test_remote (Fixture *fixture, gconstpointer data)
{
  g_autofree char *root = tl_test_scratch_path (AWKWARD_FOLDER);

  if (g_test_failed ())
    return;

  start_session (fixture, "s", "normal", root);
  tl_test_emit (6);
  DO (tl_destroy_session, FIND (SESSION, "s"), NULL);
  check_saving (fixture, root);

  g_autofree char *copy = tl_copy_recording (fixture->client, root, NULL, NULL, NULL, NULL);
  g_autofree char *again = tl_copy_recording (fixture->client, root, NULL, NULL, NULL, NULL);

  assert_match (copy, "/copies/the \"lab's\" board-s" TIME);
  g_assert_true (g_str_has_suffix (copy, tl_node_get_name (FIRST_OF (LEFT))));
  g_assert_cmpstr (again, ==, copy);

  DO (tl_rename_recording, FIRST_OF (LEFT), "new_label", "..");

  g_autofree char *renamed = tl_find_copy (fixture->client, FIRST_OF (LEFT)->params);

  assert_match (renamed, "board-s-\\.\\." TIME);
  g_assert_cmpuint (tl_test_count_events (renamed, TL_TEST_EVENT), ==, 6);

  DO (tl_delete_recording, FIRST_OF (LEFT), "with_copy", "true");
  g_assert_false (g_file_test (renamed, G_FILE_TEST_EXISTS));
  assert_contents (fixture, root, ". ./diary ");
}

static void
install_entry (const char *root, const char *text)
{
  g_autofree char *host_key = tl_ledger_dup_key (NULL, "/");
  g_autofree char *key = tl_ledger_dup_key (NULL, root);
  g_autofree char *folder =
      g_build_filename (g_get_user_data_dir (), "tracelight", "recordings", host_key, NULL);
  g_autofree char *path = g_strconcat (folder, "/", key, ".ini", NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_ledger_versions (void)
{
  static const char root[] = "/data/caf\xe9 100%";
  g_autofree char *path = g_strconcat (root, "/snapshot-1-20261231-101714-2", NULL);
  g_autofree char *fixture = tl_test_fixture_path ("control/ledger-v1.ini");
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_get_contents (fixture, &text, NULL, NULL));
  install_entry (root, text);

  g_autoptr (TlParams) entry = tl_recording_find_entry (NULL, path);
  g_autoptr (TlParams) recording =
      tl_recording_describe (entry, path, "\"trace_name\": \"in CTF 2\",");

  g_assert_cmpstr (tl_params_get (entry, "root"), ==, root);
  g_assert_cmpstr (tl_params_get (recording, "recording"), ==,
                   "board-in CTF 2-before the fix-3-20261231-101714");

  install_entry (root, "[Tracelight Recordings]\nversion=2\n");
  g_assert_false (tl_ledger_amend (NULL, root, &error, "session", "s", NULL));
  g_assert_error (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_INVALID);
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add ("/keeping/shared-folder", Fixture, NULL, set_up, test_shared_folder, tear_down);
  g_test_add ("/keeping/delete-spares-others", Fixture, NULL, set_up, test_delete_spares_others,
              tear_down);
  g_test_add ("/keeping/delete-only-what-was-shown", Fixture, NULL, set_up,
              test_delete_only_what_was_shown, tear_down);
  g_test_add ("/keeping/chunks", Fixture, NULL, set_up, test_chunks, tear_down);
  g_test_add ("/keeping/watched-beside-snapshots", Fixture, NULL, set_up,
              test_watched_beside_snapshots, tear_down);
  g_test_add ("/keeping/remote", Fixture, "remote", set_up, test_remote, tear_down);
  g_test_add_func ("/keeping/ledger-versions", test_ledger_versions);
  return tl_test_lttng_run ();
}
