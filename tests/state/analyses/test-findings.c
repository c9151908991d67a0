#include "state/analyses/findings/findings.h"
#include "support/models.h"
#include "support/paths.h"

/* Each finding's rule and sentence, on a line. */
static char *
tell_findings (TlModel *model)
{
  g_autoptr (GArray) findings = tl_findings_find (model, TL_RANGE_ALL, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < findings->len; i++)
    g_string_append_printf (text, "%s: %s\n", g_array_index (findings, TlFinding, i).rule,
                            g_array_index (findings, TlFinding, i).sentence);
  return g_string_free (text, FALSE);
}

static void
assert_findings (const char *script, const char *expected)
{
  g_autoptr (TlModel) model = tl_test_load_script (script);
  g_autofree char *told = tell_findings (model);

  g_assert_cmpstr (told, ==, expected);
}

static void
test_late_and_saturated (void)
{
  assert_findings (
      "0 cpu0 sched_switch prev_tid=7 prev_comm=player prev_state=1 next_tid=8 next_comm=hog\n"
      "0 cpu0 sched_wakeup tid=7\n"
      "600000000 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=7\n",
      "scheduling_latency: player (7) waited 600 ms for CPU 0 after it was woken, mostly behind "
      "hog (8).\n"
      "saturated_cpu: CPU 0 was saturated for 600 ms, with 1.0 threads waiting on average. That "
      "happens on 1 of 1 CPUs.\n");
}

/* It used to blame the idle CPU that the thread was moved to in the end. The hog's two turns are
 * each shorter than the other thread's one. */
static void
test_late_and_migrated (void)
{
  assert_findings (
      "0 cpu0 sched_switch prev_tid=7 prev_comm=player prev_state=1 next_tid=8 next_comm=hog\n"
      "0 cpu1 sched_switch prev_tid=5 prev_state=1 next_tid=0\n"
      "0 cpu0 sched_wakeup tid=7 target_cpu=0\n"
      "9000000 cpu0 sched_switch prev_tid=8 prev_comm=hog prev_state=0 next_tid=9\n"
      "20000000 cpu0 sched_switch prev_tid=9 prev_state=1 next_tid=8 next_comm=hog\n"
      "29000000 cpu1 sched_migrate_task tid=7 orig_cpu=0 dest_cpu=1\n"
      "30000000 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=player\n",
      "scheduling_latency: player (7) waited 30.0 ms after it was woken, 29.0 ms of that for "
      "CPU 0, mostly behind hog (8).\n");
}

static void
test_inversion_on_a_lock (void)
{
  assert_findings (
      "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=audio next_prio=-51\n"
      "1 cpu0 syscall_entry_futex uaddr=4096 op=128 val=2\n"
      "2 cpu0 sched_switch prev_tid=7 prev_prio=-51 prev_state=1 next_tid=8 next_comm=logger "
      "next_prio=20\n"
      "3000002 cpu0 sched_wakeup tid=7\n"
      "3000003 cpu0 sched_switch prev_tid=8 prev_prio=20 prev_state=0 next_tid=7 next_prio=-51\n"
      "3000004 cpu0 syscall_exit_futex ret=0\n",
      "priority_inversion: The real-time thread audio (7) waited 3.00 ms for logger (8), which has "
      "a lower priority.\n");
}

static void
test_long_handler_and_loss (void)
{
  assert_findings ("0 cpu2 irq_handler_entry irq=9 name='<eth0>\t'\n"
                   "2000000 cpu2 irq_handler_exit irq=9\n"
                   "3000000 cpu2 lost until=3000500 events=1234\n"
                   "4000000 cpu2 the_end\n",
                   "lost_events: The tracer lost 1,234 events, in gaps of up to 500 ns (1 in all). "
                   "Record again with larger buffers or fewer events.\n"
                   "long_handler: The interrupt <eth0>\\t held CPU 2 for 2.00 ms.\n");
}

static void
test_median_of_many (void)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (int time = 0; time < 2000; time += 100)
    g_string_append_printf (script,
                            "%d cpu0 irq_handler_entry irq=9 name=eth0\n"
                            "%d cpu0 irq_handler_exit irq=9\n",
                            time, time < 1900 ? time + 50 : time + 2000000);
  assert_findings (
      script->str,
      "long_handler: The interrupt eth0 held CPU 0 for 2.00 ms. Its median is 50 ns.\n");
}

/* Returns: (transfer full) (nullable): the sentence of the convoy within @range. */
static char *
find_convoy (TlModel *model, TlRange range, TlTime *cost)
{
  g_autoptr (GArray) findings = tl_findings_find (model, range, NULL, NULL);

  for (guint i = 0; i < findings->len; i++)
    {
      const TlFinding *finding = &g_array_index (findings, TlFinding, i);

      if (g_str_equal (finding->rule, "lock_convoy"))
        {
          g_assert_cmpint (finding->range.begin, >=, range.begin);
          g_assert_cmpint (finding->range.end, <=, range.end);
          *cost = finding->cost;
          return g_strdup (finding->sentence);
        }
    }
  return NULL;
}

static void
test_convoy_within_a_range (void)
{
  const TlTime stall = 1798199011765090725, middle = stall + 35 * TL_MILLISECOND;
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_SHORT_SEGMENTS);
  TlTime whole = 0, before = 0, after = 0, part = 0;

  g_free (find_convoy (model, TL_RANGE_ALL, &whole));
  g_free (find_convoy (model, (TlRange){ TL_TIME_MIN, middle }, &before));
  g_free (find_convoy (model, (TlRange){ middle, TL_TIME_MAX }, &after));
  g_assert_cmpint (before, >, 0);
  g_assert_cmpint (after, >, 0);
  g_assert_cmpint (before + after, ==, whole);

  g_autofree char *sentence =
      find_convoy (model, (TlRange){ middle - 200 * TL_MILLISECOND, middle }, &part);

  g_assert_nonnull (strstr (sentence, "for 35.0 ms, up to the end of the range."));
  g_assert_cmpint (part, <, before);
}

/* Thirty quick reads, and one of a second that is ended from the softirq @vector. */
static char *
write_reads (int vector)
{
  GString *script =
      g_string_new ("0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=db\n");

  for (int time = 100; time <= 3000; time += 100)
    g_string_append_printf (script, "%d cpu0 syscall_entry_read\n%d cpu0 syscall_exit_read\n", time,
                            time + 50);
  g_string_append_printf (script,
                          "4000 cpu0 syscall_entry_read\n"
                          "4000 cpu0 sched_switch prev_tid=7 prev_state=2 next_tid=0\n"
                          "1000004000 cpu0 irq_softirq_entry vec=%d\n"
                          "1000004000 cpu0 sched_wakeup tid=7\n"
                          "1000004000 cpu0 irq_softirq_exit vec=%d\n"
                          "1000004001 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                          "1000004002 cpu0 syscall_exit_read\n",
                          vector, vector);
  return g_string_free (script, FALSE);
}

static void
test_slow_read_but_no_idle_one (void)
{
  g_autofree char *from_disk = write_reads (4);
  g_autofree char *from_network = write_reads (3);

  assert_findings (from_disk,
                   "slow_syscall: read took 1.00 s in db (7), where its median is 50 ns. The "
                   "largest part was db (7), waiting for the disk for 1.00 s.\n");
  assert_findings (from_network, "");
}

static void
test_sample (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_SHORT_SEGMENTS);
  g_autoptr (GArray) findings = tl_findings_find (model, TL_RANGE_ALL, NULL, NULL);
  const TlFinding *first = &g_array_index (findings, TlFinding, 0);
  const TlFinding *second = &g_array_index (findings, TlFinding, 1);

  g_assert_cmpstr (first->rule, ==, "lock_convoy");
  g_assert_cmpint (first->range.begin, ==, 1798199011558552475);
  g_assert_cmpint (first->range.end, ==, 1798199011606548105);
  g_assert_true (g_str_has_suffix (
      first->sentence, "worker-2 (169) in flush_journal, asleep on a timer for 24.5 ms."));
  g_assert_cmpstr (second->rule, ==, "slow_function");
  g_assert_true (g_str_has_prefix (second->sentence, "append_journal took 50.5 ms"));
}

static void
test_ordinary_trace (gconstpointer name)
{
  g_autoptr (TlModel) model = tl_test_load_trace (name, TL_TEST_ONE_SEGMENT);
  g_autofree char *told = model ? tell_findings (model) : NULL;

  if (told != NULL)
    g_assert_cmpstr (told, ==, "");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/findings/late-and-saturated", test_late_and_saturated);
  g_test_add_func ("/findings/late-and-migrated", test_late_and_migrated);
  g_test_add_func ("/findings/inversion-on-a-lock", test_inversion_on_a_lock);
  g_test_add_func ("/findings/long-handler-and-loss", test_long_handler_and_loss);
  g_test_add_func ("/findings/slow-read-but-no-idle-one", test_slow_read_but_no_idle_one);
  g_test_add_func ("/findings/median-of-many", test_median_of_many);
  g_test_add_func ("/findings/convoy-within-a-range", test_convoy_within_a_range);
  g_test_add_func ("/findings/sample", test_sample);
  g_test_add_data_func ("/findings/ordinary/pacman", "public/pacman", test_ordinary_trace);
  g_test_add_data_func ("/findings/ordinary/scp", "public/scp_src", test_ordinary_trace);
  return g_test_run ();
}
