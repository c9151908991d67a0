/* A shared file, from the command line's side. */
#include "support/cli.h"
#include "support/paths.h"

#include <archive.h>
#include <archive_entry.h>

/* In the sample: some requests, and a part of the stall. */
#define BEGIN "1798199011020000000"
#define END "1798199011030000000"

#define FIXTURE "share/version-1.tracelight"

static char *
share (const char *trace, const char *name)
{
  char *path = tl_test_scratch_path (name);

  g_free (tl_test_cli_output ("export", "--to=share", "--begin=" BEGIN, "--end=" END, "--output",
                              path, trace, NULL));
  return path;
}

static void
assert_tells_what_the_sample_told (const char *path)
{
  static const char *const commands[] = { "report", "events", "latency" };
  g_autofree char *sample = tl_test_sample_path ();

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *expected = tl_test_cli_output (commands[i], "--format=csv", "--begin=" BEGIN,
                                                      "--end=" END, sample, NULL);
      g_autoptr (TlTestRun) run = tl_test_cli_run (commands[i], "--format=csv", path, NULL);

      g_assert_cmpuint (tl_test_count_lines (expected), >, 2);
      g_assert_cmpstr (run->out, ==, expected);
      g_assert_cmpstr (run->err, ==, "");
    }
}

/* Without its suffix, and with no folder of symbols beside it. */
static void
test_opens_elsewhere (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = share (sample, "attachment");

  assert_tells_what_the_sample_told (path);
}

static void
test_version_1 (void)
{
  g_autofree char *path = tl_test_fixture_path (FIXTURE);
  g_autofree char *threads = tl_test_cli_output ("threads", "--format=csv", path, NULL);

  assert_tells_what_the_sample_told (path);
  g_assert_nonnull (strstr (threads, "\n167,162,162,worker-0,"));
}

/* Returns: the content of all its entries, with spaces for NULs. */
static char *
unpack (const char *path)
{
  struct archive *archive = archive_read_new ();
  GString *content = g_string_new (NULL);
  struct archive_entry *entry;
  char block[BUFSIZ];

  archive_read_support_format_zip (archive);
  g_assert_cmpint (archive_read_open_filename (archive, path, sizeof block), ==, ARCHIVE_OK);
  while (archive_read_next_header (archive, &entry) == ARCHIVE_OK)
    for (gssize size; (size = archive_read_data (archive, block, sizeof block)) > 0;)
      for (gssize i = 0; i < size; i++)
        g_string_append_c (content, block[i] != '\0' ? block[i] : ' ');
  archive_read_free (archive);
  return g_string_free (content, FALSE);
}

static void
copy_notes_of_sample (void)
{
  g_autofree char *fixture = tl_test_fixture_path ("notes/version-2.ini");
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "tracelight", "notes", NULL);
  g_autofree char *path = g_build_filename (folder, "3e1ecc8356054d3a91c1b36885745ec7.ini", NULL);
  g_autofree char *text = NULL;

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_get_contents (fixture, &text, NULL, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_holds_only_the_range (void)
{
  g_autofree char *sample = tl_test_sample_path ();

  copy_notes_of_sample ();

  g_autofree char *path = share (sample, "stall.tracelight");
  g_autofree char *content = unpack (path);

  g_assert_nonnull (strstr (content, "Note=The slow request"));
  g_assert_nonnull (strstr (content, "Filter=duration > 1ms"));
  g_assert_nonnull (strstr (content, "calls.filter=-D 4"));

  g_assert_null (strstr (content, "Warmed up"));
  g_assert_null (strstr (content, "1798199011100000000"));
  g_assert_null (strstr (content, "/opt/board"));
  g_assert_null (strstr (content, "~/traces"));
  g_assert_null (strstr (content, sample));
}

static void
assert_refused (const char *bytes, gsize size, const char *message)
{
  g_autofree char *path = tl_test_scratch_path ("bad.tracelight");

  g_assert_true (g_file_set_contents (path, bytes, size, NULL));
  tl_test_cli_fails (1, message, "threads", path, NULL);
}

static void
test_damaged (void)
{
  static const char *const message = "bad.tracelight: it is damaged or cut short";
  g_autofree char *path = tl_test_fixture_path (FIXTURE);
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  assert_refused (bytes, 0, message);
  assert_refused (bytes, size / 2, message);
  assert_refused ("<html>Please log in</html>", 26, message);

  bytes[size / 2] ^= 1;
  assert_refused (bytes, size, message);
  bytes[size / 2] ^= 1;

  /* No checksum covers the name of a stream. */
  for (char *name = bytes; (name = memmem (name, bytes + size - name, "kernel_2", 8)) != NULL;)
    *name = 'K';
  assert_refused (bytes, size, message);
}

static void
test_newer (void)
{
  static const char manifest[] = "[Share]\nVersion=2\n";
  struct archive *archive = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();
  char bytes[4 * BUFSIZ];
  gsize size;

  archive_write_set_format_zip (archive);
  archive_write_open_memory (archive, bytes, sizeof bytes, &size);
  archive_entry_set_pathname (entry, "tracelight-share");
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_write_header (archive, entry);
  archive_write_data (archive, manifest, strlen (manifest));
  archive_entry_free (entry);
  archive_write_free (archive);

  assert_refused (bytes, size, "a newer Tracelight wrote it");
}

static void
test_damaged_excerpt (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *folder = tl_test_scratch_path ("part");
  g_autofree char *path = g_build_filename (folder, "server-kernel/tracelight/excerpt", NULL);
  g_autofree char *text = NULL;

  g_free (tl_test_cli_output ("export", "--to=ctf", "--begin=" BEGIN, "--end=" END, "--output",
                              folder, sample, NULL));

  g_autofree char *expected = tl_test_cli_output ("threads", folder, NULL);
  g_autofree char *answer = tl_test_cli_output ("threads", "--reader=babeltrace", folder, NULL);

  g_assert_cmpstr (answer, ==, expected);

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  *strstr (text, "kthreadd") = 'X';
  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  g_autoptr (TlTestRun) run = tl_test_cli_run ("threads", folder, NULL);

  g_assert_nonnull (strstr (run->err, "excerpt: it is damaged, so the state"));
  g_assert_nonnull (strstr (run->out, "worker-"));
  g_assert_null (strstr (run->out, "threadd"));
}

static void
test_refusals (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = share (sample, "stall.tracelight");
  g_autofree char *other = tl_test_scratch_path ("other.tracelight");

  tl_test_cli_fails (2, "needs --output", "export", "--to=share", sample, NULL);
  tl_test_cli_fails (2, "stall.tracelight", "export", "--to=share", "--output", path, path, NULL);
  tl_test_cli_fails (1, "no event in that range", "export", "--to=share", "--begin=+100s",
                     "--output", other, sample, NULL);
  g_assert_false (g_file_test (other, G_FILE_TEST_EXISTS));
  assert_tells_what_the_sample_told (path);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/share/opens-elsewhere", test_opens_elsewhere);
  g_test_add_func ("/share/version-1", test_version_1);
  g_test_add_func ("/share/holds-only-the-range", test_holds_only_the_range);
  g_test_add_func ("/share/damaged", test_damaged);
  g_test_add_func ("/share/newer", test_newer);
  g_test_add_func ("/share/damaged-excerpt", test_damaged_excerpt);
  g_test_add_func ("/share/refusals", test_refusals);
  return g_test_run ();
}
