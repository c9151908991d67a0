#include "state/kernel/machine.h"

static inline void
count_in_queue (TlKernelState *state, TlCpuId id, int change)
{
  if (id == TL_CPU_ID_NONE)
    return;

  TlCpu *cpu = g_ptr_array_index (state->cpus, id);

  cpu->n_waiting += change;
  TL_NOTIFY (state, queue_changed, cpu);
}

void
tl_machine_put_on_cpu (TlKernelState *state, TlThread *thread, TlCpu *cpu)
{
  if (G_UNLIKELY (tl_thread_is_on_cpu (thread)))
    {
      TlCpu *other = g_ptr_array_index (state->cpus, thread->cpu);

      state->n_contradictions++;
      tl_machine_take_off_cpu (state, other);
      tl_machine_update_cpu (state, other);
    }
  else if (thread->status == TL_THREAD_WAIT_CPU && !tl_thread_is_idle (thread))
    {
      count_in_queue (state, thread->cpu, -1);
    }

  cpu->current = thread;
  cpu->current_id = thread->identity.id;
  thread->cpu = cpu->id;
  thread->running_since = state->now;
  thread->woken_at = TL_TIME_NONE;
  thread->waker = TL_WAKE_UNKNOWN;
  thread->has_pending_wake = FALSE;
}

TlThread *
tl_machine_take_off_cpu (TlKernelState *state, TlCpu *cpu)
{
  TlThread *thread = g_steal_pointer (&cpu->current);

  cpu->current_id = TL_THREAD_NONE;
  if (thread != NULL)
    {
      tl_machine_touch (state, thread);
      thread->cpu_ns = tl_thread_get_cpu_ns (thread, state->now);
      thread->running_since = TL_TIME_NONE;
    }

  return thread;
}

void
tl_machine_park (TlKernelState *state, TlThread *thread, TlThreadStatus status, TlCpuId cpu)
{
  gboolean can_queue = !tl_thread_is_idle (thread);

  if (G_UNLIKELY (state->now < tl_machine_get_host (state, thread->identity.host)->lost_until) &&
      status != TL_THREAD_ABSENT)
    status = TL_THREAD_UNKNOWN;

  if (G_UNLIKELY (status == TL_THREAD_UNKNOWN))
    {
      thread->mode = TL_MODE_UNKNOWN;
      thread->syscall = 0;
      thread->syscall_since = thread->woken_at = TL_TIME_NONE;
      thread->has_pending_wake = FALSE;
      if (thread->status == TL_THREAD_UNKNOWN)
        return;
    }

  if (can_queue && thread->status == TL_THREAD_WAIT_CPU)
    count_in_queue (state, thread->cpu, -1);
  if (can_queue && status == TL_THREAD_WAIT_CPU)
    count_in_queue (state, cpu, +1);
  else
    thread->waker = TL_WAKE_UNKNOWN;

  thread->status = status;
  thread->cpu = cpu;
  TL_NOTIFY (state, thread_changed, thread);
}

void
tl_machine_drop_handlers (TlKernelState *state, TlCpu *cpu, guint depth)
{
  while (cpu->depth > depth)
    {
      TlHandler handler = cpu->handlers[--cpu->depth];

      TL_NOTIFY (state, handler_changed, cpu, &handler);
    }
}

TlHandler
tl_machine_describe_softirq (TlKernelState *state, guint number)
{
  static const struct
  {
    const char *name;
    TlWakeCause cause;
  } softirqs[] = {
    { "HI", TL_WAKE_INTERRUPT },      { "TIMER", TL_WAKE_TIMER },     { "NET_TX", TL_WAKE_NETWORK },
    { "NET_RX", TL_WAKE_NETWORK },    { "BLOCK", TL_WAKE_DISK },      { "IRQ_POLL", TL_WAKE_DISK },
    { "TASKLET", TL_WAKE_INTERRUPT }, { "SCHED", TL_WAKE_INTERRUPT }, { "HRTIMER", TL_WAKE_TIMER },
    { "RCU", TL_WAKE_INTERRUPT },
  };
  gboolean is_known = number < G_N_ELEMENTS (softirqs);

  if (G_UNLIKELY (state->softirq_names[number] == 0))
    {
      g_autofree char *name =
          is_known ? g_strdup (softirqs[number].name) : g_strdup_printf ("softirq %u", number);

      state->softirq_names[number] = tl_string_table_intern (state->strings, name, -1);
    }

  return (TlHandler){ state->now, number, state->softirq_names[number], TL_HANDLER_SOFTIRQ,
                      is_known ? softirqs[number].cause : TL_WAKE_INTERRUPT };
}
