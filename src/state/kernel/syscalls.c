/* Entries to system calls, and their exits. */
#include "core/hints.h"
#include "state/kernel/rules.h"
#include "state/kernel/stray-exits.h"

/* For a call from an interrupt or from the idle thread: an exit or a switch was missed. */
TL_RARELY_CALLED static void
resynchronize (TlKernelState *state, TlCpu *cpu)
{
  state->n_contradictions++;
  tl_machine_drop_handlers (state, cpu, 0);
  if (cpu->current == cpu->idle)
    tl_machine_park (state, tl_machine_take_off_cpu (state, cpu), TL_THREAD_UNKNOWN, cpu->id);
  tl_machine_update_cpu (state, cpu);
}

/* The thread that makes the call, with no handler running. Returns: NULL if it is not known. */
static inline TlThread *
get_caller (TlKernelState *state, TlCpu *cpu)
{
  if (TL_UNLIKELY (cpu == NULL || cpu->current == NULL))
    return NULL;

  if (TL_UNLIKELY (cpu->depth > 0 || cpu->current == cpu->idle))
    {
      resynchronize (state, cpu);
      if (cpu->current == NULL)
        return NULL;
    }

  cpu->timer_depth = 0;
  cpu->current->has_pending_wake = FALSE;
  return cpu->current;
}

/* An entry replaces an open call, since some never return and a child's may have no exit. */
static inline TlHookResult
enter (const TlBinding *binding, const TlEvent *event, TlStringId name)
{
  TlKernelState *state = binding->state;
  TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_caller (state, cpu);

  if (thread != NULL)
    {
      thread->syscall_since = state->now;
      thread->syscall_cpu_ns = tl_thread_get_cpu_ns (thread, state->now);
      tl_machine_set_mode (state, cpu, thread, TL_MODE_SYSCALL, name);
    }

  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_named_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;

  return enter (binding, event, binding->name);
}

static TlHookResult
on_numbered_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  gint32 number = tl_binding_get_int (binding, event, 0);
  TlStringId name =
      GPOINTER_TO_UINT (g_hash_table_lookup (binding->names, GINT_TO_POINTER (number)));

  if (name == 0)
    {
      g_autofree char *text = tl_dialect_name_syscall (event->klass->trace, number);

      name = tl_string_table_intern (binding->state->strings, text, -1);
      g_hash_table_insert (binding->names, GINT_TO_POINTER (number), GUINT_TO_POINTER (name));
    }

  return enter (binding, event, name);
}

static TlHookResult
on_syscall_exit (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlKernelState *state = binding->state;
  TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_caller (state, cpu);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  /* Only an earlier exit puts a thread in user mode, so this entry cannot precede the trace. */
  if (TL_UNLIKELY (thread->mode == TL_MODE_USER))
    tl_warn_of_stray_exit (event, TL_STRAY_SYSCALL);

  /* Some exits do not name their call. One that names another is not the end of this one. */
  if (thread->syscall_since != TL_TIME_NONE &&
      (binding->name == 0 || binding->name == thread->syscall))
    {
      gint64 result = tl_binding_get_optional_int (binding, event, 0, 0);

      TL_NOTIFY (state, syscall_ended, cpu, result);
    }

  thread->syscall_since = TL_TIME_NONE;
  tl_machine_set_mode (state, cpu, thread, TL_MODE_USER, 0);
  return TL_HOOK_CONTINUE;
}

/* To old LTTng, sys_exit and sys_exit_group are entries; to ftrace and perf, whose events of those
 * names have a "ret", they are exits. */
const TlRule tl_syscall_rules[] = {
  { "syscall_entry_*|compat_syscall_entry_*|sys_enter_*", on_named_entry },
  { "syscall_exit_*|compat_syscall_exit_*|exit_syscall", on_syscall_exit, { "?ret" } },
  { "sys_exit|sys_exit_*", on_syscall_exit, { "ret" } },
  { "sys_enter", on_numbered_entry, { "id" } },
  { "sys_*|compat_sys_*", on_named_entry },
  { NULL },
};
