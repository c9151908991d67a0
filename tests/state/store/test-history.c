/* Holds the history's queries against a plain list of the same intervals. */
#include "core/base/long-number.h"
#include "state/store/history/checksum.h"
#include "state/store/history/history.h"
#include "state/store/history/leaf.h"
#include "state/store/history/long-block.h"
#include "state/store/history/summary.h"
#include "support/paths.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define N_INTERVALS 20000
#define START G_GINT64_CONSTANT (1798199009462814595)

typedef struct
{
  GRand *random;
  TlBlockFile *blocks;
  TlHistory *history;
  TlRowId row;
  gboolean is_counter;
  TlInterval intervals[N_INTERVALS];
  TlRange range;
} Fixture;

/* From a nanosecond to many seconds, so that every stored width occurs. */
static TlTime
random_duration (GRand *random)
{
  int bits = g_rand_int_range (random, 0, 500) == 0 ? 34 : g_rand_int_range (random, 0, 26);

  return 1 + (TlTime) ldexp (g_rand_double (random), bits);
}

static TlPayload
random_payload (Fixture *fixture)
{
  GRand *random = fixture->random;

  if (fixture->is_counter)
    return (TlPayload){ .number = g_rand_int_range (random, -40, 40) / 4.0,
                        .state = g_rand_int_range (random, 0, 9) > 0 };

  return (TlPayload){
    .detail = g_rand_int_range (random, 0, 3),
    .link = g_rand_boolean (random) ? 0 : g_rand_int (random),
    .cpu = g_rand_boolean (random) ? 0 : G_MAXUINT16,
    .state = g_rand_int_range (random, 0, TL_N_STATES),
  };
}

static void
set_up (Fixture *fixture, gconstpointer kind)
{
  g_autofree char *path = tl_test_scratch_path ("blocks");
  TlTime time = START;

  fixture->random = g_rand_new_with_seed (7);
  fixture->blocks = tl_block_file_new (open (path, O_RDWR | O_CREAT, 0600));
  fixture->history = tl_history_new (fixture->blocks);
  fixture->is_counter = GPOINTER_TO_INT (kind) == TL_ROW_COUNTER;
  fixture->row = tl_history_add_row (fixture->history, GPOINTER_TO_INT (kind));

  for (guint i = 0; i < N_INTERVALS; i++)
    {
      fixture->intervals[i] = (TlInterval){ { time, time + random_duration (fixture->random) },
                                            random_payload (fixture) };
      tl_history_set (fixture->history, fixture->row, time, fixture->intervals[i].payload);
      time = fixture->intervals[i].range.end;
      if (i % 4321 == 0)
        tl_history_retire_row (fixture->history, fixture->row);
    }

  fixture->range = (TlRange){ START, time };
  tl_history_publish (fixture->history, time);
  tl_history_sync (fixture->history);
}

static void
tear_down (Fixture *fixture, gconstpointer kind)
{
  tl_history_free (fixture->history);
  tl_block_file_free (fixture->blocks);
  g_rand_free (fixture->random);
}

/* Of any length, and sometimes reaching outside the row. */
static TlRange
random_range (Fixture *fixture)
{
  TlTime begin =
      fixture->intervals[g_rand_int_range (fixture->random, 0, N_INTERVALS)].range.begin -
      random_duration (fixture->random);

  return (TlRange){ begin, begin + (TlTime) exp2 (g_rand_double_range (fixture->random, 0, 40)) };
}

static void
assert_same_interval (const TlInterval *got, const TlInterval *expected)
{
  g_assert_cmpint (got->range.begin, ==, expected->range.begin);
  g_assert_cmpint (got->range.end, ==, expected->range.end);
  g_assert_cmpuint (got->payload.bits, ==, expected->payload.bits);
  g_assert_cmpuint (got->payload.cpu, ==, expected->payload.cpu);
  g_assert_cmpuint (got->payload.state, ==, expected->payload.state);
}

static void
test_find (Fixture *fixture, gconstpointer kind)
{
  TlInterval found;

  for (guint i = 0; i < N_INTERVALS; i++)
    {
      const TlInterval *interval = &fixture->intervals[i];

      g_assert_true (tl_history_find (fixture->history, fixture->row,
                                      i % 2 ? interval->range.begin : interval->range.end - 1,
                                      &found));
      assert_same_interval (&found, interval);
    }

  g_assert_false (tl_history_find (fixture->history, fixture->row, START - 1, &found));
  g_assert_false (tl_history_find (fixture->history, fixture->row, fixture->range.end, &found));
  g_assert_false (tl_history_find (fixture->history, TL_ROW_NONE, START, &found));
}

static gboolean
collect (const TlInterval *interval, gpointer array)
{
  g_array_append_vals (array, interval, 1);
  return TRUE;
}

static void
test_foreach (Fixture *fixture, gconstpointer kind)
{
  for (guint round = 0; round < 100; round++)
    {
      g_autoptr (GArray) visited = g_array_new (FALSE, FALSE, sizeof (TlInterval));
      TlRange range = random_range (fixture);
      TlTime least = round % 2 ? 0 : random_duration (fixture->random);
      guint count = 0;

      tl_history_foreach (fixture->history, fixture->row, range, least, collect, visited);
      for (const TlInterval *interval = fixture->intervals;
           interval < fixture->intervals + N_INTERVALS; interval++)
        if (!tl_range_is_empty (tl_range_intersect (range, interval->range)) &&
            tl_range_length (interval->range) >= least &&
            (least == 0 || interval->payload.state != TL_STATE_NONE))
          {
            g_assert_cmpuint (count, <, visited->len);
            assert_same_interval (&g_array_index (visited, TlInterval, count++), interval);
          }
      g_assert_cmpuint (count, ==, visited->len);
    }
}

static TlSummary
summarize_plainly (Fixture *fixture, TlRange range)
{
  TlSummary summary = { .minimum = INFINITY, .maximum = -INFINITY };

  for (const TlInterval *interval = fixture->intervals; interval < fixture->intervals + N_INTERVALS;
       interval++)
    {
      TlTime duration = tl_range_length (tl_range_intersect (range, interval->range));

      summary.time[interval->payload.state] += duration;
      if (duration > 0 && interval->payload.state != TL_STATE_NONE)
        {
          summary.count++;
          summary.longest = MAX (summary.longest, duration);
          summary.minimum = MIN (summary.minimum, interval->payload.number);
          summary.maximum = MAX (summary.maximum, interval->payload.number);
          summary.area += interval->payload.number * duration;
        }
    }

  return summary;
}

static void
test_summarize (Fixture *fixture, gconstpointer kind)
{
  for (guint round = 0; round < 100; round++)
    {
      TlRange range = round == 0 ? TL_RANGE_ALL : random_range (fixture);
      TlSummary got, expected = summarize_plainly (fixture, range);

      tl_history_summarize (fixture->history, fixture->row, range, &got);
      g_assert_cmpmem (got.time, sizeof got.time, expected.time, sizeof expected.time);
      g_assert_cmpuint (got.count, ==, expected.count);
      g_assert_cmpint (got.longest, ==, expected.longest);
      if (fixture->is_counter && got.count > 0)
        g_assert_true (got.minimum == expected.minimum && got.maximum == expected.maximum &&
                       got.area == expected.area);
    }
}

/* A picture has each state's time, and no column twice. */
static void
test_sample (Fixture *fixture, gconstpointer kind)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));

  for (guint round = 0; round < 200; round++)
    {
      TlRange range = round == 0 ? fixture->range : random_range (fixture);
      guint n_columns = g_rand_int_range (fixture->random, 1, 2000), next_column = 0;
      TlSummary expected = summarize_plainly (fixture, range);
      double columns[TL_N_STATES] = { 0 };

      tl_history_sample (fixture->history, fixture->row, range, n_columns, slices);
      for (guint i = 0; i < slices->len; i++)
        {
          const TlSlice *slice = &g_array_index (slices, TlSlice, i);

          g_assert_cmpuint (slice->column, >=, next_column);
          next_column = slice->column + slice->n_columns;
          for (guint state = 0; state < TL_N_STATES; state++)
            columns[state] += slice->share[state] * slice->n_columns;
        }
      g_assert_cmpuint (next_column, <=, n_columns);

      for (guint state = 1; state < TL_N_STATES; state++)
        {
          g_assert_cmpfloat_with_epsilon (columns[state] / n_columns,
                                          (double) expected.time[state] / tl_range_length (range),
                                          0.01);
          g_assert_cmpint (columns[state] > 0, ==, expected.time[state] > 0);
        }
    }
}

static void
test_reopen (Fixture *fixture, gconstpointer kind)
{
  g_autofree char *path = tl_test_scratch_path ("blocks");
  g_autoptr (GByteArray) roots = g_byte_array_new ();

  tl_history_write (fixture->history, roots);

  g_autoptr (GBytes) trailer = NULL;

  g_assert_true (tl_block_file_seal (fixture->blocks, roots));
  tl_history_free (fixture->history);
  tl_block_file_free (fixture->blocks);

  fixture->blocks = tl_block_file_open (open (path, O_RDONLY), &trailer);
  g_assert_nonnull (fixture->blocks);

  TlByteReader reader = tl_byte_reader_for (trailer);

  fixture->history = tl_history_new (fixture->blocks);
  tl_history_read (fixture->history, &reader);
  g_assert_false (reader.failed);
  test_find (fixture, kind);
  test_summarize (fixture, kind);
}

static void
test_amend (void)
{
  g_autoptr (TlHistory) history = tl_history_new (NULL);
  TlRowId row = tl_history_add_row (history, TL_ROW_STATES);
  TlInterval found;

  tl_history_set (history, row, 10, (TlPayload){ .state = 1 });
  tl_history_publish (history, 20);
  tl_history_set (history, row, TL_TIME_MIN, (TlPayload){ .state = 2 });
  tl_history_set (history, row, 30, (TlPayload){ .state = TL_STATE_NONE });

  g_assert_true (tl_history_find (history, row, 15, &found));
  assert_same_interval (&found, &(TlInterval){ { 10, 20 }, { .state = 1 } });

  tl_history_publish (history, 40);
  g_assert_true (tl_history_find (history, row, 15, &found));
  assert_same_interval (&found, &(TlInterval){ { 10, 30 }, { .state = 2 } });
  g_assert_cmpint (tl_history_get_extent (history, row).end, ==, 30);
}

/* Blocks of many sizes, over more than one mapped segment, into a file that @open_flags may make
 * unwritable. */
static void
test_blocks (gconstpointer open_flags)
{
  g_autofree char *path = tl_test_scratch_path ("blocks");
  g_autoptr (TlBlockFile) blocks =
      tl_block_file_new (open (path, GPOINTER_TO_INT (open_flags) | O_CREAT, 0600));
  const gsize sizes[] = { 1, 300000, 0, 77, TL_BLOCK_MAX_SIZE, 5, 5000000, 200000, 200000 };
  g_autofree guint8 *bytes = g_malloc0 (TL_BLOCK_MAX_SIZE + G_N_ELEMENTS (sizes));
  TlBlockRef refs[G_N_ELEMENTS (sizes)];

  for (gsize i = 0; i < TL_BLOCK_MAX_SIZE; i += 1 + i / 1000)
    bytes[i] = i % 251;
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    refs[i] = tl_block_file_append (blocks, bytes + i, sizes[i]);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    g_assert_cmpmem (tl_block_file_get (blocks, refs[i]), sizes[i], bytes + i, sizes[i]);
}

static void
test_long_blocks (void)
{
  g_autoptr (TlBlockFile) blocks = tl_block_file_new (-1);
  const guint sizes[] = { 0, 9, TL_BLOCK_MAX_SIZE + 1000 };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (GByteArray) bytes = g_byte_array_new_take (g_malloc0 (sizes[i]), sizes[i]);

      for (guint back = 1; back <= sizes[i]; back += 1 + back / 1000)
        bytes->data[sizes[i] - back] = back % 251;

      g_autoptr (GBytes) fetched =
          tl_long_block_fetch (blocks, tl_long_block_store (blocks, bytes));

      g_assert_cmpmem (g_bytes_get_data (fetched, NULL), g_bytes_get_size (fetched), bytes->data,
                       bytes->len);
    }
}

static void
test_long_numbers (void)
{
  for (guint bit = 0; bit < 64; bit++)
    for (guint64 below = 0; below < 2; below++)
      {
        guint64 number = (G_GUINT64_CONSTANT (1) << bit) - below;
        guint8 bytes[TL_LONG_NUMBER_MAX + 8];
        const guint8 *in = memset (bytes, 0xff, sizeof bytes);
        const guint8 *end = tl_long_number_put (bytes, number);

        g_assert_cmpuint (tl_long_number_take (&in), ==, number);
        g_assert_true (in == end);
      }
}

/* Brief intervals are stored in two bytes and others in three; what does not fit has a rest. */
static void
test_leaf_rests (void)
{
  for (guint bit = 1; bit < 62; bit++)
    {
      TlChange changes[TL_LEAF_LENGTH + 1] = { 0 };
      guint8 bytes[TL_LEAF_MAX_BYTES + 8] = { 0 };
      TlSummary summary = { 0 };
      TlLeaf leaf;

      for (guint i = 1; i <= TL_LEAF_LENGTH; i++)
        changes[i].time = i + (i > bit ? ((TlTime) 1 << bit) - 1 : 0);
      tl_leaf_put (bytes, changes, TL_LEAF_LENGTH, FALSE, &summary);
      tl_leaf_take (&leaf, bytes, 0);
      for (guint i = 0; i <= TL_LEAF_LENGTH; i++)
        g_assert_cmpint (leaf.times[i], ==, changes[i].time);
    }
}

static void
test_checksum (void)
{
  const gsize mib = (gsize) 1024 * 1024;
  const gsize sizes[] = { 5, 4 * mib, 8 * mib, 13 * mib + 1 };
  g_autofree guint8 *bytes = g_malloc0 (14 * mib);

  for (gsize i = 0; i < 14; i++)
    bytes[i * mib] = i + 1;
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      TlChecksum *checksum = tl_checksum_new ();
      int fd = memfd_create ("checked", MFD_CLOEXEC);

      tl_checksum_add (checksum, bytes, 3);
      tl_checksum_add (checksum, bytes + 3, sizes[i] - 3);

      guint64 sum = tl_checksum_get (checksum);

      g_assert_cmpint (write (fd, bytes, sizes[i]), ==, sizes[i]);
      g_assert_true (tl_file_has_checksum (fd, sizes[i], sum));
      g_assert_false (tl_file_has_checksum (fd, sizes[i] + 1, sum));
      g_assert_cmpint (pwrite (fd, "x", 1, (off_t) sizes[i] - 1), ==, 1);
      g_assert_false (tl_file_has_checksum (fd, sizes[i], sum));
      tl_checksum_free (checksum);
      close (fd);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
#define ADD(name, func)                                                                            \
  g_test_add ("/history/states/" name, Fixture, GINT_TO_POINTER (TL_ROW_STATES), set_up, func,     \
              tear_down);                                                                          \
  g_test_add ("/history/counter/" name, Fixture, GINT_TO_POINTER (TL_ROW_COUNTER), set_up, func,   \
              tear_down)
  ADD ("find", test_find);
  ADD ("foreach", test_foreach);
  ADD ("summarize", test_summarize);
  ADD ("sample", test_sample);
  ADD ("reopen", test_reopen);
  g_test_add_func ("/history/long-blocks", test_long_blocks);
  g_test_add_func ("/history/long-numbers", test_long_numbers);
  g_test_add_func ("/history/leaf-rests", test_leaf_rests);
  g_test_add_func ("/history/amend", test_amend);
  g_test_add_data_func ("/history/blocks", GINT_TO_POINTER (O_RDWR), test_blocks);
  g_test_add_data_func ("/history/blocks-without-a-disk", GINT_TO_POINTER (O_RDONLY), test_blocks);
  g_test_add_func ("/history/checksum", test_checksum);
  return g_test_run ();
}
