/* An answer that resumes from checkpoints, in slices or from the cache equals that of a straight
 * read, and reads only the events near its range. */
#include "readers/open.h"
#include "state/analyses/analyses.h"
#include "state/analyses/calls/call-walk.h"
#include "state/analyses/events/counters.h"
#include "state/analyses/statistics/statistics.h"
#include "state/model/pass.h"
#include "support/models.h"
#include "support/paths.h"

#define N_RANGES 12
#define N_ROUNDS 40000

static TlModel *
load (const char *path, guint64 segment_length, TlModelFlags flags)
{
  g_autoptr (TlTraceset) traceset =
      tl_open_traceset ((const char *[]){ path, NULL }, NULL, NULL, NULL);
  TlModel *model = tl_model_new (traceset, flags);

  tl_model_set_segment_length (model, segment_length);
  g_assert_true (tl_model_load (model, NULL, NULL));
  return model;
}

/* Ranges begin at checkpoints, or amid segments. Every other one reaches past the end. */
static TlRange
choose_range (TlModel *model, guint index)
{
  guint n_segments = tl_model_get_n_segments (model);
  guint first = index * n_segments / N_RANGES;
  TlRange start = tl_model_get_segment (model, first);
  TlRange last = tl_model_get_segment (model, MIN (first + 1, n_segments - 1));

  return (TlRange){ start.begin + (tl_range_length (start) - 1) * (index % 3) / 2,
                    index % 2 ? TL_TIME_MAX : last.end };
}

/* Calls */

typedef struct
{
  TlCallWalk *walk;
  GString *text;
} Listing;

static void
list_call (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Listing *listing = data;
  const gint64 figures[] = {
    task->id,        task->tid,     task->process,    task->program,          task->thread,
    call->function,  call->depth,   call->flags,      (gint64) call->ordinal, call->range.begin,
    call->range.end, call->self_ns, call->syscall_ns, call->waiting_ns,
  };

  g_string_append (listing->text, tl_call_walk_get_name (listing->walk, call->function));
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    g_string_append_printf (listing->text, " %" G_GINT64_FORMAT, figures[i]);
  g_string_append_c (listing->text, '\n');
}

static char *
list_calls (TlModel *model, TlCallFilter *filter, TlRange range)
{
  g_autoptr (TlCallWalk) walk = tl_call_walk_new (model, filter, range);
  Listing listing = { walk, g_string_new (NULL) };

  g_assert_true (
      tl_call_walk_run (walk, &(TlCallObserver){ .left = list_call }, &listing, NULL, NULL));
  return g_string_free (listing.text, FALSE);
}

static void
test_resumed_calls (gconstpointer fixture)
{
  g_autofree char *path = fixture ? tl_test_fixture_path (fixture) : tl_test_sample_path ();
  g_autoptr (TlModel) straight = load (path, TL_TEST_ONE_SEGMENT, TL_MODEL_NO_CACHE);
  g_autoptr (TlModel) first = load (path, 1, TL_MODEL_DEFAULT);
  g_autoptr (TlModel) cached = load (path, 1, TL_MODEL_DEFAULT);
  g_autoptr (TlCallFilter) threshold = tl_call_filter_new ();
  g_autoptr (TlCallFilter) whole_survey = tl_call_filter_new ();
  gsize n_bytes = 0;

  /* An action that no rule uses changes nothing, but has the whole trace surveyed. */
  threshold->min_duration = whole_survey->min_duration = 3 * TL_MICROSECOND;
  whole_survey->actions |= TL_ACTION_TIME;

  for (guint i = 0; i < 2 * N_RANGES; i++)
    {
      TlRange range = choose_range (first, i / 2);
      g_autofree char *expected = list_calls (straight, i % 2 ? whole_survey : NULL, range);
      g_autofree char *resumed = list_calls (first, i % 2 ? threshold : NULL, range);
      g_autofree char *reopened = list_calls (cached, i % 2 ? threshold : NULL, range);

      g_assert_cmpstr (resumed, ==, expected);
      g_assert_cmpstr (reopened, ==, expected);
      n_bytes += strlen (expected);
    }
  g_assert_cmpuint (n_bytes, >, 0);
}

/* What is read */

static gboolean (*read_batch) (TlTracefile *tracefile, TlBatch *batch);
static gint n_batches;

static gboolean
count_batch (TlTracefile *tracefile, TlBatch *batch)
{
  g_atomic_int_inc (&n_batches);
  return read_batch (tracefile, batch);
}

/* A call of main() around many of work(), with a counter. Its batches are counted. */
static TlModel *
load_long_trace (void)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "long.json", NULL);
  g_autoptr (GString) json = g_string_new ("[{'ph':'B','name':'main','pid':1,'tid':1,'ts':0}");

  for (guint i = 1; i <= N_ROUNDS; i++)
    g_string_append_printf (json,
                            ",{'ph':'X','name':'work','pid':1,'tid':1,'ts':%u0,'dur':%u}"
                            ",{'ph':'C','name':'c','pid':1,'tid':1,'ts':%u9,'args':{'n':%u}}",
                            i, 1 + i % 7, i, i % 100);
  g_string_append_c (json, ']');
  g_mkdir_with_parents (g_get_user_data_dir (), 0700);
  g_assert_true (g_file_set_contents (path, g_strdelimit (json->str, "'", '"'), -1, NULL));

  TlModel *model = load (path, 1000, TL_MODEL_DEFAULT);
  TlTracefile *tracefile = tl_traceset_get_tracefile (tl_model_get_traceset (model), 0);
  static TlTracefileClass counting;

  counting = *tracefile->klass;
  read_batch = counting.read;
  counting.read = count_batch;
  tracefile->klass = &counting;
  return model;
}

static gint
take_n_batches (void)
{
  return (gint) g_atomic_int_and ((guint *) &n_batches, 0);
}

static void
test_calls_read_little (void)
{
  g_autoptr (TlModel) model = load_long_trace ();
  g_autoptr (TlCallFilter) filter = tl_call_filter_new ();

  g_free (list_calls (model, NULL, TL_RANGE_ALL));

  gint n_in_all = take_n_batches ();

  for (filter->min_duration = 0; filter->min_duration <= 5000; filter->min_duration += 5000)
    {
      TlRange range = tl_model_get_segment (model, tl_model_get_n_segments (model) / 2);
      g_autofree char *calls = list_calls (model, filter, range);

      g_assert_nonnull (strstr (calls, "\nmain "));
      g_assert_cmpint (take_n_batches (), <, n_in_all / 5);
    }
}

/* The pass */

typedef struct
{
  TlModel *model;
  GArray *times;
  GCancellable *cancellable;
  guint cancel_after;
} Times;

static TlHookResult
put_time (const TlEvent *event, gpointer out)
{
  tl_bytes_put_int (out, event->time);
  return TL_HOOK_CONTINUE;
}

static void
read_times (TlScan *scan, GByteArray *out, gconstpointer times)
{
  g_autoptr (TlReplay) replay = tl_replay_new (((const Times *) times)->model);

  tl_traceset_context_add_event_hook (replay->context, NULL, TL_PRIORITY_DEFAULT, put_time, out,
                                      NULL);
  tl_scan_run (scan, replay, NULL);
}

static void
merge_time (TlByteReader *records, gpointer data)
{
  Times *self = data;
  TlTime time = tl_bytes_take_int (records);

  g_array_append_val (self->times, time);
  if (self->times->len == self->cancel_after)
    g_cancellable_cancel (self->cancellable);
}

/* Checks the pass against one scan. Returns: how many batches the pass read. */
static gint
check_times (TlModel *model, TlRange range, const char *key, guint cancel_after)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (TlTime));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GByteArray) straight = g_byte_array_new ();
  g_autoptr (GError) error = NULL;
  Times self = { model, times, cancellable, cancel_after };

  read_times (&(TlScan){ range }, straight, &self);
  take_n_batches ();
  tl_pass_run (&(TlPass){ model, range, read_times, merge_time, &self, key }, cancellable, &error);

  TlByteReader expected = tl_byte_reader (straight->data, straight->len);

  for (guint i = 0; i < times->len; i++)
    g_assert_cmpint (g_array_index (times, TlTime, i), ==, tl_bytes_take_int (&expected));
  g_assert_cmpint (expected.next == expected.end, ==, cancel_after == 0);
  g_assert_cmpint (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED), ==, cancel_after > 0);
  if (cancel_after > 0)
    g_assert_cmpfloat_with_epsilon (tl_scan_get_progress (cancellable),
                                    (double) times->len / tl_model_get_n_events (model), 0.1);
  return take_n_batches ();
}

static void
test_slices (void)
{
  g_autoptr (TlModel) model = load_long_trace ();
  g_autoptr (TlModel) unloaded = tl_model_new (tl_model_get_traceset (model), TL_MODEL_NO_CACHE);

  for (guint i = 0; i < N_RANGES; i++)
    check_times (model, choose_range (model, i), NULL, 0);
  check_times (model, (TlRange){ 5, 5 }, NULL, 0);
  check_times (unloaded, TL_RANGE_ALL, "times", 0);
}

static void
test_cache (void)
{
  g_autoptr (TlModel) model = load_long_trace ();

  /* Neither a cancelled pass nor one over a part leaves anything. */
  check_times (model, TL_RANGE_ALL, "times", N_ROUNDS);
  check_times (model, choose_range (model, 1), "times", 0);

  gint n_in_all = check_times (model, TL_RANGE_ALL, "times", 0);

  g_assert_cmpint (n_in_all, >, 20);
  g_assert_cmpint (check_times (model, TL_RANGE_ALL, "times", 0), ==, 0);
  g_assert_cmpint (check_times (model, choose_range (model, 1), "times", 0), <, n_in_all / 4);
  g_assert_cmpint (check_times (model, TL_RANGE_ALL, "other", 0), >, n_in_all / 2);
}

/* Its users */

static char *
list_function_statistics (TlModel *model, TlRange range)
{
  static const TlStatLevel levels[] = { TL_STAT_FUNCTION, TL_STAT_MODE };
  g_autoptr (TlTally) tally = tl_tally_new (model, range, NULL, NULL);
  g_autoptr (GArray) nodes = tl_tally_group (tally, NULL, levels, 2, NULL, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 1; i < nodes->len; i++)
    {
      const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);
      g_autofree char *name = tl_tally_dup_name (tally, node->level, node->value);

      g_ptr_array_add (lines,
                       g_strdup_printf ("%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT
                                        " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                                        name, node->measures.events, node->measures.cpu_ns,
                                        node->measures.cumulative_ns, node->measures.elapsed_ns));
    }
  return tl_test_join_sorted (lines);
}

static void
test_function_statistics (void)
{
  g_autoptr (TlModel) straight = tl_test_load_trace ("sample", TL_TEST_ONE_SEGMENT);
  g_autoptr (TlModel) sliced = tl_test_load_trace ("sample", 50);

  for (guint i = 0; i < N_RANGES; i++)
    {
      TlRange range = i > 0 ? choose_range (sliced, i) : TL_RANGE_ALL;
      g_autofree char *expected = list_function_statistics (straight, range);
      g_autofree char *found = list_function_statistics (sliced, range);

      g_assert_cmpstr (found, ==, expected);
      g_assert_true (i > 0 || strstr (found, "handle_request") != NULL);
    }
}

static gboolean
list_value (const TlInterval *interval, gpointer text)
{
  g_string_append_printf (text, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %g\n",
                          interval->range.begin, interval->range.end, interval->payload.number);
  return TRUE;
}

static char *
list_counters (TlModel *model)
{
  g_autoptr (GPtrArray) plots = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plot_free);
  GString *text = g_string_new (NULL);

  g_ptr_array_add (plots, tl_plot_parse ("sched_switch\tfields.next_tid\tcpu"));
  g_ptr_array_add (plots, tl_plot_parse ("sched_switch\tfields.prev_tid\t"));

  g_autoptr (TlCounters) counters = tl_counters_new (model, plots, NULL, NULL);

  g_assert_cmpuint (counters->series->len, >, 2);
  for (guint i = 0; i < counters->series->len; i++)
    {
      const TlSeries *series = &g_array_index (counters->series, TlSeries, i);

      g_string_append_printf (text, "%u %s\n", series->plot, series->label);
      tl_history_foreach (counters->history, series->row, TL_RANGE_ALL, 1, list_value, text);
    }
  return g_string_free (text, FALSE);
}

static void
test_counters (void)
{
  g_autofree char *path = tl_test_sample_path ();
  g_autoptr (TlModel) straight = load (path, TL_TEST_ONE_SEGMENT, TL_MODEL_NO_CACHE);
  g_autofree char *expected = list_counters (straight);

  /* The second comes from the cache. */
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (TlModel) sliced = load (path, 50, TL_MODEL_DEFAULT);
      g_autofree char *found = list_counters (sliced);

      g_assert_cmpstr (found, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  static const char *const fixtures[] = { "uftrace/fork-exec", "uftrace/longjmp", "uftrace/threads",
                                          "uftrace/kernel-head", "same-vtid" };

  tl_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (fixtures); i++)
    {
      g_autofree char *name = g_strconcat ("/pass/resumed-calls/", fixtures[i], NULL);

      g_test_add_data_func (name, fixtures[i], test_resumed_calls);
    }
  g_test_add_data_func ("/pass/resumed-calls/sample", NULL, test_resumed_calls);
  g_test_add_func ("/pass/calls-read-little", test_calls_read_little);
  g_test_add_func ("/pass/slices", test_slices);
  g_test_add_func ("/pass/cache", test_cache);
  g_test_add_func ("/pass/function-statistics", test_function_statistics);
  g_test_add_func ("/pass/counters", test_counters);
  return g_test_run ();
}
