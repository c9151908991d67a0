/* What the analyses make of ftrace's text: processes, names, wakers, order and clocks. */
#include "support/cli.h"
#include "support/paths.h"

#define SWITCH(prev_comm, prev_pid, state, next_comm, next_pid)                                    \
  ": sched_switch: prev_comm=" #prev_comm " prev_pid=" #prev_pid                                   \
  " prev_prio=120 prev_state=" #state " ==> next_comm=" #next_comm " next_pid=" #next_pid          \
  " next_prio=120\n"
#define WAKING(comm, pid) ": sched_waking: comm=" #comm " pid=" #pid " prio=120 target_cpu=000\n"

static char *
write_trace (const char *text)
{
  char *path = tl_test_scratch_path ("trace.txt");

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

/* Whether a line of @output matches @pattern. */
static void
assert_line (const char *output, const char *pattern)
{
  g_auto (GStrv) lines = g_strsplit (output, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    if (g_pattern_match_simple (pattern, *line))
      return;
  g_test_fail_printf ("No line is like %s in: %s", pattern, output);
}

/* clang-format off */

static void
test_tgid_column (void)
{
  g_autofree char *path = write_trace (
      "<idle>-0 (-------) [000] d..2. 1.0" SWITCH (swapper, 0, R, a, 11)
      "a-11     (     10) [000] d..2. 2.0" SWITCH (a, 11, X, b, 12)
      "b-12     (-------) [000] d..2. 3.0" SWITCH (b, 12, S, swapper, 0));
  g_autofree char *threads = tl_test_cli_output ("threads", "--format", "json", path, NULL);

  assert_line (threads, "*\"tid\":11,\"pid\":10,*");
  assert_line (threads, "*\"tid\":12,\"pid\":null,*");
}

static void
test_signals (void)
{
  g_autofree char *path = write_trace (
      "a-10 [000] d..1. 1.0: signal_generate: sig=14 errno=0 code=0 comm=b pid=11 grp=1 res=0\n"
      "a-10 [000] d..2. 2.0" SWITCH (a, 10, S, b, 11)
      "b-11 [000] d..1. 3.0: signal_deliver: sig=14 errno=0 code=0 sa_handler=4011d6 sa_flags=0\n"
      "b-11 [000] d..1. 4.0: signal_deliver: sig=14 errno=0 code=0 sa_handler=4011d6 sa_flags=0\n");
  g_autofree char *totals = tl_test_cli_output ("signals", "--format=json", path, NULL);
  g_autofree char *list = tl_test_cli_output ("signals", "--list", "--format=json", path, NULL);
  g_autofree char *cases = tl_test_cli_output ("latency", "--kind=signal", "--format=json", path, NULL);

  assert_line (totals, "*\"SIGALRM\",\"count\":2,\"timed\":1,\"min_ns\":2000000000,*");
  assert_line (list, "*\"duration_ns\":2000000000,\"tid\":10,\"thread\":\"a\",\"end_tid\":11,*");
  assert_line (list, "*\"start_ns\":null,\"end_ns\":4000000000,\"duration_ns\":null,*");
  assert_line (cases, "*\"SIGALRM\",\"kind\":\"signal\",\"count\":1,*");
}

static void
test_renames (void)
{
  g_autofree char *path = write_trace (
      "a-10 [000] 1.0" SWITCH (a, 10, S, b, 11)
      "b-11 [000] 2.0: task_rename: pid=10 oldcomm=a newcomm=pool worker oom_score_adj=0\n"
      "b-11 [000] 3.0: task_rename: oldcomm=b newcomm=boss oom_score_adj=0\n"
      "b-11 [000] 4.0: task_rename: oldcomm=other newcomm=stranger oom_score_adj=0\n");
  g_autofree char *threads = tl_test_cli_output ("threads", "--format", "json", path, NULL);

  assert_line (threads, "*\"tid\":10,*\"name\":\"pool worker\"*");
  assert_line (threads, "*\"tid\":11,*\"name\":\"boss\"*");
}

/* Thread 10 sleeps for a second, while 20 runs and @events wake it. */
static void
assert_sleep_is_blamed_on (const char *events, const char *pattern)
{
  g_autofree char *text = g_strconcat (
      "<idle>-0 [000] d..2. 1.0" SWITCH (swapper, 0, R, a, 10)
      "<idle>-0 [001] d..2. 1.0" SWITCH (swapper, 0, R, b, 20)
      "a-10     [000] d..2. 2.0" SWITCH (a, 10, S, swapper, 0),
      events,
      "<idle>-0 [000] d..2. 3.1" SWITCH (swapper, 0, R, a, 10)
      "a-10     [000] d..2. 3.2" SWITCH (a, 10, S, swapper, 0), NULL);
  g_autofree char *path = write_trace (text);
  g_autofree char *why = tl_test_cli_output ("why", "--thread", "10", "--begin", "2.2", "--end",
                                             "3.05", "--format", "json", path, NULL);

  assert_line (why, pattern);
}

static void
test_interrupt_flags (void)
{
  const char *interrupt = "*\"tid\":10,*\"state\":\"interrupt\"*";
  const char *thread = "*\"tid\":20,*\"state\":\"running\"*";

  assert_sleep_is_blamed_on ("b-20 [001] d..2. 3.0" WAKING (a, 10), thread);
  assert_sleep_is_blamed_on ("b-20 [001] d.h2. 3.0" WAKING (a, 10), interrupt);
  assert_sleep_is_blamed_on ("b-20 [001] dNs2. 3.0" WAKING (a, 10), interrupt);

  /* An interrupt that is not recorded, within a softirq that is. */
  assert_sleep_is_blamed_on ("b-20 [001] ..s1. 2.9: softirq_entry: vec=3 [action=NET_RX]\n"
                             "b-20 [001] d.H2. 3.0" WAKING (a, 10)
                             "b-20 [001] ..s1. 3.01: softirq_exit: vec=3 [action=NET_RX]\n",
                             interrupt);

  /* A timer whose exit is not recorded. */
  assert_sleep_is_blamed_on ("b-20 [001] d.h1. 2.1: hrtimer_expire_entry: now=1\n"
                             "b-20 [001] d..2. 3.0" WAKING (a, 10), thread);
}

/* The wake-up is on a lower CPU than the switch before it. */
static void
test_one_microsecond (void)
{
  g_autofree char *path = write_trace (
      "<idle>-0 [000] 1.000000" SWITCH (swapper, 0, R, b, 20)
      "<idle>-0 [001] 1.000000" SWITCH (swapper, 0, R, a, 10)
      "a-10     [001] 1.000100" SWITCH (a, 10, S, c, 30)
      "b-20     [000] 1.000100: sched_wakeup: comm=a pid=10 prio=120 target_cpu=001\n"
      "c-30     [001] 1.030100" SWITCH (c, 30, R, a, 10));
  g_autofree char *waits = tl_test_cli_output ("latency", "--kind", "sched", path, NULL);

  assert_line (waits, "* 30.0 ms*");
}

static void
test_ticks (void)
{
  g_autofree char *path = write_trace ("<idle>-0 [000] 300000300000" SWITCH (swapper, 0, R, a, 10)
                                       "a-10     [000] 300003300000" SWITCH (a, 10, S, swapper, 0));
  g_autofree char *copy = tl_test_scratch_path ("copy");

  g_free (tl_test_cli_output ("export", "--to", "ctf", "--output", copy, path, NULL));
  for (const char *const *trace = (const char *[]){ path, copy, NULL }; *trace != NULL; trace++)
    {
      g_autofree char *info = tl_test_cli_output ("info", *trace, NULL);
      g_autofree char *threads = tl_test_cli_output ("threads", *trace, NULL);
      g_autofree char *rules = tl_test_cli_output ("findings", "--rules", *trace, NULL);

      assert_line (rules, "priority_inversion *counts ticks*");
      assert_line (info, "Start * 300000300000");
      assert_line (info, "Duration * 3.000 000 Mticks");
      assert_line (info, "Warning *unknown rate*");
      assert_line (threads, "* 3.00 Mticks*");
      tl_test_cli_fails (2, "number of ticks", "events", "--begin", "+1ms", *trace, NULL);
    }
}

/* clang-format on */

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/ftrace/tgid-column", test_tgid_column);
  g_test_add_func ("/ftrace/renames", test_renames);
  g_test_add_func ("/ftrace/signals", test_signals);
  g_test_add_func ("/ftrace/interrupt-flags", test_interrupt_flags);
  g_test_add_func ("/ftrace/one-microsecond", test_one_microsecond);
  g_test_add_func ("/ftrace/ticks", test_ticks);
  return g_test_run ();
}
