/* The table of the intervals in the timeline rows that plug-ins publish. */
#include "state/analyses/plugins/plugin-pass.h"
#include "state/analyses/plugins/plugins.h"
#include "state/tables/cursor.h"

#include <math.h>

typedef struct
{
  const char *plugin, *row;
  TlRange range;
  double value;
  const char *label;
} Row;

static const TlTableColumn columns[] = {
  { "plugin", N_ ("Plug-in"), TL_COLUMN_TEXT, N_ ("Its name"), TL_MEMBER (Row, plugin) },
  { "row", N_ ("Row"), TL_COLUMN_TEXT, N_ ("The timeline row's name"), TL_MEMBER (Row, row) },
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("When the value or state was set"),
    TL_MEMBER (Row, range.begin) },
  { "end_ns", N_ ("End"), TL_COLUMN_TIME, N_ ("When it changed"), TL_MEMBER (Row, range.end) },
  { "value", N_ ("Value"), TL_COLUMN_NUMBER, N_ ("Of a counter"), TL_MEMBER (Row, value) },
  { "label", N_ ("Label"), TL_COLUMN_TEXT, N_ ("Of a state"), TL_MEMBER (Row, label) },
  { NULL },
};

typedef struct
{
  const TracelightRow *published;
  TlRange range;
  GArray *rows;
} Listing;

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  const Listing *self = data;
  const TracelightRow *published = self->published;
  Row row = { tl_plugins_get (published->plugin)->name, published->name,
              tl_range_intersect (interval->range, self->range), NAN };

  if (interval->payload.state == TL_STATE_NONE)
    return TRUE;

  if (published->kind == TL_ROW_COUNTER)
    row.value = interval->payload.number;
  else
    row.label = tl_string_table_get (published->owner->labels, interval->payload.detail);
  g_array_append_val (self->rows, row);
  return TRUE;
}

/* It runs the plug-ins that are loaded. A batch is one timeline row. */
static GArray *
list_intervals (TlTableCursor *cursor, GError **error)
{
  if (cursor->state == NULL)
    {
      g_autoptr (TlOutput) output = tl_output_new_for_stderr ();
      TlScan scan = { .range = cursor->range,
                      .cancellable = cursor->cancellable,
                      .output = output };

      cursor->state = tl_plugins_run (cursor->model, &scan, error);
      cursor->free_state = (GDestroyNotify) tl_plugin_rows_free;
      if (cursor->state == NULL)
        return NULL;
      tl_output_flush (output);
    }

  const TlPluginRows *all = cursor->state;
  Listing listing = { NULL, cursor->range, g_array_new (FALSE, FALSE, sizeof (Row)) };

  cursor->has_more = cursor->n_batches < all->rows->len;
  if (cursor->has_more)
    {
      listing.published = all->rows->pdata[cursor->n_batches];
      tl_history_foreach (all->history, listing.published->id, cursor->range, 0, add_interval,
                          &listing);
    }
  return listing.rows;
}

const TlTableDef tl_plugins_table = {
  .name = "plugins",
  .summary = "Run plug-ins over the events and function calls",
  .details = "Without --plugin, it runs all those in ~/.local/share/tracelight/plugins.\n"
             "With --rows, it prints this table, and what they print goes to standard error.",
  .columns = columns,
  .list = list_intervals,
};
