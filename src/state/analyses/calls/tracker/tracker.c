#include "state/analyses/calls/tracker/tracker-private.h"

#include "core/trace/excerpt.h"
#include "state/rules/dialect.h"

static const struct
{
  const char *name;
  TlFunctionRole role;
} roles[] = {
  { "fork", TL_ROLE_FORK },        { "vfork", TL_ROLE_FORK },         { "_Fork", TL_ROLE_FORK },
  { "daemon", TL_ROLE_FORK },      { "setjmp", TL_ROLE_SETJMP },      { "_setjmp", TL_ROLE_SETJMP },
  { "sigsetjmp", TL_ROLE_SETJMP }, { "__sigsetjmp", TL_ROLE_SETJMP },
};

static guint
hash_key (gconstpointer data)
{
  const TlTaskKey *key = data;
  const guint prime = 8191;

  guint hash = ((guint) key->scope + (guint) key->pid_ns) * prime + (guint) key->pid;

  return (hash * prime + (guint) key->track) * prime + (guint) (key->tid ^ key->tid >> 32);
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (TlTaskKey)) == 0;
}

static void
free_stack (gpointer data)
{
  TlStack *stack = data;

  g_free (stack->frames);
  g_free (stack);
}

static void
free_process (gpointer data)
{
  TlTrackedProcess *process = data;

  g_ptr_array_unref (process->stacks);
  g_ptr_array_unref (process->forks);
  g_free (process);
}

static gboolean
has_kernel_trace (TlTraceset *traceset)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    if (tl_trace_is_from_kernel (tl_traceset_get_trace (traceset, i)))
      return TRUE;
  return FALSE;
}

static TlTime
find_end_of_trace (TlTrace *trace)
{
  const TlExcerpt *excerpt = tl_trace_get_excerpt (trace);
  TlRange bounds = TL_RANGE_NONE;

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    bounds = tl_range_union (bounds, tl_tracefile_get_bounds (tl_trace_get_tracefile (trace, i)));

  /* An excerpt's packets stop just short of its end. */
  if (excerpt != NULL &&
      (excerpt->goes_on || (excerpt->is_cut && bounds.end == excerpt->extent.end)))
    return excerpt->extent.end;
  return tl_range_is_empty (bounds) ? TL_TIME_MAX : bounds.end - 1;
}

TlCallTracker *
tl_call_tracker_new (TlTracesetContext *context, TlKernelState *state, TlCallCatalog *catalog,
                     const TlCallObserver *observer, gpointer data)
{
  TlCallTracker *self = g_new0 (TlCallTracker, 1);
  TlTraceset *traceset = tl_traceset_context_get_traceset (context);

  self->traceset = traceset;
  self->state = state;
  self->strings = tl_kernel_state_get_strings (state);
  self->catalog = catalog;
  self->observer = *observer;
  self->data = data;
  self->epoch = 1;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (TlOpenGap));
  self->gaps_end = TL_TIME_MIN;
  self->has_kernel_trace = has_kernel_trace (traceset);
  self->n_ended_traces = tl_traceset_is_live (traceset) ? 0 : tl_traceset_get_n_traces (traceset);
  self->trace_ends = g_new (TlTime, self->n_ended_traces);
  for (guint i = 0; i < self->n_ended_traces; i++)
    self->trace_ends[i] = find_end_of_trace (tl_traceset_get_trace (traceset, i));
  self->stacks = g_ptr_array_new_with_free_func (free_stack);
  self->thread_stacks = g_ptr_array_new ();
  self->living = g_hash_table_new (hash_key, keys_equal);
  self->processes = g_hash_table_new (hash_key, keys_equal);
  self->all_processes = g_ptr_array_new_with_free_func (free_process);
  tl_pair_map_init (&self->by_address);
  tl_pair_map_init (&self->by_name);
  self->awaited_excerpts = g_ptr_array_new ();

  tl_tracker_watch_excerpts (self, context);
  tl_traceset_context_add_class_hook (context, tl_tracker_bind_class, self, NULL);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_AFTER_STATE, tl_tracker_on_loss, self,
                                     NULL);
  return self;
}

void
tl_call_tracker_free (TlCallTracker *self)
{
  g_ptr_array_unref (self->stacks);
  g_ptr_array_unref (self->thread_stacks);
  g_hash_table_unref (self->living);
  g_hash_table_unref (self->processes);
  g_ptr_array_unref (self->all_processes);
  tl_record_table_clear (&self->by_address);
  tl_record_table_clear (&self->by_name);
  g_array_unref (self->gaps);
  g_ptr_array_unref (self->awaited_excerpts);
  g_free (self->trace_ends);
  g_free (self);
}

TlTrackedProcess *
tl_tracker_add_process (TlCallTracker *self, const TlTaskKey *key)
{
  TlTrackedProcess *process = g_new0 (TlTrackedProcess, 1);

  process->key = *key;
  process->id = self->all_processes->len;
  process->space = self->n_spaces++;
  process->stacks = g_ptr_array_new ();
  process->forks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_ptr_array_add (self->all_processes, process);
  return process;
}

TlTrackedProcess *
tl_tracker_ensure_process (TlCallTracker *self, const TlTaskKey *key)
{
  TlTrackedProcess *process = g_hash_table_lookup (self->processes, key);

  if (process == NULL)
    {
      process = tl_tracker_add_process (self, key);
      g_hash_table_insert (self->processes, &process->key, process);
    }
  return process;
}

TlTrackedProcess *
tl_tracker_add_namesake_process (TlCallTracker *self, TlTrackedProcess *first)
{
  TlTrackedProcess *process = tl_tracker_add_process (self, &first->key);

  process->namesake = first->namesake;
  first->namesake = process;
  return process;
}

void
tl_tracker_start_program (TlCallTracker *self, TlTrackedProcess *process, TlStringId name,
                          TlStringId session)
{
  TlProgram program = { name, session, process->key.pid };

  process->program = self->catalog->programs->len;
  process->has_program = TRUE;
  process->space = self->n_spaces++;
  process->parent = NULL;
  g_array_append_val (self->catalog->programs, program);

  for (guint i = 0; i < process->stacks->len; i++)
    tl_tracker_get_task (self, g_ptr_array_index (process->stacks, i))->program = process->program;
}

TlStack *
tl_tracker_add_stack (TlCallTracker *self, const TlTaskKey *key, TlTrackedProcess *process,
                      TlTrace *trace)
{
  TlStack *stack = g_new0 (TlStack, 1);

  stack->key = *key;
  stack->id = self->stacks->len;
  stack->process = process;
  stack->trace = trace;
  stack->confused_at = TL_TIME_NONE;
  stack->namesake = g_hash_table_lookup (self->living, key);
  while (stack->namesake != NULL && stack->namesake->has_ended)
    stack->namesake = stack->namesake->namesake;
  g_ptr_array_add (self->stacks, stack);
  g_ptr_array_add (process->stacks, stack);
  g_hash_table_insert (self->living, &stack->key, stack);
  g_array_set_size (self->catalog->tasks, self->stacks->len);

  TlTask *task = tl_tracker_get_task (self, stack);

  task->id = stack->id;
  task->tid = key->tid;
  task->pid = process->key.pid;
  task->process = process->id;
  task->pid_ns = key->pid_ns;
  task->track = key->track;
  task->program = process->program;
  task->trace = tl_trace_get_index (trace);
  task->has_cpu_time = tl_trace_find_event_class (trace, TL_EVENT_SWITCH_OUT, NULL) != NULL;
  return stack;
}

TlFunctionId
tl_tracker_intern_function (TlCallTracker *self, const TlFunction *function)
{
  TlFunctionId id = function->name == 0
                        ? TL_PAIR_MAP_MISSING
                        : tl_pair_map_get (&self->by_name, function->address, function->name);

  if (id != TL_PAIR_MAP_MISSING)
    return id;

  id = self->catalog->functions->len;
  g_array_append_vals (self->catalog->functions, function, 1);
  if (function->name == 0)
    return id;

  const char *name = tl_string_table_get (self->strings, function->name);

  tl_pair_map_insert (&self->by_name, function->address, function->name, id);
  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_str_equal (name, roles[i].name))
      tl_call_catalog_get_function (self->catalog, id)->role = roles[i].role;
  return id;
}

void
tl_tracker_add_address (TlCallTracker *self, TlFunctionAddress address)
{
  g_array_append_val (self->catalog->addresses, address);
  tl_pair_map_insert (&self->by_address, address.address, address.space, address.function);
}

TlStack *
tl_tracker_find_thread_stack (TlCallTracker *self, const TlThread *thread)
{
  TlThreadId id = thread->identity.id;

  return id < self->thread_stacks->len ? g_ptr_array_index (self->thread_stacks, id) : NULL;
}

static void
on_thread_described (gpointer data, const TlThread *thread, TlTime now)
{
  TlCallTracker *self = data;
  TlStack *stack = tl_tracker_find_thread_stack (self, thread);

  if (stack != NULL && thread->identity.name[0] != '\0')
    tl_tracker_get_task (self, stack)->name =
        tl_string_table_intern (self->strings, thread->identity.name, -1);
}

static void
on_thread_changed (gpointer data, const TlThread *thread, TlTime now)
{
  TlCallTracker *self = data;
  TlStack *stack = tl_tracker_find_thread_stack (self, thread);

  if (stack == NULL || stack->has_ended)
    return;

  const TlExcerpt *excerpt =
      thread->status == TL_THREAD_UNKNOWN ? tl_trace_get_excerpt (stack->trace) : NULL;

  switch (thread->status)
    {
    case TL_THREAD_ABSENT:
      tl_stack_finish (self, stack, now, TL_CALL_UNFINISHED);
      stack->has_ended = TRUE;
      self->epoch++;
      return;
    case TL_THREAD_UNKNOWN:
      /* The end of an excerpt ends the calls too, so it hides nothing of them. */
      if (excerpt != NULL && now == excerpt->extent.end)
        return;
      tl_stack_set_doing (stack, TL_DOING_UNKNOWN, now);
      break;
    case TL_THREAD_SYSCALL:
      tl_stack_set_doing (stack, TL_DOING_SYSCALL, now);
      break;
    case TL_THREAD_WAIT_CPU:
    case TL_THREAD_BLOCKED:
      tl_stack_set_doing (stack, TL_DOING_WAITING, now);
      break;
    default:
      tl_stack_set_doing (stack, TL_DOING_RUNNING, now);
    }
  tl_tracker_locate (self, stack, thread, now);
}

static void
on_cpu_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  if (cpu->current != NULL)
    on_thread_changed (data, cpu->current, now);
}

void
tl_tracker_watch_thread (TlCallTracker *self, TlStack *stack, TlThreadId thread)
{
  static const TlKernelObserver observer = {
    .thread_described = on_thread_described,
    .thread_changed = on_thread_changed,
    .cpu_changed = on_cpu_changed,
  };

  /* Not before, so that a kernel trace without calls pays nothing. */
  if (self->thread_stacks->len == 0)
    tl_kernel_state_add_observer (self->state, &observer, self);

  if (thread >= self->thread_stacks->len)
    g_ptr_array_set_size (self->thread_stacks, thread + 1);
  g_ptr_array_index (self->thread_stacks, thread) = stack;
}

void
tl_tracker_link_thread (TlCallTracker *self, TlStack *stack, const TlThread *thread, TlTime now)
{
  TlTask *task = tl_tracker_get_task (self, stack);

  if (tl_thread_is_idle (thread) || tl_tracker_find_thread_stack (self, thread) != NULL)
    return;

  tl_tracker_watch_thread (self, stack, thread->identity.id);
  task->thread = thread->identity.id;
  task->has_cpu_time = TRUE;
  stack->is_in_container = stack->key.pid_ns == 0 && stack->key.tid != thread->identity.tid;
  on_thread_described (self, thread, now);
  on_thread_changed (self, thread, now);
}

void
tl_call_tracker_set_observer (TlCallTracker *self, const TlCallObserver *observer)
{
  self->observer = *observer;
}

void
tl_call_tracker_clip (TlCallTracker *self, TlTime time)
{
  for (guint i = 0; i < self->stacks->len; i++)
    tl_stack_clip (g_ptr_array_index (self->stacks, i), time);
}

void
tl_call_tracker_cut (TlCallTracker *self, TlTime time)
{
  for (guint i = 0; i < self->stacks->len; i++)
    tl_stack_finish (self, g_ptr_array_index (self->stacks, i), time, TL_CALL_CUT);
}

void
tl_call_tracker_finish (TlCallTracker *self, TlTime end)
{
  tl_tracker_end_excerpts (self);
  for (guint i = 0; i < self->stacks->len; i++)
    end = MAX (end, ((TlStack *) g_ptr_array_index (self->stacks, i))->last);

  for (guint i = 0; i < self->stacks->len; i++)
    {
      TlStack *stack = g_ptr_array_index (self->stacks, i);
      const TlExcerpt *excerpt = tl_trace_get_excerpt (stack->trace);

      if (excerpt != NULL && excerpt->is_cut)
        tl_stack_finish (self, stack, excerpt->extent.end, TL_CALL_CUT);
      else
        tl_stack_finish (self, stack, stack->has_levels ? stack->last : end, TL_CALL_UNFINISHED);
    }
}

const TlCall *
tl_call_tracker_get_call (TlCallTracker *self, TlTaskId task, guint depth)
{
  const TlStack *stack = g_ptr_array_index (self->stacks, task);

  return depth < stack->depth ? &stack->frames[depth].call : NULL;
}

TlTime
tl_call_tracker_get_last_time (TlCallTracker *self, TlTaskId task)
{
  return ((const TlStack *) g_ptr_array_index (self->stacks, task))->last;
}
