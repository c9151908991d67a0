#include "control/recording/presets.h"

#include <glib/gi18n.h>

const TlPreset tl_presets[] = {
  { "kernel", N_ ("Kernel"), N_ ("Scheduling, system calls, interrupts and disk activity"),
    TL_NEED_ALWAYS, TL_NEED_NOT, FALSE },
  { "tracepoints", N_ ("My tracepoints"), N_ ("The events that your programs emit with LTTng-UST"),
    .tracepoints = TRUE },
  { "functions", N_ ("Functions"), N_ ("The calls of a program built with -finstrument-functions"),
    TL_NEED_NOT, TL_NEED_ALWAYS, FALSE },
  { "all", N_ ("Kernel and functions"), N_ ("Both, on one timeline"), TL_NEED_ALWAYS,
    TL_NEED_ALWAYS, FALSE },
  { "flight", N_ ("Flight recorder"), N_ ("Runs in memory, and keeps the moments before you stop"),
    TL_NEED_IF_POSSIBLE, TL_NEED_IF_POSSIBLE, TRUE },
  { NULL },
};

const TlPreset tl_bare_flight_preset = { "flight", .flight = TRUE };

const char *const tl_preset_kernel_events[] = {
  "sched_switch",
  "sched_waking",
  "sched_wakeup",
  "sched_wakeup_new",
  "sched_migrate_task",
  "sched_pi_setprio",
  "sched_process_fork",
  "sched_process_exec",
  "sched_process_exit",
  "sched_process_free",
  "irq_handler_*",
  "irq_softirq_*",
  "x86_irq_vectors_*_entry",
  "x86_irq_vectors_*_exit",
  "power_cpu_frequency",
  "timer_hrtimer_expire_*",
  "block_getrq",
  "block_rq_*",
  "lttng_statedump_start",
  "lttng_statedump_end",
  "lttng_statedump_process_state",
  "lttng_statedump_interrupt",
  "lttng_statedump_block_device",
  NULL,
};

const TlPreset *
tl_preset_find (const char *name)
{
  for (const TlPreset *preset = tl_presets; preset->name != NULL; preset++)
    if (g_strcmp0 (preset->name, name) == 0)
      return preset;

  return NULL;
}

gboolean
tl_is_state_event (const char *name)
{
  return g_str_has_prefix (name, "lttng_statedump_") ||
         g_str_has_prefix (name, "lttng_ust_statedump:") ||
         g_str_has_prefix (name, "lttng_ust_lib:") || g_str_has_prefix (name, "lttng_ust_dl:");
}
