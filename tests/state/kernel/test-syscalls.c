#include "state/analyses/latency/latency.h"
#include "support/models.h"
#include "support/paths.h"

#define RUNNING "0 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
#define FTRACE_ON(machine) "env tracer_name=ftrace machine=" machine "\n" RUNNING

typedef struct
{
  const char *name;
  const char *script;
  const char *calls; /* "NAME BEGIN-END = RESULT" for each, where an error is given by its name. */
} Story;

static const Story stories[] = {
  { "both-kinds",
    FTRACE_ON ("x86_64") "10 cpu0 sys_enter id=5\n"
                         "11 cpu0 sys_enter_newfstat\n"
                         "20 cpu0 sys_exit id=5 ret=0\n"
                         "21 cpu0 sys_exit_newfstat ret=0\n"
                         "30 cpu0 sys_enter_read\n"
                         "31 cpu0 sys_enter id=0\n"
                         "40 cpu0 sys_exit_read ret=1\n"
                         "41 cpu0 sys_exit id=0 ret=1\n"
                         "50 cpu0 sys_enter id=1\n"
                         "60 cpu0 sys_exit id=1 ret=2\n",
    "newfstat 10-20 = 0; read 30-40 = 1; write 50-60 = 2; " },
  { "32-bit-program",
    FTRACE_ON ("x86_64") "10 cpu0 sys_enter id=11 args=[0x7f0000001000,4096,0]\n"
                         "11 cpu0 sys_exit ret=0\n"
                         "12 cpu0 sys_enter id=59 args=[0x7f0000001000,0,0]\n"
                         "13 cpu0 sys_exit ret=0\n"
                         "14 cpu0 sys_enter id=3 args=[0,0xffe01000,1]\n"
                         "15 cpu0 sys_exit ret=0xfffffff5\n"
                         "16 cpu0 sys_enter id=192 args=[0,4096,1]\n"
                         "17 cpu0 sys_exit ret=-135266304\n",
    "munmap 10-11 = 0; execve 12-13 = 0; read 14-15 = EAGAIN; mmap2 16-17 = 4159700992; " },
  { "first-call-after-exec",
    FTRACE_ON ("x86_64") "10 cpu0 sys_enter id=59 args=[0x7f0000001000,0,0]\n"
                         "11 cpu0 sys_exit id=11 ret=0\n"
                         "12 cpu0 sys_enter id=45 args=[0,0,0]\n"
                         "13 cpu0 sys_exit id=45 ret=4096\n",
    "execve 10-11 = 0; brk 12-13 = 4096; " },
  /* The first three lines fill a batch, and the search stays within the next. */
  { "word-size-from-a-later-call",
    FTRACE_ON ("aarch64") "1 cpu0 other\n"
                          "2 cpu0 other\n"
                          "10 cpu0 sys_enter id=45 args=[0,0,0]\n"
                          "11 cpu0 sys_exit ret=0\n"
                          "12 cpu0 sys_enter id=3 args=[0,0xffe01000,1]\n"
                          "13 cpu0 sys_exit ret=1\n",
    "brk 10-11 = 0; read 12-13 = 1; " },
  { "word-size-unknown",
    FTRACE_ON ("x86_64") "10 cpu0 sys_enter id=20 args=[0,0,0]\n"
                         "11 cpu0 sys_exit ret=7\n"
                         "12 cpu0 sys_enter id=436 args=[3,4,0]\n"
                         "13 cpu0 sys_exit ret=0\n"
                         "14 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
                         "15 cpu0 sys_enter id=0 args=[0,0x7f0000001000,1]\n"
                         "16 cpu0 sys_exit ret=1\n",
    "syscall 20 10-11 = 7; close_range 12-13 = 0; read 15-16 = 1; " },
  { "32-bit-kernel",
    FTRACE_ON ("armv7l") "10 cpu0 sys_enter id=3\n"
                         "11 cpu0 sys_exit ret=0xfffffffe\n",
    "read 10-11 = ENOENT; " },
  { "compat-events",
    RUNNING "10 cpu0 compat_syscall_entry_open\n"
            "11 cpu0 compat_syscall_exit_open ret=0xfffffffe\n"
            "12 cpu0 syscall_entry_lseek\n"
            "13 cpu0 syscall_exit_lseek ret=0xfffffffe\n",
    "open 10-11 = ENOENT; lseek 12-13 = 4294967294; " },
  { "unknown-machine",
    "env tracer_name=ftrace\n" RUNNING "10 cpu0 sys_enter id=3\n"
    "11 cpu0 sys_exit ret=-110\n"
    "12 cpu0 sys_enter id=3\n"
    "13 cpu0 sys_exit ret=-2\n",
    "syscall 3 10-11 = -110; syscall 3 12-13 = ENOENT; " },
  { "unknown-machine-with-lttng",
    RUNNING "10 cpu0 syscall_entry_futex\n"
            "11 cpu0 syscall_exit_futex ret=-110\n"
            "12 cpu0 syscall_entry_read\n"
            "13 cpu0 syscall_exit_read ret=-95\n",
    "futex 10-11 = ETIMEDOUT; read 12-13 = -95; " },
  { "address-of-an-unknown-machine",
    "env tracer_name=ftrace\n" RUNNING "10 cpu0 sys_enter id=192 args=[0,4096,3]\n"
    "11 cpu0 sys_exit ret=-1225785344\n",
    "syscall 192 10-11 = 3069181952; " },
  { "errors-of-each-host",
    "env kernel_release=6.1.0-9-4kc-malta\n" RUNNING "10 cpu0 syscall_entry_futex\n"
    "11 cpu0 syscall_exit_futex ret=-145\n"
    "trace other\n"
    "env hostname=other kernel_release=6.1.0-9-sparc64-smp\n" RUNNING
    "12 cpu0 syscall_entry_futex\n"
    "13 cpu0 syscall_exit_futex ret=-60\n",
    "futex 10-11 = ETIMEDOUT; futex 12-13 = ETIMEDOUT; " },
  { "gap-while-asleep",
    RUNNING "10 cpu0 syscall_entry_read\n"
            "11 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
            "12 cpu1 lost until=13 events=4\n"
            "14 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
            "15 cpu0 syscall_exit_read ret=1\n"
            "16 cpu0 syscall_entry_close\n"
            "17 cpu0 syscall_exit_close ret=0\n",
    "close 16-17 = 0; " },
  { "gap-on-another-host",
    RUNNING "10 cpu0 syscall_entry_read\n"
            "11 cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
            "14 cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7\n"
            "15 cpu0 syscall_exit_read ret=1\n"
            "trace other\n"
            "env hostname=other\n" RUNNING "12 cpu0 lost until=13 events=4\n",
    "read 10-15 = 1; " },
};

typedef struct
{
  TlModel *model;
  GString *text;
} Telling;

static void
tell_call (const TlLatencyCase *call, gpointer data)
{
  const Telling *telling = data;
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, call->result);
  const char *error = tl_latency_case_get_error (call);

  g_string_append_printf (telling->text, "%s %d-%d = %s; ",
                          tl_string_table_get (tl_model_get_strings (telling->model), call->name),
                          (int) call->range.begin, (int) call->range.end, error ? error : number);
}

static void
test_story (gconstpointer data)
{
  const Story *story = data;
  g_autoptr (TlModel) model = tl_test_load_script (story->script);
  g_autoptr (TlLatencies) calls =
      tl_latencies_new (model, TL_LATENCY_SYSCALL, TL_RANGE_ALL, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (tl_model_get_traceset (model));

  tl_latencies_foreach (calls, NULL, tell_call, &(Telling){ model, text }, NULL, NULL);
  g_assert_cmpstr (text->str, ==, story->calls);
  g_assert_cmpuint (warnings->len, ==, 0);
}

/* A Raspberry Pi, whose kernel is 64-bit and whose programs are not. */
static void
test_32_bit_system (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("armhf.dat", TL_TEST_ONE_SEGMENT);
  g_autoptr (TlLatencies) calls =
      tl_latencies_new (model, TL_LATENCY_SYSCALL, TL_RANGE_ALL, NULL, NULL);
  g_autoptr (GArray) groups = tl_latencies_group (calls, NULL, TL_LATENCY_BY_NAME, NULL, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_add (names, (gpointer) tl_string_table_get (
                                tl_model_get_strings (model),
                                g_array_index (groups, TlLatencyGroup, i).longest.name));

  g_autofree char *joined = tl_test_join_sorted (names);

  g_assert_cmpstr (joined, ==, "futexreadwrite");
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (stories); i++)
    {
      g_autofree char *path = g_strconcat ("/syscalls/", stories[i].name, NULL);

      g_test_add_data_func (path, &stories[i], test_story);
    }
  g_test_add_func ("/syscalls/32-bit-system", test_32_bit_system);
  return g_test_run ();
}
