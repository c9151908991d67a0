#include "export/ctf/excerpts.h"

#include "export/ctf/records.h"
#include "state/analyses/calls/calls-private.h"
#include "state/analyses/calls/carried-symbols.h"
#include "state/analyses/stacks/kallsyms.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/symbols/mappings.h"
#include "state/kernel/excerpt.h"
#include "state/model/scan.h"

/* The kernel state and the calls at one end of the range. */
typedef struct
{
  TlReplay *replay;
  TlCallCatalog *calls;
  TlCallTracker *tracker;
} Edge;

typedef struct
{
  TlModel *model;
  TlTraceset *traceset;
  TlCatalog *catalog;
  const TlCallCatalog *all_calls;
  GCancellable *cancellable;
  TlRange range; /* Of the events. */
  TlRange extent;
  Edge start, end;
  GHashTable *callers; /* From each function of the range to a task that called it. */
  GPtrArray *texts;    /* By trace: a GString, or NULL. */
} Gathering;

/* Reading the range */

static gboolean
read_until (Gathering *self, Edge *edge, TlTime time, GError **error)
{
  return tl_scan_run (&(TlScan){ { TL_TIME_MIN, time }, self->cancellable }, edge->replay, error);
}

static gboolean
go_to_start (Gathering *self, Edge *edge, GError **error)
{
  edge->replay = tl_replay_new (self->model);
  edge->calls = tl_call_catalog_new ();
  edge->tracker = tl_call_tracker_new (edge->replay->context, edge->replay->state, edge->calls,
                                       &(TlCallObserver){ NULL }, self);
  tl_calls_resume (self->model, edge->replay, edge->tracker, self->range.begin);
  return read_until (self, edge, self->range.begin, error);
}

static void
edge_clear (Edge *edge)
{
  g_clear_pointer (&edge->replay, tl_replay_free);
  g_clear_pointer (&edge->tracker, tl_call_tracker_free);
  g_clear_pointer (&edge->calls, tl_call_catalog_free);
}

static void
note_call (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  g_hash_table_insert (((Gathering *) data)->callers, GUINT_TO_POINTER (call->function),
                       GUINT_TO_POINTER (task->id));
}

static gboolean
read_range (Gathering *self, GError **error)
{
  const TlCall *call;

  if (!go_to_start (self, &self->start, error) || !go_to_start (self, &self->end, error))
    return FALSE;

  for (TlTaskId id = 0; id < self->start.calls->tasks->len; id++)
    for (guint depth = 0; (call = tl_call_tracker_get_call (self->start.tracker, id, depth));
         depth++)
      note_call (self, tl_call_catalog_get_task (self->start.calls, id), call, NULL);

  tl_call_tracker_set_observer (self->end.tracker, &(TlCallObserver){ note_call });
  return read_until (self, &self->end, self->range.end, error);
}

/* The state */

static void
write_hindsight (Gathering *self, guint host, GString *out)
{
  TlKernelState *state = self->end.replay->state;

  for (TlThreadId id = 1; id <= self->catalog->n_threads; id++)
    {
      const TlThreadInfo *info = tl_catalog_get_thread (self->catalog, id);
      const TlThread *thread = tl_kernel_state_find_thread (state, host, info->identity.tid);
      TlInterval last;

      if (thread != NULL && thread->identity.id == id &&
          tl_history_find (self->catalog->history, info->row, self->extent.end - 1, &last))
        tl_kernel_state_write_hindsight (state, thread, &info->identity, last.payload.state,
                                         last.payload.cpu, out);
    }
}

/* Returns: (transfer full): the set of the processes that have any. */
static GHashTable *
write_counters (Gathering *self, TlTrace *trace, GString *out)
{
  g_autoptr (GArray) counters = tl_calls_dup_counters (self->model);
  g_autoptr (GHashTable) tasks = g_hash_table_new (NULL, NULL); /* One of each process. */
  GHashTable *processes = g_hash_table_new (NULL, NULL);

  for (TlTaskId id = 0; id < self->start.calls->tasks->len; id++)
    {
      TlTask *task = tl_call_catalog_get_task (self->start.calls, id);

      if (task->trace == tl_trace_get_index (trace))
        g_hash_table_insert (tasks, GUINT_TO_POINTER (task->process), task);
    }

  for (guint i = 0; i < counters->len; i++)
    {
      const TlCallCounter *counter = &g_array_index (counters, TlCallCounter, i);
      const TlTask *task = g_hash_table_lookup (tasks, GUINT_TO_POINTER (counter->process));
      char digits[G_ASCII_DTOSTR_BUF_SIZE];
      TlInterval value;

      if (task == NULL ||
          !tl_history_find (self->catalog->history, counter->row, self->extent.begin, &value) ||
          value.payload.state != TL_STATE_COUNTING)
        continue;

      tl_record_begin (out, "counter");
      tl_record_put_int (out, "pid", task->pid, TL_ID_NONE);
      tl_record_put_text (out, "name", tl_string_table_get (self->catalog->strings, counter->name));
      tl_record_put_text (out, "value",
                          g_ascii_dtostr (digits, sizeof digits, value.payload.number));
      g_hash_table_add (processes, GUINT_TO_POINTER (counter->process));
    }
  return processes;
}

static TlExcerpt
describe_excerpt (Gathering *self, TlTrace *trace)
{
  const TlExcerpt *earlier = tl_trace_get_excerpt (trace);
  guint host = tl_catalog_get_trace_host (self->catalog, tl_trace_get_index (trace));

  return (TlExcerpt){
    .extent = self->extent,
    .is_cut = self->range.end <= tl_model_get_range (self->model).end ||
              (earlier != NULL && earlier->is_cut),
    .goes_on = tl_trace_goes_on (trace, self->range.end) ||
               (earlier != NULL && earlier->goes_on && earlier->extent.end >= self->extent.end),
    .trace_name = tl_trace_get_name (trace),
    .host_name = tl_catalog_get_host_name (self->catalog, host),
  };
}

static gboolean
is_recording (TlTrace *trace, TlRange range)
{
  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    if (!tl_range_is_empty (tl_range_intersect (
            tl_tracefile_get_bounds (tl_trace_get_tracefile (trace, i)), range)))
      return TRUE;
  return FALSE;
}

/* Returns: (nullable) */
static GString *
write_state (Gathering *self, TlTrace *trace)
{
  TlKernelState *state = self->start.replay->state;
  guint host = tl_kernel_state_get_trace_host (state, trace);
  TlExcerpt excerpt = describe_excerpt (self, trace);
  g_autoptr (GString) out = tl_excerpt_begin (&excerpt);
  g_autoptr (GHashTable) counting = write_counters (self, trace, out);
  guint n_open = g_hash_table_size (counting) +
                 tl_call_tracker_write_start (self->start.tracker, self->end.tracker, trace,
                                              self->catalog, counting, out);

  tl_call_tracker_write_hindsight (self->end.tracker, trace, self->extent.begin, self->all_calls,
                                   out);
  if (trace == tl_kernel_state_get_main_trace (state, host))
    {
      n_open += tl_kernel_state_write_start (state, host, self->extent, out);
      if (excerpt.goes_on)
        write_hindsight (self, host, out);
    }

  /* A trace in which nothing happens is kept too, or it would seem not to have been recorded. */
  if (tl_trace_touches (trace, self->range) || is_recording (trace, self->range) ||
      (n_open > 0 && excerpt.goes_on))
    return g_steal_pointer (&out);
  return NULL;
}

/* Names */

/* Returns: (nullable): the text that takes the names of a host's functions. */
static GString *
find_host_text (Gathering *self, guint host)
{
  for (guint i = 0; i < self->texts->len; i++)
    if (self->texts->pdata[i] != NULL && tl_catalog_get_trace_host (self->catalog, i) == host)
      return self->texts->pdata[i];
  return NULL;
}

/* The binary's place is written too, so that a name that is missing can still be looked up.
 * @written is the set of those that are. */
static void
write_function (Gathering *self, const TlTask *task, const TlFunction *function,
                GHashTable *written)
{
  GString *out = find_host_text (self, function->host);

  if (out == NULL || function->address == 0)
    return;

  TlSymbol symbol = tl_symbols_describe_function (tl_symbols_get (self->model), task, function);

  tl_carried_symbols_write (function, &symbol, self->extent.begin, out);
  if (function->name != 0)
    return;

  TlMapping mapping = tl_mappings_find (self->model, function->host, function->pid_ns,
                                        function->pid, function->address, function->seen);
  g_autoptr (GString) record = g_string_new (NULL);

  tl_mapping_write (self->model, &mapping, function->pid, self->extent, record);
  if (g_hash_table_add (written, g_strdup_printf ("%u%s", function->host, record->str)))
    g_string_append (out, record->str);
}

static void
write_called_functions (Gathering *self, GHashTable *written)
{
  const TlCallCatalog *calls = self->end.calls;
  gpointer task;

  for (TlFunctionId id = 0; id < calls->functions->len; id++)
    if (g_hash_table_lookup_extended (self->callers, GUINT_TO_POINTER (id), NULL, &task))
      write_function (self, tl_call_catalog_get_task (calls, GPOINTER_TO_UINT (task)),
                      tl_call_catalog_get_function (calls, id), written);
}

static gboolean
write_stack_functions (Gathering *self, GHashTable *written, GError **error)
{
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (TlCallProfile) profile = tl_recorded_stack_profile_gather (
      self->model, self->range, addresses, self->cancellable, error);

  if (profile == NULL)
    return FALSE;

  for (TlFunctionId id = 0; id < profile->catalog->functions->len; id++)
    write_function (self, tl_call_catalog_get_task (profile->catalog, 0),
                    tl_call_catalog_get_function (profile->catalog, id), written);

  for (guint i = 0; i < self->texts->len; i++)
    if (self->texts->pdata[i] != NULL)
      {
        tl_kallsyms_write (self->model, addresses, self->texts->pdata[i]);
        break;
      }
  return TRUE;
}

static gboolean
gather (Gathering *self, GError **error)
{
  g_autoptr (GHashTable) written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (!read_range (self, error))
    return FALSE;

  for (guint i = 0; i < tl_traceset_get_n_traces (self->traceset); i++)
    g_ptr_array_add (self->texts, write_state (self, tl_traceset_get_trace (self->traceset, i)));

  write_called_functions (self, written);
  if (tl_traceset_has_recorded_stacks (self->traceset) &&
      !write_stack_functions (self, written, error))
    return FALSE;

  for (guint i = 0; i < self->texts->len; i++)
    if (self->texts->pdata[i] != NULL)
      tl_excerpt_end (self->texts->pdata[i]);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static void
free_text (gpointer text)
{
  if (text != NULL)
    g_string_free (text, TRUE);
}

GPtrArray *
tl_excerpts_gather (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  TlRange whole = tl_model_get_range (model);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (TlCallCatalog) all_calls = tl_calls_dup_catalog (model);
  g_autoptr (GHashTable) callers = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (free_text);
  Gathering self = {
    .model = model,
    .traceset = tl_model_get_traceset (model),
    .catalog = catalog,
    .all_calls = all_calls,
    .cancellable = cancellable,
    .range = tl_range_intersect (range, (TlRange){ whole.begin, whole.end + 1 }),
    .extent = tl_range_intersect (range, whole),
    .callers = callers,
    .texts = texts,
  };
  gboolean is_done = gather (&self, error);

  edge_clear (&self.start);
  edge_clear (&self.end);
  return is_done ? g_steal_pointer (&texts) : NULL;
}
