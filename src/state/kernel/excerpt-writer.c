/* Writes the kernel state into an excerpt. excerpt-reader.c is its counterpart. */
#include "state/kernel/excerpt.h"
#include "state/kernel/machine.h"
#include "state/rules/dialect.h"

typedef struct
{
  TlKernelState *state;
  TlHost *host;
  TlRange extent;
  GHashTable *threads; /* From a TlThreadId to the living thread. */
  GString *out;
} Writer;

TlTrace *
tl_kernel_state_get_main_trace (TlKernelState *self, guint host)
{
  TlTraceset *traceset = tl_traceset_context_get_traceset (self->context);
  TlTrace *chosen = tl_machine_get_host (self, host)->scheduler_trace;

  for (guint i = 0; chosen == NULL && i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      if (tl_trace_is_from_kernel (trace) && tl_kernel_state_get_trace_host (self, trace) == host)
        chosen = trace;
    }
  return chosen;
}

static void
put_cpu (TlKernelState *state, TlCpuId id, GString *out)
{
  if (id != TL_CPU_ID_NONE)
    tl_record_put_int (out, "cpu", tl_kernel_state_get_cpu (state, id)->number, TL_CPU_NONE);
}

static void
put_string (const Writer *self, const char *key, TlStringId id)
{
  tl_record_put_text (self->out, key, tl_string_table_get (self->state->strings, id));
}

/* A thread that has died is not in the excerpt, and so becomes unknown. */
static void
put_thread (const Writer *self, const char *key, TlThreadId id)
{
  const TlThread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (id));

  if (thread != NULL)
    tl_record_put_int (self->out, key, thread->identity.tid, TL_TID_NONE);
}

static void
put_waker (const Writer *self, const char *cause_key, const char *thread_key, TlWaker waker)
{
  if (TL_WAKER_CAUSE (waker) != TL_WAKE_UNKNOWN)
    tl_record_put_text (self->out, cause_key, tl_wake_cause_to_string (TL_WAKER_CAUSE (waker)));
  put_thread (self, thread_key, TL_WAKER_THREAD (waker));
}

static void
put_identity (TlKernelState *state, const TlThreadIdentity *identity, GString *out)
{
  const TlThread *parent = tl_kernel_state_find_thread (state, identity->host, identity->ptid);

  tl_record_put_int (out, "tid", identity->tid, TL_TID_NONE);
  tl_record_put_text (out, "name", identity->name);
  tl_record_put_int (out, "pid", identity->pid, TL_TID_NONE);
  tl_record_put_int (out, "ptid", identity->ptid, TL_TID_NONE);
  tl_record_put_flag (out, "parent_lives", parent && parent->identity.id == identity->parent);
  tl_record_put_flag (out, "is_kernel_thread", identity->is_kernel_thread);
}

static void
write_thread (const Writer *self, const TlThread *thread)
{
  GString *out = self->out;

  tl_record_begin (out, "thread");
  put_identity (self->state, &thread->identity, out);
  tl_record_put_int (out, "birth", thread->identity.birth, TL_TIME_NONE);
  tl_record_put_int (out, "priority", thread->priority, TL_PRIORITY_UNKNOWN);
  tl_record_put_text (out, "status", tl_thread_status_to_string (thread->status));
  put_cpu (self->state, thread->cpu, out);

  tl_record_put_text (out, "mode", tl_mode_to_string (thread->mode));
  put_string (self, "syscall", thread->syscall);
  tl_record_put_int (out, "syscall_since", thread->syscall_since, TL_TIME_NONE);
  if (thread->syscall_since != TL_TIME_NONE)
    tl_record_put_int (out, "syscall_cpu_ns",
                       tl_thread_get_cpu_ns (thread, self->extent.begin) - thread->syscall_cpu_ns,
                       0);
  tl_record_put_int (out, "syscall_events", thread->syscall_events, 0);
  tl_record_put_int (out, "width", thread->width, TL_WIDTH_UNKNOWN);

  tl_record_put_int (out, "woken_at", thread->woken_at, TL_TIME_NONE);
  put_waker (self, "cause", "waker", thread->waker);
  if (thread->has_pending_wake || thread->is_preempted_or_asleep)
    put_waker (self, "pending_cause", "pending_waker", thread->pending_waker);

  tl_record_put_flag (out, "has_pending_wake", thread->has_pending_wake);
  tl_record_put_flag (out, "is_preempted_or_asleep", thread->is_preempted_or_asleep);
  tl_record_put_flag (out, "is_exiting", thread->is_exiting);
  tl_record_put_flag (out, "has_completed_request", thread->has_completed_request);
  tl_record_put_flag (out, "has_run", tl_thread_was_switched_in (thread));
}

static void
write_handler (const Writer *self, const char *kind, const TlCpu *cpu, const TlHandler *handler)
{
  tl_record_begin (self->out, kind);
  put_cpu (self->state, cpu->id, self->out);
  tl_record_put_int (self->out, "kind", handler->kind, TL_HANDLER_IRQ);
  tl_record_put_int (self->out, "number", handler->number, 0);
  put_string (self, "name", handler->name);
  tl_record_put_text (self->out, "cause", tl_wake_cause_to_string (handler->cause));
  tl_record_put_int (self->out, "since", handler->since, TL_TIME_NONE);
  tl_record_put_int (self->out, "suspended_ns", handler->suspended_ns, 0);
}

static void
write_cpu (const Writer *self, const TlCpu *cpu)
{
  GString *out = self->out;

  tl_record_begin (out, "cpu");
  put_cpu (self->state, cpu->id, out);
  put_thread (self, "current", cpu->current_id);
  tl_record_put_int (out, "frequency", cpu->frequency, 0);
  tl_record_put_int (out, "raised", cpu->raised, 0);
  tl_record_put_int (out, "timer_depth", cpu->timer_depth, 0);
  tl_record_put_int (out, "lost_until", cpu->lost_until, TL_TIME_MIN);
  tl_record_put_int (out, "queue_known_from", cpu->queue_known_from, TL_TIME_MIN);
  tl_record_put_flag (out, "has_started", cpu->has_started);
  tl_record_put_flag (out, "is_unplugging", cpu->is_unplugging);

  write_thread (self, cpu->idle);
  for (guint i = 0; i < cpu->depth; i++)
    write_handler (self, "handler", cpu, &cpu->handlers[i]);
  for (guint i = 0; i < cpu->n_suspended; i++)
    {
      write_handler (self, "suspended", cpu, &cpu->suspended[i].handler);
      tl_record_put_int (out, "suspended_at", cpu->suspended[i].since, TL_TIME_NONE);
      put_thread (self, "thread", cpu->suspended[i].thread);
    }
}

/* For a CPU whose recording is yet to begin. */
static void
write_stream_start (const Writer *self, TlTracefile *tracefile, const TlStreamStart *start)
{
  const TlCpu *cpu = tl_host_find_cpu (self->host, tracefile->cpu);
  TlRange bounds = tl_tracefile_get_bounds (tracefile);
  TlTime since = MAX (start->first_since, tl_range_is_empty (bounds) ? TL_TIME_MIN : bounds.begin);

  if (tracefile->cpu == TL_CPU_NONE || (cpu != NULL && cpu->has_started))
    return;

  tl_record_begin (self->out, "stream");
  tl_record_put_int (self->out, "cpu", tracefile->cpu, TL_CPU_NONE);
  if (tl_kernel_state_is_driven_by (tracefile))
    tl_record_put_int (self->out, "covered_from", start->covered_from, TL_TIME_MIN);
  if (start->first_tid != TL_TID_NONE && since <= self->extent.end)
    {
      tl_record_put_int (self->out, "since", since, TL_TIME_MIN);
      tl_record_put_int (self->out, "tid", start->first_tid, TL_TID_NONE);
      tl_record_put_text (self->out, "name", start->first_name);
    }
}

static void
write_followed_tid (gpointer tid, gpointer value, gpointer out)
{
  tl_record_begin (out, "followed");
  tl_record_put_int (out, "tid", GPOINTER_TO_INT (tid), TL_TID_NONE);
}

static void
write_survey (const Writer *self)
{
  TlTrace *trace = self->host->scheduler_trace;
  const TlSurvey *survey = trace ? tl_survey_get (trace) : NULL;

  if (survey == NULL)
    return;

  tl_record_begin (self->out, "survey");
  tl_record_put_int (self->out, "state_shift", survey->state_shift, TL_SHIFT_UNKNOWN);
  tl_record_put_int (self->out, "unrecorded_cpu", survey->unrecorded_cpu, TL_CPU_NONE);
  tl_record_put_flag (self->out, "some_threads", survey->followed_tids != NULL);
  if (survey->followed_tids != NULL)
    g_hash_table_foreach (survey->followed_tids, write_followed_tid, self->out);
  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    write_stream_start (self, tl_trace_get_tracefile (trace, i), &survey->starts[i]);
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  TlThreadId first = (*(TlThread *const *) a)->identity.id;
  TlThreadId second = (*(TlThread *const *) b)->identity.id;

  return (first > second) - (first < second);
}

guint
tl_kernel_state_write_start (TlKernelState *self, guint host, TlRange extent, GString *out)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  Writer writer = { self, tl_machine_get_host (self, host), extent, by_id, out };

  write_survey (&writer);
  if (!tl_host_has_begun (writer.host))
    return 0;

  /* Their order decides that of the rows. */
  g_ptr_array_extend (threads, writer.host->threads, NULL, NULL);
  g_ptr_array_sort (threads, compare_ids);
  for (guint i = 0; i < threads->len; i++)
    g_hash_table_insert (by_id, GUINT_TO_POINTER (((TlThread *) threads->pdata[i])->identity.id),
                         threads->pdata[i]);

  tl_record_begin (out, "host");
  tl_record_put_int (out, "lost_until", writer.host->lost_until, TL_TIME_MIN);
  tl_record_put_int (out, "next_start", writer.host->next_start, TL_TIME_MAX);

  for (guint id = 0; id < self->cpus->len; id++)
    {
      const TlCpu *cpu = tl_kernel_state_get_cpu (self, id);

      g_hash_table_insert (by_id, GUINT_TO_POINTER (cpu->idle->identity.id), cpu->idle);
      if (cpu->host == host)
        write_cpu (&writer, cpu);
    }
  for (guint i = 0; i < threads->len; i++)
    write_thread (&writer, threads->pdata[i]);
  return threads->len;
}

void
tl_kernel_state_write_hindsight (TlKernelState *self, const TlThread *thread,
                                 const TlThreadIdentity *identity, TlThreadStatus status,
                                 TlCpuId cpu, GString *out)
{
  const TlThreadIdentity *earlier = &thread->identity;

  if (!g_str_equal (earlier->name, identity->name) || earlier->pid != identity->pid ||
      earlier->ptid != identity->ptid || earlier->is_kernel_thread != identity->is_kernel_thread)
    {
      tl_record_begin (out, "later_identity");
      put_identity (self, identity, out);
    }

  if (!tl_thread_is_on_cpu (thread) &&
      (status != thread->status || (status == TL_THREAD_WAIT_CPU && cpu != thread->cpu)))
    {
      tl_record_begin (out, "later_status");
      tl_record_put_int (out, "tid", earlier->tid, TL_TID_NONE);
      tl_record_put_text (out, "status", tl_thread_status_to_string (status));
      put_cpu (self, cpu, out);
    }
}
