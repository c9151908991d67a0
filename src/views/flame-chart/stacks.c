#include "views/flame-chart/stacks.h"

#include "state/analyses/calls/symbols.h"

static void
copy_rows (TlStacks *self, TlModel *model)
{

  /* In this order, each has all that the one before it refers to. */
  self->counters = tl_calls_dup_counters (model);
  self->calls = tl_calls_dup_catalog (model);
  self->kernel = tl_model_ref_catalog (model);
  self->interruptions = tl_calls_dup_interruptions (model);
  self->unfinished = tl_calls_dup_unfinished (model);
  for (TlTaskId task = 0; task < self->calls->tasks->len; task++)
    {
      GArray *levels = g_array_new (FALSE, FALSE, sizeof (TlRowId));
      TlRowId row = tl_calls_get_mark_row (model, task);

      g_array_append_val (self->marks, row);
      for (guint depth = 0; depth < tl_call_catalog_get_task (self->calls, task)->n_levels; depth++)
        {
          row = tl_calls_get_row (model, task, depth);
          g_array_append_val (levels, row);
        }
      g_ptr_array_add (self->levels, levels);
    }
}

TlStacks *
tl_stacks_new (TlModel *model)
{
  TlStacks *self = g_atomic_rc_box_new0 (TlStacks);

  self->levels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->marks = g_array_new (FALSE, FALSE, sizeof (TlRowId));
  copy_rows (self, model);
  self->gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  self->names = tl_symbols_name_functions (tl_symbols_get (model));
  return self;
}

TlStacks *
tl_stacks_ref (TlStacks *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_stacks (gpointer data)
{
  TlStacks *self = data;

  g_array_unref (self->gaps);
  g_array_unref (self->interruptions);
  g_array_unref (self->unfinished);
  g_array_unref (self->counters);
  g_array_unref (self->marks);
  g_ptr_array_unref (self->levels);
  g_ptr_array_unref (self->names);
  tl_call_catalog_free (self->calls);
  tl_catalog_unref (self->kernel);
}

void
tl_stacks_unref (TlStacks *self)
{
  g_atomic_rc_box_release_full (self, clear_stacks);
}

const char *
tl_stacks_get_name (const TlStacks *self, TlFunctionId function)
{
  return function < self->names->len ? self->names->pdata[function] : "";
}

const char *
tl_stacks_get_task_name (const TlStacks *self, const TlTask *task)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (self->kernel, task->thread);

  if (task->name != 0)
    return tl_string_table_get (self->kernel->strings, task->name);
  return thread ? thread->identity.name : "";
}

GPtrArray *
tl_stacks_list_tasks (const TlStacks *self, TlThreadId thread, guint host, gint64 tid)
{
  GPtrArray *tasks = g_ptr_array_new ();

  for (TlTaskId id = 0; id < self->calls->tasks->len; id++)
    {
      const TlTask *task = tl_call_catalog_get_task (self->calls, id);

      if (thread != TL_THREAD_NONE
              ? task->thread == thread
              : task->tid == tid && tl_catalog_get_trace_host (self->kernel, task->trace) == host)
        g_ptr_array_add (tasks, (gpointer) task);
    }
  return tasks;
}

TlRowId
tl_stacks_get_row (const TlStacks *self, TlTaskId task, guint depth)
{
  GArray *levels = task < self->levels->len ? self->levels->pdata[task] : NULL;

  return levels && depth < levels->len ? g_array_index (levels, TlRowId, depth) : TL_ROW_NONE;
}

gboolean
tl_stacks_find_call (const TlStacks *self, TlTaskId task, const char *name, TlRange range,
                     guint *depth)
{
  gboolean is_found = FALSE;
  TlInterval call;

  for (guint level = 0;
       tl_history_find (self->kernel->history, tl_stacks_get_row (self, task, level), range.begin,
                        &call) &&
       call.payload.state != TL_STATE_NONE && call.range.end >= range.end;
       level++)
    if (g_str_equal (tl_stacks_get_name (self, call.payload.detail), name))
      {
        *depth = level;
        is_found = TRUE;
      }
  return is_found;
}

static void
extend (const TlStacks *self, TlRange *extent, TlRowId row)
{
  TlRange more = tl_history_get_extent (self->kernel->history, row);

  if (tl_range_is_empty (*extent))
    *extent = more;
  else if (!tl_range_is_empty (more))
    *extent = (TlRange){ MIN (extent->begin, more.begin), MAX (extent->end, more.end) };
}

TlRange
tl_stacks_get_extent (const TlStacks *self)
{
  TlRange extent = { 0, 0 };

  for (TlTaskId task = 0; task < self->calls->tasks->len; task++)
    {
      extend (self, &extent, tl_stacks_get_row (self, task, 0));
      extend (self, &extent, g_array_index (self->marks, TlRowId, task));
    }
  for (guint i = 0; i < self->counters->len; i++)
    extend (self, &extent, g_array_index (self->counters, TlCallCounter, i).row);
  return extent;
}
