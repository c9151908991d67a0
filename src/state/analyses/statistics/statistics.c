#include "state/analyses/statistics/statistics.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/statistics/functions.h"
#include "state/analyses/statistics/meters.h"
#include "state/analyses/statistics/tally-private.h"

/* It bounds the memory of a tally; the digests beyond it are read again by each grouping. */
#define MAX_MERGED_LEAVES 100000

static TlRecordKey
get_cpu_key (guint host, gint32 number)
{
  return (TlRecordKey){ host, (guint32) number };
}

static guint
find_host_trace (TlTally *self, guint host)
{
  TlTraceset *traceset = tl_model_get_traceset (self->model);
  guint found = 0;
  gboolean found_kernel = FALSE;

  for (guint i = tl_traceset_get_n_traces (traceset); i-- > 0;)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);
      gboolean is_kernel = g_strcmp0 (tl_trace_get_env (trace, "domain"), "kernel") == 0;

      if (tl_catalog_get_trace_host (self->catalog, i) == host && (is_kernel || !found_kernel))
        {
          found = i;
          found_kernel = is_kernel;
        }
    }

  return found;
}

static void
list_hosts_and_cpus (TlTally *self, TlTime length)
{
  for (guint host = 0; host < self->catalog->n_hosts; host++)
    {
      guint trace = find_host_trace (self, host);

      g_array_append_val (self->host_traces, trace);
    }

  for (guint id = 0; id < self->catalog->n_cpus; id++)
    {
      const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, id);
      TlCpuGap *gap = tl_record_table_lookup (&self->cpus, get_cpu_key (cpu->host, cpu->number));

      gap->unknown_ns = length;
    }
}

/* Function tracers name their threads, which their events then need not do. */
static void
name_strangers_by_tasks (TlTally *self)
{
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (self->model);

  for (TlTaskId id = 0; id < catalog->tasks->len; id++)
    {
      const TlTask *task = tl_call_catalog_get_task (catalog, id);

      if (task->thread != TL_THREAD_NONE || task->track != 0 || task->name == 0)
        continue;

      guint host = tl_catalog_get_trace_host (self->catalog, task->trace);
      TlStranger *stranger = tl_record_table_lookup (
          &self->strangers,
          (TlRecordKey){ TL_STAT_ON_HOST (
              host, tl_stat_intern_task (tl_model_get_strings (self->model), task)) });

      stranger->name = task->name;
    }
}

/* Leaves each CPU with the time that no leaf accounts for, and learns the names of strangers. */
static void
survey_leaf (TlTally *self, const TlStatLeaf *leaf)
{
  TlCpuGap *gap = tl_record_table_find (&self->cpus, get_cpu_key (leaf->host, leaf->cpu));

  if (gap != NULL)
    gap->unknown_ns -= leaf->times.cpu_ns;

  if (leaf->process_name != 0)
    {
      TlStranger *stranger =
          tl_record_table_lookup (&self->strangers, (TlRecordKey){ leaf->process });

      stranger->name = leaf->process_name;
    }
}

static void
merge_leaf (TlTally *self, const TlStatLeaf *leaf, TlByteReader *counts)
{
  guint64 kind = (guint64) leaf->host << 16 | leaf->mode << 1 | (leaf->process > G_MAXUINT32);
  TlRecordKey key = { kind << 32 | (guint32) leaf->process,
                      (guint64) leaf->submode << 32 | (guint32) leaf->cpu };
  guint index = tl_record_table_obtain (&self->leaves, key);
  TlMergedLeaf *merged = tl_record_table_get (&self->leaves, index);
  TlMeasures earlier = merged->leaf.times;

  merged->leaf = *leaf;
  tl_measures_add (&merged->leaf.times, &earlier);

  for (guint i = 0; i < leaf->n_counts; i++)
    {
      TlStatLeafCount count = tl_stat_leaf_take_count (counts);
      TlMergedCount *sum = tl_record_table_lookup (
          &self->counts, (TlRecordKey){ index, (guint64) count.trace << 32 | count.name });

      count.n_events += sum->count.n_events;
      sum->count = count;
    }
}

static void
take_in_digest (TlTally *self, const TlDigest *digest)
{
  TlByteReader reader = tl_byte_reader_for (digest->bytes);
  gboolean is_merged = self->leaves.n_records < MAX_MERGED_LEAVES;
  TlStatLeaf leaf;

  self->n_merged += is_merged;
  while (tl_stat_leaf_take (&reader, &leaf))
    {
      survey_leaf (self, &leaf);
      if (is_merged)
        merge_leaf (self, &leaf, &reader);
      else
        for (guint i = 0; i < leaf.n_counts; i++)
          tl_stat_leaf_take_count (&reader);
    }
}

TlTally *
tl_tally_new (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  GArray *digests = tl_summarizer_cover (model, &tl_stat_leaf_collector, range, cancellable, error);

  if (digests == NULL)
    return NULL;

  TlTally *self = g_atomic_rc_box_new0 (TlTally);
  TlRange covered = { 0 };

  if (digests->len > 0)
    covered = (TlRange){ g_array_index (digests, TlDigest, 0).range.begin,
                         g_array_index (digests, TlDigest, digests->len - 1).range.end };

  self->model = g_object_ref (model);
  self->catalog = tl_model_ref_catalog (model);
  self->range = range;
  self->digests = digests;
  self->host_traces = g_array_new (FALSE, FALSE, sizeof (guint));
  tl_record_table_init (&self->leaves, sizeof (TlMergedLeaf));
  tl_record_table_init (&self->counts, sizeof (TlMergedCount));
  tl_record_table_init (&self->cpus, sizeof (TlCpuGap));
  tl_record_table_init (&self->strangers, sizeof (TlStranger));

  list_hosts_and_cpus (self,
                       tl_range_length (tl_range_intersect (covered, tl_model_get_range (model))));
  for (guint i = 0; i < digests->len; i++)
    take_in_digest (self, &g_array_index (digests, TlDigest, i));
  name_strangers_by_tasks (self);

  return self;
}

TlTally *
tl_tally_ref (TlTally *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_tally (gpointer data)
{
  TlTally *self = data;

  g_clear_pointer (&self->profile, tl_call_profile_unref);
  tl_record_table_clear (&self->leaves);
  tl_record_table_clear (&self->counts);
  tl_record_table_clear (&self->cpus);
  tl_record_table_clear (&self->strangers);
  g_array_unref (self->host_traces);
  g_array_unref (self->digests);
  tl_catalog_unref (self->catalog);
  g_object_unref (self->model);
}

void
tl_tally_unref (TlTally *self)
{
  g_atomic_rc_box_release_full (self, clear_tally);
}
