#include "state/analyses/timelines/timelines.h"

#include "core/base/hints.h"
#include "state/analyses/timelines/catalog.h"
#include "state/analyses/timelines/handler-rows.h"
#include "state/model/model.h"

/* Each keeps the last of what it recorded, so that only changes go to the history. */
typedef struct
{
  TlThreadInfo info;
  gint16 priority;
  TlCpuId placement;
} ThreadRecord;

typedef struct
{
  TlCpuInfo info;
  TlThreadId occupant;
  TlRowId occupant_row;
  gboolean is_unknown; /* While it has no occupant. */
} CpuRecord;

struct _TlKernelTimelines
{
  TlAnalysis parent_instance;

  GArray *threads; /* ThreadRecord, by id less one. */
  GArray *cpus;    /* CpuRecord */
  GArray *handlers;
  GArray *host_names;  /* TlStringId */
  GArray *trace_hosts; /* guint */
  guint64 n_contradictions;

  GMutex mutex; /* For the latest snapshot, since readers share the model's lock. */
  TlCatalog *catalog;
  guint64 catalog_revision;

  /* While loading. */
  TlHistory *history;
  TlKernelState *state;
  TlHandlerRows *handler_rows;
};

G_DEFINE_FINAL_TYPE (TlKernelTimelines, tl_kernel_timelines, TL_TYPE_ANALYSIS)

static inline ThreadRecord *
get_thread_record (TlKernelTimelines *self, TlThreadId id)
{
  return &g_array_index (self->threads, ThreadRecord, id - 1);
}

static gboolean
descends_from (TlKernelTimelines *self, TlThreadId id, TlThreadId ancestor)
{
  while (id != TL_THREAD_NONE && id != ancestor)
    id = get_thread_record (self, id)->info.identity.parent;

  return id == ancestor;
}

static void
add_thread (TlKernelTimelines *self, const TlThread *thread)
{
  ThreadRecord record = {
    .info = { .identity = thread->identity, .death = TL_TIME_NONE },
    .priority = TL_PRIORITY_UNKNOWN,
    .placement = TL_CPU_ID_NONE,
  };

  g_assert (thread->identity.id == self->threads->len + 1);

  if (!tl_thread_is_idle (thread))
    {
      record.info.row = tl_history_add_row (self->history, TL_ROW_STATES);
      record.info.priority_row = tl_history_add_row (self->history, TL_ROW_COUNTER);
      record.info.placement_row = tl_history_add_row (self->history, TL_ROW_STATES);
    }
  g_array_append_val (self->threads, record);
}

static void
on_thread_described (gpointer data, const TlThread *thread, TlTime now)
{
  TlKernelTimelines *self = data;

  if (thread->identity.id > self->threads->len)
    add_thread (self, thread);

  ThreadRecord *record = get_thread_record (self, thread->identity.id);
  TlThreadId parent = thread->identity.parent;

  /* Whatever a damaged state dump says, the threads stay a tree. */
  if (parent != record->info.identity.parent && descends_from (self, parent, thread->identity.id))
    parent = record->info.identity.parent;

  record->info.identity = thread->identity;
  record->info.identity.parent = parent;
  record->info.switches = thread->switches;

  if (thread->priority != record->priority && record->info.priority_row != TL_ROW_NONE)
    tl_history_set_number (self->history, record->info.priority_row, now, thread->priority);
  record->priority = thread->priority;
}

TL_RARELY_CALLED static void
record_death (TlKernelTimelines *self, TlThreadInfo *info, TlTime now)
{
  const TlRowId rows[] = { info->row, info->priority_row, info->placement_row };

  info->death = now;
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      tl_history_set (self->history, rows[i], now, (TlPayload){ .state = TL_STATE_NONE });
      tl_history_retire_row (self->history, rows[i]);
    }
}

static void
on_thread_changed (gpointer data, const TlThread *thread, TlTime now)
{
  TlKernelTimelines *self = data;
  TlThreadInfo *info = &get_thread_record (self, thread->identity.id)->info;

  info->cpu_ns = thread->cpu_ns;
  info->switches = thread->switches;
  if (info->row == TL_ROW_NONE)
    return;

  if (TL_UNLIKELY (thread->status == TL_THREAD_ABSENT))
    record_death (self, info, now);
  else
    tl_history_set (self->history, info->row, now,
                    (TlPayload){ .detail = thread->syscall,
                                 .link = thread->waker,
                                 .cpu = thread->cpu,
                                 .state = thread->status });
}

/* A change at the start of the open interval amends it. */
static void
on_thread_corrected (gpointer data, const TlThread *thread, TlTime now)
{
  on_thread_changed (data, thread, thread->woken_at);
}

static inline CpuRecord *
get_cpu_record (TlKernelTimelines *self, TlCpuId id)
{
  return &g_array_index (self->cpus, CpuRecord, id);
}

TL_RARELY_CALLED static void
add_cpu (TlKernelTimelines *self, const TlCpu *cpu, TlTime now)
{
  CpuRecord record = { .info = { .id = cpu->id, .host = cpu->host, .number = cpu->number } };

  record.info.row = tl_history_add_row (self->history, TL_ROW_STATES);
  record.info.thread_row = tl_history_add_row (self->history, TL_ROW_STATES);
  record.info.queue_row = tl_history_add_row (self->history, TL_ROW_COUNTER);
  g_array_append_val (self->cpus, record);
  tl_history_set (self->history, record.info.thread_row, now,
                  (TlPayload){ .state = TL_OCCUPANT_UNKNOWN });
}

static inline void
stage_status (TlHistory *history, const CpuRecord *record, const TlCpu *cpu, TlTime now)
{
  TlStringId submode = cpu->submode;

  tl_history_stage (history, record->info.row, now, tl_payload_of_state (cpu->status, submode, 0));
  if (record->occupant_row != TL_ROW_NONE)
    tl_history_stage (history, record->occupant_row, now,
                      tl_payload_of_state (cpu->current->status, submode, cpu->id));
}

/* For a CPU whose thread is not known. Its queue is not known either. */
TL_RARELY_CALLED static void
record_vacancy (TlKernelTimelines *self, const TlCpu *cpu, TlTime now)
{
  if (cpu->id == self->cpus->len)
    add_cpu (self, cpu, now);

  CpuRecord *record = get_cpu_record (self, cpu->id);
  gboolean is_unknown = cpu->status == TL_CPU_UNKNOWN;

  if (record->occupant != TL_THREAD_NONE)
    {
      record->occupant = TL_THREAD_NONE;
      record->occupant_row = TL_ROW_NONE;
      tl_history_set (self->history, record->info.thread_row, now,
                      (TlPayload){ .state = TL_OCCUPANT_UNKNOWN });
      tl_history_set (self->history, record->info.queue_row, now,
                      (TlPayload){ .number = cpu->n_waiting, .state = TL_STATE_NONE });
      record->is_unknown = FALSE;
    }

  if (!is_unknown || !record->is_unknown)
    tl_history_stage (self->history, record->info.row, now,
                      tl_payload_of_state (cpu->status, cpu->submode, 0));
  record->is_unknown = is_unknown;
  tl_history_commit (self->history);
}

static inline TlPayload
describe_queue (const TlCpu *cpu, TlTime now)
{
  return TL_LIKELY (now >= cpu->queue_known_from)
             ? (TlPayload){ .number = cpu->n_waiting, .state = TL_STATE_COUNTING }
             : (TlPayload){ .state = TL_STATE_NONE };
}

static inline void
stage_arrival (TlKernelTimelines *self, CpuRecord *record, const TlCpu *cpu, TlTime now)
{
  const TlThread *thread = cpu->current;
  ThreadRecord *arrival = get_thread_record (self, cpu->current_id);
  TlOccupant state = arrival->info.row == TL_ROW_NONE ? TL_OCCUPANT_IDLE : TL_OCCUPANT_THREAD;

  arrival->info.switches = thread->switches;
  if (TL_UNLIKELY (cpu->id != arrival->placement) && state == TL_OCCUPANT_THREAD)
    tl_history_stage (self->history, arrival->info.placement_row, now,
                      tl_payload_of_state (TL_THREAD_RUNNING, 0, cpu->id));
  arrival->placement = cpu->id;

  tl_history_stage (self->history, record->info.thread_row, now,
                    tl_payload_of_state (state, cpu->current_id, 0));
  if (TL_UNLIKELY (record->occupant == TL_THREAD_NONE))
    tl_history_stage (self->history, record->info.queue_row, now, describe_queue (cpu, now));

  record->occupant = cpu->current_id;
  record->occupant_row = arrival->info.row;
}

/* A CPU is always announced without a thread first. */
static void
on_cpu_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  TlKernelTimelines *self = data;

  if (TL_UNLIKELY (cpu->current == NULL))
    {
      record_vacancy (self, cpu, now);
      return;
    }

  CpuRecord *record = get_cpu_record (self, cpu->id);

  if (record->occupant != cpu->current_id)
    stage_arrival (self, record, cpu, now);
  stage_status (self->history, record, cpu, now);
  tl_history_commit (self->history);
}

static void
on_queue_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  TlKernelTimelines *self = data;
  const CpuRecord *record = get_cpu_record (self, cpu->id);

  if (TL_LIKELY (record->occupant != TL_THREAD_NONE))
    tl_history_set (self->history, record->info.queue_row, now, describe_queue (cpu, now));
}

static void
on_frequency_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  TlKernelTimelines *self = data;
  TlCpuInfo *info = &get_cpu_record (self, cpu->id)->info;

  if (info->frequency_row == TL_ROW_NONE)
    info->frequency_row = tl_history_add_row (self->history, TL_ROW_COUNTER);
  if (cpu->frequency != 0)
    tl_history_set_number (self->history, info->frequency_row, now, cpu->frequency);
  else
    tl_history_set (self->history, info->frequency_row, now, (TlPayload){ .state = TL_STATE_NONE });
}

static void
on_handler_changed (gpointer data, const TlCpu *cpu, const TlHandler *handler, TlTime now)
{
  tl_handler_rows_update (((TlKernelTimelines *) data)->handler_rows, cpu, handler, now);
}

static TlHookResult
record_host (TlTraceContext *context, gpointer data)
{
  TlKernelTimelines *self = data;
  guint host = tl_kernel_state_get_trace_host (self->state, tl_trace_context_get_trace (context));

  g_array_append_val (self->trace_hosts, host);
  while (self->host_names->len <= host)
    {
      TlStringId name = tl_string_table_intern (
          tl_kernel_state_get_strings (self->state),
          tl_kernel_state_get_host_name (self->state, self->host_names->len), -1);

      g_array_append_val (self->host_names, name);
    }

  return TL_HOOK_CONTINUE;
}

static void
tl_kernel_timelines_subscribe (TlAnalysis *analysis, TlTracesetContext *context,
                               TlKernelState *state)
{
  static const TlKernelObserver observer = {
    .thread_described = on_thread_described,
    .thread_changed = on_thread_changed,
    .thread_corrected = on_thread_corrected,
    .cpu_changed = on_cpu_changed,
    .queue_changed = on_queue_changed,
    .frequency_changed = on_frequency_changed,
    .handler_changed = on_handler_changed,
  };
  TlKernelTimelines *self = TL_KERNEL_TIMELINES (analysis);

  self->history = tl_model_get_history (tl_analysis_get_model (analysis));
  self->state = state;
  self->handler_rows = tl_handler_rows_new (self->history, self->handlers);
  tl_kernel_state_add_observer (state, &observer, self);
  tl_traceset_context_add_trace_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_STATE, record_host,
                                      self, NULL);
}

static void
tl_kernel_timelines_end_segment (TlAnalysis *analysis, guint index, TlTime end)
{
  TlKernelTimelines *self = TL_KERNEL_TIMELINES (analysis);

  self->n_contradictions = tl_kernel_state_get_n_contradictions (self->state);
}

static void
tl_kernel_timelines_write (TlAnalysis *analysis, GByteArray *out)
{
  TlKernelTimelines *self = TL_KERNEL_TIMELINES (analysis);

  tl_bytes_put_array (out, self->threads);
  tl_bytes_put_array (out, self->cpus);
  tl_bytes_put_array (out, self->handlers);
  tl_bytes_put_array (out, self->host_names);
  tl_bytes_put_array (out, self->trace_hosts);
  tl_bytes_put_uint (out, self->n_contradictions);
}

static void
tl_kernel_timelines_read (TlAnalysis *analysis, TlByteReader *reader)
{
  TlKernelTimelines *self = TL_KERNEL_TIMELINES (analysis);

  tl_bytes_take_array (reader, self->threads);
  tl_bytes_take_array (reader, self->cpus);
  tl_bytes_take_array (reader, self->handlers);
  tl_bytes_take_array (reader, self->host_names);
  tl_bytes_take_array (reader, self->trace_hosts);
  self->n_contradictions = tl_bytes_take_uint (reader);
}

static void
clear_catalog (gpointer data)
{
  TlCatalog *catalog = data;

  g_free (catalog->threads);
  g_free (catalog->cpus);
  g_free (catalog->handlers);
  g_free (catalog->hosts);
  g_free (catalog->trace_hosts);
}

static void
release_catalog (TlCatalog *catalog)
{
  g_atomic_rc_box_release_full (catalog, clear_catalog);
}

static void
tl_kernel_timelines_finalize (GObject *object)
{
  TlKernelTimelines *self = TL_KERNEL_TIMELINES (object);

  g_clear_pointer (&self->catalog, release_catalog);
  g_mutex_clear (&self->mutex);

  g_clear_pointer (&self->handler_rows, tl_handler_rows_free);
  g_array_unref (self->threads);
  g_array_unref (self->cpus);
  g_array_unref (self->handlers);
  g_array_unref (self->host_names);
  g_array_unref (self->trace_hosts);
  G_OBJECT_CLASS (tl_kernel_timelines_parent_class)->finalize (object);
}

static void
tl_kernel_timelines_class_init (TlKernelTimelinesClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_kernel_timelines_finalize;
  analysis_class->subscribe = tl_kernel_timelines_subscribe;
  analysis_class->end_segment = tl_kernel_timelines_end_segment;
  analysis_class->write = tl_kernel_timelines_write;
  analysis_class->read = tl_kernel_timelines_read;
}

static void
tl_kernel_timelines_init (TlKernelTimelines *self)
{
  g_mutex_init (&self->mutex);
  self->threads = g_array_new (FALSE, FALSE, sizeof (ThreadRecord));
  self->cpus = g_array_new (FALSE, FALSE, sizeof (CpuRecord));
  self->handlers = g_array_new (FALSE, FALSE, sizeof (TlHandlerInfo));
  self->host_names = g_array_new (FALSE, FALSE, sizeof (TlStringId));
  self->trace_hosts = g_array_new (FALSE, FALSE, sizeof (guint));
}

static TlCatalog *
make_catalog (TlKernelTimelines *self, TlModel *model)
{
  TlCatalog catalog = {
    .model = model,
    .history = tl_model_get_history (model),
    .strings = tl_model_get_strings (model),
    .n_threads = self->threads->len,
    .n_cpus = self->cpus->len,
    .n_handlers = self->handlers->len,
    .n_hosts = self->host_names->len,
    .n_traces = self->trace_hosts->len,
    .threads = g_new (TlThreadInfo, self->threads->len + 1),
    .cpus = g_new (TlCpuInfo, self->cpus->len),
    .handlers = g_memdup2 (self->handlers->data, self->handlers->len * sizeof (TlHandlerInfo)),
    .hosts = g_new (const char *, self->host_names->len),
    .trace_hosts = g_memdup2 (self->trace_hosts->data, self->trace_hosts->len * sizeof (guint)),
    .n_contradictions = self->n_contradictions,
    .is_complete = tl_model_is_loaded (model),
  };

  for (TlThreadId id = 1; id <= catalog.n_threads; id++)
    catalog.threads[id] = get_thread_record (self, id)->info;
  for (guint id = 0; id < catalog.n_cpus; id++)
    {
      catalog.cpus[id] = get_cpu_record (self, id)->info;
      catalog.has_several_hosts |= catalog.cpus[id].host != catalog.cpus[0].host;
    }
  for (guint host = 0; host < catalog.n_hosts; host++)
    catalog.hosts[host] =
        tl_string_table_get (catalog.strings, g_array_index (self->host_names, TlStringId, host));
  return g_atomic_rc_box_dup (sizeof catalog, &catalog);
}

TlCatalog *
tl_catalog_new (TlModel *model)
{
  TlKernelTimelines *self = tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES);
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->catalog == NULL || self->catalog_revision != tl_model_get_revision (model) ||
      self->catalog->is_complete != tl_model_is_loaded (model))
    {
      g_clear_pointer (&self->catalog, release_catalog);
      self->catalog = make_catalog (self, model);
      self->catalog_revision = tl_model_get_revision (model);
    }
  return tl_catalog_ref (self->catalog);
}

/* Each user holds the model. The snapshot itself cannot, since the model holds it. */
TlCatalog *
tl_catalog_ref (TlCatalog *self)
{
  g_object_ref (self->model);
  return g_atomic_rc_box_acquire (self);
}

void
tl_catalog_unref (TlCatalog *self)
{
  TlModel *model = self->model;

  release_catalog (self);
  g_object_unref (model);
}

gboolean
tl_model_has_cpus (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return TL_KERNEL_TIMELINES (tl_model_get_analysis (model, TL_TYPE_KERNEL_TIMELINES))->cpus->len >
         0;
}
