#include "core/base/hints.h"
#include "state/analyses/calls/calls-private.h"

#include "core/trace/excerpt.h"
#include "state/store/cache/record-table.h"

#include <math.h>

/* A task's rows: its marks, then one for each depth. */
#define MARK_ROW 0
#define FIRST_CALL_ROW 1

#define STATE_MARK 1

typedef struct
{
  TlAnalysis analysis;

  TlCallCatalog catalog;
  GPtrArray *rows;  /* For each task, an array of TlRowId. */
  GArray *counters; /* TlCallCounter */
  GArray *paths;    /* TlCallPath */
  GArray *interruptions;
  GArray *unfinished; /* TlInterruption */

  /* While it is fed. */
  gboolean is_finishing;
  TlHistory *history;
  TlCallTracker *tracker;
  TlPathGatherer gatherer;
  TlRecordTable counter_keys; /* Record N is the process and the name of counter N. */
} Calls;

static GArray *
add_task_rows (GPtrArray *tasks)
{
  GArray *rows = g_array_new (FALSE, TRUE, sizeof (TlRowId));

  g_ptr_array_add (tasks, rows);
  return rows;
}

static TlRowId
get_row (Calls *self, TlTaskId task, guint index)
{
  GArray *rows = task < self->rows->len ? g_ptr_array_index (self->rows, task) : NULL;

  return rows != NULL && index < rows->len ? g_array_index (rows, TlRowId, index) : TL_ROW_NONE;
}

static inline TlRowId
ensure_row (Calls *self, TlTaskId task, guint index)
{
  TlRowId row = get_row (self, task, index);

  if (TL_LIKELY (row != TL_ROW_NONE))
    return row;

  while (self->rows->len <= task)
    add_task_rows (self->rows);

  GArray *rows = g_ptr_array_index (self->rows, task);

  g_array_set_size (rows, MAX (rows->len, index + 1));
  return g_array_index (rows, TlRowId, index) = tl_history_add_row (self->history, TL_ROW_STATES);
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Calls *self = data;
  TlPayload payload = {
    .state = tl_call_catalog_get_function (&self->catalog, call->function)->kind,
    .detail = call->function,
    .link = call->flags,
  };

  tl_history_set (self->history, ensure_row (self, task->id, FIRST_CALL_ROW + call->depth),
                  call->range.begin, payload);
  tl_path_gatherer_enter (&self->gatherer, task, call, event);
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Calls *self = data;

  tl_history_set (self->history, get_row (self, task->id, FIRST_CALL_ROW + call->depth),
                  call->range.end, (TlPayload){ .state = TL_STATE_NONE });
  if (TL_UNLIKELY (call->flags & TL_CALL_INTERRUPTED))
    tl_interruptions_add (self->interruptions, task, call);
  else if (TL_UNLIKELY (call->flags & TL_CALL_UNFINISHED || self->is_finishing))
    tl_interruptions_add (self->unfinished, task, call);
  tl_path_gatherer_leave (&self->gatherer, task, call, event);
}

/* What a mark or a counter calls itself, or else its class's name. */
static TlStringId
intern_note_name (Calls *self, const TlEvent *event)
{
  TlStringTable *strings = tl_model_get_strings (self->analysis.model);
  const TlValue *name = tl_event_find_value (event, TL_SCOPE_PAYLOAD, TL_FIELD_NAME);

  if (name != NULL && name->type == TL_VALUE_STRING)
    return tl_string_table_intern (strings, name->bytes, name->length);
  return tl_string_table_intern (strings, event->klass->name, -1);
}

static TlRowId
ensure_counter_row (Calls *self, guint32 process, TlStringId name)
{
  guint index = tl_record_table_obtain (&self->counter_keys, (TlRecordKey){ process, name });

  if (index == self->counters->len)
    {
      TlCallCounter counter = { process, name, tl_history_add_row (self->history, TL_ROW_COUNTER) };

      g_array_append_val (self->counters, counter);
    }
  return g_array_index (self->counters, TlCallCounter, index).row;
}

static void
record_counter (Calls *self, const TlTask *task, const TlEvent *event)
{
  const TlValue *value = tl_event_find_value (event, TL_SCOPE_PAYLOAD, TL_FIELD_VALUE);
  TlStringId name = intern_note_name (self, event);
  double number;

  if (!tl_value_get_number (value, &number) || value->type == TL_VALUE_BOOLEAN)
    return;

  TlRowId row = ensure_counter_row (self, task->process, name);

  if (isfinite (number))
    tl_history_set_number (self->history, row, event->time, number);
  else
    tl_history_set (self->history, row, event->time, (TlPayload){ .state = TL_STATE_NONE });
}

static void
on_noted (gpointer data, const TlTask *task, guint depth, const TlEvent *event)
{
  Calls *self = data;

  if (g_str_equal (event->klass->name, TL_EVENT_COUNTER))
    record_counter (self, task, event);
  else if (!g_str_has_prefix (event->klass->name, TL_EVENT_TASK_PREFIX) &&
           event->time < TL_TIME_MAX)
    {
      TlRowId row = ensure_row (self, task->id, MARK_ROW);
      TlPayload mark = { .state = STATE_MARK, .detail = intern_note_name (self, event) };

      tl_history_set (self->history, row, event->time, mark);
      tl_history_set (self->history, row, event->time + 1, (TlPayload){ .state = TL_STATE_NONE });
    }
}

/* Gives the counters of a task's process the values that its excerpt begins with. */
static void
begin_counters (Calls *self, TlTrace *trace, const TlTask *task)
{
  TlStringTable *strings = tl_model_get_strings (self->analysis.model);

  TL_FOREACH_RECORD (record, trace, "counter")
    {
      double number = g_ascii_strtod (tl_record_get_text (*record, "value"), NULL);
      const char *name = tl_record_get_text (*record, "name");

      if (tl_record_get_int (*record, "pid", TL_ID_NONE) == task->pid && isfinite (number))
        tl_history_set_number (
            self->history,
            ensure_counter_row (self, task->process, tl_string_table_intern (strings, name, -1)),
            tl_trace_get_excerpt (trace)->extent.begin, number);
    }
}

static TlHookResult
on_begin (TlTracesetContext *context, gpointer data)
{
  Calls *self = data;
  TlTraceset *traceset = tl_traceset_context_get_traceset (context);
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);

  tl_call_tracker_begin (self->tracker, TRUE);
  for (TlTaskId id = 0; id < self->catalog.tasks->len; id++)
    {
      const TlTask *task = tl_call_catalog_get_task (&self->catalog, id);

      if (g_hash_table_add (processes, GUINT_TO_POINTER (task->process)))
        begin_counters (self, tl_traceset_get_trace (traceset, task->trace), task);
    }
  return TL_HOOK_CONTINUE;
}

static void
subscribe (gpointer data, TlTracesetContext *context, TlKernelState *state)
{
  static const TlCallObserver observer = { on_entered, on_left, on_noted };
  Calls *self = data;

  self->history = tl_model_get_history (self->analysis.model);
  tl_path_gatherer_init (&self->gatherer, self->paths, 0);
  self->tracker = tl_call_tracker_new (context, state, &self->catalog, &observer, self);
  tl_traceset_context_add_traceset_hook (context, TL_STAGE_BEFORE, TL_PRIORITY_AFTER_STATE,
                                         on_begin, self, NULL);
}

static void
save_open (gpointer self, GByteArray *out)
{
  tl_call_tracker_save (((Calls *) self)->tracker, out);
}

void
tl_calls_resume (TlModel *model, TlReplay *replay, TlCallTracker *tracker, TlTime time)
{
  Calls *self = tl_model_get_analysis (model, &tl_calls_analysis);
  g_autoptr (GBytes) saved = tl_replay_resume (replay, &self->analysis, time);

  if (saved == NULL)
    {
      tl_call_tracker_begin (tracker, FALSE);
      return;
    }

  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlByteReader reader = tl_byte_reader_for (saved);

  tl_call_tracker_restore (tracker, &reader, &self->catalog);
}

static void
finish (gpointer data, TlTime end)
{
  Calls *self = data;

  self->is_finishing = TRUE;
  tl_call_tracker_finish (self->tracker, end);
}

static void
write_rows (gpointer data, GByteArray *out)
{
  GPtrArray *rows = data;

  tl_bytes_put_uint (out, rows->len);
  for (guint i = 0; i < rows->len; i++)
    tl_bytes_put_array (out, g_ptr_array_index (rows, i));
}

static void
read_rows (gpointer rows, TlByteReader *reader)
{
  for (guint n_tasks = tl_bytes_take_count (reader); n_tasks > 0; n_tasks--)
    tl_bytes_take_array (reader, add_task_rows (rows));
}

static void
init (gpointer data, TlKeeper *keeper)
{
  Calls *self = data;

  self->catalog = (TlCallCatalog){
    tl_keeper_add_array (keeper, sizeof (TlFunction)),
    tl_keeper_add_array (keeper, sizeof (TlFunctionAddress)),
    tl_keeper_add_array (keeper, sizeof (TlTask)),
    tl_keeper_add_array (keeper, sizeof (TlProgram)),
  };
  self->rows =
      tl_keeper_add (keeper, g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                     write_rows, read_rows, (GDestroyNotify) g_ptr_array_unref);
  self->counters = tl_keeper_add_array (keeper, sizeof (TlCallCounter));
  self->paths = tl_keeper_add_array (keeper, sizeof (TlCallPath));
  self->interruptions = tl_keeper_add_array (keeper, sizeof (TlInterruption));
  self->unfinished = tl_keeper_add_array (keeper, sizeof (TlInterruption));
  tl_record_table_init (&self->counter_keys, sizeof (TlRecordKey));
}

static void
clear (gpointer data)
{
  Calls *self = data;

  g_clear_pointer (&self->tracker, tl_call_tracker_free);
  tl_path_gatherer_clear (&self->gatherer);
  tl_record_table_clear (&self->counter_keys);
}

const TlAnalysisType tl_calls_analysis = { sizeof (Calls), init,      clear, subscribe,
                                           NULL,           save_open, finish };

static Calls *
get_calls (TlModel *model)
{
  return tl_model_get_analysis (model, &tl_calls_analysis);
}

TlCallCatalog *
tl_calls_dup_catalog (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return tl_call_catalog_copy (&get_calls (model)->catalog);
}

guint
tl_calls_get_n_tasks (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return get_calls (model)->catalog.tasks->len;
}

guint
tl_calls_get_n_functions (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return get_calls (model)->catalog.functions->len;
}

TlTask
tl_calls_get_task (TlModel *model, TlTaskId id)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return *tl_call_catalog_get_task (&get_calls (model)->catalog, id);
}

TlFunction
tl_calls_get_function (TlModel *model, TlFunctionId id)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return *tl_call_catalog_get_function (&get_calls (model)->catalog, id);
}

GArray *
tl_calls_dup_paths (TlModel *model, TlCallCatalog **catalog)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  Calls *self = get_calls (model);

  *catalog = tl_call_catalog_copy (&self->catalog);
  return g_array_copy (self->paths);
}

gboolean
tl_calls_are_partly_hidden (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  Calls *self = get_calls (model);

  for (TlTaskId id = 0; id < self->catalog.tasks->len; id++)
    if (tl_call_catalog_get_task (&self->catalog, id)->was_hidden)
      return TRUE;
  return FALSE;
}

GArray *
tl_calls_dup_interruptions (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return g_array_copy (get_calls (model)->interruptions);
}

GArray *
tl_calls_dup_unfinished (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return g_array_copy (get_calls (model)->unfinished);
}

TlRowId
tl_calls_get_row (TlModel *model, TlTaskId task, guint depth)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return get_row (get_calls (model), task, FIRST_CALL_ROW + depth);
}

TlRowId
tl_calls_get_mark_row (TlModel *model, TlTaskId task)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return get_row (get_calls (model), task, MARK_ROW);
}

GArray *
tl_calls_dup_counters (TlModel *model)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);

  return g_array_copy (get_calls (model)->counters);
}

gboolean
tl_calls_find_thread (TlModel *model, TlThreadId thread, TlTask *task)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  Calls *self = get_calls (model);

  for (guint i = 0; i < self->catalog.tasks->len && thread != TL_THREAD_NONE; i++)
    if (tl_call_catalog_get_task (&self->catalog, i)->thread == thread)
      {
        *task = *tl_call_catalog_get_task (&self->catalog, i);
        return TRUE;
      }
  return FALSE;
}

GArray *
tl_calls_dup_stack (TlModel *model, TlTaskId task, TlTime time)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlHistory *history = tl_model_get_history (model);
  GArray *stack = g_array_new (FALSE, FALSE, sizeof (TlInterval));
  TlInterval call;

  while (tl_history_find (history, get_row (get_calls (model), task, FIRST_CALL_ROW + stack->len),
                          time, &call) &&
         call.payload.state != TL_STATE_NONE)
    g_array_append_val (stack, call);
  return stack;
}

TlTime
tl_calls_list_functions (TlModel *model, TlTaskId task, TlTime time, GArray *functions)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlHistory *history = tl_model_get_history (model);
  TlTime until = TL_TIME_MAX;
  TlInterval call;

  for (g_array_set_size (functions, 0);; g_array_append_val (functions, call.payload.detail))
    {
      TlRowId row = get_row (get_calls (model), task, FIRST_CALL_ROW + functions->len);

      if (!tl_history_find (history, row, time, &call))
        {
          TlRange extent = tl_history_get_extent (history, row);

          return !tl_range_is_empty (extent) && extent.begin > time ? MIN (until, extent.begin)
                                                                    : until;
        }

      until = MIN (until, call.range.end);
      if (call.payload.state == TL_STATE_NONE)
        return until;
    }
}
