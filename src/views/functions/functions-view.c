/* Functions: a report or a difference, beside the call tree of the function selected in it. */
#include "state/tables/calls/measures.h"
#include "state/tables/registry.h"
#include "views/base/query-progress.h"
#include "views/calls/describe.h"
#include "views/calls/missing.h"
#include "views/calls/scope.h"
#include "views/calls/symbols-bar.h"
#include "views/table/table-query.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define LIST_FRACTION 0.52

G_DECLARE_FINAL_TYPE (TlFunctionsView, tl_functions_view, TL, FUNCTIONS_VIEW, TlView)

struct _TlFunctionsView
{
  TlView parent_instance;

  TlCallScope *wanted; /* What the report's query is reading. */
  TlCallScope *shown;  /* Nullable. The tree is made of it too, without reading again. */
  TlQuery *report_query;

  char *root; /* NULL for the whole tree. */
  TlQuery *tree_query;

  TlFunctionRow picked; /* Its name is NULL if none is. */

  TlTable *list, *tree;
  GtkWidget *diff_style;
};

G_DEFINE_FINAL_TYPE (TlFunctionsView, tl_functions_view, TL_TYPE_VIEW)

static const TlTableLayout report_layout = {
  &tl_report_table,
  N_ ("Report"),
  NULL,
  { "function", "total_ns", "self_ns", "cpu_ns", "calls", "total_mean_ns", "total_min_ns",
    "total_max_ns", "total_stddev_ns", "self_mean_ns", "self_min_ns", "self_max_ns",
    "self_stddev_ns" },
  "total_ns",
};

static const TlTableLayout diff_layout = {
  &tl_diff_table,
  N_ ("Difference"),
  NULL,
  { "function", "size_ns", "base_total_ns", "new_total_ns", "total_ns", "total_percent",
    "base_self_ns", "new_self_ns", "self_ns", "self_percent", "base_calls", "new_calls", "calls",
    "calls_percent" },
  "size_ns",
};

static const TlTableLayout tree_layout = {
  &tl_graph_table,  N_ ("Call Tree"),
  N_ ("Call Tree"), { "function", "width_ns", "self_ns", "entries" },
  "width_ns",
};

/* In those layouts. */
#define FIRST_SPREAD_COLUMN 5
#define FIRST_DIFF_COLUMN 2

/* As in functions-tools.ui. */
enum
{
  STYLE_ABSOLUTE,
  STYLE_PERCENT,
  STYLE_FULL,
};

/* The call tree */

static void
show_tree (TlView *view, gpointer rows)
{
  tl_table_set_rows (TL_FUNCTIONS_VIEW (view)->tree, rows);
}

static void
update_tree (TlFunctionsView *self)
{
  if (self->shown == NULL)
    return;

  const char *arguments[] = { "columns", "width,self,entries",           "backtraces",
                              "1",       self->root ? "function" : NULL, self->root,
                              NULL };
  TlTableCursor *cursor = tl_table_cursor_new (&tl_graph_table, arguments, NULL);

  cursor->calls = tl_call_scope_ref (self->shown);
  cursor->expanded = tl_table_dup_expanded (self->tree);
  tl_table_query_start (self->tree_query, &tree_layout, cursor, self->shown->query.range);
}

static void
set_root (TlFunctionsView *self, const char *name)
{
  g_free (self->root);
  self->root = g_strdup (name);
  tl_view_set_command_enabled (TL_VIEW (self), "whole-tree", name != NULL);
  update_tree (self);
}

/* Selecting */

static void
pick (TlFunctionsView *self, const TlTableRow *row)
{
  self->picked = row ? *(const TlFunctionRow *) row->data : (TlFunctionRow){ .name = NULL };
  tl_view_set_command_enabled (TL_VIEW (self), "shortest", self->picked.name != NULL);
  tl_view_set_command_enabled (TL_VIEW (self), "longest", self->picked.name != NULL);
}

static void
on_row_selected (TlFunctionsView *self, const TlTableRow *row)
{
  pick (self, row);
  if (self->picked.name == NULL)
    return;

  TlDetails *details = tl_details_new (self->picked.name);

  tl_describe_calls (details, self->picked.name, &self->picked.stats);
  tl_document_set_details (tl_view_get_document (TL_VIEW (self)), details);
}

static void
on_function_selected (TlFunctionsView *self, const TlTableRow *row)
{
  on_row_selected (self, row);
  set_root (self, self->picked.name);
}

/* Returns: (nullable) */
static const TlTableRow *
find_function (TlTable *list, const char *name)
{
  const TlTableRow *rows = tl_table_get_rows (list);

  for (guint i = 0; name != NULL && i < tl_table_row_count_children (rows); i++)
    {
      const TlTableRow *row = rows->children->pdata[i];

      if (g_str_equal (((const TlFunctionRow *) row->data)->name, name))
        return row;
    }
  return NULL;
}

static void
on_callee_activated (TlFunctionsView *self, const TlTableRow *row)
{
  const TlFunctionRow *function = row->data;

  tl_table_select (self->list, find_function (self->list, function->name));
  set_root (self, function->name);
}

static void
show_whole_tree (TlView *view)
{
  TlFunctionsView *self = TL_FUNCTIONS_VIEW (view);

  tl_table_select (self->list, NULL);
  on_function_selected (self, NULL);
}

static void
reveal_call (TlView *view, int which)
{
  const TlFunctionRow *picked = &TL_FUNCTIONS_VIEW (view)->picked;

  if (picked->name != NULL)
    tl_reveal_call (tl_view_get_document (view), picked->name, &picked->stats, which);
}

static void
reveal_longest (TlView *view)
{
  reveal_call (view, TL_LONGEST_CALL);
}

/* The report */

static void
update_report (TlFunctionsView *self)
{
  g_clear_pointer (&self->wanted, tl_call_scope_unref);
  self->wanted = tl_call_scope_new_for_view (TL_VIEW (self));

  const TlTableLayout *layout = self->wanted->base ? &diff_layout : &report_layout;
  const char *arguments[] = { self->wanted->base ? "magnitude" : NULL, "1", NULL };
  TlTableCursor *cursor = tl_table_cursor_new (layout->def, arguments, NULL);

  cursor->calls = tl_call_scope_ref (self->wanted);
  tl_table_query_start (self->report_query, layout, cursor, self->wanted->query.range);
  tl_query_show_progress (self->report_query, TL_VIEW (self), _ ("Reading calls"), TRUE);
}

/* A list with all its columns needs the room of the call tree. */
static void
choose_columns (TlFunctionsView *self)
{
  const TlTableLayout *layout = tl_table_get_layout (self->list);
  gboolean is_diff = layout->def == &tl_diff_table;
  int style = gtk_combo_box_get_active (GTK_COMBO_BOX (self->diff_style));
  gboolean shows_all =
      is_diff ? style == STYLE_FULL : tl_view_get_toggle (TL_VIEW (self), "spread");

  for (guint i = is_diff ? FIRST_DIFF_COLUMN : FIRST_SPREAD_COLUMN; layout->keys[i] != NULL; i++)
    {
      const TlTableColumn *column = tl_table_get_column (self->list, i);
      gboolean is_in_style =
          column->is_change && (column->type == TL_COLUMN_PERCENT) == (style == STYLE_PERCENT);

      tl_table_show_column (self->list, i, shows_all || is_in_style);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->tree), !shows_all);
  gtk_widget_set_visible (self->diff_style, is_diff);
  tl_view_set_command_enabled (TL_VIEW (self), "spread", !is_diff);
}

static void
show_report (TlView *view, gpointer rows)
{
  TlFunctionsView *self = TL_FUNCTIONS_VIEW (view);

  if (tl_table_row_count_children (rows) > 0)
    tl_view_show_content (view);
  else if (tl_model_has_calls (tl_view_get_model (view)))
    tl_show_empty_scope (view);
  else
    tl_show_missing_calls (view);
  tl_table_set_rows (self->list, rows);
  choose_columns (self);
  g_clear_pointer (&self->shown, tl_call_scope_unref);
  self->shown = g_steal_pointer (&self->wanted);

  const TlTableRow *root = find_function (self->list, self->root);

  tl_table_select (self->list, root);
  pick (self, root);
  set_root (self, self->picked.name);
  tl_symbols_bar_update (view);
}

static void
tl_functions_view_refresh (TlView *view, TlChanges changes)
{
  TlFunctionsView *self = TL_FUNCTIONS_VIEW (view);

  if (changes & TL_CHANGE_MODEL && !tl_query_postpone (self->report_query))
    update_report (self);
}

/* Widgets */

static void
on_search_changed (TlFunctionsView *self, GtkEntry *entry)
{
  tl_table_set_filter (self->list, gtk_entry_get_text (entry));
}

static void
show_spread (TlView *view, gboolean is_on)
{
  choose_columns (TL_FUNCTIONS_VIEW (view));
}

static void
tl_functions_view_constructed (GObject *object)
{
  static const TlQueryFuncs report_funcs = TL_TABLE_QUERY_FUNCS (show_report);
  static const TlQueryFuncs tree_funcs = TL_TABLE_QUERY_FUNCS (show_tree);
  TlFunctionsView *self = TL_FUNCTIONS_VIEW (object);
  TlView *view = TL_VIEW (object);
  GtkWidget *search;
  GtkWidget *tools = tl_layout_load (TL_LAYOUT ("functions-tools"), "search", &search, "diff_style",
                                     &self->diff_style, NULL);

  G_OBJECT_CLASS (tl_functions_view_parent_class)->constructed (object);
  self->report_query = tl_query_new (view, &report_funcs);
  self->tree_query = tl_query_new (view, &tree_funcs);
  self->list = tl_table_new (view, &report_layout);
  self->tree = tl_table_new (view, &tree_layout);
  tl_connect_swapped (self->list, "row-selected", on_function_selected, self);
  tl_connect_swapped (self->list, "row-activated", reveal_longest, self);
  tl_connect_swapped (self->tree, "row-selected", on_row_selected, self);
  tl_connect_swapped (self->tree, "row-activated", on_callee_activated, self);
  tl_connect_swapped (self->tree, "children-wanted", update_tree, self);
  tl_connect_swapped (search, "changed", on_search_changed, self);
  tl_connect_swapped (self->diff_style, "changed", choose_columns, self);
  tl_view_set_content (view, tl_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->list),
                                           GTK_WIDGET (self->tree), LIST_FRACTION));
  tl_view_add_tool (view, tools, _ ("Options"), GTK_PACK_START);

  tl_symbols_bar_add (view);
  tl_call_scope_attach (view);
  choose_columns (self);
  on_function_selected (self, NULL);
}

static void
tl_functions_view_finalize (GObject *object)
{
  TlFunctionsView *self = TL_FUNCTIONS_VIEW (object);

  g_clear_pointer (&self->wanted, tl_call_scope_unref);
  g_clear_pointer (&self->shown, tl_call_scope_unref);
  g_free (self->root);
  G_OBJECT_CLASS (tl_functions_view_parent_class)->finalize (object);
}

static void
tl_functions_view_class_init (TlFunctionsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_functions_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_functions_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_functions_view_refresh;
}

static void
tl_functions_view_init (TlFunctionsView *self)
{
}

static const TlCommand commands[] = {
  { "whole-tree", NULL, N_ ("Whole Tree"), N_ ("Show the Call Tree of Every Function"), "Escape",
    show_whole_tree, NULL, TL_COMMAND_STARTS_GROUP },
  { "longest", NULL, N_ ("Longest Call"), N_ ("Show the Longest Call in the Flame Chart"),
    "bracketright", reveal_longest, NULL, TL_COMMAND_IN_CONTEXT },
  { "shortest", NULL, N_ ("Shortest Call"), NULL, "bracketleft",
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, .activate_with = reveal_call,
    .argument = TL_SHORTEST_CALL },
  { "spread", NULL, N_ ("Means, Extremes and Deviations"), NULL, "m", NULL, show_spread,
    TL_COMMAND_IN_MENU },
  { NULL },
};

const TlViewInfo tl_functions_view_info = {
  .id = "functions",
  .title = N_ ("Functions"),
  .summary = N_ ("Each function’s time and calls, its call tree, and what changed"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_functions_view_get_type,
  .commands = { tl_call_scope_commands, commands, tl_table_commands },
  .has_data = tl_model_has_calls,
};
