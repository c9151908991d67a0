#include "state/analyses/events/event-list.h"

#include "state/analyses/events/event-filter.h"
#include "state/model/pass.h"

/* The most events that a run spans, and so the most that are replayed in vain to reach a row. */
#define RUN_EVENTS 8192
/* At 16 bytes each. */
#define MAX_MAPPED_STRETCHES (1 << 20)

/* Matches that lie close together. */
typedef struct
{
  guint64 first_row;
  guint64 first_ordinal;
  guint32 n_rows;
  guint32 n_events; /* From its first match to its last. */
} Run;

struct _TlEventList
{
  TlModel *model;
  TlFilter *filter;
  TlTime searched_until; /* All events before it have been searched. */
  TlMatchMap *map;

  GMutex mutex; /* For the rest. */
  GArray *runs;
  guint64 n_matches;
  guint64 n_searched;
};

TlEventList *
tl_event_list_new (TlModel *model, TlFilter *filter)
{
  TlEventList *self = g_atomic_rc_box_new0 (TlEventList);

  self->model = g_object_ref (model);
  self->filter = filter ? tl_filter_ref (filter) : NULL;
  self->searched_until = TL_TIME_MIN;
  self->map = tl_match_map_new (MAX_MAPPED_STRETCHES);
  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  g_mutex_init (&self->mutex);
  return self;
}

static void
clear_list (gpointer data)
{
  TlEventList *self = data;

  g_object_unref (self->model);
  g_clear_pointer (&self->filter, tl_filter_unref);
  tl_match_map_free (self->map);
  g_array_unref (self->runs);
  g_mutex_clear (&self->mutex);
}

TlEventList *
tl_event_list_ref (TlEventList *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_event_list_unref (TlEventList *self)
{
  g_atomic_rc_box_release_full (self, clear_list);
}

TlFilter *
tl_event_list_get_filter (TlEventList *self)
{
  return self->filter;
}

TlMatchMap *
tl_event_list_get_map (TlEventList *self)
{
  return self->map;
}

guint64
tl_event_list_get_n_rows (TlEventList *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->filter ? self->n_matches : tl_model_get_n_events (self->model);
}

guint64
tl_event_list_get_n_searched (TlEventList *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->filter ? self->n_searched : tl_model_get_n_events (self->model);
}

gboolean
tl_event_list_is_complete (TlEventList *self)
{
  return !self->filter ||
         tl_event_list_get_n_searched (self) >= tl_model_get_n_events (self->model);
}

/* Searching */

/* One extension. It goes by ordinals, since loading can pause among events of one time. */
typedef struct
{
  TlEventList *list;
  guint64 first;
  guint64 end;
} Search;

/* Gathers the matches among the events from @first to @end into runs, which are the pass's records.
 */
typedef struct
{
  TlTracesetContext *context;
  guint64 first;
  guint64 end;
  GByteArray *out; /* NULL if there can be only one run. */
  Run run;

  /* With @out: the time, thread and CPU of each match of the run, which follow it in its record. */
  TlKernelState *state;
  GByteArray *whereabouts;
  TlTime latest;
} Part;

static void
end_run (Part *part)
{
  tl_bytes_put_uint (part->out, part->run.first_ordinal);
  tl_bytes_put_uint (part->out, part->run.n_rows);
  tl_bytes_put_uint (part->out, part->run.n_events);
  g_byte_array_append (part->out, part->whereabouts->data, part->whereabouts->len);
  g_byte_array_set_size (part->whereabouts, 0);
  part->run = (Run){ 0 };
  part->latest = 0;
}

/* TL_PLACE_ANYWHERE stands for a thread or a CPU that is not known. */
static void
put_whereabouts (Part *part, const TlEvent *event)
{
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (part->state, event);
  TlPlace owner = TL_PLACE_ANYWHERE;

  if (cpu != NULL && cpu->current != NULL)
    owner = tl_place (TL_PLACE_THREAD, cpu->current->identity.id);
  else
    {
      gint64 tid = tl_kernel_state_get_event_tid (part->state, event);

      if (tid > 0 && tid <= G_MAXUINT32)
        owner = tl_place (TL_PLACE_TID, tid);
    }

  tl_bytes_put_uint (part->whereabouts, (guint64) event->time - (guint64) part->latest);
  tl_bytes_put_uint (part->whereabouts, owner);
  tl_bytes_put_uint (part->whereabouts, cpu ? tl_place (TL_PLACE_CPU, cpu->id) : TL_PLACE_ANYWHERE);
  part->latest = event->time;
}

static void
map_matches (TlMatchMap *map, TlByteReader *records, guint n_matches)
{
  guint64 time = 0;

  for (guint i = 0; i < n_matches; i++)
    {
      TlPlace places[3] = { TL_PLACE_ANYWHERE };

      time += tl_bytes_take_uint (records);
      places[1] = tl_bytes_take_uint (records);
      places[2] = tl_bytes_take_uint (records);
      tl_match_map_add (map, (TlTime) time, places, G_N_ELEMENTS (places));
    }
}

static TlHookResult
gather_match (const TlEvent *event, gpointer data)
{
  Part *part = data;
  Run *run = &part->run;
  guint64 ordinal = tl_traceset_context_get_ordinal (part->context);

  if (ordinal < part->first || ordinal >= part->end)
    return TL_HOOK_CONTINUE;

  if (run->n_rows > 0 && ordinal - run->first_ordinal >= RUN_EVENTS)
    end_run (part);
  if (run->n_rows++ == 0)
    run->first_ordinal = ordinal;
  run->n_events = ordinal - run->first_ordinal + 1;
  if (part->out != NULL)
    put_whereabouts (part, event);
  return TL_HOOK_CONTINUE;
}

static void
search_slice (TlScan *scan, GByteArray *out, gconstpointer data)
{
  const Search *search = data;
  g_autoptr (TlReplay) replay = tl_replay_new (search->list->model);
  g_autoptr (GByteArray) whereabouts = g_byte_array_new ();
  Part part = { replay->context,           search->first, search->end, out, .state = replay->state,
                .whereabouts = whereabouts };

  tl_replay_add_filtered_hook (replay, search->list->filter, gather_match, &part,
                               scan->cancellable);
  tl_scan_run (scan, replay, NULL);
  end_run (&part);

  /* An empty run tells how far the search has come. */
  part.run.first_ordinal = MIN (tl_traceset_context_get_ordinal (part.context), part.end);
  end_run (&part);
}

static void
add_run (TlByteReader *records, gpointer search)
{
  TlEventList *self = ((Search *) search)->list;
  Run run;

  run.first_ordinal = tl_bytes_take_uint (records);
  run.n_rows = tl_bytes_take_uint (records);
  run.n_events = tl_bytes_take_uint (records);
  map_matches (self->map, records, run.n_rows);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  run.first_row = self->n_matches;
  if (run.n_rows > 0)
    g_array_append_val (self->runs, run);
  self->n_matches += run.n_rows;
  self->n_searched = MAX (self->n_searched, run.first_ordinal + run.n_events);
}

void
tl_event_list_extend (TlEventList *self, GCancellable *cancellable)
{
  if (tl_event_list_is_complete (self))
    return;

  /* Loading goes on meanwhile: the last of these events lies between the two times. */
  TlTime before = tl_model_get_range (self->model).end;
  Search search = { self, tl_event_list_get_n_searched (self),
                    tl_model_get_n_events (self->model) };
  TlTime after = tl_model_get_range (self->model).end;
  TlTime end = tl_pass_find_round_end (self->model, self->searched_until);
  TlPass pass = {
    self->model, { self->searched_until, MIN (end - 1, after) + 1 }, search_slice, add_run, &search
  };

  if (!tl_pass_run (&pass, cancellable, NULL))
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->searched_until = MIN (end, before);
  /* Also if the trace's files have shrunk, or the search would never end. */
  if (end == TL_TIME_MAX || end > after)
    self->n_searched = search.end;
}

/* Reading */

/* Returns: the last run whose member at @offset is at most @key; an empty one if there is none. */
static Run
find_run (TlEventList *self, gsize offset, guint64 key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  guint low = 0;

  for (guint high = self->runs->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (G_STRUCT_MEMBER (guint64, &g_array_index (self->runs, Run, middle), offset) <= key)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? g_array_index (self->runs, Run, low - 1) : (Run){ 0 };
}

typedef struct
{
  guint64 row; /* Of the next match. */
  guint64 first_row;
  guint64 end_row;
  TlEventHook hook;
  gpointer data;
} Walk;

static TlHookResult
walk_row (const TlEvent *event, gpointer data)
{
  Walk *walk = data;

  if (walk->row >= walk->first_row)
    walk->hook (event, walk->data);
  return ++walk->row < walk->end_row ? TL_HOOK_CONTINUE : TL_HOOK_STOP;
}

void
tl_event_list_walk (TlEventList *self, TlReplay *replay, guint64 first_row, guint64 n_rows,
                    TlEventHook hook, gpointer data, GCancellable *cancellable)
{
  guint64 end_row = MIN (first_row + n_rows, tl_event_list_get_n_rows (self));
  Walk walk = { first_row, first_row, end_row, hook, data };

  tl_replay_add_filtered_hook (replay, self->filter, walk_row, &walk, cancellable);
  for (guint64 row = first_row; row < end_row && !g_cancellable_is_cancelled (cancellable);)
    {
      Run run = self->filter ? find_run (self, G_STRUCT_OFFSET (Run, first_row), row)
                             : (Run){ row, row, RUN_EVENTS, RUN_EVENTS };

      walk.row = run.first_row;
      tl_replay_seek_ordinal (replay, run.first_ordinal);
      tl_traceset_context_middle (replay->context, TL_LIMIT_COUNT (run.n_events));
      row = run.first_row + run.n_rows;
    }
}

guint64
tl_event_list_get_ordinal (TlEventList *self, guint64 row, GCancellable *cancellable)
{
  if (self->filter == NULL)
    return row < tl_event_list_get_n_rows (self) ? row : TL_ORDINAL_UNKNOWN;

  g_autoptr (TlReplay) replay = tl_replay_new (self->model);
  Part part = { .context = replay->context,
                .end = G_MAXUINT64,
                .run.first_ordinal = TL_ORDINAL_UNKNOWN };

  tl_event_list_walk (self, replay, row, 1, gather_match, &part, cancellable);
  return part.run.first_ordinal;
}

guint64
tl_event_list_count_before (TlEventList *self, guint64 ordinal, GCancellable *cancellable)
{
  if (self->filter == NULL)
    return MIN (ordinal, tl_event_list_get_n_rows (self));

  Run run = find_run (self, G_STRUCT_OFFSET (Run, first_ordinal), ordinal);

  if (ordinal >= run.first_ordinal + run.n_events || g_cancellable_is_cancelled (cancellable))
    return run.first_row + run.n_rows;

  g_autoptr (TlReplay) replay = tl_replay_new (self->model);
  Part part = { .context = replay->context, .end = G_MAXUINT64 };

  tl_replay_seek_ordinal (replay, run.first_ordinal);
  tl_replay_add_filtered_hook (replay, self->filter, gather_match, &part, cancellable);
  tl_traceset_context_middle (part.context, TL_LIMIT_COUNT (ordinal - run.first_ordinal));
  return run.first_row + part.run.n_rows;
}
