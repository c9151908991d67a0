/* Which task and process an event belongs to.
 *
 * The numbers in an LTTng-UST event are those of its PID namespace, so threads of two containers
 * can share them. The pid_ns context tells them apart; without it, the kernel trace or their names
 * do. Tasks with the same numbers are namesakes. */

#include "state/analyses/calls/tracker/binding.h"

static gint64
get_scope (const TlCallBinding *binding)
{
  return binding->is_lttng ? -1 - (gint64) binding->host : tl_trace_get_index (binding->trace);
}

TlTrackedProcess *
tl_call_binding_get_process (TlCallBinding *binding, const TlEvent *event)
{
  TlTaskKey key = {
    .scope = get_scope (binding),
    .pid_ns = tl_event_origin_get_pid_ns (&binding->origin, event),
    .pid = tl_event_origin_get_pid (&binding->origin, binding->tracker->state, event),
  };

  return tl_tracker_ensure_process (binding->tracker, &key);
}

/* The name that tells namesakes apart, or 0. LTTng-UST reads a thread's name only once. */
static TlStringId
intern_procname (TlCallBinding *binding, const TlEvent *event)
{
  return tl_call_binding_goes_by_name (binding)
             ? tl_call_binding_intern_text (binding, event, binding->procname)
             : 0;
}

static gboolean
has_procname (const TlCallBinding *binding, const TlStack *stack, const TlEvent *event)
{
  if (stack->procname == 0 || !tl_call_binding_goes_by_name (binding))
    return TRUE;

  gsize length;
  const char *text = tl_event_get_text (event, binding->procname, &length);
  const char *known = tl_string_table_get (binding->tracker->strings, stack->procname);

  return strlen (known) == length && memcmp (known, text, length) == 0;
}

/* A reader's task is the kernel's thread of the same TID, unless their processes differ. */
static void
link_by_tid (TlCallBinding *binding, TlStack *stack, TlTime now)
{
  const TlThread *thread = tl_kernel_state_find_thread (binding->tracker->state, binding->host,
                                                        tl_id_to_kernel (stack->key.tid));

  if (thread != NULL && (thread->identity.pid == TL_TID_NONE || stack->key.pid == TL_ID_NONE ||
                         thread->identity.pid == stack->key.pid))
    tl_tracker_link_thread (binding->tracker, stack, thread, now);
}

G_GNUC_NO_INLINE static TlStack *
add_stack (TlCallBinding *binding, const TlTaskKey *key, const TlEvent *event,
           gboolean has_namesake)
{
  TlCallTracker *self = binding->tracker;
  TlTrackedProcess *process = tl_call_binding_get_process (binding, event);

  if (has_namesake)
    process = tl_tracker_add_namesake_process (self, process);

  TlStack *stack = tl_tracker_add_stack (self, key, process, binding->trace);

  stack->last = stack->doing_since = event->time;
  if (binding->is_lttng && self->has_kernel_trace)
    tl_stack_set_doing (stack, TL_DOING_UNKNOWN, event->time);
  stack->procname = intern_procname (binding, event);
  tl_tracker_get_task (self, stack)->name =
      tl_call_binding_intern_text (binding, event, binding->procname);

  if (key->tid == TL_ID_NONE && !tl_kernel_state_get_event_cpu (self->state, event))
    tl_trace_warn (binding->trace, NULL, TL_OFFSET_NONE,
                   "Its calls do not say which thread made them, so those of different threads are "
                   "mixed. Record with “lttng add-context -u -t vpid -t vtid”.");

  if (!binding->is_lttng && key->track == 0 && tl_id_to_kernel (key->tid) >= 0)
    link_by_tid (binding, stack, event->time);
  return stack;
}

/* Whether the kernel trace shows that @running, which is nullable, is not the thread of @stack.
 * Two tracers' clocks can differ enough to misplace an event next to a switch, so its word counts
 * only where the event's own numbers leave a doubt. */
static gboolean
is_another_thread (TlCallTracker *self, const TlStack *stack, const TlThread *running)
{
  if (running == NULL || !stack->is_in_container)
    return FALSE;

  const TlStack *other = tl_tracker_find_thread_stack (self, running);

  return other != stack && (other == NULL || other->key.tid == stack->key.tid);
}

/* A thread goes on in another trace after exec() if each process has its own buffers, and from one
 * recording to the next. Returns: whether @stack has moved to the event's trace. */
static gboolean
move_to_trace (TlCallBinding *binding, TlStack *stack, const TlEvent *event)
{
  if (stack->depth > 0 &&
      tl_tracker_get_end_of_trace (binding->tracker, stack->trace) > event->time)
    return FALSE;

  tl_stack_finish (binding->tracker, stack, event->time, TL_CALL_UNFINISHED);
  stack->trace = binding->trace;
  binding->tracker->epoch++;
  return TRUE;
}

/* The event can be of either, as it can in a gap of the kernel trace. */
static void
confuse (TlCallTracker *self, TlStack *first, TlStack *second, TlTime now)
{
  if (!first->lacks_callers || !second->lacks_callers)
    tl_trace_warn (first->trace, NULL, TL_OFFSET_NONE,
                   "Some calls are not measured, since two threads have their TID and name. Record "
                   "with “lttng add-context -u -t pid_ns”.");
  tl_stack_interrupt (self, first, now);
  tl_stack_interrupt (self, second, now);
  second->confused_at = now;
}

static TlStack *
choose_namesake (TlCallBinding *binding, TlStack *newest, const TlTaskKey *key,
                 const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;
  const TlThread *running = tl_kernel_state_get_event_thread (self->state, event);

  if (running != NULL && tl_thread_is_idle (running))
    running = NULL;

  TlStack *linked = running ? tl_tracker_find_thread_stack (self, running) : NULL;
  TlStack *found = NULL;
  gboolean has_namesake = FALSE;

  for (TlStack *stack = newest; stack != NULL; stack = stack->namesake)
    {
      if (stack->has_ended || stack->trace != binding->trace)
        continue;
      if (stack == linked)
        {
          /* It has run another program. */
          if (!has_procname (binding, stack, event))
            stack->procname = intern_procname (binding, event);
          return stack;
        }

      has_namesake = TRUE;
      if (!has_procname (binding, stack, event) || is_another_thread (self, stack, running))
        continue;
      if (found != NULL)
        confuse (self, found, stack, event->time);
      found = stack;
    }

  if (found != NULL)
    return found;
  if (linked != NULL && !linked->has_ended && memcmp (&linked->key, key, sizeof *key) == 0 &&
      move_to_trace (binding, linked, event))
    return linked;
  return add_stack (binding, key, event, has_namesake);
}

TlStack *
tl_call_binding_get_stack (TlCallBinding *binding, const TlEvent *event)
{
  TlCallTracker *self = binding->tracker;
  TlTaskKey key = {
    .scope = get_scope (binding),
    .pid_ns = tl_event_origin_get_pid_ns (&binding->origin, event),
    /* Not the kernel trace's PID, which it may only learn later. */
    .pid = tl_event_get_int_or (event, binding->origin.pid, TL_ID_NONE),
    .tid = tl_event_origin_get_tid (&binding->origin, self->state, event),
    .track = tl_event_get_int_or (event, binding->track, 0),
  };
  TlStack *stack = g_hash_table_lookup (self->living, &key);

  if (binding->is_lttng)
    return choose_namesake (binding, stack, &key, event);
  return stack != NULL && !stack->has_ended ? stack : add_stack (binding, &key, event, FALSE);
}
