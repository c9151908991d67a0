/* The finding of calls that take far longer than their function usually does. */
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/profile/call-report.h"
#include "state/analyses/findings/finder.h"

#define SLOW_CALL (10 * TL_MILLISECOND)
#define SLOW_CALL_FACTOR 10

/* The usual duration is the median of the slow call's siblings, of which this many are enough. */
#define MAX_SIBLINGS 100000

typedef struct
{
  const TlReportRow *row;
  TlRange range;
  TlTask task;
  TlTime median;
} SlowCall;

typedef struct
{
  GArray *interruptions;
  TlTaskId task;
  guint depth;
  TlFunctionId function;
  guint n_seen;
  GArray *durations;
} Siblings;

static gboolean
add_sibling (const TlInterval *call, gpointer data)
{
  Siblings *siblings = data;
  TlTime duration = tl_range_length (call->range);

  if (call->payload.detail == siblings->function &&
      !tl_interruptions_contain (siblings->interruptions, siblings->task, siblings->depth,
                                 call->range))
    g_array_append_val (siblings->durations, duration);
  return ++siblings->n_seen < MAX_SIBLINGS;
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return (*(const TlTime *) a > *(const TlTime *) b) - (*(const TlTime *) a < *(const TlTime *) b);
}

/* Fills in the call's task and the median. Returns: FALSE if it has too few siblings for one. */
static gboolean
find_median (TlModel *model, TlRange range, SlowCall *slow)
{
  TlTaskId task = slow->row->stats.longest.task;
  g_autoptr (GArray) stack = tl_calls_dup_stack (model, task, slow->range.begin);
  g_autoptr (GArray) interruptions = tl_calls_dup_interruptions (model);
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (TlTime));

  for (guint depth = 0; depth < stack->len && durations->len == 0; depth++)
    {
      const TlInterval *call = &g_array_index (stack, TlInterval, depth);

      if (call->range.begin == slow->range.begin && call->range.end == slow->range.end)
        tl_history_foreach (
            tl_model_get_history (model), tl_calls_get_row (model, task, depth), range, 1,
            add_sibling,
            &(Siblings){ interruptions, task, depth, call->payload.detail, 0, durations });
    }

  if (durations->len < TL_MIN_CASES_FOR_A_MEDIAN)
    return FALSE;

  g_array_sort (durations, compare_durations);
  slow->median = g_array_index (durations, TlTime, durations->len / 2);
  slow->task = tl_calls_get_task (model, task);
  return TRUE;
}

/* A caller is slow because its callee is, which says more. */
static gboolean
has_slow_callee (GArray *slow_calls, const SlowCall *caller)
{
  for (guint i = 0; i < slow_calls->len; i++)
    {
      const SlowCall *other = &g_array_index (slow_calls, SlowCall, i);
      TlTime length = tl_range_length (other->range);

      if (other->task.id == caller->task.id && length < tl_range_length (caller->range) &&
          length >= tl_range_length (caller->range) / 2 &&
          tl_range_contains (caller->range, other->range.begin))
        return TRUE;
    }

  return FALSE;
}

static void
report (TlFinder *finder, const SlowCall *slow)
{
  TlThreadId thread = slow->task.thread;
  const char *who =
      thread != TL_THREAD_NONE
          ? tl_finder_say_thread (finder, thread)
          : tl_finder_keep (finder,
                            g_strdup_printf (_ ("thread %lld"),
                                             (long long) tl_id_or_minus_one (slow->task.tid)));
  const char *name = tl_finder_say_function (finder, slow->row->name, thread, slow->range);

  tl_finder_add (finder,
                 (TlFinding){ "slow_function", NULL, tl_range_length (slow->range), slow->range,
                              thread, TL_CPU_ID_NONE },
                 _ ("%s took %s in %s, where its median is %s.%s"), name,
                 tl_finder_say_duration (finder, tl_range_length (slow->range)), who,
                 tl_finder_say_duration (finder, slow->median),
                 tl_finder_say_why (finder, thread, slow->range));
  tl_finder_add_brief (finder, _ ("%s in %s, usually %s."), name,
                       thread != TL_THREAD_NONE ? tl_finder_say_thread_briefly (finder, thread)
                                                : who,
                       tl_finder_say_duration (finder, slow->median));
}

void
tl_find_slow_functions (TlFinder *finder)
{
  g_autoptr (TlCallProfile) profile = tl_call_profile_new (
      finder->model, &(TlCallQuery){ finder->range }, finder->cancellable, NULL);

  if (profile == NULL)
    return;

  g_autoptr (TlCallTree) tree = tl_call_tree_new (profile, TL_GROUP_ALL);
  g_autoptr (GArray) rows = tl_call_report_new (tree, TL_CALL_ROOT);
  g_autoptr (GArray) slow_calls = g_array_new (FALSE, FALSE, sizeof (SlowCall));

  for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (finder->cancellable); i++)
    {
      const TlReportRow *row = &g_array_index (rows, TlReportRow, i);
      TlTime longest = row->stats.duration.maximum;
      SlowCall slow = { row, { row->stats.longest.begin, row->stats.longest.begin + longest } };

      if (longest >= SLOW_CALL && row->stats.duration.count >= TL_MIN_CASES_FOR_A_MEDIAN &&
          find_median (finder->model, finder->range, &slow) &&
          longest / SLOW_CALL_FACTOR >= slow.median)
        g_array_append_val (slow_calls, slow);
    }

  for (guint i = 0; i < slow_calls->len; i++)
    if (!has_slow_callee (slow_calls, &g_array_index (slow_calls, SlowCall, i)))
      report (finder, &g_array_index (slow_calls, SlowCall, i));
}
