/* Wake-ups, migrations and priorities: what happens to a thread between its switches. */
#include "state/kernel/interrupt-flags.h"
#include "state/kernel/thread-fields.h"

/* Prefetching pays off only with at least this many streams. */
#define MANY_TRACEFILES 32

#define TARGET_CPU TL_N_THREAD_FIELDS

static inline TlThread *
get_thread (const TlBinding *binding, const TlEvent *event)
{
  return tl_binding_ensure_thread (binding, event, 0, tl_binding_get_tid (binding, event, 0));
}

void
tl_binding_settle_doubt (const TlBinding *binding, TlThread *thread, TlThreadStatus status)
{
  thread->is_preempted_or_asleep = FALSE;
  if (thread->status != TL_THREAD_UNKNOWN || thread->woken_at < binding->host->lost_until ||
      thread->woken_at == TL_TIME_NONE || !(binding->has_waking || binding->has_wakeup))
    return;

  thread->status = status;
  if (status == TL_THREAD_WAIT_CPU)
    {
      thread->waker = thread->pending_waker;
      tl_machine_count_in_queue (binding->state, thread->cpu, +1);
    }
  TL_NOTIFY (binding->state, thread_corrected, thread);
  thread->woken_at = TL_TIME_NONE;
}

void
tl_machine_withdraw_wait (TlKernelState *state, TlThread *thread)
{
  if (thread->status == TL_THREAD_WAIT_CPU)
    tl_machine_count_in_queue (state, thread->cpu, -1);
  thread->status = TL_THREAD_UNKNOWN;
  thread->syscall = 0;
  thread->woken_at = TL_TIME_MIN;
  TL_NOTIFY (state, thread_corrected, thread);
}

/* Returns: what a wake-up means if @thread exists to run interrupt handlers, or else
 * TL_WAKE_THREAD. A real-time kernel runs nearly all its handlers in such threads. */
TL_RARELY_CALLED static TlWakeCause
get_cause_of_handler_thread (const TlThread *thread)
{
  static const struct
  {
    const char *prefix;
    TlWakeCause cause;
  } handlers[] = {
    { "irq/", TL_WAKE_INTERRUPT }, { "ksoftirqd/", TL_WAKE_INTERRUPT },
    { "ktimers/", TL_WAKE_TIMER }, { "ktimersoftd/", TL_WAKE_TIMER },
    { "napi/", TL_WAKE_NETWORK },
  };

  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (g_str_has_prefix (thread->identity.name, handlers[i].prefix))
      return thread->has_completed_request ? TL_WAKE_DISK : handlers[i].cause;

  return TL_WAKE_THREAD;
}

/* The waker if no interrupt is known to be running on @cpu. */
static inline TlWaker
find_waking_thread (const TlCpu *cpu)
{
  if (cpu->current == NULL)
    return TL_WAKE_UNKNOWN;

  /* The idle thread wakes nobody: that was an interrupt which the trace does not record. */
  if (cpu->current == cpu->idle)
    return TL_WAKE_INTERRUPT;

  /* A thread that makes system calls is a program's. */
  const TlThread *thread = cpu->current;
  TlWakeCause cause = thread->mode == TL_MODE_UNKNOWN && strchr (thread->identity.name, '/') != NULL
                          ? get_cause_of_handler_thread (thread)
                          : TL_WAKE_THREAD;

  return cause == TL_WAKE_THREAD ? TL_WAKER (cause, thread->identity.id) : cause;
}

/* Who is behind a wake-up on @cpu. It is never a thread that was interrupted. */
static inline TlWaker
find_waker (const TlBinding *binding, const TlEvent *event, const TlCpu *cpu)
{
  if (cpu == NULL || tl_machine_is_losing (binding->state, cpu))
    return TL_WAKE_UNKNOWN;

  TlFlagsVerdict flags = binding->interrupt_flags ? tl_interrupt_flags_read (binding, event, cpu)
                                                  : TL_FLAGS_SAY_NOTHING_NEW;

  if (flags == TL_FLAGS_SAY_IRQ)
    return TL_WAKE_INTERRUPT;
  if (flags == TL_FLAGS_SAY_NOTHING_NEW && cpu->timer_depth > 0)
    return TL_WAKE_TIMER;
  if (flags == TL_FLAGS_SAY_NOTHING_NEW && cpu->depth > 0)
    return cpu->handlers[cpu->depth - 1].cause;

  TlWaker waker = find_waking_thread (cpu);
  gboolean is_from_handler = waker != TL_WAKE_UNKNOWN && TL_WAKER_CAUSE (waker) != TL_WAKE_THREAD;

  /* A thread that exists to run softirqs says more of the cause than the flag does. */
  return flags == TL_FLAGS_SAY_SOFTIRQ && !is_from_handler ? TL_WAKE_INTERRUPT : waker;
}

static inline TlCpuId
get_target_cpu (const TlBinding *binding, const TlEvent *event, const TlThread *thread)
{
  const TlCpu *target = tl_host_find_cpu (
      binding->host, tl_binding_get_usual_int (binding, event, TARGET_CPU, TL_CPU_NONE));

  return target ? target->id : thread->cpu;
}

/* Whether a thread of unknown status may be on @id, which has not switched since it lost events. */
TL_RARELY_CALLED static gboolean
may_run_unseen (const TlKernelState *state, TlCpuId id)
{
  const TlCpu *cpu = id != TL_CPU_ID_NONE ? g_ptr_array_index (state->cpus, id) : NULL;

  return cpu != NULL && cpu->current == NULL && cpu->lost_until != TL_TIME_MIN;
}

/* Makes a thread that is off the CPUs wait for one. @since is TL_TIME_NONE if the wait began at an
 * unknown time before now. */
G_ALWAYS_INLINE static inline void
begin_wait (TlKernelState *state, TlThread *thread, TlWaker waker, TlTime since, TlCpuId target)
{
  if (TL_UNLIKELY (thread->status == TL_THREAD_UNKNOWN) && may_run_unseen (state, target))
    return;

  thread->waker = waker;
  thread->woken_at = since;
  tl_machine_park (state, thread, TL_THREAD_WAIT_CPU, target);
}

/* Moves a waiting thread to another run queue. sched_waking names the CPU that the thread last ran
 * on, so a move before sched_wakeup corrects the wait. A later one is a migration, and cuts it. */
static inline void
move_wait (TlKernelState *state, TlThread *thread, TlCpuId target)
{
  if (target == thread->cpu)
    return;

  if (thread->has_pending_wake && thread->woken_at != TL_TIME_NONE)
    {
      tl_machine_count_in_queue (state, thread->cpu, -1);
      tl_machine_count_in_queue (state, target, +1);
      thread->cpu = target;
      TL_NOTIFY (state, thread_corrected, thread);
    }
  else
    {
      tl_machine_park (state, thread, TL_THREAD_WAIT_CPU, target);
    }
}

/* The wait for a CPU begins here, in the waker's context. sched_wakeup can come milliseconds later,
 * on the CPU that is to run the thread. */
static TlHookResult
on_waking (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  const TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_thread (binding, event);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  if (TL_UNLIKELY (thread->is_preempted_or_asleep))
    tl_binding_settle_doubt (binding, thread, TL_THREAD_BLOCKED);

  if (TL_UNLIKELY (tl_thread_is_on_cpu (thread)))
    {
      /* It may be in the middle of a switch, unless it is this CPU's own thread. */
      thread->has_pending_wake = cpu == NULL || cpu->current != thread;
      thread->pending_waker = find_waker (binding, event, cpu);
      thread->woken_at = state->now;
    }
  else if (thread->status != TL_THREAD_WAIT_CPU || thread->woken_at != TL_TIME_NONE)
    {
      /* No thread is woken twice without running, so a second waking replaces the first. */
      thread->has_pending_wake = binding->has_wakeup;
      begin_wait (state, thread, find_waker (binding, event, cpu), state->now,
                  get_target_cpu (binding, event, thread));
    }

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_wakeup (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  const TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_thread (binding, event);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  TlCpuId target = get_target_cpu (binding, event, thread);

  tl_binding_refresh_thread (binding, event, 0, thread);
  if (TL_UNLIKELY (thread->is_preempted_or_asleep))
    tl_binding_settle_doubt (binding, thread, TL_THREAD_BLOCKED);

  /* A gap, or the start of the trace, hid a sched_waking that came before it left its CPU. */
  if (TL_UNLIKELY (
          thread->status == TL_THREAD_BLOCKED && binding->has_waking &&
          (binding->host->lost_until != TL_TIME_MIN || !tl_thread_was_switched_in (thread))))
    tl_machine_withdraw_wait (state, thread);

  if (thread->status == TL_THREAD_WAIT_CPU)
    move_wait (state, thread, target);
  else if (!tl_thread_is_on_cpu (thread) && !binding->has_waking)
    begin_wait (state, thread, find_waker (binding, event, cpu), state->now, target);
  else if (!tl_thread_is_on_cpu (thread))
    begin_wait (state, thread, TL_WAKE_UNKNOWN,
                thread->status == TL_THREAD_BLOCKED ? state->now : TL_TIME_NONE, target);

  thread->has_pending_wake = FALSE;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_wakeup_new (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  TlWaker parent = find_waker (binding, event, tl_binding_begin (binding, event));
  TlThread *thread = get_thread (binding, event);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  /* Its fork, if the trace has that, has named the parent already. */
  TlWaker waker = TL_WAKER_CAUSE (thread->waker) == TL_WAKE_FORK
                      ? thread->waker
                      : TL_WAKER (TL_WAKE_FORK, TL_WAKER_THREAD (parent));

  tl_binding_refresh_thread (binding, event, 0, thread);
  if (!tl_thread_is_on_cpu (thread))
    begin_wait (state, thread, waker, state->now, get_target_cpu (binding, event, thread));

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_migrate (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;

  tl_binding_begin (binding, event);

  TlThread *thread = get_thread (binding, event);

  if (thread == NULL || tl_thread_is_on_cpu (thread))
    return TL_HOOK_CONTINUE;

  TlCpuId target = get_target_cpu (binding, event, thread);

  /* Without sched_waking, a thread that is being woken moves while it still seems asleep. */
  if (thread->status != TL_THREAD_WAIT_CPU)
    thread->cpu = target;
  else
    move_wait (binding->state, thread, target);

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_set_priority (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;

  tl_binding_begin (binding, event);

  TlThread *thread = get_thread (binding, event);

  if (thread != NULL)
    tl_binding_refresh_thread (binding, event, 0, thread);
  return TL_HOOK_CONTINUE;
}

/* A sleeping thread has left the processor's cache. Its CPU's event before the wake-up fetches it,
 * which has time to work while the other CPUs have their turns. */
static TlHookResult
fetch_sleeper (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  const TlEvent *next = tl_batch_peek_after (event);

  if (next != NULL && next->klass == binding->bound.klass)
    {
      const TlThread *thread =
          tl_host_find_thread (binding->host, tl_binding_get_tid (binding, next, 0));

      if (thread != NULL)
        tl_prefetch_bytes (thread, sizeof *thread);
    }

  return TL_HOOK_CONTINUE;
}

void
tl_wakeups_look_ahead (TlTracesetContext *context, TlBinding *binding)
{
  if (binding->bound.hook == (binding->has_waking ? on_waking : on_wakeup) &&
      binding->int32_offsets[TL_FIELD_TID] != TL_NOT_IN_PLACE &&
      tl_traceset_get_n_tracefiles (tl_traceset_context_get_traceset (context)) >= MANY_TRACEFILES)
    tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_STATE, fetch_sleeper, binding,
                                        NULL);
}

const TlRule tl_wakeup_rules[] = {
  { "sched_waking",
    on_waking,
    { "tid|pid", "?comm", NULL, "?target_cpu" },
    tl_interrupt_flags_prepare,
    .is_essential = TRUE },
  { "sched_wakeup",
    on_wakeup,
    { "tid|pid", "?comm", "?prio", "?target_cpu" },
    tl_interrupt_flags_prepare,
    .is_essential = TRUE },
  { "sched_wakeup_new",
    on_wakeup_new,
    { "tid|pid", "?comm", "?prio", "?target_cpu" },
    tl_interrupt_flags_prepare },
  { "sched_migrate_task", on_migrate, { "tid|pid", "?comm", NULL, "dest_cpu" } },
  { "sched_pi_setprio", on_set_priority, { "tid|pid", "?comm", "newprio" } },
  { NULL },
};
