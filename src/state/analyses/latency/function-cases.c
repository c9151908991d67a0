#include "state/analyses/latency/function-cases.h"

#include "state/analyses/calls/call-walk.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/latency/cells.h"

#define CASES_PER_DIGEST 65536

#define NOT_ENTERED (TL_CALL_INHERITED | TL_CALL_RESUMED)
#define NOT_RETURNED (TL_CALL_UNFINISHED | TL_CALL_ABANDONED | TL_CALL_CUT | TL_CALL_INTERRUPTED)

typedef struct
{
  TlModel *model;
  TlCallWalk *walk;
  GArray *names; /* By TlFunctionId: a TlStringId, or 0 until it is needed. */
  TlLatencyFunc func;
  gpointer data;
} Visit;

static TlStringId
get_name (Visit *self, TlFunctionId function)
{
  if (function >= self->names->len)
    g_array_set_size (self->names, function + 1);

  TlStringId *name = &g_array_index (self->names, TlStringId, function);

  if (*name == 0)
    *name = tl_string_table_intern (tl_model_get_strings (self->model),
                                    tl_call_walk_get_name (self->walk, function), -1);
  return *name;
}

/* The walk cuts a call at the start of its range, but the history has all of it.
 * Returns: TL_TIME_NONE if the trace does not show the entry. */
static TlTime
find_entry (TlModel *model, const TlTask *task, const TlCall *call)
{
  TlInterval whole;

  if (!(call->flags & TL_CALL_CLIPPED))
    return call->range.begin;
  if (!tl_history_find (tl_model_get_history (model),
                        tl_calls_get_row (model, task->id, call->depth), call->range.begin - 1,
                        &whole) ||
      whole.payload.state == TL_STATE_NONE || whole.payload.link & TL_CALL_CLIPPED)
    return TL_TIME_NONE;
  return whole.range.begin;
}

static void
visit_call (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Visit *self = data;
  const TlFunction *function =
      tl_call_catalog_get_function (tl_call_walk_get_catalog (self->walk), call->function);

  if (call->flags & (NOT_ENTERED | NOT_RETURNED) || function->kind == TL_FUNCTION_SCHEDULE)
    return;

  gboolean is_kernel_thread = task->thread != TL_THREAD_NONE && task->track == 0;
  TlLatencyCase latency = {
    .range = { find_entry (self->model, task, call), call->range.end },
    .name = get_name (self, call->function),
    .thread = is_kernel_thread ? task->thread : TL_LATENCY_TASK | task->id,
    .cpu = TL_CPU_ID_NONE,
    .kind = TL_LATENCY_FUNCTION,
  };

  if (latency.range.begin != TL_TIME_NONE)
    self->func (&latency, self->data);
}

gboolean
tl_function_cases_foreach (TlModel *model, TlRange range, TlLatencyFunc func, gpointer data,
                           GCancellable *cancellable, GError **error)
{
  static const TlCallObserver observer = { .left = visit_call };

  if (tl_calls_get_n_functions (model) == 0)
    return TRUE;

  g_autoptr (TlCallWalk) walk = tl_call_walk_new (model, NULL, range);
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (TlStringId));

  tl_call_walk_keep_returns_at_begin (walk);
  return tl_call_walk_run (walk, &observer, &(Visit){ model, walk, names, func, data }, cancellable,
                           error);
}

typedef struct
{
  GArray *digests;
  GArray *cases; /* Those of the next digest. */
  TlTime begin;  /* Of that digest. */
  TlTime latest; /* The end of its latest case. */
} Summarizer;

static void
end_digest (Summarizer *self, TlTime end)
{
  TlDigest digest = { { self->begin, end }, tl_latency_cells_from_cases (self->cases) };

  g_array_append_val (self->digests, digest);
  g_array_set_size (self->cases, 0);
  self->begin = end;
}

static void
add_case (const TlLatencyCase *latency, gpointer data)
{
  Summarizer *self = data;

  if (self->cases->len >= CASES_PER_DIGEST && latency->range.end > self->latest)
    end_digest (self, latency->range.end);
  self->latest = MAX (self->latest, latency->range.end);
  g_array_append_val (self->cases, *latency);
}

GArray *
tl_function_cases_summarize (TlModel *model, TlRange range, GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (GArray) digests = tl_digests_new ();
  g_autoptr (GArray) cases = g_array_new (FALSE, FALSE, sizeof (TlLatencyCase));
  Summarizer summarizer = { digests, cases, range.begin, TL_TIME_MIN };

  if (!tl_function_cases_foreach (model, range, add_case, &summarizer, cancellable, error))
    return NULL;

  end_digest (&summarizer, range.end);
  return g_steal_pointer (&digests);
}
