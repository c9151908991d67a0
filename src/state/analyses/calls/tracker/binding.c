#include "state/analyses/calls/tracker/binding.h"

#include "core/base/hints.h"
#include "state/rules/dialect.h"

/* The kernel's addresses mean the same in every process. */
#define KERNEL_SPACE G_MAXUINT32

/* Returns: FALSE if @field takes more than a glance. */
static gboolean
make_quick (const TlField *field, TlQuickField *quick)
{
  if (field != NULL && field->access == TL_ACCESS_INTEGER)
    *quick = (TlQuickField){ field->offset, field->mask };
  return field == NULL || field->access == TL_ACCESS_INTEGER;
}

static gboolean
make_quick_tags (TlCallBinding *self)
{
  const TlField *name = self->procname;

  self->has_tags = self->origin.pid_ns != NULL || tl_call_binding_goes_by_name (self);
  if (!tl_call_binding_goes_by_name (self))
    return make_quick (self->origin.pid_ns, &self->quick_tags[0]);

  for (gsize i = 0; i < TL_N_TAGS; i++)
    self->quick_tags[i] =
        (TlQuickField){ name->offset + (gint32) (i * sizeof (guint64)), G_MAXUINT64 };
  return name->access == TL_ACCESS_TEXT && name->size >= TL_N_TAGS * sizeof (guint64);
}

void
tl_call_binding_init (TlCallBinding *self, TlCallTracker *tracker, const TlBoundRule *bound,
                      gboolean is_lttng)
{
  const TlEventClass *klass = bound->klass;

  *self = (TlCallBinding){
    .bound = *bound,
    .tracker = tracker,
    .trace = klass->trace,
    .is_lttng = is_lttng,
    .host = tl_kernel_state_get_trace_host (tracker->state, klass->trace),
    .track = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, TL_FIELD_TRACK),
    .procname = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "procname"),
    .name = tl_dialect_find_field (klass, TL_FIELD_NAME),
    .address = tl_dialect_find_field (klass, TL_FIELD_ADDRESS),
    .depth = tl_dialect_find_field (klass, TL_FIELD_DEPTH),
    .kind = tl_dialect_find_field (klass, TL_FIELD_KIND),
    .detail = bound->fields[0],
    .session = tl_dialect_find_field (klass, TL_FIELD_SESSION),
  };

  tl_event_origin_init (&self->origin, klass);
  self->is_quick = self->origin.tid != NULL && self->address != NULL && self->track == NULL &&
                   make_quick (self->origin.pid, &self->quick_pid) &&
                   make_quick (self->origin.tid, &self->quick_tid) &&
                   make_quick (self->address, &self->quick_address) &&
                   make_quick (self->depth, &self->quick_depth) && make_quick_tags (self);
}

TlStringId
tl_call_binding_intern_text (TlCallBinding *binding, const TlEvent *event, const TlField *field)
{
  gsize length = 0;
  const char *text = field ? tl_event_get_text (event, field, &length) : NULL;

  return length > 0 ? tl_string_table_intern (binding->tracker->strings, text, length) : 0;
}

G_GNUC_NO_INLINE static TlFunctionId
add_function (TlCallBinding *binding, const TlStack *stack, const TlEvent *event,
              TlFunctionKind kind)
{
  gint64 recorded_kind = tl_event_get_int_or (event, binding->kind, kind);
  TlFunction function = {
    .address = tl_event_get_int_or (event, binding->address, 0),
    .seen = event->time,
    .name = tl_call_binding_intern_text (binding, event, binding->name),
    .pid = tl_id_to_kernel (stack->process->key.pid),
    .pid_ns = stack->key.pid_ns,
    .host = binding->host,
    .kind = recorded_kind == TL_FUNCTION_LIBRARY ? TL_FUNCTION_LIBRARY : kind,
  };

  if (function.name == 0 && binding->address == NULL)
    function.name = tl_string_table_intern (binding->tracker->strings, "(unnamed)", -1);
  return tl_tracker_intern_function (binding->tracker, &function);
}

static TlFunctionId
get_function (TlCallBinding *binding, const TlStack *stack, const TlEvent *event,
              TlFunctionKind kind)
{
  if (binding->address == NULL)
    return add_function (binding, stack, event, kind);

  TlRecordTable *known = &binding->tracker->by_address;
  guint64 address = tl_event_get_int (event, binding->address);
  guint32 space = kind == TL_FUNCTION_KERNEL ? KERNEL_SPACE : stack->process->space;
  TlFunctionId function = tl_pair_map_get (known, address, space);

  if (TL_UNLIKELY (function == TL_PAIR_MAP_MISSING))
    {
      function = add_function (binding, stack, event, kind);
      tl_tracker_add_address (binding->tracker, (TlFunctionAddress){ address, space, function });
    }
  return function;
}

static inline gint32
get_level (const TlCallBinding *binding, const TlEvent *event)
{
  if (binding->depth == NULL)
    return TL_LEVEL_NONE;
  return (guint64) tl_event_get_int (event, binding->depth) % TL_DEPTH_MODULUS;
}

static void
set_stream (TlCallBinding *binding, TlStack *stack, const TlTracefile *stream)
{
  TlTask *task = tl_tracker_get_task (binding->tracker, stack);

  stack->stream = stream;
  task->stream = stream->index;
  task->keeps_to_stream = !binding->is_lttng && stream->cpu == TL_CPU_NONE;
}

/* What must be settled before a task enters or leaves a function with @n_open calls open.
 * Returns: what gaps hide of it. */
static inline TlHidden
prepare (TlCallBinding *binding, TlStack *stack, const TlEvent *event, guint n_open)
{
  TlCallTracker *self = binding->tracker;
  TlTrackedProcess *process = stack->process;

  if (TL_UNLIKELY (!process->has_program))
    tl_tracker_start_program (self, process, tl_tracker_get_task (self, stack)->name, 0);
  if (stack->stream != event->batch->tracefile)
    set_stream (binding, stack, event->batch->tracefile);
  stack->has_levels = binding->depth != NULL;

  if (binding->is_lttng && tl_tracker_get_task (self, stack)->thread == TL_THREAD_NONE)
    {
      const TlThread *thread = tl_kernel_state_get_event_thread (self->state, event);

      if (thread != NULL)
        tl_tracker_link_thread (self, stack, thread, event->time);
    }

  if (TL_UNLIKELY (stack->confused_at == event->time))
    return TL_HIDES_CALLS;

  TlHidden hidden = tl_tracker_check_gaps (self, stack, event->time);

  if (TL_UNLIKELY (hidden == TL_HIDES_CALLS))
    process->parent = NULL;
  if (TL_UNLIKELY (process->parent != NULL))
    tl_stack_inherit (self, stack, n_open, event->time);
  return hidden;
}

static inline guint64
glance (const TlEvent *event, TlQuickField field)
{
  guint64 bits;

  memcpy (&bits, event->payload + field.offset, sizeof bits);
  return GUINT64_FROM_LE (bits) & field.mask;
}

/* Notes that the next event needs no preparing, if it is of the same task. */
static void
remember (TlCallBinding *binding, TlStack *stack, const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;

  if (!binding->is_quick || stack->is_in_container ||
      (binding->is_lttng && tl_tracker_get_task (self, stack)->thread == TL_THREAD_NONE &&
       self->has_kernel_trace))
    return;

  binding->latest = stack;
  binding->latest_pid = glance (event, binding->quick_pid);
  binding->latest_tid = glance (event, binding->quick_tid);
  for (gsize i = 0; i < TL_N_TAGS; i++)
    binding->latest_tags[i] = glance (event, binding->quick_tags[i]);
  binding->latest_epoch = self->epoch;
}

static inline gboolean
is_latest (const TlCallBinding *binding, const TlEvent *event)
{
  return binding->latest_epoch == binding->tracker->epoch &&
         binding->latest_tid == glance (event, binding->quick_tid) &&
         binding->latest_pid == glance (event, binding->quick_pid) &&
         (!binding->has_tags ||
          (binding->latest_tags[0] == glance (event, binding->quick_tags[0]) &&
           binding->latest_tags[1] == glance (event, binding->quick_tags[1])));
}

static inline gint32
glance_at_level (const TlCallBinding *binding, const TlEvent *event)
{
  return binding->depth ? (gint32) (glance (event, binding->quick_depth) % TL_DEPTH_MODULUS)
                        : TL_LEVEL_NONE;
}

G_GNUC_NO_INLINE static TlHookResult
enter_slowly (TlCallBinding *binding, const TlEvent *event)
{
  TlStack *stack = tl_call_binding_get_stack (binding, event);
  gint32 level = get_level (binding, event);
  TlHidden hidden = prepare (binding, stack, event, MAX (level, 0));

  if (hidden == TL_HIDES_NOTHING)
    remember (binding, stack, event);
  if (hidden != TL_HIDES_CALLS)
    tl_stack_enter (binding->tracker, stack, get_function (binding, stack, event, TL_FUNCTION_USER),
                    level, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

TlHookResult
tl_call_binding_on_entry (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;

  if (!is_latest (binding, event))
    return enter_slowly (binding, event);

  TlStack *stack = binding->latest;
  TlFunctionId function = tl_pair_map_get (
      &binding->tracker->by_address, glance (event, binding->quick_address), stack->process->space);

  if (TL_UNLIKELY (function == TL_PAIR_MAP_MISSING))
    return enter_slowly (binding, event);

  tl_stack_enter (binding->tracker, stack, function, glance_at_level (binding, event), event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

/* Whether the exit is plainly that of the innermost call. */
static inline gboolean
ends_innermost (TlCallBinding *binding, const TlStack *stack, const TlEvent *event, gint32 level)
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

G_GNUC_NO_INLINE static TlHookResult
leave_slowly (TlCallBinding *binding, const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;
  TlStack *stack = tl_call_binding_get_stack (binding, event);
  gint32 level = get_level (binding, event);

  if (prepare (binding, stack, event, level + 1) == TL_HIDES_NOTHING)
    remember (binding, stack, event);
  if (stack->depth == 0)
    return TL_HOOK_CONTINUE;

  if (TL_LIKELY (ends_innermost (binding, stack, event, level)))
    tl_stack_pop (self, stack, event->time, 0, event);
  else if (level == TL_LEVEL_NONE)
    tl_stack_leave (self, stack, get_function (binding, stack, event, TL_FUNCTION_USER), event);
  else
    tl_stack_leave_level (self, stack, get_function (binding, stack, event, TL_FUNCTION_USER),
                          level, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

TlHookResult
tl_call_binding_on_exit (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlStack *stack = binding->latest;

  if (!is_latest (binding, event) || stack->depth == 0 ||
      stack->frames[stack->depth - 1].address != glance (event, binding->quick_address) ||
      stack->frames[stack->depth - 1].level != glance_at_level (binding, event))
    return leave_slowly (binding, event);

  stack->last = event->time;
  tl_stack_pop (binding->tracker, stack, event->time, 0, event);
  return TL_HOOK_CONTINUE;
}

TlHookResult
tl_call_binding_on_kernel_entry (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlStack *stack = tl_call_binding_get_stack (binding, event);

  if (tl_call_binding_follows_kernel (binding, stack, event) && stack->depth > 0)
    tl_stack_enter (binding->tracker, stack,
                    get_function (binding, stack, event, TL_FUNCTION_KERNEL), TL_LEVEL_NONE, event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}

TlHookResult
tl_call_binding_on_kernel_exit (const TlEvent *event, gpointer data)
{
  TlCallBinding *binding = data;
  TlStack *stack = tl_call_binding_get_stack (binding, event);

  if (tl_call_binding_follows_kernel (binding, stack, event) && stack->depth > 0)
    tl_stack_leave (binding->tracker, stack,
                    get_function (binding, stack, event, TL_FUNCTION_KERNEL), event);
  stack->last = event->time;
  return TL_HOOK_CONTINUE;
}
