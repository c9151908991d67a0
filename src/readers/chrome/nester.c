#include "readers/chrome/nester.h"

#include "core/trace/function-events.h"
#include "readers/chrome/emitter.h"
#include "readers/chrome/pairs.h"

/* Nanoseconds by which rounding can make two spans seem to overlap. */
#define ROUNDING 2

#define OVERLAP_TRACK_NAME "overlapping"
#define ASYNC_TRACK_NAME "asynchronous"

/* Where an open span is, so that it can be found when its duration is over or its end event comes.
 */
struct _TlChromePlace
{
  TlChromeTrack *track;
  guint depth;
  TlTime end;
  gint64 number;           /* Among the complete events, or else among the pairs. */
  GSequenceIter *deadline; /* NULL for a pair. */
};

typedef struct
{
  TlChromeEmitter *emitter;
  TlChromeTracks *tracks;
  GArray *partners; /* See pairs.h. */
  guint n_paired;   /* How many of them have been used. */
  TlDamageCount *omissions;
  GSequence *deadlines; /* The places of complete events, by their ends. */
  GHashTable *awaited;  /* Those of the pairs, by their numbers. */
  GString *key;
  TlTime first_time;
  gint64 n_complete;
} Nester;

static int
compare_deadlines (gconstpointer first, gconstpointer second, gpointer unused)
{
  const TlChromePlace *a = first, *b = second;

  if (a->end != b->end)
    return a->end < b->end ? -1 : 1;
  return a->number > b->number ? -1 : 1;
}

/* Returns: (nullable) */
static TlChromeSpan *
get_innermost (const TlChromeTrack *track)
{
  return track->spans->len > 0 ? tl_chrome_track_get_span (track, track->spans->len - 1) : NULL;
}

static TlTime
get_limit (const TlChromeTrack *track)
{
  return track->spans->len > 0 ? get_innermost (track)->limit : TL_TIME_MAX;
}

/* @pair is TL_PAIR_NONE for a complete event. */
static TlChromePlace *
add_place (Nester *self, TlChromeTrack *track, TlTime end, gint64 pair)
{
  TlChromePlace *place = g_new (TlChromePlace, 1);

  *place = (TlChromePlace){ track, track->spans->len, end, pair };
  if (pair != TL_PAIR_NONE)
    g_hash_table_insert (self->awaited, &place->number, place);
  else
    {
      place->number = self->n_complete++;
      place->deadline = g_sequence_insert_sorted (self->deadlines, place, compare_deadlines, NULL);
    }
  return place;
}

static void
remove_place (Nester *self, TlChromePlace *place)
{
  if (place->deadline != NULL)
    g_sequence_remove (place->deadline);
  else
    g_hash_table_remove (self->awaited, &place->number);
}

static void
begin_span (Nester *self, TlChromeTrack *track, TlTime time, TlTime end, gint64 pair,
            const TlValue *item)
{
  const TlValue *name = &item[TL_ITEM_NAME];
  TlChromeSpan span = {
    .limit = MIN (end, get_limit (track)),
    .offset = item[TL_ITEM_OFFSET].i,
    .name = track->names->len,
  };

  if (end != TL_TIME_MAX)
    span.place = add_place (self, track, span.limit, pair);

  g_string_append_len (track->names, name->bytes, name->length + 1);
  g_array_append_val (track->spans, span);
  tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_ENTRY, time, track, name->bytes, item);
}

/* Ends the span at @depth and those within it. @item is its end event, if it has one. */
static void
end_span (Nester *self, TlChromeTrack *track, guint depth, TlTime time, const TlValue *item)
{
  gsize names_length = tl_chrome_track_get_span (track, depth)->name;

  for (guint i = track->spans->len; i-- > depth;)
    {
      TlChromeSpan *span = tl_chrome_track_get_span (track, i);

      if (span->place != NULL)
        remove_place (self, span->place);
      else
        tl_damage_count_add (&self->omissions[TL_OMISSION_MISSING_END], span->offset);
      tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_EXIT, time, track,
                      track->names->str + span->name, i == depth ? item : NULL);
    }

  g_array_set_size (track->spans, depth);
  g_string_truncate (track->names, names_length);
  tl_chrome_tracks_release (self->tracks, track);
}

static void
end_spans_before (Nester *self, TlTime time)
{
  while (!g_sequence_is_empty (self->deadlines))
    {
      const TlChromePlace *first = g_sequence_get (g_sequence_get_begin_iter (self->deadlines));

      if (first->end >= time)
        break;
      end_span (self, first->track, first->depth, first->end, NULL);
    }
}

/* Ends the spans that stop at @time, so that a span which begins then is not put inside them. One
 * whose end event is still to come stays open, if the new span fits into it. */
static void
end_siblings (Nester *self, TlChromeTrack *track, TlTime time, TlTime new_end)
{
  for (TlChromeSpan *span; (span = get_innermost (track)) != NULL && span->place != NULL;)
    {
      TlTime end = span->place->end;
      gboolean can_hold_it = end >= new_end && (end > time || span->place->deadline == NULL);

      if (can_hold_it || end > time + ROUNDING)
        break;
      end_span (self, track, track->spans->len - 1, time, NULL);
    }
}

static gboolean
has_room (const TlChromeTrack *track, TlTime end)
{
  return end == TL_TIME_MAX || end - ROUNDING <= get_limit (track);
}

static TlChromeTrack *
acquire_track (Nester *self, TlChromeTrack *thread, TlTime time, const char *name, const char *key)
{
  gboolean is_new;
  TlChromeTrack *track = tl_chrome_tracks_acquire (self->tracks, thread, name, key, &is_new);

  if (is_new)
    tl_chrome_emit (self->emitter, TL_EVENT_TASK_NAME, time, track, name, NULL);
  return track;
}

/* The spans of one process and id share a track. The older, upper-case phases do not nest, so their
 * names count too. Returns: (nullable): with its key in @self->key. */
static TlChromeTrack *
find_async_track (Nester *self, const TlValue *item)
{
  g_string_printf (self->key, "%" G_GINT64_FORMAT "\n%s\n", item[TL_ITEM_PID].i,
                   tl_chrome_item_is_legacy_async (item) ? item[TL_ITEM_NAME].bytes : "");
  tl_chrome_item_append_id (item, self->key);
  return tl_chrome_tracks_find (self->tracks, self->key->str);
}

static TlChromeTrack *
choose_async_track (Nester *self, TlChromeTrack *thread, TlTime time, TlTime end,
                    const TlValue *item)
{
  const char *category = item[TL_ITEM_CATEGORY].bytes;
  TlChromeTrack *track = find_async_track (self, item);

  /* A span that outlasts the open one, or never ends, needs a track of its own. */
  if (track != NULL && end <= get_limit (track) && !tl_chrome_item_is_legacy_async (item))
    return track;
  return acquire_track (self, thread, time, *category ? category : ASYNC_TRACK_NAME,
                        track == NULL ? self->key->str : NULL);
}

static TlChromeTrack *
choose_track (Nester *self, TlChromeTrack *thread, TlTime time, TlTime end)
{
  end_siblings (self, thread, time, end);
  return has_room (thread, end) ? thread
                                : acquire_track (self, thread, time, OVERLAP_TRACK_NAME, NULL);
}

static void
add_begin (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  gint64 pair = tl_chrome_item_begins_span (item) ? self->n_paired++ : TL_PAIR_NONE;
  TlTime end =
      pair != TL_PAIR_NONE ? g_array_index (self->partners, gint64, pair) : item[TL_ITEM_END].i;
  TlChromeTrack *track = tl_chrome_item_is_async (item)
                             ? choose_async_track (self, thread, time, end, item)
                             : choose_track (self, thread, time, end);

  begin_span (self, track, time, end, pair, item);
}

static void
add_instant (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  TlChromeTrack *track = tl_chrome_item_is_async (item) ? find_async_track (self, item) : NULL;

  tl_chrome_emit_instant (self->emitter, time, track ? track : thread, item);
}

static void
add_stray_end (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  tl_damage_count_add (&self->omissions[TL_OMISSION_STRAY_END], item[TL_ITEM_OFFSET].i);
  if (tl_chrome_item_is_async (item))
    add_instant (self, thread, time, item);
  else if (thread->spans->len == 0)
    tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_EXIT, time, thread, item[TL_ITEM_NAME].bytes,
                    item);
}

static void
add_end (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  gint64 pair = g_array_index (self->partners, gint64, self->n_paired++);
  const TlChromePlace *place = g_hash_table_lookup (self->awaited, &pair);

  if (pair == TL_PAIR_NONE)
    add_stray_end (self, thread, time, item);
  else if (place != NULL)
    end_span (self, place->track, place->depth, time, item);
  else if (tl_chrome_item_has_arguments (item))
    /* An event of the same instant has ended its span already. A mark keeps what it says. */
    add_instant (self, thread, time, item);
}

static void
add_item (TlTime time, const TlValue *item, gpointer data)
{
  Nester *self = data;
  TlChromeTrack *thread =
      tl_chrome_tracks_get_thread (self->tracks, item[TL_ITEM_PID].i, item[TL_ITEM_TID].i);

  time = MAX (time, self->first_time);
  end_spans_before (self, time);

  if (item[TL_ITEM_PHASE].i == 'X' || tl_chrome_item_begins_span (item))
    add_begin (self, thread, time, item);
  else if (tl_chrome_item_ends_span (item))
    add_end (self, thread, time, item);
  else
    add_instant (self, thread, time, item);
}

gboolean
tl_chrome_nest (TlChromeItems *items, TlTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) partners = tl_chrome_pairs_find (items, cancellable, error);

  if (partners == NULL)
    return FALSE;

  g_autoptr (GSequence) deadlines = g_sequence_new (g_free);
  g_autoptr (GHashTable) awaited =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  g_autoptr (GString) key = g_string_new (NULL);
  Nester self = {
    .emitter = tl_chrome_emitter_new (trace, items),
    .tracks = tl_chrome_tracks_new (),
    .partners = partners,
    .omissions = items->omissions,
    .deadlines = deadlines,
    .awaited = awaited,
    .key = key,
    .first_time = items->first_time == TL_TIME_MAX ? 0 : items->first_time,
  };
  gboolean is_drained = tl_spool_sorter_drain (items->sorter, add_item, &self, cancellable, error);

  end_spans_before (&self, TL_TIME_MAX);
  tl_chrome_tracks_free (self.tracks);
  tl_chrome_emitter_free (self.emitter);
  return is_drained;
}
