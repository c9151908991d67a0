#include "state/tables/calls/replay-table.h"

#include "state/analyses/calls/listing/call-listing.h"
#include "state/tables/calls/call-arguments.h"

#define LINES_PER_BATCH 4096

#define ROW(member) TL_MEMBER (TlReplayRow, member)

static const TlTableColumn columns[] = {
  { "time_ns", N_ ("Time"), TL_COLUMN_TIME, N_ ("When it happened"), ROW (line.time) },
  { "tid", N_ ("TID"), TL_COLUMN_ID, N_ ("The thread, or -1"), ROW (tid) },
  { "kind", N_ ("Kind"), TL_COLUMN_TEXT,
    N_ ("entry, exit, call (both), note, backtrace, unfinished or interrupted"), ROW (kind) },
  { "depth", N_ ("Depth"), TL_COLUMN_INTEGER, N_ ("0 for an outermost call"), ROW (line.depth) },
  { "function", N_ ("Function"), TL_COLUMN_TEXT, N_ ("Or a note's event"), ROW (line.name) },
  { "duration_ns", N_ ("Duration"), TL_COLUMN_DURATION, N_ ("Of a call that ends here"),
    ROW (duration) },
  { "args", N_ ("Arguments"), TL_COLUMN_TEXT, N_ ("If they were recorded"), ROW (line.arguments) },
  { "retval", N_ ("Returned"), TL_COLUMN_TEXT, N_ ("If it was recorded"), ROW (line.result) },
  { NULL },
};

TlReplayRow
tl_replay_row (const TlCallLine *line)
{
  static const char *const kinds[] = {
    "entry", "exit", "call", "note", "backtrace", "unfinished", "interrupted",
  };

  return (TlReplayRow){ *line, tl_id_or_minus_one (line->tid), kinds[line->kind],
                        tl_call_line_has_duration (line) ? line->duration : TL_TIME_NONE };
}

static gboolean
fill_listing (TlTableCursor *cursor, GError **error)
{
  TlCallScope *calls = tl_table_cursor_get_calls (cursor, error);

  if (calls == NULL)
    return FALSE;

  cursor->state = tl_call_listing_new (calls->model, &calls->query);
  cursor->free_state = (GDestroyNotify) tl_call_listing_unref;
  return tl_call_listing_fill (cursor->state, cursor->cancellable, error);
}

static GArray *
list_lines (TlTableCursor *cursor, GError **error)
{
  if (cursor->state == NULL && !fill_listing (cursor, error))
    return NULL;

  g_autoptr (GArray) lines = tl_call_listing_dup_lines (
      cursor->state, cursor->n_batches * LINES_PER_BATCH, LINES_PER_BATCH);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TlReplayRow));

  g_array_set_size (rows, lines->len);
  for (guint i = 0; i < lines->len; i++)
    g_array_index (rows, TlReplayRow, i) = tl_replay_row (&g_array_index (lines, TlCallLine, i));
  if (tl_call_listing_get_n_lines (cursor->state) == 0)
    tl_table_cursor_warn (cursor, "%s", tl_call_scope_explain_empty (cursor->calls));
  cursor->has_more = lines->len == LINES_PER_BATCH;
  return rows;
}

static const TlTableParameter parameters[] = {
  { "no-merge", TL_PARAMETER_FLAG, "Give every call two lines" },
  { "no-comment", TL_PARAMETER_FLAG, "Do not repeat the name at an exit" },
  { NULL },
};

const TlTableDef tl_replay_table = {
  .name = "replay",
  .summary = "Print every function call in time order, indented",
  .details = "The text format's columns are duration, tid, time, elapsed, delta, addr and task.\n"
             "Calls that never returned are listed at the end.",
  .columns = columns,
  .parameters = parameters,
  .reads_calls = TRUE,
  .list = list_lines,
};
