/* Flags and states are spelled out for the traced machine, or else stay numbers. */
#include "state/analyses/events/field-meanings.h"
#include "state/model/scan.h"
#include "support/models.h"
#include "support/paths.h"

#define X86 "kernel_release=6.1.0-47-amd64"
#define ARM "kernel_release=6.1.0-47-arm64"
#define POWER "kernel_release=6.1.0-47-powerpc64le"
#define MIPS "kernel_release=6.1.0 machine=mips"
#define UNNAMED "kernel_release=6.1.0"

/* Each event's last field is the one to spell out. */
static const struct
{
  const char *env, *event, *expected;
} cases[] = {
  { X86, "syscall_entry_openat flags=577", "577 (O_WRONLY | O_CREAT | O_TRUNC)" },
  { X86, "syscall_entry_openat flags=65536", "65536 (O_RDONLY | O_DIRECTORY)" },
  { ARM, "syscall_entry_openat flags=65536", "65536 (O_RDONLY | O_DIRECT)" },
  { POWER, "syscall_entry_openat flags=65536", "65536 (O_RDONLY | O_LARGEFILE)" },
  { MIPS, "syscall_entry_openat flags=257", "257 (O_WRONLY | 0x100)" },
  { UNNAMED, "syscall_entry_openat flags=65536", "65536 (O_RDONLY | 0x10000)" },
  { X86, "syscall_entry_open flags=1052674", "1052674 (O_RDWR | O_SYNC)" },
  { X86, "syscall_entry_openat dfd=-100", "-100 (AT_FDCWD)" },
  { X86, "sys_enter_openat dfd=4294967196", "4294967196 (AT_FDCWD)" },
  { X86, "syscall_entry_mkdir mode=493", "493 (0755)" },
  { X86, "syscall_entry_mmap flags=34", "34 (MAP_PRIVATE | MAP_ANONYMOUS)" },
  { X86, "syscall_entry_futex op=128", "128 (FUTEX_WAIT | FUTEX_PRIVATE_FLAG)" },
  { X86, "syscall_entry_sendmsg flags=64", "64" },
  { X86, "syscall_entry_futex uaddr=94779587379456", "0x563397a34100" },
  { X86, "syscall_entry_lseek offset=94779587379456", "94779587379456" },

  { X86, "signal_generate sig=17", "17 (SIGCHLD)" },
  { MIPS, "signal_generate sig=17", "17" },
  { UNNAMED, "syscall_entry_kill sig=10", "10" },
  { UNNAMED, "syscall_entry_kill sig=9", "9 (SIGKILL)" },

  { X86, "syscall_exit_futex ret=-110", "-110 (ETIMEDOUT)" },
  { MIPS, "syscall_exit_futex ret=-145", "-145 (ETIMEDOUT)" },
  { UNNAMED, "syscall_exit_futex ret=-110", "-110 (ETIMEDOUT)" },
  { UNNAMED, "syscall_exit_read ret=-95", "-95" },
  { UNNAMED, "syscall_exit_open ret=-2", "-2 (ENOENT)" },

  { X86, "block_rq_issue rwbs=33", "33 (write | sync)" },
  { X86, "block_rq_issue rwbs=FWFS", "FWFS (preflush | write | FUA | sync)" },
  { X86, "block_rq_issue rwbs=FF", "FF (preflush | flush)" },
  { X86, "block_rq_issue rwbs=RA", "RA (read | read-ahead)" },
  { X86, "block_rq_issue rwbs=WZ", "WZ" },
  { X86, "block_rq_issue dev=266338304", "266338304 (254:0)" },

  { X86, "sched_switch prev_state=2", "2 (D: in uninterruptible sleep)" },
  { X86, "sched_switch prev_state=256", "256 (R+: preempted)" },
  { X86, "sched_switch prev_state=64", "64 (P: parked)" },
  { X86, "sched_switch prev_state=128", "128 (I: an idle kernel thread)" },
  { "kernel_release=4.4.0", "sched_switch prev_state=64", "64 (X or Z: exited)" },
  { "kernel_release=4.15.0 tracer_minor=10 tracer_patchlevel=0", "sched_switch prev_state=128",
    "128 (X or Z: exited)" },
  { "kernel_release=4.15.0 tracer_minor=11 tracer_patchlevel=0", "sched_switch prev_state=128",
    "128" },
  { X86, "sched_waking prio=-51", "-51 (real time 50)" },
  { X86 " domain=ust tracer_name=lttng-ust", "signal_generate sig=17", "17" },
};

static TlHookResult
spell_last_field (const TlEvent *event, gpointer text)
{
  *(char **) text = tl_field_spell_out (
      event, tl_event_class_get_field (event->klass, event->klass->fields->len - 1));
  return TL_HOOK_STOP;
}

static void
test_cases (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script =
          g_strdup_printf ("env %s\n1 cpu0 %s\n", cases[i].env, cases[i].event);
      g_autoptr (TlModel) model = tl_test_load_script (script);
      g_autoptr (TlReplay) replay = tl_replay_new (model);
      g_autofree char *text = NULL;

      tl_traceset_context_add_event_hook (replay->context, NULL, TL_PRIORITY_DEFAULT,
                                          spell_last_field, &text, NULL);
      tl_scan_run (&(TlScan){ TL_RANGE_ALL }, replay, NULL);
      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/field-meanings/cases", test_cases);
  return g_test_run ();
}
