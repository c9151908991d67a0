#include "core/base/cache.h"
#include "core/base/files.h"
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/census/census.h"
#include "support/catalog.h"
#include "support/cli.h"
#include "support/paths.h"
#include "support/wait.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#define N_EVENTS 18775

static char *
copy_trace (void)
{
  g_autofree char *original = tl_test_fixture_path ("lost-events");
  char *copy = tl_test_scratch_path ("trace");

  g_assert_true (g_spawn_sync (NULL, (char *[]){ "cp", "-r", original, copy, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  return copy;
}

static TlModel *
open_model (const char *path, TlModelFlags flags)
{
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);

  return tl_model_new (traceset, flags);
}

static void
assert_results (TlModel *model)
{
  TlSummary density;

  tl_history_summarize (tl_model_get_history (model), tl_census_get_density_row (model),
                        TL_RANGE_ALL, &density);
  g_assert_cmpuint (tl_model_get_n_events (model), ==, N_EVENTS);
  g_assert_cmpfloat_with_epsilon (density.area / TL_SECOND, N_EVENTS, 2);
}

/* Loads the trace, and checks its results and that a warning says @warning, or that none is about
 * the cache. Returns: whether the cache answered. */
static gboolean
load (const char *path, const char *warning)
{
  g_autoptr (TlModel) model = open_model (path, TL_MODEL_DEFAULT);

  g_assert_true (tl_model_load (model, NULL, NULL));
  assert_results (model);

  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (tl_model_get_traceset (model));
  gboolean is_said = FALSE;

  for (guint i = 0; i < warnings->len; i++)
    is_said |=
        strstr (((TlWarning *) warnings->pdata[i])->cause, warning ? warning : "cache") != NULL;
  g_assert_cmpint (is_said, ==, warning != NULL);
  return tl_model_is_from_cache (model);
}

/* Returns: (transfer full): the paths in the cache folder. */
static GPtrArray *
list_cache (void)
{
  g_autofree char *folder = tl_cache_get_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  return paths;
}

static guint
count_cache_files (void)
{
  g_autoptr (GPtrArray) paths = list_cache ();

  return paths->len;
}

static void
test_second_opening (void)
{
  g_autofree char *path = copy_trace ();

  g_assert_false (load (path, NULL));
  g_assert_true (load (path, NULL));
  g_assert_cmpuint (count_cache_files (), ==, 1);
}

static void
test_no_cache (void)
{
  g_autofree char *path = copy_trace ();
  g_autoptr (TlModel) model = open_model (path, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  g_assert_cmpuint (count_cache_files (), ==, 0);
}

static void
test_replaced_trace (void)
{
  g_autofree char *path = copy_trace ();
  g_autofree char *stream = g_build_filename (path, "kernel", "kernel_0", NULL);
  g_autofree char *bytes = NULL;
  GStatBuf before;
  gsize size;

  load (path, NULL);

  /* The same size and modification time, as a copy that preserves times would leave. */
  g_assert_no_errno (g_stat (stream, &before));
  g_assert_true (g_file_get_contents (stream, &bytes, &size, NULL));
  g_assert_true (g_file_set_contents (stream, bytes, size, NULL));
  g_assert_no_errno (
      utimensat (AT_FDCWD, stream, (struct timespec[]){ before.st_atim, before.st_mtim }, 0));

  g_assert_false (load (path, NULL));
}

static void
test_damaged_file (void)
{
  g_autofree char *path = copy_trace ();

  load (path, NULL);

  g_autoptr (GPtrArray) files = list_cache ();
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (files->pdata[0], &bytes, &size, NULL));
  bytes[size / 3] ^= 1;

  const gsize lengths[] = { size, size - 1, 5, 0 };

  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_assert_true (g_file_set_contents (files->pdata[0], bytes, lengths[i], NULL));
      g_assert_false (load (path, "was damaged"));
      g_assert_true (load (path, NULL));
    }
}

static void
test_unusable_folder (void)
{
  g_autofree char *path = copy_trace ();
  g_autofree char *folder = tl_cache_get_folder ();

  /* Unlike a folder without permission, a file in its place stops root too. */
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  g_assert_true (g_file_set_contents (folder, "", 0, NULL));
  g_assert_false (load (path, "cannot be written"));
}

static void
test_full_disk (void)
{
  g_autofree char *path = copy_trace ();
  struct rlimit original;

  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &original));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 50000, original.rlim_max }));
  g_assert_false (load (path, "cannot be written"));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &original));
  g_assert_cmpuint (count_cache_files (), ==, 0);
}

static void
test_cancelled (void)
{
  g_autofree char *path = copy_trace ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  TlModel *model = open_model (path, TL_MODEL_DEFAULT);

  g_cancellable_cancel (cancellable);
  g_assert_false (tl_model_load (model, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_object_unref (model);
  g_assert_cmpuint (count_cache_files (), ==, 0);
}

static void
test_two_at_once (void)
{
  g_autofree char *path = copy_trace ();
  g_autoptr (TlModel) slower = open_model (path, TL_MODEL_DEFAULT);

  /* The faster one trims the cache, and must spare the other's draft. */
  g_assert_false (load (path, NULL));
  g_assert_true (tl_model_load (slower, NULL, NULL));
  g_assert_cmpuint (count_cache_files (), ==, 1);
  g_assert_true (load (path, NULL));
}

static void
test_killed (void)
{
  g_autofree char *path = copy_trace ();
  g_autofree char *folder = tl_cache_get_folder ();

  for (gulong delay = 0; delay <= 10000; delay += 2500)
    {
      g_autoptr (GSubprocess) victim = tl_test_cli_start ("index", path, NULL);

      TL_TEST_WAIT (g_file_test (folder, G_FILE_TEST_EXISTS));
      /* The delay only varies where it dies. */
      g_usleep (delay);
      g_subprocess_force_exit (victim);
      g_assert_true (g_subprocess_wait (victim, NULL, NULL));

      load (path, NULL);
      g_assert_cmpuint (count_cache_files (), ==, 1);
      tl_remove_tree (folder);
    }
}

static char *
dup_cpu_summaries (TlModel *model)
{
  TlCatalog *catalog = tl_test_get_catalog (model);
  TlRange range = tl_model_get_range (model);
  GString *text = g_string_new (NULL);

  for (TlCpuId id = 0; id < catalog->n_cpus; id++)
    for (TlTime time = range.begin; time < range.end; time += tl_range_length (range) / 50)
      {
        TlSummary summary;

        tl_history_summarize (tl_model_get_history (model), tl_catalog_get_cpu (catalog, id)->row,
                              (TlRange){ range.begin, time }, &summary);
        g_string_append_printf (text, "%" G_GUINT64_FORMAT " ", (guint64) summary.count);
      }
  return g_string_free (text, FALSE);
}

/* The first model has written the file, and the second has found it. */
static void
test_truncated_while_open (void)
{
  g_autofree char *path = copy_trace ();
  g_autoptr (TlModel) writer = open_model (path, TL_MODEL_DEFAULT);

  g_assert_true (tl_model_load (writer, NULL, NULL));

  g_autoptr (TlModel) finder = open_model (path, TL_MODEL_DEFAULT);

  g_assert_true (tl_model_load (finder, NULL, NULL));
  g_assert_true (tl_model_is_from_cache (finder));

  g_autofree char *before = dup_cpu_summaries (writer);
  g_autoptr (GPtrArray) files = list_cache ();

  g_assert_no_errno (truncate (files->pdata[0], 0));

  g_autofree char *of_writer = dup_cpu_summaries (writer);
  g_autofree char *of_finder = dup_cpu_summaries (finder);

  g_assert_cmpstr (of_writer, ==, before);
  g_assert_cmpstr (of_finder, ==, before);
  assert_results (finder);
}

static void
test_over_the_limit (void)
{
  g_autofree char *path = copy_trace ();
  g_autofree char *other = tl_test_fixture_path ("lost-events");

  g_assert_true (tl_cache_set_limit (1024, NULL));
  g_assert_false (load (path, "more than the limit of 1.0"));
  g_assert_true (load (path, NULL));
  g_assert_false (load (other, "more than the limit"));
  g_assert_cmpuint (count_cache_files (), ==, 1);
}

static void
test_open_archive_stays (void)
{
  g_autofree char *folder = tl_test_fixture_path ("lost-events");
  g_autofree char *path = tl_test_scratch_path ("trace.tar");

  g_assert_true (g_spawn_sync (folder, (char *[]){ "tar", "cf", path, ".", NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));

  TlModel *model = open_model (path, TL_MODEL_NO_CACHE);
  guint64 size = tl_cache_get_size ();

  tl_cache_clear ();
  g_assert_cmpuint (size, >, 0);
  g_assert_cmpuint (tl_cache_get_size (), ==, size);

  g_object_unref (model);
  tl_cache_clear ();
  g_assert_cmpuint (tl_cache_get_size (), ==, 0);
}

static void
test_trim (void)
{
  g_autofree char *old = copy_trace ();
  g_autofree char *recent = tl_test_fixture_path ("lost-events");

  load (old, NULL);

  g_autoptr (GPtrArray) files = list_cache ();

  g_assert_no_errno (utimensat (AT_FDCWD, files->pdata[0], (struct timespec[]){ { 1 }, { 1 } }, 0));
  g_assert_true (tl_cache_set_limit (tl_cache_get_size () * 3 / 2, NULL));
  load (recent, NULL);
  g_assert_false (g_file_test (files->pdata[0], G_FILE_TEST_EXISTS));
  g_assert_true (load (recent, NULL));

  tl_cache_clear ();
  g_assert_cmpuint (tl_cache_get_size (), ==, 0);
}

static void
test_settings_versions (void)
{
  g_autofree char *fixture = tl_test_fixture_path ("cache-v1.ini");
  g_autofree char *path =
      g_build_filename (g_get_user_config_dir (), "tracelight", "cache.ini", NULL);
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (tl_cache_get_limit (), ==, TL_CACHE_DEFAULT_LIMIT);
  g_assert_true (tl_cache_set_limit (1, NULL));
  g_assert_true (g_file_get_contents (fixture, &text, NULL, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  g_assert_cmpuint (tl_cache_get_limit (), ==, 10737418240);

  g_assert_true (g_file_set_contents (path, "[Cache]\nversion=2\n", -1, NULL));
  g_assert_false (tl_cache_set_limit (1, &error));
  g_assert_nonnull (strstr (error->message, path));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/cache/second-opening", test_second_opening);
  g_test_add_func ("/cache/no-cache", test_no_cache);
  g_test_add_func ("/cache/replaced-trace", test_replaced_trace);
  g_test_add_func ("/cache/damaged-file", test_damaged_file);
  g_test_add_func ("/cache/unusable-folder", test_unusable_folder);
  g_test_add_func ("/cache/full-disk", test_full_disk);
  g_test_add_func ("/cache/cancelled", test_cancelled);
  g_test_add_func ("/cache/two-at-once", test_two_at_once);
  g_test_add_func ("/cache/killed", test_killed);
  g_test_add_func ("/cache/truncated-while-open", test_truncated_while_open);
  g_test_add_func ("/cache/over-the-limit", test_over_the_limit);
  g_test_add_func ("/cache/open-archive-stays", test_open_archive_stays);
  g_test_add_func ("/cache/trim", test_trim);
  g_test_add_func ("/cache/settings-versions", test_settings_versions);
  return g_test_run ();
}
