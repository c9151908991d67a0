#include "state/analyses/outliers/norms.h"

#include <math.h>

/* The fence is a multiple of the 90th percentile, which outliers barely move. The multiple is the
 * ratio of that to the 75th percentile, to this power, so a long tail moves the fence out: in a
 * log-normal distribution, to 4.3 standard deviations. */
#define SPREAD_POWER 5
#define MIN_FACTOR 3
#define MAX_FACTOR 15

/* A long tail can hide a cluster that stands apart from it: at least so many cases, of at least so
 * many times the median, with no case down to half of the shortest of them. */
#define MIN_CLUSTER 5
#define CLUSTER_FACTOR 10

/* One interrupt adds less than this to any call. */
#define MIN_EXCESS (50 * TL_MICROSECOND)

/* So many slow cases, if they are also more than this fraction of all, are nothing unusual. */
#define MIN_SECOND_POPULATION 50
#define SECOND_POPULATION_FRACTION 20

/* With fewer cases, a thread whose median is slow may just have been unlucky. */
#define MIN_CASES_FOR_A_HABIT 5

/* Among the cases of @group, leaving out the @n_skipped shortest. */
static TlTime
get_percentile (const TlLatencyGroup *group, guint64 n_skipped, guint percent)
{
  guint64 rank = n_skipped + ((group->count - n_skipped) * percent + 99) / 100;
  TlTime estimate = tl_histogram_estimate (&group->histogram, rank);

  return CLAMP (estimate, group->minimum, group->maximum);
}

static TlTime
multiply (TlTime duration, double factor)
{
  double product = (double) duration * factor;

  return product < 0x1p62 ? (TlTime) product : TL_TIME_MAX;
}

/* Returns: where the lowest cluster above @least begins, or TL_TIME_MAX. */
static TlTime
find_cluster (const TlHistogram *histogram, TlTime least)
{
  TlTime begin = TL_TIME_MAX;
  guint64 n_above = 0;
  guint n_empty = 0;

  for (guint i = histogram->length; i-- > 0;)
    {
      n_above += histogram->counts[i];
      n_empty = histogram->counts[i] > 0 ? 0 : n_empty + 1;
      if (n_empty != TL_HISTOGRAM_OCTAVE || n_above < MIN_CLUSTER)
        continue;

      TlTime floor = tl_histogram_get_floor (histogram->first + i + n_empty);

      if (floor > least)
        begin = floor;
    }
  return begin;
}

static TlTime
find_fence (const TlLatencyGroup *group)
{
  for (guint64 n_skipped = 0;;)
    {
      TlTime p90 = get_percentile (group, n_skipped, 90);
      TlTime p75 = get_percentile (group, n_skipped, 75);
      double factor = pow ((double) p90 / (double) MAX (p75, 1), SPREAD_POWER);
      TlTime fence = MAX (multiply (p90, CLAMP (factor, MIN_FACTOR, MAX_FACTOR)),
                          tl_time_shift (p90, MIN_EXCESS));

      TlTime far = multiply (get_percentile (group, n_skipped, 50), CLUSTER_FACTOR);
      TlTime cluster = find_cluster (&group->histogram, MAX (far, tl_time_shift (p90, MIN_EXCESS)));

      fence = MIN (fence, cluster);
      if (fence > group->maximum)
        return TL_TIME_MAX;

      guint64 n_slow = tl_histogram_count (&group->histogram, tl_histogram_find_bucket (fence),
                                           TL_HISTOGRAM_N_BUCKETS);

      if (n_slow < MIN_SECOND_POPULATION || n_slow <= group->count / SECOND_POPULATION_FRACTION)
        return fence;
      n_skipped = group->count - n_slow;
    }
}

static void
add_norm (TlNorms *self, TlRecordKey key, const TlLatencyGroup *group, TlTime fence)
{
  *(TlNorm *) tl_record_table_lookup (&self->table, key) =
      (TlNorm){ key, group->count, group->median, fence };
}

/* A thread that is slow as a rule, such as the one that reads a socket while the others read files,
 * is held against itself. @whole has all the cases of that name. */
static void
add_habit (TlNorms *self, const TlLatencyGroup *own, const TlLatencyGroup *whole)
{
  const TlNorm *common = tl_norms_find (self, &own->longest);

  if (common == NULL || own->longest.thread == TL_THREAD_NONE ||
      own->count < MIN_CASES_FOR_A_HABIT || own->median / 2 <= get_percentile (whole, 0, 90))
    return;

  TlTime fence =
      own->count >= TL_MIN_CASES_FOR_A_NORM ? find_fence (own) : multiply (own->median, MAX_FACTOR);

  add_norm (self, (TlRecordKey){ own->longest.name, own->longest.thread }, own,
            MAX (fence, common->fence));
}

gboolean
tl_norms_init (TlNorms *self, TlLatencies *latencies, const TlLatencyFilter *filter,
               GCancellable *cancellable, GError **error)
{
  *self = (TlNorms){ 0 };
  tl_record_table_init (&self->table, sizeof (TlNorm));

  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) names =
      tl_latencies_group (latencies, filter, TL_LATENCY_BY_NAME, cancellable, error);

  if (names == NULL)
    return FALSE;

  for (guint i = 0; i < names->len; i++)
    {
      TlLatencyGroup *group = &g_array_index (names, TlLatencyGroup, i);
      gboolean is_too_rare = group->count < TL_MIN_CASES_FOR_A_NORM;
      TlTime fence = is_too_rare ? TL_TIME_MAX : find_fence (group);

      self->n_cases += group->count;
      self->n_too_rare += is_too_rare ? group->count : 0;
      if (fence == TL_TIME_MAX)
        continue;

      add_norm (self, (TlRecordKey){ group->longest.name }, group, fence);
      g_hash_table_insert (by_name, GUINT_TO_POINTER (group->longest.name), group);
    }

  g_autoptr (GArray) threads = tl_latencies_group (
      latencies, filter, TL_LATENCY_BY_NAME | TL_LATENCY_BY_THREAD, cancellable, error);

  for (guint i = 0; threads != NULL && i < threads->len; i++)
    {
      const TlLatencyGroup *own = &g_array_index (threads, TlLatencyGroup, i);

      add_habit (self, own, g_hash_table_lookup (by_name, GUINT_TO_POINTER (own->longest.name)));

      const TlNorm *norm = tl_norms_find (self, &own->longest);

      self->has_outliers |= norm != NULL && own->maximum >= norm->fence;
    }
  return threads != NULL;
}

void
tl_norms_clear (TlNorms *self)
{
  tl_record_table_clear (&self->table);
}

const TlNorm *
tl_norms_find (const TlNorms *self, const TlLatencyCase *latency)
{
  const TlNorm *own =
      tl_record_table_find (&self->table, (TlRecordKey){ latency->name, latency->thread });

  return own ? own : tl_record_table_find (&self->table, (TlRecordKey){ latency->name });
}
