/* Which events the call tracker follows, and what those about tasks do to their stacks. */

#include "state/analyses/calls/tracker/binding.h"

#define UST_ENTRY "lttng_ust_cyg_profile:func_entry"
#define UST_FAST_ENTRY "lttng_ust_cyg_profile_fast:func_entry"

static TlHookResult
on_switch_out (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_call_binding_get_stack (binding, event);
  gboolean is_preempted = tl_event_get_int_or (event, binding->detail, 0) != 0;
  const char *name = is_preempted ? TL_SCHEDULE_NAME " (pre-empted)" : TL_SCHEDULE_NAME;
  TlFunction function = {
    .name = tl_string_table_intern (self->strings, name, -1),
    .kind = TL_FUNCTION_SCHEDULE,
  };

  stack->last = event->time;
  if (!tl_call_binding_follows_kernel (binding, stack, event))
    return TL_HOOK_CONTINUE;

  tl_stack_set_doing (stack, TL_DOING_WAITING, event->time);
  if (stack->depth > 0)
    tl_stack_enter (self, stack, tl_tracker_intern_function (self, &function), TL_LEVEL_NONE,
                    event);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_switch_in (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlStack *stack = tl_call_binding_get_stack (binding, event);

  stack->last = event->time;
  if (!tl_call_binding_follows_kernel (binding, stack, event))
    return TL_HOOK_CONTINUE;

  tl_stack_set_doing (stack, TL_DOING_RUNNING, event->time);
  if (stack->depth > 0 && stack->frames[stack->depth - 1].kind == TL_FUNCTION_SCHEDULE)
    tl_stack_pop (binding->tracker, stack, event->time, 0, event);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_note (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_call_binding_get_stack (binding, event);

  stack->last = event->time;
  if (self->observer.noted)
    self->observer.noted (self->data, tl_tracker_get_task (self, stack), stack->depth, event);
  return TL_HOOK_CONTINUE;
}

static void
abandon_calls (TlCallTracker *self, TlTrackedProcess *process)
{
  for (guint i = 0; i < process->stacks->len; i++)
    {
      TlStack *stack = g_ptr_array_index (process->stacks, i);

      tl_stack_unwind (self, stack, 0, stack->last, TL_CALL_ABANDONED);
    }
}

static TlHookResult
on_task_name (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlStack *stack = tl_call_binding_get_stack (binding, event);

  tl_tracker_get_task (binding->tracker, stack)->name =
      tl_call_binding_intern_text (binding, event, binding->name);
  if (!tl_event_get_int_or (event, binding->detail, 0))
    return on_note (event, data);

  stack->last = event->time;
  abandon_calls (binding->tracker, stack->process);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_process_name (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlTrackedProcess *process = tl_call_binding_get_process (binding, event);
  TlStringId name = tl_call_binding_intern_text (binding, event, binding->name);

  if (process->has_program)
    tl_call_catalog_get_program (binding->tracker->catalog, process->program)->name = name;
  else
    tl_tracker_start_program (binding->tracker, process, name, 0);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_task_exit (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;

  on_note (event, data);
  tl_stack_unwind (binding->tracker, tl_call_binding_get_stack (binding, event), 0, event->time,
                   TL_CALL_UNFINISHED);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_fork (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_call_binding_get_stack (binding, event);
  TlTask *task = tl_tracker_get_task (self, stack);
  TlTrackedProcess *child = stack->process;
  TlTaskKey key = { .scope = child->key.scope,
                    .pid = tl_event_get_int_or (event, binding->detail, TL_ID_NONE) };
  TlTrackedProcess *parent = tl_tracker_ensure_process (self, &key);

  if (parent == child || !parent->has_program || parent->stacks->len == 0)
    return TL_HOOK_CONTINUE;

  TlStack *leader = g_ptr_array_index (parent->stacks, 0);

  /* The call of fork() was not recorded: the best guess is where the parent is now. */
  if (parent->forks->len == 0)
    tl_stack_bequeath (leader);

  self->epoch++;
  child->parent = parent;
  child->has_program = TRUE;
  task->program = child->program = parent->program;
  if (task->name == 0)
    task->name = tl_tracker_get_task (self, leader)->name;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_exec (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_call_binding_get_stack (binding, event);
  TlTask *task = tl_tracker_get_task (self, stack);
  g_autofree char *file = g_path_get_basename (tl_string_table_get (
      self->strings, tl_call_binding_intern_text (binding, event, binding->detail)));
  TlStringId name = tl_string_table_intern (self->strings, file, -1);

  abandon_calls (self, stack->process);
  tl_tracker_start_program (self, stack->process, name,
                            tl_call_binding_intern_text (binding, event, binding->session));
  task->name = name;
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

/* LTTng-UST says nothing of an exec, but a kernel trace does. */
static TlHookResult
on_kernel_exec (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlCallTracker *self = binding->tracker;
  const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);
  TlStack *stack = thread ? tl_tracker_find_thread_stack (self, thread) : NULL;

  if (stack != NULL && tl_stack_is_of_lttng (stack))
    {
      stack->last = event->time;
      abandon_calls (self, stack->process);
      stack->process->has_program = FALSE;
      self->epoch++;
    }
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_remap (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;

  for (TlTrackedProcess *process = tl_call_binding_get_process (binding, event); process != NULL;
       process = process->namesake)
    process->space = binding->tracker->n_spaces++;
  return TL_HOOK_CONTINUE;
}

/* The one field that a rule can name is the binding's @detail. */
static const TlRule lttng_rules[] = {
  { UST_ENTRY "|" UST_FAST_ENTRY, tl_call_binding_on_entry },
  { "lttng_ust_cyg_profile:func_exit|lttng_ust_cyg_profile_fast:func_exit",
    tl_call_binding_on_exit },
  { "lttng_ust_statedump:start|lttng_ust_lib:unload|lttng_ust_dl:dlclose", on_remap },
  { "sched_process_exec", on_kernel_exec },
  { NULL },
};

static const TlRule reader_rules[] = {
  { TL_EVENT_FUNCTION_ENTRY, tl_call_binding_on_entry },
  { TL_EVENT_FUNCTION_EXIT, tl_call_binding_on_exit },
  { TL_EVENT_KERNEL_ENTRY, tl_call_binding_on_kernel_entry },
  { TL_EVENT_KERNEL_EXIT, tl_call_binding_on_kernel_exit },
  { TL_EVENT_TASK_NAME, on_task_name, { "?" TL_FIELD_EXEC } },
  { TL_EVENT_PROCESS_NAME, on_process_name },
  { TL_EVENT_TASK_FORK, on_fork, { "?" TL_FIELD_PARENT } },
  { TL_EVENT_TASK_EXEC, on_exec, { "?" TL_FIELD_PATH } },
  { TL_EVENT_TASK_LOAD, on_remap },
  { TL_EVENT_TASK_EXIT, on_task_exit },
  { TL_EVENT_SWITCH_OUT, on_switch_out, { "?" TL_FIELD_PREEMPTED } },
  { TL_EVENT_SWITCH_IN, on_switch_in },
  { "*", on_note },
  { NULL },
};

void
tl_tracker_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  TlCallTracker *self = data;
  gboolean is_lttng = !tl_trace_find_event_class (klass->trace, TL_EVENT_FUNCTION_ENTRY, NULL);
  TlBoundRule bound;
  TlCallBinding binding;

  if (!tl_rules_match (is_lttng ? lttng_rules : reader_rules, klass, &bound))
    return;

  tl_call_binding_init (&binding, self, &bound, is_lttng);
  if (is_lttng || binding.origin.tid != NULL)
    tl_rule_attach (context, TL_PRIORITY_AFTER_STATE, &binding, sizeof binding, g_free);
}

static gboolean
declares (TlTraceset *traceset, const char *name)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    if (tl_trace_find_event_class (tl_traceset_get_trace (traceset, i), name, NULL))
      return TRUE;
  return FALSE;
}

gboolean
tl_traceset_has_unnamed_calls (TlTraceset *traceset)
{
  return declares (traceset, UST_ENTRY) || declares (traceset, UST_FAST_ENTRY);
}

gboolean
tl_traceset_has_calls (TlTraceset *traceset)
{
  return tl_traceset_has_unnamed_calls (traceset) || declares (traceset, TL_EVENT_FUNCTION_ENTRY);
}
