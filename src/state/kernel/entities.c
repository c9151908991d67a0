#include "state/kernel/entities.h"

const char *
tl_thread_status_to_string (TlThreadStatus status)
{
  static const char *const words[] = { "absent",  "unknown",     "user",     "syscall",
                                       "running", "interrupted", "wait_cpu", "blocked" };

  g_return_val_if_fail (status < G_N_ELEMENTS (words), "");
  return words[status];
}

const char *
tl_cpu_status_to_string (TlCpuStatus status)
{
  static const char *const words[] = { "absent",  "unknown", "idle", "user",
                                       "syscall", "running", "irq",  "softirq" };

  g_return_val_if_fail (status < G_N_ELEMENTS (words), "");
  return words[status];
}

const char *
tl_mode_to_string (TlMode mode)
{
  static const char *const words[] = { "unknown", "user", "syscall", "irq", "softirq" };

  g_return_val_if_fail (mode < G_N_ELEMENTS (words), "");
  return words[mode];
}

const char *
tl_wake_cause_to_string (TlWakeCause cause)
{
  static const char *const words[] = { "unknown", "preempted", "thread",  "fork",
                                       "timer",   "disk",      "network", "interrupt" };

  g_return_val_if_fail (cause < G_N_ELEMENTS (words), "");
  return words[cause];
}
