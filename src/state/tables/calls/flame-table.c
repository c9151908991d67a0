/* The table of a flame graph's boxes. */
#include "state/tables/calls/call-arguments.h"
#include "state/tables/calls/flame-graph.h"

typedef struct
{
  gint64 group;
  gint32 depth;
  TlRange box;
  TlTime base_width;
  guint64 calls;
  const char *name;
  const char *group_name;
} Row;

static const TlTableColumn columns[] = {
  { "group", N_ ("Group"), TL_COLUMN_INTEGER, N_ ("The TID or PID, or “all”"),
    TL_MEMBER (Row, group) },
  { "depth", N_ ("Depth"), TL_COLUMN_INTEGER, N_ ("0 for an outermost call"),
    TL_MEMBER (Row, depth) },
  { "start_ns", N_ ("Start"), TL_COLUMN_DURATION, N_ ("The left edge, from the group's"),
    TL_MEMBER (Row, box.begin) },
  { "width_ns", N_ ("Width"), TL_COLUMN_DURATION, N_ ("The time on the stack"),
    TL_MEMBER (Row, box) },
  { "base_width_ns", N_ ("Width (base)"), TL_COLUMN_DURATION,
    N_ ("The same path's width in the base, if there is one"), TL_MEMBER (Row, base_width) },
  { "calls", N_ ("Calls"), TL_COLUMN_INTEGER, N_ ("How many have this path"),
    TL_MEMBER (Row, calls) },
  { "name", N_ ("Function"), TL_COLUMN_TEXT, N_ ("The last function of the path"),
    TL_MEMBER (Row, name) },
  { NULL },
};

typedef struct
{
  const TlGraph *graph;
  gint64 group;
  GArray *rows;
} Listing;

static gboolean
add_box (const TlInterval *box, gpointer data)
{
  const Listing *self = data;

  if (box->payload.state == TL_FLAME_GAP || box->payload.state == TL_STATE_NONE)
    return TRUE;

  const TlCallNode *node = tl_call_tree_get_node (self->graph->tree, box->payload.detail);
  TlTime base = self->graph->base ? tl_graph_get_base_width (self->graph, box->payload.detail) : 0;
  Row row = { self->group, node->depth, box->range, base, node->stats.duration.count,
              node->name,  "all" };

  g_array_append_val (self->rows, row);
  return TRUE;
}

static GArray *
list_boxes (TlTableCursor *cursor, GError **error)
{
  TlGraphRequest request = {
    &tl_flame_sources[tl_table_cursor_get_number (cursor, "source")],
    tl_table_cursor_get_calls (cursor, error),
    tl_table_cursor_get_grouping (cursor, TL_GROUP_BY_THREAD),
    tl_table_cursor_get_number (cursor, "invert"),
  };
  TlGraph *graph = request.scope ? tl_graph_new (&request, cursor->cancellable, error) : NULL;

  if (graph == NULL)
    return NULL;

  cursor->state = graph;
  cursor->free_state = (GDestroyNotify) tl_graph_unref;
  if (graph->is_of_calls && graph->tree->nodes->len == 1)
    tl_table_cursor_warn (cursor, "%s", tl_call_scope_explain_empty (request.scope));
  if (graph->base != NULL && graph->base->nodes->len == 1)
    tl_table_cursor_warn (cursor, "%s", tl_call_scope_explain_empty (request.scope->base));
  tl_table_cursor_keep_if (cursor, "base_width_ns", graph->base != NULL);
  if (graph->tree->grouping == TL_GROUP_ALL)
    *tl_table_cursor_get_column (cursor, 0) =
        (TlTableColumn){ "group", N_ ("Group"), TL_COLUMN_TEXT, TL_MEMBER (Row, group_name) };

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < graph->flame->groups->len; i++)
    {
      const TlFlameGroup *group = tl_flame_get_group (graph->flame, i);
      Listing listing = { graph, tl_call_tree_get_group_number (graph->tree, group->node), rows };

      for (guint depth = 0; depth < group->n_rows; depth++)
        tl_history_foreach (graph->flame->history, group->rows[depth], (TlRange){ 0, group->width },
                            0, add_box, &listing);
    }
  return rows;
}

static const TlTableParameter parameters[] = {
  { "group", TL_PARAMETER_CHOICE,
    "A graph for each thread (the default), process or program, or one for all", "WHAT",
    tl_call_groupings },
  { "source", TL_PARAMETER_CHOICE,
    "calls (the default); off-cpu for waiting beside running; stacks for those that events carry; "
    "spans for your own spans. The filters apply to calls alone",
    "WHAT",
    (const char *const[]){ "calls", "stacks", "off-cpu", "spans",
                           NULL } /* As tl_flame_sources. */ },
  { "invert", TL_PARAMETER_FLAG, "Start from self times, with the callers beneath" },
  { NULL },
};

const TlTableDef tl_flame_table = {
  .name = "flame",
  .summary = "List the boxes of the flame graph",
  .details = "A box is all the calls with one path. Each group starts at 0, and siblings go from\n"
             "the narrowest to the widest.",
  .columns = columns,
  .parameters = parameters,
  .reads_calls = TRUE,
  .list = list_boxes,
};
