#include "state/analyses/outliers/cause.h"

#include "state/analyses/spans/spans.h"
#include "state/analyses/waits/wait.h"

struct _TlExplainer
{
  TlModel *model;
  TlCatalog *catalog;
  TlRange range;
  GCancellable *cancellable;
  GHashTable *lock_waits; /* From a thread to its TlRanges, in order. NULL until it is needed. */
};

TlExplainer *
tl_explainer_new (TlModel *model, TlRange range, GCancellable *cancellable)
{
  TlExplainer self = { model, tl_model_ref_catalog (model), range, cancellable };

  return g_memdup2 (&self, sizeof self);
}

void
tl_explainer_free (TlExplainer *self)
{
  g_clear_pointer (&self->lock_waits, g_hash_table_unref);
  tl_catalog_unref (self->catalog);
  g_free (self);
}

TlThreadId
tl_cause_get_culprit (const TlCause *self, const TlCatalog *catalog)
{
  const TlThreadInfo *culprit = tl_catalog_get_thread (
      catalog, self->state == TL_PATH_WAIT_CPU ? self->occupant : self->thread);

  return culprit && culprit->identity.tid != 0 ? culprit->identity.id : TL_THREAD_NONE;
}

/* Adding up time by thread, CPU or name */

typedef struct
{
  TlRecordKey key;
  TlTime time;
} Entry;

typedef TlRecordTable Tally;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tl_record_table_clear)

static Tally
tally_new (void)
{
  Tally self;

  tl_record_table_init (&self, sizeof (Entry));
  return self;
}

static void
tally_add (Tally *self, guint32 id, TlRange range)
{
  ((Entry *) tl_record_table_lookup (self, (TlRecordKey){ id }))->time += tl_range_length (range);
}

/* Returns: the ID with more than half of the time, even if @unknown is all another's; or else 0. */
static guint32
tally_find_majority (const Tally *self, TlTime unknown)
{
  TlTime total = unknown;
  Entry leader = { 0 };

  for (guint i = 0; i < self->n_records; i++)
    {
      const Entry *entry = tl_record_table_get (self, i);

      total += entry->time;
      if (entry->time > leader.time)
        leader = *entry;
    }
  return leader.time > total / 2 ? leader.key.high : 0;
}

/* Locks */

static void
add_lock_wait (const TlSpan *span, const TlSpanTrack *track, gpointer lock_waits)
{
  GArray *ranges = g_hash_table_lookup (lock_waits, GUINT_TO_POINTER (track->thread));

  if (ranges == NULL)
    {
      ranges = g_array_new (FALSE, FALSE, sizeof (TlRange));
      g_hash_table_insert (lock_waits, GUINT_TO_POINTER (track->thread), ranges);
    }
  if (tl_span_is_whole (span))
    g_array_append_val (ranges, span->range);
}

static int
compare_range_with_time (gconstpointer time, gconstpointer range)
{
  TlTime wanted = *(const TlTime *) time;

  return (wanted >= ((const TlRange *) range)->end) - (wanted < ((const TlRange *) range)->begin);
}

static gboolean
waits_for_lock (TlExplainer *self, TlThreadId thread, TlTime time)
{
  if (self->lock_waits == NULL)
    {
      self->lock_waits = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
      tl_spans_foreach (self->model, &tl_lock_spans, TL_SPANS_OVERLAPPING, self->range,
                        add_lock_wait, self->lock_waits, self->cancellable, NULL);
    }

  GArray *ranges = g_hash_table_lookup (self->lock_waits, GUINT_TO_POINTER (thread));

  return ranges != NULL && ranges->len > 0 &&
         bsearch (&time, ranges->data, ranges->len, sizeof (TlRange), compare_range_with_time);
}

/* Follows the wakers from @thread to @segment, for the first that is not one of the case's own. */
static TlDependence
find_dependence (TlExplainer *self, TlThreadId first_thread, TlThreadId last_thread,
                 const TlPathSegment *segment)
{
  TlThreadId thread = last_thread;
  TlWait wait;

  for (guint depth = 0; depth < segment->depth && (thread == first_thread || thread == last_thread);
       depth++)
    {
      if (waits_for_lock (self, thread, segment->range.begin))
        return TL_DEPENDS_ON_LOCK;
      if (!tl_wait_find (self->model, thread, segment->range.begin, &wait))
        break;
      thread = TL_WAKER_THREAD (wait.waker);
    }
  return segment->thread == first_thread || segment->thread == last_thread ? TL_DEPENDS_ON_ITSELF
                                                                           : TL_DEPENDS_ON_THREAD;
}

/* What the thread did in its segments */

typedef struct
{
  const TlCatalog *catalog;
  TlRange range; /* The part of the segment that is being read. */
  Tally syscalls, functions, handlers, occupants;
  Tally cpus; /* By TlCpuId plus 1. */
} Places;

static gboolean
add_occupant (const TlInterval *turn, gpointer data)
{
  Places *self = data;
  gboolean is_known = turn->payload.state >= TL_OCCUPANT_IDLE;

  tally_add (&self->occupants, is_known ? turn->payload.detail : TL_THREAD_NONE,
             tl_range_intersect (turn->range, self->range));
  return TRUE;
}

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  Places *self = data;
  TlPayload payload = interval->payload;
  TlRange segment = self->range;
  const TlCpuInfo *cpu = tl_catalog_get_cpu (self->catalog, payload.cpu);

  self->range = tl_range_intersect (interval->range, segment);
  tally_add (&self->handlers, payload.state == TL_THREAD_INTERRUPTED ? payload.detail : 0,
             self->range);
  tally_add (&self->cpus, cpu ? cpu->id + 1 : 0, self->range);
  if (payload.state == TL_THREAD_WAIT_CPU && cpu != NULL)
    tl_history_foreach (self->catalog->history, cpu->thread_row, self->range, 0, add_occupant,
                        self);
  else
    tally_add (&self->occupants, TL_THREAD_NONE, self->range);
  self->range = segment;
  return TRUE;
}

static void
add_segment (Places *self, const TlPathSegment *segment)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, segment->thread);
  const char *function = tl_path_segment_get_function (segment, self->catalog->model);

  tally_add (&self->syscalls, segment->syscall, segment->range);
  tally_add (&self->functions,
             function ? tl_string_table_intern (self->catalog->strings, function, -1) : 0,
             segment->range);
  self->range = segment->range;
  tl_history_foreach (self->catalog->history, thread ? thread->row : TL_ROW_NONE, segment->range, 0,
                      add_interval, self);
}

/* Fills in the places of @cause from its segments: those of its thread, or of all without one.
 * Returns: the longest of them. */
static const TlPathSegment *
find_places (TlExplainer *self, GArray *path, TlCause *cause)
{
  Places places = { self->catalog, { 0 },        tally_new (), tally_new (),
                    tally_new (),  tally_new (), tally_new () };
  Tally *tallies[] = { &places.syscalls, &places.functions, &places.handlers, &places.occupants,
                       &places.cpus };
  TlTime unknown = cause->profile.time[TL_PATH_UNKNOWN];
  const TlPathSegment *longest = NULL;

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);

      if (segment->cause != cause->state ||
          (cause->thread != TL_THREAD_NONE && segment->thread != cause->thread))
        continue;

      add_segment (&places, segment);
      if (longest == NULL || tl_range_length (segment->range) > tl_range_length (longest->range))
        longest = segment;
    }

  if (cause->state == TL_PATH_WAIT_CPU)
    {
      guint32 cpu = tally_find_majority (&places.cpus, unknown);

      cause->cpu = cpu != 0 ? cpu - 1 : TL_CPU_ID_NONE;
      cause->occupant = tally_find_majority (&places.occupants, unknown);
    }
  else
    {
      cause->syscall = tally_find_majority (&places.syscalls, unknown);
      cause->function = tally_find_majority (&places.functions, unknown);
      cause->handler = tally_find_majority (&places.handlers, unknown);
    }

  for (guint i = 0; i < G_N_ELEMENTS (tallies); i++)
    tl_record_table_clear (tallies[i]);
  return longest;
}

/* The path */

/* Returns: (transfer full): its segments; none if there is no path. */
static GArray *
find_path (TlExplainer *self, TlThreadId thread, TlRange range, TlPathProfile *profile)
{
  GArray *path = thread != TL_THREAD_NONE
                     ? tl_critical_path_find (self->model, thread, range, self->cancellable, NULL)
                     : NULL;

  *profile = (TlPathProfile){ .time[TL_PATH_UNKNOWN] = tl_range_length (range) };
  for (guint i = 0; path != NULL && i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);

      profile->time[segment->cause] += tl_range_length (segment->range);
      profile->time[TL_PATH_UNKNOWN] -= tl_range_length (segment->range);
    }
  return path ? path : g_array_new (FALSE, FALSE, sizeof (TlPathSegment));
}

TlPathProfile
tl_explainer_measure (TlExplainer *self, TlThreadId thread, TlRange range)
{
  TlPathProfile profile;

  g_array_unref (find_path (self, thread, range, &profile));
  return profile;
}

static void
find_state (TlCause *cause, const TlPathProfile *usual)
{
  TlTime unknown = cause->profile.time[TL_PATH_UNKNOWN] + usual->time[TL_PATH_UNKNOWN];
  TlTime runner_up = 0;

  for (TlPathCause state = TL_PATH_RUNNING; state < TL_PATH_UNKNOWN; state++)
    {
      TlTime extra = cause->profile.time[state] - usual->time[state];

      runner_up = MAX (runner_up, MIN (extra, cause->extra));
      if (extra > cause->extra)
        {
          cause->state = state;
          cause->extra = extra;
        }
    }

  if (cause->extra - runner_up <= unknown)
    {
      cause->state = TL_PATH_UNKNOWN;
      cause->extra = 0;
    }
}

static TlThreadId
find_thread (GArray *path, const TlCause *cause)
{
  g_auto (Tally) threads = tally_new ();

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);

      if (segment->cause == cause->state)
        tally_add (&threads, segment->thread, segment->range);
    }
  return tally_find_majority (&threads, cause->profile.time[TL_PATH_UNKNOWN]);
}

TlCause
tl_explainer_explain (TlExplainer *self, TlThreadId first_thread, TlThreadId thread, TlRange range,
                      const TlPathProfile *usual)
{
  TlCause cause = { .state = TL_PATH_UNKNOWN, .cpu = TL_CPU_ID_NONE };
  g_autoptr (GArray) path = find_path (self, thread, range, &cause.profile);

  find_state (&cause, usual);
  if (cause.state == TL_PATH_UNKNOWN)
    return cause;

  cause.thread = find_thread (path, &cause);

  const TlPathSegment *longest = find_places (self, path, &cause);

  g_return_val_if_fail (longest != NULL, cause);
  cause.longest = longest->range;
  cause.dependence = cause.thread != TL_THREAD_NONE
                         ? find_dependence (self, first_thread, thread, longest)
                         : TL_DEPENDS_ON_THREAD;
  return cause;
}
