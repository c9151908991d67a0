/* Sets the kernel state from an excerpt's records: all of it at the start, and what hindsight adds
 * at the end. The records come from a file, so no value is trusted to be possible. */
#include "state/kernel/excerpt.h"
#include "state/kernel/machine.h"

typedef struct
{
  TlKernelState *state;
  TlHost *host;
  TlTrace *trace;
} Reader;

/* Values */

static TlThreadStatus
get_status (const TlExcerptRecord *record)
{
  const char *word = tl_record_get_text (record, "status");

  /* A running thread gets its status from its CPU. */
  if (g_str_equal (word, tl_thread_status_to_string (TL_THREAD_WAIT_CPU)))
    return TL_THREAD_WAIT_CPU;
  return g_str_equal (word, tl_thread_status_to_string (TL_THREAD_BLOCKED)) ? TL_THREAD_BLOCKED
                                                                            : TL_THREAD_UNKNOWN;
}

static TlMode
get_mode (const TlExcerptRecord *record)
{
  TlMode mode = TL_MODE_SYSCALL;

  while (mode != TL_MODE_UNKNOWN &&
         !g_str_equal (tl_record_get_text (record, "mode"), tl_mode_to_string (mode)))
    mode--;
  return mode;
}

static TlWakeCause
get_cause (const TlExcerptRecord *record, const char *key)
{
  TlWakeCause cause = TL_WAKE_INTERRUPT;

  while (cause != TL_WAKE_UNKNOWN &&
         !g_str_equal (tl_record_get_text (record, key), tl_wake_cause_to_string (cause)))
    cause--;
  return cause;
}

static gint32
get_tid (const TlExcerptRecord *record, const char *key)
{
  return tl_record_get_index (record, key, TL_TID_LIMIT, TL_TID_NONE);
}

static gint32
get_cpu_number (const TlExcerptRecord *record, const char *key)
{
  return tl_record_get_index (record, key, TL_CPU_LIMIT, TL_CPU_NONE);
}

static TlTime
get_duration (const TlExcerptRecord *record, const char *key)
{
  return tl_record_get_index (record, key, TL_TIME_MAX / 2, 0);
}

/* A time that has passed, by a duration that cannot overflow; or else TL_TIME_NONE. */
static TlTime
get_past (const Reader *self, const TlExcerptRecord *record, const char *key)
{
  TlTime time = tl_record_get_time (record, key, TL_TIME_NONE);
  TlTime now = self->state->now;

  return time <= now && time > tl_time_shift (now, -(TL_TIME_MAX / 2)) ? time : TL_TIME_NONE;
}

/* These two return NULL for none. TID 0 is the idle thread of the record's CPU. */

static TlCpu *
find_cpu (const Reader *self, const TlExcerptRecord *record)
{
  return tl_host_find_cpu (self->host, get_cpu_number (record, "cpu"));
}

static TlThread *
find_thread (const Reader *self, const TlExcerptRecord *record, const char *key)
{
  const TlCpu *cpu = find_cpu (self, record);
  gint32 tid = get_tid (record, key);

  return tid == 0 && cpu != NULL ? cpu->idle : tl_host_find_thread (self->host, tid);
}

static TlThreadId
find_thread_id (const Reader *self, const TlExcerptRecord *record, const char *key)
{
  const TlThread *thread = find_thread (self, record, key);

  return thread ? thread->identity.id : TL_THREAD_NONE;
}

/* The start */

static void
read_identity (const Reader *self, const TlExcerptRecord *record, TlThread *thread)
{
  TlThreadIdentity *identity = &thread->identity;
  const char *name = tl_record_get_text (record, "name");

  tl_thread_set_name (thread, name, strlen (name));
  identity->pid = get_tid (record, "pid");
  identity->ptid = get_tid (record, "ptid");
  identity->is_kernel_thread = tl_record_get_flag (record, "is_kernel_thread");
  if (tl_record_get_flag (record, "parent_lives") && identity->ptid != identity->tid)
    identity->parent = find_thread_id (self, record, "ptid");
}

static void
read_thread (const Reader *self, const TlExcerptRecord *record, TlThread *thread)
{
  const TlCpu *cpu = find_cpu (self, record);

  read_identity (self, record, thread);
  thread->identity.birth = get_past (self, record, "birth");
  thread->priority = tl_record_get_int (record, "priority", TL_PRIORITY_UNKNOWN);
  thread->status = get_status (record);
  thread->cpu = cpu ? cpu->id : TL_CPU_ID_NONE;

  thread->mode = get_mode (record);
  thread->syscall = tl_record_intern (record, "syscall", self->state->strings);
  thread->syscall_since = get_past (self, record, "syscall_since");
  thread->syscall_cpu_ns = -get_duration (record, "syscall_cpu_ns");
  thread->syscall_events = tl_record_get_int (record, "syscall_events", 0);
  thread->width = tl_record_get_index (record, "width", TL_WIDTH_64 + 1, TL_WIDTH_UNKNOWN);

  thread->woken_at = get_past (self, record, "woken_at");
  thread->waker = TL_WAKER (get_cause (record, "cause"), find_thread_id (self, record, "waker"));
  thread->pending_waker = TL_WAKER (get_cause (record, "pending_cause"),
                                    find_thread_id (self, record, "pending_waker"));

  thread->has_pending_wake = tl_record_get_flag (record, "has_pending_wake");
  thread->is_preempted_or_asleep = tl_record_get_flag (record, "is_preempted_or_asleep");
  thread->is_exiting = tl_record_get_flag (record, "is_exiting");
  thread->has_completed_request = tl_record_get_flag (record, "has_completed_request");
  thread->has_run_earlier = tl_record_get_flag (record, "has_run");
}

/* All are made first, since they refer to each other. */
static void
read_threads (const Reader *self)
{
  TlKernelState *state = self->state;

  TL_FOREACH_RECORD (record, self->trace, "thread")
    if (tl_tid_is_valid (get_tid (*record, "tid")))
      tl_machine_ensure_thread (state, self->host, get_tid (*record, "tid"), NULL, NULL);

  TL_FOREACH_RECORD (record, self->trace, "thread")
    {
      TlThread *thread = find_thread (self, *record, "tid");

      if (thread == NULL || thread->status != TL_THREAD_UNKNOWN)
        continue;

      read_thread (self, *record, thread);
      if (thread->status == TL_THREAD_WAIT_CPU && !tl_thread_is_idle (thread))
        tl_machine_count_in_queue (state, thread->cpu, +1);
      tl_machine_announce_thread (state, thread);
    }
}

/* Returns: (nullable): the handler's CPU. */
static TlCpu *
read_handler (const Reader *self, const TlExcerptRecord *record, TlHandler *handler)
{
  *handler = (TlHandler){
    .since = get_past (self, record, "since"),
    .number = tl_record_get_int (record, "number", 0),
    .name = tl_record_intern (record, "name", self->state->strings),
    .kind = tl_record_get_index (record, "kind", TL_HANDLER_SOFTIRQ + 1, TL_HANDLER_IRQ),
    .cause = get_cause (record, "cause"),
    .suspended_ns = get_duration (record, "suspended_ns"),
  };

  if (handler->since == TL_TIME_NONE ||
      (handler->kind == TL_HANDLER_SOFTIRQ && (guint) handler->number >= TL_N_SOFTIRQS))
    return NULL;
  return find_cpu (self, record);
}

static void
read_handlers (const Reader *self)
{
  TlHandler handler;

  TL_FOREACH_RECORD (record, self->trace, "handler")
    {
      TlCpu *cpu = read_handler (self, *record, &handler);

      if (cpu == NULL || cpu->depth == TL_MAX_HANDLER_DEPTH)
        continue;
      cpu->handlers[cpu->depth++] = handler;
      TL_NOTIFY (self->state, handler_changed, cpu, &handler);
    }

  TL_FOREACH_RECORD (record, self->trace, "suspended")
    {
      TlCpu *cpu = read_handler (self, *record, &handler);
      TlSuspendedSoftirq softirq = { handler, get_past (self, *record, "suspended_at"),
                                     find_thread_id (self, *record, "thread") };

      if (cpu != NULL && cpu->n_suspended < TL_MAX_SUSPENDED_SOFTIRQS &&
          softirq.since != TL_TIME_NONE && softirq.thread != TL_THREAD_NONE)
        cpu->suspended[cpu->n_suspended++] = softirq;
    }
}

static void
read_cpu (const Reader *self, const TlExcerptRecord *record, TlCpu *cpu)
{
  TlKernelState *state = self->state;
  TlThread *thread = find_thread (self, record, "current");

  cpu->timer_depth = tl_record_get_index (record, "timer_depth", G_MAXINT, 0);
  cpu->lost_until = tl_record_get_time (record, "lost_until", TL_TIME_MIN);
  cpu->queue_known_from = tl_record_get_time (record, "queue_known_from", TL_TIME_MIN);
  cpu->has_started = tl_record_get_flag (record, "has_started");
  cpu->is_unplugging = tl_record_get_flag (record, "is_unplugging");

  cpu->frequency = tl_record_get_int (record, "frequency", 0);
  if (cpu->frequency != 0)
    TL_NOTIFY (state, frequency_changed, cpu);

  cpu->raised = tl_record_get_int (record, "raised", 0);
  for (guint32 left = cpu->raised; left != 0; left &= left - 1)
    {
      TlHandler handler = tl_machine_describe_softirq (state, __builtin_ctz (left));

      TL_NOTIFY (state, handler_changed, cpu, &handler);
    }

  /* Not tl_machine_put_on_cpu(), which would forget a wake-up that is under way. */
  if (thread != NULL && cpu->current == NULL && thread->cpu == cpu->id &&
      thread->status == TL_THREAD_UNKNOWN)
    {
      cpu->current = thread;
      cpu->current_id = thread->identity.id;
      thread->running_since = state->now;
    }
  tl_machine_update_cpu (state, cpu);
}

static void
begin_host (const Reader *self, const TlExcerptRecord *record)
{
  TlHost *host = self->host;

  host->lost_until = tl_record_get_time (record, "lost_until", TL_TIME_MIN);
  host->next_start = tl_record_get_time (record, "next_start", TL_TIME_MAX);

  TL_FOREACH_RECORD (cpu, self->trace, "cpu")
    tl_machine_ensure_cpu (self->state, host, get_cpu_number (*cpu, "cpu"));
  read_threads (self);
  read_handlers (self);
  TL_FOREACH_RECORD (cpu, self->trace, "cpu")
    if (find_cpu (self, *cpu) != NULL)
      read_cpu (self, *cpu, find_cpu (self, *cpu));

  tl_machine_await_start (self->state);
}

/* The end */

static void
correct_status (const Reader *self, const TlExcerptRecord *record, const TlThread *thread)
{
  const TlCpu *cpu = find_cpu (self, record);
  TlThread shown = *thread;

  shown.status = get_status (record);
  shown.cpu = cpu ? cpu->id : TL_CPU_ID_NONE;
  shown.woken_at = TL_TIME_MIN;
  if (shown.status == TL_THREAD_UNKNOWN)
    shown.syscall = 0;
  else if (shown.status == TL_THREAD_WAIT_CPU && thread->status == TL_THREAD_UNKNOWN)
    shown.waker = thread->pending_waker;
  TL_NOTIFY (self->state, thread_corrected, &shown);
}

static void
end_host (const Reader *self)
{
  TlThread *thread;

  TL_FOREACH_RECORD (record, self->trace, "later_identity")
    if ((thread = find_thread (self, *record, "tid")) != NULL)
      {
        read_identity (self, *record, thread);
        tl_machine_touch (self->state, thread);
        tl_machine_announce_description (self->state, thread);
      }

  TL_FOREACH_RECORD (record, self->trace, "later_status")
    if ((thread = find_thread (self, *record, "tid")) != NULL && !tl_thread_is_on_cpu (thread))
      correct_status (self, *record, thread);

  tl_machine_end_recording (self->state, self->host);
}

/* When */

static gboolean
has_ended (const TlHost *host)
{
  for (guint i = 0; i < host->cpus->len; i++)
    if (host->cpus->pdata[i] != NULL && tl_host_find_cpu (host, i)->lost_until != TL_TIME_MAX)
      return FALSE;
  return TRUE;
}

/* Begins and ends the excerpts whose time has come. */
static void
advance (TlKernelState *state, TlTime time)
{
  for (guint i = 0; i < state->excerpts->len; i++)
    {
      TlTrace *trace = state->excerpts->pdata[i];
      const TlExcerpt *excerpt = tl_trace_get_excerpt (trace);
      Reader reader = { state, tl_machine_get_trace_host (state, trace), trace };

      if (!tl_host_has_begun (reader.host) && time >= excerpt->extent.begin)
        TL_FOREACH_RECORD (record, trace, "host")
          {
            state->now = MAX (state->now, excerpt->extent.begin);
            begin_host (&reader, *record);
            break;
          }

      if (excerpt->goes_on && time > excerpt->extent.end && !has_ended (reader.host))
        {
          state->now = MAX (state->now, excerpt->extent.end);
          end_host (&reader);
        }
    }
}

static TlHookResult
on_begin (TlTracesetContext *context, gpointer state)
{
  advance (state,
           tl_traceset_get_excerpt_extent (tl_traceset_context_get_traceset (context)).begin);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_event (const TlEvent *event, gpointer state)
{
  advance (state, event->time);
  return TL_HOOK_CONTINUE;
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer state)
{
  advance (state, loss->range.begin);
}

void
tl_kernel_state_end_excerpts (TlKernelState *self)
{
  advance (self, TL_TIME_MAX);
}

void
tl_machine_watch_excerpts (TlKernelState *state)
{
  TlTracesetContext *context = state->context;
  TlTraceset *traceset = tl_traceset_context_get_traceset (context);

  for (guint host = 0; host < state->hosts->len; host++)
    {
      TlTrace *trace = tl_kernel_state_get_main_trace (state, host);

      if (trace != NULL && tl_trace_get_excerpt (trace) != NULL)
        g_ptr_array_add (state->excerpts, trace);
    }
  if (state->excerpts->len == 0)
    return;

  if (tl_traceset_is_one_excerpt (traceset))
    {
      tl_traceset_context_add_traceset_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_STATE, on_begin,
                                             state, NULL);
      return;
    }

  /* Other traces can have events before an excerpt and after it. The first hook is for those that
   * come before the state, and the second for when they are muted. */
  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_FIRST, on_event, state, NULL);
  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_STATE, on_event, state, NULL);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_STATE, on_loss, state, NULL);
}

/* The survey */

static void
read_stream_start (const TlExcerptRecord *record, TlStreamStart *start)
{
  start->covered_from =
      MAX (start->covered_from, tl_record_get_time (record, "covered_from", TL_TIME_MIN));
  if (get_tid (record, "tid") == TL_TID_NONE || start->first_tid != TL_TID_NONE)
    return;

  start->first_since = tl_record_get_time (record, "since", TL_TIME_MIN);
  start->first_tid = get_tid (record, "tid");
  g_strlcpy (start->first_name, tl_record_get_text (record, "name"), sizeof start->first_name);
}

static TlStreamStart *
read_stream_starts (TlTrace *trace)
{
  const TlStreamStart unknown = { TL_TIME_MIN, TL_TIME_MIN, TL_TID_NONE };
  g_autofree TlStreamStart *by_cpu = g_new (TlStreamStart, TL_CPU_LIMIT);
  TlStreamStart *starts = g_new (TlStreamStart, tl_trace_get_n_tracefiles (trace));

  for (guint cpu = 0; cpu < TL_CPU_LIMIT; cpu++)
    by_cpu[cpu] = unknown;
  TL_FOREACH_RECORD (record, trace, "stream")
    if (get_cpu_number (*record, "cpu") != TL_CPU_NONE)
      read_stream_start (*record, &by_cpu[get_cpu_number (*record, "cpu")]);

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    {
      guint cpu = tl_trace_get_tracefile (trace, i)->cpu;

      starts[i] = cpu < TL_CPU_LIMIT ? by_cpu[cpu] : unknown;
    }
  return starts;
}

TlSurvey *
tl_survey_read_from_excerpt (TlTrace *trace)
{
  const TlExcerptRecord *record = *tl_trace_list_records (trace, "survey");

  if (record == NULL)
    return NULL;

  TlSurvey survey = {
    read_stream_starts (trace),
    tl_record_get_index (record, "state_shift", TL_SHIFT_PRESENT + 1, TL_SHIFT_UNKNOWN),
    get_cpu_number (record, "unrecorded_cpu"),
  };

  if (tl_record_get_flag (record, "some_threads"))
    {
      survey.followed_tids = g_hash_table_new (NULL, NULL);
      TL_FOREACH_RECORD (followed, trace, "followed")
        g_hash_table_add (survey.followed_tids, GINT_TO_POINTER (get_tid (*followed, "tid")));
    }
  return g_memdup2 (&survey, sizeof survey);
}
