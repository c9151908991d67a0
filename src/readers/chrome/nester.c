#include "readers/chrome/nester.h"

#include "core/function-events.h"
#include "core/traceset.h"
#include "readers/chrome/emitter.h"

/* Nanoseconds by which rounding can make two spans seem to overlap. */
#define ROUNDING 2

/* How many spans an end event looks through for its own. */
#define MAX_SEARCH_DEPTH 1024

#define OVERLAP_TRACK_NAME "overlapping"
#define ASYNC_TRACK_NAME "asynchronous"

/* When a complete event ends. */
typedef struct
{
  TlTime time;
  guint64 serial;
  TlChromeTrack *track;
  guint depth;
} Deadline;

/* Items that do not fit. */
typedef struct
{
  guint64 count;
  gint64 offset; /* Of the earliest. */
} Misfits;

typedef struct
{
  TlChromeEmitter *emitter;
  TlChromeTracks *tracks;
  GSequence *deadlines;
  GString *key;
  TlTime first_time;
  guint64 n_spans;
  Misfits cut;
  Misfits unmatched;
} Nester;

static void
add_misfit (Misfits *misfits, gint64 offset)
{
  if (misfits->count++ == 0)
    misfits->offset = offset;
}

static int
compare_deadlines (gconstpointer first, gconstpointer second, gpointer unused)
{
  const Deadline *a = first, *b = second;

  if (a->time != b->time)
    return a->time < b->time ? -1 : 1;
  return a->serial > b->serial ? -1 : 1;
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

static void
begin_span (Nester *self, TlChromeTrack *track, TlTime time, TlTime end, const TlValue *item)
{
  const TlValue *name = &item[TL_ITEM_NAME];
  TlChromeSpan span = {
    .end = end,
    .limit = MIN (end, get_limit (track)),
    .offset = item[TL_ITEM_OFFSET].i,
    .name = track->names->len,
    .awaits_end_event = item[TL_ITEM_PHASE].i != 'X',
  };

  if (end != TL_TIME_MAX)
    {
      Deadline deadline = { end, self->n_spans++, track, track->spans->len };

      span.deadline = g_sequence_insert_sorted (
          self->deadlines, g_memdup2 (&deadline, sizeof deadline), compare_deadlines, NULL);
    }

  g_string_append_len (track->names, name->bytes, name->length + 1);
  g_array_append_val (track->spans, span);
  tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_ENTRY, time, track, name->bytes, item);
}

/* Ends the span at @depth and those within it. @item is its end event, if it has one. */
static void
end_span (Nester *self, TlChromeTrack *track, guint depth, TlTime time, const TlValue *item)
{
  gsize names_length = tl_chrome_track_get_span (track, depth)->name;
  guint n_awaited = 0;

  for (guint i = track->spans->len; i-- > depth;)
    {
      TlChromeSpan *span = tl_chrome_track_get_span (track, i);

      g_clear_pointer (&span->deadline, g_sequence_remove);
      n_awaited += span->awaits_end_event && item == NULL;
      if (span->is_cut)
        continue;

      if (i > depth && span->end > time)
        add_misfit (&self->cut, span->offset);
      tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_EXIT, time, track,
                      track->names->str + span->name, i == depth ? item : NULL);
    }

  g_array_set_size (track->spans, depth);
  g_string_truncate (track->names, names_length);

  /* The end events of the spans that were cut are still to come, and must not end others. */
  TlChromeSpan placeholder = { .end = TL_TIME_MAX,
                               .limit = get_limit (track),
                               .name = names_length,
                               .awaits_end_event = TRUE,
                               .is_cut = TRUE };

  for (guint i = 0; i < MIN (n_awaited, MAX_SEARCH_DEPTH); i++)
    g_array_append_val (track->spans, placeholder);
  tl_chrome_tracks_release (self->tracks, track);
}

static void
end_spans_before (Nester *self, TlTime time)
{
  while (!g_sequence_is_empty (self->deadlines))
    {
      const Deadline *first = g_sequence_get (g_sequence_get_begin_iter (self->deadlines));

      if (first->time >= time)
        break;
      end_span (self, first->track, first->depth, first->time, NULL);
    }
}

/* What ends as another span begins is no parent of it. */
static void
end_siblings (Nester *self, TlChromeTrack *thread, TlTime time, TlTime new_end)
{
  for (TlChromeSpan *span; (span = get_innermost (thread)) != NULL;)
    {
      if (span->end > time && (span->end > time + ROUNDING || span->end >= new_end))
        break;
      end_span (self, thread, thread->spans->len - 1, time, NULL);
    }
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

static void
add_complete (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  TlTime end = item[TL_ITEM_END].i;

  end_siblings (self, thread, time, end);

  TlTime limit = get_limit (thread);

  if (end == TL_TIME_MAX || end - ROUNDING <= limit)
    begin_span (self, thread, time, MIN (end, limit), item);
  else
    begin_span (self, acquire_track (self, thread, time, OVERLAP_TRACK_NAME, NULL), time, end,
                item);
}

/* Returns: FALSE if no span of @track waits for this end event. */
static gboolean
match_end (Nester *self, TlChromeTrack *track, TlTime time, const TlValue *item)
{
  const char *name = item[TL_ITEM_NAME].bytes;
  guint n_spans = track->spans->len;

  for (guint depth = n_spans; depth-- > n_spans - MIN (n_spans, MAX_SEARCH_DEPTH);)
    {
      const TlChromeSpan *span = tl_chrome_track_get_span (track, depth);

      if (span->awaits_end_event &&
          (*name == '\0' || span->is_cut || g_str_equal (name, track->names->str + span->name)))
        {
          end_span (self, track, depth, time, item);
          return TRUE;
        }
    }
  return FALSE;
}

static void
add_end (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  if (match_end (self, thread, time, item))
    return;

  add_misfit (&self->unmatched, item[TL_ITEM_OFFSET].i);
  if (thread->spans->len == 0)
    tl_chrome_emit (self->emitter, TL_EVENT_FUNCTION_EXIT, time, thread, item[TL_ITEM_NAME].bytes,
                    item);
}

/* Spans of one category and id share a track. The older, upper-case phases do not nest, so their
 * names count too. */
static void
add_async (Nester *self, TlChromeTrack *thread, TlTime time, const TlValue *item)
{
  char phase = item[TL_ITEM_PHASE].i;
  const char *category = item[TL_ITEM_CATEGORY].bytes;

  g_string_printf (self->key, "%" G_GINT64_FORMAT "\n%s\n%s\n%s",
                   item[TL_ITEM_IS_GLOBAL].i ? -1 : thread->pid, category, item[TL_ITEM_ID].bytes,
                   strchr ("bne", phase) ? "" : item[TL_ITEM_NAME].bytes);

  TlChromeTrack *track = tl_chrome_tracks_find (self->tracks, self->key->str);

  if (phase == 'b' || phase == 'S')
    {
      if (track == NULL)
        track = acquire_track (self, thread, time, *category ? category : ASYNC_TRACK_NAME,
                               self->key->str);
      begin_span (self, track, time, TL_TIME_MAX, item);
    }
  else if (track == NULL || !strchr ("eF", phase) || !match_end (self, track, time, item))
    tl_chrome_emit_instant (self->emitter, time, track ? track : thread, item);
}

static void
add_item (TlTime time, const TlValue *item, gpointer data)
{
  Nester *self = data;
  char phase = item[TL_ITEM_PHASE].i;
  TlChromeTrack *thread =
      tl_chrome_tracks_get_thread (self->tracks, item[TL_ITEM_PID].i, item[TL_ITEM_TID].i);

  time = MAX (time, self->first_time);
  end_spans_before (self, time);

  if (phase == 'X')
    add_complete (self, thread, time, item);
  else if (phase == 'B')
    {
      end_siblings (self, thread, time, TL_TIME_MAX);
      begin_span (self, thread, time, TL_TIME_MAX, item);
    }
  else if (phase == 'E')
    add_end (self, thread, time, item);
  else if (strchr ("bneSTpF", phase) != NULL)
    add_async (self, thread, time, item);
  else
    tl_chrome_emit_instant (self->emitter, time, thread, item);
}

static void
warn_of (TlTrace *trace, const char *what, Misfits misfits)
{
  if (misfits.count > 0)
    tl_trace_warn (trace, tl_trace_get_path (trace), misfits.offset,
                   "%s, from here on: %" G_GUINT64_FORMAT, what, misfits.count);
}

gboolean
tl_chrome_nest (TlChromeItems *items, TlTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSequence) deadlines = g_sequence_new (g_free);
  g_autoptr (GString) key = g_string_new (NULL);
  Nester self = {
    .emitter = tl_chrome_emitter_new (trace),
    .tracks = tl_chrome_tracks_new (),
    .deadlines = deadlines,
    .key = key,
    .first_time = items->first_time == TL_TIME_MAX ? 0 : items->first_time,
  };
  gboolean is_drained = tl_spool_sorter_drain (items->sorter, add_item, &self, cancellable, error);

  end_spans_before (&self, TL_TIME_MAX);
  warn_of (trace, "ends of spans that never began were ignored", self.unmatched);
  warn_of (trace, "spans that outlast the one around them were ended with it", self.cut);

  tl_chrome_tracks_free (self.tracks);
  tl_chrome_emitter_free (self.emitter);
  return is_drained;
}
