/* Adds a tally up into a tree. */
#include "state/analyses/statistics/function-leaves.h"
#include "state/analyses/statistics/functions.h"
#include "state/analyses/statistics/tally-private.h"

typedef struct
{
  TlTally *tally;
  TlStatPath scope;
  const TlStatLevel *levels;
  guint n_levels;
  GArray *nodes;
  TlRecordTable index; /* Record N is the parent and the value of node N + 1. */
} Grouping;

void
tl_measures_add (TlMeasures *sum, const TlMeasures *part)
{
  sum->events += part->events;
  sum->cpu_ns = tl_time_shift (sum->cpu_ns, part->cpu_ns);
  sum->cumulative_ns = tl_time_shift (sum->cumulative_ns, part->cumulative_ns);
  sum->elapsed_ns = tl_time_shift (sum->elapsed_ns, part->elapsed_ns);
  sum->idle_ns = tl_time_shift (sum->idle_ns, part->idle_ns);
  sum->unknown_ns = tl_time_shift (sum->unknown_ns, part->unknown_ns);
}

static gboolean
is_within (const TlStatPath *path, const TlStatPath *scope)
{
  for (guint level = 0; scope->levels >> level != 0; level++)
    if (tl_stat_path_has (scope, level) &&
        (!tl_stat_path_has (path, level) || path->values[level] != scope->values[level]))
      return FALSE;

  return TRUE;
}

/* Adds @measures once to each node from the root down, as far as @path has the levels. */
static void
contribute (const TlStatPath *path, const TlMeasures *measures, gpointer grouping)
{
  Grouping *self = grouping;
  guint node = 0;

  if (!is_within (path, &self->scope))
    return;

  for (guint depth = 0;; depth++)
    {
      tl_measures_add (&g_array_index (self->nodes, TlStatNode, node).measures, measures);
      if (depth == self->n_levels || !tl_stat_path_has (path, self->levels[depth]))
        return;

      TlStatLevel level = self->levels[depth];
      TlStatNode child = { node, depth + 1, level, path->values[level] };

      node = tl_record_table_obtain (&self->index, (TlRecordKey){ node, child.value }) + 1;
      if (node == self->nodes->len)
        g_array_append_val (self->nodes, child);
    }
}

static TlStatPath
get_leaf_path (TlTally *self, const TlStatLeaf *leaf)
{
  TlStatPath path = { 0 };
  gboolean has_trace = leaf->host < self->host_traces->len;

  tl_stat_path_set (&path, TL_STAT_TRACE,
                    has_trace ? g_array_index (self->host_traces, guint, leaf->host) : 0);
  tl_stat_path_set (&path, TL_STAT_CPU, TL_STAT_ON_HOST (leaf->host, leaf->cpu));
  tl_stat_path_set (&path, TL_STAT_PROCESS, leaf->process);
  tl_stat_path_set (&path, TL_STAT_MODE, leaf->mode);
  tl_stat_path_set (&path, TL_STAT_SUBMODE, TL_STAT_IN_MODE (leaf->mode, leaf->submode));
  return path;
}

static void
group_times (Grouping *self, const TlStatPath *leaf_path, const TlMeasures *times)
{
  if (times->cpu_ns != 0 || times->elapsed_ns != 0)
    contribute (leaf_path, times, self);
}

static void
group_count (Grouping *self, TlStatPath *leaf_path, TlStatLeafCount count)
{
  tl_stat_path_set (leaf_path, TL_STAT_TRACE, count.trace);
  tl_stat_path_set (leaf_path, TL_STAT_EVENT, count.name);
  contribute (leaf_path, &(TlMeasures){ .events = count.n_events }, self);
}

static void
group_merged (Grouping *self)
{
  TlTally *tally = self->tally;

  for (guint i = 0; i < tally->leaves.n_records; i++)
    {
      const TlMergedLeaf *merged = tl_record_table_get (&tally->leaves, i);
      TlStatPath path = get_leaf_path (tally, &merged->leaf);

      group_times (self, &path, &merged->leaf.times);
    }

  for (guint i = 0; i < tally->counts.n_records; i++)
    {
      const TlMergedCount *sum = tl_record_table_get (&tally->counts, i);
      const TlMergedLeaf *merged = tl_record_table_get (&tally->leaves, sum->key.high);
      TlStatPath path = get_leaf_path (tally, &merged->leaf);

      group_count (self, &path, sum->count);
    }
}

static void
group_leaf (Grouping *self, TlStatPath *path, const TlStatLeaf *leaf, TlByteReader *counts)
{
  group_times (self, path, &leaf->times);
  for (guint i = 0; i < leaf->n_counts; i++)
    group_count (self, path, tl_stat_leaf_take_count (counts));
}

static void
group_digest (Grouping *self, const TlDigest *digest)
{
  TlByteReader reader = tl_byte_reader_for (digest->bytes);
  TlStatLeaf leaf;

  while (tl_stat_leaf_take (&reader, &leaf))
    {
      TlStatPath path = get_leaf_path (self->tally, &leaf);

      group_leaf (self, &path, &leaf, &reader);
    }
}

static void
group_gaps (Grouping *self)
{
  for (guint i = 0; i < self->tally->cpus.n_records; i++)
    {
      const TlCpuGap *gap = tl_record_table_get (&self->tally->cpus, i);
      TlStatLeaf leaf = { .host = gap->key.high, .cpu = gap->key.low, .mode = TL_MODE_UNKNOWN };
      TlStatPath path = get_leaf_path (self->tally, &leaf);

      if (gap->unknown_ns > 0)
        contribute (&path, &(TlMeasures){ .unknown_ns = gap->unknown_ns }, self);
    }
}

static void
group_leaves (Grouping *self, GCancellable *cancellable)
{
  GArray *digests = self->tally->digests;

  group_merged (self);
  for (guint i = self->tally->n_merged;
       i < digests->len && !g_cancellable_is_cancelled (cancellable); i++)
    group_digest (self, &g_array_index (digests, TlDigest, i));
  group_gaps (self);
}

static void
group_functions (Grouping *self, GCancellable *cancellable)
{
  TlTally *tally = self->tally;

  if (g_atomic_pointer_get (&tally->profile) == NULL)
    {
      TlCallProfile *profile = tl_call_profile_new (
          tally->model, &(TlCallQuery){ tally->range, .counts_events = TRUE }, cancellable, NULL);

      if (profile == NULL)
        return;
      if (!g_atomic_pointer_compare_and_exchange (&tally->profile, NULL, profile))
        tl_call_profile_unref (profile);
    }

  tl_stat_foreach_function (tally->profile, contribute, self);
}

static void
group_function_leaf (TlStringId function, const TlStatLeaf *leaf, TlByteReader *counts,
                     gpointer grouping)
{
  Grouping *self = grouping;
  TlStatPath path = get_leaf_path (self->tally, leaf);

  tl_stat_path_set (&path, TL_STAT_FUNCTION, function);
  group_leaf (self, &path, leaf, counts);
}

/* Returns: a bit for each level, as in a TlStatPath. */
static guint
get_used_levels (const Grouping *self)
{
  guint levels = self->scope.levels;

  for (guint i = 0; i < self->n_levels; i++)
    levels |= 1u << self->levels[i];
  return levels;
}

GArray *
tl_tally_group (TlTally *self, const TlStatPath *scope, const TlStatLevel *levels, guint n_levels,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, TRUE, sizeof (TlStatNode));
  Grouping grouping = { self, scope ? *scope : (TlStatPath){ 0 }, levels, n_levels, nodes };

  g_array_set_size (nodes, 1);
  tl_record_table_init (&grouping.index, sizeof (TlRecordKey));

  guint used = get_used_levels (&grouping);

  if (!(used & 1u << TL_STAT_FUNCTION))
    group_leaves (&grouping, cancellable);
  else if (used & ~TL_STAT_FUNCTION_LEVELS)
    tl_stat_foreach_function_leaf (self->model, self->range, group_function_leaf, &grouping,
                                   cancellable);
  else
    group_functions (&grouping, cancellable);

  tl_record_table_clear (&grouping.index);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&nodes);
}
