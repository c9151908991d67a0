#include "state/latency/latency.h"

#include "state/disk.h"
#include "state/kernel/timelines.h"
#include "state/latency/cells.h"
#include "state/scan.h"
#include "state/summaries/record-table.h"

#include <math.h>

struct _TlLatency
{
  TlSummarizer parent_instance;
};

G_DEFINE_FINAL_TYPE (TlLatency, tl_latency, TL_TYPE_SUMMARIZER)

static void
tl_latency_class_init (TlLatencyClass *klass)
{
  TL_SUMMARIZER_CLASS (klass)->collector = &tl_cell_collector;
}

static void
tl_latency_init (TlLatency *self)
{
}

struct _TlLatencies
{
  TlModel *model;
  TlLatencyKind kinds;
  GArray *digests;
  GArray *thread_names; /* TlStringId by TlThreadId, if waits are among the kinds. */
  GArray *disk_cases;   /* Nullable. Requests are stored one by one, and need no replay. */
};

static TlDigest *
get_digest (TlLatencies *self, guint index)
{
  return &g_array_index (self->digests, TlDigest, index);
}

static void
list_thread_names (TlLatencies *self)
{
  g_autoptr (TlModelLock) lock = tl_model_lock (self->model);
  TlKernelTimelines *timelines = tl_model_get_analysis (self->model, TL_TYPE_KERNEL_TIMELINES);

  g_array_set_size (self->thread_names, tl_kernel_timelines_get_n_threads (timelines) + 1);
  for (TlThreadId id = 1; id < self->thread_names->len; id++)
    {
      const char *name = tl_kernel_timelines_get_thread (timelines, id)->identity.name;

      g_array_index (self->thread_names, TlStringId, id) = tl_string_table_intern (
          tl_model_get_strings (self->model), name[0] != '\0' ? name : "(unnamed)", -1);
    }
}

static TlLatencies *
latencies_alloc (TlModel *model, TlLatencyKind kinds)
{
  TlLatencies *self = g_atomic_rc_box_new0 (TlLatencies);

  self->model = g_object_ref (model);
  self->kinds = kinds;
  self->thread_names = g_array_new (FALSE, TRUE, sizeof (TlStringId));
  return self;
}

TlLatencies *
tl_latencies_new_for_disk (TlModel *model, guint device, TlRange range)
{
  TlLatencies *self = latencies_alloc (model, TL_LATENCY_DISK);

  self->disk_cases =
      tl_disk_list_cases (tl_model_get_analysis (model, TL_TYPE_DISK), device, range);
  self->digests = tl_digests_new ();

  TlDigest digest = { range, tl_latency_cells_from_cases (self->disk_cases) };

  g_array_append_val (self->digests, digest);
  return self;
}

TlLatencies *
tl_latencies_new (TlModel *model, TlLatencyKind kinds, TlRange range, GCancellable *cancellable,
                  GError **error)
{
  if (kinds == TL_LATENCY_DISK)
    return tl_latencies_new_for_disk (model, TL_DISK_ALL_DEVICES, range);

  g_return_val_if_fail (!(kinds & TL_LATENCY_DISK), NULL);

  g_autoptr (TlLatencies) self = latencies_alloc (model, kinds);

  self->digests = tl_summarizer_cover (tl_model_get_analysis (model, TL_TYPE_LATENCY), range,
                                       cancellable, error);
  if (self->digests == NULL)
    return NULL;

  if (kinds & TL_LATENCY_SCHED)
    list_thread_names (self);
  return g_steal_pointer (&self);
}

TlLatencies *
tl_latencies_ref (TlLatencies *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_latencies (gpointer data)
{
  TlLatencies *self = data;

  g_clear_pointer (&self->digests, g_array_unref);
  g_clear_pointer (&self->disk_cases, g_array_unref);
  g_array_unref (self->thread_names);
  g_object_unref (self->model);
}

void
tl_latencies_unref (TlLatencies *self)
{
  g_atomic_rc_box_release_full (self, clear_latencies);
}

guint
tl_latencies_get_n_stretches (TlLatencies *self)
{
  return self->digests->len;
}

/* Walking through cells and cases */

/* Gives a wait its thread's name. Returns: whether the query wants the case. */
static gboolean
admit (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyCase *latency)
{
  if (!(latency->kind & self->kinds))
    return FALSE;

  if (latency->kind == TL_LATENCY_SCHED && latency->thread < self->thread_names->len)
    latency->name = g_array_index (self->thread_names, TlStringId, latency->thread);

  TlThreadId thread =
      latency->thread != TL_THREAD_NONE ? latency->thread : TL_LATENCY_UNKNOWN_THREAD;

  return filter == NULL || ((filter->kinds == 0 || (filter->kinds & latency->kind)) &&
                            (filter->name == 0 || filter->name == latency->name) &&
                            (filter->thread == 0 || filter->thread == thread));
}

typedef struct
{
  TlLatencies *latencies;
  const TlLatencyFilter *filter;
  TlByteReader reader;
  TlLatencyCell cell;
  TlByteReader histogram;
} CellIter;

static CellIter
iterate_cells (TlLatencies *self, const TlLatencyFilter *filter, guint digest)
{
  return (CellIter){ self, filter, tl_digest_read (get_digest (self, digest)) };
}

static gboolean
next_cell (CellIter *iter)
{
  while (tl_latency_cell_take (&iter->reader, &iter->cell, &iter->histogram))
    if (admit (iter->latencies, iter->filter, &iter->cell.longest))
      return TRUE;

  return FALSE;
}

typedef struct
{
  TlLatencies *latencies;
  const TlLatencyFilter *filter;
  TlLatencyFunc func;
  gpointer data;
} Scan;

static void
visit_if_admitted (const TlLatencyCase *latency, gpointer data)
{
  const Scan *scan = data;
  TlLatencyCase named = *latency;

  if (admit (scan->latencies, scan->filter, &named))
    scan->func (&named, scan->data);
}

/* Visits the cases of the digests from @first to @last inclusive. */
static gboolean
run_scan (Scan *scan, guint first, guint last, GCancellable *cancellable, GError **error)
{
  TlLatencies *self = scan->latencies;

  if (self->disk_cases != NULL)
    {
      for (guint i = 0; i < self->disk_cases->len; i++)
        visit_if_admitted (&g_array_index (self->disk_cases, TlLatencyCase, i), scan);
      return TRUE;
    }

  TlRange range = { get_digest (self, first)->range.begin, get_digest (self, last)->range.end };
  TlLatencySink sink = { visit_if_admitted, scan };
  g_autoptr (TlReplay) replay = tl_replay_new (self->model);

  tl_latency_sink_attach (&sink, tl_replay_get_state (replay));
  return tl_scan_run (&(TlScan){ range, cancellable }, replay, error);
}

gboolean
tl_latencies_foreach (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyFunc func,
                      gpointer data, GCancellable *cancellable, GError **error)
{
  Scan scan = { self, filter, func, data };

  /* Runs of digests that have cases; a rare call then costs only the stretches where it is. */
  for (guint first = 0, end = 0; first < self->digests->len; first = ++end)
    {
      for (; end < self->digests->len; end++)
        {
          CellIter iter = iterate_cells (self, filter, end);

          if (!next_cell (&iter))
            break;
        }

      if (end > first && !run_scan (&scan, first, end - 1, cancellable, error))
        return FALSE;
    }

  return TRUE;
}

void
tl_latencies_foreach_peak (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyFunc func,
                           gpointer data)
{
  for (guint i = 0; i < self->digests->len; i++)
    for (CellIter iter = iterate_cells (self, filter, i); next_cell (&iter);)
      func (&iter.cell.longest, data);
}

/* Groups */

typedef struct
{
  TlRecordKey key;
  TlLatencyGroup group;
  double squares;
} GroupRecord;

static void
add_cell (GroupRecord *record, CellIter *iter)
{
  TlLatencyGroup *group = &record->group;
  const TlLatencyCell *cell = &iter->cell;
  TlTime longest = tl_range_length (cell->longest.range);

  if (group->count == 0 || longest > group->maximum)
    {
      group->longest = cell->longest;
      group->maximum = longest;
    }

  group->minimum = group->count == 0 ? cell->shortest : MIN (group->minimum, cell->shortest);
  group->count += cell->count;
  group->failures += cell->failures;
  group->total += cell->total;
  record->squares += cell->squares;
  tl_histogram_merge (&group->histogram, &iter->histogram);
}

static TlTime
estimate_percentile (const TlLatencyGroup *group, guint percent)
{
  guint64 rank = (group->count * percent + 99) / 100;
  TlTime estimate = tl_histogram_estimate (&group->histogram, rank);

  if (rank == group->count)
    return group->maximum;
  return rank == 1 ? group->minimum : CLAMP (estimate, group->minimum, group->maximum);
}

static void
complete_group (TlLatencyGroup *group, double squares)
{
  double mean = (double) group->total / group->count;
  double variance = group->minimum == group->maximum ? 0 : squares / group->count - mean * mean;

  group->mean = (group->total + group->count / 2) / group->count;
  group->deviation = llround (sqrt (MAX (variance, 0)));
  group->median = estimate_percentile (group, 50);
  group->p99 = estimate_percentile (group, 99);
}

static void
clear_group (gpointer group)
{
  tl_histogram_clear (&((TlLatencyGroup *) group)->histogram);
}

static int
compare_falling (TlTime a, TlTime b)
{
  return (a < b) - (a > b);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return compare_falling (((const TlLatencyGroup *) a)->total, ((const TlLatencyGroup *) b)->total);
}

GArray *
tl_latencies_group (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyGrouping grouping,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (TlLatencyGroup));
  g_auto (TlRecordTable) records;

  tl_record_table_init (&records, sizeof (GroupRecord));
  for (guint i = 0; i < self->digests->len && !g_cancellable_is_cancelled (cancellable); i++)
    for (CellIter iter = iterate_cells (self, filter, i); next_cell (&iter);)
      {
        const TlLatencyCase *owner = &iter.cell.longest;
        TlRecordKey key = {
          grouping & TL_LATENCY_BY_NAME ? (guint64) owner->kind << 32 | owner->name : 0,
          grouping & TL_LATENCY_BY_THREAD ? owner->thread : 0,
        };

        add_cell (tl_record_table_lookup (&records, key), &iter);
      }

  g_array_set_clear_func (groups, clear_group);
  for (guint i = 0; i < records.n_records; i++)
    {
      GroupRecord *record = tl_record_table_get (&records, i);

      complete_group (&record->group, record->squares);
      g_array_append_val (groups, record->group);
    }

  g_array_sort (groups, compare_groups);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&groups);
}

/* The longest cases */

typedef struct
{
  GArray *cases;
  guint limit;
  TlTime threshold; /* No shorter case can be among the longest. */
} Ranking;

static int
compare_cases (gconstpointer a, gconstpointer b)
{
  TlRange first = ((const TlLatencyCase *) a)->range;
  TlRange second = ((const TlLatencyCase *) b)->range;
  int order = compare_falling (tl_range_length (first), tl_range_length (second));

  return order != 0 ? order : compare_falling (second.end, first.end);
}

static void
trim_ranking (Ranking *self)
{
  g_array_sort (self->cases, compare_cases);
  if (self->cases->len < self->limit)
    return;

  g_array_set_size (self->cases, self->limit);
  self->threshold =
      tl_range_length (g_array_index (self->cases, TlLatencyCase, self->limit - 1).range);
}

static void
rank_case (const TlLatencyCase *latency, gpointer data)
{
  Ranking *self = data;

  if (tl_range_length (latency->range) < self->threshold)
    return;

  g_array_append_val (self->cases, *latency);
  if (self->cases->len / 2 >= self->limit)
    trim_ranking (self);
}

static void
unrank_range (Ranking *self, TlRange range)
{
  for (guint i = self->cases->len; i-- > 0;)
    if (tl_range_contains (range, g_array_index (self->cases, TlLatencyCase, i).range.end))
      g_array_remove_index_fast (self->cases, i);
}

/* A digest, and the longest of its cases that only a replay can show. */
typedef struct
{
  guint digest;
  TlTime hidden;
} Suspect;

static int
compare_suspects (gconstpointer a, gconstpointer b)
{
  return compare_falling (((const Suspect *) a)->hidden, ((const Suspect *) b)->hidden);
}

GArray *
tl_latencies_find_longest (TlLatencies *self, const TlLatencyFilter *filter, guint limit,
                           GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (limit > 0, NULL);

  g_autoptr (GArray) cases = g_array_new (FALSE, FALSE, sizeof (TlLatencyCase));
  g_autoptr (GArray) suspects = g_array_new (FALSE, FALSE, sizeof (Suspect));
  Ranking ranking = { cases, limit, -1 };
  Scan scan = { self, filter, rank_case, &ranking };

  for (guint i = 0; i < self->digests->len; i++)
    {
      Suspect suspect = { i, -1 };

      for (CellIter iter = iterate_cells (self, filter, i); next_cell (&iter);)
        {
          rank_case (&iter.cell.longest, &ranking);
          if (iter.cell.count > 1)
            suspect.hidden = MAX (suspect.hidden, iter.cell.second_longest);
        }
      g_array_append_val (suspects, suspect);
    }

  trim_ranking (&ranking);
  g_array_sort (suspects, compare_suspects);
  for (guint i = 0; i < suspects->len; i++)
    {
      const Suspect *suspect = &g_array_index (suspects, Suspect, i);

      if (suspect->hidden <= ranking.threshold)
        break;

      unrank_range (&ranking, get_digest (self, suspect->digest)->range);
      if (!run_scan (&scan, suspect->digest, suspect->digest, cancellable, error))
        return NULL;
      trim_ranking (&ranking);
    }

  return g_steal_pointer (&cases);
}

/* The next case of some length */

typedef struct
{
  TlRange durations;
  TlTime after;
  TlLatencyCase *found;
} Search;

static void
keep_first_match (const TlLatencyCase *latency, gpointer data)
{
  const Search *search = data;

  if (search->found->kind == 0 && latency->range.end > search->after &&
      tl_range_contains (search->durations, tl_range_length (latency->range)))
    *search->found = *latency;
}

static gboolean
may_have_durations (TlLatencies *self, const TlLatencyFilter *filter, guint digest,
                    TlRange durations)
{
  g_auto (TlHistogram) histogram = { 0 };

  for (CellIter iter = iterate_cells (self, filter, digest); next_cell (&iter);)
    tl_histogram_merge (&histogram, &iter.histogram);

  return tl_histogram_count (&histogram, tl_histogram_find_bucket (durations.begin),
                             tl_histogram_find_bucket (durations.end - 1) + 1) > 0;
}

gboolean
tl_latencies_find_next (TlLatencies *self, const TlLatencyFilter *filter, TlRange durations,
                        TlTime after, TlLatencyCase *found, GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (durations.begin >= 0 && !tl_range_is_empty (durations), FALSE);

  Search search = { durations, after, found };
  Scan scan = { self, filter, keep_first_match, &search };

  *found = (TlLatencyCase){ 0 };
  for (guint i = 0; i < self->digests->len && found->kind == 0; i++)
    if (get_digest (self, i)->range.end > after &&
        may_have_durations (self, filter, i, durations) &&
        !run_scan (&scan, i, i, cancellable, error))
      return FALSE;

  return TRUE;
}
