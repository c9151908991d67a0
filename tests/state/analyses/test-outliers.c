/* Which cases are outliers, and what they are blamed on. */
#include "state/analyses/findings/findings.h"
#include "state/analyses/outliers/sentences.h"
#include "state/analyses/spans/user-spans.h"
#include "support/models.h"
#include "support/paths.h"

#include <math.h>

/* A script in which requests follow each other. Its times are in microseconds. */
typedef struct
{
  GString *text;
  gint64 now;
  int id;
} Story;

static Story
story_new (void)
{
  return (Story){ g_string_new (NULL), 1 };
}

static void
tell (Story *self, gint64 delay, const char *line)
{
  self->now += delay;
  g_string_append_printf (self->text, "%" G_GINT64_FORMAT "000 %s\n", self->now, line);
}

static void
tell_request (Story *self, gint64 delay, const char *cpu, const char *which)
{
  g_autofree char *line = g_strdup_printf ("%s app:request_%s id=%d", cpu, which, self->id);

  tell (self, delay, line);
}

static void
begin (Story *self)
{
  self->id++;
  tell_request (self, 10, "cpu0", "begin");
}

static void
add_request (Story *self, gint64 duration)
{
  begin (self);
  tell_request (self, duration, "cpu0", "end");
}

/* The worker has CPU 0 and the flusher CPU 1, and thirty requests have taken a millisecond each. */
static Story
story_new_with_kernel (void)
{
  Story self = story_new ();

  tell (&self, 0, "cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=worker");
  tell (&self, 0, "cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8 next_comm=flusher");
  for (int i = 0; i < 30; i++)
    add_request (&self, 1000);
  return self;
}

static TlModel *
load (Story *self)
{
  g_autofree char *script = g_string_free (self->text, FALSE);

  return tl_test_load_script (script);
}

/* Requests are paired by their IDs, which a kernel trace's events are not by their names. */
static TlOutliers *
find (TlModel *model)
{
  TlSpanDefinition request = { .from = "app:request_begin", .to = "app:request_end", .key = "id" };
  g_autoptr (GPtrArray) saved = tl_span_definitions_new ();

  g_ptr_array_add (saved, tl_span_definition_new (&request, NULL));

  g_autoptr (GPtrArray) definitions = tl_user_spans_list_definitions (model, saved);
  TlOutlierQuery query = { TL_LATENCY_SPAN, tl_user_spans_for (definitions),
                           .range = TL_RANGE_ALL };

  return tl_outliers_find (model, &query, NULL, NULL);
}

/* A line for each cause, or else the reason that there is none. */
static void
assert_told (Story *story, const char *expected)
{
  g_autoptr (TlModel) model = load (story);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (TlOutliers) outliers = find (model);
  g_autofree char *limits = tl_outliers_describe_limits (outliers);
  g_autoptr (GString) told = g_string_new (limits);

  for (guint i = 0; i < outliers->groups->len; i++)
    {
      g_autofree char *sentence =
          tl_outlier_group_describe (&g_array_index (outliers->groups, TlOutlierGroup, i), catalog);

      g_string_append_printf (told, "%s\n", sentence);
    }
  g_assert_cmpstr (told->str, ==, expected);
}

/* Which are outliers */

static double
draw_uniform (GRand *random)
{
  return g_rand_double_range (random, 100, 5000);
}

static double
draw_exponential (GRand *random)
{
  return -1000 * log (1 - g_rand_double (random));
}

static double
draw_log_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return 1000 * exp (radius * cos (2 * G_PI * g_rand_double (random)));
}

static double
draw_hit_or_miss (GRand *random, double share_of_misses)
{
  return (g_rand_double (random) < share_of_misses ? 100 : 1) *
         g_rand_double_range (random, 800, 1200);
}

static void
test_ordinary_distributions (void)
{
  double (*const draws[]) (GRand *) = { draw_uniform, draw_exponential, draw_log_normal };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < G_N_ELEMENTS (draws); i++)
    {
      Story story = story_new_with_kernel ();

      for (int j = 30; j < 1000; j++)
        add_request (&story, (gint64) draws[i](random));
      assert_told (&story, "None of 1,000 cases is unusually slow.");
    }
}

static void
test_two_populations (void)
{
  static const double shares[] = { 0.08, 0.15, 0.5, 0.9 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    {
      Story story = story_new_with_kernel ();

      for (int j = 30; j < 999; j++)
        add_request (&story, (gint64) draw_hit_or_miss (random, shares[i]));
      add_request (&story, 3000000);

      g_autoptr (TlModel) model = load (&story);
      g_autoptr (TlOutliers) outliers = find (model);

      g_assert_cmpuint (outliers->cases->len, ==, 1);
      g_assert_cmpstr (g_array_index (outliers->cases, TlOutlier, 0).key, ==, "1000");
    }
}

static void
test_thread_that_is_always_slow (void)
{
  Story story = story_new_with_kernel ();

  for (int i = 0; i < 170; i++)
    add_request (&story, 1000);
  tell (&story, 1, "cpu0 sched_switch prev_tid=7 prev_state=1 next_tid=9 next_comm=batch");
  for (int i = 0; i < 6; i++)
    add_request (&story, 50000);
  assert_told (&story, "None of 206 cases is unusually slow.");
}

static void
test_too_few (void)
{
  Story story = story_new ();

  for (int i = 0; i < 19; i++)
    add_request (&story, i == 5 ? 900000 : 1000);
  assert_told (&story, "No name has the 20 cases that it takes to tell what is usual.");
}

/* Causes */

#define PREEMPT                                                                                    \
  "cpu0 sched_switch prev_tid=7 prev_comm=worker prev_state=0 next_tid=9 next_comm=hog"
#define RESUME "cpu0 sched_switch prev_tid=9 prev_comm=hog prev_state=1 next_tid=7 next_comm=worker"
#define SLEEP "cpu0 sched_switch prev_tid=7 prev_comm=worker prev_state=1 next_tid=0"
#define WAKE "cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=worker"

static void
add_preempted_request (Story *self, gint64 wait)
{
  begin (self);
  tell (self, 500, PREEMPT);
  tell (self, wait, RESUME);
  tell_request (self, 500, "cpu0", "end");
}

/* The worker waits for a lock, which the flusher holds while it syncs. */
static void
add_locked_request (Story *self)
{
  begin (self);
  tell (self, 500, "cpu0 syscall_entry_futex uaddr=4096 op=128 val=2");
  tell (self, 1, SLEEP);
  tell (self, 1, "cpu1 syscall_entry_fsync fd=3");
  tell (self, 1, "cpu1 sched_switch prev_tid=8 prev_comm=flusher prev_state=2 next_tid=0");
  tell (self, 400000, "cpu1 irq_softirq_entry vec=4");
  tell (self, 1, "cpu1 sched_waking tid=8 target_cpu=1");
  tell (self, 1, "cpu1 irq_softirq_exit vec=4");
  tell (self, 1, "cpu1 sched_switch prev_tid=0 prev_state=0 next_tid=8 next_comm=flusher");
  tell (self, 1, "cpu1 syscall_exit_fsync ret=0");
  tell (self, 1, "cpu1 sched_waking tid=7 target_cpu=0");
  tell (self, 1, WAKE);
  tell (self, 1, "cpu0 syscall_exit_futex ret=0");
  tell_request (self, 500, "cpu0", "end");
}

static void
test_causes (void)
{
  Story story = story_new_with_kernel ();

  for (int i = 0; i < 20; i++)
    add_request (&story, 1000);
  add_preempted_request (&story, 99000);
  add_locked_request (&story);
  add_preempted_request (&story, 29000);
  add_request (&story, 20000);
  assert_told (
      &story, "1 of 54 app:request spans took 401 ms, where 1.01 ms is usual: it waited for a lock "
              "while flusher was in fsync, waiting for the disk.\n"
              "2 of 54 app:request spans took 30.0 ms to 100 ms, where 1.01 ms is usual: they "
              "waited for CPU 0 behind hog.\n"
              "1 of 54 app:request spans took 20.0 ms, where 1.01 ms is usual: it ran for "
              "longer.\n");
}

/* Most of the slow case is running, but so is all of the usual one. */
static void
test_held_against_the_usual (void)
{
  Story story = story_new_with_kernel ();

  begin (&story);
  tell (&story, 2000, PREEMPT);
  tell (&story, 1500, RESUME);
  tell_request (&story, 0, "cpu0", "end");
  assert_told (&story, "1 of 31 app:request spans took 3.50 ms, where 1.01 ms is usual: it waited "
                       "for CPU 0 behind hog, for 60% of the extra time.\n");
}

/* The thread that began it runs throughout, and is not to blame. */
static void
test_from_its_end (void)
{
  Story story = story_new_with_kernel ();

  begin (&story);
  tell (&story, 1,
        "cpu1 sched_switch prev_tid=8 prev_comm=flusher prev_state=0 next_tid=9 "
        "next_comm=hog");
  tell (&story, 49998,
        "cpu1 sched_switch prev_tid=9 prev_comm=hog prev_state=1 next_tid=8 "
        "next_comm=flusher");
  tell_request (&story, 1, "cpu1", "end");
  assert_told (&story, "1 of 31 app:request spans took 50.0 ms, where 1.01 ms is usual: it waited "
                       "for CPU 1 behind hog.\n");
}

/* What the trace does not explain is shorter than the wait behind the hog, but could have made
 * running the larger part. */
static void
test_unknown_could_decide (void)
{
  Story story = story_new_with_kernel ();

  begin (&story);
  tell (&story, 31000, PREEMPT);
  tell (&story, 40000, RESUME);
  tell (&story, 1, SLEEP);
  tell (&story, 28998, WAKE);
  tell_request (&story, 1, "cpu0", "end");
  assert_told (&story,
               "1 of 31 app:request spans took 100 ms, where 1.01 ms is usual. The cause is "
               "unknown: the kernel’s events do not show it.\n");
}

static void
test_gap_and_no_kernel (void)
{
  for (int has_kernel = 0; has_kernel < 2; has_kernel++)
    {
      Story story = story_new ();

      if (has_kernel)
        {
          tell (&story, 0, "cpu0 sched_switch prev_tid=0 prev_state=0 next_tid=7 next_comm=worker");
          g_string_append (story.text, "31000000 cpu0 lost until=120000000 events=9\n"
                                       "121000000 " WAKE "\n"
                                       "200000000 " SLEEP "\n"
                                       "trace user\n");
        }
      g_string_append (story.text, "env domain=ust tracer_name=lttng-ust\n");
      for (int i = 0; i < 31; i++)
        {
          tell (&story, 10, "cpu0 app:job_begin context.vpid=7 context.vtid=7");
          tell (&story, i < 30 ? 1000 : 100000, "cpu0 app:job_end context.vpid=7 context.vtid=7");
        }
      assert_told (&story, has_kernel
                               ? "1 of 31 app:job spans took 100 ms, where 1.01 ms is usual. The "
                                 "cause is unknown: the kernel’s events do not show it.\n"
                               : "1 of 31 app:job spans took 100 ms, where 1.01 ms is usual. The "
                                 "cause is unknown without a kernel trace.\n");
    }
}

/* The stage inside the slow request is slow too, and is no finding of its own. */
static void
test_one_finding_for_one_stall (void)
{
  Story story = story_new_with_kernel ();
  guint n_found = 0;

  for (int i = 0; i < 30; i++)
    {
      begin (&story);
      tell (&story, 500, "cpu0 app:stage_enter");
      tell (&story, 100, PREEMPT);
      tell (&story, i == 9 ? 80000 : 1, RESUME);
      tell (&story, 100, "cpu0 app:stage_exit");
      tell_request (&story, 300, "cpu0", "end");
    }

  g_autoptr (TlModel) model = load (&story);
  g_autoptr (TlOutliers) outliers = find (model);
  g_autoptr (GArray) findings = tl_findings_find (model, TL_RANGE_ALL, NULL, NULL);

  g_assert_cmpuint (outliers->groups->len, ==, 2);
  g_assert_true (g_array_index (outliers->groups, TlOutlierGroup, 1).is_inner);
  for (guint i = 0; i < findings->len; i++)
    if (g_str_equal (g_array_index (findings, TlFinding, i).rule, TL_SLOW_SPANS_RULE))
      {
        g_assert_cmpstr (g_array_index (findings, TlFinding, i).brief, ==,
                         "1 of 60 app:request spans waited for CPU 0 behind hog.");
        n_found++;
      }
  g_assert_cmpuint (n_found, ==, 1);
}

static void
test_no_finding_for_a_work_item (void)
{
  Story story = story_new_with_kernel ();

  for (int i = 0; i < 30; i++)
    {
      tell (&story, 500, "cpu0 workqueue_execute_start");
      tell (&story, i == 9 ? 80000 : 100, "cpu0 workqueue_execute_end");
    }

  g_autoptr (TlModel) model = load (&story);
  g_autoptr (TlOutliers) outliers = find (model);
  g_autoptr (GArray) findings = tl_findings_find (model, TL_RANGE_ALL, NULL, NULL);

  g_assert_cmpuint (outliers->groups->len, ==, 1);
  for (guint i = 0; i < findings->len; i++)
    g_assert_cmpstr (g_array_index (findings, TlFinding, i).rule, !=, TL_SLOW_SPANS_RULE);
}

static void
test_cancel (void)
{
  g_autoptr (TlModel) model = tl_test_load_trace ("sample", TL_TEST_SHORT_SEGMENTS);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (tl_outliers_find (
      model, &(TlOutlierQuery){ TL_LATENCY_FUNCTION, .range = TL_RANGE_ALL }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  g_test_add_func ("/outliers/ordinary-distributions", test_ordinary_distributions);
  g_test_add_func ("/outliers/two-populations", test_two_populations);
  g_test_add_func ("/outliers/thread-that-is-always-slow", test_thread_that_is_always_slow);
  g_test_add_func ("/outliers/too-few", test_too_few);
  g_test_add_func ("/outliers/causes", test_causes);
  g_test_add_func ("/outliers/held-against-the-usual", test_held_against_the_usual);
  g_test_add_func ("/outliers/from-its-end", test_from_its_end);
  g_test_add_func ("/outliers/unknown-could-decide", test_unknown_could_decide);
  g_test_add_func ("/outliers/gap-and-no-kernel", test_gap_and_no_kernel);
  g_test_add_func ("/outliers/one-finding-for-one-stall", test_one_finding_for_one_stall);
  g_test_add_func ("/outliers/no-finding-for-a-work-item", test_no_finding_for_a_work_item);
  g_test_add_func ("/outliers/cancel", test_cancel);
  return g_test_run ();
}
