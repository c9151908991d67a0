#include "state/model/scan.h"

#include "core/trace/excerpt.h"
#include "state/kernel/survey.h"

/* Between two looks at the cancellable: a few milliseconds' worth. */
#define EVENTS_PER_STEP 16384

#define PROGRESS_KEY "tl-progress-permille"

void
tl_scan_set_progress (GCancellable *cancellable, double fraction)
{
  if (cancellable != NULL)
    g_object_set_data (G_OBJECT (cancellable), PROGRESS_KEY,
                       GINT_TO_POINTER ((int) (1000 * fraction)));
}

double
tl_scan_get_progress (GCancellable *cancellable)
{
  return GPOINTER_TO_INT (g_object_get_data (G_OBJECT (cancellable), PROGRESS_KEY)) / 1000.0;
}

static void
update_progress (TlScan *self, TlTracesetContext *context, TlTime first, TlTime now)
{
  TlRange bounds = tl_traceset_get_bounds (tl_traceset_context_get_traceset (context));
  TlTime end = MIN (self->range.end, bounds.end);

  if (!self->is_slice && (double) now < (double) end)
    tl_scan_set_progress (self->cancellable, ((double) now - first) / ((double) end - first));
}

/* Returns: FALSE if no event is left to wait for, or the output has failed. */
static gboolean
wait_for_events (TlScan *self, gboolean was_growing)
{
  if (!self->follows || !was_growing || (self->output && !tl_output_flush (self->output)))
    return FALSE;

  g_usleep (TL_GROWTH_POLL_MICROSECONDS);
  return TRUE;
}

/* @first is the time at which progress is 0. Returns: FALSE once the scan is over. */
static gboolean
step (TlScan *self, TlReplay *replay, TlTime *first)
{
  TlTracesetContext *context = replay->context;
  /* Asked first: events that come just before the growth ends must not be missed. */
  gboolean was_growing = tl_traceset_is_growing (tl_traceset_context_get_traceset (context));
  TlTime next = tl_traceset_context_get_next_time (context);

  if (next == TL_TIME_MAX)
    return wait_for_events (self, was_growing);
  if (next < self->range.begin)
    {
      tl_replay_seek_time (replay, self->range.begin);
      return TRUE;
    }

  TlStopReason reason =
      tl_traceset_context_middle (context, (TlLimit){ self->range.end, EVENTS_PER_STEP, NULL });

  if (reason == TL_STOPPED_AT_COUNT && !self->is_slice)
    tl_traceset_context_set_read_ahead (context, TRUE);
  *first = MIN (*first, next);
  update_progress (self, context, *first, next);
  return (reason == TL_STOPPED_AT_COUNT || reason == TL_STOPPED_AT_END) &&
         (!self->output || tl_output_drain (self->output)) &&
         (!self->on_step || self->on_step (self->data));
}

gboolean
tl_scan_run (TlScan *self, TlReplay *replay, GError **error)
{
  TlTime first = TL_TIME_MAX;

  if (!self->is_slice)
    tl_scan_set_progress (self->cancellable, 0);
  tl_survey_prepare (tl_traceset_context_get_traceset (replay->context), self->cancellable);
  while (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    if (!step (self, replay, &first))
      return TRUE;
  return FALSE;
}

static TlHookResult
note_time (const TlEvent *event, gpointer time)
{
  *(TlTime *) time = event->time;
  return TL_HOOK_STOP;
}

static TlHookResult
extend_range (const TlEvent *event, gpointer data)
{
  TlRange *range = data;

  range->end = MAX (range->end, event->time);
  return TL_HOOK_CONTINUE;
}

TlTime
tl_scan_find_origin (TlModel *model)
{
  if (tl_model_get_n_events (model) > 0)
    return tl_model_get_range (model).begin;

  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (tl_model_get_traceset (model));
  TlTime origin = 0;

  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_DEFAULT, note_time, &origin, NULL);
  tl_traceset_context_begin (context);
  tl_traceset_context_middle (context, TL_LIMIT_NONE);
  tl_traceset_context_end (context);
  return MIN (origin, tl_traceset_get_excerpt_extent (tl_model_get_traceset (model)).begin);
}

TlRange
tl_scan_find_extent (TlModel *model)
{
  TlTraceset *traceset = tl_model_get_traceset (model);
  TlRange bounds = tl_traceset_get_bounds (traceset);

  if (tl_model_is_loaded (model))
    return tl_model_get_n_events (model) > 0 ? tl_model_get_range (model) : TL_RANGE_ALL;

  gboolean has_end = !tl_range_is_empty (bounds) && !tl_traceset_is_live (traceset);

  return (TlRange){ tl_scan_find_origin (model), has_end ? bounds.end : TL_TIME_MAX };
}

TlRange
tl_scan_confirm_extent (TlModel *model)
{
  TlRange extent = tl_scan_find_extent (model);

  if (tl_model_is_loaded (model) || extent.end == TL_TIME_MAX)
    return extent;

  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (tl_model_get_traceset (model));
  TlTime from = extent.end;

  extent.end = TL_TIME_MIN;
  tl_traceset_context_add_event_hook (context, NULL, TL_PRIORITY_DEFAULT, extend_range, &extent,
                                      NULL);
  tl_traceset_context_begin (context);

  /* The last event can also be well before that end, so each try looks twice as far back. */
  for (TlTime step = TL_MILLISECOND; extent.end == TL_TIME_MIN && from != TL_TIME_MIN;
       step = tl_time_shift (step, step))
    {
      from = from > extent.begin ? tl_time_shift (from, -step) : TL_TIME_MIN;
      tl_traceset_context_seek_time (context, from);
      tl_traceset_context_middle (context, TL_LIMIT_NONE);
    }
  tl_traceset_context_end (context);
  extent.end = MAX (extent.end, tl_traceset_get_excerpt_extent (tl_model_get_traceset (model)).end);
  return extent.end != TL_TIME_MIN ? extent : TL_RANGE_ALL;
}
