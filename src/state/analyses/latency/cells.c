#include "state/analyses/latency/cells.h"

#include "core/base/hints.h"
#include "state/analyses/latency/cases.h"
#include "state/store/cache/record-table.h"

/* Most cells have so few cases that listing their buckets takes far less room than a histogram. */
#define MAX_LISTED 12

#define NUMBERS_IN_CELL ((gsize) 14)

/* More no longer fit the processor's cache. */
#define MANY_CELLS 4096

typedef struct
{
  TlRecordKey key;
  TlLatencyCell cell;
  union
  {
    guint16 listed[MAX_LISTED];
    TlHistogram histogram; /* Once the cell's count is past MAX_LISTED. */
  };
} Record;

typedef struct
{
  TlDeferred cases;
  TlRecordTable records;
} Collector;

static void
add_bucket (Record *record, guint bucket)
{
  if (record->cell.count < MAX_LISTED)
    {
      record->listed[record->cell.count] = bucket;
      return;
    }

  if (record->cell.count == MAX_LISTED)
    {
      TlHistogram histogram = { 0 };

      for (guint i = 0; i < MAX_LISTED; i++)
        tl_histogram_add (&histogram, record->listed[i], 1);
      record->histogram = histogram;
    }
  tl_histogram_add (&record->histogram, bucket, 1);
}

static inline TlRecordKey
get_key (const TlLatencyCase *latency)
{
  return (TlRecordKey){ (guint64) latency->thread << 32 | latency->name, latency->kind };
}

static inline void
add_to_sums (TlLatencyCell *cell, const TlLatencyCase *latency, TlTime duration)
{
  cell->total += duration;
  cell->squares += (double) duration * duration;
  cell->failures += tl_latency_case_has_failed (latency);
  cell->count++;
}

G_GNUC_NO_INLINE static void
add_any_case (Collector *self, const TlLatencyCase *latency)
{
  Record *record = tl_record_table_lookup (&self->records, get_key (latency));
  TlLatencyCell *cell = &record->cell;
  TlTime duration = tl_range_length (latency->range);
  TlTime longest = tl_range_length (cell->longest.range);

  if (duration > longest || cell->count == 0)
    cell->longest = *latency;
  cell->second_longest = MAX (cell->second_longest, MIN (duration, longest));
  cell->shortest = cell->count == 0 ? duration : MIN (cell->shortest, duration);
  add_bucket (record, tl_histogram_find_bucket (duration));
  add_to_sums (cell, latency, duration);
}

/* Most cases come to a cell that has its histogram, and fall between its extremes.
 * Returns: FALSE, having done nothing, for any other. */
static inline gboolean
try_add_usual_case (Collector *self, const TlLatencyCase *latency)
{
  Record *record = tl_record_table_glance (&self->records, get_key (latency));
  TlTime duration = latency->range.end - latency->range.begin;

  if (record == NULL || record->cell.count <= MAX_LISTED || duration < record->cell.shortest ||
      duration > record->cell.second_longest)
    return FALSE;

  tl_histogram_add_within (&record->histogram, tl_histogram_find_bucket (duration), 1);
  add_to_sums (&record->cell, latency, duration);
  return TRUE;
}

static void
add_cases (gconstpointer items, gsize n_cases, gpointer collector)
{
  Collector *self = collector;
  const TlLatencyCase *latency = items, *end = latency + n_cases;

  for (; self->records.n_records > MANY_CELLS && end - latency > TL_DEFERRED_LOOKAHEAD; latency++)
    {
      tl_record_table_prefetch (&self->records, get_key (latency + TL_DEFERRED_LOOKAHEAD / 2),
                                get_key (latency + TL_DEFERRED_LOOKAHEAD));
      add_any_case (self, latency);
    }

  for (; latency < end; latency++)
    {
      tl_deferred_prefetch (latency);
      if (TL_UNLIKELY (!try_add_usual_case (self, latency)))
        add_any_case (self, latency);
    }
}

static void
put_record (Record *record, TlByteWriter *writer)
{
  const TlLatencyCell *cell = &record->cell;
  guint8 bytes[sizeof cell->squares + TL_HISTOGRAM_MAX_BYTES];
  guint8 *histogram = mempcpy (bytes, &cell->squares, sizeof cell->squares);
  guint8 *end = cell->count > MAX_LISTED
                    ? tl_histogram_put (histogram, &record->histogram)
                    : tl_histogram_put_buckets (histogram, record->listed, cell->count);
  guint8 *out = tl_byte_writer_reserve (writer, NUMBERS_IN_CELL * TL_VARINT_MAX + (end - bytes));

  out = tl_varint_put (out, cell->longest.kind);
  out = tl_varint_put (out, cell->longest.error_numbering);
  out = tl_varint_put (out, cell->longest.name);
  out = tl_varint_put (out, cell->longest.thread);
  out = tl_varint_put (out, cell->longest.cpu);
  out = tl_varint_put (out, tl_fold_sign (cell->longest.result));
  out = tl_varint_put (out, tl_fold_sign (cell->longest.range.begin));
  out = tl_varint_put (out, tl_range_length (cell->longest.range));
  out = tl_varint_put (out, cell->second_longest);
  out = tl_varint_put (out, cell->shortest);
  out = tl_varint_put (out, cell->total);
  out = tl_varint_put (out, cell->count);
  out = tl_varint_put (out, cell->failures);
  out = tl_varint_put (out, end - bytes);
  writer->next = mempcpy (out, bytes, end - bytes);
}

gboolean
tl_latency_cell_take (TlByteReader *reader, TlLatencyCell *cell, TlByteReader *histogram)
{
  gsize size;

  cell->longest.kind = tl_bytes_take_uint (reader);
  cell->longest.error_numbering = tl_bytes_take_uint (reader);
  cell->longest.name = tl_bytes_take_uint (reader);
  cell->longest.thread = tl_bytes_take_uint (reader);
  cell->longest.cpu = tl_bytes_take_uint (reader);
  cell->longest.result = tl_bytes_take_int (reader);
  cell->longest.range.begin = tl_bytes_take_int (reader);
  cell->longest.range.end = cell->longest.range.begin + (TlTime) tl_bytes_take_uint (reader);
  cell->second_longest = tl_bytes_take_uint (reader);
  cell->shortest = tl_bytes_take_uint (reader);
  cell->total = tl_bytes_take_uint (reader);
  cell->count = tl_bytes_take_uint (reader);
  cell->failures = tl_bytes_take_uint (reader);

  gconstpointer bytes = tl_bytes_take_blob (reader, &size);

  *histogram = tl_byte_reader (bytes, size);
  cell->squares = tl_bytes_take_double (histogram);
  return !reader->failed;
}

static Collector *
collector_new (void)
{
  Collector *self = g_new (Collector, 1);

  tl_record_table_init (&self->records, sizeof (Record));
  tl_deferred_init (&self->cases, TL_DEFER_TO_WORKER, sizeof (TlLatencyCase), add_cases, self);
  return self;
}

static gpointer
collector_create (TlTracesetContext *context, TlKernelState *state)
{
  Collector *self = collector_new ();

  tl_latency_watch_cases (state, &self->cases);
  return self;
}

static void
forget_records (Collector *self)
{
  tl_deferred_catch_up (&self->cases);
  for (guint i = 0; i < self->records.n_records; i++)
    {
      Record *record = tl_record_table_get (&self->records, i);

      if (record->cell.count > MAX_LISTED)
        tl_histogram_clear (&record->histogram);
    }
  tl_record_table_reset (&self->records);
}

static void
collector_flush (gpointer collector, TlTime end, GByteArray *out)
{
  Collector *self = collector;
  g_auto (TlByteWriter) writer = tl_byte_writer (out);

  tl_deferred_catch_up (&self->cases);
  for (guint i = 0; i < self->records.n_records; i++)
    put_record (tl_record_table_get (&self->records, i), &writer);

  forget_records (self);
}

static void
collector_free (gpointer collector)
{
  Collector *self = collector;

  forget_records (self);
  tl_deferred_clear (&self->cases);
  tl_record_table_clear (&self->records);
  g_free (self);
}

const TlCollectorFuncs tl_cell_collector = {
  .create = collector_create,
  .flush = collector_flush,
  .free = collector_free,
};

GBytes *
tl_latency_cells_from_cases (GArray *cases)
{
  Collector *collector = collector_new ();
  GByteArray *bytes = g_byte_array_new ();

  add_cases (cases->data, cases->len, collector);
  collector_flush (collector, TL_TIME_MAX, bytes);
  collector_free (collector);
  return g_byte_array_free_to_bytes (bytes);
}
