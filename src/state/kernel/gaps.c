/* The edges of what a trace shows: its start, its lost events and its end. */
#include "core/trace/excerpt.h"
#include "state/kernel/rules.h"
#include "state/kernel/survey.h"

gboolean
tl_kernel_state_is_driven_by (TlTracefile *tracefile)
{
  enum
  {
    NOT_ASKED,
    NO,
    YES,
  };
  GQuark key = g_quark_from_static_string ("tl-drives-kernel-state");

  /* Matching every class with every rule is too slow to do at each loss. */
  if (GPOINTER_TO_INT (g_datalist_id_get_data (&tracefile->data, key)) == NOT_ASKED)
    g_datalist_id_set_data (&tracefile->data, key,
                            GINT_TO_POINTER (tl_rules_apply_to (tracefile) ? YES : NO));

  return GPOINTER_TO_INT (g_datalist_id_get_data (&tracefile->data, key)) == YES;
}

/* The start */

static void
start_cpu (TlKernelState *state, TlHost *host, TlCpu *cpu, const TlStreamStart *start)
{
  gint32 tid = start->first_tid;

  cpu->has_started = TRUE;

  TlThread *thread = tid == 0 ? cpu->idle : tl_machine_ensure_thread (state, host, tid, NULL, NULL);

  if (thread == NULL)
    return;

  if (thread->identity.name[0] == '\0' &&
      tl_thread_set_name (thread, start->first_name, strlen (start->first_name)))
    TL_NOTIFY (state, thread_described, thread);

  if (!tl_thread_is_on_cpu (thread) && !thread->is_unfollowed && !tl_machine_is_losing (state, cpu))
    {
      tl_machine_put_on_cpu (state, thread, cpu);
      tl_machine_update_cpu (state, cpu);
    }
}

static void
hide_waits (TlHost *host, TlTime until)
{
  host->lost_until = MAX (host->lost_until, until);
}

/* Adds the CPUs of @trace, with the gaps that came before its first event. */
static void
add_cpus (TlKernelState *state, TlHost *host, TlTrace *trace, const TlSurvey *survey)
{
  if (survey != NULL && survey->unrecorded_cpu != TL_CPU_NONE)
    hide_waits (host, TL_TIME_MAX);

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    {
      TlTracefile *tracefile = tl_trace_get_tracefile (trace, i);
      TlCpu *cpu = tl_machine_ensure_cpu (state, host, tracefile->cpu);
      TlTime covered_from = survey ? survey->starts[i].covered_from : TL_TIME_MIN;

      if (cpu != NULL && covered_from != TL_TIME_MIN && tl_kernel_state_is_driven_by (tracefile))
        cpu->lost_until = MAX (cpu->lost_until, covered_from);
    }
}

/* Starts the CPUs whose recording has begun: in a snapshot, each begins at a time of its own.
 * Returns: when the next one does, or TL_TIME_MAX. */
static TlTime
start_cpus (TlKernelState *state, TlHost *host, TlTrace *trace)
{
  const TlSurvey *survey = tl_survey_get (trace);
  TlTime next = TL_TIME_MAX;

  if (host->next_start == TL_TIME_MIN)
    add_cpus (state, host, trace, survey);

  for (guint i = 0; survey != NULL && i < tl_trace_get_n_tracefiles (trace); i++)
    {
      TlTracefile *tracefile = tl_trace_get_tracefile (trace, i);
      TlCpu *cpu = tl_host_find_cpu (host, tracefile->cpu);
      TlTime begin = survey->starts[i].first_since;

      if (cpu == NULL || cpu->has_started || survey->starts[i].first_tid == TL_TID_NONE)
        continue;

      if (!tl_range_is_empty (tracefile->bounds))
        begin =
            MAX (begin, tl_time_shift (tracefile->bounds.begin, tl_trace_get_time_offset (trace)));
      if (begin <= state->now)
        start_cpu (state, host, cpu, &survey->starts[i]);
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
  host->next_start = start_cpus (state, host, trace);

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

/* Gaps */

static void
forget_cpu (TlKernelState *state, TlCpu *cpu, TlTime until)
{
  TlThread *thread = tl_machine_take_off_cpu (state, cpu);

  /* A gap within the one that it begins with changes nothing about who runs after that. */
  cpu->has_started |= until > cpu->lost_until;
  cpu->lost_until = MAX (cpu->lost_until, until);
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

/* One CPU sets another's frequency, and puts threads in another's queue. */
static void
forget_what_others_set (TlKernelState *state, TlCpu *cpu, TlTime until)
{
  if (cpu->frequency != 0)
    {
      cpu->frequency = 0;
      TL_NOTIFY (state, frequency_changed, cpu);
    }
  cpu->queue_known_from = MAX (cpu->queue_known_from, until);
  TL_NOTIFY (state, queue_changed, cpu);
}

/* Makes CPU @number unknown, or all for TL_CPU_NONE. Any thread that is not seen running elsewhere
 * may be woken, run and put to sleep again there, so it is unknown too. */
static void
forget (TlKernelState *state, TlHost *host, gint32 number, TlRange range)
{
  hide_waits (host, range.end);
  if (host->cpus->len == 0)
    return;

  state->now = MAX (state->now, range.begin);
  tl_machine_ensure_cpu (state, host, number);

  for (guint i = 0; i < host->cpus->len; i++)
    {
      TlCpu *cpu = tl_host_find_cpu (host, i);

      if (cpu != NULL && (number == TL_CPU_NONE || number == cpu->number))
        forget_cpu (state, cpu, range.end);
      if (cpu != NULL)
        forget_what_others_set (state, cpu, range.end);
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
  if (tl_kernel_state_is_driven_by (tracefile))
    forget (data, tl_machine_get_trace_host (data, tracefile->trace), tracefile->cpu, loss->range);
}

void
tl_machine_end_recording (TlKernelState *state, TlHost *host)
{
  forget (state, host, TL_CPU_NONE, (TlRange){ state->now, TL_TIME_MAX });
}

static void
on_drain (TlTrace *trace, gpointer data)
{
  TlKernelState *state = data;
  TlHost *host = tl_machine_get_trace_host (state, trace);
  const TlExcerpt *excerpt = tl_trace_get_excerpt (trace);

  /* An excerpt's state holds from its last event to its end. */
  if (trace == host->scheduler_trace && !(excerpt != NULL && excerpt->goes_on))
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
