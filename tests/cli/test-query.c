/* The query command. */
#include "support/cli.h"
#include "support/paths.h"

static void
test_formats (void)
{
  static const char text[] = "SELECT 1500000 AS mean_ns, 0.001 AS a, NULL AS a, '=1' AS b, "
                             "max(hrtimer) > 0 AS c, 18446744073709551615 AS d "
                             "FROM timer_hrtimer_expire_entry";
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *json = tl_test_cli_output ("query", "--format=json", text, sample, NULL);
  g_autofree char *plain = tl_test_cli_output ("query", text, sample, NULL);

  g_assert_cmpstr (json, ==,
                   "[\n{\"mean_ns\":1500000,\"a\":0.001,\"a_2\":null,\"b\":\"=1\",\"c\":1,"
                   "\"d\":18446744073709551615}\n]\n");
  g_assert_nonnull (strstr (plain, "1.50 ms  0.001"));
}

static void
test_each (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *lossy = tl_test_fixture_path ("lost-events");
  g_autofree char *expected = g_strdup_printf ("trace,n\n%s,67039\n%s,18775\n", sample, lossy);
  g_autoptr (TlTestRun) run = tl_test_cli_run (
      "query", "--each", "--format=csv", "SELECT count(*) n FROM events", sample, lossy, NULL);

  g_assert_cmpstr (run->out, ==, expected);
  g_assert_nonnull (strstr (run->err, "lost-events: the tracer lost events"));
}

static void
test_each_with_failures (void)
{
  const char *query = "SELECT count(*) > 0 AS found FROM \"lttng_ust_cyg_profile:func_entry\"";
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *without = tl_test_fixture_path ("lost-events");
  g_autofree char *missing = tl_test_scratch_path ("missing");
  g_autofree char *expected = g_strdup_printf ("trace,found\n%s,1\n", sample);
  g_autoptr (TlTestRun) lacking =
      tl_test_cli_run ("query", "--each", "--format=csv", query, without, sample, NULL);
  g_autoptr (TlTestRun) failing =
      tl_test_cli_run ("query", "--each", "--format=csv", query, missing, sample, NULL);

  g_assert_cmpint (lacking->status, ==, 0);
  g_assert_cmpstr (lacking->out, ==, expected);
  g_assert_nonnull (strstr (lacking->err, "so it has no rows"));
  g_assert_cmpint (failing->status, ==, 1);
  g_assert_cmpstr (failing->out, ==, expected);
  g_assert_nonnull (strstr (failing->err, "1 of 2 traces"));
  g_assert_nonnull (strstr (failing->err, missing));
  tl_test_cli_fails (2, "no such table: nope", "query", "--each", "SELECT * FROM nope", without,
                     sample, NULL);
}

static void
test_tables (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *common = tl_test_cli_output ("query", "--tables", "--format=csv", NULL);
  g_autofree char *all = tl_test_cli_output ("query", "--tables", "--format=csv", sample, NULL);

  g_assert_nonnull (strstr (common, "\nsyscalls,ret,integer,What it returned\n"));
  g_assert_true (g_str_has_prefix (all, common));
  g_assert_nonnull (strstr (all, "\nsched_switch,next_comm,text,"));
}

static void
test_mistakes (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = tl_test_scratch_path ("made.db");
  g_autofree char *vacuum = g_strdup_printf ("VACUUM INTO '%s'", path);

  tl_test_cli_fails (2, "line 2, column 6: no such column: nope\n  'é', nope\n       ^^^^\n",
                     "query", "SELECT\n'é', nope\nFROM events", sample, NULL);
  tl_test_cli_fails (2, "needs an SQL statement and a trace", "query", sample, NULL);
  tl_test_cli_fails (2, "only read", "query", vacuum, sample, NULL);
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/query/formats", test_formats);
  g_test_add_func ("/query/each", test_each);
  g_test_add_func ("/query/each-with-failures", test_each_with_failures);
  g_test_add_func ("/query/tables", test_tables);
  g_test_add_func ("/query/mistakes", test_mistakes);
  return g_test_run ();
}
