/* Each story is a few events, and what the rows must say of them. An interval reads
 * "START STATE DETAIL <WAKER"; a line of expectations begins with "TID:" or "cpuN:". */
#include "state/analyses/analyses.h"
#include "support/catalog.h"
#include "support/paths.h"
#include "support/script.h"

typedef struct
{
  const char *name;
  const char *events;
  const char *rows[4];
  guint contradictions;
} Story;

static const Story stories[] = {
  { "a-read-blocks-and-is-woken",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "12 cpu0 syscall_entry_read\n"
    "14 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "20 cpu0 sched_waking tid=7\n"
    "21 cpu0 sched_wakeup tid=7 target_cpu=0\n"
    "25 cpu0 sched_switch prev_tid=8 prev_state=256 next_tid=7\n"
    "30 cpu0 syscall_exit_read ret=1\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 12 syscall read, 14 blocked read, 20 wait_cpu read <thread 8, 25 syscall "
      "read, 30 user",
      "8: 14 running, 25 wait_cpu <preempted 7",
      "cpu0: 10 running, 12 syscall read, 14 running, 25 syscall read, 30 user" } },

  { "the-first-switch-explains-the-past",
    "5 cpu0 something\n"
    "8 cpu0 syscall_entry_poll\n"
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "7: 5 running, 8 syscall poll, 10 blocked poll",
      "cpu0: 5 running, 8 syscall poll, 10 idle" } },

  { "an-irq-interrupts-a-softirq",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "11 cpu0 irq_softirq_raise vec=3\n"
    "12 cpu0 irq_softirq_entry vec=3\n"
    "13 cpu0 irq_handler_entry irq=3 name=eth0\n"
    "14 cpu0 x86_irq_vectors_reschedule_entry vector=3\n"
    "15 cpu0 x86_irq_vectors_reschedule_exit vector=3\n"
    "16 cpu0 irq_handler_exit irq=3\n"
    "17 cpu0 irq_softirq_exit vec=3\n"
    "99 cpu0 the_end\n",
    { "cpu0: 10 running, 12 softirq NET_RX, 13 irq eth0, 14 irq reschedule, 15 irq eth0, 16 "
      "softirq NET_RX, 17 running",
      "7: 10 running, 12 interrupted NET_RX, 13 interrupted eth0, 14 interrupted reschedule, 15 "
      "interrupted eth0, 16 interrupted NET_RX, 17 running" } },

  { "an-interrupt-never-blames-the-thread-beneath",
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=9\n"
    "20 cpu0 timer_hrtimer_expire_entry\n"
    "21 cpu0 sched_wakeup tid=7\n"
    "22 cpu0 timer_hrtimer_expire_exit\n"
    "30 cpu0 irq_handler_entry irq=1 name=virtio\n"
    "31 cpu0 block_rq_complete\n"
    "32 cpu0 sched_wakeup tid=8\n"
    "33 cpu0 irq_handler_exit irq=1\n"
    "40 cpu0 sched_switch prev_tid=9 prev_state=1 next_tid=0\n"
    "50 cpu0 sched_wakeup tid=9\n"
    "99 cpu0 the_end\n",
    { "7: 10 blocked, 21 wait_cpu <timer", "8: 32 wait_cpu <disk",
      "9: 10 running, 30 interrupted virtio, 33 running, 40 blocked, 50 wait_cpu <interrupt" } },

  { "the-waker-is-at-the-waking",
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu1 sched_waking tid=7\n"
    "21 cpu1 sched_migrate_task tid=7 dest_cpu=0\n"
    "22 cpu0 sched_wakeup tid=7\n"
    "99 cpu0 the_end\n",
    { "7: 10 blocked, 20 wait_cpu <thread 9" } },

  { "a-move-during-the-wake-up-does-not-cut-the-wait",
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu1 sched_waking tid=7 target_cpu=0\n"
    "35 cpu1 sched_wakeup tid=7 target_cpu=1\n"
    "40 cpu0 sched_migrate_task tid=7 dest_cpu=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 blocked, 20 wait_cpu <thread 9, 40 wait_cpu <thread 9" } },

  { "a-wake-up-that-ends-on-the-cpu-is-forgotten",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu1 sched_waking tid=7\n"
    "21 cpu1 sched_wakeup tid=7\n"
    "22 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "30 cpu1 sched_waking tid=8\n"
    "31 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=0\n"
    "45 cpu0 sched_wakeup tid=8\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 22 blocked", "8: 22 running, 31 wait_cpu <thread 9" } },

  { "a-wake-up-by-the-threads-own-cpu-is-over-at-once",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "20 cpu0 sched_waking tid=7\n"
    "30 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 30 blocked" } },

  { "a-wake-up-whose-end-may-be-lost-is-forgotten",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu1 sched_waking tid=7\n"
    "21 cpu1 lost until=25\n"
    "30 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 30 blocked" } },

  { "a-wake-up-on-the-way-out-is-remembered",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu1 sched_waking tid=7\n"
    "21 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 21 wait_cpu <thread 9" } },

  { "a-child-begins-in-its-parents-call-and-ends-at-its-last-switch",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "11 cpu0 syscall_entry_clone\n"
    "12 cpu0 sched_process_fork parent_tid=7 child_tid=8\n"
    "14 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "15 cpu0 syscall_entry_exit_group\n"
    "16 cpu0 sched_process_exit tid=8\n"
    "17 cpu0 sched_switch prev_tid=8 prev_state=256 next_tid=0\n"
    "18 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"
    "19 cpu0 sched_switch prev_tid=8 prev_state=32 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "8: 12 wait_cpu clone <fork 7, 14 syscall clone, 15 syscall exit_group, 17 wait_cpu "
      "exit_group <preempted 0, 18 syscall exit_group, 19 absent" } },

  { "a-reused-tid-is-another-thread-and-outlives-the-late-free",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"
    "11 cpu0 sched_process_exit tid=8\n"
    "12 cpu0 sched_switch prev_tid=8 prev_state=16 next_tid=7\n"
    "20 cpu0 sched_process_fork parent_tid=7 child_tid=8\n"
    "21 cpu0 sched_process_free tid=8\n"
    "99 cpu0 the_end\n",
    { "8: 10 running, 12 absent | 20 wait_cpu <fork 7" } },

  { "exec-from-a-thread-takes-the-leaders-tid",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=5\n"
    "11 cpu0 sched_process_fork parent_tid=5 child_tid=7 child_pid=5\n"
    "12 cpu0 sched_switch prev_tid=5 prev_state=1 next_tid=7\n"
    "13 cpu0 syscall_entry_execve\n"
    "20 cpu0 sched_switch prev_tid=5 prev_state=256 next_tid=0\n"
    "25 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=5\n"
    "26 cpu0 sched_process_exec tid=5 old_tid=7 filename=/bin/ls\n"
    "27 cpu0 syscall_exit_execve\n"
    "99 cpu0 the_end\n",
    { "7: 11 wait_cpu <fork 5, 12 running, 13 syscall execve, 20 absent",
      "5: 10 running, 12 blocked, 20 absent | 20 wait_cpu execve <preempted 0, 25 syscall execve, "
      "27 user" } },

  { "exec-from-a-thread-after-the-leaders-death",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=5\n"
    "11 cpu0 sched_process_fork parent_tid=5 child_tid=7 child_pid=5\n"
    "12 cpu0 sched_switch prev_tid=5 prev_state=32 next_tid=7 context.tid=5 context.pid=5\n"
    "20 cpu0 sched_switch prev_tid=5 prev_comm=a prev_state=1 next_tid=0 context.tid=5 "
    "context.pid=5\n"
    "99 cpu0 the_end\n",
    { "5: 10 running, 12 absent | 20 blocked" } },

  { "the-dump-fills-only-what-is-unknown",
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "20 cpu0 lttng_statedump_process_state tid=7 pid=7 status=1\n"
    "21 cpu0 lttng_statedump_process_state tid=8 pid=8 status=1\n"
    "22 cpu0 lttng_statedump_process_state tid=9 pid=9 status=5\n"
    "99 cpu0 the_end\n",
    { "7: 10 blocked", "8: 21 wait_cpu", "9: 22 blocked" } },

  { "time-after-lost-events-is-unknown",
    "10 cpu0 sched_switch prev_tid=6 prev_state=1 next_tid=7\n"
    "10 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "20 cpu0 lost until=30 events=4\n"
    "25 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=7\n"
    "35 cpu0 syscall_entry_read\n"
    "40 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "cpu0: 10 running, 20 unknown, 40 idle", "7: 10 running, 20 unknown, 40 blocked",
      "6: 10 blocked, 20 unknown", "9: 10 running" } },

  { "a-missed-switch-is-counted-and-survived",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "20 cpu0 sched_switch prev_tid=8 prev_state=1 next_tid=9\n"
    "30 cpu0 irq_handler_exit irq=4\n"
    "40 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=9\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 20 unknown", "8: 20 blocked", "cpu0: 10 running, 20 running, 40 unknown" },
    .contradictions = 3 },

  { "old-lttng-names",
    "env tracer_minor=1 kernel_release=3.6.11\n"
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "11 cpu0 sys_read\n"
    "12 cpu0 softirq_entry vec=1\n"
    "13 cpu0 softirq_exit vec=1\n"
    "14 cpu0 exit_syscall ret=0\n"
    "15 cpu0 sys_exit_group error_code=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 11 syscall read, 12 interrupted TIMER, 13 syscall read, 14 user, 15 syscall "
      "exit_group" } },

  { "perf-names",
    "env tracer_name=perf machine=x86_64\n"
    "10 cpu0 sched:sched_switch prev_pid=0 prev_state=0 next_pid=7\n"
    "11 cpu0 raw_syscalls:sys_enter id=1\n"
    "12 cpu0 raw_syscalls:sys_exit id=1 ret=0\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 11 syscall write, 12 user" } },

  { "states-until-linux-4.13",
    "env kernel_release=3.10.31-ltsi\n"
    "10 cpu0 sched_switch prev_tid=1 prev_state=1024 next_tid=2\n"
    "11 cpu0 sched_switch prev_tid=2 prev_state=512 next_tid=3\n"
    "12 cpu0 sched_switch prev_tid=3 prev_state=130 next_tid=4\n"
    "13 cpu0 sched_switch prev_tid=4 prev_state=64 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "1: 10 wait_cpu <preempted 2", "2: 10 running, 11 blocked", "3: 11 running, 12 blocked",
      "4: 12 running, 13 absent" } },

  { "states-of-old-lttng-on-a-newer-linux",
    "env kernel_release=4.15.0 tracer_minor=10 tracer_patchlevel=6\n"
    "10 cpu0 sched_switch prev_tid=1 prev_state=4096 next_tid=2\n"
    "11 cpu0 sched_switch prev_tid=2 prev_state=64 next_tid=3\n"
    "12 cpu0 sched_switch prev_tid=3 prev_state=1026 next_tid=4\n"
    "13 cpu0 sched_switch prev_tid=4 prev_state=128 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "1: 10 wait_cpu <preempted 2", "2: 10 running, 11 blocked", "3: 11 running, 12 blocked",
      "4: 12 running, 13 absent" } },

  { "states-of-today",
    "10 cpu0 sched_switch prev_tid=1 prev_state=256 next_tid=2\n"
    "11 cpu0 sched_switch prev_tid=2 prev_state=64 next_tid=3\n"
    "12 cpu0 sched_switch prev_tid=3 prev_state=128 next_tid=4\n"
    "13 cpu0 sched_switch prev_tid=4 prev_state=16 next_tid=0\n"
    "99 cpu0 the_end\n",
    { "1: 10 wait_cpu <preempted 2", "2: 10 running, 11 blocked", "3: 11 running, 12 blocked",
      "4: 12 running, 13 absent" } },

  { "an-exiting-thread-dies-in-any-encoding",
    "env tracer_name=ftrace\n"
    "10 cpu0 sched_switch prev_pid=0 prev_state=0 next_pid=1\n"
    "11 cpu0 sched_process_exit pid=1\n"
    "12 cpu0 sched_switch prev_pid=1 prev_state=64 next_pid=2\n"
    "13 cpu0 sched_switch prev_pid=2 prev_state=64 next_pid=0\n"
    "99 cpu0 the_end\n",
    { "1: 10 running, 12 absent", "2: 12 running, 13 blocked" } },

  { "the-kernels-own-letters-outweigh-its-version",
    "env tracer_name=ftrace task_state_letters=SDTtZXxKWP\n"
    "10 cpu0 sched_switch prev_pid=1 prev_state=64 next_pid=2\n"
    "11 cpu0 sched_switch prev_pid=2 prev_state=512 next_pid=0\n"
    "99 cpu0 the_end\n",
    { "1: 10 absent", "2: 10 running, 11 blocked" } },

  { "the-idle-thread-reveals-shifted-states",
    "env tracer_name=perf\n"
    "10 cpu0 sched:sched_switch prev_pid=1 prev_state=1 next_pid=2\n"
    "11 cpu0 sched:sched_switch prev_pid=2 prev_state=2 next_pid=3\n"
    "12 cpu0 sched:sched_switch prev_pid=3 prev_state=64 next_pid=0\n"
    "13 cpu0 sched:sched_switch prev_pid=0 prev_state=1 next_pid=1\n"
    "99 cpu0 the_end\n",
    { "1: 10 wait_cpu <preempted 2, 13 running", "2: 10 running, 11 blocked",
      "3: 11 running, 12 absent" } },

  { "a-fixed-kernel-of-a-faulty-version-is-not-shifted",
    "env tracer_name=perf kernel_release=4.18.0-553.el8_10.x86_64\n"
    "10 cpu0 sched:sched_switch prev_pid=1 prev_state=1 next_pid=0\n"
    "13 cpu0 sched:sched_switch prev_pid=0 prev_state=0 next_pid=2\n"
    "99 cpu0 the_end\n",
    { "1: 10 blocked" } },

  { "what-follows-tells-preempted-from-idle-in-shifted-states",
    "env tracer_name=ftrace\n"
    "10 cpu0 sched_switch prev_pid=0 prev_state=1 next_pid=1\n"
    "11 cpu0 sched_switch prev_pid=1 prev_state=256 next_pid=2\n"
    "12 cpu0 sched_switch prev_pid=2 prev_state=256 next_pid=3\n"
    "13 cpu0 sched_switch prev_pid=3 prev_state=256 next_pid=4\n"
    "20 cpu0 sched_waking pid=1\n"
    "30 cpu0 sched_switch prev_pid=4 prev_state=2 next_pid=2\n"
    "99 cpu0 the_end\n",
    { "1: 10 running, 11 blocked, 20 wait_cpu <thread 4",
      "2: 11 running, 12 wait_cpu <preempted 3, 30 running", "3: 12 running, 13 unknown" } },

  { "text-that-never-idles-may-have-shifted-states",
    "env tracer_name=ftrace kernel_release=none\n"
    "10 cpu0 sched_switch prev_pid=1 prev_state=1 next_pid=2\n"
    "11 cpu0 sched_switch prev_pid=2 prev_state=1 next_pid=3\n"
    "12 cpu0 sched_switch prev_pid=3 prev_state=1 next_pid=1\n"
    "20 cpu0 sched_waking pid=2\n"
    "99 cpu0 the_end\n",
    { "1: 10 wait_cpu <preempted 2, 12 running", "2: 10 running, 11 blocked, 20 wait_cpu <thread 1",
      "3: 11 running, 12 unknown" } },

  { "text-with-both-running-states-is-not-shifted",
    "env tracer_name=ftrace kernel_release=none\n"
    "10 cpu0 sched_switch prev_pid=1 prev_state=1 next_pid=2\n"
    "11 cpu0 sched_switch prev_pid=2 prev_state=0 next_pid=3\n"
    "12 cpu0 sched_switch prev_pid=3 prev_state=256 next_pid=2\n"
    "99 cpu0 the_end\n",
    { "1: 10 blocked" } },

  { "a-preempted-softirq-goes-on-with-its-thread",
    "10 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
    "11 cpu0 irq_softirq_entry vec=3\n"
    "12 cpu0 sched_switch prev_tid=8 prev_state=256 next_tid=9\n"
    "13 cpu0 irq_softirq_entry vec=1\n"
    "14 cpu0 irq_softirq_exit vec=1\n"
    "15 cpu0 sched_switch prev_tid=9 prev_state=1 next_tid=8\n"
    "16 cpu0 sched_waking tid=7\n"
    "17 cpu0 irq_softirq_exit vec=3\n"
    "99 cpu0 the_end\n",
    { "cpu0: 10 running, 11 softirq NET_RX, 12 running, 13 softirq TIMER, 14 running, 15 softirq "
      "NET_RX, 17 running",
      "7: 10 blocked, 16 wait_cpu <network" } },

  { "a-threaded-handler-wakes-as-its-interrupt-would",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=41 next_comm=irq/30-nvme0q1\n"
    "11 cpu0 sched_waking tid=1\n"
    "12 cpu0 block_rq_complete\n"
    "13 cpu0 sched_waking tid=2\n"
    "14 cpu0 sched_switch prev_tid=41 prev_state=1 next_tid=42 next_comm=ktimers/0\n"
    "15 cpu0 sched_waking tid=3\n"
    "16 cpu0 sched_switch prev_tid=42 prev_state=1 next_tid=43 next_comm=kworker/0:1\n"
    "17 cpu0 sched_waking tid=4\n"
    "99 cpu0 the_end\n",
    { "1: 11 wait_cpu <interrupt", "2: 13 wait_cpu <disk", "3: 15 wait_cpu <timer",
      "4: 17 wait_cpu <thread 43" } },

  { "a-host-is-unknown-after-its-trace",
    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
    "20 cpu0 last\n"
    "trace ust\n"
    "env domain=ust\n"
    "99 cpu0 the_end\n",
    { "7: 10 running, 20 unknown", "cpu0: 10 running, 20 unknown" } },
};

typedef struct
{
  TlModel *model;
  TlCatalog *catalog;
  GString *text;
  gboolean is_cpu;
  const char *separator;
} Telling;

static gboolean
tell_interval (const TlInterval *interval, gpointer data)
{
  Telling *telling = data;
  TlPayload payload = interval->payload;
  const TlThreadInfo *waker =
      tl_catalog_get_thread (telling->catalog, TL_WAKER_THREAD (payload.link));

  g_string_append_printf (telling->text, "%s%d %s", telling->separator, (int) interval->range.begin,
                          telling->is_cpu ? tl_cpu_status_to_string (payload.state)
                                          : tl_thread_status_to_string (payload.state));
  if (payload.detail != 0 && payload.state != TL_STATE_NONE)
    g_string_append_printf (
        telling->text, " %s",
        tl_string_table_get (tl_model_get_strings (telling->model), payload.detail));
  if (payload.link != 0)
    g_string_append_printf (telling->text, " <%s",
                            tl_wake_cause_to_string (TL_WAKER_CAUSE (payload.link)));
  if (waker != NULL)
    g_string_append_printf (telling->text, " %d", waker->identity.tid);

  telling->separator = ", ";
  return TRUE;
}

/* Tells the rows whose label @expected begins with. */
static char *
tell_rows (TlModel *model, const char *expected)
{
  TlCatalog *catalog = tl_test_get_catalog (model);
  Telling telling = { model, catalog,
                      g_string_new_len (expected, strchr (expected, ':') - expected),
                      *expected == 'c', ": " };
  gint64 number = g_ascii_strtoll (expected + (telling.is_cpu ? strlen ("cpu") : 0), NULL, 10);

  for (TlCpuId id = 0; telling.is_cpu && id < catalog->n_cpus; id++)
    if (tl_catalog_get_cpu (catalog, id)->number == number)
      tl_history_foreach (tl_model_get_history (model), tl_catalog_get_cpu (catalog, id)->row,
                          TL_RANGE_ALL, 0, tell_interval, &telling);

  for (TlThreadId id = 1; !telling.is_cpu && id <= catalog->n_threads; id++)
    if (tl_catalog_get_thread (catalog, id)->identity.tid == number)
      {
        tl_history_foreach (tl_model_get_history (model), tl_catalog_get_thread (catalog, id)->row,
                            TL_RANGE_ALL, 0, tell_interval, &telling);
        telling.separator = " | ";
      }

  return g_string_free (telling.text, FALSE);
}

static TlModel *
load (const char *events)
{
  g_autoptr (TlTraceset) traceset = tl_test_script_open (events);
  TlModel *model = tl_model_new (traceset, TL_MODEL_NO_CACHE);

  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = load (story->events);

  for (guint i = 0; i < G_N_ELEMENTS (story->rows) && story->rows[i] != NULL; i++)
    {
      g_autofree char *told = tell_rows (model, story->rows[i]);

      g_assert_cmpstr (told, ==, story->rows[i]);
    }

  g_assert_cmpuint (tl_test_get_catalog (model)->n_contradictions, ==, story->contradictions);
}

static const TlThreadInfo *
find_thread (TlModel *model, guint host, gint32 tid)
{
  TlCatalog *catalog = tl_test_get_catalog (model);

  return tl_catalog_get_thread (catalog, tl_test_find_thread (catalog, host, tid, 0));
}

static void
test_identity (void)
{
  g_autoptr (TlModel) model =
      load ("10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=sh\n"
            "20 cpu0 sched_process_fork parent_tid=7 child_tid=8 child_pid=8 child_comm=sh\n"
            "30 cpu0 sched_switch prev_tid=7 prev_comm=renamed prev_state=1 next_tid=8\n"
            "40 cpu0 sched_process_exec tid=8 filename=/usr/bin/a-very-long-program-name\n"
            "50 cpu0 lttng_statedump_process_state tid=1 pid=1 ppid=2 status=5\n"
            "60 cpu0 lttng_statedump_process_state tid=2 pid=2 ppid=1 status=5\n");
  const TlThreadInfo *parent = find_thread (model, 0, 7), *child = find_thread (model, 0, 8);

  g_assert_cmpstr (parent->identity.name, ==, "renamed");
  g_assert_cmpint (parent->identity.birth, ==, TL_TIME_NONE);
  g_assert_cmpint (parent->cpu_ns, ==, 20);
  g_assert_cmpstr (child->identity.name, ==, "a-very-long-pro");
  g_assert_cmpuint (child->identity.parent, ==, parent->identity.id);
  g_assert_cmpint (child->identity.birth, ==, 20);
  g_assert_cmpint (child->cpu_ns, ==, 30);

  /* Two threads that name each other as parent still make a tree. */
  g_assert_cmpuint (find_thread (model, 0, 2)->identity.parent, ==, TL_THREAD_NONE);
}

#define OUTDATED_DUMP                                                                              \
  "0 cpu1 lost until=5000000000 cause=overwritten\n"                                               \
  "10 cpu0 lttng_statedump_process_state tid=7 name=old pid=6 ppid=1 status=5\n"

/* Thread 7 has ended unseen, and its TID is another's. */
static void
test_outdated_dump (void)
{
  static const struct
  {
    const char *script;
    gint32 pid, ptid;
  } snapshots[] = {
    { OUTDATED_DUMP
      "6000000000 cpu1 sched_switch prev_tid=7 prev_comm=new prev_state=1 next_tid=0\n",
      TL_TID_NONE, TL_TID_NONE },
    { OUTDATED_DUMP "6000000000 cpu1 sched_switch prev_tid=7 prev_comm=new prev_state=1 next_tid=0 "
                    "context.tid=7 context.pid=7 context.ppid=3\n",
      7, 3 },
    { OUTDATED_DUMP
      "6000000000 cpu1 lttng_statedump_process_state tid=7 name=new pid=7 ppid=3 status=5\n"
      "6000000001 cpu1 sched_switch prev_tid=9 prev_state=1 next_tid=0\n",
      7, 3 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (snapshots); i++)
    {
      g_autoptr (TlModel) model = load (snapshots[i].script);
      const TlThreadIdentity *identity = &find_thread (model, 0, 7)->identity;

      g_assert_cmpstr (identity->name, ==, "new");
      g_assert_cmpint (identity->pid, ==, snapshots[i].pid);
      g_assert_cmpint (identity->ptid, ==, snapshots[i].ptid);
    }
}

/* Within a PID namespace, perf's own numbers are not the scheduler's. */
static void
test_pids_from_perf (void)
{
  g_autoptr (TlModel) model = load ("env tracer_name=perf\n"
                                    "10 cpu0 sched:sched_switch perf_tid=7 perf_pid=5 common_pid=7 "
                                    "prev_pid=7 prev_state=1 next_pid=8\n"
                                    "20 cpu0 sched:sched_switch perf_tid=8 perf_pid=-1 "
                                    "common_pid=8 prev_pid=8 prev_state=1 next_pid=9\n"
                                    "30 cpu0 sched:sched_switch perf_tid=8 perf_pid=1 common_pid=9 "
                                    "prev_pid=9 prev_state=1 next_pid=7\n");

  g_assert_cmpint (find_thread (model, 0, 7)->identity.pid, ==, 5);
  g_assert_cmpint (find_thread (model, 0, 8)->identity.pid, ==, TL_TID_NONE);
  g_assert_cmpint (find_thread (model, 0, 9)->identity.pid, ==, TL_TID_NONE);
}

static void
test_hosts (void)
{
  g_autoptr (TlModel) model = load ("trace b/ust\nenv domain=ust hostname=b\n"
                                    "99 cpu0 the_end\n"
                                    "trace a/kernel\nenv hostname=a\n"
                                    "10 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                                    "99 cpu0 the_end\n"
                                    "trace b/kernel\nenv hostname=b\n"
                                    "59 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                                    "99 cpu0 the_end\n");
  TlCatalog *catalog = tl_test_get_catalog (model);

  g_assert_cmpuint (catalog->n_hosts, ==, 2);
  g_assert_cmpstr (tl_catalog_get_host_name (catalog, 1), ==, "b");
  g_assert_cmpuint (tl_catalog_get_trace_host (catalog, 0), ==, 1);
  g_assert_cmpint (find_thread (model, 0, 7)->cpu_ns, ==, 89);
  g_assert_cmpint (find_thread (model, 1, 7)->cpu_ns, ==, 40);
}

static void
test_softirq_rows (void)
{
  g_autoptr (TlModel) model = load ("0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                                    "10 cpu0 irq_softirq_raise vec=1\n"
                                    "12 cpu0 irq_softirq_entry vec=1\n"
                                    "13 cpu0 irq_softirq_raise vec=1\n"
                                    "14 cpu1 irq_softirq_entry vec=1\n"
                                    "16 cpu0 irq_softirq_exit vec=1\n"
                                    "19 cpu1 irq_softirq_exit vec=1\n"
                                    "99 cpu0 the_end\n");
  TlCatalog *catalog = tl_test_get_catalog (model);
  const struct
  {
    TlCpuId cpu;
    TlTime raised, running;
  } expected[] = { { 0, 2 + 83, 4 }, { TL_CPU_ID_NONE, 2 + 80, 7 }, { 1, 0, 5 } };

  g_assert_cmpuint (catalog->n_handlers, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      const TlHandlerInfo *info = &catalog->handlers[i];
      TlSummary summary;

      tl_history_summarize (tl_model_get_history (model), info->row, TL_RANGE_ALL, &summary);
      g_assert_cmpuint (info->cpu, ==, expected[i].cpu);
      g_assert_cmpint (summary.time[TL_ACTIVITY_RAISED], ==, expected[i].raised);
      g_assert_cmpint (summary.time[TL_ACTIVITY_RUNNING], ==, expected[i].running);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/kernel/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/kernel/identity", test_identity);
  g_test_add_func ("/kernel/outdated-dump", test_outdated_dump);
  g_test_add_func ("/kernel/pids-from-perf", test_pids_from_perf);
  g_test_add_func ("/kernel/hosts", test_hosts);
  g_test_add_func ("/kernel/softirq-rows", test_softirq_rows);
  return g_test_run ();
}
