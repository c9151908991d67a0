/* The groups command. */
#include "state/analyses/events/event-groups.h"
#include "support/cli.h"
#include "support/paths.h"

/* Returns: the path of a Chrome trace with an event for each of @values, in the field "x". */
static char *
write_trace (GStrv values)
{
  char *path = g_build_filename (g_get_user_data_dir (), "values.json", NULL);
  g_autoptr (GString) json = g_string_new ("[");

  for (guint i = 0; values[i] != NULL; i++)
    g_string_append_printf (
        json, "%s{\"name\":\"e\",\"ph\":\"i\",\"pid\":1,\"tid\":1,\"ts\":%u,\"args\":{\"x\":%s}}",
        i > 0 ? "," : "", i, values[i]);
  g_mkdir_with_parents (g_get_user_data_dir (), 0700);
  g_assert_true (g_file_set_contents (path, g_string_append_c (json, ']')->str, -1, NULL));
  return path;
}

static void
assert_same_answer (const char *of_groups, const char *of_events)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *found = tl_test_cli_output ("query", "--format=csv", of_groups, sample, NULL);
  g_autofree char *expected = tl_test_cli_output ("query", "--format=csv", of_events, sample, NULL);

  g_assert_cmpuint (tl_test_count_lines (expected), >, 3);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_agrees_with_sql (void)
{
  assert_same_answer (
      "SELECT value, count, sum, min, max FROM groups('--by fields.next_comm "
      "--sum fields.prev_prio --filter name==sched_switch') ORDER BY 1",
      "SELECT next_comm AS value, count(*) AS count, sum(prev_prio) AS sum, min(prev_prio) AS min, "
      "max(prev_prio) AS max FROM sched_switch GROUP BY 1 ORDER BY 1");

  /* Most events lack both fields. */
  assert_same_answer (
      "SELECT CAST(value AS INTEGER) AS fd, count, summed, sum "
      "FROM groups('--by fields.fd --sum fields.count') ORDER BY 1",
      "SELECT fields ->> 'fd' AS fd, count(*) AS count, count(fields ->> 'count') AS summed, "
      "sum(fields ->> 'count') AS sum FROM events GROUP BY 1 ORDER BY 1");
}

/* Each group's filter matches as many events as the group has. */
static void
check_filters (const char *trace, const char *by, guint n_groups)
{
  g_autofree char *json = tl_test_cli_output ("groups", "--format=json", "--by", by, trace, NULL);
  g_autoptr (GRegex) row = g_regex_new ("\"count\":(\\d+),.*\"filter\":\"(.*)\"}", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (row, json, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL), n_groups--)
    {
      g_autofree char *count = g_match_info_fetch (match, 1);
      g_autofree char *escaped = g_match_info_fetch (match, 2);
      g_autofree char *filter = g_strcompress (escaped);
      g_autofree char *events = tl_test_cli_output ("events", "--filter", filter, trace, NULL);

      g_assert_cmpuint (tl_test_count_lines (events), ==, g_ascii_strtoull (count, NULL, 10));
    }
  g_assert_cmpuint (n_groups, ==, 0);
}

static void
test_filters (void)
{
  g_autofree char *trace =
      write_trace ((char *[]){ "3", "3", "\"3\"", "-1", "0.1", "\"tid\"", "\"\"",
                               "\"a\\\" || \\\\ \\t\\\"\"", "[3,4]", "[3]", NULL });

  check_filters (trace, "fields.args.x", 9);
  check_filters (trace, "fields.nothing", 1);
}

static void
test_limit (void)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  for (guint i = 0; i <= TL_MAX_EVENT_GROUPS; i++)
    g_ptr_array_add (values, g_strdup_printf ("%u", i));

  g_autofree char *trace = write_trace ((GStrv) values->pdata);

  tl_test_cli_fails (2, "different values", "groups", "--by=fields.args.x", trace, NULL);
}

static void
test_mistakes (void)
{
  g_autofree char *sample = tl_test_sample_path ();

  tl_test_cli_fails (2, "needs --by FIELD", "groups", sample, NULL);
  tl_test_cli_fails (2, "fields.X or context.X", "groups", "--by=fd", sample, NULL);
  tl_test_cli_fails (2, "no duration", "groups", "--by=fields.fd", "--filter=duration > 1", sample,
                     NULL);
}

static void
test_manual (void)
{
  g_autofree char *sample = tl_test_sample_path ();
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "..", "doc", "events.md", NULL);
  g_autofree char *manual = NULL;
  guint n_examples = 0;

  g_assert_true (g_file_get_contents (path, &manual, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (manual, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "tracelight-cli groups "))
      {
        g_auto (GStrv) words = NULL;
        const char *arguments[8] = { NULL };

        g_assert_true (g_shell_parse_argv (*line, NULL, &words, NULL));
        g_assert_cmpuint (g_strv_length (words), <=, G_N_ELEMENTS (arguments) + 1);
        for (guint i = 1; words[i] != NULL; i++)
          arguments[i - 1] = g_str_equal (words[i], "TRACE") ? sample : words[i];

        g_autoptr (TlTestRun) run =
            tl_test_cli_run (arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                             arguments[5], arguments[6], arguments[7], NULL);

        g_assert_cmpstr (run->err, ==, "");
        g_assert_cmpuint (tl_test_count_lines (run->out), >, 2);
        n_examples++;
      }
  g_assert_cmpuint (n_examples, >, 0);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/groups/agrees-with-sql", test_agrees_with_sql);
  g_test_add_func ("/groups/filters", test_filters);
  g_test_add_func ("/groups/limit", test_limit);
  g_test_add_func ("/groups/mistakes", test_mistakes);
  g_test_add_func ("/groups/manual", test_manual);
  return g_test_run ();
}
