/* The figures behind the Details pane. */
#include "state/analyses/digests/cpu-holders.h"
#include "state/analyses/digests/path-parts.h"
#include "state/analyses/digests/range-totals.h"
#include "state/analyses/digests/recorded.h"
#include "state/analyses/digests/syscall-values.h"
#include "state/analyses/digests/wakers.h"
#include "support/catalog.h"
#include "support/models.h"
#include "support/paths.h"

/* The reader waits in read() for the writer, which sleeps on a timer; then it waits for a hog. */
#define STORY                                                                                      \
  "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=reader\n"                      \
  "0 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8 next_comm=writer\n"                      \
  "10 cpu0 syscall_entry_read fd=3 count=64\n"                                                     \
  "12 cpu1 syscall_entry_nanosleep rqtp=1\n"                                                       \
  "20 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=9 next_comm=hog\n"                        \
  "20 cpu1 sched_switch prev_tid=8 prev_state=1 next_tid=0\n"                                      \
  "30 cpu0 syscall_entry_getpid\n"                                                                 \
  "40 cpu0 syscall_exit_getpid ret=9\n"                                                            \
  "3000000 cpu1 timer_hrtimer_expire_entry\n"                                                      \
  "3000020 cpu1 sched_waking tid=8 target_cpu=1\n"                                                 \
  "3000020 cpu1 timer_hrtimer_expire_exit\n"                                                       \
  "3000030 cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8\n"                                 \
  "3000040 cpu1 syscall_exit_nanosleep ret=0\n"                                                    \
  "3000100 cpu1 sched_waking tid=7 target_cpu=0\n"                                                 \
  "3000200 cpu0 syscall_entry_write fd=1\n"                                                        \
  "3000500 cpu0 syscall_exit_write ret=1\n"                                                        \
  "3000600 cpu0 sched_switch prev_tid=9 prev_state=0 next_tid=7\n"                                 \
  "3000700 cpu0 syscall_exit_read ret=-11 buf=4096\n"                                              \
  "3000800 cpu0 syscall_entry_close fd=3\n"                                                        \
  "3000900 cpu0 end\n"

static TlThreadId
find_thread (TlModel *model, gint32 tid)
{
  return tl_test_find_thread (tl_test_get_catalog (model), 0, tid, 0);
}

static void
test_path_parts (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);
  TlRange wait = { 20, 3000600 };
  g_autoptr (GArray) path = tl_critical_path_find (model, find_thread (model, 7), wait, NULL, NULL);
  TlTime rest;
  g_autoptr (GArray) list = tl_path_list_parts (path, 2, &rest);
  const TlPathPart *parts = (const TlPathPart *) list->data;

  g_assert_cmpuint (list->len, ==, 2);
  g_assert_cmpuint (parts[0].longest.thread, ==, find_thread (model, 8));
  g_assert_cmpuint (parts[0].longest.cause, ==, TL_PATH_TIMER);
  g_assert_cmpstr (tl_string_table_get (tl_model_get_strings (model), parts[0].longest.syscall), ==,
                   "nanosleep");
  g_assert_cmpint (parts[0].total, ==, 3000000);
  g_assert_cmpuint (parts[1].longest.cause, ==, TL_PATH_WAIT_CPU);
  g_assert_cmpint (parts[1].total, ==, 500);
  g_assert_cmpint (rest, ==, 80);

  /* The writer ran 10 ns in its system call, which is a part of its own. */
  g_autoptr (GArray) all = tl_path_list_parts (path, 9, &rest);

  g_assert_cmpuint (g_array_index (all, TlPathPart, 2).longest.cause, ==, TL_PATH_RUNNING);
  g_assert_cmpuint (g_array_index (all, TlPathPart, 2).longest.syscall, ==, 0);
  g_assert_cmpint (g_array_index (all, TlPathPart, 2).total, ==, 60);
  g_assert_cmpint (rest, ==, 0);
}

static void
test_cpu_holders (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);
  TlTime rest;
  g_autoptr (GArray) list =
      tl_cpu_list_holders (model, 0, (TlRange){ 3000100, 3000600 }, 1, &rest, NULL);
  const TlCpuHolder *holder = (const TlCpuHolder *) list->data;

  g_assert_cmpuint (list->len, ==, 1);
  g_assert_cmpuint (holder->thread, ==, find_thread (model, 9));
  g_assert_cmpstr (tl_string_table_get (tl_model_get_strings (model), holder->submode), ==,
                   "write");
  g_assert_cmpint (holder->total, ==, 300);
  g_assert_cmpint (rest, ==, 200);
}

static guint
count_wakers (TlModel *model, gint32 tid, TlRange range, TlWaker expected)
{
  g_autoptr (GArray) counts = tl_wakers_count (model, find_thread (model, tid), range, NULL);

  for (guint i = 0; i < counts->len; i++)
    g_assert_cmpuint (g_array_index (counts, TlWakerCount, i).waker, ==, expected);
  return counts->len > 0 ? g_array_index (counts, TlWakerCount, 0).count : 0;
}

static void
test_wakers (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);
  TlWaker writer = TL_WAKER (TL_WAKE_THREAD, find_thread (model, 8));

  g_assert_cmpuint (count_wakers (model, 8, TL_RANGE_ALL, TL_WAKE_TIMER), ==, 1);
  g_assert_cmpuint (count_wakers (model, 7, (TlRange){ 3000100, 3000101 }, writer), ==, 1);
  g_assert_cmpuint (count_wakers (model, 7, (TlRange){ 0, 3000100 }, writer), ==, 0);
  g_assert_cmpuint (count_wakers (model, 7, (TlRange){ 3000101, 3000900 }, writer), ==, 0);
  /* A preemption is no wake-up. */
  g_assert_cmpuint (count_wakers (model, 9, TL_RANGE_ALL, 0), ==, 0);
}

static void
assert_call (TlModel *model, gint32 tid, TlTime time, const char *expected)
{
  g_autoptr (TlSyscallValues) call =
      tl_syscall_values_read (model, find_thread (model, tid), time, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; call != NULL && i < call->arguments->len; i++)
    g_string_append_printf (text, "%s ", (const char *) call->arguments->pdata[i]);
  if (call != NULL)
    g_string_append_printf (text, "= %s", call->result ? call->result : "?");
  for (guint i = 0; call != NULL && i < call->outputs->len; i++)
    g_string_append_printf (text, " %s", (const char *) call->outputs->pdata[i]);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_syscall_values (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);

  assert_call (model, 7, 10, "fd 3 count 64 = -11 (EAGAIN) buf 0x1000");
  assert_call (model, 7, 3000699, "fd 3 count 64 = -11 (EAGAIN) buf 0x1000");
  assert_call (model, 9, 35, "= 9");
  assert_call (model, 7, 3000700, "");
  assert_call (model, 7, 3000850, "fd 3 = ?");
}

/* The exit after the gap may be that of another call. */
static void
test_syscall_across_a_gap (void)
{
  g_autoptr (TlModel) model =
      tl_test_load_script ("0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                           "10 cpu0 syscall_entry_read fd=3\n"
                           "20 cpu0 lost until=30 events=5\n"
                           "35 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
                           "40 cpu0 syscall_exit_read ret=5\n");

  assert_call (model, 7, 15, "fd 3 = ?");
}

static void
test_range_totals (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);
  double times[TL_N_STATES];

  g_assert_cmpuint (tl_range_count_events (model, (TlRange){ 10, 30 }), ==, 4);
  g_assert_cmpfloat (tl_range_add_up_cpus (model, (TlRange){ 30, 50 }, times), ==, 40);
  g_assert_cmpfloat (times[TL_CPU_IDLE], ==, 20);
  g_assert_cmpfloat (times[TL_CPU_SYSCALL], ==, 10);
  g_assert_cmpfloat (times[TL_CPU_USER], ==, 10);
  g_assert_cmpint (tl_range_find_busiest_moment (model, TL_RANGE_ALL, NULL).end, ==, 3000900);
}

static void
test_recorded (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (STORY);
  g_auto (GStrv) recorded = tl_recorded_list_topics (model, TRUE);
  g_auto (GStrv) missing = tl_recorded_list_topics (model, FALSE);

  g_assert_cmpstrv (recorded, ((const char *[]){ "scheduling", "wake-ups", "system calls", NULL }));
  g_assert_true (g_strv_contains ((const char *const *) missing, "disk requests"));
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/digests/path-parts", test_path_parts);
  g_test_add_func ("/digests/cpu-holders", test_cpu_holders);
  g_test_add_func ("/digests/wakers", test_wakers);
  g_test_add_func ("/digests/syscall-values", test_syscall_values);
  g_test_add_func ("/digests/syscall-across-a-gap", test_syscall_across_a_gap);
  g_test_add_func ("/digests/range-totals", test_range_totals);
  g_test_add_func ("/digests/recorded", test_recorded);
  return g_test_run ();
}
