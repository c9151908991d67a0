/* The command that lists the boxes of a flame graph. */
#include "state/analyses/calls/profile/flame.h"
#include "cli/calls/call-options.h"
#include "state/analyses/stacks/stacks.h"

static char *group_name;
static char *source_name;
static char *base_path;
static gboolean is_inverted;

typedef struct
{
  TlTableWriter *table;
  TlCallTree *tree;
  TlCallTree *base; /* Nullable, with @matches. */
  GArray *matches;
  TlCallNodeId group;
} Listing;

static gboolean
add_box (const TlInterval *box, gpointer data)
{
  const Listing *listing = data;
  TlTableWriter *table = listing->table;

  if (box->payload.state == TL_FLAME_GAP || box->payload.state == TL_STATE_NONE)
    return TRUE;

  const TlCallNode *node = tl_call_tree_get_node (listing->tree, box->payload.detail);
  TlCallNodeId match =
      listing->base ? g_array_index (listing->matches, TlCallNodeId, box->payload.detail) : 0;

  if (listing->tree->grouping == TL_GROUP_ALL)
    tl_table_writer_add_text (table, "all");
  else
    tl_table_writer_add_int (table, tl_call_tree_get_group_number (listing->tree, listing->group));
  tl_table_writer_add_int (table, node->depth);
  tl_table_writer_add_int (table, box->range.begin);
  tl_table_writer_add_int (table, tl_range_length (box->range));
  tl_table_writer_add_int (
      table, match ? tl_call_tree_get_node (listing->base, match)->stats.width_ns : 0);
  tl_table_writer_add_int (table, (gint64) node->stats.duration.count);
  tl_table_writer_add_text (table, node->name);
  return TRUE;
}

static void
write_boxes (TlCli *cli, TlCallTree *tree, TlCallTree *base)
{
  gboolean is_all = tree->grouping == TL_GROUP_ALL;
  const TlColumn columns[] = {
    { "group", "Group", is_all ? TL_COLUMN_TEXT : TL_COLUMN_INTEGER },
    { "depth", "Depth", TL_COLUMN_INTEGER },
    { "start_ns", "Start", TL_COLUMN_DURATION },
    { "width_ns", "Width", TL_COLUMN_DURATION },
    { base ? "base_width_ns" : NULL, base ? "Width (base)" : NULL, TL_COLUMN_DURATION },
    { "calls", "Calls", TL_COLUMN_INTEGER },
    { "name", "Function", TL_COLUMN_TEXT },
  };
  g_autoptr (TlFlame) flame = tl_flame_new (tree);
  g_autoptr (GArray) matches = base ? tl_call_tree_match (tree, base) : NULL;
  g_autoptr (TlTableWriter) table = tl_cli_new_table (cli, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < flame->groups->len; i++)
    {
      const TlFlameGroup *group = tl_flame_get_group (flame, i);
      Listing listing = { table, tree, base, matches, group->node };

      for (guint depth = 0; depth < group->n_rows; depth++)
        tl_history_foreach (flame->history, group->rows[depth], (TlRange){ 0, group->width }, 0,
                            add_box, &listing);
    }
}

static TlCallTree *
read_source (TlCli *cli, const char *const *paths, TlCallGrouping grouping, GError **error)
{
  enum
  {
    CALLS,
    OFF_CPU,
  };
  int source = tl_choose ("--source", source_name,
                          (const char *[]){ "calls", "off-cpu", "stacks", NULL }, error);

  if (source == CALLS)
    return tl_cli_read_call_tree (cli, paths, grouping, error);
  if (source > CALLS && base_path != NULL)
    tl_usage_error (error, "--base goes only with --source calls");

  TlModel *model = source > CALLS && base_path == NULL ? tl_cli_load_model (cli, error) : NULL;

  if (model == NULL)
    return NULL;

  g_autoptr (TlCallProfile) profile =
      (source == OFF_CPU ? tl_off_cpu_profile_new : tl_recorded_stack_profile_new) (
          model, tl_cli_get_range (cli, model), tl_cli_get_cancellable (cli), error);

  return profile ? tl_call_tree_new (profile, grouping) : NULL;
}

static TlCallTree *
read_tree (TlCli *cli, const char *const *paths, TlCallGrouping grouping, GError **error)
{
  g_autoptr (TlCallTree) tree = read_source (cli, paths, grouping, error);

  return tree && is_inverted ? tl_call_tree_new_inverted (tree) : g_steal_pointer (&tree);
}

static gboolean
run_flame (TlCli *cli, GError **error)
{
  TlCallGrouping grouping = base_path ? TL_GROUP_ALL : TL_GROUP_BY_THREAD;

  if (!tl_cli_choose_grouping (group_name, &grouping, error))
    return FALSE;
  if (base_path && grouping != TL_GROUP_ALL)
    return tl_usage_error (error, "--base goes only with --group all");

  g_autoptr (TlCallTree) tree = read_tree (cli, NULL, grouping, error);
  g_autoptr (TlCallTree) base =
      tree && base_path ? read_tree (cli, (const char *[]){ base_path, NULL }, grouping, error)
                        : NULL;

  if (tree == NULL || (base_path && base == NULL))
    return FALSE;

  write_boxes (cli, tree, base);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "group", 0, 0, G_OPTION_ARG_STRING, &group_name,
    "A graph for each thread (the default), process or program, or one for all", "WHAT" },
  { "source", 0, 0, G_OPTION_ARG_STRING, &source_name,
    "calls (the default); off-cpu for waiting beside running; stacks for those that events carry. "
    "The filters apply to calls alone",
    "WHAT" },
  { "invert", 0, 0, G_OPTION_ARG_NONE, &is_inverted,
    "Start from self times, with the callers beneath" },
  { "base", 0, 0, G_OPTION_ARG_FILENAME, &base_path, "Add each box's width in another trace",
    "TRACE" },
  TL_CALL_OPTION_ENTRIES,
  G_OPTION_ENTRY_NULL,
};

const TlCliCommand tl_flame_command = {
  .name = "flame",
  .summary = "List the boxes of the flame graph",
  .details = "A box is all the calls with one path. Each group starts at 0, and siblings go from\n"
             "the narrowest to the widest.\n"
             "\n" TL_CALL_OPTIONS_HELP,
  .options = options,
  .run = run_flame,
};
