#include "views/timeline/rows/row.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to here, a double holds every integer. */
#define MAX_EXACT_NUMBER 0x1p53

gboolean
tl_row_find (const TlRow *row, TlTime time, TlInterval *interval)
{
  return row->style != NULL && row->id != TL_ROW_NONE &&
         tl_history_find (row->history, row->id, time, interval) &&
         row->style->states[interval->payload.state].name != NULL;
}

TlTime
tl_row_find_change (const TlRow *row, TlTime time, int direction)
{
  if (row->id == TL_ROW_NONE)
    return TL_TIME_NONE;

  TlRange extent = tl_history_get_extent (row->history, row->id);
  TlInterval interval;

  if (tl_range_is_empty (extent) || (direction > 0 ? time >= extent.end : time <= extent.begin))
    return TL_TIME_NONE;
  if (!tl_history_find (row->history, row->id, direction > 0 ? time : time - 1, &interval))
    return direction > 0 ? extent.begin : extent.end;
  return direction > 0 ? MIN (interval.range.end, extent.end) : interval.range.begin;
}

void
tl_row_get_label (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_truncate (text, 0);
  if (row->style->label != NULL)
    row->style->label (row, payload, text);
  else if (row->style->kind == TL_ROW_COUNTER)
    {
      double number = payload->number;
      gboolean is_whole = number == floor (number) && fabs (number) <= MAX_EXACT_NUMBER;

      g_string_append_printf (text, is_whole ? "%.0f" : "%.6g", number);
    }
}

static void
add_value (const TlRow *row, TlDetails *details, const char *key, double number)
{
  g_autoptr (GString) text = g_string_new (NULL);

  tl_row_get_label (row, &(TlPayload){ .number = number, .state = TL_STATE_COUNTING }, text);
  tl_details_add (details, key, "%s", text->str);
}

static void
add_times (const TlRow *row, const TlInterval *interval, TlAxis *axis, TlDetails *details)
{
  TlRange range = interval->range;
  TlOpenEdges open = row->style->find_open_edges ? row->style->find_open_edges (row, interval) : 0;
  g_autofree char *duration = tl_duration_format_exact (tl_range_length (range));

  details->range = range;
  tl_details_add (details, _ ("Duration"), open != 0 ? _ ("at least %s") : "%s", duration);
  details->n_tooltip_rows = MIN (details->n_tooltip_rows, details->rows->len);
  tl_details_add_time (details, open & TL_OPEN_START ? _ ("First seen") : _ ("Start"), range.begin);
  tl_details_add_time (details, open & TL_OPEN_END ? _ ("Last seen") : _ ("Stop"), range.end);
  if (tl_time_has_date (range.begin))
    tl_details_take (details, _ ("Date"),
                     tl_time_format_date (range.begin, tl_axis_get_time_style (axis)));
}

static void
add_known_times (TlDetails *details, TlRange range)
{
  g_autofree char *duration = tl_duration_format (tl_range_length (range));

  tl_details_add_time (details, _ ("Start"), range.begin);
  tl_details_add (details, _ ("Duration"), _ ("unknown: a gap begins after %s"), duration);
}

/* Any bar of a thread, such as a call or a span, has a critical path. */
static void
ask_for_path (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  if (details->subject.aspects == 0 && row->style->kind == TL_ROW_STATES &&
      row->thread != TL_THREAD_NONE)
    details->subject =
        (TlSubject){ TL_ASPECT_PATH | TL_ASPECT_SYSCALL, row->thread, interval->range };
}

TlDetails *
tl_row_describe (const TlRow *row, const TlInterval *interval, TlAxis *axis)
{
  TlDetails *details = tl_details_new (row->name);
  const char *state = _ (row->style->states[interval->payload.state].name);

  if (row->style->describe != NULL)
    row->style->describe (row, interval, details);
  else if (row->style->kind == TL_ROW_COUNTER)
    add_value (row, details, state, interval->payload.number);
  else
    tl_details_add (details, _ ("State"), "%s", state);
  if (row->style->lacks_end != NULL && row->style->lacks_end (row, interval))
    add_known_times (details, interval->range);
  else if (row->style->has_instants && tl_range_length (interval->range) == 1)
    tl_details_add_time (details, _ ("Time"), interval->range.begin);
  else if (!tl_axis_has_durations (axis))
    {
      add_times (row, interval, axis, details);
      ask_for_path (row, interval, details);
    }
  return details;
}

static void
add_shares (const TlRow *row, TlDetails *details, const TlSummary *summary, TlRange range)
{
  for (guint state = 0; state < TL_N_STATES; state++)
    if (summary->time[state] > 0 && row->style->states[state].name != NULL)
      {
        g_autofree char *duration = tl_duration_format (summary->time[state]);

        tl_details_add (details, _ (row->style->states[state].name), "%s (%.3g%%)", duration,
                        100.0 * summary->time[state] / tl_range_length (range));
      }
}

TlDetails *
tl_row_describe_crowd (const TlRow *row, const TlSummary *summary, TlRange range)
{
  TlDetails *details = tl_details_new (row->name);
  g_autofree char *duration = tl_duration_format (tl_range_length (range));
  g_autoptr (GString) longest = g_string_new (NULL);

  tl_details_add (details, _ ("Intervals"), _ ("%lu in this pixel of %s"), (gulong) summary->count,
                  duration);
  if (row->style->kind == TL_ROW_COUNTER)
    {
      add_value (row, details, _ ("Lowest"), summary->minimum);
      add_value (row, details, _ ("Mean"),
                 summary->area / MAX (1, summary->time[TL_STATE_COUNTING]));
      add_value (row, details, _ ("Highest"), summary->maximum);
    }
  else
    {
      add_shares (row, details, summary, range);
      tl_row_get_label (row, &summary->longest_payload, longest);
    }
  if (longest->len > 0)
    tl_details_add (details, _ ("Longest"), "%s", longest->str);
  return details;
}

gboolean
tl_row_suffers_gap (const TlRow *row, const TlGap *gap)
{
  switch (row->style ? row->style->losses : TL_LOSSES_NONE)
    {
    case TL_LOSSES_ALL:
      return TRUE;
    case TL_LOSSES_PICKED:
      return row->style->suffers_gap (row, gap);
    case TL_LOSSES_OF_ROW_CPU:
      return gap->hides_kernel_state &&
             (row->cpu == gap->cpu || row->cpu == TL_CPU_ID_NONE || gap->cpu_number == TL_CPU_NONE);
    case TL_LOSSES_WHERE_UNKNOWN:
      return gap->hides_kernel_state;
    default:
      return FALSE;
    }
}
