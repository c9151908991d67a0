/* Switches from one thread to another. */
#include "state/kernel/thread-fields.h"

enum
{
  PREV = 0,
  NEXT = TL_N_THREAD_FIELDS,
  PREV_STATE = 2 * TL_N_THREAD_FIELDS,
};

/* The highest prev_state of an ordinary sleep. Parking has a higher one in every encoding. */
#define UNINTERRUPTIBLE 2

static inline TlThread *
get_thread_or_idle (const TlBinding *binding, const TlEvent *event, guint first_field, TlCpu *cpu)
{
  gint64 tid = tl_binding_get_tid (binding, event, first_field);

  return tid == 0 ? cpu->idle : tl_binding_ensure_thread (binding, event, first_field, tid);
}

/* For a switch from a thread that was not known to be on this CPU. Returns: that thread. */
TL_RARELY_CALLED static TlThread *
resynchronize (const TlBinding *binding, const TlEvent *event, TlCpu *cpu)
{
  TlKernelState *state = binding->state;
  TlThread *current = cpu->current;
  gint64 tid = tl_binding_get_tid (binding, event, PREV);

  /* Exec from a thread swaps the TIDs well before its event. */
  if (current != NULL && tl_tid_is_valid (tid) && tid == current->identity.pid &&
      current->mode != TL_MODE_USER)
    {
      tl_machine_take_over_process (state, current, tid);
      return tl_machine_take_off_cpu (state, cpu);
    }

  if (current != NULL)
    {
      state->n_contradictions++;
      tl_machine_park (state, tl_machine_take_off_cpu (state, cpu), TL_THREAD_UNKNOWN, cpu->id);
    }

  TlThread *prev = get_thread_or_idle (binding, event, PREV, cpu);

  if (prev == NULL)
    return NULL;

  if (prev != cpu->idle && prev->status >= TL_THREAD_WAIT_CPU)
    tl_machine_withdraw_wait (state, prev);

  /* This takes it from any other CPU. What it did while it ran unseen is not known. */
  tl_machine_put_on_cpu (state, prev, cpu);
  prev->status = prev->is_unfollowed ? TL_THREAD_UNKNOWN : TL_THREAD_RUNNING;
  prev->mode = TL_MODE_UNKNOWN;
  prev->syscall = 0;
  prev->syscall_since = TL_TIME_NONE;
  return tl_machine_take_off_cpu (state, cpu);
}

/* The kernel parks the threads of an unplugged CPU, which are named as "ksoftirqd/3" is. */
static gboolean
is_bound_to_cpu (const TlThread *thread)
{
  const char *slash = strchr (thread->identity.name, '/');

  return slash != NULL && slash[1] != '\0' && slash[1 + strspn (slash + 1, "0123456789")] == '\0';
}

/* Decides between a state's two meanings by what else is known of the thread, if that can. */
TL_RARELY_CALLED static TlLeaving
disambiguate (const TlBinding *binding, const TlThread *thread, TlLeaving leaving)
{
  if (leaving == TL_LEAVES_RUNNABLE_OR_BLOCKED)
    return leaving;
  if (leaving == TL_LEAVES_PREEMPTED_OR_IDLE)
    return thread->mode != TL_MODE_UNKNOWN || thread->is_exiting ? TL_LEAVES_RUNNABLE : leaving;

  gboolean would_show_exit = binding->has_thread_exits && tl_thread_was_switched_in (thread) &&
                             binding->host->lost_until == TL_TIME_MIN;

  return would_show_exit || is_bound_to_cpu (thread) ? TL_LEAVES_BLOCKED : TL_LEAVES_DEAD;
}

static inline void
switch_out (const TlBinding *binding, const TlEvent *event, TlCpu *cpu, TlThread *prev,
            const TlThread *next)
{
  TlKernelState *state = binding->state;
  gint64 prev_state = tl_binding_get_int (binding, event, PREV_STATE);
  TlLeaving leaving = tl_task_states_decode (binding->encoding, prev_state, prev->is_exiting);
  TlWaker preemption = TL_WAKER (TL_WAKE_PREEMPTED, next ? next->identity.id : TL_THREAD_NONE);
  TlTime waking_time = prev->woken_at;

  prev->woken_at = TL_TIME_NONE;
  tl_binding_refresh_thread (binding, event, PREV, prev);
  if (TL_UNLIKELY (leaving > TL_LEAVES_DEAD))
    leaving = disambiguate (binding, prev, leaving);

  if (leaving == TL_LEAVES_RUNNABLE || prev == cpu->idle || prev == next)
    {
      prev->waker = preemption;
      tl_machine_park (state, prev, TL_THREAD_WAIT_CPU, cpu->id);
    }
  else if (leaving == TL_LEAVES_DEAD)
    {
      tl_machine_kill_thread (state, prev);
    }
  else if (TL_UNLIKELY (leaving >= TL_LEAVES_PREEMPTED_OR_IDLE))
    {
      tl_machine_park (state, prev, TL_THREAD_UNKNOWN, cpu->id);
      prev->is_preempted_or_asleep = TRUE;
      prev->woken_at = state->now;
      prev->pending_waker = preemption;
    }
  else if (prev->has_pending_wake && waking_time >= binding->host->lost_until)
    {
      /* It was woken on its way out, so it never sleeps. */
      prev->waker = prev->pending_waker;
      prev->woken_at = state->now;
      prev->has_pending_wake = binding->has_wakeup;
      tl_machine_park (state, prev, TL_THREAD_WAIT_CPU, cpu->id);
    }
  else
    {
      prev->has_pending_wake = FALSE;
      prev->has_completed_request = FALSE;
      if (TL_UNLIKELY (prev_state > UNINTERRUPTIBLE &&
                       g_str_has_prefix (prev->identity.name, "cpuhp/")))
        cpu->is_unplugging = TRUE;
      tl_machine_park (state, prev, TL_THREAD_BLOCKED, cpu->id);
    }
}

static inline void
switch_in (const TlBinding *binding, const TlEvent *event, TlCpu *cpu, TlThread *next)
{
  TlKernelState *state = binding->state;

  tl_binding_refresh_thread (binding, event, NEXT, next);
  next->switches++;

  if (TL_UNLIKELY (tl_machine_is_losing (state, cpu) || next->is_unfollowed))
    {
      tl_machine_announce_description (state, next);
      return;
    }

  if (TL_UNLIKELY (next->is_preempted_or_asleep))
    tl_binding_settle_doubt (binding, next, TL_THREAD_WAIT_CPU);
  if (next->woken_at != TL_TIME_NONE && next->status == TL_THREAD_WAIT_CPU)
    TL_NOTIFY (state, wait_ended, cpu, next);
  tl_machine_put_on_cpu (state, next, cpu);
}

/* To unplug a CPU, the kernel parks its cpuhp thread and runs its migration thread. The CPU then
 * stops recording, so the trace never shows when that thread leaves. */
TL_RARELY_CALLED static void
follow_unplugging (TlKernelState *state, TlCpu *cpu)
{
  TlThread *thread = cpu->current;

  if (thread == NULL || !g_str_has_prefix (thread->identity.name, "migration/"))
    return;

  cpu->is_unplugging = FALSE;
  thread->status = TL_THREAD_RUNNING; /* It has left the run queue, and must not leave it twice. */
  tl_machine_park (state, tl_machine_take_off_cpu (state, cpu), TL_THREAD_UNKNOWN, cpu->id);
}

static TlHookResult
on_switch (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  TlCpu *cpu = tl_binding_begin (binding, event);

  if (cpu == NULL)
    return TL_HOOK_CONTINUE;

  gboolean is_expected = cpu->current != NULL &&
                         cpu->current->identity.tid == tl_binding_get_tid (binding, event, PREV);

  if (TL_UNLIKELY (cpu->depth > 0))
    {
      if (is_expected && binding->has_softirq_exits)
        tl_machine_suspend_softirq (state, cpu);
      tl_machine_drop_handlers (state, cpu, 0);
    }
  cpu->timer_depth = 0;
  cpu->has_started = TRUE;

  TlThread *prev = TL_LIKELY (is_expected) ? tl_machine_take_off_cpu (state, cpu)
                                           : resynchronize (binding, event, cpu);
  TlThread *next = get_thread_or_idle (binding, event, NEXT, cpu);

  if (prev != NULL)
    switch_out (binding, event, cpu, prev, next);
  if (next != NULL)
    switch_in (binding, event, cpu, next);
  if (TL_UNLIKELY (cpu->is_unplugging))
    follow_unplugging (state, cpu);

  tl_machine_update_cpu (state, cpu);
  if (TL_UNLIKELY (cpu->n_suspended > 0))
    tl_machine_resume_softirq (state, cpu);
  return TL_HOOK_CONTINUE;
}

static void
prepare_switch (gpointer data)
{
  TlBinding *binding = data;
  TlTrace *trace = binding->bound.klass->trace;

  binding->encoding = tl_task_states_get_encoding (trace);
  binding->has_thread_exits = tl_dialect_has_event (trace, "sched_process_exit");
  binding->has_softirq_exits = tl_dialect_has_event (trace, "irq_softirq_exit|softirq_exit");
}

const TlRule tl_scheduler_rules[] = {
  { "sched_switch",
    on_switch,
    { "prev_tid|prev_pid", "?prev_comm", "?prev_prio", "next_tid|next_pid", "?next_comm",
      "?next_prio", "prev_state" },
    prepare_switch,
    .is_essential = TRUE },
  { NULL },
};
