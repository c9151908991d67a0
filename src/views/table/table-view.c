#include "views/table/table-view.h"

#include "state/tables/registry.h"
#include "views/table/table-query.h"

G_DECLARE_FINAL_TYPE (TlTableView, tl_table_view, TL, TABLE_VIEW, TlView)

struct _TlTableView
{
  TlView parent_instance;

  TlTableLayout layout;
  TlTable *table;
  GtkLabel *scope_label;
  TlQuery *query;
  TlRange scope;
  TlRange revealed; /* What the last activated row selected. */
};

G_DEFINE_FINAL_TYPE (TlTableView, tl_table_view, TL_TYPE_VIEW)

static void
show_rows (TlView *view, gpointer result)
{
  TlTableView *self = TL_TABLE_VIEW (view);
  TlTableRow *root = result;
  gboolean is_whole = self->scope.begin == TL_TIME_MIN;
  g_autofree char *length = is_whole ? NULL : tl_duration_format (tl_range_length (self->scope));
  g_autofree char *scope = is_whole ? g_strdup (_ ("In the whole trace"))
                                    : g_strdup_printf (_ ("In the selected %s"), length);
  const char *warning = ((const TlTableReading *) root->data)->warning;

  gtk_label_set_text (self->scope_label, *warning && root->children ? warning : scope);
  if (*warning && root->children == NULL)
    tl_view_show_empty (view, _ ("Nothing to list"), warning, NULL);
  else
    tl_view_show_content (view);
  tl_table_set_rows (self->table, root);
}

static void
start_query (TlTableView *self)
{
  tl_table_controls_apply (TL_VIEW (self), self->query, &self->layout, self->scope);
}

static void
on_row_activated (TlTableView *self, const TlTableRow *row)
{
  if (tl_table_reveal_row (self->table, row))
    self->revealed = tl_view_get_scope (TL_VIEW (self));
}

static void
tl_table_view_refresh (TlView *view, TlChanges changes)
{
  TlTableView *self = TL_TABLE_VIEW (view);
  TlRange scope = tl_view_get_scope (view);
  /* Going to a row selects its range, which must not shrink the table to that one row. */
  gboolean has_new_scope = memcmp (&scope, &self->scope, sizeof scope) != 0 &&
                           memcmp (&scope, &self->revealed, sizeof scope) != 0;

  if (has_new_scope)
    {
      self->scope = scope;
      self->revealed = (TlRange){ 0 };
    }
  if (has_new_scope || (changes & TL_CHANGE_MODEL && !tl_query_postpone (self->query)))
    start_query (self);
}

static void
tl_table_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = TL_TABLE_QUERY_FUNCS (show_rows);
  TlTableView *self = TL_TABLE_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_table_view_parent_class)->constructed (object);

  const TlTableDef *def = tl_table_def_find (tl_view_get_info (view)->id);

  self->layout = (TlTableLayout){ def, tl_view_get_info (view)->title };
  self->query = tl_query_new (view, &funcs);
  self->table = tl_table_new (view, &self->layout);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);

  tl_table_add_filter_entry (self->table, _ ("Filter rows"));
  tl_table_controls_add (view, def, G_CALLBACK (start_query));
  self->scope_label = tl_view_add_remark (view, _ ("What the Figures Cover"));
  tl_view_set_content (view, GTK_WIDGET (self->table));
}

static void
tl_table_view_class_init (TlTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_table_view_constructed;
  TL_VIEW_CLASS (klass)->refresh = tl_table_view_refresh;
}

static void
tl_table_view_init (TlTableView *self)
{
  self->scope = TL_RANGE_ALL;
}

TlViewInfo
tl_table_view_describe (const TlTableDef *def)
{
  return (TlViewInfo){
    .id = def->name,
    .title = def->title ? def->title : def->name,
    .summary = def->summary,
    .kind = TL_VIEW_ANALYSIS,
    .get_type = tl_table_view_get_type,
    .commands = { tl_table_commands },
    .events = def->events,
  };
}
