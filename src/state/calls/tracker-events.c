/* What each event does to the call stacks. */

#include "state/calls/tracker-private.h"
#include "state/event-origin.h"

#define UST_ENTRY "lttng_ust_cyg_profile:func_entry"
#define UST_FAST_ENTRY "lttng_ust_cyg_profile_fast:func_entry"

/* The kernel's addresses mean the same in every process. */
#define KERNEL_SPACE G_MAXUINT32

/* An event class, with its fields looked up. Those that it lacks are NULL. */
typedef struct
{
  TlCallTracker *tracker;
  TlTrace *trace;
  TlEventOrigin origin;
  gboolean is_lttng;
  guint host;
  TlStack *latest; /* Of its previous event. */

  const TlField *track;
  const TlField *procname;
  const TlField *name;
  const TlField *address;
  const TlField *depth;
  const TlField *kind;
  const TlField *detail; /* The one that its rule names. */
  const TlField *session;
} Binding;

static inline gint64
get_int (const TlEvent *event, const TlField *field, gint64 fallback)
{
  return field ? tl_event_get_int (event, field) : fallback;
}

static TlStringId
intern_text (Binding *binding, const TlEvent *event, const TlField *field)
{
  gsize length = 0;
  const char *text = field ? tl_event_get_text (event, field, &length) : NULL;

  return length > 0 ? tl_string_table_intern (binding->tracker->strings, text, length) : 0;
}

static gint64
get_scope (const Binding *binding)
{
  return binding->is_lttng ? -1 - (gint64) binding->host : tl_trace_get_index (binding->trace);
}

static TlProcess *
get_process (Binding *binding, const TlEvent *event)
{
  gint64 pid = tl_event_origin_get_pid (&binding->origin, binding->tracker->state, event);

  return tl_tracker_ensure_process (binding->tracker, get_scope (binding), pid);
}

G_GNUC_NO_INLINE static TlStack *
add_stack (Binding *binding, const TlTaskKey *key, const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_tracker_add_stack (self, key, get_process (binding, event), binding->trace);

  stack->last = stack->doing_since = event->time;
  tl_tracker_get_task (self, stack)->name = intern_text (binding, event, binding->procname);

  if (key->tid == TL_TID_NONE && !tl_kernel_state_get_event_cpu (self->state, event))
    tl_trace_warn (binding->trace, tl_trace_get_path (binding->trace), TL_OFFSET_NONE,
                   "Its calls do not say which thread made them, so those of different threads are "
                   "mixed. Record with “lttng add-context -u -t vpid -t vtid”.");

  if (!binding->is_lttng && key->track == 0)
    {
      const TlThread *thread = tl_kernel_state_find_thread (self->state, binding->host, key->tid);

      if (thread != NULL)
        tl_tracker_link_thread (self, stack, thread, event->time);
    }
  return stack;
}

static inline TlStack *
get_stack (Binding *binding, const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;
  TlStack *stack = binding->latest;
  gint64 tid = tl_event_origin_get_tid (&binding->origin, self->state, event);
  gint64 track = get_int (event, binding->track, 0);
  /* A host's TIDs are unique without their PID, which a kernel trace may only learn later. */
  gint64 pid = binding->is_lttng ? 0 : get_int (event, binding->origin.pid, TL_TID_NONE);

  if (G_UNLIKELY (stack == NULL || stack->key.tid != tid || stack->key.pid != pid ||
                  stack->key.track != track || stack->has_ended))
    {
      TlTaskKey key = { get_scope (binding), pid, tid, track };

      stack = g_hash_table_lookup (self->living, &key);
      binding->latest = stack = stack ? stack : add_stack (binding, &key, event);
    }
  return stack;
}

G_GNUC_NO_INLINE static TlFunctionId
add_function (Binding *binding, const TlStack *stack, const TlEvent *event, TlFunctionKind kind)
{
  gint64 recorded_kind = get_int (event, binding->kind, kind);
  TlFunction function = {
    .address = get_int (event, binding->address, 0),
    .seen = event->time,
    .name = intern_text (binding, event, binding->name),
    .pid = stack->process->key.pid,
    .host = binding->host,
    .kind = recorded_kind == TL_FUNCTION_LIBRARY ? TL_FUNCTION_LIBRARY : kind,
  };

  if (function.name == 0 && binding->address == NULL)
    function.name = tl_string_table_intern (binding->tracker->strings, "(unnamed)", -1);
  return tl_tracker_intern_function (binding->tracker, &function);
}

static inline TlFunctionId
get_function (Binding *binding, const TlStack *stack, const TlEvent *event, TlFunctionKind kind)
{
  if (binding->address == NULL)
    return add_function (binding, stack, event, kind);

  TlRecordTable *known = &binding->tracker->by_address;
  guint64 address = tl_event_get_int (event, binding->address);
  guint32 space = kind == TL_FUNCTION_KERNEL ? KERNEL_SPACE : stack->process->space;
  TlFunctionId function = tl_pair_map_get (known, address, space);

  if (G_UNLIKELY (function == TL_PAIR_MAP_MISSING))
    {
      function = add_function (binding, stack, event, kind);
      tl_pair_map_insert (known, address, space, function);
    }
  return function;
}

static inline gint32
get_level (const Binding *binding, const TlEvent *event)
{
  if (binding->depth == NULL)
    return TL_LEVEL_NONE;
  return (guint64) tl_event_get_int (event, binding->depth) % TL_DEPTH_MODULUS;
}

/* What must be settled before a task enters or leaves a function with @n_open calls open. */
static inline void
prepare (Binding *binding, TlStack *stack, const TlEvent *event, guint n_open)
{
  TlCallTracker *self = binding->tracker;
  TlProcess *process = stack->process;

  if (G_UNLIKELY (!process->has_program))
    tl_tracker_start_program (self, process, tl_tracker_get_task (self, stack)->name, 0);
  if (G_UNLIKELY (process->parent != NULL))
    tl_stack_inherit (self, stack, n_open, event->time);
  stack->has_levels = binding->depth != NULL;

  if (binding->is_lttng && tl_tracker_get_task (self, stack)->thread == TL_THREAD_NONE)
    {
      const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);

      if (thread != NULL)
        tl_tracker_link_thread (self, stack, thread, event->time);
    }
}

static TlHookResult
on_entry (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlStack *stack = get_stack (binding, event);
  gint32 level = get_level (binding, event);

  prepare (binding, stack, event, MAX (level, 0));
  tl_stack_enter (binding->tracker, stack, get_function (binding, stack, event, TL_FUNCTION_USER),
                  level, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

/* Whether the exit is plainly that of the innermost call. */
static inline gboolean
ends_innermost (Binding *binding, const TlStack *stack, const TlEvent *event, gint32 level)
{
  const TlFrame *top = &stack->frames[stack->depth - 1];
  gsize name_length = 0;

  if (binding->address != NULL)
    return top->address == (guint64) tl_event_get_int (event, binding->address) &&
           top->level % TL_DEPTH_MODULUS == level;

  if (binding->name != NULL)
    tl_event_get_text (event, binding->name, &name_length);
  return name_length == 0;
}

static TlHookResult
on_exit_event (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = get_stack (binding, event);
  gint32 level = get_level (binding, event);

  prepare (binding, stack, event, level + 1);
  if (stack->depth == 0)
    return TL_HOOK_CONTINUE;

  if (G_LIKELY (ends_innermost (binding, stack, event, level)))
    tl_stack_pop (self, stack, event->time, 0, event);
  else if (level == TL_LEVEL_NONE)
    tl_stack_leave (self, stack, get_function (binding, stack, event, TL_FUNCTION_USER), event);
  else
    tl_stack_leave_level (self, stack, get_function (binding, stack, event, TL_FUNCTION_USER),
                          level, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_kernel_entry (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlStack *stack = get_stack (binding, event);

  if (stack->depth > 0)
    tl_stack_enter (binding->tracker, stack,
                    get_function (binding, stack, event, TL_FUNCTION_KERNEL), TL_LEVEL_NONE, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_kernel_exit (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlStack *stack = get_stack (binding, event);

  if (stack->depth > 0)
    tl_stack_leave (binding->tracker, stack,
                    get_function (binding, stack, event, TL_FUNCTION_KERNEL), event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_switch_out (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = get_stack (binding, event);
  const char *name =
      get_int (event, binding->detail, 0) ? "linux:schedule (pre-empted)" : "linux:schedule";
  TlFunction function = {
    .name = tl_string_table_intern (self->strings, name, -1),
    .kind = TL_FUNCTION_SCHEDULE,
  };

  tl_stack_set_doing (stack, TL_DOING_WAITING, event->time);
  if (stack->depth > 0)
    tl_stack_enter (self, stack, tl_tracker_intern_function (self, &function), TL_LEVEL_NONE,
                    event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_switch_in (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlStack *stack = get_stack (binding, event);

  tl_stack_set_doing (stack, TL_DOING_RUNNING, event->time);
  if (stack->depth > 0 && stack->frames[stack->depth - 1].kind == TL_FUNCTION_SCHEDULE)
    tl_stack_pop (binding->tracker, stack, event->time, 0, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_note (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = get_stack (binding, event);

  stack->last = event->time;
  if (self->observer.noted)
    self->observer.noted (self->data, tl_tracker_get_task (self, stack), stack->depth, event);
  return TL_HOOK_CONTINUE;
}

static void
abandon_calls (TlCallTracker *self, TlProcess *process)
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
  Binding *binding = data;
  TlStack *stack = get_stack (binding, event);

  tl_tracker_get_task (binding->tracker, stack)->name = intern_text (binding, event, binding->name);
  if (!get_int (event, binding->detail, 0))
    return on_note (event, data);

  stack->last = event->time;
  abandon_calls (binding->tracker, stack->process);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_process_name (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlProcess *process = get_process (binding, event);
  TlStringId name = intern_text (binding, event, binding->name);

  if (process->has_program)
    tl_call_catalog_get_program (binding->tracker->catalog, process->program)->name = name;
  else
    tl_tracker_start_program (binding->tracker, process, name, 0);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_task_exit (const TlEvent *event, gpointer data)
{
  Binding *binding = data;

  on_note (event, data);
  tl_stack_unwind (binding->tracker, binding->latest, 0, event->time, TL_CALL_UNFINISHED);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_fork (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = get_stack (binding, event);
  TlTask *task = tl_tracker_get_task (self, stack);
  TlProcess *child = stack->process;
  TlProcess *parent = tl_tracker_ensure_process (self, child->key.scope,
                                                 get_int (event, binding->detail, TL_TID_NONE));

  if (parent == child || !parent->has_program || parent->stacks->len == 0)
    return TL_HOOK_CONTINUE;

  TlStack *leader = g_ptr_array_index (parent->stacks, 0);

  /* The call of fork() was not recorded: the best guess is where the parent is now. */
  if (parent->forks->len == 0)
    tl_stack_bequeath (leader);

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
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  TlStack *stack = get_stack (binding, event);
  TlTask *task = tl_tracker_get_task (self, stack);
  g_autofree char *file = g_path_get_basename (
      tl_string_table_get (self->strings, intern_text (binding, event, binding->detail)));
  TlStringId name = tl_string_table_intern (self->strings, file, -1);

  abandon_calls (self, stack->process);
  tl_tracker_start_program (self, stack->process, name,
                            intern_text (binding, event, binding->session));
  task->name = name;
  return TL_HOOK_CONTINUE;
}

/* LTTng-UST says nothing of an exec, but a kernel trace does. */
static TlHookResult
on_kernel_exec (const TlEvent *event, gpointer data)
{
  Binding *binding = data;
  TlCallTracker *self = binding->tracker;
  const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);
  TlTaskKey key = { get_scope (binding), 0, thread ? thread->identity.tid : 0, 0 };
  TlStack *stack = g_hash_table_lookup (self->living, &key);

  if (stack != NULL)
    {
      stack->last = event->time;
      abandon_calls (self, stack->process);
      stack->process->has_program = FALSE;
    }
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_remap (const TlEvent *event, gpointer data)
{
  Binding *binding = data;

  get_process (binding, event)->space = binding->tracker->n_spaces++;
  return TL_HOOK_CONTINUE;
}

typedef struct
{
  const char *name;
  TlEventHook hook;
  const char *detail;
} Rule;

static const Rule lttng_rules[] = {
  { UST_ENTRY, on_entry },
  { UST_FAST_ENTRY, on_entry },
  { "lttng_ust_cyg_profile:func_exit", on_exit_event },
  { "lttng_ust_cyg_profile_fast:func_exit", on_exit_event },
  { "lttng_ust_statedump:start", on_remap },
  { "lttng_ust_lib:unload", on_remap },
  { "lttng_ust_dl:dlclose", on_remap },
  { "sched_process_exec", on_kernel_exec },
  { NULL },
};

static const Rule reader_rules[] = {
  { TL_EVENT_FUNCTION_ENTRY, on_entry },
  { TL_EVENT_FUNCTION_EXIT, on_exit_event },
  { TL_EVENT_KERNEL_ENTRY, on_kernel_entry },
  { TL_EVENT_KERNEL_EXIT, on_kernel_exit },
  { TL_EVENT_TASK_NAME, on_task_name, TL_FIELD_EXEC },
  { TL_EVENT_PROCESS_NAME, on_process_name },
  { TL_EVENT_TASK_FORK, on_fork, TL_FIELD_PARENT },
  { TL_EVENT_TASK_EXEC, on_exec, TL_FIELD_PATH },
  { TL_EVENT_TASK_LOAD, on_remap },
  { TL_EVENT_TASK_EXIT, on_task_exit },
  { TL_EVENT_SWITCH_OUT, on_switch_out, TL_FIELD_PREEMPTED },
  { TL_EVENT_SWITCH_IN, on_switch_in },
  { NULL, on_note },
};

static const TlField *
find_payload (const TlEventClass *klass, const char *name)
{
  return name ? tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, name) : NULL;
}

void
tl_tracker_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  TlCallTracker *self = data;
  gboolean is_lttng = !tl_trace_find_event_class (klass->trace, TL_EVENT_FUNCTION_ENTRY, NULL);
  const Rule *rule = is_lttng ? lttng_rules : reader_rules;

  while (rule->name != NULL && !g_str_equal (rule->name, klass->name))
    rule++;
  if (rule->hook == NULL)
    return;

  Binding binding = {
    .tracker = self,
    .trace = klass->trace,
    .is_lttng = is_lttng,
    .host = tl_kernel_state_get_trace_host (self->state, klass->trace),
    .track = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, TL_FIELD_TRACK),
    .procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname"),
    .name = find_payload (klass, TL_FIELD_NAME),
    .address = find_payload (klass, TL_FIELD_ADDRESS),
    .depth = find_payload (klass, TL_FIELD_DEPTH),
    .kind = find_payload (klass, TL_FIELD_KIND),
    .detail = find_payload (klass, rule->detail),
    .session = find_payload (klass, TL_FIELD_SESSION),
  };

  tl_event_origin_init (&binding.origin, klass);
  if (is_lttng || binding.origin.tid != NULL)
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_AFTER_STATE, rule->hook,
                                        g_memdup2 (&binding, sizeof binding), g_free);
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
