#include "state/tables/span-tables.h"

#include "state/analyses/latency/span-totals.h"
#include "state/tables/cursor.h"
#include "state/tables/latency-table.h"

typedef struct
{
  TlTableDef def;
  const TlSpanSource *source;
} Table;

static char *
format_no_bytes (gconstpointer row)
{
  return ((const TlSpanTotals *) row)->bytes == 0 ? g_strdup ("") : NULL;
}

#define TOTAL(member) TL_MEMBER (TlSpanTotals, member)

static const TlTableColumn total_columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT, N_ ("What they have in common"), TOTAL (name) },
  { "count", N_ ("Count"), TL_COLUMN_INTEGER, N_ ("How many ended"), TOTAL (count),
    .bars = TL_BARS_OF_SUM },
  { "bytes", N_ ("Data"), TL_COLUMN_BYTES, N_ ("The bytes that they moved"), TOTAL (bytes),
    .bars = TL_BARS_OF_SUM, .format = format_no_bytes },
  { "bytes_per_second", N_ ("Throughput"), TL_COLUMN_RATE, N_ ("Those bytes, over the whole range"),
    TOTAL (bytes_per_second), .format = format_no_bytes },
  { "timed", NULL, TL_COLUMN_INTEGER, "How many have a known start, and so a duration",
    TOTAL (timed.count) },
  TL_DURATION_COLUMNS (TlSpanTotals, timed),
  { "total_ns", NULL, TL_COLUMN_DURATION, "The sum of the durations", TOTAL (timed.total) },
  { "errors", N_ ("Errors"), TL_COLUMN_INTEGER, N_ ("How many failed"), TOTAL (errors) },
  { "host", NULL, TL_COLUMN_HOST, "The machine, if they are all on one", TOTAL (host) },
  { NULL },
};

typedef struct
{
  TlSpan span;
  TlTime duration;
  guint32 host;
} Row;

static const TlTableColumn span_columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT, N_ ("What it is"), TL_MEMBER (Row, span.name) },
  { "key", NULL, TL_COLUMN_INTEGER, "Its sector, address or number", TL_MEMBER (Row, span.key) },
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("Its start, if the trace shows that"),
    TL_MEMBER (Row, span.range.begin) },
  { "end_ns", N_ ("End"), TL_COLUMN_TIME, N_ ("Its end"), TL_MEMBER (Row, span.range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From its start to its end"),
    TL_MEMBER (Row, duration) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread that began it"),
    TL_MEMBER (Row, span.thread) },
  { "thread", N_ ("Thread"), TL_COLUMN_THREAD_NAME, N_ ("That thread's name"),
    TL_MEMBER (Row, span.thread) },
  { "end_tid", N_ ("End TID"), TL_COLUMN_THREAD, N_ ("The thread that ended it"),
    TL_MEMBER (Row, span.end_thread) },
  { "cpu", N_ ("CPU"), TL_COLUMN_CPU, N_ ("Where it ended"), TL_MEMBER (Row, span.cpu) },
  { "bytes", N_ ("Data"), TL_COLUMN_BYTES, N_ ("The bytes that it moved"),
    TL_MEMBER (Row, span.bytes) },
  { "error", N_ ("Error"), TL_COLUMN_INTEGER, N_ ("A negative error number, or 0"),
    TL_MEMBER (Row, span.error) },
  { "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The machine"), TL_MEMBER (Row, host) },
  { NULL },
};

/* Returns: the cursor's source. */
static const TlSpanSource *
check_source (TlTableCursor *cursor)
{
  const TlSpanSource *source = ((const Table *) cursor->def)->source;

  if (source->events == NULL && !tl_spans_exist (cursor->model, source))
    tl_table_cursor_warn (cursor,
                          "none found: “lttng enable-event --kernel %s” records their events",
                          source->enabled_by);
  return source;
}

static GArray *
list_totals (TlTableCursor *cursor, GError **error)
{
  return tl_span_totals_list (cursor->model, check_source (cursor), cursor->range,
                              cursor->cancellable, error);
}

static void
append_row (const TlSpan *span, const TlSpanTrack *track, gpointer rows)
{
  TlTime duration =
      span->range.begin != TL_TIME_NONE ? tl_range_length (span->range) : TL_TIME_NONE;

  g_array_append_vals (rows, &(Row){ *span, duration, track->host }, 1);
}

static GArray *
list_spans (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  if (!tl_spans_foreach (cursor->model, check_source (cursor), TL_SPANS_ENDING, cursor->range,
                         append_row, rows, cursor->cancellable, error))
    return NULL;
  return g_steal_pointer (&rows);
}

/* Those of one source. */
typedef struct
{
  gsize is_made;
  Table totals, spans;
  TlTableColumn total_columns[G_N_ELEMENTS (total_columns)];
  TlTableColumn span_columns[G_N_ELEMENTS (span_columns)];
  TlTableParameter parameters[2];
} Tables;

/* Fills @kept with the columns that mean something for @source. Returns: @kept. */
static const TlTableColumn *
choose_columns (const TlSpanSource *source, const TlTableColumn *all, TlTableColumn *kept)
{
  for (TlTableColumn *next = kept; all->key != NULL; all++)
    if ((source->moves_bytes || !g_str_has_prefix (all->key, "bytes")) &&
        (source->can_fail || !g_str_has_prefix (all->key, "error")))
      *next++ = *all;
  return kept;
}

const TlTableDef *
tl_span_table_get (const TlSpanSource *source)
{
  static Tables all[TL_N_SPAN_SOURCES];
  Tables *self = &all[tl_span_source_get_index (source)];

  if (g_once_init_enter (&self->is_made))
    {
      TlTableDef def = { source->command,
                         source->summary,
                         .events = source->events,
                         .columns = choose_columns (source, total_columns, self->total_columns),
                         .parameters = self->parameters,
                         .list = list_totals };

      self->totals = self->spans = (Table){ def, source };
      self->spans.def.columns = choose_columns (source, span_columns, self->span_columns);
      self->spans.def.list = list_spans;
      self->parameters[0] =
          (TlTableParameter){ "list", TL_PARAMETER_FLAG,
                              N_ ("List each one, in the order that they end"),
                              .variant = &self->spans.def, .title = N_ ("List Each") };
      g_once_init_leave (&self->is_made, TRUE);
    }
  return &self->totals.def;
}
