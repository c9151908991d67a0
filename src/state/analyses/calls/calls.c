#include "core/base/hints.h"
#include "state/analyses/calls/calls-private.h"

#include "state/analyses/calls/tracker/pair-map.h"

#include <math.h>

/* A task's rows: its marks, then one for each depth. */
#define MARK_ROW 0
#define FIRST_CALL_ROW 1

#define STATE_MARK 1

struct _TlCalls
{
  TlAnalysis parent_instance;

  TlCallCatalog *catalog;
  GPtrArray *rows;  /* For each task, an array of TlRowId. */
  GArray *counters; /* TlCallCounter */
  GArray *paths;    /* TlCallPath */
  GArray *interruptions;

  /* While it is fed. */
  TlHistory *history;
  TlCallTracker *tracker;
  TlPathGatherer *gatherer;
  TlRecordTable counter_indexes; /* (process, name) → index */
};

G_DEFINE_FINAL_TYPE (TlCalls, tl_calls, TL_TYPE_ANALYSIS)

static GArray *
add_task_rows (TlCalls *self)
{
  GArray *rows = g_array_new (FALSE, TRUE, sizeof (TlRowId));

  g_ptr_array_add (self->rows, rows);
  return rows;
}

static TlRowId
get_row (TlCalls *self, TlTaskId task, guint index)
{
  GArray *rows = task < self->rows->len ? g_ptr_array_index (self->rows, task) : NULL;

  return rows != NULL && index < rows->len ? g_array_index (rows, TlRowId, index) : TL_ROW_NONE;
}

static inline TlRowId
ensure_row (TlCalls *self, TlTaskId task, guint index)
{
  TlRowId row = get_row (self, task, index);

  if (TL_LIKELY (row != TL_ROW_NONE))
    return row;

  while (self->rows->len <= task)
    add_task_rows (self);

  GArray *rows = g_ptr_array_index (self->rows, task);

  g_array_set_size (rows, MAX (rows->len, index + 1));
  return g_array_index (rows, TlRowId, index) = tl_history_add_row (self->history, TL_ROW_STATES);
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCalls *self = data;
  TlPayload payload = {
    .state = tl_call_catalog_get_function (self->catalog, call->function)->kind,
    .detail = call->function,
    .link = call->flags,
  };

  tl_history_set (self->history, ensure_row (self, task->id, FIRST_CALL_ROW + call->depth),
                  call->range.begin, payload);
  tl_path_gatherer_enter (self->gatherer, task, call, event);
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCalls *self = data;

  tl_history_set (self->history, get_row (self, task->id, FIRST_CALL_ROW + call->depth),
                  call->range.end, (TlPayload){ .state = TL_STATE_NONE });
  if (TL_UNLIKELY (call->flags & TL_CALL_INTERRUPTED))
    tl_interruptions_add (self->interruptions, task, call);
  tl_path_gatherer_leave (self->gatherer, task, call, event);
}

static const TlValue *
find_value (const TlEvent *event, const char *name)
{
  const TlField *field = tl_event_class_find_field (event->klass, TL_SCOPE_PAYLOAD, name);

  return field ? tl_event_get_value (event, field) : NULL;
}

/* What a mark or a counter calls itself, or else its class's name. */
static TlStringId
intern_note_name (TlCalls *self, const TlEvent *event)
{
  TlStringTable *strings = tl_model_get_strings (tl_analysis_get_model (TL_ANALYSIS (self)));
  const TlValue *name = find_value (event, TL_FIELD_NAME);

  if (name != NULL && name->type == TL_VALUE_STRING)
    return tl_string_table_intern (strings, name->bytes, name->length);
  return tl_string_table_intern (strings, event->klass->name, -1);
}

static void
record_counter (TlCalls *self, const TlTask *task, const TlEvent *event)
{
  const TlValue *value = find_value (event, TL_FIELD_VALUE);
  TlStringId name = intern_note_name (self, event);
  guint32 index = tl_pair_map_get (&self->counter_indexes, task->process, name);
  double number;

  if (value != NULL && value->type == TL_VALUE_FLOAT)
    number = value->f;
  else if (value != NULL && value->type == TL_VALUE_SIGNED)
    number = value->i;
  else if (value != NULL && value->type == TL_VALUE_UNSIGNED)
    number = value->u;
  else
    return;

  if (index == TL_PAIR_MAP_MISSING)
    {
      TlCallCounter counter = { task->process, name,
                                tl_history_add_row (self->history, TL_ROW_COUNTER) };

      index = self->counters->len;
      g_array_append_val (self->counters, counter);
      tl_pair_map_insert (&self->counter_indexes, task->process, name, index);
    }

  TlRowId row = g_array_index (self->counters, TlCallCounter, index).row;

  if (isfinite (number))
    tl_history_set_number (self->history, row, event->time, number);
  else
    tl_history_set (self->history, row, event->time, (TlPayload){ .state = TL_STATE_NONE });
}

static void
on_noted (gpointer data, const TlTask *task, guint depth, const TlEvent *event)
{
  TlCalls *self = data;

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

static void
tl_calls_subscribe (TlAnalysis *analysis, TlTracesetContext *context, TlKernelState *state)
{
  static const TlCallObserver observer = { on_entered, on_left, on_noted };
  TlCalls *self = TL_CALLS (analysis);

  self->history = tl_model_get_history (tl_analysis_get_model (analysis));
  self->gatherer = tl_path_gatherer_new (self->paths, 0);
  self->tracker = tl_call_tracker_new (context, state, self->catalog, &observer, self);
}

static void
tl_calls_save_open (TlAnalysis *analysis, GByteArray *out)
{
  tl_call_tracker_save (TL_CALLS (analysis)->tracker, out);
}

void
tl_calls_resume (TlModel *model, TlReplay *replay, TlCallTracker *tracker, TlTime time)
{
  TlCalls *self = tl_model_get_analysis (model, TL_TYPE_CALLS);
  g_autoptr (GBytes) saved = tl_replay_resume (replay, TL_ANALYSIS (self), time);

  if (saved == NULL)
    return;

  g_autoptr (TlModelLock) lock = tl_model_lock (model);
  TlByteReader reader = tl_byte_reader_for (saved);

  tl_call_tracker_restore (tracker, &reader, self->catalog);
}

static void
tl_calls_finish (TlAnalysis *analysis, TlTime end)
{
  tl_call_tracker_finish (TL_CALLS (analysis)->tracker, end);
}

static void
tl_calls_write (TlAnalysis *analysis, GByteArray *out)
{
  TlCalls *self = TL_CALLS (analysis);

  tl_call_catalog_write (self->catalog, out);
  tl_bytes_put_array (out, self->counters);
  tl_bytes_put_array (out, self->paths);
  tl_bytes_put_array (out, self->interruptions);
  tl_bytes_put_uint (out, self->rows->len);
  for (guint i = 0; i < self->rows->len; i++)
    tl_bytes_put_array (out, g_ptr_array_index (self->rows, i));
}

static void
tl_calls_read (TlAnalysis *analysis, TlByteReader *reader)
{
  TlCalls *self = TL_CALLS (analysis);

  tl_call_catalog_read (self->catalog, reader);
  tl_bytes_take_array (reader, self->counters);
  tl_bytes_take_array (reader, self->paths);
  tl_bytes_take_array (reader, self->interruptions);
  for (guint n_tasks = tl_bytes_take_count (reader); n_tasks > 0; n_tasks--)
    tl_bytes_take_array (reader, add_task_rows (self));
}

static void
tl_calls_finalize (GObject *object)
{
  TlCalls *self = TL_CALLS (object);

  g_clear_pointer (&self->tracker, tl_call_tracker_free);
  g_clear_pointer (&self->gatherer, tl_path_gatherer_free);
  tl_record_table_clear (&self->counter_indexes);
  tl_call_catalog_free (self->catalog);
  g_ptr_array_unref (self->rows);
  g_array_unref (self->counters);
  g_array_unref (self->paths);
  g_array_unref (self->interruptions);
  G_OBJECT_CLASS (tl_calls_parent_class)->finalize (object);
}

static void
tl_calls_class_init (TlCallsClass *klass)
{
  TlAnalysisClass *analysis_class = TL_ANALYSIS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_calls_finalize;
  analysis_class->subscribe = tl_calls_subscribe;
  analysis_class->save_open = tl_calls_save_open;
  analysis_class->finish = tl_calls_finish;
  analysis_class->write = tl_calls_write;
  analysis_class->read = tl_calls_read;
}

static void
tl_calls_init (TlCalls *self)
{
  self->catalog = tl_call_catalog_new ();
  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->counters = g_array_new (FALSE, FALSE, sizeof (TlCallCounter));
  self->paths = g_array_new (FALSE, FALSE, sizeof (TlCallPath));
  self->interruptions = g_array_new (FALSE, FALSE, sizeof (TlInterruption));
  tl_pair_map_init (&self->counter_indexes);
}

static TlModelLock *
lock_model (TlCalls *self)
{
  return tl_model_lock (tl_analysis_get_model (TL_ANALYSIS (self)));
}

TlCallCatalog *
tl_calls_dup_catalog (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return tl_call_catalog_copy (self->catalog);
}

guint
tl_calls_get_n_tasks (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return self->catalog->tasks->len;
}

guint
tl_calls_get_n_functions (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return self->catalog->functions->len;
}

TlTask
tl_calls_get_task (TlCalls *self, TlTaskId id)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return *tl_call_catalog_get_task (self->catalog, id);
}

TlFunction
tl_calls_get_function (TlCalls *self, TlFunctionId id)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return *tl_call_catalog_get_function (self->catalog, id);
}

GArray *
tl_calls_dup_paths (TlCalls *self, TlCallCatalog **catalog)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  *catalog = tl_call_catalog_copy (self->catalog);
  return g_array_copy (self->paths);
}

gboolean
tl_calls_are_partly_hidden (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  for (TlTaskId id = 0; id < self->catalog->tasks->len; id++)
    if (tl_call_catalog_get_task (self->catalog, id)->was_hidden)
      return TRUE;
  return FALSE;
}

GArray *
tl_calls_dup_interruptions (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return g_array_copy (self->interruptions);
}

TlRowId
tl_calls_get_row (TlCalls *self, TlTaskId task, guint depth)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return get_row (self, task, FIRST_CALL_ROW + depth);
}

TlRowId
tl_calls_get_mark_row (TlCalls *self, TlTaskId task)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return get_row (self, task, MARK_ROW);
}

GArray *
tl_calls_dup_counters (TlCalls *self)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  return g_array_copy (self->counters);
}

gboolean
tl_calls_find_thread (TlCalls *self, TlThreadId thread, TlTask *task)
{
  g_autoptr (TlModelLock) lock = lock_model (self);

  for (guint i = 0; i < self->catalog->tasks->len && thread != TL_THREAD_NONE; i++)
    if (tl_call_catalog_get_task (self->catalog, i)->thread == thread)
      {
        *task = *tl_call_catalog_get_task (self->catalog, i);
        return TRUE;
      }
  return FALSE;
}

GArray *
tl_calls_dup_stack (TlCalls *self, TlTaskId task, TlTime time)
{
  g_autoptr (TlModelLock) lock = lock_model (self);
  TlHistory *history = tl_model_get_history (tl_analysis_get_model (TL_ANALYSIS (self)));
  GArray *stack = g_array_new (FALSE, FALSE, sizeof (TlInterval));
  TlInterval call;

  while (
      tl_history_find (history, get_row (self, task, FIRST_CALL_ROW + stack->len), time, &call) &&
      call.payload.state != TL_STATE_NONE)
    g_array_append_val (stack, call);
  return stack;
}

TlTime
tl_calls_list_functions (TlCalls *self, TlTaskId task, TlTime time, GArray *functions)
{
  g_autoptr (TlModelLock) lock = lock_model (self);
  TlHistory *history = tl_model_get_history (tl_analysis_get_model (TL_ANALYSIS (self)));
  TlTime until = TL_TIME_MAX;
  TlInterval call;

  for (g_array_set_size (functions, 0);; g_array_append_val (functions, call.payload.detail))
    {
      TlRowId row = get_row (self, task, FIRST_CALL_ROW + functions->len);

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
