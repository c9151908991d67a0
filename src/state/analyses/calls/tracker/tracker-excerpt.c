/* The tracker's state at the start of an excerpt. Unlike that in a checkpoint, it is a stored
 * format, and has only the tasks that matter in the excerpt. Records refer to each other by the
 * numbers that their processes, programs and tasks had in the original. */

#include "core/trace/excerpt.h"
#include "state/analyses/calls/tracker/tracker-private.h"

#define NONE (-1)

/* Writing */

static void
put_string (TlCallTracker *self, const char *key, TlStringId id, GString *out)
{
  tl_record_put_text (out, key, tl_string_table_get (self->strings, id));
}

static void
write_frame (TlCallTracker *self, const char *kind, const TlFrame *frame, GString *out)
{
  const TlFunction *function = tl_call_catalog_get_function (self->catalog, frame->call.function);

  tl_record_begin (out, kind);
  put_string (self, "name", function->name, out);
  tl_record_put_int (out, "address", function->address, 0);
  tl_record_put_int (out, "kind", function->kind, TL_FUNCTION_USER);
  tl_record_put_int (out, "level", frame->level, TL_LEVEL_NONE);
  tl_record_put_flag (out, "is_inherited", frame->call.flags & TL_CALL_INHERITED);
}

static void
write_process (TlCallTracker *self, const TlTrackedProcess *process, GString *out)
{
  tl_record_begin (out, "process");
  tl_record_put_int (out, "process", process->id, NONE);
  tl_record_put_int (out, "pid", process->key.pid, TL_ID_NONE);
  tl_record_put_int (out, "pid_ns", process->key.pid_ns, 0);
  tl_record_put_flag (out, "is_lttng", process->key.scope < 0);
  tl_record_put_flag (out, "is_namesake",
                      g_hash_table_lookup (self->processes, &process->key) != process);
  tl_record_put_int (out, "parent", process->parent ? (gint64) process->parent->id : NONE, NONE);
  if (process->has_program)
    {
      const TlProgram *program = tl_call_catalog_get_program (self->catalog, process->program);

      tl_record_put_int (out, "program", process->program, NONE);
      put_string (self, "name", program->name, out);
      put_string (self, "session", program->session, out);
      tl_record_put_int (out, "program_pid", program->pid, TL_ID_NONE);
    }

  for (guint i = 0; i < process->forks->len; i++)
    {
      GArray *frames = process->forks->pdata[i];

      for (guint depth = 0; depth < frames->len; depth++)
        {
          write_frame (self, "forked_call", &g_array_index (frames, TlFrame, depth), out);
          tl_record_put_int (out, "process", process->id, NONE);
          tl_record_put_flag (out, "is_outermost", depth == 0);
        }
    }
}

static gint32
find_kernel_tid (TlCallTracker *self, const TlStack *stack, const TlCatalog *threads)
{
  const TlThreadInfo *thread =
      tl_catalog_get_thread (threads, tl_tracker_get_task (self, stack)->thread);

  return thread ? thread->identity.tid : TL_TID_NONE;
}

static void
write_stack (TlCallTracker *self, const TlStack *stack, const TlCatalog *threads, GString *out)
{
  const TlTask *task = tl_tracker_get_task (self, stack);

  tl_record_begin (out, "task");
  tl_record_put_int (out, "task", stack->id, NONE);
  tl_record_put_int (out, "process", stack->process->id, NONE);
  tl_record_put_int (out, "tid", stack->key.tid, TL_ID_NONE);
  tl_record_put_int (out, "pid", stack->key.pid, TL_ID_NONE);
  tl_record_put_int (out, "track", stack->key.track, 0);
  tl_record_put_int (out, "kernel_tid", find_kernel_tid (self, stack, threads), TL_TID_NONE);
  put_string (self, "name", task->name, out);
  put_string (self, "procname", stack->procname, out);
  tl_record_put_text (out, "stream", stack->stream ? stack->stream->name : NULL);
  tl_record_put_int (out, "doing", stack->doing, TL_DOING_RUNNING);
  tl_record_put_flag (out, "has_levels", stack->has_levels);
  tl_record_put_flag (out, "lacks_callers", stack->lacks_callers);
  tl_record_put_flag (out, "is_self_unknown", stack->doubts & TL_CALL_SELF_UNKNOWN);

  for (guint depth = 0; depth < stack->depth; depth++)
    {
      write_frame (self, "call", &stack->frames[depth], out);
      tl_record_put_int (out, "task", stack->id, NONE);
    }
}

guint
tl_call_tracker_write_start (TlCallTracker *self, TlCallTracker *at_end, TlTrace *trace,
                             const TlCatalog *threads, GHashTable *wanted, GString *out)
{
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  guint n_calls = 0;

  for (guint i = 0; i < self->stacks->len; i++)
    {
      const TlStack *stack = self->stacks->pdata[i], *later = at_end->stacks->pdata[i];
      gboolean matters = stack->depth > 0 || later->last != stack->last ||
                         later->process->stacks->len != stack->process->stacks->len ||
                         g_hash_table_contains (wanted, GUINT_TO_POINTER (stack->process->id));

      if (stack->trace != trace || stack->has_ended || !matters)
        continue;

      if (g_hash_table_add (processes, stack->process))
        write_process (self, stack->process, out);
      write_stack (self, stack, threads, out);
      n_calls += stack->depth;
    }
  return n_calls;
}

void
tl_call_tracker_write_hindsight (TlCallTracker *self, TlTrace *trace, TlTime begin,
                                 const TlCallCatalog *whole, GString *out)
{
  for (guint i = 0; i < self->stacks->len; i++)
    {
      const TlStack *stack = self->stacks->pdata[i];
      TlStringId name = tl_call_catalog_get_task (whole, i)->name;

      if (stack->trace != trace || (stack->depth == 0 && stack->last < begin) ||
          tl_stack_is_of_lttng (stack) || name == tl_tracker_get_task (self, stack)->name)
        continue;

      tl_record_begin (out, "later_name");
      tl_record_put_int (out, "tid", stack->key.tid, TL_ID_NONE);
      tl_record_put_int (out, "pid", stack->key.pid, TL_ID_NONE);
      tl_record_put_int (out, "track", stack->key.track, 0);
      put_string (self, "name", name, out);
    }
}

/* Reading */

typedef struct
{
  TlCallTracker *tracker;
  TlTrace *trace;
  guint host;
  TlTime now;
  GHashTable *processes, *programs, *stacks; /* By their numbers in the records. */
} Reader;

static gpointer
get_number (const TlExcerptRecord *record, const char *key)
{
  return GINT_TO_POINTER (tl_record_get_index (record, key, G_MAXINT, NONE));
}

static void
read_program (const Reader *self, const TlExcerptRecord *record, TlTrackedProcess *process)
{
  const TlTrackedProcess *first =
      g_hash_table_lookup (self->programs, get_number (record, "program"));

  if (first != NULL)
    {
      process->program = first->program;
      process->has_program = TRUE;
      return;
    }

  tl_tracker_start_program (self->tracker, process,
                            tl_record_intern (record, "name", self->tracker->strings),
                            tl_record_intern (record, "session", self->tracker->strings));
  tl_call_catalog_get_program (self->tracker->catalog, process->program)->pid =
      tl_record_get_int (record, "program_pid", TL_ID_NONE);
  g_hash_table_insert (self->programs, get_number (record, "program"), process);
}

static void
read_process (const Reader *self, const TlExcerptRecord *record)
{
  TlTaskKey key = {
    .scope = tl_record_get_flag (record, "is_lttng") ? -1 - (gint64) self->host
                                                     : tl_trace_get_index (self->trace),
    .pid_ns = tl_record_get_int (record, "pid_ns", 0),
    .pid = tl_record_get_int (record, "pid", TL_ID_NONE),
  };
  TlTrackedProcess *process = tl_tracker_ensure_process (self->tracker, &key);

  if (tl_record_get_flag (record, "is_namesake"))
    process = tl_tracker_add_namesake_process (self->tracker, process);
  if (!process->has_program && GPOINTER_TO_INT (get_number (record, "program")) != NONE)
    read_program (self, record, process);
  g_hash_table_insert (self->processes, get_number (record, "process"), process);
}

static void
read_stream (const Reader *self, const TlExcerptRecord *record, TlStack *stack)
{
  const char *name = tl_record_get_text (record, "stream");
  TlTask *task = tl_tracker_get_task (self->tracker, stack);

  for (guint i = 0; *name != '\0' && i < tl_trace_get_n_tracefiles (self->trace); i++)
    {
      const TlTracefile *stream = tl_trace_get_tracefile (self->trace, i);

      if (g_str_equal (stream->name, name))
        {
          stack->stream = stream;
          task->stream = stream->index;
          task->keeps_to_stream = !tl_stack_is_of_lttng (stack) && stream->cpu == TL_CPU_NONE;
          return;
        }
    }
}

static void
read_stack (const Reader *self, const TlExcerptRecord *record, TlTrackedProcess *process)
{
  TlCallTracker *tracker = self->tracker;
  TlTaskKey key = { process->key.scope, process->key.pid_ns,
                    tl_record_get_int (record, "pid", TL_ID_NONE),
                    tl_record_get_int (record, "tid", TL_ID_NONE),
                    tl_record_get_int (record, "track", 0) };
  TlStack *stack = tl_tracker_add_stack (tracker, &key, process, self->trace);
  const TlThread *thread = tl_kernel_state_find_thread (
      tracker->state, self->host, tl_record_get_index (record, "kernel_tid", G_MAXINT32, NONE));

  stack->last = stack->doing_since = self->now;
  stack->procname = tl_record_intern (record, "procname", self->tracker->strings);
  stack->has_levels = tl_record_get_flag (record, "has_levels");
  stack->lacks_callers = tl_record_get_flag (record, "lacks_callers");
  tl_tracker_get_task (tracker, stack)->was_hidden = stack->lacks_callers;
  tl_tracker_get_task (tracker, stack)->name =
      tl_record_intern (record, "name", self->tracker->strings);
  read_stream (self, record, stack);

  tl_stack_set_doing (stack, tl_record_get_index (record, "doing", TL_N_DOINGS, TL_DOING_RUNNING),
                      self->now);
  if (tl_record_get_flag (record, "is_self_unknown"))
    tl_stack_add_doubt (stack, TL_CALL_SELF_UNKNOWN, self->now);
  if (thread != NULL)
    tl_tracker_link_thread (tracker, stack, thread, self->now);
  g_hash_table_insert (self->stacks, get_number (record, "task"), stack);
}

/* Only its function and level are set. */
static TlFrame
read_frame (const Reader *self, const TlExcerptRecord *record, const TlTrackedProcess *process)
{
  TlFunction function = {
    .address = tl_record_get_int (record, "address", 0),
    .seen = self->now,
    .name = tl_record_intern (record, "name", self->tracker->strings),
    .pid = tl_id_to_kernel (process->key.pid),
    .pid_ns = process->key.pid_ns,
    .host = self->host,
    .kind =
        MAX (tl_record_get_index (record, "kind", TL_FUNCTION_SCHEDULE + 1, 0), TL_FUNCTION_USER),
  };
  TlFunctionId id = function.name == 0 ? tl_pair_map_get (&self->tracker->by_address,
                                                          function.address, process->space)
                                       : TL_PAIR_MAP_MISSING;

  if (id == TL_PAIR_MAP_MISSING)
    {
      id = tl_tracker_intern_function (self->tracker, &function);
      if (function.name == 0)
        tl_tracker_add_address (self->tracker,
                                (TlFunctionAddress){ function.address, process->space, id });
    }
  return (TlFrame){ .call.function = id,
                    .level = tl_record_get_index (record, "level", G_MAXINT32 / 2, TL_LEVEL_NONE) };
}

static void
read_call (const Reader *self, const TlExcerptRecord *record, TlStack *stack)
{
  TlFrame frame = read_frame (self, record, stack->process);
  TlCallFlags flags = tl_record_get_flag (record, "is_inherited") ? TL_CALL_INHERITED : 0;

  tl_stack_reopen (self->tracker, stack, &frame, self->now, flags | TL_CALL_CLIPPED);
}

static void
read_forked_call (const Reader *self, const TlExcerptRecord *record, TlTrackedProcess *process)
{
  TlFrame frame = read_frame (self, record, process);

  if (process->forks->len == 0 || tl_record_get_flag (record, "is_outermost"))
    g_ptr_array_add (process->forks, g_array_new (FALSE, FALSE, sizeof (TlFrame)));
  g_array_append_val (process->forks->pdata[process->forks->len - 1], frame);
}

static void
read_excerpt (TlCallTracker *tracker, TlTrace *trace, TlTime now)
{
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) programs = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) stacks = g_hash_table_new (NULL, NULL);
  Reader self = { tracker, trace,     tl_kernel_state_get_trace_host (tracker->state, trace),
                  now,     processes, programs,
                  stacks };
  TlTrackedProcess *process;
  TlStack *stack;

  TL_FOREACH_RECORD (record, trace, "process")
    read_process (&self, *record);
  TL_FOREACH_RECORD (record, trace, "process")
    if ((process = g_hash_table_lookup (processes, get_number (*record, "process"))) != NULL &&
        GPOINTER_TO_INT (get_number (*record, "parent")) != NONE)
      process->parent = g_hash_table_lookup (processes, get_number (*record, "parent"));
  TL_FOREACH_RECORD (record, trace, "forked_call")
    if ((process = g_hash_table_lookup (processes, get_number (*record, "process"))) != NULL)
      read_forked_call (&self, *record, process);
  TL_FOREACH_RECORD (record, trace, "task")
    if ((process = g_hash_table_lookup (processes, get_number (*record, "process"))) != NULL)
      read_stack (&self, *record, process);
  TL_FOREACH_RECORD (record, trace, "call")
    if ((stack = g_hash_table_lookup (stacks, get_number (*record, "task"))) != NULL &&
        stack->process->has_program)
      read_call (&self, *record, stack);
}

/* When */

static void
begin_excerpts (TlCallTracker *self, TlTime time)
{
  for (guint i = 0; i < self->awaited_excerpts->len;)
    {
      TlTrace *trace = self->awaited_excerpts->pdata[i];
      TlTime begin = tl_trace_get_excerpt (trace)->extent.begin;

      if (time < begin)
        i++;
      else
        read_excerpt (self, g_ptr_array_remove_index (self->awaited_excerpts, i), begin);
    }
}

static TlHookResult
on_event (const TlEvent *event, gpointer self)
{
  begin_excerpts (self, event->time);
  return TL_HOOK_CONTINUE;
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer self)
{
  begin_excerpts (self, loss->range.begin);
}

void
tl_tracker_watch_excerpts (TlCallTracker *self, TlTracesetContext *context)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (self->traceset); i++)
    if (*tl_trace_list_records (tl_traceset_get_trace (self->traceset, i), "task") != NULL)
      g_ptr_array_add (self->awaited_excerpts, tl_traceset_get_trace (self->traceset, i));

  /* Other traces can have events before an excerpt. */
  if (self->awaited_excerpts->len > 0 && !tl_traceset_is_one_excerpt (self->traceset))
    {
      tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_AFTER_STATE, on_event, self,
                                          NULL);
      tl_traceset_context_add_loss_hook (context, TL_PRIORITY_AFTER_STATE, on_loss, self, NULL);
    }
}

void
tl_call_tracker_begin (TlCallTracker *self, gboolean is_observed)
{
  TlCallObserver observer = self->observer;

  if (!is_observed)
    self->observer = (TlCallObserver){ NULL };
  if (tl_traceset_is_one_excerpt (self->traceset))
    begin_excerpts (self, TL_TIME_MAX);
  self->observer = observer;
}

void
tl_tracker_end_excerpts (TlCallTracker *self)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (self->traceset); i++)
    TL_FOREACH_RECORD (record, tl_traceset_get_trace (self->traceset, i), "later_name")
      {
        TlTaskKey key = { .scope = i,
                          .pid = tl_record_get_int (*record, "pid", TL_ID_NONE),
                          .tid = tl_record_get_int (*record, "tid", TL_ID_NONE),
                          .track = tl_record_get_int (*record, "track", 0) };
        const TlStack *stack = g_hash_table_lookup (self->living, &key);

        if (stack != NULL)
          tl_tracker_get_task (self, stack)->name =
              tl_record_intern (*record, "name", self->strings);
      }
}
