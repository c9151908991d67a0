#include "state/analyses/events/event-filter.h"

#include "state/analyses/census/census.h"
#include "state/analyses/spans/open-spans.h"
#include "state/analyses/timelines/catalog.h"

typedef struct
{
  TlKernelState *state;
  TlOpenSpans *spans; /* NULL unless the filter asks for them. */
} Facts;

static gint64
get_id (gpointer facts, const TlEvent *event, TlFilterVariable variable)
{
  TlKernelState *state = ((Facts *) facts)->state;

  if (variable == TL_FILTER_TID)
    return tl_kernel_state_get_event_tid (state, event);
  if (variable == TL_FILTER_PID)
    return tl_kernel_state_get_event_pid (state, event);

  const TlThread *thread = tl_kernel_state_get_event_thread (state, event);

  return thread ? tl_id_from_kernel (thread->identity.ptid) : TL_ID_NONE;
}

static const char *
get_text (gpointer facts, const TlEvent *event, TlFilterVariable variable)
{
  TlKernelState *state = ((Facts *) facts)->state;

  if (variable == TL_FILTER_COMM)
    return tl_kernel_state_get_event_comm (state, event);
  if (variable == TL_FILTER_HOST)
    return tl_kernel_state_get_event_host_name (state, event);

  const TlCpu *cpu = tl_kernel_state_get_event_cpu (state, event);

  if (cpu == NULL)
    return NULL;
  if (variable == TL_FILTER_MODE)
    return tl_mode_to_string (cpu->mode);
  if (variable == TL_FILTER_SUBMODE)
    return tl_string_table_get (tl_kernel_state_get_strings (state), cpu->submode);
  return cpu->current ? tl_thread_status_to_string (cpu->current->status) : NULL;
}

static const char *const *
list_spans (gpointer facts, const TlEvent *event, TlFilterVariable variable)
{
  const Facts *self = facts;

  return tl_open_spans_list (self->spans,
                             tl_kernel_state_get_trace_host (self->state, event->klass->trace),
                             tl_kernel_state_get_event_tid (self->state, event), event->time,
                             variable == TL_FILTER_SPAN_KEY);
}

static void
free_facts (gpointer facts)
{
  g_clear_pointer (&((Facts *) facts)->spans, tl_open_spans_free);
  g_free (facts);
}

void
tl_replay_add_filtered_hook (TlReplay *replay, TlFilter *filter, TlEventHook hook, gpointer data,
                             GCancellable *cancellable)
{
  TlTracesetContext *context = replay->context;

  if (filter == NULL)
    {
      tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_BEFORE_STATE, hook, data,
                                          NULL);
      return;
    }

  Facts facts = { replay->state, tl_filter_uses_spans (filter)
                                     ? tl_open_spans_new (replay->model, cancellable)
                                     : NULL };
  TlFilterState state = { get_id, get_text, g_memdup2 (&facts, sizeof facts), list_spans,
                          free_facts };

  tl_filter_add_hook (filter, context, &state, TL_PRIORITY_BEFORE_STATE, hook, data);
}

/* A trace declares many events that never happen. Those are left out once the model is loaded. */
static void
add_trace_names (TlVocabulary *vocabulary, TlTrace *trace, TlModel *model)
{
  tl_vocabulary_add_value (vocabulary, TL_FILTER_TRACE, tl_trace_get_name (trace));
  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_CHANNEL,
                             tl_trace_get_tracefile (trace, i)->channel_name);
  for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
    {
      const TlEventClass *klass = tl_trace_get_event_class (trace, id);

      if (tl_model_is_loaded (model) && tl_census_count_class (model, klass) == 0)
        continue;

      tl_vocabulary_add_class (vocabulary, klass);
      if (g_str_has_prefix (klass->name, "syscall_entry_"))
        tl_vocabulary_add_value (vocabulary, TL_FILTER_SUBMODE,
                                 klass->name + strlen ("syscall_entry_"));
    }
}

static void
add_kernel_names (TlVocabulary *vocabulary, TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_COMM,
                             tl_catalog_get_thread (catalog, id)->identity.name);
  for (guint host = 0; host < catalog->n_hosts; host++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_HOST, tl_catalog_get_host_name (catalog, host));
  for (guint i = 0; i < catalog->n_handlers; i++)
    tl_vocabulary_add_value (
        vocabulary, TL_FILTER_SUBMODE,
        tl_string_table_get (tl_model_get_strings (model), catalog->handlers[i].name));

  for (TlMode mode = TL_MODE_UNKNOWN; mode <= TL_MODE_SOFTIRQ; mode++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_MODE, tl_mode_to_string (mode));
  for (TlThreadStatus status = TL_THREAD_UNKNOWN; status <= TL_THREAD_BLOCKED; status++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_STATUS, tl_thread_status_to_string (status));
  for (TlCpuStatus status = TL_CPU_UNKNOWN; status <= TL_CPU_SOFTIRQ; status++)
    tl_vocabulary_add_value (vocabulary, TL_FILTER_STATUS, tl_cpu_status_to_string (status));
}

TlVocabulary *
tl_model_build_vocabulary (TlModel *model)
{
  TlVocabulary *vocabulary = tl_vocabulary_new ();
  TlTraceset *traceset = tl_model_get_traceset (model);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    add_trace_names (vocabulary, tl_traceset_get_trace (traceset, i), model);
  add_kernel_names (vocabulary, model);
  if (tl_model_is_loaded (model) && tl_model_get_n_events (model) > 0)
    tl_vocabulary_set_range (vocabulary, tl_model_get_range (model));
  return vocabulary;
}
