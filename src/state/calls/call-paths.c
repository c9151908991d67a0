#include "state/calls/call-paths.h"

#include "state/calls/pair-map.h"

struct _TlPathGatherer
{
  GArray *paths;
  TlTime sample_ns;
  GArray *current;        /* For each task, one more than the path that it is in. */
  TlRecordTable children; /* (parent, function) → path */
};

TlPathGatherer *
tl_path_gatherer_new (GArray *paths, TlTime sample_ns)
{
  TlPathGatherer *self = g_new0 (TlPathGatherer, 1);

  self->paths = paths;
  self->sample_ns = sample_ns;
  self->current = g_array_new (FALSE, TRUE, sizeof (guint32));
  tl_pair_map_init (&self->children);
  return self;
}

void
tl_path_gatherer_free (TlPathGatherer *self)
{
  g_array_unref (self->current);
  tl_record_table_clear (&self->children);
  g_free (self);
}

static inline TlCallPath *
get_path (GArray *paths, guint32 index)
{
  return &g_array_index (paths, TlCallPath, index);
}

/* Moves the task into the path of @function. */
static inline TlCallPath *
descend (TlPathGatherer *self, const TlTask *task, TlFunctionId function)
{
  if (G_UNLIKELY (task->id >= self->current->len))
    g_array_set_size (self->current, task->id + 1);

  guint32 *current = &g_array_index (self->current, guint32, task->id);
  TlCallPath *parent = *current ? get_path (self->paths, *current - 1) : NULL;

  if (parent != NULL && parent->latest_child != 0 && parent->latest_function == function)
    {
      *current = parent->latest_child + 1;
      return get_path (self->paths, *current - 1);
    }

  /* A task has outermost calls of its own for each program that it runs. */
  guint64 parent_key = *current ? *current : (guint64) (task->id + 1) << 32 | task->program;
  guint32 index = tl_pair_map_get (&self->children, parent_key, function);

  if (G_UNLIKELY (index == TL_PAIR_MAP_MISSING))
    {
      TlCallPath path = { *current - 1, function, task->id, task->program };

      index = self->paths->len;
      g_array_append_val (self->paths, path);
      tl_pair_map_insert (&self->children, parent_key, function, index);
    }

  if (*current != 0)
    {
      parent = get_path (self->paths, *current - 1);
      parent->latest_child = index;
      parent->latest_function = function;
    }
  *current = index + 1;
  return get_path (self->paths, index);
}

void
tl_path_gatherer_enter (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCallPath *path = descend (data, task, call->function);

  if (!(call->flags & (TL_CALL_INHERITED | TL_CALL_MUTED)))
    path->stats.n_entries++;
}

static inline void
count_call (TlCallStats *stats, const TlTask *task, const TlCall *call, TlTime duration)
{
  TlCallPlace place = { call->range.begin, task->id };
  TlTime cpu_ns = task->has_cpu_time ? MAX (duration - call->waiting_ns, 0) : 0;

  if (stats->duration.count == 0 || duration < stats->duration.minimum)
    stats->shortest = place;
  if (stats->duration.count == 0 || duration > stats->duration.maximum)
    stats->longest = place;

  tl_moments_add (&stats->duration, duration);
  tl_moments_add (&stats->self, call->self_ns);
  if (task->has_cpu_time)
    tl_moments_add (&stats->cpu, cpu_ns);

  /* As in uftrace, the time that a forked process inherits adds only to its outermost function. */
  if (!(call->flags & TL_CALL_INHERITED) || call->depth == 0)
    {
      tl_duration_add (&stats->total_ns, duration);
      tl_duration_add (&stats->total_cpu_ns, cpu_ns);
    }
}

static inline void
count_width (TlPathGatherer *self, TlCallStats *stats, const TlTask *task, const TlCall *call,
             TlTime duration)
{
  tl_duration_add (&stats->width_ns, duration);
  if (self->sample_ns > 0)
    stats->n_samples += duration / self->sample_ns;

  if (task->has_cpu_time)
    {
      TlTime elsewhere = tl_time_shift (call->syscall_ns, call->waiting_ns);

      tl_duration_add (&stats->running_ns, MAX (duration - elsewhere, 0));
      tl_duration_add (&stats->syscall_ns, call->syscall_ns);
      tl_duration_add (&stats->waiting_ns, call->waiting_ns);
    }
}

void
tl_path_gatherer_leave (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlPathGatherer *self = data;
  TlTime duration = tl_range_length (call->range);

  if (G_UNLIKELY (call->flags & TL_CALL_RESUMED))
    tl_path_gatherer_enter (self, task, call, event);

  guint32 *current = &g_array_index (self->current, guint32, task->id);
  TlCallPath *path = get_path (self->paths, *current - 1);

  *current = path->parent + 1;
  if (!(call->flags & (TL_CALL_MUTED | TL_CALL_ABANDONED)))
    count_call (&path->stats, task, call, duration);
  if (!(call->flags & (TL_CALL_MUTED | TL_CALL_RESUMED)))
    count_width (self, &path->stats, task, call, duration);
}

void
tl_call_paths_discount_recursion (GArray *paths, const char *const *names)
{
  g_autofree guint32 *first_child = g_new (guint32, paths->len);
  g_autofree guint32 *next_sibling = g_new (guint32, paths->len);
  g_autoptr (GHashTable) outermost = g_hash_table_new (NULL, NULL); /* Open paths, by name. */
  guint32 at = TL_PATH_NONE;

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

      if (g_hash_table_contains (outermost, names[path->function]))
        path->stats.total_ns = path->stats.total_cpu_ns = 0;
      else
        g_hash_table_insert (outermost, (gpointer) names[path->function], path);

      for (; next == TL_PATH_NONE && at != TL_PATH_NONE; at = get_path (paths, at)->parent)
        {
          path = get_path (paths, at);
          if (g_hash_table_lookup (outermost, names[path->function]) == path)
            g_hash_table_remove (outermost, names[path->function]);
          next = next_sibling[at];
        }
      at = next;
    }
}
