#include "core/base/cache.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "readers/archive/archive.h"
#include "readers/archive/extract.h"
#include "support/listing.h"
#include "support/paths.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#define TEXT_TRACE "a-1 [000] 10: e: n=1\n"

/* The extension of @path chooses the format. */
static struct archive *
begin_archive (const char *path)
{
  struct archive *archive = archive_write_new ();

  if (g_str_has_suffix (path, ".zst"))
    {
      archive_write_set_format_ustar (archive);
      archive_write_add_filter_zstd (archive);
    }
  else
    g_assert_cmpint (archive_write_set_format_filter_by_ext (archive, path), ==, ARCHIVE_OK);
  archive_write_set_options (archive, "compression-level=1");
  g_assert_cmpint (archive_write_open_filename (archive, path), ==, ARCHIVE_OK);
  return archive;
}

/* For a link, @content is its target. */
static void
add_entry (struct archive *archive, const char *name, mode_t type, const char *content, gsize size)
{
  struct archive_entry *entry = archive_entry_new ();

  archive_entry_set_pathname (entry, name);
  archive_entry_set_mode (entry, type | 0600);
  archive_entry_set_size (entry, size);
  if (type == AE_IFLNK)
    archive_entry_set_symlink (entry, content);
  g_assert_cmpint (archive_write_header (archive, entry), ==, ARCHIVE_OK);
  archive_write_data (archive, content, size);
  archive_entry_free (entry);
}

static char *
pack_fixture (const char *name)
{
  g_autofree char *folder = tl_test_fixture_path ("oddities/kernel");
  g_autoptr (GPtrArray) files = tl_folder_list (folder, NULL);
  char *path = tl_test_scratch_path (name);
  struct archive *archive = begin_archive (path);

  /* Backward, so that the metadata is first. */
  for (guint i = files->len; i-- > 0;)
    {
      g_autofree char *content = NULL;
      gsize size;

      if (g_file_get_contents (files->pdata[i], &content, &size, NULL))
        add_entry (archive, strstr (files->pdata[i], "oddities/kernel"), AE_IFREG, content, size);
    }
  archive_write_free (archive);
  return path;
}

static void
test_format (gconstpointer name)
{
  g_autofree char *original_path = tl_test_fixture_path ("oddities");
  g_autofree char *path = pack_fixture (name);
  g_autoptr (TlTraceset) original = tl_test_open_with (original_path, NULL);
  g_autoptr (TlTraceset) unpacked = tl_test_open_with (path, NULL);
  g_autofree char *expected = tl_test_list_events (original, TL_RANGE_ALL);
  g_autofree char *events = tl_test_list_events (unpacked, TL_RANGE_ALL);
  TlTrace *trace = tl_traceset_get_trace (unpacked, 0);

  tl_test_assert_same_lines (events, expected);
  g_assert_cmpstr (tl_trace_get_name (trace), ==, "session/kernel");
  g_assert_true (g_str_has_prefix (tl_trace_get_path (trace), g_get_user_cache_dir ()));
}

static char *
dup_fingerprint (const char *path)
{
  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);

  return tl_traceset_dup_fingerprint (traceset);
}

static void
test_reuse (void)
{
  g_autofree char *path = pack_fixture ("session.tar");
  g_autofree char *first = dup_fingerprint (path);
  g_autofree char *second = dup_fingerprint (path);
  struct archive *archive = begin_archive (path);

  g_assert_cmpstr (first, ==, second);

  add_entry (archive, "trace.txt", AE_IFREG, TEXT_TRACE, strlen (TEXT_TRACE));
  archive_write_free (archive);

  g_autoptr (TlTraceset) replaced = tl_test_open_with (path, NULL);

  g_assert_cmpstr (tl_trace_get_format (tl_traceset_get_trace (replaced, 0)), ==, "ftrace text");
}

static void
test_cut_short (void)
{
  g_autofree char *path = pack_fixture ("session.tar");
  GStatBuf status;

  g_assert_no_errno (g_stat (path, &status));
  g_assert_no_errno (truncate (path, status.st_size * 9 / 10));

  /* The second time, from the cache. */
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
      g_autofree char *events = tl_test_list_events (traceset, TL_RANGE_ALL);
      g_autofree char *warnings = tl_test_list_warnings (traceset);

      g_assert_nonnull (strstr (events, " cpu3 sched_switch "));
      g_assert_true (g_regex_match_simple ("^[1-9][0-9]+: it cannot be unpacked whole", warnings,
                                           G_REGEX_MULTILINE, 0));
    }
}

static void
test_without_a_trace (void)
{
  g_autofree char *path = tl_test_scratch_path ("notes.tar");
  struct archive *archive = begin_archive (path);

  add_entry (archive, "notes", AE_IFREG, "x", 1);
  add_entry (archive, "trace", AE_IFLNK, "/traces/1", 0);
  archive_write_free (archive);

  g_autofree char *message = tl_test_open_failure (path, NULL);

  g_assert_true (g_pattern_match_simple (
      "There is no trace in the archive */notes.tar; links, * were left out: 1. Pack *", message));
}

static void
test_messages_name_the_archive (void)
{
  static const char metadata[] = "/* CTF 1.8 */ trace { nonsense";
  g_autofree char *path = tl_test_scratch_path ("broken.tar");
  g_autofree char *inner_path = g_build_filename (path, "ctf", "metadata", NULL);
  struct archive *archive = begin_archive (path);

  add_entry (archive, "ctf/metadata", AE_IFREG, metadata, strlen (metadata));
  archive_write_free (archive);

  g_autofree char *message = tl_test_open_failure (path, NULL);

  g_assert_nonnull (strstr (message, inner_path));

  archive = begin_archive (path);
  add_entry (archive, "ctf/metadata", AE_IFREG, metadata, strlen (metadata));
  add_entry (archive, "trace.txt", AE_IFREG, TEXT_TRACE, strlen (TEXT_TRACE));
  archive_write_free (archive);

  g_autoptr (TlTraceset) traceset = tl_test_open_with (path, NULL);
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);
  const TlWarning *first = g_ptr_array_index (warnings, 0);

  g_assert_true (g_str_has_suffix (first->file, "/broken.tar/ctf"));
  g_assert_nonnull (strstr (first->cause, inner_path));
}

static void
test_stays_inside (void)
{
  g_autofree char *path = tl_test_scratch_path ("tricky.tar");
  g_autofree char *scratch = g_path_get_dirname (path);
  g_autofree char *outside = tl_test_scratch_path ("outside");
  g_autofree char *target = tl_test_scratch_path ("target");
  g_autoptr (GString) notes = g_string_new (NULL);
  struct archive *archive = begin_archive (path);

  add_entry (archive, "../outside", AE_IFREG, "x", 1);
  add_entry (archive, outside, AE_IFREG, "x", 1);
  add_entry (archive, "link", AE_IFLNK, scratch, 0);
  add_entry (archive, "link/outside", AE_IFREG, "x", 1);
  add_entry (archive, "pipe", AE_IFIFO, "", 0);
  archive_write_free (archive);

  g_assert_true (tl_archive_extract (path, target, G_MAXUINT64, notes, NULL, NULL));
  g_assert_false (g_file_test (outside, G_FILE_TEST_EXISTS));
  g_assert_true (g_str_has_suffix (notes->str, "left out: 3\n"));
}

static void
test_limit (void)
{
  g_autofree char *path = pack_fixture ("session.tar");
  g_autofree char *target = tl_test_scratch_path ("target");
  g_autoptr (GString) notes = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (tl_archive_extract (path, target, 1024, notes, NULL, &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_LIMIT);
}

static void
test_cancelling_leaves_nothing (void)
{
  g_autofree char *path = pack_fixture ("session.tar");
  g_autofree char *root = tl_cache_get_archive_folder ();
  g_autoptr (TlTraceset) traceset = tl_traceset_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (tl_archive_unpack (path, traceset, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_no_errno (g_rmdir (root));
}

/* Returns: the folder in the cache that holds the copy, which is not in use any more. */
static char *
unpack_and_close (const char *name)
{
  g_autofree char *path = pack_fixture (name);
  g_autoptr (TlTraceset) traceset = tl_traceset_new ();
  g_autofree char *content = tl_archive_unpack (path, traceset, NULL, NULL);

  g_assert_true (g_file_test (content, G_FILE_TEST_IS_DIR));
  return g_path_get_dirname (content);
}

static void
test_unpacking_trims_the_cache (void)
{
  g_autofree char *expired = unpack_and_close ("expired.tar");
  g_autofree char *recent = unpack_and_close ("recent.tar");

  g_assert_no_errno (g_utime (expired, &(struct utimbuf){ 1, 1 }));
  g_free (unpack_and_close ("third.tar"));
  g_assert_false (g_file_test (expired, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (recent, G_FILE_TEST_EXISTS));

  g_assert_true (tl_cache_set_limit (1, NULL));
  g_free (unpack_and_close ("fourth.tar"));
  g_assert_false (g_file_test (recent, G_FILE_TEST_EXISTS));
}

static void
test_unwritable_cache (void)
{
  g_autofree char *path = pack_fixture ("session.tar");
  g_autofree char *folder = tl_cache_get_folder ();

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  g_assert_true (g_file_set_contents (folder, "a file in the way", -1, NULL));

  g_autofree char *message = tl_test_open_failure (path, NULL);

  g_assert_true (g_pattern_match_simple ("Cannot unpack */session.tar: *XDG_CACHE_HOME*", message));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/archive/without-a-trace", test_without_a_trace);
  g_test_add_data_func ("/archive/zip", "session.zip", test_format);
  g_test_add_data_func ("/archive/gzip", "session.tar.gz", test_format);
  g_test_add_data_func ("/archive/xz", "session.tar.xz", test_format);
  g_test_add_data_func ("/archive/zstd", "session.tar.zst", test_format);
  g_test_add_func ("/archive/reuse", test_reuse);
  g_test_add_func ("/archive/cut-short", test_cut_short);
  g_test_add_func ("/archive/messages-name-the-archive", test_messages_name_the_archive);
  g_test_add_func ("/archive/stays-inside", test_stays_inside);
  g_test_add_func ("/archive/limit", test_limit);
  g_test_add_func ("/archive/cancelling-leaves-nothing", test_cancelling_leaves_nothing);
  g_test_add_func ("/archive/unpacking-trims-the-cache", test_unpacking_trims_the_cache);
  g_test_add_func ("/archive/unwritable-cache", test_unwritable_cache);
  return g_test_run ();
}
