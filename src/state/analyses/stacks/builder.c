#include "state/analyses/stacks/builder.h"

#include "state/analyses/calls/calls-private.h"
#include "state/analyses/stacks/stacks.h"
#include "state/analyses/timelines/catalog.h"
#include "state/store/cache/record-table.h"

struct _TlStackBuilder
{
  TlModel *model;
  TlCallCatalog *catalog;
  GArray *paths;
  TlStringId roots[2]; /* Off the CPUs, and on one. */

  /* Each record is only a key, and its number is that of the thing in the catalog or the paths. */
  TlRecordTable functions, tasks, programs, children;

  TlTaskId task;
  guint32 path; /* The open stack's innermost frame. */
};

static TlStringId
intern (TlStackBuilder *self, const char *text)
{
  return tl_string_table_intern (tl_model_get_strings (self->model), text, -1);
}

TlStackBuilder *
tl_stack_builder_new (TlModel *model)
{
  TlStackBuilder *self = g_new0 (TlStackBuilder, 1);

  self->model = model;
  self->catalog = tl_call_catalog_new ();
  self->paths = g_array_new (FALSE, FALSE, sizeof (TlCallPath));
  self->roots[FALSE] = intern (self, "Off CPU");
  self->roots[TRUE] = intern (self, TL_STACK_ON_CPU);
  tl_record_table_init (&self->functions, sizeof (TlRecordKey));
  tl_record_table_init (&self->tasks, sizeof (TlRecordKey));
  tl_record_table_init (&self->programs, sizeof (TlRecordKey));
  tl_record_table_init (&self->children, sizeof (TlRecordKey));
  return self;
}

void
tl_stack_builder_free (TlStackBuilder *self)
{
  tl_record_table_clear (&self->functions);
  tl_record_table_clear (&self->tasks);
  tl_record_table_clear (&self->programs);
  tl_record_table_clear (&self->children);
  g_clear_pointer (&self->paths, g_array_unref);
  g_clear_pointer (&self->catalog, tl_call_catalog_free);
  g_free (self);
}

/* A task's trace is what tells it from those of other hosts. */
static guint
find_first_trace (TlModel *model, guint host)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);

  for (guint i = 0; i < catalog->n_traces; i++)
    if (tl_catalog_get_trace_host (catalog, i) == host)
      return i;
  return 0;
}

static void
add_task (TlStackBuilder *self, const TlThreadIdentity *thread)
{
  gint32 pid = thread->pid != TL_TID_NONE ? thread->pid : thread->tid;
  TlTask task = { .tid = thread->tid,
                  .pid = pid,
                  .id = self->task,
                  .thread = thread->id,
                  .name = intern (self, thread->name),
                  .trace = find_first_trace (self->model, thread->host),
                  .n_levels = 1 };

  task.program =
      tl_record_table_obtain (&self->programs, (TlRecordKey){ thread->host, (guint32) pid });
  task.process = task.program;
  if (task.program == self->catalog->programs->len)
    g_array_append_vals (self->catalog->programs, &(TlProgram){ .name = task.name, .pid = pid }, 1);
  g_array_append_val (self->catalog->tasks, task);
}

void
tl_stack_builder_begin_call (TlStackBuilder *self, const TlThreadIdentity *thread)
{
  self->task = tl_record_table_obtain (
      &self->tasks,
      (TlRecordKey){ thread->id, (guint64) thread->host << 32 | (guint32) thread->tid });
  if (self->task == self->catalog->tasks->len)
    add_task (self, thread);

  self->path = TL_PATH_NONE;
}

void
tl_stack_builder_begin (TlStackBuilder *self, const TlThreadIdentity *thread, gboolean is_on_cpu)
{
  tl_stack_builder_begin_call (self, thread);
  tl_stack_builder_push_name (self, self->roots[is_on_cpu != FALSE]);
}

void
tl_stack_builder_push (TlStackBuilder *self, const TlFunction *function)
{
  TlRecordKey key = { function->name, 0 };

  if (function->name == 0)
    key = (TlRecordKey){ function->address,
                         (guint64) (function->host + 1) << 32 | (guint32) function->pid };

  TlFunctionId id = tl_record_table_obtain (&self->functions, key);
  TlCallPath path = { .parent = self->path, .function = id, .task = self->task };

  if (id == self->catalog->functions->len)
    g_array_append_vals (self->catalog->functions, function, 1);

  self->path = tl_record_table_obtain (
      &self->children, (TlRecordKey){ (guint64) self->task << 32 | path.parent, id });
  if (self->path == self->paths->len)
    {
      path.program = tl_call_catalog_get_task (self->catalog, self->task)->program;
      g_array_append_val (self->paths, path);
    }
}

void
tl_stack_builder_push_name (TlStackBuilder *self, TlStringId name)
{
  tl_stack_builder_push (self, &(TlFunction){ .name = name, .kind = TL_FUNCTION_USER });
}

static TlMoments
measure_once (TlTime duration)
{
  return (TlMoments){ 1, duration, duration, duration, (double) duration * duration };
}

static TlCallStats
measure_call (const TlStackBuilder *self, TlRange range, TlTime self_ns)
{
  TlTime duration = tl_range_length (range);
  TlCallPlace place = { range.begin, self->task };

  return (TlCallStats){ .duration = measure_once (duration),
                        .self = measure_once (self_ns),
                        .shortest = place,
                        .longest = place,
                        .total_ns = duration,
                        .n_entries = 1,
                        .width_ns = duration };
}

void
tl_stack_builder_end_call (TlStackBuilder *self, TlRange range, TlTime self_ns)
{
  TlCallStats stats = measure_call (self, range, self_ns);

  tl_call_stats_merge (&g_array_index (self->paths, TlCallPath, self->path).stats, &stats);
}

void
tl_stack_builder_end (TlStackBuilder *self, TlRange range)
{
  TlTime duration = tl_range_length (range);
  TlCallStats stats = measure_call (self, range, duration);

  for (guint32 index = self->path; index != TL_PATH_NONE && duration > 0;)
    {
      TlCallPath *path = &g_array_index (self->paths, TlCallPath, index);

      tl_call_stats_merge (&path->stats, &stats);
      stats.self = (TlMoments){ .count = 1 };
      index = path->parent;
    }
}

TlCallProfile *
tl_stack_builder_finish (TlStackBuilder *self, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  return tl_call_profile_new_from_paths (self->model, g_steal_pointer (&self->catalog),
                                         g_steal_pointer (&self->paths));
}
