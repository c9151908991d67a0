/* Reading a session chunk by chunk gives what reading its finished trace gives. */
#include "core/base/files.h"
#include "readers/ctf/watch/watch.h"
#include "support/listing.h"
#include "support/paths.h"
#include "support/reading.h"
#include "support/wait.h"

#include <glib/gstdio.h>

/* Hands over one chunk at a time, and then ends or fails. */
typedef struct
{
  TlChunkSource source;
  const char *const *chunks;
  gboolean fails;
} Script;

static Script script;

static TlSessionState
collect (TlChunkSource *source, GPtrArray *chunks, GCancellable *cancellable, GError **error)
{
  if (*script.chunks == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "The link broke.");
      return TL_SESSION_FAILED;
    }

  g_ptr_array_add (chunks, g_strdup (*script.chunks++));
  return *script.chunks != NULL || script.fails ? TL_SESSION_RECORDS : TL_SESSION_ENDED;
}

static void
keep (TlChunkSource *source)
{
}

static TlChunkSource *
open_script (const char *url, TlTraceset *traceset, GCancellable *cancellable, GError **error)
{
  return &script.source;
}

static TlTraceset *
watch_to_end (const char *const *chunks, gboolean fails)
{
  TlTraceset *traceset = tl_traceset_new ();

  script = (Script){ { collect, keep }, chunks, fails };
  g_assert_true (tl_watch_open (traceset, "lttng:///demo", open_script, 0, NULL, NULL));
  TL_TEST_WAIT (!tl_traceset_is_growing (traceset));
  return traceset;
}

static void
check_same (const char *root, const char *const *chunks)
{
  g_autoptr (TlTraceset) watched = watch_to_end (chunks, FALSE);
  g_autoptr (TlTraceset) finished = tl_test_open_with (root, NULL);
  TlRange bounds = tl_traceset_get_bounds (finished);
  TlRange ranges[] = { TL_RANGE_ALL, { bounds.begin + tl_range_length (bounds) / 2, TL_TIME_MAX } };

  g_assert_cmpuint (tl_test_read_all (watched, NULL, NULL), >, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autofree char *actual = tl_test_list_events (watched, ranges[i]);
      g_autofree char *expected = tl_test_list_events (finished, ranges[i]);

      tl_test_assert_same_lines (actual, expected);
    }
}

static void
test_losses (void)
{
  g_autofree char *root = tl_test_fixture_path ("lost-events");

  check_same (root, (const char *[]){ root, NULL });
}

static void
test_ctf2 (void)
{
  g_autofree char *trace = tl_test_fixture_path ("ctf2");
  g_autofree char *chunk = tl_test_scratch_path ("chunk");
  g_autofree char *copy = g_build_filename (chunk, "kernel", NULL);

  g_assert_no_errno (g_mkdir (chunk, 0700));
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "cp", "-r", trace, copy, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  check_same (trace, (const char *[]){ chunk, NULL });
}

static void
test_recorded (gconstpointer name)
{
  g_autofree char *root = tl_test_external_path (name);

  if (root == NULL)
    return;

  g_autofree char *archives = g_build_filename (root, "archives", NULL);
  g_autoptr (GPtrArray) chunks = tl_folder_list (archives, NULL) ?: g_ptr_array_new ();

  if (chunks->len == 0)
    g_ptr_array_add (chunks, root);
  g_ptr_array_add (chunks, NULL);
  check_same (root, (const char *const *) chunks->pdata);
}

static void
test_failure (void)
{
  g_autofree char *root = tl_test_fixture_path ("lost-events");
  g_autoptr (TlTraceset) watched = watch_to_end ((const char *[]){ root, NULL }, TRUE);
  g_autofree char *warnings = tl_test_list_warnings (watched);

  g_assert_cmpuint (tl_test_read_all (watched, NULL, NULL), >, 0);
  g_assert_nonnull (strstr (warnings, "later events are not shown"));
  g_assert_nonnull (strstr (warnings, "The link broke."));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/ctf-watch/losses", test_losses);
  g_test_add_func ("/ctf-watch/ctf2", test_ctf2);
  g_test_add_data_func ("/ctf-watch/rotated-kernel", "recorded/rotated", test_recorded);
  g_test_add_data_func ("/ctf-watch/lttng-2.15", "recorded/server-ctf2", test_recorded);
  g_test_add_func ("/ctf-watch/failure", test_failure);
  return g_test_run ();
}
