#include "state/analyses/timelines/row-sum.h"

/* The changes are sorted in windows of time, with about this many in each. */
#define WINDOW_SIZE 200000

typedef struct
{
  TlTime time;
  guint8 from, to;
} Change;

typedef struct
{
  GArray *changes;
  TlRange window;
  guint8 *state; /* Of the row that is being read. */
} Reader;

static void
add_change (Reader *self, TlTime time, guint8 state)
{
  Change change = { time, *self->state, state };

  if (state != *self->state)
    g_array_append_val (self->changes, change);
  *self->state = state;
}

static gboolean
read_interval (const TlInterval *interval, gpointer data)
{
  Reader *self = data;

  add_change (self, MAX (interval->range.begin, self->window.begin), interval->payload.state);
  return TRUE;
}

static void
read_window (const TlRowSum *self, TlRange window, guint8 *states, GArray *changes)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      TlRowId row = g_array_index (self->rows, TlRowId, i);
      TlRange extent = tl_history_get_extent (self->history, row);
      TlRange range = tl_range_intersect (extent, window);
      Reader reader = { changes, window, &states[i] };

      if (!tl_range_is_empty (range))
        tl_history_foreach (self->history, row, range, 0, read_interval, &reader);
      if (tl_range_contains (window, extent.end))
        add_change (&reader, extent.end, TL_STATE_NONE);
    }
}

static int
compare_changes (gconstpointer first, gconstpointer second)
{
  const Change *a = first, *b = second;

  return (a->time > b->time) - (a->time < b->time);
}

static guint64
count_intervals (const TlRowSum *self, TlRange range)
{
  guint64 count = 0;

  for (guint i = 0; i < self->rows->len; i++)
    {
      TlSummary summary;

      tl_history_summarize (self->history, g_array_index (self->rows, TlRowId, i), range, &summary);
      count += summary.count;
    }
  return count;
}

TlRowId
tl_row_sum_write (const TlRowSum *self, TlRange range, TlHistory *out, GCancellable *cancellable)
{
  TlRowId sum = tl_history_add_row (out, self->kind);
  TlTime step =
      tl_range_length (range) / (TlTime) (count_intervals (self, range) / WINDOW_SIZE + 1);
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  g_autofree guint8 *states = g_malloc0 (self->rows->len);
  guint n_rows[TL_N_STATES] = { [TL_STATE_NONE] = self->rows->len };
  TlPayload shown = { .state = TL_STATE_NONE };

  for (TlRange window = { .end = range.begin };
       window.end < range.end && !g_cancellable_is_cancelled (cancellable);)
    {
      window = (TlRange){ window.end, MIN (tl_time_shift (window.end, MAX (step, 1)), range.end) };
      read_window (self, window, states, g_array_set_size (changes, 0));
      g_array_sort (changes, compare_changes);
      for (guint i = 0; i < changes->len; i++)
        {
          const Change *change = &g_array_index (changes, Change, i);

          n_rows[change->from]--;
          n_rows[change->to]++;
          if (i + 1 < changes->len && change[1].time == change->time)
            continue;

          TlPayload payload = self->combine (n_rows);

          if (payload.state != shown.state || payload.bits != shown.bits)
            tl_history_set (out, sum, change->time, payload);
          shown = payload;
        }
    }
  return sum;
}
