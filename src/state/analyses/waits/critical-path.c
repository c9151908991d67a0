#include "state/analyses/waits/critical-path.h"

#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/timelines/catalog.h"
#include "state/store/cache/record-table.h"

/* A thread that the path follows until @end. The chain can be as long as there are threads, so it
 * is a stack of these and not recursion. */
typedef struct
{
  TlThreadId thread;
  TlTime end;
  TlTime deadline; /* When the thread behind it woke up. */
} Link;

typedef struct
{
  TlModel *model;
  TlCatalog *catalog;
  TlHistory *history;
  GArray *chain; /* Link */
  GArray *path;
  GHashTable *tasks; /* From a thread to its TlTaskId plus 1, or to 0 without one. */
  GArray *functions; /* Scratch space. */
  TlTime now;
  TlInterval sleep; /* The one that stopped the latest visit, if it was one. */
} Walk;

static const Link *
get_link (const Walk *walk, guint depth)
{
  return &g_array_index (walk->chain, Link, depth);
}

static void
append (Walk *walk, TlPathSegment segment)
{
  TlPathSegment *last =
      walk->path->len > 0 ? &g_array_index (walk->path, TlPathSegment, walk->path->len - 1) : NULL;

  if (last != NULL && last->thread == segment.thread && last->cause == segment.cause &&
      last->syscall == segment.syscall && last->function == segment.function &&
      last->depth == segment.depth)
    last->range.end = segment.range.end;
  else
    g_array_append_val (walk->path, segment);
}

static gboolean
find_task (Walk *walk, TlThreadId thread, TlTaskId *id)
{
  gpointer value;

  if (!g_hash_table_lookup_extended (walk->tasks, GUINT_TO_POINTER (thread), NULL, &value))
    {
      TlTask task;

      value =
          GUINT_TO_POINTER (tl_calls_find_thread (walk->model, thread, &task) ? task.id + 1 : 0);
      g_hash_table_insert (walk->tasks, GUINT_TO_POINTER (thread), value);
    }

  *id = GPOINTER_TO_UINT (value) - 1;
  return value != NULL;
}

/* Sets the function that @segment begins in, and ends it where that changes. */
static void
cut_at_function (Walk *walk, TlPathSegment *segment)
{
  TlTaskId task;

  if (!find_task (walk, segment->thread, &task))
    return;

  TlTime until = tl_calls_list_functions (walk->model, task, segment->range.begin, walk->functions);

  segment->range.end = MIN (segment->range.end, until);
  if (walk->functions->len > 0)
    segment->function = g_array_index (walk->functions, TlFunctionId, walk->functions->len - 1);
}

/* Explains the time up to @end by the thread at @depth. */
static void
explain (Walk *walk, guint depth, TlTime end, TlPathCause cause, TlStringId syscall)
{
  end = MIN (end, get_link (walk, walk->chain->len - 1)->end);

  while (walk->now < end)
    {
      TlPathSegment segment = {
        { walk->now, end }, get_link (walk, depth)->thread, syscall, TL_FUNCTION_NONE, depth, cause
      };

      cut_at_function (walk, &segment);
      append (walk, segment);
      walk->now = segment.range.end;
    }
}

/* For a waker that, by its own row, is asleep or dead when it wakes another. */
static void
explain_as_unknown (Walk *walk)
{
  guint depth = walk->chain->len - 1;

  explain (walk, depth > 0 ? depth - 1 : 0, TL_TIME_MAX, TL_PATH_UNKNOWN, 0);
}

/* An interrupt does not say which system call it interrupts. */
static TlStringId
get_interrupted_syscall (const Walk *walk, TlThreadId thread)
{
  const TlPathSegment *last =
      walk->path->len > 0 ? &g_array_index (walk->path, TlPathSegment, walk->path->len - 1) : NULL;

  return last != NULL && last->thread == thread ? last->syscall : 0;
}

static gboolean
explain_until_sleep (const TlInterval *interval, gpointer data)
{
  Walk *walk = data;
  guint depth = walk->chain->len - 1;
  TlStringId syscall = interval->payload.detail;

  switch (interval->payload.state)
    {
    case TL_THREAD_BLOCKED:
      walk->sleep = *interval;
      return FALSE;
    case TL_THREAD_ABSENT:
      return FALSE;
    case TL_THREAD_UNKNOWN:
      explain (walk, depth, interval->range.end, TL_PATH_UNKNOWN, 0);
      return TRUE;
    case TL_THREAD_WAIT_CPU:
      explain (walk, depth, interval->range.end, TL_PATH_WAIT_CPU, syscall);
      return TRUE;
    case TL_THREAD_INTERRUPTED:
      syscall = get_interrupted_syscall (walk, get_link (walk, depth)->thread);
      G_GNUC_FALLTHROUGH;
    default:
      explain (walk, depth, interval->range.end, TL_PATH_RUNNING, syscall);
      return TRUE;
    }
}

static void
follow (Walk *walk, TlThreadId thread, TlTime until)
{
  Link link = { thread, MIN (until, get_link (walk, walk->chain->len - 1)->end), until };

  g_array_append_val (walk->chain, link);
}

static void
explain_sleep (Walk *walk, TlRowId row, TlInterval sleep)
{
  static const guint8 causes[] = {
    [TL_WAKE_UNKNOWN] = TL_PATH_UNKNOWN, [TL_WAKE_PREEMPTED] = TL_PATH_UNKNOWN,
    [TL_WAKE_THREAD] = TL_PATH_UNKNOWN,  [TL_WAKE_FORK] = TL_PATH_UNKNOWN,
    [TL_WAKE_TIMER] = TL_PATH_TIMER,     [TL_WAKE_DISK] = TL_PATH_DISK,
    [TL_WAKE_NETWORK] = TL_PATH_NETWORK, [TL_WAKE_INTERRUPT] = TL_PATH_INTERRUPT,
  };
  guint depth = walk->chain->len - 1;
  TlInterval next;
  gboolean is_woken = tl_history_find (walk->history, row, sleep.range.end, &next) &&
                      next.payload.state == TL_THREAD_WAIT_CPU;
  TlWaker waker = is_woken ? next.payload.link : TL_WAKE_UNKNOWN;

  /* Each wake-up that is followed is earlier than the one before, so the chain cannot loop. */
  if (sleep.range.end >= get_link (walk, depth)->deadline)
    explain_as_unknown (walk);
  else if (TL_WAKER_CAUSE (waker) == TL_WAKE_THREAD)
    follow (walk, TL_WAKER_THREAD (waker), sleep.range.end);
  else
    explain (walk, depth, sleep.range.end, causes[TL_WAKER_CAUSE (waker)], sleep.payload.detail);
}

static TlThreadInfo
get_thread (const TlCatalog *catalog, TlThreadId thread)
{
  const TlThreadInfo *info = tl_catalog_get_thread (catalog, thread);

  return info ? *info : (TlThreadInfo){ .identity.birth = TL_TIME_NONE };
}

/* Moves on in time, or one link up or down the chain. */
static void
step (Walk *walk)
{
  guint depth = walk->chain->len - 1;
  Link link = *get_link (walk, depth);
  TlThreadInfo thread = get_thread (walk->catalog, link.thread);
  TlRange life = tl_history_get_extent (walk->history, thread.row);

  if (walk->now >= link.end)
    {
      g_array_set_size (walk->chain, depth);
    }
  else if (walk->now < thread.identity.birth && thread.identity.parent != TL_THREAD_NONE)
    {
      follow (walk, thread.identity.parent, thread.identity.birth);
    }
  else if (walk->now < life.begin)
    {
      explain (walk, depth, life.begin, TL_PATH_UNKNOWN, 0);
    }
  else if (walk->now >= life.end)
    {
      explain_as_unknown (walk);
    }
  else
    {
      walk->sleep.payload.state = TL_STATE_NONE;
      tl_history_foreach (walk->history, thread.row, (TlRange){ walk->now, link.end }, 0,
                          explain_until_sleep, walk);
      if (walk->sleep.payload.state == TL_THREAD_BLOCKED)
        explain_sleep (walk, thread.row, walk->sleep);
    }
}

TlRange
tl_critical_path_limit_range (TlModel *model, TlThreadId thread, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  TlThreadInfo info = get_thread (catalog, thread);

  return tl_range_intersect (tl_range_intersect (range, tl_model_get_range (model)),
                             tl_thread_info_get_life (&info));
}

GArray *
tl_critical_path_find (TlModel *model, TlThreadId thread, TlRange range, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (TlPathSegment));
  g_autoptr (GHashTable) tasks = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (TlFunctionId));

  range = tl_range_intersect (range, tl_model_get_range (model));

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  Walk walk = { model, catalog, catalog->history, chain, path, tasks, functions, range.begin };

  g_array_append_vals (chain, &(Link){ thread, range.end, TL_TIME_MAX }, 1);
  while (chain->len > 0)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      step (&walk);
    }

  return g_steal_pointer (&path);
}

static int
compare_largest_first (gconstpointer left, gconstpointer right)
{
  const TlPathShare *a = left, *b = right;

  return (a->total < b->total) - (a->total > b->total);
}

GArray *
tl_critical_path_summarize (GArray *path)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (TlPathShare));
  g_auto (TlRecordTable) threads;

  tl_record_table_init (&threads, sizeof (TlRecordKey));
  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);
      guint index = tl_record_table_obtain (&threads, (TlRecordKey){ segment->thread });

      if (index == shares->len)
        g_array_append_vals (shares, &(TlPathShare){ segment->thread }, 1);

      TlPathShare *share = &g_array_index (shares, TlPathShare, index);

      share->total += tl_range_length (segment->range);
      share->time[segment->cause] += tl_range_length (segment->range);
      if (tl_range_length (segment->range) > tl_range_length (share->longest[segment->cause]))
        share->longest[segment->cause] = segment->range;
    }

  g_array_sort (shares, compare_largest_first);
  return shares;
}

const char *
tl_path_segment_get_function (const TlPathSegment *segment, TlModel *model)
{
  if (segment->function == TL_FUNCTION_NONE)
    return NULL;

  TlFunction function = tl_calls_get_function (model, segment->function);

  return tl_symbols_name_function (tl_symbols_get (model), &function);
}

const char *
tl_path_cause_to_string (TlPathCause cause)
{
  static const char *const words[] = { "none", "running", "wait_cpu",  "timer",
                                       "disk", "network", "interrupt", "unknown" };

  g_return_val_if_fail (cause < G_N_ELEMENTS (words), "");
  return words[cause];
}
