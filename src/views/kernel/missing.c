#include "views/kernel/missing.h"

#include <glib/gi18n.h>

void
tl_show_missing_kernel_events (TlView *view, const char *title)
{
  tl_view_show_empty (view, title,
                      _ ("This view needs the kernel's sched_switch events. It shows more with "
                         "sched_waking, sched_process_*, irq_*, system calls and the state dump."),
                      "lttng enable-event --kernel 'sched_*,irq_*,lttng_statedump_*'\n"
                      "lttng enable-event --kernel --syscall --all");
}
