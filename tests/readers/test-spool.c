#include "core/base/cache.h"
#include "core/context/batch-queue.h"
#include "readers/spool/sorter.h"
#include "readers/spool/stream.h"
#include "readers/spool/values.h"
#include "support/listing.h"
#include "support/paths.h"
#include "support/wait.h"

#define N_MANY 20000

static const TlSpoolField counted[] = { { "n", TL_SCOPE_PAYLOAD, TL_VALUE_SIGNED } };

typedef struct
{
  TlTraceset *traceset;
  TlTrace *trace;
  TlSpool *spool;
  TlSpoolStream *stream;
  const TlEventClass *tick;
  TlValueList values;
} Fixture;

static void
set_up (Fixture *self, gconstpointer without_cache)
{
  if (without_cache != NULL)
    {
      g_autofree char *folder = tl_cache_get_folder ();

      g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
      g_assert_true (g_file_set_contents (folder, "a file in the way", -1, NULL));
    }

  self->traceset = tl_traceset_new ();
  self->trace = tl_trace_new (self->traceset, "test", "test", TL_CLOCK_RELATIVE);
  self->spool = tl_spool_new ();
  self->stream = tl_spool_stream_new (self->spool, self->trace, "stream", "channel", 0, 0);
  self->tick = tl_spool_add_class (self->spool, self->trace, "tick", 0, counted, 1);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  tl_value_list_clear (&self->values);
  tl_spool_unref (self->spool);
  g_object_unref (self->traceset);
}

static void
add_tick (Fixture *self, TlTime time, gint64 n)
{
  tl_value_list_reset (&self->values);
  tl_values_add_int (&self->values, "n", n);
  tl_spool_stream_add_event (self->stream, self->tick, time, TL_CPU_NONE, &self->values);
}

static void
assert_events (Fixture *self, TlRange range, const char *expected)
{
  g_autofree char *events = tl_test_list_events (self->traceset, range);

  tl_test_assert_same_lines (events, expected);
}

static void
test_values (Fixture *self, gconstpointer unused)
{
  TlLabel label = { "ON", 1, 1 };
  const TlLabels *labels = tl_spool_keep_labels (self->spool, &(TlLabels){ &label, 1 });
  const TlSpoolField fields[] = {
    { "comm", TL_SCOPE_CONTEXT, TL_VALUE_STRING, 4 },
    { "path", TL_SCOPE_PAYLOAD, TL_VALUE_STRING },
    { "any", TL_SCOPE_PAYLOAD, TL_VALUE_NONE },
    { "last", TL_SCOPE_PAYLOAD, TL_VALUE_STRING },
    { "small", TL_SCOPE_PAYLOAD, TL_VALUE_SIGNED, 2 },
    { "real", TL_SCOPE_PAYLOAD, TL_VALUE_FLOAT },
  };
  const TlEventClass *klass =
      tl_spool_add_class (self->spool, self->trace, "all", 0, fields, G_N_ELEMENTS (fields));

  tl_values_add_string (&self->values, NULL, "too long");
  tl_values_add_string (&self->values, NULL, "/etc");
  tl_value_list_append (&self->values, NULL, TL_VALUE_STRUCT);
  tl_values_add_int (&self->values, "switch", 1)->labels = labels;
  tl_values_add_hex (&self->values, "address", G_MAXUINT64);
  tl_values_add_string (&self->values, "text", "inner");
  tl_value_list_close (&self->values, 2, 3);
  tl_values_add_string (&self->values, NULL, "");
  tl_values_add_int (&self->values, NULL, -2);
  tl_value_list_append (&self->values, NULL, TL_VALUE_FLOAT)->f = 0.5;
  tl_spool_stream_add_event (self->stream, klass, 7, 3, &self->values);
  tl_spool_stream_finish (self->stream);

  assert_events (self, TL_RANGE_ALL,
                 "7 cpu3 all path=\"/etc\", any={switch=1 (ON), address=0xffffffffffffffff, "
                 "text=\"inner\"}, last=\"\", small=-2, real=0.5 {comm=\"too \"}\n");

  g_autoptr (TlBatch) batch = tl_batch_new (TL_TRACEFILE (self->stream));
  const TlField *path = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "path");
  const TlField *small = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "small");
  gsize length;

  g_assert_true (tl_tracefile_read (batch->tracefile, (TlMark){ 0 }, batch));
  g_assert_cmpint (path->access, ==, TL_ACCESS_TEXT);
  g_assert_cmpstr (tl_event_get_text (batch->records, path, &length), ==, "/etc");
  g_assert_cmpint (small->access, ==, TL_ACCESS_INTEGER);
  g_assert_cmpint (tl_event_get_int (batch->records, small), ==, -2);
}

static void
test_seeking (Fixture *self, gconstpointer unused)
{
  for (int i = 0; i < N_MANY; i++)
    add_tick (self, i / 2, i);
  tl_spool_stream_finish (self->stream);

  g_assert_cmpuint (tl_tracefile_find (TL_TRACEFILE (self->stream), N_MANY / 4).packet, >, 0);
  for (int time = 0; time < N_MANY / 2; time += 256)
    {
      g_autofree char *expected =
          g_strdup_printf ("%d tick n=%d\n%d tick n=%d\n", time, 2 * time, time, 2 * time + 1);

      assert_events (self, (TlRange){ time, time + 1 }, expected);
    }
}

static void
test_losses_and_jumps (Fixture *self, gconstpointer unused)
{
  add_tick (self, 10, 1);
  tl_spool_stream_add_loss (self->stream, (TlLoss){ { 5, 20 }, 3 });
  tl_spool_stream_add_loss (self->stream, (TlLoss){ { 20, 30 }, 4 });
  add_tick (self, 30, 2);
  add_tick (self, 22, 3);
  add_tick (self, 25, 4);
  add_tick (self, 40, 5);
  tl_spool_stream_finish (self->stream);

  g_autofree char *warnings = tl_test_list_warnings (self->traceset);

  assert_events (self, TL_RANGE_ALL,
                 "10 tick n=1\n10-20 cpu0 lost 3\n20-30 cpu0 lost 4\n30 tick n=2\n30 tick n=3\n"
                 "33 tick n=4\n40 tick n=5\n");
  g_assert_true (g_str_has_prefix (warnings, "time jumps back in stream"));
}

static gpointer
write_many (gpointer data)
{
  Fixture *self = data;

  for (int i = 0; i < N_MANY; i++)
    {
      add_tick (self, i, i);
      if (i % 100 == 99)
        tl_spool_stream_flush (self->stream);
    }
  return NULL;
}

static void
test_reading_while_it_grows (Fixture *self, gconstpointer unused)
{
  g_autoptr (TlBatch) batch = tl_batch_new (TL_TRACEFILE (self->stream));
  GThread *writer = g_thread_new ("writer", write_many, self);

  for (int n_read = 0; n_read < N_MANY; g_thread_yield ())
    if (tl_tracefile_read (batch->tracefile, batch->next, batch))
      for (guint i = 0; i < batch->n_records; i++)
        g_assert_cmpint (tl_event_get_values (&batch->records[i])->i, ==, n_read++);
  g_thread_join (writer);
}

typedef struct
{
  TlTime time;
  gint64 n;
  guint count;
} Order;

static void
check_order (TlTime time, const TlValue *values, gpointer data)
{
  Order *last = data;

  g_assert_cmpint (time, >=, last->time);
  if (time == last->time && values->i % 2 == last->n % 2)
    g_assert_cmpint (values->i, >, last->n);
  else if (time == last->time)
    g_assert_cmpint (values->i % 2, ==, 1);
  *last = (Order){ time, values->i, last->count + 1 };
}

static void
test_sorting_in_runs (Fixture *self, gconstpointer unused)
{
  g_autoptr (TlSpoolSorter) sorter = tl_spool_sorter_new (counted, 1, 2 * TL_BATCH_BYTES);
  Order last = { .time = -1 };

  for (int i = 0; i < N_MANY; i++)
    {
      tl_value_list_reset (&self->values);
      tl_values_add_int (&self->values, NULL, i);
      tl_spool_sorter_add (sorter, g_test_rand_int_range (0, 1000), i % 2, &self->values);
    }

  g_assert_true (tl_spool_sorter_drain (sorter, check_order, &last, NULL, NULL));
  g_assert_cmpuint (last.count, ==, N_MANY);
}

static gboolean (*real_read) (TlTracefile *tracefile, TlBatch *batch);
static guint has_met_end;

static gboolean
read_and_note_end (TlTracefile *tracefile, TlBatch *batch)
{
  gboolean has_more = real_read (tracefile, batch);

  g_atomic_int_or (&has_met_end, !has_more);
  return has_more;
}

/* A worker reads ahead to the stream's end, and then the stream grows. */
static void
test_growth_after_reading_ahead (Fixture *self, gconstpointer unused)
{
  static TlTracefileClass noting;
  TlBatchQueue *queue = tl_batch_queue_new (TL_TRACEFILE (self->stream));

  noting = *TL_TRACEFILE (self->stream)->klass;
  real_read = noting.read;
  noting.read = read_and_note_end;
  TL_TRACEFILE (self->stream)->klass = &noting;
  tl_batch_queue_set_depth (queue, 2);
  add_tick (self, 10, 1);
  tl_spool_stream_flush (self->stream);
  g_assert_cmpuint (tl_batch_queue_pop (queue)->n_records, ==, 1);

  TL_TEST_WAIT (g_atomic_int_get (&has_met_end));
  add_tick (self, 20, 2);
  tl_spool_stream_finish (self->stream);

  const TlBatch *batch = tl_batch_queue_pop (queue);

  g_assert_cmpuint (batch->n_records, ==, 1);
  g_assert_cmpint (batch->records[0].time, ==, 20);
  tl_batch_queue_free (queue);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add ("/spool/values", Fixture, NULL, set_up, test_values, tear_down);
  g_test_add ("/spool/seeking", Fixture, NULL, set_up, test_seeking, tear_down);
  g_test_add ("/spool/in-memory", Fixture, "without a cache", set_up, test_seeking, tear_down);
  g_test_add ("/spool/losses-and-jumps", Fixture, NULL, set_up, test_losses_and_jumps, tear_down);
  g_test_add ("/spool/growing", Fixture, NULL, set_up, test_reading_while_it_grows, tear_down);
  g_test_add ("/spool/growth-after-reading-ahead", Fixture, NULL, set_up,
              test_growth_after_reading_ahead, tear_down);
  g_test_add ("/spool/sorting-in-runs", Fixture, NULL, set_up, test_sorting_in_runs, tear_down);
  return g_test_run ();
}
