/* The table of the values that the Counters view plots. */
#include "state/analyses/events/counters.h"
#include "state/tables/arguments.h"
#include "state/tables/cursor.h"

typedef struct
{
  TlTime time;
  double value;
  const char *split, *host;
} Row;

static const TlTableColumn columns[] = {
  { "time_ns", N_ ("Time"), TL_COLUMN_TIME, N_ ("Of the event"), TL_MEMBER (Row, time) },
  { "value", N_ ("Value"), TL_COLUMN_NUMBER, N_ ("Of the field"), TL_MEMBER (Row, value) },
  { "split", N_ ("Split by"), TL_COLUMN_TEXT, N_ ("The CPU, or the other field's value"),
    TL_MEMBER (Row, split) },
  { "host", N_ ("Host"), TL_COLUMN_TEXT, N_ ("The machine, if there are several"),
    TL_MEMBER (Row, host) },
  { NULL },
};

typedef struct
{
  const TlSeries *series;
  TlRange range;
  GArray *rows;
} Listing;

static gboolean
add_value (const TlInterval *interval, gpointer data)
{
  const Listing *self = data;
  Row row = { interval->range.begin, interval->payload.number, self->series->label,
              self->series->host };

  if (tl_range_contains (self->range, row.time))
    g_array_append_val (self->rows, row);
  return TRUE;
}

static gboolean
read_counters (TlTableCursor *cursor, GError **error)
{
  const char *split = tl_table_cursor_get_text (cursor, "split");
  g_autoptr (GPtrArray) plots = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plot_free);
  TlPlot *plot = tl_plot_new (tl_table_cursor_get_text (cursor, "event"),
                              tl_table_cursor_get_text (cursor, "field"), split ? split : "");

  g_ptr_array_add (plots, plot);

  TlCounters *counters = tl_counters_new (cursor->model, plots, cursor->cancellable, error);

  if (counters == NULL)
    return FALSE;

  cursor->state = counters;
  cursor->free_state = (GDestroyNotify) tl_counters_free;
  tl_table_cursor_show_if (cursor, "split", split != NULL);
  if (counters->series->len == 0)
    tl_table_cursor_warn (cursor,
                          "no “%s” event has a number in “%s”, which is named as in a "
                          "filter: fields.X or context.X",
                          plot->event, plot->field);
  else if (split != NULL && counters->series->len == 1 &&
           *g_array_index (counters->series, TlSeries, 0).label == '\0')
    tl_table_cursor_warn (cursor, "“%s” has no value in these events, so they are not split",
                          split);
  if (counters->is_truncated)
    tl_table_cursor_warn (cursor, "only the first %d values of --split are listed", TL_MAX_SERIES);
  return TRUE;
}

/* A batch is one row of the view. */
static GArray *
list_values (TlTableCursor *cursor, GError **error)
{
  if (cursor->state == NULL && !read_counters (cursor, error))
    return NULL;

  const TlCounters *counters = cursor->state;
  Listing listing = { NULL, cursor->range, g_array_new (FALSE, FALSE, sizeof (Row)) };

  cursor->has_more = cursor->n_batches < counters->series->len;
  if (cursor->has_more)
    {
      listing.series = &g_array_index (counters->series, TlSeries, cursor->n_batches);
      tl_history_foreach (counters->history, listing.series->row, cursor->range, 0, add_value,
                          &listing);
    }
  return listing.rows;
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  return (tl_table_cursor_get_text (cursor, "event") &&
          tl_table_cursor_get_text (cursor, "field")) ||
         tl_usage_error (error, "counters needs --event NAME and --field FIELD");
}

static const TlTableParameter parameters[] = {
  { "event", TL_PARAMETER_TEXT, "The events of this name", "NAME" },
  { "field", TL_PARAMETER_TEXT, "Their numeric field, such as fields.prev_prio", "FIELD" },
  { "split", TL_PARAMETER_TEXT, "A series for each cpu, or for each value of this field", "FIELD" },
  { NULL },
};

const TlTableDef tl_counters_table = {
  .name = "counters",
  .summary = "Print how a numeric field of an event changed",
  .details = "Each series is printed in turn. Of its events at one time, the last counts.",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_values,
};
