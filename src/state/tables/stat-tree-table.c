#include "state/tables/stat-tree-table.h"

#include "state/store/cache/record-table.h"
#include "state/tables/cursor.h"

/* Sets the ids of branches apart from those of the nodes beside them. */
#define BRANCH_ID(level) (G_MAXUINT64 - 1 - (level))

#define BUSY_DOC N_ ("Time spent running, with nothing nested on top; idle time is left out")
#define IDLE_DOC N_ ("Time in which a CPU had nothing to do")

static const TlTableColumn columns[] = {
  { "name", N_ ("Name"), TL_COLUMN_TEXT, N_ ("What the row adds up"), TL_MEMBER (TlStatRow, name),
    .sample = "Well indented: syscall_entry_read" },
  { "tid", N_ ("TID"), TL_COLUMN_ID, N_ ("Of a thread"), TL_MEMBER (TlStatRow, tid) },
  TL_MEASURES_COLUMNS (TlStatRow, whole, "", "", "busy_ns", BUSY_DOC, .group = N_ ("Whole trace"),
                       .bars = TL_BARS_OF_SUM, .hides_zero = TRUE),
  TL_MEASURES_COLUMNS (TlStatRow, selection, "selection_", "Range: ", "busy_ns", BUSY_DOC,
                       .group = N_ ("Selection"), .bars = TL_BARS_OF_SUM, .hides_zero = TRUE),
  { "idle_ns", N_ ("Idle"), TL_COLUMN_DURATION, IDLE_DOC, TL_MEMBER (TlStatRow, whole.idle_ns),
    .group = N_ ("Whole trace"), .is_optional = TRUE, .hides_zero = TRUE, .gives_way = TRUE },
  { "selection_idle_ns", "Range: Idle", TL_COLUMN_DURATION, IDLE_DOC,
    TL_MEMBER (TlStatRow, selection.idle_ns), .short_title = N_ ("Idle"), .group = N_ ("Selection"),
    .is_optional = TRUE, .hides_zero = TRUE, .gives_way = TRUE },
  { "level", NULL, TL_COLUMN_TEXT, "As in --by", TL_MEMBER (TlStatRow, level_name) },
  { "depth", NULL, TL_COLUMN_INTEGER, "A row is part of the last one before it with a lower depth",
    TL_MEMBER (TlStatRow, nesting.depth) },
  { NULL },
};

static const char *const branch_titles[TL_STAT_N_LEVELS] = {
  [TL_STAT_CPU] = N_ ("CPUs"),           [TL_STAT_PROCESS] = N_ ("Threads"),
  [TL_STAT_FUNCTION] = N_ ("Functions"), [TL_STAT_MODE] = N_ ("Modes"),
  [TL_STAT_EVENT] = N_ ("Event types"),
};

typedef struct
{
  const TlStatSources *sources;
  gboolean has_functions;
  GCancellable *cancellable;
  GArray *rows;
} Builder;

typedef struct
{
  TlRecordKey key; /* Its value. */
  TlMeasures whole, selection;
} Member;

static void add_branches (const Builder *self, const TlStatRow *node);

/* Adds the nodes of @level under @path to @members, with their figures in one of the two ranges. */
static void
find_members (const Builder *self, const TlStatPath *path, TlStatLevel level, gboolean is_whole,
              TlRecordTable *members)
{
  TlTally *tally = is_whole ? self->sources->whole : self->sources->selection;
  g_autoptr (GArray) nodes =
      tally ? tl_tally_group (tally, path, &level, 1, self->cancellable, NULL) : NULL;

  for (guint i = 1; nodes != NULL && i < nodes->len; i++)
    {
      const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);

      if (node->measures.events > 0 || node->measures.cpu_ns > 0 || node->measures.elapsed_ns > 0)
        {
          Member *member = tl_record_table_lookup (members, (TlRecordKey){ node->value });
          TlMeasures *measures = is_whole ? &member->whole : &member->selection;

          *measures = node->measures;
          measures->cpu_ns -= measures->idle_ns;
        }
    }
}

/* The lists of a trace and the submodes in them are always there, for the row filter to search. */
static gboolean
is_lazy (const Builder *self, const TlStatRow *node)
{
  GHashTable *expanded = self->sources->expanded;

  return (node->path.levels & ~(1u << TL_STAT_TRACE | 1u << TL_STAT_MODE)) != 0 &&
         (expanded == NULL || !g_hash_table_contains (expanded, &node->nesting.key));
}

static gboolean
has_time (const TlStatRow *node)
{
  return node->whole.cpu_ns > 0 || node->whole.idle_ns > 0;
}

static void
add_node (const Builder *self, const TlStatRow *parent, TlStatLevel level, const Member *member,
          gboolean is_alone)
{
  TlTally *tally = self->sources->whole;
  guint64 value = member->key.high;
  gboolean is_leaf = level == TL_STAT_EVENT || level == TL_STAT_FUNCTION;
  TlStatRow node = {
    .nesting = tl_nesting_below (&parent->nesting, value, 0),
    .path = parent->path,
    .level = level,
    .level_name = tl_stat_level_to_string (level),
    .name = tl_tally_dup_name (tally, level, value),
    .tid = level == TL_STAT_PROCESS ? tl_tally_get_ids (tally, value).tid : TL_ID_NONE,
    .whole = member->whole,
    .selection = member->selection,
  };

  tl_stat_path_set (&node.path, level, value);
  if (level == TL_STAT_TRACE && (is_alone || has_time (&node)))
    node.nesting.flags = TL_TABLE_ROW_EXPANDED;
  else if (!is_leaf && is_lazy (self, &node))
    node.nesting.flags = TL_TABLE_ROW_LAZY;
  g_array_append_val (self->rows, node);
  if (!is_leaf && node.nesting.flags != TL_TABLE_ROW_LAZY)
    add_branches (self, &node);
}

static void
add_nodes (const Builder *self, const TlStatRow *parent, TlStatLevel level)
{
  g_auto (TlRecordTable) members;

  tl_record_table_init (&members, sizeof (Member));
  find_members (self, &parent->path, level, TRUE, &members);
  find_members (self, &parent->path, level, FALSE, &members);
  for (guint i = 0; i < members.n_records; i++)
    {
      const Member *member = tl_record_table_get (&members, i);

      /* A mode that has no submodes is not repeated beneath itself. */
      if (level != TL_STAT_SUBMODE || members.n_records > 1 || (TlStringId) member->key.high != 0)
        add_node (self, parent, level, member, members.n_records == 1);
    }
}

static void
add_branch (const Builder *self, const TlStatRow *node, TlStatLevel level)
{
  TlStatRow branch = { tl_nesting_below (&node->nesting, BRANCH_ID (level), TL_TABLE_ROW_HEADING),
                       node->path, level, .name = g_strdup (_ (branch_titles[level])) };

  /* Calls are in a trace of their own, but belong with the thread wherever that is listed. */
  if (level == TL_STAT_FUNCTION)
    branch.path.levels &= ~(1u << TL_STAT_TRACE);
  /* An expanded trace shows its modes, or its event types if it has no CPU time. */
  if (level == (has_time (node) ? TL_STAT_MODE : TL_STAT_EVENT))
    branch.nesting.flags |= node->nesting.flags & TL_TABLE_ROW_EXPANDED;

  guint n_rows = g_array_append_val (self->rows, branch)->len;

  add_nodes (self, &branch, level);
  if (self->rows->len == n_rows)
    g_array_remove_index (self->rows, n_rows - 1);
}

static void
add_branches (const Builder *self, const TlStatRow *node)
{
  if (node->level == TL_STAT_TRACE || node->level == TL_STAT_PROCESS)
    add_branch (self, node, TL_STAT_CPU);
  if (node->level == TL_STAT_TRACE)
    add_branch (self, node, TL_STAT_PROCESS);
  if (node->level == TL_STAT_PROCESS && self->has_functions)
    add_branch (self, node, TL_STAT_FUNCTION);

  if (node->level == TL_STAT_MODE)
    add_nodes (self, node, TL_STAT_SUBMODE);
  else if (node->level != TL_STAT_SUBMODE)
    add_branch (self, node, TL_STAT_MODE);

  add_branch (self, node, TL_STAT_EVENT);
}

static void
clear_row (gpointer row)
{
  g_free (((TlStatRow *) row)->name);
}

GArray *
tl_stat_tree_table_list (TlModel *model, TlRange selected, TlStatSources *sources,
                         GCancellable *cancellable, GError **error)
{
  if (sources->whole == NULL &&
      (sources->whole = tl_tally_new (model, TL_RANGE_ALL, cancellable, error)) == NULL)
    return NULL;
  if (sources->selection == NULL && !tl_range_is_empty (selected) &&
      (sources->selection = tl_tally_new (model, selected, cancellable, error)) == NULL)
    return NULL;

  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (TlStatRow));
  TlStatRow traceset = { tl_nesting_below (NULL, 0, TL_TABLE_ROW_EXPANDED), .level = TL_STAT_TRACE,
                         .name = g_strdup (_ ("Traceset")), .tid = TL_ID_NONE };

  g_array_set_clear_func (rows, clear_row);
  g_array_append_val (rows, traceset);
  add_nodes (&(Builder){ sources, tl_model_has_calls (model), cancellable, rows }, &traceset,
             TL_STAT_TRACE);

  TlStatRow *all = (TlStatRow *) rows->data;

  for (guint i = 1; i < rows->len; i++)
    if (all[i].nesting.depth == 1)
      {
        tl_measures_add (&all->whole, &all[i].whole);
        tl_measures_add (&all->selection, &all[i].selection);
      }
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&rows);
}

void
tl_stat_sources_clear (TlStatSources *self)
{
  g_clear_pointer (&self->whole, tl_tally_unref);
  g_clear_pointer (&self->selection, tl_tally_unref);
  g_clear_pointer (&self->expanded, g_hash_table_unref);
}

static GArray *
list_tree (TlTableCursor *cursor, GError **error)
{
  gboolean is_whole = cursor->range.begin == TL_TIME_MIN && cursor->range.end == TL_TIME_MAX;
  TlStatSources sources = { NULL };
  GArray *rows = tl_stat_tree_table_list (cursor->model, is_whole ? (TlRange){ 0 } : cursor->range,
                                          &sources, cursor->cancellable, error);

  for (guint i = 0; i < TL_STAT_N_MEASURES; i++)
    tl_table_cursor_keep_if (cursor, columns[TL_STAT_COLUMN_SELECTION + i].key, !is_whole);
  tl_table_cursor_keep_if (cursor, columns[TL_STAT_COLUMN_SELECTION_IDLE].key, !is_whole);
  tl_stat_sources_clear (&sources);
  return rows;
}

const TlTableDef tl_stat_tree_table = { "stats-tree", .columns = columns, .is_nested = TRUE,
                                        .list = list_tree };
