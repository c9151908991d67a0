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

typedef struct
{
  TlAnalysis analysis;

  GArray *threads; /* ThreadRecord, by id less one. */
  GArray *cpus;    /* CpuRecord */
  GArray *handlers;
  GArray *host_names;  /* TlStringId */
  GArray *trace_hosts; /* guint */
  guint64 n_contradictions;

  TlCatalog *catalog; /* The latest snapshot. */
  guint64 catalog_revision;

  /* While loading. */
  TlHistory *history;
  TlKernelState *state;
  TlHandlerRows handler_rows;
} Timelines;

static inline ThreadRecord *
get_thread_record (Timelines *self, TlThreadId id)
{
  return &g_array_index (self->threads, ThreadRecord, id - 1);
}

static gboolean
descends_from (Timelines *self, TlThreadId id, TlThreadId ancestor)
{
  while (id != TL_THREAD_NONE && id != ancestor)
    id = get_thread_record (self, id)->info.identity.parent;

  return id == ancestor;
}

static void
add_thread (Timelines *self, const TlThread *thread)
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
  Timelines *self = data;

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
record_death (Timelines *self, TlThreadInfo *info, TlTime now)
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
  Timelines *self = data;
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
get_cpu_record (Timelines *self, TlCpuId id)
{
  return &g_array_index (self->cpus, CpuRecord, id);
}

TL_RARELY_CALLED static void
add_cpu (Timelines *self, const TlCpu *cpu, TlTime now)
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
record_vacancy (Timelines *self, const TlCpu *cpu, TlTime now)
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
stage_arrival (Timelines *self, CpuRecord *record, const TlCpu *cpu, TlTime now)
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
  Timelines *self = data;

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
  Timelines *self = data;
  const CpuRecord *record = get_cpu_record (self, cpu->id);

  if (TL_LIKELY (record->occupant != TL_THREAD_NONE))
    tl_history_set (self->history, record->info.queue_row, now, describe_queue (cpu, now));
}

static void
on_frequency_changed (gpointer data, const TlCpu *cpu, TlTime now)
{
  Timelines *self = data;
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
  tl_handler_rows_update (&((Timelines *) data)->handler_rows, cpu, handler, now);
}

static TlHookResult
record_host (TlTraceContext *context, gpointer data)
{
  Timelines *self = data;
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
subscribe (gpointer data, TlTracesetContext *context, TlKernelState *state)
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
  Timelines *self = data;

  self->history = tl_model_get_history (self->analysis.model);
  self->state = state;
  tl_handler_rows_init (&self->handler_rows, self->history, self->handlers);
  tl_kernel_state_add_observer (state, &observer, self);
  tl_traceset_context_add_trace_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_STATE, record_host,
                                      self, NULL);
}

static void
end_segment (gpointer data, TlTime end)
{
  Timelines *self = data;

  self->n_contradictions = tl_kernel_state_get_n_contradictions (self->state);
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
clear (gpointer data)
{
  Timelines *self = data;

  g_clear_pointer (&self->catalog, release_catalog);
  tl_record_table_clear (&self->handler_rows.tracks);
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Timelines *self = data;

  self->threads = tl_keeper_add_array (keeper, sizeof (ThreadRecord));
  self->cpus = tl_keeper_add_array (keeper, sizeof (CpuRecord));
  self->handlers = tl_keeper_add_array (keeper, sizeof (TlHandlerInfo));
  self->host_names = tl_keeper_add_array (keeper, sizeof (TlStringId));
  self->trace_hosts = tl_keeper_add_array (keeper, sizeof (guint));
  tl_keeper_add_value (keeper, &self->n_contradictions, sizeof self->n_contradictions);
}

const TlAnalysisType tl_timelines_analysis = { sizeof (Timelines), init, clear, subscribe,
                                               end_segment };

static TlCatalog *
make_catalog (Timelines *self, TlModel *model)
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
tl_model_ref_catalog (TlModel *model)
{
  static GMutex mutex; /* For the latest snapshot, since readers share the model's lock. */
  Timelines *self = tl_model_get_analysis (model, &tl_timelines_analysis);
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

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

  return ((Timelines *) tl_model_get_analysis (model, &tl_timelines_analysis))->cpus->len > 0;
}
