/* The commands that read a user's spans, and the examples of the manual. */
#include "support/cli.h"
#include "support/paths.h"

#include <glib/gstdio.h>

static char *sample;

static char *
get_fixture (void)
{
  return tl_test_fixture_path ("spans-v1.ini");
}

static void
save_definitions (const char *text)
{
  g_autofree char *folder = g_build_filename (g_get_user_config_dir (), "tracelight", NULL);
  g_autofree char *path = g_build_filename (folder, "spans.ini", NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static char *
ask (const char *sql)
{
  return tl_test_cli_output ("query", "--format=csv", sql, sample, NULL);
}

static void
test_first_version (void)
{
  g_autofree char *fixture = get_fixture ();
  g_autofree char *kinds = tl_test_cli_output ("spans", "--definitions", fixture, "--summary",
                                               "--format=csv", sample, NULL);

  g_assert_nonnull (strstr (kinds, "\nfsync,15,"));
  g_assert_nonnull (strstr (kinds, ",0,0,syscall_entry_fsync,syscall_exit_fsync,,fd\nwake-up,"));
  g_assert_nonnull (strstr (kinds, ",sched_waking,sched_switch,tid=next_tid,comm\n"));
}

/* The kernel state times the same calls in its own way. */
static void
test_saved_spans_are_everywhere (void)
{
  save_definitions (
      "[spans]\nversion=1\n[span sync]\nfrom=syscall_entry_fsync\nto=syscall_exit_fsync\n");

  g_autofree char *spans = ask ("select thread, tid, start_ns, end_ns from spans order by 3");
  g_autofree char *calls =
      ask ("select thread, tid, start_ns, end_ns from syscalls where name = 'fsync' order by 3");
  g_autofree char *total = ask ("select sum(duration_ns) || ',15,sync' as '' from spans");
  g_autofree char *ends = tl_test_cli_output (
      "events", "--filter", "span == \"sync\" && name ~ \"^syscall_\"", sample, NULL);
  g_autofree char *outside = tl_test_cli_output (
      "events", "--filter", "span != \"sync\" && name ~ \"_fsync\"", sample, NULL);
  g_autofree char *flame =
      tl_test_cli_output ("flame", "--source=spans", "--group=all", "--format=csv", sample, NULL);
  g_autofree char *json = tl_test_cli_output ("export", "--to=chrome", sample, NULL);

  g_assert_cmpstr (spans, ==, calls);
  g_assert_cmpuint (tl_test_count_lines (ends), ==, 30);
  g_assert_cmpstr (outside, ==, "");
  g_assert_nonnull (strstr (flame, g_strstrip (g_strdelimit (strchr (total, '\n'), "\"", ' '))));
  g_assert_nonnull (strstr (json, "\"name\":\"sync\",\"cat\":\"sync\",\"id\":\"14\"}"));
}

static void
test_unmatched (void)
{
  g_autoptr (TlTestRun) run = tl_test_cli_run ("spans", "--from=syscall_entry_epoll_wait",
                                               "--to=syscall_exit_epoll_wait", sample, NULL);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_nonnull (strstr (run->err, " without a begin; “spans --unmatched” lists them"));
}

static void
test_mistakes (void)
{
  tl_test_cli_fails (2, "both --from", "spans", "--from=a", sample, NULL);
  tl_test_cli_fails (2, "no event “a”", "spans", "--from=a", "--to=b", sample, NULL);
  tl_test_cli_fails (2, "no field “id”. It has: ", "spans", "--from=sched_waking",
                     "--to=sched_switch", "--key=id", sample, NULL);
  tl_test_cli_fails (2, "need --kind span", "latency", "--from=a", "--to=b", sample, NULL);
  tl_test_cli_fails (2, "of the kind “x”", "spans", "--span=x", sample, NULL);
  tl_test_cli_fails (2, "reads no file", "query", "select * from spans('--definitions x')", sample,
                     NULL);
}

static void
test_damaged_file (void)
{
  save_definitions ("text");

  g_autoptr (TlTestRun) run = tl_test_cli_run ("flame", "--source=spans", sample, NULL);

  g_assert_nonnull (strstr (run->err, "The saved spans are left out: Cannot read"));
  tl_test_cli_fails (1, "spans.ini", "spans", sample, NULL);
}

/* Its file of definitions is saved, and each of its commands on the sample prints rows. */
static void
test_manual (void)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "..", "doc", "spans.md", NULL);
  g_autofree char *text = NULL;
  guint n_commands = 0;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  const char *file = strstr (text, "[spans]\n");
  g_autofree char *definitions = g_strndup (file, strstr (file, "```") - file);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  save_definitions (definitions);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = NULL;
      const char *given[12] = { NULL };

      if (!g_str_has_prefix (*line, "tracelight-cli "))
        continue;

      g_assert_true (g_shell_parse_argv (*line, NULL, &words, NULL));
      g_assert_cmpuint (g_strv_length (words), <=, G_N_ELEMENTS (given));
      for (guint i = 1; words[i] != NULL; i++)
        given[i - 1] = g_str_equal (words[i], "data/sample/server") ? sample : words[i];

      g_autofree char *out =
          tl_test_cli_output (given[0], given[1], given[2], given[3], given[4], given[5], given[6],
                              given[7], given[8], given[9], given[10], NULL);

      g_assert_cmpuint (tl_test_count_lines (out), >, 1);
      n_commands++;
    }
  g_assert_cmpuint (n_commands, >=, 6);
}

static void
test_useless_key (void)
{
  g_autoptr (TlTestRun) run =
      tl_test_cli_run ("spans", "--from=syscall_entry_fsync", "--to=syscall_exit_fsync",
                       "--key=fd=ret", sample, NULL);

  g_assert_nonnull (strstr (run->err, "the key “fd=ret” pairs nothing"));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);

  g_autofree char *path = sample = tl_test_sample_path ();

  g_test_add_func ("/user-spans/first-version", test_first_version);
  g_test_add_func ("/user-spans/saved-spans-are-everywhere", test_saved_spans_are_everywhere);
  g_test_add_func ("/user-spans/unmatched", test_unmatched);
  g_test_add_func ("/user-spans/mistakes", test_mistakes);
  g_test_add_func ("/user-spans/damaged-file", test_damaged_file);
  g_test_add_func ("/user-spans/manual", test_manual);
  g_test_add_func ("/user-spans/useless-key", test_useless_key);
  return g_test_run ();
}
