#include "state/kernel/latency-case.h"

#include <string.h>

/* The kernel's own errors, which it turns into others before a program sees them. */
#define FIRST_KERNEL_ERRNO 512
static const char *const kernel_errors[] = {
  "ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK",
};

const char *
tl_latency_case_get_error (const TlLatencyCase *self)
{
  if (!tl_latency_case_has_failed (self))
    return NULL;

  guint number = -self->result;

  if (number - FIRST_KERNEL_ERRNO < G_N_ELEMENTS (kernel_errors))
    return kernel_errors[number - FIRST_KERNEL_ERRNO];
  return strerrorname_np (number);
}

const char *
tl_latency_kind_to_string (TlLatencyKind kind)
{
  static const char *const words[] = { "syscall", "sched", "irq", "softirq", "disk" };

  return words[g_bit_nth_lsf (kind, -1)];
}
