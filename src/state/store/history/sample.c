/* Cuts a row into the columns of a picture. Positions here are in columns, from the range's start.
 */
#include "state/store/history/walk.h"

#include <math.h>

/* A summary this narrow is spread evenly over its columns instead of being opened. */
#define MAX_SUMMARY_COLUMNS 2

typedef struct
{
  TlRange range;
  guint n_columns;
  double scale; /* Columns to a nanosecond. */
  gboolean is_counter;
  guint quiet_states;
  GArray *slices;

  /* The column that is being filled. */
  guint column;
  TlTime column_end; /* What ends before this time cannot reach the next column. */
  TlSummary content;
} Sampler;

static double
to_position (const Sampler *sampler, TlTime time)
{
  if (time >= sampler->range.end)
    return sampler->n_columns;

  return time <= sampler->range.begin ? 0 : (double) (time - sampler->range.begin) * sampler->scale;
}

static TlSlice *
append_slice (Sampler *sampler, guint column, guint n_columns)
{
  /* The array was made long enough for a slice in every column. */
  TlSlice *slice = &g_array_index (sampler->slices, TlSlice, sampler->slices->len++);

  *slice = (TlSlice){ .column = column, .n_columns = n_columns };
  return slice;
}

static void
finish_column (Sampler *sampler)
{
  const TlSummary *content = &sampler->content;

  if (content->count > 0)
    {
      TlSlice *slice = append_slice (sampler, sampler->column, 1);
      TlTime total = 0;

      for (guint state = 0; state < TL_N_STATES; state++)
        total += content->time[state];

      /* The row may begin or end within the column. */
      float to_share = MIN (1.0 / total, sampler->scale);

      for (guint state = 0; state < TL_N_STATES; state++)
        slice->share[state] = content->time[state] * to_share;

      slice->count = MIN (content->count, G_MAXUINT);
      slice->interval.payload = content->longest_payload;
      slice->minimum = content->minimum;
      slice->maximum = content->maximum;
      if (sampler->is_counter)
        slice->mean = CLAMP (content->area / (total - content->time[TL_STATE_NONE]),
                             content->minimum, content->maximum);
    }

  sampler->content = (TlSummary){ 0 };
}

static void
enter_column (Sampler *sampler, guint column)
{
  if (column == sampler->column)
    return;

  finish_column (sampler);
  sampler->column = column;
  sampler->column_end =
      MIN (sampler->range.begin + (TlTime) ((column + 1) / sampler->scale), sampler->range.end);
}

static void
add_exact_slice (Sampler *sampler, const TlInterval *interval, guint column, guint n_columns)
{
  finish_column (sampler);
  if (interval->payload.state == TL_STATE_NONE)
    return;

  TlSlice *slice = append_slice (sampler, column, n_columns);

  slice->count = 1;
  slice->is_exact = TRUE;
  slice->interval = *interval;
  slice->share[interval->payload.state] = 1;
  if (sampler->is_counter)
    slice->minimum = slice->maximum = slice->mean = interval->payload.number;
}

/* Rounds up, so that nothing vanishes. */
static TlTime
to_duration (double nanoseconds)
{
  return (TlTime) nanoseconds + 1;
}

static inline void
add_to_column (Sampler *sampler, TlTime duration, const TlPayload *payload)
{
  gboolean is_quiet = sampler->quiet_states >> payload->state & 1;

  tl_summary_add_alike (&sampler->content, payload, 1, duration, is_quiet ? 0 : duration,
                        sampler->is_counter);
}

static void
add_interval (Sampler *sampler, const TlInterval *interval)
{
  double from = to_position (sampler, interval->range.begin);
  double to = to_position (sampler, interval->range.end);

  /* Where a nanosecond is wider than a column, each column has one interval. */
  if (sampler->scale >= 1)
    {
      from = round (from);
      to = round (to);
    }

  while (from < to)
    {
      guint column = from;
      double next = MIN (to, column + 1);

      if (from == column && to >= column + 1)
        {
          next = (guint) to;
          add_exact_slice (sampler, interval, column, (guint) to - column);
        }
      else
        {
          enter_column (sampler, column);
          add_to_column (sampler, to_duration ((next - from) / sampler->scale), &interval->payload);
        }
      from = next;
    }
}

static gboolean
add_intervals (gpointer data, const TlLeaf *leaf, guint first, guint last)
{
  Sampler *sampler = data;

  for (guint i = first; i < last; i++)
    if (leaf->times[i + 1] < sampler->column_end)
      add_to_column (sampler, leaf->times[i + 1] - leaf->times[i], &leaf->payloads[leaf->kinds[i]]);
    else
      {
        TlInterval interval = tl_leaf_get_interval (leaf, i);

        add_interval (sampler, &interval);
      }

  return TRUE;
}

static void
add_part_of_summary (Sampler *sampler, TlSummary summary, double fraction)
{
  for (guint state = 0; state < TL_N_STATES; state++)
    if (summary.time[state] > 0)
      summary.time[state] = to_duration (summary.time[state] * fraction);

  if (summary.count > 0)
    summary.count = MAX (1, (guint64) (summary.count * fraction + 0.5));
  summary.area *= fraction;
  tl_summary_merge (&sampler->content, &summary);
}

static gboolean
add_if_narrow (gpointer data, const TlEntry *entry, TlRange range)
{
  Sampler *sampler = data;
  double width = entry->duration * sampler->scale;
  TlSummary summary;

  if (width > MAX_SUMMARY_COLUMNS || range.begin < sampler->range.begin ||
      range.end > sampler->range.end)
    return FALSE;

  tl_entry_get_summary (entry, sampler->is_counter, &summary);
  if (sampler->quiet_states >> summary.longest_payload.state & 1)
    summary.longest = 0;
  if (range.end < sampler->column_end)
    {
      tl_summary_merge (&sampler->content, &summary);
      return TRUE;
    }

  for (double from = to_position (sampler, range.begin), to = to_position (sampler, range.end);
       from < to;)
    {
      guint column = from;
      double next = MIN (to, column + 1);

      enter_column (sampler, column);
      add_part_of_summary (sampler, summary, (next - from) / width);
      from = next;
    }

  return TRUE;
}

void
tl_history_sample (TlHistory *self, TlRowId row, TlRange range, guint n_columns, GArray *slices)
{
  tl_history_sample_activity (self, row, range, n_columns, 0, slices);
}

void
tl_history_sample_activity (TlHistory *self, TlRowId row, TlRange range, guint n_columns,
                            guint quiet_states, GArray *slices)
{
  static const TlWalker walker = { add_if_narrow, add_intervals };
  TlRowCopy copy;

  g_array_set_size (slices, n_columns);
  slices->len = 0;
  if (n_columns == 0 || tl_range_is_empty (range))
    return;

  tl_history_copy_row (self, row, &copy);

  Sampler sampler = {
    .range = range,
    .n_columns = n_columns,
    .scale = (double) n_columns / tl_range_length (range),
    .is_counter = copy.is_counter,
    .quiet_states = quiet_states,
    .slices = slices,
    .column = G_MAXUINT,
    .column_end = TL_TIME_MIN,
  };

  tl_row_walk (&copy, range, &walker, &sampler);
  finish_column (&sampler);
}
