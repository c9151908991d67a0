#include "state/analyses/latency/latency.h"

#include "state/analyses/disk/block-events.h"
#include "support/models.h"
#include "support/paths.h"

#include <math.h>

#define N_RANGES 6
#define N_LONGEST 20
#define PERCENTILE_TOLERANCE 0.016

static const char *
get_name (TlModel *model, const TlLatencyCase *latency)
{
  return tl_string_table_get (tl_model_get_strings (model), latency->name);
}

static void
append_case (const TlLatencyCase *latency, gpointer cases)
{
  g_array_append_vals (cases, latency, 1);
}

static GArray *
list_cases (TlLatencies *latencies, const TlLatencyFilter *filter)
{
  GArray *cases = g_array_new (FALSE, FALSE, sizeof (TlLatencyCase));

  g_assert_true (tl_latencies_foreach (latencies, filter, append_case, cases, NULL, NULL));
  return cases;
}

/* @expected has a line "NAME BEGIN-END", and perhaps an error, for each case. */
static void
assert_cases (TlModel *model, TlLatencyKind kinds, TlRange range, const char *expected)
{
  g_autoptr (TlLatencies) latencies = tl_latencies_new (model, kinds, range, NULL, NULL);
  g_autoptr (GArray) cases = list_cases (latencies, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < cases->len; i++)
    {
      const TlLatencyCase *latency = &g_array_index (cases, TlLatencyCase, i);
      const char *error = tl_latency_case_get_error (latency);

      g_string_append_printf (text, "%s %d-%d%s%s\n", get_name (model, latency),
                              (int) latency->range.begin, (int) latency->range.end,
                              error ? " " : "", error ? error : "");
    }

  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_kinds (void)
{
  g_autoptr (TlModel) model =
      tl_test_load_script ("0 cpu0 sched_switch prev_tid=0 next_tid=7 next_comm=cat\n"
                           "1 cpu0 syscall_exit_futex ret=0\n"
                           "10 cpu0 syscall_entry_read\n"
                           "20 cpu0 sched_switch prev_tid=7 prev_comm=cat prev_state=1 next_tid=0\n"
                           "30 cpu0 irq_softirq_entry vec=3\n"
                           "32 cpu0 irq_handler_entry irq=5 name=eth0\n"
                           "35 cpu0 irq_handler_exit irq=5\n"
                           "38 cpu0 sched_wakeup tid=7 comm=cat target_cpu=0\n"
                           "40 cpu0 irq_softirq_exit vec=3\n"
                           "50 cpu0 sched_switch prev_tid=0 next_tid=7 next_comm=cat\n"
                           "54 cpu0 syscall_exit_read ret=-11\n"
                           "60 cpu0 syscall_entry_poll\n"
                           "65 cpu0 syscall_exit_poll ret=-512\n"
                           "70 cpu0 syscall_entry_close\n");

  assert_cases (model, TL_LATENCY_SYSCALL, TL_RANGE_ALL,
                "read 10-54 EAGAIN\npoll 60-65 ERESTARTSYS\n");
  assert_cases (model, TL_LATENCY_SYSCALL, (TlRange){ 54, 65 }, "read 10-54 EAGAIN\n");
  assert_cases (model, TL_LATENCY_SCHED, TL_RANGE_ALL, "cat 38-50\n");
  assert_cases (model, TL_LATENCY_HANDLERS, TL_RANGE_ALL, "eth0 32-35\nNET_RX 30-40\n");
  assert_cases (model, TL_LATENCY_IRQ, TL_RANGE_ALL, "eth0 32-35\n");
}

static void
add_bytes (const TlSpan *request, const TlSpanTrack *track, gpointer bytes)
{
  ((guint64 *) bytes)[request->type] += request->bytes;
}

static void
test_disk (void)
{
  g_autoptr (TlModel) model = tl_test_load_script (
      "1 cpu0 block_rq_complete dev=8388608 sector=99 nr_sector=2 rwbs=4\n"
      "2 cpu0 block_rq_issue dev=8388608 sector=8 nr_sector=8 rwbs=4\n"
      "3 cpu0 block_rq_issue dev=8388608 sector=0 nr_sector=16 rwbs=33\n"
      "4 cpu0 block_rq_issue dev=8388624 sector=8 nr_sector=8 rwbs=2\n"
      "5 cpu1 block_rq_complete dev=8388608 sector=0 nr_sector=16 rwbs=33 error=-5\n"
      "6 cpu1 block_rq_complete dev=8388624 sector=8 nr_sector=8 rwbs=2\n"
      "7 cpu1 block_rq_complete dev=8388608 sector=8 nr_sector=8 rwbs=4\n"
      "8 cpu0 block_rq_issue dev=8388608 sector=0 nr_sector=0 rwbs=1280\n"
      "9 cpu0 block_rq_complete dev=8388608 sector=-1 nr_sector=0 rwbs=1280\n"
      "9 cpu0 block_rq_complete dev=8388608 sector=0 nr_sector=0 rwbs=33\n"
      "10 cpu0 block_rq_issue dev=8388608 sector=64 nr_sector=1 rwbs=4\n"
      "11 cpu1 lost until=12 events=2\n"
      "13 cpu0 block_rq_complete dev=8388608 sector=64 nr_sector=1 rwbs=4\n"
      "14 cpu0 lttng_statedump_block_device dev=8388608 diskname=sda\n");
  guint64 bytes[TL_DISK_N_OPERATIONS] = { 0 };

  assert_cases (model, tl_latency_kind_of_spans (&tl_disk_spans), TL_RANGE_ALL,
                "sda write 3-5 EIO\n8,16 other 4-6\nsda read 2-7\nsda flush 8-9\n");
  assert_cases (model, tl_latency_kind_of_spans (&tl_disk_spans), (TlRange){ 7, 9 },
                "sda read 2-7\n");

  tl_spans_foreach (model, &tl_disk_spans, TL_SPANS_ENDING, TL_RANGE_ALL, add_bytes, bytes, NULL,
                    NULL);
  g_assert_cmpuint (bytes[TL_DISK_READ], ==, (2 + 8 + 1) * 512);
  g_assert_cmpuint (bytes[TL_DISK_WRITE], ==, 16 * 512);
  g_assert_cmpuint (bytes[TL_DISK_OTHER], ==, 0);
}

static void
test_disk_in_letters (void)
{
  g_autoptr (TlModel) model =
      tl_test_load_script ("1 cpu0 block:block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=FWS\n"
                           "2 cpu0 block:block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=FWS\n"
                           "3 cpu0 block:block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=RA\n"
                           "4 cpu0 block:block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=RA\n"
                           "5 cpu0 block:block_rq_issue dev=1 sector=0 nr_sector=0 rwbs=FF\n"
                           "6 cpu0 block:block_rq_complete dev=1 sector=0 nr_sector=0 rwbs=FF\n");

  assert_cases (model, tl_latency_kind_of_spans (&tl_disk_spans), TL_RANGE_ALL,
                "0,1 write 1-2\n0,1 read 3-4\n0,1 flush 5-6\n");
}

static void
test_buckets (void)
{
  g_assert_cmpint (tl_histogram_get_floor (tl_histogram_find_bucket (TL_TIME_MAX) + 1), ==,
                   TL_TIME_MAX);

  for (guint bucket = 0; bucket < tl_histogram_find_bucket (TL_TIME_MAX); bucket++)
    {
      TlTime first = tl_histogram_get_floor (bucket),
             last = tl_histogram_get_floor (bucket + 1) - 1;

      g_assert_cmpuint (tl_histogram_find_bucket (first), ==, bucket);
      g_assert_cmpuint (tl_histogram_find_bucket (last), ==, bucket);
      g_assert_cmpfloat (last - first, <=, 2 * PERCENTILE_TOLERANCE * first);
    }
}

static void
test_sample_pwrite (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_SHORT_SEGMENTS);
  g_autoptr (TlLatencies) latencies =
      tl_latencies_new (model, TL_LATENCY_SYSCALL, TL_RANGE_ALL, NULL, NULL);
  TlLatencyFilter filter = { .name = tl_string_table_intern (tl_model_get_strings (model),
                                                             "pwrite64", -1) };
  g_autoptr (GArray) groups =
      tl_latencies_group (latencies, &filter, TL_LATENCY_BY_NAME, NULL, NULL);

  g_assert_cmpuint (groups->len, ==, 1);
  g_assert_cmpuint (g_array_index (groups, TlLatencyGroup, 0).count, ==, 240);
  g_assert_cmpint (g_array_index (groups, TlLatencyGroup, 0).minimum, ==, 68470);
  g_assert_cmpint (g_array_index (groups, TlLatencyGroup, 0).maximum, ==, 8427320);
}

/* Summaries against a plain replay, on real traces and ranges from the test's seed */

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const TlTime *) a > *(const TlTime *) b) - (*(const TlTime *) a < *(const TlTime *) b);
}

static GArray *
sort_durations (GArray *cases, const TlLatencyFilter *filter)
{
  GArray *durations = g_array_new (FALSE, FALSE, sizeof (TlTime));

  for (guint i = 0; i < cases->len; i++)
    {
      const TlLatencyCase *latency = &g_array_index (cases, TlLatencyCase, i);
      TlTime duration = tl_range_length (latency->range);

      if (filter->name ? latency->name == filter->name && latency->kind == filter->kinds
                       : latency->thread == filter->thread % TL_LATENCY_UNKNOWN_THREAD)
        g_array_append_val (durations, duration);
    }

  g_array_sort (durations, compare_times);
  return durations;
}

static void
check_group (const TlLatencyGroup *group, const TlTime *sorted, guint count)
{
  TlTime median = sorted[(count - 1) / 2], p99 = sorted[(guint) ceil (count * 99 / 100.0) - 1];
  TlTime total = 0;
  double squares = 0;

  for (guint i = 0; i < count; i++)
    total += sorted[i];
  for (guint i = 0; i < count; i++)
    squares += pow (sorted[i] - (double) total / count, 2);

  g_assert_cmpuint (group->count, ==, count);
  g_assert_cmpint (group->minimum, ==, sorted[0]);
  g_assert_cmpint (group->maximum, ==, sorted[count - 1]);
  g_assert_cmpint (group->total, ==, total);
  g_assert_cmpint (group->mean, ==, llround ((double) total / count));
  g_assert_cmpfloat_with_epsilon (group->deviation, sqrt (squares / count), 1 + 1e-6 * group->mean);
  g_assert_cmpfloat (ABS (group->median - median), <=, PERCENTILE_TOLERANCE * median);
  g_assert_cmpfloat (ABS (group->p99 - p99), <=, PERCENTILE_TOLERANCE * p99);
}

static void
check_searches (TlLatencies *latencies, const TlLatencyFilter *filter, const TlTime *sorted,
                guint count)
{
  g_autoptr (GArray) longest = tl_latencies_find_longest (latencies, filter, N_LONGEST, NULL, NULL);
  TlTime wanted = sorted[g_test_rand_int_range (0, count)];
  TlLatencyCase found;

  g_assert_cmpuint (longest->len, ==, MIN (count, N_LONGEST));
  for (guint i = 0; i < longest->len; i++)
    g_assert_cmpint (tl_range_length (g_array_index (longest, TlLatencyCase, i).range), ==,
                     sorted[count - 1 - i]);

  g_assert_true (tl_latencies_find_next (latencies, filter, (TlRange){ wanted, wanted + 1 },
                                         TL_TIME_MIN, &found, NULL, NULL));
  g_assert_cmpuint (found.kind, !=, 0);
  g_assert_cmpint (tl_range_length (found.range), ==, wanted);
}

static void
check_grouping (TlLatencies *latencies, GArray *cases, TlLatencyGrouping grouping)
{
  g_autoptr (GArray) groups = tl_latencies_group (latencies, NULL, grouping, NULL, NULL);
  guint n_cases = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      const TlLatencyGroup *group = &g_array_index (groups, TlLatencyGroup, i);
      TlLatencyFilter by_name = { group->longest.kind, group->longest.name };
      TlLatencyFilter by_thread = { .thread = group->longest.thread ? group->longest.thread
                                                                    : TL_LATENCY_UNKNOWN_THREAD };
      const TlLatencyFilter *filter = grouping == TL_LATENCY_BY_NAME ? &by_name : &by_thread;
      g_autoptr (GArray) durations = sort_durations (cases, filter);

      check_group (group, (const TlTime *) durations->data, durations->len);
      if (i == 0)
        check_searches (latencies, filter, (const TlTime *) durations->data, durations->len);
      n_cases += durations->len;
    }

  g_assert_cmpuint (n_cases, ==, cases->len);
}

static void
test_against_replay (gconstpointer name)
{
  static const TlLatencyKind kinds[] = { TL_LATENCY_SYSCALL, TL_LATENCY_SCHED,
                                         TL_LATENCY_HANDLERS };
  g_autoptr (TlModel) model = tl_test_load_trace (name, TL_TEST_SHORT_SEGMENTS);

  for (guint i = 0; i < N_RANGES; i++)
    {
      TlRange range = i == 0 ? TL_RANGE_ALL : tl_test_pick_range (model);
      g_autoptr (TlLatencies) latencies =
          tl_latencies_new (model, kinds[i % G_N_ELEMENTS (kinds)], range, NULL, NULL);
      g_autoptr (GArray) cases = list_cases (latencies, NULL);

      check_grouping (latencies, cases, TL_LATENCY_BY_NAME);
      check_grouping (latencies, cases, TL_LATENCY_BY_THREAD);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/latency/kinds", test_kinds);
  g_test_add_func ("/latency/disk", test_disk);
  g_test_add_func ("/latency/disk-in-letters", test_disk_in_letters);
  g_test_add_func ("/latency/buckets", test_buckets);
  g_test_add_func ("/latency/sample-pwrite", test_sample_pwrite);
  tl_test_add_for_kernel_traces ("/latency/against-replay", test_against_replay);
  return g_test_run ();
}
