/* What happens on a CPU beside its thread: IRQs, vectors, softirqs, timers and its frequency. */
#include "state/kernel/rules.h"
#include "state/kernel/stray-exits.h"

enum
{
  NUMBER,
  NAME,
};

/* Returns: the event's CPU, or NULL if it cannot be followed now. */
static TlCpu *
begin (const TlBinding *binding, const TlEvent *event)
{
  TlCpu *cpu = tl_binding_begin (binding, event);

  return cpu && !tl_machine_is_losing (binding->state, cpu) ? cpu : NULL;
}

/* Returns: how deep the handler is, or 0 if it is not running. */
static guint
find_handler (const TlCpu *cpu, TlHandlerKind kind, gint32 number)
{
  guint depth = cpu->depth;

  while (depth > 0 &&
         (cpu->handlers[depth - 1].kind != kind || cpu->handlers[depth - 1].number != number))
    depth--;
  return depth;
}

static void
push (TlKernelState *state, TlCpu *cpu, TlHandler handler)
{
  guint running = find_handler (cpu, handler.kind, handler.number);

  /* No handler interrupts itself, and a softirq interrupts none: an exit is missing. */
  if (running > 0 || cpu->depth == TL_MAX_HANDLER_DEPTH ||
      (cpu->depth > 0 && handler.kind == TL_HANDLER_SOFTIRQ))
    {
      state->n_contradictions++;
      tl_machine_drop_handlers (
          state, cpu, running > 0 && handler.kind != TL_HANDLER_SOFTIRQ ? running - 1 : 0);
    }

  cpu->handlers[cpu->depth++] = handler;
  TL_NOTIFY (state, handler_changed, cpu, &handler);
  tl_machine_update_cpu (state, cpu);
}

static TlHookResult
on_handler_exit (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlHandlerKind kind = binding->bound.rule->variant;
  TlKernelState *state = binding->state;
  TlCpu *cpu = begin (binding, event);
  guint depth = cpu ? find_handler (cpu, kind, tl_binding_get_int (binding, event, NUMBER)) : 0;

  if (depth == 0)
    {
      /* A trace can begin within a handler, so this counts only once the CPU is known. */
      gboolean is_stray =
          cpu != NULL && cpu->current != NULL && tl_thread_was_switched_in (cpu->current);

      state->n_contradictions += is_stray;

      /* A real-time kernel may have preempted the softirq before the trace began. */
      if (is_stray && kind != TL_HANDLER_SOFTIRQ)
        tl_warn_of_stray_exit (event, TL_STRAY_HANDLER);
      return TL_HOOK_CONTINUE;
    }

  state->n_contradictions += depth < cpu->depth;
  tl_machine_drop_handlers (state, cpu, depth);
  TL_NOTIFY (state, handler_ended, cpu, &cpu->handlers[depth - 1]);
  tl_machine_drop_handlers (state, cpu, depth - 1);
  tl_machine_update_cpu (state, cpu);
  return TL_HOOK_CONTINUE;
}

/* A vector is named after its event. */
static TlHookResult
on_irq_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  TlCpu *cpu = begin (binding, event);
  gsize length = 0;
  const char *name = binding->bound.fields[NAME]
                         ? tl_event_get_text (event, binding->bound.fields[NAME], &length)
                         : NULL;

  if (cpu != NULL)
    push (state, cpu,
          (TlHandler){ state->now, tl_binding_get_int (binding, event, NUMBER),
                       name ? tl_string_table_intern (state->strings, name, length) : binding->name,
                       binding->bound.rule->variant, TL_WAKE_INTERRUPT });
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_softirq_raise (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlCpu *cpu = begin (binding, event);
  guint64 number = tl_binding_get_int (binding, event, NUMBER);

  if (cpu != NULL && number < TL_N_SOFTIRQS && !(cpu->raised & 1u << number))
    {
      TlHandler handler = tl_machine_describe_softirq (binding->state, number);

      cpu->raised |= 1u << number;
      TL_NOTIFY (binding->state, handler_changed, cpu, &handler);
    }

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_softirq_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlCpu *cpu = begin (binding, event);
  guint64 number = tl_binding_get_int (binding, event, NUMBER);

  if (cpu != NULL && number < TL_N_SOFTIRQS)
    {
      cpu->raised &= ~(1u << number);
      push (binding->state, cpu, tl_machine_describe_softirq (binding->state, number));
    }

  return TL_HOOK_CONTINUE;
}

static void
remove_suspended (TlCpu *cpu, guint index)
{
  memmove (&cpu->suspended[index], &cpu->suspended[index + 1],
           (--cpu->n_suspended - index) * sizeof (TlSuspendedSoftirq));
}

void
tl_machine_suspend_softirq (TlKernelState *state, TlCpu *cpu)
{
  if (cpu->handlers[0].kind != TL_HANDLER_SOFTIRQ || cpu->current == cpu->idle)
    return;

  if (cpu->n_suspended == TL_MAX_SUSPENDED_SOFTIRQS)
    remove_suspended (cpu, 0);
  cpu->suspended[cpu->n_suspended++] =
      (TlSuspendedSoftirq){ cpu->handlers[0], state->now, cpu->current_id };
}

void
tl_machine_resume_softirq (TlKernelState *state, TlCpu *cpu)
{
  for (guint i = 0; i < cpu->n_suspended; i++)
    if (cpu->suspended[i].thread == cpu->current_id)
      {
        TlSuspendedSoftirq softirq = cpu->suspended[i];

        remove_suspended (cpu, i);
        softirq.handler.suspended_ns += state->now - softirq.since;

        /* Its exit may be among lost events. */
        if (softirq.since >= tl_machine_get_host (state, cpu->host)->lost_until)
          push (state, cpu, softirq.handler);
        return;
      }
}

/* Timers are no handlers of their own, but they say what a wake-up means, even where the interrupt
 * around them is not recorded. */
static TlHookResult
on_timer_entry (const TlEvent *event, gpointer data)
{
  TlCpu *cpu = begin (data, event);

  if (cpu != NULL)
    cpu->timer_depth++;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_timer_exit (const TlEvent *event, gpointer data)
{
  TlCpu *cpu = begin (data, event);

  if (cpu != NULL && cpu->timer_depth > 0)
    cpu->timer_depth--;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_request_complete (const TlEvent *event, gpointer data)
{
  TlCpu *cpu = begin (data, event);

  if (cpu != NULL && cpu->depth > 0)
    cpu->handlers[cpu->depth - 1].cause = TL_WAKE_DISK;
  else if (cpu != NULL && cpu->current != NULL)
    cpu->current->has_completed_request = TRUE;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_frequency (const TlEvent *event, gpointer data)
{
  enum
  {
    CPU,
    KILOHERTZ,
  };
  const TlBinding *binding = data;

  tl_binding_begin (binding, event);

  /* One CPU can set another's. */
  TlCpu *cpu = tl_machine_ensure_cpu (binding->state, binding->host,
                                      tl_binding_get_int (binding, event, CPU));
  guint32 frequency = tl_binding_get_int (binding, event, KILOHERTZ);

  if (cpu != NULL && cpu->frequency != frequency && event->time >= binding->host->lost_until)
    {
      cpu->frequency = frequency;
      TL_NOTIFY (binding->state, frequency_changed, cpu);
    }

  return TL_HOOK_CONTINUE;
}

const TlRule tl_interrupt_rules[] = {
  { "irq_handler_entry", on_irq_entry, { "irq", "?name" }, .variant = TL_HANDLER_IRQ },
  { "irq_handler_exit",
    on_handler_exit,
    { "irq" },
    .variant = TL_HANDLER_IRQ,
    .is_essential = TRUE },
  { "irq_softirq_raise|softirq_raise", on_softirq_raise, { "vec" } },
  { "irq_softirq_entry|softirq_entry", on_softirq_entry, { "vec" } },
  { "irq_softirq_exit|softirq_exit",
    on_handler_exit,
    { "vec" },
    .variant = TL_HANDLER_SOFTIRQ,
    .is_essential = TRUE },
  { "x86_irq_vectors_*_entry|*_entry", on_irq_entry, { "vector" }, .variant = TL_HANDLER_VECTOR },
  { "x86_irq_vectors_*_exit|*_exit",
    on_handler_exit,
    { "vector" },
    .variant = TL_HANDLER_VECTOR,
    .is_essential = TRUE },
  { "timer_hrtimer_expire_entry|hrtimer_expire_entry", on_timer_entry },
  { "timer_hrtimer_expire_exit|hrtimer_expire_exit", on_timer_exit },
  { "block_rq_complete", on_request_complete },
  { "power_cpu_frequency|cpu_frequency", on_frequency, { "cpu_id", "state" } },
  { NULL },
};
