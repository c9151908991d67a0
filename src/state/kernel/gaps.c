/* The edges of what a trace shows: its start, its lost events and its end. */
#include "state/kernel/rules.h"

/* What is learnt of a tracefile once, and kept on it for every later replay. */
typedef struct
{
  gboolean drives_state;
  gint32 first_tid; /* Who is running when it begins, or TL_TID_NONE. */
  char first_name[TL_COMM_SIZE + 1];
} Preview;

static void
read_first_switch (const TlEvent *event, Preview *preview)
{
  const TlField *tid = tl_dialect_find_field (event->klass, "prev_tid|prev_pid");
  const TlField *name = tl_dialect_find_field (event->klass, "prev_comm");
  gsize length = 0;
  const char *text = name ? tl_event_get_text (event, name, &length) : "";

  preview->first_tid = tid ? tl_event_get_int (event, tid) : TL_TID_NONE;
  memcpy (preview->first_name, text, MIN (length, TL_COMM_SIZE));
}

/* The first switch says who was running until then. Reading ahead to it, instead of correcting the
 * past when it comes, lets every hook and analysis see the right thread from the first event. */
static void
find_first_thread (TlTracefile *tracefile, Preview *preview)
{
  const TlEventClass *klass = tl_dialect_find_class (tracefile->trace, "sched_switch");
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);

  if (klass == NULL || klass->channel != tracefile->channel || tracefile->cpu == TL_CPU_NONE)
    return;

  for (TlMark mark = { 0 }; tl_tracefile_read (tracefile, mark, batch); mark = batch->next)
    for (const TlEvent *record = batch->records; record < batch->records + batch->n_records;
         record++)
      {
        if (record->klass == klass)
          read_first_switch (record, preview);
        if (record->klass == klass || record->klass == NULL)
          return;
      }
}

static GQuark
preview_quark (void)
{
  return g_quark_from_static_string ("tl-kernel-preview");
}

static const Preview *
get_preview (TlTracefile *tracefile)
{
  GObject *object = G_OBJECT (tracefile);

  if (g_object_get_qdata (object, preview_quark ()) == NULL)
    {
      Preview *preview = g_new (Preview, 1);

      *preview = (Preview){ tl_rules_apply_to (tracefile), TL_TID_NONE };

      /* A live trace has no future to look at, and its replays must not know better. */
      if (!tl_traceset_is_live (tl_trace_get_traceset (tracefile->trace)))
        find_first_thread (tracefile, preview);
      if (!g_object_replace_qdata (object, preview_quark (), NULL, preview, g_free, NULL))
        g_free (preview);
    }

  return g_object_get_qdata (object, preview_quark ());
}

static void
start_cpu (TlKernelState *state, TlHost *host, TlCpu *cpu, const Preview *preview)
{
  gint32 tid = preview->first_tid;

  cpu->has_started = TRUE;

  TlThread *thread = tid == 0 ? cpu->idle : tl_machine_ensure_thread (state, host, tid, NULL, NULL);

  if (thread != NULL && thread->identity.name[0] == '\0' &&
      tl_thread_set_name (thread, preview->first_name, strlen (preview->first_name)))
    TL_NOTIFY (state, thread_described, thread);

  if (thread != NULL && !tl_thread_is_on_cpu (thread) && !tl_machine_is_losing (state, cpu))
    {
      tl_machine_put_on_cpu (state, thread, cpu);
      tl_machine_update_cpu (state, cpu);
    }
}

/* Adds the CPUs of @trace, and starts those whose recording has begun: in a snapshot, each begins
 * at a time of its own. Returns: when the next one does, or TL_TIME_MAX. */
static TlTime
start_cpus (TlKernelState *state, TlTrace *trace)
{
  TlHost *host = tl_machine_get_trace_host (state, trace);
  guint n_tracefiles = tl_trace_get_n_tracefiles (trace);
  TlTime next = TL_TIME_MAX;

  for (guint i = 0; i < n_tracefiles; i++)
    tl_machine_ensure_cpu (state, host, tl_trace_get_tracefile (trace, i)->cpu);

  for (guint i = 0; i < n_tracefiles; i++)
    {
      TlTracefile *tracefile = tl_trace_get_tracefile (trace, i);
      TlCpu *cpu = tl_host_find_cpu (host, tracefile->cpu);
      TlTime begin = tl_time_shift (tracefile->bounds.begin, tl_trace_get_time_offset (trace));

      if (cpu == NULL || cpu->has_started || get_preview (tracefile)->first_tid == TL_TID_NONE)
        continue;

      if (tl_range_is_empty (tracefile->bounds) || begin <= state->now)
        start_cpu (state, host, cpu, get_preview (tracefile));
      else
        next = MIN (next, begin);
    }

  return next;
}

static gboolean
is_any_start_awaited (TlKernelState *state)
{
  for (guint i = 0; i < state->hosts->len; i++)
    if (tl_machine_get_host (state, i)->next_start != TL_TIME_MAX)
      return TRUE;

  return FALSE;
}

static TlHookResult
start_when_due (const TlEvent *event, gpointer data)
{
  TlKernelState *state = data;
  TlTrace *trace = event->klass->trace;
  TlHost *host = tl_machine_get_trace_host (state, trace);

  if (trace != host->scheduler_trace || event->time < host->next_start)
    return TL_HOOK_CONTINUE;

  state->now = MAX (state->now, event->time);
  host->next_start = start_cpus (state, trace);

  tl_machine_await_start (state);
  return TL_HOOK_CONTINUE;
}

void
tl_machine_await_start (TlKernelState *state)
{
  /* The first is for the hooks that come before the state, and the second for when they are muted.
   */
  static const int priorities[] = { TL_PRIORITY_FIRST, TL_PRIORITY_STATE };

  gboolean is_awaited = is_any_start_awaited (state);

  for (guint i = 0; i < G_N_ELEMENTS (priorities); i++)
    if (is_awaited && state->start_hooks[i] == 0)
      {
        state->start_hooks[i] = tl_traceset_context_add_event_hook (
            state->context, NULL, priorities[i], start_when_due, state, NULL);
      }
    else if (!is_awaited && state->start_hooks[i] != 0)
      {
        tl_traceset_context_remove_hook (state->context, state->start_hooks[i]);
        state->start_hooks[i] = 0;
      }
}

static void
forget_cpu (TlKernelState *state, TlCpu *cpu, TlTime until)
{
  TlThread *thread = tl_machine_take_off_cpu (state, cpu);

  cpu->lost_until = MAX (cpu->lost_until, until);
  cpu->has_started = TRUE;
  cpu->timer_depth = 0;
  tl_machine_drop_handlers (state, cpu, 0);

  while (cpu->raised != 0)
    {
      TlHandler handler = tl_machine_describe_softirq (state, __builtin_ctz (cpu->raised));

      cpu->raised &= cpu->raised - 1;
      TL_NOTIFY (state, handler_changed, cpu, &handler);
    }

  if (thread != NULL)
    tl_machine_park (state, thread, TL_THREAD_UNKNOWN, cpu->id);
  if (cpu->status != TL_CPU_UNKNOWN)
    tl_machine_update_cpu (state, cpu);
}

/* Makes CPU @number unknown, or all for TL_CPU_NONE. Any thread that is not seen running elsewhere
 * may be woken, run and put to sleep again there, so it is unknown too. */
static void
forget (TlKernelState *state, TlHost *host, gint32 number, TlRange range)
{
  host->lost_until = MAX (host->lost_until, range.end);
  if (host->cpus->len == 0)
    return;

  state->now = MAX (state->now, range.begin);
  tl_machine_ensure_cpu (state, host, number);

  for (guint i = 0; i < host->cpus->len; i++)
    {
      TlCpu *cpu = tl_host_find_cpu (host, i);

      if (cpu != NULL && (number == TL_CPU_NONE || number == cpu->number))
        forget_cpu (state, cpu, range.end);
    }

  for (guint i = 0; i < host->threads->len; i++)
    {
      TlThread *thread = g_ptr_array_index (host->threads, i);

      if (!tl_thread_is_on_cpu (thread) && thread->status != TL_THREAD_UNKNOWN)
        {
          tl_machine_touch (state, thread);
          tl_machine_park (state, thread, TL_THREAD_UNKNOWN, thread->cpu);
        }
    }
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  if (get_preview (tracefile)->drives_state)
    forget (data, tl_machine_get_trace_host (data, tracefile->trace), tracefile->cpu, loss->range);
}

static void
on_drain (TlTrace *trace, gpointer data)
{
  TlKernelState *state = data;
  TlHost *host = tl_machine_get_trace_host (state, trace);

  if (trace == host->scheduler_trace)
    forget (state, host, TL_CPU_NONE,
            (TlRange){ tl_traceset_context_get_time (state->context), TL_TIME_MAX });
}

void
tl_machine_watch_gaps (TlKernelState *state)
{
  tl_traceset_context_add_loss_hook (state->context, TL_PRIORITY_STATE, on_loss, state, NULL);
  tl_traceset_context_add_drain_hook (state->context, TL_PRIORITY_STATE, on_drain, state, NULL);
  tl_machine_await_start (state);
}

const TlCpu *
tl_kernel_state_get_losing_cpu (TlKernelState *self, TlTracefile *tracefile)
{
  return get_preview (tracefile)->drives_state
             ? tl_host_find_cpu (tl_machine_get_trace_host (self, tracefile->trace), tracefile->cpu)
             : NULL;
}
