/* Merges cells into the figures of a name or a thread. */
#include "state/analyses/latency/latency-private.h"
#include "state/store/cache/record-table.h"

#include <math.h>

typedef struct
{
  TlRecordKey key;
  TlLatencyGroup group;
  double squares;
} GroupRecord;

static void
add_cell (GroupRecord *record, TlCellIter *iter)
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
  group->total = tl_time_shift (group->total, cell->total);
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
compare_groups (gconstpointer a, gconstpointer b)
{
  return tl_compare_falling (((const TlLatencyGroup *) a)->total,
                             ((const TlLatencyGroup *) b)->total);
}

GArray *
tl_latencies_group (TlLatencies *self, const TlLatencyFilter *filter, TlLatencyGrouping grouping,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (TlLatencyGroup));
  g_auto (TlRecordTable) records;

  tl_record_table_init (&records, sizeof (GroupRecord));
  for (guint i = 0; i < self->digests->len && !g_cancellable_is_cancelled (cancellable); i++)
    for (TlCellIter iter = tl_latencies_iterate (self, filter, i); tl_cell_iter_next (&iter);)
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
