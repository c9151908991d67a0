/* The events command: its formats, and what filters mean for real events. */
#include "support/cli.h"
#include "support/paths.h"

#define WORKER_SWITCHES "name == \"sched_switch\" && fields.next_comm ~ \"^worker-\""

static char *sample;

static guint
count (const char *filter)
{
  g_autofree char *out = tl_test_cli_output ("events", "--filter", filter, sample, NULL);

  return tl_test_count_lines (out);
}

static void
assert_first (const char *format, const char *expected)
{
  g_autofree char *out = tl_test_cli_output ("events", "--format", format, "--limit=1", "--filter",
                                             WORKER_SWITCHES, sample, NULL);

  g_assert_cmpstr (out, ==, expected);
}

static void
test_formats (void)
{
  assert_first ("text", "1798199011.412740305 [1] swapper/1:0           sched_switch: "
                        "prev_comm=\"swapper/1\", prev_tid=0, prev_prio=20, prev_state=0, "
                        "next_comm=\"worker-1\", next_tid=168, next_prio=20\n");
  assert_first ("csv", "time_ns,trace,cpu,name,tid,comm,fields,context\n"
                       "1798199011412740305,server/kernel,1,sched_switch,0,swapper/1,"
                       "\"prev_comm=\"\"swapper/1\"\", prev_tid=0, prev_prio=20, prev_state=0, "
                       "next_comm=\"\"worker-1\"\", next_tid=168, next_prio=20\",\n");
  assert_first ("json", "{\"time_ns\":1798199011412740305,\"trace\":\"server/kernel\",\"cpu\":1,"
                        "\"name\":\"sched_switch\",\"tid\":0,\"comm\":\"swapper/1\",\"context\":{},"
                        "\"fields\":{\"prev_comm\":\"swapper/1\",\"prev_tid\":0,\"prev_prio\":20,"
                        "\"prev_state\":0,\"next_comm\":\"worker-1\",\"next_tid\":168,"
                        "\"next_prio\":20}}\n");
}

static void
test_limit_and_range (void)
{
  g_autofree char *none = tl_test_cli_output ("events", "--limit=0", sample, NULL);
  g_autofree char *ranged =
      tl_test_cli_output ("events", "--begin=+0.5s", "--end=+600ms", sample, NULL);
  g_autofree char *filtered =
      tl_test_cli_output ("events", "--filter", "time >= 0.5s && time < +600ms", sample, NULL);

  g_assert_cmpstr (none, ==, "");
  g_assert_cmpuint (tl_test_count_lines (ranged), >, 0);
  g_assert_cmpstr (ranged, ==, filtered);
}

/* Each filter must select the lines of the unfiltered output that its pattern does. */
static void
test_filters (void)
{
  static const struct
  {
    const char *filter;
    const char *pattern;
  } cases[] = {
    { "cpu == 2 && comm == \"worker-1\"", "^\\S+ \\[2\\] worker-1:" },
    { "fields.ret < 0 || fields.vec >= 4", "[:,] ret=-|: vec=[4-9]" },
    { "fields.fds[0].data_union.fd == 34", "fds=\\[{data_union={u64=\\w+, fd=34}" },
    { "name ~ \"^sched_\" && !(fields.comm == worker-0)", " sched_(?!.* comm=\"worker-0\")" },
    { "fields.prev_tid != 0 && fields.prev_tid == tid", ":([1-9]\\d*) .* prev_tid=\\1," },
    { "context.vtid && trace ~ ust", "vtid=[^{]*}$" },
    { "WORKER-2 futex", "^(?=.*worker-2)(?=.*futex)" },
    { "ret=64", "ret=64" },
    { "0x7f", "0x7f" },
  };
  g_autofree char *all = tl_test_cli_output ("events", sample, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (cases[i].pattern, G_REGEX_RAW, 0, NULL);
      guint n_expected = 0;

      for (const char *line = all, *end; (end = strchr (line, '\n')); line = end + 1)
        n_expected += g_regex_match_full (regex, line, end - line, 0, 0, NULL, NULL);

      g_test_message ("%s", cases[i].filter);
      g_assert_cmpuint (n_expected, >, 0);
      g_assert_cmpuint (count (cases[i].filter), ==, n_expected);
    }
  g_assert_cmpuint (count (WORKER_SWITCHES), ==, 299);
}

static void
test_values_as_shown (void)
{
  static const struct
  {
    const char *filter;
    guint count;
  } cases[] = {
    { "fields.mode == 0144 && fields.mode == 100 && fields.mode != 144", 1 },
    { "fields.ret == 0xfffffffffffffffe && fields.ret == -2 && fields.ret < 0x1", 1 },
    { "fields.mode == fields.list && fields.list == fields.mode", 1 },
    { "fields.ret == fields.list", 0 },
    { "fields.list[0] == 7", 1 },
    { "fields.list[x] == 7 || fields.list[] == 7", 0 },
    { "'0144, ret=0xf'", 1 },
  };
  g_autofree char *trace = tl_test_scratch_path ("metadata");
  g_autofree char *stream = tl_test_scratch_path ("stream");

  g_assert_true (g_file_set_contents (trace,
                                      "/* CTF 1.8 */\n"
                                      "trace { major = 1; minor = 8; byte_order = le; };\n"
                                      "event { name = open; fields := struct {\n"
                                      "  integer { size = 8; base = 8; } mode;\n"
                                      "  integer { size = 8; base = 16; signed = true; } ret;\n"
                                      "  integer { size = 8; } list[2]; }; };\n",
                                      -1, NULL));
  g_assert_true (g_file_set_contents (stream, "\144\xfe\7\144", -1, NULL));

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *out =
          tl_test_cli_output ("events", "--filter", cases[i].filter, trace, NULL);

      g_test_message ("%s", cases[i].filter);
      g_assert_cmpuint (tl_test_count_lines (out), ==, cases[i].count);
    }
}

static void
test_state_variables (void)
{
  guint n_exits = count ("name == syscall_exit_fsync");

  g_assert_cmpuint (n_exits, >, 0);
  g_assert_cmpuint (count ("name ~ syscall_exit && mode == syscall && submode == fsync && "
                           "status == syscall && pid != tid && ppid > 0 && channel != ''"),
                    ==, n_exits);
}

static void
test_mistakes (void)
{
  tl_test_cli_fails (
      2, "column 8: Expected a number, since “cpu” is one\n  cpu == one\n         ^^^\n", "events",
      "--filter", "cpu == one", "no-such-trace", NULL);
  tl_test_cli_fails (2, "no duration", "events", "--filter", "duration > 1ms", sample, NULL);
  tl_test_cli_fails (0, "warning: --filter, column 1: No event has the field “nxt_comm”", "events",
                     "--filter", "fields.nxt_comm == a", sample, NULL);
}

static void
test_times_as_people_type_them (void)
{
  g_autofree char *plain = tl_test_cli_output ("events", "--begin=2s", "--limit=1", sample, NULL);
  g_autoptr (TlTestRun) plus = tl_test_cli_run ("events", "--begin=+2s", "--limit=1", sample, NULL);

  g_assert_true (g_str_has_prefix (plain, "1798199011.46"));
  g_assert_cmpstr (plain, ==, plus->out);
  g_assert_cmpstr (plus->err, ==, "");

  tl_test_cli_fails (0, "--end 5 is outside the trace, before", "info", "--end=5", sample, NULL);
  tl_test_cli_fails (0, "--begin 1min is outside the trace, which ends", "events", "--begin=1min",
                     sample, NULL);
  tl_test_cli_fails (0, "--base-end 1.5 is outside", "diff", "--base-end=1.5", sample, NULL);
  tl_test_cli_fails (0, "column 8: This time is outside", "events", "--filter=time < 1.5", sample,
                     NULL);
  tl_test_cli_fails (2, "column 16: “1k” is not a number", "events", "--filter=fields.count > 1k",
                     sample, NULL);
}

/* The clock jumps from 18 s back to 11 s, which moves the last event past its packet's end. */
static void
test_time_past_the_last_packet (void)
{
  static const char metadata[] =
      "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };"
      "clock { name = c; freq = 1; };"
      "typealias integer { size = 64; map = clock.c.value; } := t;"
      "stream { packet.context := struct { t timestamp_begin; t timestamp_end; };"
      "  event.header := struct { t timestamp; }; };"
      "event { name = e; };";
  guint64 words[] = { 10, 20, 10, 18, 11, 17 };
  g_autofree char *metadata_path = tl_test_scratch_path ("metadata");
  g_autofree char *stream_path = tl_test_scratch_path ("stream");
  g_autofree char *trace = g_path_get_dirname (stream_path);

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    words[i] = GUINT64_TO_LE (words[i]);
  g_assert_true (g_file_set_contents (metadata_path, metadata, -1, NULL));
  g_assert_true (g_file_set_contents (stream_path, (char *) words, sizeof words, NULL));

  static const char *const options[] = { "--begin=+13s", "--filter=time > +13s" };

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autoptr (TlTestRun) run = tl_test_cli_run ("events", options[i], trace, NULL);

      g_assert_true (g_str_has_prefix (run->out, "24.000000000"));
      g_assert_null (strstr (run->err, "outside"));
    }
  tl_test_cli_fails (0, "outside the trace, which ends 14.0 s", "events", "--begin=+15s", trace,
                     NULL);

  /* Here the files' bounds reach past the last event. */
  g_autofree char *calls = tl_test_fixture_path ("uftrace/fork-exec/data");

  tl_test_cli_fails (0, "which ends 15.2 ms", "events", "--no-cache", "--begin=+5s", calls, NULL);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  sample = tl_test_sample_path ();
  g_test_add_func ("/events/formats", test_formats);
  g_test_add_func ("/events/limit-and-range", test_limit_and_range);
  g_test_add_func ("/events/filters", test_filters);
  g_test_add_func ("/events/state-variables", test_state_variables);
  g_test_add_func ("/events/values-as-shown", test_values_as_shown);
  g_test_add_func ("/events/mistakes", test_mistakes);
  g_test_add_func ("/events/times-as-people-type-them", test_times_as_people_type_them);
  g_test_add_func ("/events/time-past-the-last-packet", test_time_past_the_last_packet);
  return g_test_run ();
}
