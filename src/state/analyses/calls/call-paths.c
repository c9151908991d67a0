#include "state/analyses/calls/call-paths.h"

#include "core/base/hints.h"

/* Any value is a new minimum and maximum. */
#define NO_MOMENTS ((TlMoments){ .minimum = TL_TIME_MAX, .maximum = -1 })

void
tl_path_gatherer_init (TlPathGatherer *self, GArray *paths, TlTime sample_ns)
{
  *self = (TlPathGatherer){ paths, sample_ns, g_array_new (FALSE, TRUE, sizeof (guint32)) };
  tl_record_table_init (&self->children, sizeof (TlRecordKey));
}

void
tl_path_gatherer_clear (TlPathGatherer *self)
{
  g_clear_pointer (&self->current, g_array_unref);
  tl_record_table_clear (&self->children);
}

static inline TlCallPath *
get_path (GArray *paths, guint32 index)
{
  return &g_array_index (paths, TlCallPath, index);
}

G_GNUC_NO_INLINE static guint32
ensure_path (TlPathGatherer *self, const TlTask *task, guint32 parent, TlFunctionId function)
{
  /* A task has outermost calls of its own for each program that it runs. */
  guint64 key = parent != TL_PATH_NONE ? parent : (guint64) (task->id + 1) << 32 | task->program;
  guint32 index = tl_record_table_obtain (&self->children, (TlRecordKey){ key, function });

  if (index == self->paths->len)
    {
      TlCallPath path = { parent, function, task->id, task->program, 0, G_MAXUINT32 };

      path.stats.duration = path.stats.self = path.stats.cpu = NO_MOMENTS;
      g_array_append_val (self->paths, path);
    }

  if (parent != TL_PATH_NONE)
    {
      get_path (self->paths, parent)->latest_child = index;
      get_path (self->paths, parent)->latest_function = function;
    }
  return index;
}

void
tl_path_gatherer_enter (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlPathGatherer *self = data;

  if (TL_UNLIKELY (task->id >= self->current->len))
    g_array_set_size (self->current, task->id + 1);

  guint32 *current = &g_array_index (self->current, guint32, task->id);
  guint32 index = *current - 1;

  if (index != TL_PATH_NONE && get_path (self->paths, index)->latest_function == call->function)
    index = get_path (self->paths, index)->latest_child;
  else
    index = ensure_path (self, task, index, call->function);

  *current = index + 1;
  get_path (self->paths, index)->stats.n_entries +=
      !(call->flags & (TL_CALL_INHERITED | TL_CALL_MUTED));
}

static inline void
add_value (TlMoments *moments, TlTime value)
{
  moments->count++;
  moments->minimum = MIN (moments->minimum, value);
  moments->maximum = MAX (moments->maximum, value);
  moments->squares += (double) value * (double) value;
  tl_duration_add (&moments->sum, value);
}

static inline void
count_call (TlCallStats *stats, const TlTask *task, const TlCall *call, TlTime duration,
            TlCallFlags flags)
{
  if (TL_UNLIKELY (duration < stats->duration.minimum))
    stats->shortest = (TlCallPlace){ call->range.begin, task->id };
  if (TL_UNLIKELY (duration > stats->duration.maximum))
    stats->longest = (TlCallPlace){ call->range.begin, task->id };

  add_value (&stats->duration, duration);
  if (!(flags & TL_CALL_SELF_UNKNOWN))
    add_value (&stats->self, call->self_ns);
  if (task->has_cpu_time && !(flags & TL_CALL_CPU_UNKNOWN))
    add_value (&stats->cpu, duration - call->waiting_ns);
}

static inline void
count_states (TlPathGatherer *self, TlCallStats *stats, const TlCall *call, TlTime duration)
{
  tl_duration_add (&stats->syscall_ns, call->syscall_ns);
  tl_duration_add (&stats->waiting_ns, call->waiting_ns);
  if (self->sample_ns > 0)
    stats->n_samples += duration / self->sample_ns;
}

static inline TlCallPath *
ascend (TlPathGatherer *self, const TlTask *task)
{
  guint32 *current = &g_array_index (self->current, guint32, task->id);
  TlCallPath *path = get_path (self->paths, *current - 1);

  *current = path->parent + 1;
  return path;
}

G_GNUC_NO_INLINE static void
leave_unusual (TlPathGatherer *self, const TlTask *task, const TlCall *call, TlTime duration)
{
  if (call->flags & TL_CALL_RESUMED)
    tl_path_gatherer_enter (self, task, call, NULL);

  TlCallPath *path = ascend (self, task);

  if (call->flags & TL_CALL_MUTED)
    return;

  path->stats.n_clipped += (call->flags & (TL_CALL_CLIPPED | TL_CALL_INHERITED)) == TL_CALL_CLIPPED;
  if (call->flags & TL_CALL_RESUMED)
    tl_duration_add (&path->resumed_ns, duration);
  else
    count_states (self, &path->stats, call, duration);

  if ((call->flags & (TL_CALL_CPU_UNKNOWN | TL_CALL_RESUMED)) == TL_CALL_CPU_UNKNOWN)
    tl_duration_add (&path->stats.unknown_ns, call->unknown_ns);
  if (call->flags & TL_CALL_INTERRUPTED)
    tl_duration_add (&path->interrupted_ns, duration);

  if (call->flags & (TL_CALL_ABANDONED | TL_CALL_INTERRUPTED))
    {
      tl_duration_add (&path->stats.width_ns, duration);
      return;
    }

  count_call (&path->stats, task, call, duration, call->flags);
  path->stats.n_cut += (call->flags & (TL_CALL_CUT | TL_CALL_UNFINISHED)) != 0;

  /* As in uftrace, the time that a forked process inherits adds only to its outermost function. */
  if ((call->flags & TL_CALL_INHERITED) && call->depth > 0)
    {
      tl_duration_add (&path->inherited_ns, duration);
      tl_duration_add (&path->inherited_cpu_ns, duration - call->waiting_ns);
    }
}

void
tl_path_gatherer_leave (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlTime duration = call->range.end - call->range.begin;

  if (TL_UNLIKELY (call->flags != 0))
    {
      leave_unusual (data, task, call, duration);
      return;
    }

  TlCallStats *stats = &ascend (data, task)->stats;

  count_call (stats, task, call, duration, 0);
  count_states (data, stats, call, duration);
}

static void
settle_path (TlCallPath *path, const TlTask *task, gboolean is_recursive)
{
  TlCallStats *stats = &path->stats;

  tl_duration_add (&stats->width_ns, stats->duration.sum - path->resumed_ns);
  if (task->has_cpu_time)
    {
      TlTime rest = MAX (MAX (stats->width_ns - stats->syscall_ns, 0) - stats->waiting_ns, 0);

      stats->running_ns = MAX (rest - stats->unknown_ns, 0);
    }

  if (!is_recursive)
    {
      stats->total_ns = stats->duration.sum - path->inherited_ns;
      stats->total_cpu_ns = MAX (stats->cpu.sum - path->inherited_cpu_ns, 0);
    }
}

/* How many calls of one function are open. */
typedef struct
{
  TlRecordKey key;
  guint n_open;
  guint32 outermost; /* The path of the first of them. */
} Tally;

/* Overloads are one function. A library's stub and the function behind it are two, as in uftrace.
 */
static Tally *
get_tally (TlRecordTable *tallies, const TlCallCatalog *catalog, const char *const *names,
           TlFunctionId function)
{
  TlRecordKey key = { (guintptr) names[function],
                      tl_call_catalog_get_function (catalog, function)->kind };

  return tl_record_table_lookup (tallies, key);
}

/* Inner calls add nothing to a total, since the outermost has their time. If a gap interrupted that
 * one, they take its place, up to the time that it was seen to last. */
static void
count_interrupted_recursion (TlCallPath *outermost, TlCallPath *inner)
{
  TlTime time = MIN (outermost->interrupted_ns, inner->stats.duration.sum);

  outermost->interrupted_ns -= time;
  inner->stats.total_ns = time;
  if (time > 0)
    inner->stats.total_cpu_ns =
        (TlTime) ((double) inner->stats.cpu.sum * time / inner->stats.duration.sum);
}

void
tl_call_paths_settle (GArray *paths, const TlCallCatalog *catalog, const char *const *names)
{
  g_autofree guint32 *first_child = g_new (guint32, paths->len);
  g_autofree guint32 *next_sibling = g_new (guint32, paths->len);
  g_auto (TlRecordTable) tallies;
  guint32 at = TL_PATH_NONE;

  tl_record_table_init (&tallies, sizeof (Tally));
  for (guint32 i = 0; i < paths->len; i++)
    {
      guint32 parent = get_path (paths, i)->parent;
      guint32 *first = parent == TL_PATH_NONE ? &at : &first_child[parent];

      first_child[i] = TL_PATH_NONE;
      next_sibling[i] = *first;
      *first = i;
    }

  while (at != TL_PATH_NONE)
    {
      TlCallPath *path = get_path (paths, at);
      guint32 next = first_child[at];
      Tally *tally = get_tally (&tallies, catalog, names, path->function);

      if (tally->n_open++ == 0)
        tally->outermost = at;
      settle_path (path, tl_call_catalog_get_task (catalog, path->task), tally->outermost != at);
      if (tally->outermost != at)
        count_interrupted_recursion (get_path (paths, tally->outermost), path);
      for (; next == TL_PATH_NONE && at != TL_PATH_NONE; at = get_path (paths, at)->parent)
        {
          get_tally (&tallies, catalog, names, get_path (paths, at)->function)->n_open--;
          next = next_sibling[at];
        }
      at = next;
    }
}
