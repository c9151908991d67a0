#include "state/scan.h"

/* Between two looks at the cancellable: a few milliseconds' worth. */
#define EVENTS_PER_STEP 16384

static void
update_progress (TlScan *self, TlTracesetContext *context, TlRange span)
{
  TlTime now = MIN (tl_traceset_context_get_next_time (context), span.end);

  if (!tl_range_is_empty (span))
    g_atomic_int_set (&self->permille, (int) (1000 * ((double) now - span.begin) /
                                              ((double) span.end - span.begin)));
}

gboolean
tl_scan_run (TlScan *self, TlReplay *replay, GError **error)
{
  TlTracesetContext *context = tl_replay_get_context (replay);
  TlRange bounds = tl_traceset_get_bounds (tl_traceset_context_get_traceset (context));
  TlLimit step = { self->range.end, EVENTS_PER_STEP, NULL };

  if (self->range.begin > tl_traceset_context_get_next_time (context))
    tl_replay_seek_time (replay, self->range.begin);

  TlRange span = { tl_traceset_context_get_next_time (context), MIN (self->range.end, bounds.end) };

  while (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    {
      if (tl_traceset_context_middle (context, step) != TL_STOPPED_AT_COUNT ||
          (self->output && !tl_output_drain (self->output)))
        return TRUE;

      update_progress (self, context, span);
      tl_traceset_context_set_read_ahead (context, TRUE);
    }
  return FALSE;
}

double
tl_scan_get_progress (TlScan *self)
{
  return g_atomic_int_get (&self->permille) / 1000.0;
}

static TlHookResult
note_time (const TlEvent *event, gpointer time)
{
  *(TlTime *) time = event->time;
  return TL_HOOK_STOP;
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
  return origin;
}
