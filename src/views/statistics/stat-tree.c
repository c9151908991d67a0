#include "views/statistics/stat-tree.h"

#include "state/store/cache/record-table.h"

#include <glib/gi18n.h>

/* Sets the ids of branches apart from those of the nodes beside them. */
#define BRANCH_ID(level) (G_MAXUINT64 - 1 - (level))

typedef struct
{
  const TlStatSources *sources;
  GCancellable *cancellable;
} Builder;

/* The ranges, in the order of their columns. */
enum
{
  WHOLE,
  SELECTION,
  N_RANGES,
};

typedef struct
{
  TlRecordKey key; /* Its value. */
  TlMeasures measures[N_RANGES];
} Member;

static const char *const branch_titles[TL_STAT_N_LEVELS] = {
  [TL_STAT_CPU] = N_ ("CPUs"),           [TL_STAT_PROCESS] = N_ ("Processes"),
  [TL_STAT_FUNCTION] = N_ ("Functions"), [TL_STAT_MODE] = N_ ("Modes"),
  [TL_STAT_EVENT] = N_ ("Event types"),
};

static void add_branches (const Builder *self, TlTableRow *node);

static const TlStatPlace *
get_place (const TlTableRow *row)
{
  return row->data;
}

static TlTableRow *
add_row (TlTableRow *parent, guint64 id, const char *name, TlStatPlace place)
{
  TlTableRow *row = tl_table_row_add (parent, id);

  tl_table_row_set_text (row, TL_STAT_COLUMN_NAME, name);
  row->data = g_memdup2 (&place, sizeof place);
  return row;
}

static gboolean
is_opened (const Builder *self, const TlTableRow *row)
{
  return g_hash_table_contains (self->sources->opened, &row->key);
}

/* A bar is a row's share of its list. A figure of 0 is left out, so that the others stand out. */
static void
set_figures (TlTableRow *row, const TlMeasures *parts, const TlMeasures *totals)
{
  for (guint range = 0; range < N_RANGES; range++)
    {
      const TlMeasures *part = &parts[range], *total = &totals[range];
      const gint64 figures[TL_STAT_N_MEASURES][2] = {
        { (gint64) part->events, (gint64) total->events },
        { part->cpu_ns, total->cpu_ns },
        { part->cumulative_ns, total->cumulative_ns },
        { part->elapsed_ns, total->elapsed_ns },
      };

      for (guint i = 0; i < TL_STAT_N_MEASURES; i++)
        {
          guint column = TL_STAT_COLUMN_WHOLE + range * TL_STAT_N_MEASURES + i;

          if (figures[i][0] != 0)
            tl_table_row_set_part (row, column, figures[i][0], figures[i][1]);
          else
            {
              tl_table_row_set_number (row, column, 0);
              tl_table_row_set_text (row, column, "");
            }
        }
    }
}

/* Joins the two ranges' nodes of @level under @path. */
static void
list_members (const Builder *self, const TlStatPath *path, TlStatLevel level,
              TlRecordTable *members, TlMeasures *totals)
{
  TlTally *tallies[N_RANGES] = { self->sources->whole, self->sources->selection };

  for (guint range = 0; range < N_RANGES && tallies[range] != NULL; range++)
    {
      g_autoptr (GArray) nodes =
          tl_tally_group (tallies[range], path, &level, 1, self->cancellable, NULL);

      for (guint i = 0; nodes != NULL && i < nodes->len; i++)
        {
          const TlStatNode *node = &g_array_index (nodes, TlStatNode, i);

          if (node->depth == 0)
            totals[range] = node->measures;
          else if (node->measures.events > 0 || node->measures.cpu_ns > 0 ||
                   node->measures.elapsed_ns > 0)
            ((Member *) tl_record_table_lookup (members, (TlRecordKey){ node->value }))
                ->measures[range] = node->measures;
        }
    }
}

static TlTableRow *
add_node (const Builder *self, TlTableRow *parent, TlStatLevel level, guint64 value)
{
  TlStatPlace place = { get_place (parent)->path, level };
  g_autofree char *name = tl_tally_dup_name (self->sources->whole, level, value);

  tl_stat_path_set (&place.path, level, value);

  TlTableRow *row = add_row (parent, value, name, place);

  if (level == TL_STAT_PROCESS)
    {
      gint64 tid = tl_tally_get_ids (self->sources->whole, value).tid;

      if (tid != TL_ID_NONE)
        tl_table_row_set_number (row, TL_STAT_COLUMN_TID, tid);
    }

  return row;
}

/* The lists of a trace and the submodes in them are always there, for the row filter to search. */
static gboolean
is_eager (const TlStatPath *path)
{
  return (path->levels & ~(1u << TL_STAT_TRACE | 1u << TL_STAT_MODE)) == 0;
}

static void
add_nodes (const Builder *self, TlTableRow *parent, TlStatLevel level, TlMeasures *totals)
{
  g_auto (TlRecordTable) members;

  tl_record_table_init (&members, sizeof (Member));
  list_members (self, &get_place (parent)->path, level, &members, totals);

  for (guint i = 0; i < members.n_records; i++)
    {
      const Member *member = tl_record_table_get (&members, i);

      /* A mode that has no submodes is not repeated beneath itself. */
      if (level == TL_STAT_SUBMODE && members.n_records == 1 && (TlStringId) member->key.high == 0)
        break;

      TlTableRow *row = add_node (self, parent, level, member->key.high);

      set_figures (row, member->measures, totals);
      if (level == TL_STAT_EVENT || level == TL_STAT_FUNCTION)
        continue;

      if (is_eager (&get_place (row)->path) || is_opened (self, row))
        add_branches (self, row);
      else
        row->flags = TL_TABLE_ROW_LAZY;
    }
}

static void
add_branch (const Builder *self, TlTableRow *node, TlStatLevel level)
{
  TlStatPlace place = { get_place (node)->path, level };
  TlTableRow *branch = add_row (node, BRANCH_ID (level), _ (branch_titles[level]), place);
  TlMeasures totals[N_RANGES] = { 0 };

  /* Calls are in a trace of their own, but belong with the process wherever that is listed. */
  if (level == TL_STAT_FUNCTION)
    ((TlStatPlace *) branch->data)->path.levels &= ~(1u << TL_STAT_TRACE);

  branch->flags = TL_TABLE_ROW_HEADING;
  add_nodes (self, branch, level, totals);
  if (branch->children == NULL)
    tl_table_row_free (g_ptr_array_steal_index (node->children, node->children->len - 1));
}

static void
add_branches (const Builder *self, TlTableRow *node)
{
  TlStatLevel level = get_place (node)->level;
  TlMeasures totals[N_RANGES] = { 0 };

  if (level == TL_STAT_TRACE || level == TL_STAT_PROCESS)
    add_branch (self, node, TL_STAT_CPU);
  if (level == TL_STAT_TRACE)
    add_branch (self, node, TL_STAT_PROCESS);
  if (level == TL_STAT_PROCESS && self->sources->has_functions)
    add_branch (self, node, TL_STAT_FUNCTION);

  if (level == TL_STAT_MODE)
    add_nodes (self, node, TL_STAT_SUBMODE, totals);
  else if (level != TL_STAT_SUBMODE)
    add_branch (self, node, TL_STAT_MODE);

  add_branch (self, node, TL_STAT_EVENT);
}

/* Opens the modes of each trace that has time, or the event types of a lone trace that has none. */
static void
expand_by_default (TlTableRow *traceset)
{
  const guint cpu_column = TL_STAT_COLUMN_WHOLE + TL_STAT_MEASURE_CPU;

  traceset->flags = TL_TABLE_ROW_EXPANDED;
  for (guint i = 0; i < tl_table_row_count_children (traceset); i++)
    {
      TlTableRow *trace = traceset->children->pdata[i];

      if (traceset->children->len > 1 && trace->cells[cpu_column].number == 0)
        continue;

      trace->flags = TL_TABLE_ROW_EXPANDED;
      for (guint j = 0; j < tl_table_row_count_children (trace); j++)
        {
          TlTableRow *branch = trace->children->pdata[j];

          if (get_place (branch)->level ==
              (trace->cells[cpu_column].number ? TL_STAT_MODE : TL_STAT_EVENT))
            branch->flags |= TL_TABLE_ROW_EXPANDED;
        }
    }
}

TlTableRow *
tl_stat_tree_build (const TlStatSources *sources, GCancellable *cancellable, GError **error)
{
  Builder builder = { sources, cancellable };
  g_autoptr (TlTableRow) root = tl_table_row_new_root (TL_STAT_N_COLUMNS);
  TlTableRow *traceset = add_row (root, 0, _ ("Traceset"), (TlStatPlace){ .level = TL_STAT_TRACE });
  TlMeasures totals[N_RANGES] = { 0 };

  add_nodes (&builder, traceset, TL_STAT_TRACE, totals);
  set_figures (traceset, totals, totals);
  expand_by_default (traceset);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&root);
}
