#include "views/flame-graph/graph-rows.h"

#include "views/calls/describe.h"
#include "views/calls/looks.h"

#include <glib/gi18n.h>
#include <math.h>

/* The low half of a key. The high half is the group's index. */
enum
{
  SLOT_STATUS = 1,
  SLOT_FIRST_CALL,
};

enum
{
  CHANGE_LONGER = 1,
  CHANGE_SAME,
  CHANGE_SHORTER,
};

const TlGutterColumn tl_graph_columns[] = { { N_ ("Group") },
                                            { N_ ("Time"), "00.0 ms" },
                                            { NULL } };

static const TlRowStyle change_legend = {
  .title = N_ ("In a comparison"),
  .states = {
    [CHANGE_LONGER] = { N_ ("Longer than in the base, or new"), TL_COLOURS_TROUBLE, 1 },
    [CHANGE_SAME] = { N_ ("The same"), TL_COLOURS_IDLE, 1 },
    [CHANGE_SHORTER] = { N_ ("Shorter"), TL_COLOURS_BETTER, 1 },
  },
};

static const TlCallNode *
get_node (const TlRow *row, const TlPayload *payload)
{
  const TlGraph *graph = row->data;

  return tl_call_tree_get_node (graph->tree, payload->detail);
}

static TlColour
pick_by_name (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick_for_name (palette, get_node (row, payload)->name);
}

static TlColour
pick_by_change (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  double now = get_node (row, payload)->stats.width_ns;
  double before = tl_graph_get_base_width (row->data, payload->detail);
  const TlStateLook *looks = change_legend.states;

  return tl_colour_mix (
      tl_state_look_get_colour (&looks[CHANGE_SAME], palette),
      tl_state_look_get_colour (&looks[now > before ? CHANGE_LONGER : CHANGE_SHORTER], palette),
      fabs (now - before) / MAX (1, MAX (now, before)));
}

static void
label_box (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, get_node (row, payload)->name);
}

static void
add_share (TlDetails *details, const char *key, TlTime part, TlTime whole, const char *of_what)
{
  g_autofree char *duration = tl_duration_format (part);

  tl_details_add (details, key, _ ("%s, %.1f%% of %s"), duration, 100.0 * part / MAX (1, whole),
                  of_what);
}

static void
add_change (TlDetails *details, TlTime before, TlTime now)
{
  g_autofree char *size = tl_duration_format (ABS (now - before));
  g_autofree char *change = g_strconcat (now > before ? "+" : now < before ? "−" : "", size, NULL);
  g_autofree char *base = tl_duration_format (before);

  if (before == 0)
    tl_details_add (details, _ ("Change"), _ ("%s: the base has no such path"), change);
  else
    tl_details_add (details, _ ("Change"), _ ("%s (%+.1f%%), from %s"), change,
                    100.0 * (now - before) / before, base);
}

static void
describe_box (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlGraph *graph = row->data;
  const TlCallNode *node = get_node (row, &interval->payload);
  const char *subject = tl_graph_get_subject (graph, interval->payload.detail);

  tl_details_set_title (details, node->name);
  if (graph->is_of_calls && graph->is_inverted && node->depth > 0)
    tl_details_add (details, _ ("Figures of"), _ ("%s, when called this way"), subject);
  add_share (details, _ ("Width"), node->stats.width_ns, graph->total_ns, _ ("the graph"));
  if (graph->base != NULL)
    add_change (details, tl_graph_get_base_width (graph, interval->payload.detail),
                node->stats.width_ns);
  if (graph->is_of_calls)
    tl_describe_calls (details, subject, &node->stats);
}

static void
fill_cell (const TlRow *row, guint column, TlScene *scene, GString *text)
{
  const TlGraph *graph = row->data;
  g_autofree char *width =
      tl_duration_format (tl_flame_get_group (graph->flame, row->subject)->width);

  if ((guint32) row->key == SLOT_FIRST_CALL)
    g_string_append (text, width);
}

static const TlRowStyle box_style = {
  .title = N_ ("Calls"),
  .states = TL_CALL_LOOKS,
  .pick_colour = pick_by_name,
  .label = label_box,
  .describe = describe_box,
  .cell = fill_cell,
};

#define CHANGE_LOOK                                                                                \
  {                                                                                                \
    N_ ("Function"), TL_COLOURS_THREAD, 1, TL_LOOK_PICKED                                          \
  }

static const TlRowStyle change_style = {
  .states = {
    [TL_FUNCTION_USER] = CHANGE_LOOK,
    [TL_FUNCTION_LIBRARY] = CHANGE_LOOK,
    [TL_FUNCTION_KERNEL] = CHANGE_LOOK,
    [TL_FUNCTION_SCHEDULE] = CHANGE_LOOK,
  },
  .pick_colour = pick_by_change,
  .label = label_box,
  .describe = describe_box,
  .cell = fill_cell,
};

static void
label_status (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, _ (row->style->states[payload->state].name));
}

static void
describe_status (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlCallNode *node = get_node (row, &interval->payload);

  add_share (details, _ (row->style->states[interval->payload.state].name),
             tl_range_length (interval->range), node->stats.width_ns, node->name);
}

static const TlRowStyle status_style = {
  .title = N_ ("Kernel state"),
  .states = {
    [TL_FLAME_RUNNING] = { N_ ("Running"), TL_COLOURS_USER, 1 },
    [TL_FLAME_SYSCALL] = { N_ ("System call"), TL_COLOURS_SYSCALL, 1 },
    [TL_FLAME_WAITING] = { N_ ("Waiting"), TL_COLOURS_BLOCKED, 1 },
  },
  .label = label_status,
  .describe = describe_status,
};

const TlRowStyle *const tl_graph_legend[] = { &box_style, &status_style, &change_legend, NULL };

static char *
name_group (const TlGraph *graph, TlCallNodeId group)
{
  if (graph->tree->grouping == TL_GROUP_ALL)
    return g_strdup (_ ("All threads"));
  return tl_call_tree_dup_group_name (graph->tree, group);
}

static void
add_group (TlGraph *graph, TlRowTree *tree, guint index)
{
  const TlFlameGroup *group = tl_flame_get_group (graph->flame, index);
  g_autofree char *name = name_group (graph, group->node);
  guint64 owner = (guint64) index << 32;
  TlRow row = {
    .key = owner | SLOT_FIRST_CALL,
    .name = name,
    .style = graph->base ? &change_style : &box_style,
    .history = graph->flame->history,
    .id = group->rows[0],
    .flags = TL_ROW_IS_HEADING,
    .subject = index,
    .data = graph,
  };
  TlRowNode top = tl_row_tree_add (tree, TL_ROW_ROOT, &row);

  row.flags = TL_ROW_IS_PART;
  for (guint depth = 1; depth < group->n_rows; depth++)
    {
      g_autofree char *level =
          g_strdup_printf (graph->is_inverted ? _ ("Caller %u") : _ ("Depth %u"), depth);

      row.key++;
      row.name = level;
      row.id = group->rows[depth];
      tl_row_tree_add (tree, top, &row);
    }
  if (group->status_row != TL_ROW_NONE)
    tl_row_tree_add (tree, top,
                     &(TlRow){ owner | SLOT_STATUS, _ ("Kernel state"), &status_style, row.history,
                               group->status_row, TL_ROW_IS_PART, .data = graph });
}

void
tl_graph_rows_fill (TlGraph *graph, TlRowTree *tree)
{
  for (guint i = 0; i < graph->flame->groups->len; i++)
    add_group (graph, tree, i);
}
