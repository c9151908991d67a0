/* Moves a context through the events: merging, calling the event hooks, and seeking. */
#include "core/base/hints.h"
#include "core/context/traceset-context-private.h"

/* How many records ahead a tracefile's are fetched. The processor follows only a few streams by
 * itself. */
#define PREFETCH_DISTANCE 4
#define PREFETCH_PAYLOAD_BYTES 160

static void
refill (TlTracesetContext *self, TlCursor *cursor)
{
  TlTracesetContextClass *klass = TL_TRACESET_CONTEXT_GET_CLASS (self);

  if (klass->before_read != NULL)
    klass->before_read (self);
  tl_cursor_refill (cursor);
  if (klass->after_read != NULL)
    klass->after_read (self);
}

/* Brings the tree up to date. Returns: the time up to which the merge is sure to be in order. */
static TlTime
prepare_merge (TlTracesetContext *self, TlTracesetContextPrivate *priv)
{
  /* Before looking for more, so that whatever precedes the horizon is found. */
  TlTime horizon = tl_traceset_get_horizon (priv->traceset);

  tl_traceset_context_adopt_new (self);
  if (!priv->needs_merge)
    return horizon;

  for (guint i = 0; i < priv->traces->len; i++)
    g_array_index (priv->traces, TlTraceSlot, i).n_unfinished = 0;

  tl_merge_tree_reset (&priv->tree, priv->streams->len);
  for (guint i = 0; i < priv->streams->len; i++)
    {
      TlStream *stream = tl_traceset_context_get_stream (priv, i);
      TlCursor *cursor = &stream->cursor;

      if (!stream->is_skipped && !tl_cursor_has_record (cursor))
        refill (self, cursor);
      if (!stream->is_skipped && tl_cursor_has_record (cursor))
        {
          tl_merge_tree_set (&priv->tree, i, cursor->head->time);
          tl_traceset_context_get_slot (priv, cursor->tracefile->trace)->n_unfinished++;
        }
    }

  priv->needs_merge = horizon != TL_TIME_MAX;
  return horizon;
}

/* The next hook of @kind that is not muted. */
static const TlHook *
next_hook (TlTracesetContextPrivate *priv, TlHookKind kind, const TlHook *hook)
{
  do
    hook = tl_hook_table_next (priv->hooks, kind, hook);
  while (hook != NULL && priv->state_only && hook->priority != TL_PRIORITY_STATE);

  return hook;
}

static void
dispatch_loss (TlTracesetContextPrivate *priv, const TlBatch *batch)
{
  for (const TlHook *hook = NULL; (hook = next_hook (priv, TL_HOOK_KIND_LOSS, hook));)
    hook->func.loss (batch->tracefile, &batch->loss, hook->data);
}

static gboolean
passes_checks (const TlChain *chain, const TlEvent *event)
{
  for (const TlHookCall *call = chain->calls; call < chain->first_hook; call++)
    if (call->func (event, call->data) == TL_HOOK_STOP)
      return FALSE;

  return TRUE;
}

static inline TlHookResult
run_calls (const TlHookCall *call, const TlHookCall *end, const TlEvent *event)
{
  TlHookResult result = TL_HOOK_CONTINUE;

  for (; call < end; call++)
    result |= call->func (event, call->data);

  return result;
}

static inline TlChain *
find_chain (const TlStream *stream, const TlEvent *event)
{
  guint id = event->klass->id;

  return TL_LIKELY (id < stream->chains->length) ? stream->chains->chains[id] : NULL;
}

static void
dispatch_sample (TlTracesetContextPrivate *priv, const TlEvent *event)
{
  priv->next_sample = G_MAXUINT64;
  for (const TlHook *hook = NULL; (hook = next_hook (priv, TL_HOOK_KIND_SAMPLE, hook));)
    {
      guint64 wanted = hook->func.sample (event, priv->n_events, hook->data);

      priv->next_sample = MIN (priv->next_sample, MAX (wanted, priv->n_events + 1));
    }
}

static TlHookResult
dispatch_event (TlTracesetContextPrivate *priv, const TlStream *stream, const TlEvent *event)
{
  if (priv->n_events >= priv->next_sample)
    dispatch_sample (priv, event);

  TlChain *chain = find_chain (stream, event);

  if (chain == NULL)
    chain = tl_hook_table_compile (priv->hooks, event->klass);
  chain->n_events++;
  if (priv->state_only || !passes_checks (chain, event))
    return run_calls (chain->first_state, chain->end_state, event);

  return run_calls (chain->first_hook, chain->end, event);
}

/* Takes events for as long as they need nothing but their hooks and the next record of their batch.
 * It is a function of its own so that what it uses stays in registers. */
G_GNUC_NO_INLINE static TlHookResult
take_plain_events (TlTracesetContextPrivate *priv, TlTime until, guint64 last_event)
{
  guint64 bound = tl_merge_tree_get_bound (&priv->tree, until);

  while (TRUE)
    {
      guint64 rank = tl_merge_tree_get_first_rank (&priv->tree);

      if (TL_UNLIKELY (rank >= bound || priv->n_events >= last_event))
        return TL_HOOK_CONTINUE;

      gsize tracefile = tl_merge_tree_get_tracefile (&priv->tree, rank);
      TlStream *stream = &g_array_index (priv->streams, TlStream, tracefile);
      const TlEvent *record = stream->cursor.head;

      if (TL_UNLIKELY (record + 1 == stream->cursor.end || record->klass == NULL))
        return TL_HOOK_CONTINUE;

      TlChain *chain = find_chain (stream, record);

      if (TL_UNLIKELY (chain == NULL || chain->first_hook != chain->calls))
        return TL_HOOK_CONTINUE;

      /* The tree goes first, so that the processor can work on it during the hooks. */
      priv->time = record->time;
      chain->n_events++;
      stream->cursor.head = record + 1;
      tl_prefetch (record + PREFETCH_DISTANCE);
      tl_prefetch (record->payload + PREFETCH_PAYLOAD_BYTES);
      tl_merge_tree_set (&priv->tree, tracefile, record[1].time);

      TlHookResult result = TL_UNLIKELY (priv->state_only)
                                ? run_calls (chain->first_state, chain->end_state, record)
                                : run_calls (chain->calls, chain->end, record);

      priv->n_events++;
      if (TL_UNLIKELY (result != TL_HOOK_CONTINUE))
        return result;
    }
}

/* Moves past a record that has been dispatched. */
static void
advance (TlTracesetContext *self, TlTracesetContextPrivate *priv, TlCursor *cursor)
{
  TlTrace *trace = cursor->tracefile->trace;

  if (++cursor->head == cursor->end)
    refill (self, cursor);
  if (tl_cursor_has_record (cursor))
    {
      tl_merge_tree_set (&priv->tree, cursor->tracefile->index, cursor->head->time);
      return;
    }

  tl_merge_tree_set (&priv->tree, cursor->tracefile->index, TL_TIME_MAX);

  /* A merge that began while the traceset was growing may have missed its last records. */
  if (--tl_traceset_context_get_slot (priv, trace)->n_unfinished == 0 && !priv->needs_merge)
    for (const TlHook *hook = NULL; (hook = next_hook (priv, TL_HOOK_KIND_DRAIN, hook));)
      hook->func.drain (trace, hook->data);
}

static gboolean
has_reached (TlTracesetContextPrivate *priv, const TlPosition *position)
{
  TlMergeKey next = tl_merge_tree_get_first (&priv->tree);
  const TlCursor *cursor = &tl_traceset_context_get_stream (priv, next.tracefile)->cursor;

  if (next.time != position->time)
    return next.time > position->time;
  if (next.tracefile != position->head)
    return next.tracefile > position->head;

  return tl_place_compare (tl_cursor_get_place (cursor),
                           tl_position_get_place (position, next.tracefile)) >= 0;
}

static TlStopReason
merge (TlTracesetContext *self, TlTracesetContextPrivate *priv, TlLimit limit, TlTime horizon)
{
  /* Before this time, no limit but the count needs a look. */
  TlTime free_until =
      MIN (MIN (limit.time, horizon), limit.position ? limit.position->time : TL_TIME_MAX);
  guint64 last_event = priv->n_events + MIN (limit.n_events, G_MAXUINT64 - priv->n_events);

  while (tl_merge_tree_get_first (&priv->tree).time != TL_TIME_MAX)
    {
      if (take_plain_events (priv, free_until, MIN (last_event, priv->next_sample)) == TL_HOOK_STOP)
        return TL_STOPPED_BY_HOOK;

      TlMergeKey key = tl_merge_tree_get_first (&priv->tree);
      TlStream *stream = tl_traceset_context_get_stream (priv, key.tracefile);
      const TlEvent *record = stream->cursor.head;
      TlHookResult result = TL_HOOK_CONTINUE;

      if (priv->n_events == last_event)
        return TL_STOPPED_AT_COUNT;
      if (TL_UNLIKELY (key.time >= free_until))
        {
          if (key.time >= limit.time)
            return TL_STOPPED_AT_TIME;
          if (key.time >= horizon)
            return TL_STOPPED_AT_END;
          if (has_reached (priv, limit.position))
            return TL_STOPPED_AT_POSITION;
        }

      if (record->klass != NULL)
        {
          priv->time = key.time;
          result = dispatch_event (priv, stream, record);
          priv->n_events++;
        }
      else
        {
          priv->passed_time = key.time;
          dispatch_loss (priv, record->batch);
        }

      advance (self, priv, &stream->cursor);
      if (TL_UNLIKELY (result == TL_HOOK_STOP))
        return TL_STOPPED_BY_HOOK;
    }

  return TL_STOPPED_AT_END;
}

TlStopReason
tl_traceset_context_middle (TlTracesetContext *self, TlLimit limit)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  g_return_val_if_fail (priv->is_begun && !priv->is_in_hook, TL_STOPPED_AT_END);

  TlTime horizon = prepare_merge (self, priv);

  priv->is_in_hook = TRUE;
  TlStopReason reason = merge (self, priv, limit, horizon);
  priv->is_in_hook = FALSE;

  tl_hook_table_collect (priv->hooks);
  return reason;
}

guint64
tl_traceset_context_get_ordinal (TlTracesetContext *self)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  return priv->knows_ordinal ? priv->n_events : TL_ORDINAL_UNKNOWN;
}

TlTime
tl_traceset_context_get_time (TlTracesetContext *self)
{
  return tl_traceset_context_get_private (self)->time;
}

TlTime
tl_traceset_context_get_passed_time (TlTracesetContext *self)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  return MAX (priv->time, priv->passed_time);
}

TlTime
tl_traceset_context_get_next_time (TlTracesetContext *self)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  g_return_val_if_fail (!priv->is_in_hook, TL_TIME_MAX);

  TlTime horizon = prepare_merge (self, priv);
  TlTime time = tl_merge_tree_get_first (&priv->tree).time;

  return time < horizon ? time : TL_TIME_MAX;
}

void
tl_traceset_context_seek_trace_time (TlTracesetContext *self, TlTrace *trace, TlTime time)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  g_return_if_fail (!priv->is_in_hook);

  tl_traceset_context_adopt_new (self);
  for (guint i = 0; i < priv->streams->len; i++)
    {
      TlCursor *cursor = &tl_traceset_context_get_stream (priv, i)->cursor;

      if (trace == NULL || cursor->tracefile->trace == trace)
        tl_cursor_seek_time (cursor, time);
    }

  priv->passed_time = trace ? MAX (tl_traceset_context_get_passed_time (self), time) : time;
  priv->time = TL_TIME_NONE;
  priv->knows_ordinal = FALSE;
  priv->next_sample = 0;
  priv->needs_merge = TRUE;
}

void
tl_traceset_context_seek_time (TlTracesetContext *self, TlTime time)
{
  tl_traceset_context_seek_trace_time (self, NULL, time);
}

TlPosition *
tl_traceset_context_save_position (TlTracesetContext *self)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);
  TlTime time = tl_traceset_context_get_next_time (self);
  TlPosition *position = tl_position_new (priv->streams->len);

  position->time = time;
  position->ordinal = tl_traceset_context_get_ordinal (self);
  position->head = tl_merge_tree_get_first (&priv->tree).tracefile;
  for (guint i = 0; i < position->n_places; i++)
    position->places[i] = tl_cursor_get_place (&tl_traceset_context_get_stream (priv, i)->cursor);

  return position;
}

void
tl_traceset_context_seek_position (TlTracesetContext *self, const TlPosition *position)
{
  TlTracesetContextPrivate *priv = tl_traceset_context_get_private (self);

  g_return_if_fail (!priv->is_in_hook);

  tl_traceset_context_adopt_new (self);
  for (guint i = 0; i < priv->streams->len; i++)
    tl_cursor_seek_place (&tl_traceset_context_get_stream (priv, i)->cursor,
                          tl_position_get_place (position, i));

  priv->passed_time = position->time;
  priv->time = TL_TIME_NONE;
  priv->knows_ordinal = position->ordinal != TL_ORDINAL_UNKNOWN;
  priv->n_events = priv->knows_ordinal ? position->ordinal : 0;
  priv->next_sample = 0;
  priv->needs_merge = TRUE;
}

void
tl_traceset_context_rewind (TlTracesetContext *self)
{
  tl_traceset_context_seek_position (self, &(TlPosition){ .time = TL_TIME_MIN });
}
