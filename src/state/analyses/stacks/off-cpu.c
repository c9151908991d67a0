/* The profile of waiting and running, from the rows of threads and of their calls. */
#include "state/analyses/calls/calls.h"
#include "state/analyses/stacks/builder.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/timelines/catalog.h"
#include "state/model/scan.h"

typedef struct
{
  TlRange range;
  GCancellable *cancellable;
  TlStackBuilder *builder;
  TlModel *model;
  GArray *functions; /* TlFunctionId */
  TlStringId asleep, runnable, interrupted;

  TlThreadIdentity thread;
  gboolean has_task;
  TlTaskId task;
} Gathering;

/* Returns: when the stack that is open at @time changes. */
static TlTime
push_calls (Gathering *self, TlTime time)
{
  TlTime until = tl_calls_list_functions (self->model, self->task, time, self->functions);

  for (guint i = 0; i < self->functions->len; i++)
    {
      TlFunction function =
          tl_calls_get_function (self->model, g_array_index (self->functions, TlFunctionId, i));

      tl_stack_builder_push (self->builder, &function);
    }
  return until;
}

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  Gathering *self = data;
  TlThreadStatus status = interval->payload.state;
  gboolean is_on_cpu = status != TL_THREAD_BLOCKED && status != TL_THREAD_WAIT_CPU;
  TlRange rest = tl_range_intersect (interval->range, self->range);

  while (status != TL_THREAD_UNKNOWN && !tl_range_is_empty (rest))
    {
      tl_stack_builder_begin (self->builder, &self->thread, is_on_cpu);

      TlTime until = self->has_task ? push_calls (self, rest.begin) : rest.end;
      TlRange part = { rest.begin, MIN (until, rest.end) };

      if (status == TL_THREAD_INTERRUPTED)
        tl_stack_builder_push_name (self->builder, self->interrupted);
      if (interval->payload.detail != 0)
        tl_stack_builder_push_name (self->builder, interval->payload.detail);
      if (!is_on_cpu)
        tl_stack_builder_push_name (self->builder,
                                    status == TL_THREAD_BLOCKED ? self->asleep : self->runnable);
      tl_stack_builder_end (self->builder, part);
      rest.begin = part.end;
    }

  return !g_cancellable_is_cancelled (self->cancellable);
}

static gboolean
has_calls (Gathering *self)
{
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (self->model);

  for (TlTaskId id = 0; id < catalog->tasks->len; id++)
    if (tl_call_catalog_get_task (catalog, id)->n_levels > 0 &&
        tl_call_catalog_get_task (catalog, id)->thread != TL_THREAD_NONE)
      return TRUE;

  return FALSE;
}

/* Returns: its row, or TL_ROW_NONE if it is left out. */
static TlRowId
choose_thread (Gathering *self, const TlThreadInfo *info, gboolean needs_calls)
{
  TlTask task = { 0 };

  self->thread = info->identity;
  self->has_task = needs_calls && tl_calls_find_thread (self->model, info->identity.id, &task) &&
                   task.n_levels > 0;
  self->task = task.id;
  return (needs_calls ? self->has_task : info->cpu_ns > 0) ? info->row : TL_ROW_NONE;
}

TlCallProfile *
tl_off_cpu_profile_new (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlStackBuilder) builder = tl_stack_builder_new (model);
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (TlFunctionId));
  TlStringTable *strings = tl_model_get_strings (model);
  Gathering self = {
    range,
    cancellable,
    builder,
    model,
    functions,
    tl_string_table_intern (strings, "[asleep]", -1),
    tl_string_table_intern (strings, "[waiting for a CPU]", -1),
    tl_string_table_intern (strings, "[interrupted]", -1),
  };
  gboolean needs_calls = has_calls (&self);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      TlRowId row = choose_thread (&self, &catalog->threads[id], needs_calls);

      tl_history_foreach (catalog->history, row, range, 1, add_interval, &self);
      tl_scan_set_progress (cancellable, (double) id / catalog->n_threads);
    }

  return tl_stack_builder_finish (builder, cancellable, error);
}
