#include "views/spans/span-bars.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/colours.h"

#include <glib/gi18n.h>

/* The one state of a row. Its detail is the span's name, and its link the thread that began it. */
#define OPEN 1

typedef struct
{
  TlChart chart;
  TlCatalog *catalog;
  gboolean owns_history;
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
  g_autofree char *thread = tl_catalog_dup_thread_name (lane->catalog, interval->payload.link);

  tl_details_add (details, _ ("Name"), "%s",
                  tl_string_table_get (lane->catalog->strings, interval->payload.detail));
  if (*thread != '\0' && interval->payload.link != row->thread)
    tl_details_add (details, _ ("From"), "%s", thread);
}

static const TlRowStyle style = {
  .states[OPEN] = { N_ ("Open"), TL_COLOURS_COUNTER, 1 },
  .losses = TL_LOSSES_ALL,
  .label = label_span,
  .describe = describe_span,
};

static void
clear_lane (TlChart *chart)
{
  Lane *self = (Lane *) chart;

  if (self->owns_history)
    tl_history_free (chart->history);
  tl_catalog_unref (self->catalog);
}

static void
keep_if_timed (const TlSpan *span, const TlSpanTrack *track, gpointer spans)
{
  if (span->range.begin != TL_TIME_NONE)
    g_array_append_vals (spans, span, 1);
}

static int
compare_spans (gconstpointer left, gconstpointer right)
{
  const TlSpan *a = left, *b = right;

  if (a->track != b->track)
    return a->track < b->track ? -1 : 1;
  return (a->range.begin > b->range.begin) - (a->range.begin < b->range.begin);
}

void
tl_span_bars_add (GPtrArray *charts, TlModel *model, const TlSpanSource *source, TlRange range,
                  GCancellable *cancellable)
{
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (TlSpan));

  if (!tl_spans_foreach (model, source, TL_SPANS_OVERLAPPING, range, keep_if_timed, spans,
                         cancellable, NULL) ||
      spans->len == 0)
    return;

  g_autoptr (GArray) tracks = tl_spans_list_tracks (model, source);
  g_autoptr (TlCatalog) catalog = tl_catalog_new (model);
  TlHistory *history = tl_history_new (NULL);
  guint first_lane = charts->len; /* Of the current track. */
  TlTime end = TL_TIME_MIN;

  g_array_sort (spans, compare_spans);
  for (guint i = 0; i < spans->len; i++)
    {
      const TlSpan *span = &g_array_index (spans, TlSpan, i);
      const TlSpanTrack *track = &g_array_index (tracks, TlSpanTrack, span->track);

      if (i > 0 && span[-1].track != span->track)
        first_lane = charts->len;

      guint index = first_lane;

      while (index < charts->len && ((Lane *) charts->pdata[index])->busy_until > span->range.begin)
        index++;

      if (index == charts->len)
        {
          g_autofree char *name = tl_span_track_dup_name (track, source, catalog);
          guint64 key = (guint64) (span->track + 1) << 32 | (index - first_lane);
          Lane *added = tl_chart_new (sizeof *added, &style, key, name);

          added->chart.clear = clear_lane;
          added->chart.history = history;
          added->chart.row = tl_history_add_row (history, TL_ROW_STATES);
          added->chart.thread = track->thread;
          added->catalog = tl_catalog_ref (catalog);
          added->owns_history = i == 0;
          g_ptr_array_add (charts, added);
        }

      Lane *lane = charts->pdata[index];

      tl_history_set (history, lane->chart.row, span->range.begin,
                      (TlPayload){ .detail = span->name, .link = span->thread, .state = OPEN });
      tl_history_set (history, lane->chart.row, span->range.end,
                      (TlPayload){ .state = TL_STATE_NONE });
      lane->busy_until = span->range.end;
      end = MAX (end, span->range.end);
    }

  tl_history_publish (history, end);
  tl_history_sync (history);
}
