#include "state/analyses/spans/pairing.h"

#include "state/rules/dialect.h"

/* The highest bit of a match key's first word tells text from numbers. */
#define TEXT_KEY_BIT (G_GUINT64_CONSTANT (1) << 63)
#define CPU_OWNER_BIT (G_GUINT64_CONSTANT (1) << 31)

static guint64
join_id (const TlEvent *event, const TlEventOrigin *origin, gint64 id)
{
  guint64 pid_ns = origin ? tl_event_origin_get_pid_ns (origin, event) : 0;

  return id == TL_ID_NONE ? 0 : (pid_ns << 32 | (guint32) (id + 1)) & ~TEXT_KEY_BIT;
}

guint64
tl_span_pair_get_process (const TlSpanBinding *binding, const TlEvent *event,
                          const TlEventOrigin *origin)
{
  return join_id (event, origin,
                  origin ? tl_event_origin_get_pid (origin, binding->state, event)
                         : tl_kernel_state_get_event_pid (binding->state, event));
}

/* An interrupt's events, and an idle thread's, belong to their CPU. */
static guint64
get_owner (const TlSpanBinding *binding, const TlEvent *event, const TlEventOrigin *origin)
{
  if (origin != NULL)
    return join_id (event, origin, tl_event_origin_get_tid (origin, binding->state, event));

  gint64 tid = tl_kernel_state_get_event_tid (binding->state, event);

  if (tid == 0 ||
      (tl_span_is_in_interrupt (binding, event) && tl_trace_is_from_kernel (event->klass->trace)))
    return CPU_OWNER_BIT | (guint32) event->cpu;
  return join_id (event, NULL, tid);
}

static TlRecordKey
get_match_key (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark,
               guint64 owner)
{
  /* Per-process buffers tell the process even where the thread is not recorded. */
  guint64 scope = mark->within == TL_WITHIN_THREAD && owner != 0 ? owner
                  : mark->within != TL_WITHIN_HOST
                      ? tl_span_pair_get_process (binding, event, mark->origin)
                      : 0;

  return (TlRecordKey){ scope | (mark->key_type == TL_SPAN_KEY_TEXT ? TEXT_KEY_BIT : 0),
                        mark->key };
}

/* What finds the begins of any thread that have the event's key and its compared field @index. */
static TlRecordKey
get_alias (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark, guint index)
{
  guint64 process =
      mark->within == TL_WITHIN_HOST ? 0 : tl_span_pair_get_process (binding, event, mark->origin);

  return (TlRecordKey){ tl_record_key_hash ((TlRecordKey){ process, mark->key }) + index,
                        mark->compared[index] };
}

static guint32
obtain_track (const TlSpanBinding *binding, const TlEvent *event, TlThreadId thread)
{
  guint32 index;
  TlSpanTrack *track = tl_span_obtain_track (
      binding, tl_kernel_state_get_event_tid (binding->state, event), thread, &index);

  if (track->pid == TL_ID_NONE)
    track->pid = tl_kernel_state_get_event_pid (binding->state, event);
  if (thread == TL_THREAD_NONE && track->label == 0 && track->number != TL_ID_NONE)
    track->label = tl_string_table_intern (
        binding->strings, tl_kernel_state_get_event_comm (binding->state, event), -1);
  return index;
}

static TlSpan
describe (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark)
{
  TlThreadId thread = tl_span_get_thread (binding, event);
  guint32 track = obtain_track (binding, event, thread);

  return (TlSpan){
    .range = { event->time, event->time },
    .key = mark->key,
    .key_type = mark->hides_key ? TL_SPAN_KEY_NONE : mark->key_type,
    .track = track,
    .end_track = track,
    .type = mark->label,
    .kind = mark->kind,
    .thread = thread,
  };
}

void
tl_span_pair_begin (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark)
{
  guint64 owner = get_owner (binding, event, mark->origin);
  TlSpan span = describe (binding, event, mark);
  TlPairedSpan *paired =
      mark->lacks_key ? NULL
                      : tl_span_begin (binding, event, get_match_key (binding, event, mark, owner),
                                       span.thread);

  if (paired == NULL)
    {
      tl_span_abandon (binding, event, span);
      return;
    }
  paired->open.span = span;
  paired->owner = owner;
  memcpy (paired->compared, mark->compared, sizeof paired->compared);
  for (guint i = 0; i < mark->n_compared; i++)
    tl_span_add_alias (binding, paired, get_alias (binding, event, mark, i));
}

/* Returns: (nullable): an earlier begin of the same thread that a field of the end fits, where it
 * does not fit @latest. The spans may then overlap rather than nest, with that field as their key.
 */
static TlPairedSpan *
find_earlier_fit (TlPairedSpan *oldest, const TlPairedSpan *latest, const TlSpanMark *end)
{
  for (guint i = 0; i < end->n_compared; i++)
    for (TlPairedSpan *each = oldest; each != latest && latest->compared[i] != end->compared[i];
         each = tl_span_find_next (each))
      if (each->owner == latest->owner && each->compared[i] == end->compared[i])
        return each;
  return NULL;
}

/* Looks for the one begin of another thread that a field of the end fits better than @own, which is
 * nullable. The field may identify the spans or be equal by chance, so the begins of both threads
 * stay open, but only for an end that agrees with them.
 * Returns: whether there is one. */
static gboolean
doubt_across_threads (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *end,
                      guint64 owner, TlPairedSpan *oldest, const TlPairedSpan *own)
{
  for (guint i = 0; i < end->n_compared; i++)
    {
      if (own != NULL && own->compared[i] == end->compared[i] && own->must_agree == 0)
        continue;

      TlPairedSpan *other = tl_span_find_by_alias (binding, get_alias (binding, event, end, i));

      if (other == NULL || other == own || other->owner == owner)
        continue;

      /* If it has ended, its value is free for a later begin. */
      tl_span_drop_aliases (binding, other);
      other->must_agree |= 1U << i;
      for (TlPairedSpan *each = oldest; each != NULL; each = tl_span_find_next (each))
        each->must_agree |= 1U << i;
      return TRUE;
    }
  return FALSE;
}

static gboolean
agrees (const TlPairedSpan *begin, const TlSpanMark *end)
{
  for (guint i = 0; i < end->n_compared; i++)
    if ((begin->must_agree & 1U << i) != 0 && begin->compared[i] != end->compared[i])
      return FALSE;
  return TRUE;
}

/* Returns: (nullable): the open span that an end by @owner is sure to belong to. */
static TlPairedSpan *
choose (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark, guint64 owner)
{
  TlPairedSpan *oldest = tl_span_find (binding, get_match_key (binding, event, mark, owner));
  TlPairedSpan *chosen = NULL;

  for (TlPairedSpan *each = oldest; each != NULL; each = tl_span_find_next (each))
    if (owner != 0 && each->owner == owner)
      chosen = each;
  if (chosen == NULL && oldest != NULL && tl_span_find_next (oldest) == NULL)
    chosen = oldest;
  if (chosen != NULL || oldest == NULL)
    if (doubt_across_threads (binding, event, mark, owner, oldest, chosen) || oldest == NULL)
      return NULL;

  TlPairedSpan *earlier = chosen ? find_earlier_fit (oldest, chosen, mark) : NULL;
  gboolean is_ambiguous = chosen == NULL || earlier != NULL;

  if (!is_ambiguous && !chosen->is_doubtful && agrees (chosen, mark))
    return chosen;

  /* One of them has ended. The others stay open, so that their ends fit no later begin. */
  for (TlPairedSpan *each = oldest; is_ambiguous && each != NULL; each = tl_span_find_next (each))
    each->is_doubtful = TRUE;
  if (is_ambiguous)
    chosen = earlier ? earlier : oldest;
  tl_span_abandon (binding, event, tl_span_take (binding, chosen));
  return NULL;
}

void
tl_span_pair_end (const TlSpanBinding *binding, const TlEvent *event, const TlSpanMark *mark)
{
  guint64 owner = get_owner (binding, event, mark->origin);
  TlPairedSpan *paired = mark->lacks_key ? NULL : choose (binding, event, mark, owner);
  TlSpan end = describe (binding, event, mark);
  TlSpan span = paired ? tl_span_take (binding, paired) : end;

  if (paired == NULL)
    {
      span.range.begin = TL_TIME_NONE;
      span.thread = TL_THREAD_NONE;
    }
  span.end_track = end.track;
  if (span.type == 0)
    span.type = end.type;
  tl_span_end (binding, event, span);
}
