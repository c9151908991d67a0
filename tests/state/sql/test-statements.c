/* SQL's tables, functions and limits. */
#include "core/base/errors.h"
#include "run-sql.h"
#include "state/sql/examples.h"
#include "state/sql/schema.h"
#include "support/models.h"
#include "support/paths.h"

static void
test_odd_names (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("10 cpu1 app:go cpu=7 Id=1 id=2 context.id=3\n"
                                                   "20 - threads select=a host=b\n"
                                                   "30 cpu0 sqlite_master n=4\n"
                                                   "40 cpu0 App:Go n=5\n"
                                                   "trace newer\n"
                                                   "50 cpu0 app:go id=text more=[1,2]\n");

  tl_test_sql_check (model, "SELECT n FROM \"app:go\"", "5");
  tl_test_sql_check (model,
                     "SELECT cpu, field_cpu, id, field_id, context_id, more FROM \"event_app:go\"",
                     "1|7|1|2|3|NULL 0|NULL|NULL|text|NULL|[1,2]");
  tl_test_sql_check (model, "SELECT cpu, thread, \"select\", host, event_host FROM event_threads",
                     "NULL|NULL|a|b|test");
  tl_test_sql_check (model, "SELECT n FROM event_sqlite_master", "4");
  tl_test_sql_check (model, "SELECT fields ->> 'Id', fields ->> 'id' FROM events LIMIT 1", "1|2");

  g_autofree char *quoted = tl_sql_quote_name ("a\"b");

  g_assert_cmpstr (quoted, ==, "\"a\"\"b\"");
}

static void
test_fields_of_a_subquery (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("10 cpu0 a n=1\n20 cpu0 a n=2\n");

  tl_test_sql_check (model, "SELECT fields ->> 'n' FROM (SELECT * FROM events)", "1 2");
  tl_test_sql_check (
      model, "SELECT (SELECT fields ->> 'n' FROM (SELECT '{\"n\":9}' AS fields)) FROM events",
      "9 9");
}

static void
test_spans (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("10 cpu0 app:job_begin id=5 context.vtid=1\n"
                                                   "25 cpu0 app:job_end id=5 context.vtid=1\n");

  tl_test_sql_check (model,
                     "SELECT s.duration_ns, e.time_ns FROM "
                     "spans('--from app:job_begin --to app:job_end --key id') s JOIN events e "
                     "ON e.fields ->> 'id' = s.key ORDER BY 2",
                     "15|10 15|25");
}

static void
test_text_keys (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("env domain=ust\n"
                                                   "8 cpu0 app:job_begin id=one context.vtid=1\n"
                                                   "9 cpu0 app:job_end id=one context.vtid=1\n"
                                                   "10 cpu0 app:job_begin id=0x1f context.vtid=1\n"
                                                   "11 cpu0 app:job_end id=0x1f context.vtid=1\n"
                                                   "12 cpu0 app:job_begin id=31 context.vtid=1\n"
                                                   "13 cpu0 app:job_end id=31 context.vtid=1\n");

  tl_test_sql_check (model,
                     "SELECT key, time_ns FROM spans JOIN \"app:job_begin\" ON id = key ORDER BY 2",
                     "one|8 0x1f|10 31|12");
  tl_test_sql_check (model, "SELECT start_ns FROM spans WHERE key = '31'", "12");
}

static void
test_spans_by_time (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("env domain=ust\n"
                                                   "10 cpu0 app:job_begin id=5 context.vtid=1\n"
                                                   "11 cpu0 app:job_begin id=6 context.vtid=1\n"
                                                   "12 cpu0 app:job_begin id=7 context.vtid=1\n"
                                                   "20 cpu0 app:job_end id=5 context.vtid=1\n"
                                                   "25 cpu0 app:job_end id=6 context.vtid=1\n"
                                                   "25 cpu0 app:job_end id=7 context.vtid=1\n");

  tl_test_sql_check (model, "SELECT id FROM spans JOIN \"app:job_begin\" ON id = key ORDER BY 1",
                     "5 6 7");
  tl_test_sql_check (model, "SELECT key, start_ns FROM spans WHERE end_ns = 20", "5|10");
  tl_test_sql_check (model, "SELECT key FROM spans WHERE end_ns = 20 OR end_ns = 25 ORDER BY 1",
                     "5 6 7");
  tl_test_sql_check (model, "SELECT key FROM spans WHERE end_ns = 25 OR start_ns = 11 ORDER BY 1",
                     "6 7");
  tl_test_sql_check (model, "SELECT key FROM spans WHERE start_ns > 12 AND end_ns < 5", "");
}

static void
test_unsigned (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);

  tl_test_sql_check (model,
                     "SELECT hrtimer, hrtimer > 0, hrtimer = 18387130772557542848, "
                     "hrtimer = 18387130772557542849, signed(hrtimer) & 0xfff "
                     "FROM timer_hrtimer_expire_entry LIMIT 1",
                     "18387130772557542848|1|1|0|1472");
  tl_test_sql_check (model,
                     "SELECT fields ->> 'hrtimer', json_extract(fields, '$.hrtimer') "
                     "FROM events LIMIT 1",
                     "18387130772557542848|18387130772557542848");
  tl_test_sql_check (model,
                     "VALUES (0xffffffffffffffff), (5), (9223372036854775808) "
                     "UNION SELECT -9223372036854775808 ORDER BY 1",
                     "-9223372036854775808 5 9223372036854775808 18446744073709551615");
}

static void
test_functions (void)
{
  g_autoptr (TlModel) model = tl_test_load_script ("10 cpu0 a\n19 cpu0 a\n");

  tl_test_sql_check (model,
                     "SELECT median(column1), percentile(column1, 0), percentile(column1, 100), "
                     "percentile(column1, 90) FROM (VALUES (4), (NULL), (1), (2), (10))",
                     "3|1|10|8.2");
  tl_test_sql_check (model, "SELECT median(column1) FROM (VALUES (1), (2.5), (7))", "2.5");
  tl_test_sql_check (model, "SELECT median(time_ns + 1798199009462814595) FROM events LIMIT 1",
                     "1798199009462814610");
  tl_test_sql_check (model, "SELECT median(cpu) FROM events WHERE 0", "NULL");
  tl_test_sql_check (model,
                     "SELECT overlap(0, 10, 4, 20), overlap(0, 4, 4, 8), "
                     "overlap(0, NULL, 1, 2), overlap(0, 9, 2, 9, 0, 5), :begin, :end",
                     "6|0|NULL|3|10|20");
}

/* The tables agree with the analyses that count the same things in another way. */
static void
test_tables_agree (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_SHORT_SEGMENTS);

  tl_test_sql_check (model,
                     "SELECT name, count(*), sum(duration_ns), count(errno) FROM syscalls "
                     "GROUP BY name EXCEPT SELECT name, count, total_ns, errors FROM latency",
                     "");
  tl_test_sql_check (model,
                     "SELECT count(*) = calls, sum(c.self_ns) = r.self_ns FROM calls c "
                     "JOIN report r USING (function) WHERE function = 'search_index'",
                     "1|1");
  tl_test_sql_check (
      model,
      "SELECT sum(duration_ns), cpu_ns FROM thread_states JOIN threads USING (thread) "
      "WHERE name = 'worker-0' AND state IN ('user', 'syscall', 'running', "
      "'interrupted')",
      "312180820|312180820");
  tl_test_sql_check (model, "SELECT birth_ns, ptid FROM threads LIMIT 1", "NULL|NULL");
}

static void
test_mistakes (void)
{
  static const char *const cases[][3] = {
    { "SELECT 1,\n  nope FROM events", "nope", "no such column" },
    { "SELECT * FROM Nope", "Nope", "no such table" },
    { "SELECT \"text\"", "\"text\"", "single quotes" },
    { "SELECT * FROM app:go", ":go", "double quotes" },
    { "SELECT 1; ; SELECT 2", "SELECT", "one statement" },
    { "SELECT :other", ":other", "parameters" },
    { "SELECT percentile(cpu, 101) FROM events", "percentile", "0 to 100" },
    { "SELECT median(name) FROM events", "median", "needs numbers" },
    { "SELECT * FROM latency('--kind nope')", "latency", "Choose from" },
    { "SELECT * FROM disk('--list')", "disk", "_list" },
    { "SELECT hrtimer & 1 FROM timer_hrtimer_expire_entry", "&", "signed()" },
    { "SELECT json_extract(fields, '$.hrtimer') % 2 FROM events", "%", "signed()" },
    { "SELECT CAST(hrtimer AS INTEGER) FROM timer_hrtimer_expire_entry", "AS", "signed()" },
    { "SELECT format('%016x', hrtimer) FROM timer_hrtimer_expire_entry", "format", "signed()" },
    { "SELECT overlap(1, 2, 'a', 3)", "overlap", "needs numbers" },
    { "SELECT load_extension('x')", "load_extension", "not authorized" },
    { "ATTACH ':memory:' AS other", "ATTACH", "only read" },
    { "VACUUM", "VACUUM", "only read" },
    { "PRAGMA temp_store = FILE", "PRAGMA", "only read" },
    { "CREATE TEMP TABLE t (x)", "CREATE", "only read" },
    { "DELETE FROM events", "DELETE", "only read" },
  };
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TlSqlStatement) statement = tl_sql_statement_new (model, TL_RANGE_ALL, NULL);
      g_autoptr (GError) error = NULL;
      TlSqlSpan span;

      g_test_message ("%s", cases[i][0]);
      g_assert_false (tl_sql_statement_prepare (statement, cases[i][0], &error) &&
                      tl_sql_statement_next (statement, &error));
      g_assert_error (error, TL_ERROR, TL_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[i][2]));
      g_assert_true (tl_sql_statement_get_mistake (statement, &span));
      g_assert_cmpmem (cases[i][0] + span.start, span.length, cases[i][1], strlen (cases[i][1]));
    }
}

/* Each has a first row, and then no end. */
static void
test_cancel (void)
{
  static const char *const texts[] = {
    "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 0",
    "SELECT a.name FROM events a, events b, events c",
  };
  g_autoptr (TlModel) model = tl_test_load_trace ("lost-events", TL_TEST_SHORT_SEGMENTS);

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (TlSqlStatement) statement =
          tl_sql_statement_new (model, TL_RANGE_ALL, cancellable);
      g_autoptr (GError) error = NULL;

      g_assert_true (tl_sql_statement_prepare (statement, texts[i], NULL));
      g_assert_true (tl_sql_statement_next (statement, NULL));
      g_cancellable_cancel (cancellable);
      while (tl_sql_statement_next (statement, &error))
        continue;
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

/* With a scan for each row, these would read billions of events and never end. */
static void
test_large_joins (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);

  tl_test_sql_check (model,
                     "SELECT count(*) >= 67039 FROM events a JOIN events b "
                     "ON b.cpu = a.cpu AND b.time_ns BETWEEN a.time_ns AND a.time_ns + 1",
                     "1");
  tl_test_sql_check (model,
                     "SELECT count(*) - count((SELECT max(b.time_ns) FROM events b "
                     "WHERE b.time_ns < a.time_ns)) FROM events a",
                     "1");
  tl_test_sql_check (model,
                     "SELECT sum(overlap(a.start_ns, a.end_ns, b.start_ns, b.end_ns)) = "
                     "(SELECT sum(duration_ns) FROM syscalls) FROM syscalls a JOIN thread_states b "
                     "ON b.tid = a.tid AND b.start_ns < a.end_ns AND b.end_ns > a.start_ns",
                     "1");
}

/* Pairing by time first would match each span with the states of all threads. */
static void
test_join_order (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);
  g_autoptr (GPtrArray) steps = tl_test_sql_rows (
      model, TL_RANGE_ALL,
      "EXPLAIN QUERY PLAN SELECT count(*) FROM spans s JOIN threads t USING (thread) "
      "JOIN thread_states x ON x.tid = t.tid AND x.start_ns < s.end_ns AND x.end_ns > s.start_ns");

  g_assert_cmpuint (steps->len, ==, 3);
  g_assert_null (strstr (steps->pdata[2], "SCAN t "));
}

/* Without the conditions that they imply, the first two would try billions of pairs. */
static void
test_implied_conditions (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);

  tl_test_sql_check (model,
                     "SELECT count(*) = (SELECT count(*) FROM cpu_states) FROM cpu_states a "
                     "JOIN cpu_states b ON (a.cpu = b.cpu AND overlap(a.start_ns, a.start_ns + "
                     "a.duration_ns, b.start_ns, b.start_ns + b.duration_ns) > 0)",
                     "1");
  tl_test_sql_check (model,
                     "SELECT (SELECT count(s.tid) FROM events e LEFT JOIN syscalls s "
                     "ON e.time_ns BETWEEN s.start_ns AND s.start_ns + s.duration_ns -- note\n"
                     "AND s.name = 'write') = "
                     "(SELECT count(*) FROM events e JOIN syscalls s "
                     "ON e.time_ns BETWEEN s.start_ns AND s.end_ns AND s.name = 'write')",
                     "1");
  tl_test_sql_check (model,
                     "SELECT count(*) FROM (SELECT 1 start_ns, 5 duration_ns, 2 end_ns) s "
                     "WHERE s.start_ns + s.duration_ns > 3",
                     "1");
  tl_test_sql_check (model,
                     "SELECT count(*) FROM (SELECT 5 a, 1 b, NULL c) "
                     "WHERE NOT (1 AND overlap(a, c, 0, b) > 0) "
                     "OR CASE WHEN 1 THEN 1 AND overlap(a, c, 0, b) > 0 END IS 0",
                     "0");
}

static void
check_has_rows (TlModel *model, const char *text)
{
  g_autoptr (GPtrArray) rows = tl_test_sql_rows (model, TL_RANGE_ALL, text);

  if (rows->len == 0)
    g_test_fail_printf ("%s gives no rows", text);
}

static void
test_examples (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "../doc/sql.md", NULL);
  g_autofree char *page = NULL;

  for (const TlSqlExample *example = tl_sql_examples; example->title != NULL; example++)
    check_has_rows (model, example->text);

  g_assert_true (g_file_get_contents (path, &page, NULL, NULL));

  g_auto (GStrv) blocks = g_strsplit (page, "```sql", -1);

  g_assert_nonnull (blocks[1]);
  for (char **block = blocks + 1; *block != NULL; block++)
    {
      *strstr (*block, "```") = '\0';
      check_has_rows (model, *block);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/sql/odd-names", test_odd_names);
  g_test_add_func ("/sql/fields-of-a-subquery", test_fields_of_a_subquery);
  g_test_add_func ("/sql/spans", test_spans);
  g_test_add_func ("/sql/text-keys", test_text_keys);
  g_test_add_func ("/sql/spans-by-time", test_spans_by_time);
  g_test_add_func ("/sql/unsigned", test_unsigned);
  g_test_add_func ("/sql/functions", test_functions);
  g_test_add_func ("/sql/tables-agree", test_tables_agree);
  g_test_add_func ("/sql/mistakes", test_mistakes);
  g_test_add_func ("/sql/cancel", test_cancel);
  g_test_add_func ("/sql/large-joins", test_large_joins);
  g_test_add_func ("/sql/join-order", test_join_order);
  g_test_add_func ("/sql/implied-conditions", test_implied_conditions);
  g_test_add_func ("/sql/examples", test_examples);
  return g_test_run ();
}
