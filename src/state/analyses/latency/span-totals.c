#include "state/analyses/latency/span-totals.h"

static double
get_rate (double bytes, TlRange range)
{
  return bytes * TL_SECOND / MAX (tl_range_length (range), 1);
}

static void
count_span (const TlSpan *span, const TlSpanTrack *track, gpointer records)
{
  static const TlLatencyGroup untimed = {
    .longest = { { TL_TIME_NONE, TL_TIME_NONE }, .cpu = TL_CPU_ID_NONE },
    .total = TL_TIME_NONE,
    .minimum = TL_TIME_NONE,
    .mean = TL_TIME_NONE,
    .maximum = TL_TIME_NONE,
    .deviation = TL_TIME_NONE,
    .median = TL_TIME_NONE,
    .p99 = TL_TIME_NONE,
  };
  TlSpanTotals *totals = tl_record_table_lookup (records, (TlRecordKey){ span->name });

  if (totals->count == 0)
    *totals = (TlSpanTotals){ totals->key, span->name, track->host, .timed = untimed };
  if (totals->host != track->host)
    totals->host = TL_HOST_ANY;
  totals->count++;
  totals->bytes += span->bytes;
  totals->errors += span->error != 0;
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer strings)
{
  return strcmp (tl_string_table_get (strings, ((const TlSpanTotals *) a)->name),
                 tl_string_table_get (strings, ((const TlSpanTotals *) b)->name));
}

GArray *
tl_span_totals_list (TlModel *model, const TlSpanSource *source, TlRange range,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (TlLatencies) latencies =
      tl_latencies_new_for_spans (model, source, TL_TRACK_ANY, range, cancellable, error);
  g_autoptr (GArray) groups =
      latencies ? tl_latencies_group (latencies, NULL, TL_LATENCY_BY_NAME, cancellable, error)
                : NULL;
  TlRange recorded = tl_range_intersect (range, tl_model_get_range (model));
  g_auto (TlRecordTable) records;

  tl_record_table_init (&records, sizeof (TlSpanTotals));
  if (groups == NULL || !tl_spans_foreach (model, source, TL_SPANS_ENDING, range, count_span,
                                           &records, cancellable, error))
    return NULL;

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);
      TlSpanTotals *totals = tl_record_table_find (&records, (TlRecordKey){ group->longest.name });

      /* While the model loads, a device can get its name between the two queries. */
      if (totals == NULL)
        continue;

      totals->timed = *group;
      totals->timed.histogram = (TlHistogram){ 0 };
    }

  GArray *list = tl_record_table_to_array (&records);

  for (guint i = 0; i < list->len; i++)
    g_array_index (list, TlSpanTotals, i).bytes_per_second =
        MIN (get_rate (g_array_index (list, TlSpanTotals, i).bytes, recorded), 0x1p62);
  g_array_sort_with_data (list, compare_names, tl_model_get_strings (model));
  return list;
}

typedef struct
{
  guint track;
  TlBins bins;
  double *rates;
  guint64 bytes;
} Spread;

static void
spread_bytes (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Spread *self = data;
  TlRange time = span->range;

  if (span->track != self->track || span->type >= TL_N_SPAN_DIRECTIONS)
    return;
  if (tl_range_contains (self->bins.range, time.end))
    self->bytes += span->bytes;
  if (time.begin == TL_TIME_NONE || tl_range_is_empty (time))
    time.begin = time.end - 1;

  guint last = tl_bins_find (self->bins, time.end - 1);

  for (guint bin = tl_bins_find (self->bins, time.begin); bin <= last; bin++)
    {
      TlRange range = tl_bins_get (self->bins, bin);
      double share =
          (double) tl_range_length (tl_range_intersect (time, range)) / tl_range_length (time);

      self->rates[bin * TL_N_SPAN_DIRECTIONS + span->type] += get_rate (share * span->bytes, range);
    }
}

double
tl_span_totals_spread (TlModel *model, const TlSpanSource *source, guint track, TlBins bins,
                       double *rates, GCancellable *cancellable)
{
  Spread spread = { track, bins };

  spread.rates = rates;
  tl_spans_foreach (model, source, TL_SPANS_OVERLAPPING, bins.range, spread_bytes, &spread,
                    cancellable, NULL);
  return get_rate (spread.bytes, bins.range);
}
