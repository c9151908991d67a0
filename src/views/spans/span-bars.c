#include "views/spans/span-bars.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/colours.h"
#include "views/kernel/links.h"

#include <glib/gi18n.h>

/* The one state of a row. Its detail is the span's name, and its link the thread that began it. */
#define OPEN 1

typedef struct
{
  TlChart chart;
  TlCatalog *catalog;
  TlHistory **shared_history; /* A g_atomic_rc_box, since all the rows are in one history. */
  TlTime busy_until;
} Lane;

static void
label_span (const TlRow *row, const TlPayload *payload, GString *text)
{
  const Lane *lane = row->data;

  g_string_append (text, tl_string_table_get (lane->catalog->strings, payload->detail));
}

static void
describe_span (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const Lane *lane = row->data;

  tl_details_add (details, _ ("Name"), "%s",
                  tl_string_table_get (lane->catalog->strings, interval->payload.detail));
  if (interval->payload.link != row->thread)
    tl_details_add_thread (details, _ ("From"), lane->catalog, interval->payload.link,
                           interval->range);

  /* A device has no thread of its own, so the question is what its requester did meanwhile. */
  if (row->thread == TL_THREAD_NONE)
    details->subject = (TlSubject){ TL_ASPECT_SYSCALL | TL_ASPECT_THREAD_RANGE,
                                    interval->payload.link, interval->range };
}

static const TlRowStyle style = {
  .states[OPEN] = { N_ ("Open"), TL_COLOURS_COUNTER, 1 },
  .losses = TL_LOSSES_ALL,
  .label = label_span,
  .describe = describe_span,
};

static void
clear_history (gpointer history)
{
  tl_history_free (*(TlHistory **) history);
}

static void
clear_lane (TlChart *chart)
{
  g_atomic_rc_box_release_full (((Lane *) chart)->shared_history, clear_history);
  tl_catalog_unref (((Lane *) chart)->catalog);
}

typedef struct
{
  TlModel *model;
  const TlSpanSource *source;
  TlHistory **history;
  GPtrArray *charts;
  GHashTable *lanes; /* By their charts' keys: a track, and the lane's number in it. */
  TlTime end;
} Builder;

static Lane *
add_lane (Builder *self, guint64 key, const TlSpanTrack *track)
{
  TlCatalog *catalog = tl_model_ref_catalog (self->model);
  g_autofree char *name = tl_span_track_dup_name (track, self->source, catalog);
  Lane *lane = tl_chart_new (sizeof *lane, &style, key, name);

  lane->chart.clear = clear_lane;
  lane->chart.history = *self->history;
  lane->chart.row = tl_history_add_row (*self->history, TL_ROW_STATES);
  lane->chart.thread = track->thread;
  lane->chart.hides_if_idle = TRUE;
  lane->catalog = catalog;
  lane->shared_history = g_atomic_rc_box_acquire (self->history);
  g_ptr_array_add (self->charts, lane);
  g_hash_table_insert (self->lanes, &lane->chart.key, lane);
  return lane;
}

/* Spans come in the order that they end, so each can go after the last one of some lane. */
static void
add_span (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Builder *self = data;
  guint64 key = (guint64) (span->track + 1) << 32;
  Lane *lane;

  if (span->range.begin == TL_TIME_NONE)
    return;

  while ((lane = g_hash_table_lookup (self->lanes, &key)) && lane->busy_until > span->range.begin)
    key++;
  if (lane == NULL)
    lane = add_lane (self, key, track);

  tl_history_set (*self->history, lane->chart.row, span->range.begin,
                  (TlPayload){ .detail = span->name, .link = span->thread, .state = OPEN });
  tl_history_set (*self->history, lane->chart.row, span->range.end,
                  (TlPayload){ .state = TL_STATE_NONE });
  lane->busy_until = span->range.end;
  self->end = MAX (self->end, span->range.end);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  guint64 first = (*(TlChart *const *) a)->key, second = (*(TlChart *const *) b)->key;

  return (first > second) - (first < second);
}

GPtrArray *
tl_span_bars_new (TlModel *model, const TlSpanSource *source, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (GPtrArray) charts = tl_charts_new ();
  g_autoptr (GHashTable) lanes = g_hash_table_new (g_int64_hash, g_int64_equal);
  Builder self = { model, source, g_atomic_rc_box_new (TlHistory *), charts, lanes, TL_TIME_MIN };

  *self.history = tl_history_new (NULL);

  gboolean is_done = tl_spans_foreach (model, source, TL_SPANS_ENDING, TL_RANGE_ALL, add_span,
                                       &self, cancellable, error);

  if (charts->len > 0)
    tl_history_publish (*self.history, self.end);
  tl_history_sync (*self.history);
  g_atomic_rc_box_release_full (self.history, clear_history);
  g_ptr_array_sort (charts, compare_keys);
  return is_done ? g_steal_pointer (&charts) : NULL;
}
