#include "state/latency/cells.h"

#include "state/summaries/deferred.h"
#include "state/summaries/record-table.h"

static void
on_syscall_ended (gpointer data, const TlCpu *cpu, gint64 result, TlTime now)
{
  const TlLatencySink *sink = data;
  const TlThread *thread = cpu->current;
  TlLatencyCase call = {
    .range = { thread->syscall_since, now },
    .result = result,
    .name = thread->syscall,
    .thread = thread->identity.id,
    .cpu = cpu->id,
    .kind = TL_LATENCY_SYSCALL,
  };

  sink->func (&call, sink->data);
}

static void
on_wait_ended (gpointer data, const TlCpu *cpu, const TlThread *thread, TlTime now)
{
  const TlLatencySink *sink = data;
  TlLatencyCase wait = {
    .range = { thread->woken_at, now },
    .result = thread->waker,
    .thread = thread->identity.id,
    .cpu = cpu->id,
    .kind = TL_LATENCY_SCHED,
  };

  sink->func (&wait, sink->data);
}

static void
on_handler_ended (gpointer data, const TlCpu *cpu, const TlHandler *handler, TlTime now)
{
  const TlLatencySink *sink = data;
  TlLatencyCase run = {
    .range = { handler->since, now },
    .name = handler->name,
    .thread = cpu->current ? cpu->current->identity.id : TL_THREAD_NONE,
    .cpu = cpu->id,
    .kind = handler->kind == TL_HANDLER_SOFTIRQ ? TL_LATENCY_SOFTIRQ : TL_LATENCY_IRQ,
  };

  sink->func (&run, sink->data);
}

void
tl_latency_sink_attach (TlLatencySink *self, TlKernelState *state)
{
  static const TlKernelObserver observer = {
    .syscall_ended = on_syscall_ended,
    .wait_ended = on_wait_ended,
    .handler_ended = on_handler_ended,
  };

  tl_kernel_state_add_observer (state, &observer, self);
}

typedef struct
{
  TlRecordKey key;
  TlLatencyCell cell;
  TlHistogram histogram;
} Record;

typedef struct
{
  TlRecordTable records;
  TlLatencySink sink;
  TlDeferred cases;
} Collector;

static inline void
add_case (const TlLatencyCase *latency, Collector *self)
{
  TlRecordKey key = { (guint64) latency->kind << 32 | latency->name, latency->thread };
  Record *record = tl_record_table_lookup (&self->records, key);
  TlLatencyCell *cell = &record->cell;
  TlTime duration = tl_range_length (latency->range);
  TlTime longest = tl_range_length (cell->longest.range);

  if (G_UNLIKELY (cell->count == 0))
    cell->shortest = duration;
  if (G_UNLIKELY (duration > longest || cell->count == 0))
    cell->longest = *latency;

  cell->second_longest = MAX (cell->second_longest, MIN (duration, longest));
  cell->shortest = MIN (cell->shortest, duration);
  cell->total += duration;
  cell->squares += (double) duration * duration;
  cell->count++;
  cell->failures += tl_latency_case_has_failed (latency);
  tl_histogram_add (&record->histogram, tl_histogram_find_bucket (duration), 1);
}

static void
add_cases (gconstpointer cases, gsize n_cases, gpointer collector)
{
  for (gsize i = 0; i < n_cases; i++)
    add_case ((const TlLatencyCase *) cases + i, collector);
}

static void
defer_case (const TlLatencyCase *latency, gpointer cases)
{
  *(TlLatencyCase *) tl_deferred_append (cases, sizeof *latency) = *latency;
}

static void
put_cell (const TlLatencyCell *cell, GByteArray *histogram, GByteArray *out)
{
  tl_bytes_put_uint (out, cell->longest.kind);
  tl_bytes_put_uint (out, cell->longest.name);
  tl_bytes_put_uint (out, cell->longest.thread);
  tl_bytes_put_uint (out, cell->longest.cpu);
  tl_bytes_put_int (out, cell->longest.result);
  tl_bytes_put_int (out, cell->longest.range.begin);
  tl_bytes_put_uint (out, tl_range_length (cell->longest.range));
  tl_bytes_put_uint (out, cell->second_longest);
  tl_bytes_put_uint (out, cell->shortest);
  tl_bytes_put_uint (out, cell->total);
  tl_bytes_put_double (out, cell->squares);
  tl_bytes_put_uint (out, cell->count);
  tl_bytes_put_uint (out, cell->failures);
  tl_bytes_put_blob (out, histogram->data, histogram->len);
}

gboolean
tl_latency_cell_take (TlByteReader *reader, TlLatencyCell *cell, TlByteReader *histogram)
{
  gsize size;

  cell->longest.kind = tl_bytes_take_uint (reader);
  cell->longest.name = tl_bytes_take_uint (reader);
  cell->longest.thread = tl_bytes_take_uint (reader);
  cell->longest.cpu = tl_bytes_take_uint (reader);
  cell->longest.result = tl_bytes_take_int (reader);
  cell->longest.range.begin = tl_bytes_take_int (reader);
  cell->longest.range.end = cell->longest.range.begin + (TlTime) tl_bytes_take_uint (reader);
  cell->second_longest = tl_bytes_take_uint (reader);
  cell->shortest = tl_bytes_take_uint (reader);
  cell->total = tl_bytes_take_uint (reader);
  cell->squares = tl_bytes_take_double (reader);
  cell->count = tl_bytes_take_uint (reader);
  cell->failures = tl_bytes_take_uint (reader);

  gconstpointer bytes = tl_bytes_take_blob (reader, &size);

  *histogram = tl_byte_reader (bytes, size);
  return !reader->failed;
}

static Collector *
collector_new (void)
{
  Collector *self = g_new (Collector, 1);

  tl_record_table_init (&self->records, sizeof (Record));
  tl_deferred_init (&self->cases, sizeof (TlLatencyCase), add_cases, self);
  self->sink = (TlLatencySink){ defer_case, &self->cases };
  return self;
}

static gpointer
collector_create (TlTracesetContext *context, TlKernelState *state)
{
  Collector *self = collector_new ();

  tl_latency_sink_attach (&self->sink, state);
  return self;
}

static void
forget_records (Collector *self)
{
  tl_deferred_catch_up (&self->cases);
  for (guint i = 0; i < self->records.n_records; i++)
    tl_histogram_clear (&((Record *) tl_record_table_get (&self->records, i))->histogram);
  tl_record_table_reset (&self->records);
}

static void
collector_flush (gpointer collector, TlTime end, GByteArray *out)
{
  Collector *self = collector;
  g_autoptr (GByteArray) histogram = g_byte_array_new ();

  tl_deferred_catch_up (&self->cases);
  for (guint i = 0; i < self->records.n_records; i++)
    {
      const Record *record = tl_record_table_get (&self->records, i);

      g_byte_array_set_size (histogram, 0);
      tl_histogram_write (&record->histogram, histogram);
      put_cell (&record->cell, histogram, out);
    }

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

  for (guint i = 0; i < cases->len; i++)
    add_case (&g_array_index (cases, TlLatencyCase, i), collector);

  collector_flush (collector, TL_TIME_MAX, bytes);
  collector_free (collector);
  return g_byte_array_free_to_bytes (bytes);
}
