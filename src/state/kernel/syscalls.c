/* Entries to system calls, and their exits. */
#include "core/base/hints.h"
#include "state/kernel/latency-case.h"
#include "state/kernel/rules.h"
#include "state/kernel/stray-exits.h"

#define NAMED_ENTRY_PREFIX "sys_enter_"

/* Where a 64-bit kernel puts the stacks and libraries of a 32-bit program. What lies above is
 * small negative numbers. */
#define FIRST_HIGH_ADDRESS 0xe0000000
#define LAST_HIGH_ADDRESS 0xffffefff

/* How many later events are searched for an address that shows a program's word size. */
#define MAX_LOOKAHEAD 256

/* ftrace and perf can record each call twice: by its name, and in raw_syscalls by its number. */
typedef enum
{
  NAMED = 1 << 0,
  NUMBERED = 1 << 1,
} EventKind;

enum
{
  ENTRY_ID,
  ENTRY_ARGUMENTS,

  EXIT_RESULT = 0,
  EXIT_ID,
};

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

/* Whether the entry or exit that put @thread in @mode came only as the other kind of event, so that
 * an event of @kind repeats it. */
static inline gboolean
repeats (const TlThread *thread, TlMode mode, EventKind kind)
{
  return thread->syscall_events == ((NAMED | NUMBERED) ^ kind) && thread->mode == mode;
}

/* An entry replaces an open call, since some never return and a child's may have no exit. */
static inline void
enter (TlKernelState *state, TlCpu *cpu, TlThread *thread, TlStringId name, EventKind kind)
{
  if (TL_UNLIKELY (repeats (thread, TL_MODE_SYSCALL, kind)))
    {
      thread->syscall_events |= kind;
      if (kind == NAMED && name != thread->syscall)
        tl_machine_set_mode (state, cpu, thread, TL_MODE_SYSCALL, name);
      return;
    }

  thread->syscall_events = kind;
  thread->syscall_since = state->now;
  thread->syscall_cpu_ns = tl_thread_get_cpu_ns (thread, state->now);
  tl_machine_set_mode (state, cpu, thread, TL_MODE_SYSCALL, name);
}

static TlHookResult
on_named_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_caller (binding->state, cpu);

  if (thread != NULL)
    enter (binding->state, cpu, thread, binding->name, NAMED);
  return TL_HOOK_CONTINUE;
}

/* raw_syscalls does not say whether a program is 32-bit, and so which numbers its calls have. But
 * it records six registers, of which one nearly always holds an address. */
TL_RARELY_CALLED static void
learn_width (const TlBinding *binding, const TlEvent *event, TlThread *thread)
{
  const TlField *field = binding->bound.fields[ENTRY_ARGUMENTS];
  const TlValue *list = field ? tl_event_get_value (event, field) : NULL;

  if (list == NULL || list->type != TL_VALUE_ARRAY)
    return;

  for (const TlValue *argument = list + 1; argument < tl_value_next (list); argument++)
    {
      guint32 upper_half = argument->u >> 32;

      if (upper_half != 0 && upper_half != G_MAXUINT32)
        {
          thread->width = TL_WIDTH_64;
          return;
        }
      if (argument->u >= FIRST_HIGH_ADDRESS && argument->u <= LAST_HIGH_ADDRESS)
        thread->width = TL_WIDTH_32;
    }
}

static inline gboolean
is_exec (const TlBinding *binding, TlStringId name)
{
  return name == binding->exec_names[0] || name == binding->exec_names[1];
}

static TlStringId
name_number (const TlBinding *binding, gint32 number, gboolean is_32_bit)
{
  gpointer key = GUINT_TO_POINTER ((guint) number << 1 | is_32_bit);
  TlStringId name = GPOINTER_TO_UINT (g_hash_table_lookup (binding->names, key));

  if (name == 0)
    {
      g_autofree char *text =
          tl_architecture_name_syscall (binding->architecture, is_32_bit, number);

      name = tl_string_table_intern (binding->state->strings, text, -1);
      g_hash_table_insert (binding->names, key, GUINT_TO_POINTER (name));
    }

  return name;
}

/* The calls that follow on the CPU are the same program's, up to a switch or an exec. */
TL_RARELY_CALLED static void
learn_width_from_later_calls (const TlBinding *binding, const TlEvent *event, TlThread *thread)
{
  for (const TlEvent *next = event; next != NULL && next - event < MAX_LOOKAHEAD &&
                                    next->klass != NULL && next->cpu == event->cpu;
       next = tl_batch_peek_after (next))
    {
      if (g_str_equal (tl_dialect_get_name (next->klass), "sched_switch"))
        return;
      if (next->klass != event->klass)
        continue;

      gint32 number = tl_binding_get_int (binding, next, ENTRY_ID);

      learn_width (binding, next, thread);
      if (thread->width != TL_WIDTH_UNKNOWN ||
          is_exec (binding, name_number (binding, number, TRUE)) ||
          is_exec (binding, name_number (binding, number, FALSE)))
        return;
    }
}

/* A call keeps its number if its name depends on a word size that the arguments do not show. If
 * they were left out of the trace, it has the word size of the program that recorded it. */
static inline TlStringId
name_entry (const TlBinding *binding, const TlEvent *event, TlThread *thread)
{
  gint32 number = tl_binding_get_int (binding, event, ENTRY_ID);

  if (TL_UNLIKELY (thread->width == TL_WIDTH_UNKNOWN &&
                   binding->bound.fields[ENTRY_ARGUMENTS] == NULL))
    return name_number (binding, number, binding->has_32_bit_programs);

  gboolean is_ambiguous =
      thread->width == TL_WIDTH_UNKNOWN &&
      name_number (binding, number, TRUE) != name_number (binding, number, FALSE);

  if (TL_UNLIKELY (is_ambiguous))
    learn_width_from_later_calls (binding, event, thread);
  if (TL_LIKELY (!is_ambiguous || thread->width != TL_WIDTH_UNKNOWN))
    return name_number (binding, number, thread->width == TL_WIDTH_32);

  g_autofree char *text = g_strdup_printf (TL_UNNAMED_SYSCALL_PREFIX "%d", number);

  return tl_string_table_intern (binding->state->strings, text, -1);
}

/* Returns: the name that the next event will give the call, or 0. */
static TlStringId
peek_at_name (const TlBinding *binding, const TlEvent *event)
{
  const TlEvent *next = tl_batch_peek_after (event);
  const char *name = next != NULL && next->klass != NULL && next->cpu == event->cpu
                         ? tl_dialect_get_name (next->klass)
                         : "";

  return g_str_has_prefix (name, NAMED_ENTRY_PREFIX)
             ? tl_string_table_intern (binding->state->strings, name + strlen (NAMED_ENTRY_PREFIX),
                                       -1)
             : 0;
}

static TlHookResult
on_numbered_entry (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_caller (binding->state, cpu);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  if (TL_UNLIKELY (thread->width != TL_WIDTH_64 && binding->width == TL_WIDTH_UNKNOWN))
    learn_width (binding, event, thread);

  TlStringId name = binding->has_named_entries ? peek_at_name (binding, event) : 0;

  if (name == 0)
    name = name_entry (binding, event, thread);
  if (TL_UNLIKELY (is_exec (binding, name)))
    thread->width = TL_WIDTH_UNKNOWN;

  enter (binding->state, cpu, thread, name, NUMBERED);
  return TL_HOOK_CONTINUE;
}

/* A 32-bit result can be recorded with or without its sign. An error needs it, an address not. */
TL_RARELY_CALLED static gint64
extend_result (const TlBinding *binding, const TlThread *thread, gint64 result)
{
  TlWidth width = binding->width;

  if (width == TL_WIDTH_UNKNOWN)
    width = thread->width == TL_WIDTH_UNKNOWN && binding->has_32_bit_programs ? TL_WIDTH_32
                                                                              : thread->width;
  if (width == TL_WIDTH_64 || result < G_MININT32 || result > G_MAXUINT32)
    return result;
  if (result < 0)
    return (guint32) result;

  /* A 64-bit program's offset in a file can be any number. */
  gboolean may_be_offset =
      width == TL_WIDTH_UNKNOWN &&
      g_str_equal (tl_string_table_get (binding->state->strings, thread->syscall), "lseek");

  return result > G_MAXUINT32 - TL_MAX_ERRNO && !may_be_offset ? (gint32) result : result;
}

static inline TlHookResult
leave (const TlBinding *binding, const TlEvent *event, EventKind kind)
{
  TlKernelState *state = binding->state;
  TlCpu *cpu = tl_binding_begin (binding, event);
  TlThread *thread = get_caller (state, cpu);

  if (thread == NULL)
    return TL_HOOK_CONTINUE;

  if (TL_UNLIKELY (repeats (thread, TL_MODE_USER, kind)))
    {
      thread->syscall_events |= kind;
      return TL_HOOK_CONTINUE;
    }

  /* Only an earlier exit puts a thread in user mode, so this entry cannot precede the trace. */
  if (TL_UNLIKELY (thread->mode == TL_MODE_USER))
    tl_warn_of_stray_exit (event, TL_STRAY_SYSCALL);

  /* Some exits do not name their call. One that names another is not the end of this one. */
  if (thread->syscall_since != TL_TIME_NONE &&
      (binding->name == 0 || binding->name == thread->syscall ||
       thread->syscall_events == NUMBERED))
    {
      gint64 result = tl_bound_rule_get_int (&binding->bound, event, EXIT_RESULT, 0);

      /* The most negative true result is a process group, from fcntl(). */
      if (TL_UNLIKELY (result > G_MAXINT32 || result < -TL_TID_LIMIT))
        result = extend_result (binding, thread, result);
      TL_NOTIFY (state, syscall_ended, cpu, result);
    }

  thread->syscall_events = kind;
  thread->syscall_since = TL_TIME_NONE;
  tl_machine_set_mode (state, cpu, thread, TL_MODE_USER, 0);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_named_exit (const TlEvent *event, gpointer data)
{
  return leave (data, event, NAMED);
}

/* A new program's first call is made with empty registers, which would not show its width. */
TL_RARELY_CALLED static void
learn_width_from_exec (const TlBinding *binding, const TlEvent *event, TlThread *thread)
{
  gint32 number = tl_bound_rule_get_int (&binding->bound, event, EXIT_ID, -1);

  if (is_exec (binding, name_number (binding, number, TRUE)))
    thread->width = TL_WIDTH_32;
  else if (is_exec (binding, name_number (binding, number, FALSE)))
    thread->width = TL_WIDTH_64;
}

static TlHookResult
on_numbered_exit (const TlEvent *event, gpointer data)
{
  const TlBinding *binding = data;
  const TlCpu *cpu = tl_host_find_cpu (binding->host, event->cpu);

  if (TL_UNLIKELY (cpu != NULL && cpu->current != NULL &&
                   is_exec (binding, cpu->current->syscall) &&
                   binding->architecture->renumbers_exec))
    learn_width_from_exec (binding, event, cpu->current);
  return leave (data, event, NUMBERED);
}

static void
prepare_width (TlBinding *binding)
{
  TlTrace *trace = binding->bound.klass->trace;

  binding->architecture = tl_architecture_of (trace);
  binding->has_32_bit_programs = tl_trace_get_env_int (trace, "user_bits", 0) == 32;
  binding->exec_names[0] = tl_string_table_intern (binding->state->strings, "execve", -1);
  binding->exec_names[1] = tl_string_table_intern (binding->state->strings, "execveat", -1);
  if (binding->architecture->bits == 32)
    binding->width = TL_WIDTH_32;
}

static void
prepare_numbered_entry (gpointer data)
{
  TlBinding *binding = data;
  TlTrace *trace = binding->bound.klass->trace;

  prepare_width (binding);
  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    binding->has_named_entries |= g_str_has_prefix (
        tl_dialect_get_name (tl_trace_get_event_class (trace, id)), NAMED_ENTRY_PREFIX);
}

static void
prepare_exit (gpointer data)
{
  TlBinding *binding = data;
  const TlField *result = binding->bound.fields[EXIT_RESULT];

  prepare_width (binding);
  if (g_str_has_prefix (binding->bound.klass->name, "compat_") ||
      (result != NULL && result->size == sizeof (gint32)))
    binding->width = TL_WIDTH_32;
  else if (binding->name != 0 && !binding->has_32_bit_programs &&
           (binding->architecture->bits == 64 || tl_dialect_is_lttng (binding->bound.klass->trace)))
    binding->width = TL_WIDTH_64;
}

/* To old LTTng, sys_exit and sys_exit_group are entries; to ftrace and perf, whose events of those
 * names have a "ret", they are exits. */
const TlRule tl_syscall_rules[] = {
  { "syscall_entry_*|compat_syscall_entry_*|sys_enter_*", on_named_entry },
  { "syscall_exit_*|compat_syscall_exit_*|exit_syscall",
    on_named_exit,
    { "?ret" },
    prepare_exit,
    .is_essential = TRUE },
  { "sys_exit", on_numbered_exit, { "ret", "?id" }, prepare_exit, .is_essential = TRUE },
  { "sys_exit_*", on_named_exit, { "ret" }, prepare_exit, .is_essential = TRUE },
  { "sys_enter", on_numbered_entry, { "id", "?args" }, prepare_numbered_entry },
  { "sys_*|compat_sys_*", on_named_entry },
  { NULL },
};
