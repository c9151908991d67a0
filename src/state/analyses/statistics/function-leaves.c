/* The collector of all other statistics does the counting. It is flushed whenever a thread changes
 * its function, so each of its leaves lies within one. */
#include "state/analyses/statistics/function-leaves.h"

#include "state/analyses/calls/calls-private.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/statistics/meters.h"
#include "state/model/pass.h"

typedef struct
{
  TlModel *model;
  TlRange whole;
  TlFunctionLeafFunc func;
  gpointer data;
} Request;

/* Reads one slice. Each record is the name of a function, a leaf and its counts. */
typedef struct
{
  TlModel *model;
  GByteArray *out;
  TlTracesetContext *context;
  TlCallCatalog *catalog;
  TlCallTracker *tracker;
  gpointer collector;
  gboolean has_begun;
  GByteArray *summary;
  GArray *names;   /* By TlFunctionId: its TlStringId, or 0 until it is needed. */
  GArray *current; /* By TlThreadId: the name of its innermost call, or 0. */
} Splitter;

static TlStringId *
get_slot (GArray *names, guint index)
{
  if (index >= names->len)
    g_array_set_size (names, index + 1);
  return &g_array_index (names, TlStringId, index);
}

static void
flush (Splitter *self, TlTime now)
{
  tl_stat_leaf_collector.flush (self->collector, now, g_byte_array_set_size (self->summary, 0));

  TlByteReader reader = tl_byte_reader (self->summary->data, self->summary->len);
  TlStatLeaf leaf;

  for (const guint8 *start = reader.next; tl_stat_leaf_take (&reader, &leaf); start = reader.next)
    {
      for (guint i = 0; i < leaf.n_counts; i++)
        tl_stat_leaf_take_count (&reader);
      if (leaf.process >= self->current->len || *get_slot (self->current, leaf.process) == 0)
        continue;

      tl_bytes_put_uint (self->out, *get_slot (self->current, leaf.process));
      g_byte_array_append (self->out, start, reader.next - start);
    }
}

static TlStringId
get_name (Splitter *self, TlFunctionId id)
{
  TlStringId *name = get_slot (self->names, id);

  if (*name == 0)
    *name = tl_string_table_intern (
        tl_model_get_strings (self->model),
        tl_symbols_name_function (tl_symbols_get (self->model),
                                  tl_call_catalog_get_function (self->catalog, id)),
        -1);
  return *name;
}

/* @call is NULL once the outermost has ended. */
static void
set_innermost (Splitter *self, const TlTask *task, const TlCall *call)
{
  if (task->thread == TL_THREAD_NONE)
    return;
  if (self->has_begun)
    flush (self, tl_traceset_context_get_passed_time (self->context));
  *get_slot (self->current, task->thread) = call ? get_name (self, call->function) : 0;
}

static void
on_entered (gpointer self, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  set_innermost (self, task, call);
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Splitter *self = data;

  set_innermost (
      self, task,
      call->depth > 0 ? tl_call_tracker_get_call (self->tracker, task->id, call->depth - 1) : NULL);
}

static void
read_slice (TlScan *scan, GByteArray *out, gconstpointer data)
{
  static const TlCallObserver observer = { on_entered, on_left, NULL };
  const Request *request = data;
  g_autoptr (TlCallCatalog) catalog = tl_call_catalog_new ();
  g_autoptr (GByteArray) summary = g_byte_array_new ();
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (TlStringId));
  g_autoptr (GArray) current = g_array_new (FALSE, TRUE, sizeof (TlStringId));
  TlReplay *replay = tl_replay_new (request->model);
  TlKernelState *state = replay->state;
  Splitter self = {
    request->model,     out, replay->context, catalog, .summary = summary, .names = names,
    .current = current,
  };
  TlScan approach = { { TL_TIME_MIN, scan->range.begin }, scan->cancellable, .is_slice = TRUE };
  const TlCall *call;

  /* The tracker comes first, so that an entry or exit counts for the function that runs after it.
   */
  self.tracker = tl_call_tracker_new (self.context, state, catalog, &observer, &self);
  self.collector = tl_stat_leaf_collector.create (self.context, state);
  tl_calls_resume (self.model, replay, self.tracker, scan->range.begin);
  /* The collector must meet the checkpoint's CPUs. What it counts before the slice is dropped. */
  tl_stat_leaf_collector.resume (self.collector, request->whole.begin);
  for (TlTaskId id = 0; id < catalog->tasks->len; id++)
    for (guint depth = 0; (call = tl_call_tracker_get_call (self.tracker, id, depth)); depth++)
      set_innermost (&self, tl_call_catalog_get_task (catalog, id), call);
  tl_scan_run (&approach, replay, NULL);

  tl_stat_leaf_collector.resume (self.collector, scan->range.begin);
  self.has_begun = TRUE;
  if (tl_scan_run (scan, replay, NULL))
    flush (&self, MIN (scan->range.end, request->whole.end));

  tl_replay_free (replay);
  tl_stat_leaf_collector.free (self.collector);
  tl_call_tracker_free (self.tracker);
}

static void
merge_record (TlByteReader *records, gpointer data)
{
  const Request *request = data;
  TlStringId function = tl_bytes_take_uint (records);
  TlStatLeaf leaf;

  tl_stat_leaf_take (records, &leaf);
  request->func (function, &leaf, records, request->data);
}

void
tl_stat_foreach_function_leaf (TlModel *model, TlRange range, TlFunctionLeafFunc func,
                               gpointer data, GCancellable *cancellable)
{
  Request request = { model, tl_model_get_range (model), func, data };

  range = tl_range_intersect (range, (TlRange){ request.whole.begin, request.whole.end + 1 });
  tl_pass_run (&(TlPass){ model, range, read_slice, merge_record, &request }, cancellable, NULL);
}
