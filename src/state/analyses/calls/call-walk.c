#include "state/analyses/calls/call-walk.h"

#include "core/base/hints.h"
#include "core/trace/excerpt.h"
#include "state/analyses/calls/calls-private.h"
#include "state/analyses/calls/symbols.h"
#include "state/analyses/calls/tracker/call-stats.h"
#include "state/model/scan.h"

#define TOGGLES (TL_ACTION_TRACE_ON | TL_ACTION_TRACE_OFF)

/* What the filter makes of an open call, and passes on to those that it makes. */
typedef struct
{
  TlTime min_duration; /* This and @is_wanted are for the survey. */
  TlTime dropped_ns;   /* In calls that it made and that are as if never recorded. */
  guint n_shown;       /* Calls down to it, itself included. */
  guint levels_left;
  TlCallFlags flags; /* To add to its entry. */
  guint is_wanted : 1;
  guint is_dropped : 1;
  guint is_shown : 1;
  guint is_within : 1;   /* A match of -F. */
  guint is_excluded : 1; /* Within a match of -N. */
} Verdict;

typedef struct
{
  GArray *verdicts; /* The first is for the task itself, the others for its open calls. */
  guint n_told;     /* How many of those calls the observer knows of, if they are shown. */
} Lane;

typedef struct
{
  const char *name; /* NULL until it is needed. */
  TlTrigger trigger;
} Known;

struct _TlCallWalk
{
  TlModel *model;
  TlCallFilter *filter;
  TlRange range;
  GCancellable *cancellable;
  TlReplay *replay;
  TlCallCatalog *catalog;
  TlCallTracker *tracker;
  GArray *known; /* By function. */
  GArray *lanes; /* By task. */

  /* Whether a call is long enough, or leads to a match of -C, shows only when it ends. A first
   * pass, the survey, therefore sets a bit for each call to keep. NULL if all are. */
  GArray *kept;

  const TlCallObserver *observer;
  gpointer data;
  gboolean keeps_returns_at_begin;
  gboolean has_begun; /* The events are those of the range. */
  gboolean is_off;
  gboolean is_stopped;
};

static void
clear_lane (gpointer data)
{
  g_array_unref (((Lane *) data)->verdicts);
}

TlCallWalk *
tl_call_walk_new (TlModel *model, TlCallFilter *filter, TlRange range)
{
  TlCallWalk *self = g_new0 (TlCallWalk, 1);
  TlTraceset *traceset = tl_model_get_traceset (model);

  self->model = g_object_ref (model);
  self->filter = filter ? tl_call_filter_ref (filter) : tl_call_filter_new ();
  if (filter == NULL)
    self->filter->min_duration = 0;
  self->range = range;
  if (tl_traceset_is_one_excerpt (traceset))
    self->range.begin = MAX (range.begin, tl_traceset_get_excerpt_extent (traceset).begin);
  self->catalog = tl_call_catalog_new ();
  self->known = g_array_new (FALSE, TRUE, sizeof (Known));
  self->lanes = g_array_new (FALSE, FALSE, sizeof (Lane));
  self->is_off = self->filter->starts_off;
  g_array_set_clear_func (self->lanes, clear_lane);
  return self;
}

void
tl_call_walk_keep_returns_at_begin (TlCallWalk *self)
{
  self->keeps_returns_at_begin = TRUE;
}

void
tl_call_walk_free (TlCallWalk *self)
{
  g_clear_pointer (&self->replay, tl_replay_free);
  g_clear_pointer (&self->tracker, tl_call_tracker_free);
  g_clear_pointer (&self->kept, g_array_unref);
  g_array_unref (self->lanes);
  g_array_unref (self->known);
  tl_call_catalog_free (self->catalog);
  tl_call_filter_unref (self->filter);
  g_object_unref (self->model);
  g_free (self);
}

static inline const Known *
get_known (TlCallWalk *self, TlFunctionId id)
{
  if (TL_UNLIKELY (id >= self->known->len))
    g_array_set_size (self->known, id + 1);

  Known *known = &g_array_index (self->known, Known, id);

  if (TL_UNLIKELY (known->name == NULL))
    {
      known->name = tl_symbols_name_function (tl_symbols_get (self->model),
                                              tl_call_catalog_get_function (self->catalog, id));
      known->trigger = tl_call_filter_match (self->filter, known->name);
    }
  return known;
}

static guint
get_max_depth (const TlCallFilter *filter)
{
  return filter->max_depth > 0 ? filter->max_depth : G_MAXUINT;
}

static void
add_lanes (TlCallWalk *self)
{
  while (self->lanes->len < self->catalog->tasks->len)
    {
      const TlTask *task = tl_call_catalog_get_task (self->catalog, self->lanes->len);
      TlTrace *trace = tl_traceset_get_trace (tl_model_get_traceset (self->model), task->trace);
      Lane lane = { g_array_new (FALSE, FALSE, sizeof (Verdict)), 0 };
      Verdict verdict = {
        .min_duration = tl_call_filter_get_min_duration (self->filter, trace),
        .levels_left = get_max_depth (self->filter),
        .is_within = !(self->filter->actions & TL_ACTION_FILTER),
        .is_excluded = !tl_call_filter_wants_thread (self->filter, task->trace, task->tid),
      };

      verdict.is_shown = verdict.is_within && !verdict.is_excluded;
      g_array_append_val (lane.verdicts, verdict);
      g_array_append_val (self->lanes, lane);
    }
}

static inline Lane *
get_lane (TlCallWalk *self, const TlTask *task)
{
  if (TL_UNLIKELY (task->id >= self->lanes->len))
    add_lanes (self);
  return &g_array_index (self->lanes, Lane, task->id);
}

/* The verdict on the call at @depth, which follows its caller's. */
static inline Verdict *
get_verdict (Lane *lane, guint depth)
{
  if (TL_UNLIKELY (depth + 1 >= lane->verdicts->len))
    g_array_set_size (lane->verdicts, depth + 2);
  return &g_array_index (lane->verdicts, Verdict, depth + 1);
}

static void
survey_entry (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCallWalk *self = data;
  const TlTrigger *trigger = &get_known (self, call->function)->trigger;
  Verdict *verdict = get_verdict (get_lane (self, task), call->depth);

  verdict->min_duration =
      trigger->actions & TL_ACTION_TIME ? trigger->min_duration : verdict[-1].min_duration;
  verdict->is_wanted = (trigger->actions & TL_ACTION_TRACE) != 0;
}

static void
survey_exit (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCallWalk *self = data;
  Verdict *verdict = get_verdict (get_lane (self, task), call->depth);
  TlCallActions actions = get_known (self, call->function)->trigger.actions;
  gboolean is_candidate =
      (actions & TL_ACTION_CALLER) == (self->filter->actions & TL_ACTION_CALLER);
  gboolean may_be_long =
      tl_range_length (call->range) >= verdict->min_duration || (call->flags & TL_CALL_INTERRUPTED);

  if (!verdict->is_wanted && !(is_candidate && may_be_long))
    return;

  guint index = call->ordinal / CHAR_BIT;

  if (index >= self->kept->len)
    g_array_set_size (self->kept, index + 1);
  g_array_index (self->kept, guint8, index) |= 1 << call->ordinal % CHAR_BIT;
  verdict[-1].is_wanted = TRUE;
}

static inline gboolean
is_dropped (TlCallWalk *self, const TlCall *call)
{
  guint index = call->ordinal / CHAR_BIT;

  return self->kept != NULL &&
         (index >= self->kept->len ||
          !(g_array_index (self->kept, guint8, index) & 1 << call->ordinal % CHAR_BIT));
}

static void
judge (TlCallWalk *self, const TlCall *call, Verdict *verdict)
{
  const TlTrigger *trigger = &get_known (self, call->function)->trigger;
  TlFunctionKind kind = tl_call_catalog_get_function (self->catalog, call->function)->kind;

  *verdict = verdict[-1];
  verdict->dropped_ns = 0;
  verdict->is_shown = FALSE;
  verdict->is_dropped = is_dropped (self, call);
  verdict->is_excluded |= verdict->is_dropped || (trigger->actions & TL_ACTION_NOTRACE);
  if (verdict->is_excluded)
    return;

  if (trigger->actions & TL_ACTION_FILTER)
    {
      verdict->is_within = TRUE;
      verdict->levels_left = get_max_depth (self->filter);
    }
  if (!verdict->is_within)
    return;

  if (trigger->actions & TL_ACTION_DEPTH)
    verdict->levels_left = trigger->depth;
  if (trigger->actions & (TL_ACTION_TRACE_ON | TL_ACTION_TRACE_OFF))
    self->is_off = (trigger->actions & TL_ACTION_TRACE_OFF) != 0;
  if (verdict->levels_left == 0 || (trigger->actions & TL_ACTION_HIDE) ||
      (kind == TL_FUNCTION_LIBRARY && self->filter->without_library_calls) ||
      (kind == TL_FUNCTION_SCHEDULE && self->filter->without_schedule))
    return;

  verdict->is_shown = TRUE;
  verdict->n_shown++;
  verdict->levels_left -= !self->is_off;
  verdict->flags = (self->is_off ? TL_CALL_MUTED : 0) |
                   (trigger->actions & TL_ACTION_BACKTRACE ? TL_CALL_BACKTRACE : 0);
}

static void
tell_entry (TlCallWalk *self, const TlTask *task, const Verdict *verdict, const TlCall *call,
            const TlEvent *event)
{
  if (!verdict->is_shown || self->observer->entered == NULL)
    return;

  TlCall shown = *call;

  shown.depth = verdict->n_shown - 1;
  shown.flags |= verdict->flags;
  self->observer->entered (self->data, task, &shown, event);
}

/* The calls that were open when the range began are told only once they prove to reach into it. */
static inline void
tell_open_calls (TlCallWalk *self, const TlTask *task, Lane *lane, guint depth)
{
  for (; lane->n_told < depth; lane->n_told++)
    tell_entry (self, task, get_verdict (lane, lane->n_told),
                tl_call_tracker_get_call (self->tracker, task->id, lane->n_told), NULL);
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCallWalk *self = data;
  Lane *lane = get_lane (self, task);
  Verdict *verdict = get_verdict (lane, call->depth);

  judge (self, call, verdict);
  if (!self->has_begun)
    return;

  tell_open_calls (self, task, lane, call->depth);
  tell_entry (self, task, verdict, call, event);
  lane->n_told = call->depth + 1;
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  TlCallWalk *self = data;
  Lane *lane = get_lane (self, task);
  Verdict *verdict = get_verdict (lane, call->depth);
  gboolean is_told = lane->n_told > call->depth;
  gboolean is_before = !is_told && call->range.end <= self->range.begin &&
                       !(self->keeps_returns_at_begin && event != NULL);

  if (!self->has_begun || is_before)
    return;

  if (call->flags & TL_CALL_RESUMED)
    judge (self, call, verdict);
  else if (!is_told)
    {
      tell_open_calls (self, task, lane, call->depth);
      tell_entry (self, task, verdict, call, NULL);
    }
  lane->n_told = call->depth;

  if (verdict->is_dropped && !(call->flags & TL_CALL_ABANDONED))
    tl_duration_add (&verdict[-1].dropped_ns, tl_range_length (call->range));
  if (!verdict->is_shown || self->observer->left == NULL)
    return;

  TlCall shown = *call;

  shown.depth = verdict->n_shown - 1;
  tl_duration_add (&shown.self_ns, verdict->dropped_ns);
  shown.flags |= self->is_off ? TL_CALL_MUTED : 0;
  self->observer->left (self->data, task, &shown, event);
}

static void
on_noted (gpointer data, const TlTask *task, guint depth, const TlEvent *event)
{
  TlCallWalk *self = data;
  Lane *lane = get_lane (self, task);
  Verdict around = g_array_index (lane->verdicts, Verdict, depth);

  if (!self->has_begun || self->is_off || !around.is_shown || around.levels_left == 0 ||
      self->observer->noted == NULL)
    return;

  tell_open_calls (self, task, lane, depth);
  self->observer->noted (self->data, task, around.n_shown, event);
}

static gboolean
goes_on (gpointer data)
{
  TlCallWalk *self = data;

  return !self->is_stopped && !g_cancellable_is_cancelled (self->cancellable);
}

/* Returns: whether it has come to @time, with events or more of an excerpt left after it. */
static gboolean
read_until (TlCallWalk *self, TlTime time)
{
  TlScan scan = { { TL_TIME_MIN, time }, self->cancellable, .on_step = goes_on, .data = self };

  return tl_scan_run (&scan, self->replay, NULL) && goes_on (self) &&
         (tl_traceset_context_get_next_time (self->replay->context) < TL_TIME_MAX ||
          time <= tl_traceset_get_excerpt_extent (tl_model_get_traceset (self->model)).end);
}

/* Comes to @time from a checkpoint, and then shows @observer the calls that are open there.
 * Returns: as read_until(). */
static gboolean
start_at (TlCallWalk *self, TlTime time, const TlCallObserver *observer, gpointer data)
{
  g_clear_pointer (&self->replay, tl_replay_free);
  g_clear_pointer (&self->tracker, tl_call_tracker_free);
  tl_call_catalog_free (self->catalog);
  self->catalog = tl_call_catalog_new ();
  self->replay = tl_replay_new (self->model);
  self->tracker = tl_call_tracker_new (self->replay->context, self->replay->state, self->catalog,
                                       &(TlCallObserver){ NULL }, data);
  tl_calls_resume (self->model, self->replay, self->tracker, time);

  gboolean has_events = read_until (self, time);
  const TlCall *call;

  tl_call_tracker_set_observer (self->tracker, observer);
  for (TlTaskId id = 0; id < self->catalog->tasks->len; id++)
    for (guint depth = 0; (call = tl_call_tracker_get_call (self->tracker, id, depth)); depth++)
      observer->entered (data, tl_call_catalog_get_task (self->catalog, id), call, NULL);
  return has_events;
}

/* Ends the calls that are open after read_until(@time) returned @has_events. */
static void
end_calls (TlCallWalk *self, TlTime time, gboolean has_events)
{
  if (has_events)
    tl_call_tracker_cut (self->tracker, time);
  else if (goes_on (self))
    tl_call_tracker_finish (self->tracker, tl_model_is_loaded (self->model)
                                               ? tl_model_get_range (self->model).end
                                               : TL_TIME_MIN);
}

/* Whether a call that began in or before the range could still turn out too short. */
static gboolean
has_undecided_call (TlCallWalk *self, TlTime threshold)
{
  const TlCall *call;

  for (TlTaskId id = 0; id < self->catalog->tasks->len; id++)
    for (guint depth = 0; (call = tl_call_tracker_get_call (self->tracker, id, depth)); depth++)
      if (call->range.begin < self->range.end &&
          tl_time_shift (call->range.begin, threshold) >
              tl_call_tracker_get_last_time (self->tracker, id))
        return TRUE;
  return FALSE;
}

/* Fills @kept. A @threshold alone needs only the events around the range. With the other actions,
 * any call of the trace can decide about one in the range, or about its callers. */
static void
survey (TlCallWalk *self, TlTime threshold)
{
  static const TlCallObserver surveyor = { survey_entry, survey_exit, NULL };
  TlRange range = { tl_time_shift (self->range.begin, -threshold), self->range.end };

  if (self->filter->actions & (TL_ACTION_CALLER | TL_ACTION_TIME | TOGGLES))
    range = TL_RANGE_ALL;

  self->kept = g_array_new (FALSE, TRUE, 1);

  gboolean has_events =
      start_at (self, range.begin, &surveyor, self) && read_until (self, range.end);

  for (TlTime margin = threshold;
       has_events && margin < TL_TIME_MAX - 1 && has_undecided_call (self, threshold);
       margin = tl_time_shift (margin, margin))
    {
      range.end = tl_time_shift (range.end, margin);
      has_events = read_until (self, range.end);
    }
  end_calls (self, range.end, has_events);
}

static void
walk (TlCallWalk *self, const TlCallObserver *observer, gpointer data)
{
  /* Whether tracing is on depends on all the calls before the range. */
  TlTime start = self->filter->actions & TOGGLES ? TL_TIME_MIN : self->range.begin;

  if (!start_at (self, start, observer, data) || !read_until (self, self->range.begin))
    return;

  tl_call_tracker_clip (self->tracker, self->range.begin);
  self->has_begun = TRUE;
  end_calls (self, self->range.end, read_until (self, self->range.end));
}

gboolean
tl_call_walk_run (TlCallWalk *self, const TlCallObserver *observer, gpointer data,
                  GCancellable *cancellable, GError **error)
{
  static const TlCallObserver sieve = { on_entered, on_left, on_noted };
  TlTraceset *traceset = tl_model_get_traceset (self->model);
  TlTime threshold = tl_call_filter_get_threshold (self->filter, traceset);

  self->cancellable = cancellable;
  self->observer = observer;
  self->data = data;
  if (threshold > 0 || (self->filter->actions & (TL_ACTION_CALLER | TL_ACTION_TIME)))
    survey (self, threshold);

  if (tl_call_filter_is_empty (self->filter, traceset) && self->range.begin == TL_TIME_MIN)
    walk (self, observer, data);
  else if (!tl_range_is_empty (self->range))
    walk (self, &sieve, self);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

void
tl_call_walk_stop (TlCallWalk *self)
{
  self->is_stopped = TRUE;
}

const TlCallCatalog *
tl_call_walk_get_catalog (TlCallWalk *self)
{
  return self->catalog;
}

const char *
tl_call_walk_get_name (TlCallWalk *self, TlFunctionId function)
{
  return get_known (self, function)->name;
}

const TlCall *
tl_call_walk_get_open_call (TlCallWalk *self, TlTaskId task, guint depth)
{
  return tl_call_tracker_get_call (self->tracker, task, depth);
}
