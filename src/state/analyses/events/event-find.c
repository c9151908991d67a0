#include "state/analyses/events/event-find.h"

#include "state/analyses/events/event-filter.h"

/* Events can only be read forward, so a search backward takes this many at a time. */
#define EVENTS_PER_STEP (256 * 1024)
#define EVENTS_IN_FIRST_STEP 4096

typedef struct
{
  TlReplay *replay;
  TlThreadId thread;
  TlDirection direction;
  guint64 found;
} Search;

guint64
tl_model_count_events_before (TlModel *model, TlTime time)
{
  /* A seek past what is loaded would read all the way there. */
  if (time > tl_model_get_range (model).end)
    return tl_model_get_n_events (model);

  g_autoptr (TlReplay) replay = tl_replay_new (model);

  tl_replay_seek_time (replay, time);
  return tl_traceset_context_get_ordinal (replay->context);
}

static TlHookResult
check_event (const TlEvent *event, gpointer data)
{
  Search *search = data;
  const TlThread *thread = tl_kernel_state_get_event_thread (search->replay->state, event);

  if (thread == NULL || thread->identity.id != search->thread)
    return TL_HOOK_CONTINUE;

  search->found = tl_traceset_context_get_ordinal (search->replay->context);
  return search->direction == TL_FORWARD ? TL_HOOK_STOP : TL_HOOK_CONTINUE;
}

guint64
tl_model_find_thread_event (TlModel *model, TlThreadId thread, guint64 from, TlDirection direction,
                            GCancellable *cancellable)
{
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  Search search = { replay, thread, direction, TL_ORDINAL_UNKNOWN };
  guint64 end = direction == TL_FORWARD ? MAX (tl_model_get_n_events (model), from) : 0;

  tl_replay_add_filtered_hook (replay, NULL, check_event, &search, cancellable);
  for (guint64 step = EVENTS_IN_FIRST_STEP; from != end && search.found == TL_ORDINAL_UNKNOWN &&
                                            !g_cancellable_is_cancelled (cancellable);
       step = EVENTS_PER_STEP)
    {
      guint64 to = direction == TL_FORWARD ? MIN (from + step, end) : from - MIN (from, step);

      tl_replay_seek_ordinal (replay, MIN (from, to));
      tl_traceset_context_middle (replay->context,
                                  TL_LIMIT_COUNT (MAX (from, to) - MIN (from, to)));
      from = to;
    }
  return search.found;
}
