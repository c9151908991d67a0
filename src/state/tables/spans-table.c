/* The spans of a user's own events: one by one, or counted by kind. */
#include "state/analyses/spans/tally.h"
#include "state/tables/arguments.h"
#include "state/tables/span-arguments.h"

/* So many rows are listed at once, give or take those that end at one time. */
#define BATCH_ROWS 65536

typedef struct
{
  const char *kind;
  TlStringId name;
  char *key;
  gboolean has_text_key;
  TlRange range;
  TlTime duration;
  TlThreadId thread, end_thread;
  gint64 tid, end_tid;
  const char *thread_name;
  guint32 host;
} Row;

static gboolean
has_integer_key (gconstpointer row)
{
  return !((const Row *) row)->has_text_key;
}

#define ROW(member) TL_MEMBER (Row, member)

static const TlTableColumn columns[] = {
  { "kind", N_ ("Kind"), TL_COLUMN_TEXT, N_ ("Its definition, such as app:request"), ROW (kind) },
  { "name", N_ ("Name"), TL_COLUMN_TEXT, N_ ("Its label, or else its kind"), ROW (name),
    .sample = "a typical name", .is_printed_last = TRUE },
  { "key", N_ ("Key"), TL_COLUMN_TEXT, N_ ("The value that pairs its begin with its end"),
    ROW (key), .is_integer = has_integer_key },
  { "start_ns", N_ ("Start"), TL_COLUMN_TIME, N_ ("Its begin"), ROW (range.begin) },
  { "end_ns", N_ ("End"), TL_COLUMN_TIME, N_ ("Its end"), ROW (range.end) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("From its begin to its end"),
    ROW (duration) },
  { "tid", N_ ("TID"), TL_COLUMN_THREAD, N_ ("The thread that began it"), ROW (thread),
    .stand_in = G_STRUCT_OFFSET (Row, tid) },
  { "thread", N_ ("Thread"), TL_COLUMN_THREAD_NAME, N_ ("That thread's name"), ROW (thread),
    .stand_in = G_STRUCT_OFFSET (Row, thread_name) },
  { "end_tid", N_ ("End TID"), TL_COLUMN_THREAD, N_ ("The thread that ended it"), ROW (end_thread),
    .stand_in = G_STRUCT_OFFSET (Row, end_tid) },
  { "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The machine"), ROW (host) },
  { NULL },
};

typedef struct
{
  const TlSpanSource *source;
  gboolean lists_unmatched;
  guint next_segment;
  TlTime listed_until;
  TlStringTable *strings;
  GArray *rows; /* Of the current batch. */
} Listing;

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->key);
}

static void
append_row (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  const Listing *self = data;
  gboolean has_begin = span->range.begin != TL_TIME_NONE;
  gboolean has_end = span->range.end != TL_TIME_NONE;

  if (tl_span_is_whole (span) == self->lists_unmatched)
    return;

  Row row = {
    self->source->kinds[span->kind].name,
    span->label,
    tl_span_dup_key (span),
    span->key_type == TL_SPAN_KEY_TEXT,
    span->range,
    tl_span_is_whole (span) ? tl_range_length (span->range) : TL_TIME_NONE,
    span->thread,
    span->end_thread,
    has_begin ? track->number : TL_ID_NONE,
    has_end ? span->end_tid : TL_ID_NONE,
    has_begin && track->label != 0 ? tl_string_table_get (self->strings, track->label) : NULL,
    track->host,
  };

  g_array_append_val (self->rows, row);
}

static gboolean
start_listing (TlTableCursor *cursor, GError **error)
{
  Listing *self = g_new (Listing, 1);

  *self = (Listing){ tl_span_arguments_get_source (cursor, error),
                     tl_table_cursor_get_number (cursor, "unmatched"),
                     .listed_until = cursor->range.begin,
                     .strings = tl_model_get_strings (cursor->model) };
  cursor->state = self;
  cursor->free_state = g_free;
  return self->source != NULL && (self->lists_unmatched || tl_span_arguments_warn_of_unmatched (
                                                               cursor, self->source, error));
}

/* Each batch covers whole segments, so that memory does not grow with the trace. */
static GArray *
list_spans (TlTableCursor *cursor, GError **error)
{
  if (cursor->n_batches == 0 && !start_listing (cursor, error))
    return NULL;

  Listing *self = cursor->state;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  g_array_set_clear_func (rows, clear_row);
  self->rows = rows;
  do
    {
      TlRange part = { self->listed_until, cursor->range.end };

      if (!self->lists_unmatched && ++self->next_segment < tl_model_get_n_segments (cursor->model))
        part.end = CLAMP (tl_model_get_segment (cursor->model, self->next_segment).begin,
                          part.begin, part.end);
      if (!tl_range_is_empty (part) &&
          !tl_spans_foreach (cursor->model, self->source,
                             self->lists_unmatched ? TL_SPANS_WITH_UNENDED : TL_SPANS_ENDING, part,
                             append_row, self, cursor->cancellable, error))
        return NULL;
      self->listed_until = part.end;
      cursor->has_more = part.end < cursor->range.end;
    }
  while (cursor->has_more && rows->len < BATCH_ROWS);
  return g_steal_pointer (&rows);
}

/* By kind */

typedef struct
{
  TlSpanTally tally;
  TlSpanDefinition definition;
} KindRow;

#define KIND(member) TL_MEMBER (KindRow, member)

static const TlTableColumn kind_columns[] = {
  { "kind", N_ ("Kind"), TL_COLUMN_TEXT, N_ ("The definition's name"), KIND (tally.kind) },
  { "count", N_ ("Spans"), TL_COLUMN_INTEGER, N_ ("How many have a begin and an end"),
    KIND (tally.count) },
  { "total_ns", N_ ("Total"), TL_COLUMN_DURATION, N_ ("The sum of their durations"),
    KIND (tally.total) },
  { "unmatched_begins", N_ ("No End"), TL_COLUMN_INTEGER, N_ ("How many begins have no end"),
    KIND (tally.lone_begins) },
  { "unmatched_ends", N_ ("No Begin"), TL_COLUMN_INTEGER, N_ ("How many ends have no begin"),
    KIND (tally.lone_ends) },
  { "from", N_ ("From"), TL_COLUMN_TEXT, N_ ("The event that begins one"), KIND (definition.from) },
  { "to", N_ ("To"), TL_COLUMN_TEXT, N_ ("The event that ends it"), KIND (definition.to) },
  { "key", N_ ("Key"), TL_COLUMN_TEXT, N_ ("The field that pairs them"), KIND (definition.key) },
  { "label", N_ ("Label"), TL_COLUMN_TEXT, N_ ("The field that names it"),
    KIND (definition.label) },
  { NULL },
};

static GArray *
list_kinds (TlTableCursor *cursor, GError **error)
{
  const TlSpanSource *source = tl_span_arguments_get_source (cursor, error);
  g_autoptr (GArray) tallies = source ? tl_span_tally_kinds (cursor->model, source, cursor->range,
                                                             cursor->cancellable, error)
                                      : NULL;

  if (tallies == NULL)
    return NULL;

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (KindRow));

  for (guint i = 0; i < tallies->len; i++)
    g_array_append_vals (rows,
                         &(KindRow){ g_array_index (tallies, TlSpanTally, i),
                                     *tl_user_spans_get_definition (source, i) },
                         1);
  return rows;
}

static const TlTableDef kinds_table = { "span-kinds", .columns = kind_columns, .list = list_kinds };

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  if (tl_table_cursor_get_number (cursor, "summary") &&
      tl_table_cursor_get_number (cursor, "unmatched"))
    return tl_usage_error (error,
                           "--summary counts the unmatched events too: leave out --unmatched");
  return tl_span_arguments_check (cursor, error);
}

static const TlTableParameter parameters[] = {
  TL_SPAN_PARAMETERS,
  { "unmatched", TL_PARAMETER_FLAG, "List the begins and ends that have no partner instead" },
  { "summary", TL_PARAMETER_FLAG, "List each kind with its definition and its counts instead",
    .variant = &kinds_table },
  { NULL },
};

const TlTableDef tl_spans_table = {
  .name = "spans",
  .summary = "List the spans of your own events, from a begin to its end",
  .details = "Without options: the saved definitions, and the events whose names pair up, such as\n"
             "job_begin and job_end. Spans are listed in the order that they end.\n"
             "\n"
             "Example: tracelight-cli spans --from app:send --to app:ack --key id TRACE",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_spans,
};
